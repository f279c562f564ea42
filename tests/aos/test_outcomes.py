"""What `tell` can say of a candidate, factors, and large pools."""

import copy
import itertools
import random
from collections import Counter

import pytest

from aos import Controller, Factored, Intensity, ProbabilityMatching


def calls_after(outcomes, steps=2000):
    """`outcomes` gives each operator's gain and keywords."""
    controller = Controller(list(outcomes), seed=1)
    for _ in range(steps):
        gain, keywords = outcomes[operator := controller.ask()]
        controller.tell(operator, gain, **keywords)
    return controller.summary()


@pytest.mark.parametrize("accepted", [None, True])
def test_an_operator_that_changes_nothing_is_not_favoured(accepted):
    calls = calls_after(
        {
            "nothing": (0, {"unchanged": True, "accepted": accepted}),
            "loser": (-5, {"accepted": accepted and False}),
        }
    )["calls"]
    assert calls["nothing"] <= calls["loser"] + 1


def test_an_accepted_loss_earns_but_is_no_success():
    table = calls_after({"kept": (-1, {"accepted": True}), "dropped": (-0.1, {"accepted": False})})
    assert table["calls"]["kept"] > 1900 and table["successes"].sum() == 0


@pytest.mark.parametrize("moved, winner", [(4, "better"), (6, "far")])
def test_a_step_that_is_no_better_earns_a_fifth_for_its_distance(moved, winner):
    table = calls_after({"better": (1e-9, {"moved": 1}), "far": (0, {"moved": moved})})
    assert table["calls"].idxmax() == winner


@pytest.mark.parametrize("moved", [-1, float("nan"), float("inf")])
def test_an_impossible_distance_is_refused(moved):
    controller = Controller([0, 1], seed=1)
    asked = controller.ask()
    with pytest.raises(ValueError, match="moved must be"):
        controller.tell(asked, 1.0, moved=moved)
    assert controller.ask() != asked  # the ask is still open


def late_calls(controller, gain, steps):
    late = Counter()
    for step in range(steps):
        controller.tell(operator := controller.ask(), gain(operator))
        late[operator] += step >= 2 * steps // 3
    return late


def test_the_one_paying_operator_in_300_gets_most_calls_and_so_does_its_successor():
    chance, controller = random.Random(0), Controller(range(300), seed=1)
    for best in (150, 7):
        late = late_calls(controller, lambda k, best=best: chance.gauss(1 if k == best else -1, 0.3), 15_000)
        assert late[best] > 0.7 * late.total()


def test_factors_find_a_good_combination_before_each_could_be_tried_often():
    def share_of_the_best_levels(selector, seed):
        chance, pool = random.Random(seed), itertools.product(range(10), repeat=3)
        controller = Controller(pool, selector=selector, seed=seed)
        late = late_calls(controller, lambda one: float(chance.random() < 0.02 * 3 ** one.count(5)), 1500)
        return sum(one.count(5) * count for one, count in late.items()) / 3 / late.total()

    factored, flat = (
        sum(share_of_the_best_levels(one, seed) for seed in range(3)) for one in (Factored(), None)
    )
    assert factored > 1.5 * flat


def test_factors_obey_the_pool_and_what_is_allowed_and_spread_open_asks():
    chance = random.Random(1)
    pool = chance.sample(list(itertools.product("abcd", range(4), "xy")), 15)
    controller = Controller(pool, selector=Factored(), seed=1)
    assert len({controller.ask()[0] for _ in range(4)}) == 4
    for _ in range(300):
        allowed = chance.choice([pool, chance.sample(pool, chance.randint(1, 14))])
        assert (choice := controller.ask(allowed)) in allowed
        controller.tell(choice, chance.gauss(0, 1))


def test_factors_keep_what_they_learnt_when_the_pool_changes_and_in_a_copy():
    controller = Controller([("bad", 1), ("good", 1)], selector=Factored(["destroy", "size"]), seed=1)
    late_calls(controller, lambda one: float(one[0] == "good"), 300)
    controller.add(("bad", 2))
    controller.add(("good", 2))
    controller.remove(("bad", 1))
    twin = copy.copy(controller)
    assert controller.ask() == twin.ask() == ("good", 2)
    totals = controller.summary(by_factor=True)["calls"]
    assert totals["destroy", "good"] == totals["size", "1"] > 250 and totals["size", "2"] == 0


@pytest.mark.parametrize(
    "build, cause",
    [
        (lambda: Controller(["ab", "cd"], selector=Factored()), "tuples of one length"),
        (lambda: Controller([(1, 2)], selector=Factored("abc")), "tuples of 3 parts"),
        (lambda: Controller([1, 2]).summary(by_factor=True), "tuples"),
        (lambda: Factored(selector=ProbabilityMatching()), "raw gains"),
        (lambda: Intensity(start=2), "start"),
    ],
)
def test_what_has_no_factors_is_refused(build, cause):
    with pytest.raises(ValueError, match=cause):
        build()


def test_an_intensity_stays_from_0_to_1_and_comes_back_from_either_end():
    intensity = Intensity(seed=1)
    for unchanged, end in ((True, 1.0), (False, 0.0), (True, 1.0)):
        for _ in range(800):
            assert 0 < intensity.ask() <= 1
            intensity.tell(0.0, accepted=False, unchanged=unchanged)
        assert intensity.level == pytest.approx(end, abs=2e-6)
