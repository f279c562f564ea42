"""The controller as a variation operator in a DEAP toolbox."""

import random
from collections.abc import Callable, Hashable, Iterable
from functools import wraps
from itertools import chain
from sys import getrefcount
from typing import Any

import numpy as np

from aos.adapters.generation import Generational, Genes
from aos.parts import Floats

Variation = Callable[..., tuple[Any, ...]]

_DRAWN_AT_ONCE = 32
_MOST_WAITING = 100_000
_RECORD = (object(),)
_ALONE = getrefcount(_RECORD[0])
"""The count of references to a fitness that only its record holds, because its individual was dropped."""


class AdaptiveOperator(Generational):
    """A DEAP operator that applies one of several at each call. Register it as `mutate` or as `mate`.

    At a later call it reads the fitness that the algorithm has given the children. A child that is ahead of
    its generation's parents earns; among real numbers, by how far the operator moved it. The controller is
    the attribute `controller`.

    Parameters
    ----------
    operators
        Several mutations, or several crossovers, in DEAP's own form.
    horizon
        For an angle that follows a schedule: the number of generations.
    **parts
        Keywords for `Controller`. Without a `seed`, it takes one from `random`, as the rest of DEAP does.
    """

    _cause = (
        "their children never get a fitness. If a later operator returns a new individual in place of the "
        "one that it is given, wrap it in aos.adapters.deap.passing_credit"
    )

    def __init__(self, operators: Iterable[Variation], *, horizon: int | None = None, **parts: Any) -> None:
        super().__init__(operators, horizon, parts)
        for operator in self.controller.operators:
            if not callable(operator):
                raise ValueError(f"a DEAP operator must be a function of individuals, not {operator!r}")
        if self._lacks_horizon:
            raise ValueError(
                "this angle follows the run's progress: give horizon=, the number of generations"
            )
        self._genes: Callable[[Any], Genes] | None = None
        self._drawn: list[int] = []
        self._first_waiting = 0
        self._parents: list[Any] = []

    def __call__(self, *individuals: Any, **keywords: Any) -> tuple[Any, ...]:
        tries, genes = self._tries, self._genes or self._begin(individuals[0])
        if self._first_waiting < len(tries):
            first, latest = tries[self._first_waiting][2][0], tries[-1][2][0]
            if (
                first[0].wvalues
                or latest[0].wvalues
                or getrefcount(first[0]) == _ALONE
                or self._is_constrained
            ):
                self._look_at_children()
                tries = self._tries
        if not self._drawn:
            self._draw()
        index, inputs, made = self._drawn.pop(), [], []
        for parent in individuals:
            inputs.append(genes(parent))
            if self._is_constrained:
                self._parents += filter(None, [_outcome(parent.fitness)])
            elif values := parent.fitness.wvalues:
                self._parents.append(values)
        children = self.controller.operators[index](*individuals, **keywords)
        if type(children) is not tuple or not children:
            children = self._as_tuple(children, index)
        if children[0] is not individuals[0]:
            self._as_tuple(children, index)
            _pass_credit(individuals, children)
        for child in children:
            del child.fitness.values  # so that a fitness is the child's own, whoever runs the loop
            made.append((child.fitness, genes(child)))
        tries.append((index, inputs, made))
        return children

    def _begin(self, individual: Any) -> Callable[[Any], Genes]:
        self.controller.adopt_seed(random.getrandbits(64))
        self._is_constrained = hasattr(individual.fitness, "constraint_violation")
        self._genes = _gene_reader(individual)
        return self._genes

    def _draw(self) -> None:
        if len(self._tries) >= _MOST_WAITING:
            self._tell_tries()
        self._drawn = self._choose(_DRAWN_AT_ONCE).tolist()

    def _as_tuple(self, children: Any, index: int) -> tuple[Any, ...]:
        if (
            isinstance(children, list | tuple)
            and children
            and all(hasattr(one, "fitness") for one in children)
        ):
            return tuple(children)
        label = self.controller.label(self.controller.operators[index])
        raise ValueError(f"{label} must return a tuple of individuals, as in `return (individual,)`")

    def _look_at_children(self) -> None:
        """A generation has ended once a child has a fitness. One that nobody holds will never get one."""
        tries, read = self._tries, _outcome if self._is_constrained else _values
        while self._first_waiting < len(tries):
            made = tries[self._first_waiting][2]
            if any(read(fitness) for fitness, _ in (*made, *tries[-1][2])):
                self._generations += 1
                self._first_waiting = len(tries)
            elif any(getrefcount(record[0]) > _ALONE for record in made):
                return
            else:
                self._first_waiting += 1
        if self._has_enough_tries():
            self._tell_tries()

    def _tell_tries(self) -> None:
        owners, outcomes, genes = [], [], []
        for owner, (_, _, made) in enumerate(self._tries):
            for fitness, copied in made:
                if outcome := _outcome(fitness) if self._is_constrained else fitness.wvalues:
                    owners.append(owner)
                    outcomes.append(outcome)
                    genes.append(copied)
        self._tell(owners, genes, self._as_costs(outcomes), self._as_costs(self._parents))
        self._first_waiting, self._parents = 0, []

    @staticmethod
    def _as_costs(outcomes: list[tuple[float, ...]]) -> Floats:
        if not outcomes:
            return np.empty((0, 0))
        return -np.fromiter(chain.from_iterable(outcomes), float).reshape(len(outcomes), -1)


def passing_credit(operator: Variation) -> Variation:
    """Wrap an operator that returns new individuals, so that an `AdaptiveOperator` before it gets credit.

    An `AdaptiveOperator` itself needs no wrapping.
    """

    @wraps(operator)
    def wrapped(*individuals: Any, **keywords: Any) -> tuple[Any, ...]:
        children = operator(*individuals, **keywords)
        _pass_credit(individuals, children)
        return children

    return wrapped


def _pass_credit(individuals: tuple[Any, ...], children: tuple[Any, ...]) -> None:
    """Let each new child take over the fitness that its input was waiting to have filled in."""
    for given, child in zip(individuals, children, strict=False):
        if all(given is not one for one in children) and not _outcome(given.fitness):
            child.fitness, given.fitness = given.fitness, type(given.fitness)()


def _values(fitness: Any) -> tuple[float, ...]:
    return fitness.wvalues


def _outcome(fitness: Any) -> tuple[float, ...]:
    """The weighted values and the negated violation, or nothing if the fitness has not been filled in."""
    if fitness.wvalues:
        return (*fitness.wvalues, 0.0)
    flags = getattr(fitness, "constraint_violation", None)
    violation = 0.0 if flags is None else float(sum(flags))
    return (*[0.0] * len(fitness.weights), -violation) if violation > 0 else ()


def _gene_reader(individual: Any) -> Callable[[Any], Genes]:
    """A function that copies the genes of such an individual, so that no later change reaches them."""
    if isinstance(individual, np.ndarray):
        return _flattened
    if isinstance(individual, set | dict) or not isinstance(individual, Iterable):
        return _as_text
    if all(isinstance(gene, Hashable) or hasattr(gene, "arity") for gene in individual):
        return tuple
    return _as_text


def _flattened(individual: Any) -> Genes:
    return individual.ravel().tolist()


def _as_text(individual: Any) -> Genes:
    """For genes that may themselves be changed in place, such as lists."""
    if isinstance(individual, Iterable):
        return repr(individual).split(",")
    return repr({name: value for name, value in vars(individual).items() if name != "fitness"}).split(",")
