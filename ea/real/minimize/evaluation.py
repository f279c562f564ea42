"""How `minimize` pays for costs: from its memory, from a checkpoint, or by calling the objective."""

import math
from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from aos.parts import Floats
from ea.parts import Brood
from ea.real.minimize.checkpoint import Checkpoint
from ea.real.minimize.memory import Memory
from ea.real.objective import Objective
from ea.search import Search
from ea.stop import TimeLimit

_REPEATS_TO_GIVE_UP, _REPEATS_FOR_EACH_EVALUATION = 5_000, 10
"""A repeated point is free, but a search that finds hardly any others must end."""


class Evaluator:
    """Finishes each step of a search. A point that it has met before uses none of the budget."""

    def __init__(
        self, search: Search, objective: Objective, journal: Checkpoint | None, clock: TimeLimit | None
    ) -> None:
        self._search, self._objective, self._journal, self._clock = search, objective, journal, clock
        search.cuts_last_brood = False  # only here is it known how many of its points are new
        self.memory: Memory | None = Memory()
        self.by_operator: dict[int, int] = defaultdict(int)
        self.steps = self._repeats = 0
        self.is_replaying = False
        low, high = objective.limits
        is_countable = (objective.integrality | (low == high)).all()
        self._points_in_box = math.prod((high - low + 1).tolist()) if is_countable else math.inf
        self.exhaustion = ""
        """Why there is no use in going on, once that is so."""

    def finish_step(self, broods: list[Brood]) -> None:
        """Evaluate the broods and tell the search: as many children as were finished, whatever happens."""
        search, memory = self._search, self.memory
        left = search.budget - search.evaluations
        if len(broods) == 1 and broods[0].costs is None:
            rows = broods[0].rows
        else:
            left = _cut_those_with_costs(broods, left)
            rows = np.concatenate([brood.rows[: None if brood.costs is None else 0] for brood in broods])
        places = memory.places(rows) if memory else None
        if memory and places is not None:
            # New points take places in rising order.
            is_new = places > np.maximum.accumulate(np.append(len(memory.costs) - 1, places[:-1]))
            rows = rows[is_new]
        costs: list[float] = []
        try:
            self.evaluate(rows if len(rows) <= left else rows[: int(left)], costs)
        finally:
            repeats = None
            if memory:
                memory.costs.fromlist(costs)
                if places is not None:
                    finished = np.argmin(np.append(places < len(memory.costs), False))
                    costs, repeats = [memory.costs[place] for place in places[:finished].tolist()], ~is_new
                    self._count_repeats(len(places) - len(rows), len(memory.costs))
            self._tell(broods, costs, repeats)

    def evaluate(self, rows: Floats, costs: list[float]) -> None:
        """Add the rows' costs to `costs`, each as soon as it is known."""
        if not len(rows):
            return
        if self._journal:
            costs += self._journal.recall(rows)
            rows = rows[len(costs) :]
            self.is_replaying = not len(rows)
            if self.is_replaying:
                return
            self._journal.check.verify()
        fresh = self._objective.costs(rows)
        if self._journal:
            fresh = self._journal.record(rows, fresh)
        costs.extend(self._in_time(fresh, self._clock) if self._clock else fresh)

    def _tell(self, broods: list[Brood], costs: list[float], repeats: np.ndarray | None) -> None:
        finished = []
        for brood in broods:
            size = paid = len(brood.rows)
            if brood.costs is None:
                if len(costs) < size:
                    brood.cut(size := len(costs))
                brood.costs, costs, paid = costs[:size], costs[size:], size
                if repeats is not None:
                    brood.repeats, repeats = repeats[:size], repeats[size:]
                    paid -= int(brood.repeats.sum())
            if size:
                finished.append(brood)
                self.by_operator[id(brood.operator)] += paid
        self.steps += self._search.population is not None
        self._search.tell(finished)

    def _count_repeats(self, count: int, known: int) -> None:
        self._repeats += count
        if known >= self._points_in_box:
            self.exhaustion = "every point within the bounds was evaluated"
        elif self._repeats > _REPEATS_TO_GIVE_UP + _REPEATS_FOR_EACH_EVALUATION * self._search.evaluations:
            self.exhaustion = "the search found hardly any more points that it had not evaluated"

    def _in_time(self, costs: Iterator[float], clock: TimeLimit) -> Iterator[float]:
        for cost in costs:
            yield cost
            if clock.share_passed() == 1 and not self._objective.evaluates_whole_batches:
                return


def _cut_those_with_costs(broods: list[Brood], left: float) -> float:
    """An operator that has evaluated its own children is paid first. Returns what is then left."""
    for brood in broods:
        if brood.costs is not None:
            if len(brood.rows) > left:
                brood.cut(int(left))
            left -= len(brood.rows)
    return left
