"""Make the draws and the far spins agree: each sets the noise and the curvature that the other meets."""

from typing import NamedTuple

import numpy as np

from symrep.errors import UnsolvedError
from symrep.models.ising.equations import Equations
from symrep.models.ising.finite.draws import Cavity, Draws, Fits

_TOLERANCE = 2e-3  # relative, and about the sampling error of Delta
_MOST_STEPS = 60
_LONGEST_STEP = 0.3


class State(NamedTuple):
    """For each group, the unknowns and what Broyden's method has learnt of their inverse Jacobian.

    The unknowns are log Delta, log curvature, and the shares of chi and Q that are not the far spins', scaled
    to the order of (couplings selected) / M.
    """

    unknowns: np.ndarray
    inverse: np.ndarray

    @classmethod
    def first(cls, Delta: np.ndarray, curvature: np.ndarray) -> "State":
        unknowns = np.column_stack([np.log(Delta), np.log(curvature), 0 * Delta, 0 * Delta])
        return cls(unknowns, np.tile(-np.eye(4), (len(Delta), 1, 1)))


class Solution(NamedTuple):
    state: State
    fits: Fits
    Delta: np.ndarray  # as assumed; the draws' own mean is within `mismatch` of it
    order: dict[str, np.ndarray]
    mismatch: np.ndarray


def settle(draws: Draws, equations: Equations, state: State) -> Solution:
    problem, sizes = draws.problem, draws.sizes
    far_share = draws.far_count / problem.N if problem.is_corrected else 1.0
    # A small group's means are noisy, and jump when one coupling enters one draw.
    tolerance = np.maximum(_TOLERANCE, 0.05 / np.sqrt(sizes)) + 2 / (sizes * problem.M)
    unknowns, inverse = state.unknowns, state.inverse.copy()
    step = last = np.zeros_like(unknowns)
    is_settled = np.zeros(len(sizes), bool)
    for _ in range(_MOST_STEPS):
        Delta, curvature = np.exp(unknowns[:, :2]).T
        order = equations.far_spins(Delta, curvature)
        variance = order["R"] / problem.N
        order["R"] = far_share * order["R"]
        order["chi"] = far_share * order["chi"] + unknowns[:, 2] / curvature
        order["Q"] = far_share * order["Q"] + unknowns[:, 3] * Delta / curvature**2
        fits = draws.fit(Cavity(order["chi"], order["Q"], curvature, order["fpr"], variance))
        measured = (fits.Delta, fits.curvature, fits.freedom / problem.M, fits.noise)
        means = np.column_stack([draws.mean(column) for column in measured])
        means[:, 3] *= curvature**2 / Delta
        means[:, :2] = np.log(np.maximum(means[:, :2], np.exp(unknowns[:, :2]) / 100))
        residual = means - unknowns
        mismatch = np.abs(residual).max(axis=1)
        is_settled = mismatch < np.where(is_settled, 2, 1) * tolerance
        _learn(inverse, step, residual - last)
        step = -np.einsum("gij,gj->gi", inverse, residual)
        step /= np.maximum(np.abs(step).max(axis=1, keepdims=True) / _LONGEST_STEP, 1)
        step[:, 2:] = np.maximum(step[:, 2:], -unknowns[:, 2:])
        # What the groups are all off by would not average out.
        if np.abs(residual.mean(axis=0)).max() > max(_TOLERANCE, 2 * tolerance.max() / len(sizes) ** 0.5):
            is_settled[:] = False
        if is_settled.all():
            return Solution(State(unknowns + step, inverse), fits, Delta, order, mismatch)
        step[is_settled] = 0.0
        unknowns, last = unknowns + step, residual
    raise UnsolvedError(
        f"no solution found: the finite-size equations did not settle in {_MOST_STEPS} steps. They are weakest where "
        "the fit comes close to interpolating the samples: raise lam or M"
    )


def _learn(inverse: np.ndarray, step: np.ndarray, change: np.ndarray) -> None:
    """Broyden's update, for the groups whose step changed their residual in a way that it could have."""
    foreseen = np.einsum("gij,gj->gi", inverse, change)
    overlap = (step * foreseen).sum(axis=1)
    is_telling = overlap > 0.05 * (step * step).sum(axis=1)
    row = np.einsum("gi,gij->gj", step, inverse) / np.where(is_telling, overlap, np.inf)[:, None]
    inverse += (step - foreseen)[:, :, None] * row[:, None]
