"""Unit propagation over the hard clauses, before any search."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from aos.compiled import long_kernel
from sat.clauses import Indices
from sat.formula import Formula

Signs = NDArray[np.int8]  # for each variable: 1 if forced true, −1 if forced false, 0 if open


@dataclass(frozen=True)
class Simplified:
    """What is left to search, over the same variables, once the `forced` ones have their values."""

    formula: Formula
    forced: Signs

    def complete(self, assignment: NDArray[np.bool_]) -> NDArray[np.bool_]:
        return np.where(self.forced, self.forced > 0, assignment)


def simplify(formula: Formula) -> Simplified | None:
    """None if propagation proves that the hard clauses cannot all be true. In CNF, all clauses are hard."""
    clauses = formula.clauses
    if clauses.constant >= clauses.hard_weight:
        return None
    hard = clauses.weights >= clauses.hard_weight
    lengths = np.diff(clauses.starts)
    units = np.flatnonzero(hard & (lengths == 1))
    forced = np.zeros(formula.n_variables, np.int8)
    if not len(units):
        return Simplified(formula, forced)

    queue, true = np.zeros(len(hard), np.uint32), np.zeros(2 * len(clauses.variables), np.bool_)
    queue[: len(units)] = units
    arrays = clauses.starts, clauses.literals, clauses.occurrence_starts, clauses.occurrences
    if not _propagate(*arrays, hard, lengths, queue, len(units), true):
        return None
    forced[clauses.variables] = true[::2].astype(np.int8) - true[1::2]

    literals, starts = np.empty_like(formula.literals), np.zeros_like(formula.starts)
    kept = np.zeros(formula.n_clauses, np.bool_)
    m = _restrict(formula.literals, formula.starts, forced, literals, starts, kept)
    weights = (
        () if formula.weights is None or formula.hard is None else (formula.weights[kept], formula.hard[kept])
    )
    return Simplified(Formula(formula.n_variables, literals[: starts[m]], starts[: m + 1], *weights), forced)


@long_kernel
def _propagate(
    starts: Indices,
    literals: Indices,
    occurrence_starts: Indices,
    occurrences: Indices,
    hard: NDArray[np.bool_],
    not_false: Indices,
    queue: Indices,
    waiting: int,
    true: NDArray[np.bool_],
) -> bool:
    """`queue` holds the hard clauses that have one literal left. False at a conflict."""
    while waiting:
        waiting -= 1
        unit = queue[waiting]
        for literal in literals[starts[unit] : starts[unit + 1]]:
            if true[literal] or true[literal ^ 1]:
                continue
            true[literal] = True
            for clause in occurrences[occurrence_starts[literal ^ 1] : occurrence_starts[(literal ^ 1) + 1]]:
                not_false[clause] -= 1
                if hard[clause] and not_false[clause] == 0:
                    return False
                if hard[clause] and not_false[clause] == 1:
                    queue[waiting] = clause
                    waiting += 1
    return True


@long_kernel
def _restrict(
    literals: NDArray[np.int32],
    starts: Indices,
    forced: Signs,
    new_literals: NDArray[np.int32],
    new_starts: Indices,
    kept: NDArray[np.bool_],
) -> int:
    """Drop the true clauses and the false literals."""
    m = 0
    for clause in range(len(kept)):
        end, true = np.int64(new_starts[m]), False
        for literal in literals[starts[clause] : starts[clause + 1]]:
            sign = forced[abs(literal) - 1]
            true |= sign * literal > 0
            new_literals[end] = literal
            end += sign == 0
        if not true:
            kept[clause] = True
            m += 1
            new_starts[m] = end
    return m
