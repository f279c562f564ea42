"""Run: python -m benchmarks.quality.populations [--seeds 20] [--design]"""

import argparse

import numpy as np
from joblib import Parallel, delayed

from benchmarks.quality.bootstrap import paired_difference
from benchmarks.quality.populations.jobs import DESIGN, HELD_OUT, final_cost, job_called

parser = argparse.ArgumentParser(description="The adapters of pymoo and DEAP against uniform choice.")
parser.add_argument("--seeds", type=int, default=20)
parser.add_argument("--design", action="store_true", help="the jobs on which the reward was designed")
options = parser.parse_args()


def costs(name, method, seeds):
    return np.array(Parallel(-1)(delayed(final_cost)(name, method, seed) for seed in seeds))


print(
    "| Job | Cost | Uniform choice | Best single operator | Gap closed | FRRMAB |\n|---|---|---|---|---|---|"
)
closed, seeds = [], range(options.seeds)
for name in DESIGN if options.design else HELD_OUT:
    # The best operator is picked on other seeds, so that luck does not flatter it.
    singles = range(len(job_called(name)[0]))
    best = min(singles, key=lambda index: costs(name, index, range(1000, 1000 + options.seeds // 3)).mean())
    own, uniform, single = (costs(name, method, seeds) for method in ("adaptive", "uniform", best))
    gap = uniform.mean() - single.mean()
    closed += [(uniform.mean() - own.mean()) / gap] * bool(gap > 0)
    cells = [
        f"{own.mean():,.5g}".replace("-", "−"),
        paired_difference(uniform - own),
        paired_difference(single - own),
    ]
    cells.append(f"{closed[-1]:.0%}".replace("-", "−") if gap > 0 else "no gap")
    cells.append(paired_difference(costs(name, "FRRMAB", seeds) - own) if "MOEA/D" in name else "")
    print(f"| {name} |", " | ".join(cells), "|", flush=True)
print(f"\nThe median gap closed is {np.median(closed):.0%}.")
