"""Run a tuning's trials and its test as result folders, so that a second command finds what is done."""

import math
from collections.abc import Sequence

import yaml

from analysis.diagnosis import SOLVED
from aoslab.experiment.nodes import instantiate
from aoslab.experiment.setup import check
from aoslab.keys import BOOKKEEPING, Config, key_of
from aoslab.results import TUNING_MARK, ResultFolder
from aoslab.results.durable import write_whole
from aoslab.results.publishing import PAGE, check_free
from aoslab.results.store import as_yaml, identity, is_taken, make_folder
from aoslab.sweep.plan import Experiment, check_all, digest, folder_name
from aoslab.sweep.progress import Bar
from aoslab.sweep.running import Tally, finish
from aoslab.sweep.short_runs import cores
from aoslab.sweep.workers import locally
from aoslab.tuning.best import BEST
from aoslab.tuning.race import SMALLEST_WAVE, Case, Run, Trial, Values
from aoslab.tuning.request import Request

START, TUNED = "start", "tuned"
_TRIALS = ".trials"


class Runner:
    """A wave's proposals follow from the runs before it, so doing it all again is how a tuning resumes."""

    def __init__(self, request: Request, bar: Bar) -> None:
        self._request, self._bar = request, bar
        # Each round is short, so it would never seem worth starting the workers that all rounds share.
        self._jobs = request.jobs or cores()
        self._targets: dict[int, float | None] = {}
        self.training = [self._experiment({}, Case(k, 0)) for k in range(len(request.problems))]
        check_all([*self.training, *self.test({}, START)])
        self.wave = self._claim_folder()
        self.tally = Tally(0, 0, 0)

    def run_trials(self, trials: Sequence[Trial], cases: Sequence[Case]) -> None:
        if not (trials and cases):
            return
        self._bar.heading = f"Trial {trials[0].number:,} of {self._request.trials:,}: "
        experiments: dict[tuple[Trial, Case], Experiment] = {}
        for trial in trials:
            values = trial.values if trial.number else {}
            try:
                own = {(trial, case): self._experiment(values, case) for case in cases}
                check(own[trial, cases[0]].config)
                experiments |= own
            except ValueError as error:
                if not trial.runs:
                    self._bar.say(f"Trial {trial.number} cannot run, and counts as the worst: {error}")
                trial.runs |= dict.fromkeys(cases, Run())
        self.finish(list(experiments.values()))
        for (trial, case), experiment in experiments.items():
            trial.runs[case] = _result(experiment)
        if not trials[0].number and not any(ResultFolder(one.folder).seeds() for one in experiments.values()):
            raise ValueError("every run of the starting setting has failed")

    def test(self, values: Values, label: str) -> list[Experiment]:
        """A setting on the test problems. An earlier winner keeps its folder."""
        request = self._request
        folder = request.out / "test" / (f"{label}-{digest(sorted(values.items()))}" if values else label)
        experiments = []
        for overrides in request.tests:
            setting = request.setting(values, [*overrides, f"label={label}"])
            name = folder_name([text for text in overrides if key_of(text) not in BOOKKEEPING]) or "default"
            experiments.append(
                Experiment(setting.config, folder / name, setting.typed, request.sources.directory)
            )
        return experiments

    def finish(self, experiments: list[Experiment]) -> None:
        tally = finish(experiments, self._bar, lambda tasks: locally(tasks, self._jobs))
        self.tally = Tally(*map(sum, zip(self.tally, tally, strict=True)))

    def _experiment(self, values: Values, case: Case) -> Experiment:
        request = self._request
        setting = request.setting(values, request.problems[case.problem])
        if case.problem not in self._targets:
            optimum = getattr(instantiate("problem", setting.config["problem"]), "optimum", None)
            self._targets[case.problem] = None if optimum is None else float(optimum + SOLVED)
        # A run ends once it has solved its problem, and its evaluations then say how soon that was.
        target = self._targets[case.problem] if setting.config["target"] is None else setting.config["target"]
        config: Config = setting.config | {
            "seed": request.seed + case.seed,
            "runs": 1,
            "keep": [],
            "target": target,
        }
        folder = request.out / _TRIALS / digest(sorted(identity(config).items()), digits=16)
        return Experiment(config, folder, setting.typed, request.sources.directory)

    def _claim_folder(self) -> int:
        """Returns the size of a wave, which stays that of the first command."""
        out, mark = self._request.out, self._request.out / TUNING_MARK
        asked = {"overrides": sorted(self._request.overrides), "config_name": self._request.sources.name}
        check_free(out, [PAGE, BEST])
        if mark.exists():
            there = yaml.safe_load(mark.read_bytes())
            if any(there[key] != value for key, value in asked.items()):
                raise ValueError(
                    f"{out} holds another tuning ({' '.join(there['overrides'])}): choose another out"
                )
            return there["wave"]
        if is_taken(out):
            raise ValueError(f"{out} is not empty, and holds no tuning: choose another out")
        make_folder(out)
        write_whole(mark, as_yaml(asked | {"wave": (wave := max(SMALLEST_WAVE, self._jobs))}))
        return wave


def _result(experiment: Experiment) -> Run:
    runs = ResultFolder(experiment.folder).runs()
    for run in runs[runs["seed"] == experiment.config["seed"]].to_dict("records"):
        is_solved = experiment.config["target"] is not None and run["best"] <= experiment.config["target"]
        fd, gd = (math.nan if run[name] is None else run[name] for name in ("fd", "gd"))
        return Run(run["best"], run["evaluations"] if is_solved else math.nan, fd, gd)
    return Run()
