"""The operators of the search: a perturbation with its descent, or one move that may only improve."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from aos import Controller, Intensity
from aos.parts import Mask, Selector
from aos.pool import new_label
from aos.randomness import Stream, child_seed
from aos.stopwatch import Stopwatch
from ea.iterated.moves import Arms, Move
from ea.iterated.problem import SolutionProblem
from ea.parts import Brood, Operator
from ea.population import Population
from ea.state import State

if TYPE_CHECKING:
    import pandas as pd


@dataclass(slots=True)
class Outcome:
    """A step's `Brood.parameters`. The replacement sets `accepted`, and the gain sets `reward`."""

    gain: float
    is_changed: bool
    may_worsen: bool
    has_descended: bool
    accepted: bool = False
    reward: float = 0.0


class MovePool:
    """Makes the search's `operators` from a user's moves.

    `time_limit` is given only if work is to be measured in seconds. The other parameters are `improve`'s.
    """

    def __init__(
        self,
        problem: SolutionProblem,
        perturbations: Iterable[Callable[..., Any]],
        local_searches: Iterable[Callable[..., Any]] = (),
        selector: Selector | None = None,
        time_limit: float | None = None,
    ) -> None:
        self.problem, self.selector, self.time_limit = problem, selector, time_limit
        self.stopwatch = None if time_limit is None else Stopwatch()
        labels = {Direct.label, Opening.label}
        self.perturbations = self._moves("perturbations", perturbations, labels)
        self.local_searches = self._moves("local_searches", local_searches, labels)
        if not self.perturbations:
            raise ValueError("perturbations is empty: give at least one move")
        self.operators: list[Operator]
        if self.local_searches:
            descent = Descent(self)
            arms = Arms(self.perturbations + self.local_searches, selector, time_limit)
            steps: list[Any] = [*(Kick(self, move, descent) for move in self.perturbations), Direct(arms)]
            self.operators = [*steps, Opening(arms, self.perturbations, steps)]
        else:
            self.operators = [Rebuild(problem, move) for move in self.perturbations]

    def table(self) -> "pd.DataFrame":
        """A row for each move, with what it was given and what it earned."""
        import pandas as pd

        moves = self.perturbations + self.local_searches
        total = sum(move.work for move in moves) or 1.0
        kinds = ["perturbation"] * len(self.perturbations) + ["local search"] * len(self.local_searches)
        return pd.DataFrame(
            [
                (kind, move.calls, move.work / total, move.successes, move.new_bests, move.gain)
                for kind, move in zip(kinds, moves, strict=True)
            ],
            index=pd.Index([move.label for move in moves], name="move"),
            columns=["kind", "calls", "share", "successes", "new_bests", "gain"],
        )

    def _moves(self, name: str, functions: Any, labels: set[str]) -> list[Move]:
        if isinstance(functions, str | set | frozenset) or not isinstance(functions, Iterable):
            raise ValueError(f"{name} must be a list of moves, not {functions!r}")
        return [Move(one, new_label(one, labels), self.problem, self.stopwatch) for one in functions]


class Rebuild:
    """A perturbation in a search that has no local searches. Its intensity adapts continuously."""

    def __init__(self, problem: SolutionProblem, move: Move) -> None:
        self.label, self._problem, self._move = move.label, problem, move
        self._intensity = Intensity() if move.takes_intensity else None

    def adopt_seed(self, seed: np.random.SeedSequence) -> None:
        if self._intensity:
            self._intensity.adopt_seed(seed)

    def __call__(self, population: Population, rng: Stream) -> Brood:
        intensity = self._intensity.ask() if self._intensity else None
        current = population.costs.item(0)
        new, cost, work = self._move.apply(population.rows[0, 0], current, rng, intensity)
        return _brood(population, current, self._move, new, [cost], work, True)

    def learn(self, brood: Brood) -> None:
        if self._intensity:
            outcome = brood.parameters
            self._intensity.tell(outcome.gain, accepted=outcome.accepted, unchanged=not outcome.is_changed)


class Descent:
    """Applies local searches to a perturbed solution, until one fails to improve it or until all have.

    Stopping at the first failure is quick, but a cheap search may then keep out an expensive one that is
    needed. So `styles` chooses between the two ways, and is paid like the perturbation.
    """

    def __init__(self, pool: MovePool) -> None:
        self.arms = Arms(pool.local_searches, pool.selector, pool.time_limit)
        self.styles = Controller((False, True), selector=pool.selector)
        self.state: State
        self._problem, self._is_timed = pool.problem, pool.stopwatch is not None
        self._others = {move: ~self.arms.of([move]) for move in pool.local_searches}

    def descend(
        self,
        population: Population,
        solution: Any,
        costs: list[float],
        rng: Stream,
        is_thorough: bool,
        total: float,
    ) -> tuple[Any, float]:
        """The solution that it ends at, and the work. `costs` gets the cost after each local search."""
        arms, problem, cost = self.arms, self._problem, costs[0]
        allowed: Mask | None = None
        failures = 0
        while self.state.allows(1 + (len(costs) if self._is_timed else max(len(costs), round(total)))):
            arm, best = arms.ask(allowed), problem.best_cost
            move, intensity = arms.arms[arm]
            new, new_cost, work = move.apply(solution, cost, rng, intensity)
            gain, total = _gain(cost, new_cost), total + work
            arms.tell(arm, gain if gain > 0 else 0.0, work, work)
            if gain >= 0:
                solution, cost = new, new_cost
            costs.append(cost)
            if gain > 0:
                move.credit(gain, cost < best)
                allowed, failures = None, 0
                if problem.distance and _is_current(population, solution, cost):
                    break
            elif is_thorough and (failures := failures + 1) < len(self._others):
                allowed = self._others[move] if allowed is None else allowed & self._others[move]
            else:
                break
        return solution, total


class Kick:
    """A perturbation, and a descent from where it lands."""

    def __init__(self, pool: MovePool, move: Move, descent: Descent) -> None:
        self.label, self._move, self._descent = move.label, move, descent
        self._levels = Arms([move], pool.selector, pool.time_limit)
        self.ready = False

    def adopt_seed(self, seed: np.random.SeedSequence) -> None:
        descent = self._descent
        controllers: list[Controller[Any]] = [
            self._levels.controller,
            descent.arms.controller,
            descent.styles,
        ]
        for place, controller in enumerate(controllers):
            controller.adopt_seed(child_seed(seed, place))

    def watch(self, state: State) -> None:
        self._descent.state = state

    def __call__(self, population: Population, rng: Stream) -> Brood:
        arm, is_thorough = self._levels.ask(), self._descent.styles.ask()
        intensity = self._levels.arms[arm][1]
        new, cost, work = self._move.apply(population.rows[0, 0], population.costs.item(0), rng, intensity)
        self._asked, costs = (arm, is_thorough, work), [cost]
        new, work = self._descent.descend(population, new, costs, rng, is_thorough, work)
        return _brood(
            population, population.costs.item(0), self._move, new, costs, work, True, has_descended=True
        )

    def learn(self, brood: Brood) -> None:
        (arm, is_thorough, own_work), reward = self._asked, brood.parameters.reward
        assert brood.work
        self._levels.tell(arm, reward, brood.work, own_work)
        self._descent.styles.tell(is_thorough, reward, cost=brood.work)


class Direct:
    """Applies any one move to the current solution, and keeps the result unless it is worse.

    Far from an optimum this is quicker than perturbing and descending.
    """

    label = "direct step"

    def __init__(self, arms: Arms) -> None:
        self._arms = arms
        self.ready = False

    def __call__(self, population: Population, rng: Stream) -> Brood:
        return self._step(population, rng, self._arms.ask())

    def _step(self, population: Population, rng: Stream, arm: int) -> Brood:
        move, intensity = self._arms.arms[arm]
        new, cost, work = move.apply(population.rows[0, 0], population.costs.item(0), rng, intensity)
        brood = _brood(population, population.costs.item(0), move, new, [cost], work, may_worsen=False)
        self._arms.tell(arm, max(brood.parameters.gain, 0.0), work, work)
        return brood


class Opening(Direct):
    """The first direct steps, which try every move once. The `others` wait for them.

    The perturbations come first, since a greedy rebuild may save a long descent.
    """

    label = "first try"

    def __init__(self, arms: Arms, perturbations: list[Move], others: list[Any]) -> None:
        super().__init__(arms)
        self._others, self._is_perturbation = others, arms.of(perturbations)
        self._untried = np.ones(len(arms.arms), bool)
        self.ready = True

    def adopt_seed(self, seed: np.random.SeedSequence) -> None:
        self._arms.controller.adopt_seed(seed)

    def __call__(self, population: Population, rng: Stream) -> Brood:
        perturbations = self._untried & self._is_perturbation & self._arms.is_open
        arm = self._arms.ask(perturbations if perturbations.any() else self._untried)
        self._untried[arm] = False
        brood = self._step(population, rng, arm)
        if not (self._untried & self._arms.is_open).any():
            self.ready = False
            for other in self._others:
                other.ready = True
        return brood


def _gain(cost: float, new_cost: float) -> float:
    """0 if both are infinite, so that a search can walk until it finds a finite cost."""
    return 0.0 if cost == new_cost else cost - new_cost


def _is_current(population: Population, solution: Any, cost: float) -> bool:
    return cost == population.costs[0] and population.problem.distance(population.rows[0, 0], solution) == 0


def _brood(
    population: Population,
    current: float,
    move: Move,
    solution: Any,
    costs: list[float],
    work: float,
    may_worsen: bool,
    has_descended: bool = False,
) -> Brood:
    """A row for each evaluation. Only the last is a candidate, so the earlier solutions are not kept."""
    problem, cost = population.problem, costs[-1]
    if cost == current:
        gain, distance = 0.0, problem.distance
        is_changed = may_worsen and distance is not None and distance(population.rows[0, 0], solution) != 0
    else:
        gain, is_changed = current - cost, True
        if gain > 0:
            move.credit(gain, cost < population.best_cost)
    outcome = Outcome(gain, is_changed, may_worsen, has_descended)
    rows = problem.spare_row if len(costs) == 1 else np.empty((len(costs), 1), object)
    rows.fill(solution)
    brood = Brood(rows, 0, work, costs, True, outcome)
    if work > len(costs) and not move.stopwatch:
        brood.charge = round(work)
    return brood
