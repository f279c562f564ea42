"""`preset=auto` on formulas, beside uniform choice, the paper's bandit and the best single crossover.

    python -m benchmarks.quality.auto FOLDER     the CNF files of a folder

Every run has 10,000 evaluations. The preset was tuned on seeds below 100, and on the problems in `TUNED_ON`
and generated formulas.
"""

import sys
from pathlib import Path

import numpy as np

import aos
from aoslab.configuration.composition import compose
from aoslab.experiment import build
from benchmarks.quality.bootstrap import bootstrap
from ea import ReplaceOldest, evolve
from sat import read
from sat.crossovers import crossovers
from sat.problem import SatProblem

SEEDS = range(101, 121)
TUNED_ON = {
    *("f600", "uf250-01", "flat200-19", "bw_large.a", "par8-1", "2bitadd_11", "ssa7552-038"),
    *("F2", "F6", "F9", "F10", "F13", "F15", "F21"),
}
SETTINGS = {
    "auto": ["preset=auto"],
    "auto, uniform choice": ["preset=auto", "selector=uniform"],
    "uniform choice": ["preset=compass", "selector=uniform"],
    "bandit at π/4": ["preset=compass", "selector=dmab"],
}


def errors(problems, run, seeds=SEEDS):
    """A row for each problem, and a column for each seed."""
    return np.array([[run(problem, seed).fun for seed in seeds] for problem in problems])


def of_setting(problems, overrides):
    config = compose([*overrides, "observer=none", "budget=10000"])
    return errors(problems, lambda problem, seed: build(config, problem).evolve(seed))


def of_operator(problems, operator, seeds=SEEDS):
    def run(problem, seed):
        controller = aos.Controller([operator], selector=aos.Uniform())
        return evolve(problem, controller, budget=10_000, seed=seed, target=0, replacement=ReplaceOldest())

    return errors(problems, run, seeds)


def geometric_mean(costs):
    return np.exp(np.log1p(costs).mean())


def interval(statistic, tables):
    """A 95% bootstrap interval over the seeds."""
    value, low, high = bootstrap(statistic, tables, seed=1)
    return f"{value:.2f} ({low:.2f} to {high:.2f})"


def main(folder):
    paths = [path for path in sorted(Path(folder).glob("*.cnf")) if path.stem != "truncated"]
    problems = [SatProblem(read(path)) for path in paths]
    tables = {name: of_setting(problems, overrides) for name, overrides in SETTINGS.items()}
    best = min(crossovers(), key=lambda operator: geometric_mean(of_operator(problems, operator, [100])))
    tables[f"{best.label} alone"] = of_operator(problems, best)
    fresh = [path.stem not in TUNED_ON for path in paths]
    print(f"| Setting | 1 + false, {len(paths)} files | auto over it | On {sum(fresh)} not tuned on |")
    for name, table in tables.items():
        pair = np.array([tables["auto"], table])
        ratios = [
            interval(lambda t: geometric_mean(t[0]) / geometric_mean(t[1]), p) for p in (pair, pair[:, fresh])
        ]
        print(f"| {name} | {interval(geometric_mean, table)} | {' | '.join(ratios)} |")
    print(
        {path.stem: [round(t[k].mean(), 1).item() for t in tables.values()] for k, path in enumerate(paths)}
    )


if __name__ == "__main__":
    main(sys.argv[1])
