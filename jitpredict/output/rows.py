"""A data set as a table: one row for each commit."""

import csv
import time
from array import array
from typing import TextIO

from jitpredict.features.names import NAMES
from jitpredict.mining.dataset import Dataset
from jitpredict.output.safe import cell

COLUMNS = ("commit", "date", "author", *NAMES, "buggy", "found_at")


class _Numerals(dict[float, str]):
    """Most values are the same few small numbers, and looking one up is quicker than formatting it."""

    def __missing__(self, value: float) -> str:
        text = f"{value:.10g}"
        if len(text) < 7:
            self[value] = text
        return text


def iso_date(seconds: int) -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%S+00:00", time.gmtime(seconds))


def write_csv(dataset: Dataset, out: TextIO) -> None:
    out.write(",".join(COLUMNS) + "\n")
    texts = csv.writer(out, lineterminator=",")
    numeral = _Numerals().__getitem__
    for _, node, row, label in dataset.examples:
        texts.writerow((node.hash, iso_date(node.time), cell(node.author)))
        numbers = ",".join(map(numeral, array("d", row.features)))
        out.write(f"{numbers},1,{iso_date(label.time)}\n" if label else f"{numbers},0,\n")
