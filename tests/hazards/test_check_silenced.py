import re

import pytest
from hazarding import hazards_of

CI = ".github/workflows/ci.yml"
STEPS = "jobs:\n  test:\n    steps:\n      - uses: actions/checkout@v4\n"
STEP = STEPS + "      - name: Test\n        run: pytest\n"
TRY = "def f(a):\n    try:\n        save(a)\n"
JAVA = "class A {\n  void f() {\n    try {\n      save();\n    } catch (%s e) {\n%s    }\n  }\n}\n"


def found(repo, files):
    """In a text, «a→b» is replaced."""
    for side in (r"\1", r"\2"):
        repo.commit(files={path: re.sub("(?s)«(.*?)→(.*?)»", side, text) for path, text in files.items()})
    return hazards_of(repo, "check-silenced")


TOLD = [
    (
        "a.py",
        "def f(a):\n«    save(a)→    try:\n        save(a)\n    except E:\n        pass»\n",
        "`except E`",
    ),
    ("a.py", "def f(a):\n    «→with suppress(E):\n        »save(a)\n", "swallows errors of `save(a)`"),
    ("a.py", TRY + "    except E:\n        «raise→pass»\n", "swallows errors of `save(a)`"),
    ("a.py", TRY + "    except «E→Exception»:\n        log()\n", "widens the handler around `save(a)`"),
    ("a.py", "try:\n    x = a[0]\nexcept «E→Exception»:\n    x = 1\n", "around `x = a[0]`"),
    ("A.java", JAVA % ("E", "«      throw e;\n→»"), "`catch (E e)` does nothing"),
    ("a.ts", "function f() {\n  «save();→try {\n    save();\n  } catch {}»\n}\n", "errors of `save()`"),
    ("a.rb", "def f\n  a.save\n«→rescue\n  nil\n»end\n«x→y»\n", "errors of `a.save`"),
    ("a.ts", "await save()«→.catch(() => {})»;\n", "failure of `await save()`"),
    ("a.rb", "a.save«→ rescue nil»\n", "`rescue nil`"),
    ("a.sh", "deploy«→ || true»\n", "failure of `deploy`"),
    ("a.go", "func f() {\n\t«if err := g(); err != nil {\n\t\treturn\n\t}→_ = g()»\n}\n", "error of `g()`"),
    ("a.rs", "fn f() {\n    «g()?→let _ = g()»;\n}\n", "error of `g()`"),
    ("a.py", "x = g()«→  # type: ignore»\n", "puts `# type: ignore` on the existing `x = g()`"),
    ("a.ts", "«→// @ts-ignore\n»g();\n", "puts `// @ts-ignore` on the existing `g();`"),
    ("a.py", "g()«→  # noqa»\nh()«→  # noqa»\n", "1 more"),
    ("a.ts", "«→// @ts-nocheck\n»g();\n", "for the file"),
    ("a.rs", "«→#[allow(unused)]\n»fn f() {\n    g();\n}\n", "`#[allow(unused)]`"),
    ("a.py", "def f():\n«→    if 'pytest' in sys.modules:\n        return\n»    g()\n", "under test"),
    (CI, STEP + "«→        continue-on-error: true\n»", "for the existing `name: Test`"),
    (CI, STEPS + "«→    if: false\n»", "now sets `if: false` for the existing `test`"),
    (".gitlab-ci.yml", "test:\n  script: pytest\n«→  allow_failure: true\n»", "`allow_failure: true`"),
    (CI, STEPS + "      - run: go test ./...«→ || true»\n", "`|| true`"),
    (CI, STEPS + "«      - run: npm test\n→»", "drops `run: npm test`"),
    (CI, STEPS + "      - run: tox -e a\n«      - run: tox -e b\n→»", "drops `run: tox -e b`"),
    ("Makefile", "test:\n\tpytest«→ --deselect a.py»\n", "runs `pytest` with `--deselect a.py`"),
    ("package.json", '{\n  "test": "jest«→ || true»",\n  "a": "b"\n}\n', "`|| true`"),
    ("package.json", '{\n  "test": "«jest→echo ok»",\n  "a": "b"\n}\n', "drops"),
    ("tsconfig.json", '{\n  "strict": «true→false»\n}\n', '`"strict": false`'),
    ("pyproject.toml", "[tool.coverage.report]\nfail_under = «90→8.5»\n", "from 90 to 8.5"),
]
SILENT = [
    ("A.cs", JAVA.replace("(%s e) ", "«→(Exception) »") % "      Log();\n"),
    ("a.py", "«x = 1→x = 2»\n«→try:\n    save()\nexcept E:\n    pass\n»"),
    ("a.py", "def f(a):\n«    save(a)→    try:\n        save(a)\n    except Exception:\n        log()»\n"),
    ("a.py", TRY + "    except «E→Exception»:\n        raise F\n"),
    ("a.py", "def f(a):\n    «try→with suppress(E)»:\n        save(a)\n«    except E:\n        pass\n→»"),
    ("a.py", "x = «g()→h()  # noqa»\n"),
    ("a.py", "x = g()  # noqa«→: E501»\n"),
    ("a.py", 'x = """\n«→# ruff: noqa\n»"""\n'),
    ("a.py", "x = 1\n«→# PYTEST_CURRENT_TEST is not read\n»"),
    ("a.ts", "g();\n«→// @ts-ignore\nh();\n»"),
    ("a.rs", "«→#[allow(unused)]\n»fn f() {\n    «g→h»();\n}\n"),
    (CI, STEP + "«→      - run: upload\n        continue-on-error: true\n»"),
    (CI, STEPS + "      - run: «pytest→./check.sh»\n"),
    (CI, STEP + "«      - run: pip install mypy\n→»"),
    ("Makefile", "clean:\n\trm a«→ || true»\n"),
    ("package.json", '{\n«  "jest": "^29",\n→»  "a": "b"\n}\n'),
    ("pyproject.toml", "[tool.coverage.report]\nfail_under = «90→100»\n"),
]


@pytest.mark.parametrize(("path", "text", "said"), TOLD)
def test_it_is_a_note(repo, path, text, said):
    (hazard,) = found(repo, {path: text})
    assert (hazard.path, hazard.level) == (path, "note") and said in hazard.message


@pytest.mark.parametrize(("path", "text"), SILENT)
def test_what_only_looks_like_it_is_not_told(repo, path, text):
    assert found(repo, {path: text}) == []


def test_a_step_may_move_to_another_workflow(repo):
    moved = {
        CI: STEPS + "«      - run: mypy\n→»",
        ".github/workflows/b.yml": STEPS + "«→      - run: mypy\n»",
    }
    assert found(repo, moved) == []
