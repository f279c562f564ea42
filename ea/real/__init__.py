"""Search over real vectors: problems, operators and the measure of diversity."""

from ea.real.adaptive_de import ADAPTIVE_DE
from ea.real.bbob import bbob
from ea.real.box import BoxProblem
from ea.real.cec2005 import cec2005
from ea.real.diversity import Dispersion
from ea.real.generational import Generation, paper_algorithms, paper_operators
from ea.real.objective import Objective
from ea.real.operators.crossovers import Arithmetic, Blend, Heuristic, paper_crossovers
from ea.real.operators.differential import Differential, de_operators
from ea.real.operators.in_turn import InTurn
from ea.real.operators.mutation import NonUniformMutation, UniformReset
from ea.real.portfolio.cma import CMAES
from ea.real.portfolio.differential import DifferentialEvolution
from ea.real.portfolio.quasi_newton import BFGS
from ea.real.portfolio.recipe import PORTFOLIO, KeepBestChild, default_operators, portfolio_options
from ea.real.portfolio.sqp import SQP

__all__ = [
    "ADAPTIVE_DE",
    "BFGS",
    "CMAES",
    "PORTFOLIO",
    "SQP",
    "Arithmetic",
    "Blend",
    "BoxProblem",
    "Differential",
    "DifferentialEvolution",
    "Dispersion",
    "Generation",
    "Heuristic",
    "InTurn",
    "KeepBestChild",
    "NonUniformMutation",
    "Objective",
    "UniformReset",
    "bbob",
    "cec2005",
    "de_operators",
    "default_operators",
    "paper_algorithms",
    "paper_crossovers",
    "paper_operators",
    "portfolio_options",
]
