"""PyDriller's walk of the history, which decides the commits that `mine` and `train` use."""

from datetime import datetime
from tempfile import TemporaryDirectory
from typing import NamedTuple

from jitpredict.git.repository import Repository


class Selection(NamedTuple):
    rev: str = "HEAD"
    """A commit, branch or tag: nothing after it is used."""
    after: str | None = None
    """Leave out the rows of this commit or tag and of its ancestors. They still count as history."""
    since: datetime | None = None
    until: datetime | None = None
    """Like `rev`, this also hides later fixes."""


def walk(repository: Repository, head: str, selection: Selection) -> set[str]:
    revisions = [
        head,
        *(f"^{name}" for name in repository.resolve([selection.after] if selection.after else [])),
    ]
    dates = {"since_as_filter": selection.since, "until": selection.until}
    filters = {name: f"@{int(date.timestamp())} +0000" for name, date in dates.items() if date}
    if len(head) > 40:  # PyDriller cannot read SHA-256 names.
        options = [f"--{name.replace('_', '-')}={value}" for name, value in filters.items()]
        return set(repository.view.run("rev-list", "--no-merges", *options, *revisions).decode().split())
    from pydriller import Git

    # PyDriller writes to the config of what it opens, so it gets a throwaway view.
    with TemporaryDirectory() as directory:
        view = repository.view._replace(directory=directory).create()
        git = Git(directory)
        git.repo.git.update_environment(**view.environment())
        try:
            return {commit.hash for commit in git.get_list_commits(revisions, no_merges=True, **filters)}
        finally:
            git.clear()
