"""The one driver: it steps a search until the budget is spent or a rule stops it."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from aos import Controller
from aos.notebook import most_used_first, outcome, view
from ea.feasibility import outcome_of
from ea.parts import Brood, Problem, Rows
from ea.search import Search
from ea.stop import Stop, limits

if TYPE_CHECKING:
    import pandas as pd


@dataclass
class Result:
    """What `evolve` found.

    Attributes
    ----------
    x
        The best row.
    fun
        Its cost.
    nfev
        The evaluations that were made.
    search
        The `Search`, with its `controller` and its last `population`.
    maxcv
        Under constraints, the most by which `x` breaks one.
    """

    x: Rows
    fun: float
    nfev: int
    search: Search
    maxcv: float = 0.0

    @cached_property
    def trace(self) -> "pd.DataFrame":
        """A row for each child. Past 524,288 children, it keeps evenly spaced rows."""
        return self.search.trace.table()

    def __repr__(self) -> str:
        return f"Result(fun={self.fun!r}, nfev={self.nfev}, x={self.x!r})"

    def _repr_html_(self) -> str:
        return view(outcome(self.fun, self.nfev, self.x), most_used_first(self.search.controller.summary()))


def evolve(
    problem: Problem,
    controller: Controller[Any] | Iterable[Any],
    *,
    budget: int | None,
    target: float | None = None,
    patience: int | None = None,
    time_limit: float | None = None,
    callback: Callable[[Search], Any] | None = None,
    **options: Any,
) -> Result:
    """Minimise a problem, in any representation, with the operators that a controller chooses.

    Parameters
    ----------
    problem
        An object with `sample(n, rng)` and `evaluate(rows)`.
    controller
        A `Controller`, or a plain list of operators. A `Controller` keeps what it has learnt from one run
        to the next, until you `reset` it.
    budget
        The most evaluations to make, the first population included. None needs another limit, and a
        schedule then gets its progress only from `time_limit`.
    target
        Also stop at this cost or less.
    patience
        Also stop after this many evaluations without a new best.
    time_limit
        Also stop after this many seconds, not counting the time that kernels take to load.
    callback
        Called with the `Search` after each step. A true result stops the run.
    **options
        The keywords of `Search`: `seed`, `population_size`, `initial`, `offspring`, `replacement`, `gain`,
        `observer` and `trace`.

    Examples
    --------
    >>> from ea.real import cec2005, paper_operators
    >>> evolve(cec2005(9, 10), paper_operators(), budget=5_000, patience=200, seed=1).nfev < 5_000
    True
    """
    if all(limit is None for limit in (budget, target, patience, time_limit, callback)):
        raise ValueError(
            "nothing would end this run: give a budget, target, patience, time_limit or callback"
        )
    search = Search(problem, controller, budget=budget, **options)
    run(search, [*filter(None, [callback]), *limits(target, patience, time_limit)])
    cost, violation = outcome_of(problem, x := search.population.best_row, search.population.best_cost)
    return Result(x, cost, search.evaluations, search, violation)


def run(
    search: Search, stops: Sequence[Stop] = (), finish_step: Callable[[list[Brood]], None] | None = None
) -> Stop | None:
    """Drive `search` from where it stands. Returns the rule that stopped it, or None if the budget did.

    `finish_step(broods)` takes the place of evaluating the broods and telling the search of them.
    """
    evaluate = search.problem.evaluate
    while broods := search.ask():
        if finish_step:
            finish_step(broods)
        else:
            for brood in broods:
                if brood.costs is None:
                    brood.costs = evaluate(brood.rows)
            search.tell(broods)
        for stop in stops:
            if stop.__call__(search):  # type: ignore[operator]  # by name, which is quicker
                search.trace.flush()
                return stop
    search.trace.flush()
    return None


def operator_history(search: Search) -> "pd.DataFrame":
    """The controller's history, with the evaluation at which each of its moments came."""
    table = search.controller.history()
    steps = table["step"].to_numpy()
    # Progress is the share of the budget spent before a step. A run against the clock has only its steps.
    if search.budget < math.inf:
        spent = table["progress"].to_numpy() * search.budget * (search.evaluations / search.spent) + 1
    else:
        spent = steps / max(steps[-1], 1) * search.evaluations
    table.insert(
        0, "evaluation", np.where(steps < steps[-1], spent, search.evaluations).round().astype(np.int64)
    )
    return table
