"""The controller: `ask` it which operator to apply, and `tell` it what came of that."""

import copy
import math
from collections.abc import Iterable
from functools import lru_cache
from typing import TYPE_CHECKING, Any, Generic, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from aos.angles import Fixed
from aos.batch import Batch, batch_method, book
from aos.checks import has_methods, whole
from aos.factors import totals
from aos.finite_gains import FiniteGains
from aos.history import History, Moment
from aos.notebook import most_used_first, view
from aos.outcomes.movement import Movement
from aos.parts import QUALITY, Angle, Credit, Evaluation, Floats, Impact, Mask, Selector, carry_over
from aos.pool import Pool, find
from aos.randomness import Seed, Stream
from aos.selectors import Payoff, ProbabilityMatching
from aos.stages.credit import NormalisedCredit, RawCredit
from aos.stages.evaluation import Compass, Projection
from aos.stages.impact import LastImpact, MeanImpact

if TYPE_CHECKING:
    import pandas as pd

Operator = TypeVar("Operator")
_INF = math.inf
_FLOAT = np.dtype(np.float64)
_ones = lru_cache(maxsize=4)(np.ones)


class Controller(Generic[Operator]):
    """Chooses among operators as a search runs: `ask` it which to apply, and `tell` it what came of that.

    Each gain that it is told passes through three stages, which are together its credit assignment. The
    *impact* sums up an operator's recent gains, the *evaluation* weighs quality against diversity at the
    angle θ, and the *credit* allows for the work that the operator takes. The *selector* then chooses from
    the credits.

    Parts are copied, so one part can configure many controllers. The live ones are the attributes of the same
    names. A controller can be pickled or copied, and then goes on exactly as the original would.

    Parameters
    ----------
    operators
        Any objects, in a list. They need no name and no hash.
    selector
        By default `Payoff()`, or `ProbabilityMatching()` if there is an `angle` to follow.
    impact
        By default `MeanImpact()`, or `LastImpact()` for a selector that takes raw gains.
    evaluation
        By default `Compass()`, or `Projection()` for such a selector.
    credit
        By default `NormalisedCredit()`, or `RawCredit()` for such a selector.
    angle
        A function `(progress, diversity)` that gives θ, from 0 (diversity) to π/2 (quality).
    seed
        Makes the choices repeat. Without one, a controller in `evolve` takes the run's seed.

    Attributes
    ----------
    operators : tuple
        The present pool.
    theta : float
        The angle at the latest ask.

    References
    ----------
    di Tollo, Lardeux, Maturana and Saubion (2011).

    Examples
    --------
    >>> controller = Controller(["swap", "reverse"], seed=1)
    >>> for _ in range(100):
    ...     operator = controller.ask()
    ...     controller.tell(operator, quality_gain=1.0 if operator == "reverse" else -1.0)
    >>> controller.summary()["calls"].idxmax()
    'reverse'
    """

    def __init__(
        self,
        operators: Iterable[Operator],
        *,
        selector: Selector | None = None,
        impact: Impact | None = None,
        evaluation: Evaluation | None = None,
        credit: Credit | None = None,
        angle: Angle | None = None,
        seed: Seed = None,
    ) -> None:
        self._pool = Pool(operators)
        # `Payoff` learns of a new θ only by trying operators again, which is too slow to steer with.
        default: Selector = Payoff() if angle is None else ProbabilityMatching()
        self.selector: Selector = _own("selector", selector, default, "reset", "choose", "update")
        raw = getattr(self.selector, "takes_raw_gains", False)
        self.impact: Impact = _own("impact", impact, LastImpact() if raw else MeanImpact(), "reset", "update")
        self.evaluation: Evaluation = _own(
            "evaluation", evaluation, Projection() if raw else Compass(), "reset", "score"
        )
        self.credit: Credit = _own(
            "credit", credit, RawCredit() if raw else NormalisedCredit(), "reset", "assign"
        )
        if angle is not None and not callable(angle):
            raise ValueError(f"angle must be an object such as Fixed(0.5) or Track(), not {angle!r}")
        self.angle: Angle = _own("angle", angle, Fixed(), "__call__")
        self._default_angle = self.angle if angle is None else None  # which need not be asked
        # A raw selector's own stages hand each gain on unchanged until a diversity gain is told.
        self._stages_idle = raw and all(part is None for part in (impact, evaluation, credit, angle))
        self._batch_parts: tuple[Any, ...] = (None,) * 4
        self._rng = Stream(seed)
        self._has_seed = seed is not None
        self.reset()

    def reset(self) -> None:
        """Forget all that was asked and told. The pool stays, and the random stream goes on."""
        n_operators = len(self._pool.operators)
        for part in self._pipeline():
            part.reset(n_operators)
        if hasattr(self.angle, "reset"):
            self.angle.reset()
        self._pool.clear_accounts()
        self.theta = QUALITY / 2
        self._progress = self._diversity = math.nan
        self._know_pool()
        self._set_pending(np.zeros(n_operators))
        self._owed: list[Operator] = []
        self._qualities, self._diversities = FiniteGains(), FiniteGains()
        self._movement = Movement()
        self._impacts, self._credits = np.zeros((n_operators, 2)), np.zeros(n_operators)
        self._steps = 0
        self._history = History()
        self._next_moment = self._history.stride

    def label(self, operator: Operator) -> str:
        """The operator's name in tables: its `label` attribute, its `__name__` or its text, made unique."""
        return self._pool.accounts[self._pool.index(operator)].label

    def ask(
        self,
        allowed: Iterable[Operator] | None = None,
        progress: float | None = None,
        diversity: float | None = None,
    ) -> Operator:
        """Choose the operator to apply next.

        Several asks may come before their tells. Until its `tell` or `cancel`, an ask counts as a try.

        Parameters
        ----------
        allowed
            The operators to choose among, or a boolean for each one in the pool. By default, all.
        progress
            The share of the run that has passed, from 0 to 1, for an angle that follows a schedule.
        diversity
            The present level of diversity, for an angle that follows it. This and `progress` hold until they
            are given again.
        """
        mask = self._everything if allowed is None else self._pool.mask(allowed)
        if progress is not None or diversity is not None or self.angle is not self._default_angle:
            self._steer(progress, diversity)
        index = self.selector.choose(mask, self._pending, self._rng)
        try:
            if index >= 0 and (allowed is None or mask[index]):
                self._open[index] += 1.0
                self._last_asked = index
                return self.operators[index]
        except (IndexError, TypeError):
            pass
        raise ValueError(f"the selector chose index {index}, which is not an allowed operator")

    def tell(
        self,
        operator: Operator,
        quality_gain: float,
        *,
        diversity_gain: float = 0.0,
        cost: float = 1.0,
        accepted: bool | None = None,
        unchanged: bool = False,
        moved: float | None = None,
    ) -> None:
        """Report one application of an operator.

        Parameters
        ----------
        operator
            The one that was applied.
        quality_gain
            The current cost less the candidate's, whether you accept the candidate or not. NaN and −inf count
            as a failed try, and +inf as a success of ordinary size.
        diversity_gain
            How much the candidate adds to diversity, in any units.
        cost
            The work that the application took, in any one unit, such as evaluations or seconds.
        accepted
            Whether the candidate became the current solution. If you give this or `moved`, the operator earns
            by how far it moved the search: in full for a better candidate, a fifth for another that is
            accepted, and nothing for one that is rejected or unchanged.
        unchanged
            True if the candidate is the same as the current solution. That is a failed try.
        moved
            The distance from the current solution to the candidate, in any units. Without it, the difference
            of their costs is used. Without `accepted`, a candidate counts as accepted unless it is worse.
        """
        quality, diversity = quality_gain, diversity_gain
        if not (type(quality) is float and type(diversity) is float and type(cost) is float):
            try:
                quality, diversity, cost = float(quality), float(diversity), float(cost)
            except (TypeError, OverflowError) as error:
                raise ValueError(f"gains and costs must be numbers: {error}") from None
        if not 0.0 < cost < _INF:
            raise ValueError(f"cost must be above 0 and finite, not {cost}")
        if moved is not None and not 0 <= moved < _INF:
            raise ValueError(f"moved must be a finite distance, 0 or more, not {moved}")
        index: int | None = self._last_asked
        if self.operators[self._last_asked] is not operator:
            index = self._find(operator)
        if index is None:
            return
        if pending := self._open[index]:
            self._open[index] = pending - 1.0
        gain = quality = self._qualities.finite(quality)
        if accepted is not None or moved is not None:
            quality = self._movement.reward(gain, accepted, unchanged, moved)
        elif unchanged:
            quality = self._qualities.finite(math.nan)
        if diversity:
            diversity, self._stages_idle = self._diversities.finite(diversity), False

        if self._stages_idle:
            self._credits[index] = quality
        else:
            self._impacts = self.impact.update(index, quality, diversity)
            scores = self.evaluation.score(index, self._impacts, self.theta)
            self._credits = self.credit.assign(index, scores, cost)
        self.selector.update(index, self._credits, cost)

        account = self._pool.accounts[index]
        account.calls += 1
        account.cost += cost
        if gain > 0.0:
            account.successes += 1
            account.gain += gain
        self._steps = steps = self._steps + 1
        if steps == self._next_moment:
            self._add_moment()

    def ask_batch(
        self,
        size: int,
        allowed: Iterable[Operator] | None = None,
        progress: float | None = None,
        diversity: float | None = None,
    ) -> Batch[Operator]:
        """Choose `size` operators at once, all under one angle. The other parameters are those of `ask`.

        Examples
        --------
        >>> controller = Controller(["swap", "reverse"], selector=ProbabilityMatching(), seed=1)
        >>> for _ in range(10):
        ...     batch = controller.ask_batch(20)
        ...     controller.tell_batch(batch, [float(operator == "reverse") for operator in batch])
        >>> controller.summary()["calls"].idxmax()
        'reverse'
        """
        mask = self._everything if allowed is None else self._pool.mask(allowed)
        indices = np.empty(size if type(size) is int and size > 0 else whole("size", size), np.int64)
        self._steer(progress, diversity)
        if choose_batch := self._batch_methods()[0]:
            choose_batch(mask, self._pending, self._rng, indices)
        else:
            for place in range(len(indices)):
                indices[place] = index = self.selector.choose(mask, self._pending, self._rng)
                if not (0 <= index < len(mask) and mask[index]):
                    raise ValueError(f"the selector chose index {index}, which is not an allowed operator")
                self._open[index] += 1.0
        return Batch(indices, self.operators, self.theta)

    def tell_batch(
        self,
        batch: Batch[Operator],
        quality_gains: ArrayLike,
        *,
        diversity_gains: ArrayLike | None = None,
        costs: ArrayLike | None = None,
    ) -> None:
        """Report all the applications of a batch. Each parameter has what `tell` takes, for each choice.

        If the selector and its stages can take a batch at once, credit is assigned once, at its end.
        Otherwise this is the same as a `tell` for each choice in turn.
        """
        indices = batch.indices
        size = len(indices)
        quality = np.asarray(quality_gains, _FLOAT)
        diversity = np.zeros(size) if diversity_gains is None else np.asarray(diversity_gains, _FLOAT)
        work = _ones(size) if costs is None else np.asarray(costs, _FLOAT)
        if not quality.shape == diversity.shape == work.shape == (size,):
            raise ValueError(f"a batch of {size} needs that many gains, and that many costs if any are given")
        _, impact, score, assign, update = self._batch_methods()
        is_booked = False
        if update and batch.pool is self.operators:
            is_booked, success, loss, rise, fall = book(
                indices, quality, diversity, work, self._pool.batch_totals, self._pending
            )
        if not is_booked:
            self._tell_each(batch, quality, diversity, work)
            return
        self._qualities.note(success, loss)
        self._diversities.note(rise, fall)
        self._impacts = impact(indices, quality, diversity)
        self._credits = assign(indices, score(self._impacts, self.theta), work)
        update(indices, self._credits)
        self._steps += size
        if self._steps >= self._next_moment:
            self._history.stride = max(self._history.stride, 4 * size)
            self._add_moment()

    def watch(self, state: Any) -> None:
        """Hand a search's `State` to each of the controller's parts that has a `watch` method."""
        for part in (self.angle, *self._pipeline()):
            if hasattr(part, "watch"):
                part.watch(state)

    def cancel(self, operator: Operator) -> None:
        """Take back an ask that will never be told."""
        if (index := self._find(operator)) is not None:
            self._open[index] = max(self._open[index] - 1.0, 0.0)

    def add(self, operator: Operator) -> None:
        """Add an operator to the pool. What was learnt of the others is kept."""
        origins: list[int | None] = [*range(len(self._pool.operators)), None]
        self._pool.add(operator)
        self._resize(origins)

    def remove(self, operator: Operator) -> None:
        """Remove an operator. Asks that are pending for it may still be told, and are then ignored."""
        index = self._pool.index(operator)
        origins: list[int | None] = [k for k in range(len(self._pool.operators)) if k != index]
        self._pool.remove(index)
        self._owed += [operator] * int(self._pending[index])
        self._resize(origins)

    def adopt_seed(self, seed: Seed) -> None:
        """Take a run's random stream, unless the controller has a seed of its own."""
        if not self._has_seed:
            self._rng = Stream(seed)

    def summary(self, by_factor: bool = False) -> "pd.DataFrame":
        """A row for each operator: its calls, share of the cost, successes, and positive gain per cost.

        With `by_factor`, the operators must be tuples, and the rows are the totals of each of their parts.
        """
        import pandas as pd

        accounts = self._pool.settled_accounts()
        total = sum(account.cost for account in accounts) or 1.0
        index = pd.Index([account.label for account in accounts], name="operator")
        if by_factor:
            rows = totals(self.operators, accounts, getattr(self.selector, "names", ()))
            index = pd.MultiIndex.from_tuples(
                [(name, a.label) for name, a in rows], names=["factor", "operator"]
            )
            accounts = [account for _, account in rows]
        return pd.DataFrame(
            [(a.calls, a.cost / total, a.successes, a.gain / (a.cost or 1.0)) for a in accounts],
            index=index,
            columns=["calls", "cost_share", "successes", "gain_per_cost"],
        )

    def history(self) -> "pd.DataFrame":
        """Each operator's share, impacts and credit at up to 256 evenly spaced moments of the run."""
        return self._history.table(self._now())

    def __repr__(self) -> str:
        return f"<Controller of {len(self.operators):,} operators, by {type(self.selector).__name__}>"

    def _repr_html_(self) -> str:
        summary = most_used_first(self.summary())
        facts = f"{len(summary):,} operators, {summary['calls'].sum():,} calls, θ = {self.theta:.2f}"
        return view([f"A controller that chooses by {type(self.selector).__name__}: {facts}."], summary)

    def _steer(self, progress: float | None, diversity: float | None) -> None:
        if progress is not None:
            if not 0.0 <= progress <= 1.0:
                raise ValueError(f"progress must be from 0 to 1, not {progress}")
            self._progress = progress
        if diversity is not None:
            self._diversity = diversity
        if self.angle is not self._default_angle:
            theta = self.angle.__call__(self._progress, self._diversity)  # by name, which is quicker
            if not 0.0 <= theta <= QUALITY:
                raise ValueError(f"the angle must be from 0 to pi/2, not {theta}")
            self.theta = float(theta)

    def _tell_each(self, batch: Batch[Operator], quality: Floats, diversity: Floats, work: Floats) -> None:
        costs = work.tolist()
        if wrong := [cost for cost in costs if not 0.0 < cost < _INF]:  # before any choice is told
            raise ValueError(f"cost must be above 0 and finite, not {wrong[0]}")
        for operator, gain, change, cost in zip(
            batch, quality.tolist(), diversity.tolist(), costs, strict=True
        ):
            self.tell(operator, gain, diversity_gain=change, cost=cost)

    def _batch_methods(self) -> tuple[Any, ...]:
        """The selector's way to draw a batch, and the four steps that take one if every part has its own."""
        impact, evaluation, credit, selector = self._batch_parts
        if not (
            impact is self.impact
            and evaluation is self.evaluation
            and credit is self.credit
            and selector is self.selector
        ):
            self._batch_parts = self._pipeline()
            pairs = zip(self._batch_parts, ("update", "score", "assign", "update"), strict=True)
            steps = [batch_method(part, f"{name}_batch", name) for part, name in pairs]
            draw = batch_method(self.selector, "choose_batch", "choose")
            self._batch_steps = (draw, *(steps if all(steps) else [None] * 4))
        return self._batch_steps

    def _add_moment(self) -> None:
        self._history.add(self._now())
        self._next_moment = self._steps + self._history.stride

    def _find(self, operator: Operator) -> int | None:
        """The operator's index. None if it was removed while an ask was open, which this then closes."""
        if (index := self._pool.by_identity.get(id(operator))) is not None:
            return index
        if (owed := find(operator, self._owed)) is not None:
            del self._owed[owed]
            return None
        return self._pool.index(operator)

    def _know_pool(self) -> None:
        self.operators: tuple[Operator, ...] = tuple(self._pool.operators)
        self._labels = tuple(account.label for account in self._pool.accounts)
        self._last_asked = 0  # which spares most tells a search
        self._everything: Mask = np.ones(len(self.operators), dtype=bool)
        if hasattr(self.selector, "know_pool"):
            self.selector.know_pool(self.operators)

    def _set_pending(self, pending: Floats) -> None:
        self._pending = pending
        # Python reads and writes single numbers quicker through a view than in the array itself.
        self._open: Any = pending.data

    def __copy__(self) -> "Controller[Operator]":
        """A controller that goes on from here by itself. It shares only the operators with this one."""
        return copy.deepcopy(self, {id(operator): operator for operator in (*self.operators, *self._owed)})

    def __getstate__(self) -> dict[str, Any]:
        return {**self.__dict__, "_open": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__.update(state)
        self._set_pending(self._pending)

    def _pipeline(self) -> tuple[Any, ...]:
        return self.impact, self.evaluation, self.credit, self.selector

    def _resize(self, origins: list[int | None]) -> None:
        for part in self._pipeline():
            if hasattr(part, "resize"):
                part.resize(origins)
            else:
                part.reset(len(origins))
        self._know_pool()
        self._set_pending(carry_over(self._pending, origins))
        self._impacts = carry_over(np.asarray(self._impacts), origins)
        self._credits = carry_over(np.asarray(self._credits), origins)

    def _now(self) -> Moment:
        return Moment(
            self._steps,
            self._progress,
            self.theta,
            getattr(self.selector, "resets", 0),
            self._labels,
            self._pool.calls(),
            None if self._stages_idle else np.array(self._impacts),
            np.array(self._credits),
        )


def _own(name: str, part: Any, default: Any, *methods: str) -> Any:
    return default if part is None else copy.deepcopy(has_methods(name, part, *methods))
