"""Search over real vectors: problems, operators and the measure of diversity."""

from ea.real.bbob import bbob
from ea.real.cec2005 import cec2005
from ea.real.cma import CMAES
from ea.real.crossovers import Arithmetic, Blend, Heuristic, paper_crossovers
from ea.real.differential import DifferentialEvolution
from ea.real.diversity import Dispersion
from ea.real.generational import Generation, paper_algorithms, paper_operators
from ea.real.mutation import NonUniformMutation, UniformReset
from ea.real.objective import Objective
from ea.real.portfolio import KeepBestChild, default_operators, portfolio_options
from ea.real.problem import BoxProblem
from ea.real.quasi_newton import BFGS

__all__ = [
    "BFGS",
    "CMAES",
    "Arithmetic",
    "Blend",
    "BoxProblem",
    "DifferentialEvolution",
    "Dispersion",
    "Generation",
    "Heuristic",
    "KeepBestChild",
    "NonUniformMutation",
    "Objective",
    "UniformReset",
    "bbob",
    "cec2005",
    "default_operators",
    "paper_algorithms",
    "paper_crossovers",
    "paper_operators",
    "portfolio_options",
]
