"""How each language's frameworks write tests, assertions, skips and focus marks.

A pattern is matched at the start of a statement's or an annotation's `shape`, in which spaces stand only
between words, a string is `""` and a block is `{}`. What its groups capture is the name.
"""

from typing import NamedTuple

_NEVER = r"(?!)"


class Frameworks(NamedTuple):
    test: str = _NEVER
    mark: str = _NEVER
    """An annotation that makes a function a test."""
    group: str = r"(?:\w+ )*(?:class|object|struct|mod) (\w+)"
    check: str = _NEVER
    """An assertion. This one is looked for anywhere before the statement's first block."""
    skip: str = _NEVER
    """It keeps a test from running, or from failing."""
    skip_if: str = _NEVER
    """The same, on a condition. It is tried first."""
    focus: str = _NEVER
    catches_failure: str = _NEVER
    """A handler that a failed assertion would reach."""
    replaces: str = _NEVER
    """A definition that takes the place of an earlier one of its name."""
    subtest: str = ""
    """Found among the spaced words of any block that holds tests. Empty if a test holds no others."""


_PYTEST = r"(?:@|pytestmark\b.*?)(?:\w+\.)*"
_JS_TEST, _JS_GROUP = "it|test|specify", "describe|context|suite"
JS_LEAD = r"(?:(?:void|await|return) )*"
"""What may stand before a call that gives a promise."""
_JS_OWNER = rf"{JS_LEAD}(?:(?:Deno|QUnit|t|test)\.)?"
_JS_MODES = "only|skip|todo|fixme|fails?|failing|ignore|concurrent|sequential|serial|parallel"
_JS_CALL = rf'(?:\.(?:{_JS_MODES}))*(?:\.(?:each|for|skipIf|runIf|if)\b|\((?:["{{]|[\w.]+,.*(?:=>|function)))'
_JS_ANY = rf"{_JS_OWNER}(?:{_JS_TEST}|{_JS_GROUP}|module)"
_JS_OPTION = rf'{_JS_ANY}\((?:"",)?\{{(?:[^{{}}]*,)?'
_GINKGO_TEST, _GINKGO_GROUP = "It|Specify|Entry", "Describe|Context|When|DescribeTable"
_GINKGO = rf"(?:{_GINKGO_TEST}|{_GINKGO_GROUP})\("
_RSPEC_TEST, _RSPEC_GROUP = "it|specify|scenario|example|test", "describe|context|feature"
_RSPEC = rf"(?:{_RSPEC_TEST}|{_RSPEC_GROUP})\b"
_PEST = r"(?:it|test|describe)\(.*\)->"
_AT = r"@(?:\w+\.)*"
_ATTRIBUTE = r"\[(?:.*,)?(?:\w+\.)*"

_JVM = Frameworks(
    test=r'public void (test\w*)\(\)|x?(?:test|it|should|[tT]hen)\(""\)[{.]|""(?:\{|\.config)',
    mark=_AT + r"(?:Test|ParameterizedTest|RepeatedTest|TestFactory|TestTemplate)\b",
    group=r'(?:\w+ )*(?:class|object) (\w+)|x?(?:describe|context|[gG]iven)\(""\)\{',
    check=r"\b(?:assert|verify|expect)\w*[({<]|^assert\b|\bshould(?:[A-Z]\w*| )|\.andExpect\(",
    skip=_AT + r"(?:Ignore|Disabled)\b|(?:@Test|.*\.config)\(.*enabled=false|throw new SkipException"
    r"|x(?:test|it|should|describe|context|given|then)\(|(?:\w+\.)*assume(?:True\(false|False\(true)\b"
    r"|Assumptions\.abort\(",
    skip_if=_AT + r"(?:Disabled|Enabled)(?:On|If|For|In)|@Test\(expected"
    r"|(?:\w+\.)*assume(?:True|False|That)\((?!false\b|true\b)",
    catches_failure=r".*\b(?:Throwable|Error|Assertion\w*Error)\b",
)
FRAMEWORKS = {
    "python": Frameworks(
        test=r"(?:async )?def (test\w*)",
        check=r"^assert\b|\bassert\w*\(|\b(?:raises|warns|deprecated_call)\(",
        skip=_PYTEST + r"(?:skip|xfail|expectedFailure|skip[iI]f|skipUnless)\b|__test__=False"
        r"|(?:pytest\.(?:skip|xfail)|self\.skipTest)\(|raise (?:\w+\.)*SkipTest",
        skip_if=_PYTEST + r"(?:skip[iI]f\((?!True\b|1[,)])|skipUnless\((?!False\b)"
        r'|xfail\((?!reason|strict|raises|run|True|[)"]))|(?:\w+=)?pytest\.importorskip',
        catches_failure=r"except$|.*\b(?:(?:Base)?Exception|AssertionError)\b",
        replaces=r"(?:async )?def |class ",
    ),
    "javascript": Frameworks(
        test=rf"{_JS_OWNER}[xf]?(?:{_JS_TEST}){_JS_CALL}",
        group=rf"{_JS_OWNER}[xf]?(?:{_JS_GROUP}|module){_JS_CALL}",
        check=r"\b(?:expect|assert)\w*[(.<]|\.should\b|\bt\.(?:is|not|ok|true|false|same|\w*[eE]qual|throws)",
        skip=rf"{JS_LEAD}x(?:{_JS_TEST}|{_JS_GROUP})\b"
        rf"|{_JS_ANY}(?:\.\w+)*\.(?:skip|todo|fixme|fails?|failing|ignore)\b"
        rf'|{_JS_OPTION}(?:skip|todo|ignore|fails):(?:true|"")|pending\('
        rf"|{JS_LEAD}(?:this|t|ctx|context)\.(?:skip|todo)\("
        rf"|{_JS_ANY}\.(?:skipIf\(true|runIf\(false)\)",
        skip_if=rf"{_JS_ANY}\.(?:skipIf|runIf|if)\((?!true\)|false\))"
        rf'|test\.(?:skip|fixme|fail)\((?!true\b|[")])|{_JS_OPTION}(?:skip|ignore):(?!true|false|")',
        focus=rf"{JS_LEAD}f(?:it|describe)\b|{_JS_ANY}(?:\.\w+)*\.only\b|{_JS_OPTION}only:true",
        catches_failure=r"catch",
        subtest=rf"(?:{_JS_TEST}|{_JS_GROUP}|module) [.(]",
    ),
    "go": Frameworks(
        test=r"func(?: |\([^()]*\))((?:Test(?!Main\b)|Fuzz)\w*)\("
        rf'|\w+\.Run\("",func|[XPF]?(?:{_GINKGO_TEST})\("',
        group=rf"(?:var _=)?[XPF]?(?:{_GINKGO_GROUP})\(",
        check=r"\b(?:assert|require|expect)\w*[.(]|\b(?:Expect|Eventually)\("
        r"|^(?:s|suite|is|qt|c)\.(?:Assert|Require|Equal|True|False|No|Nil|Len|Contains|Error)",
        skip=rf"(?:\w+(?:\.T\(\))?\.)?Skip(?:f|Now)?\(|(?:var _=)?(?:[XP]{_GINKGO}|{_GINKGO}.*,Pending[,)])",
        focus=rf"(?:var _=)?(?:F{_GINKGO}|{_GINKGO}.*,Focus[,)])",
        subtest=rf"(?:Run|{_GINKGO_TEST}|{_GINKGO_GROUP}) \(",
    ),
    "java": _JVM,
    "kotlin": _JVM,
    "csharp": Frameworks(
        mark=_ATTRIBUTE + r"(?:\w*Fact|\w*Theory|Test|TestCase|TestCaseSource|(?:Data)?TestMethod)\b",
        check=r"\b\w*Assert\w*[.(]|\.Should\w*[(<]|\bVerify\w*\(|\.(?:DidNot)?Received?\(",
        skip=r"\[.*\b(?:Skip=|Ignore\b|Explicit\b(?!=false))|Assert\.(?:Ignore|Inconclusive|Skip|Pass)\(",
        skip_if=r"Skip\.If|Assert\.Skip(?:When|Unless)|Assume\.That|\[.*\bSkip(?:When|Unless)=",
        catches_failure=r"catch$|.*\b(?:Assert\w*|Xunit)?Exception\b",
    ),
    "rust": Frameworks(
        mark=r"#\[(?:\w+::)*(?:test|rstest|test_case|wasm_bindgen_test)\b",
        check=r"\b(?:debug_|prop_)?assert\w*[!(]",
        skip=r"#\[(?:ignore\b|cfg\((?:any\(\)|false|FALSE)\))",
        skip_if=r"#\[(?:cfg_attr\(.*\bignore\b|should_panic)",
    ),
    "ruby": Frameworks(
        test=rf'def (test_\w*)|[xf]?(?:{_RSPEC_TEST})(?:\(?"| do\b|$)|(?:skip|pending|focus)"".*do$',
        group=rf"class ([\w:]+)|(?:RSpec\.)?[xf]?(?:{_RSPEC_GROUP}|shared_examples\w*)\b(?![.=])",
        check=r"^(?:assert|refute)|\bexpect(?:\(|$| do)|\bis_expected\b|\.(?:must|wont)_|\bshould(?:_not)?\b",
        skip=rf'(?:RSpec\.)?(?:x{_RSPEC}|{_RSPEC}.*,(?::(?:skip|pending)\b|(?:skip|pending):(?:true|")))'
        r'|(?:skip|pending|omit)(?:$|[("])',
        skip_if=r"(?:skip|pending|omit)\b(?![=.]).*\b(?:if|unless)\b",
        focus=rf'(?:RSpec\.)?(?:f{_RSPEC}|{_RSPEC}.*,(?::focus\b|focus:true))|focus"".*do$',
        catches_failure=r".*\b(?:Exception|Assertion|ExpectationNotMetError)\b",
        replaces=r"def ",
    ),
    "php": Frameworks(
        test=r'(?:\w+ )*function (test\w*)|(?:it|test)\("',
        mark=r"#\[(?:[\w\\]+\\)?Test\]",
        group=r'(?:\w+ )*class (\w+)|describe\("',
        check=r"\b(?:assert|expect)\w*\(",
        skip=rf"(?:\$this->|self::|static::)markTest(?:Skipped|Incomplete)\(|{_PEST}(?:skip|todo)\(",
        skip_if=rf'#\[Requires|{_PEST}skip(?:On\w+\(|\((?!true\b|[")]))',
        focus=rf"{_PEST}only\(",
        catches_failure=r".*\b(?:Exception|Throwable|AssertionFailedError|ExpectationFailedException)\b",
    ),
    "swift": Frameworks(
        test=r'(?:\w+ )*func (test\w*)\(\)|[xf]?it\("',
        mark=r"@Test\b",
        group=r'(?:\w+ )*(?:class|struct|extension) (\w+)|[xf]?(?:describe|context)\("',
        check=r"\bXCT(?:Assert\w*|Unwrap)\(|#(?:expect|require)\(|\b(?:expect|assert\w*)[({]",
        skip=r"throw XCTSkip\(|try XCTSkip(?:If|Unless)\(|XCTExpectFailure\(|withKnownIssue\b"
        r"|@(?:Test|Suite)\(.*\.disabled\(|x(?:it|describe|context)\(",
        skip_if=r"try XCTSkip(?:If\((?!true\b)|Unless\((?!false\b))|@(?:Test|Suite)\(.*abled\(if:",
        focus=r"f(?:it|describe|context)\(",
    ),
    "c": Frameworks(
        test=r"(?:TYPED_)?TEST(?:_[FP])?\((?:DISABLED_)?(\w+),(?:DISABLED_)?(\w+)\)"
        r"|(?:START_TEST|TEST|TEST_IMPL|BOOST_\w+_TEST_CASE)\((\w+)|(?:TEST_CASE\w*|SCENARIO)\("
        r"|(?:static )?(?:void|int) (test_?\w+)\((?:void(?:\*\*\w+)?)?\)\{",
        group=r"TEST_SUITE\(",
        check=r"\b(?:\w*(?:ASSERT|EXPECT|REQUIRE|CHECK)\w*|\w*assert\w*|fail_(?:unless|if)|QCOMPARE|QVERIFY)\(",
        skip=r"(?:GTEST_SKIP|Q?SKIP|RETURN_SKIP|TEST_IGNORE\w*|skip)\(|\w*TEST\w*\((?:\w+,)?DISABLED_"
        r"|(?:\w*TEST_\w+|SCENARIO)\(.*(?:\[(?:\.|!hide|!mayfail|!shouldfail)|::(?:skip|disabled|may_fail)\()",
    ),
    "elixir": Frameworks(
        test=r'(?:test|property)\(?"',
        group=r'defmodule ([\w.]+)|describe\(?"',
        check=r"^(?:assert|refute)",
        skip=r'@(?:module|describe)?tag(?::(?:skip|pending)\b| skip:(?:true|"))',
        skip_if=r'@(?:module|describe)?tag skip:(?!true|false|")',
    ),
}
"""By the language's family."""
