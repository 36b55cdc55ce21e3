import subprocess
import sys

import pytest
from repos import jitpredict as run

import jitpredict


def app(parse="split(text)", guard=True, name="parse"):
    return (
        "LIMIT = 10\n\n\nclass Reader:\n"
        f"    def {name}(self, text):\n        words = {parse}\n        return first_of(words)\n\n"
        "    def close(self):\n"
        + "        self.flush_twice()\n"
        * guard
        + "        self.handle.close()\n\n\n"
        "class Writer:\n    def close(self):\n        self.output.close()\n"
    )


def by_function(file):
    return {function["name"]: [fix["commit"] for fix in function["fixes"]] for function in file["functions"]}


def test_rewritten_fixes_and_deletions_are_found_across_years_and_renames(repo):
    repo.commit("Start", {"old.py": app(), "other.py": app("other(text)")})
    first = repo.commit("Fix crash on empty text", {"old.py": app("split(text or '')")})
    deletion = repo.commit("Fix double flush", {"old.py": app("split(text or '')", False)}, days=800)
    repo.commit("Fix crash elsewhere", {"other.py": app("other(text, 1)")})
    repo.git("mv", "old.py", "new.py")
    repo.commit("Rename")
    second = repo.commit("Fix crash on bytes", {"new.py": app("split(str(text))", False)}, days=800)
    repo.commit("Speed it up", {"new.py": app("quick_split(text)", False)})
    (file,) = repo.json("files", "new.py")["files"]
    assert by_function(file) == {"Reader.parse": [second, first], "Reader.close": [deletion]}
    assert [fix.commit for fix in jitpredict.past_fixes(repo.path, "new.py")[0].fixes] == [
        second,
        deletion,
        first,
    ]
    (earlier,) = repo.json("files", "old.py", "--rev", first)["files"]
    assert by_function(earlier) == {"Reader.parse": [first]}
    assert "Reader.parse (line 5): 2 fixes" in repo.run("files", "new.py").stdout


def test_a_renamed_function_and_code_outside_any(repo):
    repo.commit("Start", {"a.py": app()})
    inside = repo.commit("Fix crash on empty text", {"a.py": app("split(text or '')")})
    repo.commit("Rename", {"a.py": app("split(text or '')", name="read")})
    outside = repo.commit("Fix overflow", {"a.py": app("split(text or '')", name="read").replace("10", "8")})
    assert by_function(repo.json("files", "a.py")["files"][0]) == {"Reader.read": [inside], None: [outside]}


def test_paths_are_read_as_people_write_them(repo):
    repo.commit("Start", {"src/[a].py": app(), "src/a.py": app(), "logo.png": b"\0\1"})
    repo.commit("Fix crash on empty text", {"src/[a].py": app("split(text or '')")})
    repo.write({"new.py": app()})
    for path in ("[a].py", "./[a].py", "src/[a].py", repo.path / "src/[a].py", ".", ".."):
        assert run("files", path, cwd=repo.path / "src").stdout.startswith("src/[a].py: 1 past fix, ")
    assert repo.run("files", "src/a.py", "logo.png", "new.py").stdout.splitlines() == [
        "src/a.py: no past fixes",
        "logo.png: no past fixes",
        "new.py: no past fixes; it is not committed yet",
    ]


@pytest.mark.parametrize("path", ["nope.py", "../a.py", "a.py/b", "*.py", "x\ny"])
def test_a_path_that_is_not_there_takes_one_line(repo, path):
    repo.commit("Start", {"a.py": app()})
    done = repo.run("files", "a.py", path, expect=2)
    assert (done.stdout, done.stderr.count("\n")) == ("", 1) and "there is no file" in done.stderr


def test_a_path_with_a_nul_is_refused_like_any_other(repo):
    repo.commit("Start", {"a.py": app()})
    with pytest.raises(jitpredict.JitError, match="there is no file"):
        jitpredict.past_fixes(repo.path, "a\0.py")


@pytest.mark.parametrize("args", [["files", "a.py"], ["review", "HEAD", "--format", "markdown"]])
def test_only_the_standard_library_is_needed(repo, args):
    repo.commit("Start", {"a.py": app()})
    fix = repo.commit("Fix crash on empty text", {"a.py": app("split(text or '')")})
    repo.commit("Speed it up", {"a.py": app("quick_split(text)")})
    home = jitpredict.__path__[0] + "/.."
    done = subprocess.run(
        [sys.executable, "-S", "-m", "jitpredict", "-C", repo.path, *args],
        cwd=home,
        capture_output=True,
        text=True,
    )
    assert fix[:7] in done.stdout, done.stderr


def test_a_file_that_was_split_and_brought_back_keeps_its_fixes(repo):
    repo.commit("Start", {"a.py": app()})
    deletion = repo.commit("Fix double flush", {"a.py": app(guard=False)})
    kept = repo.commit("Fix crash on empty text", {"a.py": app("split(text or '')", False)})
    repo.git("mv", "a.py", "base.py")
    repo.commit("Move it")
    repo.commit("Split it", {"a.py": app("split(text or '')", False), "base.py": "BASE = 1\n"})
    (file,) = repo.json("files", "a.py")["files"]
    assert by_function(file) == {"Reader.parse": [kept], "Reader.close": [deletion]}


def test_a_file_as_windows_saves_it(repo):
    def saved(call):
        return f"\ufeffdef parse(text):\r\n    return {call}\r\n"

    repo.commit("Start", {"a.py": saved("split(text)")})
    fix = repo.commit("Fix crash on empty text", {"a.py": saved("split(text or '')")})
    assert by_function(repo.json("files", "a.py")["files"][0]) == {"parse": [fix]}
