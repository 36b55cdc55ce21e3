"""Pictures of an evaluation. The file's extension chooses the format."""

import textwrap
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from jitpredict.errors import JitError
from jitpredict.learning import measures
from jitpredict.learning.classifiers import TUNED, resolve, usual_names
from jitpredict.training.crossval import Evaluation, Result
from jitpredict.training.crossval_text import marked_title, measure_title, protocol_note

_FORMATS = (".png", ".svg", ".pdf")


def check_request(
    columns: list[str], names: list[str], boxes: Path | None, correlations: Path | None
) -> None:
    """Fail before the long part if these plots of these classifiers could not be drawn."""
    if correlations and not any(resolve(name, columns) in TUNED for name in names or usual_names(columns)):
        raise JitError("--correlation-plot shows a harmony search; add --classifier haspo or dt-hs")
    for path in filter(None, (boxes, correlations)):
        if path.suffix.lower() not in _FORMATS:
            raise JitError(f"cannot draw {path}; end its name with one of {', '.join(_FORMATS)}")
        if not path.parent.is_dir():
            raise JitError(f"cannot draw {path}: there is no directory {path.parent}; create it first")


def _figure(evaluation: Evaluation, width: float, height: float) -> Figure:
    figure = Figure(figsize=(width, height), layout="constrained")
    figure.supxlabel(textwrap.fill(protocol_note(evaluation), 100), fontsize="small")
    return figure


def box_plot(evaluation: Evaluation) -> Figure:
    """Each classifier's balance or GM over the folds."""
    results = evaluation.results
    figure = _figure(evaluation, max(7, 0.5 * len(results)), 4.8)
    axes = figure.subplots()
    axes.boxplot([result.values(evaluation.measure) for result in results], showmeans=True)
    axes.set_xticks(range(1, len(results) + 1), map(marked_title, results), rotation=45, ha="right")
    axes.set_ylabel(f"{measure_title(evaluation)} of each fold")
    axes.grid(axis="y", alpha=0.3)
    return figure


def _as_numbers(values: list[Any]) -> list[float]:
    """Words count by their alphabetical place, and no limit as twice the largest one."""
    known = sorted({value for value in values if value is not None})
    if known and isinstance(known[0], str):
        return [known.index(value) for value in values]
    return [2 * max(known, default=0) if value is None else value for value in values]


def parameter_correlations(result: Result) -> tuple[list[str], measures.Floats]:
    """How the parameters and the fitness, which comes last, vary together over every harmony tried."""
    trials = [trial for search in result.searches for trial in search.history_]
    columns = {name: _as_numbers([each["harmony"][name] for each in trials]) for name in trials[0]["harmony"]}
    columns["fitness"] = [trial["fitness"] for trial in trials]
    return list(columns), measures.correlations(np.transpose(list(columns.values())))


def correlation_plot(evaluation: Evaluation) -> Figure:
    """The paper's Figure 7, for the last classifier that was tuned: blue is positive, red negative."""
    result = next(result for result in reversed(evaluation.results) if result.searches)
    names, matrix = parameter_correlations(result)
    places = range(len(names))
    figure = _figure(evaluation, 9, 8)
    axes = figure.subplots()
    rows, columns = np.indices(matrix.shape)
    dots = axes.scatter(columns, rows, s=330 * np.abs(matrix), c=matrix, cmap="RdBu", vmin=-1, vmax=1)
    axes.set_xticks(places, names, rotation=60, ha="right")
    axes.set_yticks(places, [f"{name} ({r:+.2f})" for name, r in zip(names, matrix[-1], strict=True)])
    axes.invert_yaxis()
    tried = sum(len(search.history_) for search in result.searches)
    axes.set_title(f"{marked_title(result)}: correlation over {tried:,} harmonies (with fitness in brackets)")
    figure.colorbar(dots)
    return figure
