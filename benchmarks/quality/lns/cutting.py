"""Cutting stock: cut the ordered pieces from as few beams as possible. A plan is a list of beams."""

from functools import partial
from itertools import product
from pathlib import Path

import numpy as np
from alns import ALNS
from alns.accept import HillClimbing
from alns.select import RouletteWheel
from alns.stop import MaxIterations

from ea import improve

FILE, OPTIMUM, ITERATIONS = "640.csp", 74, 5_000


class Plan:
    """`loose` holds the pieces that are in no beam."""

    def __init__(self, length, beams, loose=()):
        self.length, self.beams, self.loose = length, beams, list(loose)

    def objective(self):
        return len(self.beams)


def _without_a_quarter(plan, order):
    cut = len(order) // 4
    loose = [piece for place in order[:cut] for piece in plan.beams[place]]
    return Plan(plan.length, [plan.beams[place] for place in sorted(order[cut:])], loose)


def random_beams(plan, rng):
    return _without_a_quarter(plan, rng.permutation(len(plan.beams)).tolist())


def emptiest_beams(plan, rng):
    return _without_a_quarter(plan, np.argsort(list(map(sum, plan.beams)), kind="stable").tolist())


def _filled(plan, pieces, choose):
    beams, room = list(plan.beams), [plan.length - sum(beam) for beam in plan.beams]
    for piece in pieces:
        if fitting := [place for place, left in enumerate(room) if left >= piece]:
            place = choose(fitting, key=room.__getitem__) if choose else fitting[0]
            beams[place], room[place] = (*beams[place], piece), room[place] - piece
        else:
            beams.append((piece,))
            room.append(plan.length - piece)
    return Plan(plan.length, beams)


def first_fit(plan, rng):
    return _filled(plan, rng.permutation(plan.loose).tolist(), None)


def best_fit(plan, rng):
    return _filled(plan, plan.loose, min)


REMOVALS, REPAIRS = (random_beams, emptiest_beams), (first_fit, best_fit)


def _both(removal, repair, plan, rng):
    return repair(removal(plan, rng), rng)


def gaps(folder: Path, seed: int) -> tuple[float, float]:
    """Those of `improve` and of the example's set-up, in per cent."""
    _, length, *orders = map(int, (folder / FILE).read_text().split())
    rng = np.random.default_rng(seed)
    start = first_fit(Plan(length, [], np.repeat(orders[::2], orders[1::2])), rng)
    moves = [partial(_both, *pair) for pair in product(REMOVALS, REPAIRS)]
    own = improve(start, Plan.objective, moves, budget=ITERATIONS + 1, seed=seed, target=OPTIMUM).fun
    search = ALNS(rng)
    for removal, repair in zip(REMOVALS, REPAIRS, strict=True):
        search.add_destroy_operator(removal)
        search.add_repair_operator(repair)
    scheme = RouletteWheel([3, 2, 1, 0.5], 0.8, 2, 2)
    tuned = search.iterate(start, scheme, HillClimbing(), MaxIterations(ITERATIONS)).best_state.objective()
    return 100 * (own / OPTIMUM - 1), 100 * (tuned / OPTIMUM - 1)
