"""What `minimize` does with each kind of objective and bounds."""

import math
import os
import pickle
from fractions import Fraction

import ioh
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import Bounds, rosen

from ea import minimize
from ea.real import Objective, bbob

BOX = [(-5, 5)] * 3


def sphere(x):
    return ((x - 1) ** 2).sum(axis=0)


def run(function, bounds=BOX, **options):
    return minimize(function, bounds, **{"budget": 1000, "seed": 1, **options})


@pytest.mark.parametrize("failure", [math.nan, math.inf, -math.inf, np.ma.masked])
@pytest.mark.parametrize("sign", [1, -1])
def test_values_that_are_not_finite_are_worst_and_are_counted(failure, sign):
    failed = []

    def patchy(x):
        failed.append(x[0] < 0 or x[1] > 2)
        return failure if failed[-1] else sign * sphere(x)

    result = run(patchy, maximize=sign < 0)
    assert result.success and abs(result.fun) < 1e-10
    assert result.failures == sum(failed) > 0
    assert f"{sum(failed)} evaluations were not finite" in result.message


def test_an_objective_that_is_never_finite_is_no_success():
    result = run(lambda x: math.nan)
    assert not result.success and "never returned a finite value" in result.message
    assert (result.fun, result.nfev) == (math.inf, 1000)


@pytest.mark.parametrize("calls", [0, 5, 20, 123])
def test_an_error_arrives_with_its_point_and_the_best_so_far(calls):
    points = []

    def fragile(x):
        points.append(x.copy())
        x[:] = 0
        return -len(points) if len(points) <= calls else {}["key"]

    with pytest.raises(KeyError) as caught:
        run(fragile, noisy=False)
    assert np.array_equal(caught.value.x, points[-1])
    assert repr(points[-1].item(0)) in caught.value.__notes__[0]
    if calls:
        result = caught.value.result
        assert (result.fun, result.nfev, result.success) == (-calls, calls, False)
        assert np.array_equal(result.x, points[-2])


def test_an_exhausted_iterator_in_the_objective_is_an_error_too():
    values = iter(range(50))
    with pytest.raises(RuntimeError, match="StopIteration"):
        run(lambda x: next(values))


@pytest.mark.parametrize("vectorized", [False, True])
def test_an_objective_may_change_its_argument(vectorized):
    def destructive(x):
        x -= 1
        x **= 2
        return x.sum(axis=0)

    assert run(destructive, vectorized=vectorized).trace.equals(run(sphere).trace)


@pytest.mark.parametrize(
    "form",
    [np.float32, np.int64, int, Fraction, np.array, np.atleast_1d, np.atleast_2d, lambda value: [value]],
)
def test_any_form_of_one_number_is_read(form):
    assert Objective(lambda x: form(3.0), BOX)(np.zeros((2, 3))).tolist() == [3.0, 3.0]


def test_an_array_that_the_objective_uses_again_is_read_in_time():
    buffer = np.zeros(1)
    assert Objective(lambda x: np.add(x[0], 0, out=buffer), BOX)(np.eye(3)).tolist() == [1, 0, 0]


@pytest.mark.parametrize(
    "value", [None, "1.5", 1j, np.complex128(1), [], np.zeros(3), (1.0, np.zeros(3)), {}]
)
def test_anything_else_is_refused(value):
    with pytest.raises(ValueError, match="one real number"):
        run(lambda x: value)


@pytest.mark.parametrize("scale", [1e-280, 1e-9, 1e9, 1e300])
def test_values_of_any_size_are_minimised_alike(scale):
    assert run(lambda x: scale * rosen(x), budget=1500).fun / scale < 1e-10


def test_values_whose_differences_overflow_and_constants_do_no_harm():
    assert run(lambda x: 1.7e308 * math.tanh(x[0])).x[0] == pytest.approx(-5)
    constant = run(lambda x: 7.0, budget=3000)
    assert constant.success and constant.fun == 7 and constant.operators["share"].min() > 0.1


def test_workers_take_a_closure_and_evaluate_elsewhere():
    home = os.getpid()
    result = run(
        lambda x, shift: ((x - shift) ** 2).sum() + (os.getpid() == home), args=(2,), workers=2, budget=300
    )
    assert result.fun < 1e-8 and result.nfev == 300


def test_an_error_in_a_worker_arrives_with_its_point():
    with pytest.raises(ZeroDivisionError) as caught:
        run(lambda x: 1 / int(x[0] < 3), workers=2)
    assert caught.value.x[0] >= 3


def test_workers_may_be_a_map_that_pickles_and_then_override_vectorized():
    def pickling_map(function, points):
        return list(map(pickle.loads(pickle.dumps(function)), points))

    result = run(np.dot, args=(np.ones(3),), workers=pickling_map, vectorized=True)
    assert result.trace.equals(run(np.dot, args=(np.ones(3),)).trace)


@pytest.mark.parametrize("dimension", [1, 2, 3, 20])
@pytest.mark.parametrize("budget", [2, 100])
def test_a_vectorized_objective_gets_columns_and_one_that_wants_rows_is_refused(dimension, budget):
    bounds, shapes = [(-5, 5)] * dimension, []

    def by_rows(x):
        shapes.append(x.shape)
        return (x**2).sum(axis=1)

    assert run(sphere, bounds, vectorized=True, budget=budget).fun == pytest.approx(
        run(sphere, bounds, budget=budget).fun
    )
    with pytest.raises(ValueError, match="each column"):
        run(by_rows, bounds, vectorized=True, budget=budget)
    assert len(shapes) == 1


def test_a_vectorized_objective_that_fails_on_columns_is_told_why():
    with pytest.raises(ValueError, match="each column"):
        run(lambda x: x @ np.ones(3), vectorized=True)


@pytest.mark.parametrize(
    "bounds",
    [np.array(BOX), Bounds([-5] * 3, [5] * 3), Bounds(-5, [5] * 3), zip([-5] * 3, [5] * 3, strict=True)],
)
def test_each_form_of_bounds_is_the_same_box(bounds):
    assert run(sphere, bounds, budget=100).trace.equals(run(sphere, budget=100).trace)


LIMITS = st.floats(-1e150, 1e150) | st.sampled_from([0.0, 1.0, 1.0 + 2**-52])


@given(st.lists(st.tuples(LIMITS, LIMITS).map(sorted), min_size=1, max_size=4))
def test_no_point_outside_the_bounds_is_ever_evaluated(bounds):
    lower, upper = np.array(bounds).T
    points = []
    result = run(lambda x: points.append(x) or x.sum(), bounds, budget=200)
    assert np.all((lower <= points) & (points <= upper)) and result.success


def test_equal_bounds_fix_a_coordinate():
    assert run(sphere, [(-5, 5), (3, 3), (-5, 5)]).x == pytest.approx([1, 3, 1])
    assert run(sphere, [(3, 3)]).nfev == 1


@pytest.mark.parametrize(
    "pair", [(1, 0), (0, math.inf), (math.nan, 1), (None, 1), (-1e308, 1e308), (0.2, 0.8)]
)
def test_bad_bounds_are_refused_naming_the_coordinate(pair):
    with pytest.raises(ValueError, match="coordinate 1"):
        run(sphere, [(0, 1), pair], integrality=pair == (0.2, 0.8))


def test_every_whole_number_in_the_bounds_is_sampled_alike():
    rows = Objective(sphere, [(-0.2, 2)], integrality=True).sample(6000, np.random.default_rng(1))
    assert np.bincount(rows[:, 0].astype(int)) == pytest.approx([2000] * 3, rel=0.1)


def test_bbob_is_iohs_function_and_survives_a_pickle():
    problem, theirs = pickle.loads(pickle.dumps(bbob(8, 5, instance=3))), ioh.get_problem(8, 3, 5)
    rows = np.random.default_rng(1).uniform(-5, 5, (5, 5))
    assert problem(rows).tolist() == [theirs(row) for row in rows]
    assert problem(problem.minimiser) == pytest.approx(problem.optimum)


@pytest.mark.parametrize("arguments", [(0, 2), (25, 2), (1, 1), (1, 2, 0)])
def test_what_bbob_lacks_is_refused(arguments):
    with pytest.raises(ValueError, match="function|dimension|instance"):
        bbob(*arguments)
