"""SAT crossovers, named by four digits as in di Tollo et al. (2011). docs/method.md defines the digits."""

import re
from collections.abc import Sequence

import numpy as np

from aos.checks import as_list
from aos.randomness import Stream
from ea import Brood, Population
from sat.crossovers.recombination import recombine
from sat.problem import SatProblem

DIVERSIFYING = ("0035", "0015", "4455", "6011")
INTENSIFYING = ("0011", "1111", "1122", "5011", "3332", "1134", "0022", "2352", "4454", "1224", "0013")
NEUTRAL = ("2455", "4335", "1125", "5035", "1335")
PAPER_CODES = DIVERSIFYING + INTENSIFYING + NEUTRAL

VALID_CODE = re.compile(r"([0-4][0-4]|[56]0)[1-5][1-5]")


class Crossover:
    """A crossover of two assignments, named by a code of four digits. It makes one child.

    The two parents differ, and each wins a tournament of two. The paper names its crossovers by these codes
    and does not define them, so the meaning of each digit is our reading. The page on the method gives it.

    Parameters
    ----------
    code
        Text such as `"1111"`.

    References
    ----------
    di Tollo, Lardeux, Maturana and Saubion (2011).
    """

    def __init__(self, code: str) -> None:
        if not isinstance(code, str) or not VALID_CODE.fullmatch(code):
            raise ValueError(
                f"{code!r} is no crossover code: give text of four digits, the first two from 0 to 4 "
                "(or 50, or 60) and the last two from 1 to 5"
            )
        self.label = code
        self._digits = int(code)

    def __repr__(self) -> str:
        return f"Crossover({self.label!r})"

    def __call__(self, population: Population, rng: Stream) -> Brood:
        problem = population.problem
        if not isinstance(problem, SatProblem):
            raise ValueError(f"crossover {self.label} needs a SAT problem")
        clauses = problem.clauses
        child = np.empty((1, problem.row_length), problem.row_type)
        parent, cost = recombine(
            self._digits,
            population.rows,
            population.costs,
            clauses.starts,
            clauses.literals,
            clauses.weights,
            clauses.occurrence_starts,
            clauses.occurrences,
            rng.state,
            problem.scratch,
            child,
        )
        return Brood(child, parent, None, (cost + clauses.constant,), True)


def crossovers(codes: Sequence[str] = PAPER_CODES) -> list[Crossover]:
    """A pool with a `Crossover` for each of `codes`. By default it is the twenty of di Tollo et al."""
    return [Crossover(str(code)) for code in as_list(codes)]
