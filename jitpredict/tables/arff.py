"""Weka's ARFF. SciPy's reader refuses string attributes and sparse rows, which defect data sets use."""

import csv
import re
from collections.abc import Iterable

import pandas as pd

from jitpredict.errors import JitError
from jitpredict.tables.grid import of_rows

_ATTRIBUTE = re.compile(r"""@attribute\s+('[^']*'|"[^"]*"|[^\s{]+)\s*(?:\{([^,}]*))?""", re.IGNORECASE)
_QUOTES = "'\" "


def is_arff(head: str) -> bool:
    return re.search(r"^[ \t]*@attribute\s", head, re.IGNORECASE | re.MULTILINE) is not None


def read_arff(text: Iterable[str]) -> pd.DataFrame:
    stripped = enumerate((line.strip() for line in text), 1)
    lines = ((number, line) for number, line in stripped if line and not line.startswith("%"))
    header, defaults = [], []
    for _, line in lines:
        if line.lower().startswith("@data"):
            break
        if attribute := _ATTRIBUTE.match(line):
            header.append(attribute[1].strip(_QUOTES))
            # What a sparse row omits is zero, or the first value of a nominal attribute.
            defaults.append((attribute[2] or "0").strip(_QUOTES))
    if not header:
        raise JitError("no @attribute comes before @data; export the ARFF file again")
    return of_rows(header, ((number, _row(line, number, defaults)) for number, line in lines))


def _row(line: str, number: int, defaults: list[str]) -> list[str]:
    if not line.startswith("{"):
        quote = "'" if re.search(r"(^|[,\t])\s*'", line) else '"'
        separator = "," if "," in line else "\t"
        return next(
            csv.reader([line], delimiter=separator, quotechar=quote, escapechar="\\", skipinitialspace=True)
        )
    row = defaults.copy()
    for position, value in re.findall(r"""(?:^\{|,)\s*(\d{1,9})\s+('[^']*'|"[^"]*"|[^,}]*)""", line):
        if int(position) >= len(row):
            raise JitError(f"line {number} sets attribute {position}, which is not declared; correct it")
        row[int(position)] = value.strip(_QUOTES)
    return row
