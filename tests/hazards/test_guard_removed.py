import random

import pytest
from hazarding import hazards_of

from jitpredict.hazards.kinds.guard_removed.dialects import dialect_of
from jitpredict.hazards.kinds.guard_removed.guards import Source
from jitpredict.source.languages import language_of
from jitpredict.source.lexer import tokenize


def messages(repo, **sources):
    """In a source, «a» is deleted and «a→b» replaced."""
    for side in (0, 1):
        files = {}
        for name, text in sources.items():
            pieces = text.replace("»", "«").split("«")
            pieces[1::2] = [(each + "→").split("→")[side] for each in pieces[1::2]]
            files[name.replace("_", ".")] = "".join(pieces)
        repo.commit(files=files)
    return [each.message for each in hazards_of(repo, "guard-removed")]


LOST = [
    ("js", "function f(fn) {\n«  if (!fn.set) {\n    return\n  }\n»  g(fn)\n}\n", "`if (!fn.set)` from f,"),
    ("c", "int f(S *s)\n{\n  if(«!s || »!s->conn)\n    return 1;\n  g(s);\n}\n", "drops `!s` from the check"),
    (
        "py",
        "def f(a):\n    if a:\n«        if a.b:\n            raise E\n»        \n"
        "        g()\n    else:\n        h()\n",
        "`if a.b`",
    ),
    ("py", "def f(a):\n«    if a < 0:\n        raise E\n»    g(a)\n", "drops the check `if a < 0` from f"),
    ("py", "def f(a):\n    «→# »assert a.open\n    g(a)\n", "drops the assertion `assert a.open`"),
    ("py", "«@login_required\n»def f(a):\n    g(a)\n", "drops the filter `@login_required` from f"),
    ("py", "class V(«LoginRequiredMixin, »View):\n    x = 1\n", "`LoginRequiredMixin`"),
    ("py", "def f(a):\n«    with a.lock:\n    »    g(a)\n", "drops the lock `with a.lock`"),
    ("py", "def f(a):\n    if «a.bad→False»:\n        return\n    g(a)\n", "disables the check `if a.bad`"),
    (
        "py",
        "def f(u, p):\n    if u« and verify_password(p, u.password)»:\n"
        "        enter(u)\n    else:\n        no()\n",
        "drops `verify_password(p, u.password)` from the check in f",
    ),
    ("py", "def f(u):\n«    if u.is_admin:\n    »    wipe(u)\n", "drops the check `if u.is_admin`"),
    ("py", 'def f(a):\n    run("DELETE FROM t« WHERE id = ?", a→"»)\n', "drops `WHERE id = ?` from a query"),
    (
        "go",
        "func f(p string) {\n«\tif err := s.CheckPassword(p); err != nil {\n\t\treturn\n\t}\n»\tenter()\n}\n",
        "CheckPassword",
    ),
    (
        "go",
        "func f(p string) {\n«\terr := s.CheckPassword(p)\n\tif err != nil {\n"
        "\t\treturn\n\t}\n»\tenter()\n}\n",
        "CheckPassword",
    ),
    (
        "go",
        "func f() {\n\tif bad {\n\t\trefuse(w)\n«\t\treturn\n»\t}\n\tenter()\n}\n",
        "no longer leaves early",
    ),
    ("go", "func f() {\n«\tm.Lock()\n\tdefer m.Unlock()\n»\tn++\n}\n", "drops the lock `m.Lock()`"),
    (
        "go",
        "func f() {\n\trun(`\n\tDELETE FROM t\n\tWHERE\n«\t\tuser_id=$1 AND\n»\t\tid=$«2→1»`)\n}\n",
        "drops `user_id=$1` from the condition",
    ),
    ("js", "app.get('/a', «requireAuth, »show)\n", "drops the filter `requireAuth`"),
    ("js", "setUp(app)\n«app.use(csrf())\n»app.listen(80)\n", "drops the filter `app.use(csrf())`"),
    ("ts", "function f(a) {\n  if (!a« || a.length > 9») return\n  g(a)\n}\n", "now reads `if (!a)`"),
    ("ts", "function f(a) {\n  if (!(a.ok«→ || true»)) throw e\n  g(a)\n}\n", "disables"),
    ("java", 'class A {\n«  @PreAuthorize("x")\n»  void f() {\n    g();\n  }\n}\n', "@PreAuthorize"),
    ("java", "class A {\n  «synchronized »void f() {\n    g();\n  }\n}\n", "drops the lock"),
    ("kt", "fun f(a: Int) {\n«  require(a > 0)\n»  g(a)\n}\n", "`require(a > 0)`"),
    ("c", "int f(int n)\n{\n«  if(n > 9)\n    goto out;\n»  g(n);\n}\n", "`if(n > 9)`"),
    ("c", "int f(int n)\n{\n«→#if 0\n»  if(n > 9)\n    return 1;\n«→#endif\n»  g(n);\n}\n", "`if(n > 9)`"),
    ("c", "int f(int n)\n{\n«→/*\n»  if(n > 9)\n    return 1;\n«→*/\n»  g(n);\n}\n", "`if(n > 9)`"),
    ("cpp", "void f() {\n«  std::lock_guard<std::mutex> held(m);\n»  g();\n}\n", "drops the lock"),
    ("cs", "class A {\n«  [Authorize]\n»  void F() {\n    G();\n  }\n}\n", "`[Authorize]`"),
    ("rb", "def f(a)\n«  return unless a.open?\n»  g(a)\nend\n", "`return unless a.open?`"),
    ("rb", "class A\n«  before_action :require_login\n»  def f\n    g\n  end\nend\n", "require_login"),
    ("php", "<?php\nfunction f($a) {\n«  $this->checkPermission('x');\n»  g($a);\n}\n", "checkPermission"),
    ("php", "<?php\nfunction f($a) {\n  q()«->where('owner', $a)»->delete();\n}\n", "where('owner', $a)"),
    (
        "rs",
        "fn f(a: A) {\n«    let Some(_) = a.b else { return };\n»    g(a);\n}\n",
        "let Some(_) = a.b else",
    ),
    ("rs", "fn f(a: u8) {\n«    ensure!(a > 0, E);\n»    g(a);\n}\n", "ensure!(a > 0, E)"),
]
KEPT = [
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
]


@pytest.mark.parametrize(("language", "source", "said"), LOST)
def test_a_lost_guard_is_named(repo, language, source, said):
    (message,) = messages(repo, **{f"app_{language}": source})
    assert said in message


@pytest.mark.parametrize(("language", "source"), KEPT)
def test_what_moved_was_reworded_or_has_nothing_to_guard_is_not(repo, language, source):
    assert messages(repo, **{f"app_{language}": source}) == []


def test_a_check_may_move_to_another_file(repo):
    source = "def f(a):\n«    if a.size > MOST:\n        raise E\n»    g(a)\n"
    helper = "def g(b):\n«→    if b.size > MOST:\n        raise E\n»    h(b)\n"
    assert messages(repo, app_py=source, lib_py=helper) == []


def test_a_password_check_is_found_among_other_changes(repo):
    source = (
        "def f(u, p):\n«    if not p:\n        return\n»    h(p)\n"
        "«    if not u.check_password(p):\n        return\n"
        "→    if u.theme:\n        paint(u.theme)\n    count(1)\n»"
        "    enter(u)\n"
    )
    (message,) = messages(repo, app_py=source, lib_py="«→def g(a):\n    if not a:\n        return\n»x = 1\n")
    assert "check_password" in message and "1 more" in message
    assert hazards_of(repo, "guard-removed")[0][1:4] == ("elevated", "app.py", 3)


def test_a_guard_far_below_the_start_of_a_long_string_is_found(repo):
    source = 'TEXT = """\n' + "a line\n" * 400 + '"""\ndef f(a):\n«    assert a.open\n»    g(a)\n'
    assert messages(repo, app_py=source) == [
        "drops the assertion `assert a.open` from f, and the code after it stays"
    ]


def test_windows_line_ends_and_a_byte_order_mark_change_nothing(repo):
    source = "\ufeffdef f(a):\r\n«    if a < 0:\r\n        raise E\r\n»    g(a)\r\n"
    assert messages(repo, app_py=source)[0].startswith("drops the check `if a < 0` from f,")


def test_guards_of_broken_code_lie_within_it():
    chance = random.Random(0)
    for language, source, _ in LOST * 60:
        words = [token.gap + token.text for token in tokens_of(f"a.{language}", source.encode())]
        text = b"".join(word for word in words[: chance.randint(1, len(words))] if chance.random() < 0.9)
        code = Source(tokens_of(f"a.{language}", text), dialect_of(f"a.{language}"))
        for guard in code.guards(range(len(code.tokens))):
            assert code.lines_of(guard.head).start in code.lines_of(guard.whole)


@pytest.mark.parametrize(
    ("call", "is_lost"), [("read_chunk", True), ("read_checked", False), ("try_read", False), ("take", False)]
)
def test_when_the_guarded_line_is_edited_too(repo, call, is_lost):
    text = f"def f(s, n):\n«    if n > MAX:\n        raise E\n»    return s.«read→{call}»(n)\n"
    lost = ["drops the check `if n > MAX` from f, and the code after it stays"]
    assert messages(repo, a_py=text) == lost * is_lost


@pytest.mark.parametrize(
    ("now", "said"),
    [
        ("login_required", ["replaces the filter `@admins_only` in f with `@login_required`"]),
        ("admin_required", []),
    ],
)
def test_a_filter_for_admins_that_gives_way_to_one_for_all_users(repo, now, said):
    assert messages(repo, a_py=f"@«admins_only→{now}»\ndef f(a):\n    return g(a)\n") == said


@pytest.mark.parametrize(("call", "count"), [("isSafeName", 1), ("isLong", 0)])
def test_a_branch_that_vouched_for_a_value_is_always_taken(repo, call, count):
    text = f"function f(a) {{\n  if («{call}(a)→true») {{\n    write(a)\n  }}\n}}\n"
    said = [f"disables the check `if ({call}(a))` in f, which now reads `if (true)`"]
    assert messages(repo, a_js=text) == said * count


@pytest.mark.parametrize(
    ("gone", "count"),
    [
        ("\tif err := register(a); err != nil {", 0),
        ("\tpage, err := render(a)\n\tif err != nil {", 0),
        ("\tif err := validate(a); err != nil {", 1),
    ],
)
def test_a_check_leaves_with_its_call_unless_the_call_checks(repo, gone, count):
    text = f"func f(a A) error {{\n\tbegin(a)\n«{gone}\n\t\treturn err\n\t}}\n»\treturn run(a)\n}}\n"
    assert len(messages(repo, a_go=text)) == count


@pytest.mark.parametrize(("call", "count"), [("nullSafe", 0), ("cached", 1)])
def test_a_helper_named_after_the_test_takes_its_place(repo, call, count):
    text = (
        "class A {\n  B b = new B() {\n    int read(In in) {\n«      if (in == null) {\n        return 0;\n"
        f"      }}\n»      in.open();\n      return in.next();\n    }}\n  }}«→.{call}()»;\n}}\n"
    )
    assert len(messages(repo, A_java=text)) == count


@pytest.mark.parametrize(("length", "count"), [(10, 1), (6000, 0)])
def test_minified_code_is_passed_over(repo, length, count):
    text = f"function f(a) {{\n«  if (!a.open) {{ throw {'E' * length} }}\n»  g(a)\n}}\n"
    assert len(messages(repo, a_js=text)) == count


@pytest.mark.parametrize(("check", "level"), [("a.empty", "note"), ("not a.password_ok", "elevated")])
def test_new_logic_around_a_routine_guard_makes_it_a_note(repo, check, level):
    body = "    g(a)\n    h()\n    i()\n"
    repo.commit(files={"a.py": f"def f(a):\n    if {check}:\n        return\n{body}"})
    repo.commit(files={"a.py": f"def f(a):\n{body}    x = j()\n    k(x)\n"})
    assert [each.level for each in hazards_of(repo, "guard-removed")] == [level]


def tokens_of(path, text):
    return tokenize(language_of(path), text)
