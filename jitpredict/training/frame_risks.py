"""A model's verdicts on the rows of a DataFrame."""

from contextlib import suppress

import numpy as np
import pandas as pd
from scipy.special import expit

from jitpredict.errors import JitError
from jitpredict.history.feature_names import NAMES
from jitpredict.scoring.model.model import Model
from jitpredict.scoring.scale import Scale
from jitpredict.settings import Settings
from jitpredict.tables.grid import of_frame
from jitpredict.tables.names import listed, metric_names, printable
from jitpredict.tables.numbers import Numbers
from jitpredict.training.predicting import probabilities


def predict_frame(model: Model, frame: pd.DataFrame) -> pd.DataFrame:
    if model.origin == "table":
        values = _numbers(frame, model.features).to_numpy(np.float32)
        risks = expit(np.array([model.log_odds(row) for row in values.tolist()], float))
        named = [model.band(risk) for risk in risks]
    else:
        sizes = ["code_la", "code_ld"] if model.data.get("idle") else []  # They tell a change without code.
        rows = (
            _numbers(frame, list(dict.fromkeys(model.features + sizes)))
            .reindex(columns=list(NAMES))
            .to_numpy()
        )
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
