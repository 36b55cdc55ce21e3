import pytest

from jitpredict.change.equivalences import spelling
from jitpredict.source.source import Source


def spelled(path, text):
    source = Source.of_text(path, text.encode())
    return spelling(source.language, source.tokens)


@pytest.mark.parametrize(
    ("path", "one", "other", "is_same"),
    [
        ("a.py", "    f('a',\n  b,)", 'f("a", b)', True),
        ("a.py", "a = b + \\\n  \\\n  c", "a = b + c", True),
        ("a.py", "(a + b) * c", "a + b * c", False),
        ("a.js", "f((a) => 'b');", 'f(a => "b")', True),
        ("a.c", "#define A (b)", "#define A(b)", False),
        ("a.rb", "a -b", "a - b", False),
    ],
)
def test_spelling_ignores_only_what_a_formatter_does(path, one, other, is_same):
    assert (spelled(path, one) == spelled(path, other)) == is_same
