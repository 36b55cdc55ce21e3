"""Defect data sets as people have them: CSV, TSV, ARFF and Parquet."""

from jitpredict.tables.reading import Source, read_table
from jitpredict.tables.table import Table

__all__ = ["Source", "Table", "read_table"]
