"""Dropping the commas, brackets, semicolons and quotes that a language makes optional."""

import re

from jitpredict.change.layout import ANGLES, END, INDENT, JOINS, Word
from jitpredict.source.languages import Language
from jitpredict.source.traits import Trait
from jitpredict.source.words import CLOSERS, OPENERS, may_end_a_value, word_set


def _levels(text: str) -> dict[bytes, int]:
    """How tightly each operator binds. Two spaces part the levels, and the loosest comes first."""
    return {word: level for level, row in enumerate(text.split("  ")) for word in word_set(row)}


_LIST, _ASSIGNMENT, _OPERAND = 0, 1, 100
"""The two loosest levels, and that of a word which is no operator."""
_ASSIGN = "= += -= *= /= %= |= &= ^= <<= >>="
_ANY_LANGUAGE = _levels(f", ;  return => {_ASSIGN}")
_LEVELS = {
    "python": _levels(
        f", ; for yield := as  return assert elif while with -> : {_ASSIGN}  lambda if else  or  and  not"
        "  in is < > <= >= == !=  |  ^  &  << >>  + -  * / // % @  ~  **  await"
    ),
    "javascript": _levels(
        f", ;  return throw yield => ... {_ASSIGN}  ? :  ??  ||  &&  |  ^  &  == != === !=="
        "  < > <= >= in instanceof as satisfies  << >> >>>  + -  * / %  **  ! ~ typeof void delete await"
        " ++ -- ?. new"
    ),
}
_LEFT_TO_RIGHT = word_set("or and || && ?? | ^ & << >> + - * / // %")
_AROUND_A_BARE_TUPLE = {
    *((left, END) for left in word_set("= return yield del import")),
    *((END, b"="), (b"for", b"in"), (b"in", b":"), (b"with", b":")),
}
_NEVER_BARE = word_set("for yield :=")
_BEFORE_A_VALUE, _AFTER_A_VALUE = word_set("= => return"), CLOSERS | {END, b","}
_BEGINS_A_BLOCK, _BEFORE_A_BLOCK = word_set("{ function class"), word_set("; => { }")
_SIGNS, _POSTFIXES = word_set("- + * **"), word_set(". ( [")
_LOOSER_THAN_A_CALL = word_set("and or not if unless while until rescue do")
_TIGHTER_THAN_PLUS = word_set(". [ $ @")
_SEPARATORS, _BEFORE_A_TYPE = word_set("; , + |"), word_set("= : ( < as , [ => ? extends")
_QUOTE = ord('"')
_LONGEST_JOINED, _LONGEST_ESCAPE = 200_000, 12


def without_spare_marks(language: Language, words: list[Word]) -> list[Word]:
    return _Marks(language, words).read()


class _Marks:
    def __init__(self, language: Language, words: list[Word]) -> None:
        self._rules, self._family, self._words = language.traits, language.family, words
        self._levels = _LEVELS.get(language.family, _ANY_LANGUAGE)
        self._kept: list[Word] = [(END, -1)]

    def read(self) -> list[Word]:
        kept = self._kept
        groups: list[tuple[int, list[bytes]]] = [(0, [])]
        """Each open bracket's place in `kept`, and the words directly in it."""
        for at, word in enumerate(self._words):
            text = word[0]
            if text in OPENERS:
                groups.append((len(kept), []))
            elif text in CLOSERS and len(groups) > 1:
                start, inside = groups.pop()
                self._drop_last_separator(start, inside, text)
                if text == b")" and self._is_spare_pair(start, inside, self._text(at + 1)):
                    del kept[start]
                    groups[-1][1].extend(inside)
                    continue
            elif text in CLOSERS and len(kept) > 1 and Trait.TUPLE_OF_ONE not in self._rules:
                self._drop_last_separator(*groups[0], text)  # Its opener lies above the part that is read.
            elif text[-1] == _QUOTE:
                word = self._string(at)
            elif text in _SEPARATORS and self._is_spare_separator(at, opener=kept[groups[-1][0]][0]):
                continue
            else:
                groups[-1][1].append(text)
            kept.append(word)
        return kept[1:]

    def _text(self, at: int) -> bytes:
        return self._words[at][0] if at < len(self._words) else END

    def _level(self, text: bytes) -> int:
        return self._levels.get(text, _OPERAND)

    def _string(self, at: int) -> Word:
        """One that continues the last string takes its place. A key that is a name loses its quotes."""
        (text, line), (last, last_line) = self._words[at], self._kept[-1]
        if last[-1] == _QUOTE and Trait.ADJACENT_STRINGS in self._rules and (both := _joined(last, text)):
            self._kept.pop()
            return both, last_line
        is_key = last in (b"{", b",") and self._words[at + 1 : at + 2] == [(b":", line)]
        if is_key and Trait.QUOTED_KEYS in self._rules and text[1:-1].decode("latin-1").isidentifier():
            return text[1:-1], line
        return text, line

    def _is_spare_separator(self, at: int, opener: bytes) -> bool:
        last, text, following = self._kept[-1][0], self._text(at), self._text(at + 1)
        if text == END:
            follows_a_block = last == b"}" and following not in JOINS
            is_empty = last in (END, b"{") or follows_a_block or following == b"else"
            return is_empty and Trait.BREAKS_AFTER_AN_OPERATOR in self._rules and opener != b"("
        if text == b"+":
            if Trait.STRINGS_JOINED_BY_A_PLUS not in self._rules or last[0] != _QUOTE:
                return False
            beside = self._kept[-2][0], self._text(at + 2)
            return following[0] == _QUOTE and _TIGHTER_THAN_PLUS.isdisjoint(beside)
        if text == b"|":
            return last in _BEFORE_A_TYPE and Trait.LEADING_BAR_OF_A_UNION in self._rules
        return following in ANGLES  # A comma that ends a type's parameters.

    def _drop_last_separator(self, start: int, inside: list[bytes], closer: bytes) -> None:
        kept = self._kept
        if kept[-1][0] == b"," and kept[-2][0] not in (b",", b"["):
            left = kept[start - 1][0]
            tuple_closer = b"]" if self._is_called(left) else b")"
            is_tuple_of_one = inside.count(b",") == 1 and closer == tuple_closer and left != b"import"
            if not (is_tuple_of_one and Trait.TUPLE_OF_ONE in self._rules):
                del kept[-1], inside[-1]
        elif kept[-1][0] == END and closer == b"}" and Trait.BREAKS_AFTER_AN_OPERATOR in self._rules:
            kept.pop()

    def _is_called(self, left: bytes) -> bool:
        """Whether a bracket after this word calls or indexes it."""
        is_keyword = left in self._levels or left in (b"import", b"del")
        return may_end_a_value(left) and not is_keyword and not left.startswith(INDENT)

    def _is_spare_pair(self, start: int, inside: list[bytes], right: bytes) -> bool:
        """Of the brackets from `start` to the end of what is kept. `right` is the word after them."""
        if self._kept[start][0] != b"(":
            return False
        if self._is_called(self._kept[start - 1][0]):
            return Trait.BRACKETS_OF_A_LAST_CALL in self._rules and self._is_plain_call(start, inside, right)
        return Trait.BRACKETS_AROUND_A_WHOLE in self._rules and self._groups_nothing(start, inside, right)

    def _is_plain_call(self, start: int, inside: list[bytes], right: bytes) -> bool:
        """Whether the call reads the same without brackets."""
        if len(self._kept) == start + 1:
            return self._family != "lua" and self._kept[start - 2][0] == b"." and right not in JOINS
        first = self._kept[start + 1][0]
        begins_clearly = first[:1].isalnum() or first[0] == _QUOTE
        return right == END and begins_clearly and _LOOSER_THAN_A_CALL.isdisjoint(inside)

    def _groups_nothing(self, start: int, inside: list[bytes], right: bytes) -> bool:
        """Whether the brackets hold what would belong together anyway."""
        length = len(self._kept) - start - 1
        if length == 0 or right == b"=>":  # An arrow's only parameter needs none.
            return length == 1
        left, first = self._kept[start - 1][0], self._kept[start + 1][0]
        left = END if left.startswith(INDENT) else left
        loosest = min(map(self._level, inside), default=_OPERAND)
        may_be_bare = self._family == "python" and (left, right) in _AROUND_A_BARE_TUPLE
        if may_be_bare and _NEVER_BARE.isdisjoint(inside):
            return left != b"for" or loosest in (_LIST, _OPERAND)
        knows_precedence = Trait.BRACKETS_THAT_PRECEDENCE_IMPLIES in self._rules
        if length == 1 and first[0] == _QUOTE and not knows_precedence:
            return True
        if loosest <= _ASSIGNMENT:
            return loosest == _ASSIGNMENT and left in _BEFORE_A_VALUE and right in _AFTER_A_VALUE
        if left == b"new" or (first in _BEGINS_A_BLOCK and left in _BEFORE_A_BLOCK):
            return False
        if knows_precedence:
            return self._binds_tighter(start, loosest, left, right)
        return left in _BEFORE_A_VALUE and right in (END, b"}")

    def _binds_tighter(self, start: int, loosest: int, left: bytes, right: bytes) -> bool:
        """Whether the loosest operator in the brackets binds more tightly than the words beside them."""
        if right == b":" and left == (b"if" if self._family == "python" else b"?"):
            return True
        before_left = self._kept[start - 2][0]
        is_sign = left in _SIGNS and (before_left in self._levels or not may_end_a_value(before_left))
        if is_sign:
            return loosest == _OPERAND
        if left not in OPENERS and self._level(left) >= loosest:
            return False
        if right in _POSTFIXES:
            is_number = self._kept[start + 1][0][:1].isdigit()
            return loosest == _OPERAND and not is_number
        if right in _LEFT_TO_RIGHT:
            return self._level(right) <= loosest
        return right in CLOSERS or self._level(right) < loosest


def _joined(first: bytes, second: bytes) -> bytes | None:
    """Two strings as one, if that means the same."""
    (prefix, _, head), (other, _, tail) = first[:-1].partition(b'"'), second.partition(b'"')
    plain_text = tail if prefix else head
    if {prefix, other} == {b"", b"f"} and not re.search(rb"[{}]", plain_text):
        prefix = other = b"f"
    ends_in_an_escape = re.search(rb"\\(?:x\w*|\d+)\Z", head[-_LONGEST_ESCAPE:])
    if prefix != other or ends_in_an_escape or len(head) >= _LONGEST_JOINED:
        return None
    return b'%b"%b%b' % (prefix, head, tail)
