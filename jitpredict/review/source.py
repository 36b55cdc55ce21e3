"""One version of a file, with the function that each line lies in."""

from codecs import BOM_UTF8
from typing import NamedTuple

from jitpredict.source.functions import definitions
from jitpredict.wording import shortened

_LONGEST_NAME, _LONGEST_LINE = 100, 120


class Function(NamedTuple):
    name: str
    """With the class or function right around it, as in "Parser.feed"."""
    lines: range
    """From 0."""


class Source:
    def __init__(self, path: str, text: bytes) -> None:
        text = text.removeprefix(BOM_UTF8)
        self.lines = text.split(b"\n")
        self.functions: list[Function] = []
        self._innermost: list[Function | None] = [None] * (len(self.lines) + 1)
        around: list[Function] = []
        for name, lines, is_class, _ in definitions(path, text):
            while around and lines.start not in around[-1].lines:
                around.pop()
            if not is_class:
                function = Function((f"{around[-1].name}.{name}" if around else name)[:_LONGEST_NAME], lines)
                self.functions.append(function)
                self._innermost[lines.start : lines.stop] = [function] * len(lines)
            around.append(Function(name, lines))

    def function_at(self, line: int) -> Function | None:
        return self._innermost[line] if 0 <= line < len(self._innermost) else None

    def quote(self, line: int) -> str:
        text = b"".join(self.lines[line : line + 1]).decode(errors="replace").strip()
        return shortened(text, _LONGEST_LINE)

    def counterpart(self, function: Function, other: "Source") -> Function | None:
        """What a function of another version is here. Overloads are told apart by their headers."""
        found = [each for each in self.functions if each.name == function.name]
        if len(found) > 1:
            found = [each for each in found if self._header(each) == other._header(function)]
        return found[0] if found else None

    def _header(self, function: Function) -> bytes:
        lines = self.lines[function.lines.start : function.lines.stop]
        name = function.name.rpartition(".")[2].encode()
        return next((b"".join(line.split()) for line in lines if name in line), b"")
