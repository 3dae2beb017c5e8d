"""De-biases a penalised fit of any likelihood, by the replica-symmetric theory.

The theory's order parameters can be read off one fit, with predictors y, residuals r and curvatures D.

- The susceptibility u2 solves sum u2 D/(1 + u2 D) = df, the fit's degrees of freedom.
- The cavity predictor h = y + u2 r is what a row's predictor would be, had the row been left out.
- The mean response of a residual to its cavity predictor is df/(N u2). The Cox theory calls it zeta g.
- theta, the regression of psi = h - r/response on the columns, is normal about a gain times the true
  coefficients. By Stein's lemma the gain is E[r r0]/response, where r0 is the residual of the true model.

Only r0 depends on the law of the outcome, so each model supplies its own estimate of the gain.

Weighted or clustered rows are not alike, so no one response serves every column. Each then takes the step
that brings its own score to 0, and that score's variance is measured by a `sandwich`.
"""

import contextlib
from typing import Any, NamedTuple

import numpy as np

from symrep.errors import UnsolvedError
from symrep.fitting.likelihood import Likelihood
from symrep.fitting.matrices import inverse_factor, routine
from symrep.inference.debiasing.clusters import cluster_excess, rows_alone
from symrep.inference.debiasing.design import Design
from symrep.inference.debiasing.outcome import Cavity, Gain, Outcome
from symrep.inference.debiasing.sandwich import Levels, Sandwich, sandwich
from symrep.inference.debiasing.susceptibility import LARGEST_U2, susceptibility

_FEW_EVENTS = 20  # empirical: in the rows that set a column apart, too few to show a small variance
_MOST_CANCELLED = 10.0
_NO_INFORMATION = "the outcomes say nothing about how uncertain the fit is"


class Debiased(NamedTuple):
    """theta, with the fit that it comes from. The arrays have an entry for each column."""

    outcome: Outcome
    ridge: np.ndarray  # the penalty's curvature
    b: np.ndarray
    penalty_slope: np.ndarray
    whitener: np.ndarray  # the W for which W' W inverts the penalised Hessian
    u2: float
    theta: np.ndarray
    se: np.ndarray
    df: np.ndarray  # Student's degrees of freedom
    dispersion: np.ndarray  # a score's variance over its information
    gain: Gain = Gain(np.nan, np.nan, np.nan, np.nan)
    signal: float = np.nan  # the variance of the true predictor
    sandwich: Sandwich | None = None


class _Step(NamedTuple):
    """What the gain needs to know of theta. The gain times the true predictor is called the signal here."""

    h: np.ndarray
    residual: np.ndarray
    u2: float
    response: float
    length: float  # of the step from b to theta, in multiples of the regression of -r on the columns
    noise: float  # the variance of psi about its regression
    explained: float  # the signal's variance
    overlap: float  # its covariance with h
    h_variance: float
    ratio: tuple[float, float] = (1.0, 0.0)  # of theta's gain to that of these rows, with its standard error
    excess_se: float = 0.0  # what the noise that a cluster shares adds to the error of `explained`


def debias(design: Design, outcome: Outcome, ridge: np.ndarray, b: np.ndarray) -> Debiased:
    """From the fit `b`, where the penalty has the curvature `ridge`. NaN if u2 is far beyond LARGEST_U2.

    Sums of products of residuals are noisy. Each is therefore multiplied by the gain's `correction`, which
    has mean 1 and cancels that noise. It makes the classical limit exact.
    """
    X, likelihood, blank = design.X, outcome.likelihood, np.full(len(b), np.nan)
    y = X @ b
    terms = likelihood.at(y)
    rounded = _whitener(design, likelihood, terms, ridge)
    whitener = rounded.astype(float, copy=False)
    wald_variances = np.einsum("ij,ij->j", whitener, whitener)
    df = len(b) - ridge @ wald_variances
    if not (df > 1e-12 and terms.residual @ terms.residual > 1e-9):
        raise UnsolvedError(_NO_INFORMATION)
    curvature = outcome.row_curvature(y, terms)
    u2 = susceptibility(curvature, df, design.grouping.strata)
    fit = Debiased(outcome, ridge, b, -terms.residual @ X, whitener, u2, blank, blank, blank, blank)
    if u2 > 10 * LARGEST_U2:
        return fit

    information = _partial_information(design.precision, rounded, wald_variances, ridge)
    information[design.collinear | (information < 1e-9 * design.variance)] = np.nan
    by_design = _by_sandwich if design.grouping.is_robust else _by_theory
    fit, step = by_design(design, fit, y, terms, curvature, df / (design.free_rows * u2), information)
    if not step.noise > 1e-12:
        raise UnsolvedError(_NO_INFORMATION)
    gain = outcome.gain(_cavity(design, step))
    signal = step.explained / gain.value**2
    if fit.sandwich is None:
        dispersion = step.noise / step.length * gain.correction
        fit = fit._replace(se=np.sqrt(dispersion / information), dispersion=np.full(len(b), dispersion))
    return fit._replace(gain=gain.times(*step.ratio), signal=signal)


def theory_df(design: Design) -> float:
    """Student's degrees of freedom. They are N - p - 1, raised by (N - 1)/p because the gain's correction has
    already cancelled all but a share p/N of the noise in se."""
    return design.spare_rows * (design.free_rows - 1) / design.rank if design.covariance is None else np.inf


def covariance_of(design: Design, fit: Debiased, columns: np.ndarray) -> np.ndarray:
    """That of theta in some columns. For independent rows it is `_partial_information` for them together."""
    if fit.sandwich is not None:
        scaled = fit.sandwich.terms[:, columns] * (fit.se / np.sqrt(fit.sandwich.variance))[columns]
        return scaled.T @ scaled
    P, W = design.precision[:, columns], fit.whitener
    RP, own = fit.ridge[:, None] * P, W[:, columns]
    WRP = W @ RP
    held = P[columns] - WRP.T @ own
    information = P.T @ RP - WRP.T @ WRP + held @ np.linalg.solve(own.T @ own, held.T)
    return fit.dispersion[columns].mean() * P[columns] @ np.linalg.solve(information, P[columns])


def _by_theory(
    design: Design,
    fit: Debiased,
    y: np.ndarray,
    terms: Any,
    curvature: np.ndarray,
    response: float,
    information: np.ndarray,
) -> tuple[Debiased, _Step]:
    n, r, b, u2, covariance = design.free_rows, terms.residual, fit.b, fit.u2, design.covariance
    h, shrinkage = y + u2 * r, design.precision @ fit.penalty_slope  # the regression of -r on the columns
    if covariance is None:
        length, psi = 1 / response - u2, h - r / response
        theta = b + length * shrinkage
        noise = length**2 * (r @ r - shrinkage @ fit.penalty_slope) / design.spare_rows
        explained = psi @ psi / n - noise
        overlap, h_variance = h @ psi / n, h @ h / n
    else:
        length = 1 / response
        theta, noise = b + length * shrinkage, length**2 * (r @ r) / n
        explained = theta @ covariance @ theta - noise * design.rank / n
        overlap, h_variance = theta @ covariance @ b - noise * response * u2, b @ covariance @ b
    fit = fit._replace(theta=theta, df=np.full(len(b), theory_df(design)))
    return fit, _Step(h, r, u2, response, length, noise, explained, overlap, h_variance)


def _by_sandwich(
    design: Design,
    fit: Debiased,
    y: np.ndarray,
    terms: Any,
    curvature: np.ndarray,
    response: float,
    information: np.ndarray,
) -> tuple[Debiased, _Step]:
    """With P the precision, R the ridge and A the inverse of the penalised Hessian."""
    X, P, weights, grouping = design.X, design.precision, design.weights, design.grouping
    n, r, is_known = design.free_rows, terms.residual, ~np.isnan(information)
    if not is_known.any():
        raise UnsolvedError(_NO_INFORMATION)
    A, own = fit.whitener.T @ fit.whitener, np.where(is_known, np.diag(P), np.inf)
    ARP, shrinkage, centred = (A * fit.ridge) @ P, P @ fit.penalty_slope, grouping.centred(X, curvature)
    # How a column's score responds to its coefficient, and how the predictor does to its residual on the
    # others. In both, the other coefficients adjust.
    reaction = (1 - np.diag(ARP) / own) / np.diag(A)
    Z = X @ (ARP / own + A * reaction)
    taken = curvature[:, None] * (centred @ A) + weights[:, None] * (design.steady @ ARP.T)
    e = r + weights * (design.steady @ shrinkage)
    levels = Levels(fit.outcome.level_terms(y, r, Z), fit.outcome.level_leverage(y))
    measured = sandwich(design, Z, e, levels, taken, curvature)

    length = 1 / np.median((reaction * own)[is_known])
    variance, is_rare = measured.variance, information < _FEW_EVENTS * design.variance * design.kurtosis
    noise = length**2 * (variance * own)[is_known].mean()
    variance = np.maximum(variance, is_rare * length * measured.typical * information)
    theta, se = fit.b + shrinkage / own / reaction, np.sqrt(variance) / reaction
    se[~(measured.df >= 1)] = np.nan
    fit = fit._replace(
        theta=theta, se=se, df=measured.df, dispersion=variance / information, sandwich=measured
    )

    h, u2, ratio = grouping.at_entry().centred(y + fit.u2 * r, weights), fit.u2, (1.0, 0.0)
    overlap = h @ (weights * h - r / response) / n
    if grouping.subjects is not None or not (grouping.clusters is None or grouping.clusters_hold_strata):
        h, r, u2, response, overlap, ratio = rows_alone(
            design, fit.outcome, y, centred @ fit.whitener.T, length
        )
    signal, h_variance = design.steady @ (fit.b + length * shrinkage), weights @ h**2 / n
    noise /= ratio[0] ** 2
    excess, excess_se = cluster_excess(design, e)
    excess_se *= noise * design.rank / n
    noise *= 1 + excess
    explained = weights @ (signal / ratio[0]) ** 2 / n - noise * design.rank / n
    return fit, _Step(h, r, u2, response, length, noise, explained, overlap, h_variance, ratio, excess_se)


def _whitener(design: Design, likelihood: Likelihood, terms: Any, ridge: np.ndarray) -> np.ndarray:
    """In single precision, if the design allows that and neither the penalty nor the outcome cancels its digits."""
    X = design.rounded
    if X is not design.X and (ridge < _MOST_CANCELLED * terms.curvature.sum() * design.variance).all():
        hessian = likelihood.information(terms, X)
        scales = np.diag(hessian) + ridge
        with contextlib.suppress(UnsolvedError):
            whitener = inverse_factor(hessian, ridge)
            if (np.einsum("ij,ij->j", whitener, whitener) * scales < 10 * _MOST_CANCELLED).all():
                return whitener
    return inverse_factor(likelihood.information(terms, design.X), ridge)


def _cavity(design: Design, step: _Step) -> Cavity:
    n, h, noise = design.free_rows, step.h, step.noise
    overlap = max(step.overlap, 0.0)  # a fit never points away from the truth, though its left-out rows can
    # What the columns explain of psi and h does not, with the sampling error of such a sum of squares.
    unexplained = max(step.explained - overlap**2 / step.h_variance, 0.0) if step.h_variance else 0.0
    residual_df = design.spare_rows if design.covariance is None else n
    unexplained_se = np.sqrt(2 * noise**2 * design.rank / (n * residual_df) + 4 * noise * unexplained / n)
    unexplained_se = np.hypot(unexplained_se, step.excess_se)
    scale = np.sqrt(design.weights @ h**2 / n) or 1.0
    return Cavity(
        h / scale,
        overlap / scale,
        unexplained,
        unexplained_se,
        step.residual,
        step.response,
        scale,
        step.u2,
        n,
    )


def _partial_information(
    precision: np.ndarray, whitener: np.ndarray, wald_variances: np.ndarray, ridge: np.ndarray
) -> np.ndarray:
    """z' K z for each column: z is its residual on the other columns, and K the response of the residuals
    to the predictor while the other coefficients adjust. Without a penalty this is 1/(Wald's variance).

    With P the precision, R the ridge and A the inverse of the penalised Hessian, it is the diagonal of
    (P R P - P R A R P + (P - P R A)^2/A)/P^2, where squares and quotients are taken entry by entry.
    """
    PRP = np.einsum("ji,ji,i->j", precision, precision, ridge)
    RP = np.multiply(precision, ridge, out=np.empty(precision.shape, whitener.dtype), casting="same_kind").T
    WRP = routine("trmm", RP)(1.0, whitener, RP, lower=True, overwrite_b=True)
    PRA, PRARP = np.einsum("ij,ij->j", WRP, whitener), np.einsum("ij,ij->j", WRP, WRP)
    P = np.diag(precision)
    return (PRP - PRARP + (P - PRA) ** 2 / wald_variances) / np.maximum(P**2, np.finfo(float).tiny)
