"""The travelling salesman and capacitated routing. Routes stand in one sequence, with 0 for the depot."""

from functools import partial
from pathlib import Path

import numpy as np
import vrplib
from numba import njit

from benchmarks.quality.lns.sequences import (
    Problem,
    Solution,
    adjacent_items,
    below,
    chance,
    highest_items,
    insert,
    random_items,
    shuffled,
    with_room,
)


def travelling_salesman(path: Path, best_known: float) -> Problem:
    distances = np.floor(vrplib.read_instance(path)["edge_weight"] + 0.5)
    return _problem(distances, np.zeros(len(distances)), np.inf, best_known, (3, 6, 13, 30))


def vehicle_routing(path: Path, best_known: float) -> Problem:
    instance = vrplib.read_instance(path)
    distances, demands = np.floor(instance["edge_weight"] + 0.5), instance["demand"].astype(float)
    return _problem(distances, demands, float(instance["capacity"]), best_known, (3, 6, 12, 30))


def _problem(distances, demands, capacity, best_known, sizes) -> Problem:
    nearest = np.argsort(distances[:, 1:], axis=1) + 1
    data = (distances, demands, capacity)
    removals = {
        "random": random_items,
        "adjacent": adjacent_items,
        "worst": partial(_worst, distances),
        "nearby": lambda order, count: nearest[1 + below(len(nearest) - 1), :count].copy(),
        "strings": partial(_strings, nearest),
    }
    repairs = {
        "greedy": lambda order, items: _greedy(*data, order, shuffled(items), 0.0),
        "noisy": lambda order, items: _greedy(*data, order, shuffled(items), 0.3),
        "regret": partial(_regret, *data),
    }
    start = Solution(*_greedy(*data, np.zeros(2, np.int64), np.arange(1, len(distances)), 0.0))
    return Problem(start, best_known, removals, repairs, sizes)


@njit(cache=True)
def _worst(distances, order, count):
    detours = np.zeros(len(order))
    for k in range(1, len(order) - 1):
        before, item, after = order[k - 1], order[k], order[k + 1]
        detours[k] = distances[before, item] + distances[item, after] - distances[before, after]
    return highest_items(order, detours, count)


@njit(cache=True)
def _strings(nearest, order, count):
    """Short stretches of routes around one customer (Christiaens and Vanden Berghe, 2020)."""
    place, taken = np.zeros(len(nearest), np.int64), np.zeros(len(nearest), np.bool_)
    for k in range(len(order)):
        place[order[k]] = k
    items, found = np.empty(count, np.int64), 0
    for customer in nearest[1 + below(len(nearest) - 1)]:
        length = 1 + below(count // 2 + 1)
        first = place[customer] - below(length)
        for k in range(max(first, 0), min(first + length, len(order)) * (not taken[customer])):
            if order[k] and not taken[order[k]] and found < count:
                items[found], taken[order[k]], found = order[k], True, found + 1
        if found == count:
            break
    return items[:found]


@njit(cache=True)
def _best_places(distances, demands, capacity, order, length, item, noise):
    """The cheapest place for an item, its detour, and the second lowest detour. Place 0 opens a route."""
    place, lowest, second = 0, 2 * distances[0, item] if capacity < np.inf else np.inf, np.inf
    first, load = 1, 0.0
    for end in range(1, length):
        load += demands[order[end]]
        if order[end] == 0:
            for k in range(first, (end + 1) * (load + demands[item] <= capacity)):
                before, after = order[k - 1], order[k]
                detour = distances[before, item] + distances[item, after] - distances[before, after]
                detour *= 1 + noise * chance() if noise else 1.0
                if detour < lowest:
                    place, lowest, second = k, detour, lowest
                else:
                    second = min(second, detour)
            first, load = end + 1, 0.0
    return place, lowest, second


@njit(cache=True)
def _put(order, length, place, item):
    if place == 0:
        order[length], order[length + 1] = item, 0
        return length + 2
    insert(order, length, place, item)
    return length + 1


@njit(cache=True)
def _finished(distances, order, length):
    """Without empty routes, and with its cost."""
    kept, cost = 1, 0.0
    for k in range(1, length):
        if order[k] or order[kept - 1]:
            cost += distances[order[kept - 1], order[k]]
            order[kept], kept = order[k], kept + 1
    return order[:kept], cost


@njit(cache=True)
def _greedy(distances, demands, capacity, partial_order, items, noise):
    order, length = with_room(partial_order, 2 * len(items)), len(partial_order)
    for item in items:
        place, _, _ = _best_places(distances, demands, capacity, order, length, item, noise)
        length = _put(order, length, place, item)
    return _finished(distances, order, length)


@njit(cache=True)
def _regret(distances, demands, capacity, partial_order, items):
    """First the item whose second best place is furthest behind its best."""
    order, length, items = with_room(partial_order, 2 * len(items)), len(partial_order), shuffled(items)
    for left in range(len(items), 0, -1):
        chosen, chosen_place, highest = 0, 0, -1.0
        for k in range(left):
            place, lowest, second = _best_places(distances, demands, capacity, order, length, items[k], 0.0)
            if second - lowest > highest:
                chosen, chosen_place, highest = k, place, second - lowest
        length = _put(order, length, chosen_place, items[chosen])
        items[chosen] = items[left - 1]
    return _finished(distances, order, length)
