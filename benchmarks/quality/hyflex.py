"""`improve` against the hyper-heuristics of HyFlex, at equal CPU time.

Run: python -m benchmarks.quality.hyflex CLASS_PATH [--seconds 4] [--seeds 5] [--sample] [--rivals AdapHH]

The class path must hold HyFlex's nine domains, and the classes `GIHH` (AdapHH), `FairShareILS` and `ILS_conf`
(TS-ILS). docs/improve.md says whose they are. None of them is part of this project.
"""

import argparse
import json
from pathlib import Path

import pandas as pd
from joblib import Parallel, delayed
from scipy.stats import binomtest

from benchmarks.quality import hyflex_bridge as hyflex

HELD_OUT = {
    "SAT": (4, 7),
    "Bin packing": (11, 3),
    "Rostering": (9, 8),
    "Flow shop": (11, 6),
    "TSP": (3, 5),
    "VRP": (9, 3),
    "QAP": (2, 8),
    "Knapsack": (4, 8),
    "Max-cut": (4, 8),
}
"""The numbers of the instances. None of them was run while `improve` was designed."""
COMPETITION = list(HELD_OUT)[:6]


def wins(costs):
    """The share of runs that `improve` wins against each rival with the same seed. A tie counts as half."""
    cells = {}
    for rival in costs.columns.drop("improve"):
        won, lost = (costs["improve"] < costs[rival]).sum(), (costs["improve"] > costs[rival]).sum()
        text = f"{0.5 + (won - lost) / len(costs) / 2:.0%}"
        is_clear = won + lost and binomtest(int(won), int(won + lost)).pvalue < 0.05
        cells[rival] = f"**{text}**" if is_clear else text
    return cells


def _read(log):
    for line in log.read_text().splitlines() if log.exists() else ():
        run, cost = json.loads(line)
        yield tuple(run), cost


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("class_path")
    parser.add_argument("--seconds", type=float, default=4.0)
    parser.add_argument("--seeds", type=int, default=5)
    parser.add_argument("--sample", action="store_true", help="only the first instance of each domain")
    parser.add_argument("--rivals", nargs="+", default=["uniform", *hyflex.RIVALS])
    parser.add_argument("--log", type=Path, help="a file for each run's cost, from which it resumes")
    options = parser.parse_args()
    runs = [
        (method, domain, instance, seed)
        for domain, instances in HELD_OUT.items()
        for instance in instances[: 1 if options.sample else None]
        for seed in range(1, options.seeds + 1)
        for method in ("improve", *options.rivals)
    ]
    found = dict(_read(options.log)) if options.log else {}
    waiting = [run for run in runs if run not in found]
    tasks = (delayed(hyflex.best_cost)(options.class_path, *run, options.seconds) for run in waiting)
    for run, cost in zip(waiting, Parallel(-1, batch_size=1, return_as="generator")(tasks), strict=True):
        found[run] = cost
        if options.log:
            with options.log.open("a") as log:
                print(json.dumps([run, cost]), file=log)
    costs = pd.Series({run: found[run] for run in runs}).unstack(0)[["improve", *options.rivals]]
    groups = {domain: [domain] for domain in HELD_OUT} | {"The first six": COMPETITION, "All": list(HELD_OUT)}
    print("| Domain |", " | ".join(options.rivals), "|\n|---|" + "---|" * len(options.rivals))
    for name, domains in groups.items():
        print(f"| {name} |", " | ".join(wins(costs.loc[domains]).values()), "|")


if __name__ == "__main__":
    main()
