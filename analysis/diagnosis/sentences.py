"""Say what a run's cause is, and what shows it."""

import math

import pandas as pd

from analysis.diagnosis.causes import AT_ITS_BEST
from analysis.diagnosis.evidence import Evidence
from analysis.observer.guidance import START
from analysis.observer.regimes import AHEAD, WALKING
from analysis.wording import count, exact, number

AVERAGED = ["fd", "gd", "fd_chance", "gd_chance", "pull"]
HEADLINES = {
    "improving": "The search was still improving at the end of its {total} evaluations.",
    "collapsed": "The population has collapsed to one point.",
    "stuck": "The search is stuck: it still samples, but finds almost nothing better.",
    "flat": "The search is unguided: the objective is flat where it looks.",
    "noisy": "The search is unguided: at the size of its steps, the objective is mostly noise.",
    "no selection": "The search is unguided: it does not follow its better individuals.",
    "reversed": "The search is reversed: it follows its worse individuals.",
}


def account(
    finding: str,
    run: Evidence,
    snapshots: pd.DataFrame,
    stretches: pd.DataFrame,
    is_error: bool,
    solved_by: int | None,
) -> list[str]:
    stride = int(snapshots["stride"].max()) if "stride" in snapshots else 1
    sampling = [f"There is a snapshot of one block in {stride}, so evaluations are approximate."] * (
        stride > 1
    )
    if solved_by:
        story = [f"The search reached the optimum by evaluation {solved_by:,}, so there is nothing to mend."]
    else:
        story = [
            HEADLINES[finding].format(total=f"{run.evaluations:,}"),
            _evidence(finding, run, stretches),
            _best(run, snapshots, is_error),
        ]
    return [*story, dependencies(snapshots), *sampling]


def regimes(stretches: pd.DataFrame) -> str:
    lengths = stretches["end"] - stretches["start"]
    shares = (lengths.groupby(stretches["regime"]).sum() / lengths.sum()).sort_values(ascending=False)
    return f"The run was {', '.join(f'{_percent(share)} {regime}' for regime, share in shares.items())}."


def dependencies(snapshots: pd.DataFrame) -> str:
    means, undefined = snapshots[AVERAGED].mean(), snapshots["fd"].isna().mean()
    pull = f"Pull averaged {_signed(means['pull'])}, where random search reads 0"
    if math.isnan(means["fd"]):
        return f"{pull}; fd and gd were undefined throughout."
    levels = (f"{name} {means[name]:.2f} (chance {means[f'{name}_chance']:.2f})" for name in ("fd", "gd"))
    gaps = f", both undefined in {_percent(undefined)} of the snapshots" if undefined else ""
    return f"{pull}; {' and '.join(levels)}{gaps}."


def _evidence(finding: str, run: Evidence, stretches: pd.DataFrame) -> str:
    against_start = (
        f"In the last quarter, its individuals beat its first {START} in "
        f"{_percent((1 + run.standing) / 2)} of comparisons"
    )
    widened = f" It widened or started again {count(run.restarts, 'time')}." * bool(run.restarts)
    gain = f"improved by {number(run.late_gain)}" if run.late_gain else "did not improve"
    match finding:
        case "improving":
            fall = f", and the median cost by {number(run.median_fall)}" * (run.median_fall > 0)
            if not run.late_gain:
                return f"In the last quarter the median cost improved by {number(run.median_fall)}."
            return f"In the last quarter the best {gain}{fall}."
        case "collapsed":
            ending = stretches.iloc[-1]
            since = f", and has been narrow since evaluation {ending.start:,}" * (
                ending.regime == "collapsed"
            )
            size = f"{run.level:.1g} of its widest spread" if run.level else "no spread"
            return f"At the end it has {size}{since}.{widened}"
        case "stuck":
            place = " Its individuals lie around the best one." * (run.remoteness < AT_ITS_BEST)
            return (
                f"In the last quarter the best {gain}, and the median cost was {number(run.excess)} "
                f"worse.{place}{widened}"
            )
        case "flat":
            share = _percent(1.0 if run.flat_share == 1 else run.late_flat_share)
            return f"All individuals have one cost in {share} of the last blocks, though their genes differ."
        case "noisy":
            alike = _signed(min(run.locality, run.late_locality))
            return f"Neighbours' costs are hardly alike: the locality is {alike}, where pure noise reads 0."
        case "reversed":
            return f"{against_start}, where random search would in half."
    if run.novelty > WALKING:
        return "It moves on from each individual, whether that is better than the one before or worse."
    if run.standing > AHEAD:
        return f"{against_start}, but by a drift that chance explains."
    return f"{against_start}, and random search would in half."


def _best(run: Evidence, snapshots: pd.DataFrame, is_error: bool) -> str:
    best = snapshots.set_index("evaluation")["best"]
    name = f"The least error, {number(run.best)}" if is_error else f"The best, {exact(run.best)}"
    text, idle = f"{name}, was reached by evaluation {run.found:,}", 1 - run.found / run.evaluations
    text += f", so the last {_percent(idle)} of the run found no new best." if idle else "."
    close = (best - run.best).abs() <= 1e-3 * min(abs(run.best), abs(run.best - float(best.iloc[0])))
    if run.found - close.idxmax() >= 0.1 * run.evaluations:
        text += f" It was within 0.1% of that by evaluation {close.idxmax():,}."
    return text


def _signed(value: float) -> str:
    return f"{round(value, 2) + 0.0:.2f}".replace("-", "−")


def _percent(share: float) -> str:
    return "under 1%" if 0 < share < 0.005 else "over 99%" if 0.995 <= share < 1 else f"{share:.0%}"
