"""Read another program's log, a part at a time, and hand each run its individuals in order."""

from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Generic, Protocol, TypeVar

import numpy as np

from analysis.observer.distances import Floats
from analysis.tables.columns import Columns, Wanted, listing
from analysis.tables.delimited import Delimited
from analysis.tables.numbers import OTHER_MARK
from analysis.tables.parts import Part, Untidy
from analysis.tables.source import unpacked

MOST_RUNS = 1_000
MOST_GENES = 50_000
"""In all runs together, since each run's observer holds two blocks of individuals."""


class Run(Protocol):
    def observe(self, positions: Floats, costs: Floats) -> None: ...


R = TypeVar("R", bound=Run)


@dataclass(frozen=True)
class Log(Generic[R]):
    """The `runs` by their names, in order of their first rows, and how many rows were `skipped`."""

    columns: Columns
    runs: dict[str, R]
    skipped: int


def read_log(
    path: str | Path, new_run: Callable[[Columns], R], wanted: Wanted, decimal: str | None = None
) -> Log[R]:
    """Read a text or Parquet table. What is broken or ambiguous raises a `ValueError` of one line.

    Each run in it gets an object from `new_run`, which is shown the costs: the objective, negated if that is
    maximised. The table is never in memory as a whole.
    """
    if decimal not in (None, *OTHER_MARK):
        raise ValueError(f"decimal must be '.' or ',', not {decimal!r}")
    try:
        with unpacked(Path(path)) as (file, is_parquet):
            if is_parquet:
                from analysis.tables.parquet import Parquet

                parquet = Parquet(file, wanted)
                return _share_out(parquet.parts(), parquet.columns, new_run)
            text = Delimited(file, wanted, decimal)
            try:
                return _share_out(text.parts(), text.columns, new_run)
            except Untidy:
                return _share_out(text.tidied_parts(), text.columns, new_run)
    except (ValueError, OSError) as error:
        cause = getattr(error, "strerror", None) or str(error)
        raise ValueError(f"{path}: {' '.join(cause.splitlines())}") from error


def _share_out(parts: Iterator[Part], columns: Columns, new_run: Callable[[Columns], R]) -> Log[R]:
    runs: dict[tuple[Any, ...], R] = {}
    gaps, rows, skipped, has_value = np.zeros(len(columns.gene_names), int), 0, 0, False
    categories = columns.category_genes
    for part in _read_ahead(parts):
        for gene in categories:  # Optuna writes the category None as an empty cell
            part.positions[np.isnan(part.positions[:, gene]) & ~np.isnan(part.values), gene] = 0.0
        is_missing = np.isnan(part.positions)
        has_genes = ~is_missing.any(axis=1)
        rows, skipped = rows + len(is_missing), skipped + int(np.count_nonzero(~has_genes))
        gaps += is_missing[~has_genes].sum(axis=0)
        has_value = has_value or bool(np.isfinite(part.values).any())
        costs = -part.values if columns.maximize else part.values
        for name, own in _rows_by_run(part, has_genes, columns.is_split_at_headers):
            if name not in runs:
                _check_runs(len(runs) + 1, columns)
                runs[name] = new_run(columns)
            runs[name].observe(part.positions[own], costs[own])
    if not rows:
        raise ValueError("there are no rows below the header")
    if skipped > rows / 2:
        raise ValueError(
            f"column {listing([columns.gene_names[gaps.argmax()]])} has no value in {gaps.max():,} of "
            f"{rows:,} rows: name only the genes that every individual has, with --genes"
        )
    if not has_value:
        raise ValueError(f"column {listing([columns.objective_name])} holds no finite number")
    return Log(columns, dict(zip(_names(list(runs)), runs.values(), strict=True)), skipped)


def _read_ahead(parts: Iterator[Part]) -> Iterator[Part]:
    """Arrow parses the next part on another core while this one is observed."""
    with ThreadPoolExecutor(1) as reader:
        coming = reader.submit(next, parts, None)
        while part := coming.result():
            coming = reader.submit(next, parts, None)
            yield part


def _rows_by_run(part: Part, has_genes: Any, by_section: bool) -> Iterator[tuple[tuple[Any, ...], Any]]:
    """Runs may be interleaved, as when several processes write to one file."""
    sections = part.sections * by_section
    if not part.run_names and sections[0] == sections[-1] and has_genes.all():
        yield (int(sections[0]),), slice(None)
        return
    import pandas as pd

    marks = pd.DataFrame(dict(enumerate([sections, *(names.to_pandas() for names in part.run_names)])))
    for name, own in marks[has_genes].groupby(list(marks.columns), sort=False):
        yield name, own.index.to_numpy()


def _check_runs(runs: int, columns: Columns) -> None:
    if runs > MOST_RUNS:
        marks = listing([columns.header[place] for place in columns.runs]) if columns.runs else "its headers"
        raise ValueError(f"by {marks} it has over {MOST_RUNS:,} runs: if it is one run, add --run none")
    if runs * len(columns.gene_names) > MOST_GENES:
        raise ValueError(f"it is too large: the limit is {MOST_GENES:,} genes, in all runs together")


def _names(marks: list[tuple[Any, ...]]) -> list[str]:
    """A run is named by its columns' values, and by the number of its header where that is needed."""
    given = [" ".join(values) for _, *values in marks]
    counts = Counter(given)
    return [
        name if name and counts[name] == 1 else f"{name} ({place})" if name else str(place)
        for place, name in enumerate(given, start=1)
    ]
