"""Hand seeds to one of Hydra's launchers, such as submitit's for Slurm: a job for each setting."""

import copy
import os
import tempfile
import threading
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from unittest.mock import patch

from hydra._internal.callbacks import Callbacks
from hydra._internal.core_plugins.basic_sweeper import BasicSweeper
from hydra.core.plugins import Plugins
from hydra.types import HydraContext
from omegaconf import DictConfig, open_dict

from aoslab.compilation import loading
from aoslab.plan import PACKAGE_VERSION, Plan
from aoslab.results import ResultFolder, run_lines
from aoslab.store import Store
from aoslab.workers import Outcome, Task, join, locally


def through_launcher(tasks: list[Task], plan: Plan) -> Iterator[Outcome]:
    """The jobs write to the result folders themselves, so the folders tell how each seed ended."""
    logs = plan.out.resolve() / ".launcher"
    logs.mkdir(exist_ok=True)
    for task in tasks:
        Store(task.folder).failure_file(task.seed).unlink(missing_ok=True)
    errors: list[Exception] = []
    # A job starts as `python -m`, which would put a user's analysis.py before our package.
    with tempfile.TemporaryDirectory(dir=logs) as meeting, patch.dict(os.environ, PYTHONSAFEPATH="1"):
        loading.meeting = Path(meeting)
        launching = threading.Thread(target=_launch, args=(tasks, plan, logs, errors), daemon=True)
        launching.start()
        is_running = True
        while is_running:
            launching.join(0.5 + len(plan.folders) / 100)
            is_running = launching.is_alive()
            ended = _ended(tasks)
            yield from ended.items()
            tasks = [task for task in tasks if task not in ended]
    if tasks:
        cause = f"{type(errors[0]).__name__}: {errors[0]}" if errors else "a job ended early"
        raise OSError(
            f"the launcher stopped with {len(tasks):,} runs to go ({' '.join(cause.split())[:300]}). "
            f"Its logs are in {logs}. Jobs that it has submitted go on: once they end, run the command again."
        )


def _launch(tasks: list[Task], plan: Plan, logs: Path, errors: list[Exception]) -> None:
    try:
        config = copy.deepcopy(plan.hydra_config)
        with open_dict(config):
            config.hydra.sweep.dir = str(logs)
        cores = plan.jobs or config.hydra.launcher.get("cpus_per_task") or 1
        launcher = Plugins.instance().instantiate_launcher(
            HydraContext(plan.sources.loader, Callbacks(config)),
            partial(_job, os.getcwd(), loading.meeting, cores),
            config,
        )
        jobs = [list(job) for job in dict.fromkeys(_overrides(task) for task in tasks)]
        for batch in BasicSweeper.split_overrides_to_chunks(jobs, config.hydra.sweeper.max_batch_size):
            for result in launcher.launch(batch, initial_job_idx=0):
                _ = result.return_value  # raises what the job raised
    except Exception as error:
        errors.append(error)


def _overrides(task: Task) -> tuple[str, ...]:
    """A job reads its settings from its folder. In hexadecimal, any path gets past Hydra's grammar."""
    config = task.header["config"]
    folder = os.fsencode(task.folder).hex()
    return f"++out='{folder}'", f"++seed={config['seed']}", f"++runs={config['runs']}", "++hydra.sweep.dir=."


def _job(directory: str, meeting: Path | None, cores: int, job: DictConfig) -> None:
    os.environ.pop("PYTHONSAFEPATH", None)
    join(directory, meeting)
    folder = ResultFolder(os.fsdecode(bytes.fromhex(job.out)))
    header = {"config": folder.config, "inputs": folder.inputs, "package_version": PACKAGE_VERSION}
    seeds = Store(folder.path).missing(range(job.seed, job.seed + job.runs))
    for task, failure in locally([Task(folder.path, header, seed) for seed in seeds], cores):
        print(f"{task.folder}, seed {task.seed}: {failure or 'finished'}", flush=True)


def _ended(tasks: list[Task]) -> dict[Task, str]:
    folders = {task.folder for task in tasks}
    done = {folder: run_lines(folder) for folder in folders}
    failures = {folder: Store(folder).failures() for folder in folders}
    return {
        task: "" if task.seed in done[task.folder] else failures[task.folder][task.seed]
        for task in tasks
        if task.seed in done[task.folder] or task.seed in failures[task.folder]
    }
