"""A survey of files, as text and as JSON."""

from jitpredict.files.results import FaultProneFile, FileHoldout, Period, Survey, as_data, numeral
from jitpredict.output.safe import json_line, plain
from jitpredict.wording import day

_REASONS = 3


def _span(periods: list[Period]) -> str:
    return f"{day(periods[0].start)} ({periods[0].commit[:10]}) to {day(periods[-1].end)}"


def _file(file: FaultProneFile) -> list[str]:
    reasons = [item.describe() for item in file.exceeded[:_REASONS]]
    if rest := len(file.exceeded[_REASONS:]):
        reasons.append(f"{rest} more")
    return [f"{file.risk:5.0%}  {file.path}", f"       {'; '.join(reasons) or 'exceeds no threshold'}"]


def track_record(survey: Survey) -> str:
    """What share of the last period's fixes the list held. Empty if it was not tried."""
    later = survey.later
    if not (later and later.fixes):
        return ""
    return (
        f"Last period, the {later.flagged:,} of {later.files:,} files on such a list held"
        f" {later.model.held / later.fixes:.0%} of the fixes;"
        f" as many of the largest files held {later.baselines[0].held / later.fixes:.0%}."
    )


def _holdout(holdout: FileHoldout, periods: list[Period]) -> list[str]:
    if periods:
        opening = [
            f"Tried on a later period, {_span(periods[-1:])}, after learning only from what came before.",
            f"{holdout.faulty:,} of {holdout.files:,} files were fixed in it.",
        ]
    else:
        opening = [
            "Each row was judged by a model that had not seen it (10 folds).",
            f"{holdout.faulty:,} of {holdout.files:,} rows are faulty.",
        ]
    heading = f"  {'':18}{'Flagged':>8}{'Faulty':>8}{'GM':>7}{'AUC':>7}"
    lines = [*opening, f"{heading}  Fixes held" if holdout.fixes else heading]
    for score in (holdout.model, *holdout.baselines):
        row = f"  {score.name:18}{holdout.flagged:8,}{score.found:8,}{score.gm:7.2f}{score.auc:7.2f}"
        held = f"{score.held:,} of {holdout.fixes:,}"
        lines.append(f"{row}{held:>12}" if holdout.fixes else row)
    return lines


def as_text(survey: Survey, top: int | None) -> str:
    shown, periods = survey.files[:top], survey.periods
    cut = f"; here are the riskiest {len(shown):,} (--top 0 lists all)" if shown != survey.files else ""
    lines = [f"Fault-prone: {len(survey.files):,} of {survey.total:,} {'files' if periods else 'rows'}{cut}."]
    lines += filter(None, [track_record(survey)])
    lines += [line for file in shown for line in _file(file)]
    limits = "; ".join(f"{name} {numeral(limit)}" for name, limit in survey.thresholds.items())
    lines += ["", f"Thresholds: {limits or 'none, as risk rises significantly with no metric'}."]
    if periods:
        fixes = sum(period.fixes for period in periods)
        lines.append(f"Learnt from {len(periods)} snapshots and {fixes:,} fixes, {_span(periods)}.")
    lines.append("")
    if survey.later:
        lines += _holdout(survey.later, periods)
    else:
        lines.append(
            f"Not tried on a later period: all or none of the files were fixed, {_span(periods[-1:])}."
        )
    return "".join(f"{plain(line)}\n" for line in lines)


def as_json(survey: Survey, top: int | None) -> str:
    data = as_data(survey._replace(files=survey.files[:top]))
    for period in data["periods"]:
        period.update(start=day(period["start"]), end=day(period["end"]))
    return json_line({"fault_prone": len(survey.files), **data})
