"""One call of `minimize` under way: it drives the search, and knows what the search has found."""

import inspect
import math
from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any

import numpy as np
from scipy.optimize import OptimizeResult

from aos.notebook import outcome, view
from aos.parts import Floats
from ea.evolution import run
from ea.parts import Brood
from ea.real.minimize.checkpoint import Checkpoint
from ea.real.objective import Objective
from ea.search import Search
from ea.stop import Patience, Stop, Target, TimeLimit

if TYPE_CHECKING:
    import pandas as pd

Callback = Callable[[OptimizeResult], Any]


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
    """`limits` are the user's rules from `ea.stop`. Here they also allow for a checkpoint's replay."""

    def __init__(
        self,
        search: Search,
        objective: Objective,
        limits: list[Stop],
        callback: Callback | None,
        journal: Checkpoint | None,
    ) -> None:
        self.search, self.objective, self.journal = search, objective, journal
        self._limits, self._callback = limits, callback
        self._target = next((rule for rule in limits if isinstance(rule, Target)), None)
        self._clock = next((rule for rule in limits if isinstance(rule, TimeLimit)), None)
        self._spent_before = journal.spent if journal else 0
        self._evaluations: dict[int, int] = defaultdict(int)
        self._iterations = 0
        self._replaying = False

    def run(self) -> MinimizeResult:
        stops: dict[Stop, str] = (
            {self._callback_stops: "callback function requested stop early"} if self._callback else {}
        )
        for rule in self._limits:
            if isinstance(rule, Patience):
                stops[rule] = f"no improvement in {rule.evaluations:,} evaluations"
            elif rule is self._target:
                stops[self._has_reached_target] = "the target was reached"
            else:
                stops[self._is_out_of_time] = "the time limit was reached"
        stop = run(self.search, list(stops), self._finish_step)
        message = stops[stop] if stop else "the budget was spent"
        if stop == self._callback_stops:
            return self.result(message, success=False)
        missed = self._target is not None and stop != self._has_reached_target
        return self.result(message + " before the target was reached" * missed, success=not missed)

    def _has_reached_target(self, search: Search) -> bool:
        assert self._target
        return self._target(search) and self._best()[1] <= self._target.cost

    def _is_out_of_time(self, search: Search) -> bool:
        """A replay is never cut short, or the result would be worse than the checkpoint's."""
        assert self._clock
        return not self._replaying and self._clock(search)

    def result(self, message: str, success: bool) -> MinimizeResult:
        search, result = self.search, self._progress()
        if math.isinf(result.fun):
            message, success = f"the objective never returned a finite value; {message}", False
        elif search.failures:
            message += f"; {search.failures:,} evaluations were not finite"
        trace = search.trace.table()
        if self._spent_before:
            trace["evaluation"] += self._spent_before
        if self.objective.sign < 0:
            trace[["cost", "best", "mean_cost"]] *= -1
        result.update(message=message, success=success, failures=search.failures)
        result.update(operators=self._operators(), trace=trace)
        return result

    def _operators(self) -> "pd.DataFrame":
        import pandas as pd

        controller = self.search.controller
        summary = controller.summary()
        evaluations = np.array([self._evaluations[id(operator)] for operator in controller.operators])
        columns = {name: summary[name].to_numpy() for name in ("calls", "successes")}
        columns |= {"evaluations": evaluations, "share": evaluations / max(evaluations.sum(), 1)}
        return pd.DataFrame(columns, summary.index)

    def _finish_step(self, broods: list[Brood]) -> None:
        """Evaluate the broods and tell the search: as many children as were finished, whatever happens."""
        costs: list[float] = []
        try:
            if len(broods) == 1 and broods[0].costs is None:
                self._evaluate(broods[0].rows, costs)
            elif waiting := [brood.rows for brood in broods if brood.costs is None]:
                self._evaluate(np.concatenate(waiting), costs)
        finally:
            finished = []
            for brood in broods:
                size = len(brood.rows)
                if brood.costs is None:
                    if len(costs) < size:
                        brood.cut(size := len(costs))
                    brood.costs, costs = costs[:size], costs[size:]
                if size:
                    finished.append(brood)
                    self._evaluations[id(brood.operator)] += size
            self._iterations += self.search.population is not None
            self.search.tell(finished)

    def _evaluate(self, rows: Floats, costs: list[float]) -> None:
        if self.journal:
            costs += self.journal.recall(rows)
            rows = rows[len(costs) :]
            self._replaying = not len(rows)
            if self._replaying:
                return
            self.journal.check.verify()
        fresh = self.objective.costs(rows)
        if self.journal:
            fresh = self.journal.record(rows, fresh)
        costs.extend(self._in_time(fresh, self._clock) if self._clock else fresh)

    def _in_time(self, costs: Iterator[float], clock: TimeLimit) -> Iterator[float]:
        for cost in costs:
            yield cost
            if clock.share_passed() == 1 and not self.objective.evaluates_whole_batches:
                return

    def _best(self) -> tuple[Floats, float]:
        """The best point and its cost. That cost is always one that this call's objective has given."""
        if self.journal and not self.journal.check.verify():
            return self.journal.check.best_confirmed
        return self.search.population.best_row, self.search.population.best_cost

    def _progress(self) -> MinimizeResult:
        population, sign = self.search.population, self.objective.sign
        x, cost = self._best()
        return MinimizeResult(
            x=x.copy(),
            fun=sign * cost,
            nfev=self._spent_before + self.search.evaluations,
            nit=self._iterations,
            population=population.rows.copy(),
            population_energies=sign * population.costs,
        )

    def _callback_stops(self, search: Search) -> bool:
        assert self._callback
        if self._replaying or not self._iterations:
            return False
        progress = self._progress()
        progress.update(
            message="in progress", success=True, convergence=_convergence(progress.population_energies)
        )
        try:
            return bool(self._callback(progress))
        except StopIteration:
            return True


def _convergence(energies: Floats) -> float:
    """SciPy's measure at its default tolerance: above 1 when the deviation is under 1% of the mean."""
    epsilon = np.finfo(float).eps
    with np.errstate(all="ignore"):
        deviation = energies.std() / (abs(energies.mean()) + epsilon)
    return float(0.01 / (deviation + epsilon)) if np.isfinite(deviation) else 0.0


def read_callback(callback: Any) -> Callback:
    """SciPy's two forms as one. It tells them apart by the name of the parameter."""
    if not callable(callback):
        raise ValueError(f"callback must be a function, not {callback!r}")
    signature = inspect.signature(callback)
    if set(signature.parameters) == {"intermediate_result"}:
        return lambda result: callback(intermediate_result=result)
    try:
        signature.bind("x", "convergence")
    except TypeError:
        raise ValueError(
            f"callback must take (intermediate_result) or (x, convergence), not {signature}"
        ) from None
    return lambda result: callback(result.x, result.convergence)
