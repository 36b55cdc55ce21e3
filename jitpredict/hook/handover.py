"""The one line by which a hook hands over to the shim, which then runs the hook again, past that line.

The hook stays where it is, so it keeps its name, its folder and its neighbours, however it finds them.
"""

import re

_MARK = b"  # Added by `jitpredict install`. Put your own lines below.\n"
BLANK_HOOK = b"#!/bin/sh\n# Made for jitpredict. Lines that you add here are run, and are kept.\n"

# Under another name, as through a link from another stage, the line does nothing.
_SHELL = (
    'case $0 in */STAGE | */STAGE.legacy) [ "$0" -ef "${JITPREDICT_INSIDE-}" ] ||'
    ' [ ! -x "${0%/*}/SHIM" ] || exec "${0%/*}/SHIM" "$0" "$@" ;; esac'
)
_PYTHON = (
    '(lambda os, a: __name__ == "__main__" and os.name == "posix"'
    ' and os.path.basename(a[0]) in ("STAGE", "STAGE.legacy")'
    ' and os.path.realpath(a[0]) != os.path.realpath(os.environ.get("JITPREDICT_INSIDE", ""))'
    ' and [os.execv(s, [s] + a) for s in [os.path.dirname(a[0]) + "/SHIM"] if os.access(s, os.X_OK)])'
    '(__import__("os"), __import__("sys").argv)'
)
_PERL = (
    r"BEGIN { if ($0 =~ m{^(.*)/STAGE(\.legacy)?$}) { my $s = qq{$1/SHIM}; exec $s, $0, @ARGV if -x $s"
    " and join(q{ }, (stat $0)[0, 1]) ne join(q{ }, (stat($ENV{JITPREDICT_INSIDE} // q{}))[0, 1]) } }"
)


def shim_name(stage: str) -> str:
    """Hidden, so that a hook which runs `STAGE.*` or `*` beside itself passes it over."""
    return f".jitpredict-{stage}"


def hands_over(script: bytes) -> bool:
    return without_handover(script) != script


def without_handover(script: bytes) -> bytes:
    return re.sub(rb"(?m)^(case \$0 in|\(lambda os, a:|BEGIN \{) .*" + re.escape(_MARK), b"", script)


def with_handover(script: bytes, stage: str) -> bytes | None:
    """None unless it is a shell, Python or Perl script."""
    lines = without_handover(script).splitlines(keepends=True)
    first = lines[0] if lines else b""
    if not first.startswith(b"#!"):  # Git gives such a file to sh, unless it is a compiled program.
        line, at = _SHELL, None if b"\0" in script else 0
    elif re.match(rb"#! *(\S*/env +(-S +)?)?(\S*/)?(a|ba|da|k|z)?sh[ \n]", first):
        line, at = _SHELL, 1
    elif re.match(rb"#! *(\S*/env +(-S +)?)?(\S*/)?python[\d.]*[ \n]", first):
        line, at = _PYTHON, _python_start(lines)
    elif re.match(rb"#! *(\S*/env +)?(\S*/)?perl( +-w)? *\n", first):
        line, at = _PERL, 1
    else:
        return None
    if at is None or (at and not lines[at - 1].endswith(b"\n")):
        return None
    lines.insert(at, line.replace("STAGE", stage).replace("SHIM", shim_name(stage)).encode() + _MARK)
    return b"".join(lines)


def _python_start(lines: list[bytes]) -> int | None:
    """How many lines must stay in front: the opening comments, the docstring and `__future__` imports."""
    import ast

    try:
        module = ast.parse(b"".join(lines))
    except (SyntaxError, ValueError):
        return None
    end = next((n for n, line in enumerate(lines) if not line.startswith(b"#")), len(lines))
    for node in module.body[:1] if ast.get_docstring(module) is not None else []:
        end = node.end_lineno or end
    for node in module.body:
        if isinstance(node, ast.ImportFrom) and node.module == "__future__":
            end = node.end_lineno or end
    return end
