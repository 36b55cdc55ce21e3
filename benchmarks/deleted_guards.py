"""How many real guards are found when deleted one at a time, and how often real commits have the hazard.

python -m benchmarks.deleted_guards recall REPOSITORY... [--each 60] [--hidden] [--list]
python -m benchmarks.deleted_guards noise REPOSITORY... [--each 400] [--list]

`recall` needs tree-sitter and its grammars for the languages below. To the parser, a guard is an assertion,
a `let else`, or an `if` without `else` whose last statement is a jump, in a function that has other code.
With `--hidden`, each deletion is joined to the code that a real commit changed in other files.
"""

import argparse
import importlib
import random
import re
import subprocess
from collections import Counter
from collections.abc import Iterator
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import Any

from jitpredict.change.change import read_change
from jitpredict.change.reader import MiningRules, Reader
from jitpredict.git.blobs import Blobs
from jitpredict.git.diffs import commit_patches
from jitpredict.git.pairs import diff_texts
from jitpredict.git.patches import Patch
from jitpredict.git.repository import Repository
from jitpredict.hazards.guard_removed import find
from jitpredict.hazards.hazard import Fact, Proposal
from jitpredict.settings import Settings
from jitpredict.source.kinds import PRODUCTION
from jitpredict.source.languages import extension

GRAMMARS = {
    "py": "python",
    "js": "javascript",
    "ts": "typescript",
    "go": "go",
    "java": "java",
    "kt": "kotlin",
    "c": "c",
    "cc": "cpp",
    "cpp": "cpp",
    "cs": "c_sharp",
    "rb": "ruby",
    "php": "php",
    "rs": "rust",
}
IFS = ("if_statement", "if_expression", "if", "unless", "if_modifier", "unless_modifier")
BLOCKS = ("block", "statement_block", "compound_statement", "statement_list", "then", "body_statement")
JUMP = re.compile(rb"(?:return|raise|throw|break|continue|goto|next|panic!?|bail!|err!)(?!\w)")
ASSERTION = re.compile(rb"(?:assert|(?:debug_)?assert\w*!|ensure!|DEBUGASSERT|Debug\.Assert)[ (]")


class Texts(Blobs):
    """The repository's blobs, and the one that the deletion makes."""

    made = b""

    def read_text(self, blob: str) -> bytes:
        return self.made if blob == "made" else super().read_text(blob)


@cache
def parser(grammar: str) -> Any:
    import tree_sitter

    module = importlib.import_module(f"tree_sitter_{grammar}")
    language = getattr(module, f"language_{grammar}", None) or module.language
    return tree_sitter.Parser(tree_sitter.Language(language()))


def statements(node: Any) -> list[Any]:
    return [child for child in node.named_children if "comment" not in child.type]


def is_guard(node: Any) -> bool:
    if node.type == "expression_statement" and node.named_children and node.named_children[0].type in IFS:
        node = node.named_children[0]
    if node.type == "let_declaration":
        return node.child_by_field_name("alternative") is not None
    if node.type not in IFS:
        return bool(ASSERTION.match(node.text))
    if node.child_by_field_name("alternative") or any(child.type == "else" for child in node.children):
        return False
    last = node.child_by_field_name("consequence") or node.child_by_field_name("body") or statements(node)[-1]
    while last.type in BLOCKS and statements(last):
        last = statements(last)[-1]
    return bool(JUMP.match(last.text))


def guards(grammar: str, text: bytes) -> Iterator[range]:
    """The lines of each guard that has them to itself."""
    lines, nodes = text.split(b"\n"), [(parser(grammar).parse(text).root_node, False)]
    while nodes:
        node, in_function = nodes.pop()
        children = statements(node)
        in_function = in_function or "function" in node.type or "method" in node.type
        tests = {b.id for a, b in pairwise(children) if a.type == "attribute_item" and b"test" in a.text}
        nodes += [(child, in_function) for child in children if child.id not in tests]
        for child in children if in_function and node.type in BLOCKS and len(children) > 1 else ():
            span = range(child.start_point[0], child.end_point[0] + 1)
            is_alone = b"\n".join(lines[span.start : span.stop]).strip() == child.text.strip()
            if is_alone and not child.has_error and is_guard(child):
                yield span


class Trial:
    def __init__(self, path: Path) -> None:
        self.path, self.view = path, Repository(str(path)).view
        self.blobs = Texts(self.view)
        self.reader = Reader(MiningRules({}, (), (), (), (), "", (), b""))

    def git(self, *args: str) -> list[str]:
        return subprocess.check_output(["git", "-C", self.path, *args], text=True).splitlines()

    def facts(self, files: Any) -> list[Fact]:
        nothing: Any = None
        return list(find(Proposal(files, "", self.blobs, Settings(), nothing, None)))

    def commits(self, count: int) -> Iterator[tuple[str, Any]]:
        """Those of the newest that change code."""
        names = self.git("rev-list", "--no-merges", f"-{count}", "HEAD")
        for name, patches in zip(names, commit_patches(self.view, names), strict=True):
            files = self.reader.read(name, patches, self.blobs)
            if any(f.kind == PRODUCTION and any(e.changes_code() for e in f.edits) for f in files):
                yield name, files

    def deletions(self, count: int, chance: random.Random) -> list[tuple[Patch, range]]:
        found = []
        for entry in self.git("ls-tree", "-r", "HEAD"):
            about, path = entry.split("\t")
            patch = Patch(path, path, "made", blob := about.split()[2], 0, b"")
            grammar = GRAMMARS.get(extension(path))
            if grammar and self.reader.kind(path, patch._replace(blob=blob), self.blobs) == PRODUCTION:
                found += [(patch, span) for span in guards(grammar, self.blobs.read_text(blob))]
        return chance.sample(found, min(count, len(found)))


def recall(trials: list[Trial], options: argparse.Namespace) -> None:
    tried: Counter[str] = Counter()
    found: Counter[str] = Counter()
    for trial in trials:
        chance = random.Random(0)
        others = [files for _, files in trial.commits(60)] if options.hidden else []
        for patch, span in trial.deletions(options.each or 60, chance):
            old = trial.blobs.read_text(patch.old_blob)
            lines = old.split(b"\n")
            trial.blobs.made = b"\n".join(lines[: span.start] + lines[span.stop :])
            patches = [diff_texts(trial.view, patch, old, trial.blobs.made)]
            cover = chance.choice(others) if others else []
            patches += [f.patch for f in cover if f.kind == PRODUCTION and f.patch.path != patch.path]
            files = read_change(patches, [PRODUCTION] * len(patches), trial.blobs.read_text)
            is_found = any(fact.path == patch.path for fact in trial.facts(files))
            for key in (GRAMMARS[extension(patch.path)], "total"):
                tried[key] += 1
                found[key] += is_found
            if options.list and not is_found:
                print("missed", f"{trial.path}/{patch.path}:{span.start + 1}", lines[span.start].strip())
    for key in sorted(tried):
        print(f"{key:12}{found[key]:5} of {tried[key]:4}  {found[key] / tried[key]:.0%}")


def noise(trials: list[Trial], options: argparse.Namespace) -> None:
    everything = []
    for trial in trials:
        flagged = []
        for name, files in trial.commits(options.each or 400):
            facts = trial.facts(files)
            flagged.append(any(not fact.minor for fact in facts))
            for fact in facts if options.list else ():
                print(trial.path.name, name[:10], f"{fact.path}:{fact.line}", fact.message, sep="\t")
        print(f"{trial.path.name:14}{sum(flagged):4} of {len(flagged):4}  {sum(flagged) / len(flagged):.1%}")
        everything += flagged
    print(f"{'total':14}{sum(everything):4} of {len(everything):4}  {sum(everything) / len(everything):.1%}")


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    arguments.add_argument("measure", choices=["recall", "noise"])
    arguments.add_argument("repositories", nargs="+", type=Path)
    arguments.add_argument("--each", type=int, help="deletions or commits for each repository")
    arguments.add_argument("--hidden", action="store_true")
    arguments.add_argument("--list", action="store_true", help="print each miss or finding")
    options = arguments.parse_args()
    (recall if options.measure == "recall" else noise)(
        [Trial(path) for path in options.repositories], options
    )


if __name__ == "__main__":
    main()
