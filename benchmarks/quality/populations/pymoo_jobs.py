"""Jobs in pymoo. Each is `(pool, run)`, and `run(choose, seed)` gives a final cost.

`choose(adapter, pool)` makes the operator that the run uses.
"""

import numpy as np
from pymoo.algorithms.moo.moead import MOEAD
from pymoo.algorithms.moo.nsga2 import NSGA2
from pymoo.algorithms.soo.nonconvex.ga import GA
from pymoo.core.mutation import Mutation
from pymoo.core.problem import Problem
from pymoo.indicators.igd import IGD
from pymoo.operators.crossover.dex import DEX
from pymoo.operators.crossover.ox import OrderCrossover
from pymoo.operators.crossover.pcx import PCX
from pymoo.operators.crossover.sbx import SBX
from pymoo.operators.crossover.ux import UX
from pymoo.operators.mutation.bitflip import BitflipMutation
from pymoo.operators.mutation.inversion import InversionMutation
from pymoo.operators.mutation.pm import PM
from pymoo.operators.sampling.rnd import BinaryRandomSampling, PermutationRandomSampling
from pymoo.optimize import minimize
from pymoo.problems import get_problem
from pymoo.util.ref_dirs import get_reference_directions

from aos import Controller, Frrmab
from aos.adapters.pymoo import AdaptiveCrossover, AdaptiveMutation

ADAPTERS = {"mutation": AdaptiveMutation, "crossover": AdaptiveCrossover}


def mutations():
    return [PM(eta=eta, prob=1.0) for eta in (2, 20, 200, 2000)]


def crossovers():
    return [SBX(eta=2, prob=1.0), SBX(eta=20, prob=1.0), PCX(prob=1.0), DEX(CR=0.1), DEX(CR=0.9)]


class Reordering(Mutation):
    """Swaps two items, moves one, or shuffles those between two places."""

    def __init__(self, how):
        super().__init__()
        self.label = how

    def _do(self, problem, X, random_state, **kwargs):
        X = X.copy()
        for x, (a, b) in zip(X, np.sort(random_state.integers(problem.n_var, size=(len(X), 2))), strict=True):
            if self.label == "swap":
                x[[a, b]] = x[[b, a]]
            else:
                x[a : b + 1] = (
                    np.roll(x[a : b + 1], 1)
                    if self.label == "move"
                    else random_state.permutation(x[a : b + 1])
                )
        return X


class Function(Problem):
    def __init__(self, n_var, cost):
        super().__init__(n_var=n_var, xl=0, xu=n_var - 1)
        self.cost = cost

    def _evaluate(self, X, out, *args, **kwargs):
        out["F"] = self.cost(X)


def _job(problem, new_algorithm, role, pool, evaluations, score):
    def run(choose, seed):
        algorithm = new_algorithm(**{role: choose(ADAPTERS[role], pool)})
        return score(minimize(problem, algorithm, ("n_eval", evaluations), seed=seed).F)

    return pool, run


class Scatter(Mutation):
    def _do(self, problem, X, random_state, **kwargs):
        return random_state.uniform(problem.xl, problem.xu, X.shape)


def destructive(name):
    return reals(name, "mutation", pool=[PM(), Scatter()])


def reals(name, role, n_var=15, pool=None):
    """The logarithm of the error."""
    pool = pool or (mutations() if role == "mutation" else crossovers())
    problem = get_problem(name, n_var=n_var)
    return _job(problem, lambda **part: GA(40, **part), role, pool, 4000, lambda F: np.log10(F[0] + 1e-12))


def bits(cost, n_var):
    pool = [BitflipMutation(prob_var=flips / n_var) for flips in (0.25, 1, 4, 16)]

    def new_algorithm(**part):
        return GA(40, BinaryRandomSampling(), crossover=UX(prob=0.5), **part)

    return _job(Function(n_var, cost), new_algorithm, "mutation", pool, 3000, np.min)


def orders(cost, n_var):
    pool = [InversionMutation(), *map(Reordering, ("swap", "move", "shuffle"))]

    def new_algorithm(**part):
        return GA(30, PermutationRandomSampling(), crossover=OrderCrossover(prob=0.2), **part)

    return _job(Function(n_var, cost), new_algorithm, "mutation", pool, 3000, np.min)


def _log_distance_to_front(problem):
    directions = [get_reference_directions("das-dennis", 3, n_partitions=15)] * (problem.n_obj == 3)
    indicator = IGD(problem.pareto_front(*directions))
    return lambda F: np.log10(indicator(F))


def nsga2(name, role):
    problem, pool = get_problem(name), mutations() if role == "mutation" else crossovers()
    return _job(problem, lambda **part: NSGA2(40, **part), role, pool, 4000, _log_distance_to_front(problem))


class WithFrrmab(MOEAD):
    """MOEA/D with FRRMAB as Li et al. (2014) reward it: by the subproblems' rates of improvement."""

    def _replace(self, k, off):
        near = self.neighbors[k]
        weights = {"weights": self.ref_dirs[near], "ideal_point": self.ideal}
        old, new = (
            self.decomposition.do(F, **weights).ravel() for F in (self.pop[near].get("F"), off.F[None])
        )
        self.mating.crossover.tell(np.maximum((old - new) / np.maximum(old, 1e-300), 0).sum())
        super()._replace(k, off)


class ByFrrmab:
    """Stands in for a crossover. Its window is half the population, and C is 5, as in the paper."""

    n_parents, n_offsprings = 3, 2

    def __init__(self, pool, seed):
        self.controller = Controller(pool, selector=Frrmab(c=5, window=18), seed=seed)

    def __call__(self, problem, matings, **context):
        self.last = self.controller.ask()
        return self.last(problem, matings[:, : self.last.n_parents], **context)

    def tell(self, reward):
        self.controller.tell(self.last, reward)


def moead(name):
    problem, pool = get_problem(name), crossovers()
    directions = get_reference_directions(
        "das-dennis", problem.n_obj, n_partitions=35 if problem.n_obj == 2 else 7
    )
    score = _log_distance_to_front(problem)

    def run(choose, seed):
        if choose == "FRRMAB":
            algorithm = WithFrrmab(directions, 10, crossover=ByFrrmab(pool, seed))
        else:
            algorithm = MOEAD(directions, 10, crossover=choose(AdaptiveCrossover, pool))
        return score(minimize(problem, algorithm, ("n_eval", 2000), seed=seed).F)

    return pool, run
