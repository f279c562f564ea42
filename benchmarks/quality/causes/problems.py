"""For each kind of individual, an easy problem that is large and a rugged one that is small."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

BOUND = 5.0


@dataclass
class Problem:
    """`error` is 0 at the optimum of a real problem. A run's log has the error plus `offset`."""

    kind: str
    size: int
    error: Callable
    offset: float = 0.0

    def sample(self, rng):
        if self.kind == "reals":
            return rng.uniform(-BOUND, BOUND, self.size)
        return rng.integers(2, size=self.size) if self.kind == "bits" else rng.permutation(self.size)


def _reals(rng, size, function):
    optimum = rng.uniform(-3, 3, size)
    return Problem("reals", size, lambda x: function(x - optimum), rng.choice([0.0, -330.0, 1000.0]))


def _ellipsoid(z):
    return (z * z) @ np.logspace(0, 3, len(z))


def _rosenbrock(z):
    z = z + 1
    return (100 * (z[1:] - z[:-1] ** 2) ** 2 + (1 - z[:-1]) ** 2).sum()


def _rastrigin(z):
    return (z * z + 10 - 10 * np.cos(2 * np.pi * z)).sum()


def _ackley(z):
    z = 6 * z
    return 20 + np.e - 20 * np.exp(-0.2 * np.sqrt((z * z).mean())) - np.exp(np.cos(2 * np.pi * z).mean())


def _linear(rng, size):
    weights = rng.uniform(1, 10, size)
    return Problem("bits", size, lambda x: weights @ (1 - x))


def _clauses(rng, size):
    variables, signs = rng.integers(size, size=(6 * size, 3)), rng.integers(2, size=(6 * size, 3))
    return Problem("bits", size, lambda x: (x[variables] != signs).all(axis=1).sum())


def _cut(rng, size):
    ends, weights = rng.integers(size, size=(2, 5 * size)), rng.random(5 * size)
    return Problem("bits", size, lambda x: weights @ (x[ends[0]] == x[ends[1]]))


def _distances(rng, size):
    places = rng.random((size, 2))
    return np.hypot(*(places[:, None] - places).T)


def _tour(rng, size):
    distances = _distances(rng, size)
    return Problem("permutations", size, lambda x: distances[x[1:], x[:-1]].sum() + distances[x[0], x[-1]])


def _assignment(rng, size):
    distances, flows = _distances(rng, size), rng.random((size, size)) ** 4
    return Problem("permutations", size, lambda x: (distances[x][:, x] * flows).sum())


def new_problem(kind, is_rugged, seed, scale=1.0):
    """Seeds take turns at two problems. `scale` shrinks them, for an optimiser that is slow."""
    rng = np.random.default_rng([seed, is_rugged])
    makers = {
        ("reals", False): [(_reals, 20, _ellipsoid), (_reals, 15, _rosenbrock)],
        ("reals", True): [(_reals, 10, _rastrigin), (_reals, 8, _ackley)],
        ("bits", False): [(_linear, 1500), (_cut, 1000)],
        ("bits", True): [(_clauses, 50), (_cut, 60)],
        ("permutations", False): [(_tour, 120), (_assignment, 80)],
        ("permutations", True): [(_tour, 20), (_assignment, 16)],
    }
    make, size, *function = makers[kind, is_rugged][seed % 2]
    return make(rng, round(size * scale), *function)
