"""The rules that name a run's cause. They are ours, and none depends on the units of genes or costs."""

import math

from analysis.diagnosis.evidence import Evidence
from analysis.observer.regimes import AHEAD, MOSTLY_COPIES, NARROW, NO_ATTRACTION, WALKING

CAUSES = {
    "improving": "improving",
    "collapsed": "collapsed",
    "stuck": "stuck",
    "flat": "unguided",
    "noisy": "unguided",
    "no selection": "unguided",
    "reversed": "reversed",
}
"""Each finding's cause."""

SIGNIFICANT = 2.3
"""A z-score that chance passes once in a hundred runs."""
ONE_POINT = 1e-3
"""A population under this share of its widest spread is one point, unless it is still closing in."""
MOSTLY_FLAT = 0.8
NO_LOCALITY, FAINT_ATTRACTION = 0.1, 0.15
"""Under both of these through a whole run, position says almost nothing of cost."""
CLEAR_GAIN, SOME_GAIN = 0.5, 0.05
"""Shares of the excess. A lucky draw around a local optimum seldom gains the second, and a search that
wanders about one seldom gains the first."""
AT_ITS_BEST = 0.85
"""A search with less remoteness has its best individual near the middle of its samples."""
ON_ITS_BEST, FEW_DIMENSIONS = 0.2, 0.55
"""Random search has so little remoteness only in a few dimensions, where its locality is higher than this."""
STANDING_STILL = 1.1
"""The novelty of a search that draws each block from the same distribution is 1."""


def finding(run: Evidence, is_steered: bool = False) -> str:
    """The first key of `CAUSES` whose rule holds. `is_steered` is as in `diagnose`."""
    is_walk = run.novelty > WALKING and abs(run.attraction) < NO_ATTRACTION
    is_on_plateau = run.late_flat_share > MOSTLY_FLAT and run.level > NARROW and not run.excess
    if run.flat_share == 1 or is_on_plateau:
        return "flat"
    if not is_walk and _is_reversed(run):
        return "reversed"
    is_steered = is_steered or (not is_walk and _is_steered(run))
    has_gain = run.late_gain > run.negligible
    if _is_noisy(run) and not (is_steered and has_gain and run.late_gain > CLEAR_GAIN * run.excess):
        return "noisy"
    if _is_one_point(run):
        return "collapsed"
    if not is_steered:
        return "no selection"
    least = max(run.excess * (SOME_GAIN if run.novelty < STANDING_STILL else CLEAR_GAIN), run.negligible)
    is_falling = run.trend > SIGNIFICANT and run.median_fall > least
    if is_falling and not has_gain and run.level < NARROW:  # it only shrinks towards a best that it has
        return "collapsed"
    return "improving" if is_falling or run.late_gain > least else "stuck"


def _is_reversed(run: Evidence) -> bool:
    """Far worse than its start, and not by drift: it was pulled there, or it is held there."""
    is_held = run.novelty < STANDING_STILL or run.attraction < -FAINT_ATTRACTION
    return run.standing < -AHEAD and (run.selection < -_significant(run) or is_held)


def _is_steered(run: Evidence) -> bool:
    """Far better than its start, and not by drift."""
    # A climber that starts at a local optimum gets ahead of nothing, but it stays around its best.
    if run.remoteness < AT_ITS_BEST / 2 and run.is_best_from_start:
        return True
    if run.remoteness < ON_ITS_BEST and run.locality < FEW_DIMENSIONS:
        return True
    is_held = run.remoteness < AT_ITS_BEST or run.attraction > FAINT_ATTRACTION
    return run.peak_standing > AHEAD and (run.selection > _significant(run) or is_held)


def _significant(run: Evidence) -> float:
    """The z-score of selection from n values cannot pass √n, so a short run need only come near that."""
    return min(SIGNIFICANT, 0.9 * math.sqrt(run.snapshots - 1))


def _is_noisy(run: Evidence) -> bool:
    """Costs differ, but not with position: all along, or once the search has come down to the noise."""
    if not run.excess > run.negligible:
        return False
    if run.locality < NO_LOCALITY and run.attraction < FAINT_ATTRACTION:
        return True
    # Without noise, twins have equal costs, and so add their share to the locality.
    least = min(NO_LOCALITY, run.late_copies or 1.0) / 2
    return run.late_locality < least and abs(run.late_attraction) < NO_ATTRACTION


def _is_one_point(run: Evidence) -> bool:
    if run.level == 0 or (run.level < NARROW and run.last_copies > MOSTLY_COPIES):
        return True
    return run.level < ONE_POINT and not min(run.last_prospect, run.late_gain) > run.negligible
