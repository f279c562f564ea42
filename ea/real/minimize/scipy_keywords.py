"""The keywords of `scipy.optimize.differential_evolution`, in our terms."""

import inspect
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import OptimizeResult

from aos.checks import number, whole
from aos.parts import Floats
from aos.randomness import Seed, Stream
from ea.real.box import BoxProblem

Callback = Callable[[OptimizeResult], Any]

_OWN_POOL = "the pool sets its own. To choose the operators, give controller=, such as ea.real.de_operators()"
_ADVICE = {
    **dict.fromkeys(("strategy", "mutation", "recombination", "updating"), _OWN_POOL),
    "polish": "a local search is part of the pool. To leave it out, give controller= a list of operators",
    "disp": "give a callback= that prints intermediate_result.fun",
}
_SAMPLERS = {"latinhypercube": "LatinHypercube", "sobol": "Sobol", "halton": "Halton"}
_SCIPYS_MAXITER, _SCIPYS_POPSIZE = 1000, 15


def budget_from(keywords: dict[str, Any], budget: int | None, problem: BoxProblem) -> int | None:
    """`maxiter` and `popsize` give the budget that they give in SciPy. Any other keyword is refused."""
    for name in keywords:
        if name in _ADVICE:
            raise ValueError(f"minimize has no {name}: {_ADVICE[name]}")
        if name not in ("maxiter", "popsize"):
            raise TypeError(f"minimize() got an unexpected keyword argument {name!r}")
    if not keywords:
        return budget
    if budget is not None:
        raise ValueError(f"{next(iter(keywords))} only sets the budget, and that is given too: leave one out")
    generations = 1 + whole("maxiter", keywords.get("maxiter", _SCIPYS_MAXITER), low=0)
    free = max(1, int(np.count_nonzero(problem.lower < problem.upper)))
    return generations * whole("popsize", keywords.get("popsize", _SCIPYS_POPSIZE)) * free


def read_init(init: str | ArrayLike | None, problem: BoxProblem, size: int, seed: Seed) -> Floats:
    """The points to start with. There are none if they are to be drawn uniformly."""
    if init is None or (isinstance(init, str) and init == "random"):
        return np.empty((0, problem.dimension))
    if isinstance(init, str) and init in _SAMPLERS:
        from scipy.stats import qmc

        sampler = getattr(qmc, _SAMPLERS[init])(problem.dimension, seed=Stream(seed).integers(2**63))
        shares = sampler.random(2 ** (size - 1).bit_length() if init == "sobol" else size)
        return problem.span[0] + shares * (problem.span[1] - problem.span[0])
    try:
        rows = np.array(init, float)
    except (TypeError, ValueError):
        rows = np.empty(0)
    if rows.ndim != 2 or rows.shape[1] != problem.dimension or not np.isfinite(rows).all():
        raise ValueError(
            f"init must be random, {', '.join(_SAMPLERS)}, or an array with a point of "
            f"{problem.dimension} finite numbers in each row"
        )
    return rows


class Converged:
    """SciPy's rule for stopping: the deviation of the population's costs is at most atol + tol · |mean|."""

    def __init__(self, tol: float | None, atol: float | None) -> None:
        self.tol, self.atol = number("tol", tol or 0, low=0), number("atol", atol or 0, low=0)

    def __call__(self, costs: Floats) -> bool:
        with np.errstate(all="ignore"):
            return bool(costs.std() <= self.atol + self.tol * abs(costs.mean()))


def convergence(energies: Floats, tol: float) -> float:
    """What SciPy shows a callback: above 1 when the deviation is under `tol` times the mean."""
    epsilon = np.finfo(float).eps
    with np.errstate(all="ignore"):
        deviation = energies.std() / (abs(energies.mean()) + epsilon)
    return float(tol / (deviation + epsilon)) if np.isfinite(deviation) else 0.0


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
