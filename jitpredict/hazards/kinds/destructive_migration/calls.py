"""What a migration does to tables and columns in each tool's own words."""

import re
from collections.abc import Iterator

from jitpredict.hazards.kinds.destructive_migration.script import Script, contents
from jitpredict.hazards.kinds.destructive_migration.sql import COPY, CREATE, DROP, EMPTY, RENAME, Operation
from jitpredict.source.tree import Call, Span
from jitpredict.source.words import is_name, name_parts, word_set

OPEN = "open"
"""The calls that follow are about this table."""
_TIMESTAMPS = "created_at updated_at"
# Calls, what they do, their parameters as `role:keyword`, and the columns that they mean, if not those named.
# A call is looked up with its receiver first. `columns` takes all further arguments; a `model` is a table.
_TOOLS = (
    # Alembic and Django
    ("drop_table", DROP, "table:table_name", ""),
    ("op.drop_column", DROP, "table:table_name column:column_name", ""),
    ("drop_column", DROP, "column:column_name", ""),
    ("create_table", CREATE, "table:table_name", ""),
    ("add_column addColumn", CREATE, "table column", ""),
    ("rename_table renameTable Schema.rename", RENAME, "table target", ""),
    ("batch_alter_table change_table alterTable table knex", OPEN, "table:table_name", ""),
    ("DeleteModel", DROP, "model:name", ""),
    ("RemoveField", DROP, "model:model_name column:name", ""),
    ("CreateModel", CREATE, "model:name", ""),
    ("AddField", CREATE, "model:model_name column:name", ""),
    # Rails and Ecto
    ("drop_join_table", DROP, "table table", ""),
    ("remove_column removeColumn queryRunner.dropColumn", DROP, "table column", ""),
    ("remove_reference remove_belongs_to", DROP, "table column", "{}_id"),
    ("remove_references t.remove_belongs_to", DROP, "columns", "{}_id"),
    ("remove_timestamps", DROP, "table", _TIMESTAMPS),
    ("t.remove_timestamps dropTimestamps dropTimestampsTz", DROP, "", _TIMESTAMPS),
    (".remove .remove_if_exists", DROP, "column", ""),
    ("truncate_table .truncate connection.truncate clearTable", EMPTY, "table", ""),
    # Laravel, Doctrine and Phinx
    ("Schema.drop dropIfExists dropTable dropTableIfExists", DROP, "table", ""),
    ("Schema.create createTable", CREATE, "table", ""),
    ("t.remove dropColumn dropColumns dropConstrainedForeignId table.removeColumn", DROP, "columns", ""),
    ("dropSoftDeletes dropSoftDeletesTz", DROP, "column", "{} deleted_at"),
    ("dropMorphs", DROP, "column", "{}_id {}_type"),
    ("dropRememberToken", DROP, "", "remember_token"),
    # TypeORM, node-pg-migrate and EF Core
    ("remove_columns Schema.dropColumns queryRunner.dropColumns", DROP, "table columns", ""),
    ("pgm.dropColumn pgm.dropColumns", DROP, "table column", ""),
    ("DropTable", DROP, "table:name", ""),
    ("DropColumn", DROP, "column:name table:table", ""),
    ("CreateTable", CREATE, "table:name", ""),
    # Calls that read a column.
    ("select pluck values values_list F", COPY, "columns", ""),
)
_RULES = {name: row[1:] for row in _TOOLS for name in row[0].split()}
_VERBS_BEFORE_TABLE = {b"drop": DROP, b"drop_if_exists": DROP, b"create": CREATE}  # Ecto's `drop table(:a)`.
_EMPTYING = word_set("truncate delete del")
_ALL_ROWS = (b".objects.all().delete(", b".delete_all", b".destroy_all")
_WRITING = {"insert", "update", "save", "bulk"}


def receiver_and_method(call: Call) -> tuple[str, str]:
    *_, receiver, method = ["", *re.split(r"\??\.|->|::", call.name.decode(errors="replace"))]
    return receiver.lstrip("$"), method


def operations(script: Script) -> Iterator[Operation]:
    opened = ""
    names = (receiver_and_method(call)[1] for call in script.calls)
    writes_rows = any(_WRITING.intersection(name_parts(name)) for name in names)
    for call in script.calls:
        for operation in _operations(script.code, call, opened):
            if operation.verb == OPEN:
                opened = operation.table
            elif operation.verb != COPY or writes_rows:
                yield operation
    words = script.code.words
    for at, word in enumerate(words):
        line = script.code.tokens.lines[at]
        if word[:1].isupper() and _loses_all_rows(script.code[at + 1 :]):
            yield Operation(line, EMPTY, word.decode(errors="replace"), noun="model")
        elif writes_rows and at and words[at - 1] in (b".", b"->") and words[at + 1 : at + 2] != (b"=",):
            yield Operation(line, COPY, "", word.decode(errors="replace"))


def _loses_all_rows(after: Span) -> bool:
    has_condition = after[2:].first == b"(" and bool(after.inside(2))
    return b"".join(after[:9].words).startswith(_ALL_ROWS) and not has_condition


def _operations(code: Span, call: Call, opened: str) -> Iterator[Operation]:
    receiver, method = receiver_and_method(call)
    rule = _RULES.get(f"{receiver}.{method}") or _RULES.get(method)
    if method == "bulkDelete" and all(each.text in ("null", "{}") for each in call.arguments[1:2]):
        rule = EMPTY, "table", ""
    is_chained = code[: call.span.start][-1:].first in (b".", b"->")
    if not rule or (is_chained and method not in _RULES):
        return
    verb, parameters, meant = rule
    if verb == OPEN:
        verb = _verb_around(code, call)
    if method == "removeColumn" and len(call.arguments) == 1:
        parameters = "column"
    given = _arguments(call, parameters.split())
    tables = given.get("table", given.get("model"))
    columns = given.get("column", given.get("columns"))
    if meant:
        forms = [form for form in meant.split() if ("{}" in form) == bool(columns)]
        columns = [form.format(name) for name in columns or [""] for form in forms]
    if tables == [] or columns == []:  # The name is in a variable.
        return
    table = "_".join(sorted(tables)) if tables else opened
    noun, target = "model" if "model" in given else "table", "".join(given.get("target", ""))
    if_exists = "exists" in call.span.text.lower()
    for column in columns or [""]:
        yield Operation(call.span.lines.start, verb, table, column, noun, if_exists, target)


def _verb_around(code: Span, call: Call) -> str:
    """For a call that only names a table, as in `knex("a").del()` or `drop table(:a)`."""
    method, *brackets = code[call.span.stop + 1 :][:3].words or [b""]
    if brackets == [b"(", b")"] and (method in _EMPTYING or method == b"drop"):
        return DROP if method == b"drop" else EMPTY
    return _VERBS_BEFORE_TABLE.get(code[: call.span.start][-1:].first, OPEN)


def _arguments(call: Call, parameters: list[str]) -> dict[str, list[str]]:
    """The names that it is given for each role."""
    roles = [parameter.partition(":")[0] for parameter in parameters]
    by_keyword = {each.partition(":")[2].encode(): role for each, role in zip(parameters, roles, strict=True)}
    given: dict[str, list[str]] = {role: [] for role in roles}
    for at, argument in enumerate(call.arguments):
        if is_name(argument.first) and argument[1:].first in (b"=", b":"):
            if argument.first in by_keyword:
                given[by_keyword[argument.first]] += _names(argument[2:])
        elif at < len(roles) or "columns" in roles:
            given[roles[min(at, len(roles) - 1)]] += _names(argument)
    return given


def _names(value: Span) -> list[str]:
    """Of a string, a symbol, a list of these, `Column("a", ...)` or Sequelize's `{tableName: "a"}`."""
    if value.first == b"[":
        return [name for item in value.inside(0).split() if item.first != b"[" for name in _names(item)]
    for key in (b"tableName", b"Column"):
        if key in value.words[:-2]:
            value = value[value.words.index(key) + 2 :][:1]
    is_symbol = value.first == b":"
    name = value[1:].first if is_symbol else contents(value.first)
    is_whole = is_symbol or value[1:].first in (b"", b"do", b"if", b"unless")
    return [name.decode()] if name and is_whole and re.fullmatch(rb"[\w.-]+", name) else []
