"""Run: python -m benchmarks.quality.causes [--design] [--seeds 12] [--no-advice]"""

import argparse
import collections

import numpy as np
import pandas as pd
from joblib import Parallel, delayed

from analysis import Observer, diagnose
from analysis.diagnosis.advice import LARGER, patience
from benchmarks.quality.causes.experiments import experiments, follow_advice
from benchmarks.quality.causes.optimisers import DESIGN, HELD_OUT
from benchmarks.quality.causes.planting import CAUSES, Run, planted, set_ups


def mended(set_up, diagnosis):
    """The keywords of a `Run` that follows the advice, or None if no program could follow it."""
    run = diagnosis.evidence
    if diagnosis.finding in ("collapsed", "stuck"):
        return {"times": LARGER, "patience": np.inf if run.restarts else patience(run)}
    if diagnosis.finding in ("no selection", "reversed"):
        return {"plant": "healthy"} if diagnosis.finding == set_up.plant else {}
    return None


def trial(set_up, seed, follows_advice):
    if (log := planted(set_up, seed)) is None:
        return None
    observer = Observer(seed=1)
    positions, costs = log
    observer.observe(positions.astype(np.uint8) if set_up.kind == "bits" else positions, costs)
    diagnosis = diagnose(observer.snapshots())
    row = vars(set_up) | {"truth": CAUSES[set_up.plant], "cause": diagnosis.cause or "unknown"}
    if follows_advice and set_up.plant in ("collapsed", "stuck", "no selection", "reversed"):
        # A fresh seed of the same problem, since this one was chosen for having failed.
        changes = mended(set_up, diagnosis) or {}
        before, after = (Run(set_up, seed, set_up.budget, start=500, **one).result for one in ({}, changes))
        row["change"] = np.sign(after - before)
    return row


def main():
    parser = argparse.ArgumentParser(description="How often the diagnosis names a planted cause.")
    parser.add_argument("--design", action="store_true", help="the optimisers on which the rules were set")
    parser.add_argument("--seeds", type=int, default=12)
    parser.add_argument("--first-seed", type=int, default=300)
    parser.add_argument("--no-advice", action="store_true", help="do not follow the advice")
    options = parser.parse_args()
    seeds = range(options.first_seed, options.first_seed + options.seeds)
    jobs = [(one, seed) for one in set_ups(DESIGN if options.design else HELD_OUT) for seed in seeds]
    rows = Parallel(-1)(delayed(trial)(*job, not options.no_advice) for job in jobs)
    table = pd.DataFrame(filter(None, rows)).eval("right = truth == cause")
    print(
        f"The cause took hold in {len(table)} of {len(rows)} runs, and was named in {table.right.mean():.1%}."
    )
    print(
        pd.crosstab(table.truth, table.cause, margins=True).join(table.groupby("truth").right.mean().round(3))
    )
    print(table.pivot_table("right", ["optimiser", "kind"], "plant").round(2).to_string())
    if options.no_advice:
        return
    helps = table.dropna(subset="change").groupby(["plant", "optimiser", "kind"]).change.median() < 0
    print(f"The advice improved the median run in {helps.sum()} of {len(helps)} faulty set-ups, but not in:")
    print(*helps.index[~helps], sep="\n")
    followed = Parallel(-1)(
        delayed(follow_advice)(one, range(100, 110)) for one in experiments(options.design)
    )
    print(
        "Under aos run, by finding and whether it helped:", dict(collections.Counter(filter(None, followed)))
    )


if __name__ == "__main__":
    main()
