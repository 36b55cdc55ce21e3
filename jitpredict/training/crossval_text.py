"""An evaluation on a table, as text and as JSON."""

import json
import math
from itertools import combinations
from typing import Any

from jitpredict.learning import measures
from jitpredict.training.crossval import Evaluation, Result

_PROTOCOLS = {
    "paper": "stratified {n}-fold cross-validation. Optimistic for tuned classifiers (*), which are chosen "
    "on the folds that are reported; --protocol nested is the honest version.",
    "nested": "stratified {n}-fold cross-validation, with any tuning inside the training rows. Not "
    "optimistic from tuning, but the folds ignore time.",
    "time": "{n} later period(s), each predicted from the rows before it. Not optimistic from tuning, but "
    "training uses today's labels, some of which were not yet known then.",
}
_COLUMNS = {
    "pd": "PD/TPR",
    "pf": "PF",
    "tnr": "TNR",
    "balance": "Balance",
    "gm": "GM",
    "auc": "AUC",
    "ci": "CI",
    "prd": "PrD",
    "cir": "CIR",
}


def protocol_note(evaluation: Evaluation) -> str:
    """Which protocol the figures come from, and whether that flatters them."""
    explanation = _PROTOCOLS[evaluation.protocol].format(n=len(evaluation.results[0].folds))
    return f"Protocol {evaluation.protocol}: {explanation}"


def marked_title(result: Result) -> str:
    return result.title + ("*" if result.optimistic else "")


def measure_title(evaluation: Evaluation) -> str:
    return _COLUMNS[evaluation.measure]


def _effect_sizes(evaluation: Evaluation) -> list[dict[str, Any]]:
    """Each pair of classifiers at one class ratio, the better first."""
    measure, effects = evaluation.measure, []
    ranked = sorted(evaluation.results, key=lambda result: -result.means()[measure])
    for better, worse in combinations(ranked, 2):
        if better.ratio == worse.ratio and len(better.folds) > 1:
            values = better.values(measure), worse.values(measure)
            delta = measures.cliffs_delta(*values)
            effects.append(
                {
                    "first": better.classifier,
                    "second": worse.classifier,
                    "ratio": better.ratio,
                    "measure": measure,
                    "difference": better.means()[measure] - worse.means()[measure],
                    "cohens_d": measures.cohens_d(*values),
                    "cliffs_delta": delta,
                    "magnitude": measures.magnitude(delta),
                }
            )
    return effects


def _searches(result: Result) -> list[dict[str, Any]]:
    return [
        {
            "harmonies": len(search.history_),
            "pruned": sum(trial["pruned"] for trial in search.history_),
            "fitness": search.best_score_,
            "cutoff": search.cutoff_,
            "parameters": {name.rpartition("__")[2]: value for name, value in search.best_params_.items()},
        }
        for search in result.searches
    ]


def without_nan(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: without_nan(item) for key, item in value.items()}
    if isinstance(value, list):
        return [without_nan(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value


def as_data(evaluation: Evaluation) -> dict[str, Any]:
    results = [
        {
            "classifier": result.classifier,
            "ratio": result.ratio,
            "protocol": evaluation.protocol,
            "optimistic": result.optimistic,
            **result.means(),
            "folds": result.folds,
            "searches": _searches(result),
        }
        for result in evaluation.results
    ]
    return {
        "protocol": evaluation.protocol,
        "note": protocol_note(evaluation),
        "seed": evaluation.seed,
        "results": results,
        "effect_sizes": _effect_sizes(evaluation),
    }


def as_json(evaluation: Evaluation) -> str:
    """A figure that the data leaves undefined is null."""
    return json.dumps(without_nan(as_data(evaluation)), allow_nan=False)


def number(value: float, form: str = ".3f") -> str:
    return format(value, form) if math.isfinite(value) else "-"


def aligned(rows: list[list[str]]) -> str:
    first, *widths = (max(map(len, column)) for column in zip(*rows, strict=True))
    return "\n".join("  ".join([name.ljust(first), *map(str.rjust, cells, widths)]) for name, *cells in rows)


def _figures_text(evaluation: Evaluation) -> str:
    means = [result.means() for result in evaluation.results]
    shown = [name for name in _COLUMNS if any(math.isfinite(mean[name]) for mean in means)]
    rows = [
        [marked_title(result), *(number(mean[name]) for name in shown)]
        for result, mean in zip(evaluation.results, means, strict=True)
    ]
    return aligned([["Mean of the folds", *(_COLUMNS[name] for name in shown)], *rows])


def _effects_text(evaluation: Evaluation) -> str:
    titles = {(result.classifier, result.ratio): marked_title(result) for result in evaluation.results}
    rows = [
        [
            " over ".join(titles[effect[side], effect["ratio"]] for side in ("first", "second")),
            number(effect["difference"], "+.3f"),
            number(effect["cohens_d"], ".2f"),
            number(effect["cliffs_delta"], ".2f"),
            effect["magnitude"],
        ]
        for effect in _effect_sizes(evaluation)
    ]
    header = ["Effect sizes", measure_title(evaluation), "Cohen's d", "Cliff's delta", "Size"]
    return aligned([header, *rows]) if rows else ""


def _search_text(result: Result) -> str:
    searches = _searches(result)
    if not searches:
        return ""
    tried, pruned = (sum(search[count] for search in searches) for count in ("harmonies", "pruned"))
    line = f"{marked_title(result)}: {tried:,} harmonies, {pruned:,} of them dropped early"
    if len(searches) > 1:
        return f"{line}, in one search for each fold."
    best = [f"{name}={value}" for name, value in searches[0]["parameters"].items()]
    if (cutoff := searches[0]["cutoff"]) is not None:
        best.append(f"cut-off {cutoff:.3f}")
    return f"{line}. Best: {', '.join(best)}"


def as_text(evaluation: Evaluation) -> str:
    parts = [
        protocol_note(evaluation),
        _figures_text(evaluation),
        _effects_text(evaluation),
        "\n".join(filter(None, map(_search_text, evaluation.results))),
    ]
    return "\n\n".join(filter(None, parts))
