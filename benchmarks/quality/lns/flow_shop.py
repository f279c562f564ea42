"""The permutation flow shop. Jobs are numbered from 1."""

from functools import partial
from pathlib import Path

import numpy as np
from numba import njit

from benchmarks.quality.lns.sequences import (
    Problem,
    Solution,
    adjacent_items,
    highest_items,
    insert,
    random_items,
    shuffled,
    with_room,
)


def flow_shop(path: Path, best_known: float) -> Problem:
    """From one of Taillard's files."""
    return from_times(np.loadtxt(path, dtype=np.int64, skiprows=3).T, best_known)


def from_times(job_times: np.ndarray, best_known: float) -> Problem:
    times = np.vstack([0 * job_times[0], job_times])
    totals = times.sum(axis=1).astype(float)

    def longest_first(order, items):
        return _insert_each(times, order, items[np.argsort(-totals[items], kind="stable")])

    def twice(order, items):
        order, cost = _insert_each(times, order, items)
        for job in items:
            order, cost = _insert_each(times, order[order != job], np.array([job]))
        return order, cost

    removals = {
        "random": random_items,
        "adjacent": adjacent_items,
        "longest": lambda order, count: highest_items(order, totals[order], count),
        "idle": partial(_most_idle, times),
    }
    repairs = {
        "greedy": longest_first,
        "any order": lambda order, items: _insert_each(times, order, shuffled(items)),
        "twice": twice,
    }
    start = Solution(*longest_first(np.zeros(0, np.int64), np.arange(1, len(times))))
    return Problem(start, best_known, removals, repairs, (2, 4, 8, 16))


@njit(cache=True)
def _heads(times, order, length, heads):
    for k in range(length):
        end = 0
        for machine in range(times.shape[1]):
            heads[k + 1, machine] = end = max(end, heads[k, machine]) + times[order[k], machine]


@njit(cache=True)
def _most_idle(times, order, count):
    heads = np.zeros((len(order) + 1, times.shape[1]), np.int64)
    _heads(times, order, len(order), heads)
    idle = np.zeros(len(order))
    for k in range(len(order)):
        for machine in range(times.shape[1]):
            idle[k] += heads[k + 1, machine] - heads[k, machine] - times[order[k], machine]
    return highest_items(order, idle, count)


@njit(cache=True)
def _insert_each(times, partial_order, jobs):
    """Each job at its best place, by Taillard's heads and tails."""
    order, length, machines = with_room(partial_order, len(jobs)), len(partial_order), times.shape[1]
    heads, tails = np.zeros((2, len(order) + 1, machines), np.int64)
    for job in jobs:
        _heads(times, order, length, heads)
        for k in range(length - 1, -1, -1):
            rest = 0
            for machine in range(machines - 1, -1, -1):
                tails[k, machine] = rest = max(rest, tails[k + 1, machine]) + times[order[k], machine]
        place, lowest = 0, 2**62
        for k in range(length + 1):
            end = makespan = 0
            for machine in range(machines):
                end = max(end, heads[k, machine]) + times[job, machine]
                makespan = max(makespan, end + tails[k, machine])
            if makespan < lowest:
                place, lowest = k, makespan
        insert(order, length, place, job)
        length += 1
    return order, float(lowest)
