"""Worker processes, for a slow objective or a race of seeds."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from itertools import islice
from multiprocessing import current_process
from typing import Any

from aos.processes import starting_workers, worker_initializer

_THREAD_LIMITS = (
    "OMP_NUM_THREADS",
    "OPENBLAS_NUM_THREADS",
    "MKL_NUM_THREADS",
    "VECLIB_MAXIMUM_THREADS",
    "NUMBA_NUM_THREADS",
)


class Workers:
    """`count` processes that each receive `function` once, with all its data, and then only points."""

    def __init__(self, function: Callable[[Any], Any], count: int) -> None:
        from joblib import cpu_count
        from joblib.externals.loky import ProcessPoolExecutor

        # Nested functions travel by value, so that a worker starts without importing this package.
        def install() -> None:
            vars(current_process())["objective"] = function

        def call(x: Any) -> Any:
            return vars(current_process())["objective"](x)

        self._call, self._count = call, count
        threads = dict.fromkeys(_THREAD_LIMITS, str(max(1, cpu_count() // count)))
        self._executor = ProcessPoolExecutor(count, initializer=worker_initializer(install), env=threads)
        self._has_started = False

    def map(self, points: Iterable[Any]) -> Iterator[Any]:
        """The values in order. A worker takes the next point as soon as it is free."""
        self._start()
        waiting = iter(points)
        futures: deque[Future[Any]] = deque()
        while True:
            while futures and futures[0].done():
                yield futures.popleft().result()
            # With more than this under way, loky fails when it is closed.
            busy = [future for future in futures if not future.done()]
            new = [self._executor.submit(self._call, x) for x in islice(waiting, 2 * self._count - len(busy))]
            futures.extend(new)
            if not futures:
                return
            wait(busy + new, return_when=FIRST_COMPLETED)

    def submit_all(self, points: Iterable[Any]) -> list[Future[Any]]:
        """Start on a point for each worker, and return at once."""
        self._start()
        return [self._executor.submit(self._call, x) for x in points]

    def _start(self) -> None:
        if not self._has_started:
            with starting_workers():
                self._has_started = True
                self._executor.submit(int)  # the first task starts them all

    def close(self) -> None:
        self._executor.shutdown(kill_workers=True)
