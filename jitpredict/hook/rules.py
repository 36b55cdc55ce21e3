"""The rules that judge a change. Where hooks block, a change does not get to choose its own."""

from collections.abc import Sequence
from contextlib import suppress

from jitpredict.errors import JitError
from jitpredict.git.log import Commit
from jitpredict.git.patches import Patch
from jitpredict.git.repository import Repository
from jitpredict.project import EarlierFiles, Project
from jitpredict.scoring.model.file import find_model
from jitpredict.settings import OWN_FILE, SHARED_FILE

_LEVELS = ("never", "high", "buggy")
SETTINGS_FILES = frozenset((OWN_FILE, SHARED_FILE))
_RULE_FILES = SETTINGS_FILES | {".gitattributes", ".mailmap", ".git-blame-ignore-revs"}


class RulesInForce:
    """Starts from the work tree's rules, and goes back through changes, newest first."""

    def __init__(self, repository: Repository) -> None:
        self._repository = repository
        self._touched: set[str] = set()
        self._current: Project | JitError
        try:
            self._current = Project(repository).with_mining_rules()
        except JitError as error:  # The change may be what broke them.
            self._current = error

    @property
    def blocks(self) -> bool:
        return isinstance(self._current, Project) and self._current.blocks

    def before(self, commit: Commit, patches: Sequence[Patch]) -> Project:
        """With the stricter `block` of the two sides. Hooks that only advise follow the newest rules."""
        return self._before(commit, {path for patch in patches for path in (patch.path, patch.old_path)})

    def before_merge(self, commit: Commit) -> Project:
        """The settings of its first parent, where those block. The way back through the changes is kept."""
        touched, current = set(self._touched), self._current
        try:
            return self._before(commit, set(SETTINGS_FILES))
        finally:
            self._touched, self._current = touched, current

    def _before(self, commit: Commit, paths: set[str]) -> Project:
        self._touched |= paths
        if self._may_differ(paths):
            with suppress(JitError):  # The change may be what mends them.
                self._go_back(commit.parents[0] if commit.parents else None)
        if isinstance(self._current, JitError):
            raise self._current
        return self._current

    def _may_differ(self, paths: set[str]) -> bool:
        if isinstance(self._current, JitError):
            return True
        if not self._current.blocks:
            return not SETTINGS_FILES.isdisjoint(paths)
        model = self._current.settings.model
        return any(path == model or path.rpartition("/")[2] in _RULE_FILES for path in paths)

    def _go_back(self, parent: str | None) -> None:
        earlier = Project(self._repository, undone=EarlierFiles(frozenset(self._touched), parent))
        later = "never" if isinstance(self._current, JitError) else self._current.settings.block
        block = max(earlier.settings.block, later, key=_LEVELS.index)
        earlier.settings = earlier.settings._replace(block=block)
        if earlier.blocks:
            find_model(earlier)  # Rules with a missing or damaged model can judge nothing.
            self._current = earlier.with_mining_rules()
