"""`minimize` under noise, by the true error at the point that it returns, beside pycma.

Run: python -m benchmarks.quality.noise [--seeds 10] [--design]
"""

import argparse
import math

import cma
import ioh
import numpy as np
import pandas as pd
from joblib import Parallel, delayed

from ea import minimize

DESIGN, HELD_OUT = (1, 3, 8, 10, 13, 21), (2, 6, 7, 9, 12, 14, 15, 17, 20, 22)
"""Functions of BBOB."""
NOISES = {
    "added, 1": lambda error, rng: error + rng.normal(),
    "added, 0.01": lambda error, rng: error + 0.01 * rng.normal(),
    "a factor": lambda error, rng: error * math.exp(0.5 * rng.normal()),
}
DIMENSION, BUDGET = 5, 10_000
BOX = [(-5, 5)] * DIMENSION


def ours(function, seed):
    result = minimize(function, BOX, budget=BUDGET, seed=seed)
    return result.x, result.fun, result.fun_error


def pycma(function, seed, size=None, is_handled=False):
    """Its own estimate under noise is the mean of its distribution."""
    options = {"bounds": [-5, 5], "seed": seed, "verbose": -9, "maxfevals": BUDGET, "maxiter": math.inf}
    options |= {"tolstagnation": math.inf, **({"popsize": size} if size else {})}
    start = np.random.default_rng(seed).uniform(-4, 4, DIMENSION)
    handler = cma.NoiseHandler(DIMENSION, maxevals=[1, 1, 30]) if is_handled else None
    _, strategy = cma.fmin2(function, start, 2, options, noise_handler=handler)
    return strategy.result.xfavorite, math.nan, math.nan


METHODS = {
    "minimize": ours,
    "pycma, 40 members": lambda function, seed: pycma(function, seed, 40),
    "pycma, 100 members": lambda function, seed: pycma(function, seed, 100),
    "pycma, noise handler": lambda function, seed: pycma(function, seed, is_handled=True),
}


def one_run(method, number, noise, seed):
    problem, rng = ioh.get_problem(number, seed, DIMENSION), np.random.default_rng([seed, number])

    def error(x):
        return problem(x.tolist()) - problem.optimum.y

    x, fun, fun_error = METHODS[method](lambda x: NOISES[noise](error(x), rng), seed)
    return method, number, noise, seed, max(error(x), 1e-8), (fun - error(x)) / (fun_error or math.nan)


def run_all(methods, functions, seeds):
    runs = [(m, f, noise, seed) for m in methods for f in functions for noise in NOISES for seed in seeds]
    rows = Parallel(-1)(delayed(one_run)(*run) for run in runs)
    return pd.DataFrame(rows, columns=["method", "function", "noise", "seed", "error", "z"])


def ranks(runs):
    """The mean rank of each method's median error, under each noise."""
    medians = runs.groupby(["noise", "function", "method"])["error"].median().unstack()
    table = medians.rank(axis="columns").groupby("noise").mean()
    return pd.concat([table, table.mean().to_frame("all").T]).round(2)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--seeds", type=int, default=10)
    parser.add_argument("--design", action="store_true", help="the functions on which the rules were set")
    options = parser.parse_args()
    runs = run_all(METHODS, DESIGN if options.design else HELD_OUT, range(101, 101 + options.seeds))
    print(ranks(runs).to_string())
    z = runs.loc[runs["noise"].str.startswith("added"), "z"].dropna()
    print(f"(fun − true value) / fun_error in {len(z)} runs: mean {z.mean():.2f}, deviation {z.std():.2f}")
