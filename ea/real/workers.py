"""Worker processes for a slow objective."""

from collections.abc import Callable, Iterable, Iterator
from multiprocessing import current_process
from typing import Any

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

        self._call = call
        threads = dict.fromkeys(_THREAD_LIMITS, str(max(1, cpu_count() // count)))
        self._executor = ProcessPoolExecutor(count, initializer=install, env=threads)

    def map(self, points: Iterable[Any]) -> Iterator[Any]:
        """The values in order. A worker takes the next point as soon as it is free."""
        futures = [self._executor.submit(self._call, x) for x in points]
        return (future.result() for future in futures)

    def close(self) -> None:
        self._executor.shutdown(kill_workers=True)
