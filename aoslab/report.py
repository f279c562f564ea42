"""`aos report`: pages from result folders."""

from collections.abc import Sequence
from pathlib import Path


def write_run_report(folder: Path) -> list[str]:
    """Write a result folder's report.html and figures/. Returns the diagnosis, a sentence an item."""
    return []


def write_comparison(folders: Sequence[Path], out: Path) -> str:
    """Write the page that compares result folders into `out`. Returns its verdict."""
    return ""
