"""Read CSV, TSV and xlsx files as people save them."""

from lessonlib.data.tables.options import UnclearFile
from lessonlib.data.tables.reader import read_table

__all__ = ["UnclearFile", "read_table"]
