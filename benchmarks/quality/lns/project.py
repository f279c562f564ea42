"""Resource-constrained project scheduling. A solution lists the jobs in an order that obeys precedence."""

from functools import partial
from pathlib import Path

import numpy as np
import psplib
from numba import njit

from benchmarks.quality.lns.sequences import (
    Problem,
    Solution,
    adjacent_items,
    below,
    highest_items,
    insert,
    random_items,
    shuffled,
    with_room,
)


def project_scheduling(path: Path, best_known: float) -> Problem:
    """From one of PSPLIB's files."""
    instance = psplib.parse(path, "psplib")
    jobs = instance.activities
    precedes = np.zeros((len(jobs), len(jobs)), bool)
    for job in reversed(range(len(jobs))):
        for later in jobs[job].successors:
            precedes[job] |= precedes[later]
            precedes[job, later] = True
    durations, needs = (
        np.array([getattr(job.modes[0], name) for job in jobs]) for name in ("duration", "demands")
    )
    return from_arrays(precedes, durations, needs, [one.capacity for one in instance.resources], best_known)


def from_arrays(precedes, durations, needs, capacities, best_known) -> Problem:
    data = (precedes, durations, needs, np.array(capacities))
    lightness = 1 / (1 + (needs / capacities).sum(axis=1))
    removals = {
        "random": random_items,
        "adjacent": adjacent_items,
        "mobile": partial(_most_mobile, precedes),
        "light": lambda order, count: highest_items(order, lightness[order], count),
    }
    repairs = {
        "random": partial(_repair, *data, False, True),
        "earliest": partial(_repair, *data, True, True),
        "unjustified": partial(_repair, *data, False, False),
    }
    start = Solution(*_repair(*data, False, False, np.arange(len(durations)), np.zeros(0, np.int64)))
    return Problem(start, best_known, removals, repairs, (3, 8, 18, 40))


@njit(cache=True)
def _window(precedes, order, length, job):
    """The first and the last place at which the job may be inserted."""
    first, last = 0, length
    for k in range(length):
        if precedes[order[k], job]:
            first = k + 1
        elif precedes[job, order[k]]:
            last = min(last, k)
    return first, last


@njit(cache=True)
def _most_mobile(precedes, order, count):
    mobility = np.zeros(len(order))
    for k in range(len(order)):
        first, last = _window(precedes, order, len(order), order[k])
        mobility[k] = last - first
    return highest_items(order, mobility, count)


@njit(cache=True)
def _ends(precedes, durations, needs, capacities, order):
    """Each job's end under the serial schedule generation scheme."""
    used = np.zeros((durations.sum() + 1, len(capacities)), np.int64)
    ends = np.zeros(len(order), np.int64)
    for job in order:
        start = 0
        for other in range(len(ends)):
            start = max(start, ends[other] * precedes[other, job])
        moment = start
        while moment < start + durations[job]:
            for resource in range(len(capacities)):
                if used[moment, resource] + needs[job, resource] > capacities[resource]:
                    start = moment + 1
            moment += 1
        ends[job] = start + durations[job]
        for moment in range(start, ends[job]):
            for resource in range(len(capacities)):
                used[moment, resource] += needs[job, resource]
    return ends


@njit(cache=True)
def _latest_first(order, ends):
    backwards = order[::-1].copy()
    return backwards[np.argsort(-ends[backwards], kind="mergesort")]


@njit(cache=True)
def _repair(precedes, durations, needs, capacities, earliest, justify, partial_order, jobs):
    order, length = with_room(partial_order, len(jobs)), len(partial_order)
    for job in shuffled(jobs):
        first, last = _window(precedes, order, length, job)
        insert(order, length, first if earliest else first + below(last - first + 1), job)
        length += 1
    ends = _ends(precedes, durations, needs, capacities, order)
    if justify:  # to the right, and back to the left (Valls, Ballestín and Quintanilla, 2005)
        order = _latest_first(order, ends)
        order = _latest_first(order, _ends(precedes.T, durations, needs, capacities, order))
        ends = _ends(precedes, durations, needs, capacities, order)
    return order, float(ends.max())
