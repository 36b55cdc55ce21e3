"""PyDriller's walk of the history, which decides the commits that `mine` and `train` use."""

import os
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime, timedelta
from tempfile import mkdtemp
from typing import NamedTuple

from jitpredict.errors import JitError
from jitpredict.git.repository import Repository
from jitpredict.git.view import View
from jitpredict.parallel.workers import Workers


class Selection(NamedTuple):
    rev: str = "HEAD"
    """A commit, branch or tag: nothing after it is used."""
    after: str | None = None
    """Leave out the rows of this commit or tag and of its ancestors. They still count as history."""
    since: datetime | None = None
    until: datetime | None = None
    """Like `rev`, this also hides later fixes."""

    @classmethod
    def parse(cls, rev: str | None, after: str | None, since: str | None, until: str | None) -> "Selection":
        first, last = _date(since, end=False), _date(until, end=True)
        if first and last and first > last:
            raise JitError(f"the bounds are reversed: --since {since} is after --until {until}; swap them")
        if "" in (rev, after):
            raise JitError("a revision is empty; name a commit, or leave the option out")
        return cls(rev or "HEAD", after, first, last)

    def as_it_stood(self, repository: Repository) -> "Selection":
        """Ends at the last commit up to `until`, so that later ones age no label and shape no file."""
        if self.until is None:
            return self
        (head,) = repository.resolve([self.rev])
        last = repository.view.run(
            "rev-list", "-1", "--first-parent", f"--until={_for_git(self.until)}", head
        )
        if not last:
            raise JitError(f"{self.rev} has no commit up to {self.until:%Y-%m-%d}; give --until a later date")
        return self._replace(rev=last.decode().strip())


def _for_git(date: datetime) -> str:
    return f"@{max(0, int(date.timestamp()))} +0000"


def _date(text: str | None, end: bool) -> datetime | None:
    """In UTC unless it says otherwise. A day without a time includes all of that day."""
    if text is None:
        return None
    try:
        date = datetime.fromisoformat(text)
    except ValueError:
        raise JitError(f"{text!r} is not a date; write it as 2024-12-31 or 2024-12-31T18:00+01:00") from None
    if end and len(text) <= len("2024-12-31"):
        date += timedelta(days=1, seconds=-1)
    return date if date.tzinfo else date.replace(tzinfo=UTC)


@contextmanager
def walking(repository: Repository, head: str, selection: Selection) -> Iterator[Callable[[], set[str]]]:
    """Yields a function that waits for the commits, `since` apart: git's would stop at one wrong date.

    The walk has its own process, because importing PyDriller takes as long as mining a small repository.
    """
    left_out = repository.resolve([selection.after] if selection.after else [])
    arguments = [head, *(f"^{name}" for name in left_out)]
    if left_out and head not in left_out and not repository.view.run("rev-list", "-1", *arguments):
        raise JitError(
            f"the bounds are reversed: {selection.after} comes after {selection.rev};"
            " give --from-tag the earlier one"
        )
    until = _for_git(selection.until) if selection.until else None
    with closing(Workers(1)) as worker:
        yield worker.submit(_walk, repository.view, arguments, until)


def _walk(view: View, revisions: list[str], until: str | None) -> set[str]:
    if view.object_format != "sha1":  # PyDriller cannot read other names.
        options = [f"--until={until}"] if until else []
        return set(view.run("rev-list", "--no-merges", *options, *revisions).decode().split())
    # PyDriller writes to the config of what it opens, so it gets a view that goes with the worker's files.
    view = view._replace(directory=mkdtemp()).create()
    environment = view.environment()
    del environment["GIT_COMMON_DIR"]
    os.environ.clear()
    os.environ.update(environment)
    from pydriller import Git

    commits = Git(view.directory).get_list_commits(revisions, no_merges=True, until=until, reverse=False)
    return {commit.hash for commit in commits}
