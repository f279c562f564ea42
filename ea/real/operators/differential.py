"""The strategies of differential evolution, each as an operator of its own."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import ClassVar

import numpy as np

from aos.checks import as_list, number, positive
from aos.compiled import inner_kernel, int64, kernel, summing_kernel
from aos.parts import Floats, Indices
from aos.randomness import State, Stream, below, uniform
from ea.parts import Brood, Operator
from ea.population import Population
from ea.real.box import require_box
from ea.real.operators.axes import PrincipalAxes

STRATEGIES = ("rand/1", "rand/2", "best/1", "pbest/1", "current-to-pbest/1", "current-to-rand/1")
_RAND_1, _RAND_2, _BEST_1, _PBEST_1, _TO_PBEST, _TO_RAND = range(len(STRATEGIES))
DE_LABEL = re.compile(rf"({'|'.join(STRATEGIES)})-(\d*\.?\d+)-(\d*\.?\d+)(-eig)?", re.IGNORECASE)

_ELITE_SHARE = 0.2
"""pbest is drawn from this share of the population, the best ones."""
_FEWEST_FOR_DISTINCT = 6
"""rand/2 needs five individuals beside the parent. A smaller population may use one twice."""
_NO_AXES = np.empty((2, 0, 0))
_FIRST = np.zeros(1, np.int64)


@dataclass(eq=False, frozen=True)
class Differential:
    """One strategy of differential evolution with its two parameters, as an operator that makes one child.

    The individuals take turns to be the parent x. The strategy builds a mutant from other individuals, r₁ to
    r₅, which are drawn at random and all differ:

    | Strategy | Mutant |
    |---|---|
    | `rand/1` | r₁ + F·(r₂ − r₃) |
    | `rand/2` | r₁ + F·(r₂ − r₃) + F·(r₄ − r₅) |
    | `best/1` | best + F·(r₁ − r₂) |
    | `pbest/1` | pbest + F·(r₁ − r₂) |
    | `current-to-pbest/1` | x + F·(pbest − x) + F·(r₁ − r₂) |
    | `current-to-rand/1` | x + K·(r₁ − x) + F·(r₂ − r₃), with K uniform from 0 to 1 |

    pbest is one of the best fifth of the population. As in JADE, the r₂ of the two strategies that use it
    is half the time one of the individuals that were replaced last.

    The child takes one random gene from the mutant, and each other gene with the chance `CR`. The rest are
    the parent's. A gene that would leave the box goes midway between the parent's and the bound.

    Parameters
    ----------
    strategy
        One of the six above.
    F
        The scale of the differences, above 0 and at most 2.
    CR
        The crossover rate. With 0 one gene changes, which suits a separable function. With 1 the child is
        the mutant, and the operator works alike however the function is rotated.
    eigen
        If true, the crossover works along the principal axes of the recent populations, and not gene by gene.
        That suits a narrow valley that is oblique to the coordinates. The label then ends in `-eig`. In more
        than 200 dimensions it has no effect.

    References
    ----------
    Storn and Price (1997); Zhang and Sanderson (2009) for `current-to-pbest/1`; Guo and Yang (2015) for
    `eigen`.

    Examples
    --------
    >>> Differential("rand/1", F=0.5, CR=0.9).label
    'rand/1-0.5-0.9'
    """

    strategy: str = "rand/1"
    F: float = 0.5
    CR: float = 0.9
    eigen: bool = False
    replaces_parent: ClassVar[bool] = True

    def __post_init__(self) -> None:
        if self.strategy not in STRATEGIES:
            raise ValueError(f"a strategy must be one of {', '.join(STRATEGIES)}, not {self.strategy!r}")
        positive("F", self.F, high=2)
        number("CR", self.CR, 0, 1)

    @property
    def label(self) -> str:
        return f"{self.strategy}-{self.F:g}-{self.CR:g}" + "-eig" * bool(self.eigen)

    @cached_property
    def _alone(self) -> "_Trials":
        return _Trials([self])

    def __call__(self, population: Population, rng: Stream) -> Brood:
        return self._alone(population, rng, _FIRST)

    @classmethod
    def batch_maker(cls, pool: Sequence["Differential"]) -> "_Trials":
        """A function that makes the children of many choices from `pool` in one kernel."""
        return _Trials(pool)


class _Trials:
    """Makes a trial for each of the next parents in turn, each by the operator that was chosen for it."""

    def __init__(self, pool: Sequence[Differential]) -> None:
        self._settings = np.array(
            [(STRATEGIES.index(one.strategy), one.F, one.CR, one.eigen) for one in pool], float
        )
        self._needs_axes = any(one.eigen for one in pool)

    def __call__(self, population: Population, rng: Stream, indices: Indices) -> Brood:
        box = require_box(population.problem, "differential evolution needs")
        rows, size = population.rows, len(indices)
        axes = _NO_AXES
        if self._needs_axes:
            if PrincipalAxes not in population.shared:
                population.shared[PrincipalAxes] = PrincipalAxes(box)
            axes = population.shared[PrincipalAxes].of(population)
        # The last row is room for a mutant.
        children, parents = np.empty((size + 1, rows.shape[1])), np.empty(size, np.int64)
        _make_trials(
            rows, population.archive(), population.costs.argsort(), axes, box.limits,
            self._settings, indices, population.take_turns(size), rng.state, parents, children,
        )  # fmt: skip
        return Brood(children[:size], parents, None, None, box.takes_any_point_in_box)


@kernel
def _make_trials(
    rows: Floats,
    archive: Floats,
    ranking: Indices,
    axes: Floats,
    limits: Floats,
    settings: Floats,
    indices: Indices,
    first: int,
    state: State,
    parents: Indices,
    children: Floats,
) -> None:
    mutant = children[len(indices)]
    for child in range(len(indices)):
        parents[child] = parent = (first + child) % len(rows)
        setting, own, trial = settings[indices[child]], rows[parent], children[child]
        _mutate(rows, archive, ranking, parent, int(setting[0]), setting[1], state, mutant)
        if setting[3] and axes.shape[1]:
            _cross_along_axes(own, mutant, axes, setting[2], state, trial)
        else:
            _cross_genes(own, mutant, setting[2], state, trial)
        for gene in range(len(trial)):
            value = trial[gene]
            inside = value if value > limits[0, gene] else limits[0, gene]  # NaN goes to the lower limit
            inside = inside if inside < limits[1, gene] else limits[1, gene]
            trial[gene] = value if value == inside else inside / 2 + own[gene] / 2


@inner_kernel
def _mutate(
    rows: Floats,
    archive: Floats,
    ranking: Indices,
    parent: int,
    strategy: int,
    scale: float,
    state: State,
    mutant: Floats,
) -> None:
    """Every strategy's mutant has the form  base + pull·(toward − away) + F·(a − b)."""
    size = len(rows)
    a = _another(state, size, parent, parent, parent, parent, parent)
    b = _another(state, size, parent, a, a, a, a)
    base, toward, away, pull, subtracted = parent, parent, parent, scale, rows[b]
    if strategy == _BEST_1:
        base = ranking[0]
    elif strategy in (_PBEST_1, _TO_PBEST):
        pbest = ranking[below(state, max(int(_ELITE_SHARE * size), int64(1)))]
        base, toward = (pbest, parent) if strategy == _PBEST_1 else (parent, pbest)
        subtracted = archive[b] if uniform(state) < 0.5 else subtracted
    elif strategy == _TO_RAND:
        toward, pull = _another(state, size, parent, a, b, b, b), uniform(state)
    else:
        base = _another(state, size, parent, a, b, b, b)
        if strategy == _RAND_2:
            toward = _another(state, size, parent, a, b, base, base)
            away = _another(state, size, parent, a, b, base, toward)
    for gene in range(len(mutant)):
        mutant[gene] = rows[base, gene] + pull * (rows[toward, gene] - rows[away, gene])
        mutant[gene] += scale * (rows[a, gene] - subtracted[gene])


@inner_kernel
def _cross_genes(parent: Floats, mutant: Floats, rate: float, state: State, trial: Floats) -> None:
    certain = below(state, len(trial))
    for gene in range(len(trial)):
        trial[gene] = mutant[gene] if rate > 0.0 and uniform(state) < rate else parent[gene]
    trial[certain] = mutant[certain]


@summing_kernel
def _cross_along_axes(
    parent: Floats, mutant: Floats, axes: Floats, rate: float, state: State, trial: Floats
) -> None:
    """Add to the parent the parts of its step to the mutant that lie along the chosen axes."""
    certain = below(state, len(trial))
    for gene in range(len(trial)):
        mutant[gene] -= parent[gene]
        trial[gene] = 0.0
    for axis in range(len(trial)):
        if uniform(state) < rate or axis == certain:
            length = 0.0
            for gene in range(len(trial)):
                length += axes[0, axis, gene] * mutant[gene]
            for gene in range(len(trial)):
                trial[gene] += length * axes[1, axis, gene]
    for gene in range(len(trial)):
        trial[gene] += parent[gene]


@inner_kernel
def _another(state: State, size: int, a: int, b: int, c: int, d: int, e: int) -> int:
    """An individual other than those named."""
    while True:
        drawn = below(state, size)
        if size < _FEWEST_FOR_DISTINCT or not (
            (drawn == a) | (drawn == b) | (drawn == c) | (drawn == d) | (drawn == e)
        ):
            return drawn


def de_operators(
    strategies: Sequence[str] = ("pbest/1", "current-to-pbest/1"),
    F: Sequence[float] = (0.5, 0.9),
    CR: Sequence[float] = (0, 0.95),
    eigen_CR: Sequence[float] = (0.5,),
) -> list[Operator]:
    """The pool `operators=de`: a `Differential` for every combination of a strategy, an F and a CR.

    Parameters
    ----------
    strategies
        The names of the strategies. This and each other list may also be a single value.
    F
        The scales of the differences.
    CR
        The crossover rates.
    eigen_CR
        Further crossover rates, for operators that cross along the population's principal axes.
    """
    names, scales, rates, eigen_rates = map(as_list, (strategies, F, CR, eigen_CR))
    crossovers = [(rate, False) for rate in rates] + [(rate, True) for rate in eigen_rates]
    return [
        Differential(name, scale, *crossover) for name, scale, crossover in product(names, scales, crossovers)
    ]
