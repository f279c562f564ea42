"""The clock of time limits, which stands still while Numba loads or compiles a kernel."""

import time

from numba.core import event


class _Loading(event.Listener):
    def __init__(self) -> None:
        self.seconds = 0.0
        self._depth, self._started = 0, 0.0

    def on_start(self, section: event.Event) -> None:
        self._depth += 1
        if self._depth == 1:
            self._started = time.perf_counter()

    def on_end(self, section: event.Event) -> None:
        self._depth -= 1
        if self._depth == 0:
            self.seconds += time.perf_counter() - self._started


_loading = _Loading()
event.register("numba:compiler_lock", _loading)


def running_time() -> float:
    """Seconds since an arbitrary moment."""
    return time.perf_counter() - _loading.seconds
