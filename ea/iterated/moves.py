"""A user's move: how it is called, checked and timed, and how its intensity is chosen."""

import inspect
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from aos import Controller
from aos.checks import positive
from aos.outcomes.movement import gain_beyond_rounding
from aos.outcomes.stopwatch import Stopwatch
from aos.parts import Mask, Selector
from aos.randomness import Stream
from ea.iterated.problem import Snapshot, SolutionProblem

LEVELS = (0.03, 0.25, 0.9)
"""The intensities to choose among."""
_AFFORDABLE = 0.01
"""A move gets its next level only once a call has taken less than this share of the time limit."""


class Move:
    """One of the user's functions, with its account. With a `stopwatch`, its work is measured."""

    def __init__(
        self, function: Callable[..., Any], label: str, problem: SolutionProblem, stopwatch: Stopwatch | None
    ) -> None:
        self.label, self.takes_intensity = label, _takes_intensity(function, label)
        self.calls = self.successes = self.new_bests = 0
        self.work = self.gain = 0.0
        self._function, self._problem, self.stopwatch = function, problem, stopwatch
        self._stated_work: Any = getattr(function, "work", 1.0)
        if not (self.takes_intensity and callable(self._stated_work)):
            self._stated_work = positive(f"{label}.work", self._stated_work)

    def apply(
        self, solution: Any, cost: float, rng: Stream, intensity: float | None
    ) -> tuple[Any, float, float]:
        """The new solution, its cost, and the work of making and evaluating it."""
        self.calls = calls = self.calls + 1
        before = None if calls & (calls - 1) else Snapshot(solution)  # at calls 1, 2, 4, 8 and so on
        if intensity is None:
            new = self._function(solution, rng)
        else:
            new = self._function(solution, rng, intensity=intensity)
        if new is None:
            raise ValueError(f"{self.label} returned None: a move must return a new solution")
        new_cost = self._problem.cost(new)
        if (new is solution and gain_beyond_rounding(cost, new_cost)) or (
            before and self._has_spoilt(before, solution, cost)
        ):
            raise ValueError(f"{self.label} changed the solution that it was given: let it change a copy")
        if self.stopwatch:
            work = self.stopwatch.lap(self)
        elif type(work := self._stated_work) is not float:
            work = positive(f"{self.label}.work({intensity:.3g})", self._stated_work(intensity))
        self.work += work
        return new, new_cost, work

    def credit(self, gain: float, is_new_best: bool) -> None:
        """Enter an improvement in the account."""
        self.successes += 1
        self.new_bests += is_new_best
        self.gain += gain if gain < np.inf else 0.0

    def _has_spoilt(self, before: Snapshot, solution: Any, cost: float) -> bool:
        """A solution may also change harmlessly, as when it caches a value. Its cost decides."""
        return not before.is_intact() and self._problem.has_other_cost(solution, cost)


class Arms:
    """Chooses a move together with a level of intensity.

    A large step can take a thousand times as long as a small one. So under a time limit the levels open one
    after another, as far as the time allows.
    """

    def __init__(self, moves: Sequence[Move], selector: Selector | None, time_limit: float | None) -> None:
        self.arms = [
            (move, level) for move in moves for level in (LEVELS if move.takes_intensity else [None])
        ]
        self.controller = Controller(range(len(self.arms)), selector=selector)
        self.is_open = np.array([time_limit is None or level in (None, LEVELS[0]) for _, level in self.arms])
        self._affordable = _AFFORDABLE * (time_limit or 0.0)
        self._closed = set(np.flatnonzero(~self.is_open).tolist())

    def ask(self, allowed: Mask | None = None) -> int:
        if self._closed:
            allowed = self.is_open if allowed is None else allowed & self.is_open
        return self.controller.ask(allowed)

    def tell(self, arm: int, gain: float, work: float, own_work: float) -> None:
        """`own_work` is the move's, without that of a descent after it."""
        self.controller.tell(arm, gain, cost=work)
        if arm + 1 in self._closed and own_work < self._affordable:
            self._closed.remove(arm + 1)
            self.is_open[arm + 1] = True

    def of(self, moves: Sequence[Move]) -> Mask:
        return np.array([move in moves for move, _ in self.arms])


def _takes_intensity(function: Any, label: str) -> bool:
    """A `functools.partial` that fixes the intensity keeps it."""
    if not callable(function):
        raise ValueError(f"a move must be a function of (solution, rng), not {function!r}")
    try:
        signature = inspect.signature(function)
    except ValueError:  # a compiled function may have none
        return False
    takes_it = "intensity" in signature.parameters and "intensity" not in getattr(function, "keywords", ())
    try:
        signature.bind("solution", "rng", **({"intensity": 0} if takes_it else {}))
    except TypeError:
        raise ValueError(
            f"{label} must take (solution, rng) or (solution, rng, intensity), not {signature}"
        ) from None
    return takes_it
