"""A run's regimes and its cause, from its snapshots."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from analysis.diagnosis import sentences
from analysis.diagnosis.advice import advise
from analysis.diagnosis.causes import CAUSES, finding
from analysis.diagnosis.evidence import Evidence, gather
from analysis.observer.regimes import name_regimes
from analysis.wording import count, exact
from aos.checks import number

NEEDED = ["evaluation", *sentences.AVERAGED, "novelty", "progress", "spread", "copies", "best"]
FOR_A_CAUSE = ["standing", "excess", "locality", "attraction", "remoteness"]
"""The snapshots that aoslab 0.1.0 stored lack these columns."""
FEWEST_SNAPSHOTS = 5
SOLVED = 1e-8
"""An error this small counts as 0, as in the CEC and BBOB competitions."""


@dataclass(frozen=True)
class Diagnosis:
    """What one run did, as `diagnose` returns it.

    Attributes
    ----------
    labels : list of str
        The regime of each snapshot, in order.
    stretches : pandas.DataFrame
        A row for each unbroken stretch of one regime, with the columns `start` and `end`, which count
        evaluations, and `regime`.
    account : list of str
        Sentences that give the cause and the evidence for it.
    finding : str or None
        The cause, but with `"flat"`, `"noisy"` or `"no selection"` in place of `"unguided"`.
    evidence : Evidence or None
        The figures by which the cause was judged.
    advice : str or None
        What to try next. There is none if the run reached its optimum, or has no cause.
    """

    labels: list[str]
    stretches: pd.DataFrame
    account: list[str]
    finding: str | None = None
    evidence: Evidence | None = None
    advice: str | None = None

    @property
    def cause(self) -> str | None:
        """`improving`, `collapsed`, `stuck`, `unguided` or `reversed`. None if the log cannot tell."""
        return self.finding and CAUSES[self.finding]

    @property
    def sentences(self) -> list[str]:
        """The account, and then the advice. The first sentence can stand alone."""
        return [*self.account, *filter(None, [self.advice])]


def diagnose(snapshots: pd.DataFrame, optimum: float | None = None, *, is_steered: bool = False) -> Diagnosis:
    """Say why a run ended as it did, what the search did in each part of it, and what to try next.

    The run gets one of five *causes*:

    - **improving**: it was still getting better at its end.
    - **collapsed**: the population is one point.
    - **stuck**: it still samples, around a place where it finds nothing.
    - **unguided**: cost does not steer it. There is no selection, or the objective is flat or noisy.
    - **reversed**: it follows the wrong sign.

    Each snapshot also gets one of four *regimes*:

    - **diversifying**: the search samples widely, or is widening, and its individuals are not improving.
    - **intensifying**: the search follows its better individuals.
    - **drifting**: new individuals come from earlier ones, but not from the better ones more than the worse.
    - **collapsed**: the population is one point, or nearly, and finds nothing new.

    The rules are this project's own.

    Parameters
    ----------
    snapshots : pandas.DataFrame
        The table that `Observer.snapshots()` returns, for one run. If the run maximised, you may negate
        the column `best`, so that the sentences quote your own values.
    optimum : float, optional
        The best value that there is, if you know it. The run is then judged and described by its error.
        A run that has reached it still has a cause, but gets no advice.
    is_steered : bool
        True if you know that the search follows cost where the observer cannot see it, as when each
        individual comes out of a local search.

    Raises
    ------
    ValueError
        If a column is missing, or the rows are not those of one run in order.

    Examples
    --------
    >>> import numpy as np
    >>> from analysis import Observer
    >>> positions = np.random.default_rng(1).uniform(-5, 5, size=(2000, 10))  # random search
    >>> observer = Observer(seed=1)
    >>> observer.observe(positions, (positions**2).sum(axis=1))
    >>> diagnosis = diagnose(observer.snapshots())
    >>> diagnosis.cause
    'unguided'
    >>> diagnosis.stretches
       start   end        regime
    0      0  2000  diversifying
    """
    if missing := [name for name in NEEDED if name not in getattr(snapshots, "columns", ())]:
        raise ValueError(f"diagnose needs an observer's snapshots, and these have no column {missing[0]!r}")
    if (snapshots["evaluation"].diff() <= 0).any():
        raise ValueError("diagnose needs the snapshots of one run, in order of evaluation")
    errors = None if optimum is None else _errors(snapshots["best"], number("optimum", optimum))
    if errors is not None:
        snapshots = snapshots.assign(best=errors)
    labels = np.array(name_regimes(snapshots.reindex(columns=NEEDED + FOR_A_CAUSE)), object)
    last = labels != np.append(labels, "")[1:]
    ends = snapshots["evaluation"].to_numpy()[last]
    stretches = pd.DataFrame({"start": np.append(0, ends)[:-1], "end": ends, "regime": labels[last]})
    if reason := _why_no_cause(snapshots, stretches):
        return Diagnosis(labels.tolist(), stretches, reason)
    evidence = gather(snapshots)
    found, solved_by = finding(evidence, is_steered), None
    if errors is not None and evidence.best <= (tolerance := _tolerance(errors)):
        solved_by = int(snapshots["evaluation"][errors <= tolerance].iloc[0])
    account = sentences.account(found, evidence, snapshots, stretches, errors is not None, solved_by)
    if optimum is not None and errors is None:
        account.append(f"The best is better than {exact(optimum)}, so that was not taken for the optimum.")
    advice = None if solved_by else advise(found, evidence)
    return Diagnosis(labels.tolist(), stretches, account, found, evidence, advice)


def to_the_end(snapshots: pd.DataFrame, evaluations: int, best: float) -> pd.DataFrame:
    """The snapshots, with the last one stretched over the final evaluations, which filled no block."""
    snapshots = snapshots.copy()
    snapshots.loc[snapshots.index[-1:], "evaluation"] = evaluations
    snapshots.loc[snapshots.index[-1:], "best"] = best
    return snapshots


def _errors(best: pd.Series, optimum: float) -> pd.Series | None:
    """None if the run has passed this supposed optimum. Its `best` rises if the user has negated that."""
    finite = best[np.isfinite(best)]
    direction = np.sign(finite.iloc[-1] - finite.iloc[0]) if len(finite) else 0
    errors = abs(best - optimum)
    return None if direction and direction * (finite.iloc[-1] - optimum) > _tolerance(errors) else errors


def _tolerance(errors: pd.Series) -> float:
    """It is smaller if even the first error is under 1, so that tiny units do not solve a run."""
    return SOLVED * min(1.0, errors[np.isfinite(errors)].max())


def _why_no_cause(snapshots: pd.DataFrame, stretches: pd.DataFrame) -> list[str]:
    if len(snapshots) < FEWEST_SNAPSHOTS:
        return [
            f"The run is too short to tell a cause: it has {count(len(snapshots), 'snapshot')}, and needs "
            f"{FEWEST_SNAPSHOTS}. Try a longer run, or a shorter period."
        ]
    if not np.isfinite(snapshots["best"].iloc[-1]):
        total = snapshots["evaluation"].iloc[-1]
        return [f"None of {total:,} evaluations left a finite best, so there is no selection to diagnose."]
    if not set(FOR_A_CAUSE) <= set(snapshots):
        older = "These snapshots are from aoslab 0.1.0, and lack the measures that tell a cause."
        return [sentences.regimes(stretches), sentences.dependencies(snapshots), older]
    return []
