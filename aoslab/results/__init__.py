"""Result folders: write them, read them, and turn them into tables and pages."""

from aoslab.results.folder import (
    FORMAT_VERSION,
    PACKAGE_VERSION,
    SUFFIXES,
    SWEEP_MARK,
    TUNING_MARK,
    ResultFolder,
    find,
    run_lines,
)

__all__ = [
    "FORMAT_VERSION",
    "PACKAGE_VERSION",
    "SUFFIXES",
    "SWEEP_MARK",
    "TUNING_MARK",
    "ResultFolder",
    "find",
    "run_lines",
]
