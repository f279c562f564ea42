"""The one loop, turned inside out: `ask` for broods, evaluate them, and `tell`.

angle ─► controller.ask ─► operator ─► evaluate ─► replace ─► controller.tell
                                          └────► trace, observer
"""

import copy
import math
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from aos import Controller
from aos.batch import batch_method
from aos.checks import has_methods, whole
from aos.parts import Floats, Indices
from aos.pool import label_of
from aos.randomness import Seed, Stream, child_seed, seed_sequence
from ea.feasibility import costs_of, plain_gains
from ea.gains import PopulationChange
from ea.parts import BatchMaker, Brood, Gain, Problem, Replacement, Rows, Watcher
from ea.population import Population
from ea.replacement import ReplaceOldest, ReplaceParent, ReplaceWorst
from ea.state import State
from ea.trace import Trace
from ea.validation import check_diversity_target, count_children, count_failures, rows_like

_SEARCH, _CONTROLLER, _NOISE, _OBSERVER, _REPLACEMENT, _OPERATORS = range(6)
AGAIN = "evaluated again"
_FLOAT = np.dtype(np.float64)


class Search:
    """An evolutionary search that you drive: `ask` for broods, fill in their costs, and `tell`.

    The first brood is the first population, and a restart's is another. `evolve` drives a `Search` for you.

    Parameters
    ----------
    problem
        An object with `sample(n, rng)` and `evaluate(rows)`.
    controller
        A `Controller`, or a plain list of operators.
    budget
        The most evaluations to ask for, the first population included. None sets no end.
    seed
        Seeds the search, and also the controller and the observer unless they have seeds of their own.
    population_size
        The number of individuals.
    offspring
        How many children each `ask` returns at least, if the budget and the operators allow. With 1 the
        search is a steady state. With more, the operators are chosen before any of their children is seen.
    replacement
        Decides whose place a child takes. By default that is the oldest individual's, or the worst one's if
        the problem has no diversity measure. With the operators of differential evolution, it is the
        parent's.
    gain
        Decides what the controller is told that a brood has earned. By default it is `PopulationChange()`.
    observer
        An `analysis.Observer`, which then sees every individual.
    trace
        A `Trace(sink)`, to have the trace handed to you in chunks and not kept in memory.
    initial
        Rows with which the first population starts. The rest of it is random.

    Attributes
    ----------
    population : Population
        The present individuals and the best so far. It is None until the first `tell`.
    evaluations : int
        The evaluations that have been told.
    failures : int
        Those of them that gave NaN or +inf.
    restarts : int
        How often the replacement has had a new population drawn.

    Examples
    --------
    >>> from ea.real import cec2005, paper_operators
    >>> problem = cec2005(9, 10)
    >>> search = Search(problem, paper_operators(), budget=200, offspring=16, seed=1)
    >>> while broods := search.ask():
    ...     for brood in broods:
    ...         brood.costs = problem.evaluate(brood.rows)
    ...     search.tell(broods)
    >>> search.evaluations
    200
    """

    # A default on the class, since Python reads attributes more slowly once an object has thirty.
    clock: Any = None
    """The run's `TimeLimit`, if it has one."""
    cuts_last_brood = True
    """If false, the caller must cut the brood that passes the budget."""
    _is_constrained = False

    def __init__(
        self,
        problem: Problem,
        controller: Controller[Any] | Iterable[Any],
        *,
        budget: int | None,
        seed: Seed = None,
        population_size: int = 30,
        offspring: int = 1,
        replacement: Replacement | None = None,
        gain: Gain | None = None,
        observer: Watcher | None = None,
        trace: Trace | None = None,
        initial: Rows | None = None,
    ) -> None:
        self.problem = has_methods("problem", problem, "sample", "evaluate")
        self.controller = controller if isinstance(controller, Controller) else Controller(controller)
        self.budget = math.inf if budget is None else whole("budget", budget)
        self.population_size = whole("population_size", population_size, high=1_000_000)
        self.offspring = whole("offspring", offspring, high=1_000_000)
        if (measure := getattr(problem, "diversity", None)) is not None:
            has_methods("diversity measure", measure, "level")
        check_diversity_target(self.controller.angle, measure, self.population_size)
        if replacement is None:
            replacement = _default_replacement(self.controller.operators, measure)
        self.replacement = has_methods("replacement", replacement, "__call__")
        self.gain = copy.copy(has_methods("gain", gain or PopulationChange(), "before", "after"))
        self.observer = observer if observer is None else has_methods("observer", observer, "observe")
        self.trace = trace or Trace()
        self.population: Population = None  # type: ignore[assignment]  # until the first tell
        self.evaluations = 0
        self.failures = 0
        self.restarts = 0
        self.best_found_at = 0

        self._asked = 0
        self._initial = initial
        self._awaits_population = False
        self._wants_restart = getattr(self.replacement, "wants_restart", None)
        self._prepare = getattr(problem, "prepare", None)
        self._genes = None if _share_distances(measure, observer) else getattr(problem, "genes", None)
        self._gain_per_child = batch_method(self.gain, "per_child", "before", "after")
        if getattr(problem, "is_constrained", False):
            self._is_constrained = self.trace.is_constrained = True
            _fit_to_constraints(self.controller, problem)
        self._state = State(self)
        self._know_pool()
        for part in (self.gain, self.replacement, *self.controller.operators):
            if hasattr(part, "reset"):
                part.reset()
        root = seed_sequence(seed)
        self.rng = Stream(child_seed(root, _SEARCH))
        for user, stream in ((self.controller, _CONTROLLER), (problem, _NOISE), (observer, _OBSERVER)):
            if user is not None and hasattr(user, "adopt_seed"):
                user.adopt_seed(child_seed(root, stream))
        for place, operator in enumerate(self._pool):
            if hasattr(operator, "adopt_seed"):
                operator.adopt_seed(child_seed(child_seed(root, _OPERATORS), place))
        self._replacement_seed = child_seed(root, _REPLACEMENT)
        self._let_watch([self.controller, self.gain, self.replacement, *self._pool])

    @property
    def elapsed(self) -> float:
        """The part of a time limit that had passed at the last step: the progress of a run with no budget."""
        return self.clock.share if self.clock else 0.0

    @property
    def spent(self) -> int:
        """The budget that the broods so far have used up."""
        return self._asked

    def ask(self) -> list[Brood]:
        """The next broods to evaluate. There are none once the budget is spent."""
        population, controller = self.population, self.controller
        if self._awaits_population:
            return []
        if population is None or (
            self._wants_restart and self._wants_restart(population) and self._may_restart()
        ):
            return [self._random_population()]
        broods = []
        enough = self._asked + self.offspring
        while self._asked < enough and self._asked < self.budget:
            if controller.operators is not self._pool:
                self._let_watch(one for one in controller.operators if id(one) not in self._known)
                self._know_pool()
            allowed = self._ready_operators() if self._may_wait else None
            if allowed is not None and not allowed:
                break
            population.progress = progress = self._asked / self.budget or self.elapsed
            if self._make_batch is None:
                operator = controller.ask(allowed, progress, population.diversity)
                population.theta = theta = controller.theta
                brood = operator(population, self.rng)
                size = count_children(brood)
                brood.operator = operator
                if self._asked + size > self.budget and self.cuts_last_brood:
                    brood.cut(size := int(self.budget) - self._asked)
            else:
                size = (enough if enough < self.budget else int(self.budget)) - self._asked
                batch = controller.ask_batch(size, None, progress, population.diversity)
                population.theta = theta = batch.theta
                brood = self._make_batch(population, self.rng, batch.indices)
                brood.batch = batch
            brood.theta = theta
            self._asked += brood.charge or size
            if not brood.prepared:
                prepare = self._prepare
                brood.rows = (
                    prepare(brood.rows) if prepare else rows_like(population.rows, brood.rows, "a brood")
                )
            broods.append(brood)
        return broods

    def tell(self, broods: Iterable[Brood]) -> None:
        """Take back broods from `ask`, with their `costs` filled in."""
        population = self.population
        for brood in broods:
            rows, size = brood.rows, len(brood.rows)
            brood.costs = costs = np.array(brood.costs, _FLOAT)
            if costs.ndim != 1 or len(costs) != size:
                raise ValueError(f"{size} rows need one cost each, not an array of shape {costs.shape}")
            if brood.repeats is None:
                paid = costs
                # One cost is checked sooner than a kernel is called.
                if size > 1 or not costs.item() < math.inf:
                    self.failures += count_failures(costs)
                self.evaluations += size
                if self.observer is not None:
                    self._show(rows, costs)
            else:
                self._count(rows[~brood.repeats], paid := costs[~brood.repeats])
                self._asked -= size - len(paid)
            if self._awaits_population:
                self._begin(rows, costs, paid)
                return

            population.theta, batch = brood.theta, brood.batch
            noted = (self.gain.before if batch is None else self._gain_per_child)(population, brood)
            self.replacement.__call__(population, brood)  # by name, which is quicker
            if population.settle(rows, costs):
                self.best_found_at = self.evaluations
            if batch is None:
                operator = brood.operator
                quality, diversity = self.gain.after(population, noted)
                # An operator may have left the pool since it was asked.
                code, learn = self._known.get(id(operator)) or self._know(operator, label_of(operator))
                if self._is_constrained:
                    quality = plain_gains(quality).item()
                self.trace.add(code, brood.theta, paid, population.mean_cost, population.diversity)
                work = size if brood.work is None else brood.work
                self.controller.tell(operator, quality, diversity_gain=diversity, cost=work)
                if learn and brood.whole:
                    learn(brood)
            else:
                codes = self._codes if batch.pool is self._pool else self._codes_of(batch.pool)
                codes = codes[
                    batch.indices if brood.repeats is None else batch.indices[:size][~brood.repeats]
                ]
                self.trace.add_batch(codes, brood.theta, paid, population.mean_cost, population.diversity)
                gains = plain_gains(noted[0]) if self._is_constrained else noted[0]
                self.controller.tell_batch(batch, gains, diversity_gains=noted[1])

    def count_again(self, rows: Rows, costs: Floats) -> None:
        """Count evaluations that measure points again, as under noise. The population does not see them."""
        self._count(rows, costs)
        self._asked += len(costs)
        population = self.population
        self.trace.add(
            self.trace.code(AGAIN), population.theta, costs, population.mean_cost, population.diversity
        )

    def _count(self, rows: Rows, costs: Floats) -> None:
        self.failures += count_failures(costs)
        self.evaluations += len(costs)
        if self.observer is not None and len(costs):
            self._show(rows, costs)

    def _show(self, rows: Rows, costs: Floats) -> None:
        assert self.observer is not None
        genes = self._genes(rows) if self._genes else rows
        self.observer.observe(genes, costs_of(costs) if self._is_constrained else costs)

    def _may_restart(self) -> bool:
        """Not while children of the old population are out, nor if the new one could have none."""
        return self._asked == self.evaluations and self._asked + self.population_size < self.budget

    def _begin(self, rows: Rows, costs: Floats, paid: Floats) -> None:
        self._awaits_population = False
        if self.population is None:
            self.population = Population(self.problem, rows, costs, self.offspring, self._replacement_seed)
            self.trace.begin(paid)
            is_new_best = self.population.best_cost < math.inf
        else:
            self.restarts += 1
            self.population.replace_all(rows, costs)
            self.trace.skip(paid)
            is_new_best = self.population.settle(rows, costs)
        if is_new_best:
            self.best_found_at = self.evaluations

    def _random_population(self) -> Brood:
        size = int(min(self.population_size, self.budget))
        rows = np.array(self.problem.sample(size, self.rng))
        if rows.ndim < 2 or len(rows) != size:
            raise ValueError(f"sample({size}) must return that many rows, not shape {rows.shape}")
        if self._prepare:
            rows = self._prepare(rows)
        if self._initial is not None and self.population is None:
            given = np.asarray(self._initial)
            given = self._prepare(given) if self._prepare else rows_like(rows, given, "initial")
            rows[: len(given)] = given[: len(rows)]
        self._asked += size
        self._awaits_population = True
        return Brood(rows)

    def _ready_operators(self) -> list[Any] | None:
        """None if all are ready."""
        for operator in self._may_wait:
            if not operator.ready:
                return [operator for operator in self._pool if getattr(operator, "ready", True)]
        return None

    def _let_watch(self, parts: Iterable[Any]) -> None:
        for part in parts:
            if hasattr(part, "watch"):
                part.watch(self._state)

    def _know_pool(self) -> None:
        self._pool = self.controller.operators
        self._may_wait = [operator for operator in self._pool if hasattr(operator, "ready")]
        self._known = {
            id(operator): self._know(
                has_methods("operator", operator, "__call__"), self.controller.label(operator)
            )
            for operator in self._pool
        }
        self._codes = self._codes_of(self._pool)
        self._make_batch = self._batch_maker()

    def _batch_maker(self) -> BatchMaker | None:
        """What makes all of an ask's children in one call, if the pool has it and the gain judges each."""
        if self._may_wait or any(learn for _, learn in self._known.values()):
            return None
        first, *others = (batch_method(operator, "batch_maker", "__call__") for operator in self._pool)
        is_shared = first and all(other == first for other in others)
        return first(self._pool) if is_shared and self._gain_per_child and self.offspring > 1 else None

    def _codes_of(self, pool: Sequence[Any]) -> Indices:
        return np.array([(self._known.get(id(one)) or self._know(one, label_of(one)))[0] for one in pool])

    def _know(self, operator: Any, label: str) -> tuple[int, Any]:
        """The operator's code in the trace, and its `learn`."""
        return self.trace.code(label), getattr(operator, "learn", None)

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__.update(state)
        self._state.attach(self)
        self._know_pool()


def _share_distances(measure: Any, observer: Any) -> bool:
    """Whether the observer has taken the problem's distance, and so must be shown whole rows."""
    is_own = hasattr(measure, "distances") and not getattr(measure, "is_by_genes", False)
    return is_own and hasattr(observer, "adopt_distances") and observer.adopt_distances(measure.distances)


def _fit_to_constraints(controller: Controller[Any], problem: Problem) -> None:
    for operator in controller.operators:
        if (
            hasattr(operator, "under_constraints")
            and (other := operator.under_constraints(problem)) is not operator
        ):
            controller.add(other)
            controller.remove(operator)


def _default_replacement(operators: Sequence[Any], measure: Any) -> Replacement:
    if any(getattr(operator, "replaces_parent", False) for operator in operators):
        return ReplaceParent()
    # Letting worse children in pays only where there is a diversity to steer.
    return ReplaceWorst() if measure is None else ReplaceOldest()
