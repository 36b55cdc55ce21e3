"""Where to look first."""

from heapq import nlargest

from jitpredict.history.change import FileChange
from jitpredict.history.kinds import PRODUCTION
from jitpredict.model.model import Model
from jitpredict.scoring.verdict import Line


def riskiest_lines(files: list[FileChange], model: Model) -> list[Line]:
    lines = [
        (len(edit.new_keys[i]), Line(file.patch.path, edit.new + i + 1))
        for file in files
        if file.kind == PRODUCTION
        for edit, offsets in file.fresh_code()
        for i in offsets
    ]
    return [line for _, line in nlargest(10, lines)]
