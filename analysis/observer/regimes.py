"""The rules that name each snapshot's regime. They are ours, and none depends on the problem's units.

A snapshot's *level* is its spread over the widest spread so far. Most measures are read through the median
of a few snapshots around each one, so the label of a recent snapshot may change as more arrive.
"""

import math
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from analysis.observer.distances import Floats
from analysis.observer.rolling import rolling_count, rolling_median, rolling_sum
from aos.compiled import kernel

if TYPE_CHECKING:
    import pandas as pd

Flags = NDArray[np.bool_]

REGIMES = ("diversifying", "intensifying", "drifting", "collapsed")
MEASURES = ("pull", "novelty", "progress", "spread", "copies", "best", "standing", "attraction", "remoteness")
"""The columns of the snapshots that the rules read."""

SMOOTHING = 3
"""A measure is read as the median of this many snapshots, so that one odd block decides nothing."""
VOTERS = 5
"""A snapshot's label is the commonest regime among this many around it."""
LASTING = 3
"""A spread counts as the widest once it has lasted this many snapshots: a block astride a jump is wide."""

NARROW = 0.1
"""Below this level a population may have collapsed, and its widening is not yet diversifying."""
PATIENCE = 10
"""A narrow population has collapsed if it finds no new best in this many snapshots."""
NEGLIGIBLE_GAIN = 1e-8
"""A new best must gain more than this share of its own size, or of the run's whole gain if that is less."""
MOSTLY_COPIES = 0.9
"""A narrow population with a larger share of copies has collapsed, whatever it finds."""

WIDE = 0.7
"""Above this level a population may be sampling afresh."""
FRESH_NOVELTY = (0.93, 2.0)
"""The novelty of fresh samples, which is 1 for random search. Less is inheritance, and more is a jump."""
HIGHEST_NOVELTY = 1e3
"""Novelty is infinite after a block of copies. It is cut to this, so that a median does not leave it out."""
FEW_COPIES = 0.1
"""Fresh samples have a smaller share of copies than this."""
WIDENING = 1.3
"""A population is widening if its spread grows by more than this factor from one snapshot to the next."""
LITTLE_PROGRESS = 0.15
"""A search that makes this much progress is not diversifying, however wide it is."""

STRONG_SELECTION = 0.35
"""A mean of pull and progress above this is selection, however noisy the run is."""
WINDOWS = (5, 15, 45, 135)
"""The numbers of snapshots in which selection is looked for. Weak selection shows only over many."""
STANDARD_ERRORS = 2.5
"""A window's median shows selection if it lies this far above 0."""
FEWEST_FOR_TREND = 3
"""The trend is the mean progress in the shortest window, if that holds this many values."""
NOISE_WINDOW = 45
"""The run's noise is the median step between values, over this many snapshots."""
LEAST_STEP = 0.02
"""That step is taken to be at least this, so that a run without noise does not make a trifle significant."""
ERROR_PER_STEP = 1.25 / 0.95
"""For normal noise, the median step between values is 0.95σ, and the error of a median of n is 1.25σ/√n."""

AHEAD = 0.5
"""With this standing, a block beats the run's start three times in four."""
AROUND_ITS_BEST = 0.8
"""A block that is ahead, and has less remoteness than this, is following the best individual."""
WALKING, NO_ATTRACTION = 3.0, 0.06
"""A search with more novelty and less attraction is a walk. Its pull and progress are large by chance."""

RECENT = 1 + VOTERS // 2 + WINDOWS[-1] // 2 + WINDOWS[0] // 2 + SMOOTHING // 2 + 1
"""The snapshots that the last one's label depends on: itself, its voters, their longest window of trends,
the progress in those trends, and the smoothed step into each snapshot that decides whether it counts."""

_NO_EXTREMES = (-math.inf, math.inf, -math.inf)


def name_regimes(snapshots: "pd.DataFrame") -> list[str]:
    """A regime for each snapshot of a run."""
    if snapshots.empty:
        return []
    history = History()
    history.extend(np.array([snapshots[name].to_numpy(np.float64, na_value=math.nan) for name in MEASURES]))
    return [REGIMES[index] for index in history.regimes()]


class History:
    """What the rules read: the measures and the level of each snapshot, and the run's extremes so far."""

    def __init__(self) -> None:
        self.seen = 0
        self._rows = np.empty((len(MEASURES) + 1, 0))
        self._extremes = np.array(_NO_EXTREMES)  # the widest spread, and the lowest and highest finite best

    def extend(self, measures: Floats) -> None:
        """Add snapshots, given as a row for each of `MEASURES` and a column for each snapshot."""
        kept, added = self._rows.shape[1], measures.shape[1]
        rows = np.empty((len(self._rows), kept + added))
        rows[:, :kept], rows[:-1, kept:] = self._rows, measures
        spread, best = (rows[MEASURES.index(name)] for name in ("spread", "best"))
        _follow_extremes(spread, best, kept, self._extremes, rows[-1])
        self._rows, self.seen = rows, self.seen + added

    def latest_regime(self) -> str:
        """The last snapshot's regime. The snapshots that it does not depend on are forgotten."""
        self._rows = self._rows[:, -RECENT:]
        return REGIMES[self.regimes()[-1]]

    @np.errstate(all="ignore")
    def regimes(self) -> NDArray[np.intp]:
        """For each snapshot, an index into `REGIMES`: the first whose rule holds, and then a vote."""
        pull, novelty, progress, spread, copies, best, standing, attraction, remoteness, level = self._rows
        _, lowest, highest = self._extremes
        usual_level, usual_copies = rolling_median(level, SMOOTHING), rolling_median(copies, SMOOTHING)

        # A search that is closing in is narrow too, but it goes on finding.
        narrow = usual_level < NARROW
        finding = _soon(narrow & _new_best(best, highest - lowest))
        collapsed = (narrow & (~finding | (usual_copies > MOSTLY_COPIES))) | (spread == 0)

        following = (rolling_median(standing, SMOOTHING) > AHEAD) & (
            rolling_median(remoteness, SMOOTHING) < AROUND_ITS_BEST
        )
        walking = (rolling_median(novelty, WINDOWS[0]) > WALKING) & (
            rolling_median(attraction, WINDOWS[0]) < NO_ATTRACTION
        )

        fresh = _fresh(novelty) & (usual_copies < FEW_COPIES) & (usual_level > WIDE) & ~following
        widening = _widening(spread) & (level > NARROW)
        idle = rolling_median(progress, SMOOTHING) < LITTLE_PROGRESS
        diversifying = ~collapsed & (fresh | widening) & idle

        rest = ~(collapsed | diversifying)
        intensifying = rest & (following | (~walking & _selecting(pull, np.where(rest, progress, math.nan))))
        holds = np.array([diversifying, intensifying, rest & ~intensifying, collapsed], np.float64)
        # A snapshot's own regime has half a vote more, which settles a tie.
        return (np.array([rolling_sum(row, VOTERS) for row in holds]) + holds / 2).argmax(axis=0)


@kernel
def _follow_extremes(spread: Floats, best: Floats, first: int, extremes: Floats, level: Floats) -> None:
    """Update the extremes with each snapshot from `first` on, and write its level."""
    for i in range(first, len(spread)):
        lasting = math.inf
        for j in range(max(0, i + 1 - LASTING), i + 1):
            if math.isfinite(spread[j]):
                lasting = min(lasting, spread[j])
        level[i] = 0.0
        if lasting < math.inf:
            extremes[0] = max(extremes[0], lasting)
            ratio = spread[i] / extremes[0]
            level[i] = 0.0 if math.isnan(ratio) else ratio
        if math.isfinite(best[i]):
            extremes[1], extremes[2] = min(extremes[1], best[i]), max(extremes[2], best[i])


def _before(values: Floats, lag: int = 1) -> Floats:
    """The value `lag` snapshots before each, or NaN."""
    earlier = np.empty(len(values))
    earlier[:lag], earlier[lag:] = math.nan, values[:-lag]
    return earlier


def _new_best(best: Floats, whole_gain: float) -> Flags:
    best = np.where(np.isfinite(best), best, math.nan)
    return abs(best - _before(best)) > NEGLIGIBLE_GAIN * np.minimum(abs(best), whole_gain)


def _soon(events: Flags) -> Flags:
    """Whether there is an event among the `PATIENCE` snapshots that begin with each."""
    window = min(PATIENCE, len(events))
    soon = np.empty_like(events)
    whole = np.correlate(events, np.ones(window, np.bool_))
    # The last snapshots have too little future of their own, and share the last whole window.
    soon[: len(whole)], soon[len(whole) :] = whole, whole[-1]
    return soon


def _fresh(novelty: Floats) -> Flags:
    """As far from the previous block as fresh samples would be."""
    usual = rolling_median(np.minimum(novelty, HIGHEST_NOVELTY), SMOOTHING)
    return (FRESH_NOVELTY[0] <= usual) & (usual <= FRESH_NOVELTY[1])


def _widening(spread: Floats) -> Flags:
    usual = rolling_median(spread, SMOOTHING)
    return usual > WIDENING * _before(usual)


def _selecting(pull: Floats, progress: Floats) -> Flags:
    """Pull and progress are plainly above 0; or progress alone is, slowly and steadily.

    The second finds algorithms that select survivors and not parents, as differential evolution does. There
    one lucky block makes the next look bad, so means of several snapshots are far steadier than single ones.
    """
    signal, shortest = (pull + progress) / 2, WINDOWS[0]
    known = rolling_count(np.isfinite(progress), shortest)
    trend = np.where(known >= FEWEST_FOR_TREND, rolling_sum(progress, shortest) / known, math.nan)
    strong = rolling_median(signal, shortest) > STRONG_SELECTION
    return strong | _above_noise(signal, 1) | _above_noise(trend, shortest)


def _above_noise(values: Floats, span: int) -> Flags:
    """Whether the median of some window stands out from the run's own noise, which steady state makes large.

    Values that lie `span` snapshots apart are taken as independent.
    """
    step = rolling_median(abs(values - _before(values, span)), NOISE_WINDOW)
    margin = STANDARD_ERRORS * (ERROR_PER_STEP * np.maximum(LEAST_STEP / span, step))
    windows, known = [window for window in WINDOWS if window > span], (~np.isnan(values)).astype(np.float64)
    medians = np.array([rolling_median(values, window) for window in windows])
    independent = np.array([rolling_sum(known, window) for window in windows]) / span
    # A long window may reach into another regime, and then it disagrees with the short one.
    agrees = (medians - rolling_median(values, WINDOWS[0])) * math.sqrt(WINDOWS[0] / span) < margin
    return (agrees & (medians * np.sqrt(independent) > margin)).any(axis=0)
