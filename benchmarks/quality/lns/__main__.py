"""Run: python -m benchmarks.quality.lns FOLDER [--seconds 0.25] [--seeds 50]"""

import argparse
from pathlib import Path

import numpy as np
from joblib import Parallel, delayed

from benchmarks.quality.bootstrap import paired_difference
from benchmarks.quality.lns.instances import INSTANCES, load
from benchmarks.quality.lns.schemes import best_cost

SLACK = {"TSP": 0.02, "CVRP": 0.02, "Flow shop": 0.005, "RCPSP": 0.0}
"""How far above the best a candidate may be at the start, and still be accepted."""
RIVALS = {
    "random": "Random choice",
    "equal work": "Random, with equal time for each pair",
    "roulette": "`RouletteWheel`",
    "α-UCB": "`AlphaUCB`",
    "fixed mix": "The best fixed mix",
    "with intensity": "Ours, with `intensity` in place of the sizes",
}

parser = argparse.ArgumentParser(description="The ALNS adapter against other schemes, on large pools.")
parser.add_argument("folder", type=Path, help="examples/data in ALNS's repository")
parser.add_argument("--seconds", type=float, default=0.25)
parser.add_argument("--seeds", type=int, default=50)
options = parser.parse_args()


def gap(folder, name, method, seconds, seed):
    problem = load(folder, name)
    return problem.gap(best_cost(problem, method, seconds, SLACK[name], seed))


def gaps(name, methods, seeds):
    """A row for each method. They take turns, so that a change in the machine's speed meets all alike."""
    runs = (
        delayed(gap)(options.folder, name, one, options.seconds, seed) for seed in seeds for one in methods
    )
    return np.reshape(Parallel(-1)(runs), (len(seeds), len(methods))).T


def best_fixed_mix(name):
    """For the size, the repair and the removal in turn: the best single level, or all. On other seeds."""
    problem = load(options.folder, name)
    mix = np.ones((len(problem.removals), len(problem.sizes), len(problem.repairs)), bool)
    for axis in (1, 2, 0):
        candidates = [
            mix,
            *(mix & (np.indices(mix.shape)[axis] == level) for level in range(mix.shape[axis])),
        ]
        masks = [one.reshape(-1, mix.shape[2]) for one in candidates]
        mix = candidates[gaps(name, masks, range(1000, 1000 + options.seeds // 5)).mean(axis=1).argmin()]
    return mix.reshape(-1, mix.shape[2])


results = []
for name in INSTANCES:
    methods = [best_fixed_mix(name) if rival == "fixed mix" else rival for rival in RIVALS]
    results.append(gaps(name, ["adaptive", *methods], range(options.seeds)))
own, *others = np.swapaxes([*results, np.mean(results, axis=0)], 0, 1)
print("| Scheme |", " | ".join([*INSTANCES, "Mean"]), "|\n|---|" + "---|" * len(own))
print('| Ours, with `costs="seconds"` |', " | ".join(f"{one.mean():.2f}" for one in own), "|")
for title, other in zip(RIVALS.values(), others, strict=True):
    print(f"| {title} |", " | ".join(map(paired_difference, other - own)), "|")
