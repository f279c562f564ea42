"""Tests that every selector must pass. Yours joins them through one pytest fixture:

    class TestMySelector(LearningSelectorSuite):
        @pytest.fixture
        def selector(self):
            return MySelector()

A selector that does not try to find the best operator joins `SelectorSuite` instead.
"""

import math
import pickle
from collections.abc import Callable, Sequence

import numpy as np

from aos.controller import Controller
from aos.parts import Selector
from aos.randomness import Stream

_AWKWARD_GAINS = [0.0, -1.0, 1.0, math.nan, math.inf, -math.inf, 1e308, -1e308, 5e-324, -5e-324, 1e-300]


def _play(
    controller: Controller[int], steps: int, chances: Sequence[float] = (0.2, 0.3, 0.4, 0.5), scale: float = 1
) -> list[int]:
    """The choices made when operator k gains with `chances[k]`, and otherwise loses a little."""
    choices = []
    for draw, size in np.random.default_rng(0).random((steps, 2)).tolist():
        choices.append(operator := controller.ask())
        controller.tell(operator, scale * (1 + size if draw < chances[operator] else -size / 10))
    return choices


def _controller(selector: Selector, n_operators: int = 4, seed: int = 1) -> Controller[int]:
    return Controller(range(n_operators), selector=selector, seed=seed)


def _require(holds: bool, fault: str) -> None:
    if not holds:
        raise AssertionError(f"the selector {fault}")


class SelectorSuite:
    """The contract with the controller, which itself refuses a choice that is not allowed."""

    def test_a_seed_repeats_the_choices(self, selector: Selector) -> None:
        first, second = (_play(_controller(selector), 200) for _ in range(2))
        _require(first == second, "must draw only from the `rng` that it is given")

    def test_a_pickle_goes_on_as_the_original_does(self, selector: Selector) -> None:
        original = _controller(selector)
        _play(original, 100)
        original.ask()
        restored = pickle.loads(pickle.dumps(original))
        _require(_play(original, 200) == _play(restored, 200), "loses some of its state in a pickle")

    def test_reset_forgets_everything(self, selector: Selector) -> None:
        used, fresh = (Controller(range(4), selector=selector) for _ in range(2))
        _play(used, 200, chances=(1, 0, 0, 0))
        used.reset()
        for controller in (used, fresh):
            controller.adopt_seed(1)
        _require(_play(used, 200) == _play(fresh, 200), "remembers something after `reset`")

    def test_only_allowed_operators_are_chosen(self, selector: Selector) -> None:
        controller = _controller(selector)
        for step in range(300):
            allowed = [k for k in range(4) if (step % 15 + 1) >> k & 1]
            operator = controller.ask(allowed)
            controller.tell(operator, float(operator == 0))

    def test_its_arguments_are_left_unchanged(self, selector: Selector) -> None:
        live = _controller(selector).selector
        allowed, pending, credits = np.ones(4, dtype=bool), np.zeros(4), np.full(4, 0.5)
        for seed in range(10):
            live.update(live.choose(allowed, pending, Stream(seed)), credits, 1.0)
        unchanged = allowed.all() and not pending.any() and (credits == 0.5).all()
        _require(bool(unchanged), "writes to an array that belongs to the controller")

    def test_a_pool_of_one_works(self, selector: Selector) -> None:
        _play(_controller(selector, n_operators=1), 50)

    def test_every_operator_is_tried_while_none_gains(self, selector: Selector) -> None:
        controller, tried = _controller(selector, n_operators=8), set()
        for _ in range(400):
            tried.add(operator := controller.ask())
            controller.tell(operator, 0.0)
        _require(len(tried) == 8, "leaves operators untried although nothing gains")

    def test_one_operator_does_not_fill_a_first_batch(self, selector: Selector) -> None:
        controller = _controller(selector)
        batch = [controller.ask() for _ in range(100)]
        _require(len(set(batch)) == 4, "must count `pending` asks as tries")
        for operator in reversed(batch):
            controller.tell(operator, 1.0)

    def test_operators_come_and_go(self, selector: Selector) -> None:
        controller, chances = _controller(selector), (0.2, 0.2, 0.2, 0.2, 0.9)
        _play(controller, 100, chances)
        controller.remove(1)
        controller.add(4)
        _require(4 in _play(controller, 1_000, chances), "never tries an operator that was added")

    def test_extreme_gains_and_costs_are_survived(self, selector: Selector) -> None:
        controller, rng = _controller(selector), np.random.default_rng(0)
        for gain, cost in zip(rng.choice(_AWKWARD_GAINS, 500), rng.choice([1e-9, 1, 1e9], 500), strict=True):
            controller.tell(controller.ask(), gain, cost=cost)


class LearningSelectorSuite(SelectorSuite):
    """The contract, and what any selector that learns should do at the least."""

    def _require_lead(self, play: Callable[[int], list[int]], best: int, fault: str) -> None:
        choices = [choice for seed in range(3) for choice in play(seed)[-500:]]
        _require(choices.count(best) > 0.4 * len(choices), fault)

    def test_the_best_operator_is_found_at_any_scale(self, selector: Selector) -> None:
        for scale in (1, 1e-100, 1e100):

            def play(seed: int, scale: float = scale) -> list[int]:
                return _play(_controller(selector, seed=seed), 1_000, (0.1, 0.1, 0.8, 0.1), scale)

            self._require_lead(play, 2, f"does not favour the best operator when gains are near {scale:g}")

    def test_a_change_of_best_operator_is_followed(self, selector: Selector) -> None:
        def play(seed: int) -> list[int]:
            controller = _controller(selector, seed=seed)
            _play(controller, 300, (0.8, 0.1, 0.1, 0.1))
            return _play(controller, 2_000, (0.0, 0.1, 0.1, 0.8))

        self._require_lead(play, 3, "stays with an operator that has stopped paying")

    def test_of_equal_gains_the_cheapest_is_favoured(self, selector: Selector) -> None:
        def play(seed: int) -> list[int]:
            controller, choices = _controller(selector, seed=seed), []
            for gain in np.random.default_rng(seed).uniform(1, 2, 1_000).tolist():
                choices.append(operator := controller.ask())
                controller.tell(operator, gain * (operator > 0), cost=1 if operator == 1 else 100)
            return choices

        self._require_lead(play, 1, "takes no account of cost")
