"""A test's assertions, what keeps one from failing, and whether one checks less than another."""

import re
from collections import Counter
from collections.abc import Container, Iterator
from functools import lru_cache
from itertools import takewhile
from typing import NamedTuple

from jitpredict.hazards.hazard import quoted
from jitpredict.hazards.kinds.test_weakened.frameworks import Frameworks
from jitpredict.source.tree import Span, Statement, walk
from jitpredict.source.words import VALUES, WORD_BYTES, is_name, is_string, word_set

_LONGEST_SHAPE = 200
"""In tokens."""
_EDGE = "\0"
"""It marks where a word begins or ends. Two that meet become a space."""
_WORDS_KEPT = 8192
_MOST_DROPPED = 3
"""An assertion that loses more names than this is another one."""
_BEFORE_DATA = word_set(", ( [ : =")
_HANDLERS = word_set("catch except rescue")
_FAILS = r"(?:\w+\.|\$this->)*(?:[fF]ail(?:Now)?|FAIL|XCTFail|flunk|panic!)\(|[tb]\.(?:Error|Fatal)f?\("
_PASSES_ON = (
    r"(?i)\b(?:raise|reraise|(?:re)?throw|\w*fail\w*|flunk|reject|assert\w*|expect|record)\b|done\(\w"
)
_CATCHES_MOST = r"\w+(?: _\w*)?(?:$|=>|\(\.\.\.)|.*\b(?:Exception|StandardError)\b"
_LEAVES = r"return(?: (?:None|0|nil)|(?: Ok)?\(\(\)\))?;?$|next$|(?:sys|os|process)\.[eE]xit\(0?\)"
_MAY_LEAVE = word_set("return next sys os process")
_NEVER_TRUE = r"(?:if|while)[ (](?:[fF]alse|0)\b(?:\)|$|&&| and\b)"
_SUPPRESSES = r"with (?:\w+\.)?suppress\(.*(?:Exception|AssertionError)|runCatching$|let _=.*catch_unwind"
_ALWAYS = ("if true", "if(true)")
_FRAME = rb"(?i)assert|expect|require|(?:self|\$this|t|to|if)$"
_CALLED = r"#?[\w.$>!:-]+[ (](?:t,)?"
_ALWAYS_TRUE = (
    r"(?i)(?!.*(?:false|not|refute))(?:[\w.$>:#-]*(?:assert|true|ok|expect|check|require|that)!?[ (](?:t,)?"
    r'(?:true|1)(?:,"")?(?:\)|$)(?![.-].*\((?!true|1\)|\))))|.*(?:\bor |\|\|)true\b'
    r"|(?:assert[ (]|[\w.]+true\()(?:true or\b|true\|\|)"
)
_WITH_ITSELF = _CALLED + r"(.+?)(?:===?|,|\)(?:\.|->)[\w. ()]+?[ (])\1\)*;?$"

ANY, PART, EXACT = range(3)
_VERB = r"(?:xct|assert|expect|should|must|require|check|to|be|is|are|have|has|been|test)*"
_STRENGTHS = (
    (ANY, r"!==?|not|ne|not(?:to|null|nil|none|empty|equals?|equalto|zero|blank|be|benull)|defined|truthy"
        r"|present|exists?|some|any|anything|instance|instanceof|type|kindof|called"),
    (PART, r"[<>]=?|[gl][te]|(?:greater|less)\w*|above|below|positive|in|(?:string|object)?contain\w*"
        r"|includes?|match(?:es|object)?|regexp?|(?:start|end)s?with|prefix|property|approx|almostequal"
        r"|closeto|near|indelta|within|subset"),
    (EXACT, r"===?|(?:str|deep|strict|list|dict|array)*(?:eql?|equals?|equalto|same)|tobe|shouldbe|exactly"
        r"|called(?:once|times|with|oncewith)"),
)  # fmt: skip
"""How much each word of an assertion pins down. A word is matched in lower case, after its `_VERB`."""
_ALSO_VARIABLES = word_set("instance type Type match matches property prefix any some exists called")
_OPPOSITES = {b"==": b"!=", b"!=": b"=="}
_LAXER = {b"toStrictEqual": b"toEqual", b"strictEqual": b"equal", b"deepStrictEqual": b"deepEqual"}
_RAISES = r"(?i)raise|throw|reject|expectException"
_ANY_ERROR = word_set("Exception BaseException Throwable Error StandardError")
_MARGIN = (
    r"(?i)(?:\b(?:abs|rel|delta|[ar]tol|epsilon|accuracy|within|offset)[=:(]|(?:delta|near|equals)\(.+,.+,)$"
)
_DIGITS = r"(?:\b(?:places|decimal)=|CloseTo\(.+,)$"


class Hindrance(NamedTuple):
    """What keeps an assertion from failing its test."""

    how: str
    """It reads on from the assertion, as in "behind `return`"."""
    is_certain: bool


class Assertion(NamedTuple):
    span: Span
    hindrance: Hindrance | None
    is_failure: bool = False
    """Whether it is the condition on which the test fails, as in `if got != want { t.Fatal() }`."""

    @property
    def hindered(self) -> int:
        """0 for not at all, 1 for perhaps and 2 for certainly."""
        if self.hindrance is None:
            return 0
        return 2 if self.hindrance.is_certain else 1

    @property
    def is_always_true(self) -> bool:
        if self.is_failure:
            return bool(re.match(_NEVER_TRUE, shape(self.span)) or b"&& false" in b" ".join(self.span.words))
        has_equal_sides = re.match(_WITH_ITSELF, shape(self.span, keeps_strings=True)[:_LONGEST_SHAPE])
        if has_equal_sides and min(self.strengths().values(), default=ANY) == EXACT:
            return True
        return bool(re.match(_ALWAYS_TRUE, shape(self.span)))

    def strengths(self) -> dict[bytes, int]:
        found = {}
        for text, _, gap in self.span.own_tokens:
            word = _OPPOSITES.get(text, text) if self.is_failure else text
            is_angle_bracket = word in (b"<", b">") and not gap
            if (strength := _strength(word)) is not None and not is_angle_bracket:
                found[word] = strength
        return found


@lru_cache(_WORDS_KEPT)
def _strength(word: bytes) -> int | None:
    plain = word.decode(errors="replace").lower().replace("_", "")[:40]
    fitting = [strength for strength, words in _STRENGTHS if re.fullmatch(f"{_VERB}(?:{words})", plain)]
    return max(fitting, default=None)


def shape(span: Span, keeps_strings: bool = False) -> str:
    """The text that patterns see: spaces only between words, `""` for a string and `{}` for a block."""
    texts, at = span.tokens.texts, span.start
    parts: list[bytes] = []
    while at < span.stop and len(parts) < _LONGEST_SHAPE:
        brace = span.next_brace(at)
        parts += texts[at : min(brace, at + _LONGEST_SHAPE)]
        if brace == span.stop:
            break
        is_block = not parts or parts[-1] not in _BEFORE_DATA
        parts.append(b"{}" if is_block else b"{")
        at = span.tokens.after(brace) if is_block else brace + 1
    joined = "".join(map(_with_edges if keeps_strings else _shaped, parts[: _LONGEST_SHAPE - 1]))
    return joined.replace(_EDGE * 2, " ").replace(_EDGE, "").removeprefix("<?php").lstrip()


@lru_cache(_WORDS_KEPT)
def _shaped(text: bytes) -> str:
    is_tag_list = text.startswith(b'"[') and text.endswith(b']"')  # As Catch2 hides a test.
    return '""' if is_string(text) and not is_tag_list else _with_edges(text)


def _with_edges(text: bytes) -> str:
    ends_a_word = text[-1] in WORD_BYTES and not text.startswith(b"\\")  # PHP's `\Throwable` is two tokens.
    return _EDGE * (text[0] in WORD_BYTES) + text.decode(errors="replace") + _EDGE * ends_a_word


def is_plain_data(statement: Statement) -> bool:
    """Whether its braces are those of a literal that calls nothing, and so holds no test or assertion."""
    texts, brace = statement.tokens.texts, statement.head.stop
    opens_a_literal = texts[brace : brace + 1] == [b"{"] and texts[brace - 1] in _BEFORE_DATA
    return opens_a_literal and b"(" not in texts[brace : statement.stop]


def assertions_in(
    test: Statement, following: list[Statement], forms: Frameworks, tests: Container[Statement]
) -> list[Assertion]:
    found = list(_in_block(test.body, _swallowing(following, forms), forms, tests))
    is_one_expression = not test.body and re.search(forms.check, shape(test.head))
    return [Assertion(test.head, None)] if is_one_expression else found


def _in_block(
    block: list[Statement], outer: Hindrance | None, forms: Frameworks, tests: Container[Statement]
) -> Iterator[Assertion]:
    for at, statement in enumerate(block):
        if statement in tests:
            continue
        head = shape(statement.head)
        if re.search(forms.check, head):
            opens_block = statement.first in (b"with", b"if", b"for")
            yield Assertion(statement.head if opens_block else statement, outer)
            if not opens_block:
                continue
        elif statement.first == b"if" and any(re.match(_FAILS, shape(each)) for each in statement.body):
            yield Assertion(statement[: statement.body[0].start - statement.start - 1], outer, True)
            continue
        elif re.match(_FAILS, head) and not any(each.first in _HANDLERS for each in statement.around()):
            yield Assertion(statement, outer)
        if not is_plain_data(statement) and statement.body:
            inner = _swallowing(block[at + 1 : at + 6], forms) or _enclosing(statement, head)
            yield from _in_block(statement.body, _graver(outer, inner), forms, tests)
        outer = _graver(outer, _leaving(statement))


def _graver(first: Hindrance | None, second: Hindrance | None) -> Hindrance | None:
    return first if first and (first.is_certain or not second) else second


def _swallowing(following: list[Statement], forms: Frameworks) -> Hindrance | None:
    for handler in takewhile(lambda each: each.first in _HANDLERS, following):
        is_certain = bool(re.match(forms.catches_failure, shape(handler.head)))
        is_broad = is_certain or re.match(_CATCHES_MOST, shape(handler.head))
        if is_broad and not any(re.search(_PASSES_ON, shape(each)) for each in walk(handler.body)):
            return Hindrance(f"under {quoted(handler.head.text)}, which passes no failure on", is_certain)
    return None


def _enclosing(statement: Statement, head: str) -> Hindrance | None:
    is_certain = bool(re.match(_NEVER_TRUE, head) or re.match(_SUPPRESSES, head))
    if is_certain or statement.first in (b"if", b"unless"):
        return Hindrance(f"under {quoted(statement.head.text)}", is_certain)
    return None


def _leaving(statement: Statement) -> Hindrance | None:
    if statement.first in _MAY_LEAVE and re.match(_LEAVES, shape(statement)):
        return Hindrance(f"behind {quoted(statement.text)}", True)
    if statement.first == b"if" and len(statement.body) == 1 and re.match(_LEAVES, shape(statement.body[0])):
        return Hindrance(f"behind {quoted(statement.text)}", shape(statement.head).lower() in _ALWAYS)
    return None


def is_looser(old: Assertion, new: Assertion) -> bool:
    """Whether the new one says less about the same thing."""
    before, after = Counter(old.span.words), Counter(new.span.words)
    lost, gained = before - after, after - before
    was, now = (
        {
            word: strength
            for word, strength in each.strengths().items()
            if not _is_subject(word, before, after)
        }
        for each in (old, new)
    )
    new_names = [word for word in gained if is_name(word) and word not in now]
    subjects = [word for word in before & after if is_name(word) and not re.match(_FRAME, word)]
    is_comparable = old.is_failure == new.is_failure and (subjects or re.search(_RAISES, shape(new.span)))
    if not is_comparable or len(new_names) > 3:
        return False
    if _has_wider_margin(old, new) or any(_LAXER.get(word) in gained for word in lost):
        return True
    if re.search(_RAISES, shape(new.span)) and lost and gained.keys() <= _ANY_ERROR:
        return bool(gained) or _error_details(new) < _error_details(old)
    both, either = word_set("and &&"), word_set("or ||")
    if old.is_failure:
        both, either = either, both
    if (both & lost.keys() and not gained) or (either & gained.keys() and not lost):
        return True
    if _says_something_else(before, after, was, now):
        return False
    only_respells_a_value = VALUES & lost.keys() and b"toBeDefined" not in gained
    if not was or only_respells_a_value or new.span.words[:2] == (b"assert", b"not"):
        return False  # As from `x == True` to `x`.
    only_asks_for_truth = not now and all(re.search(rb"(?i)(?:true|ok|assert)$", word) for word in new_names)
    if only_asks_for_truth:
        return min(was.values()) == EXACT and any(word[:1].isalnum() or is_string(word) for word in lost)
    return any(strength < min(was.values()) for strength in now.values())


def _says_something_else(
    before: Counter[bytes], after: Counter[bytes], was: Container[bytes], now: Container[bytes]
) -> bool:
    """Whether it is negated, asks about another thing, or is only written for another library."""
    lost, gained, kept = before - after, after - before, before & after
    dropped = [word for word in lost if word not in was and (is_name(word) or _is_literal(word))]
    brought = [word for word in gained if word not in now and is_name(word) and not re.match(_FRAME, word)]
    is_negated = any(re.fullmatch(rb"not|not_to|to_not", word) for word in gained)
    if is_negated and (not dropped or any(map(is_string, gained))):
        return True
    dropped_names = [
        word for word in dropped if is_name(word) and word not in VALUES and not re.match(_FRAME, word)
    ]
    asks_another_thing = bool(dropped_names) and any(word not in VALUES for word in brought)
    keeps_its_value = (
        bool(dropped_names)
        and not any(map(_is_literal, lost))
        and any(map(is_string, kept))
        and not any(re.search(rb"(?i)nil|null|none|defined|truthy", word) for word in gained)
    )
    return asks_another_thing or keeps_its_value or len(dropped_names) > _MOST_DROPPED


def _error_details(assertion: Assertion) -> int:
    """How many of an error's type and text it asks for. A third argument would be the failure's message."""
    calls = (call for call in assertion.span.calls() if re.search(_RAISES.encode(), call.name))
    return next((len(call.arguments[:2]) for call in calls), 0)


def _is_subject(word: bytes, before: Container[bytes], after: Container[bytes]) -> bool:
    """Whether a word such as `instance`, or the `in` of a loop, only says what is tested."""
    if word == b"in":
        return b"for" in before or b"for" in after
    return word == b"Any" or (word in _ALSO_VARIABLES and word in before and word in after)


def most_alike(old: Assertion, others: list[Assertion]) -> Assertion | None:
    words = set(old.span.words)
    return min(others, key=lambda each: len(words.symmetric_difference(each.span.words)), default=None)


def changed_literal(old: Assertion, new: Assertion) -> int | None:
    """Its offset, if a single number, string or truth value is all that differs."""
    if len(old.span) != len(new.span):
        return None
    pairs = list(zip(old.span.words, new.span.words, strict=True))
    changed = [at for at, (before, after) in enumerate(pairs) if before != after]
    return changed[0] if len(changed) == 1 and all(map(_is_literal, pairs[changed[0]])) else None


def _is_literal(word: bytes) -> bool:
    return word[:1].isdigit() or is_string(word) or word in VALUES


def _has_wider_margin(old: Assertion, new: Assertion) -> bool:
    at = changed_literal(old, new)
    if at is None:
        return False
    numbers = [each.span.words[at] for each in (old, new)]
    if not all(re.fullmatch(rb"\d+\.?\d*(?:e-?\d+)?", number) for number in numbers):
        return False
    before, after = map(float, numbers)
    lead = shape(old.span[:at])
    is_unclosed_once = lead.count("(") - lead.count(")") <= 1
    return is_unclosed_once and bool(re.search(_MARGIN if after > before else _DIGITS, lead))
