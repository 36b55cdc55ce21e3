"""What a release's range holds as a whole: migrations, dependency jumps, areas to test and known bugs."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from jitpredict.git.diffs import LISTING, RENAMES, diff_blobs, diff_tree
from jitpredict.git.landed import merge_base
from jitpredict.git.patches import SUBMODULE, parse_patches
from jitpredict.git.view import MAX_FILE_BYTES
from jitpredict.hazards.hazard import Fact, Proposal
from jitpredict.hazards.kinds import dependency, destructive_migration
from jitpredict.history.history import History
from jitpredict.review.known_bugs import KnownBug, find_known_bugs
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


class Migration(NamedTuple):
    path: str
    status: str
    """One of "added", "changed" and "deleted"."""
    dangers: list[Fact]
    """What it drops or empties, or that it is edited after it has landed."""


class NetChange:
    def __init__(self, history: History, base: str | None, head: str) -> None:
        self._history, self._head = history, head
        view = history.view
        fork = merge_base(view, head, base) if base else ""
        self._fork = history.node(fork) if fork else None
        start = fork or view.run("hash-object", "-t", "tree", "--stdin").decode().strip()
        listing = parse_patches(view.run("diff-tree", *LISTING, *RENAMES, start, head) + b"\0")
        self._files = [p for p in listing if p.blob != p.old_blob and p.form != SUBMODULE]

    def migrations(self) -> list[Migration]:
        wanted = destructive_migration.is_migration
        dangers: dict[str, list[Fact]] = {}
        for fact in destructive_migration.find(self._change(wanted)):
            dangers.setdefault(fact.path, []).append(fact)
        found = []
        for patch in self._files:
            if wanted(patch.path):
                present = "changed" if patch.old_blob else "added"
                status = present if patch.blob else "deleted"
                found.append(Migration(patch.path, status, dangers.get(patch.path, [])))
        return sorted(found, key=lambda migration: not migration.dangers)

    def dependency_jumps(self) -> list[Fact]:
        return list(dependency.find(self._change(dependency.format_of)))

    def _change(self, wanted: Callable[[str], object]) -> Proposal:
        """Only the wanted files are compared, since a release's whole patch can be huge."""
        history, chosen = self._history, [p for p in self._files if wanted(p.path)]
        sizes = {"": 0} | history.view.sizes({b for p in chosen for b in (p.blob, p.old_blob) if b})
        readable = {blob for blob, size in sizes.items() if size <= MAX_FILE_BYTES}
        chosen = [p for p in chosen if {p.blob, p.old_blob} <= readable]
        patches = list(diff_blobs(history.view, chosen, sizes)) if chosen else []
        files = history.read(patches)
        return Proposal(files, history, self._fork, commit=self._head)


class Release(NamedTuple):
    known_bugs: list[KnownBug]
    """The fix's message names the cause."""
    likely_bugs: list[KnownBug]
    """The cause is a guess from the lines that the fix changes. Likeliest first."""
    migrations: list[Migration]
    dependencies: list[Fact]
    areas: list[Area]
    """Riskiest first."""
    limits: list[str]
    """What the search for fixes left out."""


def release_notes(history: History, base: str | None, head: str, verdicts: Sequence[Verdict]) -> Release:
    """Of `base..head`, given as full hashes, with the verdicts of its commits. No base means all history."""
    history.update([head])
    bugs, limits = find_known_bugs(history, base, head)
    net = NetChange(history, base, head)
    return Release(
        [bug for bug in bugs if bug.named],
        sorted((bug for bug in bugs if not bug.named), key=lambda bug: -(bug.probability or 0)),
        net.migrations(),
        net.dependency_jumps(),
        areas_to_test(history, verdicts),
        limits,
    )
