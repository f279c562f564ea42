"""A gain for a pool of whole searches, such as that of `minimize`."""

import math
from dataclasses import dataclass, field
from typing import Any

from ea.feasibility import INFEASIBLE
from ea.parts import Brood
from ea.population import Population

_DOUBLING_EVALUATIONS = 3.0
"""An operator without a state of its own is charged twice as much after this many fruitless evaluations."""
_MOST_DOUBLINGS = 10.0
"""Its charge stops at 1,024, so that it is still tried now and then."""
_PATIENCE_PER_GENE = 100.0
"""A whole search is charged twice as much after this many fruitless evaluations for each coordinate."""
_LATENESS_POWER = 4.0
"""In choosing the leader, an improvement counts 2⁴ times as much when the run is twice as old."""
_LEAST_SHARE = 1 / 4
"""Below this part of an equal share of the evaluations, a whole search is starved."""
_STARVATION_POWER = 8
"""A starved search's charge is multiplied by its part of the least share, raised to this power."""
_LOWEST_DISCOUNT = 1e-3
"""That factor stops here, because the controller needs a charge above 0."""


@dataclass(slots=True)
class _Account:
    operator: Any
    learns: bool
    evaluations: int = 0
    since_milestone: int = 0
    rewarded_at: dict[int, int] = field(default_factory=dict)
    """The run's evaluations when each size of improvement last rewarded it."""


class Milestones:
    """Rewards an operator for each new size of improvement, and charges it more while it finds none.

    This is the gain of `minimize`, whose operators are whole searches. It does not choose by itself. It tells
    the controller a reward and an amount of work for each brood, and the selector, `Payoff`, favours the
    operator with the most reward for its work.

    **The reward.** The size of an improvement is its power of two: lowering the best cost by 5 or by 7 is the
    same size, and by 3 a smaller one. A brood is a *milestone*, and earns 1, if it lowers the best cost by a
    size that is new to its operator: at evaluation n, one that has not rewarded it since evaluation n/2. Any
    other brood earns 0. A search
    that converges passes through size after size, and is rewarded for each. One that creeps repeats the same
    size, and is rewarded ever more seldom.

    **The work.** When nothing earns a reward, the selector shares out the work. So an operator that is
    charged more for each evaluation gets fewer of them. The charge depends on d, the operator's evaluations
    since its last milestone:

    | Operator | Charge for an evaluation | Why |
    |---|---|---|
    | One that keeps no state (it has no `learn` method) | 2^(d/3), up to 1,024 | It will do no better later |
    | A whole search (it has `learn`) | 1 + d / (100 × coordinates) | It may be on its way to something |
    | The leader | 1 | It is the likeliest to find the next new best |

    The leader is the whole search that made the milestone with the highest improvement × (the run's
    evaluations at the time)⁴. A late improvement counts for more because it is harder to find, but one that
    only polishes another search's point is too small to take the lead.

    **No search is starved.** A whole search earns nothing until it passes the best, which may take long. So
    each is due a quarter of an equal share of the evaluations: a twelfth, if there are three. While it has
    had only a part s of what is due, its charge is multiplied by s⁸, and it is soon chosen again.

    An operator that reports its own `work` is charged for that, in place of its evaluations, as `BFGS` is.
    The rules are ours.
    """

    def __init__(self) -> None:
        self.reset()

    def reset(self) -> None:
        self._evaluations = self._learners = 0
        self._accounts: dict[int, _Account] = {}
        self._leader: _Account | None = None
        self._lead = -math.inf

    def before(self, population: Population, brood: Brood) -> tuple[float, Brood]:
        return population.best_cost, brood

    def after(self, population: Population, noted: tuple[float, Brood]) -> tuple[float, float]:
        best_before, brood = noted
        children, key = len(brood.costs), id(brood.operator)
        account = self._accounts.get(key) or self._open(brood.operator)
        account.evaluations += children
        self._evaluations += children
        is_milestone = population.best_cost < best_before and self._claim(
            account, best_before - population.best_cost, _may_lead(population, best_before)
        )
        account.since_milestone = 0 if is_milestone else account.since_milestone + children
        brood.work = self._charge(account, population.best_row.size) * (
            children if brood.work is None else brood.work
        )
        return float(is_milestone), 0.0

    def _open(self, operator: Any) -> _Account:
        self._accounts[id(operator)] = account = _Account(operator, hasattr(operator, "learn"))
        self._learners += account.learns
        return account

    def _charge(self, account: _Account, genes: int) -> float:
        if not account.learns:
            return 2 ** min(account.since_milestone / _DOUBLING_EVALUATIONS, _MOST_DOUBLINGS)
        charge = (
            1.0 if account is self._leader else 1 + account.since_milestone / (_PATIENCE_PER_GENE * genes)
        )
        share = account.evaluations * self._learners / (_LEAST_SHARE * self._evaluations)
        return charge if share >= 1 else charge * max(share**_STARVATION_POWER, _LOWEST_DISCOUNT)

    def _claim(self, account: _Account, improvement: float, may_lead: bool) -> bool:
        size, now = math.frexp(improvement)[1], self._evaluations
        if now < account.rewarded_at.get(size, 0) * 2:
            return False
        account.rewarded_at[size] = now
        lead = math.log(improvement) + _LATENESS_POWER * math.log(now)
        if account.learns and may_lead and self._lead < lead < math.inf:
            self._leader, self._lead = account, lead
        return True

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__.update(state)
        self._accounts = {id(account.operator): account for account in self._accounts.values()}


def _may_lead(population: Population, best_before: float) -> bool:
    """An improvement on an infeasible best is so large that no later one would take the lead from it."""
    return best_before < INFEASIBLE or not getattr(population.problem, "is_constrained", False)
