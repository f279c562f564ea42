"""Iterated local search, or large neighbourhood search, on one solution of any type."""

from ea.iterated.acceptance import AcceptedMovement, Annealing
from ea.iterated.interface import Improvement, improve
from ea.iterated.pool import MovePool
from ea.iterated.problem import SolutionProblem

__all__ = ["AcceptedMovement", "Annealing", "Improvement", "MovePool", "SolutionProblem", "improve"]
