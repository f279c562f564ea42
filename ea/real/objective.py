"""A user's own function as a problem."""

import math
import reprlib
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from aos.checks import flag, whole
from aos.parts import Floats
from ea.real.box import BoxProblem
from ea.real.constraints import Constraints, Records, Undefined, WithArguments, WithConstraints
from ea.workers import Workers

MapLike = Callable[[Callable[[Floats], Any], Iterable[Floats]], Iterable[Any]]

MAX_WORKERS = 1024

_COLUMNS = "with vectorized=True, each column of x is a point, as in SciPy"


class Objective(BoxProblem):
    """A function of your own in a box, as a problem for `evolve`.

    A cost is the function's value, and a value that is not finite costs +inf.

    Parameters
    ----------
    function
        Called as `function(x, *args)`.
    bounds
        A `(lower, upper)` pair for each coordinate, or a `scipy.optimize.Bounds`.
    args
        Further arguments for the function.
    integrality
        A boolean for each coordinate, true where it must be a whole number.
    vectorized
        If true, the function takes many points at once, one in each column.
    workers
        As in `minimize`. With more than one, call `close()` at the end.
    maximize
        If true, a cost is the function's value negated.
    constraints
        As in `minimize`. Feasible points then rank ahead of all others, as `ea.feasible_first` has it.
    x0
        A point that gives the search its scale where the bounds are infinite or very wide.
    """

    def __init__(
        self,
        function: Callable[..., Any],
        bounds: Any,
        *,
        args: Iterable[Any] = (),
        integrality: ArrayLike | None = None,
        vectorized: bool = False,
        workers: int | MapLike = 1,
        maximize: bool = False,
        constraints: Any = (),
        x0: ArrayLike | None = None,
    ) -> None:
        super().__init__(bounds, integrality=integrality, x0=x0)
        if not callable(function):
            raise ValueError(f"the objective must be a function, not {function!r}")
        if not (isinstance(args, tuple | list) or (isinstance(args, np.ndarray) and args.ndim)):
            raise ValueError(f"args must be a tuple, such as (data,), not {type(args).__name__}")
        vectorized, maximize = flag("vectorized", vectorized), flag("maximize", maximize)
        self.function, self.args = function, tuple(args)
        self.sign = -1.0 if maximize else 1.0
        self.vectorized = vectorized and workers == 1
        self.workers = self._processes = 1 if callable(workers) else _count(workers)
        self._map = workers if callable(workers) else None
        self.evaluates_whole_batches = bool(self.vectorized or self._map)
        self._pool: Workers | None = None
        self._shape_proven = False
        self.is_constrained = not (
            constraints is None or (isinstance(constraints, list | tuple) and not constraints)
        )
        self.constraints = Constraints(constraints, self.dimension) if self.is_constrained else None
        self.records = Records()
        self.excused = ""
        """The latest error that the objective raised at an infeasible point."""

    def evaluate(self, rows: Floats) -> Floats:
        return np.fromiter(self.costs(self.as_rows(rows)), np.float64, len(rows))

    def costs(self, rows: Floats) -> Iterator[float]:
        """The cost of each row, as soon as it is known. An error leaves with its point as `error.x`."""
        sign, done, lowest = self.sign, 0, -math.inf
        try:
            values = self._values(rows.copy())  # the function may change its argument
            if self.constraints:
                values, sign = self._ranked(rows, values), 1.0
            for value in values:
                cost = sign * (float(value) if isinstance(value, float) else _number(value))
                yield cost if cost > lowest else math.inf  # NaN too
                done += 1
            if done != len(rows):  # a map takes a StopIteration for its end
                raise RuntimeError("the objective raised StopIteration, or the workers' map lost count")
        except Exception as error:
            # A batch fails as a whole: only the function knows which of its points was at fault.
            at_once = self.evaluates_whole_batches
            vars(error)["x"] = x = rows[done:].T.copy() if at_once else rows[done].copy()
            where = "one of the columns of" if at_once else "the point"
            error.add_note(f"The objective failed at {where} x = {_SHORT.repr(x.tolist())}")
            raise

    def outcome(self, row: Floats) -> tuple[float, float] | None:
        """The cost of a recent or the best point, feasible or not, and its largest violation."""
        record = self.records.of(row)
        return None if np.isnan(record).all() else (record.item(0), float(record[1:].max(initial=0.0)))

    def adopt_seed(self, seed: np.random.SeedSequence) -> None:
        if hasattr(self.function, "adopt_seed"):
            self.function.adopt_seed(seed)

    def close(self) -> None:
        """End the worker processes, if there are any."""
        if self._pool:
            self._pool.close()
            self._pool = None

    def _values(self, rows: Floats) -> Iterable[Any]:
        if self.vectorized:
            return (
                self._constrained_columns(rows, self.constraints) if self.constraints else self._columns(rows)
            )
        function = WithArguments(self.function, self.args) if self.args else self.function
        if self.constraints:
            function = WithConstraints(function, self.constraints)
        if self._map:
            return self._map(function, list(rows))
        if self._processes == 1:
            return map(function, islice(rows, len(rows)))  # an array ends by raising, which is slow
        self._pool = self._pool or Workers(function, self._processes)
        return self._pool.map(rows)

    def _ranked(self, rows: Floats, outcomes: Iterable[tuple[Any, Floats]]) -> Iterator[float]:
        for row, (value, (excesses, self.records.slack)) in zip(rows, outcomes, strict=False):
            if isinstance(value, Undefined):
                self.excused, value = str(value), math.nan
            cost = self.sign * _number(value)
            yield self.records.add(row, np.append(cost if cost > -math.inf else math.inf, excesses))

    def _constrained_columns(self, rows: Floats, constraints: Constraints) -> Iterable[tuple[Any, Floats]]:
        excesses, values = constraints.excesses(rows.T), np.full(len(rows), math.nan, object)
        if (is_allowed := ~constraints.forbids(excesses)).any():
            values[is_allowed] = self._columns(rows[is_allowed])
        return zip(values, np.moveaxis(excesses, 2, 0), strict=True)

    def _columns(self, rows: Floats) -> list[Any]:
        if not self._shape_proven and len(rows) == self.dimension > 1:
            # A square batch would not show whether the function takes rows for points.
            return self._columns(rows[:1]) + self._columns(rows[1:])
        try:
            values = np.asarray(self.function(rows.T, *self.args))
        except (ValueError, IndexError) as error:
            if self._shape_proven:
                raise
            raise ValueError(
                f"the objective failed on x of shape {rows.T.shape}: {_COLUMNS} ({error})"
            ) from error
        if values.size != len(rows) or values.squeeze().ndim > 1:
            raise ValueError(
                f"the objective returned shape {values.shape} for x of shape {rows.T.shape}, "
                f"not ({len(rows)},): {_COLUMNS}"
            )
        self._shape_proven = True
        return values.ravel().tolist()


_SHORT = reprlib.Repr()
_SHORT.maxlist = 20


def _number(value: Any) -> float:
    if np.ma.is_masked(value):
        return math.nan
    number = value if isinstance(value, Real) else np.asarray(value, dtype=object)
    if isinstance(number, np.ndarray) and number.size == 1:
        number = number.item()
    if not isinstance(number, Real | np.bool_):
        raise ValueError(f"the objective must return one real number, not {reprlib.repr(value)}")
    try:
        return float(number)
    except OverflowError:  # a whole number beyond any float
        return math.inf


def _count(workers: Any) -> int:
    if workers == -1:
        from joblib import cpu_count

        return int(cpu_count())
    return whole("workers", workers, high=MAX_WORKERS)
