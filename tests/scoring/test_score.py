import random
import re

import pytest
from planted import FILES, FRAGILE, call, live_model, refusal, scored, statements
from repos import DAY, code

from jitpredict.features.names import NAMES
from jitpredict.git.view import MAX_FILE_BYTES
from jitpredict.model.file import load_model, shipped_model

BRANCHY = "".join(f"def f{i}(a):\n    if a > {i} and b(a):\n        return g(a, {i})\n" for i in range(150))


@pytest.fixture(params=["local", "shipped"])
def either(request, work):
    """The history with each kind of model."""
    if request.param == "shipped":
        live_model(work).unlink()
    assert scored(work)[0]["model"] == request.param
    return work


def text(repo, path):
    return (repo.path / path).read_text()


def test_staged_committed_and_mined_metrics_agree(work):
    work.now += DAY
    work.stage({FRAGILE: BRANCHY + text(work, FRAGILE)[300:], "lib/new.py": code("n", 9), "README.md": None})
    (staged,) = scored(work)
    commit = work.commit("Fix a crash on start", days=0)
    (committed,) = scored(work)
    assert (staged["commit"], committed["commit"], committed["metrics"]["fix"]) == (None, commit, 1)
    assert staged["metrics"] == committed["metrics"] | {"fix": None} and staged["lines"] == committed["lines"]
    row = work.rows()[commit]
    assert committed["metrics"] == pytest.approx({name: row[name] for name in NAMES}, rel=1e-4, abs=1e-4)
    work.commit("Fix that crash again", {FRAGILE: code("x", 3)})
    assert scored(work, commit) == [committed]


def test_harmless_changes_raise_no_alarm(either):
    repo = either
    repo.commit(files={"src/big.py": BRANCHY})
    assert scored(repo)[0]["verdict"] == "buggy"
    changes = {
        "docs": {"docs/guide.md": BRANCHY, "README.md": BRANCHY},
        "lock files": {"package-lock.json": BRANCHY, "poetry.lock": BRANCHY, "go.sum": BRANCHY},
        "generated": {"src/api_pb2.py": BRANCHY, "api.pb.go": BRANCHY, "app.min.js": BRANCHY},
        "reformatting": {
            "src/big.py": BRANCHY.replace("    ", "\t").replace(", ", ",").replace("\n", "\r\n")
        },
        "rename": {FRAGILE: None, "lib/reader.py": text(repo, FRAGILE)},
        "empty": {},
    }
    for name, files in changes.items():
        repo.commit(f"Fix a crash: {name}", files)
        (result,) = scored(repo)
        assert (result["band"], result["reasons"], result["lines"]) == ("low", [], []), name
        assert 0 < result["probability"] < 0.02, name


def test_adding_code_never_lowers_the_risk(either):
    rng = random.Random(0)
    for _ in range(4):
        either.git("reset", "-q", "--hard")
        files = {path: text(either, path).splitlines(True) for path in FILES}
        first = rng.choice(FILES)
        del files[first][3 : 3 + rng.randrange(4)]
        risks = []
        for _ in range(8):
            path = rng.choice([first, first, *FILES, "src/new.py", "lib/other.c", "tests/test_it.py"])
            lines = files.setdefault(path, [])
            at = rng.randint(0, len(lines))
            lines[at:at] = [
                "    " * rng.randrange(3) + line for line in statements(rng, rng.choice([1, 2, 15]))
            ]
            either.stage({path: "".join(lines) for path, lines in files.items()})
            risks.append(scored(either, "--staged")[0]["probability"])
        assert risks == sorted(risks) and risks[0] < risks[-1]


def test_no_feature_that_grows_with_added_code_lowers_the_risk(planted):
    """On rows far from any that the models were fitted to."""
    rng = random.Random(0)
    growing = NAMES[NAMES.index("code_la") : NAMES.index("project_fix_rate")]
    for model in (shipped_model(), load_model(str(live_model(planted.repo)))):
        for _ in range(300):
            row = [int(rng.lognormvariate(0, 2)) for _ in NAMES]
            before = model.probability(row)
            row[NAMES.index(rng.choice(growing))] += rng.choice([0.1, 1, 50])
            assert model.probability(row) >= before - 1e-9


def test_the_author_changes_nothing(work):
    results = []
    for author in ("annika", "newcomer"):
        work.commit(files={FRAGILE: text(work, FRAGILE) + BRANCHY}, author=author, days=0)
        results += scored(work)
        work.git("reset", "-q", "--hard", "HEAD~")
    old, new = results
    assert old["metrics"]["exp"] > new["metrics"]["exp"] == 0
    assert (old["probability"], old["reasons"]) == (new["probability"], new["reasons"])


def test_reasons_are_true_and_lines_were_added(either):
    repo, checked = either, set()
    repo.commit(files={FRAGILE: text(repo, FRAGILE) + BRANCHY, "src/new.py": code("n", 7)})
    for result in scored(repo, "HEAD~40..HEAD"):
        commit, reasons = result["commit"], "\n".join(result["reasons"])
        assert (result["verdict"] == "buggy") == (1 <= len(result["reasons"]) <= 3)
        assert not re.search("annika|bogdan|chiyo|author|experience|developer", reasons)
        added = set()
        for line in repo.git("show", "-U0", "--format=", commit).splitlines():
            if line.startswith("+++ b/"):
                path = line[6:]
            elif hunk := re.match(r"@@ \S+ \+(\d+),?(\d*)", line):
                added |= {(path, int(hunk[1]) + i) for i in range(int(hunk[2] or 1))}
        assert {(line["path"], line["line"]) for line in result["lines"]} <= added
        if size := re.search(r"(\d+) lines? of code in (\d+) file", reasons):
            assert (int(size[1]), int(size[2])) == (len(added), len({path for path, _ in added}))
            checked.add("size")
        if fixed := re.search(r"(\S+) was fixed (\d+) times in the last year \(latest: (\w+)", reasons):
            since = int(repo.git("show", "-s", "--format=%at", commit)) - 365 * DAY
            fixes = repo.git(
                "log", "--format=%H", "--grep=^Fix", f"--since=@{since}", f"{commit}~", "--", fixed[1]
            )
            assert len(fixes.split()) == int(fixed[2]) and fixes.startswith(fixed[3])
            checked.add("fixes")
    assert checked == {"size", "fixes"}


def test_first_empty_unreachable_and_oversized_commits_get_a_probability(repo):
    repo.stage({"a.py": code("a", 5)})
    (unborn,) = scored(repo)
    first, empty, lost = repo.commit(), repo.commit(), repo.commit(files={"b.py": code("b", 7)})
    repo.git("reset", "-q", "--hard", "HEAD~")
    repo.stage({"huge.py": "x = 1\n" * (MAX_FILE_BYTES // 6 + 1)})
    (staged,) = scored(repo)
    results = scored(repo, first, empty, lost, repo.commit())
    assert [result["metrics"]["la"] for result in (unborn, *results[:3])] == [5, 5, 0, 7]
    assert all(0 < result["probability"] < 1 and 0 <= result["percentile"] <= 100 for result in results)
    for oversized in (staged, results[3]):
        assert oversized["band"] == "high" and "too large" in oversized["reasons"][0]


def test_ranges_stdin_and_merges(repo):
    root = repo.commit(files={"a.py": code("a", 2)})
    repo.git("switch", "-qc", "side")
    side = repo.commit(files={"b.py": code("b", 2)})
    repo.git("switch", "-q", "main")
    main = repo.commit(files={"c.py": code("c", 2)})
    merge = repo.merge("side")

    def named(*args, **options):
        return [result["commit"] for result in scored(repo, *args, **options)]

    assert sorted(named(f"{root}..")) == sorted([side, main])
    assert named(f"{main}..{merge}", "side", root) == [side, root]
    assert named("--stdin", feed=f"\ufeff{main}\r\n\r\nside\r\n") == [main, side]
    assert named("--stdin") == named("HEAD..HEAD") == named("--staged") == []
    done = call(repo, "score", merge, root)
    assert done.err.count("\n") == 1 and "is a merge" in done.err
    assert done.out.count("% risk") == 1 and done.out.startswith(root[:10])
    for name in ("nowhere", "main..nowhere", "HEAD:a.py"):
        assert "unknown revision" in refusal(repo, "score", name)


def test_text_from_git_cannot_steer_the_terminal(repo):
    path, subject = "src/a\x1b[2J\nb\u202e.py", "Fix a crash \x1b]0;title\x07\x9b2J"
    for number in range(6):
        repo.commit(subject, {path: code("a", 3, number)})
    repo.commit(subject, {path: BRANCHY})
    out = call(repo, "score").out
    assert "BUGGY" in out and "Look first: src/a?[2J?b?.py:" in out and out.replace("\n", "").isprintable()
    (result,) = scored(repo)
    assert result["lines"][0]["path"] == path
