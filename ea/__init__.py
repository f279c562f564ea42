"""The search loop: `evolve` for populations, `improve` for one solution, and `minimize` for functions."""

from typing import TYPE_CHECKING, Any

from ea.evolution import Result, evolve
from ea.feasibility import feasible_first
from ea.gains import (
    ChildGain,
    MatchedRecord,
    NewRecord,
    ParentImprovement,
    PopulationChange,
    SurvivingMovement,
)
from ea.iterated import Improvement, improve
from ea.milestones import Milestones
from ea.parts import Brood
from ea.population import Population
from ea.recipe import Recipe
from ea.replacement import ReplaceAll, ReplaceByAngle, ReplaceOldest, ReplaceParent, ReplaceWorst
from ea.search import Search
from ea.selection import select
from ea.state import State
from ea.trace import Trace

if TYPE_CHECKING:
    from ea.real.minimize import minimize

__all__ = [
    "Brood",
    "ChildGain",
    "Improvement",
    "MatchedRecord",
    "Milestones",
    "NewRecord",
    "ParentImprovement",
    "Population",
    "PopulationChange",
    "Recipe",
    "ReplaceAll",
    "ReplaceByAngle",
    "ReplaceOldest",
    "ReplaceParent",
    "ReplaceWorst",
    "Result",
    "Search",
    "State",
    "SurvivingMovement",
    "Trace",
    "evolve",
    "feasible_first",
    "improve",
    "minimize",
    "select",
]


def __getattr__(name: str) -> Any:
    if name == "minimize":  # it loads scipy.optimize, which a SAT run should not wait for
        from ea.real.minimize import minimize

        return minimize
    raise AttributeError(f"module 'ea' has no attribute {name!r}")
