"""Worker processes that leave Ctrl-C to their parent, and do not outlive it."""

import os
import signal
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

QUEUEING_SECONDS = 0.2
"""loky prints a traceback if it is stopped sooner than this, while it queues its first tasks."""


@contextmanager
def starting_workers() -> Iterator[None]:
    """Processes that start in this block never see a Ctrl-C. One that comes meanwhile is raised at its end.

    The parent ends its workers. If they were interrupted too, each would print a traceback.
    """
    if threading.current_thread() is not threading.main_thread() or os.name != "posix":
        yield
        return
    from multiprocessing import resource_tracker

    interrupts: list[int] = []
    handler = signal.signal(signal.SIGINT, lambda number, frame: interrupts.append(number))
    resource_tracker.ensure_running()  # now, because starting it unblocks the signal
    mask = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])  # which children inherit
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)
        signal.signal(signal.SIGINT, handler)
        if interrupts:
            time.sleep(QUEUEING_SECONDS)
            signal.raise_signal(signal.SIGINT)


def worker_initializer(prepare: Callable[[], None]) -> Callable[[], None]:
    """A function for a new worker to call: it ties the worker's life to this process, and calls `prepare`.

    Without it, a parent that is killed leaves workers that hold their memory, and may keep a core busy.
    """
    parent = os.getpid()

    # Nested functions travel by value, so that a worker starts without importing this package.
    def end_with_parent() -> None:
        while os.getppid() == parent:
            time.sleep(0.2)
        os._exit(1)

    def initialize() -> None:
        if os.name == "posix":
            threading.Thread(target=end_with_parent, daemon=True).start()
        else:
            signal.signal(signal.SIGINT, signal.SIG_IGN)
        prepare()

    return initialize
