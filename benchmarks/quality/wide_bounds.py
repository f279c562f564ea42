"""What wide bounds cost `minimize`, from an x0 near the optimum.

Run: python -m benchmarks.quality.wide_bounds
"""

import contextlib

import numpy as np
from joblib import Parallel, delayed

from benchmarks.quality.convergence import FUNCTIONS, Finished, Recorder
from ea import minimize

DIMENSION, BUDGET, INSTANCES = 5, 50_000, range(101, 111)
WIDTHS = (5, 5e6, np.inf)


def evaluations(function, instance, width):
    """Until the error is 1e-8, or else the whole budget."""
    recorder = Recorder(function, instance, DIMENSION, BUDGET)
    x0 = recorder.function.optimum.x + np.random.default_rng(instance).normal(0, 0.5, DIMENSION)
    with contextlib.suppress(Finished), np.errstate(all="ignore"):
        minimize(recorder, [(-width, width)] * DIMENSION, x0=x0.clip(-5, 5), budget=2 * BUDGET, seed=instance)
    return recorder.evaluations


if __name__ == "__main__":
    runs = (delayed(evaluations)(f, i, width) for width in WIDTHS for f in FUNCTIONS for i in INSTANCES)
    medians = np.median(np.reshape(Parallel(-1)(runs), (len(WIDTHS), len(FUNCTIONS), -1)), axis=2)
    for width, ratios in zip(WIDTHS[1:], medians[1:] / medians[0], strict=True):
        above = ", ".join(
            f"f{f} {ratio:.1f}" for f, ratio in zip(FUNCTIONS, ratios, strict=True) if ratio > 2
        )
        print(
            f"±{width:g}: {np.exp(np.log(ratios).mean()):.2f} times the evaluations; above twice on {above}"
        )
