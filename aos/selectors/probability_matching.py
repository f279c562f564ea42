"""Probability matching (Goldberg, 1990)."""

from dataclasses import dataclass

from aos.checks import number
from aos.compiled import kernel
from aos.parts import Floats, Mask, PerOperator
from aos.randomness import State, Stream
from aos.selectors.choice import roulette


@dataclass
class ProbabilityMatching(PerOperator):
    """p = p_min + (1 − K·p_min) · credit / Σ credit, or 1/K if every credit is 0.

    p_min = `exploration` / K, which stays valid as operators come and go.
    """

    exploration: float = 0.1

    def __post_init__(self) -> None:
        self.exploration = number("selector.exploration", self.exploration, 0, 1)
        self._credits: Floats
        self.probabilities: Floats

    def _row_shapes(self) -> dict[str, tuple[int, ...]]:
        return {"_credits": (), "probabilities": ()}

    def choose(self, allowed: Mask, pending: Floats, rng: Stream) -> int:
        return _match(self._credits, self.exploration, self.probabilities, allowed, rng.state)

    def update(self, index: int, credits: Floats, cost: float) -> None:
        self._credits[:] = credits


@kernel
def _match(credits: Floats, exploration: float, probabilities: Floats, allowed: Mask, state: State) -> int:
    n_operators, total = len(credits), 0.0
    for k in range(n_operators):
        total += max(credits[k], 0.0)
    for k in range(n_operators):
        share = max(credits[k], 0.0) / total if total > 0 else 1 / n_operators
        probabilities[k] = exploration / n_operators + (1 - exploration) * share
    return roulette(probabilities, allowed, state)
