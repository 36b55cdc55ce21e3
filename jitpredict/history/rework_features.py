"""Features of the existing code that a change reworks: how settled it is, and how often it needed fixes.

Each is zero unless logic changes, and none can fall when the change grows.
"""

from collections.abc import Mapping, Sequence
from math import sqrt

from jitpredict.history.experience import YEAR
from jitpredict.history.lineage import HALF_LIFE, Lineage
from jitpredict.history.past_features import fix_density, recent_fixes
from jitpredict.history.store.records import Owner

_MOST_CALLS_A_LINE = 3


def fix_share(file: Lineage) -> float:
    """The percentage of the file's changes that were fixes, drawn towards 10 while there are few."""
    return 100 * (file.fixes + 0.3) / (file.changes + 3)


def rework_features(
    own: Mapping[str, float], files: Sequence[Lineage], owners: Sequence[Owner], now: int
) -> dict[str, float]:
    """`files`: those whose logic changes. Counts over all code are capped by the logic, which they hold."""
    added, deleted = own["logic_la"], own["logic_ld"]
    old = replaced = 0
    settled = 0.0
    for commit, lines, near in owners:
        age = max(0, now - commit.time)
        old += lines if age > HALF_LIFE else 0
        replaced += lines > 0
        settled += sqrt(lines + near / 2) * min(1, age / YEAR)
    numbers = {owner.commit.number for owner in owners}
    fixes = {number for file in files for _, number in file.recent_fixes if number in numbers}
    return {
        "old_logic_ld": min(old, deleted),
        "commits_replaced": min(replaced, deleted),
        "settled_exposure": min(settled, added + deleted),
        "fixes_reworked": min(len(fixes), added + deleted),
        "logic_file_authors": max([file.authors.bit_count() for file in files], default=0),
        "logic_file_fixes": max([recent_fixes(file, now) for file in files], default=0),
        "logic_fix_density": max(map(fix_density, files), default=0),
        "logic_fix_share": max(map(fix_share, files), default=0),
        "logic_calls": min(own["calls"], _MOST_CALLS_A_LINE * added),
        "logic_nesting": own["nesting"] if added else 0,
    }
