"""The 25 functions of the CEC 2005 competition (Suganthan et al., 2005), as its C program computes them.

The offsets and matrices come from the package optproblems.
"""

import importlib
import math
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from aos.checks import flag, whole
from aos.randomness import Stream
from ea.real.box import BoxProblem
from ea.real.cec2005 import compositions, functions
from ea.real.cec2005.compositions import PARTS, Rotation, blend, disturb, shift, snap
from ea.real.cec2005.functions import Array

DIMENSIONS = (2, 10, 30, 50)
NOISE = {4: 0.4, 17: 0.2, 24: 0.1, 25: 0.1}
UNBOUNDED = (7, 25)  # their range is only where a search starts; the optimum lies outside it

# number: function, range, bias, whether it is rotated
SINGLE: dict[int, tuple[Callable[..., None], tuple[float, float], float, bool]] = {
    1: (functions.shifted_sphere, (-100, 100), -450, False),
    2: (functions.shifted_prefix_sums, (-100, 100), -450, False),
    3: (functions.elliptic, (-100, 100), -450, True),
    4: (functions.shifted_prefix_sums, (-100, 100), -450, False),
    5: (functions.largest, (-100, 100), -310, False),
    6: (functions.rosenbrock, (-100, 100), 390, False),
    7: (functions.griewank, (0, 600), -180, True),
    8: (functions.ackley, (-32, 32), -140, True),
    9: (functions.rastrigin, (-5, 5), -330, False),
    10: (functions.rastrigin, (-5, 5), -330, True),
    11: (functions.weierstrass, (-0.5, 0.5), 90, True),
    12: (functions.sphere, (-math.pi, math.pi), -460, False),
    13: (functions.griewank_rosenbrock, (-3, 1), -130, False),
    14: (functions.schaffer, (-100, 100), -300, True),
}

# first number: family, bias, widths σ, stretches λ
FAMILIES: dict[int, tuple[Callable[..., None], float, list[float], list[float]]] = {
    15: (
        compositions.first_family,
        120,
        [1] * PARTS,
        [1, 1, 10, 10, 1 / 12, 1 / 12, 5 / 32, 5 / 32, 1 / 20, 1 / 20],
    ),
    18: (
        compositions.second_family,
        10,
        [1, 2, 1.5, 1.5, 1, 1, 1.5, 1.5, 2, 2],
        [5 / 16, 5 / 32, 2, 1, 1 / 10, 1 / 20, 20, 10, 1 / 6, 1 / 12],
    ),
    21: (
        compositions.third_family,
        360,
        [1, 1, 1, 1, 1, 2, 2, 2, 2, 2],
        [1 / 4, 1 / 20, 5, 1, 5, 1, 50, 10, 1 / 8, 1 / 40],
    ),
    24: (
        compositions.fourth_family,
        260,
        [2] * PARTS,
        [10, 1 / 4, 1, 5 / 32, 1, 1 / 20, 1 / 10, 1, 1 / 20, 1 / 20],
    ),
}


def cec2005(function: int, dimension: int = 10, noise: bool = True) -> "CEC2005":
    """One of the 25 test functions of the CEC 2005 competition, as a problem.

    It can also be called on a point, or on a row for each of many. It is least at its attribute `minimiser`,
    where its value is `optimum`.

    Parameters
    ----------
    function
        A number from 1 to 25.
    dimension
        2, 10, 30 or 50.
    noise
        False silences the noise of F4, F17, F24 and F25.

    References
    ----------
    Suganthan et al. (2005).

    Examples
    --------
    >>> rastrigin = cec2005(9, 10)
    >>> rastrigin(rastrigin.minimiser)
    -330.0
    """
    function, dimension = whole("function", function, 1, 25), whole("dimension", dimension)
    if dimension not in DIMENSIONS:
        raise ValueError(f"dimension must be 2, 10, 30 or 50 for CEC2005, not {dimension}")
    noise = flag("noise", noise)
    return (Single if function in SINGLE else Composition)(function, dimension, noise)


class CEC2005(BoxProblem):
    """One function of the suite. It is least at `minimiser`, where its value is `optimum`."""

    minimiser: Array

    def __init__(self, function: int, dimension: int, noise: bool, limits: ArrayLike, bias: float) -> None:
        super().__init__(np.tile(limits, (dimension, 1)), bounded=function not in UNBOUNDED)
        self.function = function
        self.optimum: float = float(bias)
        self.noise = NOISE.get(function, 0.0) if noise else 0.0
        self._noise_state = Stream().state

    def adopt_seed(self, seed: np.random.SeedSequence) -> None:
        self._noise_state = Stream(seed).state

    def __reduce__(self) -> tuple[Any, ...]:
        # Rebuilt from its number: a pickled kernel would be compiled again in every worker.
        return cec2005, (self.function, self.dimension, self.noise > 0), {"_noise_state": self._noise_state}

    def __repr__(self) -> str:
        return f"cec2005({self.function}, {self.dimension})"


class Single(CEC2005):
    """F1 to F14: one function of (x − centre)·matrix."""

    def __init__(self, function: int, dimension: int, noise: bool) -> None:
        self._block, limits, bias, rotated = SINGLE[function]
        super().__init__(function, dimension, noise, limits, bias)
        n = dimension
        self.minimiser = _stored(function, "alpha" if function == 12 else "offsets", n)
        self._centre = self.minimiser
        matrix = _stored(function, f"matrix{n}D", n, n) if rotated else None
        if function == 5:
            self.minimiser[: math.ceil(n / 4)] = -100
            self.minimiser[3 * n // 4 - 1 :] = 100
            matrix = _stored(5, "A", n, n).T
        if function == 8:
            self.minimiser[::2] = -32
        if function in (6, 13):  # Rosenbrock's function is least at 1
            self._centre = self.minimiser - 1
        if function == 12:
            self._centre = _waves(self.minimiser)
            matrix = np.hstack([_stored(12, "a", n, n), _stored(12, "b", n, n)]).T
        # These two are so cheap that a separate shift would add a third to the time for one point.
        self._shifts_itself = self._block in (functions.shifted_sphere, functions.shifted_prefix_sums)
        self._rotation = None if matrix is None else Rotation(self._centre[None], matrix[None])

    def evaluate(self, rows: Array) -> Array:
        rows = self.as_rows(rows)
        costs = np.empty(len(rows))
        if self._shifts_itself:
            self._block(rows, self._centre, self.optimum, costs)
        elif self._rotation is None:
            shift(rows, self._centre, z := np.empty(rows.shape))
            self._block(z, self.optimum, costs)
        else:
            z = self._rotation.apply(_waves(rows) if self.function == 12 else rows)
            self._block(z[0], self.optimum, costs)
        if self.noise:
            disturb(costs, self.noise, self.optimum, self._noise_state)
        return costs


class Composition(CEC2005):
    """F15 to F25: a blend of ten functions, each of which rules near its own centre."""

    def __init__(self, function: int, dimension: int, noise: bool) -> None:
        self._family, bias, widths, stretches = FAMILIES[max(k for k in FAMILIES if k <= function)]
        super().__init__(function, dimension, noise, (2, 5) if function == 25 else (-5, 5), bias)
        n = dimension
        if function == 19:
            widths, stretches = [0.1, *widths[1:]], [1 / 64, *stretches[1:]]
        matrices = np.eye(n) if function == 15 else _stored(function, f"matrices{n}D", PARTS, n, n)
        matrices = matrices / np.reshape(stretches, (PARTS, 1, 1))
        self._widths = np.array(widths, dtype=float)
        self._centres = _stored(function, "offsets", PARTS, n)
        self._rotation = Rotation(self._centres, matrices)
        self._scales = 2000 / self._heights(np.full((1, n), 5.0), Rotation(0 * self._centres, matrices))[:, 0]
        self.minimiser = self._centres[0]

    def evaluate(self, rows: Array) -> Array:
        rows = self.as_rows(rows)
        if self.function == 23:
            rows = rows.copy()
            snap(rows, self.minimiser)
        heights, costs = self._heights(rows, self._rotation), np.empty(len(rows))
        if self.noise and self.function != 17:
            disturb(heights[-1], self.noise, 0.0, self._noise_state)
        blend(rows, self._centres, self._widths, self._scales, heights, self.optimum, costs)
        if self.noise and self.function == 17:
            disturb(costs, self.noise, self.optimum, self._noise_state)
        return costs

    def _heights(self, rows: Array, rotation: Rotation) -> Array:
        heights = np.empty((PARTS, len(rows)))
        self._family(rotation.apply(rows), heights)
        return heights


def _stored(function: int, name: str, *shape: int) -> Array:
    """The leading corner of an array of optproblems. Its classes are read, as instances alter the data."""
    numbers = getattr(getattr(importlib.import_module("optproblems.cec2005"), f"F{function}"), name)
    return np.array(numbers, dtype=float)[tuple(slice(size) for size in shape)].copy()


def _waves(x: Array) -> Array:
    return np.concatenate([np.sin(x), np.cos(x)], axis=-1)
