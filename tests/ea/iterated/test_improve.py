import functools
import itertools
import math
import os
import signal
import subprocess
import sys
import threading
import time
import tracemalloc

import numpy as np
import pytest

from analysis.report import write_improvement_page
from aos import ProbabilityMatching, Uniform
from ea import improve
from ea.iterated import interface

POINTS = np.random.default_rng(3).random((8, 2))
START = list(range(8))


def length(tour):
    return sum(math.dist(POINTS[a], POINTS[b]) for a, b in zip(tour, tour[1:] + tour[:1], strict=True))


SHORTEST = min(length([0, *rest]) for rest in itertools.permutations(range(1, 8)))


def swap(tour, rng):
    tour, (a, b) = list(tour), rng.integers(len(tour), size=2)
    tour[a], tour[b] = tour[b], tour[a]
    return tour


def scramble(tour, rng, intensity):
    assert 0 < intensity <= 1
    for _ in range(1 + int(4 * intensity)):
        tour = swap(tour, rng)
    return tour


def best_reversal(tour, rng):
    ends = itertools.combinations(range(len(tour) + 1), 2)
    return min((tour[:a] + tour[a:b][::-1] + tour[b:] for a, b in ends), key=length)


def step(x, rng):
    return x + rng.normal()


POOLS = pytest.mark.parametrize("searches", [[], [best_reversal, scramble]], ids=["alone", "with descent"])


@POOLS
@pytest.mark.parametrize("selector", [None, Uniform(), ProbabilityMatching()])
def test_it_finds_the_shortest_tour(searches, selector):
    result = improve(START, length, [swap, scramble], searches, budget=1500, seed=1, selector=selector)
    assert result.fun == pytest.approx(SHORTEST)
    assert length(result.x) == result.fun
    assert list(range(8)) == START


@POOLS
@pytest.mark.parametrize("budget", [1, 2, 7, 23, 100, 101, 102])
def test_the_budget_is_the_objectives_calls_and_the_best_is_the_lowest_of_them(searches, budget):
    seen = []
    result = improve(
        START, lambda tour: seen.append(length(tour)) or seen[-1], [swap, scramble], searches, budget=budget
    )
    assert len(seen) == result.nfev == budget == result.operators["calls"].sum() + 1
    assert result.fun == min(seen)
    assert list(result.trace["best"]) == list(np.minimum.accumulate(seen)[1:])


@POOLS
def test_a_seed_repeats_exactly_whatever_the_clock_does(searches):
    first, again, other = (
        improve(START, length, [swap, scramble], searches, budget=300, seed=seed, time_limit=limit)
        for seed, limit in ((1, None), (1, 600), (2, None))
    )
    assert first.trace.equals(again.trace) and first.operators.equals(again.operators)
    assert not first.trace.equals(other.trace)


def test_maximising_mirrors_minimising():
    low = improve(START, length, [swap], [best_reversal], budget=200, seed=1)
    high = improve(
        START, lambda tour: -length(tour), [swap], [best_reversal], budget=200, seed=1, maximize=True
    )
    assert (high.x, high.fun) == (low.x, -low.fun)
    assert list(high.trace["best"]) == list(-low.trace["best"])


def test_the_rules_that_stop_it():
    def run(**limits):
        return improve(0, lambda x: min(x, 50), [lambda x, rng: x + 1], budget=1000, maximize=True, **limits)

    assert (run(target=10).nfev, run(target=10).message) == (11, "the target was reached")
    assert run(patience=5).nfev == 56
    assert run(callback=lambda progress: progress.x == progress.fun == progress.nfev - 1 == 7).fun == 7
    assert run().message == "the budget was spent"


def test_the_time_limit_ends_a_descent_that_would_never_end():
    result = improve(0, lambda x: x, [lambda x, rng: x + 1], [lambda x, rng: x - 1], time_limit=0.05, seed=1)
    assert result.message == "the time limit was reached" and result.fun < 0


def test_the_table_says_what_each_move_earned():
    def down(x, rng):
        return x - 2

    def up(x, rng):
        return x + 1000

    down.work = 3
    table = improve(0, lambda x: x, [down, up], budget=101, seed=1, selector=Uniform()).operators
    downs, ups = table["calls"]
    assert 101 <= 1 + 3 * downs + ups < 104
    assert list(table["successes"]) == [downs, 0] and list(table["gain"]) == [2 * downs, 0]
    assert table["share"]["down"] == pytest.approx(3 * downs / (3 * downs + ups))


def test_of_two_equal_moves_the_one_that_states_less_work_is_called_more():
    cheap, expensive = functools.partial(step), functools.partial(step)
    expensive.work = 30
    calls = improve(50.0, abs, [cheap, expensive], budget=5000, seed=1).operators["calls"]
    assert calls["step"] > 5 * calls["step #2"]


def test_work_may_depend_on_the_intensity():
    given = []

    def ruin(x, rng, intensity):
        given.append(intensity)
        return x + rng.normal()

    ruin.work = lambda intensity: 10 * intensity
    table = improve(0.0, abs, [ruin, step], budget=200, seed=1).operators
    assert table["share"]["ruin"] == pytest.approx(
        10 * sum(given) / (10 * sum(given) + table["calls"]["step"])
    )


def test_a_move_that_waits_for_another_process_is_charged_its_waiting():
    def remote(x, rng):
        time.sleep(0.002)
        return step(x, rng)

    table = improve(50.0, abs, [step, remote], time_limit=0.3, seed=1, selector=Uniform()).operators
    assert table["share"]["remote"] > 0.8


def test_a_partial_that_fixes_the_intensity_keeps_it():
    given = set()

    def ruin(x, rng, intensity):
        given.add(intensity)
        return step(x, rng)

    improve(0.0, abs, [functools.partial(ruin, intensity=0.5)], budget=20)
    assert given == {0.5}


def test_an_expensive_move_never_gets_its_higher_intensities():
    given = {"slow": set(), "quick": set()}

    def slow(x, rng, intensity):
        given["slow"].add(intensity)
        ends = time.thread_time() + 0.01
        while time.thread_time() < ends:
            pass
        return x + 1

    def quick(x, rng, intensity):
        given["quick"].add(intensity)
        return x + 1

    improve(0, abs, [slow, quick], [lambda x, rng: x], time_limit=0.5, seed=1)
    assert given == {"slow": {0.03}, "quick": {0.03, 0.25, 0.9}}


def test_the_intensity_follows_a_continuous_search_down_to_small_steps():
    def nudge(x, rng, intensity):
        return x + rng.normal(0, intensity, 5)

    assert improve(np.full(5, 20.0), lambda x: x @ x, [nudge], budget=5000, seed=1).fun < 1e-4


def test_a_cheap_shallow_search_does_not_keep_out_the_one_that_is_needed():
    """A state is a level and some dirt. Only the deep search reveals that a kick went down."""

    def kick(state, rng):
        return state[0] - rng.random(), 100.0 + rng.random()

    def shallow(state, rng):
        return state[0], min(state[1], 50.0)

    def deep(state, rng):
        return state[0], 0.0

    deep.work = 20
    found = [
        improve((0.0, 0.0), sum, [kick], [shallow, deep], budget=6000, seed=seed).fun for seed in range(5)
    ]
    assert max(found) < -50  # a kick gains 0.5, and a whole descent takes 42 of the budget


@pytest.mark.parametrize("distance, is_favoured", [(None, False), (lambda a, b: abs(a - b), True)])
def test_with_a_distance_a_move_earns_by_crossing_a_plateau(distance, is_favoured):
    moves = [step, lambda x, rng: x]
    calls = improve(0.0, lambda x: 1, moves, budget=1000, seed=1, distance=distance).operators["calls"]
    assert (calls["step"] > 900) == is_favoured


def test_a_gain_of_one_counts_among_huge_whole_numbers():
    result = improve(10**15, int, [lambda x, rng: x - 1], budget=50, seed=1)
    assert result.operators["successes"].sum() == 49


def test_a_change_by_rounding_alone_earns_nothing():
    def resum(x, rng):
        return math.nextafter(x, 0)

    assert improve(1.0, abs, [resum], [resum], budget=100, seed=1).operators["successes"].sum() == 0


def test_the_share_of_worse_candidates_that_are_accepted_follows_its_schedule_at_any_scale():
    for scale in (1e-200, 1.0, 1e200):
        trace = improve(
            0.0, lambda x: x, [lambda x, rng, s=scale: x + s * rng.exponential()], budget=20_000, seed=1
        ).trace
        accepted = (trace["cost"] == trace["current"]).to_numpy()
        for start in (1000, 9000):
            expected = 0.3 * (1 - (start + 1000) / 20_000) ** 1.5
            assert accepted[start : start + 2000].mean() == pytest.approx(expected, rel=0.25)


@pytest.mark.parametrize("bad", [math.nan, math.inf, -math.inf, 10**400])
@pytest.mark.parametrize("maximize", [False, True])
@pytest.mark.parametrize("searches", [[], [step]])
def test_values_that_are_not_finite_count_as_worst_even_at_the_start(bad, maximize, searches):
    def objective(x):
        return bad if abs(x) < 2 else (-1 if maximize else 1) * abs(x)

    result = improve(0.0, objective, [step], searches, budget=1000, seed=1, maximize=maximize)
    assert 2 <= abs(result.fun) == abs(result.x) < 2.1
    assert "values were not finite" in result.message


def test_with_no_finite_value_it_returns_the_start():
    result = improve(0.0, lambda x: math.nan, [step], budget=20)
    assert (result.x, result.fun) == (0.0, math.inf)
    assert "20 of 20 values were not finite" in result.message


@pytest.mark.parametrize("wrap", [np.uint8, np.float32, lambda value: np.array([value])])
def test_numpy_values_are_read_and_do_not_wrap_round(wrap):
    result = improve(
        9, lambda x: wrap(abs(x)), [lambda x, rng: x + int(rng.choice([-1, 1]))], budget=200, seed=1
    )
    assert result.fun == 0


def swap_in_place(tour, rng):
    tour[:] = swap(tour, rng)
    return tour


def swap_and_then_copy(tour, rng):
    return list(swap_in_place(tour, rng))


@pytest.mark.parametrize("move", [swap_in_place, swap_and_then_copy])
@pytest.mark.parametrize("is_search", [False, True])
def test_a_move_that_changes_its_input_is_named_and_the_best_is_whole(move, is_search):
    moves = ([swap], [move]) if is_search else ([swap, move], [])
    with pytest.raises(ValueError, match=f"{move.__name__} changed the solution that it was given") as caught:
        improve(list(START), length, *moves, budget=500, seed=1)
    assert length(caught.value.result.x) == caught.value.result.fun


@pytest.mark.parametrize("can_be_pickled", [True, False])
def test_the_best_survives_a_move_that_spoils_it_between_the_checks(can_be_pickled):
    calls = itertools.count(1)

    def sly(solution, rng):
        if next(calls) == 21:
            solution["value"][0] = 99
        return solution | {"value": [solution["value"][0] - 1]}

    start = {"value": [0], "extra": None if can_be_pickled else lambda: 0}
    result = improve(start, lambda solution: solution["value"][0], [sly], budget=22)
    assert result.x["value"] == [result.fun] == [-20]


class Lazy:
    def __init__(self, x, lock=None):
        self.x, self.lock = x, lock

    @functools.cached_property
    def half(self):
        return self.x / 2


@pytest.mark.parametrize("lock", [None, threading.Lock()], ids=["plain", "cannot be copied"])
def test_a_solution_may_cache_values_and_hold_what_cannot_be_copied(lock):
    assert (
        improve(Lazy(8, lock), lambda one: one.x, [lambda one, rng: Lazy(one.half, lock)], budget=4).x.x == 1
    )


def test_the_best_is_made_of_the_users_own_objects():
    jobs = [Lazy(k) for k in (2, 1, 3)]
    best = improve(jobs, lambda order: order[0].x, [swap], budget=50, seed=1).x
    assert best[0] is jobs[1]


@pytest.mark.parametrize("kind", [KeyboardInterrupt, ZeroDivisionError])
def test_an_error_in_the_middle_of_a_descent_keeps_the_best(kind):
    def descend(x, rng):
        if x == -40:
            raise kind
        return x - 1

    with pytest.raises(kind) as caught:
        improve(0, lambda x: x, [lambda x, rng: x + 1], [descend], budget=1000, seed=1)
    assert (caught.value.result.x, caught.value.result.fun) == (-40, -40)


@pytest.mark.parametrize(
    "changes, message",
    [
        ({"budget": None}, "give a time_limit or a budget"),
        ({"perturbations": []}, "perturbations is empty"),
        ({"perturbations": swap}, "perturbations must be a list"),
        ({"local_searches": ["swap"]}, "a move must be a function"),
        ({"perturbations": [lambda tour: tour]}, r"must take \(solution, rng\)"),
        ({"perturbations": [lambda tour, rng: None]}, "returned None"),
        ({"objective": lambda tour: tour}, "must return one number"),
        ({"objective": lambda tour: "3"}, "must return one number"),
        ({"objective": 3}, "objective must be a function"),
        ({"maximize": "no"}, "true or false"),
        ({"jobs": 0}, "jobs must be"),
        ({"time_limit": 0}, "time_limit must be above 0"),
    ],
)
def test_a_mistake_is_named(changes, message):
    arguments = {"start": START, "objective": length, "perturbations": [swap], "budget": 10}
    with pytest.raises(ValueError, match=message):
        improve(**(arguments | changes))


def test_memory_does_not_grow_with_the_run(monkeypatch):
    monkeypatch.setattr(interface, "_TRACE_ROWS", 500)
    monkeypatch.setattr("ea.trace.CHUNK_ROWS", 500)
    held = {}

    def note(progress):
        held[progress.nfev // 10_000] = tracemalloc.get_traced_memory()[0]

    improve(0.0, abs, [step], [step], budget=100, seed=1)
    tracemalloc.start()
    try:
        improve(0.0, abs, [step], [step], budget=39_000, seed=1, callback=note)
    finally:
        tracemalloc.stop()
    assert held[3] - held[0] < 150_000  # 5 bytes for each evaluation


def test_a_race_returns_the_best_of_its_seeds():
    here = os.getpid()

    def move(x, rng):
        return x - (1 if os.getpid() == here else 2)

    result = improve(0, lambda x: x, [move], budget=51, seed=1, jobs=2)
    assert (result.x, result.fun, result.nfev) == (-100, -100, 102)


def test_a_race_ends_when_any_seed_reaches_the_target():
    here = os.getpid()
    result = improve(
        0, lambda x: x, [lambda x, rng: x - (os.getpid() != here)], time_limit=600, target=-5, jobs=2
    )
    assert (result.fun, result.message) == (-5, "the target was reached")


RACE = """
import os, pathlib
from ea import improve

here = os.getpid()
def move(x, rng):
    if x == -5:
        pathlib.Path("started").touch()
    return max(x - (os.getpid() != here), -5)

try:
    improve(0, lambda x: x, [move], time_limit=600, jobs=2)
except KeyboardInterrupt as interrupt:
    print(interrupt.result.fun)
"""


@pytest.mark.skipif(os.name != "posix", reason="it sends a signal to a group of processes")
def test_ctrl_c_keeps_the_best_of_every_process_in_a_race(tmp_path):
    with subprocess.Popen(
        [sys.executable, "-c", RACE], cwd=tmp_path, stdout=subprocess.PIPE, text=True, start_new_session=True
    ) as process:
        while not (tmp_path / "started").exists() and process.poll() is None:
            time.sleep(0.05)
        os.killpg(process.pid, signal.SIGINT)
        assert process.communicate(timeout=60)[0] == "-5.0\n"


@pytest.mark.parametrize("budget", [1, 300])
def test_the_page_shows_the_result_and_keeps_names_as_text(tmp_path, budget):
    odd = functools.partial(swap)
    odd.label = "<b>$x_1$"
    result = improve(START, length, [odd, scramble], [best_reversal], budget=budget, seed=1)
    write_improvement_page(tmp_path / "page.html", result)
    page = (tmp_path / "page.html").read_text("utf-8")
    assert f"The best value is {result.fun:.8g}" in page
    assert "&lt;b&gt;$x_1$" in page and "best_reversal" in page
