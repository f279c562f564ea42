"""Watch Numba: say when it compiles, and let workers take turns at it."""

from pathlib import Path

from filelock import FileLock
from numba.core import event

import aos.clock  # noqa: F401  # it must listen first, for its clock to stand still while we wait our turn


class Loading(event.Listener):
    """Follows the sections in which Numba looks a kernel up in its cache, and compiles it if it must.

    Once one process that shares the folder `meeting` has had to compile, they all enter these sections one at
    a time. So the first compiles a kernel, and the others find it in the cache. With a warm cache none waits.
    """

    def __init__(self) -> None:
        self.meeting: Path | None = None
        self._depth = 0
        self._turn: FileLock | None = None

    @property
    def has_compiled(self) -> bool:
        return self.meeting is not None and (self.meeting / "compiling").exists()

    def on_start(self, section: event.Event) -> None:
        if section.kind == "numba:compile":
            if self.meeting and self.meeting.exists() and section.data["dispatcher"].stats.cache_path:
                (self.meeting / "compiling").touch()
                self._take_turn()
            return
        self._depth += 1
        if self._depth == 1 and self.has_compiled:
            self._take_turn()

    def on_end(self, section: event.Event) -> None:
        if section.kind == "numba:compile":
            return
        self._depth -= 1
        if self._depth == 0 and self._turn:
            self._turn.release()
            self._turn = None

    def _take_turn(self) -> None:
        if self.meeting and not self._turn:
            self._turn = FileLock(self.meeting / "turn.lock")
            self._turn.acquire()


loading = Loading()
event.register("numba:compiler_lock", loading)
event.register("numba:compile", loading)
