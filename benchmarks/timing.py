"""Time our code and its peers in turns, so that a busy machine slows all alike."""

import statistics
import time
from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Row:
    """One comparison: seconds for each unit of work, a figure for each round."""

    work: str
    peer: str
    ours: list[float]
    theirs: list[float]
    target: float

    @property
    def ratios(self) -> list[float]:
        return [theirs / ours for ours, theirs in zip(self.ours, self.theirs, strict=True)]

    def __str__(self) -> str:
        ratio = statistics.median(self.ratios)
        verdict = "met" if ratio >= self.target else f"**missed by {max(1 - ratio / self.target, 0.01):.0%}**"
        cells = [
            self.work,
            duration(statistics.median(self.ours)),
            f"{self.peer}: {duration(statistics.median(self.theirs))}",
            f"{ratio:,.1f}× ({min(self.ratios):,.1f} to {max(self.ratios):,.1f})",
            f"{self.target:g}×, {verdict}",
        ]
        return f"| {' | '.join(cells)} |"


def duration(seconds: float) -> str:
    for unit, size in (("s", 1.0), ("ms", 1e-3)):
        if seconds >= size:
            return f"{seconds / size:.3g} {unit}"
    return f"{seconds * 1e6:.3g} µs"


def compare(
    work: str,
    ours: Callable[[], float],
    peer: str,
    theirs: Callable[[], float],
    target: float,
    rounds: int = 5,
    clock: Callable[[], float] = time.process_time,
) -> Row:
    """Time two functions, each of which does some work and returns how many units of it.

    The first round, which may compile, is not counted.
    """

    def time_per_unit(function: Callable[[], float]) -> float:
        start = clock()
        units = function()
        return (clock() - start) / units

    times = [(time_per_unit(ours), time_per_unit(theirs)) for _ in range(rounds + 1)][1:]
    return Row(work, peer, [pair[0] for pair in times], [pair[1] for pair in times], target)
