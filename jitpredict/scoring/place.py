"""The function that a line lies in."""

from collections.abc import Iterable, Sequence

from jitpredict.git.patches import TEXT, Patch
from jitpredict.history.history import History
from jitpredict.scoring.verdict import Line


def first_function(lines: Sequence[Line], patches: Iterable[Patch], history: History) -> str:
    """The innermost one around the first of these lines, as the patches leave its file. Else empty."""
    for patch in patches if lines else ():
        if patch.path == lines[0].path and patch.blob and patch.form == TEXT:
            function = history.reader.source(patch.path, patch.blob).function_at(lines[0].line - 1)
            return function.name if function else ""
    return ""
