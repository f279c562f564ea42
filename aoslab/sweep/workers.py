"""Run seeds in this process or in workers. A seed that fails, or kills its worker, stops no other."""

import errno
import gc
import os
import time
import traceback
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from concurrent.futures.process import BrokenProcessPool
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from threadpoolctl import threadpool_limits

from aos.processes import QUEUEING_SECONDS, starting_workers, worker_initializer
from aoslab.cli import spare_the_collector
from aoslab.experiment.problems import solution
from aoslab.results.store import Header, Store
from aoslab.sweep.compilation import loading
from aoslab.sweep.one_seed import run_seed
from aoslab.sweep.plan import inputs
from aoslab.sweep.short_runs import Pace, WorthWorkers, cores
from aoslab.user_code import imported_digests, search_working_directory_last
from ea import Search
from ea.stop import Stop


@dataclass(frozen=True, eq=False)
class Task:
    folder: Path
    header: Header
    seed: int


Watch = Callable[[Search], None]
Meanwhile = Callable[[], None] | None
Outcome = tuple[Task, str]
"""A task, and why it failed, or nothing."""


def locally(
    tasks: list[Task],
    jobs: int | None,
    watch: Watch | None = None,
    meanwhile: Meanwhile = None,
) -> Iterator[Outcome]:
    """Run tasks on `jobs` cores. By default that is all, unless they would end sooner here.

    `watch` is shown the searches of this process. If workers run them instead, it calls `meanwhile`.
    """
    if jobs == 1 or len(tasks) < 2:
        yield from _here(tasks, watch)
        return
    done = 0
    # A user's code may crash its process, which in a worker stops no other run.
    if jobs is None and not any(map(_has_users_code, tasks)):
        with suppress(WorthWorkers):
            for outcome in _here(tasks, watch, Pace(len(tasks))):
                done += 1
                yield outcome
    if rest := tasks[done:]:
        workers = min(jobs or cores(), len(rest))
        yield from _in_workers(rest, workers, meanwhile) if workers > 1 else _here(rest, watch)


def _here(tasks: list[Task], watch: Watch | None, pace: Pace | None = None) -> Iterator[Outcome]:
    # As in a worker: a sum that is shared among threads may round otherwise.
    with threadpool_limits(1):
        for task in tasks:
            yield task, _perform(task, watch, [pace] if pace else [])
            if pace:
                pace.next_run()


def _has_users_code(task: Task) -> bool:
    return bool(task.header["inputs"].keys() - {"problem"})


def _perform(task: Task, watch: Watch | None = None, stops: Sequence[Stop] = ()) -> str:
    """Run a seed, and return why it failed. Only a full disk, which would fail them all, is raised."""
    store, searches = Store(task.folder), []

    def keep(search: Search) -> None:
        searches.append(search)
        if watch:
            watch(search)

    try:
        if inputs(task.header["config"]) != task.header["inputs"]:
            raise ValueError("an input file has changed since the experiment began")
        if store.missing(range(task.seed, task.seed + 1)):  # another process may have run it since
            run_seed(store, task.header, task.seed, keep, stops)
    except (Exception, SystemExit) as error:
        if any(
            "submitit" in frame.f_globals.get("__name__", "")
            for frame, _ in traceback.walk_tb(error.__traceback__)
        ):
            raise  # its signal handler ends a job whose time is up: that is no fault of the seed's
        if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            advice = "Finished seeds are whole: make room, and run the command again."
            raise OSError(f"cannot write to {task.folder}: {os.strerror(error.errno)}. {advice}") from error
        cause = ". ".join(" ".join(line.split()) for line in traceback.format_exception_only(error))
        return store.record_failure(task.seed, cause, traceback.format_exc(), *map(_best_so_far, searches))
    return ""


def _best_so_far(search: Search) -> str:
    if search.population is None:
        return ""
    text, cost = solution(search.problem, search.population.best_row, search.population.best_cost)
    return f"The best of {search.evaluations} evaluations cost {cost}:\n{text}"


def _in_workers(tasks: list[Task], jobs: int, meanwhile: Meanwhile) -> Iterator[Outcome]:
    waiting = iter(tasks)
    while True:
        started: dict[int, Task] = {}
        try:
            yield from _in_parallel(waiting, jobs, started, meanwhile)
            return
        except BrokenProcessPool:
            # A dead worker takes the whole pool with it. Alone, each task shows whether it was the cause.
            for task in list(started.values()):
                try:
                    yield from _in_parallel(iter([task]), jobs, {})
                except BrokenProcessPool:
                    cause = "its process died: a crash in compiled code, or too little memory"
                    yield task, Store(task.folder).record_failure(task.seed, cause)


def _in_parallel(
    tasks: Iterator[Task], jobs: int, started: dict[int, Task], meanwhile: Meanwhile = None
) -> Iterator[Outcome]:
    def numbered() -> Iterator[tuple[int, Task]]:
        for number, task in enumerate(tasks):
            started[number] = task
            yield number, task

    for number, failure in _dispatch(_perform_numbered, numbered(), jobs, "generator_unordered", meanwhile):
        yield started.pop(number), failure


def _perform_numbered(numbered: tuple[int, Task]) -> tuple[int, str]:
    return numbered[0], _perform(numbered[1])


def share_out(function: Callable[[Any], Any], items: Iterable[Any], jobs: int | None) -> list[Any]:
    """`map` on `jobs` cores or on all, in the workers that ran the seeds if they are still there."""
    return list(map(function, items) if jobs == 1 else _dispatch(function, items, jobs or -1, "generator"))


def _dispatch(
    function: Callable[[Any], Any], items: Iterable[Any], jobs: int, order: str, meanwhile: Meanwhile = None
) -> Generator[Any, None, None]:
    from joblib import Parallel, delayed, parallel_config

    command = os.getpid(), os.getcwd(), loading.meeting
    calls = (delayed(_in_worker)(function, item, *command) for item in items)
    with parallel_config(
        "loky", inner_max_num_threads=1, initializer=_initializer(os.getcwd(), imported_digests())
    ):
        parallel = Parallel(jobs, return_as=order, batch_size=1)
    outcomes = None
    try:
        with starting_workers():
            outcomes = parallel(calls)
        if meanwhile:
            meanwhile()
    except BaseException as error:
        if outcomes:  # only from within its generator does joblib stop the workers
            time.sleep(QUEUEING_SECONDS)
            outcomes.throw(error)
        raise
    return outcomes


@cache
def _initializer(directory: str, user_code: tuple[str, ...]) -> Callable[[], None]:
    """joblib keeps its workers while it is given the same one, and they keep the code that they imported."""
    return worker_initializer(spare_the_collector)


def _in_worker(
    function: Callable[[Any], Any], item: Any, parent: int, directory: str, meeting: Path | None
) -> Any:
    is_apart = os.getpid() != parent
    join(directory, meeting)
    result = function(item)
    if is_apart:
        _set_libraries_aside()
    return result


@cache
def _set_libraries_aside() -> None:
    """loky collects all garbage once a second, and would spend a tenth of that second on their objects."""
    gc.freeze()


def join(directory: str, meeting: Path | None) -> None:
    """Give a worker the working directory of its command, and the folder where it says that it compiles."""
    os.chdir(directory)
    search_working_directory_last()
    loading.meeting = meeting
