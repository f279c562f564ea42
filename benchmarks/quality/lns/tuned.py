"""`improve` against the set-up of each of ALNS's examples, with the same moves and as many iterations.

Run: python -m benchmarks.quality.lns.tuned FOLDER [--seeds 50]
"""

import argparse
from pathlib import Path

import numpy as np
from alns.accept import HillClimbing, RecordToRecordTravel, SimulatedAnnealing
from alns.select import AlphaUCB, RouletteWheel, SegmentedRouletteWheel
from alns.stop import MaxIterations
from joblib import Parallel, delayed

from benchmarks.quality.bootstrap import paired_difference
from benchmarks.quality.lns import cutting
from benchmarks.quality.lns.instances import load, new_alns
from benchmarks.quality.lns.sequences import Solution, seed_kernels
from ea import improve

# Each example's kinds of removal, their size, its repair and its iterations. The TSP's runs for a minute.
MOVES = {
    "TSP": (["random", "adjacent", "worst"], 13, "greedy", 10_000),
    "CVRP": (["strings"], 12, "greedy", 3_000),
    "Flow shop": (["random", "adjacent"], 2, "greedy", 8_000),
    "RCPSP": (["mobile", "light", "adjacent"], 18, "random", 5_000),
}


def scheme_and_acceptance(name, first_cost, iterations):
    if name == "TSP":
        return RouletteWheel([3, 2, 1, 0.5], 0.8, 3, 1), HillClimbing()
    if name == "CVRP":
        return RouletteWheel([25, 5, 1, 0], 0.8, 1, 1), RecordToRecordTravel.autofit(
            first_cost, 0.02, 0, iterations
        )
    if name == "Flow shop":
        return AlphaUCB([5, 2, 1, 0.5], 0.05, 2, 1), SimulatedAnnealing.autofit(
            first_cost, 0.05, 0.5, iterations
        )
    return SegmentedRouletteWheel([25, 5, 1, 0], 0.9, 100, 3, 1), HillClimbing()


def theirs(problem, name, seed):
    removals, size, repair, iterations = MOVES[name]
    search = new_alns(problem, [(removal, size) for removal in removals], [repair], seed)
    parts = scheme_and_acceptance(name, problem.start.cost, iterations)
    return search.iterate(problem.start, *parts, MaxIterations(iterations)).best_state.cost


def ours(problem, name, seed):
    removals, size, repair, iterations = MOVES[name]
    moves = [lambda one, rng, n=n: problem.repair(repair, problem.destroy(n, one, size)) for n in removals]
    seed_kernels(seed)
    return improve(problem.start, Solution.objective, moves, budget=iterations + 1, seed=seed).fun


def gaps(folder, name, seed):
    if name not in MOVES:
        return cutting.gaps(folder, seed)
    problem = load(folder, name)
    return [problem.gap(run(problem, name, seed)) for run in (ours, theirs)]


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path, help="examples/data in ALNS's repository")
    parser.add_argument("--seeds", type=int, default=50)
    options = parser.parse_args()
    print("| Problem | `improve` | The example's set-up | Difference |\n|---|---|---|---|")
    for name in (*MOVES, "Cutting stock"):
        own, tuned = np.array(
            Parallel(-1)(delayed(gaps)(options.folder, name, seed) for seed in range(options.seeds))
        ).T
        print(
            f"| {name} | {own.mean():.2f} | {tuned.mean():.2f} | {paired_difference(tuned - own)} |",
            flush=True,
        )


if __name__ == "__main__":
    main()
