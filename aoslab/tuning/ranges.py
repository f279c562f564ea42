"""The values that a tuning searches, from Hydra's `interval`, `range` and lists of choices."""

import re
from dataclasses import dataclass, replace
from typing import Any

from hydra.core.override_parser.types import IntervalSweep, RangeSweep

from aos.angles.schedules import radians
from aoslab.configuration.hydra_loader import Sources
from aoslab.configuration.overrides import parse, swept_texts
from aoslab.keys import key_of

_DIGITS = 4
"""Of a value's place in its range. More would only make names and files harder to read."""


@dataclass(frozen=True)
class Choices:
    key: str
    texts: tuple[str, ...]

    @property
    def extremes(self) -> tuple[str, ...]:
        return self.texts

    def suggest(self, trial: Any) -> str:
        return trial.suggest_categorical(self.key, self.texts)

    def distribution(self) -> Any:
        from optuna.distributions import CategoricalDistribution

        return CategoricalDistribution(self.texts)

    def holds(self, value: Any) -> bool:
        return value in self.texts


@dataclass(frozen=True)
class Numbers:
    """Whole numbers if `low` is an int. Both ends belong to the range."""

    key: str
    low: Any
    high: Any
    step: Any = None
    is_log: bool = False

    @property
    def extremes(self) -> tuple[float, ...]:
        return self.low, self.high

    def as_whole(self) -> "Numbers":
        return replace(self, low=int(self.low), high=int(self.high))

    def suggest(self, trial: Any) -> float:
        if isinstance(self.low, int):
            return trial.suggest_int(self.key, self.low, self.high, step=self.step or 1, log=self.is_log)
        value = trial.suggest_float(self.key, self.low, self.high, step=self.step, log=self.is_log)
        scale = value if self.is_log else self.high - self.low
        decimals = 12 if self.step else _DIGITS - 1 - int(f"{scale:e}".partition("e")[2])
        return min(max(round(value, decimals), self.low), self.high)

    def distribution(self) -> Any:
        from optuna.distributions import FloatDistribution, IntDistribution

        if isinstance(self.low, int):
            return IntDistribution(self.low, self.high, self.is_log, self.step or 1)
        return FloatDistribution(self.low, self.high, self.is_log, self.step)

    def holds(self, value: Any) -> bool:
        if not (isinstance(value, int | float) and self.low <= value <= self.high):
            return False
        steps = (value - self.low) / (self.step or 1)
        return not (self.step or isinstance(self.low, int)) or abs(steps - round(steps)) < 1e-9


Range = Choices | Numbers


def range_of(override: str, sources: Sources) -> Range | None:
    """None for an override that gives one value."""
    key, (_, _, text) = key_of(override), override.partition("=")
    if "interval(" in text:
        override = key + "=" + re.sub(r"[\d.*]*pi(/[\d.]+)?", lambda pi: repr(radians(key, pi[0])), text)
    parsed = parse(override)
    sweep = parsed.value() if parsed else None
    if isinstance(sweep, IntervalSweep):
        numbers = Numbers(key, sweep.start, sweep.end, is_log="log" in sweep.tags)
    elif isinstance(sweep, RangeSweep):
        values = [float(one) if "." in one else int(one) for one in swept_texts(override, sources) or ["0"]]
        is_log = "log" in sweep.tags and sweep.step == 1
        numbers = Numbers(key, min(values), max(values), abs(sweep.step), is_log)
    elif parsed is None and "interval(" in text:
        raise ValueError(f"cannot read {override}: write interval(low,high), or tag(log,interval(low,high))")
    else:
        texts = swept_texts(override, sources)
        return Choices(key, tuple(texts)) if texts else None
    if not -1e300 < numbers.low < numbers.high < 1e300 or (numbers.is_log and numbers.low <= 0):
        raise ValueError(
            f"{override} must go from a lower number to a higher one{', both above 0' * numbers.is_log}"
        )
    return numbers
