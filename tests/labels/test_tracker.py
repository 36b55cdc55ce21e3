import json

import pytest

import jitpredict
from jitpredict.errors import JitError
from jitpredict.labels.tracker import Issue, read_fix_list, read_issues

MOMENT = 1615561440  # 2021-03-12 15:04 UTC


def jira(*dates):
    rows = [f'A-{number},Bug,"{date}"' for number, date in enumerate(dates, 1)]
    return "\n".join(["Issue key,Issue Type,Created", *rows]).encode()


def test_github():
    records = [
        {"number": 1, "labels": [{"name": "kind/bug"}], "createdAt": "2021-03-12T15:04:00Z"},
        {"number": 2, "labels": [{"name": "debug"}, {"name": "not a bug"}]},
        {"number": 3, "labels": [], "issueType": {"name": "Bug"}},
        {"number": 4, "labels": [{"name": "bug"}], "issueType": {"name": "Feature"}},
        {"number": 5, "labels": [], "issueType": None, "url": "https://github.com/Our/lib/issues/5"},
    ]
    assert read_issues("i.json", json.dumps(records).encode("utf-8-sig")) == {
        "#1": Issue(True, MOMENT),
        "#2": Issue(False, None),
        "#3": Issue(True, None),
        "#4": Issue(False, None),
        "#5": Issue(None, None, "our/lib"),
    }


@pytest.mark.parametrize("separator", ",;\t")
def test_jira_as_a_spreadsheet_saves_it(separator):
    header = "Summary,Issue key,Labels,Labels,Issue Type,Created\r\n"
    text = f'Export\r\n{header}"a\nb",A-1,,,Bug,12/Mar/21 3:04 PM\r\n,,,,,\r\n{header}é,A-2,bug,,Task,\r\n'
    assert read_issues("i.csv", text.replace(",", separator).encode("utf-8-sig")) == {
        "A-1": Issue(True, MOMENT),
        "A-2": Issue(False, None),
    }


@pytest.mark.parametrize(
    "dates",
    [
        ["12/Mar/21 15:04"],
        ["12/Mar/2021 3:04 PM"],
        ["Mar 12, 2021 3:04 PM"],
        ["2021-03-12 15:04"],
        ["2021/03/12 15:04"],
        ["2021-03-12T10:04:00.000-0500"],
        ["12.03.2021 15:04"],
        ["12/03/2021 15:04", "13/03/2021 15:04"],
        ["3/12/21 15:04", "3/13/21 15:04"],
    ],
)
def test_dates(dates):
    assert read_issues("i.csv", jira(*dates))["A-1"].reported == MOMENT


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (jira("03/04/2021 15:04"), "A-1.*day first or month first"),
        (jira("13/04/2021", "04/13/2021"), "day first or month first"),
        (jira("soon"), "A-1: cannot read the date 'soon'"),
        (jira("2021-03-12")[:-3], "not valid CSV"),
        (jira("2021-03-12").decode().encode("utf-16"), "UTF-8"),
        (b"Issue key,Created\nA-1,", "Issue Type"),
        (b"", "empty"),
        (b'[{"number": 1}]', "no 'labels'"),
        (b'[{"labels": []}]', "no 'number'"),
        (b'{"message": "Not Found"}', "not a list"),
        pytest.param(b"[" * 100_000, "not valid JSON", id="deep"),
    ],
)
def test_refusals(data, cause):
    with pytest.raises(JitError, match=f"^export: .*{cause}"):
        read_issues("export", data)


def test_fix_list():
    data = b"\xef\xbb\xbf# fixes\r\nABC1234 # one\r\n\r\n  def5678 Fix caf\xe9\r\nabc1234"
    assert read_fix_list("f", data) == ["abc1234", "def5678"]
    with pytest.raises(JitError, match="f: line 2: 'main' is not a commit hash"):
        read_fix_list("f", b"abc1234\nmain")


def export(repo, urls):
    records = [
        {"number": number, "labels": labels}
        | ({"url": f"https://github.com/our/lib/issues/{number}"} if urls else {})
        for number, labels in {7: ["bug"], 8: ["question"], 9: []}.items()
    ]
    repo.write({".jitpredict.toml": 'issues = "i.json"', "i.json": json.dumps(records)})


@pytest.mark.parametrize(
    ("message", "with_urls", "without"),
    [
        ("Adapt to https://github.com/upstream/lib/issues/7", 0, 0),
        ("Adapt to https://github.com/Our/lib/issues/7", 1, 0),
        ("Use two\n\nCloses: https://github.com/our/lib/issues/7", 1, 1),
        ("fix: crash in parser, see https://github.com/golang/go/issues/8", 1, 1),
        ("fix: crash in parser, fixes https://github.com/golang/go/issues/8", 1, 0),
        ("fix: crash in parser, see https://github.com/our/lib/issues/8", 0, 1),
        ("fix: segfault on empty input, fixes #9", 1, 1),
        ("Use two (#9)", 0, 0),
    ],
)
def test_only_our_own_typed_issues_overrule_a_message(repo, message, with_urls, without):
    repo.commit("Add b", {"b.py": "b = 1\n"})
    repo.commit(message, {"b.py": "b = 2\n"})
    for urls, fixes in ((True, with_urls), (False, without)):
        export(repo, urls)
        assert len(jitpredict.szz(repo.path)) == fixes


def test_an_export_that_matches_no_commit_gets_a_notice(repo):
    repo.commit("Adapt to https://github.com/upstream/lib/issues/7")
    export(repo, urls=True)
    for command in (("mine", "--out", "-"), ("szz",)):
        assert repo.run(*command).stderr.count("no commit cites an issue of i.json") == 1
    pooled = repo.run("train", "--repo", str(repo.path), "--model", "m.json", "--jobs", "1", expect=2)
    assert f"{repo.path}: no commit cites an issue of i.json" in pooled.stderr
    repo.commit("Use two (#9)")
    assert "cites" not in repo.run("mine", "--out", "-").stderr


def test_an_export_may_be_larger_than_a_source_file_up_to_its_own_limit(repo):
    repo.commit("Start", {"a.py": "x = 1\n", ".jitpredict.toml": 'issues = "i.json"'})
    repo.write({"i.json": json.dumps([{"number": 1, "labels": ["bug"], "body": "x" * (17 << 20)}])})
    assert len(repo.rows()) == 1
    with (repo.path / "i.json").open("r+b") as file:
        file.truncate(257 << 20)
    assert "limit of 256 MiB" in repo.run("mine", "--out", "-", expect=2).stderr
