import json
import os
import random
import signal
import subprocess
import sys

import pytest

import jitpredict

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="the commands are for a POSIX shell")
CHECK = "grep -q 'LIMIT = 1' src/shop.py"


@pytest.fixture
def commits(repo):
    """The ninth breaks the check."""
    found = [repo.commit("Start", {"src/shop.py": "LIMIT = 1\n", ".gitignore": "deps/\n.venv/\n", "n": "0"})]
    repo.git("tag", "v1")
    for number in range(1, 20):
        files = {"src/shop.py": "LIMIT = 2\n"} if number == 9 else {}
        found.append(repo.commit(f"Step {number}", files | {"n": str(number)}))
    return found


def state(repo):
    files = [path for path in repo.path.rglob("*") if path.is_file() and "jitpredict" not in path.parts[-5:]]
    return {path: path.read_bytes() for path in files}


def test_the_culprit_is_found_in_fewer_builds_and_nothing_of_the_users_changes(repo, commits):
    repo.git("bisect", "start", "HEAD", "v1")
    repo.stage({"staged.sh": CHECK, "n": "staged"})
    repo.write(
        {
            "n": "dirty",
            "check.sh": ". deps/tool; rm -r deps; echo x > check.sh",
            "deps/tool": "sh staged.sh || exit 1",
        }
    )
    before = state(repo)
    command = (
        "cp check.sh once.sh; rm check.sh; sh once.sh; status=$?; rm -f check.sh; echo noise; exit $status"
    )
    found = repo.json("suspects", "v1..main", "--at", "src/shop.py:1", "--run", command)
    assert (found["culprit"], found["builds"]) == (commits[9], 4) and found["saved"] >= 2
    assert state(repo) == before


def test_text_names_only_the_culprit_and_a_subfolder_is_kept(repo, commits):
    out = repo.run("-C", "src", "suspects", "v1..main", "--run", "grep -q 1 shop.py || exit 127").stdout
    assert out.startswith(f"{commits[9]} is the first bad commit") and "saved" in out


def test_a_bisect_goes_on_from_its_marks(repo, commits):
    repo.git("bisect", "start", "HEAD", "v1")
    repo.git("bisect", "good", commits[8])
    repo.git("bisect", "bad", commits[10])
    ranking = jitpredict.suspects(repo.path, run=CHECK)
    assert (ranking.culprit, ranking.builds, ranking.saved) == (commits[9], 3, 0)


def test_skipped_commits_are_passed_or_named(repo, commits):
    skipping = "case $(cat n) in {}) exit 125;; esac; " + CHECK
    assert jitpredict.suspects(repo.path, run=skipping.format("1[0-7]|[2-7]")).culprit == commits[9]
    done = repo.run("suspects", "--run", skipping.format("8"), expect=2)
    assert f"one of {commits[9][:10]} {commits[8][:10]}\n" in done.stderr and not done.stdout


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("true", "passes at"),
        ("false", "does not pass at"),
        ("exit 125", "skips at"),
        ("./absent.sh", "cannot run"),
        ("exit 128", "status 128"),
        ("kill -9 $$", "signal 9"),
        ("", "takes a command"),
    ],
)
def test_no_culprit_is_named_without_proof(repo, commits, command, words):
    before = state(repo)
    done = repo.run("suspects", "--run", command, expect=2)
    assert words in done.stderr and not done.stdout and state(repo) == before


def test_a_bad_merge_base_means_no_culprit(repo, commits):
    repo.git("checkout", "-b", "release", commits[12])
    repo.commit("Repair", {"src/shop.py": "LIMIT = 1\n"})
    assert "merge base" in repo.run("suspects", "release..main", "--run", CHECK, expect=2).stderr


def test_an_editable_install_imports_the_commits_code(repo, commits):
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", repo.path / ".venv"], check=True)
    packages = next(repo.path.glob(".venv/lib/*/site-packages")).relative_to(repo.path)
    origin = json.dumps({"url": repo.path.as_uri(), "dir_info": {"editable": True}})
    repo.write(
        {f"{packages}/shop.pth": f"{repo.path}/src\n", f"{packages}/shop-1.dist-info/direct_url.json": origin}
    )
    command = ".venv/bin/python -c 'import shop; assert shop.LIMIT == 1'"
    assert jitpredict.suspects(repo.path, run=command).culprit == commits[9]


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_ends_the_command_and_leaves_nothing(repo, commits, number):
    repo.write({"n": "dirty"})
    before = state(repo)
    child = subprocess.Popen(
        [sys.executable, "-m", "jitpredict", "suspects", "--run", "sleep 600 & echo in $PWD; wait"],
        cwd=repo.path,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    folder = next(line[3:-1] for line in child.stderr if line.startswith("in "))
    child.send_signal(number)
    child.communicate(timeout=60)  # It returns only once `sleep` has let go of the pipe.
    assert child.returncode in (130, -signal.SIGTERM)
    assert not os.path.exists(folder) and state(repo) == before


@pytest.mark.parametrize("seed", range(2))
def test_the_culprit_is_found_among_branches_and_merges(repo, seed):
    chance, commits = random.Random(seed), [repo.commit("Start", {"a.py": "a = 1\n"})]
    for number in range(25):
        parents = sorted({chance.choice(commits[-2:]), chance.choice(commits[-5:])})
        commits.append(repo.git("commit-tree", "HEAD^{tree}", f"-m{number}", *(f"-p{p}" for p in parents)))
    span = f"{commits[0]}..{commits[-1]}"
    for cause in chance.sample(repo.git("rev-list", span).split(), 2):
        command = f"! git merge-base --is-ancestor {cause} HEAD"
        assert jitpredict.suspects(repo.path, span, run=command).culprit == cause


def test_submodules_links_and_a_script_that_old_commits_track(repo):
    start = repo.commit("Start", {"check.sh": "exit 0", "n": "0", ".gitignore": "deps/\n"})
    repo.git("update-index", "--add", "--cacheinfo", f"160000,{start},lib")
    repo.write({"check.sh": None})
    repo.git("commit", "-m", "Add a library", "--", "check.sh")
    repo.git("commit", "-m", "Link it")
    for number in "123":
        repo.write({"n": number})
        repo.git("commit", "-m", "Go on", "--", "n")
    repo.write({"check.sh": "grep -qf lib/good deps/link", "lib/good": "[01]", "deps/other": ""})
    (repo.path / "deps/link").symlink_to("../n")
    os.mkfifo(repo.path / "deps/pipe")
    assert jitpredict.suspects(repo.path, start, run="sh check.sh").culprit == repo.git("rev-parse", "HEAD^")
