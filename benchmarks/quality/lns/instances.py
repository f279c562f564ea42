"""The instances in `examples/data` of the ALNS package's repository, with their best known costs."""

from functools import cache
from pathlib import Path

import numpy as np
from alns import ALNS

from benchmarks.quality.lns.flow_shop import flow_shop
from benchmarks.quality.lns.project import project_scheduling
from benchmarks.quality.lns.routing import travelling_salesman, vehicle_routing
from benchmarks.quality.lns.sequences import Problem, seed_kernels

INSTANCES = {
    "TSP": (travelling_salesman, "xqf131.tsp", 564),
    "CVRP": (vehicle_routing, "ORTEC-n242-k12.vrp", 123_750),
    "Flow shop": (flow_shop, "tai50_20_8.txt", 3_709),
    "RCPSP": (project_scheduling, "j9041_6.sm", 135),
}


@cache
def load(folder: Path, name: str) -> Problem:
    """With every kernel compiled."""
    read, file, best_known = INSTANCES[name]
    seed_kernels(0)
    problem = read(folder / file, best_known)
    for removal in problem.removals:
        for repair in problem.repairs:
            problem.repair(repair, problem.destroy(removal, problem.start, 2))
    return problem


def new_alns(problem: Problem, removals: list[tuple[str, int]], repairs: list[str], seed: int) -> ALNS:
    """With a destroy operator for each removal and size."""
    seed_kernels(seed)
    search = ALNS(np.random.default_rng(seed))
    for name, size in removals:
        search.add_destroy_operator(
            lambda one, rng, n=name, k=size: problem.destroy(n, one, k), f"{name} {size}"
        )
    for name in repairs:
        search.add_repair_operator(lambda one, rng, n=name: problem.repair(n, one), name)
    return search
