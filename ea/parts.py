"""The loop's parts. Any object with these methods fits.

Inside the loop everything is a cost to minimise, and a gain is positive when it is good.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Protocol

from numpy.typing import ArrayLike

from aos.batch import Batch
from aos.parts import Floats, Indices, Mask
from aos.randomness import Stream
from ea.population import Population, Rows


@dataclass(slots=True)
class Brood:
    """The children of one application of an operator.

    A brood is also the record of its ask: it carries the operator, the angle and any parameters to its tell.

    Attributes
    ----------
    rows
        A child in each row.
    parent
        The index in the population of the children's parent, or a sequence with one for each child.
    work
        What the application cost the search, if that is not its number of children.
    costs
        A cost for each child. An operator that knows them may fill them in. They are then trusted, and must
        be those of the rows as the problem's `prepare` leaves them.
    prepared
        True if the rows are already what `prepare` would make of them.
    parameters
        Anything that the operator wants to see again in `learn`, such as the step size that it drew.
    operator
        The operator that was chosen. The search sets it.
    batch
        In place of `operator`, the controller's choice for each child, if many operators made the brood.
    theta
        The angle under which the choice was made.
    whole
        False once the budget has cut the brood short. The operator's `learn` is then not called.
    charge
        How much of the budget the brood uses up, if that is more than its number of children.
    repeats
        Marks the children whose costs were remembered. They use no budget, and are not traced or observed.
    """

    rows: Rows
    parent: Any = None
    work: float | None = None
    costs: Any = None
    prepared: bool = False
    parameters: Any = None
    operator: Any = None
    batch: Batch[Any] | None = None
    theta: float = math.nan
    whole: bool = True
    charge: int = 0
    repeats: Mask | None = None

    def cut(self, n: int) -> None:
        """Keep the first `n` children."""
        self.rows, self.whole = self.rows[:n], False
        self.costs = None if self.costs is None else self.costs[:n]


class Problem(Protocol):
    """What is to be minimised. An individual is a row of an array, of any type.

    A problem may also have:

    - `diversity`: a `Diversity`. Without one, diversity is NaN and no operator gains any.
    - `prepare(rows) -> rows`: check and repair children before they are evaluated.
    - `genes(rows) -> array`: what an observer should see, if a row carries more than that.
    - `adopt_seed(seed)`: take the run's stream for noise.
    - `is_constrained`: true if `evaluate` returns what `feasible_first` makes of costs and violations.
    """

    def sample(self, n: int, rng: Stream) -> Rows:
        """`n` random individuals, a row each."""

    def evaluate(self, rows: Rows) -> ArrayLike:
        """A cost for each row. NaN counts as +inf."""


class Diversity(Protocol):
    """How spread out a population is, from 0 to about 1. A measure may also have:

    - `swap(old, new) -> level`: follow one replacement, so that `level` need not start afresh.
    - `distances(rows, row) -> array`: from one individual to each, for `ChildGain`, `ReplaceByAngle` and
      the observer. Set `is_by_genes = True` if the observer's own distance, which is far quicker, will do.
    - `highest(n) -> level`: the most that `n` individuals can have. A target above it is refused.
    """

    def level(self, rows: Rows) -> float: ...


class Operator(Protocol):
    """Makes children from parents of its own choice. An operator with a memory may also have:

    - `reset()`: forget an earlier run.
    - `adopt_seed(seed)`: take a random stream of its own from the run's seed.
    - `learn(brood)`: see its children's costs, once they have had their chance to enter the population.
    - `under_constraints(problem)`: return the operator that takes its place if the problem has constraints.
    - `ready`: false while it cannot be called, as when it waits for costs.

    One that takes its parents whatever their cost sets `replaces_parent = True`. The search's default
    replacement is then `ReplaceParent`, so that something selects.

    Operators that make one child each may share a class method `batch_maker(pool)`. It returns a function
    `(population, rng, indices) -> Brood`, which makes the children of many choices in one call. It is not
    used if any operator has `learn` or `ready`.
    """

    def __call__(self, population: Population, rng: Stream) -> Brood: ...


BatchMaker = Callable[[Population, Stream, Indices], Brood]
"""Makes one child for each index of an operator in the pool."""


class Replacement(Protocol):
    """Decides which children enter the population, and in whose place. A plain function will do.

    It draws any random numbers from `population.rng`. It may also have `reset()` and `watch(state)`. A batch
    comes as one brood, whose `batch` is not None. If it has `wants_restart(population)`, and that returns
    true before an ask, the search draws a new random population.
    """

    def __call__(self, population: Population, brood: Brood) -> None:
        """Let children in, through `population.replace` or `population.replace_all`."""


class Gain(Protocol):
    """Decides what the controller is told that a brood has earned.

    It may also have `reset()` and `watch(state)`. With `per_child(population, brood)`, which returns a row of
    gains in quality and a row of gains in diversity, it can judge a batch that many operators made.
    """

    def before(self, population: Population, brood: Brood) -> Any:
        """Note whatever `after` needs of the population as the brood found it."""

    def after(self, population: Population, noted: Any) -> tuple[float, float]:
        """The gains in quality and in diversity. It may also set the brood's `work`."""


class Watcher(Protocol):
    """Sees every individual in order of creation, such as `analysis.Observer`."""

    def observe(self, positions: Rows, costs: Floats) -> None: ...
