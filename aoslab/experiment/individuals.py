"""`keep=[individuals]`: every evaluated individual of a run, in the order of creation."""

from collections.abc import Callable

import numpy as np
import pyarrow as pa

from aos.parts import Floats
from ea import Brood, Search
from ea.feasibility import costs_of
from ea.parts import Problem, Rows

_CHUNK_BYTES = 2**23
_CHUNK_BROODS = 2**13


def genes_of(problem: Problem, rows: Rows) -> Rows:
    """A copy, with a flat row for each individual."""
    genes = np.array(problem.genes(rows) if hasattr(problem, "genes") else rows).reshape(len(rows), -1)
    if genes.dtype.kind not in "biufU":
        raise ValueError("keep=[individuals] needs genes that are numbers or text, and these are objects")
    return genes


class Individuals:
    """Finishes each step of a search, and hands its individuals to `sink` a chunk at a time."""

    def __init__(self, search: Search, sink: Callable[[pa.Table], None]) -> None:
        self._search, self._sink = search, sink
        self._genes: list[Rows] = []
        self._costs: list[Floats] = []
        self._bytes = self._written = 0

    def finish_step(self, broods: list[Brood]) -> None:
        problem = self._search.problem
        for brood in broods:
            if brood.costs is None:
                brood.costs = problem.evaluate(brood.rows)
            self._genes.append(genes := genes_of(problem, brood.rows))
            is_constrained = getattr(problem, "is_constrained", False)
            self._costs.append(costs_of(brood.costs) if is_constrained else np.array(brood.costs, float))
            self._bytes += genes.nbytes
        self._search.tell(broods)
        if self._bytes >= _CHUNK_BYTES or len(self._genes) >= _CHUNK_BROODS:
            self.flush()

    def flush(self) -> None:
        if not self._genes:
            return
        genes, costs, first = np.concatenate(self._genes), np.concatenate(self._costs), self._written + 1
        self._genes, self._costs, self._bytes, self._written = [], [], 0, self._written + len(costs)
        vectors = pa.FixedSizeListArray.from_arrays(pa.array(genes.ravel()), genes.shape[1])
        self._sink(
            pa.table({"evaluation": np.arange(first, first + len(costs)), "cost": costs, "x": vectors})
        )
