"""A run's checkpoint: a journal of the costs that it has paid for.

A run repeats exactly from its seed, so it resumes by running again with the journal in place of the
objective. Nothing is pickled, and the file names no class. Each line is a JSON object. In version 2:

    {"format": "aoslab checkpoint", "version": 2, "settings": {...}, "seed": [entropy, spawn key],
     "workers": 1, "spent": 0, "start": null}
    {"points": [a CRC-32 for each point], "costs": [...], "best": [cost, point] or null}
    ...

A later header line begins a new leg: a search from `start`, after `spent` evaluations. Under
constraints, a line of points also has their `records` and the `slack`, as `ea.real.constraints` defines them.
Version 1 has no constraints, and has a cost for a point each time that the search met it.
"""

import json
import math
import os
import time
import zlib
from array import array
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import numpy as np
from filelock import FileLock, Timeout

from aos.checks import number, whole
from aos.parts import Floats
from aos.randomness import Seed, child_seed, seed_sequence
from ea.real.minimize.objective_check import ObjectiveCheck
from ea.real.objective import MAX_WORKERS, Objective

FORMAT, VERSION = "aoslab checkpoint", 2
SAVE_SECONDS = 1.0


class Diverged(Exception):
    """The search asked for another point than it did when the journal was written."""


class Checkpoint:
    """Opens the journal at `path`, or begins one. `settings` must be what they were when it was begun."""

    def __init__(self, path: Any, objective: Objective, settings: dict[str, Any], seed: Seed) -> None:
        if not isinstance(path, str | os.PathLike):
            raise ValueError(f"checkpoint must be the path of a file, not {path!r}")
        self.path, self._objective = Path(path), objective
        self.seed = root = seed_sequence(seed)
        self.start: Floats | None = None
        self._header: dict[str, Any] = {
            "format": FORMAT,
            "version": VERSION,
            "settings": settings,
            "seed": [np.array(root.entropy, object).tolist(), list(root.spawn_key)],
            "workers": objective.workers,
            "spent": 0,
            "start": None,
        }
        self._points, self._costs = array("L"), array("d")
        self._best: list[Any] | None = None
        self._records: list[Floats] = []
        self._unsaved: list[tuple[int, float, Floats | None]] = []
        self._replayed, self._saved_at = 0, time.monotonic()
        self.check = ObjectiveCheck(objective, self.path)
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with ExitStack() as locks:
                locks.enter_context(FileLock(f"{self.path.resolve()}.lock", timeout=0))
                if not self._read(seeded=seed is not None):
                    self._append(self._header)
                self._locks = locks.pop_all()
        except Timeout:
            raise ValueError(
                f"{self.path} is in use by another run: wait for it, or name another file"
            ) from None
        except OSError as error:
            raise ValueError(f"cannot keep a checkpoint in {self.path}: {error.strerror}") from None
        objective.workers = self._header["workers"]  # the broods keep their sizes on another machine

    @property
    def spent(self) -> int:
        return self._header["spent"]

    def recall(self, rows: Floats) -> list[float]:
        """The costs of as many of the rows as the journal still holds."""
        known = slice(self._replayed, self._replayed + len(rows))
        costs = self._costs[known].tolist()
        if [_key(row) for row in rows[: len(costs)]] != self._points[known].tolist():
            raise Diverged
        if self._records:
            for row, record in zip(rows, self._records[known], strict=False):
                self._objective.records.add(row, record)
        self._replayed += len(costs)
        self.check.note(rows, costs)
        return costs

    def record(self, rows: Floats, costs: Iterator[float]) -> Iterator[float]:
        """Pass the costs on as they come, and keep them."""
        # Costs that were computed side by side arrive in a burst, whose end must not wait for the next one.
        burst = len(rows) if self._objective.evaluates_whole_batches else self._objective.workers
        burst_end = 0
        for done, (cost, row) in enumerate(zip(costs, rows, strict=True), 1):
            self._unsaved.append(self._entry(row, cost))
            self.check.confirm(row, cost)
            if cost < (self._best[0] if self._best else math.inf):
                self._best = [cost, row.tolist()]
            if time.monotonic() - self._saved_at >= SAVE_SECONDS:
                self.save()
                burst_end = min(done + burst - 1, len(rows))
            elif done == burst_end:
                self.save()
            yield cost

    def save(self) -> None:
        if self._unsaved:
            entries, self._unsaved = self._unsaved, []
            self._append(self._line(entries))
        self._saved_at = time.monotonic()

    def close(self) -> None:
        """Save what is left, and let other runs use the file."""
        with self._locks:
            self.save()

    def begin_leg(self) -> None:
        """Give up repeating the old search: a new one starts from its best point, whose cost is known."""
        self._header["spent"] += len(self._costs) - bool(self._best)
        lines = [self._header]
        if self._best:
            cost, start = self._best[0], np.array(self._best[1])
            self.check.note(start[None], [cost])
            self.check.verify()
            self._header["start"] = start.tolist()
            lines.append(self._line([self._entry(start, cost)]))
        self._append(*lines)
        for line in lines:
            self._take(line)

    def _entry(self, row: Floats, cost: float) -> tuple[int, float, Floats | None]:
        return _key(row), cost, self._objective.records.of(row) if self._objective.is_constrained else None

    def _line(self, entries: list[tuple[int, float, Floats | None]]) -> dict[str, Any]:
        points, costs, records = zip(*entries, strict=True)
        line = {"points": points, "costs": costs, "best": self._best}
        if self._objective.is_constrained:
            line |= {"records": np.array(records).tolist(), "slack": self._objective.records.slack.tolist()}
        return line

    def _read(self, seeded: bool) -> bool:
        """False if there is nothing to resume."""
        asked, length = self._header, 0
        opening = json.dumps({"format": FORMAT})[:-1].encode()
        with open(self.path, "ab+") as file:
            file.seek(0)
            if not opening.startswith(file.read(len(opening))):
                raise ValueError(f"{self.path} exists and is not a checkpoint: name another file")
            file.seek(0)
            for place, text in enumerate(file, 1):
                if text.endswith(b"\n"):  # a kill may have torn the last line
                    self._parse(text, place)
                    length += len(text)
            saved = self._header
            changed = [
                name for name, value in asked["settings"].items() if saved["settings"].get(name) != value
            ]
            if changed := changed + ["seed"] * (seeded and saved["seed"] != asked["seed"]):
                raise ValueError(
                    f"{self.path} belongs to a run that differs in {' and '.join(changed)}: "
                    "delete it, or name another file"
                )
            file.truncate(length)
        return length > 0

    def _parse(self, text: bytes, place: int) -> None:
        try:
            line = json.loads(text)
            version = line.get("version", VERSION)
            if version <= VERSION:
                return self._take(line)
        except (ValueError, LookupError, TypeError, AttributeError, OverflowError):
            raise ValueError(f"{self.path}, line {place}: the checkpoint is damaged") from None
        raise ValueError(f"{self.path} has format version {version}, newer than {VERSION}: upgrade aoslab")

    def _take(self, line: dict[str, Any]) -> None:
        if "format" in line:
            self._header = {name: line[name] for name in self._header}
            self._points, self._costs, self._replayed = array("L"), array("d"), 0
            self._records = []
            whole("workers", line["workers"], high=MAX_WORKERS)
            whole("spent", line["spent"], low=0)
            self.seed = np.random.SeedSequence(line["seed"][0], spawn_key=line["seed"][1])
            if self.spent:  # or the new leg would try the old one's points again
                self.seed = child_seed(self.seed, self.spent)
            self.start = None if line["start"] is None else self._point(line["start"])
        else:
            for point, cost in zip(line["points"], line["costs"], strict=True):
                self._points.append(point)
                self._costs.append(cost)
            if "records" in line:
                self._objective.records.slack = slack = np.array(line["slack"], float)
                self._records.extend(
                    np.array(line["records"], float).reshape(len(line["costs"]), 1 + len(slack))
                )
            if line["best"] is not None:
                cost, point = line["best"]
                self._best = [number("cost", cost), self._point(point).tolist()]

    def _point(self, numbers: Any) -> Floats:
        return np.array(numbers, float).reshape(len(self._header["settings"]["bounds"][0]))

    def _append(self, *lines: dict[str, Any]) -> None:
        with open(self.path, "ab") as file:
            file.write("".join(json.dumps(line) + "\n" for line in lines).encode())
            file.flush()
            os.fsync(file.fileno())


def _key(row: Floats) -> int:
    return zlib.crc32(row.tobytes())
