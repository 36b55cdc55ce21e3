import ast
import random
from pathlib import Path

import pytest

import jitpredict
from jitpredict.source.languages import LANGUAGES
from jitpredict.source.source import Source
from jitpredict.source.tree import walk

OWN_FILES = sorted(Path(jitpredict.__file__).parent.glob("[gs][io]*/*.py"))
_PIECES = "if else ( ) { } [ ] ; : @ # a b.c , \" ' ` \\ end do < > </a> <a> = case /* */"


def shape(statements):
    """Each head, with its body after it if it has one."""
    return [(each.head.text, shape(each.body)) if each.body else each.head.text for each in statements]


def statements(path, text):
    return Source.of_text(path, text.encode()).statements


@pytest.mark.parametrize(
    ("path", "text", "expected"),
    [
        (
            "a.c",
            "#define A \\\n 1\nint f(void)\n{\n  if (!a)\n    return -1;\n"
            "  else if (b) { c(); }\n  d();\n}\n",
            [
                "#define A \\ 1",
                ("int f(void)", [("if (!a)", ["return -1"]), ("else if (b)", ["c()"]), "d()"]),
            ],
        ),
        (
            "a.go",
            "if e := f(); e != nil {\n\treturn e\n} else {\n\ta(b,\n\t\tc)\n}\nx++\ny()\n",
            [("if e := f(); e != nil", ["return e"]), ("else", ["a(b, c)"]), "x++", "y()"],
        ),
        (
            "a.ts",
            "it('a', () => {\n  b\n    .c()\n  if (d) return\n  e()\n})\nf()\n",
            [("it('a', () =>", ["b .c()", ("if (d)", ["return"]), "e()"]), "f()"],
        ),
        (
            "a.py",
            "@a.b(1)\ndef f(x={1: 2}):\n    if x: return\n    try:\n        g(); h()\n"
            "    except E:\n        pass\ny",
            [
                ("def f(x={1: 2})", [("if x", ["return"]), ("try", ["g()", "h()"]), ("except E", ["pass"])]),
                "y",
            ],
        ),
        (
            "a.rb",
            "it 'a' do\n  return if b\n  c { |d|\n    e\n  }\nend\nf\n",
            [("it 'a' do", ["return if b", ("c", ["|d|", "e"])]), "f"],
        ),
        (
            "A.java",
            "@Test(a = 1) void f() { try { a(); } catch (E e) { b(); } }",
            [("void f()", [("try", ["a()"]), ("catch (E e)", ["b()"])])],
        ),
        (
            "a.rs",
            "#[test]\nfn f() {\n    let a = B { c };\n    d\n}\n",
            [("fn f()", [("let a = B", ["c"]), "d"])],
        ),
        ("a.js", "var a = b\n  ? { c }\n  : d\n  + e\n  , f\ng()\n", [("var a = b ?", ["c"]), "g()"]),
        ("a.kt", "a.let { b ->\n  c()\n}\n", [("a.let", ["b ->", "c()"])]),
        ("a.jsx", "function f() {\n  return <p>It's (a</p>\n}\ng()\n", None),
    ],
)
def test_statements(path, text, expected):
    found = statements(path, text)
    assert shape(found) == expected if expected else [each.lines for each in found] == [range(3), range(3, 4)]


def test_marks_and_the_arguments_of_calls():
    (test,) = statements("a.py", "@mark.skip(why)\n@slow\ndef f():\n    self.same(g(a, b), [c, d],)\n")
    assert [mark.text for mark in test.marks] == ["@mark.skip(why)", "@slow"]
    found = [(call.name, [each.text for each in call.arguments]) for call in test.body[0].calls()]
    assert found == [(b"self.same", ["g(a, b)", "[c, d]"]), (b"g", ["a", "b"])]
    assert list(test.body[0].around()) == [test]


@pytest.mark.parametrize("path", OWN_FILES, ids=lambda path: path.name)
def test_python_statements_begin_where_ast_has_them(path):
    text = path.read_text()
    nodes = [node for node in ast.walk(ast.parse(text)) if isinstance(node, ast.stmt | ast.ExceptHandler)]
    found = [
        each
        for each in walk(statements("a.py", text))
        if each.head.first not in (b"else", b"finally", b"case")
    ]
    assert sorted(each.head.lines.start + 1 for each in found) == sorted(node.lineno for node in nodes)


def test_any_text_gives_a_tree_that_covers_its_tokens_once():
    pieces = _PIECES.split()
    pieces += ["\n", "\n  ", "\n    ", " ", "\n#if 0\n", "\n#endif\n", "\n#else\n"]
    chance, real = random.Random(0), OWN_FILES[3].read_text()
    for language in LANGUAGES:
        for _ in range(60):
            cut = chance.randrange(len(real))
            text = real[cut : cut + chance.choice([0, 200])] + "".join(
                chance.choices(pieces, k=chance.randrange(25))
            )
            source = Source.of_text(f"a.{language.extensions[0]}", text.encode())
            covered = [at for each in source.statements for at in range(each.start, each.stop)]
            assert covered == sorted(set(covered)), (language.name, text)
            assert all(token.text == b";" for at, token in enumerate(source.tokens) if at not in covered)
            assert all(source.statements_of(each) is not None for each in source.definitions)
            assert len(source.lines) == source.written.count(b"\n") + 1


@pytest.mark.parametrize("path", ["a.py", "a.c", "a.jsx", "a.rb"])
@pytest.mark.parametrize("piece", ["{", "(", "if (a) ", "if a: ", "<a>", "f(){"])
def test_deep_nesting_is_no_crash(path, piece):
    assert statements(path, piece * 3000 + "})</a>" * 3000)


def test_what_is_switched_off_is_blank():
    text = "a\n#if 0\nb\n#ifdef X\nc\n#endif\n#else\nd\n#endif\n#if false // No.\ne\n#elif Y\nf\n#endif\n"
    lines = Source.of_text("a.cs", text.encode()).lines
    assert [(at, line) for at, line in enumerate(lines) if line] == [
        (0, b"a"), (7, b"d"), (11, b"#elif Y"), (12, b"f"), (13, b"#endif")
    ]  # fmt: skip


@pytest.mark.parametrize("path", OWN_FILES, ids=lambda path: path.name)
def test_emptying_functions_changes_nothing_outside_them(path):
    source = Source.of_text(path.name, path.read_bytes())
    whole, around = (
        [each.head.words for each in walk(statements) if not source.function_at(each.lines.start)]
        for statements in (source.statements, source.statements_around_functions)
    )
    assert around == whole
