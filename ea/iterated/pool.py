"""From a user's moves to the operators of the search, and back to what each move earned."""

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any

from aos.outcomes.stopwatch import Stopwatch
from aos.parts import Selector
from aos.pool import new_label
from ea.iterated.descent import Descent
from ea.iterated.moves import Arms, Move
from ea.iterated.problem import SolutionProblem
from ea.iterated.steps import Direct, Kick, Opening, Rebuild
from ea.parts import Operator

if TYPE_CHECKING:
    import pandas as pd


class MovePool:
    """Makes the search's `operators` from a user's moves.

    `time_limit` is given only if work is to be measured in seconds. The other parameters are `improve`'s.
    """

    def __init__(
        self,
        problem: SolutionProblem,
        perturbations: Iterable[Callable[..., Any]],
        local_searches: Iterable[Callable[..., Any]] = (),
        selector: Selector | None = None,
        time_limit: float | None = None,
    ) -> None:
        self.problem = problem
        self._stopwatch = None if time_limit is None else Stopwatch()
        labels = {Direct.label, Opening.label}
        self.perturbations = self._moves("perturbations", perturbations, labels)
        self.local_searches = self._moves("local_searches", local_searches, labels)
        if not self.perturbations:
            raise ValueError("perturbations is empty: give at least one move")
        self.operators: list[Operator]
        if self.local_searches:
            descent = Descent(self.local_searches, selector, time_limit)
            arms = Arms(self.perturbations + self.local_searches, selector, time_limit)
            kicks = [Kick(move, Arms([move], selector, time_limit), descent) for move in self.perturbations]
            steps: list[Any] = [*kicks, Direct(arms)]
            self.operators = [*steps, Opening(arms, self.perturbations, steps)]
        else:
            self.operators = [Rebuild(move) for move in self.perturbations]

    def table(self) -> "pd.DataFrame":
        """A row for each move, with what it was given and what it earned."""
        import pandas as pd

        moves = self.perturbations + self.local_searches
        total = sum(move.work for move in moves) or 1.0
        kinds = ["perturbation"] * len(self.perturbations) + ["local search"] * len(self.local_searches)
        return pd.DataFrame(
            [
                (kind, move.calls, move.work / total, move.successes, move.new_bests, move.gain)
                for kind, move in zip(kinds, moves, strict=True)
            ],
            index=pd.Index([move.label for move in moves], name="move"),
            columns=["kind", "calls", "share", "successes", "new_bests", "gain"],
        )

    def _moves(self, name: str, functions: Any, labels: set[str]) -> list[Move]:
        if isinstance(functions, str | set | frozenset) or not isinstance(functions, Iterable):
            raise ValueError(f"{name} must be a list of moves, not {functions!r}")
        return [Move(one, new_label(one, labels), self.problem, self._stopwatch) for one in functions]
