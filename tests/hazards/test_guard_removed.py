import random

import pytest
from hazarding import edited, hazards_of

from jitpredict.hazards.kinds.guard_removed.checks import check_of, terms
from jitpredict.source.source import Source
from jitpredict.source.tree import walk

RAISED = [
    ("js", "function f(fn) {\n«  if (!fn.set) {\n    return\n  }\n»  g(fn)\n}\n", "`if (!fn.set)` from f,"),
    (
        "py",
        "def f(a):\n«    if a < 0:\n        raise E\n»    g(a)\n",
        "`if a < 0` from f, with its `raise E`",
    ),
    ("py", "\ufeffdef f(a):\r\n«    if a < 0:\r\n        raise E\r\n»    g(a)\r\n", "`if a < 0` from f"),
    ("py", "def f(a):\n    «→# »assert a.open\n    g(a)\n", "drops the assertion `assert a.open`"),
    ("py", "«@login_required\n»def f(a):\n    g(a)\n", "drops the check `@login_required` from f"),
    (
        "py",
        "def f(a):\n    if «a.bad→False»:\n        return\n    g(a)\n",
        "turns `if a.bad` into `if False`",
    ),
    ("py", "def f(a):\n    if a.bad:\n        «raise E→pass»\n    g(a)\n", "drops `raise E` from under"),
    ("py", "«if not ready:\n    sys.exit(1)\n»start()\n", "`if not ready`, with its `sys.exit(1)`"),
    (
        "go",
        "func f() {\n«\tif err := validate(a); err != nil {\n\t\treturn err\n\t}\n»\tg(a)\n}\n",
        "validate",
    ),
    (
        "go",
        "func f() {\n«\terr := s.CheckPassword(p)\n\tif err != nil {\n\t\treturn\n\t}\n»\tg()\n}\n",
        "Password",
    ),
    ("go", "func f() {\n\tif bad {\n\t\trefuse(w)\n«\t\treturn\n»\t}\n\tenter()\n}\n", "from under `if bad`"),
    ("go", "func f() {\n«\tif a == (T{}) {\n\t\treturn\n\t}\n»\tg(a)\n}\n", "`if a == (T{})`"),
    ("ts", "function f(a) {\n  if (!(a.ok«→ || true»)) throw e\n  g(a)\n}\n", "into `if (!(a.ok || true))`"),
    ("ts", "function f(a) {\n  if (a.bad«→ && false») throw e\n  g(a)\n}\n", "turns `if (a.bad)`"),
    ("java", 'class A {\n«  @PreAuthorize("x")\n»  void f() {\n    g();\n  }\n}\n', "@PreAuthorize"),
    ("java", "class A {\n  void f(B b) {\n«    Objects.requireNonNull(b);\n»    g(b);\n  }\n}\n", "NonNull"),
    ("kt", "fun f(a: Int) {\n«  require(a > 0)\n»  g(a)\n}\n", "`require(a > 0)`"),
    ("swift", "func f(a: A) {\n«  guard a.open else { return }\n»  g(a)\n}\n", "guard a.open"),
    ("c", "int f(int n)\n{\n«  if(n > 9)\n    goto out;\n»  g(n);\n}\n", "`if(n > 9)`"),
    ("c", "int f(int n)\n{\n«→#if 0\n»  if(n > 9)\n    return 1;\n«→#endif\n»  g(n);\n}\n", "`if(n > 9)`"),
    ("c", "int f(int n)\n{\n«→/*\n»  if(n > 9)\n    return 1;\n«→*/\n»  g(n);\n}\n", "`if(n > 9)`"),
    ("cs", "class A {\n«  [Authorize]\n»  void F() {\n    G();\n  }\n}\n", "`[Authorize]`"),
    ("rb", "def f(a)\n«  return unless a.open?\n»  g(a)\nend\n", "`return unless a.open?`"),
    ("rb", "class A\n«  before_action :require_login\n»  def f\n    g\n  end\nend\n", "require_login"),
    ("php", "<?php\nfunction f($a) {\n«  $this->checkPermission('x');\n»  g($a);\n}\n", "checkPermission"),
    (
        "rs",
        "fn f(a: A) {\n«    let Some(_) = a.b else { return };\n»    g(a);\n}\n",
        "let Some(_) = a.b else",
    ),
    ("rs", "fn f(a: u8) {\n«    ensure!(a > 0, E);\n»    g(a);\n}\n", "ensure!(a > 0, E)"),
]
NOTED = [
    (
        "c",
        "int f(S *s)\n{\n  if(«!s || »!s->conn)\n    return 1;\n  g(s);\n}\n",
        "drops `!s` from a condition",
    ),
    ("ts", "function f(a) {\n  if (!a« || a.length > 9») return\n  g(a)\n}\n", "now reads `if (!a)`"),
    ("py", "def f(u):\n«    if u.is_admin:\n    »    wipe(u)\n", "keeps the code that it wrapped"),
    ("js", "function f(a) {\n  if («isSafe(a)→true») {\n    write(a)\n  }\n}\n", "into `if (true)`"),
    ("py", "def f(a):\n«    if a.empty:\n        return\n»    g(a)\n    h()\n«→    k()\n»", "`if a.empty`"),
    (
        "go",
        "func f() {\n«\tif e.Cause != nil {\n\t\tt = e.Cause.Text\n\t\tshow(t)\n\t}\n"
        "→\tif loud {\n\t\tt = e.Cause.Long\n\t}\n\tshow(t)\n»}\n",
        "keeps code that it wrapped",
    ),
]
KEPT = [
    ("py", "def f(a):\n    for b in a:\n        if b:\n            g()\n«            continue\n»    h()\n"),
    ("py", "def f(a):\n    validate(a, {\n        'b': «'c|d'→['c', 'd']»,\n    })\n    g(a)\n"),
    ("rb", "class A < «App\n  before_action :require_admin→Staff»\n  def f\n    g\n  end\nend\n"),
    ("py", "def f(«id»):\n«    check_permission(id)\n»    g()\n    h()\n«    k(id)\n»"),
    ("c", "int f()\n{\n  if(!in« || →)\n    return 1;\n  if(»!out)\n    return 1;\n  g();\n}\n"),
    ("php", "<?php\nfunction f() {\n  $t->middleware(function () {\n    a();\n«    b(access);\n»  });\n}\n"),
    ("rb", "class A\n«  before_action :require_admin\n»  def f\n    g\n  end\n«  def edit\n  end\n»end\n"),
    (
        "cs",
        "class A {\n  void F() {\n«    ValidateAuth();→    Ensure.Set(k);\n    A();\n    B();»\n"
        "    G();\n  }\n}\n",
    ),
    ("c", "int f(S *s)\n{\n«  if(s->a) {\n    r = g();\n    if(r)\n      goto out;\n  }\n»  r = h(s);\n}\n"),
    ("rb", "def f\n  g\n«ensure\n  h\n»end\n"),
    ("kt", "«@RequiresOptIn\n»class A {\n  val b = 1\n}\n"),
    ("py", "def f(a):\n    if a.b« or a.c→:\n        return\n    if a.c»:\n        return\n    g(a)\n"),
    ("c", "int f(S *c)\n{\n«  assert(c);\n→  if(!c) {\n    assert(0);\n    return 1;\n  }\n»  g(c);\n}\n"),
    ("cs", "class A {\n  void F() {\n    G(q.Where(t => «t.Info().Ok && z→t.Fine»));\n  }\n}\n"),
    ("py", "def f(a):\n«    if a < 0:\n        raise E\n→    vet(a)\n»    g(a)\n"),
    ("py", "def f(a):\n«    if not a.open:\n        return\n→    if a.open:\n    »    g(a)\n"),
    ("py", "def f(a«, b»):\n«    if b:\n        return\n»    g(a)\n"),
    ("py", "def f(a):\n    h()\n«    if a.x:\n        return\n    g(a)\n»"),
    (
        "py",
        "def f(a):\n«    if a.x:\n        return\n»    g(a)\ndef top(b):\n«→    if not b.x:\n    »    f(b)\n",
    ),
    ("py", "def f(a):\n«    if a.loud:\n        print(a)\n»    g(a)\n"),
    ("py", "«@cache\n»def f(a):\n    g(a)\n"),
    ("py", "«@login_required→@admins_only»\ndef f(a):\n    g(a)\n"),
    ("py", "«@login_required\ndef e():\n    one()\n\n»@login_required\ndef f(a):\n    g(a)\n"),
    ("py", 'def f(a):\n    """Use it.\n\n«    if a:\n        return\n»    """\n    g(a)\n'),
    (
        "go",
        "func f() {\n\terr := a()\n\tlog(err)\n«\terr = b()\n\tif err != nil {\n\t\treturn\n\t}\n»\tc()\n}\n",
    ),
    ("js", "function f(a) {\n  if (a.b «&& a.b.c→?.c») return\n  g(a)\n}\n"),
    ("py", "def f(a):\n«    if a.x:\n        return 1\n»    return 1\n"),
    ("py", "def f(a):\n«    if a.x:\n        return other(a)\n»    return g(a)\n"),
    (
        "py",
        "def f(a):\n«    if a.x:\n        return\n»    g(a)\n"
        "def g(b):\n«→    if bad(b):\n        return\n»    h()\n",
    ),
    ("py", "class A:\n«    old = 1\n»    def f(s):\n«        if s.old:\n            return\n»        g()\n"),
    ("go", "func f() {\n«\tif err := save(a); err != nil {\n\t\treturn err\n\t}\n»\trun(a)\n}\n"),
    ("js", "«require('a')\nensureDir(b)\n»start()\n"),
]


def found(repo, **sources):
    edited(repo, {name.replace("_", "."): text for name, text in sources.items()})
    return hazards_of(repo, "guard-removed")


@pytest.mark.parametrize(("language", "source", "said"), RAISED)
def test_a_guard_that_goes_from_a_function_that_gains_nothing_is_raised(repo, language, source, said):
    (hazard,) = found(repo, **{f"app_{language}": source})
    assert hazard.level == "elevated"
    assert said in hazard.message


@pytest.mark.parametrize(("language", "source", "said"), NOTED)
def test_another_lost_condition_is_a_note(repo, language, source, said):
    (hazard,) = found(repo, **{f"app_{language}": source})
    assert hazard.level == "note"
    assert said in hazard.message


@pytest.mark.parametrize(("language", "source"), KEPT)
def test_what_moved_was_reworded_or_has_nothing_to_guard_is_not_told(repo, language, source):
    assert found(repo, **{f"app_{language}": source}) == []


@pytest.mark.parametrize(("name", "count"), [("lib_py", 0), ("lib_coffee", 1)])
def test_a_check_may_move_to_another_file_of_its_language(repo, name, count):
    source = "def f(a):\n«    if a.size > MOST:\n        raise E\n»    g(a)\n"
    helper = "def k(b):\n«→    if b.size > MOST:\n        raise F\n»    h(b)\n"
    assert len(found(repo, app_py=source, **{name: helper})) == count


def test_a_new_guard_of_something_else_does_not_make_up_for_it(repo):
    source = "int f(int n)\n{\n«  if (n > 9)\n    return 1;\n»  g(n);\n  h(n);\n  if (k)\n    i();\n}\n"
    other = "int j(int m)\n{\n«→  if (m < 0)\n    return 2;\n»  l(m);\n}\n"
    assert [each.level for each in found(repo, app_c=source, lib_c=other)] == ["elevated"]


def test_each_guard_has_its_own_line_and_id(repo):
    source = "def f(a):\n«    assert a.open\n»    g(a)\n«    assert a.full\n»    h(a)\n"
    first, second = found(repo, app_py=source)
    assert (first.line, second.line) == (2, 3)
    assert first.id != second.id


def test_the_terms_of_broken_code_lie_within_their_statement():
    chance = random.Random(0)
    for language, text, _ in (RAISED + NOTED) * 60:
        tokens = Source.of_text(f"a.{language}", text.replace("«", "").replace("»", "").encode()).tokens
        kept = (token for token in tokens.part(0, chance.randint(1, len(tokens))) if chance.random() < 0.9)
        source = Source.of_text(f"a.{language}", b"".join(token.gap + token.text for token in kept))
        for statement in walk(source.statements):
            if check := check_of(source.language, statement):
                assert all(
                    statement.start <= t.start <= t.stop <= statement.stop for t in terms(check.condition)
                )


@pytest.mark.parametrize(
    ("pattern", "use", "count"),
    [
        ("Ok(text)", "    show(text);\n", 0),
        ("Some(Page { text, .. })", "    show(text);\n", 0),
        ("Ok(_)", "", 1),
        ("Some(_text)", "", 1),
        ("state::Open", "", 1),
    ],
)
def test_a_let_else_is_a_guard_only_if_it_binds_nothing_for_use(repo, pattern, use, count):
    binding = f"    let {pattern} = read(path) else {{\n        return;\n    }};\n"
    source = f"fn f(path: P) {{\n«{binding}{use}»    g(path);\n    h();\n    i();\n}}\n"
    assert len(found(repo, app_rs=source)) == count
