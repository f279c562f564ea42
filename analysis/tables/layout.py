"""Find a text table's delimiter and its header, which may stand below a title or be missing."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import pyarrow as pa
from pyarrow import csv

from analysis.tables.columns import Wanted
from analysis.tables.numbers import is_number
from analysis.tables.rows import Lines, unpadded

DELIMITERS = (",", ";", "\t", "|", " ")
HEADER_WITHIN = 200


class Layout(NamedTuple):
    """The rows start after `line`. Without a header, `text` is None and the columns are named 0, 1, …."""

    line: int
    text: str | None
    delimiter: str
    header: list[str]


def find_layout(path: Path, wanted: Wanted) -> Layout:
    """The first line that names an objective and a gene, or else the line above the first numbers."""
    readings: list[list[Layout]] = []
    for line, text in islice(lines_of(path), HEADER_WITHIN):
        if own := list(_readings(line, text)):
            readings.append(own)
        for reading in own:
            if wanted.is_found_in(reading.header):
                return reading
    for place, own in enumerate(readings):
        row = max(own, key=_share_of_numbers)
        if _share_of_numbers(row) >= 0.5 and not (row.text or "").startswith("#"):
            for above in readings[place - 1] if place else ():
                # A row may end in empty cells, except between spaces.
                spare = len(above.header) - len(row.header)
                if above.delimiter == row.delimiter and (spare == 0 if row.delimiter == " " else spare >= 0):
                    return above
            positions = list(map(str, range(len(row.header))))
            numbered = [name for name in row.header if is_number(name)]
            # pandas numbers the columns that have no name.
            is_header = len(numbered) > 1 and numbered == positions[: len(numbered)]
            return row if is_header else Layout(row.line - 1, None, row.delimiter, positions)
    # Any sentence splits at its spaces.
    for reading in (reading for own in readings for reading in own if reading.delimiter != " "):
        return reading
    raise ValueError("found no header with the names of the genes and the objective, such as x0,x1,cost")


def lines_of(path: Path) -> Lines:
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        yield from enumerate(file, start=1)


def as_text(rows: str, delimiter: str, names: list[str]) -> pa.Table:
    """Without `names`, the first row gives them."""
    data = f"{rows}\n".encode()
    return csv.read_csv(
        pa.BufferReader(data),
        csv.ReadOptions(column_names=names, block_size=len(data), use_threads=False),
        csv.ParseOptions(delimiter=delimiter),
        csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string())),
    )


def _readings(line: int, text: str) -> Iterator[Layout]:
    """The line as a header, under each delimiter that splits it."""
    names = text.removeprefix("# ")  # numpy.savetxt writes its header as a comment
    for delimiter in filter(names.__contains__, DELIMITERS):
        header = []
        with suppress(pa.ArrowInvalid):  # a title may open a quote
            header = as_text(unpadded(names, delimiter), delimiter, []).column_names
        while header and not header[-1].strip():
            header.pop()
        if len(header) > 1:
            yield Layout(line, text.rstrip("\n"), delimiter, header)


def _share_of_numbers(reading: Layout) -> float:
    return sum(map(is_number, reading.header)) / len(reading.header)
