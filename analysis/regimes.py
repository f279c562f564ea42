"""The rules that name each snapshot's regime. They are ours, and none depends on the problem's units."""

import numpy as np
import pandas as pd

REGIMES = ("diversifying", "intensifying", "drifting", "collapsed")

NARROW, WIDE = 0.1, 0.7
"""Of the widest spread so far."""
PATIENCE = 10
"""Snapshots for which a narrow population may go without a new best."""
WINDOWS = (5, 15, 45, 135)
"""Weak selection shows only over many snapshots."""
STANDARD_ERRORS = 2.5


def name_regimes(snapshots: pd.DataFrame) -> list[str]:
    """A regime for each snapshot: the first whose rule holds, then the commonest among five in a row."""
    if snapshots.empty:
        return []
    snapshots = snapshots.reset_index(drop=True)
    level = _level(snapshots)
    collapsed = _collapsed(snapshots, level)
    diversifying = ~collapsed & _diversifying(snapshots, level)
    rest = ~collapsed & ~diversifying
    intensifying = rest & _selecting(snapshots, rest)
    holds = pd.concat([diversifying, intensifying, rest & ~intensifying, collapsed], axis=1).astype(float)
    votes = holds.rolling(5, center=True, min_periods=1).sum() + holds / 2
    return np.array(REGIMES)[votes.to_numpy().argmax(axis=1)].tolist()


def _level(snapshots: pd.DataFrame) -> pd.Series:
    """Spread over the widest so far. A block that straddles a jump is wide, so a width must last to count."""
    spread = snapshots["spread"]
    return (spread / spread.rolling(3, min_periods=1).min().cummax()).fillna(0)


def _median(values: pd.Series, window: int = 3) -> pd.Series:
    return values.rolling(window, center=True, min_periods=1).median()


def _collapsed(snapshots: pd.DataFrame, level: pd.Series) -> pd.Series:
    """Nearly all copies, or narrow and no longer finding anything: a search closing in is narrow too."""
    narrow = _median(level) < NARROW
    best = snapshots["best"].where(np.isfinite)
    worthwhile = 1e-8 * np.minimum(best.abs(), best.max() - best.min())
    finds = narrow & (best.diff().abs() > worthwhile)
    finds_soon = finds[::-1].rolling(PATIENCE, min_periods=1).max()[::-1] > 0
    copies = _median(snapshots["copies"])
    return (narrow & (~finds_soon | (copies > 0.9))) | (snapshots["spread"] == 0)


def _diversifying(snapshots: pd.DataFrame, level: pd.Series) -> pd.Series:
    """Widening, or wide and as far from the last block as fresh samples would be; and not getting better."""
    novelty = _median(snapshots["novelty"].clip(upper=1e3))
    fresh = novelty.between(0.93, 2) & (_median(snapshots["copies"]) < 0.1)
    smooth = _median(snapshots["spread"])
    widening = (smooth > 1.3 * smooth.shift()) & (level > NARROW)
    return (widening | (fresh & (_median(level) > WIDE))) & (_median(snapshots["progress"]) < 0.15)


def _selecting(snapshots: pd.DataFrame, among: pd.Series) -> pd.Series:
    """Pull and progress lie above 0 by more than this run's own noise, which steady state makes large."""
    signal = ((snapshots["pull"] + snapshots["progress"]) / 2).where(among)
    # For normal noise, the median step between neighbours is 0.95σ, and a median's error is 1.25σ/√n.
    noise = 1.25 / 0.95 * np.fmax(0.02, _median(signal.diff().abs(), WINDOWS[2]))
    local = _median(signal, WINDOWS[0])
    selecting = local > 0.35
    for window in WINDOWS:
        median = _median(signal, window)
        count = signal.rolling(window, center=True, min_periods=0).count()
        # A long window may reach into another regime, and then it disagrees with the short one.
        agrees = (median - local) * np.sqrt(WINDOWS[0]) < STANDARD_ERRORS * noise
        selecting |= agrees & (median * np.sqrt(count) > STANDARD_ERRORS * noise)
    return selecting
