import html
import json
import re

import numpy as np
import pytest
from planted import FRAGILE, call, plant, refusal
from repos import Repo, code

from jitpredict.history.feature_names import NAMES
from jitpredict.labels.quality import Quality
from jitpredict.report.page import Report, render
from jitpredict.report.record import TrackRecord
from jitpredict.training.backtest import Backtest, Prediction
from jitpredict.training.samples import NEVER, Samples

SECTIONS = ["answer", "caught", "calibration", "time", "hazards", "recent", "files", "labels", "search"]


def sections(page):
    """The text of each."""
    found = re.findall(r'<section id="(\w+)">(.*?)</section>', page, re.DOTALL)
    return {name: " ".join(html.unescape(re.sub(r"<[^>]*>", "", body)).split()) for name, body in found}


def page_of(repo, *args):
    out = repo.path.parent / "page.html"
    call(repo, "report", "--out", out, "--jobs", 1, *args)
    return out.read_text("utf-8")


def test_every_section_is_filled_with_the_figures_of_evaluate(reported):
    repo, path = reported
    text = sections(path.read_text("utf-8"))
    assert list(text) == SECTIONS and not any("Not shown" in body for body in text.values())
    asked = ("--classifier", "default", "--classifier", "code-la", "--format", "json", "--jobs", 1)
    results = json.loads(call(repo, "evaluate", *asked).out)["results"]
    for title, result in zip(("jitpredict", "Code lines added"), results, strict=True):
        for key in ("caught_5", "caught_10", "caught_20"):
            low, high = result["intervals"][key]
            assert f"{title} {result[key]:.0%} {100 * low:.0f}\u2013{high:.0%}" in text["caught"]
    assert f"{results[0]['caught_10']:.0%} of the" in text["answer"]
    assert re.search(rf"% {FRAGILE} [\w ]+, threshold", text["files"])
    assert re.search(r"on such a list held \d+% of the fixes", text["files"])


def test_text_stays_text_and_nobody_is_named(reported, hostile):
    repo, path = reported
    page = path.read_text("utf-8")
    subject, file = hostile
    recent = sections(page)["recent"]
    assert subject.replace("\u202e", "?") in recent and f"Read first: {file}:" in recent
    assert not re.search(r"<(script|img|link|a)\b|https?:|url\(", page)
    assert "<title>orchard:" in page
    for private in ("annika", "bogdan", "chiyo", "example.com", str(repo.path.parent)):
        assert private not in page


def test_a_tiny_repository_gets_a_page_that_says_why(repo):
    repo.commit(files={"a.py": code("a", 3)})
    text = sections(page_of(repo))
    assert list(text) == SECTIONS and "too early to tell" in text["answer"]
    assert "too few labelled commits" in text["caught"] and "needs 5 production files" in text["files"]
    assert all("Not shown" in text[name] for name in ("calibration", "time", "search"))
    assert "Of the last 1 commit," in text["recent"]
    assert repo.run("report", "--out", "-").stdout == page_of(repo)


def test_a_short_history_is_not_oversold(tmp_path):
    text = sections(page_of(plant(tmp_path / "short", count=120).repo))
    assert "too few known bugs" in text["answer"] and "--fail-on never" in text["answer"]
    assert text["caught"].count("Too few bugs to compare") == 3


def test_rev_shallow_and_bare_clones_and_urls(repo, tmp_path):
    first = repo.commit(files={"a.py": code("a", 3)})
    repo.commit(files={"b.py": code("b", 3)})
    assert f"<code>{first[:10]}</code>" in page_of(repo, "--rev", first)
    text = sections(page_of(repo.clone(tmp_path / "shallow", "--depth=1")))
    assert "This clone is shallow" in text["answer"] and "Not shown" in text["recent"]
    bare = repo.clone(tmp_path / "store.git", "--bare")
    assert "<title>store:" in page_of(bare)
    assert "<title>store:" in repo.run("-C", bare.path.as_uri(), "report", "--out", "-").stdout


def test_a_failure_leaves_the_old_page(tmp_path):
    empty, out = Repo(tmp_path / "empty"), tmp_path / "out" / "old.html"
    out.parent.mkdir()
    out.write_text("old")
    assert "no commits yet" in refusal(empty, "report", "--out", out)
    assert "is a directory" in refusal(empty, "report", "--out", tmp_path)
    assert out.read_text() == "old" and list(out.parent.iterdir()) == [out]


@pytest.mark.parametrize(
    ("model", "lines", "words"),
    [
        (3, 0.5, "That beats counting lines"),
        (2, 2, "Counting lines does about as well"),
        (0.5, 3, "counting lines finds more bugs than the model"),
        (0, 0, "did not clearly beat picking commits at random"),
    ],
)
def test_the_answer_follows_the_evidence(model, lines, words):
    rng, count = np.random.default_rng(0), 1000
    labels, noise, rows = rng.random(count) < 0.1, rng.normal(size=count), np.arange(count)
    samples = Samples(np.zeros((count, len(NAMES))), rows, np.where(labels, rows, NEVER), rows * 86_400)
    skills = {"default": model, "code-la": 0, "la": lines}
    predictions = {
        name: Prediction(noise + skill * labels, np.full(count, 0.1), labels)
        for name, skill in skills.items()
    }
    record = TrackRecord.of(Backtest(samples, [0, count], predictions, [0.7], []), 0)
    report = Report("x", "0" * 40, 0, False, 0, record, [], "none", Quality(count, 0, 0, 0, None))
    answer = sections(render(report))["answer"]
    assert words in answer
    assert ("Do not block" in answer) == (model < 1)
