"""A repository's backtest, as text and as JSON."""

import json
from typing import Any

from jitpredict.evaluation.backtest import Backtest
from jitpredict.output.dates import day
from jitpredict.output.evaluation import aligned, number, without_nan

MEASURES = {
    "auc": "AUC",
    "ap": "Average precision",
    "auc_same_size": "AUC at similar size",
    "caught_5": "Bugs in the riskiest 5%",
    "caught_10": "Bugs in the riskiest 10%",
    "caught_20": "Bugs in the riskiest 20%",
    "recall_20_lines": "Bugs in 20% of the lines",
    "popt": "Popt",
    "pd": "PD",
    "pf": "PF",
    "balance": "Balance",
    "brier": "Brier score",
    "ece": "Calibration error",
}


def as_data(backtest: Backtest, seed: int) -> dict[str, Any]:
    samples, rows = backtest.samples, backtest.rows
    first, last = (day(samples.clock[samples.landed[row]]) for row in rows[[0, -1]])
    note = (
        f"Protocol time: {len(rows):,} commits from {first} to {last}, {samples.labels[rows].sum():,} of them"
        f" buggy, in {len(backtest.bounds) - 1} periods, each predicted with the labels known before it."
    )
    results = [
        {
            "classifier": name,
            "protocol": "time",
            "optimistic": False,
            **backtest.figures(name),
            "intervals": {key: list(pair) for key, pair in backtest.intervals(name, seed).items()},
            "folds": backtest.by_period(name),
        }
        for name in backtest.predictions
    ]
    return {"protocol": "time", "note": " ".join([note, *backtest.notes]), "seed": seed, "results": results}


def as_json(backtest: Backtest, seed: int) -> str:
    return json.dumps(without_nan(as_data(backtest, seed)), allow_nan=False)


def as_text(backtest: Backtest, seed: int) -> str:
    data = as_data(backtest, seed)

    def cell(result: dict[str, Any], key: str) -> str:
        low, high = result["intervals"][key]
        return f"{number(result[key])} +-{number((high - low) / 2, '.2f')}"

    rows = [[title, *(cell(result, key) for result in data["results"])] for key, title in MEASURES.items()]
    table = aligned([["", *backtest.predictions], *rows])
    return f"{data['note']}\n\n{table}\n\n+- is half of the 95% interval."
