"""`angle=guided` beside the other angles, under `preset=compass`.

    python -m benchmarks.quality.angles FOLDER

FOLDER holds the public CNF files. The problems are those of its files and of CEC2005's functions in 10-D that
no angle was tuned on. Each run has 10,000 evaluations. On each problem, the settings are ranked by the
geometric mean of their results over ten seeds. Intervals are 95%, by a bootstrap over the seeds.
"""

import sys
from pathlib import Path

import numpy as np
from scipy import stats

from aoslab.configuration import compose
from aoslab.experiment import build
from benchmarks.quality.auto import TUNED_ON
from benchmarks.quality.bootstrap import bootstrap
from ea.real import cec2005
from sat import read
from sat.problem import SatProblem

SEEDS = range(101, 111)
SCHEDULES = ("always_moving", "angle_increase", "angle_decrease", "linear_increase", "linear_decrease")
STAGNATION_ALONE = (
    "angle=guided angle.patience=300 angle.short_patience=300"  # its best on the tuning problems
)
SETTINGS = [
    "angle=guided",
    STAGNATION_ALONE,
    *(f"angle={name}" for name in (*SCHEDULES, "reactive")),
    *(f"angle.theta={theta}" for theta in ("0", "pi/4", "pi/2")),
    "selector=uniform",
]


def log_results(setting, problem):
    """For each seed, log₁₀ of 1 + the false clauses, or of the error."""
    is_formula = isinstance(problem, SatProblem)
    words = ["preset=compass", f"problem={'random_sat' if is_formula else 'cec2005'}", *setting.split()]
    config = compose(words + ["observer=none"] * ("guided" not in setting))
    costs = np.array([build(config, problem).evolve(seed).fun for seed in SEEDS])
    return np.log10(1 + costs if is_formula else np.maximum(costs - problem.optimum, 1e-8))


def with_interval(statistic, results):
    figures = zip(*bootstrap(statistic, results), strict=True)
    return [f"{value:.2f} ({low:.2f} to {high:.2f})" for value, low, high in figures]


def mean_ranks(results):
    return stats.rankdata(results.mean(axis=2), axis=0).mean(axis=1)


def main(folder):
    paths = [path for path in sorted(Path(folder).glob("*.cnf")) if path.stem not in {*TUNED_ON, "truncated"}]
    formulas = [SatProblem(read(path)) for path in paths]
    functions = [cec2005(number) for number in range(1, 26) if f"F{number}" not in TUNED_ON]
    results = np.array([[log_results(setting, one) for one in formulas + functions] for setting in SETTINGS])
    parts = results, results[:, : len(formulas)], results[:, len(formulas) :]
    print(f"| Setting | Mean rank | On {len(formulas)} formulas | On {len(functions)} functions |")
    print("|---" * 4 + "|")
    for row in zip(SETTINGS, *(with_interval(mean_ranks, part) for part in parts), strict=True):
        print("|", " | ".join(row), "|")
    for name, part in zip(("all", "formulas", "functions"), parts, strict=True):
        (ratio,) = with_interval(lambda some: [10 ** (some[0] - some[1]).mean()], part)
        print(f"guided's result over that of stagnation alone, {name}: {ratio}")


if __name__ == "__main__":
    main(sys.argv[1])
