"""What a file is for. Production means source code that the project itself ships."""

import re
from collections.abc import Callable, Iterator

from jitpredict.source.attributes import LinguistMarks
from jitpredict.source.conventions import BUILD_RULES, RULES, SOURCE_FOLDERS, Rule, Sign
from jitpredict.source.conventions import CONFIG as CONFIG
from jitpredict.source.conventions import DOCS as DOCS
from jitpredict.source.conventions import GENERATED as GENERATED
from jitpredict.source.conventions import PRODUCTION as PRODUCTION
from jitpredict.source.conventions import TEST as TEST
from jitpredict.source.conventions import VENDORED as VENDORED
from jitpredict.source.globs import GlobList
from jitpredict.source.languages import is_source

Guess = tuple[int, Sign | None]

_MARKS = {"vendored": VENDORED, "generated": GENERATED, "documentation": DOCS}
# With a slash on either side of each name in a path, a rule's names are found as plain text.
_NEEDLES = {
    rule.names: [f"/{name}/".removeprefix("/*").removesuffix("*/") for name in rule.names.split()]
    for rule in (*RULES, *BUILD_RULES)
}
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
        self._builds: dict[str, bool] = {}

    def kind(self, path: str, shows: Callable[[Sign, int], bool] = lambda sign, kind: False) -> int:
        """`shows` tells whether the file's content supports a guess. Without it, none is supported."""
        if (guesses := self._known.get(path)) is None:
            guesses = self._known[path] = self._classify(path.split("/"))
        return next(kind for kind, sign in guesses if sign is None or shows(sign, kind))

    def is_build(self, path: str) -> bool:
        """Whether a config file says how the project is built, deployed or run, and so is scored."""
        if path not in self._builds:
            parts = path.split("/")
            kind = next((rule.kind for rule in _fitting(BUILD_RULES, parts)), CONFIG)
            self._builds[path] = kind == CONFIG and not self._exclude.covers(parts)
        return self._builds[path]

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
    source = is_source(parts[-1])
    for rule in _fitting(RULES, parts):
        if rule.kind not in denied:
            if rule.sign is None:
                yield rule.kind, None
                return
            if source or rule.kind == PRODUCTION:
                yield rule.kind, rule.sign
    yield PRODUCTION if source else CONFIG, None


def _fitting(rules: tuple[Rule, ...], parts: list[str]) -> Iterator[Rule]:
    places, name = _places(parts), parts[-1].lower()
    for rule in rules:
        is_named = any(map(places[rule.place].__contains__, _NEEDLES[rule.names]))
        if is_named and (not rule.files or re.search(rule.files, name)):
            yield rule


def _places(parts: list[str]) -> list[str]:
    """The text of each place, from TOP to PATH: as it is spelt, then in lower case."""
    folders = re.sub(_PACKAGE, "", "/".join(["", *parts[:-1], ""])).split("/")[1:-1]
    depth = next((at for at, name in enumerate(folders) if name.lower() in SOURCE_FOLDERS), len(folders))
    top, name = folders[:1], parts[-1:]
    places = (top, top * (len(folders) > 1), folders[:depth], folders, name, name * (depth == len(folders)))
    texts = [f"/{'/'.join(place)}/" if place else "" for place in (*places, ["^", *folders, *name])]
    return [text + text.lower() for text in texts]
