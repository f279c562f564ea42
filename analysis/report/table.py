"""A table as a page, a CSV file and LaTeX show it."""

import math
import re
from collections.abc import Collection
from dataclasses import dataclass
from numbers import Real
from typing import Any

import pandas as pd

from analysis.report.latex import latex_table
from analysis.wording import number

# Some spreadsheets also start a cell after a semicolon or a tab.
FORMULA = re.compile(r"(?:^|(?<=[;\t\r\n]))(?=\s*[-=+@])")
NUMBER = re.compile(r"[-+]?(\d+\.?\d*(e[-+]?\d+)?|inf)")


@dataclass(frozen=True)
class Table:
    """A table. A page shows its first rows, and its files hold them all.

    If `frame` is written out for the eye, `data` holds its numbers and full names for the CSV file. `bold`
    has the (row, column) of cells, and the last rows may be `footers`.
    """

    name: str
    frame: pd.DataFrame
    caption: str
    folded: bool = False
    data: pd.DataFrame | None = None
    bold: Collection[tuple[int, int]] = ()
    footers: int = 0
    holds_results: bool = False
    """Whether all columns but the first are numbers written as text."""

    @property
    def numeric(self) -> list[bool]:
        return [
            kind.kind in "iuf" or (self.holds_results and place > 0)
            for place, kind in enumerate(self.frame.dtypes)
        ]

    def cells(self, most: int | None = None) -> list[list[str]]:
        return [[_cell(value) for value in row] for row in self.frame.iloc[:most].itertuples(index=False)]

    def csv(self) -> str:
        """At full precision. Text that a spreadsheet would run as a formula gets an apostrophe before it."""
        frame = (self.frame if self.data is None else self.data).astype(object).map(as_text)
        return frame.rename(columns=as_text).to_csv(index=False)

    def latex(self) -> str:
        rows = [list(map(str, self.frame.columns)), *self.cells()]
        return latex_table(rows, self.numeric, self.bold, self.footers, self.caption)


def as_text(cell: Any) -> Any:
    """A spreadsheet shows a cell as text if it starts with an apostrophe."""
    return FORMULA.sub("'", cell) if isinstance(cell, str) and not NUMBER.fullmatch(cell) else cell


def _cell(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, int):
        return str(value) if abs(value) < 10_000 else f"{value:,}"
    return (
        number(float(value)) if isinstance(value, Real) else number(math.nan) if value is None else str(value)
    )
