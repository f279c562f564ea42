"""`minimize`: one call, in the manner of SciPy, for a function of real or whole numbers in a box."""

import os
import warnings
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from aos import Controller, Fixed
from aos.checks import flag, number, whole
from aos.randomness import Seed, seed_sequence
from ea.parts import Watcher
from ea.real.minimize.checkpoint import Checkpoint, Diverged
from ea.real.minimize.run import Minimisation, MinimizeResult
from ea.real.minimize.scipy_keywords import Converged, budget_from, read_callback, read_init
from ea.real.objective import MapLike, Objective
from ea.real.portfolio.recipe import PORTFOLIO, portfolio_options
from ea.search import Search
from ea.stop import limits

BUDGET_PER_COORDINATE = 10_000


def minimize(
    func: Callable[..., Any],
    bounds: Any,
    args: Iterable[Any] = (),
    *,
    budget: int | None = None,
    seed: Seed = None,
    controller: Controller[Any] | Iterable[Any] | None = None,
    x0: ArrayLike | None = None,
    integrality: ArrayLike | None = None,
    vectorized: bool = False,
    callback: Callable[..., Any] | None = None,
    workers: int | MapLike = 1,
    maximize: bool = False,
    target: float | None = None,
    patience: int | None = None,
    time_limit: float | None = None,
    checkpoint: str | os.PathLike[str] | None = None,
    observer: Watcher | None = None,
    constraints: Any = (),
    noisy: bool | None = None,
    rng: Seed = None,
    init: str | ArrayLike | None = None,
    tol: float | None = None,
    atol: float | None = None,
    **scipy_keywords: Any,
) -> MinimizeResult:
    """Find the least value of a function of real or whole numbers within bounds.

    A controller shares the budget among CMA-ES, differential evolution and BFGS, by what each achieves on
    this function. The keywords that `scipy.optimize.differential_evolution` also has mean what they do there.

    Parameters
    ----------
    func
        The objective, called as `func(x, *args)`. NaN and infinite values count as the worst.
    bounds
        A `(lower, upper)` pair for each coordinate, or a `scipy.optimize.Bounds`. With `x0`, a bound may be
        infinite or None.
    args
        Further arguments of `func`.
    budget
        The most evaluations to make. By default 10,000 for each coordinate, or no limit under a `time_limit`.
    seed
        A number or a NumPy generator. The same seed gives the same run.
    controller
        A `Controller`, which is reset first, or a list of operators.
    x0
        A point to evaluate first.
    integrality
        For each coordinate, whether it takes only whole values.
    vectorized
        If true, `func` is given many points at once, a point in each column.
    callback
        Called after each brood, as `callback(intermediate_result)` or `callback(x, convergence)`. A true
        result ends the run.
    workers
        A number of processes (−1 for all cores), or a function like `map`.
    maximize
        Find the greatest value. Results, `target` and the trace stay in your own sign.
    target
        Also stop at this value.
    patience
        Also stop after this many evaluations without a new best.
    time_limit
        Also stop after this many seconds.
    checkpoint
        A file. The same call, made again, goes on from where the last one ended.
    observer
        An `analysis.Observer`, which then sees every point.
    constraints
        SciPy's `NonlinearConstraint`, `LinearConstraint` or `Bounds`, or a list of them. An equality holds
        within 1e-7 of its size. With constraints, sequential quadratic programming replaces BFGS.
    noisy
        Whether `func` gives another value each time. By default, two evaluations are spent on finding out.
        Under noise, `x` is the best estimate, and `fun` the mean of fresh values there.
    rng
        SciPy's name for `seed`.
    init
        The first points: an array with one in each row, or `"latinhypercube"`, `"sobol"` or `"halton"`.
    tol, atol
        Also stop when the deviation of the population's values is at most `atol` + `tol` · |their mean|.
    **scipy_keywords
        `maxiter` and `popsize` set the budget as they do in SciPy.

    Returns
    -------
    OptimizeResult
        It has `x`, `fun`, `maxcv`, `nfev`, `success` and `message`, and the DataFrames `operators` and
        `trace`. An error or a Ctrl-C carries the result so far as `error.result`.

    Examples
    --------
    >>> result = minimize(lambda x: (x[0] - 1) ** 2 + (x[1] + 2) ** 2, [(-5, 5)] * 2, budget=1000, seed=1)
    >>> result.x.round(6).tolist()
    [1.0, -2.0]
    """
    objective = Objective(
        func,
        bounds,
        args=args,
        integrality=integrality,
        vectorized=vectorized,
        workers=workers,
        maximize=maximize,
        constraints=constraints,
        x0=x0,
    )
    given = None if controller is None else _read_controller(controller)
    if rng is not None and seed is not None:
        raise ValueError("rng is another name for seed: give only one")
    seed = rng if seed is None else seed
    is_seeded, seed = seed is not None, seed_sequence(seed)
    noisy = None if noisy is None else flag("noisy", noisy)
    converged = None if tol is None and atol is None else Converged(tol, atol)
    budget = budget_from(scipy_keywords, budget, objective)
    if budget is not None or time_limit is None:
        budget = whole("budget", BUDGET_PER_COORDINATE * objective.dimension if budget is None else budget)
    if np.array_equal(*objective.span):
        budget = 1
    stops = limits(
        None if target is None else objective.sign * number("target", target), patience, time_limit
    )
    callback = None if callback is None else read_callback(callback)
    journal = None
    if checkpoint is not None:
        journal = Checkpoint(checkpoint, objective, _settings(objective), seed if is_seeded else None)

    def begin() -> Minimisation:
        pool = given or PORTFOLIO.controller()
        pool.reset()
        root, options = journal.seed if journal else seed, portfolio_options()
        first = read_init(init, objective, options["population_size"], root)
        if (start := journal.start if journal and journal.start is not None else objective.x0) is not None:
            first = np.vstack([start, first])
        options["population_size"] = max(options["population_size"], len(first))
        search = Search(
            objective,
            pool,
            budget=max(1, budget - journal.spent) if journal and budget else budget,
            seed=root,
            initial=first if len(first) else None,
            observer=observer,
            offspring=objective.workers,
            **options,
        )
        return Minimisation(search, objective, stops, converged, callback, journal, noisy, is_ours=not given)

    run = None
    try:
        try:
            run = begin()
            return run.run()
        except Diverged:
            assert journal
            journal.begin_leg()
            warnings.warn(_DIVERGED.format(journal.path), stacklevel=2)
            run = begin()
            return run.run()
    except BaseException as error:
        if run and run.search.population is not None and not (journal and journal.check.is_pending):
            vars(error)["result"] = result = run.result(f"stopped by {type(error).__name__}", success=False)
            error.add_note(
                f"The best value so far is {result.fun!r}, at x = {result.x}: see the error's .result"
            )
        raise
    finally:
        objective.close()
        if journal:
            journal.close()


_DIVERGED = (
    "{} was written by a search that took another path (another release, processor or pool): "
    "going on from its best point, with the rest of the budget"
)


def _read_controller(given: Controller[Any] | Iterable[Any]) -> Controller[Any]:
    if not isinstance(given, Controller):
        return PORTFOLIO.controller(given)
    if given.angle != Fixed():
        raise ValueError("minimize rewards new bests, not diversity, so no angle can steer it: use evolve")
    return given


def _settings(objective: Objective) -> dict[str, Any]:
    """What makes two calls the same run. The limits may differ, so that a run can be extended."""
    return {
        "bounds": objective.bounds.tolist(),
        "integrality": objective.integrality.tolist(),
        "maximize": objective.sign < 0,
        "x0": None if objective.x0 is None else objective.x0.tolist(),
        "constraints": objective.constraints and objective.constraints.description(),
    }
