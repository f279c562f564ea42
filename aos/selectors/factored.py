"""A choice among combinations, made one factor at a time."""

import copy
from collections.abc import Sequence
from typing import Any

import numpy as np

from aos.checks import has_methods
from aos.factors import factors_of, levels_of
from aos.parts import Floats, Mask, Selector
from aos.pool import find
from aos.randomness import Stream
from aos.selectors.fair_share import FairShare


class Factored:
    """Chooses among tuples, such as (destroy, size, repair), with a selector of its own for each factor.

    With 4 × 4 × 3 combinations, successes are too rare to judge each. This learns about 11 levels instead,
    since each success is credited to every part of its tuple. The pool need not hold every combination: a
    later factor is chosen among the levels that go with the earlier ones.

    Parameters
    ----------
    names
        A name for each factor, for `Controller.summary`. By default they are numbered.
    selector
        The rule for each factor, which must take raw gains. By default each level gets a share of the work in
        proportion to the sixth power of its reward for its work. Only positive gains are rewards.

    Examples
    --------
    >>> from itertools import product
    >>> from aos import Controller
    >>> pool = product(["random", "worst"], ["greedy", "regret"])
    >>> controller = Controller(pool, selector=Factored(["destroy", "repair"]), seed=1)
    >>> for _ in range(200):
    ...     destroy, repair = choice = controller.ask()
    ...     controller.tell(choice, (destroy == "worst") + (repair == "regret"))
    >>> controller.summary(by_factor=True)["calls"].nlargest(2).index.sort_values().tolist()
    [('destroy', 'worst'), ('repair', 'regret')]
    """

    takes_raw_gains = True

    def __init__(self, names: Sequence[str] = (), selector: Selector | None = None) -> None:
        self.names = tuple(names)
        self._selector = FairShare() if selector is None else has_methods("selector", selector, "choose")
        if not getattr(self._selector, "takes_raw_gains", False):
            raise ValueError("Factored needs a selector that takes raw gains, such as Thompson()")

    def reset(self, n_operators: int) -> None:
        self._factors: list[_Factor] = []

    def resize(self, origins: list[int | None]) -> None:
        """The factors follow a change of the pool in `know_pool`."""

    def know_pool(self, operators: Sequence[Any]) -> None:
        columns = factors_of(operators, self.names)
        self._factors = self._factors or [_Factor(copy.deepcopy(self._selector)) for _ in columns]
        codes = [factor.take_levels(column) for factor, column in zip(self._factors, columns, strict=True)]
        self._codes = np.array(codes)
        self._levels_of = list(zip(*codes, strict=True))
        self._everything = np.ones(len(operators), bool)
        self._tree: dict[tuple[int, ...], Any] = {}
        self._open_asks = 0

    def choose(self, allowed: Mask, pending: Floats, rng: Stream) -> int:
        tree = self._tree if allowed.tobytes() == self._everything.tobytes() else {}
        has_pending = self._open_asks > 0 and pending.any()
        self._open_asks = self._open_asks + 1 if has_pending else 1
        chosen: tuple[int, ...] = ()
        for place, factor in enumerate(self._factors):
            if (levels := tree.get(chosen)) is None:
                levels = tree[chosen] = np.zeros(len(factor.levels), bool)
                levels[self._codes[place, self._matching(chosen, allowed)]] = True
            waiting = np.bincount(self._codes[place], pending) if has_pending else factor.none_pending
            chosen += (factor.selector.choose(levels, waiting, rng),)
        if (index := tree.get(chosen)) is None:
            index = tree[chosen] = int(self._matching(chosen, allowed).argmax())
        return index

    def update(self, index: int, credits: Floats, cost: float) -> None:
        self._open_asks -= 1
        credit = credits.item(index)
        for factor, level in zip(self._factors, self._levels_of[index], strict=False):
            factor.credits[level] = credit
            factor.selector.update(level, factor.credits, cost)

    def _matching(self, chosen: tuple[int, ...], allowed: Mask) -> Mask:
        return allowed & np.all(np.equal(self._codes[: len(chosen)].T, chosen), axis=1)


class _Factor:
    def __init__(self, selector: Any) -> None:
        self.selector = selector
        self.levels: list[Any] = []

    def take_levels(self, column: Sequence[Any]) -> list[int]:
        """Each operator's level. What was learnt of the levels that stay is kept."""
        old = self.levels
        self.levels, codes = levels_of(column)
        if old and hasattr(self.selector, "resize"):
            self.selector.resize([find(level, old) for level in self.levels])
        else:
            self.selector.reset(len(self.levels))
        self.credits, self.none_pending = np.zeros(len(self.levels)), np.zeros(len(self.levels))
        return codes
