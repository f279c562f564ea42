"""A pool of operators written as a list: `operators=[0035,1111,mymodule.flip]`."""

import re
from typing import Any

from aos.pool import label_of
from aoslab.parts import Node, UnknownParameter, completed, hint
from aoslab.sources import Sources
from ea.parts import Operator
from ea.real.crossovers import CROSSOVERS_BY_NAME
from ea.real.mutation import NonUniformMutation, UniformReset
from ea.real.problem import BoxProblem
from sat.crossovers import Crossover
from sat.problem import SatProblem

_REAL: dict[str, type] = {**CROSSOVERS_BY_NAME, "mutation": NonUniformMutation, "reset": UniformReset}
_REAL_NAME = re.compile(rf"({'|'.join(_REAL)})-(\d+\.?\d*)", re.IGNORECASE)
_NEEDS = {"sat.": (SatProblem, "a SAT problem"), "ea.real.": (BoxProblem, "a problem over real vectors")}


def pool_node(names: Any, sources: Sources) -> Node:
    """The node of a pool, from one name or a list of them."""
    members = [_member(name, sources) for name in (names if isinstance(names, list) else [names])]
    if isinstance(names, str) and isinstance(members[0], dict):
        return members[0]
    return {"_target_": "aoslab.pools.listed", "members": members}


def listed(members: list[Any]) -> list[Operator]:
    """Operators from their labels. Those that are built already, and pools of them, join as they are."""
    pool = []
    for member in members:
        if not isinstance(member, str | int):
            pool += as_pool(member)
        elif match := _REAL_NAME.fullmatch(str(member)):
            pool.append(_REAL[match[1].lower()](float(match[2])))
        else:
            pool.append(Crossover(str(member)))
    return pool


def as_pool(operators: Any) -> list[Operator]:
    return list(operators) if isinstance(operators, list | tuple) else [operators]


def check_fit(pool: list[Operator], problem: Any, problem_name: str) -> None:
    for operator in pool:
        for package, (kind, words) in _NEEDS.items():
            if type(operator).__module__.startswith(package) and not isinstance(problem, kind):
                raise ValueError(
                    f"operator {label_of(operator)} needs {words}, and problem={problem_name} is not one"
                )


def _member(name: Any, sources: Sources) -> Node | str:
    pools = sources.options("operators")
    if isinstance(name, dict) and "_target_" in name:
        try:
            return completed("operators", name)
        except UnknownParameter as error:
            raise ValueError(f"operator {name['_target_']} has no parameter {error}") from None
    if name in pools:
        node = sources.choice("operators", name)
        if node.pop("brings", None):
            raise ValueError(f"operators={name} needs settings of its own, and cannot be part of a list")
        node.pop("kind", None)
        return node
    if str(name).isdigit() or _REAL_NAME.fullmatch(str(name)):
        return str(name)
    if isinstance(name, str) and "." in name:
        return {"_target_": name}
    others = (
        "" if "?" in (near := hint(str(name), pools)) else ", or list some, as in [0035,BLX-0.5,module.name]"
    )
    raise ValueError(f"there are no operators {name!r}{near}{others}")
