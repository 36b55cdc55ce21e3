import pytest

from jitpredict.files import product
from jitpredict.files.product import Product, measure
from jitpredict.files.results import Exceeded

PYTHON = b"""def small():
    return 1

# A comment.
def branchy(a, b, c):
    if a and b:
        return 1
    return c
"""


@pytest.mark.parametrize(
    "content", [PYTHON, PYTHON.replace(b"\n", b"\r\n"), b"\xef\xbb\xbf" + PYTHON, PYTHON + b"# caf\xe9"]
)
def test_metrics_do_not_depend_on_how_the_file_was_saved(content):
    assert measure(content, "py") == Product(6, 3, 4, 2, 4, 3)


@pytest.mark.parametrize(
    ("extension", "content"),
    [
        ("c", b"int f(int a) { if (a) return 1; return 0; }"),
        ("go", b"func f(a int) int { if a > 0 { return 1 }; return 0 }"),
        ("rb", b"def f(a)\n  if a\n    1\n  end\nend\n"),
    ],
)
def test_each_language_has_its_parser(extension, content):
    found = measure(content, extension)
    assert (found.functions, found.complexity, found.most_parameters) == (1, 2, 1)


@pytest.mark.parametrize("extension", ["ts", "tsx"])
def test_typescripts_functions_methods_and_arrows_are_read(extension):
    content = (
        b"function f(a: number): number { if (a > 0) { return 1; } return 0; }\n"
        b"class A {\n g(a: string): void {\n if (a) { x(); }\n }\n}\n"
        b"const h = (a: number) => { return a; };\n"
    )
    found = measure(content, extension)
    assert (found.functions, found.complexity, found.total_complexity) == (3, 2, 5)


def test_what_lizard_is_not_given_still_has_its_lines():
    assert measure(b"echo a\n\necho b\n", "") == Product(2)
    assert measure(b"x" * 10_001 + b"\ny\n", "js") == Product(2, problem=product.LONG_LINE)
    assert measure(b"int abc;\n" * 300_000, "c") == Product(300_000, problem=product.TOO_LARGE)
    assert measure(b"function f() {\n" * 5000, "js") == Product(5000, problem=product.FAILED)
    assert measure(b"\0\1", "c") is None


def test_lizard_is_stopped_and_works_afterwards():
    assert measure(b"/* never closed\n" * 60_000, "c", seconds=0.05).problem == product.STOPPED
    assert measure(PYTHON, "py").complexity == 3


@pytest.mark.parametrize(
    ("value", "threshold", "text"),
    [
        (41, 17, "41, threshold 17"),
        (2500, 1200.4, "2,500, threshold 1,200"),
        (1, 0.9999, "1, threshold 0.9999"),
    ],
)
def test_a_value_reads_as_above_its_threshold(value, threshold, text):
    assert Exceeded("complexity", value, threshold).describe() == f"complexity {text}"
