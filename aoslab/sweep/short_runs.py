"""Tell whether the runs that are left would end sooner in this process than in workers."""

import math

from aos.compiled.clock import running_time
from ea import Search

WORKERS_START = 2.0
"""The seconds that workers take to start and load their kernels, rounded up."""
_ENOUGH_TO_JUDGE = 0.1
"""The seconds after which a run's progress tells how long it will take."""


def cores() -> int:
    from joblib import cpu_count  # which a short sweep need not wait for

    return int(cpu_count())


class WorthWorkers(BaseException):
    """Abandons a run that has only just begun, so that a worker can do it."""


class Pace:
    """A stopping rule for each of `count` runs in turn, which raises `WorthWorkers` and stops none."""

    def __init__(self, count: int) -> None:
        self._left, self._workers = count, 0
        self._first = self._started = running_time()
        self._done = 0

    def next_run(self) -> None:
        self._left, self._done, self._started = self._left - 1, self._done + 1, running_time()
        if (spent := self._started - self._first) > _ENOUGH_TO_JUDGE:
            self._judge(spent / self._done, 0.0)

    def __call__(self, search: Search) -> bool:
        if (spent := running_time() - self._started) > _ENOUGH_TO_JUDGE:
            progress = max(search.spent / search.budget, search.elapsed)
            self._judge(spent / progress if progress else 2 * spent, spent)
        return False

    def _judge(self, seconds_each: float, spent: float) -> None:
        here = seconds_each * self._left - spent
        if here <= WORKERS_START:
            return
        self._workers = self._workers or cores()
        if WORKERS_START + seconds_each * math.ceil(self._left / self._workers) < here:
            raise WorthWorkers
