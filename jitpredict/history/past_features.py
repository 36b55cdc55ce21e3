"""Features from the past of the project, and of the files that a change adds code to.

Those of files are sums and maxima, never means, so that touching one more file cannot lower them.
"""

from collections.abc import Iterable, Sequence
from math import log1p, sqrt

from jitpredict.history.experience import DAY
from jitpredict.history.lineage import HALF_LIFE, Lineage, decay
from jitpredict.history.store.records import Node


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
    fade = decay(now - parent.time) if parent else 0.0
    project_heat, project_fixes = (parent.heat * fade, parent.fix_heat * fade) if parent else (0.0, 0.0)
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
