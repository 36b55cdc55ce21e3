import random
import shutil

import pytest
from hooked import attempt, risky, verdicts
from planted import call, refusal, scored

from jitpredict.git.repository import Repository
from jitpredict.history.opening import open_history
from jitpredict.project import Project
from jitpredict.scoring.model.file import shipped_model
from jitpredict.scoring.model.model import Model
from jitpredict.scoring.scale import Scale
from jitpredict.scoring.yardstick import Yardstick, is_routine

JUDGES = (("review",), ("gate", "--fail-on", "never"))


def logic(name, functions):
    return "".join(
        f"def {name}_{i}(a):\n    if a > {i}:\n        return {name}(a, {i})\n" for i in range(functions)
    )


def land(repo, sizes, author="ann", subject="Work", merged=0):
    """A commit for each size, in one process. `merged`: that many in a row come through one merge."""
    stream, tip = [], repo.try_git("rev-parse", "-q", "--verify", "main").stdout.strip()
    main = tip

    def commit(parents, changes):
        repo.now += 3600
        links = "".join(
            f"{word} {name}\n" for word, name in zip(("from", "merge"), parents, strict=False) if name
        )
        stream.append(
            f"commit refs/heads/main\nmark :{len(stream) + 1}\n"
            f"committer x <{author}@example.com> {repo.now} +0000\n"
            f"data <<END\n{subject}\nEND\n{links}{changes}"
        )
        return f":{len(stream)}"

    branch = ""
    for count, size in enumerate(sizes, 1):
        change = f"M 644 inline src/m{repo.now}.py\ndata <<END\n{logic(f'f{repo.now}', size)}END\n"
        tip, branch = commit([tip], change), branch + change
        if merged and count % merged == 0:
            main = tip = commit([main, tip], branch)
            branch = ""
    repo.git("fast-import", "--quiet", feed="".join(stream))
    repo.git("reset", "-q", "--hard")


def sizes(count):
    rng = random.Random(0)
    return [rng.randint(3, 60) for _ in range(count)]


def bands(repo, *names):
    return [(result["band"], result["percentile"]) for result in scored(repo, *names)]


def test_the_share_that_is_flagged_follows_the_budget(repo):
    land(repo, sizes(200))
    for budget, least, most in ((0, 0, 0), (20, 8, 25), (60, 40, 68)):
        repo.write({".jitpredict.toml": f"budget = {budget}\n"})
        found = [band for band, _ in bands(repo, "HEAD~100..HEAD")]
        assert least <= 100 - found.count("low") <= most and found.count("high") <= most / 2


def test_neither_saved_risks_nor_later_commits_change_a_verdict(repo):
    land(repo, sizes(90))
    span = "..".join(repo.git("rev-parse", "HEAD~45", "HEAD").split())
    first = bands(repo, span)
    assert bands(repo, span) == first
    land(repo, [150] * 25)
    shutil.rmtree(repo.path / ".git/jitpredict")
    scored(repo)
    assert bands(repo, span) == first


@pytest.mark.parametrize(
    ("author", "subject", "band"),
    [("ann", "Work", "low"), ("renovate[bot]", "Work", "high"), ("ann", "Update translations", "high")],
)
def test_only_the_work_of_people_shifts_the_bands(repo, author, subject, band):
    land(repo, [3] * 45)
    land(repo, [120] * 45, author, subject)
    land(repo, [70])
    assert scored(repo)[0]["band"] == band


def test_people_are_not_taken_for_bots():
    people = ("talbot@example.com", "abbott@example.com", "ann@bot.example", "botond@example.com")
    assert not any(is_routine(author, "Translate errors into codes") for author in people)
    assert all(is_routine(author, "Work") for author in ("bot@example.com", "release-bot@example.com"))


def test_a_tiny_change_is_clean_however_calm_the_project(repo):
    land(repo, [1] * 50)
    repo.commit(files={"src/new.py": logic("g", 1) + "    return other(a) or another(a)\n"})
    assert scored(repo)[0]["band"] == "low"
    assert call(repo, "score").out.endswith(": clean\n")


@pytest.mark.parametrize(("merged", "code"), [(0, 1), (5, 0)])
def test_the_gate_compares_with_whole_pull_requests(repo, merged, code):
    land(repo, [1])
    land(repo, [20] * 200, merged=merged)
    land(repo, [20] * 3)
    first, cached = (repo.run("gate", "HEAD~3..HEAD", expect=code).stdout for _ in range(2))
    assert first == cached and ("FAILED" in first) == bool(code)


@pytest.mark.parametrize("merged", [0, 3])
def test_the_hook_score_review_and_the_gate_agree(repo, merged):
    def rating(result):
        return result["band"], result["percentile"]

    rng, found = random.Random(merged), set()
    land(repo, [1])
    land(repo, sizes(150), merged=merged)
    base = repo.git("rev-parse", "HEAD").strip()
    old = rng.choice(sorted(path.name for path in (repo.path / "src").iterdir()))
    repo.run("install")
    for size in (2, rng.randint(20, 50), 400):
        parts = [{"src/new.py": logic("g", size)}, {f"src/{old}": logic("h", size)}]
        repo.write(parts[0] | parts[1])
        repo.git("add", "--all")
        band, _ = staged = rating(scored(repo, "--staged")[0])
        done = attempt(repo, parts[0] | parts[1], message="Fix a crash")
        assert verdicts(done) == ["clean" if band == "low" else "buggy"]
        ratings = [rating(scored(repo)[0])]
        ratings += [rating(repo.json(name, f"{base}..HEAD", *more)["change"]) for name, *more in JUDGES]
        repo.git("reset", "-q", "--hard", base)
        for part in parts:
            repo.commit("Add a step", part, days=rng.randint(100, 900), author="bea")
        ratings += [rating(repo.json(name, f"{base}..HEAD", *more)["change"]) for name, *more in JUDGES]
        repo.git("reset", "-q", "--hard", base)
        assert set(ratings) == {staged}
        found.add(band)
    assert {"low", "high"} <= found


def test_saved_risks_spare_the_model_and_belong_to_it(repo, monkeypatch):
    def risks(model):
        with open_history(Project(Repository(str(repo.path)))) as history:
            history.update([head := history.project.repository.head])
            return Yardstick(history, model, 20).scale(history.node(head)).risks

    land(repo, sizes(70))
    model = shipped_model()
    first = risks(model)
    assert risks(Model(model.data | {"intercept": model.intercept + 1}))[0] > first[0]
    monkeypatch.setattr(Model, "probability", None)
    assert risks(model) == first


def test_a_later_change_works_out_only_the_risks_of_what_landed_since(repo, monkeypatch):
    land(repo, sizes(150))
    scored(repo)
    land(repo, sizes(25))
    asked, probability = [], Model.probability
    monkeypatch.setattr(Model, "probability", lambda *args: asked.append(1) or probability(*args))
    first = scored(repo)
    assert 0 < len(asked) < 50
    shutil.rmtree(repo.path / ".git/jitpredict")
    assert scored(repo) == first and len(asked) > 150


def test_small_direct_commits_do_not_make_pull_requests_fail():
    requests = [0.5 + step / 100 for step in range(40)]
    scale = Scale.of_recent([*[0.1] * 210, *requests], 20, requests)
    assert sum(risk >= scale.high_from for risk in requests) == 1


def test_the_word_fix_causes_no_second_verdict(repo):
    land(repo, sizes(50))
    scored(repo)
    repo.run("install", "--hook=pre-commit", "--hook=commit-msg", "--hook=post-commit")
    assert verdicts(attempt(repo, risky(), message="Fix a crash")) == ["buggy"]
    found = []
    for message in ("Fix a crash", "Add a step"):
        repo.commit(message, {"src/new.py": logic("g", 40)}, days=0)
        found += [(result["band"], result["percentile"], result["reasons"]) for result in scored(repo)]
        repo.git("reset", "-q", "--hard", "HEAD~")
    assert found[0] == found[1]


def test_a_flag_gives_its_band_counts_new_conditions_and_names_a_function(repo):
    land(repo, [3] * 45)
    repo.commit(files={"src/new.py": logic("g", 60)})
    head, size, *_, place = call(repo, "score").out.splitlines()
    assert head.endswith(": flagged as buggy: the model rates its risk as high")
    assert size.endswith("of new logic in 1 file, with 60 new conditions, and no test changed")
    line = int(place.split(":")[2].split()[0])
    assert place == f"  Read first: src/new.py:{line} in g_{(line - 1) // 3}"
    repo.commit(files={"src/new.py": logic("g", 60).replace("a >", "size(a) + 1 <")})
    assert "condition" not in call(repo, "score").out


def test_no_more_than_the_budget_is_flagged_even_among_equal_risks():
    rng = random.Random(0)
    for _ in range(200):
        risks, budget = [rng.randint(1, 12) / 13 for _ in range(rng.randint(30, 250))], rng.randint(0, 100)
        scale = Scale.of_recent(risks, budget)
        assert sum(risk >= scale.buggy_from for risk in risks) <= len(risks) * budget / 100
        assert sum(risk >= scale.high_from for risk in risks) <= len(risks) * budget / 400


@pytest.mark.parametrize("value", ["101", "-1", '"20%"', "true", "nan", "0.2"])
def test_a_budget_that_is_no_percentage_is_refused(repo, value):
    repo.commit(files={".jitpredict.toml": f"budget = {value}\n"})
    assert "budget: " in refusal(repo, "score")
