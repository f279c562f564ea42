"""What runs are compared by."""

import math
from dataclasses import dataclass

import numpy as np
import pandas as pd

from analysis.diagnosis import SOLVED


@dataclass(frozen=True)
class Scale:
    """The error where the optimum is known, and else the cost as it is."""

    measure: str = "cost"
    optimum: float = 0.0
    tolerance: float = 0.0

    @classmethod
    def of(cls, runs: pd.DataFrame) -> "Scale":
        if "error" not in runs or not np.isfinite(runs["error"]).any():
            return cls()
        best = runs.loc[runs["error"].abs().idxmin()]  # its difference loses the fewest digits
        return cls("error", best["best"] - best["error"], SOLVED)

    def costs(self, bests: np.ndarray) -> np.ndarray:
        return np.where(abs(bests - self.optimum) <= self.tolerance, 0.0, bests - self.optimum)

    def best(self, cost: float) -> float:
        """The highest `best` that has this cost or less, allowing for the rounding of the sum."""
        return (
            (cost or self.tolerance) + self.optimum + (math.ulp(cost + self.optimum) if self.optimum else 0)
        )
