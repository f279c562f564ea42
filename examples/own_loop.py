"""The controller in a loop of your own: a hill climber for the travelling salesman."""

import math
import random

from aos import Controller, Uniform

rng = random.Random(1)
CITIES = [(rng.random(), rng.random()) for _ in range(60)]


def length(tour):
    return sum(map(math.dist, tour, tour[1:] + tour[:1]))


def reverse(tour, a, b):
    return tour[:a] + tour[a:b][::-1] + tour[b:]


def insert(tour, a, b):
    return tour[:a] + tour[a + 1 : b] + [tour[a]] + tour[b:]


def swap_neighbours(tour, a, b):
    return reverse(tour, a, a + 2)


def shuffle(tour, a, b):
    return tour[:a] + rng.sample(tour[a:b], b - a) + tour[b:]


def climb(controller, steps=4_000):
    tour, cost = CITIES, length(CITIES)
    for _ in range(steps):
        move = controller.ask()
        candidate = move(tour, *sorted(rng.sample(range(len(tour) + 1), 2)))
        gain = cost - length(candidate)
        controller.tell(move, quality_gain=gain)
        if gain > 0:
            tour, cost = candidate, cost - gain
    return cost


moves = [reverse, insert, swap_neighbours, shuffle]
controller = Controller(moves, seed=1)
print(f"Adaptive: {climb(controller):.2f}")
print(f"Uniform:  {climb(Controller(moves, selector=Uniform(), seed=1)):.2f}")
print(controller.summary())
