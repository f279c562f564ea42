"""Tournament selection, for kernels and for plain Python."""

from aos.compiled import kernel
from aos.parts import Floats
from aos.randomness import State, Stream, below
from ea.population import Population


@kernel
def tournament(costs: Floats, size: int, other_than: int, state: State) -> int:
    """The best of `size` individuals drawn with replacement. `other_than` (−1 for none) is never drawn."""
    barred = other_than if other_than >= 0 and len(costs) > 1 else len(costs)
    entrants = len(costs) - (barred < len(costs))
    winner, lowest = -1, 0.0
    for _ in range(size):
        entrant = below(state, entrants)
        entrant += entrant >= barred
        wins = (winner < 0) | (costs[entrant] < lowest)
        winner = entrant if wins else winner
        lowest = costs[winner]
    return winner


def select(population: Population, rng: Stream, size: int = 2, other_than: int = -1) -> int:
    """The index of one parent, by a tournament of `size`."""
    if size < 1:
        raise ValueError(f"a tournament needs a size of at least 1, not {size}")
    return tournament(population.costs, size, other_than, rng.state)
