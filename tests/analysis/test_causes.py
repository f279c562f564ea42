"""Each cause, planted in a hill climber on three kinds of individual, and in SciPy's DE."""

import numpy as np
import pytest
from scipy.optimize import differential_evolution, rosen

from analysis import Observer, diagnose

PLACES = np.random.default_rng(0).random((100, 2))


def rastrigin(x):
    return (x * x - 10 * np.cos(2 * np.pi * x) + 10).sum()


def tour_length(tour):
    return np.hypot(*(PLACES[tour] - PLACES[np.roll(tour, 1)]).T).sum()


def flip(bits, rng):
    return bits ^ (np.arange(len(bits)) == rng.integers(len(bits)))


def reverse(tour, rng):
    a, b = sorted(rng.choice(len(tour) + 1, 2, replace=False))
    return np.concatenate([tour[:a], tour[a:b][::-1], tour[b:]])


def nudge(x, rng):
    return x + rng.normal(0, 0.02, len(x))


# The move, and the start and objective of a large problem and of one that is soon exhausted.
KINDS = {
    "reals": (nudge, lambda rng, n: rng.uniform(-50, 50, 10), lambda x: x @ x, rastrigin),
    "bits": (flip, lambda rng, n: rng.random(20 * n) < 0.5, np.sum, np.sum),
    "permutations": (reverse, lambda rng, n: rng.permutation(n), tour_length, tour_length),
}


def climbed(kind, plant, seed=1, start=None):
    move, sample, easy, hard = KINDS[kind]
    rng, observer = np.random.default_rng(seed), Observer(seed=1)
    x, current = sample(rng, 100) if start is None else start, np.inf
    if plant == "stuck" and start is None:
        x = sample(rng, 12)[:100] / (10 if kind == "reals" else 1)
        x = x if kind == "reals" else x.astype(sample(rng, 12).dtype)
    for _ in range(3000):
        new = move(x, rng) if current < np.inf else x
        cost = float((hard if plant == "stuck" else easy)(new))
        cost = {"flat": 1.0, "noisy": cost + rng.normal(0, 1e4)}.get(plant, cost)
        observer.observe([new], [cost])
        cost = -cost if plant == "reversed" else cost
        if cost <= current or plant == "no selection":
            x, current = new, cost
    return observer.snapshots()


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("plant", ["improving", "stuck", "flat", "noisy", "no selection", "reversed"])
def test_a_climbers_fault_is_found(kind, plant):
    diagnosis = diagnose(climbed(kind, plant))
    assert diagnosis.finding == plant
    assert diagnosis.cause == ("unguided" if plant in ("flat", "noisy", "no selection") else plant)
    assert "nan" not in " ".join(diagnosis.sentences)


def test_a_climber_that_starts_at_a_local_optimum_is_stuck():
    assert diagnose(climbed("reals", "stuck", start=np.full(10, 1.99))).cause == "stuck"


def greedy(step, restart, seed):
    rng, observer = np.random.default_rng(seed), Observer(seed=1)
    for evaluation in range(6000):
        if evaluation % restart == 0:
            x, current = rng.uniform(-5, 5, 10), np.inf
        observer.observe([new := x + rng.normal(0, step, 10)], [cost := rastrigin(new)])
        x, current = (new, cost) if cost < current else (x, current)
    return diagnose(observer.snapshots())


@pytest.mark.parametrize("seed", range(4))
def test_a_climber_is_not_told_to_select_or_to_restart_if_it_does(seed):
    assert greedy(0.3, 6000, seed).finding != "no selection"
    assert "start again" not in greedy(0.05, 300, seed).advice


def test_a_walk_is_never_said_to_select():
    diagnoses = [diagnose(climbed("reals", "no selection", seed)) for seed in range(8)]
    assert {diagnosis.cause for diagnosis in diagnoses} == {"unguided"}
    assert np.mean([np.equal(diagnosis.labels, "drifting") for diagnosis in diagnoses]) > 0.9


def evolved(function, sign=1, units=1, **options):
    observer = Observer(seed=1)

    def observed(x):
        observer.observe([x * units], [cost := function(x)])
        return sign * cost

    differential_evolution(observed, [(-5, 5)] * 5, seed=1, polish=False, **{"maxiter": 40} | options)
    return diagnose(observer.snapshots())


def test_differential_evolution_intensifies_while_its_best_falls_in_any_units():
    plain, scaled = evolved(rosen), evolved(rosen, units=np.array([1e4, 1, 1, 1, 1e-3]))
    assert plain.cause == "improving" and np.mean(np.equal(plain.labels, "intensifying")) > 0.8
    assert (plain.labels, plain.sentences) == (scaled.labels, scaled.sentences)


def test_differential_evolution_can_collapse_or_be_reversed():
    assert evolved(rastrigin, popsize=1, maxiter=400, mutation=0.4, tol=0, atol=-1).cause == "collapsed"
    assert evolved(rosen, sign=-1).cause == "reversed"
