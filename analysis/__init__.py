"""What a search did, read from arrays and tables."""

from analysis.dependency import dependencies
from analysis.observer import Observer

__all__ = ["Observer", "dependencies"]
