"""Read another program's log: a table with a row for each individual."""

from analysis.tables.columns import Columns, Wanted
from analysis.tables.reading import Log, read_log

__all__ = ["Columns", "Log", "Wanted", "read_log"]
