"""The features that the history gives: of the project, of the files that a change touches, and of their code.

Those of files are sums and maxima, never means, so that none can fall when the change grows.
"""

from array import array
from collections.abc import Iterable, Mapping, Sequence
from math import log1p, sqrt
from operator import itemgetter
from typing import NamedTuple

from jitpredict.history.digester import Digest
from jitpredict.history.experience import DAY, YEAR
from jitpredict.history.feature_names import NAMES
from jitpredict.history.lineage import HALF_LIFE, Lineage, decay
from jitpredict.history.store.records import Node, Owner

_in_order = itemgetter(*NAMES)


class Past(NamedTuple):
    now: int
    parent: Node | None
    experience: tuple[int, float, int]
    files: Sequence[Lineage]
    """Each touched file before the change."""
    owners: Sequence[Owner]


def all_features(digest: Digest, past: Past) -> bytes:
    """Doubles, in the order of `NAMES`.

    All but Kamei's are taken at the parent's date, so that a diff scores the same whenever it is committed.
    """
    then = past.parent.time if past.parent else past.now
    files = list(zip(digest.files, past.files, strict=True))
    values = digest.features | history_metrics(past.files, past.now)
    values["exp"], values["rexp"], values["sexp"] = past.experience
    values |= file_features([(f.code_added, was) for f, was in files if f.code_added], past.parent, then)
    values |= logic_exposure([(file.logic_added, was) for file, was in files], then)
    reworked = [was for file, was in files if file.logic_added or (file.clues[0] and values["logic_ld"])]
    values |= rework_features(values, reworked, past.owners, then)
    return array("d", _in_order(values)).tobytes()


def recent_fixes(file: Lineage, now: int) -> float:
    return file.fix_heat * decay(now - file.time)


def recent_changes(file: Lineage, now: int) -> float:
    return file.heat * decay(now - file.time)


def fix_density(file: Lineage) -> float:
    """Fixes for each thousand lines of code ever added, drawn towards 2.5 while there are few."""
    return 1000 * (file.fixes + 0.5) / (file.code_added + 200)


def file_age(file: Lineage, now: int) -> int:
    return max(0, now - file.born) if file.changes else 0


def _exposures(files: Iterable[tuple[int, Lineage]], now: int) -> tuple[float, float]:
    """How much of the lines goes into files that were lately fixed, and into young files."""
    fixed = young = 0.0
    for lines, file in files:
        if lines:
            fixed += sqrt(lines) * log1p(recent_fixes(file, now))
            young += sqrt(lines) / (1 + file_age(file, now) / HALF_LIFE)
    return fixed, young


def logic_exposure(files: Iterable[tuple[int, Lineage]], now: int) -> dict[str, float]:
    """`files`: each file, with the lines of logic that it gains."""
    fixed, young = _exposures(files, now)
    return {"logic_fix_exposure": fixed, "logic_young_exposure": young}


def file_features(files: Sequence[tuple[int, Lineage]], parent: Node | None, now: int) -> dict[str, float]:
    """`files`: each file that gets fresh code, with the number of lines."""
    fixes = heat = size = density = 0.0
    for _, file in files:
        fixes, heat = max(fixes, recent_fixes(file, now)), max(heat, recent_changes(file, now))
        size, density = max(size, len(file.owners or ())), max(density, fix_density(file))
    fix_exposure, young_exposure = _exposures(files, now)
    project_heat, project_fixes = (parent.heat, parent.fix_heat) if parent else (0.0, 0.0)
    return {
        "file_fixes": fixes,
        "file_heat": heat,
        "file_lines": size,
        "fix_density": density,
        "fix_exposure": fix_exposure,
        "young_exposure": young_exposure,
        "fix_concentration": fixes / (project_fixes + 1),
        "project_heat": project_heat,
        "project_fix_rate": 100 * (project_fixes + 1) / (project_heat + 5),
        "depth": parent.generation + 1 if parent else 0,
    }


def history_metrics(before: Sequence[Lineage], now: int) -> dict[str, float]:
    """Those of Kamei et al. (TSE 2013) that need the history of the files."""
    authors = lines = age = 0
    last = set()
    for file in before:
        lines += len(file.owners or ())
        if file.changes:
            authors |= file.authors
            age += max(0, now - file.time)
            last.add(file.last)
    count = len(before) or 1
    return {"lt": lines / count, "ndev": authors.bit_count(), "age": age / count / DAY, "nuc": len(last)}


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
