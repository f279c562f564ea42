"""Impact: what each operator has lately done to quality (ΔQ) and to diversity (ΔD)."""

from dataclasses import dataclass
from typing import ClassVar

from aos.checks import number, whole
from aos.compiled import inner_kernel, kernel
from aos.compiled.index_checks import check_index
from aos.parts import Floats, Indices, PerOperator


class LastImpact(PerOperator):
    """Takes each operator's latest gains as its impact, for a selector that keeps its own statistics."""

    _impacts: Floats

    def _row_shapes(self) -> dict[str, tuple[int, ...]]:
        return {"_impacts": (2,)}

    def update(self, index: int, quality: float, diversity: float) -> Floats:
        impacts = self._impacts
        impacts[index, 0] = quality
        impacts[index, 1] = diversity
        return impacts


@dataclass
class _WindowImpact(PerOperator):
    window: int = 10
    _extreme: ClassVar[bool]

    def __post_init__(self) -> None:
        self.window = whole("impact.window", self.window, high=100_000)
        self._gains: Floats
        self._counts: Floats
        self._impacts: Floats

    def _row_shapes(self) -> dict[str, tuple[int, ...]]:
        return {"_gains": (2, self.window), "_counts": (), "_impacts": (2,)}

    def update(self, index: int, quality: float, diversity: float) -> Floats:
        _slide(self._gains, self._counts, self._impacts, index, quality, diversity, self._extreme)
        return self._impacts


class MeanImpact(_WindowImpact):
    """The mean of each operator's latest gains, in quality and in diversity.

    Parameters
    ----------
    window : int
        How many of its own applications count. The default is 10.
    """

    _extreme = False


class MaxImpact(_WindowImpact):
    """The largest of each operator's latest gains, in quality and in diversity. It favours rare, large gains.

    Parameters
    ----------
    window : int
        How many of its own applications count. The default is 10.

    References
    ----------
    Fialho, Da Costa, Schoenauer and Sebag (2008).
    """

    _extreme = True


@dataclass
class FadingImpact(PerOperator):
    """The mean of each operator's gains, on each axis, in which older gains count for less.

    The age of a gain is counted in the applications of all operators. So an operator that is seldom chosen is
    judged on as recent a period as its rivals are, and one new try of it counts for much.

    Parameters
    ----------
    memory
        A gain's weight falls by a share 1/`memory` at each application.
    optimism
        A gain in quality that every operator is given once, on top of those that it remembers. Where
        successes are rare, it keeps an operator in use until its failures are enough to judge it by.
    """

    memory: float = 700
    optimism: float = 0.0

    def __post_init__(self) -> None:
        self.memory = number("impact.memory", self.memory, low=1)
        self.optimism = number("impact.optimism", self.optimism, low=0)
        self._weights: Floats
        self._impacts: Floats

    def _row_shapes(self) -> dict[str, tuple[int, ...]]:
        return {"_weights": (), "_impacts": (2,)}

    def update(self, index: int, quality: float, diversity: float) -> Floats:
        _fade_in_one(self._weights, self._impacts, 1 - 1 / self.memory, index, quality, diversity)
        return self._hopeful() if self.optimism else self._impacts

    def update_batch(self, indices: Indices, quality: Floats, diversity: Floats) -> Floats:
        _fade_in_batch(self._weights, self._impacts, 1 - 1 / self.memory, indices, quality, diversity)
        return self._hopeful() if self.optimism else self._impacts

    def _hopeful(self) -> Floats:
        impacts = self._impacts.copy()
        impacts[:, 0] += self.optimism / self._weights.clip(1)
        return impacts


@kernel
def _fade_in_one(
    weights: Floats, impacts: Floats, kept: float, index: int, quality: float, diversity: float
) -> None:
    _fade(weights, kept)
    _add_to_mean(weights, impacts, index, quality, diversity)


@kernel
def _fade_in_batch(
    weights: Floats, impacts: Floats, kept: float, indices: Indices, quality: Floats, diversity: Floats
) -> None:
    _fade(weights, kept ** len(indices))
    for k in range(len(indices)):
        _add_to_mean(weights, impacts, indices[k], quality[k], diversity[k])


@inner_kernel
def _fade(weights: Floats, kept: float) -> None:
    for k in range(len(weights)):
        weights[k] = max(kept * weights[k], 1e-100)  # subnormal numbers are slow


@inner_kernel
def _add_to_mean(weights: Floats, impacts: Floats, index: int, quality: float, diversity: float) -> None:
    check_index(index, weights)
    weights[index] += 1.0
    share = 1.0 / weights[index]
    impacts[index, 0] = (1.0 - share) * impacts[index, 0] + share * quality
    impacts[index, 1] = (1.0 - share) * impacts[index, 1] + share * diversity


@inner_kernel
def summarise(values: Floats, count: int, extreme: bool) -> float:
    """The maximum, or else the mean, of the first `count` values."""
    result = values[0] if extreme else 0.0
    for k in range(count):
        # Dividing first keeps a sum of huge gains finite.
        result = max(result, values[k]) if extreme else result + values[k] / count
    return result


@kernel
def _slide(
    gains: Floats,
    counts: Floats,
    impacts: Floats,
    index: int,
    quality: float,
    diversity: float,
    extreme: bool,
) -> None:
    check_index(index, counts)
    window, count = gains.shape[2], int(counts[index])
    gains[index, 0, count % window] = quality
    gains[index, 1, count % window] = diversity
    counts[index] += 1
    for axis in range(2):
        impacts[index, axis] = summarise(gains[index, axis], min(count + 1, window), extreme)
