"""One run of a log, observed as its rows are read."""

from dataclasses import replace
from functools import cached_property

import numpy as np
import pandas as pd

from analysis.diagnosis import Diagnosis, diagnose, to_the_end
from analysis.observer import Observer
from analysis.observer.distances import Floats
from analysis.tables.columns import Columns

SORTED = (
    "The objective is sorted, so no cause can be told: this is a ranking, or only the new bests. Log every "
    "individual, in order of creation."
)


class LoggedRun:
    """Counts the `rows`, and the `failures` among them. `options` are the observer's."""

    def __init__(self, columns: Columns, optimum: float | None = None, **options: object) -> None:
        self.observer = Observer(stride=1, categories=columns.category_genes, **options)  # type: ignore[arg-type]
        self.rows = self.failures = 0
        self._sign, self._optimum = -1.0 if columns.maximize else 1.0, optimum
        self._last, self._lowest = np.empty(0), np.inf
        self._has_risen = self._has_fallen = False

    def observe(self, positions: Floats, costs: Floats) -> None:
        self.observer.observe(positions, costs)
        costs = np.fmin(costs, np.inf)
        self.rows, self.failures = self.rows + len(costs), self.failures + int((costs == np.inf).sum())
        joined, self._last = np.append(self._last, costs), costs[-1:]
        self._has_risen |= bool((joined[1:] > joined[:-1]).any())
        self._has_fallen |= bool((joined[1:] < joined[:-1]).any())
        self._lowest = min(self._lowest, costs.min())

    @property
    def best(self) -> float:
        return 0.0 + self._sign * self._lowest

    @property
    def is_sorted(self) -> bool:
        return self._has_risen != self._has_fallen

    @cached_property
    def snapshots(self) -> pd.DataFrame:
        """`best` is in the log's own sign."""
        snapshots = self.observer.snapshots()
        return snapshots.assign(best=0.0 + self._sign * snapshots["best"])

    @cached_property
    def diagnosis(self) -> Diagnosis:
        diagnosis = diagnose(to_the_end(self.snapshots, self.rows, self.best), self._optimum)
        if self.is_sorted:
            return replace(diagnosis, account=[SORTED], finding=None, evidence=None, advice=None)
        return diagnosis
