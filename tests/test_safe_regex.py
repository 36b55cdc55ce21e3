import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from jitpredict.errors import JitError
from jitpredict.regex_syntax import parse, width
from jitpredict.safe_regex import check_patterns, clip


@pytest.mark.parametrize(
    "pattern",
    [
        r"^\[\w+\]\s*fix(es|ed)?\s+#\d+",
        r"fix.*bug.*#\d+",
        r".*fix.*",
        r"^(\w+/)+bug:",
        r"\b(fix|fixes|fixed|bug|bugfix)\b(?!.*typo)",
        r"([A-Z]+-\d+, )*[A-Z]+-\d+",
        r"\[[^\]]+\] [^:]+: fix",
        r"修复|исправ\w+",
        r"(fix|feat)+:",
        r"(\w|\d)+:",
        r"(\x61b|[a]c)+:",
        "(?x) fix \\s+ [#] \\d+  # not (a+)+b",
        r"(?#a comment)(?P<quote>['`])fix(?P=quote)",
        r"[](a+)+]{2}\(a+\)+b{",
        "".join(f"({chr(code)}" for code in b"abcdefghijklmnopqrstuvwxyz0123456789") + "-)+" * 36 + "!",
    ],
)
def test_ordinary_patterns_pass(pattern):
    assert check_patterns((pattern,)) is None


@pytest.mark.parametrize(
    "pattern",
    [
        r"(a+)+b",
        r"(a+)+$",
        r"(a*)*b",
        r"(a|aa)+b",
        r"(ab|AB)+c",
        r"(\w+\s?)+$",
        r"(.*a){20}",
        r"(a{1,30}){1,30}b",
        r"a.*b.*c.*d",
        r"\s*\s*\s*\s*$",
        r"a*a*a*a*(?!a*)",
        r"(?=(a+)+b)",
        r"(?s).*a.*b",
        r"(){999999999}",
        r"((a{9999}){9999}|)x(|)" + "(|)" * 40 + "y",
        "a?" * 40 + "a" * 40,
        r"(a?a.*){1,15}\n",
        r"(?x) ( a + ) + b",
        r"(a+)(?#comment)+b",
        r"(a\w|A\d)+!",
        r"(?-i:[^ab]|A)+!",
        r"(kx|\N{KELVIN SIGN}x)+!",
        r"(\u00e9x|Éx)+!",
        r"(a)?(?(1)b|c)",
    ],
)
def test_patterns_that_could_hang_are_refused(pattern):
    with pytest.raises(JitError, match="could hang"):
        check_patterns((pattern,))


def test_clip_bounds_lines_and_drops_carriage_returns():
    assert clip("a\r\n" + "b" * 900 + "\nc") == "a\n" + "b" * 500 + "\nc"


ATOMS = st.sampled_from(["a", "b", ".", r"\x61", r"\142", "[]ab]", "[^|)]", r"\w", r"\b", "(?=a)", "(?#()"])
PATTERNS = st.recursive(
    ATOMS,
    lambda inner: st.builds(
        "({}{}{}{}){}".format,
        st.sampled_from(["", "?:", "?>", "?x: "]),
        inner,
        st.sampled_from(["", "|"]),
        inner,
        st.sampled_from(["", "?", "*?", "+", "{2}", "{,2}", "{2,}"]),
    ),
    max_leaves=5,
)


@settings(max_examples=150, deadline=None, derandomize=True, database=None)
@given(PATTERNS, st.text("ab", max_size=6))
def test_the_tree_allows_the_length_that_python_matches(pattern, text):
    compiled = re.compile(pattern)
    shortest, longest = width(parse(compiled))
    assert all(shortest <= len(match[0]) <= longest for match in compiled.finditer(text))
