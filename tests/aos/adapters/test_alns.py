import subprocess
import sys
import time
from dataclasses import dataclass

import numpy as np
import pytest
from alns import ALNS
from alns.accept import AlwaysAccept, HillClimbing
from alns.stop import MaxIterations, MaxRuntime

from aos import Factored, Guided, LinearIncrease, Track, Uniform
from aos.adapters.alns import AdaptiveScheme


@dataclass
class State:
    value: float

    def objective(self):
        return self.value


def run(scheme, seed=1):
    """Pair (d, r) lowers the objective by d + 2r."""
    alns = ALNS(np.random.default_rng(seed))
    for k in range(2):
        alns.add_destroy_operator(lambda state, rng, k=k: State(state.value - k), f"destroy {k}")
        alns.add_repair_operator(lambda state, rng, k=k: State(state.value - 2 * k), f"repair {k}")
    result = alns.iterate(State(0), scheme, HillClimbing(), MaxIterations(300))
    return result.statistics.objectives.tolist()


def test_each_pair_is_told_its_fall_in_the_objective_and_the_best_is_found():
    run(scheme := AdaptiveScheme(2, 2))
    summary = scheme.controller.summary()
    assert summary["gain_per_cost"].to_dict() == {"0 + 0": 0, "0 + 1": 2, "1 + 0": 1, "1 + 1": 3}
    assert summary["calls"].sum() == 300 and summary["calls"]["1 + 1"] > 250


def test_in_a_large_pool_the_factors_find_the_best_pair_that_is_coupled():
    alns, coupling = ALNS(np.random.default_rng(1)), np.ones((5, 5), bool)
    coupling[4, 1:] = False
    for k in range(5):
        alns.add_destroy_operator(lambda state, rng, k=k: State(state.value - k), f"destroy {k}")
        alns.add_repair_operator(lambda state, rng, k=k: State(state.value - 10 * k), f"repair {k}")
    scheme = AdaptiveScheme.from_alns(alns, coupling)
    objectives = alns.iterate(State(0), scheme, HillClimbing(), MaxIterations(3000)).statistics.objectives
    used = set(-np.diff(objectives))
    assert isinstance(scheme.controller.selector, Factored) and not used & {14, 24, 34, 44}
    assert scheme.summary()["calls"]["repair", "repair 4"] > 2000


def test_an_uncoupled_pair_is_never_used():
    assert -3 not in np.diff(run(AdaptiveScheme(2, 2, [[True, True], [True, False]])))


def test_an_expensive_pair_loses_its_lead():
    run(scheme := AdaptiveScheme(2, 2, costs=[[1, 1], [1, 10]]))
    assert scheme.controller.summary()["calls"].idxmax() == "0 + 1"


def test_seconds_can_be_the_cost(monkeypatch):
    for clock in ("running_time", "thread_time"):
        monkeypatch.setattr(f"aos.outcomes.stopwatch.{clock}", iter(range(0, 10**6, 4)).__next__)
    run(scheme := AdaptiveScheme(2, 2, costs="seconds"))
    assert scheme.controller.summary()["gain_per_cost"]["1 + 1"] == 3 / 4


def search_with(*destroys, seed=1):
    alns = ALNS(np.random.default_rng(seed))
    for destroy in destroys:
        alns.add_destroy_operator(destroy)
    alns.add_repair_operator(lambda state, rng: state, "keep")
    return alns


def down(state, rng):
    return State(state.value - 1)


def up(state, rng):
    return State(state.value + 1)


def stay(state, rng):
    return State(state.value)


@pytest.mark.parametrize("stop, is_timed", [(MaxRuntime(0.2), True), (MaxIterations(60), False)])
def test_by_default_pairs_are_timed_only_under_a_time_limit(stop, is_timed):
    def slow(state, rng):
        time.sleep(0.001)
        return down(state, rng)

    alns = search_with(down, slow)
    scheme = AdaptiveScheme.from_alns(alns, selector=Uniform())
    alns.iterate(State(0), scheme, HillClimbing(), stop)
    assert (scheme.summary()["cost_share"]["destroy", "slow"] > 0.75) == is_timed


def test_from_alns_gives_names_and_totals_for_each_factor():
    alns = search_with(down, up)
    alns.iterate(State(0), scheme := AdaptiveScheme.from_alns(alns), HillClimbing(), MaxIterations(100))
    assert list(scheme.controller.summary().index) == ["down + keep", "up + keep"]
    calls = scheme.summary()["calls"]
    assert list(calls.index) == [("destroy", "down"), ("destroy", "up"), ("repair", "keep")]
    assert calls["destroy"].sum() == calls["repair", "keep"] == 100


@pytest.mark.parametrize("counts", [(1, 1), (3, 1), (2, 2), (1, 2)])
def test_wrong_counts_are_caught(counts):
    with pytest.raises(ValueError, match="but ALNS has 2 and 1"):
        search_with(down, up).iterate(State(0), AdaptiveScheme(*counts), HillClimbing(), MaxIterations(5))


def test_an_unsigned_objective_does_not_wrap_round():
    alns, scheme = search_with(down, up), AdaptiveScheme(2, 1)
    alns.iterate(State(np.uint32(1000)), scheme, HillClimbing(), MaxIterations(100))
    assert list(scheme.controller.summary()["gain_per_cost"]) == [1, 0]


def test_an_accepted_loss_earns_and_no_change_does_not():
    alns, scheme = search_with(stay, up), AdaptiveScheme(2, 1)
    alns.iterate(State(0), scheme, AlwaysAccept(), MaxIterations(300))
    assert scheme.controller.summary()["calls"]["1 + 0"] > 270


def test_going_in_circles_earns_nothing():
    def toggle(state, rng):
        return State(state.value + (-5 if state.value % 10 >= 5 else 5))

    def creep(state, rng):
        return State(state.value - 1e-3 * (rng.random() < 0.02))

    alns, scheme = search_with(toggle, creep), AdaptiveScheme(2, 1)
    alns.iterate(State(9.0), scheme, AlwaysAccept(), MaxIterations(100))
    assert scheme.controller.summary()["calls"]["1 + 0"] > 20


def test_with_a_distance_a_step_on_a_plateau_earns():
    alns = search_with(lambda state, rng: state, stay)
    scheme = AdaptiveScheme.from_alns(alns, distance=lambda one, other: float(one is not other))
    alns.iterate(State(0), scheme, HillClimbing(), MaxIterations(300))
    assert scheme.summary()["calls"]["destroy", "stay"] > 270


def test_each_pair_finds_the_intensity_at_which_it_changes_something():
    drawn = {0.05: [], 0.5: []}

    def needing(least):
        def destroy(state, rng):
            drawn[least].append(scheme.intensity)
            return State(state.value + (scheme.intensity > least))

        destroy.__name__ = str(least)
        return destroy

    alns = search_with(*map(needing, drawn))
    alns.iterate(State(0), scheme := AdaptiveScheme.from_alns(alns), HillClimbing(), MaxIterations(1000))
    for least, values in drawn.items():
        assert least < np.median(values[-200:]) < 1.6 * least


def test_a_candidate_without_a_value_lowers_the_intensity():
    drawn = []
    alns = search_with(lambda state, rng: drawn.append(scheme.intensity) or State(float("nan")))
    alns.iterate(State(0), scheme := AdaptiveScheme.from_alns(alns), HillClimbing(), MaxIterations(200))
    assert drawn[-1] < drawn[0] / 10


@pytest.mark.parametrize("horizon", [200, MaxIterations(200)])
def test_a_schedule_follows_the_horizon(horizon):
    alns = search_with(down, up)
    scheme = AdaptiveScheme.from_alns(alns, angle=LinearIncrease(), horizon=horizon)
    alns.iterate(State(0), scheme, HillClimbing(), MaxIterations(101))
    assert scheme.controller.theta == pytest.approx(np.pi / 4)


def test_a_schedule_follows_a_time_limit():
    alns, stop = search_with(down, up), MaxRuntime(0.05)
    alns.iterate(
        State(0), scheme := AdaptiveScheme(2, 1, angle=LinearIncrease(), horizon=stop), HillClimbing(), stop
    )
    thetas = scheme.controller.history()["angle"]
    assert thetas.is_monotonic_increasing and thetas.iloc[-1] > 0


@pytest.mark.parametrize("target", [0.4, 0.7])
def test_track_holds_the_share_of_iterations_that_move(target):
    def creep(state, rng):
        return State(state.value - (rng.random() < 0.2))

    alns = search_with(creep, up)
    result = alns.iterate(
        State(0), AdaptiveScheme(2, 1, angle=Track(target)), AlwaysAccept(), MaxIterations(4000)
    )
    assert np.mean(np.diff(result.statistics.objectives)[1000:] != 0) == pytest.approx(target, abs=0.05)


@pytest.mark.parametrize(
    "angle, cause",
    [
        (LinearIncrease(), "horizon="),
        (Track([0.8, 0.1]), "horizon="),
        (lambda progress, diversity: float(progress > 0.5), "horizon="),
        (Guided(), "cannot steer an adapter"),
    ],
)
def test_an_angle_that_would_fail_in_the_run_is_refused_at_once(angle, cause):
    with pytest.raises(ValueError, match=cause):
        AdaptiveScheme(2, 2, angle=angle)


def test_the_seed_of_alns_repeats_the_run():
    first, again = ([tuple(run(AdaptiveScheme(2, 2), seed)) for seed in range(4)] for _ in range(2))
    assert first == again and len(set(first)) > 1


@pytest.mark.parametrize("costs", ["minutes", [1, 2], [[1, 1], [1, 0]], [[1, 1], [1, np.nan]]])
def test_bad_costs_are_refused(costs):
    with pytest.raises(ValueError, match="cost"):
        AdaptiveScheme(2, 2, costs=costs)


def test_a_missing_library_names_its_extra():
    code = "import sys; sys.modules['alns'] = None; import aos.adapters.alns"
    assert (
        "aoslab[alns]" in subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stderr
    )
