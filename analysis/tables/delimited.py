"""Numbers from delimited text, as programs and spreadsheets save it. Arrow is the parser."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from analysis.tables.columns import Wanted
from analysis.tables.layout import as_text, find_layout, lines_of
from analysis.tables.numbers import Batch, are_names, category_codes, decimal_mark, to_numbers, trimmed
from analysis.tables.parts import Part, Untidy
from analysis.tables.rows import UNTIDY_CELL, Lines, tidy_rows
from analysis.tables.source import CHUNK_BYTES

CELLS_IN_BATCH = 2**18
_SAMPLE_ROWS = 100


class Delimited:
    """A text table. Its `parts` are quick while every line is a bare row, and `tidied_parts` take any."""

    def __init__(self, path: Path, wanted: Wanted, decimal: str | None) -> None:
        self._path, self._layout = path, find_layout(path, wanted)
        self._decimal, self._usual_decimal = decimal, "," if self._layout.delimiter == ";" else "."
        self._names = list(map(str, range(len(self._layout.header))))
        self._repeats: list[int] = []
        """The lines on which the header stands again."""
        columns = wanted.choose(self._layout.header, has_names=self._layout.text is not None)
        sample = next(self._tables(_SAMPLE_ROWS), None)
        self.columns = columns.with_categories(
            place for place in columns.genes if sample and are_names(sample[1][place])
        )
        places = [*columns.genes, columns.objective]
        self._numeric = [place for place in places if place not in self.columns.categories]

    def parts(self) -> Iterator[Part]:
        """Converts the values as they are parsed. Raises `Untidy` at a line that needs more."""
        layout, section = self._layout, 0
        with self._path.open("rb") as file:
            above = [file.readline(CHUNK_BYTES) for _ in range(layout.line)]
            if any(b"\r" in line.rstrip(b"\r\n") or not line.endswith(b"\n") for line in above):
                raise Untidy
            while chunk := file.read(CHUNK_BYTES) + file.readline(CHUNK_BYTES):
                if len(chunk) == 2 * CHUNK_BYTES:  # its lines end in a bare carriage return
                    raise Untidy
                for repeats, rows in enumerate(chunk.split(above[-1]) if layout.text else [chunk]):
                    section += repeats > 0
                    if rows.strip(b"\r\n"):
                        yield self._parsed(rows, section)

    def tidied_parts(self) -> Iterator[Part]:
        batches = (self._numeric_cells(lines, table) for lines, table in self._tables())
        decimal = self._decimal or decimal_mark(batches, self._usual_decimal)
        names = [self._layout.header[place] for place in self._numeric]
        for lines, table in self._tables():
            numbers = to_numbers(*self._numeric_cells(lines, table), decimal, names)
            yield self._part(numbers, table, np.searchsorted(self._repeats, lines))

    def _parsed(self, rows: bytes, section: int) -> Part:
        delimiter = self._layout.delimiter
        spaced = delimiter == " "  # there two spaces are one delimiter, and no cell is empty
        types = dict.fromkeys(self._names, pa.string()) | dict.fromkeys(map(str, self._numeric), pa.float64())
        try:
            table = csv.read_csv(
                pa.BufferReader(rows),
                csv.ReadOptions(column_names=self._names, block_size=len(rows) + 1, use_threads=False),
                csv.ParseOptions(delimiter=delimiter, quote_char=False),
                csv.ConvertOptions(
                    column_types=types,
                    null_values=["nan", "NaN", "NA"] + [""] * (not spaced),
                    decimal_point=self._decimal or self._usual_decimal,
                ),
            )
        except pa.ArrowInvalid as error:
            raise Untidy from error
        numbers = np.array([table[place].to_numpy() for place in self._numeric])
        texts = (cells for cells in table.columns if cells.type == pa.string())
        is_missing = np.isnan(numbers)
        if (
            is_missing.sum() != sum(table[place].null_count for place in self._numeric)  # such as nan(1)
            or is_missing.all(axis=0).any()
            or np.isinf(numbers[:-1]).any()
            or any(
                pc.any(pc.match_substring_regex(one, UNTIDY_CELL + "|^$" * spaced)).as_py() for one in texts
            )
        ):
            raise Untidy
        return self._part(numbers.T, table, np.full(len(table), section))

    def _part(self, numbers: np.ndarray, table: pa.Table, sections: np.ndarray) -> Part:
        positions, columns = numbers[:, :-1], self.columns
        for gene, place in enumerate(columns.genes if columns.categories else ()):
            if place in columns.categories:
                positions = np.insert(positions, gene, category_codes(table[place]), axis=1)
        return Part(positions, numbers[:, -1], sections, [trimmed(table[place]) for place in columns.runs])

    def _numeric_cells(self, lines: list[int], table: pa.Table) -> Batch:
        return lines, pa.concat_arrays([table[place].chunk(0) for place in self._numeric])

    def _tables(self, most_rows: int = CELLS_IN_BATCH) -> Iterator[tuple[list[int], pa.Table]]:
        """Some rows at a time as text, with their lines."""
        delimiter, width = self._layout.delimiter, len(self._names)
        rows = tidy_rows(self._lines_below_headers(), delimiter, width)
        while batch := dict(islice(rows, min(most_rows, 1 + CELLS_IN_BATCH // width))):
            yield list(batch), as_text("\n".join(batch.values()), delimiter, self._names)

    def _lines_below_headers(self) -> Lines:
        """Files that were joined repeat their header, and perhaps their title and byte-order mark."""
        lines, self._repeats = lines_of(self._path), []
        titles = {text.strip() for _, text in islice(lines, self._layout.line)} - {""}
        header = (self._layout.text or "").strip()
        for line, text in lines:
            if (bare := text.lstrip("\ufeff").strip()) not in titles:
                yield line, text
            elif bare == header:
                self._repeats.append(line)
