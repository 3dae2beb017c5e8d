"""Users' tables, as they are saved: CSV, TSV, workbooks, DataFrames and arrays."""

from symrep.tables.table import Table, read_matrix, read_table

__all__ = ["Table", "read_matrix", "read_table"]
