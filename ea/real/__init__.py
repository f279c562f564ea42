"""Search over real vectors: problems, operators and the measure of diversity."""

from ea.real.bbob import bbob
from ea.real.cec2005 import cec2005
from ea.real.crossovers import Arithmetic, Blend, Heuristic, paper_crossovers
from ea.real.diversity import Dispersion
from ea.real.generational import Generation, paper_algorithms, paper_operators
from ea.real.mutation import NonUniformMutation, UniformReset
from ea.real.objective import Objective
from ea.real.problem import BoxProblem

__all__ = [
    "Arithmetic",
    "Blend",
    "BoxProblem",
    "Dispersion",
    "Generation",
    "Heuristic",
    "NonUniformMutation",
    "Objective",
    "UniformReset",
    "bbob",
    "cec2005",
    "paper_algorithms",
    "paper_crossovers",
    "paper_operators",
]
