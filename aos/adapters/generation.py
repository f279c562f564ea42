"""A controller for a population's operators, whose children are evaluated only after all have been made."""

import math
import warnings
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from aos.adapters.rewards import Unit, distance, merits, stride
from aos.adapters.steering import follows_progress
from aos.angles import Fixed
from aos.batch import Batch
from aos.checks import whole
from aos.controller import Controller
from aos.parts import QUALITY, Floats, Indices
from aos.selectors import ProbabilityMatching
from aos.stages.impact import FadingImpact

if TYPE_CHECKING:
    import pandas as pd

Genes = Sequence[Any]
Try = tuple[int, Sequence[Any], list[tuple[Any, Any]]]
"""One application: the operator's index, each input's genes, and each child with its genes."""

_DEFAULT_PARTS = {
    "selector": ProbabilityMatching(power=2),
    "impact": FadingImpact(1200, optimism=1),
    "angle": Fixed(QUALITY),
}
"""A sharper choice or a shorter memory forgets the rare leaps that multimodal problems need. Without
optimism, the first operator to be lucky may take the calls before another has had one success."""
_SMALLEST_ROUND = 32
"""Telling takes as long for one try as for many, so after the first few rounds a steady state waits."""
_TRIES_TO_JUDGE = 200
"""After this many tries, the user is warned if most could not be credited."""
_PAIRS_FOR_SPREAD = 30


class Generational:
    """What the adapters of pymoo and DEAP share. `_tries` holds the applications that have not been told."""

    _cause: str
    """The likely reason, in this library, why children are never evaluated."""

    def __init__(self, operators: Iterable[Any], horizon: int | None, parts: dict[str, Any]) -> None:
        self._is_steered = parts.get("angle") is not None
        self._lacks_horizon = follows_progress(parts.get("angle")) and horizon is None
        if parts.get("selector") is None:
            parts = _DEFAULT_PARTS | {name: part for name, part in parts.items() if part is not None}
        self.controller = Controller(operators, **parts)
        self._horizon = None if horizon is None else whole("horizon", horizon)
        self._tries: list[Try] = []
        self._generations = self._told = self._lost = 0
        self._is_real: bool | None = None
        self._first_spread, self._diversity = 0.0, 1.0
        self._unit = Unit()
        self._stand_ins = np.empty((0, 0))
        self._has_warned = self._is_constrained = False

    def summary(self) -> "pd.DataFrame":
        """The controller's summary, which lacks the last generation. A success is a child that earned."""
        return self.controller.summary()

    def _choose(self, count: int, progress: float | None = None) -> Indices:
        if self._horizon:
            progress = min(self._generations / self._horizon, 1.0)
        return self.controller.ask_batch(count, None, progress, self._diversity).indices

    def _has_enough_tries(self) -> bool:
        return len(self._tries) >= _SMALLEST_ROUND or self._told < _SMALLEST_ROUND

    def _tell(self, owners: list[int], genes: list[Any], children: Floats, members: Floats) -> None:
        """Credit and forget the tries. Evaluated child k came from the try `owners[k]`, with `genes[k]`.

        `children` and `members` are as `merits` takes them. A try with no evaluated child has failed. Were
        it cancelled, an operator that makes only duplicates would look untried for ever.
        """
        tries, self._tries, readable = self._tries, [], self._readable
        if self._is_real is None:
            self._is_real = all(isinstance(gene, float) for gene in readable(tries[0][1][0]))
        earned = self._merits(children, members) if owners else np.zeros(0)
        rewards = np.zeros(len(tries))
        strides = rewards.copy() if self._is_steered else None
        for child in earned.nonzero()[0].tolist() if strides is None else range(len(owners)):
            owner = owners[child]
            moved = stride(readable(genes[child]), map(readable, tries[owner][1]), self._is_real)
            size = moved if self._is_real and strides is None else moved > 0
            rewards[owner] = max(rewards.item(owner), earned.item(child) * size)
            if strides is not None:  # the angle weighs the two halves of the reward
                strides[owner] = max(strides.item(owner), moved)
        if strides is not None:
            self._measure_diversity([readable(inputs[0]) for _, inputs, _ in tries])
            strides = self._unit.scaled(strides)
        else:
            rewards = self._unit.scaled(rewards)
        batch = Batch(np.array([one[0] for one in tries]), self.controller.operators, self.controller.theta)
        self.controller.tell_batch(batch, rewards, diversity_gains=strides)
        self._told, self._lost = self._told + len(tries), self._lost + len(tries) - len(set(owners))
        if self._told >= _TRIES_TO_JUDGE and self._lost > 0.9 * self._told and not self._has_warned:
            self._has_warned = True
            warnings.warn(f"{type(self).__name__} cannot credit its operators: {self._cause}", stacklevel=4)

    def _merits(self, children: Floats, members: Floats) -> Floats:
        """A mutation may see no parent with a cost. The latest children that were ahead then stand in."""
        if len(members):
            self._stand_ins = members
            return merits(children, members, self._is_constrained)
        members = self._stand_ins if len(self._stand_ins) else children
        earned = merits(children, members, self._is_constrained)
        self._stand_ins = np.concatenate([members, children[earned == 1]])[
            -max(len(members), _SMALLEST_ROUND) :
        ]
        return earned

    def _readable(self, genes: Any) -> Genes:
        return genes

    def _measure_diversity(self, individuals: list[Genes]) -> None:
        """The mean distance between the operators' inputs, as a share of that in the first generation."""
        pairs = list(zip(individuals, individuals[len(individuals) // 2 :], strict=False))[:_PAIRS_FOR_SPREAD]
        spread = sum(distance(*pair, bool(self._is_real)) for pair in pairs) / len(pairs)
        if len(individuals) > 1 and math.isfinite(spread):
            self._first_spread = self._first_spread or spread
            self._diversity = spread / (self._first_spread or 1.0)
