"""All features of a change, in two parts: from the change alone, and from the history before it."""

from array import array
from collections.abc import Sequence
from typing import NamedTuple

from jitpredict.features.content import FileContent, content_features
from jitpredict.features.kamei import diff_metrics, history_metrics
from jitpredict.features.message import message_features, message_words
from jitpredict.features.names import NAMES
from jitpredict.features.past import file_features, replaced_features
from jitpredict.features.tokens import CODE, MESSAGE, PATH, hashed
from jitpredict.history.change import FileChange
from jitpredict.history.lineage import Lineage
from jitpredict.store.records import Node


class OwnFeatures(NamedTuple):
    values: dict[str, float]
    tokens: bytes
    code_added: list[int]
    """Fresh production code lines, for each file."""


class Past(NamedTuple):
    author: str
    now: int
    parent: Node | None
    experience: tuple[int, float, int]
    files: Sequence[Lineage]
    """Each touched file before the change."""
    touched: set[int]
    """Hashes of their paths."""
    replaced: Sequence[Node]
    """The commits that wrote the code which the change removes or inserts into."""


def own_features(files: Sequence[FileChange], message: str | None, fix: bool, issues: bool) -> OwnFeatures:
    words = None if message is None else message_words(message)
    contents = [FileContent(file) for file in files]
    values, novel = content_features(files, contents)
    values |= diff_metrics(files) | message_features(words, fix, issues)
    paths = [file.patch.path for file, content in zip(files, contents, strict=True) if content.lines]
    path_words = "/".join(paths).encode(errors="replace").split(b"/")
    tokens = hashed(novel, CODE) + hashed(path_words, PATH) + hashed(words or (), MESSAGE)
    return OwnFeatures(values, tokens, [len(content.lines) for content in contents])


def all_features(own: OwnFeatures, past: Past) -> bytes:
    """Doubles, in the order of `NAMES`."""
    values = own.values | history_metrics(past.files, past.now)
    values["exp"], values["rexp"], values["sexp"] = past.experience
    coded = [(lines, file) for lines, file in zip(own.code_added, past.files, strict=True) if lines]
    values |= file_features(coded, past.touched, past.parent, past.now)
    values |= replaced_features(past.replaced, past.author, past.now)
    return array("d", [values[name] for name in NAMES]).tobytes()
