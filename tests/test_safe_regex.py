import pytest

from jitpredict.errors import JitError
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
    ],
)
def test_patterns_that_could_hang_are_refused(pattern):
    with pytest.raises(JitError, match="could hang"):
        check_patterns((pattern,))


def test_clip_bounds_lines_and_drops_carriage_returns():
    assert clip("a\r\n" + "b" * 900 + "\nc") == "a\n" + "b" * 500 + "\nc"
