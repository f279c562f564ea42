"""`improve`: bring a solution and some moves."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING, Any

from aos import Controller
from aos.checks import number, positive, whole
from aos.notebook import outcome, view
from aos.parts import Selector
from aos.randomness import Seed
from ea.evolution import operator_history, run
from ea.iterated.acceptance import AcceptedMovement, Annealing
from ea.iterated.pool import MovePool
from ea.iterated.problem import SolutionProblem
from ea.iterated.race import race
from ea.search import Search
from ea.stop import Patience, Stop, Target, TimeLimit, limits
from ea.trace import Trace

if TYPE_CHECKING:
    import pandas as pd

_TRACE_ROWS = 2**15
_MESSAGES: dict[type, str] = {
    Target: "the target was reached",
    TimeLimit: "the time limit was reached",
    Patience: "the patience ran out",
    type(None): "the budget was spent",
}


@dataclass
class Improvement:
    """What `improve` found.

    Attributes
    ----------
    x
        The best solution.
    fun
        Its objective value. It is infinite only if no solution had a finite one.
    nfev
        The evaluations that were made.
    message
        Why the run ended.
    operators
        A row for each move: its `calls`, its `share` of the work, its `successes` and `new_bests`, and the
        `gain` of those successes. A perturbation is credited with what its descent reaches.
    trace
        A row for each evaluation after the first. Past 32,768 of them, it keeps evenly spaced rows.
    history
        Each perturbation's share of the steps as the run went, as `Controller.history` gives it.
    """

    x: Any
    fun: float
    nfev: int
    message: str
    operators: "pd.DataFrame" = field(repr=False)
    trace: "pd.DataFrame" = field(repr=False)
    history: "pd.DataFrame" = field(repr=False)

    def _repr_html_(self) -> str:
        sentences = [*outcome(self.fun, self.nfev, self.x), f"The run ended because {self.message}."]
        return view(sentences, self.operators)


@dataclass(frozen=True)
class Progress:
    """What a callback is shown: the best solution `x`, its value `fun`, and the evaluations `nfev`."""

    _problem: SolutionProblem

    @property
    def x(self) -> Any:
        return self._problem.best()

    @property
    def fun(self) -> float:
        return self._problem.sign * self._problem.best_cost

    @property
    def nfev(self) -> int:
        return self._problem.evaluations


def improve(
    start: Any,
    objective: Callable[[Any], Any],
    perturbations: Iterable[Callable[..., Any]],
    local_searches: Iterable[Callable[..., Any]] = (),
    *,
    time_limit: float | None = None,
    budget: int | None = None,
    seed: Seed = None,
    maximize: bool = False,
    target: float | None = None,
    patience: int | None = None,
    callback: Callable[[Progress], Any] | None = None,
    distance: Callable[[Any, Any], float] | None = None,
    selector: Selector | None = None,
    jobs: int = 1,
) -> Improvement:
    """Improve one solution with your own moves. It chooses the moves, their intensity, and what to accept.

    A move is a function `(solution, rng)` that returns a new solution, and leaves the one that it was given
    as it is. `rng` is a NumPy generator. A move that also names `intensity` gets a number from 0 to 1.

    Parameters
    ----------
    start
        The first solution, of any type.
    objective
        A function from a solution to a number. NaN and infinite values count as worst.
    perturbations
        Moves that change a solution, for better or worse: a swap, or a removal with its repair.
    local_searches
        Moves that try to make a solution better. They are applied after each perturbation.
    time_limit
        The seconds to search for. A move's work is then the time that it takes.
    budget
        The most evaluations to make: one for the start, and one after each move. A seed then repeats exactly.
        A move that takes the effort of several evaluations can say how many in its attribute `work`, as a
        number or a function of the intensity. Each call then uses up that much of the budget.
    seed
        Seeds `rng` and every choice.
    maximize
        Look for the highest value, not the lowest.
    target
        Also stop at this value or a better one.
    patience
        Also stop after this many evaluations without a new best.
    callback
        Called after each step with an object that has the best `x` and `fun` so far, and `nfev`. A true
        result stops the run.
    distance
        A function of two solutions that gives 0 if they are the same. A descent then ends once it is back at
        the current solution. In a search with no local searches, a move earns by crossing a plateau.
    selector
        The rule behind every choice. By default it is `Payoff()`; `Uniform()` shows what adapting brings.
    jobs
        How many seeds to race, each in a process of its own with all the time or budget. The best wins. -1
        uses every core.

    Raises
    ------
    Exception
        Any error of a move or the objective, and a `KeyboardInterrupt`, reach you with the result so far as
        their attribute `result`.

    Examples
    --------
    Sort a list by swapping two of its items.

    >>> def swap(items, rng):
    ...     items, (i, j) = list(items), rng.integers(len(items), size=2)
    ...     items[i], items[j] = items[j], items[i]
    ...     return items
    >>> def disorder(items):
    ...     return sum(abs(place - item) for place, item in enumerate(items))
    >>> improve([4, 2, 0, 3, 1], disorder, [swap], budget=500, seed=1).x
    [0, 1, 2, 3, 4]
    """
    if budget is None and time_limit is None:
        raise ValueError("give a time_limit or a budget: the search cools as that runs out")
    if not (callback is None or callable(callback)):
        raise ValueError(f"callback must be a function, not {callback!r}")
    moves = [
        list(given) if isinstance(given, Iterator) else given for given in (perturbations, local_searches)
    ]
    one_seed = partial(
        _improve,
        partial(SolutionProblem, start, objective, maximize, distance),
        moves,
        selector,
        budget,
        time_limit if time_limit is None else positive("time_limit", time_limit),
        target if target is None else number("target", target),
        patience,
    )
    if jobs == 1:
        return one_seed(seed, callback)
    return race(
        one_seed, seed, callback, None if jobs == -1 else whole("jobs", jobs, high=1024), maximize, target
    )


def _improve(
    new_problem: Callable[[], SolutionProblem],
    moves: list[Any],
    selector: Selector | None,
    budget: int | None,
    time_limit: float | None,
    target: float | None,
    patience: int | None,
    seed: Seed,
    callback: Callable[[Progress], Any] | None,
) -> Improvement:
    problem = new_problem()
    pool = MovePool(problem, moves[0], moves[1], selector, time_limit if budget is None else None)
    search = Search(
        problem,
        Controller(pool.operators, selector=selector),
        budget=budget,
        seed=seed,
        population_size=1,
        replacement=Annealing(),
        gain=AcceptedMovement(),
        trace=Trace(most_rows=_TRACE_ROWS),
    )
    stops: list[Stop] = limits(None if target is None else problem.sign * target, patience, time_limit)
    if callback:
        progress = Progress(problem)
        stops.insert(0, lambda search: callback(progress))
    try:
        stop = run(search, stops)
    except BaseException as error:
        if problem.evaluations:
            vars(error)["result"] = result = _result(search, pool, f"{type(error).__name__} was raised")
            error.add_note(f"The best value so far is {result.fun!r}: see the error's .result")
        raise
    return _result(search, pool, _MESSAGES.get(type(stop), "the callback stopped the run"))


def _result(search: Search, pool: MovePool, message: str) -> Improvement:
    problem, trace = pool.problem, search.trace.table().drop(columns=["angle", "diversity"])
    trace = trace.rename(columns={"mean_cost": "current"})
    trace[["cost", "best", "current"]] *= problem.sign
    if problem.failures:
        message += f"; {problem.failures:,} of {problem.evaluations:,} values were not finite"
    fun, history = problem.sign * problem.best_cost, operator_history(search)
    return Improvement(problem.best(), fun, problem.evaluations, message, pool.table(), trace, history)
