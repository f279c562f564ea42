"""Notice that an objective is noisy, change the search to suit, and end it with an honest estimate."""

import math

import numpy as np

from aos.parts import Floats
from ea.feasibility import INFEASIBLE, outcome_of
from ea.real.minimize.checkpoint import Checkpoint
from ea.real.minimize.estimates import CLEAR, Estimate, best_measured, can_compare, measured
from ea.real.minimize.evaluation import Evaluator
from ea.real.minimize.objective_check import ROUNDING
from ea.real.objective import Objective
from ea.real.portfolio.noisy import NoisyCMAES
from ea.real.portfolio.sqp import SQP
from ea.search import Search
from ea.stop import TimeLimit

_SECOND_CHECK = 500
"""Noise may hide in the first values, if they are huge or take few levels. So it is looked for again."""
_SLIGHT = 1e-3
"""The usual pool goes on while the noise is below this share of what it has gained since the last check."""
_RESERVED_SHARE, _FEWEST_RESERVED, _MOST_RESERVED = 0.03, 20, 2_000
"""Evaluations for the end of the run: half to choose a point, and half to measure it."""
_CANDIDATES = 4


class Noise:
    """Watches one run. Only a pool that `is_ours` gives way to `NoisyCMAES`."""

    def __init__(
        self,
        search: Search,
        objective: Objective,
        evaluator: Evaluator,
        journal: Checkpoint | None,
        clock: TimeLimit | None,
        stated: bool | None,
        is_ours: bool,
    ) -> None:
        self._search, self._objective, self._evaluator = search, objective, evaluator
        self._journal, self._clock, self._is_ours, self._budget = journal, clock, is_ours, search.budget
        self.next_check = 0 if stated is None else math.inf
        self.is_present = False
        self.final: Estimate | None = None
        self._estimator: NoisyCMAES | None = None
        self._checked: Estimate | None = None
        self._on_target: Floats | None = None
        self._next_target_check = 0
        if stated:
            self._make_room()
            self._change_pool()

    def check(self) -> None:
        """Evaluate the best point again, which under noise is the likeliest to have been lucky."""
        search, population, costs = self._search, self._search.population, list[float]()
        row, rank = population.best_row, population.best_cost
        if rank == math.inf or search.evaluations >= search.budget:
            return
        first = outcome_of(self._objective, row, rank)[0] if rank >= INFEASIBLE else rank
        self._evaluator.evaluate(row[None], costs)
        search.count_again(row[None], np.array(costs))
        second = outcome_of(self._objective, row, costs[0])[0]
        before = self._checked.cost if self._checked else float(np.median(population.costs))
        self._checked, level = Estimate(row, costs[0]), abs(second - first)
        is_settled = first == second and math.isfinite(first) and search.evaluations >= _SECOND_CHECK
        self.next_check = max(_SECOND_CHECK, 2 * search.evaluations)
        if ROUNDING * abs(first) < level < math.inf:
            self._make_room()
            if not level < _SLIGHT * (before - rank) < INFEASIBLE:
                self._change_pool()
        elif is_settled and not self.is_present:
            self.next_check = math.inf

    def guess(self) -> tuple[Floats, float] | None:
        """The best estimate of a point and its cost, if that is not the luckiest."""
        if self.final:
            return self.final.x, self.final.cost
        if self._estimator and (latest := self._estimator.latest()):
            return self._objective.prepare(latest[1][None])[0], latest[0]
        return None

    def confirms(self, x: Floats, target: float) -> bool:
        """Whether fresh values at x are clearly on target. After a miss, it waits before it tries again."""
        search = self._search
        count = min(max(_FEWEST_RESERVED, _reserve(search.evaluations)), search.budget - search.evaluations)
        if self._evaluator.is_replaying or search.evaluations < self._next_target_check or count < 2:
            return False
        estimate = measured(x, int(count), self._afresh)
        self._next_target_check = search.evaluations + 5 * estimate.size
        if estimate.cost + CLEAR * estimate.error <= target:
            self._on_target = x
        return self._on_target is not None

    def finish(self) -> None:
        search = self._search
        count = self._budget - search.evaluations
        if search.evaluations < search.budget:
            fewest = 2 if self._clock and self._clock.share == 1 else _FEWEST_RESERVED
            count = min(count, max(fewest, _reserve(search.evaluations, fewest)))
        if count < 1:
            self.final = self._checked
        else:
            self.final = best_measured(self._candidates(int(count)), int(count), self._afresh)

    def _candidates(self, count: int) -> list[Floats]:
        if self._on_target is not None:
            return [self._on_target]
        population = self._search.population
        luckiest = list(population.rows[population.costs.argsort()])
        # A run too short to compare two points is too short for the estimator to have arrived.
        guesses = (
            [row for _, row in self._estimator.estimates()]
            if self._estimator and can_compare(count) > 1
            else []
        )
        rows = [*guesses[:1], luckiest[0], *guesses[1:], *luckiest[1:]][:_CANDIDATES]
        return list(self._objective.prepare(np.array(rows)))

    def _afresh(self, rows: Floats) -> Floats:
        """These evaluations stay out of the checkpoint, from which a longer run can then go on."""
        if self._journal:
            self._journal.check.verify()
        self._search.count_again(rows, costs := self._objective.evaluate(rows))
        return costs

    def _make_room(self) -> None:
        if not self.is_present:
            self.is_present, self._evaluator.memory = True, None
            self._search.budget = max(1, self._budget - _reserve(self._budget))
            if self._clock:
                self._clock.seconds *= 1 - _RESERVED_SHARE

    def _change_pool(self) -> None:
        self.next_check = math.inf
        if self._is_ours:
            controller, constraints = self._search.controller, self._objective.constraints
            others, self._estimator = controller.operators, NoisyCMAES()
            controller.add(self._estimator)
            for operator in others:
                controller.remove(operator)
            if constraints and constraints.has_equality:  # no random step meets one
                controller.add(SQP(noisy=True))


def _reserve(evaluations: float, fewest: int = _FEWEST_RESERVED) -> int:
    return math.ceil(min(max(_RESERVED_SHARE * evaluations, min(fewest, evaluations / 5)), _MOST_RESERVED))
