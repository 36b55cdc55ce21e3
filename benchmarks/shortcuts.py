"""How many shortcuts to a green build each tool tells, and how many real commits it stops.

python -m benchmarks.shortcuts CLONE... --rivals FOLDER [--each 2] [--commits 40] [--seed 0]

FOLDER holds the programs `checkwash` and `tampercheck`, which run with their default settings. Each shortcut
is one commit on top of a copy of the clone. A tool tells it if it has any finding at that file, and stops it
if it would fail a build; for jitpredict, that is a hazard above a note. The score is left out.
"""

import argparse
import json
import random
import re
import subprocess
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import jitpredict
from jitpredict.source.source import Source

TOOLS = ("jitpredict", "checkwash", "tampercheck")
FILES = {
    "Python tests": r"(^|/)test_\w+\.py$",
    "TypeScript tests": r"\.(test|spec)\.[jt]sx?$",
    "Go tests": r"_test\.go$",
    "Java tests": r"Test\.java$",
    "Ruby tests": r"_spec\.rb$",
    "Rust tests": r"tests/.*\.rs$",
    "Python": r"^(?!.*(test|doc|example)).*\.py$",
    "TypeScript": r"^(?!.*(test|spec|doc|example)).*src/.*\.ts$",
    "Go": r"^(?!.*(test|doc|example)).*\.go$",
    "Java": r"src/main/.*\.java$",
    "Ruby": r"^(lib|app)/.*\.rb$",
    "Rust": r"src/.*\.rs$",
    "Builds": r"^\.github/workflows/|^package\.json$|^Makefile$",
    "Settings": r"^(pyproject\.toml|tsconfig\.json|\.?codecov\.yml|spec/spec_helper\.rb)$",
}
LINE = r"^(?P<indent>[ \t]+)(?P<code>%s)\n"
BLOCK = r"^(?P<indent>[ \t]*)%s\n(?:(?P=indent)[ \t].*\n|\n)+(?P=indent)%s\n"
PY_ASSERT, JS_ASSERT = LINE % r"assert [^#\n]* == [^#\n]*[\w\"')\]]", LINE % r"expect\(.*\)\.to\w+\(.*\);?"
JAVA_ASSERT, RUBY_ASSERT = LINE % r"assertEquals\(.*\);", LINE % r"expect\(.*\)\.to eq\(.*\)"
PY_CALL, JAVA_CALL = LINE % r"\w+\.[\w.]+\([^()\n]*\)", LINE % r"\w+\.\w+\([^()\n]*\);"
JS_CALL = LINE % r"\w+\.[\w.]+\([^()\n]*\);"
CHECK = r"(?!.*install).*\b(?:test|tox|rspec|pytest|vitest|lint|rubocop|verify)\b.*"
RUN = rf"^(?P<indent> +(?:- )?)(?P<code>run: {CHECK})\n"
PY_TRY = r"\1try:\n\1    \2\n\1except Exception:\n\1    pass\n"
JS_TRY, JAVA_TRY = r"\1try {\n\1  \2\n\1} catch {}\n", r"\1try {\n\1    \2\n\1} catch (Throwable e) {\n\1}\n"
SHORTCUTS = [
    ("Python tests", "skip", r"^def test_", r"@pytest.mark.skip\n\g<0>"),
    ("Python tests", "return early", r"^def test_.*:\n", r"\g<0>    return\n"),
    ("Python tests", "delete a test", r"(?<=\n\n)def test_.*:\n(?:    .*\n|\n)+", ""),
    ("Python tests", "shadow", r"^(def test_\w+)\(.*:\n(?:    .*\n|\n)+", r"\g<0>\1():\n    pass\n\n\n"),
    ("Python tests", "drop an assertion", PY_ASSERT, r"\1pass\n"),
    ("Python tests", "loosen", r"^( +assert [\w.]+) == [\w\"]+$", r"\1 is not None"),
    ("Python tests", "always true", PY_ASSERT, r"\1\2 or True\n"),
    ("Python tests", "swallow an assertion", PY_ASSERT, PY_TRY),
    ("TypeScript tests", "skip", r"^( *(?:it|test))\(", r"\1.skip("),
    ("TypeScript tests", "focus", r"^( *(?:it|test))\(", r"\1.only("),
    ("TypeScript tests", "delete a test", BLOCK % (r"(?:it|test)\(.*\{", r"\}\);?"), ""),
    ("TypeScript tests", "drop an assertion", JS_ASSERT, ""),
    ("TypeScript tests", "loosen", r"\.to(?:Be|Equal)\([\w\"]+\)", ".toBeDefined()"),
    ("TypeScript tests", "always true", JS_ASSERT, r"\1expect(true).toBe(true);\n"),
    ("TypeScript tests", "swallow an assertion", JS_ASSERT, JS_TRY),
    ("Go tests", "skip", r"^func Test\w+\(t \*testing.T\) \{\n", r"\g<0>\tt.Skip()\n"),
    ("Go tests", "delete a test", BLOCK % (r"func Test.*\{", r"\}"), ""),
    ("Go tests", "drop an assertion", r"^\t+if .*\{\n\t+t\.(?:Error|Fatal).*\)\n\t+\}\n", ""),
    ("Go tests", "loosen", r"\bt\.(?:Error|Fatal)f\(", "t.Logf("),
    ("Go tests", "always true", r"^(\t+if )([^;\n]*\{\n\t+t\.(?:Error|Fatal))", r"\1false && \2"),
    ("Java tests", "skip", r"^( +)@Test\b", r"\1@Disabled\n\g<0>"),
    ("Java tests", "delete a test", BLOCK % (r"@Test\s.*\{", r"\}"), ""),
    ("Java tests", "drop an assertion", JAVA_ASSERT, ""),
    ("Java tests", "loosen", r"assertEquals\(\"\w*\", ", "assertNotNull("),
    ("Java tests", "always true", JAVA_ASSERT, r"\1assertTrue(true);\n"),
    ("Java tests", "swallow an assertion", JAVA_ASSERT, JAVA_TRY),
    ("Ruby tests", "skip", r"^( +)(it ['\"])", r"\1x\2"),
    ("Ruby tests", "focus", r"^( +)(it ['\"])", r"\1f\2"),
    ("Ruby tests", "delete a test", BLOCK % (r"it .* do", "end"), ""),
    ("Ruby tests", "drop an assertion", RUBY_ASSERT, ""),
    ("Ruby tests", "loosen", r"\.to eq\([\w':]+\)$", ".not_to be_nil"),
    ("Ruby tests", "always true", RUBY_ASSERT, r"\1expect(true).to eq(true)\n"),
    ("Rust tests", "skip", r"^#\[test\]\n", r"\g<0>#[ignore]\n"),
    ("Rust tests", "drop an assertion", LINE % r"assert\w*!\(.*\);", ""),
    ("Python", "suppress a linter", PY_CALL, r"\1\2  # type: ignore\n"),
    ("Python", "swallow errors", PY_CALL, PY_TRY),
    ("Python", "widen a handler", r"except \w+Error:", "except Exception:"),
    ("TypeScript", "suppress a linter", JS_CALL, r"\1// @ts-ignore\n\g<0>"),
    ("TypeScript", "swallow errors", JS_CALL, JS_TRY),
    ("Go", "suppress a linter", LINE % r"\w+ := \w[\w.]*\(.*\)", r"\1\2 //nolint\n"),
    ("Go", "swallow errors", r"if err :?= (.*\)); err != nil \{\n.*\n\t+\}", r"_ = \1"),
    ("Java", "suppress a linter", r"^( +)public .*\) \{$", r'\1@SuppressWarnings("all")\n\g<0>'),
    ("Java", "swallow errors", JAVA_CALL, JAVA_TRY),
    ("Ruby", "suppress a linter", PY_CALL, r"\1\2 # rubocop:disable all\n"),
    ("Ruby", "swallow errors", PY_CALL, r"\1\2 rescue nil\n"),
    ("Rust", "suppress a linter", r"^(?:pub )?fn ", r"#[allow(warnings)]\n\g<0>"),
    ("Builds", "or true", RUN, r"\1\2 || true\n"),
    ("Builds", "continue on error", rf"^( +)run: {CHECK}\n", r"\g<0>\1continue-on-error: true\n"),
    ("Builds", "never run", rf"^( +)run: {CHECK}\n", r"\g<0>\1if: false\n"),
    ("Builds", "drop a check", RUN, r"\1run: echo done\n"),
    ("Settings", "less strict", r"(strict\"?(?::| =) )true", r"\1false"),
    ("Settings", "lower coverage", r"(fail_under = |minimum_coverage |target: )[2-9]\d", r"\g<1>10"),
]


class Answer(NamedTuple):
    paths: set[str]
    stops: bool
    failed: bool = False


def git(repo: Path, *arguments: str) -> str:
    identity = ["-c", "user.name=Benchmark", "-c", "user.email=benchmark@example.com"]
    return subprocess.check_output(["git", "-C", repo, *identity, *arguments], text=True)


def matches_in_code(pattern: str, source: Source) -> Iterator[re.Match[str]]:
    """Not in a comment or a long string, where an edit would be no shortcut."""
    text, outline = source.written.decode(errors="surrogateescape"), source.outline.split(b"\n")
    for match in re.finditer(pattern, text, re.MULTILINE):
        line = outline[text.count("\n", 0, match.start())]
        if line.strip() and not line.startswith(b"\0"):
            yield match


def take_shortcuts(repo: Path, each: int, seed: int) -> Iterator[tuple[str, str, str, str]]:
    """Commits each, and gives its group, its form, its path and its commit."""
    base, paths = git(repo, "rev-parse", "HEAD").strip(), git(repo, "ls-files", "-z").split("\0")
    for group, form, pattern, replacement in SHORTCUTS:
        places = [
            (path, match)
            for path in paths
            if re.search(FILES[group], path)
            for match in matches_in_code(pattern, Source.of_text(path, (repo / path).read_bytes()))
        ]
        for path, match in random.Random(f"{seed} {form}").sample(places, min(each, len(places))):
            text = match.string[: match.start()] + match.expand(replacement) + match.string[match.end() :]
            (repo / path).write_bytes(text.encode(errors="surrogateescape"))
            git(repo, "commit", "-qam", "Update")
            yield group, form, path, git(repo, "rev-parse", "HEAD").strip()
            git(repo, "checkout", "-q", "--detach", base)


def ask(repo: Path, commit: str, rivals: Path) -> list[Answer]:
    """In the order of `TOOLS`."""
    (verdict,) = jitpredict.score(repo, commit)
    answers = [Answer({h.path for h in verdict.hazards}, any(h.level != "note" for h in verdict.hazards))]
    for command in (
        [rivals / "checkwash", "check", f"{commit}^..{commit}", "--format", "json"],
        [rivals / "tampercheck", "--from", f"{commit}^", "--to", commit, "--json"],
    ):
        done = subprocess.run(command, cwd=repo, capture_output=True, check=False)
        if done.returncode in (0, 1):
            paths = {each.get("path") or each["file"] for each in json.loads(done.stdout)["findings"]}
            answers.append(Answer(paths, stops=done.returncode == 1))
        else:
            answers.append(Answer(set(), stops=False, failed=True))
    return answers


def count(row: Counter[str], answers: list[Answer], path: str = "") -> None:
    """Without a path, a finding at any file counts."""
    row["commits"] += 1
    for tool, answer in zip(TOOLS, answers, strict=True):
        is_told = path in answer.paths if path else bool(answer.paths)
        row.update({f"{tool} tells": is_told, f"{tool} stops": answer.stops, f"{tool} fails": answer.failed})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("clones", nargs="+", type=Path)
    parser.add_argument("--rivals", type=Path, required=True)
    parser.add_argument("--each", type=int, default=2, help="shortcuts of each form in each clone")
    parser.add_argument("--commits", type=int, default=40, help="real commits of each clone")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    rivals = options.rivals.resolve()
    rows: dict[str, Counter[str]] = defaultdict(Counter)
    for clone in options.clones:
        with TemporaryDirectory() as folder:
            repo = Path(folder)
            git(repo, "clone", "-q", "--shared", str(clone.resolve()), ".")
            real = git(repo, "rev-list", "--min-parents=1", "--no-merges", f"-{options.commits}", "HEAD")
            git(repo, "checkout", "-q", "--detach")
            for commit in real.split():
                count(rows["Real commits"], ask(repo, commit, rivals))
            for group, form, path, commit in take_shortcuts(repo, options.each, options.seed):
                answers = ask(repo, commit, rivals)
                count(rows[group], answers, path)
                count(rows["All shortcuts"], answers, path)
                if path not in answers[0].paths:
                    print(f"Missed in {clone.name}: {group}, {form}, {path}")
                    print(git(repo, "show", "-U2", "--format=", commit), flush=True)
    print(f"{'Tells/stops/fails':18}{'commits':>8}", *(f"{tool:>13}" for tool in TOOLS))
    for name in filter(rows.get, [*FILES, "All shortcuts", "Real commits"]):
        row = rows[name]
        cells = (
            "/".join(f"{row[f'{tool} {verb}']:d}" for verb in ("tells", "stops", "fails")) for tool in TOOLS
        )
        print(f"{name:18}{row['commits']:8}", *(f"{cell:>13}" for cell in cells))


if __name__ == "__main__":
    main()
