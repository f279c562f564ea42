"""The problems that a configuration can name, and their solutions as text."""

import os
from functools import lru_cache
from typing import Any

import numpy as np

import sat
from aos.checks import number, whole
from aoslab.experiment.nodes import locate
from aoslab.experiment.own_solution import OwnSolution
from aoslab.user_code import file_stamp
from ea.feasibility import costs_of
from ea.parts import Problem, Rows
from ea.real.objective import Objective
from sat.formula import MAX_VARIABLES
from sat.problem import SatProblem


def random_sat(variables: int = 500, clauses: int | None = None, k: int = 3, seed: int = 0) -> SatProblem:
    """One formula for all of an experiment's seeds; by default with 4.25 clauses for each variable."""
    variables = whole("problem.variables", variables, high=MAX_VARIABLES)
    clauses = round(4.25 * variables) if clauses is None else whole("problem.clauses", clauses)
    return SatProblem(
        _random_formula(variables, clauses, whole("problem.k", k), whole("problem.seed", seed, low=0))
    )


def dimacs(path: str, optimum: float | None = None) -> SatProblem:
    file = os.path.expanduser(str(path))
    return _with_optimum(SatProblem(_read_formula(file, os.getcwd(), file_stamp(file))), optimum)


def function(
    objective: str,
    bounds: list[Any],
    dimension: int | None = None,
    optimum: float | None = None,
    args: list[Any] | None = None,
    integrality: list[bool] | None = None,
    vectorized: bool = False,
    constraints: str | None = None,
) -> Objective:
    """The function `module.name`. `bounds` has a pair for each coordinate, or one for all `dimension`.

    `constraints` names one of SciPy's constraints in a module, or a list of them.
    """
    if isinstance(bounds, list) and len(bounds) == 2 and not isinstance(bounds[0], list):
        if dimension is None:
            raise ValueError(
                "problem.bounds is one pair: add problem.dimension, or list a pair for each coordinate"
            )
        bounds = [bounds] * whole("problem.dimension", dimension, high=1_000_000)
    if integrality is not None and not np.isin(integrality, (True, False)).all():
        raise ValueError(f"problem.integrality takes true or false for each coordinate, not {integrality!r}")
    problem = Objective(
        locate(objective),
        bounds,
        args=args or (),
        integrality=integrality,
        vectorized=vectorized,
        constraints=() if constraints is None else locate(constraints),
    )
    if dimension not in (None, problem.dimension):
        raise ValueError(
            f"problem.dimension is {dimension!r}, but problem.bounds has {problem.dimension} pairs"
        )
    return _with_optimum(problem, optimum)


def solution(problem: Problem, row: Rows, cost: float) -> tuple[str, float]:
    """A row as its file holds it, and its cost, which is exact for a formula, and +inf if infeasible."""
    if isinstance(problem, OwnSolution):
        return problem.best_as_text(), problem.best_cost
    if isinstance(problem, SatProblem):
        values = problem.assignment(row)
        row, cost = np.arange(1, len(values) + 1) * np.where(values, 1, -1), problem.formula.cost(values)
    if getattr(problem, "is_constrained", False):
        cost = float(costs_of(cost))
    return " ".join(map(str, row.ravel().tolist())) + "\n", cost


def _with_optimum(problem: Any, optimum: float | None) -> Any:
    problem.optimum = None if optimum is None else number("problem.optimum", optimum)
    return problem


# Each seed has a problem of its own, but need not wait for its formula.
_random_formula = lru_cache(maxsize=1)(sat.random_formula)


@lru_cache(maxsize=1)
def _read_formula(path: str, *version: Any) -> sat.Formula:
    return sat.read(path)
