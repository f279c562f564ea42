"""How runs fare at every moment, and not only at their end."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

TARGETS = 51
_POINTS = 120


def targets(final_costs: ArrayLike, is_error: bool) -> list[float]:
    """COCO's errors from 100 to 1e-8 (Hansen et al. 2021), or else even steps across the final costs."""
    if is_error:
        return np.logspace(2, -8, TARGETS).tolist()
    costs = np.asarray(final_costs, float)
    costs = costs[np.isfinite(costs)] if np.isfinite(costs).any() else np.zeros(1)
    steps = np.linspace(0, 1, TARGETS)
    return np.clip((1 - steps) * costs.max() + steps * costs.min(), costs.min(), costs.max()).tolist()


def distribution(runs: pd.DataFrame, hits: np.ndarray) -> pd.DataFrame:
    """The share of the targets that each setting has `reached` by each `evaluation`, on a logarithmic grid.

    `hits` has a row for each run, with its time to each target, or NaN. Every problem weighs the same. The
    grid starts where every run has been `first_traced`, so that a large first population is no handicap.
    """
    last = runs["evaluations"].max()
    grid = np.geomspace(min(runs["first_traced"].max(), last / 2), last, _POINTS)
    grid = np.round(grid, 6)  # its ends are whole numbers
    reached = np.array([np.searchsorted(times, grid, "right") for times in np.sort(hits)]) / hits.shape[1]
    cells = [runs["setting"].to_numpy(), runs["problem"].to_numpy()]
    shares = pd.DataFrame(reached, columns=grid).groupby(cells).mean().groupby(level=0).mean()
    return shares.rename_axis(index="setting", columns="evaluation").stack().reset_index(name="reached")


def on_grid(evaluations: np.ndarray, values: np.ndarray, grid: np.ndarray) -> np.ndarray:
    """The latest of the values at each point of the grid, and NaN before the first."""
    rows = np.searchsorted(evaluations, grid, "right") - 1
    return np.where(rows >= 0, values[..., rows], np.nan)


def quartiles(name: str, curves: np.ndarray) -> dict[str, np.ndarray]:
    """The columns `name`, `name_low` and `name_high`, of curves with a row for each run."""
    # Order statistics, because interpolating between infinite costs gives NaN.
    ordered, last = np.sort(curves, axis=0), len(curves) - 1
    return {
        name: ordered[last // 2] / 2 + ordered[(last + 1) // 2] / 2,
        f"{name}_low": ordered[round(last / 4)],
        f"{name}_high": ordered[last - round(last / 4)],
    }
