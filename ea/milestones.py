"""A gain for a pool of whole searches, which a stream of tiny records cannot game."""

import math
from typing import Any

from ea.parts import Brood
from ea.population import Population

_MEMORY = 0.1
_DOUBLING = 3.0
_MAX_DOUBLINGS = 10.0


class Milestones:
    """1 for a record of a new size, otherwise 0; and a rising cost for an operator that has run dry.

    A record's size is the power of two by which it lowers the best cost. Each size pays an operator once,
    and again only when the run has grown by a tenth. A search that converges passes through size after size,
    so it is paid for each digit that it gains. One that creeps repeats itself, and is soon paid nothing.

    An operator that can `learn` may be on its way to something, however long it fails. One that cannot will
    do no better next time, so its cost doubles with every three evaluations since its last milestone, up to
    a thousandfold. Otherwise each such operator would take an equal share whenever the search is stuck.
    """

    def __init__(self) -> None:
        self.reset()

    def reset(self) -> None:
        self._evaluations = 0
        self._accounts: dict[int, Earnings] = {}

    def before(self, population: Population, brood: Brood) -> tuple[float, Brood]:
        return population.best_cost, brood

    def after(self, population: Population, noted: tuple[float, Brood]) -> tuple[float, float]:
        record, brood = noted
        children, operator = len(brood.costs), brood.operator
        self._evaluations += children
        account = self._accounts.get(id(operator)) or self._accounts.setdefault(
            id(operator), Earnings(operator)
        )
        paid = population.best_cost < record and account.claim(
            record - population.best_cost, self._evaluations
        )
        if not account.learns:
            account.dry = 0 if paid else account.dry + children
            price = 2 ** min(account.dry / _DOUBLING, _MAX_DOUBLINGS)
            brood.work = price * (children if brood.work is None else brood.work)
        return float(paid), 0.0

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__.update(state)
        self._accounts = {id(account.operator): account for account in self._accounts.values()}


class Earnings:
    """When each size of record last paid an operator, and its evaluations since any did."""

    def __init__(self, operator: Any) -> None:
        self.operator, self.learns = operator, hasattr(operator, "learn")
        self.dry = 0
        self._paid_at: dict[int, int] = {}

    def claim(self, improvement: float, now: int) -> bool:
        size = math.frexp(improvement)[1]
        if now < self._paid_at.get(size, 0) * (1 + _MEMORY):
            return False
        self._paid_at[size] = now
        return True
