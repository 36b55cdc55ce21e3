"""`szz` follows the tokens that a fix changed past the commits that only carried them along."""

import random

import pytest
from repos import code

from jitpredict.git.repository import Repository
from jitpredict.history.opening import with_history
from jitpredict.history.ownership import SHIFT
from jitpredict.labels.fixed_files import read_fixed_files
from jitpredict.labels.logit import Choice, fit, probabilities
from jitpredict.labels.past_commits import PastCommits
from jitpredict.labels.szz import find_causes
from jitpredict.labels.token_origins import Thread, follow, line_tokens
from jitpredict.project import Project


def source(line):
    return f"{code('top', 12)}{line}\n{code('bottom', 12)}"


def finding(repo, fix):
    (found,) = with_history(Project(Repository(str(repo.path))), lambda history: find_causes(history, [fix]))
    return found


@pytest.fixture
def bug(repo):
    repo.commit("Start", {"a.py": source("")})
    return repo.commit("Show the form", {"a.py": source('html.ok(writer, view.render("create_page"))')})


@pytest.mark.parametrize("path", ["a.py", "web/b.py"])
def test_a_refactoring_that_carries_the_token_along_is_not_blamed(repo, bug, path):
    line = 'response.send(writer, view.render("create_page"))'
    repo.commit("Refactor the responses", {"a.py": None, path: source(line)})
    found = finding(repo, repo.commit("Fix the template", {path: source(line.replace("create", "edit"))}))
    assert (found.basis, found.inducing) == ("sole owner", [bug])
    assert found.evidence[0].lines == [(path, 13, line, "deleted")]


def test_a_rename_is_seen_through_whatever_its_subject(repo):
    calls = "".join(f"send_page(writer, page_{i}, {i + 200})\n" for i in range(3))
    repo.commit("Start", {"a.py": source("")})
    bug = repo.commit("Send the pages", {"a.py": source(calls)})
    calls = calls.replace("send_page", "respond")
    repo.commit("Share the responder", {"a.py": source(calls)})
    fix = repo.commit("Fix the status", {"a.py": source(calls.replace("201", "404"))})
    assert finding(repo, fix).inducing == [bug]


def test_a_rewrite_that_brings_the_token_is_blamed_without_certainty(repo, bug):
    wrong = repo.commit("Use the list", {"a.py": source('html.ok(writer, view.render("list_page"))')})
    found = finding(
        repo, repo.commit("Fix it", {"a.py": source('html.ok(writer, view.render("edit_page"))')})
    )
    assert (found.basis, found.inducing) == ("sole owner", [wrong])
    assert 0.5 < found.evidence[0].probability < 1


def test_the_commit_that_dropped_what_the_fix_puts_back_is_blamed(repo):
    repo.commit("Start", {"a.py": source("")})
    repo.commit("Send", {"a.py": source("send(message, channel, retries, timeout)")})
    wrong = repo.commit("Shorten the call", {"a.py": source("send(message, channel, retries)")})
    fix = repo.commit("Fix a hang", {"a.py": source("send(message, channel, retries, timeout=timeout)")})
    assert finding(repo, fix).inducing == [wrong]


@pytest.mark.parametrize("seed", range(3))
def test_each_token_is_traced_to_the_commit_that_wrote_it(repo, seed):
    chance = random.Random(seed)
    names = [f"first_{i}" for i in range(6)]

    def commit(step):
        text = code(f"above{step}", chance.randrange(4)) + source(f"call({', '.join(names)})")
        return repo.commit("Change", {"a.py": code(f"other{step}", 1 + step), "b.py": text})

    writers = [commit(0)] * len(names)
    for step in range(1, 5):
        at = chance.randrange(len(names))
        names[at] = f"later_{step}"
        writers[at] = commit(step)
    last = repo.commit("Drop it", {"b.py": source("")})

    def trace(history):
        history.update([last])
        ((fixed,),) = read_fixed_files(history, [history.node(last)])
        lines = history.blobs.read(fixed.file.patch.old_blob).split(b"\n")
        at = next(at for at, line in enumerate(lines) if line.startswith(b"call("))
        tokens = frozenset(line_tokens("b.py", lines[at]))
        threads = [Thread(fixed.owners[at], tokens, frozenset([name.encode()])) for name in names]
        traced = follow(history, PastCommits(history), threads)
        assert {versions[0].number for versions in traced} == {fixed.owners[at] >> SHIFT}
        return [[history.numbered(v.number).hash for v in versions if v.wrote] for versions in traced]

    assert with_history(Project(Repository(str(repo.path))), trace) == [[writer] for writer in writers]


def test_the_logit_converges_on_a_feature_that_few_options_have():
    options = [{"any": 1.0, "rare": float(at == 0)} for at in range(5000)]
    outcomes = [(0, 900), (1, 50), (None, 50)]
    choices = [Choice(options, [at == right for at in range(5000)], weight) for right, weight in outcomes]
    chances = probabilities(fit(choices, penalty=0.01), options)
    assert (chances[0], sum(chances)) == pytest.approx((0.9, 0.95), abs=0.01)


def test_the_logit_learns_how_often_each_option_is_right():
    options = [{"any": 1.0, "sign": 1.0}, {"any": 1.0, "sign": 0.0}]
    outcomes = [([True, False], 600), ([False, True], 100), ([False, False], 300)]
    weights = fit([Choice(options, right, weight) for right, weight in outcomes], penalty=0.1)
    assert probabilities(weights, options) == pytest.approx([0.6, 0.1], abs=0.01)
