"""Why a change is risky: the groups of features that raised its score most, each told as a fact.

The author, the project as a whole and the age of lines are never a reason, since nobody can act on them.
A fact about a file's past is told only when it is news, so that it does not come commit after commit.
"""

from collections.abc import Callable
from functools import cached_property

from jitpredict.git.patches import MISSING, OVERSIZED, Patch
from jitpredict.hazards.hazard import cited
from jitpredict.history.experience import DAY, YEAR
from jitpredict.history.features import recent_fixes
from jitpredict.history.history import History
from jitpredict.history.lineage import Lineage
from jitpredict.history.store.records import Node
from jitpredict.scoring.outline import Outline
from jitpredict.wording import counted

MOST_REASONS = 3
_LEAST_LOG_ODDS = 0.05
_MOST_FILES, _MANY_FILES, _MANY_LINES = 20, 10, 10
_RESTED = 30 * DAY
"""A file's record is told with its first change after this long."""
_UNREAD = {
    OVERSIZED: "it is too large; if it is generated, mark it `linguist-generated`",
    MISSING: "this clone lacks its content",
}


class Facts:
    def __init__(
        self, metrics: dict[str, float], outline: Outline, history: History, parent: Node | None, now: int
    ) -> None:
        self.metrics, self.history, self.now = metrics, history, now
        self.coded, self.tested = outline.coded, outline.tested
        self._parent = parent

    @cached_property
    def pasts(self) -> dict[str, Lineage]:
        patches = [patch for _, patch in self.coded[:_MOST_FILES]]
        return {p.path: self.history.past(p.old_path, p.old_blob, self._parent) for p in patches}

    @cached_property
    def rested(self) -> dict[str, Lineage]:
        return {path: past for path, past in self.pasts.items() if self.now - past.time >= _RESTED}

    @cached_property
    def _is_fix_at(self) -> Callable[[int, Node], bool]:
        from jitpredict.labels.fixes import Fixes  # A slow import, which a clean change never needs.

        return Fixes(self.history).is_fix

    def is_fix(self, number: int) -> bool:
        return self._parent is not None and self._is_fix_at(number, self._parent)

    def cite(self, number: int) -> str:
        return cited(self.history, number, 50)


def _size(facts: Facts) -> str | None:
    metrics = facts.metrics
    if metrics["logic_la"]:
        files = counted(metrics["logic_files"], "file")
        text = f"{counted(metrics['logic_la'], 'line')} of new logic in {files}"
    elif metrics["code_la"]:
        text = f"{counted(metrics['code_la'], 'line')} of code in {counted(metrics['code_files'], 'file')}"
    else:
        return _deletion(facts) or _build(facts)
    if metrics["conditions_added"]:
        text += f", with {counted(metrics['conditions_added'], 'new condition')}"
    return text if facts.tested else f"{text}, and no test changed"


def _deletion(facts: Facts) -> str | None:
    metrics = facts.metrics
    if not metrics["code_la"]:
        return f"it deletes {counted(metrics['code_ld'], 'line')} of code" if metrics["code_ld"] else None
    lines = metrics["logic_ld"]
    return f"it deletes or rewrites {counted(lines, 'line')} of logic" if lines >= _MANY_LINES else None


def _build(facts: Facts) -> str | None:
    lines, files = max(facts.metrics["build_la"], facts.metrics["build_ld"]), facts.metrics["build_files"]
    where = counted(files, "build or configuration file")
    return f"it changes {counted(lines, 'line')} in {where}" if lines else None


def _conditions_removed(facts: Facts) -> str | None:
    count = facts.metrics["conditions_removed"]
    return f"it removes {counted(count, 'condition')}" if count else None


def _memory(facts: Facts) -> str | None:
    lines = facts.metrics["memory_lines"]
    return f"it changes {counted(lines, 'line')} of memory handling" if lines else None


def _fixes(facts: Facts) -> str | None:
    def fixes(past: Lineage) -> list[int]:
        return [
            number for time, number in past.recent_fixes if time > facts.now - YEAR and facts.is_fix(number)
        ]

    for path, past in sorted(facts.pasts.items(), key=lambda item: -recent_fixes(item[1], facts.now)):
        numbers = fixes(past)
        if path in facts.rested and len(numbers) > 1:
            nodes = map(facts.history.numbered, numbers)
            latest = facts.cite(max(nodes, key=lambda fix: (fix.time, fix.generation, fix.hash)).number)
            return f"{path} was fixed {len(numbers)} times in the last year (latest: {latest})"
        if past.time > facts.now - YEAR and past.last >= 0 and facts.is_fix(past.last):
            return f"the last change to {path} was a fix: {facts.cite(past.last)}"
    return None


def _spread(facts: Facts) -> str | None:
    metrics = facts.metrics
    return (
        f"it touches {metrics['nf']:,.0f} files in {counted(metrics['nd'], 'folder')}"
        if metrics["nf"] >= _MANY_FILES
        else None
    )


_REASONS: dict[Callable[[Facts], str | None], str] = {
    _size: "code_la code_files logic_lines new_words spread branches calls assignments nesting la"
    " logic_la logic_files logic_words logic_spread conditions_added young_exposure logic_young_exposure"
    " logic_calls logic_nesting",
    _deletion: "code_ld ld logic_ld commits_replaced old_logic_ld settled_exposure",
    _build: "build_la build_ld build_files",
    _conditions_removed: "conditions_removed",
    _memory: "memory_lines",
    _fixes: "file_fixes fix_density fix_exposure fix_concentration logic_fix_exposure"
    " logic_file_fixes logic_fix_density logic_fix_share fixes_reworked",
    _spread: "ns nd nf entropy",
}


def unread_reason(files: list[Patch]) -> str:
    others = f" (and {counted(len(files) - 1, 'other file')})" if files[1:] else ""
    return f"{files[0].path}{others} could not be read: {_UNREAD[files[0].form]}"


def give_reasons(attributions: dict[str, float], facts: Facts, hotspots: dict[str, str]) -> list[str]:
    """The strongest first. A fault-prone file, if the change adds code to one, takes the last place."""
    hot = [
        f"{patch.path} is fault-prone ({hotspots[patch.old_path].partition(', threshold')[0]})"
        for _, patch in facts.coded
        if patch.old_path in hotspots and patch.path in facts.rested
    ][:1]
    shares = {
        tell: sum(attributions.get(name, 0) for name in names.split()) for tell, names in _REASONS.items()
    }
    reasons: list[str] = []
    for tell in sorted(shares, key=shares.__getitem__, reverse=True):
        if shares[tell] < _LEAST_LOG_ODDS or len(reasons) + len(hot) == MOST_REASONS:
            break
        if (reason := tell(facts)) and reason not in reasons:
            reasons.append(reason)
    return (reasons or [_size(facts) or ""]) + hot
