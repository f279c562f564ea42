"""Fit a damped wave to noisy measurements with `minimize`, and see which search did the work."""

import numpy as np

from ea import minimize


def wave(parameters, times):
    amplitude, decay, frequency, phase = parameters
    return amplitude * np.exp(-decay * times) * np.cos(frequency * times + phase)


def squared_error(parameters, times, measured):
    return np.mean((wave(parameters, times) - measured) ** 2)


times = np.linspace(0, 10, 200)
measured = wave([3.0, 0.2, 7.0, 1.0], times) + np.random.default_rng(1).normal(0, 0.1, times.size)

# The error has a valley at every wrong frequency, so a local method would need a good first guess.
bounds = [(0, 10), (0, 2), (0, 50), (-np.pi, np.pi)]
result = minimize(squared_error, bounds, args=(times, measured), budget=10_000, seed=1)
print(result)
