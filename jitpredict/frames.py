"""Results as pandas DataFrames. Each is read from what the command writes, so the two cannot differ."""

import io
from collections.abc import Sequence
from typing import Any

import pandas as pd

from jitpredict.history.feature_names import NAMES
from jitpredict.labels.dataset import Example
from jitpredict.labels.rows import write_csv
from jitpredict.output.safe import plain

_COUNTS = (
    *("ns", "nd", "nf", "la", "ld", "fix", "ndev", "nuc", "exp", "sexp", "code_la", "code_ld", "code_files"),
    *("logic_lines", "new_words", "branches", "calls", "assignments", "nesting", "file_lines"),
    *("depth", "buggy"),
)
_DATES = ("date", "found_at")


def commit_frame(examples: Sequence[Example]) -> pd.DataFrame:
    """The types do not depend on the values: an all-digit hash is text, and a whole mean is a float."""
    text = io.StringIO()
    write_csv(examples, text)
    text.seek(0)
    types = dict.fromkeys(("commit", "author", *_DATES), "str") | dict.fromkeys(NAMES, "float64")
    frame = pd.read_csv(text, dtype=types | dict.fromkeys(_COUNTS, "int64"))
    frame["author"] = pd.Series([plain(example.node.author) for example in examples], dtype="str")
    for name in _DATES:
        moments = frame[name].str[:19].fillna("NaT").to_numpy("datetime64[us]")
        frame[name] = pd.Series(moments).dt.tz_localize("UTC")
    return frame


def evaluation_frame(data: dict[str, Any]) -> pd.DataFrame:
    """From what `evaluate` writes as JSON: a row for each classifier."""
    rows = {}
    for result in data["results"]:
        row = {key: value for key, value in result.items() if isinstance(value, float)}
        for key, (low, high) in result.get("intervals", {}).items():
            row |= {f"{key}_low": low, f"{key}_high": high}
        rows[result["classifier"]] = row
    frame = pd.DataFrame.from_dict(rows, orient="index", dtype=float).rename_axis("classifier")
    frame["optimistic"] = [result["optimistic"] for result in data["results"]]
    frame.attrs = {"protocol": data["protocol"], "note": data["note"]}
    return frame
