"""SciPy's constraints, evaluated together with the objective."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from aos.parts import Floats
from ea.feasibility import INFEASIBLE, feasible_first

EQUALITY_TOLERANCE = 1e-7
"""An equality holds within this share of its right-hand side, or within this much if that is 0."""
_LEAST_TOLERANCE = 1e-12
_KEPT_NUMBERS = 2**22


class Constraints:
    """Turns a point into its *record*: the objective's value, and then an excess for each finite bound.

    An excess is above 0 by as much as its bound is broken. Its *slack* is how much of that is tolerated,
    which is 0 except on the two sides of an equality.
    """

    def __init__(self, given: Any, dimension: int) -> None:
        listed = given if isinstance(given, list | tuple) else [given]
        self._parts = [_read(one, dimension) for one in listed]
        self.has_equality = any((part.lower == part.upper).any() for part in self._parts)

    def description(self) -> list[Any]:
        return [[np.ravel(end).tolist() for end in (part.lower, part.upper)] for part in self._parts]

    def excesses(self, x: Floats) -> Floats:
        """Each bound's excess, and each one's slack, with a column for each column of `x`, or for `x`."""
        return np.concatenate([part.excesses(x) for part in self._parts], axis=1)

    def forbids(self, excesses: Floats) -> NDArray[np.bool_]:
        """Whether an inequality with `keep_feasible` is broken, for each column of what `excesses` gave."""
        is_guarded = np.concatenate([part.is_guarded for part in self._parts])
        return (excesses[0, is_guarded] > 0).any(axis=0)


class _Part:
    def __init__(
        self, function: Callable[[Floats], Any], lower: Any, upper: Any, is_kept: Any = False
    ) -> None:
        self._function, self._is_kept = function, bool(np.any(is_kept))
        try:
            self.lower, self.upper = np.broadcast_arrays(*(np.array(end, float) for end in (lower, upper)))
        except (TypeError, ValueError):
            raise ValueError("a constraint's lb and ub must be numbers, or arrays of one length") from None
        if not (self.lower <= self.upper).all():
            raise ValueError(f"a constraint's lb must not be above its ub: {lower} and {upper}")
        self._size: int | None = None

    def excesses(self, x: Floats) -> Floats:
        values = np.asarray(self._function(x.copy()), float).reshape(-1, 1 if x.ndim == 1 else x.shape[1])
        if len(values) != self._size:
            self._lay_out(len(values))
        both = np.empty((2, len(self._rows), values.shape[1]))
        both[0], both[1] = self._signs * (values[self._rows] - self._ends), self._slack
        return both

    def _lay_out(self, size: int) -> None:
        if self._size is not None or self.lower.size not in (1, size):
            raise ValueError(
                f"a constraint gave {size} values, where {self._size or self.lower.size} were due"
            )
        ends = np.array([np.broadcast_to(end.ravel(), size) for end in (self.lower, self.upper)])
        sides, self._rows = np.isfinite(ends).nonzero()
        self._size, self._signs, self._ends = size, 2.0 * sides[:, None] - 1, ends[sides, self._rows, None]
        is_equality = (ends[0] == ends[1])[self._rows, None]
        tolerances = EQUALITY_TOLERANCE * np.where(self._ends == 0, 1, abs(self._ends))
        self._slack = np.maximum(tolerances, _LEAST_TOLERANCE) * is_equality
        self.is_guarded = self._is_kept & ~is_equality[:, 0]


def _read(constraint: Any, dimension: int) -> _Part:
    if isinstance(constraint, dict) and constraint.get("type") in ("eq", "ineq") and "fun" in constraint:
        upper = 0 if constraint["type"] == "eq" else math.inf
        return _Part(WithArguments(constraint["fun"], tuple(constraint.get("args", ()))), 0, upper)
    if not (hasattr(constraint, "lb") and hasattr(constraint, "ub")):
        raise ValueError(
            f"a constraint must be a NonlinearConstraint, LinearConstraint or Bounds, not {constraint!r}"
        )
    function = getattr(constraint, "fun", np.asarray)
    if hasattr(constraint, "A"):
        if constraint.A.shape[1] != dimension:
            raise ValueError(
                f"a LinearConstraint has {constraint.A.shape[1]} columns for {dimension} coordinates"
            )
        function = constraint.A.dot
    return _Part(function, constraint.lb, constraint.ub, constraint.keep_feasible)


class WithArguments:
    """Unlike a lambda, it can be pickled for `multiprocessing.Pool.map`."""

    def __init__(self, function: Callable[..., Any], args: tuple[Any, ...]) -> None:
        self.function, self.args = function, args

    def __call__(self, x: Floats) -> Any:
        return self.function(x, *self.args)


class Undefined(str):
    """What the objective raised at an infeasible point."""


class WithConstraints:
    """Gives a point's value and excesses. It runs where the objective does, which may be in a worker."""

    def __init__(self, function: Callable[[Floats], Any], constraints: Constraints) -> None:
        self._function, self._constraints = function, constraints

    def __call__(self, x: Floats) -> tuple[Any, Floats]:
        excesses = self._constraints.excesses(x)[..., 0]
        if (excesses[0] <= excesses[1]).all():
            return self._function(x), excesses
        # SciPy's differential evolution does not call the objective here, so it need not be defined.
        try:
            with np.errstate(all="ignore"):
                value = math.nan if self._constraints.forbids(excesses) else self._function(x)
        except (ArithmeticError, ValueError) as error:
            value = Undefined(f"{type(error).__name__}: {error}")
        return math.nan if isinstance(value, complex) else value, excesses


class Records:
    """The latest points' records, and that of the best. A record is a cost and then the excesses."""

    def __init__(self) -> None:
        self.slack = np.zeros(0)
        self.has_value = False
        """Whether the objective has been finite at any point."""
        self._latest: dict[bytes, Floats] = {}
        self._earlier: dict[bytes, Floats] = {}
        self._best: dict[bytes, Floats] = {}
        self._best_rank = math.inf

    def add(self, row: Floats, record: Floats) -> float:
        """Returns the cost by which the loop ranks the point."""
        self.has_value = self.has_value or bool(record[0] < math.inf)
        beyond = (record[1:] - self.slack).max(initial=0.0)
        rank = (
            record.item(0)
            if beyond == 0 and record[0] < INFEASIBLE
            else feasible_first(record[0], beyond).item()
        )
        if len(self._latest) * (len(row) + len(record) + 30) > _KEPT_NUMBERS:
            self._earlier, self._latest = self._latest, {}
        self._latest[key := row.tobytes()] = record
        if rank < self._best_rank:
            self._best, self._best_rank = {key: record}, rank
        return rank

    def of(self, row: Floats) -> Floats:
        """All NaN for a point that has been forgotten."""
        key = row.tobytes()
        for kept in (self._latest, self._earlier, self._best):
            if key in kept:
                return kept[key]
        return np.full(1 + len(self.slack), math.nan)
