"""Run whichever seeds of some experiments are missing."""

import importlib
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from aos.checks import whole
from aoslab.configuration.composition import compose
from aoslab.keys import key_of
from aoslab.results.store import Store
from aoslab.sweep.cluster import through_launcher
from aoslab.sweep.plan import Experiment, Plan, by_problem, check_all
from aoslab.sweep.progress import Bar, progress_bar
from aoslab.sweep.workers import Outcome, Task, locally


class Tally(NamedTuple):
    """Counts of seeds."""

    found: int
    finished: int
    failed: int

    def sentence(self) -> str:
        counts = {"finished": self.finished, "found from before": self.found, "failed": self.failed}
        return f"Runs: {', '.join(f'{count:,} {what}' for what, count in counts.items() if count)}."


def run_sweep(settings: Iterable[Sequence[str]], jobs: int | None = None) -> list[Path]:
    """Run the missing seeds of a list of settings, and return their result folders. It writes no page.

    Parameters
    ----------
    settings
        A list of overrides for each setting, with an `out=FOLDER` of its own.
    jobs
        The number of processes. By default, one for each core.
    """
    jobs = None if jobs is None else whole("jobs", jobs)
    with progress_bar() as bar:
        given = [list(setting) for setting in settings]
        if any(key_of(text).startswith("hydra") for setting in given for text in setting):
            raise ValueError("run_sweep takes none of Hydra's own keys: use aos run for a launcher")
        configs = list(map(compose, given))
        if not all(config["out"] for config in configs):
            raise ValueError("each setting needs an out=FOLDER of its own")
        experiments = [
            Experiment(config, Path(config["out"]), setting)
            for config, setting in zip(configs, given, strict=True)
        ]
        check_all(experiments)
        tally = finish(experiments, bar, lambda tasks: locally(tasks, jobs, bar.watch))
    if tally.failed:
        raise ValueError(f"{tally.failed:,} runs failed. The others are kept.")
    return [experiment.folder for experiment in experiments]


def run_plan(plan: Plan, bar: Bar) -> Tally:
    plan.prepare()
    if plan.launcher == "basic":
        load = partial(_load_for_page, plan)
        return finish(plan.experiments, bar, lambda tasks: locally(tasks, plan.jobs, bar.watch, load))
    return finish(plan.experiments, bar, lambda tasks: through_launcher(tasks, plan))


def _load_for_page(plan: Plan) -> None:
    """The page at the end needs these modules, which take a second to load."""
    for name in (
        "aoslab.results.run_page",
        "matplotlib.backends.backend_svg",
        *["scipy.stats"] * plan.is_sweep,
    ):
        importlib.import_module(name)


def finish(
    experiments: list[Experiment], bar: Bar, launch: Callable[[list[Task]], Iterable[Outcome]]
) -> Tally:
    """Claim the folders, and have `launch` run their missing seeds. Each failure is told as it comes."""
    tasks: dict[tuple[Path, int], Task] = {}
    found: set[tuple[Path, int]] = set()
    for experiment in by_problem(experiments):
        folder, store = experiment.folder, Store(experiment.folder)
        store.claim(experiment.header)
        tasks |= {
            (folder, seed): Task(folder, experiment.header, seed) for seed in store.missing(experiment.seeds)
        }
        found |= {(folder, seed) for seed in experiment.seeds if (folder, seed) not in tasks}
    told, failed = set(), 0
    bar.count(0, len(tasks))
    try:
        for done, (task, failure) in enumerate(launch(list(tasks.values())) if tasks else (), 1):
            bar.count(done, len(tasks))
            failed += bool(failure)
            if failure and task.folder not in told:
                told.add(task.folder)
                details = Store(task.folder).failure_file(task.seed)
                bar.say(f"Failed: seed {task.seed} of {task.folder}: {failure} (see {details})")
    except KeyboardInterrupt as interruption:
        interruption.add_note("Finished seeds are kept: the same command runs the rest.")
        raise
    for experiment in experiments:
        Store(experiment.folder).tidy()
    return Tally(len(found), len(tasks) - failed, failed)
