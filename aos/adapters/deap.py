"""The controller as a variation operator in a DEAP toolbox."""

import random
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

from aos.adapters.generation import advances, tell_best
from aos.controller import Controller

Variation = Callable[..., tuple[Any, ...]]


class AdaptiveOperator:
    """One of several mutations, or of several crossovers, at each call: register it as `mutate` or `mate`.

    It keeps the children, and at a later call reads the fitness that the algorithm has given them. They are
    measured against the best parents of their generation, by the fitness's own weights. Keywords go to
    `Controller`, which without a seed takes one from `random`, as the rest of DEAP does.
    """

    def __init__(self, operators: Iterable[Variation], **parts: Any) -> None:
        self.controller = Controller(operators, **parts)
        for operator in self.controller.operators:
            if not callable(operator):
                raise ValueError(f"a DEAP operator must be a function of individuals, not {operator!r}")
        self._is_seeded = False
        self._applied: list[Variation] = []
        self._broods: list[tuple[Any, ...]] = []
        self._parents: list[tuple[float, ...]] = []
        self._last_children: list[tuple[float, ...]] = []

    def __call__(self, *individuals: Any, **keywords: Any) -> tuple[Any, ...]:
        if not self._is_seeded:
            self.controller.adopt_seed(random.getrandbits(64))
            self._is_seeded = True
        if self._broods and any(child.fitness.wvalues for child in self._broods[0] + self._broods[-1]):
            self._tell_generation()
        self._parents += [parent.fitness.wvalues for parent in individuals if parent.fitness.wvalues]
        operator = self.controller.ask()
        children = tuple(operator(*individuals, **keywords))
        for child in children:
            del child.fitness.values  # so that a fitness is the child's own, whoever runs the loop
        self._applied.append(operator)
        self._broods.append(children)
        return children

    def _tell_generation(self) -> None:
        evaluated = [
            (k, child) for k, brood in enumerate(self._broods) for child in brood if child.fitness.wvalues
        ]
        children = [child.fitness.wvalues for _, child in evaluated]
        # A mutation's parents have no fitness if every one has just come from a crossover.
        reference = self._parents or self._last_children or children
        gains = advances(-np.array(children, dtype=float), -np.array(reference, dtype=float))
        tell_best(self.controller, self._applied, [k for k, _ in evaluated], gains)
        self._applied, self._broods, self._parents, self._last_children = [], [], [], children
