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

    p_min = `exploration` / K, which stays valid as operators come and go. `warm_up` is ours: after t tells,
    a further share warm_up / (warm_up + t) of the choices is uniform. A low p_min alone would be slow to find
    an operator, or to try again one whose first try was poor.
    """

    exploration: float = 0.1
    warm_up: float = 0.0

    def __post_init__(self) -> None:
        self.exploration = number("selector.exploration", self.exploration, 0, 1)
        self.warm_up = number("selector.warm_up", self.warm_up, 0, 1e9)
        self._credits: Floats
        self.probabilities: Floats

    def _row_shapes(self) -> dict[str, tuple[int, ...]]:
        return {"_credits": (), "probabilities": ()}

    def reset(self, n_operators: int) -> None:
        super().reset(n_operators)
        self._tells = 0

    def choose(self, allowed: Mask, pending: Floats, rng: Stream) -> int:
        uniform = self.exploration
        if self.warm_up:
            uniform = 1 - (1 - uniform) * self._tells / (self.warm_up + self._tells)
        return _match(self._credits, uniform, self.probabilities, allowed, rng.state)

    def update(self, index: int, credits: Floats, cost: float) -> None:
        self._credits[...] = credits
        self._tells += 1


@kernel
def _match(credits: Floats, exploration: float, probabilities: Floats, allowed: Mask, state: State) -> int:
    n_operators, total = len(credits), 0.0
    for k in range(n_operators):
        total += max(credits[k], 0.0)
    for k in range(n_operators):
        share = max(credits[k], 0.0) / total if total > 0 else 1 / n_operators
        probabilities[k] = exploration / n_operators + (1 - exploration) * share
    return roulette(probabilities, allowed, state)
