"""The `linguist-*` marks of .gitattributes files."""

import re

from jitpredict.source.globs import Glob

_MAX_LINE = 2048  # git ignores longer lines too


class LinguistMarks:
    def __init__(self, attributes: dict[str, str]) -> None:
        """`attributes` maps a directory, "" for the root, to the text of its .gitattributes."""
        self._macros: dict[str, dict[str, bool | None]] = {}
        self._rules: dict[str, list[tuple[Glob, dict[str, bool | None]]]] = {}
        for directory, text in sorted(attributes.items()):
            if "linguist-" in text or self._macros:
                for line in text.removeprefix("\ufeff").split("\n"):
                    self._add(directory, line.strip())

    def of(self, parts: list[str]) -> dict[str, bool | None]:
        """The marks of a path, such as {"generated": True}. Deeper files and later lines win."""
        marks: dict[str, bool | None] = {}
        for depth in range(len(parts) if self._rules else 0):
            below = parts[depth:]
            for glob, values in self._rules.get("/".join(parts[:depth]), ()):
                if glob.matches(below):
                    marks.update(values)
        return marks

    def _add(self, directory: str, line: str) -> None:
        if not line or line[0] in "#!" or len(line) >= _MAX_LINE:
            return
        pattern, *words = line.split()
        if line[0] == '"' and (quoted := re.match(r'"((?:[^"\\]|\\.)*)"', line)):
            pattern, words = quoted[1], line[quoted.end() :].split()
        values: dict[str, bool | None] = {}
        for word in words:
            name, _, value = word.lstrip("-!").partition("=")
            if word in self._macros:
                values.update(self._macros[word])
            elif name in ("linguist-generated", "linguist-vendored", "linguist-documentation"):
                is_set = word[0] != "-" and value != "false"
                values[name.removeprefix("linguist-")] = None if word[0] == "!" else is_set
        if values and pattern.startswith("[attr]") and not directory:
            self._macros[pattern.removeprefix("[attr]")] = values
        elif values:
            self._rules.setdefault(directory, []).append((Glob(pattern), values))
