"""What SQL does to tables and columns."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from jitpredict.source.tokens import Token, Tokens
from jitpredict.source.tree import Span
from jitpredict.source.words import is_name, word_set

DROP, EMPTY, CREATE, RENAME, COPY = "drops", "empties", "create", "rename", "copy"
TEMPORARY, CASCADE, KEYS_OFF = "create for this connection", "cascade", "switch foreign keys off"
_QUOTES = {b"`": b"`", b"[": b"]", b"{": b"}"}
_VERBS = word_set("create alter drop truncate delete insert update rename pragma go")
_BEFORE_A_STATEMENT = word_set("; begin then else null )")
_FILLERS = word_set("if not exists only table column schema database from")
_AFTER_NAMES = word_set("; end else cascade restrict purge restart continue") | {b""}
_NO_COLUMNS = word_set("constraint index key primary foreign unique check partition default system period")
_ROUTINES = word_set("function procedure proc trigger event rule package")
_NOT_A_BLOCK = word_set("if loop while repeat")


class Operation(NamedTuple):
    line: int
    verb: str
    table: str
    """For COPY, what is read; the table of a column that is read is left empty."""
    column: str = ""
    noun: str = "table"
    if_exists: bool = False
    target: str = ""
    """For RENAME, the table's new name. For CASCADE, the table whose rows take this one's with them."""

    def subject(self) -> tuple[str, str]:
        return self.table.lower(), self.column.lower()


def statements(tokens: list[Token]) -> list[Span]:
    """Each has whole names, and all but its strings in lower case."""
    words = Tokens.of(_whole_names(tokens))
    words.texts = [text if text.startswith(b"'") else text.lower() for text in words.texts]
    whole = Span(words, 0, len(words))
    starts = [at for at, _ in whole.outer() if _starts_statement(words, at)]
    return [whole[start:stop] for start, stop in pairwise([*starts, len(whole)])]


def _whole_names(tokens: list[Token]) -> list[Token]:
    """`[dbo].[Old users]` and `${schema}.users` become one token each."""
    groups: list[list[Token]] = []
    closer = b""
    for token in tokens:
        last = groups[-1][-1] if groups else None
        is_quoted = bool(last and closer and token.line == last.line)
        opens_placeholder = token.text == b"{" and not token.gap
        if last and (is_quoted or opens_placeholder or b"." in (last.text, token.text)):
            groups[-1].append(token)
        else:
            groups.append([token])
        if not is_quoted:
            closer = _QUOTES.get(token.text, b"")
        elif token.text == closer:
            closer = b""
    return [each[0]._replace(text=b"".join(t.gap + t.text for t in each).lstrip()) for each in groups]


def _starts_statement(words: Tokens, at: int) -> bool:
    """SQL Server needs no semicolons, so a verb at the start of a line will do."""
    if at == 0 or words.texts[at - 1] == b";":
        return True
    verb, following = words.texts[at], b"".join(words.texts[at + 1 : at + 2])
    is_clause = verb in (b"drop", b"alter", b"rename") and following not in (b"table", b"schema", b"database")
    may_start = words.starts_line(at) or words.texts[at - 1] in _BEFORE_A_STATEMENT
    return verb in _VERBS and may_start and not is_clause


def operations(tokens: list[Token]) -> Iterator[Operation]:
    """In their order. The body of a stored routine is left out, unless the text also calls it."""
    found = statements(tokens)
    words = found[0].tokens.texts
    called = {name for verb, name in pairwise(words) if verb in (b"call", b"exec", b"select", b"perform")}
    resumes = 0
    for statement in found:
        if statement.start < resumes:
            continue
        head = statement[:10].words
        kinds = [at for at, word in enumerate(head) if word in _ROUTINES or word in (b"table", b"(")]
        if statement.first == b"create" and kinds and head[kinds[0]] in _ROUTINES:
            routine = statement[kinds[0] :]
            resumes = 0 if routine[1:].first in called else _end_of_routine(words, routine.start)
        else:
            yield from _operations(statement)


def _end_of_routine(words: list[bytes], start: int) -> int:
    depth, lasts_the_batch = 0, False
    for at in range(start + 1, len(words)):
        word, following = words[at], b"".join(words[at + 1 : at + 2])
        if words[at - 1] == b"as" and word.startswith(b"$"):  # PostgreSQL quotes a body, as with `$body$`.
            quote = word[: word.find(b"$", 1) + 1]
            return next((n for n in range(at + 1, len(words)) if words[n].endswith(quote)), len(words))
        if word in (b"begin", b"case") and words[at - 1] != b"end" and not following.startswith(b"tran"):
            depth, lasts_the_batch = depth + 1, lasts_the_batch and depth > 0
        elif word.rstrip(b"$") == b"end" and following not in _NOT_A_BLOCK:
            depth -= 1
            if depth <= 0:
                return at
        elif word in (b"as", b"is") and depth == 0 and words[start].startswith(b"proc"):
            lasts_the_batch = not following.startswith(b"'")
        elif word == b"go" or (word == b";" and depth == 0 and not lasts_the_batch):
            return at
    return len(words)


def _operations(statement: Span) -> Iterator[Operation]:
    verb, noun, rest = statement.first, statement[1:].first, _past_fillers(statement[1:])
    line = statement.lines.start
    if verb == b"drop" and noun in (b"table", b"database", b"schema"):
        if noun != b"schema" or b"cascade" in rest.words:
            if_exists = b"exists" in statement[:4].words
            yield from (Operation(line, DROP, name, "", noun.decode(), if_exists) for name in _names(rest))
    elif verb == b"truncate" or (verb, noun) == (b"delete", b"from"):
        yield from (Operation(line, EMPTY, name) for name in _names(rest))
    elif (verb, noun) in ((b"alter", b"table"), (b"rename", b"table")):
        yield from _alterations(_name(rest), rest[1:])
    elif verb == b"create" and b"table" in (head := statement[:5].words):
        table = _name(_past_fillers(statement[head.index(b"table") :]))
        yield Operation(line, TEMPORARY if {b"temp", b"temporary"} & set(head) else CREATE, table)
        yield from _cascades(table, statement)
    elif (verb, noun) == (b"pragma", b"foreign_keys") and statement[3:].first in (b"off", b"0", b"false"):
        yield Operation(line, KEYS_OFF, "")
    yield from _copies(statement)


def _alterations(table: str, clauses: Span) -> Iterator[Operation]:
    verb = b""
    for clause in clauses.split((b",", b";")):
        line, rest = clause.lines.start, _past_fillers(clause[1:])
        if len(clause) == 1:  # SQL Server's `DROP COLUMN a, b`.
            rest = clause
        else:
            verb = b"" if clause[1:].first in _NO_COLUMNS else clause.first
        if verb in (b"drop", b"add"):
            columns = filter(None, map(_name, rest.inside(0).split() if rest.first == b"(" else [rest]))
            yield from (Operation(line, DROP if verb == b"drop" else CREATE, table, each) for each in columns)
        elif verb == b"to" or (verb, rest.first) == (b"rename", b"to"):
            yield Operation(line, RENAME, table, target=_name(clause[-1:]))
    yield from _cascades(table, clauses)


def _cascades(table: str, definition: Span) -> Iterator[Operation]:
    parent = ""
    for at, word in enumerate(definition.words):
        if word == b"references":
            parent = _name(definition[at + 1 :])
        elif word == b"delete" and definition[at + 1 :].first == b"cascade":
            yield Operation(definition.lines.start, CASCADE, table, target=parent)


def _copies(statement: Span) -> Iterator[Operation]:
    """What a statement reads in order to write rows."""
    words, line = statement.words, statement.lines.start
    fills = b"select" in words and (b"into" in words or b"table" in words[:4])
    if not fills and not (statement.first == b"update" and b"=" in words):
        return
    reading = words.index(b"select" if fills else b"=")
    for at in range(1, len(words)):
        name = _name(statement[at:])
        if name and words[at - 1] in (b"from", b"join"):
            yield Operation(line, COPY, name)
        elif name and at > reading:
            yield Operation(line, COPY, "", name.rpartition(".")[2])


def _past_fillers(span: Span) -> Span:
    while span.first in _FILLERS:
        span = span[1:]
    return span


def _names(span: Span) -> list[str]:
    """A list of names that ends its statement. Anything else may be a condition, or a sentence."""
    pieces = span.split()
    if all(_name(piece) and piece[1:].first in _AFTER_NAMES for piece in pieces):
        return [_name(piece) for piece in pieces]
    return []


def _name(span: Span) -> str:
    """Its first token as written, without quotes or the usual schema. Empty if that is no name."""
    name = span.tokens.written[span.start].translate(None, b'"`[]') if span else b""
    if not is_name(name.rpartition(b".")[2]):
        return ""
    return name.decode(errors="replace").removeprefix("public.").removeprefix("dbo.")
