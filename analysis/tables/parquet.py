"""Numbers from a Parquet file, in which one cell may hold a whole vector."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from analysis.observer.distances import Floats
from analysis.tables.columns import Wanted, listing
from analysis.tables.numbers import are_names, category_codes, trimmed
from analysis.tables.parts import Part
from analysis.tables.source import check_size

_CELLS_IN_BATCH = 2**20
_SAMPLE_ROWS = 100


class Parquet:
    def __init__(self, path: Path, wanted: Wanted) -> None:
        try:
            self._file = file = pq.ParquetFile(path, buffer_size=2**20, pre_buffer=False)
        except pa.ArrowException as error:
            raise ValueError(f"it is not a whole Parquet file ({error})") from error
        groups = [file.metadata.row_group(group) for group in range(file.num_row_groups)]
        cells = sum(group.column(k).num_values for group in groups for k in range(group.num_columns))
        check_size(file.metadata.num_rows, 8 * cells)
        self._batch_rows = 1 + _CELLS_IN_BATCH * file.metadata.num_rows // max(cells, 1)
        schema = file.schema_arrow
        self._vectors = [place for place, kind in enumerate(schema.types) if _is_list(kind)]
        columns = wanted.choose(schema.names, self._vectors)
        sample = next(file.iter_batches(min(_SAMPLE_ROWS, self._batch_rows)), None)
        genes = {place: sample[place] for place in columns.genes} if sample else {}
        self._widths = {
            place: pc.max(pc.list_value_length(cells)).as_py() or 1
            for place, cells in genes.items()
            if place in self._vectors
        }
        names = (place for place, cells in genes.items() if are_names(self._flat(place, cells)))
        self.columns = columns.with_categories(names).with_widths(self._widths)

    def parts(self) -> Iterator[Part]:
        columns, first_row = self.columns, 1
        for batch in self._file.iter_batches(self._batch_rows, use_threads=False):
            positions = np.column_stack(
                [self._genes(place, batch[place], first_row) for place in columns.genes]
            )
            if len(rows := np.isinf(positions).nonzero()[0]):
                raise ValueError(f"row {first_row + rows[0]:,}: a gene must be a finite number")
            values = self._numbers(columns.objective, batch[columns.objective])
            runs = [trimmed(batch[place]) for place in columns.runs]
            yield Part(positions, values, np.zeros(len(batch), np.intp), runs)
            first_row += len(batch)

    def _flat(self, place: int, cells: pa.Array) -> pa.Array:
        return cells.flatten() if place in self._vectors else cells

    def _genes(self, place: int, cells: pa.Array, first_row: int) -> Floats:
        numbers = self._numbers(place, self._flat(place, cells))
        if place not in self._vectors:
            return numbers
        lengths, width = pc.list_value_length(cells).fill_null(0).to_numpy(), self._widths[place]
        if len(rows := ((lengths != 0) & (lengths != width)).nonzero()[0]):
            raise ValueError(
                f"row {first_row + rows[0]:,}, column {self._name(place)}: "
                f"it has {lengths[rows[0]]:,} genes, and others have {width:,}"
            )
        genes = np.full((len(cells), width), np.nan)
        genes[lengths > 0] = numbers.reshape(-1, width)
        return genes

    def _numbers(self, place: int, cells: pa.Array) -> Floats:
        try:
            if place in self.columns.categories:
                return category_codes(cells)
            return cells.cast(pa.float64(), safe=False).to_numpy(zero_copy_only=False)
        except pa.ArrowException as error:
            raise ValueError(f"column {self._name(place)} holds {cells.type}, not numbers") from error

    def _name(self, place: int) -> str:
        return listing([self.columns.header[place]])


def _is_list(kind: pa.DataType) -> bool:
    return isinstance(kind, pa.ListType | pa.LargeListType | pa.FixedSizeListType)
