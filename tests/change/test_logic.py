import random

import pytest

from jitpredict.change.logic_patterns import logic_test
from jitpredict.scoring.outline import logic_lengths, outline
from jitpredict.source.languages import language_of
from tests.mined import mined, on_history, pick

LOGIC = {
    "py": ["if x:", "total += 1", "count = 0", "save(x)", "return", "self.on: bool = True", "LIMIT = size()"],
    "c": ["struct pool *p = get(data);", "free(p);", "} else {", "i++;", "*p = 0;", "return f(x);"],
    "go": ["defer f.Close()", "x := 1", "ch <- x", "case 1:"],
    "tsx": ["const a = f(b)", "{open && <Menu />}", "onClick={() => close()}", "await ready"],
    "vue": ['<p v-if="open">', 'v-if="open"'],
    "rb": ["save!", "render json: user", "next if done"],
    "java": ["new Thread(task).start();", "int size() { return n; }"],
    "erb": ["<% if admin %>"],
}
NOT_LOGIC = {
    "py": [
        *("import os", "LIMIT = 5", 'NAMES = ("a", "b(c)")', '"if": 1,', "x: int", ") -> None:", "", ")"),
        *("def f(a: int = 1) -> str:", "Hook = t.Callable[[], None]", "if TYPE_CHECKING:", "size=3,"),
    ],
    "c": ["#define SIZE 0x10", '{ "PLAY", TRUE },', "int weight;", "static void init(struct a *b);", "}"],
    "go": ['StatusGone = "gone"', 'Name string `json:"name"`', "func (c *C) Get(key any) int {"],
    "tsx": ['<div className="a">', 'title="b"', "</div>", "const SIZE = 3;", "type A = B<C>", "id?: string"],
    "rb": ["end", "require 'time'", "scheme: HTTP,", "LIMIT = 5"],
    "java": ["private static final int size = 3;", "public void run() {"],
    "erb": ['<a href="/">', "<%= name %>", "<% end %>"],
}


@pytest.mark.parametrize(("lines", "expected"), [(LOGIC, True), (NOT_LOGIC, False)])
def test_lines_are_told_apart(lines, expected):
    cases = [(language, line) for language in lines for line in lines[language]]
    assert [
        c for c in cases if bool(logic_test(language_of(f"a.{c[0]}"))(b"  " + c[1].encode())) != expected
    ] == []


def changed(repo, before, after):
    repo.commit("Start", before)
    head = repo.commit("Change", after)
    return mined(repo)[head]


@pytest.mark.parametrize(
    ("path", "before", "after"),
    [
        ("a.py", "def f(a):\n    b = g(a)\n", "def f(a: int) -> None:\n    b: list[int] = g(a)\n"),
        ("a.ts", "const b = xs.map((a) => g(a, 1))\n", "const b: B[] = xs.map((a: A) => g(a, 1))\n"),
        ("a.py", "go()\n", "go()\n" + "".join(f"CODE_{i} = {i}\n" for i in range(200))),
        ("a.py", "hooks = load(a)\n", "hooks: t.Dict[\n    str, t.List[Hook]\n] = load(a)\n"),
        ("a.py", "def f(s, *a):\n    g()\n", "def f(\n    s, b: t.Any = None, **k: t.Any\n):\n    g()\n"),
        ("a.py", "run(host, port)\n", "run(t.cast(str, host), port)\n"),
        ("a.py", "def f(a, b=_none):\n    g()\n", "def f(\n    a, b: t.Any = _none\n) -> None:\n    g()\n"),
        ("a.py", "def f():\n    pass\nif f():\n    x = f()\n", "def g():\n    pass\nif g():\n    x = g()\n"),
    ],
)
def test_hints_constants_and_renames_are_code_but_not_logic(repo, path, before, after):
    row = changed(repo, {path: before}, {path: after})
    assert row["code_la"] > 0
    assert pick(row, "logic_la logic_ld logic_files conditions_added logic_young_exposure") == (0,) * 5


@pytest.mark.parametrize(
    ("before", "after"),
    [("x = low(a)\n", "x = high(a)\n"), ("f(1)\ng(1)\nh(1)\ni(1)\n", "f(2)\ng(2)\nh(2)\ni(2)\n")],
)
def test_another_call_or_value_is_no_rename(repo, before, after):
    row = changed(repo, {"a.py": before}, {"a.py": after})
    assert pick(row, "logic_la logic_ld") == (before.count("\n"),) * 2


def test_a_change_beside_a_new_annotation_is_logic(repo):
    row = changed(repo, {"a.py": "x = low(a)\n"}, {"a.py": "x: t.List[\n    int\n] = high(a)\n"})
    assert pick(row, "logic_la logic_ld") == (1, 1)


@pytest.mark.parametrize(
    ("after", "expected"),
    [("if (a && c(1))", (0, 0)), ('if (a && b || c("if"))', (1, 0)), ("if (a)", (0, 1))],
)
def test_conditions_count_net_of_those_that_were_there(repo, after, expected):
    row = changed(repo, {"a.c": "if (a && b)\n  go();\n"}, {"a.c": after + "\n  go();\n"})
    assert pick(row, "conditions_added conditions_removed") == expected


def test_memory_lines_are_counted_on_both_sides(repo):
    row = changed(
        repo, {"a.c": "pool_free(p);\n"}, {"a.c": "p = malloc(3);\nfreeze(p);\n", "b.py": "free(x)\n"}
    )
    assert pick(row, "memory_lines logic_la logic_ld logic_files") == (2, 3, 1, 2)


def test_only_logic_is_offered_as_a_pointer(repo):
    rng = random.Random(1)
    lines = [rng.choice([f"run({i})", f"SIZE_{i} = {i}", f"name_{i}: int"]) for i in range(60)]
    head = repo.commit("Add", {"a.py": "\n".join(lines) + "\n"})
    (files,) = on_history(repo, lambda history: list(history.reader.commits([head])))
    assert [line for _, line in logic_lengths(files)] == [i for i, x in enumerate(lines, 1) if "run" in x]


def test_the_longest_logic_is_pointed_at_first(repo):
    text = "go(1)  # a comment adds no length\nSIZE = 12345678901234567890\ngo(first, second)\ngo(123)\n"
    head = repo.commit("Add", {"a.py": text})
    (change,) = on_history(repo, lambda history: list(history.reader.commits([head])))
    assert [line for _, line in outline(change).lines] == [3, 4, 1]
