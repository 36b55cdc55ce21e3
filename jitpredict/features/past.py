"""Features from the past of the production files that a change adds code to, and of the lines that it replaces."""

from collections.abc import Sequence
from math import log1p, sqrt

from jitpredict.features.kamei import DAY
from jitpredict.history.lineage import Lineage, decay
from jitpredict.store.records import Node


def file_features(
    files: Sequence[tuple[int, Lineage]], touched: set[int], parent: Node | None, now: int
) -> dict[str, float]:
    """`files`: the fresh code lines that each gets, with its lineage. `touched`: hashes of all changed paths."""
    fade = decay(now - parent.time) if parent else 0.0
    project_heat = parent.heat * fade if parent else 0.0
    project_fixes = parent.fix_heat * fade if parent else 0.0
    f = dict.fromkeys(
        "file_fixes file_heat file_lines file_total_fixes file_changes file_density exposure heat_exposure density_exposure size_exposure young_exposure lonely".split(),
        0.0,
    )
    total = 0
    wage = wfix = wheat = wborn = wsize = wshare = 0.0
    for lines, file in files:
        fade = decay(now - file.time)
        fixes, heat, size = file.fix_heat * fade, file.heat * fade, len(file.owners or ())
        density = (file.fixes + 0.5) / (file.code_added + 200)
        weight = sqrt(lines)
        f["file_fixes"] = max(f["file_fixes"], fixes)
        f["file_heat"] = max(f["file_heat"], heat)
        f["file_lines"] = max(f["file_lines"], size)
        f["file_total_fixes"] = max(f["file_total_fixes"], file.fixes)
        f["file_changes"] = max(f["file_changes"], file.changes)
        f["file_density"] = max(f["file_density"], density)
        f["exposure"] += weight * log1p(fixes)
        f["heat_exposure"] += weight * log1p(heat)
        f["density_exposure"] += lines * density
        f["size_exposure"] += weight * log1p(size)
        born = max(0, now - file.born) / DAY if file.changes else 0
        f["young_exposure"] += weight / (1 + born / 180)
        f["lonely"] += file.partner_lead >= 3 and file.partner not in touched
        total += lines
        wage += lines * log1p(max(0, now - file.time) / DAY if file.changes else 0)
        wfix += lines * log1p(fixes)
        wheat += lines * log1p(heat)
        wborn += lines * log1p(born)
        wsize += lines * log1p(size)
        wshare += lines * (file.fixes + 0.5) / (file.changes + 3)
    total = total or 1
    f |= {
        "w_age": wage / total,
        "w_fix": wfix / total,
        "w_heat": wheat / total,
        "w_born": wborn / total,
        "w_size": wsize / total,
        "w_share": wshare / total,
    }
    f["project_heat"] = project_heat
    f["project_fix_share"] = (project_fixes + 1) / (project_heat + 5)
    f["fix_concentration"] = f["file_fixes"] / (project_fixes + 1)
    f["depth"] = parent.generation if parent else 0
    return f


def replaced_features(owners: Sequence[Node], author: str, now: int) -> dict[str, float]:
    """`owners`: the commits that wrote the code which the change removes or inserts into."""
    newest = max((owner.time for owner in owners), default=None)
    return {
        "replaced_commits": len(owners),
        "replaced_freshness": 0.0 if newest is None else 1 / (1 + log1p(max(0, now - newest) / DAY)),
        "replaced_foreign": sum(owner.author != author for owner in owners),
    }
