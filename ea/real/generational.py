"""Turkey and Poli's generational algorithms, and their operators as a pool for the controller."""

import re
from dataclasses import replace
from typing import Any

from aos.checks import flag
from aos.randomness import Stream
from ea.parts import Brood, Operator
from ea.population import Population
from ea.real.operators.crossovers import CROSSOVERS_BY_NAME, paper_crossovers
from ea.real.operators.in_turn import InTurn
from ea.real.operators.mutation import NonUniformMutation, UniformReset

MUTATION_RATES = (0, 0.025, 0.05, 0.1)
TOURNAMENT_SIZES = range(2, 9)

_NUMBER = r"([0-9]{1,20}(?:\.[0-9]{1,20})?)"
_NAME = re.compile(rf"({'|'.join(CROSSOVERS_BY_NAME)})-{_NUMBER}-{_NUMBER}-([0-9]{{1,9}})")


class Generation:
    """One of Turkey and Poli's generational algorithms, as an operator that makes a whole generation.

    Use it with `replacement=ReplaceAll()`.

    Parameters
    ----------
    algorithm
        The crossover, its parameter, the mutation rate for each gene and the tournament size, joined by
        dashes.
    crossover_rate
        The chance that a pair of parents is crossed.

    References
    ----------
    Turkey and Poli (2014), Appendix A.
    """

    def __init__(self, algorithm: str = "BLX-0.5-0.025-2", crossover_rate: float = 0.7) -> None:
        match = _NAME.fullmatch(str(algorithm).strip().lower())
        if not match:
            raise ValueError(
                f"{algorithm!r} is no algorithm: write crossover-parameter-mutation-tournament, such as "
                "BLX-0.5-0.025-2, with Arth, BLX or Heur"
            )
        self.crossover = CROSSOVERS_BY_NAME[match[1]](float(match[2]), int(match[4]), crossover_rate)
        self.mutation = NonUniformMutation(float(match[3]))
        self.label = f"{self.crossover.label}-{self.mutation.rate:g}-{self.crossover.tournament}"

    def __call__(self, population: Population, rng: Stream) -> Brood:
        size = len(population)
        children = self.crossover(population, rng, pairs=(size + 1) // 2).rows[:size]
        self.mutation.mutate(children, population, rng, at_least_one=False)
        return Brood(children)


def paper_algorithms() -> list[str]:
    """The names of the 336 algorithms that Turkey and Poli compare, each fit for `Generation`."""
    return [
        f"{crossover.label}-{rate:g}-{size}"
        for crossover in paper_crossovers()
        for rate in MUTATION_RATES
        for size in TOURNAMENT_SIZES
    ]


def paper_operators(tournament: int = 2, in_turn: bool = False) -> list[Operator]:
    """The pool `operators=real`: Turkey and Poli's twelve crossovers and their mutation, and two resets.

    The resets are ours. Without them, nothing could spread a collapsed population, so no angle could steer.

    Parameters
    ----------
    tournament
        The size of the tournaments that choose a crossover's parents.
    in_turn
        If true, each operator is wrapped in `InTurn`, and makes one child for each individual in turn.
    """
    in_turn = flag("in_turn", in_turn)
    crossovers = [replace(crossover, tournament=tournament) for crossover in paper_crossovers()]
    pool: list[Any] = [*crossovers, NonUniformMutation(0.1), UniformReset(0.1), UniformReset(1.0)]
    return list(map(InTurn, pool)) if in_turn else pool
