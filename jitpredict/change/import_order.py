"""Putting neighbouring imports in one order."""

from operator import attrgetter
from typing import NamedTuple

from jitpredict.change.layout import END, Word
from jitpredict.source.languages import Language
from jitpredict.source.words import IMPORTING


class _Import(NamedTuple):
    """One imported thing, as a statement of its own."""

    key: bytes
    words: list[Word]


def with_sorted_imports(
    language: Language, statements: list[list[Word]], any_order: bool
) -> list[list[Word]]:
    """Each run of imports is sorted. Two that bind the same name keep their order.

    Unless `any_order` will do, a run is only the names that are taken from one module.
    """
    result: list[list[Word]] = []
    run: list[_Import] = []

    def end_run() -> None:
        result.extend(each.words for each in sorted(run, key=attrgetter("key")))
        run.clear()

    for statement in statements:
        imports = _imports(language, statement)
        for each in imports:
            if run and not _may_swap(language, run[0], each, any_order):
                end_run()
            run.append(each)
        if not imports:
            if run:
                end_run()
            result.append(statement)
    end_run()
    return result


def _may_swap(language: Language, first: _Import, second: _Import, any_order: bool) -> bool:
    if language.family != "python":
        return any_order
    ours, theirs = ([text for text, _ in each.words] for each in (first, second))
    if any_order:
        return ours[0] == theirs[0]  # Their indentation.
    return b"from" in ours and ours[: ours.index(b"import")] == theirs[: theirs.index(b"import")]


def _imports(language: Language, statement: list[Word]) -> list[_Import]:
    """None if it is no import, or one whose place matters."""
    if len(statement) <= 2:
        return []
    first, second = statement[0][0], statement[1][0]
    keyword = second if language.family == "python" else first  # There the indentation comes first.
    if keyword not in IMPORTING and (keyword, second) != (b"#", b"include"):
        return []
    texts = [text for text, _ in statement]
    if language.family == "python":
        has_names = b"import" in texts and b"*" not in texts
        return _each_name(statement, texts.index(b"import") + 1) if has_names else []
    if language.family == "go" and second == b"(":
        return _each_name(statement, 1, ended_by_a_path=True)
    is_for_its_effect = language.family == "javascript" and b"from" not in texts
    runs_code = is_for_its_effect or b"(" in texts or b"=" in texts
    return [] if runs_code else [_Import(b" ".join(texts), statement)]


def _each_name(statement: list[Word], start: int, ended_by_a_path: bool = False) -> list[_Import]:
    """Each item of the list that begins at `start`, with the words before that list."""
    names: list[list[Word]] = [[]]
    for text, line in statement[start:]:
        if text not in (b"(", b")", b",", END):
            names[-1].append((text, line))
        if text == b"," or (ended_by_a_path and text.endswith(b'"')):
            names.append([])
    lead = [text for text, _ in statement[:start]]
    return [_Import(name[-1][0], [*((text, name[0][1]) for text in lead), *name]) for name in names if name]
