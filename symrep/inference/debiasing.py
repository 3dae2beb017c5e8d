"""De-biases a ridge fit of any likelihood, by the replica-symmetric theory.

The theory's order parameters can be read off one fit, with predictors y, residuals r and curvatures D.

- The susceptibility u2 solves sum u2 D/(1 + u2 D) = df, the fit's degrees of freedom.
- The cavity predictor h = y + u2 r is what a row's predictor would be, had the row been left out.
- The mean response of a residual to its cavity predictor is df/(N u2). The Cox theory calls it zeta g.
- theta, the regression of psi = h - r/response on the columns, is normal about a gain times the true
  coefficients. By Stein's lemma the gain is E[r r0]/response, where r0 is the residual of the true model.

Only r0 depends on the law of the outcome, so each model supplies its own estimate of the gain.
"""

from collections.abc import Callable
from typing import Generic, NamedTuple, TypeVar

import numpy as np
from scipy.linalg import blas, lapack

from symrep.errors import UnsolvedError
from symrep.fitting.likelihood import Likelihood
from symrep.fitting.matrices import factorize
from symrep.inference.design import Design

LARGEST_U2 = 2.0  # empirical: beyond it the fit all but interpolates, and its residuals say too little
_NO_INFORMATION = "the outcomes say nothing about how uncertain the fit is"

L = TypeVar("L", bound=Likelihood)


class Cavity(NamedTuple):
    """What a gain is estimated from. The gain times the true predictor is `slope` h plus a normal part."""

    h: np.ndarray  # the cavity predictor, scaled to a mean square of 1
    slope: float
    unexplained: float  # the variance of that normal part
    unexplained_se: float
    residual: np.ndarray
    response: float


class Gain(NamedTuple):
    value: float
    se: float
    correction: float  # information/sum(r0^2): see `debias`
    alternative: float  # the value under another reading of the outcomes that the table cannot rule out


class Debiased(NamedTuple, Generic[L]):
    """theta, with the fit that it comes from."""

    likelihood: L
    ridge: np.ndarray
    b: np.ndarray
    whitener: np.ndarray  # the W for which W' W inverts the penalised Hessian
    u2: float
    theta: np.ndarray
    se: np.ndarray
    dispersion: float = np.nan  # a score's variance over its information
    gain: Gain = Gain(np.nan, np.nan, np.nan, np.nan)
    signal: float = np.nan  # the variance of the true predictor


def debias(
    design: Design, likelihood: L, ridge: np.ndarray, b: np.ndarray, find_gain: Callable[[L, Cavity], Gain]
) -> Debiased[L]:
    """From the fit `b` at the penalty `ridge`. The results are NaN if u2 is far beyond LARGEST_U2.

    Sums of products of residuals are noisy. Each is therefore multiplied by the gain's `correction`, which
    has mean 1 and cancels that noise. It makes the classical limit exact.
    """
    X, covariance, precision, rank = design.X, design.covariance, design.precision, design.rank
    n, y = len(X), X @ b
    terms = likelihood.at(y)
    r = terms.residual
    factor = factorize(likelihood.information(terms, X), ridge)
    whitener = lapack.dtrtri(factor, lower=True, overwrite_c=True)[0]
    wald_variances = np.einsum("ij,ij->j", whitener, whitener)
    df = len(b) - ridge @ wald_variances
    if not (df > 1e-12 and r @ r > 1e-9):
        raise UnsolvedError(_NO_INFORMATION)
    u2 = _susceptibility(terms.curvature, df)
    if u2 > 10 * LARGEST_U2:
        return Debiased(likelihood, ridge, b, whitener, u2, b * np.nan, b * np.nan)
    response, h = df / (n * u2), y + u2 * r
    shrinkage = precision @ (ridge * b)  # the regression of -r on the columns, since X' r + ridge b = 0

    # `noise` is the variance of psi about its regression, and `explained` that of the regression's true part.
    if covariance is None:
        step, residual_df = 1 / response - u2, n - rank - 1
        theta, psi = b + step * shrinkage, h - r / response
        noise = step**2 * (r @ r - shrinkage @ (ridge * b)) / residual_df
        explained, overlap, h_variance = psi @ psi / n - noise, h @ psi / n, h @ h / n
    else:
        step, residual_df = 1 / response, n
        theta, noise = b + step * shrinkage, step**2 * (r @ r) / n
        explained = theta @ covariance @ theta - noise * rank / n
        overlap, h_variance = theta @ covariance @ b - noise * response * u2, b @ covariance @ b
    if not noise > 1e-12:
        raise UnsolvedError(_NO_INFORMATION)
    overlap = max(overlap, 0.0)  # a fit never points away from the truth, though its left-out rows can
    # What the columns explain of psi and h does not, with the sampling error of such a sum of squares.
    unexplained = max(explained - overlap**2 / h_variance, 0.0) if h_variance else 0.0
    unexplained_se = np.sqrt(2 * noise**2 * rank / (n * residual_df) + 4 * noise * unexplained / n)
    scale = np.sqrt(h @ h / n) or 1.0
    gain = find_gain(likelihood, Cavity(h / scale, overlap / scale, unexplained, unexplained_se, r, response))

    information = _partial_information(precision, whitener, wald_variances, ridge)
    information[design.collinear | (information < 1e-9 * design.variance)] = np.nan
    dispersion = noise / step * gain.correction
    se = np.sqrt(dispersion / information)
    return Debiased(
        likelihood, ridge, b, whitener, u2, theta, se, dispersion, gain, explained / gain.value**2
    )


def _partial_information(
    precision: np.ndarray, whitener: np.ndarray, wald_variances: np.ndarray, ridge: np.ndarray
) -> np.ndarray:
    """z' K z for each column: z is its residual on the other columns, and K the response of the residuals
    to the predictor while the other coefficients adjust. Without a penalty this is 1/(Wald's variance).

    With P the precision, R the ridge and A the inverse of the penalised Hessian, it is the diagonal of
    (P R P - P R A R P + (P - P R A)^2/A)/P^2, where squares and quotients are taken entry by entry.
    """
    RP = (precision * ridge).T
    PRP = np.einsum("ij,ij->j", RP, precision.T)
    WRP = blas.dtrmm(1.0, whitener, RP, lower=True, overwrite_b=True)
    PRA, PRARP = np.einsum("ij,ij->j", WRP, whitener), np.einsum("ij,ij->j", WRP, WRP)
    P = np.diag(precision)
    return (PRP - PRARP + (P - PRA) ** 2 / wald_variances) / np.maximum(P**2, np.finfo(float).tiny)


def _susceptibility(curvature: np.ndarray, df: float) -> float:
    """The sum is concave in u2, so Newton's method climbs from 0 to the root, or past any useful value."""
    u2 = 0.0
    while u2 <= 10 * LARGEST_U2:
        share = curvature / (1 + u2 * curvature)
        step = (df - u2 * share.sum()) / (share @ (1 - u2 * share))
        u2 += step
        if not step > 1e-10 * u2:
            break
    return u2
