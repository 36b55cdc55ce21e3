"""How far a history's labels can be trusted."""

from statistics import median
from typing import NamedTuple

from jitpredict.history.experience import DAY
from jitpredict.labels.dataset import Dataset
from jitpredict.labels.fixes import changes_code

MORE_FIXES = (
    "if its fixes are worded otherwise, name them with the setting fix-patterns, issues or fix-commits"
)
_FEWEST_COMMITS, _LOW_FIX_SHARE = 100, 0.04


class Quality(NamedTuple):
    commits: int
    fixes: int
    """Those that change production code; the others fix no defect."""
    blameless: int
    """Fixes that blame nothing: they only add code, beside old code or in new files."""
    buggy: int
    days_to_fix: float | None
    """The median, from a buggy commit to its first fix."""

    def advice(self) -> str | None:
        if self.commits < _FEWEST_COMMITS or self.fixes - self.blameless >= _LOW_FIX_SHARE * self.commits:
            return None
        return f"Few of this project's messages show a fix, so labels are scarce; {MORE_FIXES}."


def label_quality(dataset: Dataset) -> Quality:
    numbers = {example.node.number for example in dataset.examples if changes_code(example.row)}
    fixes = [fix for fix in dataset.fixes if fix.number in numbers]
    delays = [example.label.time - example.node.time for example in dataset.examples if example.label]
    blameless = sum(not fix.blamed for fix in fixes)
    return Quality(
        len(dataset.examples), len(fixes), blameless, len(delays), median(delays) / DAY if delays else None
    )
