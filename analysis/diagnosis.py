"""Name each stretch of a run, and say what happened."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

REGIMES = ("diversifying", "intensifying", "drifting", "collapsed")


@dataclass(frozen=True)
class Diagnosis:
    labels: list[str]
    stretches: pd.DataFrame
    sentences: list[str]


def diagnose(snapshots: pd.DataFrame) -> Diagnosis:
    rules = [snapshots.spread <= 0.01 * snapshots.spread.cummax(), snapshots.pull > 0.1]
    labels = np.select(rules, ["collapsed", "intensifying"], "diversifying")
    last = np.flatnonzero(np.append(labels[1:] != labels[:-1], True)[: len(labels)])
    ends = snapshots.evaluation.to_numpy()[last]
    stretches = pd.DataFrame({"start": np.append(0, ends)[:-1], "end": ends, "regime": labels[last]})
    return Diagnosis(labels.tolist(), stretches, [f"The run has {len(stretches)} stretches."])
