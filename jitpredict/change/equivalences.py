"""What formatters change without changing meaning. Each rule names its languages; others get none of them."""

import re
from functools import lru_cache

from jitpredict.change.import_order import with_sorted_imports
from jitpredict.change.layout import ANGLES, END, INDENT, Word, with_layout
from jitpredict.change.spare_marks import without_spare_marks
from jitpredict.source.languages import Language, language_of
from jitpredict.source.lexer import tokenize
from jitpredict.source.notation import hole
from jitpredict.source.tokens import Tokens
from jitpredict.source.traits import Trait
from jitpredict.source.words import IMPORTING, is_string

_ENDS, _BRACES = {END, b"\n"}, {b"{", b"}"}
_BOUNDS = _ENDS | _BRACES | ANGLES
_QUOTES, _DIGITS = frozenset(b"\"'`"), frozenset(b"0123456789")
_MOST_NESTED = 40
_HOLE = rb"(?<!\{)\{[\w\s.,+*/%()\[\]?|&<>-]++\}"


def spelling(language: Language, tokens: Tokens) -> tuple[bytes, ...]:
    """Equal for two runs of tokens that differ only by what a formatter does, wherever each is indented."""
    return _spelling(language, tuple(tokens.texts), tuple(tokens.gaps))


@lru_cache(maxsize=512)  # Both sides of a change have nearly the same statements.
def _spelling(language: Language, texts: tuple[bytes, ...], gaps: tuple[bytes, ...]) -> tuple[bytes, ...]:
    tokens = Tokens(list(texts), [0] * len(texts), list(gaps))
    found = [text for statement in statements(language, tokens) for text, _ in statement]
    if found and found[0].startswith(INDENT):
        del found[0]
    while found and found[-1] in _ENDS:
        found.pop()
    return tuple(found)


def statements(language: Language, tokens: Tokens, in_run: bool = False) -> list[list[Word]]:
    """Texts that differ only by the language's rules give the same words. `in_run`: of a formatter."""
    rules = language.traits
    words = with_layout(language, tokens)
    for at, (text, line) in enumerate(words):
        if text[-1] in _QUOTES or text[0] in _DIGITS:
            words[at] = _literal(language, text), line
    if Trait.TRAILING_COMMA in rules:
        words = without_spare_marks(language, words)
    found = _split(language, words)
    if Trait.DOCSTRINGS in rules:
        found = [each for each in found if not _is_only_a_string(each)]
    if Trait.ORDER_OF_IMPORTS not in rules:
        return found
    return with_sorted_imports(language, found, any_order=in_run or Trait.IMPORTING_RUNS_CODE not in rules)


def _split(language: Language, words: list[Word]) -> list[list[Word]]:
    """At the ends of statements, and at braces. `>>` becomes two words where it may close two types."""
    braces_hold_code = language.family != "python"
    splits_angles = Trait.FREE_LINE_BREAKS in language.traits or language.family == "javascript"
    found: list[list[Word]] = []
    statement: list[Word] = []
    for word in words:
        statement.append(word)
        if (text := word[0]) not in _BOUNDS:
            continue
        if text in ANGLES and splits_angles:
            statement[-1:] = [(b">", word[1])] * len(text)
        elif text in _ENDS or (text in _BRACES and braces_hold_code and statement[0][0] not in IMPORTING):
            found.append(statement)
            statement = []
    return [*found, statement] if statement else found


def _is_only_a_string(statement: list[Word]) -> bool:
    between_indent_and_end = statement[1:-1]
    return len(between_indent_and_end) == 1 and between_indent_and_end[0][0].startswith(b'"')


@lru_cache(maxsize=4096)  # Both sides of a change have nearly the same literals.
def _literal(language: Language, text: bytes) -> bytes:
    if is_string(text):
        return _string(language, text if language.family == "shell" else text.replace(b"\r\n", b"\n"))
    if text[0] in _DIGITS and Trait.SPELLING_OF_NUMBERS in language.traits:
        return re.sub(rb"(\.\d*?)0*$", rb"\g<1>0", text.lower())
    return text


def _string(language: Language, text: bytes) -> bytes:
    rules = language.traits
    if text.startswith(b"`"):
        return re.sub(rb"\\.|" + hole(), _expression, text) if language.family == "javascript" else text
    quote = text[-1:]
    prefix, _, rest = text.partition(quote)
    plain = Trait.EITHER_QUOTE_AROUND_PLAIN_TEXT in rules and not re.search(rb"[$@\\]|#\{", text)
    is_quoted = bool(rest) and (not prefix or prefix.isalpha())
    if not is_quoted or not (plain or Trait.EITHER_QUOTE in rules):
        return text
    has_three_quotes = rest.startswith(quote * 2) and len(rest) > 4
    body = rest[2:-3] if has_three_quotes else rest[:-1]
    prefix = prefix.lower().replace(b"u", b"")
    if b"r" not in prefix and b"\\" in body:
        body = re.sub(rb"""\\(["'])|(\\.)""", rb"\1\2", body)
    if b"f" in prefix:
        body = re.sub(_HOLE, _tight, body)
    return b'%b"%b"' % (prefix, body)


def _expression(match: re.Match[bytes]) -> bytes:
    """A template's hole in its one spelling, or an escape as it is."""
    if match[0].startswith(b"\\") or match[0].count(b"`") > _MOST_NESTED:
        return match[0]
    found = statements(language_of("a.ts"), tokenize(language_of("a.ts"), b"(%b)" % match[0][2:-1]))
    return b"${%b}" % b" ".join(text for each in found for text, _ in each)


def _tight(match: re.Match[bytes]) -> bytes:
    return b" ".join(re.findall(rb"\w+|[*/|&<>?+-]+|\S", match[0]))
