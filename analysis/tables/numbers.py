"""Numbers as people write them: with decimal commas, thousands separators, or words for what is missing."""

import math
import re
from collections.abc import Iterable, Iterator
from functools import lru_cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import ArrayLike

from analysis.observer.distances import Floats
from analysis.observer.spaces import category_code
from analysis.tables.columns import listing

WORDS = {"true": 1.0, "false": 0.0, **dict.fromkeys(("", "na", "n/a", "#n/a", "none", "null"), math.nan)}
OTHER_MARK = {".": ",", ",": "."}
EITHER_WAY = re.compile(r"[-+−]?[1-9]\d{0,2}[.,]\d{3}")
LAST_MARK = re.compile(r".*([.,])\d*([eE][-+]?\d+)?")
GROUPED = {
    mark: re.compile(rf"[-+]?[1-9]\d{{0,2}}([{other}'’\s]\d{{3}})+([{mark}]\d*)?")
    for mark, other in OTHER_MARK.items()
}
BITS = re.compile("[01]{20,}|0[01]{7,}")
NAME = re.compile(r"[^\W\d][^()\[\]]*")
"""A category's. Anything else, such as 1.5 mm or np.float64(2), is more likely a number in disguise."""

Batch = tuple[list[int], pa.Array]
"""The line of each of some rows, and the text of their chosen cells, one column after another."""


def is_number(cell: str) -> bool:
    return any(number is not None and not math.isnan(number) for number in (_number(cell, m) for m in ".,"))


def trimmed(cells: pa.Array) -> pa.Array:
    """Any cells as text, without the spaces and quotes around them."""
    return pc.utf8_trim(cells.cast(pa.string()), ' "').fill_null("")


def are_names(cells: pa.Array) -> bool:
    """Whether a column's cells are the names of categories. Strings of bits are refused."""
    if pa.types.is_nested(cells.type) or pa.types.is_primitive(cells.type):
        return False
    names = set(trimmed(cells).to_pylist())
    if any(map(BITS.fullmatch, names)):
        raise ValueError("a cell holds a string of bits: give each bit a column, or save lists in Parquet")
    has_word = any(name.lower() not in WORDS and name.lower() != "nan" for name in names)
    return has_word and all(NAME.fullmatch(name) and not is_number(name) for name in names - {""})


def category_codes(cells: pa.Array) -> Floats:
    """NaN for an empty cell."""
    texts = trimmed(cells)
    names = texts.unique()
    codes = np.array([category_code(name) if name else math.nan for name in names.to_pylist()])
    return codes[np.asarray(pc.index_in(texts, names))]


def decimal_mark(batches: Iterable[Batch], usual: str) -> str:
    """The mark of the first number that can be read in one way only."""
    doubt = None
    for lines, cells in batches:
        for row, _, text in _by_row(cells, pc.match_substring_regex(cells, "[.,]"), len(lines)):
            if not (match := LAST_MARK.fullmatch(text := text.strip())):
                continue
            if not EITHER_WAY.fullmatch(text):
                return match[1] if text.count(match[1]) == 1 else OTHER_MARK[match[1]]
            if match[1] != usual:
                doubt = doubt or f"line {lines[row]:,}: {text!r} may have decimals or thousands"
    if doubt:
        raise ValueError(f"{doubt}: give the decimal mark with --decimal")
    return usual


def to_numbers(lines: list[int], cells: pa.Array, decimal: str, names: list[str]) -> Floats:
    """Arrow converts the bare numbers. Each other cell is read by itself, or refused."""
    bare = pc.match_substring_regex(cells, rf"^ *-?\d+[{decimal}]?\d*([eE][-+]?\d+)? *$")
    texts = pc.replace_substring(pc.ascii_trim(pc.if_else(bare, cells, "nan"), " "), decimal, ".")
    values = np.array(texts.cast(pa.float64())).reshape(len(names), -1).T
    for row, column, text in _by_row(cells, ~np.isfinite(values.T), len(lines)):
        number = _number(text, decimal)
        if number is None or (column < len(names) - 1 and math.isinf(number)):
            kind = f"a number with the decimal mark {decimal!r}" if number is None else "a finite number"
            place = f"line {lines[row]:,}, column {listing([names[column]])}"
            raise ValueError(
                f"{place}: {listing([text])} is not {kind}{_hint(text) * (column < len(names) - 1)}"
            )
        values[row, column] = number
    return values


def _hint(gene: str) -> str:
    if gene.strip().startswith(("[", "(")):
        return ". A vector in one cell is read only from Parquet"
    return "" if is_number(gene) else ". If the column holds categories, name it with --categories"


def _by_row(cells: pa.Array, chosen: ArrayLike, rows: int) -> Iterator[tuple[int, int, str]]:
    """The row and column of each chosen cell, and its text, in reading order."""
    row, column = np.asarray(chosen).reshape(-1, rows).T.nonzero()
    return zip(row.tolist(), column.tolist(), cells.take(column * rows + row).to_pylist(), strict=True)


@lru_cache
def _number(cell: str, decimal: str) -> float | None:
    text = cell.strip().replace("−", "-").lower()
    if text in WORDS:
        return WORDS[text]
    if GROUPED[decimal].fullmatch(text):
        text = re.sub(rf"[{OTHER_MARK[decimal]}'’\s]", "", text)
    try:
        return None if OTHER_MARK[decimal] in text or "_" in text else float(text.replace(decimal, "."))
    except ValueError:
        return None
