import ast
import random
from pathlib import Path

import pytest

import jitpredict
from jitpredict.source.functions import _by_braces, _read_part
from jitpredict.source.languages import LANGUAGES
from jitpredict.source.source import Source


def tokenize(path, text):
    return Source.of_text(path, text).tokens


def functions(path, text):
    return Source.of_text(path, text).functions


@pytest.mark.parametrize(
    ("path", "literal"),
    [
        ("a.py", 'f"{" ".join(a)} # b"'),
        ("a.py", "'''a\n# b'''"),
        ("a.js", "/[/'] b/"),
        ("a.ts", "`a ${b(`c\n// d`)}`"),
        ("a.go", "`a\n// b`"),
        ("A.java", '"""\n// a " b"""'),
        ("a.rb", "<<~END\n  # it's\n  END"),
        ("a.sh", "<<'E'\n# it's\nE"),
        ("a.php", "<<<SQL\n# a\nSQL"),
        ("a.lua", "[==[a ]] -- b]==]"),
    ],
)
def test_a_literal_is_one_token(path, literal):
    found = [(token.text.decode(), token.line) for token in tokenize(path, f"x = {literal}\ny\n".encode())]
    assert found == [("x", 0), ("=", 0), (literal, 0), ("y", literal.count("\n") + 1)]


def test_comments_are_dropped_and_a_slash_may_divide():
    found = tokenize("a.js", b"a / b /* c\n*/ - d // e\n")
    assert [(text, line) for text, line, _ in found] == [
        (b"a", 0),
        (b"/", 0),
        (b"b", 0),
        (b"-", 1),
        (b"d", 1),
    ]


def test_each_token_of_any_text_stands_on_its_line():
    pieces = b'/* */ // # " \' ` ${ } \\ """ <<E E [[ ]] / a 1. r# R" ( ) { def %( \xe9'.split()
    pieces += [b"\n", b"\r\n", b" "]
    chance = random.Random(0)
    for extension in {each.notation: each.extensions[0] for each in LANGUAGES}.values():
        for _ in range(200):
            text = b"".join(chance.choices(pieces, k=chance.randrange(14)))
            lines = Source.of_text(f"a.{extension}", text).lines
            for token in tokenize(f"a.{extension}", text):
                assert token.text.partition(b"\n")[0] in lines[token.line], (extension, text)
            assert all(each.lines.stop <= len(lines) for each in functions(f"a.{extension}", text))


@pytest.mark.parametrize(
    ("path", "text", "expected"),
    [
        ("a.c", 'int x;\nstatic int\nf(int a)\n{\n  if (a) { g("}"); }\n}\n', [("f", 1, 6)]),
        ("a.cpp", "A::A(int a) : b(a) {\n}\n", [("A::A", 0, 2)]),
        ("A.java", 'class A {\n  @Get("/")\n  List<B> f() throws E {\n  }\n}\n', [("f", 1, 4)]),
        ("a.cs", "class A\n{\n  [Get(1)]\n  void F()\n  {\n  }\n}\n", [("F", 2, 6)]),
        ("a.go", "var x = 1\n\nfunc (s *S) F(g func(int) error) (int, error) {\n}\n", [("F", 2, 4)]),
        (
            "a.ts",
            "a()\nconst f = (a: B): C => {\n}\nclass D {\n  g(): void {\n  }\n}\n",
            [("f", 1, 3), ("g", 4, 6)],
        ),
        ("a.kt", "val a = 1\nfun f(a: Int) {\n  run(a) {\n  }\n}\n", [("f", 1, 5)]),
        ("a.rs", "impl A {\n  #[inline]\n  fn f<'a>(a: &'a u8) -> u8 {\n  }\n}\n", [("f", 1, 4)]),
        ("a.py", 'def f():\n    """A.\n\nB.\n    """\nx = 1\n', [("f", 0, 5)]),
        ("a.cs", "class A {\n  Task<B<T>> Run<T>(int a) {\n  }\n}\n", [("Run", 1, 3)]),
        ("a.odin", "a := 1\nrun :: proc(b: int) {\n}\n", [("run", 1, 3)]),
        ("a.php", "<?php\nfunction f($a) {\n}\n", [("f", 1, 3)]),
        ("a.rb", "class A\n  def ok?\n    b\n  end\nend\n", [("ok?", 1, 4)]),
        ("a.sh", "a\nf() {\n  b ${c}\n}\n", [("f", 1, 4)]),
    ],
)
def test_functions(path, text, expected):
    assert [(f.name, f.lines.start, f.lines.stop) for f in functions(path, text.encode())] == expected


def test_python_functions_are_where_ast_finds_them():
    for path in Path(jitpredict.__file__).parent.glob("[gs][io]*/*.py"):
        text = path.read_bytes()
        nodes = [node for node in ast.walk(ast.parse(text)) if isinstance(node, ast.FunctionDef)]
        expected = {(n.name, range((n.decorator_list or [n])[0].lineno - 1, n.end_lineno)) for n in nodes}
        assert {(each.name, each.lines) for each in functions("a.py", text)} == expected, path


def test_functions_are_found_part_by_part_as_in_the_whole_file():
    pieces = [
        b"int f(a)\n{\n  g();\n}\n",
        b"namespace n {\n",
        b"}\n",
        b"#if A\n",
        b"#endif\n",
        b"h(\n",
        b");\n",
    ]
    chance = random.Random(0)
    for _ in range(300):
        source = Source.of_text("a.cpp", b"".join(chance.choices(pieces, [5, 1, 1, 1, 1, 1, 1], k=9)))
        assert (
            list(_by_braces(source.outline, source.language))
            == _read_part(source.outline, (), source.language)[0]
        )
