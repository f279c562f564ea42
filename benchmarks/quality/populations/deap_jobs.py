"""Jobs in DEAP, in the form of pymoo_jobs.py."""

import operator
import random
from functools import partial

import numpy as np
from deap import algorithms, base, benchmarks, creator, gp, tools

from aos.adapters.deap import AdaptiveOperator

creator.create("OneCost", base.Fitness, weights=(-1.0,))
creator.create("Genes", list, fitness=creator.OneCost)
creator.create("Tree", gp.PrimitiveTree, fitness=creator.OneCost)

SIMPLE = partial(algorithms.eaSimple, cxpb=0.5, mutpb=0.5, ngen=100)
PLUS = partial(algorithms.eaMuPlusLambda, mu=20, lambda_=40, cxpb=0.3, mutpb=0.7, ngen=100)


def _job(new_individual, cost, loop, role, pool, other, score=float, limit=lambda variation: variation):
    def run(choose, seed):
        random.seed(seed)
        toolbox, best = base.Toolbox(), tools.HallOfFame(1)
        toolbox.register("evaluate", lambda individual: (cost(individual),))
        toolbox.register("select", tools.selTournament, tournsize=3)
        toolbox.register(role, limit(choose(AdaptiveOperator, pool)))
        toolbox.register("mate" if role == "mutate" else "mutate", limit(other))
        loop([new_individual() for _ in range(50)], toolbox, halloffame=best, verbose=False)
        return score(best[0].fitness.values[0])

    return pool, run


def reals(name, loop, role, width=5.0, n=15):
    """The logarithm of the error."""
    steps = [partial(tools.mutGaussian, mu=0, sigma=width / 5 * 10.0**-k, indpb=0.15) for k in range(4)]
    crossovers = [
        tools.cxTwoPoint,
        partial(tools.cxUniform, indpb=0.5),
        partial(tools.cxBlend, alpha=0.5),
        partial(tools.cxSimulatedBinary, eta=20),
    ]
    pool, other = (steps, tools.cxTwoPoint) if role == "mutate" else (crossovers, steps[1])
    function = getattr(benchmarks, name)

    def new_individual():
        return creator.Genes(random.uniform(-width, width) for _ in range(n))

    return _job(
        new_individual, lambda x: function(x)[0], loop, role, pool, other, lambda y: np.log10(y + 1e-12)
    )


def bits(cost, n, loop):
    pool = [partial(tools.mutFlipBit, indpb=flips / n) for flips in (0.25, 1, 4, 16)]

    def new_individual():
        return creator.Genes(random.getrandbits(1) for _ in range(n))

    return _job(new_individual, lambda x: cost(np.array([x]))[0], loop, "mutate", pool, tools.cxTwoPoint)


def orders(cost, n, loop):
    pool = [tools.mutInversion, *(partial(tools.mutShuffleIndexes, indpb=swaps / n) for swaps in (1, 3, 10))]

    def new_individual():
        return creator.Genes(random.sample(range(n), n))

    return _job(
        new_individual, lambda x: cost(np.array([x]))[0], loop, "mutate", pool, tools.cxPartialyMatched
    )


def regression(target):
    """The logarithm of the mean squared error of a formula in two variables."""
    primitives = gp.PrimitiveSet("formula", 2)
    for primitive in (np.add, np.subtract, np.multiply):
        primitives.addPrimitive(primitive, 2)
    primitives.addPrimitive(np.sin, 1)
    primitives.addTerminal(1.0)
    grow = partial(gp.genHalfAndHalf, min_=0, max_=2)
    pool = [
        partial(gp.mutUniform, expr=grow, pset=primitives),
        partial(gp.mutNodeReplacement, pset=primitives),
        partial(gp.mutInsert, pset=primitives),
        gp.mutShrink,
    ]
    x, y = np.random.default_rng(0).uniform(-2, 2, (2, 40))

    def new_individual():
        return creator.Tree(gp.genHalfAndHalf(primitives, 1, 3))

    def error(tree):
        return float(np.mean((gp.compile(tree, primitives)(x, y) - target(x, y)) ** 2))

    def limit(variation):
        return gp.staticLimit(operator.attrgetter("height"), 8)(variation)

    loop = partial(PLUS, ngen=40)
    return _job(
        new_individual, error, loop, "mutate", pool, gp.cxOnePoint, lambda e: np.log10(e + 1e-3), limit
    )
