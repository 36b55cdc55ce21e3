"""How well `suspects` finds the causes that fixes name, and the weights that fit them best.

python -m benchmarks.suspects [--fit] [--cache FOLDER] CLONE...
"""

import argparse
import json
import pickle
import re
from collections.abc import Iterable, Sequence
from functools import cache, partial
from pathlib import Path
from statistics import mean
from typing import NamedTuple

from benchmarks.logit import Choice, fit
from benchmarks.szz_weights import named_causes
from jitpredict.history import graph
from jitpredict.history.history import History
from jitpredict.history.opening import open_history
from jitpredict.history.store.records import Node
from jitpredict.labels.ranking import Features
from jitpredict.project import open_project
from jitpredict.scoring.model.file import shipped_model
from jitpredict.source.kinds import PRODUCTION
from jitpredict.suspects.bisecting import Bisect, Bounds, next_commit, plain_choice
from jitpredict.suspects.evidence import Candidate, own_evidence, read_candidates, symptom_evidence
from jitpredict.suspects.odds import chances, joined
from jitpredict.suspects.places import Place, hazards_of, of_file, place_evidence

_RANGE, _SHORT_RANGE = 300, 40
_MOST_INSIDE, _MOST_OLDER = 45, 12
"""The newest cases of each repository are taken."""
_OLDER_SHARE = 0.2
"""How often a user is taken to be wrong that the cause lies in the range."""
_PENALTY = 60.0
_CLUES = ("none", "symptom", "file", "line", "symptom and file", "symptom and line")


class Case(NamedTuple):
    clone: Path
    fix: str
    commits: list[str]
    """The newest first."""
    cause: str
    blamed: str
    """By `git blame` of the place."""
    own: list[Features]
    symptom: list[Features]
    place: list[Features]


def first_change(history: History, fix: Node) -> Place | None:
    """The first line that the fix changes, or inserts after; in production code if it changes any."""
    (change,) = history.reader.commits([fix.hash])
    edited = [file for file in change.files if file.patch.old_blob and file.edits]
    for file in sorted(edited, key=lambda file: file.kind != PRODUCTION):
        patch, edit = file.patch, file.edits[0]
        return Place(patch.old_path, patch.old_blob, max(1, edit.old + bool(edit.old_count)))
    return None


def gather(clone: Path) -> list[Case]:
    cases: list[Case] = []
    with open_history(open_project(clone)) as history:
        model = shipped_model()
        hazards = cache(partial(hazards_of, history))
        read: dict[str, Candidate] = {}
        room = {True: _MOST_INSIDE, False: _MOST_OLDER}
        named = named_causes(history, [history.project.repository.require_head()])
        for number, (cause,) in reversed(named.items()):
            fix, end = history.numbered(number), history.numbered(history.numbered(number).parents[0])
            symptom = re.sub(r"\b[0-9a-f]{7,}\b", "", history.row(number).subject)
            if not room[True] or history.row(cause).subject[:30] in symptom:
                continue
            hashes = history.view.run("rev-list", "--topo-order", f"-{_RANGE}", end.hash).decode().split()
            inside = history.numbered(cause).hash in hashes
            if len(hashes) < _RANGE or not room[inside] or not (place := first_change(history, fix)):
                continue
            room[inside] -= 1
            unread = [history.node(name) for name in hashes if name not in read]
            read = {name: read[name] for name in hashes if name in read}
            read.update((each.node.hash, each) for each in read_candidates(history, model, unread))
            lines = f"-L{place.line},{place.line}"
            blamed = history.view.run("blame", "--porcelain", lines, end.hash, "--", place.path).split()[0]
            for commits in (hashes, hashes[:_SHORT_RANGE]):
                candidates = [read[name] for name in commits]
                evidence = (
                    own_evidence(candidates),
                    symptom_evidence(candidates, symptom),
                    place_evidence(history, end, candidates, place, hazards),
                )
                features = ([each.features for each in part] for part in evidence)
                cases.append(
                    Case(clone, fix.hash, commits, history.numbered(cause).hash, blamed.decode(), *features)
                )
    return cases


def cached(clone: Path, folder: Path | None) -> list[Case]:
    if folder is None:
        return gather(clone)
    path = folder / f"{clone.name}.pickle"
    if not path.exists():
        folder.mkdir(parents=True, exist_ok=True)
        path.write_bytes(pickle.dumps(list(map(tuple, gather(clone)))))
    return list(map(Case._make, pickle.loads(path.read_bytes())))


def tables(case: Case, clues: str) -> tuple[list[Features], list[Features] | None, list[Features] | None]:
    place = case.place if "line" in clues else list(map(of_file, case.place)) if "file" in clues else None
    return case.own, case.symptom if "symptom" in clues else None, place


def case_weights(cases: Sequence[Case]) -> list[float]:
    """For each length of range, causes that are older make up `_OLDER_SHARE`."""
    kinds = [(len(case.commits), case.cause in case.commits) for case in cases]
    older = _OLDER_SHARE / (1 - _OLDER_SHARE)
    return [1 if inside else older * kinds.count((n, True)) / kinds.count((n, False)) for n, inside in kinds]


def fitted(cases: Sequence[Case], clues: str, penalty: float = _PENALTY) -> dict[str, float]:
    choices = [
        Choice(joined(*tables(case, clues))[1], [name == case.cause for name in case.commits], weight)
        for case, weight in zip(cases, case_weights(cases), strict=True)
    ]
    return fit(choices, penalty)


def rank(case: Case, scores: Iterable[float]) -> int:
    """Of the cause, from 1. The newer commit wins a tie."""
    ordered = sorted(zip(case.commits, scores, strict=True), key=lambda pair: -pair[1])
    return [name for name, _ in ordered].index(case.cause) + 1


def report_ranks(cases: Sequence[Case]) -> None:
    ranks = {
        "newest first": [rank(c, (0 for _ in c.own)) for c in cases],
        "risk alone": [rank(c, (row["risk"] for row in c.own)) for c in cases],
        "BM25 of the message": [rank(c, (row["message_strength"] for row in c.symptom)) for c in cases],
        "newest in the file": [rank(c, (row["newest_in_file"] for row in c.place)) for c in cases],
    } | {f"clues: {clues}": [rank(c, chances(*tables(c, clues))) for c in cases] for clues in _CLUES}
    print(f"{len(cases)} causes; git blame of the line: {mean(c.blamed == c.cause for c in cases):.3f}")
    for name, found in ranks.items():
        print(
            f"{name:24} first {mean(r == 1 for r in found):.3f}  top five {mean(r <= 5 for r in found):.3f}"
        )


def report_calibration(cases: Sequence[Case], clues: str) -> None:
    said: dict[str, list[tuple[float, bool, float]]] = {}
    for case, weight in zip(cases, case_weights(cases), strict=True):
        found = chances(*tables(case, clues))
        best, older = max(found), 1 - sum(found)
        right = case.commits[found.index(best)] == case.cause
        said.setdefault(f"first, from {int(best * 4) / 4:.2f}", []).append((best, right, weight))
        said.setdefault(f"older, from {int(older * 2) / 2:.2f}", []).append(
            (older, case.cause not in case.commits, weight)
        )
    for name, rows in sorted(said.items()):
        whole = sum(row[2] for row in rows)
        told, true = (sum(row[column] * row[2] for row in rows) / whole for column in (0, 1))
        print(f"{clues:18}{name}: {len(rows):3} cases, said {told:.2f}, was {true:.2f}")


def builds(history: History, case: Case, guesses: Iterable[Sequence[float]]) -> list[int]:
    """Those of plain bisect, then those with each of these sets of probabilities."""
    nodes, cause = list(map(history.node, case.commits)), history.node(case.cause).number
    outside = {history.numbered(n).hash for node in nodes for n in node.parents}.difference(case.commits)
    counts = []
    for guess in (None, *guesses):
        steps = [Bounds(case.commits[0], tuple(sorted(outside)))]
        while len(steps[-1].numbers(history)) > 1:
            if guess is None:
                commit = plain_choice(history.view, steps[-1], False)
            else:
                by_number = {node.number: chance for node, chance in zip(nodes, guess, strict=True)}
                commit = next_commit(history, Bisect(steps), by_number)
            steps.append(steps[-1].after(commit, graph.contains(history.node(commit).ancestry, cause)))
        assert steps[-1].bad == case.cause
        counts.append(len(steps) - 1)
    return counts


def report_builds(cases: Sequence[Case]) -> None:
    """Misleading clues are the probabilities of the case before."""
    rows = []
    for clone in dict.fromkeys(case.clone for case in cases):
        with open_history(open_project(clone)) as history:
            own = [case for case in cases if case.clone == clone]
            guesses = [
                [chances(*tables(case, clues)) for clues in ("symptom", "symptom and line")] for case in own
            ]
            rows += [builds(history, c, [*guesses[at], guesses[at - 1][1]]) for at, c in enumerate(own)]
    for column, name in enumerate(("plain bisect", "symptom", "symptom and line", "misleading")):
        extra = max(row[column] - row[0] for row in rows)
        print(f"{name:18} {mean(row[column] for row in rows):.2f} builds, at most {extra} extra")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--fit", action="store_true", help="print the content of models/suspects.json")
    parser.add_argument("--cache", type=Path, help="keep the features here, for the next run")
    parser.add_argument("clones", nargs="+", type=Path)
    options = parser.parse_args()
    cases = [case for clone in options.clones for case in cached(clone, options.cache)]
    inside = [case for case in cases if len(case.commits) == _RANGE and case.cause in case.commits]
    if options.fit:
        print(json.dumps({clues: fitted(cases, clues) for clues in _CLUES}, indent=1))
        return
    report_ranks(inside)
    for clues in ("symptom", "symptom and line"):
        report_calibration(cases, clues)
    report_builds(inside)


if __name__ == "__main__":
    main()
