"""One simulated data set of a generalised linear model, fitted and measured."""

from __future__ import annotations

import contextlib
import functools
from typing import TYPE_CHECKING

import numpy as np

from symrep.errors import InputError, UnsolvedError
from symrep.fitting import m_estimator
from symrep.models.glm.teacher import Point
from symrep.models.signal import sparse_signal
from symrep.models.spectrum import spread

if TYPE_CHECKING:
    from symrep.models.glm.model import GLM

_TEST_ROWS = 20_000


def sample_size(point: Point) -> int:
    n = round(min(point["alpha"] * point["p"], 1e300))
    if n < 2:
        raise InputError(f"alpha p = {point['alpha'] * point['p']:g} rows are too few to simulate: raise p")
    return n


def trial(model: GLM, point: Point, rng: np.random.Generator) -> dict[str, float]:
    n, p, h0 = sample_size(point), int(point["p"]), model.teacher.own(point).get("h0", 0.0)
    variances = spread(model.spectrum, p) / p  # a ridge fit is blind to the eigenvectors
    truth = sparse_signal(p, point["S"], point["sparsity"], rng)
    design = rng.standard_normal((n, p))
    design *= np.sqrt(variances)
    y = model.teacher.draw(design @ truth + h0, point, rng)

    fit = functools.partial(m_estimator.fit, design, y, model.loss, model.penalty, point, model.has_intercept)
    best = fit()
    if not model.limits.is_convex(point):
        # The theory is of the global minimum, which a descent from zero may miss.
        with contextlib.suppress(UnsolvedError):
            best = min(best, fit(start=truth), key=lambda estimate: estimate.objective)
    b = best.coefficients

    h, u = _new_fields(truth, b, variances, rng)
    new_y, new_u = model.teacher.draw(h + h0, point, rng), u + best.intercept
    slope = b @ truth / (truth @ truth)
    return {
        "m": b @ truth / p,
        "q": b @ b / p,
        "slope": slope,
        "scatter": np.sqrt(np.mean((b - slope * truth) ** 2)),
        "mse": np.mean((b - truth) ** 2),
        "train_loss": best.loss / n,
        "test_loss": m_estimator.total(model.loss, point, new_u, new_y) / _TEST_ROWS,
        "test_error": np.mean(1 - new_y * np.sign(new_u)) / 2,
        "nonzero": float(np.mean(b != 0)),
        "intercept": best.intercept,
    }


def _new_fields(
    truth: np.ndarray, b: np.ndarray, variances: np.ndarray, rng: np.random.Generator
) -> np.ndarray:
    """The true and fitted fields of new rows. They are jointly Gaussian, so the rows need not be drawn."""
    factor = np.linalg.qr(np.column_stack([truth, b]) * np.sqrt(variances)[:, None], mode="r")
    return np.transpose(factor) @ rng.standard_normal((2, _TEST_ROWS))
