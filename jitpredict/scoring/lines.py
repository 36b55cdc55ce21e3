"""Where to look first."""

from collections.abc import Sequence
from operator import mul

from jitpredict.change.change import Change
from jitpredict.change.line_features import line_features
from jitpredict.scoring.verdict import Line

_SHOWN = 10


def riskiest_lines(change: Change, weights: Sequence[float]) -> list[Line]:
    ranked = ((-sum(map(mul, weights, values)), file, line) for file, line, values in line_features(change))
    return [Line(change.files[file].path, line + 1) for _, file, line in sorted(ranked)[:_SHOWN]]
