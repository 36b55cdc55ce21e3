"""The likely causes of a failure, for a person and for a program."""

from typing import Any

from jitpredict.output.safe import plain
from jitpredict.suspects.search import Ranking
from jitpredict.wording import counted, percent

_MOST_SHOWN, _FEWEST_LISTED, _WIDTH = 5, 10, 80
_WORTH_A_LOOK = 0.01


def as_data(ranking: Ranking) -> dict[str, Any]:
    listed = [
        suspect._asdict()
        for rank, suspect in enumerate(ranking.suspects)
        if rank < _FEWEST_LISTED or suspect.probability >= _WORTH_A_LOOK / 10
    ]
    return ranking._asdict() | {"suspects": listed, "commits": len(ranking.suspects)}


def render_culprit(ranking: Ranking) -> str:
    saved = ranking.saved or 0
    against = f"That saved {counted(saved, 'build')} over plain bisect."
    if saved < 0:
        against = f"That saved none: plain bisect needs {counted(-saved, 'build')} fewer."
    about = [
        [each.subject[:_WIDTH], *each.reasons] for each in ranking.suspects if each.commit == ranking.culprit
    ]
    lines = [
        f"{ranking.culprit} is the first bad commit",
        *(f"        {line}" for told in about for line in told),
        f"It took {counted(ranking.builds or 0, 'build')}, with the checks of both ends. {against}",
    ]
    return "".join(f"{plain(line)}\n" for line in lines)


def render(ranking: Ranking) -> str:
    suspects = ranking.suspects
    shown = suspects[:1] + [each for each in suspects[1:_MOST_SHOWN] if each.probability >= _WORTH_A_LOOK]
    lines = [f"Suspects among {counted(len(suspects), 'commit')} of {ranking.range}"]
    if suspects and ranking.matched is None:
        lines.append("Without a clue these are weak guesses; add --symptom, --at or --trace.")
    elif suspects and not ranking.matched:
        lines.append("The clues match nothing in these commits, so these are weak guesses.")
    if ranking.older >= 0.5:
        lines.append("The cause is probably older than the range; try one that starts earlier.")
    for suspect in shown:
        lines.append(f"{percent(suspect.probability):>4}  {suspect.commit[:10]} {suspect.subject[:_WIDTH]}")
        lines += [f"        {reason}" for reason in suspect.reasons]
    if rest := suspects[len(shown) :]:
        chance = percent(sum(each.probability for each in rest))
        lines.append(f"{chance:>4}  {counted(len(rest), 'other commit')}")
    if ranking.older:
        lines.append(f"{percent(ranking.older):>4}  older than the range")
    return "".join(f"{plain(line)}\n" for line in lines)
