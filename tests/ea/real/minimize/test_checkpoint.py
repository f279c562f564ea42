import json
import math
import shutil
import signal
import subprocess
import sys
import warnings
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from scipy.optimize import rosen

from ea import minimize
from ea.real import CMAES

BOX = [(-5, 5)] * 3
VERSION_1 = Path(__file__).parent / "data" / "checkpoint-v1.jsonl"


class Counted:
    """Rosenbrock's function, which is interrupted after `limit` calls."""

    def __init__(self, limit=None):
        self.calls, self.limit = 0, limit

    def __call__(self, x):
        if self.calls == self.limit:
            raise KeyboardInterrupt
        self.calls += 1
        return rosen(x)


@pytest.fixture
def path(tmp_path):
    return tmp_path / "new folder" / "run.ckpt"


def run(path, function=rosen, **options):
    return minimize(function, **{"bounds": BOX, "budget": 600, "seed": 1, "checkpoint": path, **options})


def assert_same(result, unbroken):
    assert result.trace.equals(unbroken.trace) and result.operators.equals(unbroken.operators)
    assert (result.x.tolist(), result.nfev, result.nit) == (unbroken.x.tolist(), unbroken.nfev, unbroken.nit)


@pytest.mark.parametrize("limit", [0, 7, 20, 333])
def test_an_interrupted_run_goes_on_to_the_unbroken_result_and_repeats_two_evaluations(path, limit):
    with pytest.raises(KeyboardInterrupt):
        run(path, Counted(limit))
    assert_same(run(path, rest := Counted()), run(None))
    assert rest.calls == 600 - limit + 2 * (limit > 0)


def test_a_killed_process_loses_only_what_came_after_the_last_save(path):
    script = f"""
import itertools, os, sys, types, ea.real.minimize
from scipy.optimize import rosen
calls = []
sys.modules["ea.real.minimize.checkpoint"].time = types.SimpleNamespace(monotonic=lambda: len(calls) / 8)
def fatal(x):
    calls.append(x)
    if len(calls) > 300:
        os.kill(os.getpid(), {int(signal.SIGKILL)})
    return rosen(x)
ea.minimize(fatal, {BOX}, budget=600, seed=1, checkpoint={str(path)!r})
"""
    assert subprocess.run([sys.executable, "-c", script]).returncode == -signal.SIGKILL
    assert_same(run(path, rest := Counted()), run(None))
    assert rest.calls == 600 - 296 + 2


def test_a_slow_batch_is_saved_whole_before_the_next_begins(path, monkeypatch):
    sizes, saved = [], []
    monkeypatch.setattr(
        "ea.real.minimize.checkpoint.time", SimpleNamespace(monotonic=lambda: 60 * len(sizes))
    )

    def slow(x):
        lines = [json.loads(line) for line in path.read_text().splitlines()[1:]]
        saved.append(sum(len(line["costs"]) for line in lines) == sum(sizes))
        sizes.append(x.shape[1])
        return rosen(x)

    run(path, slow, vectorized=True, budget=100)
    assert len(saved) > 5 and all(saved)


def test_a_file_torn_at_any_place_resumes(path):
    for budget in (100, 200):
        unbroken = run(path, budget=budget)
    whole = path.read_bytes()
    for length in (0, 5, 60, whole.index(b"\n") + 1, len(whole) // 2, len(whole) - 1):
        path.write_bytes(whole[:length])
        assert_same(run(path, budget=200), unbroken)
        assert_same(run(path, Counted(limit=2), budget=200), unbroken)


def test_a_larger_budget_extends_a_run_and_a_missing_seed_is_the_saved_one(path):
    run(path, budget=211)
    assert_same(run(path, seed=None), run(None))


def test_the_callback_sees_only_new_iterations(path):
    run(path, budget=300)
    seen = []
    run(path, callback=lambda intermediate_result: seen.append(intermediate_result.nfev))
    assert min(seen) > 300


def test_a_run_begun_with_workers_goes_on_without_them(path):
    first = run(path, lambda x: x @ x, budget=150, workers=2)
    assert_same(run(path, lambda x: x @ x, budget=150), first)


@pytest.mark.parametrize(
    ("change", "word"),
    [
        ({"bounds": [(-4, 5)] * 3}, "bounds"),
        ({"seed": 2}, "seed"),
        ({"maximize": True}, "maximize"),
        ({"x0": [0, 0, 0]}, "x0"),
        ({"integrality": True}, "integrality"),
        ({"function": lambda x: rosen(x) + 1}, "another objective"),
    ],
)
def test_another_runs_checkpoint_is_refused_and_left_alone(path, change, word):
    run(path, budget=100)
    before = path.read_bytes()
    with pytest.raises(ValueError, match=word) as caught:
        run(path, **change)
    assert path.read_bytes() == before and not hasattr(caught.value, "result")


def test_a_noisy_objective_is_not_taken_for_another(path):
    rng = np.random.default_rng(1)
    results = [run(path, lambda x: rosen(x) + rng.normal(), budget=budget) for budget in (100, 200)]
    assert results[1].trace["cost"][:60].equals(results[0].trace["cost"][:60])  # 20 more are measured afresh


def ridge(x, penalty):
    return float(((x - 2) ** 2).sum() + penalty * (x**2).sum())


@pytest.mark.parametrize("limits", [{"budget": 600}, {"budget": 100}, {"budget": 900}, {"target": 0.1}])
@pytest.mark.parametrize("changed", [lambda x: ridge(x, 10), lambda x: ridge(x, 0) if x[0] < 1 else math.inf])
def test_an_objective_that_agrees_at_the_first_point_but_not_at_the_best_is_refused(path, changed, limits):
    run(path, ridge, args=(0,), x0=[0, 0, 0])
    before, calls = path.read_bytes(), []
    with pytest.raises(ValueError, match="another objective") as caught:
        run(path, lambda x: calls.append(x) or changed(x), x0=[0, 0, 0], **limits)
    assert len(calls) == 3 and path.read_bytes() == before and not hasattr(caught.value, "result")


def test_an_objective_that_always_failed_is_not_taken_for_the_mended_one(path):
    run(path, lambda x: math.nan, budget=50)
    with pytest.raises(ValueError, match="another objective"):
        run(path, budget=50)


def test_a_lifted_constraint_is_pointed_out(path):
    run(path, lambda x: ridge(x, 0) if x[0] < 1 else math.inf)
    with pytest.warns(UserWarning, match="if a constraint was lifted"):
        run(path, ridge, args=(0,))


@pytest.mark.parametrize("budget", [300, 400])
@pytest.mark.parametrize(("noise", "shift"), [(1, 0), (1, 5), (0, 1e-17)])
def test_fun_is_a_value_that_this_objective_gave_at_x(path, noise, shift, budget):
    rng, given = np.random.default_rng(1), []

    def later(x):
        given.append((ridge(x, 0) + noise * rng.normal() + shift, x.tolist()))
        return given[-1][0]

    first = run(path, lambda x: ridge(x, 0) + noise * rng.normal(), budget=300)
    result = run(path, later, budget=budget, target=first.fun)
    if noise:
        size = int(result.message.partition("the mean of ")[2].split()[0])
        assert all(x == result.x.tolist() for _, x in given[-size:])
        assert result.fun == pytest.approx(np.mean([value for value, _ in given[-size:]]))
    else:
        assert (result.fun, result.x.tolist()) == min(given)
    assert len(given) <= budget - 300 + 3 + 20 * noise  # a noisy run's last evaluations are not kept
    assert result.success == (result.fun <= first.fun)


def test_a_noisy_objective_that_differs_by_far_more_than_its_noise_is_refused(path):
    rng = np.random.default_rng(1)
    run(path, lambda x: rosen(x) + rng.normal())
    with pytest.raises(ValueError, match="another objective"):
        run(path, lambda x: rosen(x) + rng.normal() + 1000)


def test_a_second_run_on_the_same_file_is_refused_until_the_first_ends(path):
    code = (
        f"import ea, sys; ea.minimize(lambda x: print(flush=True) or input(), {BOX}, checkpoint=sys.argv[1])"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", code, path], **pipes) as first:
        first.stdout.readline()
        with pytest.raises(ValueError, match="in use by another run"):
            run(path, seed=None)
        first.kill()
    assert run(path, seed=None).nfev == 600


def test_a_search_that_takes_another_path_goes_on_from_the_best_point(path):
    first = run(path, budget=300)
    with pytest.warns(UserWarning, match="going on from its best point"):
        second = run(path, rest := Counted(), budget=350, controller=[CMAES()])
    assert second.fun <= first.fun and second.nfev == 350 and rest.calls <= 50 + 2
    assert_same(run(path, Counted(limit=2), budget=350, controller=[CMAES()]), second)


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (lambda text: text.replace('"version": 2', '"version": 3'), "version 3, newer"),
        (lambda text: text.replace('"costs"', '"casts"'), "line 2: the checkpoint is damaged"),
        (lambda text: text.replace('"costs": [', '"costs": [1, '), "line 2: the checkpoint is damaged"),
        (lambda text: text.replace('"best": [', '"best": [1, '), "line 2: the checkpoint is damaged"),
        (lambda text: text.replace('"workers": 1', '"workers": 0'), "line 1: the checkpoint is damaged"),
        (lambda text: "my notes", "not a checkpoint"),
    ],
)
def test_newer_damaged_and_foreign_files_are_refused_and_left_alone(path, edit, message):
    run(path, budget=30)
    path.write_text(text := edit(path.read_text()))
    with pytest.raises(ValueError, match=message):
        run(path)
    assert path.read_text() == text


def test_a_folder_is_refused_before_any_evaluation(tmp_path):
    with pytest.raises(ValueError, match="cannot keep a checkpoint"):
        run(tmp_path, Counted(limit=0))


def test_a_checkpoint_of_version_1_opens_and_its_work_is_kept(tmp_path):
    """Every release must pass this with the file as it is, whether or not its search takes the same path."""
    best_cost, best_point = json.loads(VERSION_1.read_text().splitlines()[-1])["best"]
    path = shutil.copy(VERSION_1, tmp_path)
    with warnings.catch_warnings(action="ignore"):
        finished = run(path, Counted(limit=2), budget=100)
        extended = run(path, rest := Counted(), budget=600)
    assert (finished.fun, finished.x.tolist(), finished.nfev) == (best_cost, best_point, 100)
    assert extended.fun < best_cost and 500 < rest.calls <= 500 + 2
