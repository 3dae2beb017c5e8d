"""The self-consistency of the draws and the bulk, solved by Broyden's method.

The draws' means of Delta = <m'^2> and of the curvature <m''> give the bulk's chi and Q, by its equations of state.
Those make the cavity field in which the draws are fitted.
"""

from typing import NamedTuple

import numpy as np

from symrep.errors import UnsolvedError
from symrep.models.ising.finite.draws import CavityField, Draws, Fits
from symrep.models.ising.finite.kernels import EquationsOfState
from symrep.parameters import Columns

_TOLERANCE = 2e-3  # relative, and about the sampling error of Delta
_MOST_STEPS = 60
_LONGEST_STEP = 0.3


class BroydenGuess(NamedTuple):
    """A row for each group. The unknowns are log Delta, log curvature, `added_chi` and `added_Q`.

    The last two are what `Fits` adds to the bulk's chi and Q, in units of 1 / curvature and Delta / curvature^2.
    """

    unknowns: np.ndarray
    inverse_jacobian: np.ndarray

    @classmethod
    def first(cls, Delta: np.ndarray, curvature: np.ndarray) -> "BroydenGuess":
        unknowns = np.column_stack([np.log(Delta), np.log(curvature), 0 * Delta, 0 * Delta])
        return cls(unknowns, np.tile(-np.eye(4), (len(Delta), 1, 1)))


class FixedPoint(NamedTuple):
    next_guess: BroydenGuess
    fits: Fits
    Delta: np.ndarray  # as assumed; the draws' own mean is within `mismatch` of it
    order: Columns  # the order parameters
    mismatch: np.ndarray  # the largest of the four equations' residuals


def fixed_point(draws: Draws, equations: EquationsOfState, guess: BroydenGuess) -> FixedPoint:
    problem, sizes = draws.problem, draws.group_sizes
    bulk_share = draws.bulk_size / problem.N if problem.is_corrected else 1.0
    # A small group's means are noisy, and jump when one coupling enters one draw.
    tolerance = np.maximum(_TOLERANCE, 0.05 / np.sqrt(sizes)) + 2 / (sizes * problem.M)
    unknowns, inverse = guess.unknowns, guess.inverse_jacobian.copy()
    step = last = np.zeros_like(unknowns)
    is_settled = np.zeros(len(sizes), bool)
    for _ in range(_MOST_STEPS):
        log_Delta, log_curvature, added_chi, added_Q = unknowns.T
        Delta, curvature = np.exp(log_Delta), np.exp(log_curvature)
        order = equations.bulk(Delta, curvature)
        mean_square = order["R"] / problem.N
        order["R"] = bulk_share * order["R"]
        order["chi"] = bulk_share * order["chi"] + added_chi / curvature
        order["Q"] = bulk_share * order["Q"] + added_Q * Delta / curvature**2
        fits = draws.fit(CavityField(order["chi"], order["Q"], curvature, order["fpr"], mean_square))
        measured = [
            np.log(np.maximum(draws.mean(fits.Delta), Delta / 100)),
            np.log(np.maximum(draws.mean(fits.curvature), curvature / 100)),
            draws.mean(fits.added_count / problem.M),
            draws.mean(fits.added_variance) * (curvature**2 / Delta),
        ]
        residual = np.column_stack(measured) - unknowns
        mismatch = np.abs(residual).max(axis=1)
        is_settled = mismatch < np.where(is_settled, 2, 1) * tolerance
        _broyden_update(inverse, step, residual - last)
        step = -np.einsum("gij,gj->gi", inverse, residual)
        step /= np.maximum(np.abs(step).max(axis=1, keepdims=True) / _LONGEST_STEP, 1)
        step = np.maximum(step, [-np.inf, -np.inf, 0, 0] - unknowns)  # what is added cannot be negative
        # An error that all groups share would not average out, so its tolerance is tighter.
        if np.abs(residual.mean(axis=0)).max() > max(_TOLERANCE, 2 * tolerance.max() / len(sizes) ** 0.5):
            is_settled[:] = False
        if is_settled.all():
            return FixedPoint(BroydenGuess(unknowns + step, inverse), fits, Delta, order, mismatch)
        step[is_settled] = 0.0
        unknowns, last = unknowns + step, residual
    raise UnsolvedError(
        f"no solution found: the finite-size equations did not settle in {_MOST_STEPS} steps. They are weakest where "
        "the fit comes close to interpolating the samples: raise lam or M"
    )


def _broyden_update(inverse: np.ndarray, step: np.ndarray, change: np.ndarray) -> None:
    """Skips the groups whose residual's `change` is mostly noise, where the update's denominator is small."""
    predicted_step = np.einsum("gij,gj->gi", inverse, change)
    overlap = (step * predicted_step).sum(axis=1)
    is_safe = overlap > 0.05 * (step * step).sum(axis=1)
    row = np.einsum("gi,gij->gj", step, inverse) / np.where(is_safe, overlap, np.inf)[:, None]
    inverse += (step - predicted_step)[:, :, None] * row[:, None]
