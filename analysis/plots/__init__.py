"""Figures from tables. Each function returns a matplotlib `Figure`, and none touches pyplot."""

from analysis.plots.operators import compass, credit, shares
from analysis.plots.traces import convergence

__all__ = ["compass", "convergence", "credit", "shares"]
