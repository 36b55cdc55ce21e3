"""What a formatter does adds no code; a small change of meaning does, however much it looks the same."""

import colorsys
import difflib
import fnmatch
import random
import shlex
from pathlib import Path
from types import SimpleNamespace

import pytest

from benchmarks.soundness import mutate, python_functions
from jitpredict.change.edits import Edit
from jitpredict.change.reader import MiningRules, Reader
from jitpredict.git.patches import TEXT, Patch
from jitpredict.source.source import Source

GUARDED = "def f(a):\n    if a.ok:\n        log(a)\n        wipe(a)\n"
UNGUARDED = GUARDED.replace("        wipe", "    wipe")
DOC = (
    'defmodule A do\n  @moduledoc """\n' + "  Reads the body, if there is one.\n" * 9 + '  """\n  x()\nend\n'
)
PROSE = "Reads the body of it, if there is one.\n" * 11
POD, JULIA, COMMENT = f"=head1 A\n{PROSE}=cut\n", f'"""\n{PROSE}"""\nf() = 1\n', f"/*\n{PROSE}*/\n"
TEXT_DATA, HEREDOC = f'ASK = """\n{PROSE}"""\n', f"print <<END;\n{PROSE}END\n"
PAIRS = "fun f() {\n" + "    register(key to value, true)\n" * 14 + "}\n"
TYPED = 'def f():\n    """Does it.\n\n    Twice.\n    """\n    a: set[int] = {1}\n    b()\n    x()\n'
CHECKS = "".join(f"    check({n});\n" for n in range(12))
RUST = f"fn first() {{}}\n\n#[cfg(test)]\nmod tests {{\n{CHECKS}}}\n\nfn last() {{}}\n"
FOR_TESTS = "#[cfg(test)]\nuse a::{\n    b,\n};\n\nfn f() {\n    x()\n}\n"
CHECK = "    if not allowed(user):\n        raise Forbidden()\n"
BARE_METHOD = "    int calc(int a) {\n        return a + offset;\n    }\n"
CALLED = f'run(  # The query.\n    """\n{PROSE}"""\n)\n'
METHOD = "    def check(self):\n        return allowed(self.user)\n"
STUB = 'def stub():\n    """Does nothing.\n\n    At all.\n    """\n'
STEPS = "".join(f"    step_{n}(user)\n" for n in range(9))
FIELDS = "".join(f"    int field_{n} = {n};\n" for n in range(9))


def changed(path, old, new):
    diff = difflib.unified_diff(old.split("\n")[:-1], new.split("\n")[:-1], lineterm="")
    hunks = "".join(f"\n{line}" for line in list(diff)[2:]).encode()
    blobs = {"old": old.encode(), "new": new.encode()}
    reader = Reader(MiningRules({}, ("*",), (), (), (), "", (), b""), SimpleNamespace(read_text=blobs.get))
    return reader.read([Patch(path, path, "new", "old", TEXT, hunks)]).files[0]


def reworded(text, after=150):
    """Before and after a change of one word. By default it is too far down for the hunk to show an opener."""
    return text, text[:after] + text[after:].replace("Reads", "Parses", 1)


SAME = {
    "members.ts": ("interface A {\n  a: B\n  [c]: D\n}\n", "interface A {\n  a: B;\n  [c]: D;\n}\n"),
    "precedence.js": ("x = a && b || c\n", "x = (a && b) || c;\n"),
    "hole.js": ("f(`${a.join('-')}`)\n", 'f(`${a.join("-")}`)\n'),
    "Split.java": ('f("one two");\n', 'f("one "\n  + "two");\n'),
    "imports.go": ('import (\n\t"os"\n\t"fmt"\n)\n', 'import (\n\t"fmt"\n\t"os"\n)\n'),
    "py_wrapped_call.py": (
        "def f(a, b):\n    return g(a, b, key=1)\n",
        "def f(a, b):\n    return g(\n        a,\n        b,\n        key=1,\n    )\n",
    ),
    "py_wrapped_condition.py": (
        "def f(a, b):\n    if a.ready and b.ready:\n        go()\n",
        "def f(a, b):\n    if (\n        a.ready\n        and b.ready\n    ):\n        go()\n",
    ),
    "js_quotes_and_semicolons.js": ("const a = load('x')\nrun(a)\n", 'const a = load("x");\nrun(a);\n'),
    "indent.py": (GUARDED, GUARDED.replace("    ", "  ")),
    "continued.py": ("x = f(a,\n      b)\ny = (c\n     and d)\n", "x = f(a,\n  b)\ny = (c\n  and d)\n"),
    "quotes.py": ("x = 'it\\'s'\n", 'x = "it\'s"\n'),
    "quotes.rb": ("x = 'plain'\n", 'x = "plain"\n'),
    "joined.py": ('f(\n    "one "\n    "two"\n)\n', 'f("one two")\n'),
    "two_edits.py": ("a = f(\n    1, 2\n)\nb = g(3)\n", "a = f(\n    1,\n    2,\n)\nb = g(\n    3\n)\n"),
    "paired.py": ("a = f(\n    one, two\n)\nb = g(3)\n", "a = f(\n    one, two)\nb = g(\n    3\n)\n"),
    "imports.py": (
        "import b\nfrom a import y\nfrom a import x\n",
        "import b\nfrom a import (\n    x,\n    y,\n)\n",
    ),
    "wrapped.jsx": (
        "f(<p id='a' b={c+d}>It's <b>you</b> and me</p>)\n",
        'f(\n  <p id="a" b={c + d}>\n    It\'s <b>you</b> and\n    me\n  </p>,\n);\n',
    ),
    "far.jsx": tuple(f"x = {{\n  f() {{\n    a();\n    b(<p/>);\n  }}{comma}\n}};\n" for comma in ("", ",")),
    "far.ts": tuple(f"x = {{\n  f() {{\n    a();\n  }},\n  b: 1{comma}\n}};\n" for comma in ("", ",")),
    "generic.tsx": ("const f = <T>(a:T)=>a\ng(<br/>)\n", "const f = <T>(a: T) => a\ng(<br />)\n"),
    "script.vue": (
        "<script>\nf(a,b)\n</script>\n<p>\n<b>{{a}}</b>\n</p>\n",
        "<script>\nf(a, b)\n</script>\n<p>\n  <b>{{ a }}</b>\n</p>\n",
    ),
    "semicolons.ts": ("a(b)\nc.map(x => x)\nd()\n", "a(b);\nc.map((x) => x);\nd();\n"),
    "comma.js": ("f(\n  {\n    a\n  }\n)\n", "f(\n  {\n    a\n  },\n)\n"),
    "method.py": (f"class A:\n{METHOD}{STEPS}", f"class A:\n{STEPS}{METHOD}"),
    "template.js": ("f(`${a+b}`)\n", "f(`${a + b}`)\n"),
    "redirect.sh": ("a>b|c\n", "a > b | c\n"),
    "Method.java": (f"class A {{\n{BARE_METHOD}{FIELDS}}}\n", f"class A {{\n{FIELDS}{BARE_METHOD}}}\n"),
    "bom.cs": ("using A;\n", "\ufeffusing A;\n"),
    "bom.py": ("x = 1\n", '\ufeff"""Holds x."""\nx = 1\n'),
    "inline.rs": (RUST, RUST.replace("check(6)", "check(7)")),
    "new_inline.rs": ("fn first() {}\n", RUST[: RUST.rindex("\nfn ")]),
    "pod.pm": reworded(POD),
    "doc.jl": reworded(JULIA),
    "doc.c": reworded(COMMENT),
    "using.cs": ("using B;\nusing C;\nusing A;\n", "using A;\nusing B;\nusing C;\n"),
    "call.lua": ("print('a b')\n", 'print "a b"\n'),
    "call.ex": ("x = Map.get opts, Key.t\n", "x = Map.get(opts, Key.t())\n"),
    "lifetime.rs": ("fn f<'a>(x:&'a str) {}\n", "fn f<'a>(x: &'a str) {}\n"),
    "doc_start.ex": reworded(DOC, 0),
    "doc_middle.ex": reworded(DOC, 200),
    "doc_end.ex": (DOC, DOC.replace('.\n  """', ', or not.\n  """')),
}
DIFFERENT = {
    "space.jsx": ("f(<p>Hello <b>you</b></p>)\n", "f(<p>Hello<b>you</b></p>)\n"),
    "break.tsx": ("f(<p>\n  Hello {name}\n</p>)\n", "f(<p>\n  Hello\n  {name}\n</p>)\n"),
    "slashes.jsx": ("f(<p>\n  // one\n</p>)\n", "f(<p>\n  // two\n</p>)\n"),
    "statements.jsx": tuple(f"f(<p>\n  a;\n  b({space}1);\n  c;\n  d;\n</p>);\n" for space in ("", " ")),
    "quotes.jsx": tuple(f"f(<p>`</p>);\ng();\nh(`\n  a;\n  b({space}1);\n  c;\n`);\n" for space in ("", " ")),
    "between.jsx": ("f(<p><i>a</i> <b>b</b></p>)\n", "f(<p><i>a</i><b>b</b></p>)\n"),
    "space.vue": ("<p>Hello\n<b>you</b></p>\n", "<p>Hello<b>you</b></p>\n"),
    "space.svelte": ("{#if a}b{/if}<p>a , b</p>\n", "{#if a}b{/if}<p>a, b</p>\n"),
    "page.php": ("<?php f(); ?>\n<p>Hello <b>you</b></p>\n", "<?php f(); ?>\n<p>Hello<b>you</b></p>\n"),
    "imports.py": ("import patch\nimport app\n", "import app\nimport patch\n"),
    "from.py": ("from b import y\nfrom a import x\n", "from a import x\nfrom b import y\n"),
    "imports.js": ('import b from "b";\nimport a from "a";\n', 'import a from "a";\nimport b from "b";\n'),
    "includes.c": ('#include "b.h"\n#include "a.h"\n', '#include "a.h"\n#include "b.h"\n'),
    "after_type.ts": ("type A = B\nif (a) {\n  b\n  [c]()\n}\n", "type A = B\nif (a) {\n  b;\n  [c]()\n}\n"),
    "into_try.py": (
        f"{STUB}def f():\n    a()\n    b()\n    try:\n        c()\n",
        f"{STUB}def f():\n    b()\n    try:\n        a()\n        c()\n",
    ),
    "assert.py": ("assert a, b\n", "assert (a, b)\n"),
    "right.py": ("x = a - (b - c)\n", "x = a - b - c\n"),
    "chain.js": ("x = (a?.b).c\n", "x = a?.b.c\n"),
    "shadow.py": ("from a import x\nfrom b import x\n", "from b import x\nfrom a import x\n"),
    "background.sh": ("a &>log\n", "a & >log\n"),
    "here.sh": ("cat <<E\n# one\nE\n", "cat <<E\n# two\nE\n"),
    "unknown.bat": ("set a=1\n", "set a =1\n"),
    "other_class.py": (
        f"class A:\n{METHOD}{STEPS}class B:\n{STEPS}",
        f"class A:\n{STEPS}class B:\n{STEPS}{METHOD}",
    ),
    "into_condition.c": (f"{BARE_METHOD}#if A\n{FIELDS}#endif\n", f"#if A\n{FIELDS}{BARE_METHOD}#endif\n"),
    "py_after_comment.py": (
        "def f(xs):\n    for x in xs:\n        t = g(x)\n\n    # one\n    # two\n    # three\n    return t\n",
        "def f(xs):\n    for x in xs:\n        t = g(x)\n\n    # one\n    # two\n"
        "    # three\n        return t\n",
    ),
    "py_dedent_with_comment.py": (
        "def f(xs):\n    for x in xs:\n        t = g(x)\n        save(t)\n",
        "def f(xs):\n    for x in xs:\n        t = g(x)\n    # only once\n    save(t)\n",
    ),
    "py_dedent_with_blank.py": (
        "def f(xs):\n    for x in xs:\n        t = g(x)\n        save(t)\n",
        "def f(xs):\n    for x in xs:\n        t = g(x)\n\n    save(t)\n",
    ),
    "py_dedent_multiline.py": (
        "def f(xs):\n    with lock:\n        t = g(x)\n        save(t,\n             xs)\n",
        "def f(xs):\n    with lock:\n        t = g(x)\n    save(t,\n         xs)\n",
    ),
    "nim_dedent.nim": (
        "proc f() =\n  for x in xs:\n    g(x)\n    save(x)\n",
        "proc f() =\n  for x in xs:\n    g(x)\n  save(x)\n",
    ),
    "scala_dedent.scala": (
        "def f() =\n  for x <- xs do\n    g(x)\n    save(x)\n",
        "def f() =\n  for x <- xs do\n    g(x)\n  save(x)\n",
    ),
    "str_triple_hash.py": (
        'T = """\n<style>\n.a { x: 1; }\n.b { x: 1; }\n.c { x: 1; }\n'
        '.d { color: #fff; }\n.e { x: 1; }\n.f { x: 1; }\n.g { x: 1; }\n</style>\n"""\n',
        'T = """\n<style>\n.a { x: 1; }\n.b { x: 1; }\n.c { x: 1; }\n'
        '.d { color: #000; }\n.e { x: 1; }\n.f { x: 1; }\n.g { x: 1; }\n</style>\n"""\n',
    ),
    "js_regex_space.js": ("const parts = s.split(/, /);\n", "const parts = s.split(/,/);\n"),
    "js_return_newline.js": (
        "function f() {\n  return compute(a, b);\n}\n",
        "function f() {\n  return\n    compute(a, b);\n}\n",
    ),
    "js_asi_semi.js": (
        "function f() {\n  if (bad(a))\n    stop();\n}\n",
        "function f() {\n  if (bad(a));\n    stop();\n}\n",
    ),
    "c_macro_space.c": ("#define SQ(x) ((x)*(x))\n", "#define SQ (x) ((x)*(x))\n"),
    "c_paren_wrap.c": (
        "int f(int a,int b,int c){\n  return (a || b) && c;\n}\n",
        "int f(int a,int b,int c){\n  return a ||\n         (b && c);\n}\n",
    ),
    "py_paren_wrap2.py": (
        "def f(p, t, q):\n    return (p + t) * q\n",
        "def f(p, t, q):\n    return (\n        p + t * q\n    )\n",
    ),
    "py_comma_wrap.py": (
        'BLOCKED = ["root", "admin", "www"]\n',
        'BLOCKED = [\n    "root",\n    "admin"\n    "www",\n]\n',
    ),
    "py_call_wrap.py": (
        "def f(u):\n    if u.is_admin() and other_condition:\n        go()\n",
        "def f(u):\n    if (\n        u.is_admin\n        and other_condition\n    ):\n        go()\n",
    ),
    "py_tuple_comma.py": ('ALLOWED = ("admin",)\n', 'ALLOWED = ("admin")\n'),
    "go_move_into_if.go": (
        "func f(a bool) {\n\tif a {\n\t\tg()\n\t}\n\tmu.Unlock()\n}\n",
        "func f(a bool) {\n\tif a {\n\t\tg()\n\t\tmu.Unlock()\n\t}\n}\n",
    ),
    "swap_toplevel.sh": (
        "#!/bin/sh\ncd /srv/app/build\ncp -r out /backup/out\nrm -rf ./out\n"
        "rm -rf ./cache/files\necho done\n",
        "#!/bin/sh\nrm -rf ./out\nrm -rf ./cache/files\ncd /srv/app/build\n"
        "cp -r out /backup/out\necho done\n",
    ),
    "import_swap.py": (
        "from safe import load\nfrom unsafe import dump\n",
        "from unsafe import load\nfrom safe import dump\n",
    ),
    "sh_assign.sh": ("#!/bin/sh\nDIR=/tmp/x\n", "#!/bin/sh\nDIR= /tmp/x\n"),
    "sh_crlf.sh": ("#!/bin/sh\nrun\n", "#!/bin/sh\r\nrun\r\n"),
    "go_cgo.go": (
        'package a\n/*\nint f(int a) { return a + 1; }\n*/\nimport "C"\n',
        'package a\n/*\nint f(int a) { return a - 1; }\n*/\nimport "C"\n',
    ),
    "js_template_slashes.js": (
        "const u = `\n  //cdn.example.com/v1.js\n`;\n",
        "const u = `\n  //cdn.example.com/v2.js\n`;\n",
    ),
    "c_continued_product.c": (
        "int f(){\n  return a\n     * b\n     * c\n     * d\n     * e\n     * f\n"
        "     * g\n     * h\n     * i\n     * j;\n}\n",
        "int f(){\n  return a\n     * b\n     * c\n     * d\n     * e\n     * z\n"
        "     * g\n     * h\n     * i\n     * j;\n}\n",
    ),
    "c_uncommented.c": (
        "void f(void) {\n/*\n  a();\n  b();\n  drop();\n*/\n}\n",
        "void f(void) {\n  a();\n  b();\n  drop();\n}\n",
    ),
    "dedent.py": (GUARDED, UNGUARDED),
    "pulled_in.py": (UNGUARDED, GUARDED),
    "space.py": ('x = s.split(" ")\n', 'x = s.split("")\n'),
    "wrapped_space.js": ('x = s.split(" ")\n', 'x = s.split(\n  ""\n)\n'),
    "comma.py": ('x = "a,b"\n', 'x = (\n    "ab"\n)\n'),
    "expansion.sh": ('rm "$dir/x"\n', "rm '$dir/x'\n"),
    "unquoted.sh": ('rm "$dir"\n', "rm $dir\n"),
    "continuation.sh": ("make \\\n  all\n", "make\n  all\n"),
    "character.c": ("f('a');\n", 'f("a");\n'),
    "grouping.rb": ("x = (a + b) * c\n", "x = a + b * c\n"),
    "call.py": ("x = f\n", "x = f()\n"),
    "braces.c": ("if (x)\n  a();\n  b();\n", "if (x)\n{\n  a();\n  b();\n}\n"),
    "other_import.py": ("from a import x\n", "from a import x, y\n"),
    "after_inline.rs": (RUST, RUST.replace("fn last() {}", "fn end() {}")),
    "gated_import.rs": (FOR_TESTS, FOR_TESTS.replace("x()", "y()")),
    "like_prose.kt": (PAIRS, PAIRS[:200] + PAIRS[200:].replace("true", "false", 1)),
    "below_docstring.py": (TYPED, TYPED.replace("x()", "y()")),
    "data.py": reworded(TEXT_DATA),
    "heredoc.pl": reworded(HEREDOC),
    "empty_statement.c": ("if (a);\n  b();\n", "if (a)\n  b();\n"),
    "reordered.py": (f"def f():\n{CHECK}{STEPS}", f"def f():\n{STEPS}{CHECK}"),
    "glob.go": ("a := `\nls logs/*\n`\nb()\n", "a := `\nls logs/*\n`\nc()\n"),
    "tuple.py": ("x = 1,\ny()\n", "x = 1\ny()\n"),
    "missing_comma.py": ("x = [\n  'a'\n  'b'\n]\n", "x = [\n  'a',\n  'b'\n]\n"),
    "template.js": ("f(`${a}${b}`)\n", "f(`${a} ${b}`)\n"),
    "word.sh": ("rm -r /usr/lib/x\n", "rm -r /usr /lib/x\n"),
    "called.py": reworded(CALLED),
    "guard.js": ("a = b\n;[c].map(f)\n", "a = b\n[c].map(f)\n"),
    "assigned.pl": ("my $x\n=shift;\nf(1);\n", "my $x\n=shift;\nf(2);\n"),
    "spaced.rs": (SPACED := RUST.replace("\n}\n", "\n} \n"), SPACED.replace("fn last", "fn end")),
    "after_doc.ex": (DOC, DOC.replace("x()", "y()")),
}


def test_only_a_change_of_meaning_adds_code(repo):
    cases = {f"same/{name}": pair for name, pair in SAME.items()}
    cases |= {f"different/{name}": pair for name, pair in DIFFERENT.items()}
    repo.commit("Start", {path: old for path, (old, _) in cases.items()})
    commits = {path: repo.commit("Change", {path: new}) for path, (_, new) in cases.items()}
    rows = repo.rows()
    adds_code = {
        path: rows[commit]["code_la"] + rows[commit]["code_ld"] > 0 for path, commit in commits.items()
    }
    assert [path for path in cases if adds_code[path] != path.startswith("different")] == []


@pytest.mark.parametrize("name", ["dedent.py", "space.py", "expansion.sh", "reordered.py", "tuple.py"])
def test_the_change_of_meaning_is_blamed_and_not_the_first_author(repo, name):
    good, bad = DIFFERENT[name]
    repo.commit("Start", {name: good})
    bug = repo.commit("Tweak", {name: bad})
    repo.commit("Fix data loss", {name: good})
    assert [commit for commit, row in repo.rows().items() if row["buggy"]] == [bug]


def test_no_mutation_that_changes_a_python_tree_reads_as_no_code():
    chance, tested = random.Random(0), 0
    for module in (colorsys, fnmatch, shlex):
        text = Path(module.__file__).read_bytes()
        tree = python_functions(text)[""]
        for _ in range(150):
            mutant = mutate(text, chance)
            if (found := python_functions(mutant)) and found[""] != tree:
                tested += 1
                assert any(map(Edit.changes_code, changed("a.py", text.decode(), mutant.decode()).edits))
    assert tested > 50


@pytest.mark.parametrize("seed", range(30))
def test_a_space_among_markup_is_code_just_where_the_tokens_differ(seed):
    chance = random.Random(seed)
    statements = ["a(1);", "return b(2);", "// c(3);"]

    def block(depth):
        lines = []
        for _ in range(chance.randint(1, 4)):
            opener, closer = chance.choice(
                [("f(<p>", "</p>);"), ("f(<p a={() => {", "}} />);"), ("g(`", "`);")]
            )
            is_nested = depth and chance.random() < 0.5
            inside = block(depth - 1) if "=>" in opener and is_nested else statements
            lines += [opener, *inside, closer] if is_nested else [chance.choice(statements)]
        return lines

    lines = block(3)
    for at in (at for at, line in enumerate(lines) if line in statements):
        old, new = (
            "\n".join([*lines[:at], lines[at].replace("(", mark), *lines[at + 1 :], ""])
            for mark in ("(", "( ")
        )
        before, after = (Source.of_text("a.jsx", text.encode()).tokens.texts for text in (old, new))
        assert changed("a.jsx", old, new).changes_code() == (before != after), new


def test_a_rewrapped_line_hides_no_change_far_below_it():
    filler = "".join(f"def f{n}():\n    return {n}\n\n" for n in range(9))
    edits = changed("a.py", f"g(1, 2)\n{filler}{GUARDED}", f"g(\n    1, 2\n)\n{filler}{UNGUARDED}").edits
    assert [edit.changes_code() for edit in edits] == [False, True]


def test_a_function_may_move_between_production_files_but_not_into_them(repo):
    stay, moves = "def stay():\n" + STEPS, f"def check(user):\n{CHECK}"
    other = "def other():\n" + STEPS.replace("step", "stage")
    repo.commit("Start", {"a.py": stay + moves, "b.py": other, "tests/test_a.py": GUARDED})
    moved = repo.commit("Move", {"a.py": stay, "b.py": other + moves})
    promoted = repo.commit("Move", {"a.py": stay + GUARDED, "tests/test_a.py": "pass\n"})
    rows = repo.rows()
    assert [(rows[each]["code_la"], rows[each]["code_ld"]) for each in (moved, promoted)] == [(0, 0), (4, 0)]


@pytest.mark.parametrize("path", ["a.py", "a.ex", "a.sh", "a.c", "a.ts", "a.go", "a.rb", "A.java", "a.bat"])
def test_a_carried_line_always_comes_from_a_line_that_was_there(path):
    rng = random.Random(0)
    lines = ["", ")", "f(", "f(a)", "  f(a)", "a", "a,", '"""', "'a b'", '"ab"', "import a", "import b", "{"]
    lines += [
        "}",
        "a;",
        "def f(a):",
        "(,)",
        "+",
        "\\",
        "/*",
        "`${",
        "#if A",
        "import (",
        "<<E",
        "= (a) =>",
        "]",
    ]
    carried = 0
    for _ in range(1500):
        old = rng.choices(lines, k=rng.randrange(1, 9))
        new = rng.sample(old, len(old)) if rng.random() < 0.3 else [*old]
        new[rng.randrange(len(new))] += rng.choice(["", " ", "\n", ",", *lines])
        file = changed(path, "\n".join(old) + "\n", "\n".join(new) + "\n")
        for edit in file.edits:
            carried += len(edit.sources)
            assert all(
                0 <= at < edit.new_count and 0 <= line < len(old) for at, (_, line) in edit.sources.items()
            )
    assert carried > 50


@pytest.mark.parametrize(
    ("change", "code_added"),
    [
        (("(a or b)", "a or b"), 0),
        (("(a or b)", "a and b"), 1),
        (("(a or b)", "a or b  # Either."), 0),
        (("(a or b)", "(a | or b)"), 1),
        (('" "', '""'), 1),
        (("        wipe", "    wipe"), 1),
    ],
)
def test_a_formatter_run_may_drop_brackets_but_hides_no_other_change(repo, change, code_added):
    calls = "".join(f"step_{i}(a,b)\n" for i in range(120))
    other = f'x = (a or b)\npass\ny = " "\npass\n{GUARDED}'
    repo.commit("Start", {"calls.py": calls, "other.py": other})
    run = repo.commit("Format", {"calls.py": calls.replace(",", ", "), "other.py": other.replace(*change)})
    assert repo.rows()[run]["code_la"] == code_added


@pytest.mark.parametrize(
    ("change", "is_code"),
    [
        (lambda text: text.replace("'k 90' => 'v 90'", '"k 90"=>"v 90"'), False),
        (lambda text: text.replace("'v 199',", "'v 199'"), False),
        (lambda text: text.replace("'v 90'", "'v  90'"), True),
        (lambda text: text.replace("// A", "/* A").replace("// B", "B */"), True),
    ],
)
def test_a_long_table_of_strings_hides_no_change(repo, change, is_code):
    rows = [f"    'k {n}' => 'v {n}',\n" for n in range(200)]
    table = "".join(["<?php\nreturn [\n", *rows[:40], "// A\n", *rows[40:150], "// B\n", *rows[150:], "];\n"])
    repo.commit("Start", {"words.php": table})
    commit = repo.commit("Edit", {"words.php": change(table)})
    row = repo.rows()[commit]
    assert bool(row["code_la"] or row["code_ld"]) == is_code


def test_a_name_that_begins_like_an_import_is_logic(repo):
    code = "import os\nfrom a import b\nuser.save()\nfrom_date = 1\npackages.clear()\n"
    commit = repo.commit("Start", {"a.py": code})
    assert repo.rows()[commit]["logic_lines"] == 3


def test_inline_tests_count_as_tests_in_a_verdict(repo):
    body = "".join(f"    if a > {n} {{ step_{n}(a) }}\n" for n in range(60))
    repo.commit("Start", {"src/a.rs": f"fn f() {{\n{body}}}\n\n{RUST}"})
    (found,) = repo.json("score", "HEAD")["commits"]
    assert found["reasons"][0].startswith("62 lines of new logic") and "no test" not in found["reasons"][0]


def test_a_formatter_run_may_wrap_a_union_of_types(repo):
    calls = "".join(f"step_{i}(a,b)\n" for i in range(120))
    repo.commit("Start", {"a.ts": calls, "b.ts": "type T = A | B\n"})
    run = repo.commit("Format", {"a.ts": calls.replace(",", ", "), "b.ts": "type T =\n  | A\n  | B\n"})
    assert repo.rows()[run]["code_la"] == 0


def test_a_formatter_run_may_sort_imports(repo):
    names = [f"m{n}.py" for n in range(25)]
    repo.commit("Start", dict.fromkeys(names, "import sys\nimport os\n\nos.exit(sys.code)\n"))
    run = repo.commit("Sort", dict.fromkeys(names, "import os\nimport sys\n\nos.exit(sys.code)\n"))
    row = repo.rows()[run]
    assert (row["code_la"], row["code_ld"]) == (0, 0)


def test_a_whole_file_that_enters_or_leaves_production_code_counts(repo):
    repo.commit("Start", {"examples/price.py": GUARDED})
    enters = repo.commit("Move", {"examples/price.py": None, "src/price.py": GUARDED})
    stays = repo.commit("Move", {"src/price.py": None, "src/cost.py": GUARDED})
    leaves = repo.commit("Move", {"src/cost.py": None, "examples/cost.py": GUARDED})
    rows = repo.rows()
    found = [
        [rows[each][name] for name in ("code_la", "code_ld", "la", "ld")] for each in (enters, stays, leaves)
    ]
    assert found == [[4, 0, 0, 0], [0, 0, 0, 0], [0, 4, 0, 0]]
