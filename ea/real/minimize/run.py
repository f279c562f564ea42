"""One call of `minimize` under way: it drives the search, and knows what the search has found."""

import math
from typing import TYPE_CHECKING

import numpy as np
from scipy.optimize import OptimizeResult

from aos.notebook import outcome, view
from aos.parts import Floats
from ea.evolution import run
from ea.feasibility import INFEASIBLE, costs_of, outcome_of
from ea.real.minimize.checkpoint import Checkpoint
from ea.real.minimize.evaluation import Evaluator
from ea.real.minimize.noise import Noise
from ea.real.minimize.scipy_keywords import Callback, Converged, convergence
from ea.real.objective import Objective
from ea.search import Search
from ea.stop import Patience, Stop, Target, TimeLimit

if TYPE_CHECKING:
    import pandas as pd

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
    """`limits` are the user's rules from `ea.stop`. Here they also allow for noise and for a replay."""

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
        self._limits, self._converged, self._callback = limits, converged, callback
        self._target = next((rule for rule in limits if isinstance(rule, Target)), None)
        self._clock = next((rule for rule in limits if isinstance(rule, TimeLimit)), None)
        self._evaluator = Evaluator(search, objective, journal, self._clock)
        self._noise = Noise(search, objective, self._evaluator, journal, self._clock, noisy, is_ours)
        self._spent_before = journal.spent if journal else 0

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
        if self._noise.is_present:
            self._noise.finish()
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
        if math.isinf(cost) or (self.objective.is_constrained and cost >= INFEASIBLE):
            message, success = f"{self._failure(cost, result.maxcv)}; {message}", False
        elif search.failures:
            message += f"; {search.failures:,} evaluations were not finite"
        if final := self._noise.final:
            message += f"; the objective is noisy, so fun is the mean of {final.size:,} fresh values at x"
            result.update(fun_error=final.error)
        elif self._noise.is_present:
            message += "; the objective is noisy, and fun was not measured afresh"
        trace = search.trace.table()
        if self._spent_before:
            trace["evaluation"] += self._spent_before
        if self.objective.sign < 0:
            trace[["cost", "best", "mean_cost"]] *= -1
        result.update(message=message, success=success, failures=search.failures)
        result.update(operators=self._operators(), trace=trace)
        return result

    def _failure(self, cost: float, violation: float) -> str:
        objective = self.objective
        if objective.is_constrained and objective.records.has_value:
            if cost < math.inf:
                return f"no point met the constraints, and x breaks them least, by {violation:.3g}"
            return "no point had finite values of both the objective and the constraints"
        return "the objective never returned a finite value" + f" (it raised {objective.excused})" * bool(
            objective.excused
        )

    def _review(self, search: Search) -> bool:
        if search.evaluations >= self._noise.next_check and not (
            self._clock and self._is_out_of_time(search)
        ):
            self._noise.check()
        return bool(self._evaluator.exhaustion) and not self._noise.is_present

    def _has_reached_target(self, search: Search) -> bool:
        assert self._target
        if not self._target(search) or (best := self._best())[1] > self._target.cost:
            return False
        return not self._noise.is_present or self._noise.confirms(best[0], self._target.cost)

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
        if guess := self._noise.guess():
            return guess
        if self.journal and not self.journal.check.verify():
            return self.journal.check.best_confirmed
        return self.search.population.best_row, self.search.population.best_cost

    def _energies(self) -> Floats:
        costs = self.search.population.costs
        return self.objective.sign * (costs_of(costs) if self.objective.is_constrained else costs)

    def _progress(self) -> MinimizeResult:
        x, rank = self._best()
        cost, violation = outcome_of(self.objective, x, rank)
        return MinimizeResult(
            x=x.copy(),
            fun=self.objective.sign * (rank if rank < INFEASIBLE else cost),  # under noise, rank is a mean
            nfev=self._spent_before + self.search.evaluations,
            nit=self._evaluator.steps,
            population=self.search.population.rows.copy(),
            population_energies=self._energies(),
            maxcv=violation,
        )

    def _operators(self) -> "pd.DataFrame":
        import pandas as pd

        controller = self.search.controller
        summary = controller.summary()
        evaluations = np.array([self._evaluator.by_operator[id(one)] for one in controller.operators])
        columns = {name: summary[name].to_numpy() for name in ("calls", "successes")}
        columns |= {"evaluations": evaluations, "share": evaluations / max(evaluations.sum(), 1)}
        return pd.DataFrame(columns, summary.index)
