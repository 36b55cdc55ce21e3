import numpy as np
import pandas as pd
import pytest

from jitpredict.errors import JitError
from jitpredict.tables.names import METRIC_ALIASES

pytestmark = pytest.mark.filterwarnings("error")
MARCH_4, MARCH_25 = 1_583_280_000, 1_585_094_400  # 2020


def as_csv(**columns):
    return pd.DataFrame(columns).to_csv(index=False)


@pytest.mark.parametrize(
    ("name", "yes", "no"),
    [
        ("bug_cnt", "True", "False"),
        ("Defective", "Y", "N"),
        ("Contains Bug", "1.0", "0.0"),
        ("class", "buggy", "clean"),
        ("label", "1", "-1"),
        ("post_release_defects", "3", "0"),
    ],
)
def test_the_label_is_found(read, name, yes, no):
    table = read(f"{name},loc\n{yes},5\n{no},6\n")
    assert (table.label_column, table.labels.tolist()) == (name, [1, 0])


def test_labels_that_agree_give_the_count(read):
    table = read(as_csv(loc=[5, 6], buggy=[1, 0], bugs=[4, 0]))
    assert (table.defects.tolist(), list(table.features)) == ([4, 0], ["loc"])


def test_labels_that_differ_need_the_option(read):
    text = as_csv(loc=[5, 6], bug=[1, 0], defects=[0, 1])
    with pytest.raises(JitError, match=r"\(bug, defects\); choose one with --label"):
        read(text)
    table = read(text, label="Defects")
    assert (table.labels.tolist(), list(table.features)) == ([0, 1], ["loc"])


@pytest.mark.parametrize(
    ("text", "label", "message"),
    [
        ("loc,z\n5,1\n6,0\n", None, "--label, one of: loc, z"),
        ("loc,bug\n5,1\n6,0\n", "nope", "no column is named 'nope'"),
        ("loc,bug\n5,1\n6,2\n", None, "holds 1, 2"),
        ("loc,bug\n5,0.3\n6,0\n", None, "holds 0.3, 0"),
        ("loc,bug\n5,0\n6,0\n", None, "every labelled row as clean"),
        ("loc,bug_free\n5,1\n6,0\n", None, "seems to mark the clean rows"),
        ("file,bug\na,1\nb,0\n", None, "numeric metric"),
        ("loc,bug,bug\n5,1,0\n6,0,1\n", None, "several columns"),
    ],
)
def test_unusable_labels(read, text, label, message):
    with pytest.raises(JitError, match=message):
        read(text, label)


def test_only_what_was_known_beforehand_is_a_feature(read):
    bug, size = np.arange(60) % 3 == 0, np.arange(60) * 7 % 11
    table = read(
        as_csv(
            seq=range(60),
            commitId=size,
            when=MARCH_4 + size,
            loc=size,
            numberOfBugsFoundUntil=size,
            rare=np.arange(60) == 0,
            majorBugs=0,
            copy=bug,
            ok=~bug,
            delay=np.where(bug, size, np.nan),
            bug=bug,
        )
    )
    assert list(table.features) == ["loc", "numberOfBugsFoundUntil", "rare"]
    assert table.describe().splitlines() == [
        "60 rows, 20 defective (33.3%); label: bug",
        "Features (3): loc, numberOfBugsFoundUntil, rare",
        "Left out (date): when",
        "Left out (gives the label away): majorBugs, copy, ok, delay",
        "Left out (identifier): seq, commitId",
    ]


def test_normalised_metrics_get_their_names_and_effort_in_lines(read):
    table = read("NM,nf,entrophy,Lines Added,ld,lt,pd,npt,bug\n1,2,0,0.1,0.05,100,3,1,1\n1,1,0,7,0,0,3,1,0\n")
    assert list(table.features) == ["nd", "nf", "entropy", "la", "ld", "lt", "age", "nuc"]
    assert table.effort.tolist() == [30, 7]
    assert list(read("loc,nm,bug\n1,2,1\n3,4,0\n").features) == ["loc", "nm"]


def test_a_mined_table_is_native(read):
    columns = {
        "commit": ["1234", "12e4"],
        "date": ["2020-03-04T02:00:00+02:00", "2020-03-25T00:00:00Z"],
        "author": "a",
        **{name: [3, 1] for name in METRIC_ALIASES},
        "code_la": 2,
        "code_ld": 0,
        "file_fixes": 1,
        "buggy": [1, 0],
        "found_at": ["2021-01-01T00:00:00Z", ""],
    }
    table = read(as_csv(**columns))
    assert table.native
    assert list(table.features) == list(columns)[3:-2]
    assert (table.dates.tolist(), table.names.tolist()) == ([MARCH_4, MARCH_25], ["1234", "12e4"])
    changed = read(as_csv(**dict(reversed(columns.items())), project="p", mine=[0, 1]))
    assert changed.native and changed.features.equals(table.features)
    assert "Left out (not written by `mine`): project, mine" in changed.notes
    assert not read(as_csv(**columns, mine=[0, 1]), "mine").native
    del columns["found_at"]
    assert not read(as_csv(**columns)).native


@pytest.mark.parametrize(
    "dates",
    [
        ["2020/3/4 0:00", "2020/3/25 0:00"],
        ["04/03/2020", "25/03/2020"],
        ["3/4/20 12:00 AM", "3/25/20 12:00 AM"],
        ["04.03.2020", "25.03.2020"],
        ["4 Mar 2020", "March 25, 2020"],
        [20200304, 20200325],
        [43894, 43915],
        [MARCH_4, MARCH_25],
        [MARCH_4 * 1000, MARCH_25 * 1000],
        ["Wed Mar 4 01:00:00 2020 +0100", "2020-03-25"],
    ],
    ids=str,
)
def test_dates(read, dates):
    assert read(as_csv(date=dates, la=[1, 2], bug=[1, 0])).dates.tolist() == [MARCH_4, MARCH_25]


@pytest.mark.parametrize(
    ("dates", "message"),
    [(["01/02/2020", "03/04/2020"], "day first or month first"), (["2020-01-02", "soon"], "line 3: 'soon'")],
)
def test_doubtful_dates_are_refused(read, dates, message):
    with pytest.raises(JitError, match=message):
        read(as_csv(date=dates, la=[1, 2], bug=[1, 0]))


def test_gaps(read):
    table = read("loc,cc,bug\n1,1,1\n?,1,0\n9,1,0\n100,1,\n2,1,0\n")
    assert table.features["loc"].tolist() == [1, 2, 9, 2]
    assert "no label: 1" in table.describe()
    assert "median: 1, in loc" in table.describe()


def test_a_gap_is_not_filled_from_the_future(read):
    dates = ["2020-01-03", "2020-01-02", "2020-01-01"]
    assert read(as_csv(date=dates, la=[90, None, 4], bug=[1, 0, 0])).features["la"].tolist() == [90, 4, 4]


def test_names_cannot_drive_a_terminal(read):
    table = read('file,"a\x1b[2J\nb",bug\nx\x9b\u202e,1,1\ny,2,0\n')
    assert list(table.features) == ["a?[2J b"]
    assert table.names.tolist() == ["x??", "y"]
