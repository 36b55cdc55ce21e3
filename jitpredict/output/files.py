"""A survey of files, as text and as JSON."""

import time

from jitpredict.files.results import Hotspot, Period, Survey, Trial, as_data, numeral
from jitpredict.output.safe import json_line, plain

_REASONS = 3


def _day(seconds: int) -> str:
    return time.strftime("%Y-%m-%d", time.gmtime(seconds))


def _span(periods: list[Period]) -> str:
    return f"{_day(periods[0].start)} ({periods[0].commit[:10]}) to {_day(periods[-1].end)}"


def _file(file: Hotspot) -> list[str]:
    reasons = [item.describe() for item in file.exceeded[:_REASONS]]
    if rest := len(file.exceeded[_REASONS:]):
        reasons.append(f"{rest} more")
    return [f"{file.risk:5.0%}  {file.path}", f"       {'; '.join(reasons) or 'exceeds no threshold'}"]


def _trial(trial: Trial, periods: list[Period]) -> list[str]:
    if periods:
        opening = [
            f"Tried on a later period, {_span(periods[-1:])}, after learning only from what came before.",
            f"{trial.faulty:,} of {trial.files:,} files were fixed in it.",
        ]
    else:
        opening = [
            "Each row was judged by a model that had not seen it (10 folds).",
            f"{trial.faulty:,} of {trial.files:,} rows are faulty.",
        ]
    return [
        *opening,
        f"  {'':18}{'Flagged':>8}{'Faulty':>8}{'GM':>7}{'AUC':>7}",
        *(
            f"  {score.name:18}{trial.flagged:8,}{score.found:8,}{score.gm:7.2f}{score.auc:7.2f}"
            for score in (trial.model, *trial.baselines)
        ),
    ]


def as_text(survey: Survey, top: int | None) -> str:
    shown, periods = survey.files[:top], survey.periods
    cut = f"; here are the riskiest {len(shown):,} (--top 0 lists all)" * (len(shown) < len(survey.files))
    lines = [f"Fault-prone: {len(survey.files):,} of {survey.total:,} {'files' if periods else 'rows'}{cut}."]
    lines += [line for file in shown for line in _file(file)]
    limits = "; ".join(f"{name} {numeral(limit)}" for name, limit in survey.thresholds.items())
    lines += ["", f"Thresholds: {limits or 'none, as risk rises significantly with no metric'}."]
    if periods:
        fixes = sum(period.fixes for period in periods)
        lines.append(f"Learnt from {len(periods)} snapshots and {fixes:,} fixes, {_span(periods)}.")
    lines.append("")
    if survey.later:
        lines += _trial(survey.later, periods)
    else:
        lines.append(
            f"Not tried on a later period: all or none of the files were fixed, {_span(periods[-1:])}."
        )
    return "".join(f"{plain(line)}\n" for line in lines)


def as_json(survey: Survey, top: int | None) -> str:
    data = as_data(survey._replace(files=survey.files[:top]))
    for period in data["periods"]:
        period.update(start=_day(period["start"]), end=_day(period["end"]))
    return json_line({"fault_prone": len(survey.files), **data})
