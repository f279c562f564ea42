"""Random streams that serve plain Python and kernels alike."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from aos.checks import whole
from aos.compiled import kernel

Seed = int | np.random.SeedSequence | np.random.Generator | None
State = NDArray[np.uint64]


class Stream(np.random.Generator):
    """A NumPy generator with a `state` that kernels draw from.

    Handing a kernel a generator costs as much as a whole step of a search; handing it an array does not.
    """

    __slots__ = ("state",)

    def __init__(self, seed: Seed = None) -> None:
        super().__init__(np.random.PCG64(seed_sequence(seed)))
        self.state: State = self.integers(2**64, size=1, dtype=np.uint64)

    def __reduce__(self) -> tuple[Any, ...]:
        return Stream, (0,), (self.bit_generator.state, self.state)

    def __setstate__(self, saved: Any) -> None:
        self.bit_generator.state, self.state = saved[0], saved[1].copy()


class Draws:
    """Uniform numbers for plain Python. Drawn in blocks, each takes a fifth of the time of `rng.random()`."""

    def __init__(self, seed: Seed = None) -> None:
        self._rng = seed if isinstance(seed, np.random.Generator) else Stream(seed)
        self._block: list[float] = []

    def next(self) -> float:
        if not self._block:
            self._block = self._rng.random(256).tolist()
        return self._block.pop()


def seed_sequence(seed: Seed) -> np.random.SeedSequence:
    if isinstance(seed, np.random.SeedSequence):
        return seed
    if isinstance(seed, np.random.Generator | np.random.RandomState):
        return np.random.SeedSequence(int.from_bytes(seed.bytes(16)))
    return np.random.SeedSequence(None if seed is None else whole("seed", seed, low=0, high=math.inf))


def child_seed(seed: np.random.SeedSequence, number: int) -> np.random.SeedSequence:
    """The child that `spawn` would give in that place, without using up `seed`."""
    return np.random.SeedSequence(seed.entropy, spawn_key=(*seed.spawn_key, number))


@kernel
def word(state: State) -> np.uint64:
    """Draw 64 random bits, by SplitMix64. `state` is `rng.state`, here and in the other draws."""
    state[0] += np.uint64(0x9E3779B97F4A7C15)
    bits = state[0]
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return bits ^ (bits >> np.uint64(31))


@kernel
def uniform(state: State) -> float:
    """Draw a number from 0 up to, but not including, 1."""
    return float(np.int64(word(state) >> np.uint64(11))) * 2.0**-53


@kernel
def below(state: State, n: int) -> int:
    """Draw a whole number from 0 to n − 1."""
    return int(uniform(state) * n)


@kernel
def normal(state: State) -> float:
    """Draw a standard normal number."""
    return math.sqrt(-2.0 * math.log(1.0 - uniform(state))) * math.cos(2.0 * math.pi * uniform(state))
