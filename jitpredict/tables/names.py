"""What a column's name says about it, and how names are shown."""

import re
from collections.abc import Iterable

import pandas as pd

# In the order that `jitpredict mine` writes them.
METRIC_ALIASES = {
    "ns": "subsystems modifiedsubsystems",
    "nd": "directories dirs modifieddirectories",
    "nf": "files fileschanged changedfiles modifiedfiles",
    "entropy": "entrophy ent changeentropy",
    "la": "linesadded addedlines additions insertions locadded",
    "ld": "linesdeleted deletedlines linesremoved deletions locdeleted",
    "lt": "linestotal linesbefore",
    "fix": "isfix bugfix isbugfix",
    "ndev": "ndevs developers devs",
    "age": "",
    "nuc": "uniquechanges",
    "exp": "aexp experience developerexperience",
    "rexp": "arexp recentexperience",
    "sexp": "asexp subsystemexperience",
}
# These mean other things in tables of file metrics, so they count only beside other commit metrics.
_KAMEI_ALIASES = {"nm": "nd", "pd": "age", "npt": "nuc"}
_METRIC_BY_KEY = {key: name for name, keys in METRIC_ALIASES.items() for key in (name, *keys.split())}

# Each list is in order of preference.
DATES = "date commitdate committerdate authordate timestamp authordateunixtimestamp committime datetime"
ROW_NAMES = (
    "commit commithash commitid commitsha hash sha path filepath file filename classname name class module"
)
SIZES = "loc loctotal nloc sloc linesofcode numberoflinesofcode tloc countlinecode lines size"

_LABEL = re.compile(
    r"(is|has|contains?|real)?(bug|bugs|buggy|defects?|defective|faults?|faulty)"
    r"(cnt|count|prone|inducing|introducing|commit|label)?"
)
_VAGUE_LABELS = {"label", "target", "class", "y", "post", "problems", "c"}
_DEFECT_WORDS = {"bug", "bugs", "buggy", "defect", "defects", "defective", "fault", "faults", "faulty"}
_KNOWN_BEFOREHAND = {"until", "prior", "previous", "prev", "past", "pre", "before", "history", "halstead"}
_HINDSIGHT = {"foundat", "daystofix", "timetofix", "fixedby", "fixedat", "fixdate", "post", "glmprobability"}
_IDENTIFIERS = re.compile(
    r"(transaction|commit|change|row|file|module|author|project)?(id|hash|sha)"
    r"|hashcode|commit|index|idx|row|rownames|no|version|release|revision|rev|project|author|year|unnamed\d*"
)
_LONGEST_SHOWN = 60
_MOST_LISTED = 50


def words(name: str) -> list[str]:
    """`nonTrivialBugs` and `NON_TRIVIAL bugs` both give non, trivial, bugs."""
    return re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).casefold())


def key(name: str) -> str:
    """The name without case, spacing and punctuation."""
    return "".join(words(name))


def _uncounted_key(name: str) -> str:
    return re.sub(r"^(numberof|numof|noof|num)", "", key(name))


def metric_names(columns: Iterable[str]) -> dict[str, str]:
    """The columns that hold one of the 14 commit metrics, each with that metric's name."""
    keys = {column: _uncounted_key(column) for column in columns}
    about_commits = sum(each in _METRIC_BY_KEY for each in keys.values()) >= 4
    known = _METRIC_BY_KEY | _KAMEI_ALIASES if about_commits else _METRIC_BY_KEY
    found: dict[str, str] = {}
    # A column that has the metric's own name keeps it, even when an alias comes first.
    for column in sorted(
        keys, key=lambda each: (each not in METRIC_ALIASES, keys[each] not in METRIC_ALIASES)
    ):
        if (metric := known.get(keys[column])) and metric not in found.values():
            found[column] = metric
    return found


def feature_order(name: str) -> tuple[int, str]:
    """The 14 metrics first, then by name: seeded learners must not depend on the file's column order."""
    metrics = list(METRIC_ALIASES)
    return metrics.index(name) if name in metrics else len(metrics), key(name)


def matching(columns: Iterable[str], wanted: str) -> list[str]:
    """The columns whose names are among the space-separated `wanted`, in that order."""
    keys = {column: key(column) for column in columns}
    return [column for each in wanted.split() for column in keys if keys[column] == each]


def is_label(name: str) -> bool:
    return _LABEL.fullmatch(_uncounted_key(name)) is not None


def may_be_label(name: str) -> bool:
    return key(name) in _VAGUE_LABELS or tells_outcome(name)


def is_negated(name: str) -> bool:
    """As `bug_free` and `not_buggy` are."""
    parts = set(words(name))
    return bool(
        parts & _DEFECT_WORDS and parts & {"free", "no", "non", "not", "without"} and "of" not in parts
    )


def tells_outcome(name: str) -> bool:
    """Whether the column records the defects, or their repair, rather than what came before them."""
    parts = set(words(name))
    about_defects = parts & _DEFECT_WORDS and not parts & (_KNOWN_BEFOREHAND | {"fix", "fixes"})
    return bool(about_defects) or is_label(name) or key(name) in _HINDSIGHT


def is_identifier(name: str) -> bool:
    return _IDENTIFIERS.fullmatch(key(name)) is not None or words(name)[-1:] == ["id"]


def is_date(name: str) -> bool:
    return key(name) in DATES.split() or not {"date", "timestamp"}.isdisjoint(words(name))


def printable(text: str) -> str:
    """The text on one line, with no character that a terminal would act on."""
    return "".join(char if char.isprintable() else "?" for char in " ".join(text.split()))


def shown(text: str) -> str:
    return printable(text[:_LONGEST_SHOWN]) + ("..." if len(text) > _LONGEST_SHOWN else "")


def shown_cell(column: pd.Series, line: int) -> str:
    return f"line {line}: '{shown(str(column[line]))}' in column {shown(str(column.name))}"


def listed(names: Iterable[str]) -> str:
    every = [shown(name) for name in names]
    rest = len(every) - _MOST_LISTED
    return ", ".join(every[:_MOST_LISTED]) + (f" and {rest} more" if rest > 0 else "")
