"""The equations of CMA-ES, numbered as in Hansen's tutorial (2016).

Only the lower triangles of the covariance C and of its factor A are kept.
"""

import math

import numpy as np
from numpy.typing import NDArray

from aos.compiled import inner_kernel, kernel, summing_kernel
from aos.parts import Floats

Indices = NDArray[np.intp]

_SIGMA_PATH, _C_PATH, _MEAN_STEP = range(3)


def strategy(n: int, size: int) -> tuple[Floats, Floats]:
    """The weight of each rank, and (μ_eff, c_σ, d_σ, c_c, c_1, c_μ): equations 49 to 58."""
    weights = math.log((size + 1) / 2) - np.log(np.arange(1, size + 1))
    good, bad = weights[: size // 2], weights[size // 2 :]
    mu_eff, mu_bad = (part.sum() ** 2 / (part @ part) for part in (good, bad))
    c_sigma = (mu_eff + 2) / (n + mu_eff + 3)
    d_sigma = 1 + 2 * max(0, math.sqrt((mu_eff - 1) / (n + 1)) - 1) + c_sigma
    c_c = (4 + mu_eff / n) / (n + 4 + 2 * mu_eff / n)
    c_1 = 2 / ((n + 1.3) ** 2 + mu_eff)
    c_mu = min(1 - c_1, 2 * (0.25 + mu_eff + 1 / mu_eff - 2) / ((n + 2) ** 2 + mu_eff))
    good /= good.sum()
    bad *= min(1 + c_1 / c_mu, 1 + 2 * mu_bad / (mu_eff + 2), (1 - c_1 - c_mu) / (n * c_mu)) / -bad.sum()
    return weights, np.array([mu_eff, c_sigma, d_sigma, c_c, c_1, c_mu])


@summing_kernel
def dot(a: Floats, b: Floats, length: int) -> float:
    total = 0.0
    for i in range(length):
        total += a[i] * b[i]
    return total


@kernel
def sample(
    mean: Floats,
    sigma: float,
    width: Floats,
    limits: Floats,
    covariance: Floats,
    factor: Floats,
    normals: Floats,
    steps: Floats,
    points: Floats,
    excess: Floats,
    drawn: int,
) -> None:
    """Equations 38 to 40 for the first `drawn` of `normals`; the rest mirror them.

    Points are clipped to the limits. `excess` is the mean square of what was cut off, in standard deviations.
    """
    size, n = points.shape
    for k in range(size):
        excess[k] = 0.0
    for i in range(n):
        for k in range(size):
            if k < drawn:
                steps[k, i] = dot(factor[i], normals[k], i + 1)
            else:
                steps[k, i], normals[k, i] = -steps[k - drawn, i], -normals[k - drawn, i]
            value = mean[i] + sigma * width[i] * steps[k, i]
            points[k, i] = min(max(value, limits[0, i]), limits[1, i])
            if points[k, i] != value:
                cut = (value - points[k, i]) / (sigma * width[i])
                excess[k] += cut * cut / (n * covariance[i, i])


@inner_kernel
def _sort(keys: Floats, order: Indices) -> None:
    for k in range(len(keys)):
        place = k
        while place > 0 and keys[order[place - 1]] > keys[k]:
            order[place] = order[place - 1]
            place -= 1
        order[place] = k


@kernel
def rank(costs: Floats, excess: Floats, order: Indices) -> tuple[float, float]:
    """Order the children by cost + (median − lowest)·excess, and return the lowest cost and the median."""
    _sort(costs, order)
    low, middle = costs[order[0]], costs[order[len(costs) // 2]]
    if low < middle < math.inf and dot(excess, excess, len(excess)) > 0:
        for k in range(len(costs)):
            excess[k] += (costs[k] - low) / (middle - low)
        _sort(excess, order)
    return low, middle


@kernel
def adapt(
    mean: Floats,
    sigma: float,
    width: Floats,
    covariance: Floats,
    paths: Floats,
    normals: Floats,
    steps: Floats,
    order: Indices,
    weights: Floats,
    rates: Floats,
    least_spread: Floats,
    generation: int,
    scratch: Floats,
) -> float:
    """Equations 41 to 47. Returns the new σ, or 0 if the distribution has vanished or exploded."""
    size, n = steps.shape
    mu_eff, c_sigma, d_sigma, c_c, c_1, c_mu = rates[0], rates[1], rates[2], rates[3], rates[4], rates[5]
    sigma_path, c_path, mean_step = paths[_SIGMA_PATH], paths[_C_PATH], paths[_MEAN_STEP]
    for i in range(n):
        step = normal = 0.0
        for k in range(size // 2):
            step += weights[k] * steps[order[k], i]  # 41
            normal += weights[k] * normals[order[k], i]
        mean_step[i] = step
        mean[i] += sigma * width[i] * step  # 42
        sigma_path[i] = (1 - c_sigma) * sigma_path[i] + math.sqrt(
            c_sigma * (2 - c_sigma) * mu_eff
        ) * normal  # 43
    length = math.sqrt(dot(sigma_path, sigma_path, n) / n) / (1 - 1 / (4 * n) + 1 / (21 * n * n))
    sigma *= math.exp(min(1.0, c_sigma / d_sigma * (length - 1)))  # 44
    steady = length < (1.4 + 2 / (n + 1)) * math.sqrt(1 - math.exp(2 * generation * math.log(1 - c_sigma)))
    push = c_c * (2 - c_c)
    for i in range(n):
        c_path[i] = (1 - c_c) * c_path[i] + (math.sqrt(push * mu_eff) * mean_step[i] if steady else 0.0)  # 45

    # The steps are laid out by coordinate, so that each entry of C is a product of two rows.
    shares, weighted = scratch[n], scratch[n + 1]
    kept = 1 - c_1 + (0.0 if steady else c_1 * push)
    for k in range(size):
        kept -= c_mu * weights[k]
        normal_k = normals[order[k]]
        shares[k] = c_mu * weights[k] * (n / dot(normal_k, normal_k, n) if weights[k] < 0 else 1.0)  # 46
        for i in range(n):
            scratch[i, k] = steps[order[k], i]
    moving = False
    for i in range(n):
        for k in range(size):
            weighted[k] = shares[k] * scratch[i, k]
        for j in range(i + 1):  # 47
            covariance[i, j] = (
                kept * covariance[i, j] + c_1 * c_path[i] * c_path[j] + dot(weighted, scratch[j], size)
            )
        covariance[i, i] = max(covariance[i, i], (least_spread[i] / sigma) * (least_spread[i] / sigma))
        spread = sigma * math.sqrt(covariance[i, i])
        if not spread < 1e3:
            return 0.0
        moving |= spread > max(1e-20, 1e-15 * abs(mean[i]) / width[i])
    return sigma if moving else 0.0


@kernel
def factorise(covariance: Floats, factor: Floats) -> bool:
    """Cholesky's A·Aᵀ = C. False if C is singular to working precision."""
    for i in range(len(factor)):
        for j in range(i):
            factor[i, j] = (covariance[i, j] - dot(factor[i], factor[j], j)) / factor[j, j]
        pivot = covariance[i, i] - dot(factor[i], factor[i], i)
        if not pivot > 1e-14 * covariance[i, i]:
            return False
        factor[i, i] = math.sqrt(pivot)
    return True
