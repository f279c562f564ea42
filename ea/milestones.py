"""A gain for a pool of whole searches, which a stream of tiny records cannot game. The rules are ours."""

import math
from dataclasses import dataclass, field
from typing import Any

from ea.parts import Brood
from ea.population import Population

_DOUBLING_EVALUATIONS = 3.0
_MAX_DOUBLINGS = 10.0
_PATIENCE_PER_GENE = 100.0
_LATENESS = 4.0
_FLOOR = 1 / 4


@dataclass(slots=True)
class Earnings:
    operator: Any
    learns: bool
    evaluations: int = 0
    dry: int = 0
    """Its evaluations since its last milestone."""
    paid_at: dict[int, int] = field(default_factory=dict)
    """When each size of record last paid it."""


class Milestones:
    """1 for a record of a new size, otherwise 0; and a rising cost for an operator that has run dry.

    A record's size is the power of two by which it lowers the best cost. Each size pays an operator once,
    and again only when the run has doubled in length. A search that converges passes through size after
    size, so it is paid for each digit that it gains. One that creeps repeats itself, and is paid ever less.

    When nothing pays, a selector shares the cost among the operators. So an evaluation's price depends on d,
    the operator's evaluations since its last milestone:

    - 2^(d/3), up to 1,024, for an operator that cannot `learn`: it will do no better next time.
    - 1 + d/(100·genes) for one that can: it may be on its way to something.
    - 1 for the leader: the learner whose milestone has the highest improvement × evaluations⁴. A late record
      is harder to set, and one that only polishes another's is too small to take the lead.

    A learner earns nothing until it passes the best, so a rival that creeps could starve it. Below a quarter
    of an equal share among the learners, its price falls steeply.
    """

    def __init__(self) -> None:
        self.reset()

    def reset(self) -> None:
        self._evaluations = self._learners = 0
        self._accounts: dict[int, Earnings] = {}
        self._leader: Earnings | None = None
        self._lead = -math.inf

    def before(self, population: Population, brood: Brood) -> tuple[float, Brood]:
        return population.best_cost, brood

    def after(self, population: Population, noted: tuple[float, Brood]) -> tuple[float, float]:
        record, brood = noted
        children, key = len(brood.costs), id(brood.operator)
        account = self._accounts.get(key) or self._open(brood.operator)
        account.evaluations += children
        self._evaluations += children
        paid = population.best_cost < record and self._claim(account, record - population.best_cost)
        account.dry = 0 if paid else account.dry + children
        brood.work = self._price(account, population.best_row.size) * (
            children if brood.work is None else brood.work
        )
        return float(paid), 0.0

    def _open(self, operator: Any) -> Earnings:
        self._accounts[id(operator)] = account = Earnings(operator, hasattr(operator, "learn"))
        self._learners += account.learns
        return account

    def _price(self, account: Earnings, genes: int) -> float:
        if not account.learns:
            return 2 ** min(account.dry / _DOUBLING_EVALUATIONS, _MAX_DOUBLINGS)
        price = 1.0 if account is self._leader else 1 + account.dry / (_PATIENCE_PER_GENE * genes)
        fed = account.evaluations * self._learners / (_FLOOR * self._evaluations)
        return price if fed >= 1 else price * max(fed**8, 1e-3)

    def _claim(self, account: Earnings, improvement: float) -> bool:
        size, now = math.frexp(improvement)[1], self._evaluations
        if now < account.paid_at.get(size, 0) * 2:
            return False
        account.paid_at[size] = now
        lead = math.log(improvement) + _LATENESS * math.log(now)
        if account.learns and self._lead < lead < math.inf:
            self._leader, self._lead = account, lead
        return True

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__.update(state)
        self._accounts = {id(account.operator): account for account in self._accounts.values()}
