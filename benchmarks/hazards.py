"""How often each kind of hazard speaks on real commits, and how often those commits were later blamed.

python -m benchmarks.hazards CLONE... --commits 400 [--draw 100]

It reads each clone's newest commits that change code, declared reverts apart. `usual` is how many of the
flagged commits would be blamed at the rate of that repository's unflagged commits of similar size.
"""

import argparse
import random
from functools import partial
from pathlib import Path

from jitpredict.history.history import History
from jitpredict.history.opening import with_history
from jitpredict.history.selection import Selection
from jitpredict.labels.dataset import load_dataset
from jitpredict.project import open_project
from jitpredict.report.hazards import Replayed, Tally, replay, tally
from jitpredict.settings import hazard_kinds

KINDS = [*hazard_kinds(), None]


def newest(count: int, history: History) -> list[Replayed]:
    return list(replay(history, load_dataset(history, Selection()), count, code_only=True))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("clones", nargs="+", type=Path)
    parser.add_argument("--commits", type=int, default=400)
    parser.add_argument("--draw", type=int, default=0, help="list this many hazards, drawn with a fixed seed")
    options = parser.parse_args()
    print("Flagged above a note".ljust(20), "commits", *(f"{kind or 'any':>14}"[:14] for kind in KINDS))
    total, tallies, found = 0, [], []
    for clone in options.clones:
        commits = with_history(open_project(clone), partial(newest, options.commits))
        total += len(commits)
        found += [(clone.resolve().name, each.commit, h) for each in commits for h in each.hazards]
        tallies.append([tally(commits, kind) for kind in KINDS])
        shares = (f"{each.flagged / max(len(commits), 1):14.1%}" for each in tallies[-1])
        print(f"{clone.resolve().name:20} {len(commits):7}", *shares, flush=True)
    print(f"\nAll {total:,} commits".ljust(25), f"{'flagged':>14}{'notes':>8}{'blamed':>8}{'usual':>8}")
    for kind, column in zip(KINDS, zip(*tallies, strict=True), strict=True):
        flagged, noted, blamed, expected = Tally._make(map(sum, zip(*column, strict=True)))
        print(
            f"{kind or 'any':24} {flagged:7}{flagged / max(total, 1):7.1%}{noted:8}{blamed:8}{expected:8.1f}"
        )
    if drawn := sorted(random.Random(0).sample(range(len(found)), min(options.draw, len(found)))):
        print(f"\n{len(drawn)} of {len(found)} hazards")
    for name, commit, hazard in (found[at] for at in drawn):
        place = f"{hazard.path}:{hazard.line}"
        print(name, commit[:10], hazard.kind, hazard.level, place, hazard.message, sep="\t")


if __name__ == "__main__":
    main()
