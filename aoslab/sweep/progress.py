"""One progress bar for a whole command, and its messages, on standard error."""

import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path

from rich.console import Console
from rich.progress import (
    BarColumn,
    Progress,
    TaskProgressColumn,
    TextColumn,
    TimeElapsedColumn,
    TimeRemainingColumn,
)

from aoslab.sweep.compilation import loading
from ea import Search


class Bar:
    """A thread redraws it, and reads the state of the search, so that the loop pays nothing for it."""

    def __init__(self) -> None:
        self._console = Console(stderr=True, markup=False, highlight=False, emoji=False, soft_wrap=True)
        self._progress = Progress(
            *(TextColumn("{task.description}"), BarColumn(), TaskProgressColumn()),
            *(TimeElapsedColumn(), TimeRemainingColumn()),
            console=self._console,
            auto_refresh=False,
            transient=True,
            disable=not self._console.is_terminal,
        )
        self._task = self._progress.add_task("Checking the settings", total=None)
        self._search: Search | None = None
        self.heading = ""
        self._done = self._total = 0
        self._said_compiling = False

    def say(self, message: str) -> None:
        self._console.print(message)

    def count(self, done: int, total: int) -> None:
        self._search, self._done, self._total = None, done, total

    def watch(self, search: Search) -> None:
        self._search = search

    def _redraw(self) -> None:
        # Not before the work has begun, or a refusal would take two lines.
        if self._total and loading.has_compiled and not self._said_compiling:
            self._said_compiling = True
            self.say("Compiling kernels. Only a first run does this: later ones find them in a cache.")
        if self._total:
            search = self._search
            part = (search.evaluations / search.budget or search.elapsed) if search else 0
            text = f"{self.heading}{self._done:,} of {self._total:,} runs"
            self._progress.update(
                self._task, description=text, total=self._total, completed=self._done + part
            )
        self._progress.refresh()


@contextmanager
def progress_bar() -> Iterator[Bar]:
    bar, stop = Bar(), threading.Event()

    def redraw() -> None:
        while not stop.wait(0.2):
            bar._redraw()

    thread = threading.Thread(target=redraw, daemon=True)
    # Some releases of Rich print an empty line when a bar stops, even a disabled one.
    shown = nullcontext() if bar._progress.disable else bar._progress
    with tempfile.TemporaryDirectory(prefix="aos-", ignore_cleanup_errors=True) as meeting, shown:
        loading.meeting = Path(meeting)
        thread.start()
        try:
            yield bar
        finally:
            stop.set()
            thread.join()
            bar._redraw()
            loading.meeting = None
