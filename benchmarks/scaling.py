"""The time of an evaluation at the usual size and at ten times that: `python -m benchmarks.scaling`."""

import time

from aoslab.configuration import compose
from aoslab.experiment import build
from benchmarks.timing import duration

SAT, REAL = "problem=random_sat", "problem=cec2005"
FUNCTION = "problem=function problem.objective=math.fsum problem.bounds=[-5,5]"
SIZES = {
    "Variables and clauses": (SAT, "problem.variables", 500),
    "Clauses alone": (SAT, "problem.clauses", 2125),
    "Population, SAT": (SAT, "population", 30),
    "Population, F9": (REAL, "population", 30),
    "Dimension, a Python function": (FUNCTION, "problem.dimension", 10),
    "Budget, F9": (REAL, "budget", 10_000),
}


def seconds_each(overrides):
    config = compose(["budget=5000", "target=null", *overrides.split()])
    build(config).evolve(1, budget=500)
    setup, started = build(config), time.process_time()
    evaluations = setup.evolve(1).nfev
    return (time.process_time() - started) / evaluations


if __name__ == "__main__":
    print("| Ten times the | From | `preset=auto` | `preset=compass` |\n|---|---|---|---|")
    for name, (problem, key, size) in SIZES.items():
        cells = []
        for preset in ("auto", "compass"):
            usual, large = (seconds_each(f"preset={preset} {problem} {key}={n}") for n in (size, 10 * size))
            cells.append(f"{duration(usual)} → {duration(large)}")
        print(f"| {name} | {size:,} | {' | '.join(cells)} |", flush=True)
