"""`problem=improve`: a user's own solution, objective and moves."""

import os
import pprint
import sys
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from aos.checks import as_list, number
from aos.parts import Selector
from aos.pool import label_of
from aoslab.experiment.nodes import hint, locate
from aoslab.keys import Config
from aoslab.user_code import file_stamp
from ea.iterated import MovePool, SolutionProblem

_REQUIRED = ("start", "objective", "perturbations")
_OPTIONAL = ("local_searches", "distance", "maximize")
_FIXED = {
    "operators": "moves",
    "gain": "ea.iterated.AcceptedMovement",
    "replacement": "ea.iterated.Annealing",
    "observer": "none",
    "population": 1,
    "offspring": 1,
}


class OwnSolution(SolutionProblem):
    """The problem, together with its moves."""

    def __init__(self, perturbations: Any, local_searches: Any = (), **arguments: Any) -> None:
        super().__init__(**arguments)
        self.moves = [as_list(perturbations), as_list(local_searches)]
        self.optimum: float | None = None
        self.pool: MovePool

    def best_as_text(self) -> str:
        """By its `__str__` if it has one, and otherwise with all that it holds."""
        best = self.best()
        kind = type(best)
        with np.printoptions(threshold=sys.maxsize, floatmode="unique", legacy="1.25"):
            if kind.__str__ is not object.__str__:
                return f"{best}\n"
            shown = best.__getstate__() if kind.__repr__ is object.__repr__ else best
            return pprint.pformat(shown, width=110, compact=True, sort_dicts=False) + "\n"


def from_setup(setup: str, path: str | None = None, optimum: float | None = None) -> OwnSolution:
    """`setup` names a function that takes the `path`, if there is one, and returns `improve`'s arguments."""
    function, files = locate(setup), [] if path is None else [os.path.expanduser(str(path))]
    for file in files:
        file_stamp(file)  # which names a file that cannot be read
    try:
        arguments = function(*files)
    except Exception as error:  # the user's function may fail in any way
        raise ValueError(f"problem.setup={setup} failed: {type(error).__name__}: {error}") from error
    if not isinstance(arguments, Mapping) or any(name not in arguments for name in _REQUIRED):
        raise ValueError(f"problem.setup={setup} must return a dict with {', '.join(_REQUIRED)}")
    for name in arguments.keys() - {*_REQUIRED, *_OPTIONAL}:
        raise ValueError(f"problem.setup={setup} returns the key {name}{hint(name, _REQUIRED + _OPTIONAL)}")
    problem = OwnSolution(**arguments)
    problem.optimum = None if optimum is None else problem.sign * number("problem.optimum", optimum)
    return problem


@dataclass
class OwnMoves:
    """The problem's moves, `without` some that are given by name."""

    without: Any = ()

    def operators(self, problem: Any, selector: Selector, config: Config) -> list[Any]:
        if not isinstance(problem, OwnSolution):
            raise ValueError("operators=moves needs problem=improve")
        left_out, names = as_list(self.without), [label_of(move) for kind in problem.moves for move in kind]
        for name in left_out:
            if name not in names:
                raise ValueError(f"operators.without names no move: {name}{hint(str(name), names)}")
        moves = ([move for move in kind if label_of(move) not in left_out] for kind in problem.moves)
        time_limit = config["time_limit"] if config["budget"] is None else None
        problem.pool = MovePool(problem, next(moves), next(moves), selector, time_limit)
        return problem.pool.operators


def check_single_solution(config: Config) -> None:
    """Refuse the parts of a population's search."""
    given = config["choices"] | {key: config[key] for key in ("population", "offspring")}
    for key, needed in _FIXED.items():
        if given[key] != needed:
            raise ValueError(
                f"problem=improve searches with one solution, and cannot take {key}={given[key]}"
            )
    if config["budget"] is None and config["time_limit"] is None:
        raise ValueError("problem=improve needs a budget or a time_limit: it cools as that runs out")
