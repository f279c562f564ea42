"""Race several seeds of one search, each in a process of its own."""

import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from aos.randomness import Seed, child_seed, seed_sequence
from ea.workers import Workers

OneSeed = Callable[[Seed, Callable[[Any], Any] | None], Any]
"""Runs the search with a seed and a callback."""


class _Flag:
    """A file that any process can create to end the race. As a callback, it looks for it now and then."""

    def __init__(self, path: Path) -> None:
        self._path, self._next_look = path, 0.0

    def set(self) -> None:
        self._path.touch()

    def __call__(self, progress: Any) -> bool:
        if (now := time.monotonic()) < self._next_look:
            return False
        self._next_look = now + 0.02
        return self._path.exists()


def race(
    one_seed: OneSeed,
    seed: Seed,
    callback: Callable[[Any], Any] | None,
    jobs: int | None,
    maximize: bool,
    target: float | None,
) -> Any:
    """The best result. This process runs `seed` itself, so a race never ends worse than that seed alone."""
    from joblib import cpu_count

    root, sign = seed_sequence(seed), -1 if maximize else 1
    seeds = [child_seed(root, 1000 + job) for job in range(1, jobs or cpu_count())]
    if not seeds:
        return one_seed(root, callback)
    with tempfile.TemporaryDirectory() as folder:
        flag = _Flag(Path(folder, "stop"))
        enter = partial(_enter, one_seed, flag, sign, target)
        workers = Workers(enter, len(seeds))
        try:
            others = workers.submit_all(seeds)
            entries = [enter(root, callback)]
            while len(entries) <= len(others):
                try:
                    entries.append(others[len(entries) - 1].result())
                except KeyboardInterrupt as interrupt:
                    if any(isinstance(error, KeyboardInterrupt) for _, error in entries):
                        break  # at a second Ctrl-C, do not wait for a slow move
                    flag.set()
                    entries[0] = entries[0][0], interrupt
        finally:
            workers.close()
    results = [result for result, _ in entries if result is not None]
    best = min(results, key=lambda result: sign * result.fun, default=None)
    if best:
        best.nfev = sum(result.nfev for result in results)
    for _, error in entries:
        if error is not None:
            if best:
                best.message, vars(error)["result"] = f"{type(error).__name__} was raised", best
            raise error
    return best


def _enter(
    one_seed: OneSeed,
    flag: _Flag,
    sign: int,
    target: float | None,
    seed: Seed,
    callback: Callable[[Any], Any] | None = None,
) -> tuple[Any, BaseException | None]:
    """One seed's result, and the error that ended it, if one did."""

    def should_stop(progress: Any) -> bool:
        if callback and callback(progress):
            flag.set()
            return True
        return flag(progress)

    try:
        result = one_seed(seed, should_stop)
    except BaseException as error:
        flag.set()
        return vars(error).pop("result", None), error
    if target is not None and sign * result.fun <= sign * target:
        flag.set()
    return result, None
