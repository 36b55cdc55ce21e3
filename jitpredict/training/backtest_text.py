"""A repository's backtest, as text and as JSON."""

import json
from typing import Any

from jitpredict.learning.classifiers import RANKED_COLUMNS
from jitpredict.training.backtest import FEWEST_BUGGY, Backtest, caught_and_lead, standing
from jitpredict.training.crossval_text import aligned, number, without_nan
from jitpredict.wording import day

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
_NAMED_MEASURES = {"named_auc": "Named causes: AUC", "named_caught_10": "Named causes in the riskiest 10%"}
_STANDINGS = {"ahead": "is better than", "level": "does about as well as", "behind": "is worse than"}


def conclusion(backtest: Backtest, seed: int) -> str:
    """The first model against the best count of lines, or against chance if none was tested."""
    buggy = int(backtest.samples.labels[backtest.rows].sum())
    if buggy < FEWEST_BUGGY:
        return f"With only {buggy} buggy among the tested commits, it is too early to judge any ranking here."
    figures = {name: backtest.figures(name) for name in backtest.predictions}
    model = min(figures, key=RANKED_COLUMNS.__contains__)
    counts = [name for name in figures if name in RANKED_COLUMNS and name != model]
    rival = max(counts, key=lambda name: figures[name]["caught_10"], default=None)

    def held(key: str, what: str) -> str:
        return f"{figures[model][key]:.0%} of the {what} against {figures[rival][key] if rival else 0.1:.0%}"

    shares = held("caught_10", "buggy commits")
    if backtest.named >= FEWEST_BUGGY:
        shares += f", and {held('named_caught_10', 'named causes')}"
    if rival is None:
        return f"Here the riskiest tenth by `{model}` held {shares} for a random tenth."
    verdict = _STANDINGS[standing(caught_and_lead(backtest, model, rival, 0.1, seed)[1])]
    return f"Here `{model}` {verdict} counting lines (`{rival}`): its riskiest tenth held {shares}."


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
    return {
        "protocol": "time",
        "note": " ".join([note, *backtest.notes]),
        "seed": seed,
        "results": results,
        "named_causes": backtest.named,
        "conclusion": conclusion(backtest, seed),
    }


def as_json(backtest: Backtest, seed: int) -> str:
    return json.dumps(without_nan(as_data(backtest, seed)), allow_nan=False)


def as_text(backtest: Backtest, seed: int) -> str:
    data = as_data(backtest, seed)

    def cell(result: dict[str, Any], key: str) -> str:
        low, high = result["intervals"][key]
        return f"{number(result[key])} +-{number((high - low) / 2, '.2f')}"

    shown = MEASURES | (_NAMED_MEASURES if backtest.named else {})
    rows = [[title, *(cell(result, key) for result in data["results"])] for key, title in shown.items()]
    table = aligned([["", *backtest.predictions], *rows])
    legend = (
        "+- is half of the 95% interval. Bugs are traced through lines, which flatters rankings by size.\n"
        "Named causes, which a later message blames by hash or reverts, are a harder test;"
        f" the tested commits hold {backtest.named or 'none'}."
    )
    return "\n\n".join([data["note"], table, legend, data["conclusion"]])
