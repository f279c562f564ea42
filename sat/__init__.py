"""SAT and MaxSAT: formulas, their files, and the operators that search them."""

from sat.dimacs import read
from sat.formula import Formula
from sat.generator import random_formula

__all__ = ["Formula", "random_formula", "read"]
