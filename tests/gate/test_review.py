import random
import re

import pytest
from changes import branchy
from markdown_it import MarkdownIt

import jitpredict
from jitpredict.output.markdown import code, escaped

PARSE = "def parse(text):\n    words = text.split(SEPARATOR)\n    return first_of(words)\n"
SHOW = "def show(value):\n    shown = format_value(value)\n    return send(shown)\n"
LONG = "".join(
    f"    if text.has({i}) and not text.seen({i}):\n        words = words.merge(text.part({i}))\n"
    for i in range(6)
)
NASTY = "@team <img src=x> `a` [b](http://c.d) #12 \x1b[2J ##[error]"


def module(*functions):
    return {"app.py": "\n\n".join(functions)}


@pytest.fixture
def fix(repo):
    """On main, `parse` has been fixed once. The topic branch changes both functions."""
    repo.git("checkout", "-q", "main")
    repo.commit("Add the app", module(SHOW, PARSE))
    fixed = PARSE.replace("first_of(words)", "first_of(words or [None])")
    fix = repo.commit("Fix crash on empty text", module(SHOW, fixed))
    repo.git("checkout", "-q", "-B", "topic")
    grown = fixed.replace("    return", LONG + "    return")
    repo.commit("Read parts", module(SHOW, grown))
    repo.commit("Trim", module(SHOW.replace("format_value(value)", "value"), grown))
    return fix


def test_functions_come_in_order_with_a_line_a_reason_and_their_fixes(repo, fix):
    data = repo.json("review", "main..topic")
    parse, show = data["read_first"]
    assert (parse["function"], show["function"]) == ("parse", "show")
    assert (repo.path / "app.py").read_text().split("\n")[parse["line"] - 1].strip() == parse["source"]
    assert parse["reasons"] == ["12 new lines, with 12 new conditions"]
    assert ([each["commit"] for each in parse["fixes"]], show["fixes"]) == ([fix], [])
    assert data["commits"] == repo.json("score", "main..topic")["commits"]
    assert data["change"] == repo.json("gate", "main..topic", expect=None)["change"]
    assert repo.json("review") == data
    assert [stop.function for stop in jitpredict.review(repo.path, "main..").read_first] == ["parse", "show"]


def test_one_commit_is_scored_as_score_does(repo, fix):
    assert repo.json("review", "HEAD~1")["commits"] == repo.json("score", "HEAD~1")["commits"]


def test_the_gates_summary_holds_the_guide(repo, fix):
    guide = repo.run("review", "main..", "--format", "markdown").stdout
    (block,) = re.findall(r"\*\*Read first\*\*\n\n.*?\n(?=\n|\Z)", guide, re.DOTALL)
    assert fix[:7] in block and "`parse`" in block
    assert block in repo.run("gate", "main..", "--format", "markdown", expect=None).stdout


def test_hazards_come_first_and_the_status_is_zero(repo, fix):
    repo.git("checkout", "-q", "-B", "topic", "main")
    repo.commit("Simplify", module(SHOW, PARSE))
    text = repo.run("review", "main..").stdout
    assert text.index("undoes a fix") < text.index("Hazards") < text.index("Read first")
    assert f"it changes lines that the fix {fix[:7]} wrote" in text


def test_a_release_tells_of_a_fix_that_it_both_made_and_undid(repo, fix):
    repo.git("checkout", "-q", "main")
    repo.git("tag", "v1", "HEAD~1")
    undoing = repo.commit("Simplify", module(SHOW, PARSE))
    text = repo.run("review", "v1..").stdout
    assert "(2 commits) has 1 hazard." in text and f"(in commit {undoing[:10]})" in text


@pytest.mark.parametrize("option", ["--staged", "--worktree"])
def test_uncommitted_work(repo, fix, option):
    assert repo.run("review", option).stdout.count("\n") == 1
    repo.stage({"staged.py": SHOW})
    repo.write({"untracked.py": PARSE})
    status = repo.git("status", "--porcelain")
    data = repo.json("review", option)
    assert {stop["function"] for stop in data["read_first"]} == {
        "show",
        *["parse"] * (option == "--worktree"),
    }
    assert data["commits"] == [data["change"]] == repo.json("score", option)["commits"]
    assert repo.git("status", "--porcelain") == status
    assert "review --worktree" in repo.run("review").stderr


def test_a_deletion_is_quoted_and_a_deleted_function_is_left_out(repo, fix):
    repo.git("checkout", "-q", "-B", "topic", "main")
    repo.commit("Shorten", module(SHOW.replace("    shown = format_value(value)\n", "")))
    (stop,) = repo.json("review", "main..")["read_first"]
    assert (stop["function"], stop["line"], stop["source"]) == ("show", 2, "shown = format_value(value)")


def test_a_renamed_function_keeps_its_fixes(repo, fix):
    repo.commit("Rename", {"app.py": (repo.path / "app.py").read_text().replace("def parse", "def read")})
    stop = repo.json("review", "main..")["read_first"][0]
    assert (stop["function"], [each["commit"] for each in stop["fixes"]]) == ("read", [fix])


@pytest.mark.parametrize(
    ("args", "status"),
    [(["HEAD..HEAD"], 0), (["nope..HEAD"], 2), (["nope"], 2), (["HEAD~1"], 2), (["main..", "--staged"], 2)],
)
def test_nothing_to_review_takes_one_line(repo, args, status):
    done = repo.run("review", *args, expect=status)
    assert (done.stdout + done.stderr).count("\n") == 1


@pytest.mark.parametrize("sign", ["from a tag", "to a tag", "pull requests", None])
def test_a_release_gets_no_advice_to_rebase(repo, sign):
    repo.git("tag", "v1")
    for n in range(3):
        repo.commit(
            f"Add engine {n}" + f" (#{n + 1})" * (sign == "pull requests"), {f"e{n}.py": branchy(f"e{n}")}
        )
    if sign == "to a tag":
        repo.git("tag", "v2")
    for form in ("text", "markdown"):
        said = repo.run(
            "gate", "v1.." if sign == "from a tag" else "main..", "--format", form, expect=1
        ).stdout
        assert bool(re.search("rebase|amend", said)) == (sign is None)


def test_commits_and_source_stay_text(repo):
    repo.commit("Add the app", module(PARSE))
    repo.commit(f"Fix crash {NASTY}", module(PARSE.replace("(words)", "(words or [None])")))
    repo.commit("Log", {"app.py": (repo.path / "app.py").read_text().replace("SEPARATOR", f"'{NASTY}'")})
    for command in ("review", "gate"):
        markdown = repo.run(command, "HEAD~1..", "--format", "markdown", expect=None).stdout
        page = MarkdownIt("gfm-like", {"linkify": False}).render(markdown)
        assert not re.search(r"@team|#12|http://|<img|<a |\x1b", page)
        assert page.replace("\u200b", "").count("@team &lt;img src=x&gt; `a` [b](http://c.d) #12") == 2
    for args in (("review", "HEAD~1.."), ("files", "app.py")):
        text = repo.run(*args).stdout
        assert "@team" in text and not re.search(r"\x1b|##\[", text)


def test_any_text_reads_back_from_markdown():
    rng, parser = random.Random(0), MarkdownIt("gfm-like", {"linkify": False})
    parts = [*"`*_[]()<>\\&|~#!@-+=1. a", "&amp;", "<b>", "](x)", "http://x", "```"]
    for _ in range(1000):
        text = "".join(rng.choices(parts, k=rng.randint(1, 8))).strip() or "a"
        for write in (escaped, code):
            (inline,) = [token for token in parser.parse(f"- {write(text)}") if token.type == "inline"]
            assert {child.type for child in inline.children} <= {"text", "code_inline"}
            assert "".join(child.content for child in inline.children).replace("\u200b", "") == text
