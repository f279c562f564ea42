"""Work in seconds, without the stalls of a busy machine."""

from collections.abc import Hashable
from time import thread_time

from aos.compiled.clock import running_time

_LAST_EIGHT = 0b11111111
_SHORTEST = 1e-7
_WAKING = 2e-3
_BETWEEN_READINGS = 1e-4
"""The CPU's clock is ten times as slow to read as the wall's, so it is read only after this many seconds."""


class Stopwatch:
    """Times operators by the CPU time that they take, or by the wall clock if they wait for something.

    A machine that gives the core to another program stalls whichever operator is running, once. An operator
    that calls a solver in another process waits at every call. So an operator is charged its waiting only if
    it has waited, for longer than it computed, in five of its last eight calls. The time that Numba takes to
    compile is never charged.
    """

    def __init__(self) -> None:
        self._waits: dict[Hashable, int] = {}
        self._latest: dict[Hashable, float] = {}
        self._lap_started = self._wall_at_reading = running_time()
        self._cpu_at_reading = thread_time()

    def start(self) -> None:
        """Begin a lap, leaving out the time since the last one."""
        self._lap_started = now = running_time()
        if now - self._wall_at_reading > _BETWEEN_READINGS:
            self._wall_at_reading, self._cpu_at_reading = now, thread_time()

    def lap(self, operator: Hashable) -> float:
        """The seconds since `start` or the last lap, as work to tell of `operator`."""
        now = running_time()
        seconds, self._lap_started = now - self._lap_started, now
        has_waited = False
        if now - self._wall_at_reading > _BETWEEN_READINGS:
            cpu = thread_time()
            waited = max((now - self._wall_at_reading) - (cpu - self._cpu_at_reading), 0.0)
            self._wall_at_reading, self._cpu_at_reading = now, cpu
            # Less than that may be the clocks' own jitter, or belong to an earlier lap.
            if waited > _BETWEEN_READINGS / 2 and not (has_waited := waited > seconds / 2):
                seconds -= waited
        if has_waited or operator in self._waits:
            waits = (self._waits.pop(operator, 0) << 1 | has_waited) & _LAST_EIGHT
            if waits:
                self._waits[operator] = waits
            if has_waited and waits.bit_count() < 5:
                seconds = self._without_stall(operator, seconds - waited)
        self._latest[operator] = seconds = seconds if seconds > _SHORTEST else _SHORTEST
        return seconds

    def _without_stall(self, operator: Hashable, computed: float) -> float:
        """Waking from a stall also takes CPU time, which would swamp a quick operator's."""
        if computed > _WAKING:
            return computed
        return self._latest.get(operator) or min(self._latest.values(), default=computed)
