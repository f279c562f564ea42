"""The controller as a crossover or a mutation of pymoo's genetic algorithms."""

import copy
from collections.abc import Iterable
from typing import Any

import numpy as np

from aos.adapters.generation import Generational, Genes, Try
from aos.checks import import_extra, number
from aos.parts import Floats, Indices

_Crossover: Any = import_extra("pymoo.core.crossover", "pymoo").Crossover
_Mutation: Any = import_extra("pymoo.core.mutation", "pymoo").Mutation
_Population: Any = import_extra("pymoo.core.population", "pymoo").Population
_Real: Any = import_extra("pymoo.core.variable", "pymoo").Real

_MOST_CHOICES = 8
"""The individuals share this many choices, since a call of a pymoo operator is slow, even for one."""


class _Adaptive(Generational):
    """Keeps a generation's children, and tells the controller of them when the next generation begins.

    pymoo gives an individual a new array when it changes its variables, so keeping the old one is a copy.
    """

    _cause = (
        "almost none of their children is evaluated as they made it. A later step probably replaces each "
        "child with a changed copy"
    )

    def __init__(
        self,
        operators: Iterable[Any],
        kind: type,
        prob: float | None,
        horizon: int | None,
        parts: dict[str, Any],
    ) -> None:
        pool = list(operators) if isinstance(operators, Iterable) else [operators]
        for operator in pool:
            if not isinstance(operator, kind):
                raise ValueError(f"{operator!r} is not an instance of pymoo's {kind.__name__}")
        if prob is not None:
            pool = list(map(copy.copy, pool))
            for operator in pool:
                operator.prob = _Real(number("prob", prob, 0, 1), bounds=(0.0, 1.0))
        Generational.__init__(self, pool, horizon, parts)
        self._is_seeded = False
        self._generation: int | None = None
        self._members: list[Any] = []
        self._first_waiting = 0
        self._names: list[tuple[str, ...]] = []

    def _groups(self, count: int, context: dict[str, Any]) -> list[tuple[int, Indices]]:
        """Each chosen operator's index, with the places among `count` that are its own."""
        algorithm, progress = context.get("algorithm"), None
        if not self._is_seeded:
            rng = context.get("random_state") or getattr(algorithm, "random_state", None)
            self.controller.adopt_seed(int(rng.integers(2**63)) if rng else None)
            self._is_seeded = True
        if algorithm is None:
            self._follow_children()
        else:
            self._follow_algorithm(algorithm)
            progress = min(max(float(algorithm.termination.perc), 0.0), 1.0)
        chosen = self._choose(min(count, _MOST_CHOICES), progress)
        if len(used := sorted(set(chosen.tolist()))) == 1:
            return [(used[0], np.arange(count))]
        chosen = chosen[np.arange(count) % len(chosen)]
        return [(index, (chosen == index).nonzero()[0]) for index in used]

    def _follow_algorithm(self, algorithm: Any) -> None:
        if self._generation != algorithm.n_iter:
            if self._tries:
                self._generations += 1
                self._find_copies(algorithm.off)
                if self._has_enough_tries():
                    self._tell_tries()
            self._generation, self._first_waiting = algorithm.n_iter, len(self._tries)
            self._members = self._members or algorithm.pop.tolist()

    def _follow_children(self) -> None:
        """MOEA/D does not show itself to its operators. A generation has ended once a child is evaluated."""
        if self._lacks_horizon:
            raise ValueError(
                "this angle follows the run's progress, which this algorithm does not show its operators: "
                "give horizon=, the number of children that it will evaluate"
            )
        if waiting := self._tries[self._first_waiting :]:
            self._generations += any(len(child.F) for _, _, made in waiting for child, _ in made)
            if self._has_enough_tries():
                self._tell_tries()
            self._first_waiting = len(self._tries)

    def _find_copies(self, evaluated: Any) -> None:
        """In place of a child that was never evaluated, put the evaluated one that has its variables."""
        waiting = self._tries[self._first_waiting :]
        if evaluated is None or any(len(made[0][0].F) for _, _, made in waiting):
            return
        lookups: dict[tuple[str, ...], dict[str, Any]] = {}
        for (_, _, made), names in zip(waiting, self._names[self._first_waiting :], strict=True):
            if names not in lookups:
                lookups[names] = {repr(_values(one.X, names)): one for one in evaluated}
            for place, (child, genes) in enumerate(made):
                if not len(child.F):
                    made[place] = lookups[names].get(repr(_values(child.X)), child), genes

    def _keep(self, problem: Any, tries: list[Try]) -> None:
        """`MixedVariableMating` hands an operator a problem with only some of the variables, in an array."""
        self._tries += tries
        self._names += [tuple(getattr(problem, "vars", None) or ())] * len(tries)

    def _tell_tries(self) -> None:
        owners, children, genes = [], [], []
        for owner, (_, _, made) in enumerate(self._tries):
            for child, copied in made:
                if len(child.F):
                    owners.append(owner)
                    children.append(child)
                    genes.append(copied)
        self._tell(owners, genes, self._outcomes(children), self._outcomes(self._members))
        self._members, self._names = [], []

    def _outcomes(self, individuals: list[Any]) -> Floats:
        """The costs and any violation, several times sooner than by `Population.get`."""
        if not individuals:
            return np.empty((0, 0))
        costs = np.concatenate([one.F for one in individuals], dtype=float).reshape(len(individuals), -1)
        self._is_constrained = bool(len(individuals[0].G) or len(individuals[0].H))
        return np.column_stack([costs, [one.CV[0] for one in individuals]]) if self._is_constrained else costs

    def _readable(self, genes: Any) -> Genes:
        return _values(genes)


def _values(x: Any, names: tuple[str, ...] = ()) -> list[Any]:
    """An individual's variables as plain Python values: all, or those of a dict that are named."""
    if isinstance(x, np.ndarray) and x.dtype != object:
        return x.ravel().tolist()
    values = [x[name] for name in names or x] if isinstance(x, dict) else np.ravel(x).tolist()
    return [value.item() if isinstance(value, np.generic) else value for value in values]


class AdaptiveCrossover(_Adaptive, _Crossover):
    """A pymoo crossover that applies one of several to each mating. Pass it as `crossover=`.

    A child that is ahead of the population that it came from earns; among real numbers, by its distance from
    its nearest parent. Constraints come first. The controller is the attribute `controller`.

    Parameters
    ----------
    crossovers
        Instances of pymoo's crossovers, of any shapes. A mating has as many parents and children as the most
        that any needs. One that makes fewer children is applied again, with the parents in another order.
    prob
        The chance that a mating is crossed at all. By default each crossover keeps its own.
    horizon
        For an angle that follows a schedule under MOEA/D, which does not show its progress: the number of
        children that it will evaluate.
    **parts
        Keywords for `Controller`. Without a `seed`, it takes one from the algorithm.
    """

    def __init__(
        self,
        crossovers: Iterable[Any],
        *,
        prob: float | None = None,
        horizon: int | None = None,
        **parts: Any,
    ) -> None:
        _Adaptive.__init__(self, crossovers, _Crossover, prob, horizon, parts)
        pool = self.controller.operators
        _Crossover.__init__(self, max(one.n_parents for one in pool), max(one.n_offsprings for one in pool))

    def do(self, problem: Any, pop: Any, parents: Any = None, **context: Any) -> Any:
        matings = np.asarray(pop, object) if parents is None else np.asarray(pop)[np.asarray(parents)]
        children = np.empty((self.n_offsprings, len(matings)), dtype=object)
        for index, places in self._groups(len(matings), context):
            crossover, own = self.controller.operators[index], matings[places]
            turns = -(-self.n_offsprings // crossover.n_offsprings)
            orders = [own if not turn else np.roll(own, -turn, axis=1) for turn in range(turns)]
            given = np.concatenate(orders)[:, : crossover.n_parents].view(_Population)
            made = np.asarray(crossover(problem, given, **context)).reshape(-1, len(places))
            children[:, places] = made = made[: self.n_offsprings]
            tries: list[Try] = [
                (index, [parent.X for parent in mating], [(child, child.X) for child in brood])
                for mating, brood in zip(own.tolist(), made.T.tolist(), strict=True)
            ]
            self._keep(problem, tries)
        if context.get("algorithm") is None:
            self._members += matings.ravel().tolist()
        return children.ravel().view(_Population)


class AdaptiveMutation(_Adaptive, _Mutation):
    """A pymoo mutation that applies one of several to each individual. Pass it as `mutation=`.

    A child that is ahead of the population that it came from earns; among real numbers, by how far the
    mutation moved it. Constraints come first. The controller is the attribute `controller`.

    Parameters
    ----------
    mutations
        Instances of pymoo's mutations.
    prob
        The chance that an individual is mutated at all. By default each mutation keeps its own.
    horizon
        As in `AdaptiveCrossover`.
    **parts
        Keywords for `Controller`. Without a `seed`, it takes one from the algorithm.
    """

    def __init__(
        self, mutations: Iterable[Any], *, prob: float | None = None, horizon: int | None = None, **parts: Any
    ) -> None:
        _Adaptive.__init__(self, mutations, _Mutation, prob, horizon, parts)
        _Mutation.__init__(self)

    def do(self, problem: Any, pop: Any, inplace: bool = True, **context: Any) -> Any:
        children = pop if inplace else copy.deepcopy(pop)
        for index, places in self._groups(len(children), context):
            given = children[places]
            inputs = [one.X for one in given.tolist()]
            children[places] = made = self.controller.operators[index](problem, given, **context)
            pairs = zip(inputs, made.tolist(), strict=True)
            self._keep(problem, [(index, (before,), [(child, child.X)]) for before, child in pairs])
        return children
