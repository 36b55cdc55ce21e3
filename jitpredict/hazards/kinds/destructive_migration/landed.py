"""Whether a migration had reached a main branch when the change was made, and what the schema held."""

from functools import cached_property

from jitpredict.git import process
from jitpredict.git.repository import TRUNKS
from jitpredict.hazards.hazard import Proposal

_SCHEMAS = [f":(icase)*{word}*" for word in ("migrat", "alembic", "versions/", "schema", ".sql")]


class Trunks:
    def __init__(self, change: Proposal) -> None:
        self._change = change

    def versions(self, path: str, old_blob: str) -> list[bytes]:
        """The file as each main branch had it. Where there is none, the branch at hand is taken for it."""
        names = [f"{commit}:{path}" for commit in self._commits] or [old_blob]
        return [content for name in names if (content := self._change.history.blobs.read(name))]

    def may_know(self, table: str) -> bool:
        """False if no migration or schema names it before the change."""
        view, parent = self._change.history.blobs.view, self._change.parent
        if parent is None:
            return True
        args = ["grep", "-qiwF", "-e", table, parent.hash, "--", *_SCHEMAS]
        status, _, errors = process.complete(args, view.environment(), view.directory)
        return status != 1 or bool(errors)

    @cached_property
    def _commits(self) -> list[str]:
        patterns = [f"refs/{place}/{name}" for place in ("heads", "remotes/*") for name in TRUNKS]
        repository = self._change.history.project.repository
        tips = repository.run("for-each-ref", "--format=%(objectname)", "refs/remotes/*/HEAD", *patterns)
        return [self._at_the_time(tip) for tip in sorted(set(tips.split()))]

    def _at_the_time(self, tip: str) -> str:
        """If the change's parent has since been merged, the last commit of the branch that it knew."""
        view, parent = self._change.history.blobs.view, self._change.parent
        if parent is None or view.run("rev-list", "-1", parent.hash, f"^{tip}"):
            return tip
        later = view.run("rev-list", "--first-parent", tip, f"^{parent.hash}").decode().split()
        return f"{later[-1]}^" if later else tip
