"""What a comparison's page is drawn from."""

from dataclasses import dataclass

import numpy as np
import pandas as pd


@dataclass(frozen=True)
class Evidence:
    """What is known of the settings on one problem.

    runs: a row for each run, with setting, cost and evaluations, and perhaps what `compare` reads, fd and gd.
    measure: what `cost` is, such as "error".
    bands: setting, evaluation, and the medians `best` and `diversity`, each with `_low` and `_high`.
    shares: a row for each setting and a column for each operator.
    target: a phrase that says what counts as success.
    hits: for each run, its time to each of `anytime.targets`, or NaN. None unless all runs have a trace.
    """

    runs: pd.DataFrame
    measure: str
    bands: pd.DataFrame
    shares: pd.DataFrame
    target: str
    hits: np.ndarray | None = None
