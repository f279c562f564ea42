"""Real optimisers, each set up well or with a fault. They run until the objective raises an error.

The `mode` is "healthy", "collapsed", "stuck" or "no selection". `times` multiplies the population.
"""

import itertools
import math
import random

import numpy as np

from benchmarks.quality.causes.problems import BOUND

FOR_EVER = 10**6


def scipy_de(problem, f, seed, mode, times):
    from scipy.optimize import differential_evolution

    size, settings = {
        "healthy": (3 * problem.size, {"strategy": ("best1bin", "rand1bin")[seed // 2 % 2]}),
        "collapsed": (6, {"mutation": 0.4, "recombination": 0.9}),
    }[mode]
    start = np.random.default_rng(seed).uniform(-BOUND, BOUND, (size * times, problem.size))
    bounds = [(-BOUND, BOUND)] * problem.size
    differential_evolution(f, bounds, init=start, maxiter=FOR_EVER, tol=0, atol=-1, rng=seed, **settings)


def _with_pymoo(problem, f, seed, algorithm):
    from pymoo.core.problem import Problem
    from pymoo.optimize import minimize

    class Logged(Problem):
        def _evaluate(self, X, out, *args, **kwargs):
            out["F"] = np.array([f(x) for x in X])

    low, high = {"reals": (-BOUND, BOUND), "bits": (0, 1), "permutations": (0, problem.size - 1)}[
        problem.kind
    ]
    logged = Logged(n_var=problem.size, xl=low, xu=high)
    minimize(logged, algorithm, ("n_gen", FOR_EVER), seed=seed, copy_algorithm=False)


def pymoo_ga(problem, f, seed, mode, times):
    from pymoo.algorithms.soo.nonconvex.ga import GA
    from pymoo.core.survival import Survival
    from pymoo.operators.crossover.ox import OrderCrossover
    from pymoo.operators.crossover.ux import UX
    from pymoo.operators.mutation.bitflip import BitflipMutation
    from pymoo.operators.mutation.inversion import InversionMutation
    from pymoo.operators.mutation.pm import PM
    from pymoo.operators.sampling.rnd import BinaryRandomSampling, PermutationRandomSampling
    from pymoo.operators.selection.rnd import RandomSelection

    class Youngest(Survival):
        def _do(self, problem, pop, n_survive=None, **kwargs):
            return pop[-n_survive:]

    rate = 0.0 if mode == "collapsed" else 1.0
    parts = {
        "reals": {"mutation": PM(prob=rate, eta=300, prob_var=1) if mode == "stuck" else PM(prob=rate)},
        "bits": {
            "sampling": BinaryRandomSampling(),
            "crossover": UX(),
            "mutation": BitflipMutation(prob=rate),
        },
        "permutations": {
            "sampling": PermutationRandomSampling(),
            "crossover": OrderCrossover(prob=0.5),
            "mutation": InversionMutation(prob=rate),
        },
    }[problem.kind]
    if mode == "no selection":
        parts |= {"selection": RandomSelection(), "survival": Youngest(filter_infeasible=False)}
    size = times * (10 if mode in ("collapsed", "stuck") else 50)
    _with_pymoo(problem, f, seed, GA(size, eliminate_duplicates=False, **parts))


def pymoo_pso(problem, f, seed, mode, times):
    from pymoo.algorithms.soo.nonconvex.pso import PSO

    settings = {"w": 0.3, "c1": 0.5, "c2": 1.5, "adaptive": False, "pertube_best": False}
    _with_pymoo(problem, f, seed, PSO(10 * times, **settings) if mode == "collapsed" else PSO(25 * times))


def _neighbour(problem, x, rng, step):
    if problem.kind == "reals":
        return np.clip(x + rng.normal(0, step, len(x)), -BOUND, BOUND)
    x, (a, b) = x.copy(), sorted(rng.choice(len(x), 2, replace=False))
    if problem.kind == "bits":
        x[rng.choice((a, b))] ^= 1
    elif rng.random() < 0.5:
        x[[a, b]] = x[[b, a]]
    else:
        x[a : b + 1] = x[a : b + 1][::-1]
    return x


def climber(problem, f, seed, mode, times):
    """When it is healthy, its steps on real numbers follow the one-fifth rule."""
    rng, step = np.random.default_rng(seed), (0.02, 0.1)[seed // 2 % 2]
    cost = f(x := problem.sample(rng))
    while True:
        new_cost = f(new := _neighbour(problem, x, rng, step))
        if mode in ("healthy", "collapsed"):
            step = min(step * (1.2 if new_cost < cost else 1.2**-0.25), BOUND)
        if new_cost <= cost or mode == "no selection":
            x, cost = new, new_cost


def annealer(problem, f, seed, mode, times):
    """It starts at the mean change of 30 random steps. When it is stuck, it cools thirty times too fast."""
    rng = np.random.default_rng(seed)
    cost = f(x := problem.sample(rng))
    first = np.mean([abs(f(_neighbour(problem, x, rng, 0.1)) - cost) for _ in range(30)])
    heat, half_life = {"healthy": (0.5, 900), "stuck": (0.5, 30), "no selection": (1e4, 900)}[mode]
    for step in itertools.count():
        new_cost = f(new := _neighbour(problem, x, rng, 0.1))
        if new_cost - cost <= -heat * first * 0.5 ** (step / half_life) * math.log(1 - rng.random()):
            x, cost = new, new_cost


def pycma(problem, f, seed, mode, times):
    import cma

    rng = np.random.default_rng(seed)
    options = {"seed": seed + 1, "verbose": -9, "popsize": times * (12 if mode == "healthy" else 6)}
    if mode == "stuck":
        options["minstd"] = 0.01
    step = 0.3 if mode in ("collapsed", "stuck") else 2.0
    strategy = cma.CMAEvolutionStrategy(problem.sample(rng), step, options)
    while mode != "collapsed" or not strategy.stop():
        points = strategy.ask()
        costs = [f(x) for x in points]
        strategy.tell(points, rng.random(len(costs)).tolist() if mode == "no selection" else costs)


def deap(problem, f, seed, mode, times):
    from deap import algorithms, base, tools

    class Fitness(base.Fitness):
        weights = (-1.0,)

    class Individual(list):
        def __init__(self, genes):
            super().__init__(genes)
            self.fitness = Fitness()

    random.seed(seed)
    rng, toolbox, n = np.random.default_rng(seed), base.Toolbox(), problem.size
    mate, mutate, settings = {
        "reals": (tools.cxUniform, tools.mutGaussian, {"mu": 0, "sigma": 0.03 if mode == "stuck" else 0.3}),
        "bits": (tools.cxUniform, tools.mutFlipBit, {}),
        "permutations": (tools.cxUniformPartialyMatched, tools.mutShuffleIndexes, {}),
    }[problem.kind]
    toolbox.register("mate", mate, indpb=0.5)
    toolbox.register("mutate", mutate, indpb=0.2 if problem.kind == "reals" else 1.5 / n, **settings)
    toolbox.register("select", tools.selTournament, tournsize=1 if mode == "no selection" else 3)
    toolbox.register("evaluate", lambda genes: (f(np.array(genes)),))
    toolbox.register("clone", Individual)
    size = times * (12 if mode in ("collapsed", "stuck") else 60)
    population = [Individual(problem.sample(rng).tolist()) for _ in range(size)]
    rate = {"collapsed": 0.0, "stuck": 0.6}.get(mode, 0.3)
    algorithms.eaSimple(population, toolbox, 0.6, rate, FOR_EVER, verbose=False)


def optuna(problem, f, seed, mode, times):
    import optuna

    optuna.logging.set_verbosity(optuna.logging.CRITICAL)
    samplers = optuna.samplers
    if mode == "collapsed":
        sampler = samplers.NSGAIISampler(population_size=6 * times, mutation_prob=0, seed=seed)
    else:
        sampler = (samplers.RandomSampler if mode == "no selection" else samplers.TPESampler)(seed=seed)
    study = optuna.create_study(sampler=sampler)
    space = {f"x{k}": optuna.distributions.FloatDistribution(-BOUND, BOUND) for k in range(problem.size)}
    while True:
        trial = study.ask(space)
        study.tell(trial, f(np.array([trial.params[name] for name in space])))


ALL_KINDS = ("reals", "bits", "permutations")
DESIGN = {
    "SciPy's DE": (scipy_de, ["reals"], ["collapsed"]),
    "pymoo's GA": (pymoo_ga, ALL_KINDS, ["collapsed", "stuck", "no selection"]),
    "pymoo's PSO": (pymoo_pso, ["reals"], ["collapsed"]),
    "A hill climber": (climber, ALL_KINDS, ["collapsed", "stuck", "no selection"]),
}
"""Each optimiser's function, its kinds of individual, and the faults that its settings can have."""
HELD_OUT = {
    "pycma": (pycma, ["reals"], ["collapsed", "stuck", "no selection"]),
    "DEAP": (deap, ALL_KINDS, ["collapsed", "stuck", "no selection"]),
    "An annealer": (annealer, ALL_KINDS, ["stuck", "no selection"]),
    "Optuna": (optuna, ["reals"], ["collapsed", "no selection"]),
}
