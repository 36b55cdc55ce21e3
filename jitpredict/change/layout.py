"""Spaces, line breaks and indentation become words where the language gives them a meaning."""

import re

from jitpredict.source.languages import Language
from jitpredict.source.tokens import NEWLINE, Token, Tokens
from jitpredict.source.traits import Trait
from jitpredict.source.words import CLOSERS, OPENERS, may_end_a_value, word_set

Word = tuple[bytes, int]
"""A token in its one spelling, and its line."""
END, INDENT = b";", b"\t"
"""The word that ends a statement, and how a word that stands for a depth of indentation begins."""
ANGLES = word_set("> >> >>>")
JOINS = word_set(
    "( [ { ? : = => + - * / % ** < > <= >= == != === !== | & ^ ?? in instanceof as extends implements"
)
_CONTROL = word_set("if for while with")
_AWAITS_MORE = word_set(
    "else do as let var new await typeof in instanceof extends implements case import export"
)
_CONTINUES = word_set(") ] , . ?. && || ?: |> else catch finally")
_ENDS_AT_ONCE = word_set("return break continue throw yield")
_REDIRECTIONS = word_set("| || & && ; < > >>")
_ENDS_A_TYPE = ANGLES | word_set("! ? *")
_BEGINS_A_MEMBER, _PREFIXES = word_set("( [ < in extends"), word_set("- + * & :")
_MAY_BE_AN_ARGUMENT = _PREFIXES | word_set("( [")
_DECLARES_A_TYPE = rb"(?:export |declare )?(?:interface \w+ (?:\{|<|extends)|type \w+ [=<])"


def with_layout(language: Language, tokens: Tokens) -> list[Word]:
    return _Layout(language, _with_lines_joined(tokens)).read() if tokens else []


def _with_lines_joined(tokens: Tokens) -> Tokens:
    """Without each backslash that ends a line, and without the line break after it."""
    if b"\\" not in tokens.texts:
        return tokens
    kept: list[Token] = []
    for token in tokens:
        if kept and kept[-1].text == b"\\" and token.gap.startswith((b"\n", b"\r")):
            token = token._replace(gap=kept.pop().gap + token.gap.lstrip(b"\r")[1:])
        kept.append(token)
    return Tokens.of(kept)


class _Layout:
    def __init__(self, language: Language, tokens: Tokens) -> None:
        self._rules, self._family = language.traits, language.family
        # One more token ends the last line.
        self._texts, self._lines, self._gaps = (
            [*tokens.texts, b"\n"],
            [*tokens.lines, 0],
            [*tokens.gaps, b"\n"],
        )
        self._words: list[Word] = []
        self._opened: list[tuple[bytes, int]] = []
        """Each open bracket, with its place."""
        self._columns: list[int] = []
        """Where the lines of each open block begin."""
        self._last_opener = 0
        """The place of the bracket that closed last."""
        self._in_directive = False
        self._type_depth: int | None = None
        """In the declaration of a type, how many brackets were open at its start."""

    def read(self) -> list[Word]:
        words, opened, last = self._words, self._opened, b""
        any_space_matters, is_python = Trait.FREE_SPACES not in self._rules, self._family == "python"
        for at, (text, line, gap) in enumerate(zip(self._texts, self._lines, self._gaps, strict=True)):
            if NEWLINE in gap or at == 0:
                self._begin_line(at)
            elif last == END and is_python:
                words.append((INDENT + b"%d" % len(self._columns), line))
            elif gap and (any_space_matters or text in _MAY_BE_AN_ARGUMENT) and self._space_matters(at):
                words.append((b" ", line))
            if text in OPENERS:
                opened.append((text, at))
            elif text in CLOSERS:
                self._last_opener = opened.pop()[1] if opened else 0
            words.append((text, line))
            last = text
        return words[:-1]

    def _before(self, at: int) -> bytes:
        return self._texts[at - 1] if at > 0 else b"\n"

    def _space_matters(self, at: int) -> bool:
        last, text = self._before(at), self._texts[at]
        if Trait.FREE_SPACES_AROUND_DECLARATIONS in self._rules:
            return last != b":" and {last, text}.isdisjoint((b"{", b"}", b";", b","))
        if Trait.FREE_SPACES not in self._rules:
            is_beside_one = (last in _REDIRECTIONS) != (text in _REDIRECTIONS) and not last.isdigit()
            return not (is_beside_one and Trait.FREE_SPACES_AROUND_REDIRECTIONS in self._rules)
        if text == b"(" and self._before(at - 1) == b"define" and self._before(at - 2) == b"#":
            return self._in_directive  # Without the space, the macro would have parameters.
        if Trait.SPACE_MAKES_AN_ARGUMENT not in self._rules or not may_end_a_value(last):
            return False
        return text not in _PREFIXES or not self._gaps[at + 1]

    def _begin_line(self, at: int) -> None:
        text, line, gap = self._texts[at], self._lines[at], self._gaps[at]
        if self._in_directive:
            self._end_line(at, b"\n")
        self._in_directive = text == b"#" and Trait.DIRECTIVES in self._rules
        if self._family == "shell" and b"\r" in gap:
            self._end_line(at, b"\r")
        if Trait.FREE_LINE_BREAKS in self._rules or self._brackets_free_the_break():
            return
        last, ends = self._before(at), at > 0 and self._ends_statement(at)
        if ends and last != END:
            self._end_line(at, END if Trait.SEMICOLON_OR_LINE_BREAK in self._rules else b"\n")
        if Trait.BREAKS_BETWEEN_MEMBERS in self._rules:
            self._follow_type(at, begins_statement=ends or last == END)
        is_indented = ends or at == 0 or last in (END, b"{")
        if is_indented and Trait.FREE_INDENTATION not in self._rules and text != b"\n":
            self._words.append((self._depth(gap), line))

    def _end_line(self, at: int, word: bytes) -> None:
        self._words.append((word, self._lines[at - 1] + self._texts[at - 1].count(NEWLINE) if at else 0))

    def _brackets_free_the_break(self) -> bool:
        if not self._opened or Trait.BREAKS_IN_BRACKETS not in self._rules:
            return False
        opener, at = self._opened[-1]
        if opener == b"(" and self._family == "ruby":  # Those that belong to no call hold statements.
            return may_end_a_value(self._before(at))
        return opener != b"{" or self._family == "python"

    def _ends_statement(self, at: int) -> bool:
        """Whether the line break before this token does."""
        last, last_gap, text = self._texts[at - 1], self._gaps[at - 1], self._texts[at]
        is_in_a_type = self._type_depth is not None and len(self._opened) > self._type_depth
        if is_in_a_type and text in _BEGINS_A_MEMBER:
            return last in ANGLES or (may_end_a_value(last) and last not in _AWAITS_MORE)
        if Trait.BREAKS_AFTER_AN_OPERATOR not in self._rules or last in _ENDS_AT_ONCE:
            return True
        ends_a_type = last in _ENDS_A_TYPE and (not last_gap or NEWLINE in last_gap)
        is_complete = may_end_a_value(last) or last in (b"++", b"--") or ends_a_type
        if not is_complete or text in _CONTINUES:
            return False
        if Trait.BREAKS_BEFORE_AN_OPERATOR not in self._rules:
            return True
        awaits_more = last in _AWAITS_MORE or (last == b")" and self._opens_a_condition(self._last_opener))
        return not (awaits_more or text in JOINS or text.startswith(b"`"))

    def _opens_a_condition(self, at: int) -> bool:
        return self._before(at) in _CONTROL and self._before(at - 1) != b"."

    def _follow_type(self, at: int, begins_statement: bool) -> None:
        if self._type_depth is not None and len(self._opened) <= self._type_depth and begins_statement:
            self._type_depth = None
        if self._type_depth is None:
            start = b" ".join(self._texts[at : at + 4])
            self._type_depth = len(self._opened) if re.match(_DECLARES_A_TYPE, start) else None

    def _depth(self, gap: bytes) -> bytes:
        """How many blocks a line is in. A column that no open block has stands for itself."""
        columns, column = self._columns, len(gap.rpartition(b"\n")[2].expandtabs())
        if not columns or column > columns[-1]:
            columns.append(column)
        while columns and column < columns[-1]:
            columns.pop()
        if columns and column == columns[-1]:
            return INDENT + b"%d" % len(columns)
        columns.append(column)
        return INDENT + b"%d at %d" % (len(columns), column)
