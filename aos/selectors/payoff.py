"""The default selector: an optimistic estimate of each operator's reward for its work."""

import math
from dataclasses import dataclass

import numpy as np

from aos.compiled import inner_kernel, kernel
from aos.compiled.index_checks import check_index, check_length
from aos.parts import Floats, Mask, carry_over
from aos.randomness import State, Stream
from aos.selectors.choice import highest
from aos.selectors.reward_scaling import (
    N_RECENT_LOSSES,
    OUT_OF_SCALE,
    above_baseline,
    doubt,
    has_improved,
    nearness,
    new_range,
    new_unit,
    over_cheapest,
    to_reward,
    undoes_a_loss,
    unit_jumps,
    widen,
)

_DISCOUNT = 0.99
"""Each success of any operator multiplies every operator's sums by this."""
_ORDINARY_POOL = 20
"""A larger pool forgets more slowly and resets more seldom, or trying all again would take all its time."""
_DISPERSION_DISCOUNT = 0.9
"""Each success multiplies the two sums behind the dispersion by this, so it reflects about ten successes."""
_MIN_DISPERSION = 1e-12
"""Rewards that never vary would make the dispersion 0, and one failure would then shut an operator out."""
_MAX_BOOST = 10.0
"""An expensive operator's dispersion is multiplied by at most this."""
_MIN_PROMISE = 0.15
"""An operator with no successes and no near misses keeps this much promise, so it is still tried."""
_SUCCESSES_TO_TRUST = 5.0
"""About this many successes take an operator's trust halfway from its promise to 1."""
_UNDOING_PENALTY = 8.0
"""An operator's rewards are halved when they are this many times those that only undid a loss."""
_FALL_TO_DETECT = 2.0
"""The change test looks for a fall in an operator's reward of this many standard deviations."""
_RESET_THRESHOLD = 5.0
"""The sums start again when the log-likelihood ratio in favour of such a fall exceeds this."""
_NEAR_KEPT_AT_RESET = 0.5
"""Such a reset keeps this part of the sums behind the promise."""
_LARGE_STEP_SHARE = 0.25
"""An operator whose last gain or loss was far above the unit is owed this part of an equal share of work."""
_MAX_EQUAL_SHARE = 0.5
"""Until some gain is positive, up to this part of all work is split equally among the operators."""

# Rows of `arms`, which has a column for each operator so that a choice runs on vector instructions.
# First come the sums: R, U and W, the change test's, and the near misses with the work that they took.
_REWARD, _UNDONE, _WORK, _FALL_EVIDENCE, _NEAR, _NEAR_WORK = range(6)
_LAST_WORK, _LAST_SIZE, _BOOST, _SCORE, _N_LOSSES, _RECENT_LOSSES = range(6, 12)
_N_ROWS = _RECENT_LOSSES + N_RECENT_LOSSES
# Places in `shared`. The dispersion is the first over the second.
_SQUARED_ERRORS, _ALL_REWARD, _LATEST_WORK, _ALL_NEAR, _ALL_NEAR_WORK, _UNIT, _RANGE = range(7)


@dataclass
class Payoff:
    """Choose the operator with the highest optimistic estimate of reward per unit of work.

    This is the default selector of a `Controller` without an angle. It is an upper-confidence-bound rule
    (Auer et al., 2002) of our own, and it has no parameters. An operator scores high if it has gained much
    for its work, or if it has done so little work that it still might. Each `ask` returns the allowed
    operator with the highest score:

    ```text
    score = (t·(R + √(bφR)) + p·bφ) / W
    ```

    - `R` is the sum of the operator's rewards. A success is a try with a positive gain, and its reward is
      that gain divided by the *unit*, which is the size of an ordinary recent success in the whole pool. Any
      other try has the reward 0.
    - `W` is the sum of the operator's work, which is the `cost` given to `tell`. An ask that has not been
      told yet counts as much work as the operator's last try.
    - `φ` is the dispersion of the whole pool's recent rewards: their variance divided by their mean. So
      `√(φR)` is the standard error of `R`. If successes are rare, adding `φ` is like crediting one more.
    - `b` is a boost from 1 to 10 for expensive operators, whose large steps may pay only later. It is the
      square root of the work of the operator's last try, divided by that of the cheapest operator's.
    - `p` is the operator's promise, from 0.15 to 1. It rises with the square root of the operator's rate of
      successes and near misses, and is 1 from the pool's rate upwards. A near miss is a loss about as large
      as an ordinary success. Steps that are far too small or far too large have none.
    - `t = (R + 5p·bφ) / (R + 5bφ)` is the trust in `R`. It rises from `p` to 1 as successes come in.

    An operator with `W = 0` goes first, and ties are broken at random.

    Attributes
    ----------
    resets : int
        How often the change test has made the sums start again.

    Notes
    -----
    **Undoing.** A success that equals one of the operator's last 48 losses has probably just undone it. Its
    reward goes to a separate sum `U`, and the score uses `R² / (R + 8U)` in place of `R`. Gains of up to 3
    times the pool's smallest recent loss are exempt, because small whole numbers are often equal by chance.

    **Forgetting.** Each success that adds to any `R` multiplies all sums by 0.99. A cumulative-sum test
    (Page, 1954) also compares each operator's rewards with what its `R / W` predicts. When they have fallen
    far short, every `R`, `U` and `W` starts again from 0, and the sums behind `p` are halved. A pool of
    K > 20 operators forgets K/20 times as slowly, and needs (K/20)² times the odds for such a reset.

    **Scale.** The first success sets the unit. A later one within a factor of e leaves it alone, and any
    other moves its logarithm by 5.5% of the excess. So it follows the gains as they shrink or grow. It jumps
    down if every operator's last gain or loss is 300 times smaller, and up to a success that is 300 times
    larger and usual for its operator. All sums then start again. A reward is at most 30, or 5 times the try's
    work over the cheapest operator's if that is more.

    **Large steps.** An operator whose last gain or loss was more than 300 units goes first while it has less
    than a quarter of an equal share of the recent work. So tiny successes cannot crowd out its rare large
    ones.

    **Before any gain is positive,** gains are measured from a baseline below them all, so the highest is
    favoured. That suits rewards that are always negative, such as −100 to −95. But gains such as −5 to −0.01
    are probably the losses of a search that has not succeeded yet. So the closer the highest comes to 0, the
    more of the work is split equally, up to half.

    References
    ----------
    Auer, Cesa-Bianchi and Fischer (2002); Page (1954).

    Examples
    --------
    A rebuild gains three times as much as a swap, but takes ten times the work.

    >>> from aos import Controller, Payoff
    >>> gain, work = {"swap": 1.0, "rebuild": 3.0}, {"swap": 1, "rebuild": 10}
    >>> controller = Controller(["swap", "rebuild"], selector=Payoff(), seed=1)
    >>> for _ in range(100):
    ...     move = controller.ask()
    ...     controller.tell(move, gain[move], cost=work[move])
    >>> controller.summary()["calls"].to_dict()
    {'swap': 99, 'rebuild': 1}
    """

    takes_raw_gains = True

    def reset(self, n_operators: int) -> None:
        # One array for each operator's memory and one for the rest: each argument of a kernel takes time.
        self._arms = np.zeros((_N_ROWS, n_operators))
        self._shared = np.concatenate([np.zeros(_UNIT), new_unit(), new_range()])
        self._shared[:_ALL_NEAR] = 1.0
        self.resets = 0

    def resize(self, origins: list[int | None]) -> None:
        self._arms = carry_over(self._arms.T, origins).T.copy()
        self._shared[[_ALL_NEAR, _ALL_NEAR_WORK]] = self._arms[[_NEAR, _NEAR_WORK]].sum(axis=1)

    def choose(self, allowed: Mask, pending: Floats, rng: Stream) -> int:
        return _choose(self._arms, self._shared, allowed, pending, rng.state)

    def update(self, index: int, credits: Floats, cost: float) -> None:
        if _learn(self._arms, self._shared, index, credits, cost):
            self.resets += 1


@kernel
def _choose(arms: Floats, shared: Floats, allowed: Mask, pending: Floats, state: State) -> int:
    scores, latest_work = arms[_SCORE], shared[_LATEST_WORK]
    check_length(pending, scores)
    # Among losses a small-step operator looks best, though it may never succeed. So each is owed some work.
    owed, equal_share = 0.0, _MAX_EQUAL_SHARE * doubt(shared[_RANGE:])
    if equal_share:
        for k in range(len(scores)):
            owed += equal_share * _charged_work(arms, k, latest_work, pending[k]) / len(scores)
    large_step = OUT_OF_SCALE * math.exp(shared[_UNIT])
    owed_to_large = _LARGE_STEP_SHARE * shared[_ALL_NEAR_WORK] / len(scores)
    dispersion, work_per_near = _dispersion(shared), shared[_ALL_NEAR_WORK] / shared[_ALL_NEAR]
    for k in range(len(scores)):
        work = _charged_work(arms, k, latest_work, pending[k])
        score = _optimistic_reward(arms, k, dispersion, work_per_near) / work
        # `&` and `|` do not branch, which keeps this loop on vector instructions.
        is_owed = (arms[_LAST_SIZE, k] > large_step) & (arms[_NEAR_WORK, k] < owed_to_large)
        scores[k] = math.inf if (is_owed & (pending[k] == 0)) | (work <= owed) else score
    return highest(scores, allowed, state)


@inner_kernel
def _optimistic_reward(arms: Floats, k: int, dispersion: float, work_per_near: float) -> float:
    """The numerator of the score."""
    reward, boosted = arms[_REWARD, k], dispersion * max(1.0, arms[_BOOST, k])
    reward *= reward / (reward + _UNDOING_PENALTY * arms[_UNDONE, k] + 1e-300)  # never 0 / 0
    # The operator is granted one more near miss. The rate is NaN, and counts as 1, while nothing is known.
    relative_rate = (arms[_NEAR, k] + 1) * work_per_near / arms[_NEAR_WORK, k]
    promise = _MIN_PROMISE + (1 - _MIN_PROMISE) * math.sqrt(relative_rate if relative_rate < 1 else 1.0)
    trust = (reward + promise * _SUCCESSES_TO_TRUST * boosted) / (reward + _SUCCESSES_TO_TRUST * boosted)
    return trust * (reward + math.sqrt(boosted * reward)) + promise * boosted


@inner_kernel
def _dispersion(shared: Floats) -> float:
    return max(shared[_SQUARED_ERRORS] / shared[_ALL_REWARD], _MIN_DISPERSION)


@inner_kernel
def _charged_work(arms: Floats, k: int, latest_work: float, pending: float) -> float:
    """W, with the pending asks. Those of an untried operator count as much as the latest try of any."""
    return arms[_WORK, k] + pending * (arms[_LAST_WORK, k] if arms[_LAST_WORK, k] else latest_work)


@kernel
def _learn(arms: Floats, shared: Floats, index: int, credits: Floats, work: float) -> bool:
    """Take in one try. True if the operator's reward has fallen, and the sums were reset."""
    check_index(index, arms[_REWARD])
    check_index(index, credits)
    gain, relative_work = credits[index], over_cheapest(work, arms[_LAST_WORK])
    if not has_improved(shared[_RANGE:]):
        gain = _before_any_improvement(arms, shared, gain)
    if unit_jumps(shared[_UNIT:], gain, index, arms[_LAST_SIZE]):
        _forget(arms, shared, 0.0)
    reward, undone, near = _assign_credit(arms, shared, index, gain, relative_work)

    evidence = (
        _compare_with_prediction(arms[:, index], shared, reward, work) if arms[_WORK, index] > 0 else 0.0
    )
    has_fallen = evidence > _RESET_THRESHOLD and evidence > _RESET_THRESHOLD + 2 * math.log(_oversize(arms))
    if has_fallen:
        _forget(arms, shared, _NEAR_KEPT_AT_RESET)
    elif reward > 0:
        _discount(arms, shared)
    arms[_REWARD, index] += reward
    arms[_UNDONE, index] += undone
    arms[_WORK, index] += work
    arms[_NEAR, index] += near
    arms[_NEAR_WORK, index] += work
    shared[_ALL_NEAR] += near
    shared[_ALL_NEAR_WORK] += work
    arms[_BOOST, index] = min(math.sqrt(relative_work), _MAX_BOOST)
    arms[_LAST_WORK, index] = shared[_LATEST_WORK] = work
    return has_fallen


@inner_kernel
def _assign_credit(
    arms: Floats, shared: Floats, index: int, gain: float, relative_work: float
) -> tuple[float, float, float]:
    """What a try adds to R, to U and to the near misses. A success counts as up to one near miss."""
    if gain > 0:
        reward = to_reward(shared[_UNIT:], gain, relative_work)
        if undoes_a_loss(arms[_RECENT_LOSSES:], index, gain):
            return 0.0, reward, 0.0
        return reward, 0.0, min(reward, 1.0)
    if gain < 0:
        arms[_RECENT_LOSSES + int(arms[_N_LOSSES, index]) % N_RECENT_LOSSES, index] = -gain
        arms[_N_LOSSES, index] += 1
        return 0.0, 0.0, nearness(shared[_UNIT:], -gain)
    return 0.0, 0.0, 0.0


@inner_kernel
def _compare_with_prediction(arm: Floats, shared: Floats, reward: float, work: float) -> float:
    """Update the change test and the dispersion by a reward's error. Returns the evidence of a fall."""
    # The two limits guard against sums that faded to nothing while the operator was not allowed.
    predicted = min(work / arm[_WORK], 1e100) * arm[_REWARD]
    if predicted > 1e-100:
        deviation = math.sqrt(_dispersion(shared) * predicted)
        fall = min(_FALL_TO_DETECT, predicted / deviation)  # no reward falls below 0
        log_likelihood_ratio = fall * ((predicted - reward) / deviation - fall / 2)
        arm[_FALL_EVIDENCE] = max(0.0, arm[_FALL_EVIDENCE] + log_likelihood_ratio)
    if reward > 0:
        shared[_SQUARED_ERRORS] *= _DISPERSION_DISCOUNT
        shared[_ALL_REWARD] = _DISPERSION_DISCOUNT * shared[_ALL_REWARD] + reward
    # An error counts for less if the prediction rests on little work.
    shared[_SQUARED_ERRORS] += (reward - predicted) ** 2 * arm[_WORK] / (arm[_WORK] + work)
    return arm[_FALL_EVIDENCE]


@inner_kernel
def _before_any_improvement(arms: Floats, shared: Floats, gain: float) -> float:
    """The gain above the baseline, or the first positive gain as it is.

    When the baseline moves or ends, the rewards that were measured from it are forgotten.
    """
    if widen(shared[_RANGE:], gain) or gain > 0:
        for k in range(arms.shape[1]):
            arms[_REWARD, k] = arms[_FALL_EVIDENCE, k] = arms[_LAST_SIZE, k] = 0.0
            if gain <= 0:  # at the first success, the work that failed before it still counts
                arms[_WORK, k] = 0.0
        _discount_near(arms, shared, 0.0)
        shared[_SQUARED_ERRORS], shared[_ALL_REWARD], shared[_UNIT] = 1.0, 1.0, math.nan
    return gain if gain > 0 else above_baseline(shared[_RANGE:], gain)


@inner_kernel
def _oversize(arms: Floats) -> float:
    return max(arms.shape[1] / _ORDINARY_POOL, 1.0)


@inner_kernel
def _discount(arms: Floats, shared: Floats) -> None:
    kept = 1 - (1 - _DISCOUNT) / _oversize(arms)
    for row in range(_REWARD, _WORK + 1):
        for k in range(arms.shape[1]):
            arms[row, k] *= kept
    _discount_near(arms, shared, kept)


@inner_kernel
def _forget(arms: Floats, shared: Floats, near_kept: float) -> None:
    for k in range(arms.shape[1]):
        arms[_REWARD, k] = arms[_UNDONE, k] = arms[_WORK, k] = arms[_FALL_EVIDENCE, k] = 0.0
    _discount_near(arms, shared, near_kept)


@inner_kernel
def _discount_near(arms: Floats, shared: Floats, kept: float) -> None:
    for row in range(_NEAR, _NEAR_WORK + 1):
        for k in range(arms.shape[1]):
            arms[row, k] *= kept
    shared[_ALL_NEAR] *= kept
    shared[_ALL_NEAR_WORK] *= kept
