"""Whether "no code changed" is said only when it is true, and is said of a formatter's run.

python -m benchmarks.soundness history REPOSITORY...
python -m benchmarks.soundness mutations REPOSITORY... [--each 300]
python -m benchmarks.soundness formatters REPOSITORY...

The last two need ruff, prettier, clang-format and gofmt on the path. `mutations` also needs tree-sitter
and its grammars for JavaScript, C, Go, Java and Bash.
"""

import argparse
import ast
import csv
import importlib
import json
import random
import re
import subprocess
import sys
import warnings
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from jitpredict.source.banners import has_banner
from jitpredict.source.kinds import PRODUCTION, FileKinds
from jitpredict.source.languages import extension

GRAMMARS = {"js": "javascript", "c": "c", "go": "go", "java": "java", "sh": "bash"}
# Narrow lines, so that code which is formatted already is wrapped anew. For Go, see `formatters`.
CLANG = ["clang-format", "-i", "--style={BasedOnStyle: LLVM, ColumnLimit: 70}"]
PRETTIER = ["prettier", "--write", "--no-config", "--ignore-path=", "--print-width=70", "--log-level=silent"]
FORMATTERS = {
    "py": ["ruff", "format", "-q", "--isolated", "--no-cache", "--line-length=70"],
    "js": PRETTIER,
    "ts": PRETTIER,
    "c": CLANG,
    "java": CLANG,
    "go": ["gofmt", "-w"],
}
# Each keeps the letters of the file, which is what makes a change look like layout.
MUTATIONS = (
    (rb"\(\)", rb""),
    (rb"(?<![\w)\]])\(([^()\n]+)\)", rb"\1"),
    (rb"(\w+) ([-+*/]|&&|\|\||and|or) (\w+)", rb"(\1 \2 \3)"),
    (rb"([\w.]+), ([\w.]+)", rb"\2, \1"),
    (rb"(?m)^(.+\n)(.+\n)", rb"\2\1"),
    (rb"(?m)^(.+\n.+\n)((?:.*\n){3,12})", rb"\2\1"),
    (rb"(?m)^(    |\t)(\s*\w)", rb"\2"),
    (rb"(?m)^( +\w)", rb"    \1"),
    (rb"(?m)^(\s*\}\n)(.+\n)", rb"\2\1"),
    (rb",(\s)", rb"\1"),
    (rb"\)\n", rb");\n"),
    (rb"(\S) (\S)", rb"\1\2"),
    (rb"(\S) (\S)", rb"\1\n\2"),
    (rb"(\S)\n\s*(\S)", rb"\1 \2"),
    (rb"""(["'`/=]\w*)""", rb"\1 "),
    (rb'"([^"\n]*)"', rb"'\1'"),
)
KINDS = FileKinds({}, (), ())


def git(folder: Path, *args: str, feed: bytes | None = None) -> bytes:
    identity = ["-c", "user.name=A", "-c", "user.email=a@example.com"]
    return subprocess.check_output(["git", *identity, *args], cwd=folder, input=feed)


def jitpredict(folder: Path, *args: str) -> str:
    command = [sys.executable, "-m", "jitpredict", *args]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, check=True).stdout


def without_code(folder: Path) -> list[str]:
    rows = csv.DictReader(jitpredict(folder, "mine", "--out", "-").splitlines())
    return [row["commit"] for row in rows if not float(row["code_la"]) + float(row["code_ld"])]


def python_functions(text: bytes) -> dict[str, list[str]] | None:
    """Each function's tree, and under "" the module's, without imports and docstrings."""
    try:
        tree = ast.parse(text)
    except (SyntaxError, ValueError):
        return None
    for node in ast.walk(tree):
        if isinstance(node, ast.Constant):
            node.kind = None
        for field in ("body", "orelse", "finalbody"):
            if isinstance(body := getattr(node, field, None), list):
                body[:] = [each for each in body if not _is_import_or_text(each)]
    found: dict[str, list[str]] = {"": [ast.dump(tree)]}
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
            found[node.name] = sorted([*found.get(node.name, []), ast.dump(node)])
    return found


def _is_import_or_text(node: ast.AST) -> bool:
    is_text = isinstance(node, ast.Expr) and isinstance(getattr(node.value, "value", None), str)
    return is_text or isinstance(node, ast.Import | ast.ImportFrom)


def history(source: Path, clone: Path, options: argparse.Namespace) -> None:
    git(clone, "clone", "-q", "--shared", "--no-checkout", str(source), ".")
    commits, compared, missed = without_code(clone), 0, set()
    for commit in commits:
        for entry in git(clone, "show", "--format=", "--raw", "--no-abbrev", "-M", commit).splitlines():
            fields, *_, path = entry.decode().split("\t")
            blobs = fields.split()[2:4]
            is_source = (
                path.endswith(".py") and KINDS.kind(path) == PRODUCTION and not re.search("test|fuzz", path)
            )
            if is_source and all(b.strip("0") for b in blobs):
                texts = [git(clone, "cat-file", "blob", blob) for blob in blobs]
                old, new = (None if has_banner(text) else python_functions(text) for text in texts)
                compared += 1
                if old and new and any(old[name] != new[name] for name in old.keys() & new.keys() - {""}):
                    missed.add(f"{commit[:10]} {path}")
    print(f"{source.name}: {len(commits)} commits without code, {compared} files, missed: {sorted(missed)}")


def meaning(language: str, text: bytes) -> object:
    """What a parser makes of a file, or None if it finds an error."""
    if language == "py":
        return (python_functions(text) or {}).get("")
    sitter = importlib.import_module("tree_sitter")
    grammar = importlib.import_module(f"tree_sitter_{GRAMMARS[language]}")
    root = sitter.Parser(sitter.Language(grammar.language())).parse(text).root_node
    return None if root.has_error else list(_shape(root, language))


def _shape(node: Any, language: str) -> Iterator[object]:
    if "comment" in node.type or node.type.startswith(("import_", "preproc_include")):
        return
    if node.type == "empty_statement" and node.parent.type in ("program", "statement_block", "block"):
        return
    if node.type == "preproc_arg":  # The grammar leaves a macro's body as text.
        yield re.sub(rb"(?s)/\*.*?\*/|//.*|[\s\\]", b"", node.text)
    elif not node.children or node.type == "string":
        if node.is_named or node.type not in ";,()\n":
            yield node.text[1:-1] if language == "js" and node.type == "string" else node.text
    else:
        grouping = node.type in ("parenthesized_expression", "formal_parameters")
        yield from () if grouping else (node.type,)
        for child in node.children:
            yield from _shape(child, language)
        yield from () if grouping else (")",)


def sources(source: Path, language: str | None) -> dict[str, bytes]:
    """The production files of one language."""
    paths = git(source, "ls-tree", "-r", "--name-only", "HEAD").decode().splitlines()
    paths = [p for p in paths if extension(p) in (*FORMATTERS, "sh") and KINDS.kind(p) == PRODUCTION]
    language = language or Counter(map(extension, paths)).most_common(1)[0][0]
    files = {path: git(source, "show", f"HEAD:{path}") for path in paths if extension(path) == language}
    return {path: text for path, text in files.items() if not has_banner(text)}


def formatted(files: dict[str, bytes]) -> dict[str, bytes]:
    command = FORMATTERS.get(extension(next(iter(files))))
    with TemporaryDirectory() as folder:
        paths = {path: Path(folder, f"{n}.{extension(path)}") for n, path in enumerate(files)}
        for path, text in files.items():
            paths[path].write_bytes(text)
        if command:
            subprocess.run([*command, *paths.values()], capture_output=True, check=False)
        return {path: paths[path].read_bytes() for path in files}


def commit_all(clone: Path, commits: list[dict[str, bytes]]) -> list[str]:
    stream = []
    for n, files in enumerate(commits):
        stream.append(
            b"commit refs/heads/main\ncommitter A <a@example.com> %d +0000\ndata 1\n.\n" % (1e9 + n)
        )
        stream += [b"M 644 inline %b\ndata %d\n%b\n" % (p.encode(), len(t), t) for p, t in files.items()]
    git(clone, "init", "-q", "-b", "main")
    git(clone, "fast-import", "--quiet", feed=b"".join(stream))
    return git(clone, "rev-list", "--reverse", "main").decode().split()


def mutate(text: bytes, chance: random.Random) -> bytes:
    pattern, replacement = chance.choice(MUTATIONS)
    found = re.compile(pattern).search(text, chance.randrange(len(text)))
    return text[: found.start()] + found.expand(replacement) + text[found.end() :] if found else text


def mutations(source: Path, clone: Path, options: argparse.Namespace) -> None:
    files = {
        path: text for path, text in sources(source, options.language).items() if 200 < len(text) < 20_000
    }
    language, chance = extension(next(iter(files))), random.Random(0)
    trees = {path: tree for path, text in files.items() if (tree := meaning(language, text))}
    mutants: dict[str, tuple[bytes, bytes]] = {}
    while len(mutants) < options.each:
        path = chance.choice(sorted(trees))
        mutant = mutate(files[path], chance)
        if mutant != files[path] and meaning(language, mutant) not in (None, trees[path]):
            mutants[f"src/m{len(mutants)}.{language}"] = files[path], mutant
    wrapped = formatted({path: new for path, (_, new) in mutants.items()})
    cases = [(path, old, new) for path, (old, new) in mutants.items()]
    cases += [
        (path, old, wrapped[path])
        for path, (old, new) in mutants.items()
        if wrapped[path] != new and meaning(language, wrapped[path]) != meaning(language, old)
    ]
    hashes = commit_all(clone, [{path: text} for path, *texts in cases for text in texts])[1::2]
    quiet = set(without_code(clone))
    missed = [commit for commit in hashes if commit in quiet]
    print(f"{source.name} ({language}): {len(missed)} of {len(cases)} mutations read as no code")
    for commit in missed:
        print(git(clone, "show", "--format=", "-U1", commit).decode(errors="replace")[:700])


def formatters(source: Path, clone: Path, options: argparse.Namespace) -> None:
    before = sources(source, options.language)
    if extension(next(iter(before))) == "go":  # Gofmt has no options, so its work is undone first.
        before = {
            path: re.sub(rb"(?m)^\t+(?=[^`\n]*$)(if|for|return|func)\b", rb"\1", t)
            for path, t in before.items()
        }
        before = {path: re.sub(rb'(?m)^([^"`\n]*) (:=|!=) ', rb"\1\2", t) for path, t in before.items()}
    commit_all(clone, [before, formatted(before)])
    row = list(csv.DictReader(jitpredict(clone, "mine", "--out", "-").splitlines()))[-1]
    band = json.loads(jitpredict(clone, "score", "HEAD", "--format=json"))["commits"][0]["band"]
    print(
        f"{source.name}: {band}; of {row['la']} added lines, {row['code_la']} count as code and change owner"
    )


def main() -> None:
    checks = {check.__name__: check for check in (history, mutations, formatters)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("check", choices=checks)
    parser.add_argument("repositories", nargs="+", type=Path)
    parser.add_argument("--each", type=int, default=300)
    parser.add_argument("--language", help="an extension; by default each repository's commonest")
    options = parser.parse_args()
    warnings.simplefilter("ignore")
    for source in options.repositories:
        with TemporaryDirectory() as clone:
            checks[options.check](source.resolve(), Path(clone), options)


if __name__ == "__main__":
    main()
