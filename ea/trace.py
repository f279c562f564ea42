"""The record of a run: a row for each child, in bounded memory."""

import math
from array import array
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from aos.parts import Floats, Indices
from ea.feasibility import costs_of, violations_of

if TYPE_CHECKING:
    import pandas as pd

CHUNK_ROWS = 2**15
KEPT_ROWS = 2**19
_IN_BATCH = -1

Columns = dict[str, NDArray[Any]]


class Trace:
    """The record of one run, with a row for each child.

    Its columns are `evaluation`, `operator`, `angle`, `cost`, `best`, `mean_cost` and `diversity`. The last
    two are the population's, after the child's brood. Under constraints, what is infeasible costs +inf, and
    one more column has the child's `violation`.

    Parameters
    ----------
    sink
        A function that is handed the rows as DataFrames, a chunk at a time, so that none is kept. Without
        one, the rows are kept.
    most_rows
        Of a run that is longer than this, evenly spaced rows are kept, and the last.
    """

    def __init__(
        self, sink: Callable[["pd.DataFrame"], None] | None = None, most_rows: int = KEPT_ROWS
    ) -> None:
        self._sink, self._most_rows = sink, most_rows
        self.is_constrained = False
        self._codes: dict[str, int] = {}
        self._costs = array("d")
        self._broods: list[float] = []
        self._batch_codes: list[Indices] = []
        self._kept: list[Columns] = []
        self._stride = 1
        self._last: Columns | None = None
        self._evaluations, self._best = 0, math.inf

    def code(self, label: str) -> int:
        """The number by which `add` knows an operator."""
        return self._codes.setdefault(label, len(self._codes))

    def begin(self, costs: Floats) -> None:
        """Count the first population."""
        if self._evaluations:
            raise ValueError("this trace holds another run: give each run a Trace of its own")
        self.skip(costs)

    def skip(self, costs: Floats) -> None:
        """Count a random population, whose individuals are not children."""
        self.flush()
        self._evaluations += len(costs)
        self._best = min(self._best, costs.min(initial=math.inf))

    def add(self, code: int, theta: float, costs: Floats, mean_cost: float, diversity: float) -> None:
        self._broods += (len(costs), code, theta, mean_cost, diversity)
        self._costs.frombytes(costs.tobytes())
        if len(self._costs) >= CHUNK_ROWS or len(self._broods) >= 10 * CHUNK_ROWS:
            self.flush()

    def add_batch(
        self, codes: Indices, theta: float, costs: Floats, mean_cost: float, diversity: float
    ) -> None:
        """Record a brood that many operators made, with an operator's code for each child."""
        self._batch_codes.append(codes)
        self.add(_IN_BATCH, theta, costs, mean_cost, diversity)

    def flush(self) -> None:
        if not self._costs:
            self._broods, self._batch_codes = [], []  # those of remembered points have no rows
            return
        chunk = self._take_chunk()
        if self._sink:
            self._sink(self._frame(chunk))
            return
        self._last = {name: column[-1:].copy() for name, column in chunk.items()}
        self._kept.append(self._thinned(chunk))
        if sum(len(kept["cost"]) for kept in self._kept) > self._most_rows:
            self._stride *= 2
            self._kept = [self._thinned(kept) for kept in self._kept]

    def table(self) -> "pd.DataFrame":
        self.flush()
        chunks = [*self._kept] or [self._take_chunk()]
        if self._last and self._last["evaluation"][0] % self._stride:
            chunks.append(self._last)
        return self._frame({name: np.concatenate([chunk[name] for chunk in chunks]) for name in chunks[0]})

    def _take_chunk(self) -> Columns:
        costs = np.array(self._costs)
        broods = np.frombuffer(array("d", self._broods)).reshape(-1, 5).T
        sizes = broods[0].astype(np.intp)
        best = np.minimum(np.minimum.accumulate(costs), self._best)
        chunk = {
            "evaluation": np.arange(self._evaluations + 1, self._evaluations + 1 + len(costs)),
            "operator": broods[1].astype(np.int32).repeat(sizes),
            "angle": broods[2].repeat(sizes),
            "cost": costs,
            "best": best,
            "mean_cost": broods[3].repeat(sizes),
            "diversity": broods[4].repeat(sizes),
        }
        if self._batch_codes:
            chunk["operator"][chunk["operator"] == _IN_BATCH] = np.concatenate(self._batch_codes)
        if self.is_constrained:
            chunk |= {name: costs_of(chunk[name]) for name in ("cost", "best", "mean_cost")}
            chunk["violation"] = violations_of(costs)
        self._evaluations += len(costs)
        self._best = best[-1] if len(best) else self._best
        self._costs, self._broods, self._batch_codes = array("d"), [], []
        return chunk

    def _thinned(self, chunk: Columns) -> Columns:
        if self._stride == 1:
            return chunk
        keep = chunk["evaluation"] % self._stride == 0
        return {name: column[keep] for name, column in chunk.items()}

    def _frame(self, chunk: Columns) -> "pd.DataFrame":
        import pandas as pd

        operator = pd.Categorical.from_codes(chunk["operator"], pd.Index(list(self._codes), dtype=str))
        return pd.DataFrame({**chunk, "operator": operator}, copy=False)
