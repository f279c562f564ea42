"""The jobs on which the adapters' reward was designed, and those that were held out."""

from functools import cache, partial

import numpy as np

from aos import Uniform
from benchmarks.quality.populations import deap_jobs, pymoo_jobs
from benchmarks.quality.populations.deap_jobs import PLUS, SIMPLE

_rng = np.random.default_rng(1)
_PLACES, _FLOWS, _WEIGHTS = _rng.random((40, 2)), _rng.random((25, 25)) ** 4, _rng.uniform(1, 50, 200)
_DISTANCES = np.hypot(*(_PLACES[:, None] - _PLACES).T)
_VALUES, _EDGES = _WEIGHTS + _rng.uniform(0, 30, 200), _rng.integers(200, size=(2, 600))
_CLAUSES, _SIGNS = _rng.integers(200, size=(850, 3)), _rng.integers(2, size=(850, 3))


def knapsack(X):
    return 3 * np.maximum(X @ _WEIGHTS - _WEIGHTS.sum() / 3, 0) - X @ _VALUES


def uncut_edges(X):
    return (X[:, _EDGES[0]] == X[:, _EDGES[1]]).sum(axis=1)


def false_clauses(X):
    return (X[:, _CLAUSES] != _SIGNS).all(axis=2).sum(axis=1)


def missing_weight(X):
    return (1 - X) @ _WEIGHTS


def tour_length(X):
    return _DISTANCES[X, np.roll(X, 1, axis=1)].sum(axis=1)


def assignment(X):
    return (_DISTANCES[X[:, :, None], X[:, None, :]] * _FLOWS).sum(axis=(1, 2))


def backward_flow(X):
    return np.tril(_FLOWS[X[:, :, None], X[:, None, :]], -1).sum(axis=(1, 2))


def queens(X):
    rows = np.arange(X.shape[1])
    return (abs(X[:, :, None] - X[:, None, :]) == abs(rows[:, None] - rows)).sum(axis=(1, 2)) - len(rows)


DESIGN = {
    "pymoo GA, Rastrigin, mutations": partial(pymoo_jobs.reals, "rastrigin", "mutation"),
    "pymoo NSGA-II, ZDT4, mutations": partial(pymoo_jobs.nsga2, "zdt4", "mutation"),
    "DEAP simple, Rastrigin, mutations": partial(deap_jobs.reals, "rastrigin", SIMPLE, "mutate"),
    "pymoo GA, sphere, mutations": partial(pymoo_jobs.reals, "sphere", "mutation"),
    "pymoo GA, Griewank, mutations": partial(pymoo_jobs.reals, "griewank", "mutation"),
    "pymoo GA, Schwefel, mutations": partial(pymoo_jobs.reals, "schwefel", "mutation"),
    "pymoo GA, sphere, with a destructive mutation": partial(pymoo_jobs.destructive, "sphere"),
    "pymoo GA, Griewank, with a destructive mutation": partial(pymoo_jobs.destructive, "griewank"),
    "pymoo GA, Zakharov, crossovers": partial(pymoo_jobs.reals, "zakharov", "crossover"),
    "pymoo GA, max-cut, mutations": partial(pymoo_jobs.bits, uncut_edges, 200),
    "pymoo GA, linear ordering, mutations": partial(pymoo_jobs.orders, backward_flow, 25),
    "pymoo NSGA-II, ZDT2, mutations": partial(pymoo_jobs.nsga2, "zdt2", "mutation"),
    "pymoo NSGA-II, ZDT6, crossovers": partial(pymoo_jobs.nsga2, "zdt6", "crossover"),
    "pymoo MOEA/D, ZDT3, crossovers": partial(pymoo_jobs.moead, "zdt3"),
    "pymoo MOEA/D, ZDT6, crossovers": partial(pymoo_jobs.moead, "zdt6"),
    "pymoo MOEA/D, DTLZ4, crossovers": partial(pymoo_jobs.moead, "dtlz4"),
    "DEAP μ + λ, skewed Rastrigin, mutations": partial(deap_jobs.reals, "rastrigin_skew", PLUS, "mutate"),
    "DEAP simple, cigar, mutations": partial(deap_jobs.reals, "cigar", SIMPLE, "mutate"),
    "DEAP simple, Bohachevsky, crossovers": partial(deap_jobs.reals, "bohachevsky", SIMPLE, "mate", 50),
    "DEAP simple, linear function, mutations": partial(deap_jobs.bits, missing_weight, 200, SIMPLE),
    "DEAP μ + λ, queens, mutations": partial(deap_jobs.orders, queens, 40, PLUS),
    "DEAP μ + λ, a polynomial, mutations": partial(
        deap_jobs.regression, lambda x, y: x**3 + x * y + 2 * y - 1
    ),
    "pymoo GA, Ackley, mutations": partial(pymoo_jobs.reals, "ackley", "mutation"),
    "pymoo GA, Ackley, crossovers": partial(pymoo_jobs.reals, "ackley", "crossover"),
    "pymoo GA, knapsack, mutations": partial(pymoo_jobs.bits, knapsack, 200),
    "pymoo GA, TSP, mutations": partial(pymoo_jobs.orders, tour_length, 40),
    "pymoo NSGA-II, DTLZ3, mutations": partial(pymoo_jobs.nsga2, "dtlz3", "mutation"),
    "pymoo NSGA-II, DTLZ2, crossovers": partial(pymoo_jobs.nsga2, "dtlz2", "crossover"),
    "pymoo MOEA/D, ZDT1, crossovers": partial(pymoo_jobs.moead, "zdt1"),
    "pymoo MOEA/D, DTLZ1, crossovers": partial(pymoo_jobs.moead, "dtlz1"),
    "DEAP simple, Schaffer, mutations": partial(deap_jobs.reals, "schaffer", SIMPLE, "mutate"),
    "DEAP μ + λ, Ackley, mutations": partial(deap_jobs.reals, "ackley", PLUS, "mutate", 15),
    "DEAP μ + λ, Rosenbrock, crossovers": partial(deap_jobs.reals, "rosenbrock", PLUS, "mate"),
    "DEAP μ + λ, 3-SAT, mutations": partial(deap_jobs.bits, false_clauses, 200, PLUS),
    "DEAP simple, QAP, mutations": partial(deap_jobs.orders, assignment, 25, SIMPLE),
    "DEAP μ + λ, symbolic regression, mutations": partial(
        deap_jobs.regression, lambda x, y: x * x * y + np.sin(2 * x) - y * y
    ),
}
HELD_OUT = {
    "pymoo GA, Rosenbrock, mutations": partial(pymoo_jobs.reals, "rosenbrock", "mutation"),
    "pymoo GA, Rastrigin, crossovers": partial(pymoo_jobs.reals, "rastrigin", "crossover"),
    "pymoo GA, 3-SAT, mutations": partial(pymoo_jobs.bits, false_clauses, 200),
    "pymoo GA, QAP, mutations": partial(pymoo_jobs.orders, assignment, 25),
    "pymoo NSGA-II, DTLZ1, mutations": partial(pymoo_jobs.nsga2, "dtlz1", "mutation"),
    "pymoo NSGA-II, ZDT3, crossovers": partial(pymoo_jobs.nsga2, "zdt3", "crossover"),
    "pymoo MOEA/D, ZDT2, crossovers": partial(pymoo_jobs.moead, "zdt2"),
    "pymoo MOEA/D, DTLZ2, crossovers": partial(pymoo_jobs.moead, "dtlz2"),
    "DEAP simple, Griewank, mutations": partial(deap_jobs.reals, "griewank", SIMPLE, "mutate", 100),
    "DEAP μ + λ, scaled Rastrigin, mutations": partial(deap_jobs.reals, "rastrigin_scaled", PLUS, "mutate"),
    "DEAP μ + λ, cigar, crossovers": partial(deap_jobs.reals, "cigar", PLUS, "mate"),
    "DEAP simple, knapsack, mutations": partial(deap_jobs.bits, knapsack, 200, SIMPLE),
    "DEAP μ + λ, TSP, mutations": partial(deap_jobs.orders, tour_length, 40, PLUS),
    "DEAP μ + λ, another regression, mutations": partial(
        deap_jobs.regression, lambda x, y: x * np.sin(y) + y**3 - 2 * x
    ),
}


@cache
def job_called(name):
    return (DESIGN | HELD_OUT)[name]()


def final_cost(name, method, seed):
    """`method` is "adaptive", "uniform", "FRRMAB", or the index of one operator."""

    def choose(adapter, pool):
        if isinstance(method, int):
            return pool[method]
        return adapter(pool, selector=Uniform() if method == "uniform" else None)

    return job_called(name)[1](method if method == "FRRMAB" else choose, seed)
