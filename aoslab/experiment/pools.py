"""Operators from their labels, and whether they fit a problem."""

import re
from typing import Any

from aos.checks import as_list
from aos.pool import label_of
from ea.parts import Operator
from ea.real.box import BoxProblem
from ea.real.operators.crossovers import CROSSOVERS_BY_NAME
from ea.real.operators.differential import DE_LABEL, Differential
from ea.real.operators.mutation import NonUniformMutation, UniformReset
from sat.crossovers import Crossover
from sat.problem import SatProblem

_REAL: dict[str, type] = {**CROSSOVERS_BY_NAME, "mutation": NonUniformMutation, "reset": UniformReset}
_REAL_NAME = re.compile(rf"({'|'.join(_REAL)})-(\d+\.?\d*)", re.IGNORECASE)
_NEEDS = {"sat.": (SatProblem, "a SAT problem"), "ea.real.": (BoxProblem, "a problem over real vectors")}


def is_label(name: str) -> bool:
    """Whether `listed` takes this for the label of one of our operators."""
    return name.isdigit() or bool(_REAL_NAME.fullmatch(name) or DE_LABEL.fullmatch(name))


def listed(members: list[Any]) -> list[Operator]:
    """Operators from their labels. Those that are built already, and pools of them, join as they are."""
    pool = []
    for member in members:
        if not isinstance(member, str | int):
            pool += as_list(member)
        elif match := _REAL_NAME.fullmatch(str(member)):
            pool.append(_REAL[match[1].lower()](float(match[2])))
        elif match := DE_LABEL.fullmatch(str(member)):
            pool.append(Differential(match[1].lower(), float(match[2]), float(match[3]), bool(match[4])))
        else:
            pool.append(Crossover(str(member)))
    return pool


def check_fit(pool: list[Operator], problem: Any, problem_name: str) -> None:
    for operator in pool:
        for package, (kind, words) in _NEEDS.items():
            if type(operator).__module__.startswith(package) and not isinstance(problem, kind):
                raise ValueError(
                    f"operator {label_of(operator)} needs {words}, and problem={problem_name} is not one"
                )
