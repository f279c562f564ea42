"""`minimize` under constraints, beside SciPy's differential evolution and a restarted SLSQP.

Run: python -m benchmarks.quality.constrained [--seeds 10] [--first-seed 101] [--methods minimize ...]

An evaluation is one point's cost and constraints. As in the competition, an equality of CEC2006 holds within
1e-4, and every method is given it as that band.
"""

import argparse
import contextlib
import math
import warnings

import numpy as np
import pandas as pd
import pygmo
from joblib import Parallel, delayed
from scipy import optimize

from benchmarks.quality import engineering
from benchmarks.quality.convergence import Finished
from ea import minimize

CEC2006 = [number for number in range(1, 25) if number not in (2, 20)]
SETS = {
    "CEC2006": (CEC2006, 20_000, np.float64),
    "CEC2006, float32": (CEC2006, 20_000, np.float32),
    "g02": ([2], 100_000, np.float64),
    "Engineering": (list(engineering.PROBLEMS), 20_000, np.float64),
}


class Problem:
    """Ends the run at the first feasible point whose cost is low enough."""

    def __init__(self, name, budget, precision):
        if isinstance(name, int):
            inner = pygmo.cec2006(name)
            problem = pygmo.problem(inner)
            self._values, self.bounds, whole = problem.fitness, np.transpose(problem.get_bounds()), ()
            self.goal = problem.fitness(inner.best_known())[0] + 1e-4
            is_equality = np.arange(problem.get_nc()) < problem.get_nec()
            self.lower, self.upper = np.where(is_equality, -1e-4, -np.inf), 1e-4 * is_equality
        else:
            self._values, bounds, whole, best = engineering.PROBLEMS[name]
            self.bounds, self.goal = np.array(bounds, float), best * (1 + 1e-4)
            self.upper = np.zeros(len(self._values(self.bounds[:, 1])) - 1)
            self.lower = self.upper - np.inf
        self.integrality = np.isin(np.arange(len(self.bounds)), whole)
        self.constraint = optimize.NonlinearConstraint(lambda x: self.values(x)[1:], self.lower, self.upper)
        self._budget, self._precision, self._known, self.solved_at = budget, precision, {}, math.nan

    def values(self, x):
        if (key := x.tobytes()) not in self._known:
            self._known[key] = values = np.array(self._values(x))
            if values[0] <= self.goal and ((self.lower <= values[1:]) & (values[1:] <= self.upper)).all():
                self.solved_at = len(self._known)
            if self.solved_at > 0 or len(self._known) >= self._budget:
                raise Finished
        return self._known[key]

    def cost(self, x):
        return float(self._precision(self.values(x)[0]))


def ours(problem, seed):
    minimize(
        problem.cost,
        problem.bounds,
        constraints=problem.constraint,
        integrality=problem.integrality,
        budget=10**6,
        seed=seed,
    )


def differential_evolution(problem, seed):
    rng = np.random.default_rng(seed)
    while True:
        optimize.differential_evolution(
            problem.cost,
            problem.bounds,
            constraints=problem.constraint,
            integrality=problem.integrality,
            tol=1e-9,
            rng=rng,
        )


def restarted_slsqp(problem, seed):
    """On the unit box, with each function scaled by its first gradient. Whole coordinates stay as drawn."""
    rng, (low, high), is_real = np.random.default_rng(seed), problem.bounds.T, ~problem.integrality

    def values(shares):
        x[is_real] = np.clip(low[is_real] + shares * (high - low)[is_real], low[is_real], high[is_real])
        constraints = problem.values(x)[1:]
        margins = np.concatenate([constraints - problem.lower, problem.upper - constraints])
        return np.append(problem.cost(x), margins[np.isfinite(np.append(problem.lower, problem.upper))])

    for start in range(10**6):
        x, first = np.round(rng.uniform(low, high)), rng.random(is_real.sum())
        step = (1.5e-8, 1e-4)[start % 2]
        norms = np.linalg.norm(optimize.approx_fprime(first, values, step), axis=1)
        norms = np.where(norms > 0, norms, 1)
        optimize.minimize(
            lambda shares, norms=norms: values(shares)[0] / norms[0],
            first,
            method="SLSQP",
            bounds=[(0, 1)] * len(first),
            constraints={
                "type": "ineq",
                "fun": lambda shares, norms=norms: values(shares)[1:] / norms[1:] - 1e-12,
            },
            options={"ftol": 1e-14, "eps": step},
        )


METHODS = {"minimize": ours, "SLSQP": restarted_slsqp, "DE": differential_evolution}


def solved_at(method, name, budget, precision, seed):
    problem = Problem(name, budget, precision)
    with contextlib.suppress(Finished), warnings.catch_warnings(action="ignore"):
        METHODS[method](problem, seed)
    return problem.solved_at


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--seeds", type=int, default=10)
    parser.add_argument("--first-seed", type=int, default=101)
    parser.add_argument("--methods", nargs="+", default=list(METHODS))
    parser.add_argument("--sets", nargs="+", default=list(SETS))
    options = parser.parse_args()
    seeds = range(options.first_seed, options.first_seed + options.seeds)
    for title in options.sets:
        names, budget, precision = SETS[title]
        for method in options.methods:
            runs = (
                delayed(solved_at)(method, name, budget, precision, seed) for name in names for seed in seeds
            )
            times = pd.DataFrame(np.reshape(Parallel(-1)(runs), (len(names), -1)), names)
            missed = ", ".join(f"{name} ({n})" for name, n in times.isna().sum(axis=1).items() if n)
            median = times.stack().median()
            print(
                f"| {title} | {method} | {times.notna().mean(axis=None):.1%} | {median:,.0f} | {missed} |",
                flush=True,
            )


if __name__ == "__main__":
    main()
