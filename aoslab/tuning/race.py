"""The search: Optuna proposes a wave of trials, which race over more and more runs (successive halving).

Problems have unlike costs, so a run counts by its place among all the runs on its problem. The places change
as runs are added, and so each wave is proposed by a study that is told the scores anew.
"""

import math
import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Protocol

import numpy as np
import pandas as pd

from analysis.comparison.settings import merits
from aos.checks import import_extra
from aoslab.tuning.ranges import Range

SMALLEST_WAVE = 8
_KEPT_SHARE, _CUTS = 1 / 3, 2
"""The best third of the trials go on after a ninth of the runs, and the best ninth after a third."""

Values = dict[str, Any]


class Case(NamedTuple):
    """A training problem and a seed, each by its place."""

    problem: int
    seed: int


class Run(NamedTuple):
    """`time_to_solve` is NaN unless the run solved its problem."""

    cost: float = math.inf
    time_to_solve: float = math.nan
    fd: float = math.nan
    gd: float = math.nan


@dataclass(eq=False)
class Trial:
    """A setting, and its runs so far. Trial 0 is the start, whose `values` may lie outside the ranges."""

    number: int
    values: Values
    runs: dict[Case, Run] = field(default_factory=dict)


class Space(Protocol):
    @property
    def ranges(self) -> Sequence[Range]: ...

    def suggest(self, trial: Any) -> Values: ...


@dataclass
class Race:
    """`run` does each trial on each case."""

    space: Space
    run: Callable[[Sequence[Trial], Sequence[Case]], None]
    problems: int
    seeds: int
    seed: int = 0
    wave: int = SMALLEST_WAVE
    trials: list[Trial] = field(default_factory=list)

    def go(self, start: Values, count: int) -> None:
        """Try the start, and `count` settings after it."""
        self.trials = [Trial(0, start)]
        self.run(self.trials, self._cases(np.random.default_rng(0)))
        for first in range(1, count + 1, self.wave):
            rng = np.random.default_rng([self.seed, first])
            cases = self._cases(rng)
            proposals = self._proposals(min(self.wave, count + 1 - first), int(rng.integers(2**31)))
            wave = [Trial(number, values) for number, values in enumerate(proposals, first)]
            self.trials += wave
            self._race(wave, cases)

    @property
    def winner(self) -> Trial:
        """The best of the trials that did every run, and the earliest of equals."""
        scores = self.scores()
        return min(filter(self.is_complete, self.trials), key=lambda trial: scores[trial.number])

    def is_complete(self, trial: Trial) -> bool:
        return len(trial.runs) == self.problems * self.seeds

    def runs(self) -> pd.DataFrame:
        """A row for each run. Its `score` is the share of the runs on its problem that did better."""
        rows = [(trial.number, *case, *run) for trial in self.trials for case, run in trial.runs.items()]
        runs = pd.DataFrame(rows, columns=["trial", *Case._fields, *Run._fields])
        places = merits(runs).groupby(runs["problem"])
        return runs.assign(score=(places.rank() - 0.5) / places.transform("size"))

    def scores(self) -> np.ndarray:
        return self.runs().groupby("trial")["score"].mean().to_numpy()

    def _cases(self, rng: np.random.Generator) -> list[Case]:
        """Each wave meets the problems in another order, so that none decides alone who is dropped."""
        order = rng.permutation(self.problems).tolist()
        return [Case(problem, seed) for seed in rng.permutation(self.seeds).tolist() for problem in order]

    def _race(self, wave: list[Trial], cases: list[Case]) -> None:
        done = 0
        for cut in range(1, _CUTS + 1):
            enough = math.ceil(len(cases) * _KEPT_SHARE ** (_CUTS + 1 - cut))
            self.run(wave, cases[done:enough])
            done, scores = enough, self.scores()
            bar = np.quantile(scores, _KEPT_SHARE**cut)
            wave = [trial for trial in wave if scores[trial.number] <= bar]
        self.run(wave, cases[done:])

    def _proposals(self, count: int, seed: int) -> list[Values]:
        optuna = import_extra("optuna", "tune")
        optuna.logging.set_verbosity(optuna.logging.WARNING)
        ranges = {one.key: one for one in self.space.ranges}
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", optuna.exceptions.ExperimentalWarning)
            sampler = optuna.samplers.TPESampler(
                n_startup_trials=SMALLEST_WAVE, seed=seed, multivariate=True, group=True, constant_liar=True
            )
        study = optuna.create_study(sampler=sampler)
        for trial, score in zip(self.trials, self.scores(), strict=True):
            if all(ranges[key].holds(value) for key, value in trial.values.items()):
                distributions = {key: ranges[key].distribution() for key in trial.values}
                study.add_trial(
                    optuna.trial.create_trial(params=trial.values, distributions=distributions, value=score)
                )
        return [self.space.suggest(study.ask()) for _ in range(count)]
