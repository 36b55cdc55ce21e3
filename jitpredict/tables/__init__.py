"""Defect data sets as people have them: CSV, TSV, ARFF and Parquet."""

from jitpredict.tables.reading import Source, Table, read_table

__all__ = ["Source", "Table", "read_table"]
