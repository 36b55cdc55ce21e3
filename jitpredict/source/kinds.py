"""What a file is for. Production means source code that the project itself ships."""

import re
from collections.abc import Callable, Iterator

from jitpredict.source.attributes import LinguistMarks
from jitpredict.source.conventions import CONFIG as CONFIG
from jitpredict.source.conventions import DOCS as DOCS
from jitpredict.source.conventions import GENERATED as GENERATED
from jitpredict.source.conventions import PRODUCTION as PRODUCTION
from jitpredict.source.conventions import RULES, SOURCE_FOLDERS, Sign
from jitpredict.source.conventions import TEST as TEST
from jitpredict.source.conventions import VENDORED as VENDORED
from jitpredict.source.globs import GlobList
from jitpredict.source.languages import is_source

Guess = tuple[int, Sign | None]

_MARKS = {"vendored": VENDORED, "generated": GENERATED, "documentation": DOCS}
# With a slash on either side of each name in a path, a rule's names are found as plain text.
_NEEDLES = [[f"/{name}/".removeprefix("/*").removesuffix("*/") for name in r.names.split()] for r in RULES]
# A JVM package such as `org/example/build` says nothing about what a file is for.
_PACKAGE = r"(?:(?<=/src/main/)(?:java|kotlin|scala|groovy)|(?<=/src/|java/|main/)(?:org|com|net|io))/.*"


class FileKinds:
    """In order of strength: `exclude`, `include`, `linguist-*` marks, then the table of conventions."""

    def __init__(
        self, attributes: dict[str, str], include: tuple[str, ...], exclude: tuple[str, ...]
    ) -> None:
        self._marks = LinguistMarks(attributes)
        self._include = GlobList(include)
        self._exclude = GlobList(exclude)
        self._known: dict[str, list[Guess]] = {}

    def kind(self, path: str, shows: Callable[[Sign, int], bool] = lambda sign, kind: False) -> int:
        """`shows` tells whether the file's content supports a guess. Without it, none is supported."""
        if (guesses := self._known.get(path)) is None:
            guesses = self._known[path] = self._classify(path.split("/"))
        return next(kind for kind, sign in guesses if sign is None or shows(sign, kind))

    def overrules_banner(self, path: str) -> bool:
        """Whether the user has said that this production file is not generated."""
        parts = path.split("/")
        return self._include.covers(parts) or self._marks.of(parts).get("generated") is False

    def _classify(self, parts: list[str]) -> list[Guess]:
        excluded = self._exclude.covers(parts)
        if not excluded and self._include.covers(parts):
            return [(PRODUCTION, None)]
        marks = self._marks.of(parts)
        if marked := [(kind, None) for mark, kind in _MARKS.items() if marks.get(mark)]:
            return [*marked]
        guesses = _guesses(parts, {kind for mark, kind in _MARKS.items() if marks.get(mark) is False})
        return [(CONFIG if excluded and kind == PRODUCTION else kind, sign) for kind, sign in guesses]


def _guesses(parts: list[str], denied: set[int]) -> Iterator[Guess]:
    """What the rules say, up to the first that needs no support."""
    places, name, source = _places(parts), parts[-1].lower(), is_source(parts[-1])
    for rule, needles in zip(RULES, _NEEDLES, strict=True):
        fits = rule.kind not in denied and any(map(places[rule.place].__contains__, needles))
        if fits and (not rule.files or re.search(rule.files, name)):
            if rule.sign is None:
                yield rule.kind, None
                return
            if source or rule.kind == PRODUCTION:
                yield rule.kind, rule.sign
    yield PRODUCTION if source else CONFIG, None


def _places(parts: list[str]) -> list[str]:
    """The text of each place, from TOP to PATH: as it is spelt, then in lower case."""
    folders = re.sub(_PACKAGE, "", "/".join(["", *parts[:-1], ""])).split("/")[1:-1]
    depth = next((at for at, name in enumerate(folders) if name.lower() in SOURCE_FOLDERS), len(folders))
    top, name = folders[:1], parts[-1:]
    places = (top, top * (len(folders) > 1), folders[:depth], folders, name, name * (depth == len(folders)))
    texts = [f"/{'/'.join(place)}/" if place else "" for place in (*places, ["^", *folders, *name])]
    return [text + text.lower() for text in texts]
