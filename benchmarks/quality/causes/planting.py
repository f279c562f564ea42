"""Plant a cause in a run, check that it has taken hold, and run again as the advice says."""

import contextlib
import math
from dataclasses import dataclass

import numpy as np

from benchmarks.quality.causes.optimisers import DESIGN, HELD_OUT
from benchmarks.quality.causes.problems import new_problem

CAUSES = {"healthy": "improving", "collapsed": "collapsed", "stuck": "stuck", "reversed": "reversed"}
CAUSES |= dict.fromkeys(("no selection", "flat", "noisy"), "unguided")
NOISE = 2.0
"""The noise's deviation, over that of the objective among random individuals."""


class _End(Exception):
    pass


@dataclass(frozen=True)
class SetUp:
    optimiser: str
    kind: str
    plant: str

    @property
    def budget(self):
        return 600 if self.optimiser == "Optuna" else 4000

    def problem(self, seed):
        is_rugged = self.plant in ("collapsed", "stuck")
        return new_problem(self.kind, is_rugged, seed, 0.4 if self.optimiser == "Optuna" else 1)


def set_ups(optimisers):
    return [
        SetUp(name, kind, plant)
        for name, (_, kinds, faults) in optimisers.items()
        for kind in kinds
        for plant in ("healthy", *faults, "flat", "noisy", "reversed")
        if (name, plant) != ("A hill climber", "collapsed") or kind == "reals"
    ]


class Run:
    """A run's `positions`, the `costs` that it logged, and their true `errors`.

    It can be mended: by another `plant`, by `times` the population, or by restarts after `patience`
    evaluations without a gain. Another `start` gives another run on the same problem.
    """

    def __init__(self, set_up, seed, budget, plant=None, times=1, patience=math.inf, start=0):
        self._problem, self._plant = set_up.problem(seed), plant or set_up.plant
        self._rng, self._budget = np.random.default_rng([seed, 1]), budget
        self._patience, self.positions, self.costs, self.errors = patience, [], [], []
        errors = [self._problem.error(self._problem.sample(self._rng)) for _ in range(50)]
        self._noise = NOISE * np.std(errors) * (self._plant == "noisy")
        mode = "healthy" if self._plant in ("flat", "noisy", "reversed") else self._plant
        optimise, starts = (DESIGN | HELD_OUT)[set_up.optimiser][0], 0
        while len(self.costs) < self._budget and (not starts or patience < math.inf):
            self._lowest, self._idle = math.inf, 0
            with contextlib.suppress(_End), np.errstate(all="ignore"):
                optimise(self._problem, self._evaluate, seed + start + 1000 * starts, mode, times)
            starts += 1
        self.positions, self.costs, self.errors = map(np.array, (self.positions, self.costs, self.errors))

    @property
    def result(self):
        """The true error of the individual that the log calls best."""
        return self.errors[self.costs.argmin()]

    def _evaluate(self, x):
        if len(self.costs) >= self._budget or self._idle >= self._patience or abs(x).max() > 1e30:
            raise _End
        error = float(self._problem.error(np.asarray(x, float if self._problem.kind == "reals" else int)))
        cost = (
            1.0 if self._plant == "flat" else error + self._problem.offset + self._noise * self._rng.normal()
        )
        self.positions.append(np.array(x))
        self.costs.append(cost)
        self.errors.append(error)
        self._idle = 0 if error < 0.999 * self._lowest else self._idle + 1
        self._lowest = error if not self._idle else self._lowest
        return -cost if self._plant == "reversed" else cost


def planted(set_up, seed):
    """The positions and costs of a run, or None if the cause has not taken hold.

    That is judged by what the diagnosis cannot see: the run goes on for half as long again. A healthy one
    must then gain 1% of its error. A collapsed or stuck one must not, and must have missed the optimum.
    """
    budget, plant = set_up.budget, set_up.plant
    run = Run(set_up, seed, budget * 3 // 2 if plant in ("healthy", "collapsed", "stuck") else budget)
    positions, error = run.positions[:budget], run.errors[:budget].min()
    goes_on = run.errors.min() < 0.99 * error
    last = positions[-50:].astype(float)
    is_one_point = np.ptp(last, axis=0).max() < 1e-3
    has_taken_hold = {
        "healthy": goes_on,
        "collapsed": not goes_on and error > 1e-3 and is_one_point,
        "stuck": not goes_on and error > 1e-3 and not is_one_point,
    }.get(plant, True)
    return (positions, run.costs[:budget]) if has_taken_hold else None
