"""Twelve loops. The default selector's constants were chosen on `TUNING`, and never on `HELD_OUT`.

Every pool has a timid move (small changes or none), a useless one and a dear one.
"""

import numpy as np

from benchmarks.loops import moves as m
from benchmarks.loops import objectives as o
from benchmarks.loops.search import Loop, Move

ANYWHERE = 10_000
NO_INSTANCE = np.zeros((1, 1))


def _distances(points):
    return np.linalg.norm(points[:, None] - points, axis=2)


def _cities(rng):
    return _distances(rng.random((100, 2))), rng.permutation(100)


def _deliveries(rng, customers=100, trucks=8):
    points = np.vstack([np.full((trucks, 2), 0.5), rng.random((customers, 2))])
    demands = rng.uniform(1, 9, customers)
    demands = np.r_[np.zeros(trucks), demands * 0.9 * trucks / demands.sum()]
    return np.column_stack([_distances(points), demands]), 1 + rng.permutation(len(points) - 1)


def _flow_shop(rng):
    return rng.integers(1, 100, (41, 8)).astype(float), rng.permutation(40)


def _due_jobs(rng, n=100):
    durations = rng.integers(1, 101, n)
    due = rng.uniform(0.2, 0.8, n) * durations.sum()
    return np.array([durations, due.round(), rng.integers(1, 11, n)]), rng.permutation(n)


def _facilities(rng, n=36):
    flows = np.triu(rng.integers(1, 10, (n, n)) * (rng.random((n, n)) < 0.3), 1)
    return np.vstack([flows + flows.T, _distances(rng.random((n, 2)))]), rng.permutation(n)


def _graph(rng, n=120, n_edges=600):
    ends = rng.integers(n, size=n_edges)
    return np.array([ends, (ends + rng.integers(1, n, n_edges)) % n], dtype=float), rng.integers(4, size=n)


def _parcels(rng, n=120, bins=40):
    sizes = rng.uniform(20, 100, n)
    return np.array([sizes * bins / sizes.sum(), np.zeros(n)]), rng.integers(bins, size=n)


def _goods(rng, n=150):
    uses = rng.random((5, n))
    values = uses.mean(axis=0) + 0.5 * rng.random(n)
    return np.vstack([values, uses / (0.4 * uses.sum(axis=1, keepdims=True))]), np.zeros(n, dtype=int)


def _ordering_moves(*others):
    return [
        Move("swap", m.swap, ANYWHERE),
        Move("insert", m.insert, ANYWHERE),
        Move("reverse", m.reverse, ANYWHERE),
        Move("swap neighbours", m.swap, 1),
        Move("scramble", m.scramble, 10),
        *others,
    ]


def _flips(*counts):
    return [*(Move(f"flip {k}", m.flip, k) for k in counts), Move("best of 30 flips", m.flip, 1, tries=30)]


def _steps(*sigmas):
    dear = Move("best of 20 steps", m.gaussian_step, 0.01, tries=20)
    return [*(Move(f"step {sigma:g}", m.gaussian_step, sigma) for sigma in sigmas), dear]


def _labelling_moves(n_labels, *others):
    return [
        Move("relabel", m.relabel, n_labels),
        Move("exchange", m.swap, ANYWHERE),
        Move("rename", m.rename_labels, n_labels),
        Move("scramble", m.scramble, 10),
        *others,
    ]


_TOUR_MOVES = _ordering_moves(
    Move("join near", m.join_near, 20), Move("best of 100 reversals", m.reverse, ANYWHERE, tries=100)
)
_COLOUR_MOVES = _labelling_moves(
    4, Move("recolour a conflict", m.recolour_conflict, 4), Move("best of 30", m.relabel, 4, tries=30)
)
_ROUTE_MOVES = [
    *(Move(f"rebuild {k} at random", m.rebuild_random, k, work=k) for k in (1, 4, 12, 100)),
    *(Move(f"rebuild {k} near", m.rebuild_near, k, work=2 * k) for k in (4, 12)),
    Move("swap neighbours", m.swap, 1),
    Move("scramble", m.scramble, 10),
]
_INSERTIONS = Move("best of 30 insertions", m.insert, ANYWHERE, tries=30)
_SWAPS = Move("best of 30 swaps", m.swap, ANYWHERE, tries=30)

TUNING = [
    Loop("Travelling salesman", _cities, o.tour_length, _TOUR_MOVES, 12_000, (0.1, 0.005)),
    Loop("Flow shop", _flow_shop, o.makespan, _ordering_moves(_INSERTIONS), 4_000, (3.0, 3.0)),
    Loop("Graph colouring", _graph, o.conflicts, _COLOUR_MOVES, 6_000, (0.5, 0.1)),
    Loop(
        "Knapsack",
        _goods,
        o.value_left_out,
        [*_flips(0, 1, 2, 20), Move("exchange", m.swap, ANYWHERE)],
        8_000,
        (0.1, 0.005),
    ),
    Loop(
        "OneMax from zeros",
        lambda rng: (NO_INSTANCE, np.zeros(600, dtype=int)),
        o.zeros,
        _flips(0, 1, 3, 5, 20, 600),
        1_500,
        best_move_changes=True,
    ),
    Loop(
        "Step sizes, ellipsoid",
        lambda rng: (NO_INSTANCE, rng.uniform(-5, 5, 10)),
        o.ellipsoid,
        _steps(100, 1, 0.1, 0.01, 1e-3, 1e-4, 1e-5, 1e-6, 1e-7, 1e-12),
        1_500,
        best_move_changes=True,
        logarithmic=True,
    ),
]

HELD_OUT = [
    Loop("Vehicle routing", _deliveries, o.route_length, _ROUTE_MOVES, 20_000, (0.05, 0.005)),
    Loop("Weighted tardiness", _due_jobs, o.weighted_tardiness, _ordering_moves(_INSERTIONS), 5_000),
    Loop(
        "Quadratic assignment", _facilities, o.flow_times_distance, _ordering_moves(_SWAPS), 8_000, (3.0, 0.2)
    ),
    Loop("Bin packing", _parcels, o.overflow, _labelling_moves(40, _SWAPS), 10_000, (0.005, 0.0005)),
    Loop(
        "LeadingOnes",
        lambda rng: (NO_INSTANCE, rng.integers(2, size=150)),
        o.bits_after_leading_ones,
        _flips(0, 1, 3, 10, 30, 150),
        6_000,
        best_move_changes=True,
    ),
    Loop(
        "Step sizes, ridge",
        lambda rng: (NO_INSTANCE, rng.uniform(-100, 100, 15)),
        o.ridge,
        _steps(1e3, 10, 2, 0.4, 0.08, 0.016, 3e-3, 6e-4, 1e-9),
        5_000,
        best_move_changes=True,
        logarithmic=True,
    ),
]
