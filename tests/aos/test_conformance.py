import random
from functools import partial

import numpy as np
import pytest

import aos
from aos.conformance import LearningSelectorSuite, SelectorSuite


class Greedy:
    """A user's selector, in plain Python."""

    def reset(self, n_operators):
        self.credits = np.zeros(n_operators)

    def choose(self, allowed, pending, rng):
        candidates = np.flatnonzero(allowed)
        if rng.random() < 0.3 or not self.credits.any():
            return rng.choice(candidates)
        return candidates[self.credits[candidates].argmax()]

    def update(self, index, credits, cost):
        self.credits[:] = credits


LEARNERS = [
    aos.Payoff,
    aos.Pursuit,
    aos.Frrmab,
    aos.Thompson,
    aos.ProbabilityMatching,
    partial(aos.ProbabilityMatching, exploration=0.1, warm_up=20),
    aos.DynamicBandit,
    Greedy,
]


class TestLearners(LearningSelectorSuite):
    @pytest.fixture(params=LEARNERS)
    def selector(self, request):
        return request.param()


class TestUniform(SelectorSuite):
    @pytest.fixture
    def selector(self):
        return aos.Uniform()


class GlobalRandomness(Greedy):
    def choose(self, allowed, pending, rng):
        return random.choice(np.flatnonzero(allowed))


class IgnoresAllowed(Greedy):
    def choose(self, allowed, pending, rng):
        return rng.integers(len(allowed))


class IgnoresPending(aos.DynamicBandit):
    def choose(self, allowed, pending, rng):
        return super().choose(allowed, pending * 0, aos.randomness.Stream(1))


class SurvivesReset(Greedy):
    def reset(self, n_operators):
        self.credits = getattr(self, "credits", np.zeros(n_operators))


class ForgetsInPickle(aos.Thompson):
    def __getstate__(self):
        return {name: value * 0 if name == "_arms" else value for name, value in vars(self).items()}


class Scribbles(Greedy):
    def update(self, index, credits, cost):
        credits[index] = 0


class IgnoresCost(aos.Thompson):
    def update(self, index, credits, cost):
        super().update(index, credits, 1.0)


@pytest.mark.parametrize(
    ("selector", "test"),
    [
        (GlobalRandomness(), "test_a_seed_repeats_the_choices"),
        (IgnoresAllowed(), "test_only_allowed_operators_are_chosen"),
        (IgnoresPending(), "test_one_operator_does_not_fill_a_first_batch"),
        (SurvivesReset(), "test_reset_forgets_everything"),
        (ForgetsInPickle(), "test_a_pickle_goes_on_as_the_original_does"),
        (Scribbles(), "test_its_arguments_are_left_unchanged"),
        (IgnoresCost(), "test_of_equal_gains_the_cheapest_is_favoured"),
        (aos.Uniform(), "test_the_best_operator_is_found_at_any_scale"),
        (aos.Uniform(), "test_a_change_of_best_operator_is_followed"),
    ],
)
def test_the_suite_catches_a_faulty_selector(selector, test):
    with pytest.raises((AssertionError, ValueError), match="the selector"):
        getattr(LearningSelectorSuite(), test)(selector)
