"""SAT and MaxSAT: formulas, their files, and the operators that search them."""

from sat.dimacs import read
from sat.formula import Formula
from sat.generator import random_formula
from sat.solver import Answer, Status, solve

__all__ = ["Answer", "Formula", "Status", "random_formula", "read", "solve"]
