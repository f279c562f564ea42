"""Rules that end a run before its budget does. The driver asks each of them after every step."""

from collections.abc import Callable
from typing import Any

from aos.checks import number, positive, whole
from aos.compiled.clock import running_time
from ea.search import Search

Stop = Callable[[Search], Any]
"""Any function of the search. A true result ends the run."""


class Target:
    """Stops once the best cost is `cost` or less."""

    def __init__(self, cost: float) -> None:
        self.cost = number("target", cost)

    def __call__(self, search: Search) -> bool:
        return search.population.best_cost <= self.cost


class Patience:
    """Stops after so many `evaluations` without a new best."""

    def __init__(self, evaluations: int) -> None:
        self.evaluations = whole("patience", evaluations)

    def __call__(self, search: Search) -> bool:
        return search.evaluations - search.best_found_at >= self.evaluations


class TimeLimit:
    """Stops so many `seconds` after it was made. The time that kernels take to load or compile is left out.

    In a run without a budget, the share of the time that has passed is the run's progress.
    """

    def __init__(self, seconds: float) -> None:
        self.seconds = positive("time_limit", seconds)
        self.share = 0.0
        self._started = running_time()

    def share_passed(self) -> float:
        share = (running_time() - self._started) / self.seconds
        return 1.0 if share > 1 else share if share > 0 else 0.0

    def __call__(self, search: Search) -> bool:
        search.clock = self
        self.share = self.share_passed()
        return self.share == 1.0


def limits(
    target: float | None = None, patience: int | None = None, time_limit: float | None = None
) -> list[Stop]:
    """The rules for the keywords that `evolve`, `minimize` and the commands share."""
    rules = ((Target, target), (TimeLimit, time_limit), (Patience, patience))
    return [rule(value) for rule, value in rules if value is not None]  # type: ignore[arg-type]
