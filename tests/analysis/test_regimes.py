"""The regime rules against the same rules in pandas, and the live regime against the diagnosis."""

import copy
import math
import pickle
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from analysis import Observer, diagnose
from analysis.observer.regimes import MEASURES, RECENT, REGIMES, History, name_regimes
from analysis.observer.rolling import rolling_median, rolling_sum

seeds = st.integers(0, 10**6)
ODD_VALUES = [math.nan, math.inf, -math.inf, 0.0]


def oracle_regimes(snapshots):
    snapshots = snapshots.reset_index(drop=True)
    level = oracle_level(snapshots)
    collapsed = oracle_collapsed(snapshots, level)
    following = (oracle_median(snapshots["standing"]) > 0.5) & (oracle_median(snapshots["remoteness"]) < 0.8)
    walking = (oracle_median(snapshots["novelty"], 5) > 3) & (
        oracle_median(snapshots["attraction"], 5) < 0.06
    )
    diversifying = ~collapsed & oracle_diversifying(snapshots, level, following)
    rest = ~collapsed & ~diversifying
    intensifying = rest & (following | (~walking & oracle_selecting(snapshots, rest)))
    holds = pd.concat([diversifying, intensifying, rest & ~intensifying, collapsed], axis=1).astype(float)
    votes = holds.rolling(5, center=True, min_periods=1).sum() + holds / 2
    return np.array(["diversifying", "intensifying", "drifting", "collapsed"])[
        votes.to_numpy().argmax(axis=1)
    ].tolist()


def oracle_level(snapshots):
    spread = snapshots["spread"]
    return (spread / spread.rolling(3, min_periods=1).min().cummax()).fillna(0)


def oracle_median(values, window=3):
    return values.rolling(window, center=True, min_periods=1).median()


def oracle_collapsed(snapshots, level):
    narrow = oracle_median(level) < 0.1
    best = snapshots["best"].where(np.isfinite)
    worthwhile = 1e-8 * np.minimum(best.abs(), float(best.max()) - float(best.min()))
    finds = narrow & (best.diff().abs() > worthwhile)
    finds_soon = finds[::-1].rolling(min(10, len(finds))).max()[::-1].ffill() > 0
    copies = oracle_median(snapshots["copies"])
    return (narrow & (~finds_soon | (copies > 0.9))) | (snapshots["spread"] == 0)


def oracle_diversifying(snapshots, level, following):
    novelty = oracle_median(snapshots["novelty"].clip(upper=1e3))
    fresh = novelty.between(0.93, 2) & (oracle_median(snapshots["copies"]) < 0.1) & ~following
    smooth = oracle_median(snapshots["spread"])
    widening = (smooth > 1.3 * smooth.shift()) & (level > 0.1)
    return (widening | (fresh & (oracle_median(level) > 0.7))) & (oracle_median(snapshots["progress"]) < 0.15)


def oracle_selecting(snapshots, among):
    progress = snapshots["progress"].where(among)
    signal = (snapshots["pull"] + progress) / 2
    trend = progress.rolling(5, center=True, min_periods=3).mean()
    return (oracle_median(signal, 5) > 0.35) | oracle_above_noise(signal, 1) | oracle_above_noise(trend, 5)


def oracle_above_noise(values, span):
    noise = 1.25 / 0.95 * np.maximum(0.02 / span, oracle_median(values.diff(span).abs(), 45))
    local, above = oracle_median(values, 5), pd.Series(False, values.index)
    for window in (window for window in (5, 15, 45, 135) if window > span):
        median = oracle_median(values, window)
        count = values.rolling(window, center=True, min_periods=0).count() / span
        agrees = (median - local) * np.sqrt(5 / span) < 2.5 * noise
        above |= agrees & (median * np.sqrt(count) > 2.5 * noise)
    return above


def made_up_snapshots(seed, size, damage=0.0):
    """Stretches of measures near the thresholds. In some columns a share `damage` is NaN, infinite or 0."""
    rng = np.random.default_rng(seed)
    stretch = np.cumsum(rng.random(size) < rng.choice([0.005, 0.03, 0.2]))

    def around(centres, noise):
        return rng.choice(centres, size + 1)[stretch] + noise * rng.normal(size=size)

    noise = rng.choice([0.003, 0.05, 0.2])
    gains = (rng.random(size) < around([0, 0.1, 1], 0)) * 10.0 ** rng.integers(-10, 1, size)
    columns = {
        "pull": around([0, 0, 0.05, 0.6], noise),
        "novelty": around([0.5, 0.95, 1, 2, 3], 0.05),
        "standing": around([0, 0, 0.5, 1], noise),
        "attraction": around([0, 0.06, 0.4], noise),
        "remoteness": around([0.1, 0.8, 5], noise),
        "progress": around([0, 0.01, 0.04, 0.15], noise),
        "spread": around([0, 0.02, 0.1, 0.7, 1, 1], 0) * np.exp(noise * rng.normal(size=size)),
        "copies": around([0, 0, 0.1, 0.9], 0.02).round(2).clip(0, 1),
        "best": rng.choice([-1, 1]) * (rng.choice([0, 5, 1e6]) - gains.cumsum()),
    }
    for values in columns.values():
        hit = rng.random(size) < damage * rng.integers(2)
        values[hit] = rng.choice(rng.choice(ODD_VALUES, 2), hit.sum())
    return pd.DataFrame(columns)


def changing_search(seed, blocks):
    """Blocks of 20 from random search, then selection, then drift, then one point, in epochs."""
    rng = np.random.default_rng(seed)
    for block in range(blocks):
        epoch = block // 25 % 4
        if epoch == 0:
            positions = rng.uniform(-1, 1, (20, 8))
        else:
            parents = (positions**2).sum(axis=1).argsort()[: (5, 20, 1)[epoch - 1]]
            positions = positions[rng.choice(parents, 20)] + (epoch < 3) * 0.05 * rng.normal(size=(20, 8))
        yield positions, (positions**2).sum(axis=1)


@given(seeds, st.integers(1, 200), st.sampled_from([1, 3, 5, 45, 135]))
def test_rolling_statistics_equal_pandas(seed, size, window):
    rng = np.random.default_rng(seed)
    values = rng.choice([*ODD_VALUES, *rng.normal(size=rng.integers(40))], size)
    expected = pd.Series(values).rolling(window, center=True, min_periods=0)
    np.testing.assert_array_equal(rolling_median(values, window), expected.median())
    np.testing.assert_allclose(rolling_sum(values, window), expected.sum(), atol=1e-12)


@pytest.mark.parametrize("damage", [0, 0.05, 0.5, 1])
@given(seeds, st.integers(1, 12) | st.integers(13, 400))
def test_the_labels_equal_the_oracles(damage, seed, size):
    snapshots = made_up_snapshots(seed, size, damage)
    assert name_regimes(snapshots) == oracle_regimes(snapshots)


def test_the_made_up_snapshots_reach_every_regime():
    labels = pd.Series([label for seed in range(30) for label in name_regimes(made_up_snapshots(seed, 100))])
    assert labels.value_counts(normalize=True).reindex(REGIMES).fillna(0).min() > 0.05


@given(seeds, st.sampled_from([0, 0.05, 0.5]), st.sampled_from([1, 3, 100]))
def test_a_history_that_forgets_gives_the_whole_runs_last_label(seed, damage, step):
    snapshots, history = made_up_snapshots(seed, 240, damage), History()
    measures = snapshots[list(MEASURES)].to_numpy().T
    for start in range(0, 240, step):
        history.extend(measures[:, start : start + step])
        assert history.latest_regime() == name_regimes(snapshots[: start + step])[-1]
    assert len(history.regimes()) == RECENT


@pytest.mark.parametrize(("stride", "read_every"), [(1, 1), (1, 90), (3, 1)])
def test_the_live_regime_is_the_diagnosis_of_the_run_so_far(stride, read_every):
    observer, seen = Observer(20, seed=1, stride=stride), set()
    for block, individuals in enumerate(changing_search(1, 200)):
        observer.observe(*individuals)
        if block % read_every == 0:
            assert observer.regime == diagnose(observer.snapshots()).labels[-1]
            seen.add(observer.regime)
    assert read_every > 1 or seen == set(REGIMES)


def test_the_live_snapshot_is_the_last_row_and_one_object_until_the_next():
    observer, (first, second) = Observer(20, seed=1), changing_search(1, 2)
    observer.observe(first[0][:19], first[1][:19])
    assert observer.snapshot is None and observer.regime is None
    observer.observe(first[0][19:], first[1][19:])
    earlier = observer.snapshot
    observer.observe(second[0][:19], second[1][:19])
    assert observer.snapshot is earlier
    observer.observe(second[0][19:], second[1][19:])
    np.testing.assert_equal(dict(observer.snapshot), observer.snapshots().iloc[-1].to_dict())
    assert repr(earlier["evaluation"]) == "20" and math.isnan(earlier["pull"])


def test_the_live_values_are_read_only():
    observer = Observer(20)
    observer.observe(*next(changing_search(1, 1)))
    with pytest.raises(TypeError):
        observer.snapshot["best"] = 0
    for name in ("snapshot", "regime"):
        with pytest.raises(AttributeError):
            setattr(observer, name, None)


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda value: pickle.loads(pickle.dumps(value))])
def test_an_observer_that_was_read_can_be_copied_with_its_snapshot(clone):
    observer, unread = Observer(20, seed=1), Observer(20, seed=1)
    for individuals in changing_search(2, 100):
        observer.observe(*individuals)
        unread.observe(*individuals)
        observer, snapshot, regime = clone((observer, observer.snapshot, observer.regime))
        assert observer.snapshot is snapshot
    assert regime == unread.regime and observer.snapshots().equals(unread.snapshots())


def test_the_rules_run_once_for_a_snapshot_that_is_read_and_never_otherwise(monkeypatch):
    calls, observer = [], Observer(20)
    monkeypatch.setattr(History, "regimes", lambda history: calls.append(history.seen) or [0])
    for individuals in changing_search(1, 5):
        observer.observe(*individuals)
    assert observer.snapshot["evaluation"] == 100 and not calls
    assert observer.regime == observer.regime and calls == [5]


def test_reading_the_observer_during_a_run_does_not_load_pandas():
    code = (
        "import sys, numpy, analysis; observer = analysis.Observer(10); "
        "observer.observe(numpy.ones((30, 2)), numpy.ones(30)); "
        "print(observer.snapshot['evaluation'], observer.regime, 'pandas' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "30 collapsed False\n"
