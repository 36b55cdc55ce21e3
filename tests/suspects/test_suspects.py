import random

import pytest
from repos import code

import jitpredict
from jitpredict.history import graph
from jitpredict.history.opening import open_history
from jitpredict.project import open_project
from jitpredict.suspects import terms
from jitpredict.suspects.bisecting import SPARE_BUILDS, Bisect, Bounds, next_commit, plain_choice

DECODER = "def decode_header(data):\n    size = data[0]\n    body = data[1:{}]\n    return body\n"
TRACE = """Traceback (most recent call last):
  File "/usr/lib/python3.12/threading.py", line 1010, in run
  File "/srv/build/app/decoder.py", line 3, in decode_header
IndexError: out of range
"""


@pytest.fixture
def cause(repo):
    repo.commit("Start", {"app/decoder.py": DECODER.format("size + 1"), "app/old.py": code("old", 30)})
    repo.git("tag", "v1")
    for number in range(15):
        if number == 6:
            found = repo.commit("Trim frames \x1b[2J", {"app/decoder.py": DECODER.format("min(size, 9)")})
        repo.commit(f"Add part {number}", {f"parts/part{number}.py": code(f"part{number}", 8)})
    return found


@pytest.mark.parametrize(
    ("clue", "reason"),
    [
        (("--symptom", "a frame is trimmed in decodeHeader"), 'its message has "frame"'),
        (("--at", "app/decoder.py:3"), "it wrote app/decoder.py:3"),
        (("--at", "app/decoder.py"), "it changed app/decoder.py"),
        (("--trace", "-"), "it wrote app/decoder.py:3, the top frame"),
    ],
)
def test_each_kind_of_clue_finds_the_cause(repo, cause, clue, reason):
    found = repo.json("suspects", *clue, feed=TRACE)
    first, chances = found["suspects"][0], [each["probability"] for each in found["suspects"]]
    assert (first["commit"], first["reasons"][0], found["range"]) == (cause, reason, "v1..HEAD")
    assert len(chances) >= 10 and chances == sorted(chances, reverse=True) and chances[0] > 3 * chances[1]
    assert sum(chances) + found["older"] == pytest.approx(1, abs=0.01)


def test_text_says_what_the_clues_cannot_show(repo, cause):
    out = repo.run("suspects", "--at", "app/decoder.py:3").stdout
    assert cause[:10] in out and "\x1b" not in out and "probably older" not in out
    assert "match nothing" in repo.run("suspects", "--symptom", "zebra").stdout
    assert "probably older" in repo.run("suspects", "--at", "app/old.py:9").stdout


def test_a_renamed_file_and_a_path_from_a_subfolder(repo, cause):
    repo.git("mv", "app/decoder.py", "app/reader.py")
    repo.commit("Rename")
    ranking = jitpredict.suspects(repo.path / "app", "v1", at="reader.py:3")
    assert ranking.suspects[0].commit == cause and len(ranking.suspects) == 17


def test_the_default_range_passes_a_tag_on_head_and_needs_none(repo, cause):
    repo.git("tag", "v2")
    assert jitpredict.suspects(repo.path).range == "v1..HEAD"
    repo.git("tag", "-d", "v1")
    ranking = jitpredict.suspects(repo.path)
    assert (len(ranking.suspects), ranking.older, ranking.matched) == (17, 0, None)


def test_a_mistake_gets_one_line(repo, cause):
    repo.write({"huge.txt": TRACE * 30_000, "prose.txt": "It broke."})
    for args, words in {
        "HEAD..v1": "holds no commits",
        "v9..HEAD": "unknown revision",
        "--at nowhere.py:3": "no file 'nowhere.py'",
        "--at app/decoder.py:5": "no line 5",
        "--trace absent.txt": "cannot read",
        "--trace huge.txt": "characters",
        "--trace prose.txt": "frame",
        "--next": "no bisect",
    }.items():
        done = repo.run("suspects", *args.split(), expect=2)
        assert words in done.stderr and done.stderr.count("\n") == 1 and not done.stdout


def test_next_leads_a_bisect_with_its_own_terms_and_changes_nothing(repo, cause):
    repo.git("bisect", "start", "--term-old=fast", "--term-new=slow", "HEAD", "v1")
    log, tested = repo.path / ".git" / "BISECT_LOG", []
    while "first slow commit" not in log.read_text():
        before = log.read_text(), repo.git("rev-parse", "HEAD")
        tested.append(repo.run("suspects", "--next", "--at", "app/decoder.py:3").stdout.removesuffix("\n"))
        assert before == (log.read_text(), repo.git("rev-parse", "HEAD"))
        is_good = repo.try_git("merge-base", "--is-ancestor", cause, tested[-1]).returncode
        repo.git("bisect", "fast" if is_good else "slow", tested[-1])
    assert sorted(tested) == sorted([cause, repo.git("rev-parse", f"{cause}^")])
    assert cause[:10] in repo.run("suspects", "--next", expect=2).stderr
    assert [(each.commit, each.probability) for each in jitpredict.suspects(repo.path).suspects] == [
        (cause, 1)
    ]


def test_next_avoids_a_skipped_commit(repo, cause):
    repo.git("bisect", "start", "HEAD", "v1")
    first = jitpredict.suspects(repo.path, at="app/decoder.py:3", next=True).next
    repo.git("bisect", "skip", first)
    second = jitpredict.suspects(repo.path, at="app/decoder.py:3", next=True).next
    assert second != first and second in repo.git("rev-list", "v1..refs/bisect/bad^").split()


@pytest.fixture
def fork(repo):
    """The merge base of main and of the tag `release`, which is on a branch of its own."""
    repo.commit("Start", {"app.py": "a = 1\n"})
    base = repo.commit("Go on", {"app.py": "a = 2\n"})
    repo.git("tag", "release", repo.git("commit-tree", "HEAD^{tree}", "-mRepair", "-pHEAD"))
    for number in range(4):
        repo.commit(f"Add part {number}", {f"part{number}.py": code(f"part{number}", 3)})
    return base


def advice(repo):
    return jitpredict.suspects(repo.path, next=True)


@pytest.mark.parametrize("options", [(), ("--first-parent",), ("--no-checkout",)])
def test_a_bad_merge_base_clears_the_whole_range(repo, fork, options):
    repo.git("bisect", "start", *options, "main", "release")
    first = advice(repo)
    assert first.next == fork and first.older > 0
    repo.try_git("bisect", "bad", fork)
    assert "older than the range" in repo.run("suspects", "--next", expect=2).stderr
    found = repo.json("suspects")
    assert (found["suspects"], found["older"]) == ([], 1)


@pytest.mark.parametrize(("mark", "words"), [("good", "has found"), ("skip", "or older than the range")])
def test_only_a_good_merge_base_lets_the_bisect_be_sure(repo, fork, mark, words):
    repo.git("bisect", "start", "main", "release")
    repo.git("bisect", mark, fork)
    assert advice(repo).next in repo.git("rev-list", "release..main^").split()
    repo.git("bisect", "bad", "main~3")
    assert words in repo.run("suspects", "--next", expect=2).stderr
    ranking = jitpredict.suspects(repo.path)
    assert (ranking.older > 0) == (mark == "skip")
    assert ranking.older + ranking.suspects[0].probability == pytest.approx(1)


def test_a_good_commit_of_another_branch_that_is_marked_later(repo, fork):
    repo.git("bisect", "start", "main", f"{fork}^")
    repo.git("bisect", "good", "release")
    assert advice(repo).next == fork


def test_a_merge_base_inside_the_range_is_tested_last(repo, fork):
    merge = repo.git("commit-tree", "main^{tree}", "-mMerge", "-pmain", "-prelease")
    repo.git("bisect", "start", merge, f"{fork}^")
    repo.git("bisect", "good", "release")
    repo.git("bisect", "bad", "main")
    ranking = advice(repo)
    assert ranking.next != fork and ranking.older == 0
    assert "merge base must be tested" in repo.git("bisect", "bad", "main~3")
    assert advice(repo).next == fork
    assert "is the first bad commit" in repo.git("bisect", "good", fork)


@pytest.mark.parametrize("seed", range(3))
def test_misleading_clues_cost_at_most_three_builds(repo, seed):
    chance, commits = random.Random(seed), [repo.commit("Start", {"a.py": "a = 1\n"})]
    for number in range(40):
        parents = {commits[-1], chance.choice(commits[-6:])} if seed else {commits[-1]}
        parents = [chance.choice(commits[-3:])] if seed and number % 3 else sorted(parents)
        commits.append(repo.git("commit-tree", "HEAD^{tree}", f"-m{number}", *(f"-p{p}" for p in parents)))
    with open_history(open_project(repo.path)) as history:
        history.update(commits[-1:])
        start = Bounds(commits[-1], (commits[0],))
        numbers = start.numbers(history)
        misleading = {number: 0.4**rank for rank, number in enumerate(reversed(numbers))}

        def plain(steps):
            return plain_choice(history.view, steps[-1], False)

        def builds(cause, choose):
            steps = [start]
            while steps[-1].numbers(history) != [cause]:
                commit = choose(steps)
                steps.append(steps[-1].after(commit, graph.contains(history.node(commit).ancestry, cause)))
            return len(steps) - 1

        for cause in numbers:
            guided = builds(cause, lambda steps: next_commit(history, Bisect(steps), misleading))
            assert guided <= builds(cause, plain) + SPARE_BUILDS


def test_words_match_inside_names_and_short_ones_only_alone():
    texts = [terms.searchable(text) for text in (b"readHeaders(io)", b"ratio = 1", b"read_header")]
    found = [match.found for match in terms.match(terms.words("Fix the IO of headers"), texts)]
    assert found == [["io", "headers"], [], ["headers"]]


def test_the_writer_of_a_line_is_remembered_after_a_later_edit(repo):
    text = "def total(order):\n    return {}\n"
    repo.commit("Start", {"README": "Orders\n"})
    repo.commit("Add totals", {"a.py": text.format("0")})
    wrote = repo.commit("Discount", {"a.py": text.format("order.price - order.discount * rate")})
    last = repo.commit("Tax", {"a.py": text.format("order.price - order.discount * rate + tax")})
    reasons = {
        each.commit: each.reasons[0]
        for each in jitpredict.suspects(repo.path, "HEAD~3", at="a.py:2").suspects
    }
    assert reasons[last] == "it wrote a.py:2"
    assert reasons[wrote] == "it wrote an earlier version of a.py:2"


@pytest.mark.parametrize("clue", [{"at": "reader.py:2"}, {"symptom": "a shebang is not seen"}])
def test_a_merge_that_drops_a_fix_is_the_cause_and_a_plain_one_is_not(repo, clue):
    reader = "def kind_of(source):\n    head = source.split()[0]\n{}    return KINDS.get(head)\n"
    repo.commit("Start", {"reader.py": reader.format(""), "gone.py": "a = 1\n"})
    repo.git("branch", "feature")
    repo.git("branch", "plain")
    guard = "    if head.startswith('#!'):\n        return shebang_kind(head)\n"
    good = repo.commit("Fix scripts", {"reader.py": reader.format(guard), "gone.py": None})
    for number in range(5):
        repo.commit(f"Add part {number}", {f"part{number}.py": code(f"part{number}", 3)})
    repo.git("checkout", "plain")
    repo.commit("Add C", {"c.py": "c = 1\n"})
    plain = repo.merge("main")
    repo.git("checkout", "feature")
    repo.commit("Add B", {"gone.py": "a = 2\n"})
    repo.try_git("merge", "--no-commit", "plain")
    guilty = repo.commit("Merge", {"reader.py": reader.format("")})
    repo.commit("Add Z", {"z.py": "z = 1\n"})
    suspects = jitpredict.suspects(repo.path, good, **clue).suspects
    assert (suspects[0].commit, suspects[-1].commit) == (guilty, plain)


def test_a_hazard_at_the_place_is_evidence(repo):
    text = "def total(order):\n{}    price = order.price\n    return price * {}\n"
    guard = "    if order is None:\n        return 0\n"
    start = repo.commit("Start", {"a.py": text.format(guard, 1) + code("far", 40)})
    dropped = repo.commit("Go on", {"a.py": text.format("", 1) + code("far", 40)})
    repo.commit("Go on", {"a.py": text.format("", 1) + code("far", 41)})
    first = jitpredict.suspects(repo.path, start, at="a.py:2").suspects[0]
    assert first.commit == dropped and "hazard" in first.reasons[1] and "order is None" in first.reasons[1]
    far = jitpredict.suspects(repo.path, start, at="a.py:40").suspects
    assert not any("hazard" in reason for each in far for reason in each.reasons)


@pytest.mark.parametrize("words", ["since 2.14.10", "after upgrading to v2.14", "in release 2.14.10-rc1"])
def test_a_version_in_the_symptom_is_no_clue(repo, cause, words):
    repo.commit("Release 2.14.10", {"app/version.py": "VERSION = '2.14.10-rc1'  # v2.14\n"})
    with_version, without = (jitpredict.suspects(repo.path, symptom=f"trimmed {end}") for end in (words, ""))
    assert with_version == without


def test_an_import_above_a_hunk_is_no_function(repo, cause):
    head = "from shop import (\n" + "".join(f"    part{n},\n" for n in range(9))
    repo.commit("Use the parts", {"app/uses.py": head + ")\n"})
    repo.commit("Use one more", {"app/uses.py": head + "    last,\n)\n"})
    found = repo.json("suspects", "HEAD~1..HEAD", "--symptom", "an imported shop is lost")
    assert not [reason for reason in found["suspects"][0]["reasons"] if "function" in reason]
