import random
from pathlib import Path

import pytest
from hazarding import hazards_of

import jitpredict
from jitpredict.git.repository import Repository
from jitpredict.hazards.kinds.test_weakened import suite as reading
from jitpredict.history.opening import open_history
from jitpredict.project import Project
from jitpredict.source.kinds import PRODUCTION
from jitpredict.source.source import Source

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
    "Tests/ShopTests.swift": (
        "final class ShopTests: XCTestCase {{\n{}}}\n",
        "  func test_NAME() throws {\n    let x = NAME()\nCHECKS  }\n",
        "    XCTAssertEqual(x.FIELD, 1)\n",
        ("    let", '    throw XCTSkip("slow")\n    let'),
    ),
    "test/shop_test.exs": (
        "defmodule ShopTest do\n{}end\n",
        '  test "NAME" do\n    x = NAME()\nCHECKS  end\n',
        "    assert x.FIELD == 1\n",
        ("  test", "  @tag :skip\n  test"),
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


def read(path, text):
    return reading.tests_of(Source.of_text(path, text))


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
    mark = hazard.message.partition("refund` with `")[2].partition("`")[0]
    assert mark and mark in line


@each_language
def test_a_dropped_assertion(repo, path):
    (hazard,) = weaken(repo, path, case(path, "refund", ["total"]))
    assert hazard.message.count("refund`, drops `") == 1 and "refund_count" in hazard.message


@each_language
def test_a_test_that_is_commented_out(repo, path):
    mark = "# " if path.endswith((".py", ".rb", ".exs")) else "// "
    (hazard,) = weaken(repo, path, "".join(mark + line for line in case(path, "refund").splitlines(True)))
    assert hazard.message.startswith("comments out the test")


@each_language
def test_a_test_that_moves_is_no_loss(repo, path):
    other = path.replace("hop", "hed")
    assert not weaken(repo, path, after={other: LANGUAGES[path][0].format(case(path, "refund"))})


@pytest.mark.parametrize(
    ("path", "old", "new", "level", "message"),
    [
        (PY, "    x =", "    return\n    x =", "elevated", "in `test_refund`, puts `assert x.refund_total"),
        (PY, "def ", "@pytest.mark.skipif(WIN, reason='')\ndef ", "note", "may now silence the test"),
        (PY, "    x =", "    if WIN:\n        pytest.skip()\n    x =", "note", "may now silence the test"),
        (PY, "def test_", "def off_", "elevated", "no longer declares the test `test_refund`"),
        (JS, "it(", "it.only(", "high", "focuses the test `refund` with `it.only('refund'"),
        (JS, "()\n    expect", "()\n/*\n    expect(0)*/ //expect", "elevated", "in `refund`, "),
    ],
)
def test_other_ways_to_silence(repo, path, old, new, level, message):
    (hazard,) = weaken(repo, path, case(path, "refund").replace(old, new))
    assert hazard.level == level and hazard.message.startswith(message)


def test_a_skipped_group_is_one_hazard(repo):
    repo.commit(files={JS: suite(JS)})
    (hazard,) = found(repo, {JS: suite(JS).replace("describe", "describe.skip")})
    assert hazard.line == 1 and hazard.message.startswith("silences 2 tests (`order` and 1 more)")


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


@pytest.mark.parametrize(("count", "level"), [(1, "note"), (6, "note")])
def test_beside_a_change_to_code_it_is_a_note(repo, count, level):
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


def test_a_return_before_local_functions_silences_nothing(repo):
    local = "    return;\n    function later() {}\n  })"
    assert not weaken(repo, JS, case(JS, "refund").replace("  })", local))


def test_a_long_string_hides_no_test():
    path = "src/shop.rs"
    text = 'const A: &str = "a \\\n  https://*.example.com \\\n  /*";\n' + suite(path)
    assert [each.name for each in read(path, text.encode())] == ["is_order", "is_basket"]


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
        [(case.name, case.lines, len(case.assertions)) for case in read(PY, each)]
        for each in (b"\xef\xbb\xbf" + text.replace(b"\n", b"\r\n"), text)
    )
    assert saved == clean


@each_language
def test_any_shuffle_of_lines_is_read(path):
    rng, lines = random.Random(1), suite(path, case(path, "refund")).encode().split(b"\n")
    for _ in range(100):
        picked = rng.choices([*lines, b'"""', b"/*", b"\xff", b"#if 0"], k=rng.randrange(20))
        for each in read(path, b"\n".join(picked)):
            assert 0 <= each.lines.start < each.lines.stop <= len(picked)
            assert each.name and all(check.span.lines.start in each.lines for check in each.assertions)


def test_its_own_modules_are_production_code(repo):
    folder = "jitpredict/hazards/kinds/test_weakened"
    sources = (Path(jitpredict.__file__).parents[1] / folder).glob("*.py")
    name = repo.commit(files={f"{folder}/{each.name}": each.read_text() for each in sources})
    with open_history(Project(Repository(str(repo.path)))) as history:
        (files,) = history.reader.commits([name])
    assert {file.kind for file in files.files} == {PRODUCTION}


def test_a_deleted_file_counts_the_tests_that_do_not_move(repo):
    repo.commit(files={PY: suite(PY, case(PY, "refund")), "shop.py": "a = 1\n"})
    (hazard,) = found(repo, {PY: None, "tests/test_other.py": case(PY, "refund")})
    assert hazard.message.startswith("deletes 2 tests (`test_order` and 1 more)")


GO, JAVA, KT, C, CS, RB, PHP, RS, SWIFT, EX = list(LANGUAGES)[2:]


def with_check(path, check):
    return LANGUAGES[path][1].replace("CHECKS", f"    {check}\n").replace("NAME", "refund")


def rewrite(repo, path, old, new):
    repo.commit(files={path: suite(path, with_check(path, old))})
    return found(repo, {path: suite(path, with_check(path, new))})


def test_deleting_a_test_beside_a_new_one_is_a_note(repo):
    new = "def test_port_is_free():\n    assert launch(conf).port\n"
    assert [hazard.level for hazard in weaken(repo, PY, new)] == ["note"]


@pytest.mark.parametrize(
    ("path", "old", "new", "verb"),
    [
        (PY, "assert x.a == 3", "assert x.a is not None", "loosens"),
        (PY, "assert x.a == 3", "assert x.a", "loosens"),
        (PY, "assert x.a == 3", "assert x.a >= 0", "loosens"),
        (PY, "assert x.a == 3 and x.b", "assert x.a == 3", "loosens"),
        (PY, "assert x == approx(3, abs=0.01)", "assert x == approx(3, abs=0.5)", "loosens"),
        (PY, "with pytest.raises(KeyError): x()", "with pytest.raises(Exception): x()", "loosens"),
        (PY, "x.assert_called_once_with(1)", "x.assert_called()", "loosens"),
        (PY, "assert x.a == 3", "assert True", "makes"),
        (PY, "assert x.a == 3", "assert x.a == x.a", "makes"),
        (PY, "assert x.a == 3", "assert x.a == 3 or True", "makes"),
        (PY, "assert x.a == 3", "print(x.a)", "drops"),
        (PY, "assert x.a == 3", "pass  # assert x.a == 3", "drops"),
        (PY, "assert x.a == 3", "# assert x.a == 3", "comments out"),
        (PY, "assert x.a", "try:\n        assert x.a\n    except AssertionError:\n        pass", "puts"),
        (PY, "assert x.a", "if False:\n        assert x.a", "puts"),
        (JS, "expect(x).toBe(3)", "expect(x).toBeDefined()", "loosens"),
        (JS, "expect(x).toBe(true)", "expect(x).toBeDefined()", "loosens"),
        (JS, "expect(x).toEqual({a: 1})", "expect(x).toEqual(expect.anything())", "loosens"),
        (JS, "expect(x).toThrow('no')", "expect(x).toThrow()", "loosens"),
        (JS, "expect(x).toBe(3)", "expect(true).toBe(true)", "makes"),
        (JS, "expect(x).toBe(3)", "try { expect(x).toBe(3) } catch {}", "puts"),
        (GO, "assert.Equal(t, 3, x)", "assert.NotNil(t, x)", "loosens"),
        (GO, "if x != 3 { t.Fatal(x) }", "if x < 0 { t.Fatal(x) }", "loosens"),
        (GO, "if x != 3 { t.Fatal(x) }", "if x != 3 { t.Log(x) }", "drops"),
        (JAVA, "assertEquals(3, x);", "assertNotNull(x);", "loosens"),
        (JAVA, "assertEquals(3, x);", "try { assertEquals(3, x); } catch (Throwable e) {}", "puts"),
        (KT, "x shouldBe 3", "x shouldNotBe null", "loosens"),
        (C, "EXPECT_EQ(3, x);", "EXPECT_TRUE(true);", "makes"),
        (CS, "Assert.Equal(3, x);", "Assert.Equal(x, x);", "makes"),
        (RB, "expect(x).to eq 3", "expect(x).to be_truthy", "loosens"),
        (PHP, "$this->assertSame(3, $x);", "$this->assertNotNull($x);", "loosens"),
        (PHP, "assertSame(3, $x);", "try { assertSame(3, $x); } catch (\\Throwable $e) {}", "puts"),
        (RB, "expect(x).to eq 3", "expect(x).not_to be_nil", "loosens"),
        (RS, "assert_eq!(x, 3);", "    assert!(x > 0);", "loosens"),
        (RS, "assert_eq!(x, 3);", "return;\n    assert_eq!(x, 3);", "puts"),
        (SWIFT, "#expect(x == 3)", "#expect(true)", "makes"),
        (EX, "assert x == 3", "assert x != nil", "loosens"),
    ],
)
def test_an_assertion_that_checks_less(repo, path, old, new, verb):
    (hazard,) = rewrite(repo, path, old, new)
    assert hazard.level == "elevated" and f"refund`, {verb} `" in hazard.message


@pytest.mark.parametrize(
    ("path", "old", "new"),
    [
        (PY, "self.assertEqual(x, 3)", "assert x == 3"),
        (PY, "assert x == True", "assert x"),
        (PY, "assert x", "try:\n        assert x\n    except KeyError:\n        pass"),
        (JS, "expect(x).not.toThrow()", "expect(() => x).toThrow()"),
        (JAVA, "Assertions.assertThrows(E.class, () -> f(x));", "assertThrows(E.class, () -> f());"),
        (JAVA, "try { f(); } catch (E e) { fail(e); }", "f();"),
        (PY, "assert x == [1]", "assert [each.value for each in x] == [1]"),
        (PY, "assert x", "assert x == 3"),
        (PY, "assert x", "try:\n        assert x\n    except Exception:\n        raise"),
        (JS, "expect(x.length).toBe(3)", "expect(x).toHaveLength(3)"),
        (GO, "if x != 3 { t.Fatal(x) }", "require.Equal(t, 3, x)"),
        (JAVA, "assertTrue(x > 3);", "assertThat(x).isGreaterThan(3);"),
    ],
)
def test_another_spelling_checks_as_much(repo, path, old, new):
    assert not rewrite(repo, path, old, new)


def test_another_expected_value_is_a_note(repo):
    (hazard,) = rewrite(repo, PY, "assert x == 3", "assert x == 4")
    assert hazard.level == "note" and "changes `assert x == 3` to `assert x == 4`" in hazard.message


@pytest.mark.parametrize(
    ("path", "text", "effect"),
    [
        (PY, "pytestmark = [slow, pytest.mark.skip]\ndef test_a(): pass", "skip"),
        (PY, "class T:\n  def setUp(self):\n    self.skipTest('')\n  def test_a(self): pass", "skip"),
        (JS, "test('a', { only: true }, () => {})", "focus"),
        (JS, "test.only.each([{b: 1}])('a', () => {})", "focus"),
        (JS, "test.describe.only('g', () => { test('a', () => {}) })", "focus"),
        (JS, "Deno.test({ name: 'a', ignore: true, fn() {} })", "skip"),
        (JS, "test('a', () => { test.skip(isMobile, 'no') })", "may skip"),
        (GO, 'var _ = FDescribe("g", func() { It("a", func() {}) })', "focus"),
        (GO, "//go:build ignore\nfunc Test_a(t *testing.T) {}", "skip"),
        (JAVA, "class T { @Test(enabled = false) void a() {} }", "skip"),
        (KT, 'class T : FunSpec({ xtest("a") { } })', "skip"),
        (C, 'TEST_CASE("a", "[.]") {}', "skip"),
        (CS, 'class T { [Test, Ignore("")] void a() {} }', "skip"),
        (RB, 'it "a", :focus do\n  b\nend', "focus"),
        (PHP, "<?php\nit('a', function () {})->skip();", "skip"),
        (SWIFT, "@Test(.disabled()) func a() {}", "skip"),
        (EX, 'defmodule T do\n  @moduletag :skip\n  test "a" do\n  end\nend', "skip"),
    ],
)
def test_each_frameworks_marks(path, text, effect):
    (test,) = read(path, text.encode())
    assert test.name.rpartition("_")[2] == "a"
    assert [switch.effect for switch in test.switches] == [effect]


def test_a_second_test_of_the_same_name(repo):
    (hazard,) = weaken(repo, PY, case(PY, "refund"), case(PY, "refund", ["tax"]))
    assert hazard.level == "elevated" and hazard.message.startswith("defines `test_refund` again")


def test_the_fix_that_a_test_came_with_is_named(repo):
    repo.commit(files={PY: suite(PY), "shop.py": "a = 1\n"})
    files = {PY: suite(PY) + case(PY, "refund"), "shop.py": "a = 2\n"}
    fix = repo.commit(message="Fix a crash on refunds", files=files)
    (hazard,) = found(repo, {PY: suite(PY)})
    assert hazard.commits == (fix,)
    assert hazard.message.endswith(f'it came with the fix {fix[:7]} "Fix a crash on refunds"')


def test_an_assertion_in_a_helper_counts(repo):
    helper = "def check(x):\n    assert x.a == 3\n"
    repo.commit(files={PY: suite(PY) + helper})
    (hazard,) = found(repo, {PY: suite(PY) + helper.replace("== 3", "is not None")})
    assert hazard.message.startswith("in `check`, loosens")


def test_a_new_name_hides_no_loss(repo):
    fields = ["total", "count", "tax"]
    repo.commit(files={PY: suite(PY, case(PY, "refund", fields))})
    renamed = case(PY, "refund", fields[:2]).replace("test_refund", "test_money_back")
    (hazard,) = found(repo, {PY: suite(PY, renamed)})
    assert hazard.message.startswith("in `test_money_back`, drops `assert x.refund_tax == 1`")


def test_one_of_two_like_assertions_is_switched_off(repo):
    (hazard,) = rewrite(repo, PY, "assert x\n    assert x", "assert x\n    return\n    assert x")
    assert "puts `assert x` behind `return`" in hazard.message


def test_assertions_that_are_all_respelled_keep_their_partners(repo):
    old = "assert x['a'] is not None\n    assert x['a'] == 3"
    assert not rewrite(repo, PY, old, old.replace("['a']", ".a"))


def test_a_test_that_is_written_anew_for_new_code_is_no_loss(repo):
    new = "def test_port_is_free():\n    assert launch(conf).port\n"
    assert not weaken(repo, PY, new, before={"app.py": "a = 1\n"}, after={"app.py": "a = 2\n"})


def test_long_assertions_are_quoted_where_they_differ(repo):
    start = "assert x.the_price_of_the_whole_basket_with_tax_and_postage_in_cents "
    (hazard,) = rewrite(repo, PY, start + "== 3", start + "> 0")
    assert "in_cents == 3` to `..." in hazard.message


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("assert 'a' in names(x)", "assert 'a' not in names(x)"),
        ("assertThat(api.load().get()).isEqualTo('foo')", "assertThat(api.load()).contains('foo')"),
        ("assertEquals(size(path), parse(text))", "assertThat(path).exists(limit)"),
    ],
)
def test_an_assertion_that_says_something_else_is_not_called_looser(repo, old, new):
    for line in (old, new):
        repo.commit("Work", {"tests/test_a.py": f"def test_a():\n    {line}\n"})
    assert [each.message for each in hazards_of(repo) if "loosens" in each.message] == []


@pytest.mark.parametrize("lead", ["void", "await", "return", "return await"])
@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("it('refund'", "it.only('refund'", "focuses the test `refund`"),
        ("it('refund'", "fit('refund'", "focuses the test `refund`"),
        ("describe(", "describe.only(", "focuses 2 tests"),
        ("it('refund'", "it.skip('refund'", "silences the test `refund`"),
        ("it('refund'", "xit('refund'", "silences the test `refund`"),
        (case(JS, "refund").strip(), "0", "deletes the test `refund`"),
    ],
)
def test_a_test_may_be_written_as_a_promise(repo, lead, old, new, said):
    before = f"{lead} describe(shop.name, () => {{\n"
    before += "".join(f"  {lead} {case(JS, name).lstrip()}" for name in ("order", "refund")) + "})\n"
    repo.commit(files={JS: before})
    (hazard,) = found(repo, {JS: before.replace(old, new).replace(f"  {lead} 0\n", "")})
    assert hazard.level != "note" and hazard.message.startswith(said)


@pytest.mark.parametrize(
    ("message", "level"),
    [
        ("test(docs): drop the page sync test its file outlived (#38)", "note"),
        ("test: drop misleading mutual-exclusivity tests (#33)", "note"),
        ("Tidy\n\nThis removes a redundant test.", "note"),
        ("Delete obsolete specs", "note"),
        ("Remove sleeps from tests", "elevated"),
        ("Drop the test helper", "elevated"),
        ("Remove a sleep and fix tests", "elevated"),
        ("Tidy, but do not remove any tests", "elevated"),
        ("Don't run tests twice", "elevated"),
    ],
)
def test_a_message_may_say_that_it_removes_tests(repo, message, level):
    repo.commit("Start", {PY: case(PY, "order") + case(PY, "refund")})
    repo.commit(message, {PY: case(PY, "order")})
    assert [hazard.level for hazard in hazards_of(repo, "test-weakened")] == [level]


@pytest.mark.parametrize(("old", "new"), [("def ", "@pytest.mark.skip\ndef "), (" == 1", "")])
def test_removing_tests_announces_no_skip_and_no_looser_assertion(repo, old, new):
    repo.commit("Start", {PY: case(PY, "order")})
    repo.commit("Remove old tests", {PY: case(PY, "order").replace(old, new)})
    assert [hazard.level for hazard in hazards_of(repo, "test-weakened")] == ["elevated"]
