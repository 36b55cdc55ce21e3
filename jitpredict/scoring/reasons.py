"""Why a change is risky: the groups of features that raised its score most, each told as a fact.

Features of the author and of the project as a whole are never a reason, since nobody can act on them.
"""

from collections.abc import Callable
from functools import cached_property

from jitpredict.features.kamei import DAY
from jitpredict.features.past import file_age, recent_changes, recent_fixes
from jitpredict.git.patches import MISSING, OVERSIZED, Patch
from jitpredict.history.experience import YEAR
from jitpredict.history.history import History
from jitpredict.history.lineage import HALF_LIFE, Lineage
from jitpredict.history.store.records import Node
from jitpredict.scoring.outline import Outline

MOST_REASONS = 3
_LEAST_LOG_ODDS = 0.05
_MOST_FILES = 20
_UNREAD = {
    OVERSIZED: "it is too large; if it is generated, mark it `linguist-generated`",
    MISSING: "this clone lacks its content",
}


def counted(number: float, noun: str) -> str:
    return f"{number:,.0f} {noun}" + ("" if number == 1 else "es" if noun.endswith(("h", "x")) else "s")


class Facts:
    def __init__(
        self, metrics: dict[str, float], outline: Outline, history: History, parent: Node | None, now: int
    ) -> None:
        self.metrics, self.history, self.now = metrics, history, now
        self.coded, self.tested = outline.coded, outline.tested
        self._ancestors = parent.ancestry if parent else ()

    @cached_property
    def pasts(self) -> dict[str, Lineage]:
        revision = self.history.miner.revision
        patches = [patch for _, patch in self.coded[:_MOST_FILES]]
        return {
            p.path: revision(p.old_path, p.old_blob, self._ancestors, text=False).lineage for p in patches
        }


def _size(facts: Facts) -> str | None:
    metrics = facts.metrics
    if not metrics["code_la"]:
        return f"{counted(metrics['la'], 'line')} added and {metrics['ld']:,.0f} deleted"
    parts = [f"{counted(metrics['code_la'], 'line')} of code in {counted(metrics['code_files'], 'file')}"]
    if metrics["branches"]:
        parts.append(counted(metrics["branches"], "new branch"))
    if not facts.tested:
        parts.append("no test file changed")
    return ", ".join(parts)


def _fixes(facts: Facts) -> str | None:
    if not facts.pasts:
        return None
    path, past = max(facts.pasts.items(), key=lambda item: recent_fixes(item[1], facts.now))
    database = facts.history.database
    fixes = [database.node(number) for time, number in past.recent_fixes if time > facts.now - YEAR]
    if not fixes:
        return (
            f"{path} has had {counted(past.fixes, 'fix')} in {counted(past.changes, 'change')}"
            if past.fixes
            else None
        )
    latest = max(fixes, key=lambda fix: (fix.time, fix.generation, fix.hash))
    subject = database.row(latest.number).subject
    times = "once" if len(fixes) == 1 else f"{len(fixes)} times"
    shown = subject if len(subject) <= 50 else subject[:47] + "..."
    return f'{path} was fixed {times} in the last year (latest: {latest.hash[:7]} "{shown}")'


def _churn(facts: Facts) -> str | None:
    path, past = max(
        facts.pasts.items(), key=lambda item: recent_changes(item[1], facts.now), default=("", None)
    )
    if past is None or recent_changes(past, facts.now) < 3:
        return None
    days = max(0, facts.now - past.time) // DAY
    last = f"{counted(days, 'day')} before" if days else "on the same day"
    return f"{path} changes often: {counted(past.changes, 'time')} so far, last {last}"


def _large_file(facts: Facts) -> str | None:
    lines, path = max(((len(past.owners or ()), path) for path, past in facts.pasts.items()), default=(0, ""))
    return f"{path} is large: {lines:,} lines" if lines >= 500 else None


def _young(facts: Facts) -> str | None:
    young = [
        lines
        for lines, patch in facts.coded[:_MOST_FILES]
        if not patch.old_blob
        or ((past := facts.pasts[patch.path]).changes and file_age(past, facts.now) < HALF_LIFE)
    ]
    if not young or len(facts.coded) > _MOST_FILES:
        return None
    return f"{counted(sum(young), 'line')} of code in files that are new or under six months old"


def _is_fix(facts: Facts) -> str | None:
    return "it is a fix, and fixes often need another" if facts.metrics["fix"] == 1 else None


def _spread(facts: Facts) -> str | None:
    metrics = facts.metrics
    return (
        f"it touches {metrics['nf']:,.0f} files in {counted(metrics['nd'], 'folder')}"
        if metrics["nf"] > 1
        else None
    )


_REASONS: dict[Callable[[Facts], str | None], str] = {
    _size: "code_la code_ld code_files logic_lines new_words spread branches calls assignments nesting la ld",
    _fixes: "file_fixes fix_density fix_exposure fix_concentration",
    _churn: "file_heat age nuc ndev",
    _large_file: "file_lines lt",
    _young: "young_exposure",
    _is_fix: "fix",
    _spread: "ns nd nf entropy",
}


def unread_reason(files: list[Patch]) -> str:
    others = f" (and {counted(len(files) - 1, 'other file')})" if files[1:] else ""
    return f"{files[0].path}{others} could not be read: {_UNREAD[files[0].form]}"


def give_reasons(attributions: dict[str, float], facts: Facts, hotspots: dict[str, str]) -> list[str]:
    """The strongest first. A fault-prone file, if the change adds code to one, takes the last place."""
    hot = [
        f"{patch.path} is fault-prone: {hotspots[patch.old_path]}"
        for _, patch in facts.coded
        if patch.old_path in hotspots
    ][:1]
    shares = {
        tell: sum(attributions.get(name, 0) for name in names.split()) for tell, names in _REASONS.items()
    }
    reasons: list[str] = []
    for tell in sorted(shares, key=shares.__getitem__, reverse=True):
        if shares[tell] < _LEAST_LOG_ODDS or len(reasons) + len(hot) == MOST_REASONS:
            break
        reasons += filter(None, [tell(facts)])
    return (reasons or [_size(facts) or ""]) + hot
