"""How each language's frameworks write tests, assertions and skips.

The patterns see code without comments, in which each string is `""`.
"""

from typing import NamedTuple

from jitpredict.source.languages import extension

_NEVER = rb"(?!)"


class Frameworks(NamedTuple):
    head: bytes
    """At the start of the line that opens a test, or of the annotation that makes it one."""
    check: bytes
    """In a line that asserts something."""
    skip: bytes = _NEVER
    """At the start of an annotation, an opening line or a statement, if it keeps a test from counting."""
    skip_if: bytes = _NEVER
    """The same, on a condition. It is tried first."""
    group: bytes = _NEVER
    """At the start of the line that opens a class or block of tests."""
    focus: bytes = _NEVER
    """At the start of an opening line, if only the tests so marked are run."""
    annotations: tuple[bytes, ...] = ()
    """What an annotation begins with."""


_CLASS = rb"(?:\w+ )*(?:class|object) "
_PYTEST = rb"(?:@|pytestmark *= *\[?)(?:\w+\.)*"

_PYTHON = Frameworks(
    head=rb"(?:async )?def test",
    check=rb"^\s*assert\b|\bassert_?\w*\(|\.(?:raises|warns|fail|deprecated_call)\(",
    skip=_PYTEST + rb"(?:skip|xfail|expectedFailure)\b|(?:pytest\.(?:skip|xfail)|self\.skipTest)\("
    rb"|raise (?:\w+\.)?SkipTest|__test__ *= *False",
    skip_if=_PYTEST
    + rb"(?:(?:skipif|skipIf|skipUnless)\((?!True\b)|xfail\((?!\s*(?:reason|strict|raises|\))))",
    group=_CLASS,
    annotations=(b"@",),
)
_JAVASCRIPT = Frameworks(
    head=rb"(?:await )?(?:[xf]?(?:it|test|specify)|(?:Deno|QUnit|t)\.test)"
    rb"(?:\.(?:only|skip|todo|fixme|fails?|failing|each|for|concurrent|serial|skipIf|runIf))*(?:\((?=\s*(?:$|\S))|\"\")",
    check=rb"\b(?:expect\w*|assert\w*)\s*[(.<]|\.should\b|\bt\.(?:is|not|ok|true|false|\w*[eE]qual|throws\w*)\(",
    skip=rb"x(?:it|test|specify|describe|context)\b|(?:this|t|ctx)\.skip\(|pending\("
    rb"|(?:it|test|specify|describe|context|suite|QUnit)(?:\.\w+)*\.(?:skip|todo|fixme|fails?|failing)\b",
    skip_if=rb"[\w.]+\.(?:skipIf|runIf)\(|test\.(?:skip|fixme)\((?!\"\"|\)|$)",
    group=rb"(?:test\.)?[xf]?(?:describe|context|suite)\b[.(]",
    focus=rb"f(?:it|describe)\(|\w+(?:\.\w+)*\.only\b",
)
_GO = Frameworks(
    head=rb"func (?:\([^()]*\) )?(?:Test(?!Main\b)|Fuzz)|(?:\w+\.Run|[XPF]?It)\(\"\", func",
    check=rb"\b(?:assert|require|is|qt)\w*[.(]|\b[tbs]\.(?:Error|Fatal|Fail|Assert|Require|Equal)|\bExpect\(",
    skip=rb"\w+(?:\.T\(\))?\.Skip(?:f|Now)?\(|Skip\(|[XP](?:It|Describe|Context)\(",
    group=rb"(?:var _ = )?[XPF]?(?:Describe|Context)\(",
    focus=rb"(?:var _ = )?F(?:It|Describe|Context)\(",
)
_JVM = Frameworks(
    head=rb"(?:@\w+ )*@(?:[\w.]+\.)?(?:Test|ParameterizedTest|RepeatedTest|TestFactory|TestTemplate)\b"
    rb"|public void test\w*\(\)|x?(?:test|it|should)\(\"\"\) \{",
    check=rb"\b(?:assert\w*|verify\w*|fail|expect\w*)\s*[({<]|^\s*assert |\bshould[A-Z]\w*",
    skip=rb"(?:@\w+ )*@(?:[\w.]+\.)?(?:Ignore|Disabled)\b|@Test\(.*enabled *= *false|x(?:test|it|should)\("
    rb"|(?:\w+\.)?assume(?:True\(false|False\(true)\b",
    skip_if=rb"@(?:Disabled|Enabled)(?:On|If|For|In)|(?:\w+\.)?assume(?:True|False)\((?!false\b|true\b)",
    group=_CLASS,
    annotations=(b"@",),
)
_C = Frameworks(
    head=rb"(?:(?:TYPED_|START_)?TEST(?:_[FP]|_IMPL|_CASE\w*)?|BOOST_\w+_TEST_CASE|SCENARIO) ?\("
    rb"|(?:static )?(?:void|int) test_?\w+\((?:void(?: ?\*\* ?\w+)?)?\)(?!;)",
    check=rb"\b(?:\w*(?:ASSERT|EXPECT|REQUIRE|CHECK)\w*|\w*assert\w*|fail_(?:unless|if))\s*\(",
    skip=rb"(?:GTEST_SKIP|SKIP|RETURN_SKIP|TEST_IGNORE\w*|skip)\(|\w+\(.*\bDISABLED_",
)
_CSHARP = Frameworks(
    head=rb"\[(?:.*, *)?(?:\w*Fact|\w*Theory|Test|TestCase|TestCaseSource|(?:Data)?TestMethod)\b",
    check=rb"\b\w*Assert\w*[.(]|\.Should\w*[(<]|\.Verify\w*\(|\.Received\(",
    skip=rb"\[.*\b(?:Skip *=|Ignore\b|Explicit\b)|Assert\.(?:Ignore|Inconclusive|Skip)\(",
    skip_if=rb"Skip\.If|Assert\.Skip(?:When|Unless)",
    group=_CLASS,
    annotations=(b"[",),
)
_RUBY = Frameworks(
    head=rb"def test_|[xf]?(?:it|specify|scenario|test)(?:[ (]+\"\"| do\b| \{)",
    check=rb"\b(?:assert|refute)\w*\b|\bexpect\s*[({]|\bis_expected\b|\.(?:must|wont)\w*|\bshould(?:_not)?\b",
    skip=rb"x(?:it|specify|scenario|describe|context)\b|(?:skip|pending|omit)\b(?! *[=.])"
    rb"|.*\"\", *(?::(?:skip|pending)\b|(?:skip|pending):).* do\b",
    skip_if=rb"(?:skip|pending|omit)\b.*\b(?:if|unless)\b",
    group=rb"class |(?:RSpec\.)?[xf]?(?:describe|context|feature)\b",
    focus=rb"f(?:it|describe|context)\b|.*, *(?::focus\b|focus: true)",
)
_PHP = Frameworks(
    head=rb"(?:\w+ )*function test|#\[(?:[\w\\]+\\)?Test\]|(?:it|test)\(\"\"",
    check=rb"\b(?:assert|expect)\w*\(|(?:->|::)fail\(",
    skip=rb"(?:\$this->|self::|static::)markTest(?:Skipped|Incomplete)\(|\}\)->(?:skip|todo)\(",
    skip_if=rb"#\[Requires",
    group=_CLASS + rb"|describe\(",
    annotations=(b"#[",),
)
_RUST = Frameworks(
    head=rb"#\[(?:\w+::)*(?:test|rstest|test_case|wasm_bindgen_test)\b|\w*test!\(",
    check=rb"\b(?:assert\w*|eq\w*)!|\bassert_\w+\(",
    skip=rb"#\[ignore\b",
    skip_if=rb"#\[cfg_attr\(.*\bignore\b",
    annotations=(b"#[",),
)

_BY_EXTENSION = {
    name: frameworks
    for names, frameworks in (
        ("py", _PYTHON),
        ("js jsx mjs cjs ts tsx mts cts", _JAVASCRIPT),
        ("go", _GO),
        ("java kt", _JVM),
        ("c cc cpp cxx", _C),
        ("cs", _CSHARP),
        ("rb", _RUBY),
        ("php", _PHP),
        ("rs", _RUST),
    )
    for name in names.split()
}


def frameworks_of(path: str) -> Frameworks | None:
    return _BY_EXTENSION.get(extension(path))
