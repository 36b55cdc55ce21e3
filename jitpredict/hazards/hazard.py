"""What a hazard is, what each kind is given to look at, and what it gives back."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from jitpredict.change.change import Change
from jitpredict.history.history import History
from jitpredict.history.store.records import Node
from jitpredict.settings import Settings
from jitpredict.wording import shortened

_LONGEST_CODE, _LONGEST_SUBJECT = 60, 60

Region = tuple[str, int, int]
"""A path, with a first and a last line from 1."""


class Proposal(NamedTuple):
    """A change, with what is known about it."""

    change: Change
    history: History
    parent: Node | None
    """None for a first commit, and while the history is not known."""
    message: str = ""
    """Empty while there is none, as before a commit, and for several commits that are read as one."""
    author: str = ""
    """As `Node.author` names one."""
    parts: tuple[str, ...] = ()
    """The messages of the commits, if several are read as one."""
    commit: str = ""
    """Its hash, or that of the last of several. Empty for a change that is being made now."""
    keeps_first_parent: bool = False
    """It is one side of a merge that changes nothing in its first parent."""

    @property
    def settings(self) -> Settings:
        return self.history.project.settings


class Fact(NamedTuple):
    """What a kind finds. It says only what the tokens and the history show."""

    path: str
    line: int
    """From 1, in the file as the change leaves it; for deleted lines, the line that now stands there."""
    message: str
    """It reads on from `path:line`, as in "drops `if x is None: return` from load"."""
    what: str = ""
    """What went, if the message has more than that. No rebase or unrelated edit may change it."""
    is_exact: bool = True
    """Only what is exact and rarely meant has its kind's level. Anything else is a note, whatever is set."""
    level: str = ""
    """For a form whose level, unless the settings give one, is not its kind's."""
    names: Sequence[str] = ()
    """Words for what went. A message that says that it removes one of them makes the fact a note."""
    is_announced: bool = False
    """For a kind that reads the message for itself."""
    commits: Sequence[str] = ()
    """Those that it takes back, or the fix whose test it weakens."""
    deed: str = ""
    """For a form that its kind's deed does not fit. It holds no text from git."""
    covers: Sequence[Region] = ()
    """Where other findings are only a part of this one, so that text need not show them."""


class Kind(NamedTuple):
    level: str
    """Of its exact facts, unless the `hazards` setting gives another: "note", "elevated" or "high"."""
    deed: str
    """What a change with it does, as in "weakens a test"."""
    find: Callable[[Proposal], Iterable[Fact]]
    comes_with_reverts: bool = False
    """If so, it is only a note in a declared revert."""
    find_in_merge: Callable[[Sequence[Proposal]], Iterable[Fact]] | None = None
    """For a kind that also looks at merges and rebases. It gets the resolution as each parent sees it."""


class Hazard(NamedTuple):
    kind: str
    level: str
    path: str
    line: int
    message: str
    commit: str | None
    """The first of `commits`."""
    id: str = ""
    """Seven hex digits, from its kind, its path and what went."""
    commits: tuple[str, ...] = ()
    deed: str = ""
    covers: tuple[Region, ...] = ()
    announced: bool = False
    """Whether the message says that this is meant, which makes it a note."""
    accepted: str = ""
    """The reason of a trailer that names its id."""


def quoted(code: str | bytes) -> str:
    """Some code, for a fact's message."""
    text = code.decode(errors="replace") if isinstance(code, bytes) else code
    return f"`{shortened(' '.join(text.split()), _LONGEST_CODE)}`"


def quoted_names(names: Iterable[str], most: int = 3) -> str:
    """The first few, for a fact's message."""
    found = [quoted(name) for name in names]
    return ", ".join(found[:most]) + (f" and {len(found) - most} more" if len(found) > most else "")


def cited(history: History, number: int, most: int = _LONGEST_SUBJECT) -> str:
    """A commit, with at most this many characters of its subject."""
    return f'{history.numbered(number).hash[:7]} "{shortened(history.row(number).subject, most)}"'
