"""The rules that judge a change. Where hooks block, neither the change nor the work tree chooses them."""

from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property

from jitpredict.errors import JitError
from jitpredict.git.log import Commit
from jitpredict.git.patches import Patch
from jitpredict.git.repository import Repository
from jitpredict.project import EarlierFiles, Project
from jitpredict.scoring.model.file import find_model
from jitpredict.settings import OWN_FILE, SHARED_FILE

_RULE_FILES = frozenset((OWN_FILE, SHARED_FILE, ".gitattributes", ".mailmap", ".git-blame-ignore-revs"))


class RulesInForce:
    """Ask about the newest change first. `tip` and `start` are the two ends of a push."""

    def __init__(self, repository: Repository, tip: str | None = None, start: str | None = None) -> None:
        self._repository, self._tip, self._start = repository, tip, start
        self._known: dict[str | None, Project | None] = {None: None}

    @property
    def blocks(self) -> bool:
        return bool(self._standing or self._blocking_at(self._start)) or self._work_tree.blocks

    def read_ahead(self) -> "RulesInForce":
        """Asks git for what most changes need, while the change is not yet known."""
        with suppress(JitError):  # It is raised again if these rules are needed.
            _ = self.blocks
        return self

    def before(self, commit: Commit, patches: Sequence[Patch]) -> Project:
        """Those of its first parent, if they block. A merge has no patches."""
        parent = commit.parents[0] if commit.parents else None
        paths = {path for patch in patches for path in (patch.path, patch.old_path)}
        if patches and commit.hash in self._known and not _changes_rules(paths, self._known[commit.hash]):
            self._known.setdefault(parent, self._known[commit.hash])
        if committed := self._blocking_at(parent) or self._standing:
            return committed
        try:
            return self._uncommitted(paths, parent)
        except JitError:
            if at_start := self._blocking_at(self._start):
                return at_start
            raise

    @property
    def _standing(self) -> Project | None:
        """For the commits of a push that are older than `block`."""
        return self._blocking_at(self._tip) or self._blocking_at(self._repository.head)

    def _blocking_at(self, commit: str | None) -> Project | None:
        if commit not in self._known:
            self._known[commit] = None
            with suppress(JitError):  # The change may be what mends them.
                self._known[commit] = _read_if_blocking(self._repository, commit)
        return self._known[commit]

    @cached_property
    def _work_tree(self) -> Project:
        return Project(self._repository).with_mining_rules()

    def _uncommitted(self, paths: set[str], parent: str | None) -> Project:
        """The work tree's. If they block, they are read without what the change does to them."""
        rules = self._work_tree
        if rules.blocks and _changes_rules(paths, rules):
            with suppress(JitError):
                earlier = Project(self._repository, undone=EarlierFiles(frozenset(paths), parent))
                earlier.settings = earlier.settings._replace(block=rules.settings.block)
                return _usable(earlier)
        return rules


def _read_if_blocking(repository: Repository, commit: str | None) -> Project | None:
    rules = Project(repository, undone=EarlierFiles(_RULE_FILES, commit))
    if not rules.blocks:
        return None
    try:
        return _usable(Project(repository, base=commit))
    except JitError:  # A model or a list that git ignores, or that LFS holds, is only in the work tree.
        return _usable(rules)


def _usable(rules: Project) -> Project:
    find_model(rules)
    if rules.settings.fix_commits:
        rules.read_named("fix-commits", rules.settings.fix_commits)
    return rules.with_mining_rules()


def _changes_rules(paths: set[str], rules: Project | None) -> bool:
    named = (rules.settings.model, rules.settings.fix_commits, rules.settings.issues) if rules else ()
    return any(path in named or path.rpartition("/")[2] in _RULE_FILES for path in paths)
