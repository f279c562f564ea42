"""A run's checkpoint: a journal of the costs that it has paid for.

A run repeats exactly from its seed, so it resumes by running again with the journal in place of the
objective. Nothing is pickled, and the file names no class. Each line is a JSON object. In version 1:

    {"format": "aoslab checkpoint", "version": 1, "settings": {...}, "seed": [entropy, spawn key],
     "workers": 1, "spent": 0, "start": null}
    {"points": [a CRC-32 for each point], "costs": [...], "best": [cost, point] or null}
    ...

A later header line begins a new leg: a search from `start`, after `spent` evaluations.
"""

import json
import math
import os
import time
import zlib
from array import array
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from aos.parts import Floats
from aos.randomness import Seed, seed_sequence
from ea.real.objective import Objective

FORMAT, VERSION = "aoslab checkpoint", 1
SAVE_SECONDS = 1.0


class Diverged(Exception):
    """The search asked for another point than it did when the journal was written."""


class Checkpoint:
    """Opens the journal at `path`, or begins one. `settings` must be what they were when it was begun."""

    def __init__(self, path: Any, objective: Objective, settings: dict[str, Any], seed: Seed) -> None:
        if not isinstance(path, str | os.PathLike):
            raise ValueError(f"checkpoint must be the path of a file, not {path!r}")
        self.path, self._objective = Path(path), objective
        root = seed_sequence(seed)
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
        self._unsaved: list[tuple[int, float]] = []
        self._replayed, self._saved_at, self._verified = 0, time.monotonic(), False
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            if not self._read(seeded=seed is not None):
                self._append(self._header)
        except OSError as error:
            raise ValueError(f"cannot keep a checkpoint in {self.path}: {error.strerror}") from None
        objective.workers = self._header["workers"]  # the broods keep their sizes on another machine

    @property
    def seed(self) -> np.random.SeedSequence:
        entropy, spawn_key = self._header["seed"]
        return np.random.SeedSequence(entropy, spawn_key=spawn_key + [self.spent] * (self.spent > 0))

    @property
    def spent(self) -> int:
        return self._header["spent"]

    @property
    def start(self) -> list[float] | None:
        return self._header["start"]

    def recall(self, rows: Floats) -> list[float]:
        """The costs of as many of the rows as the journal still holds."""
        known = slice(self._replayed, self._replayed + len(rows))
        costs = self._costs[known].tolist()
        if [_key(row) for row in rows[: len(costs)]] != self._points[known].tolist():
            raise Diverged
        self._replayed += len(costs)
        if not self._verified and min(costs, default=math.inf) < math.inf:
            first = int(np.isfinite(costs).argmax())
            self._verify(rows[first], costs[first])
        return costs

    def record(self, rows: Floats, costs: Iterator[float]) -> Iterator[float]:
        """Pass the costs on as they come, and keep them."""
        for cost, row in zip(costs, rows, strict=True):
            self._unsaved.append((_key(row), cost))
            if cost < (self._best[0] if self._best else math.inf):
                self._best = [cost, row.tolist()]
            if time.monotonic() - self._saved_at >= SAVE_SECONDS:
                self.save()
            yield cost

    def save(self) -> None:
        if self._unsaved:
            points, costs = zip(*self._unsaved, strict=True)
            self._unsaved = []
            self._append({"points": points, "costs": costs, "best": self._best})
        self._saved_at = time.monotonic()

    def begin_leg(self) -> None:
        """Give up repeating the old search: a new one starts from its best point, whose cost is known."""
        self._header["spent"] += len(self._costs) - bool(self._best)
        lines = [self._header]
        if self._best:
            cost, self._header["start"] = self._best
            self._verify(np.array(self.start), cost)
            lines.append({"points": [_key(np.array(self.start))], "costs": [cost], "best": self._best})
        self._append(*lines)
        for line in lines:
            self._take(line)

    def _verify(self, row: Floats, cost: float) -> None:
        """Refuse an objective that steadily gives a point another value now. A noisy one cannot be checked."""
        values: set[float] = set()
        while not self._verified:
            value = self._objective(row)
            if value in values and self._objective(row) == value:
                raise ValueError(f"{self.path} belongs to another objective: delete it, or name another file")
            self._verified = bool(values) or math.isclose(value, cost, rel_tol=1e-9)
            values.add(value)

    def _read(self, seeded: bool) -> bool:
        """False if there is nothing to resume."""
        asked, length = self._header, 0
        opening = json.dumps({"format": FORMAT})[:-1].encode()
        with open(self.path, "ab+") as file:
            file.seek(0)
            if not opening.startswith(file.read(len(opening))):
                raise ValueError(f"{self.path} exists and is not a checkpoint: name another file")
            file.seek(0)
            for number, text in enumerate(file, 1):
                if text.endswith(b"\n"):  # a kill may have torn the last line
                    self._parse(text, number)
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

    def _parse(self, text: bytes, number: int) -> None:
        try:
            line = json.loads(text)
            version = line.get("version", VERSION)
            if version <= VERSION:
                return self._take(line)
        except (ValueError, KeyError, TypeError, AttributeError, OverflowError):
            raise ValueError(f"{self.path}, line {number}: the checkpoint is damaged") from None
        raise ValueError(f"{self.path} has format version {version}, newer than {VERSION}: upgrade aoslab")

    def _take(self, line: dict[str, Any]) -> None:
        if "format" in line:
            self._header = {name: line[name] for name in self._header}
            self._points, self._costs, self._replayed = array("L"), array("d"), 0
        else:
            for point, cost in zip(line["points"], line["costs"], strict=True):
                self._points.append(point)
                self._costs.append(cost)
            self._best = line["best"]

    def _append(self, *lines: dict[str, Any]) -> None:
        with open(self.path, "ab") as file:
            file.write("".join(json.dumps(line) + "\n" for line in lines).encode())
            file.flush()
            os.fsync(file.fileno())


def _key(row: Floats) -> int:
    return zlib.crc32(row.tobytes())
