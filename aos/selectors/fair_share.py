"""The rule behind each factor of `Factored`."""

from dataclasses import dataclass

from aos.compiled import kernel
from aos.compiled.index_checks import check_index
from aos.parts import Floats, Mask, PerOperator
from aos.randomness import State, Stream
from aos.selectors.choice import roulette
from aos.selectors.reward_scaling import new_unit, to_reward

_PRIOR = 3.0
"""Each level starts as if it had earned so many ordinary rewards at the rate of the whole factor."""
_FORGETTING = 2.0
"""The t-th try multiplies all sums by t / (t + this), so about the last third of a run counts."""
_REWARD, _WORK, _CALLS, _CHANCE = range(4)


@dataclass
class FairShare(PerOperator):
    """Gives each level a share of the work in proportion to a power of its reward for its work.

    A factor's rewards are frequent and noisy, since the other factors vary too. Under that noise `Payoff`
    forgets too soon to leave a poor level alone. Random choice also keeps two factors from moving in step.
    """

    power: int = 6
    takes_raw_gains = True

    def _row_shapes(self) -> dict[str, tuple[int, ...]]:
        return {"_sums": (4,)}

    def reset(self, n_operators: int) -> None:
        super().reset(n_operators)
        self._sums: Floats
        self._unit, self._tries = new_unit(), 0

    def choose(self, allowed: Mask, pending: Floats, rng: Stream) -> int:
        return _choose(self._sums, self.power, allowed, pending, rng.state)

    def update(self, index: int, credits: Floats, cost: float) -> None:
        self._tries += 1
        _learn(self._sums, self._unit, self._tries, index, credits, cost)


@kernel
def _choose(sums: Floats, power: int, allowed: Mask, pending: Floats, state: State) -> int:
    reward, work, untried = 1.0, 0.0, 0
    for k in range(len(sums)):
        reward, work = reward + sums[k, _REWARD], work + sums[k, _WORK]
        sums[k, _CHANCE] = allowed[k] and sums[k, _CALLS] + pending[k] == 0
        untried += sums[k, _CHANCE] > 0
    for k in range(0 if untried else len(sums)):
        if sums[k, _WORK]:
            share = sums[k, _WORK] / work
            rate = (sums[k, _REWARD] + _PRIOR) / (share * reward + _PRIOR)  # over the whole factor's
            sums[k, _CHANCE] = rate**power * sums[k, _CALLS] / share
        else:
            sums[k, _CHANCE] = 1.0
    return roulette(sums[:, _CHANCE], allowed, state)


@kernel
def _learn(sums: Floats, unit: Floats, tries: int, index: int, credits: Floats, work: float) -> None:
    check_index(index, credits)
    kept = tries / (tries + _FORGETTING)
    for k in range(len(sums)):
        for column in range(_CHANCE):
            sums[k, column] *= kept
    sums[index, _REWARD] += to_reward(unit, credits[index], 1.0) if credits[index] > 0 else 0.0
    sums[index, _WORK] += work
    sums[index, _CALLS] += 1.0
