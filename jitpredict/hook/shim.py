"""The text of the script that a hook hands over to, and how it starts this installation."""

import json
import os
import shlex
import sys
from collections.abc import Iterable

import jitpredict
from jitpredict.filesystem import bundled, read_bytes

PACKAGES = os.path.dirname(os.path.dirname(os.path.abspath(jitpredict.__file__)))
_START = b"\n# Written by `jitpredict install`"
_USER = "# Wanted by "


def is_shim(script: bytes) -> bool:
    return _START in script[:100]


def users(shim: bytes) -> set[str]:
    """The git directories that a shim in a shared folder was installed for."""
    lines = shim.decode(errors="replace").splitlines()
    return {json.loads(line.removeprefix(_USER)) for line in lines if line.startswith(_USER)}


def installation() -> str:
    """Shell variables that say where this jitpredict is."""
    return _variables(python=sys.executable, packages=PACKAGES)


def template(name: str) -> bytes:
    return (read_bytes(bundled("hooks", name)) or b"").replace(b"\r\n", b"\n")


def render(stage: str, for_lfs: bool, shared_by: Iterable[str]) -> bytes:
    """`for_lfs`: the hook fills a slot that Git LFS would otherwise take."""
    who = "".join(f"{_USER}{json.dumps(user)}\n" for user in sorted(shared_by))
    variables = _variables(
        stage=stage, for_lfs="yes" if for_lfs else "", start=starter("jitpredict.__main__")
    )
    variables += who + "python=\n" if who else installation()
    return template("shim.sh").replace(b"@VARIABLES@\n", variables.encode(errors="surrogateescape"))


def manual_line(stage: str) -> str:
    """For a script that its owner edits. Like the shim, it fails only on a deliberate block."""
    return f'JITPREDICT_BLOCK_STATUS=77 jitpredict hook {stage} "$@" || [ $? != 77 ]'


def _variables(**values: str) -> str:
    return "".join(f"{name}={shlex.quote(value)}\n" for name, value in values.items())


def starter(module: str) -> str:
    """Code for `python -I -S -c CODE PACKAGES ARGS`, which calls the module's `main`.

    -S saves the time that `site` takes; the hook needs no other package. A failed import is one line.
    """
    return (
        "import sys; sys.path.append(sys.argv.pop(1));"
        ' sys.excepthook = lambda _, error, __: sys.exit(print("jitpredict: not scored:", ascii(error)));'
        f" from {module} import main; main()"
    )
