"""Iterated local search, or large neighbourhood search, on one solution of any type."""

from ea.iterated.acceptance import AcceptedMovement, Annealing
from ea.iterated.interface import Improvement, improve
from ea.iterated.problem import SolutionProblem
from ea.iterated.steps import MovePool

__all__ = ["AcceptedMovement", "Annealing", "Improvement", "MovePool", "SolutionProblem", "improve"]
