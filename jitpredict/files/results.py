"""What a survey finds, as plain data, and where it is kept. Neither needs a heavy library."""

import os
from importlib.metadata import version
from typing import Any, NamedTuple

from jitpredict.fingerprint import code_fingerprint
from jitpredict.history.cache import Cache


def numeral(value: float, digits: int = 3) -> str:
    return f"{value:,.0f}" if value == round(value) or abs(value) >= 10**digits else f"{value:.{digits}g}"


class Exceeded(NamedTuple):
    metric: str
    value: float
    threshold: float

    def describe(self) -> str:
        """With enough digits to tell the two apart."""
        pairs = ((numeral(self.value, digits), numeral(self.threshold, digits)) for digits in range(3, 18))
        value, threshold = next(pair for pair in pairs if pair[0] != pair[1])
        return f"{self.metric} {value}, threshold {threshold}"


class FaultProneFile(NamedTuple):
    path: str
    risk: float
    """The chance of a fix within a period; for `tv`, the share of the votes."""
    exceeded: list[Exceeded]
    """The most telling first."""

    def reason(self) -> str:
        return self.exceeded[0].describe() if self.exceeded else "by its metrics taken together"


class Period(NamedTuple):
    """A snapshot, and what followed it up to the next one."""

    commit: str
    start: int
    end: int
    fixes: int
    files: int
    faulty: int


class Score(NamedTuple):
    name: str
    found: int
    """How many of the flagged files were faulty."""
    auc: float
    gm: float
    held: int
    """How many of the period's fixes changed a flagged file."""


class FileHoldout(NamedTuple):
    """How files were judged by a model that had not seen their labels."""

    files: int
    faulty: int
    flagged: int
    model: Score
    baselines: list[Score]
    """Each flags as many files as the model does."""
    fixes: int
    """The period's fixes to production files, later files included. 0 for a table."""


class Survey(NamedTuple):
    files: list[FaultProneFile]
    """The fault-prone ones, riskiest first."""
    total: int
    """How many files were judged."""
    classifier: str
    thresholds: dict[str, float]
    later: FileHoldout | None
    """On the last period, or a table's held-out folds. None if its files were all clean or all faulty."""
    periods: list[Period]
    """Oldest first. Empty for a table."""
    notes: list[str]


def as_data(value: Any) -> Any:
    """A survey, or a part of one, as dicts and lists."""
    if hasattr(value, "_asdict"):
        return {name: as_data(part) for name, part in value._asdict().items()}
    return [as_data(item) for item in value] if isinstance(value, list) else value


def from_data(data: dict[str, Any]) -> Survey:
    files = [
        FaultProneFile(f["path"], f["risk"], [Exceeded(**e) for e in f["exceeded"]]) for f in data["files"]
    ]
    if later := data["later"]:
        baselines = [Score(**score) for score in later["baselines"]]
        later = FileHoldout(**later)._replace(model=Score(**later["model"]), baselines=baselines)
    return Survey(**data)._replace(files=files, later=later, periods=[Period(**p) for p in data["periods"]])


def files_cache(state_dir: str) -> Cache:
    return Cache(os.path.join(state_dir, "files.sqlite"), (code_fingerprint(state_dir), version("lizard")))
