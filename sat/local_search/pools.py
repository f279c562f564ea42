"""Pools of SAT operators that include local search."""

from collections.abc import Sequence

from aos import Guaranteed
from aos.checks import as_list
from ea import MatchedRecord, Recipe, ReplaceWorst
from ea.parts import Operator
from sat.crossovers import crossovers
from sat.local_search.probsat import ProbSat
from sat.local_search.unit_walk import UnitWalk
from sat.local_search.weighting import ClauseWeighting

METHODS = ("probsat", "weighting", "unit_walk")


def local_searches(
    methods: Sequence[str] = METHODS, effort: float = ProbSat.effort, patience: float = ProbSat.patience
) -> list[Operator]:
    """The pool `operators=local_search`: probSAT, clause weighting and UnitWalk, each as an operator.

    Each keeps a walk that goes on from call to call. A call's child is the best assignment that it met.

    Parameters
    ----------
    methods
        Some of `"probsat"`, `"weighting"` and `"unit_walk"`.
    effort
        A call does about the work of this many evaluations of the formula.
    patience
        A method's k-th walk ends after k × `patience` calls that do not lower its cost.

    References
    ----------
    Balint and Schöning (2012); Thornton, Pham, Bain and Ferreira (2004); Hirsch and Kojevnikov (2005).
    """
    known = {method.label: method for method in (ProbSat, ClauseWeighting, UnitWalk)}
    names = as_list(methods)
    if not names or any(name not in METHODS for name in names):
        raise ValueError(f"methods must list some of {', '.join(METHODS)}, not {methods!r}")
    return [known[name](effort, patience) for name in names]


def memetic(
    methods: Sequence[str] = METHODS,
    codes: Sequence[str] = ("1111", "5011", "0011", "6011"),
    effort: float = ProbSat.effort,
    patience: float = ProbSat.patience,
) -> list[Operator]:
    """The pool `operators=memetic`: the local searches, and crossovers that recombine what they find.

    `codes` names the crossovers. The other parameters are those of `local_searches`.
    """
    return [*local_searches(methods, effort, patience), *crossovers(codes)]


LOCAL_SEARCH = Recipe(local_searches, Guaranteed(), MatchedRecord(), ReplaceWorst(), population_size=4)
"""The search that `solve`, `aos solve` and `operators=local_search` run."""
