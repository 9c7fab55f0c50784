"""Read CSV, TSV and xlsx files as people save them."""

from lessonlib.data.tables.reader import read_table

__all__ = ["read_table"]
