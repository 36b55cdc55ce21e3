import csv
import io
import sys

import numpy as np
import pandas as pd
import pytest
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st

from jitpredict.errors import JitError
from jitpredict.tables import grid, read_table

pytestmark = pytest.mark.filterwarnings("error")
quick = settings(
    max_examples=60, deadline=None, derandomize=True, database=None, suppress_health_check=list(HealthCheck)
)

CLEAN = "file,cc,loc,bug\na.c,1.5,1200,2\nb.c,0.25,30,0\n"
ARFF = (
    "% x\n@RELATION r\n@attribute file string\n"
    "@attribute 'cc' real\n@attribute loc real\n@attribute bug real\n@data\n"
)
SAME = {
    "clean": CLEAN,
    "windows": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "old mac": CLEAN.replace("\n", "\r"),
    "tabs": CLEAN.replace(",", "\t"),
    "spaces": CLEAN.replace(",", "   "),
    "padded, trailing": CLEAN.replace(",", " ; ").replace("\n", " ; \n"),
    "german": "sep=;\nfile;cc;loc;bug\na.c;1,5;1.200;2\nb.c;0,25;30;0\n",
    "french": "file;cc;loc;bug\na.c;1,5;1\u202f200;2\nb.c;0,25;30;0\n",
    "thousands": CLEAN.replace("1200", '"1,200"'),
    "percent, unit": "file,cc,loc,bug\na.c,150%,1200 lines,2\nb.c,25 %,30 lines,0\n",
    "title, total": "Metrics,,,\nMade,2024,,\n,,,\n" + CLEAN + ",,,\nTotal,1.75,1230,2\nSource: me\n",
    "sums": CLEAN + ",1.75,1230,2\n",
    "comments": "# one, two, three\n# " + CLEAN + "# c.c,1,1,1\n",
    "joined files": CLEAN.replace("b.c", "file,cc,loc,bug\nb.c"),
    "r": 'file cc loc bug\n"1" "a.c" 1.5 1200 2\n"2" "b.c" 0.25 30 0\n',
    "reordered": "bug,loc,cc,file\n2,1200,1.5,a.c\n0,30,0.25,b.c\n",
    "latin-1": b"file,by,cc,loc,bug\na.c,Jos\xe9,1.5,1200,2\nb.c,Jos\xe9,0.25,30,0\n",
    "arff": ARFF + "'a.c', 1.5, 1200, 2\n% y\nb.c,0.25,30,0\n",
    "sparse arff": ARFF + "{0 'a.c', 1 1.5, 2 1200, 3 2}\n{0 b.c, 1 0.25, 2 30}\n",
    "parquet": pd.read_csv(io.StringIO(CLEAN))
    .assign(tags=[["x"], []], raw=b"\xff")
    .set_index("file")
    .to_parquet(),
}


@pytest.mark.parametrize("content", SAME.values(), ids=SAME)
def test_spellings_of_one_table(read, content):
    table = read(content)
    assert table.features.to_dict("list") == {"cc": [1.5, 0.25], "loc": [1200, 30]}
    assert table.defects.tolist() == [2, 0]
    assert table.labels.tolist() == [1, 0]
    assert table.effort.tolist() == [1200, 30]
    assert table.names.tolist() == ["a.c", "b.c"]
    assert table.dates is None
    assert not table.native


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "no table found"),
        ("loc,bug\n", "no rows"),
        ("1,0\n2,1\n", "add a header"),
        (CLEAN.encode("utf-16"), "CSV UTF-8"),
        (b"PAR1 cut short", "damaged"),
        (CLEAN + "c.c,1,5,30,0\n", "line 4 has 5 cells"),
        (CLEAN + "c.c,30,0\n", "line 4 has 3 cells"),
        ('loc,bug,note\n1,0,a\n2,1,"b\n3,0,c\n', "line 3 opens a quote"),
        (CLEAN + "c.c,about 3,30,0\n", "line 4: 'about 3' in column cc is not a number"),
        ("loc;bug\n1,200;1\n30;0\n", "line 2: '1,200' in column loc could hold a decimal mark"),
        ("loc;bug\n1.200;1\n30;0\n", "line 2: '1.200' in column loc could hold a decimal mark"),
        (CLEAN + "c.c,1_0,30,0\n", "line 4: '1_0' in column cc is not a number"),
        (CLEAN + "c.c,1-2,30,0\n", "line 4: '1-2' in column cc is not a number"),
        ("loc;bug\n1.200;1\n1.234.567;0\n1,5;0\nx;0\n", "line 5: 'x' in column loc is not a number"),
        (ARFF + "{9 1}\n", "line 8 sets attribute 9"),
    ],
)
def test_refusals_name_the_cause(read, content, message):
    with pytest.raises(JitError, match=message):
        read(content)


def test_a_frame_keeps_its_numbers_and_is_not_changed():
    frame = pd.DataFrame(
        {
            "date": pd.to_datetime(["2020-03-04", "2020-03-25"]),
            "cc": [1.234, 5.678],
            "loc": pd.array([7, None], "Int64"),
            "share": pd.Categorical(["0,5", " 1,5"]),
            "bug": [True, False],
        },
        pd.Index(["a.c", "b.c"], name="file"),
    )
    before, table = frame.copy(), read_table(frame)
    assert table.features.to_dict("list") == {"cc": [1.234, 5.678], "loc": [7, 7], "share": [0.5, 1.5]}
    assert (table.names.tolist(), table.dates.tolist()) == (["a.c", "b.c"], [1_583_280_000, 1_585_094_400])
    assert frame.equals(before)


def test_parquet_without_pyarrow_is_refused(read, monkeypatch):
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    with pytest.raises(JitError, match="Parquet needs pyarrow"):
        read(SAME["parquet"])


def test_paths_that_are_not_files(tmp_path):
    with pytest.raises(JitError, match=r"absent\.csv: cannot be read"):
        read_table(tmp_path / "absent.csv")
    with pytest.raises(JitError, match="not a regular file"):
        read_table(tmp_path)


@pytest.mark.parametrize("unit", grid.LIMITS)
@pytest.mark.parametrize("form", ["clean", "arff", "parquet"])
def test_limits(read, monkeypatch, unit, form):
    monkeypatch.setitem(grid.LIMITS, unit, 3)
    with pytest.raises(JitError, match=f"limit of 3 {unit}"):
        read(SAME[form])


@quick
@example([(0.0, ""), (0.0, "\n,;\n,\n,")], ";", ",")
@given(
    st.lists(st.tuples(st.floats(-1e8, 1e8), st.text('a ,;\t|"\n')), min_size=2, max_size=8),
    st.sampled_from(",;\t|"),
    st.sampled_from(".,"),
)
def test_written_numbers_come_back(read, rows, separator, mark):
    text = io.StringIO()
    writer = csv.writer(text, delimiter=separator)
    writer.writerow(["x", "note", "bug"])
    writer.writerows([f"{x:.6f}".replace(".", mark), "a" + note, i % 2] for i, (x, note) in enumerate(rows))
    np.testing.assert_allclose(read(text.getvalue()).features["x"], [x for x, _ in rows], atol=1e-6)


@quick
@given(st.sampled_from(sorted(SAME)), st.integers(0, 150), st.integers(0, 3), st.binary(max_size=3))
def test_damage_gives_a_table_or_one_printable_line(read, form, at, removed, inserted):
    content = SAME[form] if isinstance(SAME[form], bytes) else SAME[form].encode()
    try:
        table = read(content[:at] + inserted + content[at + removed :])
    except JitError as error:
        assert str(error).isprintable()
    else:
        assert np.isfinite(table.features.to_numpy()).all()
