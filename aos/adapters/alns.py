"""The controller as an operator selection scheme of the ALNS package."""

import inspect
import math
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from aos.adapters.steering import SolutionSteering
from aos.checks import import_extra, positive
from aos.controller import Controller
from aos.outcomes.intensity import Intensity
from aos.outcomes.movement import gain_beyond_rounding
from aos.outcomes.stopwatch import Stopwatch
from aos.pool import label_of
from aos.selectors import Factored

if TYPE_CHECKING:
    import pandas as pd

_Scheme: Any = import_extra("alns.select", "alns").OperatorSelectionScheme
_ALNS: Any = import_extra("alns", "alns").ALNS
_REJECT: Any = import_extra("alns.Outcome", "alns").Outcome.REJECT
_FACTORS = ("destroy", "repair")
_MOST_PAIRS = 12
"""Up to so many pairs are judged one by one, which also finds two operators that suit only each other."""
_STEPS_REMEMBERED = 200


class _Index(int):
    """An operator's place in ALNS, with its name."""

    label: str


class AdaptiveScheme(_Scheme):
    """A selection scheme for the ALNS package. `from_alns` is the easiest way to make one.

    A pair of a destroy and a repair operator earns by how far an accepted candidate moved the search. With
    more than 12 pairs, the two are chosen as factors. The controller is the attribute `controller`.

    Parameters
    ----------
    num_destroy
        The number of destroy operators, as in ALNS's own schemes.
    num_repair
        The number of repair operators.
    op_coupling
        A matrix that says which pairs are allowed, as in ALNS's own schemes.
    costs
        The work that each pair takes: a matrix with a row for each destroy operator and a column for each
        repair operator. `"seconds"` measures it, and runs then no longer repeat exactly. That is the default
        if the run stops by `MaxRuntime`. Otherwise all pairs count alike.
    distance
        A function of two states that says how far apart they are. By default, the difference of their
        objectives stands in for it. Your destroy operators must then leave the current state as it is.
    horizon
        For an angle that follows a schedule: the number of iterations, or the run's `MaxIterations` or
        `MaxRuntime`.
    names
        The names of the destroy operators, and those of the repair operators.
    **parts
        Keywords for `Controller`. Without a `seed`, it takes one from ALNS's generator.
    """

    def __init__(
        self,
        num_destroy: int,
        num_repair: int,
        op_coupling: ArrayLike | None = None,
        *,
        costs: ArrayLike | str | None = None,
        distance: Callable[[Any, Any], float] | None = None,
        horizon: Any = None,
        names: tuple[Sequence[str], Sequence[str]] | None = None,
        **parts: Any,
    ) -> None:
        super().__init__(num_destroy, num_repair, op_coupling)
        destroys, repairs = map(_indices, self.op_coupling.shape, names or (None, None))
        pairs = [(destroys[d], repairs[r]) for d, r in np.argwhere(self.op_coupling).tolist()]
        has_own_parts = any(part is not None for name, part in parts.items() if name != "seed")
        if len(pairs) > _MOST_PAIRS and not has_own_parts:
            parts["selector"] = Factored(_FACTORS)
        self.controller = Controller(pairs, **parts)
        self._stopwatch = Stopwatch() if isinstance(costs, str) and costs == "seconds" else None
        self._has_costs, shape = costs is not None, self.op_coupling.shape
        matrix = np.ones(shape) if costs is None or self._stopwatch else np.asarray(costs)
        if matrix.shape != shape:
            raise ValueError(f'costs must be "seconds" or a matrix of shape {shape}, not {costs!r}')
        self._costs = {pair: positive(f"the cost of pair {pair}", matrix[pair]) for pair in pairs}
        if not (distance is None or callable(distance)):
            raise ValueError(f"distance must be a function of two states, not {distance!r}")
        self._distance = distance
        self._steering = SolutionSteering(parts["angle"], horizon) if parts.get("angle") else None
        self._pair: Any = None
        self._current: Any = None
        self._before = 0.0
        self._recent_steps: dict[tuple[float, float], bool] = {}
        self._intensities: dict[tuple[int, int], Intensity] = {}
        self._drawn: float | None = None

    @classmethod
    def from_alns(cls, alns: Any, op_coupling: ArrayLike | None = None, **options: Any) -> "AdaptiveScheme":
        """A scheme for the operators that have been added to an `ALNS` object, with their names."""
        if not (isinstance(alns, _ALNS) and alns.destroy_operators and alns.repair_operators):
            raise ValueError("from_alns needs an ALNS object that has its destroy and repair operators")
        destroys, repairs = (
            [name for name, _ in kind] for kind in (alns.destroy_operators, alns.repair_operators)
        )
        return cls(len(destroys), len(repairs), op_coupling, names=(destroys, repairs), **options)

    @property
    def intensity(self) -> float:
        """How much to destroy in this iteration, from 0 to 1. An operator that reads it has it adapted."""
        if self._pair is None:
            return Intensity().level
        if self._drawn is None:
            if self._pair not in self._intensities:
                self._intensities[self._pair] = Intensity(seed=self._seed + len(self._intensities) + 1)
            self._drawn = self._intensities[self._pair].ask()
        return self._drawn

    def summary(self) -> "pd.DataFrame":
        """The totals of each destroy and each repair operator. `controller.summary()` has each pair's."""
        table = self.controller.summary(by_factor=True)
        return table.rename(dict(zip(table.index.unique("factor"), _FACTORS, strict=True)), level="factor")

    def __call__(self, rng: np.random.Generator, best: Any, curr: Any) -> tuple[int, int]:
        if self._pair is None:
            self._look_at_the_run()
            self._seed = int(rng.integers(2**62))
            self.controller.adopt_seed(self._seed)
        # Now, as a destroy operator may change the state in place. An unsigned number would wrap round.
        self._current, self._before = curr, float(curr.objective())
        steering = self._steering
        self._pair = pair = (
            self.controller.ask(None, *steering.state()) if steering else self.controller.ask()
        )
        if self._stopwatch:
            self._stopwatch.start()
        return pair

    def update(self, candidate: Any, d_idx: int, r_idx: int, outcome: Any) -> None:
        pair = self._pair  # the controller finds its own object quickest
        if pair is None or pair[0] != d_idx or pair[1] != r_idx:
            pair = (d_idx, r_idx)
        cost = self._stopwatch.lap(pair) if self._stopwatch else self._costs[pair]
        after, accepted = float(candidate.objective()), outcome != _REJECT
        gain = gain_beyond_rounding(self._before, after) if after < math.inf else -math.inf
        moved = (
            self._distance(self._current, candidate) if self._distance and (accepted or not gain) else None
        )
        unchanged = not (gain or moved)
        if self._steering:
            step = 0.0 if unchanged or not accepted else moved or abs(gain)
            self._steering.note(has_moved=bool(step))
            self.controller.tell(pair, gain if accepted else 0.0, diversity_gain=step, cost=cost)
        else:
            is_idle = unchanged or (accepted and self._is_repeat(gain))
            self.controller.tell(pair, gain, cost=cost, accepted=accepted, unchanged=is_idle, moved=moved)
        if self._drawn is not None:
            self._intensities[self._pair].tell(gain, accepted=accepted, unchanged=unchanged)
            self._drawn = None

    def _is_repeat(self, gain: float) -> bool:
        """Whether a recent step went between the same two objectives. The search is then going in circles."""
        step, steps = (self._before, gain), self._recent_steps
        is_repeat = steps.pop(step, False)
        steps[step] = True
        if len(steps) > _STEPS_REMEMBERED:
            del steps[next(iter(steps))]
        return is_repeat and gain != 0

    def _look_at_the_run(self) -> None:
        """ALNS shows a scheme neither its operators nor its limit, so read them from the running call.

        With too low a count, it would silently skip the other operators.
        """
        frame = inspect.currentframe()
        while frame and not isinstance(frame.f_locals.get("self"), _ALNS):
            frame = frame.f_back
        if frame is None:
            return
        alns = frame.f_locals["self"]
        if not self._has_costs and any(hasattr(value, "max_runtime") for value in frame.f_locals.values()):
            self._stopwatch = Stopwatch()
        if (counts := (len(alns.destroy_operators), len(alns.repair_operators))) != self.op_coupling.shape:
            raise ValueError(
                f"the scheme has {self.num_destroy} destroy and {self.num_repair} repair operators, but ALNS "
                f"has {counts[0]} and {counts[1]}: call AdaptiveScheme.from_alns(alns) after adding them all"
            )


def _indices(count: int, names: Sequence[str] | None) -> list[_Index]:
    if names is not None and len(names) != count:
        raise ValueError(f"names has {len(names)} names for {count} operators")
    indices = [_Index(index) for index in range(count)]
    for index, name in zip(indices, names or range(count), strict=True):
        index.label = label_of(name)
    return indices
