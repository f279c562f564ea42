"""The controller as ALNS's selection scheme, on a knapsack. Needs: pip install 'aoslab[alns]'"""

from dataclasses import dataclass

import numpy as np
from alns import ALNS
from alns.accept import HillClimbing
from alns.stop import MaxIterations

from aos.adapters.alns import AdaptiveScheme

rng = np.random.default_rng(1)
WEIGHTS = rng.uniform(1, 50, 100)
VALUES = WEIGHTS + rng.uniform(0, 30, 100)
CAPACITY = WEIGHTS.sum() / 3


@dataclass
class Knapsack:
    taken: np.ndarray

    def objective(self):
        return -VALUES[self.taken].sum()


def drop_some(state, rng):
    return Knapsack(state.taken & (rng.random(100) > scheme.intensity))  # a share that adapts


def drop_half(state, rng):
    return Knapsack(state.taken & (rng.random(100) > 0.5))


def fill(state, order):
    free = order[~state.taken[order]]
    state.taken[free[WEIGHTS[free].cumsum() <= CAPACITY - WEIGHTS[state.taken].sum()]] = True
    return state


def fill_at_random(state, rng):
    return fill(state, rng.permutation(100))


def fill_greedily(state, rng):
    return fill(state, np.argsort(WEIGHTS / VALUES * rng.uniform(0.8, 1.2, 100)))


alns = ALNS(rng)
for destroy in (drop_some, drop_half):
    alns.add_destroy_operator(destroy)
for repair in (fill_at_random, fill_greedily):
    alns.add_repair_operator(repair)

# drop_half is never followed by fill_at_random.
scheme = AdaptiveScheme.from_alns(alns, op_coupling=[[True, True], [False, True]])
result = alns.iterate(Knapsack(np.zeros(100, dtype=bool)), scheme, HillClimbing(), MaxIterations(500))

print(f"Value packed: {-result.best_state.objective():.1f}")
print(scheme.summary())
