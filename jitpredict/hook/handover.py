"""The one line by which a hook hands over to the shim, which then runs the hook again, past that line.

The hook stays where it is, so it keeps its name, its folder and its neighbours, however it finds them.
"""

import ast
import re

_MARK = b"  # Added by `jitpredict install`. Put your own lines below.\n"
BLANK_HOOK = b"#!/bin/sh\n# Made for jitpredict. Lines that you add here are run, and are kept.\n"

# Under another name, as through a link from another stage, the line does nothing.
# If someone puts lines above it, to run the hook again would repeat them, so the shim scores there and then.
_SHELL = (
    'case $0 in */STAGE | */STAGE.legacy) [ "$0" -ef "${JITPREDICT_INSIDE-}" ] ||'
    ' [ ! -x "${0%/*}/SHIM" ] || eval "$("${0%/*}/SHIM" --from-shell "$0" "$@")" ;; esac'
)
_PYTHON = (
    '(lambda os, a: __name__ == "__main__" and os.name == "posix"'
    ' and os.path.basename(a[0]) in ("STAGE", "STAGE.legacy")'
    ' and os.path.realpath(a[0]) != os.path.realpath(os.environ.get("JITPREDICT_INSIDE", ""))'
    ' and [os.execv(s, [s] + a) if __import__("sys")._getframe().f_lineno == NUMBER else'
    ' exec(__import__("subprocess").run([s, "--from-python"] + a, stdout=-1).stdout, {})'
    ' for s in [os.path.dirname(a[0]) + "/SHIM"] if os.access(s, os.X_OK)])'
    '(__import__("os"), __import__("sys").argv)'
)
_PERL = (
    r"BEGIN { if ($0 =~ m{^(.*)/STAGE(\.legacy)?$}) { my $s = qq{$1/SHIM}; exec $s, $0, @ARGV if -x $s"
    " and join(q{ }, (stat $0)[0, 1]) ne join(q{ }, (stat($ENV{JITPREDICT_INSIDE} // q{}))[0, 1]) } }"
)

_FIRST_LINE = (
    rb"#! *(\S*/env +(-S +)?)?(\S*/)?"
    rb"((?P<shell>(a|ba|da|k|z)?sh)( +(-[aeEfluvx]*o? ?|pipefail))*"
    rb"|(?P<python>python[\d.]*)( +-[BEIOsSu]+)*|perl( +-w)?) *\n"
)
_OPENS_ITSELF = (
    rb"""open[( ][^()\n]*(__file__|__FILE__|argv\[0\]|\$0)["']?[,) ;]|\(__file__\)\.(read_|open)"""
)
_OWN_PATH = rb"(?:\$0|\$\{0(?::?[-=?][^}]*)?\}|\$\{?(?:BASH_SOURCE|BASH_ARGV0|ZSH_ARGZERO)(?:\[0\])?\}?)"
_HARMLESS_USES = b"|".join(
    use.replace(b"SELF", _OWN_PATH)
    for use in (
        rb"(?m)^[ \t]*#.*",  # A comment.
        rb'\b(echo|printf) (>&2 )?("([^"`$\\]|\\.|\$[\w{])*" ?)+(?=>&2|;|$)',  # A message.
        rb"\bawk [^'\n]*'[^']*'",  # Awk has a $0 of its own.
        rb'\b(dirname|basename) (-- )?("?\$\((readlink|realpath) (-\w* )*)?"?SELF',  # Its folder or name.
        rb"\$\{BASH_SOURCE(\[0\])?[%#]",  # The same, by a pattern.
        rb'SELF"?[.-]\w',  # A neighbour, such as "$0.d".
        rb'(?<![\w.-])(ba|da|k|z)?sh (-\w+ )*"?SELF',  # Itself again, in a shell.
    )
)


def shim_name(stage: str) -> str:
    """Hidden, so that a hook which runs `STAGE.*` or `*` beside itself passes it over."""
    return f".jitpredict-{stage}"


def hands_over(script: bytes) -> bool:
    return without_handover(script) != script


def without_handover(script: bytes) -> bytes:
    return re.sub(rb"(?m)^(case \$0 in|\(lambda os, a:|BEGIN \{) .*" + re.escape(_MARK), b"", script)


def with_handover(script: bytes, stage: str) -> bytes | None:
    """None unless it is a shell, Python or Perl script that makes no other use of its own text."""
    script = without_handover(script)
    lines = script.splitlines(keepends=True)
    program = re.match(_FIRST_LINE, script)
    at: int | None
    if not script.startswith(b"#!"):  # Git gives such a file to sh, unless it is a compiled program.
        line, at = _SHELL, 0
    elif not program:
        return None
    elif program["shell"]:
        line, at = _SHELL, 1
    elif program["python"]:
        line, at = _PYTHON, _python_start(lines)
    else:
        line, at = _PERL, 1
    if at is None or (at and not lines[at - 1].endswith(b"\n")) or b"\0" in script:
        return None
    if _may_read_itself(script, stage) if line == _SHELL else re.search(_OPENS_ITSELF, script):
        return None
    line = line.replace("STAGE", stage).replace("SHIM", shim_name(stage)).replace("NUMBER", str(at + 1))
    return b"".join([*lines[:at], line.encode(), _MARK, *lines[at:]])


def _may_read_itself(shell_script: bytes, stage: str) -> bool:
    """As a launcher does, which hands the file to another language, where our line is an error."""
    rest = re.sub(_HARMLESS_USES, b"", shell_script)
    return bool(re.search(rb"%b|hooks/%b(?![\w./-])" % (_OWN_PATH, stage.encode()), rest))


def _python_start(lines: list[bytes]) -> int | None:
    """How many lines must stay in front: the opening comments, the docstring and `__future__` imports."""
    try:
        module = ast.parse(b"".join(lines))
    except (SyntaxError, ValueError):
        return None
    front = int(ast.get_docstring(module) is not None)
    front += sum(isinstance(node, ast.ImportFrom) and node.module == "__future__" for node in module.body)
    if not front:
        return next((n for n, line in enumerate(lines) if not line.lstrip().startswith(b"#")), len(lines))
    end = module.body[front - 1].end_lineno
    return None if any(node.lineno == end for node in module.body[front:]) else end
