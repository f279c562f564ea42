"""Figures from tables. Each function returns a matplotlib `Figure`, and none touches pyplot."""

from analysis.plots.operators import compass, credit, shares

__all__ = ["compass", "credit", "shares"]
