"""Numba's cache, made safe to fill from many processes at once."""

from collections.abc import Callable
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any

from numba.core.caching import FunctionCache
from numba.core.compiler_lock import global_compiler_lock

_LONGEST_WAIT = 60  # seconds; a process that takes longer over one kernel has been suspended

on_miss: list[Callable[[], None]] = []
"""Each is called whenever a kernel is not in the cache."""


class SharedCache(FunctionCache):
    """The first process to miss a kernel compiles it. The others wait, and then read it from the cache."""

    def __init__(self, dispatcher: Any) -> None:
        super().__init__(dispatcher.py_func)
        self._lock_file = Path(self.cache_path, f"{dispatcher.__module__}.{dispatcher.__name__}.lock")
        self._turn = ExitStack()
        self._dispatcher, self._compile = dispatcher, dispatcher.compile

    def install(self) -> None:
        self._dispatcher._cache, self._dispatcher.compile = self, self._compile_in_turn

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        if (found := super().load_overload(sig, target_context)) is not None:
            return found
        from filelock import FileLock

        for listener in on_miss:
            listener()
        with suppress(OSError, NotImplementedError):  # some file systems have no locks
            # A singleton lets this process in again, for a kernel that calls itself or its namesake.
            self._turn.enter_context(FileLock(self._lock_file, timeout=_LONGEST_WAIT, is_singleton=True))
        return super().load_overload(sig, target_context)

    def _compile_in_turn(self, sig: Any) -> Any:
        with global_compiler_lock, self._turn:  # the first keeps other threads off the second
            return self._compile(sig)
