import pytest
from changes import branchy, harmless, on_main, risky
from repos import code

from jitpredict.messages.acceptance import accepted_reason
from jitpredict.scoring.model.file import save_model, shipped_model
from jitpredict.scoring.model.model import Model

RANGE = "main..topic"
ACCEPT = "\n\nRisk-Accepted: reviewed in a pair"


def lenient_model(path):
    save_model(Model(shipped_model().data | {"cutoffs": {"buggy": 1.0, "high": 1.0}}), str(path))


def test_one_commit_agrees_with_score(repo):
    risky(repo)
    result = repo.json("gate", RANGE, expect=1)
    assert result["commits"] == repo.json("score", RANGE)["commits"]
    assert result["change"] == result["commits"][0] | {"commit": None}
    assert (result["outcome"], len(result["findings"])) == ("failed", 1)


def test_the_level_comes_from_the_option_then_the_base(repo):
    on_main(repo, lambda r: r.commit("Set up", {".jitpredict.toml": 'fail-on = "never"\n'}))
    risky(repo)
    assert repo.json("gate", RANGE)["fail_on"] == "never"
    assert repo.json("gate", RANGE, "--fail-on=buggy", expect=1)["fail_on"] == "buggy"


def test_a_change_cannot_switch_off_its_own_gate(repo):
    lenient_model(repo.path / "lenient.json")
    files = {
        ".jitpredict.toml": 'fail-on = "never"\nmodel = "lenient.json"\nexclude = ["*.py"]\n',
        ".gitattributes": "*.py linguist-generated -diff\n",
        ".git-blame-ignore-revs": risky(repo),
        ".mailmap": "Other <other@example.com> <ann@example.com>\n",
    }
    repo.commit("Tidy", files)
    assert repo.json("gate", RANGE, expect=1)["change"]["metrics"]["code_la"] == 400


def test_it_uses_a_named_or_cached_model(repo, tmp_path):
    risky(repo)
    lenient_model(tmp_path / "model.json")
    repo.run("gate", RANGE, "--model", tmp_path / "model.json")
    lenient_model(repo.path / ".git/jitpredict/model.json")
    assert repo.json("gate", RANGE)["change"]["band"] == "low"


def test_merging_the_base_adds_nothing_to_the_change(repo):
    own = harmless(repo)
    base = on_main(repo, risky)
    repo.merge("main")
    result = repo.json("gate", RANGE)
    assert [commit["commit"] for commit in result["commits"]] == [own]
    assert (result["base"], result["change"]["metrics"]["la"]) == (base, 1)


def test_code_hidden_in_a_merge_counts(repo):
    harmless(repo)
    on_main(repo, harmless)
    repo.git("merge", "--no-commit", "--no-ff", "main")
    repo.commit("Merge main", {"engine.py": branchy("engine")})
    result = repo.json("gate", RANGE, expect=1)
    assert [commit["band"] for commit in result["commits"]] == ["low"]
    assert "git commit --allow-empty" in repo.run("gate", RANGE, expect=1).stdout
    repo.git("commit", "--allow-empty", "-m", "Accept the risk", "--trailer", "Risk-Accepted: as agreed")
    assert repo.json("gate", RANGE)["outcome"] == "accepted"


def test_a_risky_commit_that_is_undone_only_warns(repo):
    first = risky(repo)
    repo.commit("Drop the engine", {"engine.py": None})
    result = repo.json("gate", RANGE)
    assert {"commit": first, "level": "warning", "lines": []} in result["findings"]


def test_a_trailer_passes_its_own_commit_visibly(repo):
    commit = risky(repo, message="Add the engine" + ACCEPT)
    assert f"Risk accepted in {commit[:10]}: reviewed in a pair" in repo.run("gate", RANGE).stdout
    assert repo.json("gate", RANGE)["accepted"] == [{"commit": commit, "reason": "reviewed in a pair"}]


def test_a_trailer_excuses_no_other_flagged_commit(repo):
    risky(repo, message="Add the engine" + ACCEPT)
    other = risky(repo, "pump")
    harmless(repo, "Explain" + ACCEPT)
    assert f"with a trailer on {other[:10]} (" in repo.run("gate", RANGE, expect=1).stdout


@pytest.mark.parametrize(
    ("message", "reason"),
    [
        ("Add\n\nRisk-Accepted: behind a flag\nSigned-off-by: a", "behind a flag"),
        ("Add\r\n\r\nrisk-accepted : one\r\n  two\r\n", "one two"),
        ("Squash\n\n* Add\n\nRisk-Accepted: 確認済み\n\n* More", "確認済み"),
        ("Squashed commit:\n\n    Add\n\n    Risk-Accepted: a flag\n    Signed-off-by: a", "a flag"),
        ("Add\n\nRisk-Accepted:\nSigned-off-by: a", None),
        ("Add\n\nRisk-Accepted: \u200b - ", None),
        ("Add\n\nRisk-Accepted: <reason>", None),
        ("Add\n\nWrite Risk-Accepted: why\n> Risk-Accepted: quoted", None),
        ("Add (#7)\n\n* Add\n\n* Risk-Accepted: a flag\n\n* More", "a flag"),
        ("Add\n\n<!-- For example:\nRisk-Accepted: behind a flag\n-->", None),
        *(
            (f"Add\n\nRisk-Accepted: {text}", None)
            for text in ("no", "No.", "no, ask first", "N/A", "false", "not yet", "yes/no", "TODO", "no (#7)")
        ),
        ("Parse <!-- too\n\nRisk-Accepted: a flag", "a flag"),
        *(
            (f"Add\n\nRisk-Accepted: {text}", None)
            for text in (
                "<your reason here>",
                "[why]",
                "{{ reason }}",
                "(explain)",
                "YOUR_REASON_HERE",
                "<!-- why -->",
            )
        ),
        *(
            (f"Add\n\nRisk-Accepted: {text}", text)
            for text in ("no caller yet", "no-op by default", "[APP-12]", "<https://example.com/a>", "yes")
        ),
    ],
)
def test_reasons(message, reason):
    assert accepted_reason(message) == reason


@pytest.mark.parametrize("path", ["engine.py", "src/motor.py"])
def test_lines_follow_later_edits_and_renames(repo, path):
    commit = risky(repo)
    repo.commit("Move it down", {"engine.py": None} | {path: "# note\n" * 7 + branchy("engine")})
    result = repo.json("gate", RANGE, expect=1)
    (finding,) = (finding for finding in result["findings"] if finding["commit"] == commit)
    moved = [{"path": path, "line": line["line"] + 7} for line in result["commits"][0]["lines"]]
    assert moved and finding["lines"] == moved


def test_findings_sit_only_on_lines_that_the_change_adds(repo):
    repo.commit("Clear it", {"core.py": "pass\n"})
    commit = repo.commit("Restore and extend", {"core.py": code("core", 30) + branchy("core")})
    repo.commit("Cut it short", {"core.py": code("core", 30) + branchy("core").partition("\n")[0] + "\n"})
    findings = repo.json("gate", RANGE, "--fail-on", "never")["findings"]
    assert [f["lines"] for f in findings if f["commit"] == commit] == [[{"path": "core.py", "line": 31}]]


def test_an_empty_range_passes_and_says_so(repo):
    assert "nothing to judge" in repo.run("gate", RANGE).stdout
    result = repo.json("gate", RANGE)
    assert (result["commits"], result["change"], result["outcome"]) == ([], None, "passed")


def test_lost_content_is_no_pass(repo):
    risky(repo)
    blob = repo.git("rev-parse", "HEAD:engine.py")
    (repo.path / ".git/objects" / blob[:2] / blob[2:]).unlink()
    assert "engine.py" in repo.run("gate", RANGE, "--fail-on", "never", expect=2).stderr


@pytest.mark.parametrize(
    "args",
    [["main"], [RANGE, RANGE], ["--fail-on", "low"], ["--format", "xml"], ["--model", "none"], ["--model"]],
)
def test_mistakes_are_exit_2(repo, args):
    assert repo.run("gate", *args, expect=2).stdout == ""


def test_the_trailer_may_be_the_whole_subject(repo):
    harmless(repo)
    on_main(repo, harmless)
    repo.git("merge", "--no-commit", "--no-ff", "main")
    repo.commit("Merge main", {"engine.py": branchy("engine")})
    repo.commit("Risk-Accepted: reviewed")
    assert repo.json("gate", RANGE)["outcome"] == "accepted"


@pytest.mark.parametrize("name", [".jitpredict.toml", "pyproject.toml"])
def test_broken_settings_are_noticed_before_the_merge_and_explained_after(repo, name):
    repo.commit("Set up", {name: '[tool.jitpredict]\nfail_on = "high"\n'})
    assert repo.run("gate", RANGE).stderr == ""
    broken = repo.commit("Mistype", {name: '[tool.jitpredict]\nfail_on = "hgih"\n'})
    said = repo.run("gate", RANGE).stderr
    assert "leaves the settings invalid" in said and f"{name}: fail-on: 'hgih'" in said
    risky(repo)
    repo.run("gate", RANGE, expect=1)
    repo.commit("Repair", {name: '[tool.jitpredict]\nfail_on = "never"\n'})
    said = repo.run("gate", f"{broken}..topic", expect=2).stderr
    assert f"in the base ({broken[:10]}), {name}" in said and "push the repair" in said


@pytest.mark.parametrize(
    ("target", "level"),
    [("conf/jit.toml", "never"), ("linked/jit.toml", "never")]
    + [(target, "high") for target in ("../outside.toml", "absent", "conf", "core.py/x", ".jitpredict.toml")],
)
def test_links_on_the_base_are_followed_within_the_tree(repo, target, level):
    repo.write({"conf/jit.toml": 'fail-on = "never"', "../outside.toml": 'fail-on = "never"'})
    (repo.path / "linked").symlink_to("conf")
    (repo.path / ".jitpredict.toml").symlink_to(target)
    base = repo.commit("Set up")
    repo.commit("Retune", {"conf/jit.toml": 'fail-on = "buggy"'})
    assert repo.json("gate", f"{base}..topic")["fail_on"] == level


def test_a_model_is_found_through_a_linked_folder(repo):
    lenient_model(repo.path / "conf/model.json")
    (repo.path / "linked").symlink_to("conf")
    base = repo.commit("Set up", {".jitpredict.toml": 'model = "linked/model.json"'})
    risky(repo)
    assert repo.json("gate", f"{base}..topic")["change"]["band"] == "low"


def test_a_further_commit_that_adds_code_never_lowers_the_risk(repo):
    repo.commit("Fix a crash", {"a.py": code("a", 40)})
    before = repo.json("gate", RANGE, expect=None)["change"]
    repo.commit("Add imports", {"b.py": "".join(f"import m{n}\n" for n in range(99))}, author="bo", days=90)
    after = repo.json("gate", RANGE, expect=None)["change"]
    assert after["metrics"]["fix"] == 1 and after["probability"] >= before["probability"]


def test_a_missing_model_is_noticed_before_the_merge_and_explained_after(repo):
    broken = repo.commit("Set up", {".jitpredict.toml": 'model = "team.json"'})
    assert "leaves the settings invalid" in repo.run("gate", RANGE).stderr
    harmless(repo)
    assert "push the repair" in repo.run("gate", f"{broken}..topic", expect=2).stderr
