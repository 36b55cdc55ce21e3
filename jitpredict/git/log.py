"""Commit headers and messages."""

import os
from collections.abc import Generator, Iterable
from contextlib import closing
from typing import NamedTuple

from jitpredict.git.process import GitError, encode
from jitpredict.git.repository import Repository
from jitpredict.git.view import View, as_lines

_FORMAT = "--format=%H%n%P%n%an%n%ae%n%at%n%ct%n%B"
_LAST_SECOND = 253402300799  # Of the year 9999; a damaged header can hold any number.


class Commit(NamedTuple):
    hash: str
    """Empty for a staged change."""
    parents: tuple[str, ...]
    name: str
    email: str
    authored: int
    committed: int
    message: str | None
    """None while it has not been written."""


def read_log(view: View, heads: Iterable[str], walk: bool = True) -> Generator[Commit, None, None]:
    """The named commits and, with `walk`, their ancestors: each after at least one of its children."""
    feed = as_lines(heads)
    if not feed:
        return
    args = ["log", "-z", "--stdin", "--no-mailmap", _FORMAT, *([] if walk else ["--no-walk=unsorted"])]
    with closing(view.stream(args, feed, b"\0")) as records:
        for record in records:
            name, parents, author, email, authored, committed, message = record.decode(
                errors="replace"
            ).split("\n", 6)
            times = _seconds(authored or committed), _seconds(committed or authored)
            yield Commit(name, tuple(parents.split()), author, email, *times, message)


def staged_commit(repository: Repository, message: str | None) -> Commit:
    """The commit that `git commit` would make now."""
    name, _, rest = encode(_author(repository)).decode(errors="replace").partition("<")
    email, _, date = rest.partition(">")
    now = _seconds(date.split()[0])
    return Commit("", (repository.head,) if repository.head else (), name.strip(), email, now, now, message)


def _author(repository: Repository) -> str:
    """As `git var` gives it. `git commit` has already told its hooks."""
    name, email, date = (os.environ.get(f"GIT_AUTHOR_{part}", "") for part in ("NAME", "EMAIL", "DATE"))
    is_timestamp = date.startswith("@") and date[1:2].isdigit()
    if "GIT_INDEX_FILE" in os.environ and name and email and is_timestamp:
        return f"{name} <{email}> {date[1:]}"
    try:
        return repository.run("var", "GIT_AUTHOR_IDENT")
    except GitError:  # A fallback identity lets a change be scored on a machine where git has none.
        return repository.run(
            "-c", "user.name=unknown", "-c", "user.email=unknown", "var", "GIT_AUTHOR_IDENT"
        )


def _seconds(text: str) -> int:
    return min(int(text[:20]), _LAST_SECOND) if text.isdigit() else 0
