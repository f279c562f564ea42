"""From a configuration to the parts of a search. The files in conf/ name the functions here."""

from aoslab.experiment.own_solution import OwnMoves, from_setup
from aoslab.experiment.pools import listed
from aoslab.experiment.problems import dimacs, function, random_sat
from aoslab.experiment.setup import MAX_POPULATION_BYTES, Setup, build, check

__all__ = [
    "MAX_POPULATION_BYTES",
    "OwnMoves",
    "Setup",
    "build",
    "check",
    "dimacs",
    "from_setup",
    "function",
    "listed",
    "random_sat",
]
