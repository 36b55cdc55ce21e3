"""The folders and files in which a range's risk gathers."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from jitpredict.git.diffs import LISTING, diff_tree
from jitpredict.git.patches import parse_patches
from jitpredict.history.history import History
from jitpredict.scoring.verdict import Verdict

_MOST_AREAS = 5
_WIDEST = 0.35
"""A folder with more of the risk than this is told file by file: "test src/" helps nobody."""


class Area(NamedTuple):
    path: str
    """A file, or a folder with a slash at its end, which stands for the files directly in it."""
    share: float
    """Of the range's risk. A commit's probability is divided among its production files."""
    commits: int
    flagged: int
    riskiest: str
    """The commit that adds most to the share."""
    subject: str


def areas_to_test(history: History, verdicts: Sequence[Verdict]) -> list[Area]:
    coded = {v.commit: v for v in verdicts if v.commit and v.scored and v.changes_code}
    parts = list(_parts(history, coded))
    total = sum(risk for _, _, risk in parts)
    folders = defaultdict[str, float](float)
    for path, _, risk in parts:
        folders[_folder(path)] += risk
    by_area: dict[str, dict[str, float]] = {}
    for path, commit, risk in parts:
        folder = _folder(path)
        risks = by_area.setdefault(folder if folder and folders[folder] <= _WIDEST * total else path, {})
        risks[commit] = risks.get(commit, 0) + risk
    areas = []
    for path, risks in by_area.items():
        top, flagged = max(risks, key=risks.__getitem__), sum(coded[c].band != "low" for c in risks)
        areas.append(
            Area(path, sum(risks.values()) / (total or 1), len(risks), flagged, top, coded[top].subject)
        )
    return sorted(areas, key=lambda area: (-area.share, area.path))[:_MOST_AREAS]


def _parts(history: History, verdicts: dict[str, Verdict]) -> Iterator[tuple[str, str, float]]:
    """Each production file of each commit, with its part of the commit's probability."""
    listings = diff_tree(history.view, list(verdicts), LISTING)
    for (commit, verdict), listing in zip(verdicts.items(), listings, strict=True):
        unscored = {file.path for file in verdict.unscored}
        files = [p for p in parse_patches(listing) if p.path not in unscored]
        yield from ((p.path, commit, verdict.probability / len(files)) for p in files if p.blob)


def _folder(path: str) -> str:
    return path[: path.rfind("/") + 1]
