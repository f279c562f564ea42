"""The default on vectors, beside uniform choice, each of its operators alone, and pygmo's `de1220`.

    python -m benchmarks.quality.vectors de [--dimension 30] [--budget 90000] [--alone]
    python -m benchmarks.quality.vectors real

Figures are geometric means of the error, floored at 1e-8, over the 24 BBOB functions with one run on each of
twenty instances. The default was tuned on CEC2005 and CEC2013, and never on BBOB. Intervals are 95%, by a
bootstrap over the instances.
"""

import argparse
from functools import partial

import numpy as np
from joblib import Memory

from aoslab.configuration import compose
from aoslab.experiment import build
from benchmarks.quality.bootstrap import bootstrap
from ea.real import bbob, de_operators

FUNCTIONS, INSTANCES, FLOOR = range(1, 25), range(31, 51), 1e-8
# The first is the default's own size. The second was the best of 20, 40 and 60 on our tuning functions.
DE1220_POPULATIONS = (40, 20)


def ours(overrides, problem, budget, seed):
    config = compose(["problem=bbob", "observer=none", f"budget={budget}", *overrides.split()])
    return build(config, problem).evolve(seed, target=problem.optimum + FLOOR).fun


class _ForPygmo:
    def __init__(self, problem):
        self.problem = problem

    def fitness(self, x):
        return self.problem.evaluate(x[None])

    def get_bounds(self):
        return self.problem.lower, self.problem.upper


def de1220(population, problem, budget, seed):
    import pygmo

    # With its default tolerances it would stop long before the budget is spent.
    algorithm = pygmo.algorithm(pygmo.de1220(budget // population - 1, ftol=0, xtol=0, seed=seed))
    return algorithm.evolve(pygmo.population(_ForPygmo(problem), population, seed=seed)).champion_f[0]


def restarted_de1220(population, problem, budget, seed):
    """Like ours, it starts again once the costs in its population are all but equal."""
    import pygmo

    best, seeds = np.inf, iter(range(1000 * seed, 1000 * (seed + 1)))
    while budget >= 2 * population and best - problem.optimum > FLOOR:
        seed = next(seeds)
        algorithm = pygmo.algorithm(pygmo.de1220(budget // population - 1, ftol=1e-12, xtol=0, seed=seed))
        last = algorithm.evolve(pygmo.population(_ForPygmo(problem), population, seed=seed))
        best, budget = min(best, last.champion_f[0]), budget - last.problem.get_fevals()
    return best


def log_errors(minimiser, setting, dimension, budget):
    """A row for each function, and a column for each instance."""
    problems = [[bbob(function, dimension, instance) for instance in INSTANCES] for function in FUNCTIONS]
    errors = [
        [minimiser(setting, one, budget, one.instance) - one.optimum for one in row] for row in problems
    ]
    return np.log10(np.maximum(errors, FLOOR))


def print_row(name, errors, default):
    ratio, low, high = 10 ** np.array(bootstrap(np.mean, (errors - default).mean(axis=0), draws=2000))
    print(f"| {name} | {10 ** errors.mean():.2g} | {ratio:.3g}× ({low:.3g} to {high:.3g}) |", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pool", choices=["de", "real"])
    parser.add_argument("--dimension", type=int, default=10)
    parser.add_argument("--budget", type=int, default=30_000)
    parser.add_argument("--alone", action="store_true", help="also run each operator alone")
    parser.add_argument("--cache", help="a folder that keeps the results")
    options = parser.parse_args()
    measure = partial(Memory(options.cache, verbose=0).cache(log_errors), dimension=options.dimension)
    run, pool = partial(measure, budget=options.budget), f"operators={options.pool}"
    default = run(ours, pool)
    print("| Setting | Error | Over the default's |\n|---|---|---|")
    print_row(pool, default, default)
    print_row("uniform choice", run(ours, f"{pool} selector=uniform"), default)
    if options.pool == "real":
        by_tournament = f"{pool} operators.in_turn=false operators.tournament=2"
        print_row("both parents by tournament", run(ours, by_tournament), default)
        print_row("the same, with uniform choice", run(ours, f"{by_tournament} selector=uniform"), default)
        return
    print_row("with half the evaluations", measure(ours, pool, budget=options.budget // 2), default)
    for population in DE1220_POPULATIONS:
        print_row(f"de1220, population {population}", run(de1220, population), default)
        print_row("the same, with restarts", run(restarted_de1220, population), default)
    for change in ("operators.eigen_CR=[]", "replacement.restart=false", "gain=improvement"):
        print_row(change, run(ours, change), default)
    if not options.alone:
        return
    alone = {operator.label: run(ours, f"operators=[{operator.label}]") for operator in de_operators()}
    best = min(alone, key=lambda label: alone[label].mean())
    print_row(f"{best}, the best of the {len(alone)} operators alone", alone[best], default)


if __name__ == "__main__":
    main()
