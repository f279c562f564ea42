"""The papers' operators in the form of differential evolution: one child for each parent in turn."""

from collections.abc import Sequence

import numpy as np

from aos.compiled import int64, kernel
from aos.parts import Floats, Indices
from aos.randomness import State, Stream, below
from ea.parts import Brood
from ea.population import Population
from ea.real.box import require_box
from ea.real.operators.crossovers import (
    Arithmetic,
    Blend,
    Heuristic,
    RealCrossover,
    cross_arithmetic,
    cross_blend,
    cross_heuristic,
)
from ea.real.operators.mutation import NonUniformMutation, UniformReset, move_genes, redraw_genes
from ea.selection import tournament

_KINDS = (Arithmetic, Blend, Heuristic, NonUniformMutation, UniformReset)
_ARITHMETIC, _BLEND, _HEURISTIC, _MUTATION, _RESET = range(len(_KINDS))
_FIRST = np.zeros(1, np.int64)


class InTurn:
    """One of the papers' crossovers or mutations, applied to each individual in turn, for one child.

    It suits a search in which a child replaces its parent: every individual is challenged equally often, and
    a whole generation is made in one kernel. A crossover's other parent wins a tournament, and one of the
    two children is kept at random.

    Parameters
    ----------
    operator
        An `Arithmetic`, `Blend`, `Heuristic`, `NonUniformMutation` or `UniformReset`.
    """

    replaces_parent = True

    def __init__(self, operator: RealCrossover | NonUniformMutation | UniformReset) -> None:
        if type(operator) not in _KINDS:
            raise ValueError(f"InTurn takes one of the papers' crossovers or mutations, not {operator!r}")
        self.label = operator.label
        parameter = operator.parameter if isinstance(operator, RealCrossover) else getattr(operator, "b", 0)
        self.setting = (
            _KINDS.index(type(operator)),
            parameter,
            operator.rate,
            getattr(operator, "tournament", 0),
        )
        self._alone = _Children([self])

    def __call__(self, population: Population, rng: Stream) -> Brood:
        return self._alone(population, rng, _FIRST)

    @classmethod
    def batch_maker(cls, pool: Sequence["InTurn"]) -> "_Children":
        """A function that makes the children of many choices from `pool` in one kernel."""
        return _Children(pool)


class _Children:
    def __init__(self, pool: Sequence[InTurn]) -> None:
        self._settings = np.array([operator.setting for operator in pool], float)

    def __call__(self, population: Population, rng: Stream, indices: Indices) -> Brood:
        box, rows, size = require_box(population.problem), population.rows, len(indices)
        parents = (population.take_turns(size) + np.arange(size)) % len(rows)
        children, scratch = rows[parents], np.empty((2, 2, rows.shape[1]))
        _vary(
            rows, population.costs, self._settings, indices, parents, box.lower, box.upper, box.bounded,
            population.progress, rng.state, scratch, np.empty(2), children,
        )  # fmt: skip
        return Brood(children, parents)


@kernel
def _vary(
    rows: Floats,
    costs: Floats,
    settings: Floats,
    indices: Indices,
    parents: Indices,
    lower: Floats,
    upper: Floats,
    bounded: bool,
    progress: float,
    state: State,
    scratch: Floats,
    pair_costs: Floats,
    children: Floats,
) -> None:
    """`children` start as copies of their parents."""
    pair, crossed = scratch[0], scratch[1]
    certain = len(rows) > 0  # true, but a literal would make Numba compile the mutations again
    for child in range(len(indices)):
        setting, parent = settings[indices[child]], parents[child]
        kind, parameter, rate = int(setting[0]), setting[1], setting[2]
        if kind == _MUTATION:
            reach = (1 - progress) ** parameter
            move_genes(children[child : child + 1], lower, upper, bounded, reach, rate, certain, state)
        elif kind == _RESET:
            redraw_genes(children[child : child + 1], lower, upper, rate, certain, state)
        else:
            mate = tournament(costs, int(setting[3]), parent, state)
            pair_costs[0], pair_costs[1] = costs[parent], costs[mate]
            for gene in range(rows.shape[1]):
                pair[0, gene], pair[1, gene] = rows[parent, gene], rows[mate, gene]
            # Given a population of two, a crossover takes both.
            if kind == _ARITHMETIC:
                cross_arithmetic(pair, pair_costs, parameter, int64(1), rate, state, crossed)
            elif kind == _BLEND:
                cross_blend(pair, pair_costs, parameter, int64(1), rate, state, crossed)
            else:
                cross_heuristic(pair, pair_costs, parameter, int64(1), rate, state, crossed)
            kept = below(state, int64(2))
            for gene in range(rows.shape[1]):
                children[child, gene] = crossed[kept, gene]
