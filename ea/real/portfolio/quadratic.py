"""One step of SQP: a quadratic program, solved as a least distance (Lawson and Hanson 1974, chapter 23)."""

import numpy as np

from aos.parts import Floats

_LONGEST_STEP = 1e3
_RELAXATION_WEIGHT = 100.0


def constrained_step(
    hessian: Floats, gradient: Floats, normals: Floats, excesses: Floats, room: Floats
) -> tuple[Floats, Floats, float] | None:
    """The d with the least gᵀd + ½ dᵀHd, with `normals` · d + `excesses` ≤ 0, between the two rows of `room`.

    Returns d, the constraints' multipliers, and the share of the violations that d mends. That is below 1 if
    no d mends them all. None if the numbers are too far gone.
    """
    n, m = len(gradient), len(excesses)
    room = np.clip(room, -_LONGEST_STEP, _LONGEST_STEP)
    sides = np.vstack([normals, -np.eye(n), np.eye(n)])
    ends = np.concatenate([-excesses, -room[0], room[1]])
    if found := _solve(hessian, gradient, sides, ends):
        return found[0], found[1][:m], 1.0
    # One more variable is the share of each violation that may remain.
    wider = np.pad(hessian, (0, 1))
    wider[n, n] = _RELAXATION_WEIGHT**2
    remaining = np.append(-np.maximum(excesses, 0), np.zeros(2 * n))
    if found := _solve(wider, np.append(gradient, 0), np.column_stack([sides, remaining]), ends):
        return found[0][:n], found[1][:m], 1 - found[0][n]
    return None


def _solve(hessian: Floats, gradient: Floats, sides: Floats, ends: Floats) -> tuple[Floats, Floats] | None:
    """With H = LLᵀ and z = Lᵀd + L⁻¹g, this is the shortest z that meets the constraints."""
    from scipy.optimize import nnls

    try:
        inverse = np.linalg.inv(np.linalg.cholesky(hessian))
        free_step, turned = -inverse.T @ (inverse @ gradient), inverse @ sides.T
        norms = np.linalg.norm(turned, axis=0) + 1e-300
        matrix = np.vstack([-turned, sides @ free_step - ends]) / norms
        weights, residual = nnls(matrix, np.eye(len(matrix))[-1], maxiter=10 * len(ends))
        if residual < 1e-7:
            return None
        multipliers = weights / residual**2 / norms
        step = free_step - inverse.T @ (turned @ multipliers)
        # That difference has lost digits, so put the step back on to the active constraints.
        if (active := weights > 0).any():
            step += np.linalg.lstsq(sides[active], ends[active] - sides[active] @ step, rcond=1e-10)[0]
    except (np.linalg.LinAlgError, ValueError, RuntimeError):
        return None
    return step, multipliers
