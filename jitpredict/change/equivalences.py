"""What formatters change without changing meaning. Each rule names its languages; others get none of them."""

import re
from functools import lru_cache

from jitpredict.source.languages import Language, language_of
from jitpredict.source.lexer import Token, tokenize
from jitpredict.source.notation import hole
from jitpredict.source.traits import Trait
from jitpredict.source.words import CLOSERS, IMPORTING, OPENERS, may_end_a_value, word_set

Word = tuple[bytes, int]
"""A token in its one spelling, and its line."""
END = b";"


def _levels(text: str) -> dict[bytes, int]:
    return {word: level for level, row in enumerate(text.split("  ")) for word in word_set(row)}


_ASSIGN = "= += -= *= /= %= |= &= ^= <<= >>="
# From the loosest. Level 0 needs its brackets anywhere; level 1 bounds a whole expression.
_WHOLE = _levels(f", ;  return => {_ASSIGN}")
_PYTHON = _levels(
    f", ; for yield := as  return assert elif while with -> : {_ASSIGN}  lambda if else  or  and  not"
    "  in is < > <= >= == !=  |  ^  &  << >>  + -  * / // % @  ~  **  await"
)
_JAVASCRIPT = _levels(
    f", ;  return throw yield => ... {_ASSIGN}  ? :  ??  ||  &&  |  ^  &  == != === !=="
    "  < > <= >= in instanceof as satisfies  << >> >>>  + -  * / %  **  ! ~ typeof void delete await"
    " ++ -- ?. new"
)
_LEFT_TO_RIGHT = word_set("or and || && ?? | ^ & << >> + - * / // %")
_BARE_TUPLES = {
    *((left, END) for left in word_set("= return yield del import")),
    *((END, b"="), (b"for", b"in"), (b"in", b":"), (b"with", b":")),
}
_CONTROL = word_set("if for while with")
_AWAITS_MORE = word_set(
    "else do as let var new await typeof in instanceof extends implements case import export"
)
_CONTINUES = word_set(") ] , . ?. && || ?: |> else catch finally")
_JOINS = word_set(
    "( [ { ? : = => + - * / % ** < > <= >= == != === !== | & ^ ?? in instanceof as extends implements"
)
_ENDS_AT_ONCE = word_set("return break continue throw yield")
_REDIRECTIONS = word_set("| || & && ; < > >>")
_LOOSER_THAN_A_CALL = word_set("and or not if unless while until rescue do")
_ANGLES = word_set("> >> >>>")
_ENDS_A_TYPE = _ANGLES | word_set("! ? *")
_TIGHTER_THAN_PLUS = word_set(". [ $ @")
_SEPARATORS, _BEFORE_A_TYPE = word_set("; , + |"), word_set("= : ( < as , [ => ? extends")
_QUOTE = ord('"')
_BOUNDS = _ANGLES | {END, b"\n", b"{", b"}"}
_TYPE = rb"(?:export |declare )?(?:interface \w+ (?:\{|<|extends)|type \w+ [=<])"
_BEGINS_A_MEMBER = word_set("( [ < in extends")
_MOST_NESTED, _LONGEST_JOINED = 40, 200_000
_HOLE = rb"(?<!\{)\{[\w\s.,+*/%()\[\]?|&<>-]++\}"


def spelling(language: Language, tokens: list[Token]) -> tuple[bytes, ...]:
    """Equal for two runs of tokens that differ only by what a formatter does, wherever each is indented."""
    found = [text for statement in statements(language, list(tokens)) for text, _ in statement]
    if found and found[0].startswith(b"\t"):
        del found[0]
    while found and found[-1] in (END, b"\n"):
        found.pop()
    return tuple(found)


def statements(language: Language, tokens: list[Token], in_run: bool = False) -> list[list[Word]]:
    """Texts that differ only by the language's rules give the same words. `in_run`: of a formatter."""
    rules = language.traits
    words = _with_layout(language, tokens)
    if Trait.TRAILING_COMMA in rules:
        words = _without_spare_marks(language, words)
    found: list[list[Word]] = [[]]
    braces, angles = (
        language.family != "python",
        Trait.FREE_LINE_BREAKS in rules or language.family == "javascript",
    )
    for word in words:
        if word[0] not in _BOUNDS:
            found[-1].append(word)
        elif word[0] in _ANGLES:
            found[-1] += [(b">", word[1])] * len(word[0]) if angles else [word]
        else:
            found[-1].append(word)
            if word[0] in (END, b"\n") or (braces and found[-1][0][0] not in IMPORTING):
                found.append([])
    if Trait.DOCSTRINGS in rules:
        found = [each for each in found if not (len(each) == 3 and each[1][0].startswith(b'"'))]
    found = list(filter(None, found))
    if Trait.ORDER_OF_IMPORTS not in rules:
        return found
    return _with_sorted_imports(language, found, in_run or Trait.IMPORTING_RUNS_CODE not in rules)


def _with_layout(language: Language, tokens: list[Token]) -> list[Word]:
    """Spaces, line breaks and indentation become words where they mean something."""
    rules = language.traits
    spaces, lines, indents = (
        rule not in rules for rule in (Trait.FREE_SPACES, Trait.FREE_LINE_BREAKS, Trait.FREE_INDENTATION)
    )
    semicolons, arguments = (
        Trait.SEMICOLON_OR_LINE_BREAK in rules,
        Trait.SPACE_MAKES_AN_ARGUMENT in rules,
    )
    directives, shell = Trait.DIRECTIVES in rules, language.family == "shell"
    plain = not spaces
    words: list[Word] = []
    opened: list[tuple[bytes, bytes]] = []
    columns: list[int] = []
    typed = None  # In the declaration of a type: how many brackets were open at its start.
    last, before, last_line, directive = b"\n", b"", 0, -1
    for at, (text, line, gap) in enumerate([*tokens, Token(b"\n", 0, b"\n")]):
        if plain and last != END and 10 not in gap and at and text.isalnum() and text[0] > 57:
            words.append((text, line))  # A name in the middle of a line, as most tokens are.
            last, last_line, before = text, line, b""
            continue
        if text == b"\\" and at + 1 < len(tokens) and tokens[at + 1].gap[:1] in (b"\n", b"\r"):
            tokens[at + 1] = tokens[at + 1]._replace(gap=gap + tokens[at + 1].gap.lstrip(b"\r")[1:])
            continue
        gap = tokens[at].gap if at < len(tokens) else gap
        if not at or 10 in gap:
            if directive >= 0:
                words.append((b"\n", last_line))
            directive = at if directives and text == b"#" else -1
            if shell and b"\r" in gap:
                words.append((b"\r", last_line))
            enclosed = opened and (opened[-1][0] != b"{" or language.family == "python")
            if lines and not (
                enclosed and Trait.BREAKS_IN_BRACKETS in rules and not _in_ruby_group(language, opened)
            ):
                ends = at and _ends_statement(language, last, before, text, tokens[at - 1].gap)
                if typed is not None and len(opened) > typed and text in _BEGINS_A_MEMBER:
                    ends = (may_end_a_value(last) and last not in _AWAITS_MORE) or last in _ANGLES
                if ends and last != END:
                    words.append((END if semicolons else b"\n", last_line))
                if typed is not None and len(opened) <= typed and (ends or last == END):
                    typed = None
                if typed is None and Trait.BREAKS_BETWEEN_MEMBERS in rules:
                    start = b" ".join(token.text for token in tokens[at : at + 4])
                    typed = len(opened) if re.match(_TYPE, start) else None
                if indents and at < len(tokens) and (ends or not at or last in (END, b"{")):
                    words.append((_depth(columns, gap), line))
        elif last == END and language.family == "python":
            words.append((b"\t%d" % len(columns), line))
        elif gap and spaces:
            beside_one = (last in _REDIRECTIONS) != (text in _REDIRECTIONS) and not last.isdigit()
            words += [(b" ", line)] * (not (beside_one and Trait.FREE_SPACES_AROUND_REDIRECTIONS in rules))
        elif gap and directive == at - 3 >= 0 and text == b"(" and tokens[at - 2].text == b"define":
            words.append((b" ", line))
        elif gap and arguments and text in b"([-+*&:" and may_end_a_value(last):
            is_prefix = text in b"([" or (at + 1 < len(tokens) and not tokens[at + 1].gap)
            words += [(b" ", line)] * is_prefix
        before = b""
        if text in OPENERS:
            opened.append(
                (text, b"" if at > 1 and tokens[at - 2].text == b"." and last in _CONTROL else last)
            )
        elif text in CLOSERS and opened:
            before = opened.pop()[1]
        last, last_line = text, line + text.count(10)
        if text[-1] in b"\"'`" and len(text) > 1:
            text = _string(language, text if shell else text.replace(b"\r\n", b"\n"))
        elif text[0] in b"0123456789" and Trait.SPELLING_OF_NUMBERS in rules:
            text = re.sub(rb"(\.\d*?)0*$", rb"\g<1>0", text.lower())
        words.append((text, line))
    words.pop()
    return words


def _in_ruby_group(language: Language, opened: list[tuple[bytes, bytes]]) -> bool:
    """There, round brackets that belong to no call hold statements."""
    return (
        language.family == "ruby" and opened[-1][0] == b"(" and not may_end_a_value(opened[-1][1] or b"name")
    )


def _ends_statement(language: Language, last: bytes, before: bytes, text: bytes, gap: bytes) -> bool:
    """`before`: if the last token closes a bracket, the token before that bracket. `gap` is the last's."""
    rules = language.traits
    if Trait.BREAKS_AFTER_AN_OPERATOR not in rules or last in _ENDS_AT_ONCE:
        return True
    if not (
        may_end_a_value(last) or last in (b"++", b"--") or (last in _ENDS_A_TYPE and (not gap or 10 in gap))
    ):
        return False
    if Trait.BREAKS_BEFORE_AN_OPERATOR in rules:
        waits = last in _AWAITS_MORE or (last == b")" and before in _CONTROL)
        return not (waits or text in _JOINS or text in _CONTINUES or text[0] == ord("`"))
    return text not in _CONTINUES


def _depth(columns: list[int], gap: bytes) -> bytes:
    """How many blocks a line is in. A column that no open block has stands for itself."""
    column = len(gap.rpartition(b"\n")[2].expandtabs())
    if not columns or column > columns[-1]:
        columns.append(column)
    while columns and column < columns[-1]:
        columns.pop()
    if columns and column == columns[-1]:
        return b"\t%d" % len(columns)
    columns.append(column)
    return b"\t%d at %d" % (len(columns), column)


@lru_cache(maxsize=4096)  # Both sides of a change have nearly the same strings.
def _string(language: Language, text: bytes) -> bytes:
    rules = language.traits
    if text[0] == ord("`"):
        return re.sub(rb"\\.|" + hole(), _expression, text) if language.family == "javascript" else text
    quote = text[-1:]
    prefix, _, rest = text.partition(quote)
    plain = Trait.EITHER_QUOTE_AROUND_PLAIN_TEXT in rules and not re.search(rb"[$@\\]|#\{", text)
    if not rest or not (plain or Trait.EITHER_QUOTE in rules) or (prefix and not prefix.isalpha()):
        return text
    body = rest[2:-3] if rest.startswith(quote * 2) and len(rest) > 4 else rest[:-1]
    prefix = prefix.lower().replace(b"u", b"")
    if b"r" not in prefix and b"\\" in body:
        body = re.sub(rb"""\\(["'])|(\\.)""", rb"\1\2", body)
    if b"f" in prefix:
        body = re.sub(_HOLE, _tight, body)
    return b'%b"%b"' % (prefix, body)


def _expression(match: re.Match[bytes]) -> bytes:
    """A template's hole in its one spelling, or an escape as it is."""
    if len(match[0]) == 2 or match[0].count(b"`") > _MOST_NESTED:
        return match[0]
    found = statements(language_of("a.ts"), tokenize(language_of("a.ts"), b"(%b)" % match[0][2:-1]))
    return b"${%b}" % b" ".join(text for each in found for text, _ in each)


def _tight(match: re.Match[bytes]) -> bytes:
    return b" ".join(re.findall(rb"\w+|[*/|&<>?+-]+|\S", match[0]))


def _joined(first: bytes, second: bytes) -> bytes | None:
    (prefix, _, head), (other, _, tail) = first[:-1].partition(b'"'), second.partition(b'"')
    if {prefix, other} == {b"", b"f"} and not re.search(rb"[{}]", tail if prefix else head):
        prefix = other = b"f"
    open_escape = re.search(rb"\\(?:x\w*|\d+)\Z", head[-12:])
    return (
        b'%b"%b%b' % (prefix, head, tail)
        if prefix == other and not open_escape and len(head) < _LONGEST_JOINED
        else None
    )


def _without_spare_marks(language: Language, words: list[Word]) -> list[Word]:
    """Drops the commas, brackets, semicolons and quotes that the language's rules make optional."""
    rules = language.traits
    kept: list[Word] = [(END, -1)]
    groups: list[tuple[int, list[bytes]]] = [(0, [])]
    """Each open bracket's place in `kept`, and the words directly in it."""
    for at, word in enumerate(words):
        text = word[0]
        if text in OPENERS:
            groups.append((len(kept), []))
        elif text in CLOSERS and len(groups) > 1:
            start, inside = groups.pop()
            if _close(language, kept, start, inside, text, words[at + 1][0] if at + 1 < len(words) else END):
                groups[-1][1].extend(inside)
                continue
        elif text[-1] == _QUOTE:
            last, line = kept[-1]
            if last[-1] == _QUOTE and Trait.ADJACENT_STRINGS in rules and (both := _joined(last, text)):
                kept[-1] = (both, line)
                continue
            is_key = last in (b"{", b",") and words[at + 1 : at + 2] == [(b":", word[1])]
            if is_key and Trait.QUOTED_KEYS in rules and text[1:-1].decode("latin-1").isidentifier():
                word = (text[1:-1], word[1])
        elif text in _SEPARATORS and _is_spare_separator(rules, kept, groups[-1][0], words[at : at + 3]):
            continue
        else:
            groups[-1][1].append(text)
        kept.append(word)
    return kept[1:]


def _is_spare_separator(rules: frozenset[Trait], kept: list[Word], group: int, ahead: list[Word]) -> bool:
    text, following, beyond = ([word for word, _ in ahead] + [END, END])[:3]
    last = kept[-1][0]
    if text == END:
        is_empty = last in (END, b"{") or (last == b"}" and following not in _JOINS) or following == b"else"
        return is_empty and Trait.BREAKS_AFTER_AN_OPERATOR in rules and kept[group][0] != b"("
    if text == b"+":
        joins = last[0] == following[0] == _QUOTE and _TIGHTER_THAN_PLUS.isdisjoint((kept[-2][0], beyond))
        return joins and Trait.STRINGS_JOINED_BY_A_PLUS in rules
    if text == b"|":
        return last in _BEFORE_A_TYPE and Trait.LEADING_BAR_OF_A_UNION in rules
    return following in _ANGLES


def _close(
    language: Language, kept: list[Word], start: int, inside: list[bytes], closer: bytes, right: bytes
) -> bool:
    """Drops a spare mark before a closing bracket. If the pair is spare, drops its opener and says so."""
    rules, left, last = language.traits, kept[start - 1][0], kept[-1][0]
    levels = (
        _PYTHON
        if language.family == "python"
        else _JAVASCRIPT
        if Trait.BRACKETS_THAT_PRECEDENCE_IMPLIES in rules
        else _WHOLE
    )
    called = (
        may_end_a_value(left) and left not in levels and left[:1] != b"\t" and left not in (b"import", b"del")
    )
    if last == b"," and kept[-2][0] not in (b",", b"["):
        one = inside.count(b",") == 1 and closer == (b"]" if called else b")") and left != b"import"
        if not (one and Trait.TUPLE_OF_ONE in rules):
            del kept[-1], inside[-1]
    elif last == END and closer == b"}" and Trait.BREAKS_AFTER_AN_OPERATOR in rules:
        kept.pop()
    if closer != b")" or kept[start][0] != b"(":
        return False
    if called:
        spare = Trait.BRACKETS_OF_A_LAST_CALL in rules
        spare = spare and _is_plain_call(language, kept, start, inside, right)
    else:
        spare = Trait.BRACKETS_AROUND_A_WHOLE in rules and _is_spare(levels, kept, start, inside, right)
    if spare:
        del kept[start]
    return spare


def _is_plain_call(
    language: Language, kept: list[Word], start: int, inside: list[bytes], right: bytes
) -> bool:
    """Whether the call whose bracket opens at `start` reads the same without brackets."""
    if len(kept) == start + 1:
        return language.family != "lua" and kept[start - 2][0] == b"." and right not in _JOINS
    first = kept[start + 1][0]
    begins_clearly = first[:1].isalnum() or first[0] == _QUOTE
    return right == END and begins_clearly and _LOOSER_THAN_A_CALL.isdisjoint(inside)


def _is_spare(
    levels: dict[bytes, int], kept: list[Word], start: int, inside: list[bytes], right: bytes
) -> bool:
    """Whether the round brackets from `start` to the end of `kept` group what would be grouped anyway."""
    if len(kept) == start + 1:
        return False
    left, first = kept[start - 1][0], kept[start + 1][0]
    left = END if left[0] == 9 else left
    if right == b"=>":
        return len(kept) == start + 2
    inner = min((levels.get(word, 50) for word in inside), default=50)
    if levels is _PYTHON and (left, right) in _BARE_TUPLES and word_set("for yield :=").isdisjoint(inside):
        return inner == 0 or left != b"for" or inner == 50
    if len(kept) == start + 2 and first[0] == _QUOTE and levels is _WHOLE:
        return True
    if inner == 1 and left in (b"=", b"=>", b"return") and (right in (END, b",") or right in CLOSERS):
        return True
    if (
        inner <= 1
        or left == b"new"
        or (first in (b"{", b"function", b"class") and left in (END, b"=>", b"{", b"}"))
    ):
        return False
    bounds = (
        (left in OPENERS or levels.get(left, 50) <= 1),
        (right in CLOSERS or levels.get(right, 50) <= 1),
    )
    if levels is _WHOLE:
        return left in (b"return", b"=", b"=>") and right in (END, b"}")
    if right == b":" and left == (b"if" if levels is _PYTHON else b"?"):
        return True
    if left in (b"-", b"+", b"*", b"**") and (
        not may_end_a_value(kept[start - 2][0]) or kept[start - 2][0] in levels
    ):
        return inner == 50  # A sign, or unpacking.
    if right in (b".", b"(", b"[") and (inner < 50 or first[:1].isdigit()):
        return False
    after = 49 if right in (b".", b"(", b"[") else 0 if bounds[1] else levels.get(right, 50)
    return (bounds[0] or levels.get(left, 50) < inner) and after < inner + (right in _LEFT_TO_RIGHT)


def _with_sorted_imports(language: Language, found: list[list[Word]], any_order: bool) -> list[list[Word]]:
    """Each run of imports is sorted. Two that bind the same name keep their order.

    Unless `any_order` will do, a run is only the names that are taken from one module.
    """
    result: list[list[Word]] = []
    run: list[tuple[bytes, list[Word]]] = []
    for statement in [*found, [(END, 0)]]:
        imports = _imports(language, statement)
        for each in imports or [(b"", [])]:
            if run and not _may_swap(language, run[0][1], each[1], any_order):
                result += [words for _, words in sorted(run, key=lambda each: each[0])]
                run = []
            run += [each] if imports else []
        result += [] if imports else [statement]
    return result[:-1]


def _may_swap(language: Language, first: list[Word], second: list[Word], any_order: bool) -> bool:
    ours, theirs = ([text for text, _ in words] for words in (first, second))
    if not theirs or language.family != "python":
        return any_order and bool(theirs)
    if any_order:
        return ours[0] == theirs[0]  # Their indentation.
    return b"from" in ours and ours[: ours.index(b"import")] == theirs[: theirs.index(b"import")]


def _imports(language: Language, statement: list[Word]) -> list[tuple[bytes, list[Word]]]:
    """One statement for each thing imported, with the key to sort it by."""
    head = statement[language.family == "python"][0] if len(statement) > 2 else b""
    if head not in IMPORTING and not (head == b"#" and statement[1][0] == b"include"):
        return []
    texts = [text for text, _ in statement]
    if language.family == "python" and b"import" in texts and b"*" not in texts:
        cut, separator = texts.index(b"import") + 1, b","
    elif language.family == "go" and texts[1] == b"(":
        cut, separator = 1, b"\n"
        statement = [each for word in statement for each in [word, (b"\n", 0)][: 1 + (word[0][-1] == _QUOTE)]]
    else:
        runs_code = language.family == "python" or b"(" in texts or b"=" in texts
        return (
            []
            if runs_code or (language.family == "javascript" and b"from" not in texts)
            else [(b" ".join(texts), statement)]
        )
    names: list[list[Word]] = [[]]
    for word in statement[cut:]:
        if word[0] == separator:
            names.append([])
        elif word[0] not in (b"(", b")", END):
            names[-1].append(word)
    return [(name[-1][0], [*((text, name[0][1]) for text in texts[:cut]), *name]) for name in names if name]
