"""What the reader of each format hands on."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from analysis.observer.distances import Floats


class Part(NamedTuple):
    """Some rows of a table, with NaN for what is missing.

    `sections` counts the repeated headers above each row, and `run_names` has the columns that mark runs.
    """

    positions: Floats
    values: Floats
    sections: NDArray[np.intp]
    run_names: list[pa.Array]


class Untidy(Exception):
    """The quick way of reading does not fit this table, so it must be read again."""
