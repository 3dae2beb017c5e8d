"""De-biases a ridge Cox fit by the replica-symmetric theory.

The theory's order parameters can be read off one fit. With the residuals r = expected - event, u2 solves
sum u2 D/(1 + u2 D) = degrees of freedom, h = y + u2 r is the cavity predictor, and zeta g = df/(N u2). Then
theta, the regression of psi = h - r/(zeta g) on the columns, is normal about `gain` times the true
coefficients. By Stein's lemma gain = E[r r0]/(zeta g), where r0 is the residual of the true model. Given h,
the true predictor has a normal part that h misses, so a frailty model gives the mean of r0.
"""

import functools
from typing import NamedTuple

import numpy as np
from scipy.linalg import blas, lapack

from symrep.errors import UnsolvedError
from symrep.fitting.frailty import frailty_fits
from symrep.fitting.matrices import factorize, independent_columns, mirrored
from symrep.fitting.partial_likelihood import PartialLikelihood
from symrep.native.jit import FAST, jit

_FRAILTIES = (0.0, 0.6, 1.2, 2.0, 3.0)
LARGEST_U2 = 2.0  # beyond it the fit all but interpolates, and its residuals say too little
_NO_INFORMATION = "the order of the events says nothing about how uncertain the fit is"


class Design(NamedTuple):
    X: np.ndarray
    covariance: np.ndarray | None
    precision: np.ndarray  # the inverse of X' X, or of N times the covariance if that is known
    rank: int
    collinear: np.ndarray
    variance: np.ndarray
    skewness: np.ndarray
    kurtosis: np.ndarray


class Fit(NamedTuple):
    """The fit that an estimate comes from."""

    likelihood: PartialLikelihood
    ridge: np.ndarray
    b: np.ndarray
    whitener: np.ndarray  # W' W inverts the penalised Hessian
    dispersion: float  # a score's variance over its information


class Estimate(NamedTuple):
    theta: np.ndarray
    se: np.ndarray
    gain: float
    gain_se: float
    rounded_gain: float  # if the times of censoring are rounded too
    signal: float  # the variance of the true predictor
    u2: float
    fit: Fit


def describe(X: np.ndarray, covariance: np.ndarray | None) -> Design:
    n, p = X.shape
    gram, is_collinear = X.T @ X if covariance is None else n * covariance, np.zeros(p, bool)
    factor, failed = lapack.dpotrf(gram.T, lower=True)
    if not failed and (np.diag(factor) ** 2 > 1e-9 * np.diag(gram)).all():
        return Design(X, covariance, _inverse(factor), p, is_collinear, *_moments(X))
    basis, collinear = independent_columns(gram)
    precision, block = np.zeros_like(gram), np.ix_(basis, basis)
    precision[block], is_collinear[collinear] = _inverse(factorize(gram[block], np.zeros(len(basis)))), True
    return Design(X, covariance, precision, len(basis), is_collinear, *_moments(X))


@jit(fastmath=FAST)
def _moments(X: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    n, p = X.shape
    second, third, fourth = np.zeros(p), np.zeros(p), np.zeros(p)
    for i in range(n):
        for j in range(p):
            square = X[i, j] ** 2
            second[j] += square
            third[j] += square * X[i, j]
            fourth[j] += square * square
    for j in range(p):
        second[j] /= n
        third[j] /= n * second[j] * np.sqrt(second[j])
        fourth[j] /= n * second[j] ** 2
    return second, third, fourth


def debias(design: Design, likelihood: PartialLikelihood, ridge: np.ndarray, b: np.ndarray) -> Estimate:
    X, covariance, precision, rank, *_ = design
    n, y = len(X), X @ b
    terms = likelihood.at(y)
    r = terms.residual
    factor = factorize(likelihood.information(terms, X), ridge)
    whitener = lapack.dtrtri(factor, lower=True, overwrite_c=True)[0]
    fit = Fit(likelihood, ridge, b, whitener, np.nan)
    walds = np.einsum("ij,ij->j", whitener, whitener)
    freedom = len(b) - ridge @ walds
    if not (freedom > 1e-12 and r @ r > 1e-9):
        raise UnsolvedError(_NO_INFORMATION)
    u2 = _susceptibility(terms.curvature, freedom)
    if u2 > 10 * LARGEST_U2:
        return Estimate(b * np.nan, b * np.nan, np.nan, np.nan, np.nan, np.nan, u2, fit)
    response = freedom / (n * u2)  # zeta g
    h, pull = y + u2 * r, precision @ (ridge * b)

    if covariance is None:
        reach, spare = 1 / response - u2, n - rank - 1
        theta, psi = b + reach * pull, h - r / response
        noise = reach**2 * (r @ r - pull @ (ridge * b)) / spare
        explained, overlap, spread = psi @ psi / n - noise, h @ psi / n, h @ h / n
    else:
        reach, spare = 1 / response, n
        theta, noise = b + reach * pull, reach**2 * (r @ r) / n
        explained = theta @ covariance @ theta - noise * rank / n
        overlap, spread = theta @ covariance @ b - noise * response * u2, b @ covariance @ b
    if not noise > 1e-12:
        raise UnsolvedError(_NO_INFORMATION)
    overlap = max(overlap, 0.0)  # a fit never points away from the truth, though its left-out rows can
    # What the columns explain of psi and h does not, with the sampling error of such a sum of squares.
    missed = max(explained - overlap**2 / spread, 0.0) if spread else 0.0
    missed_se = np.sqrt(2 * noise**2 * rank / (n * spare) + 4 * noise * missed / n)
    scale = np.sqrt(h @ h / n) or 1.0
    gain_if = functools.partial(_gain, likelihood, h / scale, overlap / scale, r, response, missed, missed_se)
    leaving = _censored_with_tied_events(likelihood)
    gain, gain_se, steadying = gain_if(np.zeros_like(leaving))
    rounded_gain = gain_if(leaving)[0] if leaving.any() else gain

    information = _own_information(precision, whitener, walds, ridge)
    information[design.collinear | (information < 1e-9 * design.variance)] = np.nan
    fit = fit._replace(dispersion=noise / reach * steadying)
    se = np.sqrt(fit.dispersion / information)
    return Estimate(theta, se, gain, gain_se, rounded_gain, explained / gain**2, u2, fit)


def _censored_with_tied_events(likelihood: PartialLikelihood) -> np.ndarray:
    order, starts, deaths, _ = likelihood.sets
    ends = np.searchsorted(likelihood.time[order], likelihood.event_times, "right")
    return (ends - starts[:-1] - deaths) * (deaths > 1)


def _gain(
    likelihood: PartialLikelihood,
    h: np.ndarray,
    slope: float,
    r: np.ndarray,
    response: float,
    missed: float,
    missed_se: float,
    leaving: np.ndarray,
) -> tuple[float, float, float]:
    """The gain and its error at the frailty sigma for which (gain sigma)^2 = `missed`.

    Sums of products of residuals are noisy. Each is therefore multiplied by information/sum(r0^2), which
    has mean 1 and the same noise; that factor is the third result. It makes the classical limit exact.
    """
    rungs = []
    fits = frailty_fits(likelihood, h, slope, _FRAILTIES, leaving)
    for sigma, (r0, information) in zip(_FRAILTIES, fits, strict=False):
        steadying = information / (r0 @ r0)
        gain = steadying * (r @ r0) / (len(r) * response)
        rungs.append(((gain * sigma) ** 2, gain**2, steadying))
        if rungs[-1][0] > missed + missed_se:
            break
    missable, squares, steadyings = np.array(rungs).T
    if missed >= missable[-1] or (np.diff(missable) <= 0).any():
        return gain, np.inf, steadying
    # The square of the gain is very nearly linear in what is missed.
    last = min(missed + missed_se, missable[-1])
    square, lower = np.interp([missed, last], missable, squares)
    gain = np.sqrt(square)
    gain_se = abs(square - lower) / (last - missed) * missed_se / (2 * gain)
    return gain, gain_se, np.interp(missed, missable, steadyings)


def _own_information(
    precision: np.ndarray, whitener: np.ndarray, walds: np.ndarray, ridge: np.ndarray
) -> np.ndarray:
    """z' K z for each column: z is what the other columns leave of it, and K the response of the residuals
    to the predictor while the other coefficients adjust. Without a penalty this is 1/(Wald's variance)."""
    pulled = (precision * ridge).T
    whole = np.einsum("ij,ij->j", pulled, precision.T)
    white = blas.dtrmm(1.0, whitener, pulled, lower=True, overwrite_b=True)
    kept = np.diag(precision) - np.einsum("ij,ij->j", white, whitener)
    numerator = whole - np.einsum("ij,ij->j", white, white) + kept**2 / walds
    return numerator / np.maximum(np.diag(precision) ** 2, np.finfo(float).tiny)


def _susceptibility(expected: np.ndarray, freedom: float) -> float:
    """The sum is concave in u2, so Newton's method climbs from 0 to the root."""
    u2 = 0.0
    while u2 <= 10 * LARGEST_U2:
        share = expected / (1 + u2 * expected)
        step = (freedom - u2 * share.sum()) / (share @ (1 - u2 * share))
        u2 += step
        if not step > 1e-10 * u2:
            break
    return u2


def _inverse(factor: np.ndarray) -> np.ndarray:
    return mirrored(lapack.dpotri(factor, lower=True, overwrite_c=True)[0].T)
