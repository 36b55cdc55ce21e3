"""The function that a line lies in."""

from collections.abc import Iterable, Sequence

from jitpredict.git.blobs import Blobs
from jitpredict.git.patches import TEXT, Patch
from jitpredict.scoring.verdict import Line
from jitpredict.source.functions import functions


def first_function(lines: Sequence[Line], patches: Iterable[Patch], blobs: Blobs) -> str:
    """The innermost one around the first of these lines, as the patches leave its file. Else empty."""
    for patch in patches if lines else ():
        if patch.path == lines[0].path and patch.blob and patch.form == TEXT:
            found = functions(patch.path, blobs.read_text(patch.blob))
            return next((each.name[:100] for each in reversed(found) if lines[0].line - 1 in each.lines), "")
    return ""
