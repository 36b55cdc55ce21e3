"""The product metrics of one file. Runs in a worker, whose main thread can be interrupted."""

from collections.abc import Sequence
from contextlib import closing, redirect_stderr
from io import StringIO
from typing import NamedTuple

from jitpredict.git.blobs import Blobs
from jitpredict.git.view import View
from jitpredict.source.banners import has_banner
from jitpredict.termination import OutOfProcessorTime, processor_limit

MOST_BYTES = 2 << 20
LONGEST_LINE = 10_000
MOST_SECONDS = 20
"""Of processor time, so that a busy machine gives the same result."""

TOO_LARGE = f"over {MOST_BYTES >> 20} MiB"
LONG_LINE = f"with a line of over {LONGEST_LINE:,} characters"
STOPPED = f"on which lizard was stopped after {MOST_SECONDS} s"
FAILED = "that lizard cannot parse"


class FileVersion(NamedTuple):
    blob: str
    extension: str
    """Tells lizard the language."""


class Product(NamedTuple):
    lines: int
    complexity: int = 0
    """Of the most complex function."""
    total_complexity: int = 0
    functions: int = 0
    longest_function: int = 0
    most_parameters: int = 0
    problem: str = ""
    """Why only the lines were counted."""
    generated: bool = False


def measure_batch(view: View, sources: Sequence[FileVersion]) -> list[Product | None]:
    """None for a file that is missing, oversized or binary."""
    with closing(Blobs(view)) as blobs:
        products: list[Product | None] = []
        for blob, extension in sources:
            product = measure(content := blobs.read(blob), extension)
            products.append(product and product._replace(generated=has_banner(content or b"")))
    return products


def measure(content: bytes | None, extension: str, seconds: float = MOST_SECONDS) -> Product | None:
    # Importing it puts the current folder on the path, so that may happen only in a worker.
    from lizard import analyze_file
    from lizard_languages import get_reader_for

    if content is None or b"\0" in content[:8000]:
        return None
    lines = content.splitlines()
    counted = Product(sum(not line.isspace() for line in lines if line))
    if not get_reader_for(f"file.{extension}"):
        return counted
    if len(content) > MOST_BYTES:
        return counted._replace(problem=TOO_LARGE)
    if max(map(len, lines), default=0) > LONGEST_LINE:
        return counted._replace(problem=LONG_LINE)
    text = b"\n".join([*lines, b""]).decode("utf-8-sig", errors="replace")
    try:
        with redirect_stderr(StringIO()) as complaints, processor_limit(seconds):
            file = analyze_file.analyze_source_code(f"file.{extension}", text)
    except OutOfProcessorTime:
        return counted._replace(problem=STOPPED)
    except Exception:  # Its parsers raise all sorts on code that they do not expect.
        return counted._replace(problem=FAILED)
    if "RecursionError" in complaints.getvalue():  # It gave up, and returned what it had so far.
        return counted._replace(problem=FAILED)
    functions = file.function_list
    return Product(
        file.nloc,
        max((function.cyclomatic_complexity for function in functions), default=0),
        file.CCN,
        len(functions),
        max((function.nloc for function in functions), default=0),
        max((function.parameter_count for function in functions), default=0),
    )
