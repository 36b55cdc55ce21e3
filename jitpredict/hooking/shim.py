"""The text of the script that git runs."""

import json
import re
import shlex
import sys
from collections.abc import Iterable

from jitpredict.bundled import bundled
from jitpredict.files import read_bytes
from jitpredict.hooking.launch import PACKAGES, starter

_START = b"\n# Written by `jitpredict install`."
_END = b"# End of jitpredict's hook.\n"
_USER = "# Wanted by "


def is_shim(script: bytes) -> bool:
    return _START in script[:100]


def added_lines(shim: bytes) -> bytes:
    """What someone has appended."""
    return shim.partition(_END)[2]


def users(shim: bytes) -> set[str]:
    """The git directories that a shim in a shared folder was installed for."""
    lines = shim.decode(errors="replace").splitlines()
    return {json.loads(line.removeprefix(_USER)) for line in lines if line.startswith(_USER)}


def installation() -> str:
    """Shell variables that say where this jitpredict is."""
    return _variables(python=sys.executable, packages=PACKAGES)


def render(stage: str, kept: bytes, shared_by: Iterable[str]) -> bytes:
    """`kept`: the hook that it displaces."""
    who = "".join(f"{_USER}{json.dumps(user)}\n" for user in sorted(shared_by))
    variables = _variables(
        stage=stage, kept_shell=_sourcing_shell(kept), start=starter("jitpredict.__main__")
    )
    variables += who + "python=\n" if who else installation()
    template = (read_bytes(bundled("hooks", "shim.sh")) or b"").replace(b"\r\n", b"\n")
    return template.replace(b"@VARIABLES@\n", variables.encode(errors="surrogateescape"))


def manual_line(stage: str) -> str:
    """For a script that its owner edits. Like the shim, it fails only on a deliberate block."""
    return f'JITPREDICT_BLOCK_STATUS=77 jitpredict hook {stage} "$@" || [ $? != 77 ]'


def survives_renaming(script: bytes) -> bool:
    """False for a hook that picks its work by its file name, unless the shim can show it the old name."""
    own_name = (
        rb"basename\W{0,8}(0|BASH_SOURCE|sys\.argv|__file|__FILE__|PROGRAM_NAME)|\{(0|BASH_SOURCE\S*)##"
    )
    return bool(_sourcing_shell(script)) or not re.search(own_name, script)


def _sourcing_shell(script: bytes) -> str:
    """The shell to source a script with, if it reads `$0` and does not look for its own file."""
    if not re.search(rb"\$\{?0", script) or re.search(rb"BASH_SOURCE|readlink|realpath", script):
        return ""
    first = script.partition(b"\n")[0].decode(errors="replace")
    shell = first[2:].strip() if first.startswith("#!") else "/bin/sh"
    return shell if re.fullmatch(r"(\S*/(env +)?)(ba|da)?sh( +-[eux]+)?", shell) else ""


def _variables(**values: str) -> str:
    return "".join(f"{name}={shlex.quote(value)}\n" for name, value in values.items())
