"""The controller's parts. Any object with these methods fits.

    inside tell:  impact ─► evaluation at θ ─► credit ─► selector

Parts know operators by their index in the pool. `reset(n_operators)` comes before any other call. When
the pool changes, a part that has `resize(origins)` keeps what it has learnt, and any other is reset.
"""

import math
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from aos.randomness import Stream

Floats = NDArray[np.float64]
Indices = NDArray[np.int64]
Mask = NDArray[np.bool_]

QUALITY = math.pi / 2
"""The angle that asks for quality alone. 0 asks for diversity alone."""


class Impact(Protocol):
    """Sums up each operator's recent gains.

    It may also have `update_batch(indices, quality, diversity)`, which takes a batch at once.
    """

    def reset(self, n_operators: int) -> None: ...

    def update(self, index: int, quality: float, diversity: float) -> Floats:
        """Take one operator's finite gains, and return every operator's impact: a row (ΔQ, ΔD) each."""


class Evaluation(Protocol):
    """Turns each operator's two impacts into one score.

    It may also have `score_batch(impacts, theta)`, which scores once after a batch.
    """

    def reset(self, n_operators: int) -> None: ...

    def score(self, index: int, impacts: Floats, theta: float) -> Floats:
        """Every operator's score, after the impact of operator `index` has changed."""


class Credit(Protocol):
    """Turns scores into what the selector is told.

    It may also have `assign_batch(indices, scores, costs)`, which takes a batch at once.
    """

    def reset(self, n_operators: int) -> None: ...

    def assign(self, index: int, scores: Floats, cost: float) -> Floats:
        """Every operator's credit, after operator `index` was applied at `cost`."""


class Selector(Protocol):
    """Chooses the next operator.

    It gets credits from 0 to 1, or the signed gains if it sets `takes_raw_gains = True`. It may also have:

    - `resize(origins)`: keep what it has learnt when the pool changes. Operator k is then the one that had
      the index `origins[k]`, or a new one where that is None.
    - `know_pool(operators)`: see the operators themselves, after each `reset` or `resize`.
    - `watch(state)`: be given the search's `State` before the first ask.
    - `choose_batch(allowed, pending, rng, indices)`: fill `indices` with choices, and add them to `pending`.
    - `update_batch(indices, credits)`: learn once from a whole batch.
    """

    def reset(self, n_operators: int) -> None: ...

    def choose(self, allowed: Mask, pending: Floats, rng: Stream) -> int:
        """An allowed index. `pending` counts each operator's asks that have not been told yet."""

    def update(self, index: int, credits: Floats, cost: float) -> None:
        """Learn from one application of operator `index`, whose credit is `credits[index]`."""


class Angle(Protocol):
    """Gives θ at each ask. A plain function will do. It may also have `reset()` and `watch(state)`."""

    def __call__(self, progress: float, diversity: float) -> float:
        """θ, from 0 (diversity) to π/2 (quality). An argument that the user has not given is NaN."""


class PerOperator:
    """`reset` and `resize` for a part whose memory is arrays with a row for each operator."""

    def _row_shapes(self) -> dict[str, tuple[int, ...]]:
        """The name of each array, and the shape of one operator's row of it."""
        return {}

    def reset(self, n_operators: int) -> None:
        for name, shape in self._row_shapes().items():
            setattr(self, name, np.zeros((n_operators, *shape)))

    def resize(self, origins: list[int | None]) -> None:
        """Operator k is now the one that had index `origins[k]`, or a new one where that is None."""
        for name in self._row_shapes():
            setattr(self, name, carry_over(getattr(self, name), origins))


def carry_over(rows: Floats, origins: list[int | None]) -> Floats:
    return np.array([np.zeros(rows.shape[1:]) if origin is None else rows[origin] for origin in origins])
