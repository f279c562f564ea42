"""What a part may read of the run that it belongs to."""

import math
from collections.abc import Mapping
from types import SimpleNamespace
from typing import Any


class State:
    """A live, read-only view of a search.

    Any angle, selector, gain, replacement or operator that has a method `watch(state)` is given this once,
    before the first ask. It keeps the object, and reads it whenever it likes.

    Examples
    --------
    An angle that asks for diversity while the search is stalled:

    >>> class Patient:
    ...     def watch(self, state):
    ...         self.state = state
    ...
    ...     def __call__(self, progress, diversity):
    ...         return 0.0 if self.state.since_best > 300 else math.pi / 2
    """

    __slots__ = ("_search",)

    def __init__(self, search: Any) -> None:
        self.attach(search)

    def attach(self, search: Any) -> None:
        self._search = search

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy keeps the present values. It must not take the whole search, and its problem, with it."""
        snapshot = self.snapshot and dict(self.snapshot)
        frozen = SimpleNamespace(
            population=SimpleNamespace(best_cost=self.best),
            evaluations=self.evaluations,
            budget=self._search.budget,
            spent=self._search.spent,
            clock=None,
            best_found_at=self.evaluations - self.since_best,
            observer=SimpleNamespace(snapshot=snapshot, regime=self.regime) if self.is_observed else None,
        )
        return State, (frozen,)

    @property
    def best(self) -> float:
        """The lowest cost so far. It is +inf until the first population has been evaluated."""
        population = self._search.population
        return math.inf if population is None else population.best_cost

    @property
    def evaluations(self) -> int:
        """The evaluations so far, the first population included."""
        return self._search.evaluations

    @property
    def since_best(self) -> int:
        """The evaluations since the end of the brood that last lowered `best`."""
        return self._search.evaluations - self._search.best_found_at

    def allows(self, evaluations: float) -> bool:
        """Whether the budget has room for so many more, and time is left. A long operator can ask this."""
        search = self._search
        return search.spent + evaluations <= search.budget and not (
            search.clock and search.clock.share_passed() == 1
        )

    @property
    def is_observed(self) -> bool:
        """Whether the run has an observer that gives snapshots."""
        return hasattr(self._search.observer, "snapshot")

    @property
    def snapshot(self) -> Mapping[str, float] | None:
        """The observer's latest row, with `pull`, `spread`, `fd` and the rest. None until there is one."""
        return getattr(self._search.observer, "snapshot", None)

    @property
    def regime(self) -> str | None:
        """`diversifying`, `intensifying`, `drifting` or `collapsed` at the latest snapshot, or else None."""
        return getattr(self._search.observer, "regime", None)
