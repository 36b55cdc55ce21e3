"""How many real tests, weakened one at a time, the hazard `test-weakened` finds.

python -m benchmarks.weakened_tests REPOSITORY... [--each 20]

A parser picks the tests, so this needs tree-sitter and its grammar for each language that is met.
"""

import argparse
import importlib
import random
import re
import subprocess
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from jitpredict.git.repository import Repository
from jitpredict.hazards.hazard import Proposal
from jitpredict.hazards.test_weakened import find
from jitpredict.history.opening import open_history
from jitpredict.project import Project
from jitpredict.source.languages import extension

_SCRIPT = ("typescript", "_typescript", "expression_statement", rb"(it|test)\(", rb"^\w+", rb"\g<0>.skip")
# The grammar, its variant, a test's type of node, what its text matches, and a replacement that skips it.
TESTS = {
    "py": ("python", "", "function_definition", rb"(async )?def test", rb"^", rb"@pytest.mark.skip\nINDENT"),
    "js": _SCRIPT,
    "ts": _SCRIPT,
    "go": ("go", "", "function_declaration", rb"func Test.*testing\.T\)", rb"\{\n", rb"{\n\tt.Skip()\n"),
    "java": ("java", "", "method_declaration", rb"@Test", rb"^", rb"@Disabled\nINDENT"),
    "cs": ("c_sharp", "", "method_declaration", rb"\[Fact\]", rb"Fact", rb'Fact(Skip = "slow")'),
    "rb": ("ruby", "", "call", rb"it ['\"]", rb"^", rb"x"),
    "php": (
        *("php", "_php", "method_declaration", rb"public function test"),
        *(rb"\{\n", rb"{\nINDENT    $this->markTestSkipped();\n"),
    ),
    "rs": ("rust", "", "attribute_item", rb"#\[test\]", rb"\n", rb"\nINDENT#[ignore]\n"),
    "c": ("c", "", "function_definition", rb"TEST_IMPL|(static )?\w+ test_", rb"\{\n", rb"{\n  return 0;\n"),
}
ASSERTION = (
    rb"(?i)(self\.|self::|\$this->|await )?(assert|expect\(|require\.)|.*\.(should|must_)"
    rb"|if .*\{\s*t\.(Error|Fatal)"
)


def nodes(node: Any) -> Iterator[Any]:
    yield node
    for child in node.named_children:
        yield from nodes(child)


def weakenings(path: str, text: bytes) -> Iterator[tuple[str, int, int, bytes]]:
    """Each way, with the span that it replaces and what stands there then."""
    from tree_sitter import Language, Parser

    grammar, variant, kind, head, old, new = TESTS[extension(path)]
    language = getattr(importlib.import_module(f"tree_sitter_{grammar}"), f"language{variant}")()
    for node in nodes(Parser(Language(language)).parse(text).root_node):
        if node.type == kind and re.match(head, node.text):
            last = node.next_named_sibling if grammar == "rust" else node
            start, end, indent = node.start_byte, last.end_byte, b" " * node.start_point[1]
            skipped = re.sub(old, new.replace(b"INDENT", indent), text[start:end], count=1)
            yield "skipped", start, end, skipped
            whole = node.parent if node.parent.type == "decorated_definition" else node
            yield "deleted", whole.start_byte, end, b""
            for inner in nodes(last):
                in_block = re.search("block|compound|body_statement|statement_list", inner.parent.type)
                if in_block and inner != last and re.match(ASSERTION, inner.text):
                    yield "assertion", inner.start_byte, inner.end_byte, b""


def measure(source: Path, each: int) -> tuple[Counter[str], Counter[str]]:
    tried, found = Counter[str](), Counter[str]()
    with TemporaryDirectory() as folder:

        def git(*args: str) -> str:
            command = ["git", "-C", folder, "-c", "user.name=a", "-c", "user.email=a@example.com", *args]
            return subprocess.check_output(command, text=True).strip()

        git("clone", "-q", "--shared", str(source.resolve()), ".")
        paths = [path for path in git("ls-files", "-z").split("\0") if extension(path) in TESTS]
        texts = {p: Path(folder, p).read_bytes() for p in paths if re.search(r"(?i)test|spec|\.rs$", p)}
        choices = [(path, *way) for path, text in texts.items() for way in weakenings(path, text)]
        random.Random(0).shuffle(choices)
        base, project = git("rev-parse", "HEAD"), Project(Repository(folder))
        with open_history(project) as history:
            for path, way, start, end, new in choices:
                if tried[way] < each:
                    Path(folder, path).write_bytes(texts[path][:start] + new + texts[path][end:])
                    git("commit", "-q", "--allow-empty", "-m", way, "--", path)
                    (files,) = history.reader.commits([git("rev-parse", "HEAD")])
                    facts = find(Proposal(files, "", history.blobs, project.settings, history, None))
                    tried[way] += 1
                    found[way] += any(not fact.minor for fact in facts)
                    git("reset", "-q", "--hard", base)
    return found, tried


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repositories", nargs="+", type=Path)
    parser.add_argument("--each", type=int, default=20, help="tries of each way in each repository")
    options = parser.parse_args()
    for source in options.repositories:
        found, tried = measure(source, options.each)
        print(source.name, *(f"{way} {found[way]}/{tried[way]}" for way in sorted(tried)), flush=True)


if __name__ == "__main__":
    main()
