"""A data set as a table: one row for each commit."""

import csv
from array import array
from collections.abc import Iterable
from typing import TextIO

from jitpredict.history.feature_names import NAMES
from jitpredict.labels.dataset import Example
from jitpredict.output.safe import cell
from jitpredict.wording import iso_date

COLUMNS = ("commit", "date", "author", *NAMES, "buggy", "found_at")
_NUMBERS = ",".join(["%.10g"] * len(NAMES))


def write_csv(examples: Iterable[Example], out: TextIO) -> None:
    writer = csv.writer(out, lineterminator="\n")
    writer.writerow(COLUMNS)
    for _, node, row, label, _ in examples:
        numbers = (_NUMBERS % tuple(array("d", row.features))).split(",")
        outcome = (1, iso_date(label.time)) if label else (0, "")
        writer.writerow((node.hash, iso_date(node.time), cell(node.author), *numbers, *outcome))
