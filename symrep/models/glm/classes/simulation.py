"""One simulated data set with classes, fitted and measured."""

import math
from collections.abc import Mapping

import numpy as np
from scipy import special

from symrep.errors import InputError
from symrep.fitting.several_fields import Softmax, Squares, fit_fields
from symrep.models.glm.classes.setting import Setting
from symrep.models.regression.finite_size import sample_size

_TEST_ROWS = 20_000


def draw_and_fit(
    setting: Setting, point: Mapping[str, float], shares: np.ndarray, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray, np.ndarray, float]:
    """The true and the fitted coefficients, which are p x K, the intercepts, and the mean loss.

    To spare trials, the true vectors are exactly orthogonal with the mean square S**2, and each cluster has its share
    of the rows to within one.
    """
    n, p, K, basis = sample_size(point), int(point["p"]), setting.classes, setting.basis
    if p < K:
        raise InputError(f"p must be at least the number of classes, {K}")
    truth = np.linalg.qr(rng.standard_normal((p, K)))[0] * point["S"] * math.sqrt(p)
    X = rng.standard_normal((n, p)) / math.sqrt(p)
    if setting.is_clustered:
        y = np.searchsorted(shares.cumsum()[:-1], (np.arange(n) + rng.random()) / n)
        X += truth.T[y] / p
    else:
        y = _labels(X @ truth, rng)
    likelihood = (Softmax if setting.loss == "softmax" else Squares)(basis, y)
    b, intercept, loss = fit_fields(X, likelihood, point["lam"], intercept=setting.has_intercept)
    levels = basis @ intercept + (setting.loss == "square" and setting.has_intercept) / K
    return truth, b @ basis.T, levels, loss / n


def _labels(fields: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    return np.argmax(fields + rng.gumbel(size=fields.shape), axis=1)


def trial(
    setting: Setting, point: Mapping[str, float], shares: np.ndarray, rng: np.random.Generator
) -> dict[str, float]:
    truth, b, levels, train_loss = draw_and_fit(setting, point, shares, rng)
    (p, K), count = b.shape, _TEST_ROWS // setting.classes * setting.classes
    # The true and fitted fields of new rows are jointly Gaussian, so the rows need not be drawn.
    factor = np.linalg.qr(np.hstack([truth, b]) / math.sqrt(p), mode="r")
    true_fields, u = np.hsplit(rng.standard_normal((count, len(factor))) @ factor, 2)
    if setting.is_clustered:  # as many of each class, weighted by its share
        y = np.arange(count) % K
        u, weights = u + (truth.T @ b / p)[y], shares[y]
    else:
        y, weights = _labels(true_fields, rng), np.ones(count)
    u += levels
    own, is_wrong = u[np.arange(count), y], u.argmax(axis=1) != y
    losses = (
        special.logsumexp(u, axis=1) - own
        if setting.loss == "softmax"
        else ((u**2).sum(axis=1) + 1) / 2 - own
    )
    measured = {
        "m": np.mean(b * truth),
        "q": np.mean(b**2),
        "mse": np.mean((b - truth) ** 2),
        "train_loss": train_loss,
        "test_loss": np.average(losses, weights=weights),
        "test_error": np.average(is_wrong, weights=weights),
    }
    for k in range(K if setting.is_clustered else 0):
        measured |= {f"test_error{k + 1}": is_wrong[k::K].mean(), f"intercept{k + 1}": levels[k]}
    return measured
