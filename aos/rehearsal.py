"""Shorten the wait of a first run: while it compiles what it needs first, a spare core compiles the rest."""

import multiprocessing
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from aos.kernel_cache import on_miss

_begun: set[Callable[[], None]] = set()  # once is enough, however many threads or calls there are


@contextmanager
def rehearsing(rehearsal: Callable[[], None]) -> Iterator[None]:
    """If a kernel must be compiled in this block, call `rehearsal` in another process until the block ends.

    It is a function of some module, which uses kernels on toy data and so leaves them in the cache. Nothing
    depends on it: whatever it has not compiled in time is compiled here.
    """

    def start() -> None:
        if rehearsal not in _begun:
            _begun.add(rehearsal)
            with suppress(OSError):
                if _has_spare_python():
                    at_end.callback(at_end.enter_context(_launch(rehearsal)).kill)

    with ExitStack() as at_end:
        on_miss.append(start)
        at_end.callback(on_miss.remove, start)
        yield


def _has_spare_python() -> bool:
    """A worker's cores are taken, and a frozen or embedded program would start itself again."""
    from joblib import cpu_count

    is_python = Path(sys.executable or "").name.lower().startswith("python")
    return is_python and multiprocessing.parent_process() is None and cpu_count() > 1


def _launch(rehearsal: Callable[[], None]) -> "subprocess.Popen[bytes]":
    code = (
        "import gc, sys; gc.disable(); sys.path[:] = sys.argv[1:]; "
        f"from {rehearsal.__module__} import {rehearsal.__name__} as rehearse; rehearse()"
    )
    silent = subprocess.DEVNULL
    command = [sys.executable, "-c", code, *map(str, sys.path)]
    return subprocess.Popen(command, stdin=silent, stdout=silent, stderr=silent)
