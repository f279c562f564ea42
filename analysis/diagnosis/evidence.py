"""From a run's snapshots to the few figures by which its cause is judged."""

import math
from dataclasses import dataclass

import numpy as np
import pandas as pd

from analysis.observer.distances import Floats
from analysis.observer.regimes import LASTING, NARROW, NEGLIGIBLE_GAIN, SMOOTHING
from analysis.observer.rolling import rolling_median

_WIDE_AGAIN = 0.4
_LEAP = 5.0
"""A block with this many times the usual novelty, and mostly worse than the one before, has leapt."""


@dataclass(frozen=True)
class Evidence:
    """What a run's cause rests on. *Late* means the last quarter of the snapshots.

    Attributes
    ----------
    evaluations, snapshots
        The length of the run.
    found
        The evaluation by which it had its best.
    best
        That best, less the optimum if one was given.
    late_gain
        How much the best improved late in the run.
    excess
        How far the late individuals' median cost lies above the best.
    negligible
        A difference of costs that is too small to count.
    median_fall, trend
        How much the median cost fell from the third quarter to the last, and the z-score of its fall through
        the second half.
    selection
        The z-score of pull and progress together, through the whole run. It is negative if worse individuals
        are followed.
    standing, peak_standing
        The late standing, and the highest that lasted in the second half.
    locality, attraction, novelty
        Their usual values in the whole run.
    late_locality, late_attraction, late_copies, remoteness
        Their usual values late in the run.
    flat_share, late_flat_share
        Of the blocks that are not one point, the share in which all costs are equal.
    level, last_copies, last_prospect
        At the very end: the spread over the widest, the share of copies, and the excess plus the last gain.
    restarts
        How often a narrow population became wide again, or the search leapt to a worse place.
    is_best_from_start
        Whether the first block had the best.
    """

    evaluations: int
    snapshots: int
    found: int
    best: float
    late_gain: float
    excess: float
    negligible: float
    median_fall: float
    trend: float
    selection: float
    standing: float
    peak_standing: float
    locality: float
    attraction: float
    novelty: float
    late_locality: float
    late_attraction: float
    late_copies: float
    remoteness: float
    flat_share: float
    late_flat_share: float
    level: float
    last_copies: float
    last_prospect: float
    restarts: int
    is_best_from_start: bool


@np.errstate(all="ignore")
def gather(snapshots: pd.DataFrame) -> Evidence:
    """The run has several snapshots, and a finite best in the last."""
    column = {name: snapshots[name].to_numpy(np.float64) for name in snapshots.select_dtypes("number")}
    best, spread, excess = column["best"], column["spread"], column["excess"]
    count, first = len(best), best[np.isfinite(best)][0]
    late, half = slice(-max(SMOOTHING, count // 4), None), slice(-max(5, count // 2), None)
    cost = best if best[-1] <= first else -best  # the user may have negated it
    median, found = cost + excess, int((best == best[-1]).argmax())
    level = spread / (pd.Series(spread).rolling(LASTING, min_periods=1).min().max() or 1.0)
    is_spread, is_flat = spread > 0, np.isnan(column["locality"])
    signal = np.nan_to_num(column["pull"] + column["progress"])
    return Evidence(
        evaluations=int(column["evaluation"][-1]),
        snapshots=count,
        found=int(column["evaluation"][found]),
        best=float(best[-1]),
        late_gain=float(cost[late.start - 1] - cost[-1]),
        excess=_median(excess[late]),
        negligible=float(
            NEGLIGIBLE_GAIN * min(abs(best[-1]), abs(first - best[-1]) + np.nan_to_num(excess[0]))
        ),
        median_fall=_median(median[half][: late.start]) - _median(median[late]),
        trend=_fall_score(median[half]),
        selection=float(signal.sum() / (math.sqrt(signal @ signal) or 1.0)),
        standing=_mean(column["standing"][late]),
        peak_standing=float(rolling_median(column["standing"], SMOOTHING)[half].max()),
        locality=_mean(column["locality"]),
        attraction=_mean(column["attraction"]),
        novelty=_median(column["novelty"][is_spread]),
        late_locality=_mean(column["locality"][late]),
        late_attraction=_mean(column["attraction"][late]),
        late_copies=_mean(column["copies"][late]),
        remoteness=_median(column["remoteness"][late]),
        flat_share=_mean(is_flat[is_spread]),
        late_flat_share=_mean(is_flat[late][is_spread[late]]),
        level=_median(level[-SMOOTHING:]),
        last_copies=_median(column["copies"][-SMOOTHING:]),
        last_prospect=float(excess[-1] + cost[-2] - cost[-1]),
        restarts=max(_widenings(level), _leaps(column["novelty"], column["progress"])),
        is_best_from_start=found == 0,
    )


def _mean(values: np.ndarray) -> float:
    known = values[~np.isnan(values)]
    return float(known.mean()) if len(known) else math.nan


def _median(values: Floats) -> float:
    known = np.sort(values[~np.isnan(values)])
    return float(known[len(known) // 2]) if len(known) else math.nan


def _fall_score(values: Floats) -> float:
    """Fisher's z of Spearman's correlation with time, negated."""
    ranks = pd.Series(values).rank().to_numpy()
    correlation = np.nan_to_num(np.corrcoef(ranks, np.arange(len(ranks)))[0, 1]).clip(-0.99, 0.99)
    return -math.atanh(correlation) * math.sqrt(len(ranks) - 3)


def _widenings(level: Floats) -> int:
    is_wide = level[(level < NARROW) | (level > _WIDE_AGAIN)] > _WIDE_AGAIN
    return int(np.count_nonzero(is_wide[1:] & ~is_wide[:-1]))


def _leaps(novelty: Floats, progress: Floats) -> int:
    """How a single solution restarts, since it is never wide."""
    return int(np.count_nonzero((novelty > _LEAP * max(1.0, _median(novelty))) & (progress < -0.3)))
