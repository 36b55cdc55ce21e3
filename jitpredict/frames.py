"""The API's DataFrames. Where a command writes the same result, it is read from that, so the two agree."""

import io
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import expit

from jitpredict.errors import JitError
from jitpredict.history.feature_names import BUILD, NAMES
from jitpredict.labels.dataset import Example, write_csv
from jitpredict.output.safe import plain
from jitpredict.scoring.model.model import Model
from jitpredict.scoring.scale import Scale
from jitpredict.settings import Settings
from jitpredict.tables.grid import of_frame
from jitpredict.tables.names import listed, metric_names, printable
from jitpredict.tables.numbers import Numbers
from jitpredict.training.bands import probabilities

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


def predict_frame(model: Model, frame: pd.DataFrame) -> pd.DataFrame:
    if model.origin == "table":
        values = _numbers(frame, model.features).to_numpy(np.float32)
        risks = expit(np.array([model.log_odds(row) for row in values.tolist()], float))
        named = [model.band(risk) for risk in risks]
    else:
        sizes = [*model.sizes] if model.data.get("idle") else []  # They tell a change with nothing to score.
        # A frame without the columns of build files has no changes to those.
        frame = frame.assign(**{name: 0 for name in BUILD if name not in frame.columns})
        numbers = _numbers(frame, list(dict.fromkeys(model.features + sizes)))
        rows = numbers.reindex(columns=list(NAMES)).to_numpy()
        risks, scale = probabilities(model, rows), Scale.of_model(model, Settings().budget)
        named = [scale.rate(model, row)[0] for row in rows.tolist()]
    bands = pd.Series(named, frame.index, "str")
    return pd.DataFrame({"probability": risks, "band": bands, "buggy": bands != "low"}, frame.index)


def _numbers(frame: pd.DataFrame, features: list[str]) -> pd.DataFrame:
    """Names and text are read as in a table, so the training table's own columns work."""
    names = [printable(str(name)) for name in frame.columns]
    frame = frame.set_axis(names, axis="columns").rename(columns=metric_names(names))
    if unclear := [name for name in features if list(frame.columns).count(name) != 1]:
        raise JitError(
            f"the model needs exactly one column for each of {listed(unclear)}; add or rename them"
        )
    cells = of_frame(frame[features].infer_objects())
    reader, numbers = Numbers(cells), pd.DataFrame(np.nan, cells.index, features)
    for name in features:
        with suppress(JitError):  # A stray word is reported below.
            numbers[name] = reader.column(name)
    numbers = numbers.astype(float)
    if bad := [name for name in features if not (numbers[name].abs() <= np.finfo(np.float32).max).all()]:
        raise JitError(f"there are gaps, text or infinite values in {listed(bad)}; fill or drop those rows")
    return numbers
