"""HyFlex's domains as moves for `improve`, and its hyper-heuristics as rivals, through JPype."""

import math
import os
import sys
import time
from collections.abc import Callable
from functools import cache
from typing import Any
from unittest import mock

from aos import Uniform
from ea import improve

DOMAINS = {
    "SAT": "SAT.SAT",
    "Bin packing": "BinPacking.BinPacking",
    "Rostering": "PersonnelScheduling.PersonnelScheduling",
    "Flow shop": "FlowShop.FlowShop",
    "TSP": "travelingSalesmanProblem.TSP",
    "VRP": "VRP.VRP",
    "QAP": "QAP.QAP",
    "Knapsack": "KP.KnapsackProblem",
    "Max-cut": "MAC.MaxCut",
}
RIVALS = ("AdapHH", "FS-ILS", "TS-ILS")
_ADAPHH = "be.kuleuven.kahosl"
_SLOTS = 16


@cache
def start_java(class_path: str) -> None:
    import jpype

    # One collector thread, so that a run has one core. The rivals print as they go.
    jpype.startJVM("-XX:+UseSerialGC", "-Xms1g", "-Xmx3g", classpath=class_path.split(os.pathsep))
    java("java.lang.System").setOut(java("java.io.PrintStream")(os.devnull))


def java(name: str) -> Any:
    import jpype

    return jpype.JClass(name)


def load(domain: str, instance: int, seed: int) -> Any:
    problem = java(DOMAINS[domain])(seed)
    problem.loadInstance(instance)
    return problem


class Solution:
    """A slot of HyFlex's memory, which is free again once nothing refers to it."""

    __slots__ = ("cost", "free", "slot")

    def __init__(self, free: list[int]) -> None:
        self.free, self.slot, self.cost = free, free.pop(), 0.0

    def __del__(self) -> None:
        self.free.append(self.slot)


class Domain:
    """An instance, with the arguments of `improve`. Its clock starts before the first solution is built.

    `best` is the lowest cost that was reached within `seconds` of CPU time, which is how HyFlex scores.
    """

    def __init__(self, problem: Any, seconds: float) -> None:
        problem.setMemorySize(_SLOTS)
        self._problem, self._free = problem, list(range(_SLOTS))
        self.perturbations = [*self._moves("MUTATION"), *self._moves("RUIN_RECREATE"), self.construct]
        self.local_searches = self._moves("LOCAL_SEARCH")
        self._deadline = time.thread_time() + seconds
        self.start = self.construct(None, None)
        self.best = self.start.cost

    def construct(self, solution: Solution | None, rng: Any) -> Solution:
        """A new first solution, which the rivals can also ask for at any time."""
        new = Solution(self._free)
        self._problem.initialiseSolution(new.slot)
        new.cost = float(self._problem.getFunctionValue(new.slot))
        return new

    def seconds_left(self) -> float:
        return max(self._deadline - time.thread_time(), 1e-3)

    def objective(self, solution: Solution) -> float:
        if solution.cost < self.best and time.thread_time() < self._deadline:
            self.best = solution.cost
        return solution.cost

    def distance(self, one: Solution, other: Solution) -> float:
        """HyFlex says only whether two solutions are the same."""
        return float(one.cost != other.cost or not self._problem.compareSolutions(one.slot, other.slot))

    def _moves(self, kind: str) -> list[Callable[..., Solution]]:
        kinds = java("AbstractClasses.ProblemDomain$HeuristicType")
        numbers = self._problem.getHeuristicsOfType(getattr(kinds, kind)) or ()
        return [self._move(int(number), f"{kind.lower()} {number}") for number in numbers]

    def _move(self, number: int, name: str) -> Callable[..., Solution]:
        problem, free, apply = self._problem, self._free, self._problem.applyHeuristic
        setters = [problem.setIntensityOfMutation] * (
            number in problem.getHeuristicsThatUseIntensityOfMutation()
        )
        setters += [problem.setDepthOfSearch] * (number in problem.getHeuristicsThatUseDepthOfSearch())

        def plain(solution: Solution, rng: Any) -> Solution:
            new = Solution(free)
            new.cost = float(apply(number, solution.slot, new.slot))
            return new

        def graded(solution: Solution, rng: Any, intensity: float) -> Solution:
            for setter in setters:
                setter(intensity)
            return plain(solution, rng)

        move = graded if setters else plain
        move.__name__ = name
        return move


def run_rival(name: str, problem: Any, seconds: float, seed: int) -> float:
    """The lowest cost that the rival reaches in `seconds` of CPU time."""
    milliseconds = round(1000 * seconds)
    if name == "AdapHH":
        rival = _adaphh(problem, milliseconds, seed)
    else:
        rival = java("FairShareILS")(seed) if name == "FS-ILS" else java("ILS_conf")(seed, milliseconds)
    rival.setTimeLimit(milliseconds)
    rival.loadProblemDomain(problem)
    rival.run()
    return float(rival.getBestSolutionValue())


def _adaphh(problem: Any, milliseconds: int, seed: int) -> Any:
    """AdapHH keeps state in static fields, and sizes its phases for 600 s unless they are set anew."""
    settings = java(f"{_ADAPHH}.util.Vars")
    for field, value in _first_settings():
        field.set(None, value)
    settings.phaseDuration = milliseconds / settings.numberOfPhasesRequested
    return java(f"{_ADAPHH}.hyperheuristic.GIHH")(
        seed,
        problem.getNumberOfHeuristics(),
        milliseconds,
        "unused",
        java(f"{_ADAPHH}.selection.SelectionMethodType").AdaptiveLimitedLAassistedDHSMentorSTD,
        java(f"{_ADAPHH}.acceptance.AcceptanceCriterionType").AdaptiveIterationLimitedListBasedTA,
    )


@cache
def _first_settings() -> list[tuple[Any, Any]]:
    fields = java(f"{_ADAPHH}.util.Vars").class_.getFields()
    is_final = java("java.lang.reflect.Modifier").isFinal
    return [(field, field.get(None)) for field in fields if not is_final(field.getModifiers())]


def best_cost(class_path, method, domain, instance, seed, seconds):
    """`method` is a rival's name, "improve", or "uniform" for `improve` under uniform choice."""
    start_java(class_path)
    _warm_up(domain, instance)
    if method in RIVALS:
        return _until_it_ends(method, domain, instance, seed, seconds)
    return _run_ours(load(domain, instance, seed), seconds, seed, Uniform() if method == "uniform" else None)


def _until_it_ends(rival, domain, instance, seed, seconds):
    """AdapHH sometimes fails with an index out of range. It then runs again, with other random choices."""
    for attempt in range(5):
        try:
            return run_rival(rival, load(domain, instance, seed), seconds, seed + 1000 * attempt)
        except java("java.lang.RuntimeException") as error:
            print(f"{rival} failed on {domain} {instance}: {error}", file=sys.stderr)
    return math.nan


def _run_ours(problem, seconds, seed, selector):
    domain = Domain(problem, seconds)
    with mock.patch("ea.stop.running_time", time.thread_time):  # HyFlex's limit is on this clock
        improve(
            domain.start,
            domain.objective,
            domain.perturbations,
            domain.local_searches,
            time_limit=domain.seconds_left(),
            seed=seed,
            distance=domain.distance,
            selector=selector,
        )
    return domain.best


@cache
def _warm_up(domain, instance):
    """Let Java compile the domain's heuristics, and Numba load our kernels."""
    _until_it_ends("FS-ILS", domain, instance, 0, 0.5)
    for selector in (None, Uniform()):
        _run_ours(load("SAT", 0, 0), 0.2, 0, selector)
