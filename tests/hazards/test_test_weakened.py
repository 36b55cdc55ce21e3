import random
from pathlib import Path

import pytest
from hazarding import hazards_of

import jitpredict
from jitpredict.git.repository import Repository
from jitpredict.hazards.kinds.test_weakened.suite import MAX_TESTS, Suite
from jitpredict.history.opening import open_history
from jitpredict.project import Project
from jitpredict.source.kinds import PRODUCTION

# A file's frame, a test in it, an assertion, and the test's skipped form as a replacement.
LANGUAGES = {
    "tests/test_shop.py": (
        "{}",
        "def test_NAME():\n    x = NAME()\nCHECKS\n",
        "    assert x.FIELD == 1\n",
        ("def ", "@pytest.mark.skip(reason='slow')\ndef "),
    ),
    "src/shop.test.ts": (
        "describe('shop', () => {{\n{}}})\n",
        "  it('NAME', () => {\n    const x = NAME()\nCHECKS  })\n",
        "    expect(x.FIELD).toBe(1)\n",
        ("it(", "it.skip("),
    ),
    "shop_test.go": (
        "package shop\n\n{}",
        "func Test_NAME(t *testing.T) {\n\tx := NAME()\nCHECKS}\n",
        "\tassert.Equal(t, 1, x.FIELD)\n",
        ("\tx :=", '\tt.Skip("slow")\n\tx :='),
    ),
    "src/test/java/ShopTest.java": (
        "class ShopTest {{\n{}}}\n",
        "  @Test\n  void is_NAME() {\n    var x = NAME();\nCHECKS  }\n",
        "    assertEquals(1, x.FIELD);\n",
        ("  @Test", "  @Disabled\n  @Test"),
    ),
    "src/test/kotlin/ShopTest.kt": (
        "class ShopTest {{\n{}}}\n",
        "  @Test fun `does NAME`() = runTest {\n    val x = NAME()\nCHECKS  }\n",
        "    assertEquals(1, x.FIELD)\n",
        ("  @Test", "  @Ignore\n  @Test"),
    ),
    "test/shop.cc": (
        "{}",
        "TEST(Shop, NAME) {\n  auto x = NAME();\nCHECKS}\n",
        "  EXPECT_EQ(1, x.FIELD);\n",
        ("Shop, ", "Shop, DISABLED_"),
    ),
    "test/ShopTests.cs": (
        "public class ShopTests\n{{\n{}}}\n",
        "  [Fact]\n  public void Is_NAME()\n  {\n    var x = NAME();\nCHECKS  }\n",
        "    Assert.Equal(1, x.FIELD);\n",
        ("[Fact]", '[Fact(Skip = "slow")]'),
    ),
    "spec/shop_spec.rb": (
        "describe Shop do\n{}end\n",
        "  it 'NAME' do\n    x = NAME()\nCHECKS  end\n",
        "    expect(x.FIELD).to eq 1\n",
        ("it '", "xit '"),
    ),
    "tests/ShopTest.php": (
        "<?php\nclass ShopTest\n{{\n{}}}\n",
        "  public function test_NAME()\n  {\n    $x = NAME();\nCHECKS  }\n",
        "    $this->assertSame(1, $x->FIELD);\n",
        ("    $x =", "    $this->markTestSkipped();\n    $x ="),
    ),
    "src/shop.rs": (
        "fn shop() {{}}\n\n#[cfg(test)]\nmod tests {{\n{}}}\n",
        "    #[test]\n    fn is_NAME() {\n        let x = NAME();\nCHECKS    }\n",
        "        assert_eq!(1, x.FIELD);\n",
        ("    fn ", "    #[ignore]\n    fn "),
    ),
}
PY, JS = "tests/test_shop.py", "src/shop.test.ts"
each_language = pytest.mark.parametrize("path", LANGUAGES)


def case(path, name, fields=("total", "count")):
    _, frame, check, _ = LANGUAGES[path]
    checks = "".join(check.replace("FIELD", f"{name}_{field}") for field in fields)
    return frame.replace("CHECKS", checks).replace("NAME", name)


def suite(path, *cases):
    return LANGUAGES[path][0].format("\n".join([case(path, "order"), *cases, case(path, "basket")]))


def found(repo, files):
    repo.commit(files=files)
    return hazards_of(repo, "test-weakened")


def weaken(repo, path, *cases, before=None, after=None):
    repo.commit(files={path: suite(path, case(path, "refund"))} | (before or {}))
    return found(repo, {path: suite(path, *cases)} | (after or {}))


@each_language
def test_a_deleted_test(repo, path):
    (hazard,) = weaken(repo, path)
    assert (hazard.level, hazard.path) == ("elevated", path)
    assert hazard.message.startswith("deletes the test `")
    assert hazard.message.endswith("refund`, though no production code changes")


@each_language
def test_a_skipped_test(repo, path):
    (hazard,) = weaken(repo, path, case(path, "refund").replace(*LANGUAGES[path][3], 1))
    assert hazard.level == "elevated" and hazard.message.startswith("silences the test")
    line = (repo.path / path).read_text().split("\n")[hazard.line - 1]
    assert hazard.message.endswith(f"refund` with `{line.strip()}`")


@each_language
def test_a_dropped_assertion(repo, path):
    (hazard,) = weaken(repo, path, case(path, "refund", ["total"]))
    assert hazard.message.startswith("drops the assertion") and "refund_count" in hazard.message


@each_language
def test_a_test_that_is_commented_out(repo, path):
    mark = "# " if path.endswith((".py", ".rb")) else "// "
    (hazard,) = weaken(repo, path, "".join(mark + line for line in case(path, "refund").splitlines(True)))
    assert hazard.message.startswith("comments out the test")


@each_language
def test_a_test_that_moves_is_no_loss(repo, path):
    other = path.replace("hop", "hed")
    assert not weaken(repo, path, after={other: LANGUAGES[path][0].format(case(path, "refund"))})


@pytest.mark.parametrize(
    ("path", "old", "new", "level", "message"),
    [
        (PY, "    x =", "    return\n    x =", "elevated", "silences the test `test_refund` with `return`"),
        (PY, "def ", "@pytest.mark.skipif(WIN, reason='')\ndef ", "note", "may now skip the test"),
        (PY, "    x =", "    if WIN:\n        pytest.skip()\n    x =", "note", "may now skip the test"),
        (PY, "def test_", "def off_", "elevated", "turns off the test `test_refund`"),
        (JS, "it(", "it.only(", "elevated", "adds `it.only('refund', () => {`, which silences 2 tests"),
        (JS, "()\n    expect", "()\n/*\n    expect(0)*/ //expect", "elevated", "drops the assertion"),
    ],
)
def test_other_ways_to_silence(repo, path, old, new, level, message):
    (hazard,) = weaken(repo, path, case(path, "refund").replace(old, new))
    assert hazard.level == level and hazard.message.startswith(message)


def test_a_skipped_group_is_one_hazard(repo):
    repo.commit(files={JS: suite(JS)})
    (hazard,) = found(repo, {JS: suite(JS).replace("describe", "describe.skip")})
    assert hazard.line == 1 and hazard.message.startswith("silences 2 tests (`order` and 1 more)")


def test_deleted_files_are_one_hazard(repo):
    files = {PY: suite(PY, case(PY, "refund")), JS: suite(JS)}
    repo.commit(files=files | {"shop.py": "a = 1\n"})
    (hazard,) = found(repo, dict.fromkeys(files))
    assert hazard.path == PY and hazard.message == (
        "is deleted with 3 tests (`test_order` and 2 more), along with 2 tests in 1 other file,"
        " though no production code changes"
    )


@pytest.mark.parametrize(
    "text",
    [
        case(PY, "refund").replace("test_refund", "test_money_back"),
        case(PY, "refund").replace("    x =", "    note = 'pytest.skip()'\n    x ="),
        case(PY, "refund") + "@pytest.mark.skip\n" + case(PY, "later"),
        "def test_refund():\n    x = refund()\n    check_sums(x)\n",
        "def test_refund():\n    x = refund()\n    assert (x.refund_total, x.refund_count) == (1, 1)\n",
        "@each('f', ['refund_total', 'refund_count'])\ndef test_sums(f):\n    assert get(refund(), f)\n",
    ],
    ids=["renamed", "string", "new and skipped", "helper", "merged", "parametrised"],
)
def test_a_rewrite_is_no_loss(repo, text):
    assert not weaken(repo, PY, text)


def test_a_test_that_leaves_with_its_code(repo):
    kept = "def order():\n    return 1\n"
    assert not weaken(repo, PY, before={"app.py": kept + "def refund():\n    pass\n"}, after={"app.py": kept})


@pytest.mark.parametrize(("count", "level"), [(1, "note"), (6, "elevated")])
def test_beside_a_change_to_code_it_takes_many_tests(repo, count, level):
    repo.commit(files={PY: suite(PY, *(case(PY, f"refund{n}") for n in range(count))), "app.py": "a = 1\n"})
    (hazard,) = found(repo, {PY: suite(PY), "app.py": "a = 2\n"})
    assert hazard.level == level


def test_a_skip_under_a_preprocessor_condition_is_a_note(repo):
    path = "test/shop.cc"
    skip = "#ifdef QEMU\n  // Slow there.\n  GTEST_SKIP();\n#endif\n  auto"
    (hazard,) = weaken(repo, path, case(path, "refund").replace("  auto", skip))
    assert hazard.level == "note"


def test_a_projects_own_annotation_keeps_a_test(repo):
    path = "src/test/java/ShopTest.java"
    assert not weaken(repo, path, case(path, "refund").replace("@Test", "@BothModes"))


def test_a_file_with_too_many_tests_is_not_compared(repo):
    repo.commit(files={PY: suite(PY, *(case(PY, f"refund{n}") for n in range(MAX_TESTS)))})
    assert not found(repo, {PY: suite(PY)})


def test_a_return_before_local_functions_silences_nothing(repo):
    local = "    return;\n    function later() {}\n  })"
    assert not weaken(repo, JS, case(JS, "refund").replace("  })", local))


def test_a_long_string_hides_no_test():
    path = "src/shop.rs"
    text = 'const A: &str = "a \\\n  https://*.example.com \\\n  /*";\n' + suite(path)
    assert [each.name for each in Suite(path, text.encode()).read_cases()] == [b"is_order", b"is_basket"]


@each_language
def test_any_loss_of_lines_gives_a_place_in_the_file(repo, path):
    rng, lines = random.Random(2), suite(path, case(path, "refund")).splitlines(True)
    for _ in range(4):
        kept = [rng.choice([line] * 6 + ["", "/*\n"]) for line in lines]
        for hazard in found(repo, {path: "".join(kept)}):
            assert 1 <= hazard.line <= len(list(filter(None, kept)))


def test_a_file_that_leaves_with_its_build_script(repo):
    files = {PY: suite(PY), "ci/shop.py": "a = 1\n"}
    repo.commit(files=files)
    assert not found(repo, dict.fromkeys(files))


def test_windows_line_ends_and_a_byte_order_mark():
    text = suite(PY, case(PY, "refund")).encode()
    saved, clean = (
        [(case.name, case.lines, case.body, case.checks, case.skip) for case in Suite(PY, each).read_cases()]
        for each in (b"\xef\xbb\xbf" + text.replace(b"\n", b"\r\n"), text)
    )
    assert saved == clean


@each_language
def test_any_shuffle_of_lines_is_read(path):
    rng, lines = random.Random(1), suite(path, case(path, "refund")).encode().split(b"\n")
    for _ in range(100):
        picked = rng.choices([*lines, b'"""', b"/*", b"\xff", b"#if 0"], k=rng.randrange(20))
        for each in Suite(path, b"\n".join(picked)).read_cases():
            assert 0 <= each.lines.start < each.lines.stop <= len(picked)
            assert each.name and set(each.checks) <= set(each.lines)


def test_its_own_modules_are_production_code(repo):
    folder = "jitpredict/hazards/kinds/test_weakened"
    sources = (Path(jitpredict.__file__).parents[1] / folder).glob("*.py")
    name = repo.commit(files={f"{folder}/{each.name}": each.read_text() for each in sources})
    with open_history(Project(Repository(str(repo.path)))) as history:
        (files,) = history.reader.commits([name])
    assert {file.kind for file in files.files} == {PRODUCTION}


def test_a_deleted_file_is_counted_whole(repo):
    repo.commit(files={PY: suite(PY, case(PY, "refund")), "shop.py": "a = 1\n"})
    (hazard,) = found(repo, {PY: None, "tests/test_other.py": case(PY, "refund")})
    assert hazard.message.startswith("is deleted with 3 tests")


@pytest.mark.parametrize(("name", "count"), [("url_scheme_default", 0), ("port_is_free", 1)])
def test_a_test_that_is_rewritten_under_a_like_name_is_not_lost(repo, name, count):
    old = "\n\ndef test_url_scheme_dflt():\n    assert serve(GET).scheme == HTTP\n"
    repo.commit(files={PY: suite(PY) + old, "shop.py": "a = 1\n"})
    new = f"def test_{name}():\n    reply = launch(conf)\n    self.assertIn(plain, reply)\n"
    assert len(found(repo, {PY: suite(PY), "tests/test_cli.py": new})) == count
