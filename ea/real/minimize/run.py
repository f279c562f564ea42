"""One call of `minimize` under way: it drives the search, and knows what the search has found."""

import math
from typing import TYPE_CHECKING

import numpy as np
from scipy.optimize import OptimizeResult

from aos.notebook import outcome, view
from aos.parts import Floats
from ea.evolution import run
from ea.feasibility import INFEASIBLE, costs_of, outcome_of
from ea.real.minimize import noise
from ea.real.minimize.checkpoint import Checkpoint
from ea.real.minimize.evaluation import Evaluator
from ea.real.minimize.scipy_keywords import Callback, Converged, convergence
from ea.real.objective import Objective
from ea.real.portfolio.noisy import NoisyCMAES
from ea.search import Search
from ea.stop import Patience, Stop, Target, TimeLimit

if TYPE_CHECKING:
    import pandas as pd

_SECOND_CHECK = 500
"""Noise may hide in the first values, if they are huge or take few levels. So it is looked for again."""
_CANDIDATES = 4
_SCIPYS_TOL = 0.01


class MinimizeResult(OptimizeResult):
    """An `OptimizeResult` that leaves its long members out when it is printed."""

    def __repr__(self) -> str:
        long = ("trace", "operators", "population", "population_energies")
        text = repr(OptimizeResult({name: value for name, value in self.items() if name not in long}))
        return f"{text}\n\n{self.operators.round(3)}" if "operators" in self else text

    def _repr_html_(self) -> str:
        sentences = [*outcome(self.fun, self.nfev, self.x), *filter(None, [self.get("message")])]
        return view(sentences, self.get("operators"))


class Minimisation:
    """`limits` are the user's rules from `ea.stop`. Here they also allow for noise and for a replay.

    Under noise, a pool that `is_ours` gives way to `NoisyCMAES`.
    """

    def __init__(
        self,
        search: Search,
        objective: Objective,
        limits: list[Stop],
        converged: Converged | None,
        callback: Callback | None,
        journal: Checkpoint | None,
        noisy: bool | None,
        is_ours: bool,
    ) -> None:
        self.search, self.objective, self.journal = search, objective, journal
        self._limits, self._converged, self._callback, self._is_ours = limits, converged, callback, is_ours
        self._target = next((rule for rule in limits if isinstance(rule, Target)), None)
        self._clock = next((rule for rule in limits if isinstance(rule, TimeLimit)), None)
        self._evaluator = Evaluator(search, objective, journal, self._clock)
        self._spent_before, self._budget = journal.spent if journal else 0, search.budget
        self._next_check = 0 if noisy is None else math.inf
        self._is_noisy = False
        self._estimator: NoisyCMAES | None = None
        self._checked: noise.Estimate | None = None
        self._final: noise.Estimate | None = None
        if noisy:
            self._allow_for_noise()

    def run(self) -> MinimizeResult:
        stops: dict[Stop, str] = {}
        if self._callback:
            stops[self._callback_stops] = "callback function requested stop early"
        for rule in self._limits:
            if isinstance(rule, Patience):
                stops[rule] = f"no improvement in {rule.evaluations:,} evaluations"
            elif rule is self._target:
                stops[self._has_reached_target] = "the target was reached"
            else:
                stops[self._is_out_of_time] = "the time limit was reached"
        if self._converged:
            stops[self._has_converged] = "the population's values agree within tol and atol"
        stop = run(self.search, [self._review, *stops], self._evaluator.finish_step)
        message = (stops.get(stop) or self._evaluator.exhaustion) if stop else "the budget was spent"
        if self._is_noisy:
            self._final = self._final_estimate()
        if stop == self._callback_stops:
            return self.result(message, success=False)
        if self._target and not self._best()[1] <= self._target.cost:
            is_luck = stop == self._has_reached_target
            message = (
                "fresh values miss the target" if is_luck else f"{message} before the target was reached"
            )
            return self.result(message, success=False)
        if self._converged and not self._target and stop in (None, self._is_out_of_time):
            return self.result(f"{message} before the values agreed within tol and atol", success=False)
        return self.result(message, success=True)

    def result(self, message: str, success: bool) -> MinimizeResult:
        search, result, cost = self.search, self._progress(), self._best()[1]
        if self.objective.is_constrained and INFEASIBLE <= cost < math.inf:
            success = False
            message = (
                f"no point met the constraints, and x breaks them least, by {result.maxcv:.3g}; {message}"
            )
        elif math.isinf(cost):
            message, success = f"the objective never returned a finite value; {message}", False
        elif search.failures:
            message += f"; {search.failures:,} evaluations were not finite"
        if self._final:
            message += (
                f"; the objective is noisy, so fun is the mean of {self._final.size:,} fresh values at x"
            )
            result.update(fun_error=self._final.error)
        elif self._is_noisy:
            message += "; the objective is noisy, and fun was not measured afresh"
        trace = search.trace.table()
        if self._spent_before:
            trace["evaluation"] += self._spent_before
        if self.objective.sign < 0:
            trace[["cost", "best", "mean_cost"]] *= -1
        result.update(message=message, success=success, failures=search.failures)
        result.update(operators=self._operators(), trace=trace)
        return result

    def _review(self, search: Search) -> bool:
        if search.evaluations >= self._next_check:
            self._check_for_noise()
        return bool(self._evaluator.exhaustion) and not self._is_noisy

    def _check_for_noise(self) -> None:
        """Evaluate the best point again, which under noise is the likeliest to have been lucky."""
        search, costs = self.search, list[float]()
        row, cost = search.population.best_row, search.population.best_cost
        if (
            cost == math.inf
            or search.evaluations >= search.budget
            or (self._clock and self._is_out_of_time(search))
        ):
            return
        self._evaluator.evaluate(row[None], costs)
        search.count_again(row[None], np.array(costs))
        self._checked = noise.Estimate(row, costs[0])
        if noise.is_noise(cost, costs[0]):
            self._allow_for_noise()
        elif cost != costs[0] or cost >= INFEASIBLE or search.evaluations < _SECOND_CHECK:
            self._next_check = max(_SECOND_CHECK, 4 * search.evaluations)
        else:
            self._next_check = math.inf

    def _allow_for_noise(self) -> None:
        search, controller = self.search, self.search.controller
        self._is_noisy, self._next_check, self._evaluator.memory = True, math.inf, None
        search.budget = max(1, search.budget - noise.reserve(search.budget))
        if self._clock:
            self._clock.seconds *= 1 - noise.RESERVED_SHARE
        if self._is_ours:
            others, self._estimator = controller.operators, NoisyCMAES()
            controller.add(self._estimator)
            for operator in others:
                controller.remove(operator)

    def _final_estimate(self) -> noise.Estimate | None:
        """Its evaluations stay out of the checkpoint, from which a longer run can then go on."""
        search, population = self.search, self.search.population

        def evaluate(rows: Floats) -> Floats:
            if self.journal:
                self.journal.check.verify()
            search.count_again(rows, costs := self.objective.evaluate(rows))
            return costs

        count = min(
            self._budget - search.evaluations, noise.reserve(search.evaluations / (1 - noise.RESERVED_SHARE))
        )
        if search.evaluations >= search.budget:
            count = self._budget - search.evaluations
        if count < 1:
            return self._checked
        estimates = [row for _, row in self._estimator.estimates()] if self._estimator else []
        luckiest = population.rows[population.costs.argsort()]
        rows = [*estimates[: _CANDIDATES - 1], *luckiest][:_CANDIDATES]
        return noise.final_estimate(list(self.objective.prepare(np.array(rows))), int(count), evaluate)

    def _has_reached_target(self, search: Search) -> bool:
        assert self._target
        return self._target(search) and self._best()[1] <= self._target.cost

    def _is_out_of_time(self, search: Search) -> bool:
        """A replay is never cut short, or the result would be worse than the checkpoint's."""
        assert self._clock
        return not self._evaluator.is_replaying and self._clock(search)

    def _has_converged(self, search: Search) -> bool:
        assert self._converged
        return self._evaluator.steps >= len(search.population) and self._converged(self._energies())

    def _callback_stops(self, search: Search) -> bool:
        assert self._callback
        if self._evaluator.is_replaying or not self._evaluator.steps:
            return False
        progress = self._progress()
        measure = convergence(
            progress.population_energies, self._converged.tol if self._converged else _SCIPYS_TOL
        )
        progress.update(message="in progress", success=True, convergence=measure)
        try:
            return bool(self._callback(progress))
        except StopIteration:
            return True

    def _best(self) -> tuple[Floats, float]:
        """The best point and its cost. That cost always comes from this call's objective."""
        if self._final:
            return self._final.x, self._final.cost
        if self._estimator and (guess := self._estimator.latest()):
            return self.objective.prepare(guess[1][None])[0], guess[0]
        if self.journal and not self.journal.check.verify():
            return self.journal.check.best_confirmed
        return self.search.population.best_row, self.search.population.best_cost

    def _energies(self) -> Floats:
        costs = self.search.population.costs
        return self.objective.sign * (costs_of(costs) if self.objective.is_constrained else costs)

    def _progress(self) -> MinimizeResult:
        x, cost = self._best()
        result = MinimizeResult(
            x=x.copy(),
            fun=self.objective.sign * cost,
            nfev=self._spent_before + self.search.evaluations,
            nit=self._evaluator.steps,
            population=self.search.population.rows.copy(),
            population_energies=self._energies(),
        )
        result.update(maxcv=0.0)
        if self.objective.is_constrained:
            value, violation = outcome_of(self.objective, x, cost)
            result.update(
                maxcv=violation, fun=result.fun if cost < INFEASIBLE else self.objective.sign * value
            )
        return result

    def _operators(self) -> "pd.DataFrame":
        import pandas as pd

        controller = self.search.controller
        summary = controller.summary()
        evaluations = np.array([self._evaluator.by_operator[id(one)] for one in controller.operators])
        columns = {name: summary[name].to_numpy() for name in ("calls", "successes")}
        columns |= {"evaluations": evaluations, "share": evaluations / max(evaluations.sum(), 1)}
        return pd.DataFrame(columns, summary.index)
