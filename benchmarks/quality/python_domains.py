"""`improve` against itself under uniform choice, on four domains written in Python.

Run: python -m benchmarks.quality.python_domains [--seconds 1] [--seeds 60]
"""

import argparse
import runpy
from pathlib import Path

import numpy as np
from joblib import Parallel, delayed

from aos import Uniform
from benchmarks.quality.bootstrap import paired_difference
from ea import improve

EXAMPLES = Path(__file__).parents[2] / "examples"


def tours(n=150):
    """The local search that is needed, a full 2-opt, takes a hundred times as long as the shallow one."""
    points = np.random.default_rng(1).random((n, 2))
    distances = np.hypot(*(points[:, None] - points).T)

    def length(tour):
        return distances[tour, np.roll(tour, -1)].sum()

    def double_bridge(tour, rng):
        a, b, c = np.sort(rng.choice(np.arange(1, n), 3, replace=False))
        return np.concatenate([tour[:a], tour[b:c], tour[a:b], tour[c:]])

    def shuffle_stretch(tour, rng, intensity):
        tour, size = np.roll(tour, rng.integers(n)), 4 + int(intensity * n / 3)
        return np.concatenate([rng.permutation(tour[:size]), tour[size:]])

    def swap_neighbours(tour, rng):
        before, after, beyond = (np.roll(tour, shift) for shift in (1, -1, -2))
        change = distances[before, after] + distances[tour, beyond] - distances[before, tour]
        change -= distances[after, beyond]
        if change[k := change.argmin()] < -1e-12:
            tour = tour.copy()
            tour[[k, (k + 1) % n]] = tour[[(k + 1) % n, k]]
        return tour

    def two_opt(tour, rng):
        while True:
            after = np.roll(tour, -1)
            edges = distances[tour, after]
            change = np.triu(
                distances[tour][:, tour] + distances[after][:, after] - edges - edges[:, None], 2
            )
            a, b = divmod(change.argmin(), n)
            if change[a, b] > -1e-12:
                return tour
            tour = np.concatenate([tour[: a + 1], tour[b:a:-1], tour[b + 1 :]])

    return {
        "start": np.arange(n),
        "objective": length,
        "perturbations": [double_bridge, shuffle_stretch],
        "local_searches": [swap_neighbours, two_opt],
    }


def colouring(n=150, colours=8):
    """The conflicts of a random graph that has too few colours, which is a landscape of plateaus."""
    edges = np.triu(np.random.default_rng(1).random((n, n)) < 0.25, 1)
    ends, neighbours = np.nonzero(edges), [np.flatnonzero(row) for row in edges | edges.T]

    def conflicts(colour):
        return np.count_nonzero(colour[ends[0]] == colour[ends[1]])

    def recolour(colour, vertices, rng):
        colour = colour.copy()
        for vertex in vertices:
            clashes = np.bincount(colour[neighbours[vertex]], minlength=colours)
            colour[vertex] = (clashes + rng.random(colours)).argmin()
        return colour

    def repaint(colour, rng, intensity):
        return np.where(rng.random(n) < 0.01 + intensity / 2, rng.integers(colours, size=n), colour)

    def exchange_two_colours(colour, rng):
        (a, b), near = rng.choice(colours, 2, replace=False), neighbours[rng.integers(n)]
        colour = colour.copy()
        colour[near] = np.select([colour[near] == a, colour[near] == b], [b, a], colour[near])
        return colour

    def mend_conflicts(colour, rng):
        clashing = colour[ends[0]] == colour[ends[1]]
        return recolour(colour, rng.permutation(np.union1d(ends[0][clashing], ends[1][clashing])), rng)

    def sweep(colour, rng, intensity):
        return recolour(colour, rng.permutation(n)[: 1 + int(intensity * n)], rng)

    return {
        "start": np.arange(n) % colours,
        "objective": conflicts,
        "perturbations": [repaint, exchange_two_colours],
        "local_searches": [mend_conflicts, sweep],
        "distance": lambda a, b: np.count_nonzero(a != b),
    }


def example(name):
    return lambda: runpy.run_path(str(EXAMPLES / f"{name}.py"))["setup"]()


DOMAINS = {
    "Routing": example("routing"),
    "Flow shop": example("scheduling"),
    "Tours, with a shallow and a deep local search": tours,
    "Graph colouring": colouring,
}


def both_costs(domain, seconds, seed):
    return [improve(**domain(), time_limit=seconds, seed=seed, selector=one).fun for one in (None, Uniform())]


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--seconds", type=float, default=1.0)
    parser.add_argument("--seeds", type=int, default=60)
    options = parser.parse_args()
    print("| Domain | Mean cost | Under uniform choice, % higher |\n|---|---|---|")
    for name, domain in DOMAINS.items():
        runs = (delayed(both_costs)(domain, options.seconds, seed) for seed in range(options.seeds))
        own, uniform = np.array(Parallel(-1)(runs)).T
        print(
            f"| {name} | {own.mean():,.4g} | {paired_difference(100 * (uniform - own) / own.mean())} |",
            flush=True,
        )


if __name__ == "__main__":
    main()
