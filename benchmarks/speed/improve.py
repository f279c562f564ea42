"""The overhead of `improve` for each iteration. Run: python -m benchmarks.speed.improve"""

from collections.abc import Iterator
from functools import partial

import numpy as np
from alns import ALNS
from alns.accept import SimulatedAnnealing
from alns.select import RouletteWheel
from alns.stop import MaxIterations, MaxRuntime

from benchmarks.timing import Row, compare
from ea import improve

N_MOVES, ITERATIONS, SECONDS = 4, 20_000, 0.5
COSTS = np.random.default_rng(0).exponential(size=4093).tolist()


class State:
    """A solution that costs almost nothing to change or to evaluate."""

    def __init__(self, place):
        self.place = place

    def objective(self):
        return COSTS[self.place]


def new_move(stride, takes_intensity=False):
    turn = 0

    def move(state, rng):
        nonlocal turn
        turn += stride
        return State(turn % len(COSTS))

    def graded(state, rng, intensity):
        nonlocal turn
        turn += stride
        return State(turn % len(COSTS))

    return graded if takes_intensity else move


def ours(limit, takes_intensity=False):
    moves = [new_move(k + 1, takes_intensity) for k in range(N_MOVES)]
    return improve(State(0), State.objective, moves, seed=1, **limit).nfev


def theirs(new_stop):
    search = ALNS(np.random.default_rng(1))
    for k in range(N_MOVES):
        search.add_destroy_operator(new_move(k + 1), f"move {k}")
    search.add_repair_operator(lambda state, rng: state)
    select, accept = RouletteWheel([5, 2, 1, 0.5], 0.8, N_MOVES, 1), SimulatedAnnealing(1, 0.01, 0.9997)
    return len(search.iterate(State(0), select, accept, new_stop()).statistics.objectives)


def rows() -> Iterator[Row]:
    peer = "ALNS with `RouletteWheel`"
    counted = partial(theirs, partial(MaxIterations, ITERATIONS))
    timed = partial(theirs, partial(MaxRuntime, SECONDS))
    yield compare("An iteration, with `budget`", partial(ours, {"budget": ITERATIONS}), peer, counted, 3)
    yield compare("The same, with `time_limit`", partial(ours, {"time_limit": SECONDS}), peer, timed, 3)
    yield compare(
        "The same, adapting intensities", partial(ours, {"time_limit": SECONDS}, True), peer, timed, 3
    )


if __name__ == "__main__":
    for row in rows():
        print(row, flush=True)
