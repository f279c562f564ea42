"""Selection schemes for ALNS at equal CPU time. Only the operators' time counts, and not a scheme's own."""

import numpy as np
from alns.select import AlphaUCB, RouletteWheel

from aos.adapters.alns import AdaptiveScheme
from aos.outcomes.stopwatch import Stopwatch
from benchmarks.quality.lns.instances import new_alns
from benchmarks.quality.lns.sequences import Problem

SCORES = np.array([5, 2, 1, 0.5])


class Timed:
    """Stands between ALNS and a scheme, and is also the run's criteria for accepting and for stopping.

    A candidate is accepted within a threshold of the best, which falls from `slack` times the best to 0.
    """

    def __init__(self, scheme, seconds: float, slack: float) -> None:
        self.scheme, self._seconds, self._slack = scheme, seconds, slack
        self._stopwatch, self._spent = Stopwatch(), 0.0

    def __call__(self, rng, best, current):
        pair = self.scheme(rng, best, current)
        self._stopwatch.start()
        return pair

    def update(self, candidate, destroy, repair, outcome):
        work = self._stopwatch.lap((destroy, repair))
        self._spent += work
        if hasattr(self.scheme, "note_work"):
            self.scheme.note_work(destroy, repair, work)
        self.scheme.update(candidate, destroy, repair, outcome)

    def accept(self, rng, best, current, candidate):
        return candidate.cost <= max(
            current.cost, best.cost * (1 + self._slack * (1 - self._spent / self._seconds))
        )

    def stop(self, rng, best, current):
        return self._spent >= self._seconds


class RandomMix:
    """At random among the `allowed` pairs. With `equal_work`, each pair gets the same time."""

    def __init__(self, allowed, equal_work=False):
        self._pairs, self._equal_work = np.argwhere(allowed).tolist(), equal_work
        self._work = np.zeros(len(self._pairs))

    def __call__(self, rng, best, current):
        self._chosen = self._work.argmin() if self._equal_work else int(rng.random() * len(self._pairs))
        return self._pairs[self._chosen]

    def note_work(self, destroy, repair, work):
        self._work[self._chosen] += work

    def update(self, candidate, destroy, repair, outcome):
        pass


class _PerWork:
    """Divides ALNS's scores by the work, so that its schemes know as much as ours."""

    _total, _count = 0.0, 0

    def note_work(self, destroy, repair, work):
        self._total, self._count = self._total + work, self._count + 1
        self.scores[:] = (SCORES * self._total / self._count / work).tolist()


class RoulettePerWork(_PerWork, RouletteWheel):
    pass


class AlphaUcbPerWork(_PerWork, AlphaUCB):
    pass


def best_cost(problem: Problem, method, seconds: float, slack: float, seed: int) -> float:
    """`method` is a name, or the mask of a fixed mix."""
    removals = [(name, size) for name in problem.removals for size in problem.sizes]
    search = new_alns(problem, removals, list(problem.repairs), seed)
    shape = len(removals), len(problem.repairs)
    if not isinstance(method, str):
        scheme = RandomMix(method)
    elif method == "with intensity":
        search = new_alns(problem, [], list(problem.repairs), seed)
        for name in problem.removals:
            search.add_destroy_operator(
                lambda one, rng, n=name: problem.destroy(n, one, problem.size_at(scheme.intensity)), name
            )
        scheme = AdaptiveScheme.from_alns(search, costs="seconds")
    else:
        scheme = {
            "adaptive": lambda: AdaptiveScheme.from_alns(search, costs="seconds"),
            "random": lambda: RandomMix(np.ones(shape)),
            "equal work": lambda: RandomMix(np.ones(shape), equal_work=True),
            "roulette": lambda: RoulettePerWork(SCORES.tolist(), 0.8, *shape),
            "α-UCB": lambda: AlphaUcbPerWork(SCORES.tolist(), 0.05, *shape),
        }[method]()
    timed = Timed(scheme, seconds, slack)
    return search.iterate(problem.start, timed, timed.accept, timed.stop).best_state.cost
