"""How often the guess at a cause is right, for fixes that name their cause, with the name hidden.

python -m benchmarks.likely_bugs CLONE...
"""

import argparse
import os
from collections.abc import Iterator

from benchmarks.szz_weights import named_causes
from jitpredict.history.history import History
from jitpredict.history.opening import with_history
from jitpredict.labels.labeller import Labeller
from jitpredict.labels.likeliest_cause import CauseFinder
from jitpredict.project import open_project

_CUT_OFFS = (0, 0.5, 0.6, 0.7, 0.8, 0.85, 0.9, 0.95)
_MOST_FIXES = 150
Guess = tuple[float, bool]
"""Its probability, and whether it is the named cause."""


def guesses(history: History) -> Iterator[Guess]:
    """For the newest fixes, so that no repository outweighs the others."""
    named = named_causes(history, history.project.repository.resolve(["HEAD"]))
    fixes = [history.numbered(number) for number in named][-_MOST_FIXES:]
    findings = CauseFinder(history, Labeller(history, references=False)).findings(fixes)
    for fix, finding in zip(fixes, findings, strict=True):
        if finding.inducing:
            guess, cause = finding.evidence[0], history.numbered(named[fix.number][0])
            yield guess.probability or 0, guess.commit == cause.hash


def line(name: str, made: list[Guess]) -> str:
    cells = []
    for cut_off in _CUT_OFFS:
        shown = [is_right for probability, is_right in made if probability >= cut_off]
        cells.append(f"{sum(shown)}/{len(shown)} {sum(shown) / max(len(shown), 1):.0%}")
    return f"{name:20}" + "".join(f"{cell:>13}" for cell in cells)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clones", nargs="+")
    print(f"{'right/shown, from':20}" + "".join(f"{cut_off:>13}" for cut_off in _CUT_OFFS))
    every = []
    for path in parser.parse_args().clones:
        made = with_history(open_project(path), lambda history: list(guesses(history)))
        print(line(os.path.basename(path), made), flush=True)
        every += made
    print(line("all", every))


if __name__ == "__main__":
    main()
