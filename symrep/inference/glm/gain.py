"""The gain of a de-biased fit of a loss: how the mean of a row's residual r responds to the true predictor,
over how it responds to the cavity predictor h. r(y, h) is the slope of the loss's Moreau envelope.

- For a loss of location the two responses are the same, and the gain is 1.
- If the mean of y is exp(predictor), the first is the mean of y (r(y - 1, h) - r(y, h)). This is the identity of
  Stein and Chen. It holds for any mixture of Poisson laws, and with a derivative for any noise that multiplies.
- If y has two values, it is P' (r(low, h) - r(high, h)), where P is the chance of the higher one. P' is averaged
  over the part of the true predictor that h misses. A proportion stands in as two values with its variance.
"""

from typing import NamedTuple

import numpy as np

from symrep.fitting.row_loss import InterceptTerms, RowLoss, weighted_mean
from symrep.inference.debiasing.outcome import Cavity, Gain
from symrep.inference.glm.implied import Link
from symrep.inference.glm.latent import Latent, fit_latent

_SIGMAS = (0.0, 0.6, 1.2, 2.0, 3.0, 4.5)  # of the part that h misses, to interpolate between
_LEAST_SPREAD = (
    0.1  # of the informative rows along the signal: about that of a true predictor with deviation 5
)


class TrueModel(NamedTuple):
    """What the intercept's interval needs."""

    cavity: Cavity
    weights: np.ndarray  # how much each row's residual falls as its response rises over the link's range


def link_gain(rows: RowLoss, link: Link, cavity: Cavity, terms: InterceptTerms) -> Gain:
    h, u2 = cavity.scale * cavity.h + terms.intercept, cavity.u2
    low, high = (rows.envelope(h, u2, y) for y in (rows.y.min(), rows.y.max()))
    bare_low, bare_high = (rows.jet(h, y) for y in (rows.y.min(), rows.y.max()))
    span = (link.high - link.low) / np.ptp(rows.y)
    with np.errstate(all="ignore"):
        bare = (bare_low.slope - bare_high.slope) * span
        if link.is_logarithmic:
            typical = rows.jet(h, link.high * np.exp(np.minimum(h, 30))).curvature
            weights = bare / (1 + u2 * np.maximum(typical, 0))
        else:
            weights = (low.slope - high.slope) * span
        # Unless the link is the loss's canonical one, the curvature depends on y. That noise in the response to
        # h is cancelled by a term of mean 0, which makes the gain exactly 1 in the classical limit.
        noise = (bare_low.curvature - bare_high.curvature) * span * (weights / bare) ** 2
    weights, noise = np.nan_to_num([weights, noise], posinf=0, neginf=0)
    find = _thinning_gain if link.is_logarithmic else _chance_gain
    return find(rows, link, cavity, terms, h, weights, noise)._replace(true_model=TrueModel(cavity, weights))


def _thinning_gain(
    rows: RowLoss,
    link: Link,
    cavity: Cavity,
    terms: InterceptTerms,
    h: np.ndarray,
    weights: np.ndarray,
    noise: np.ndarray,
) -> Gain:
    y, r = rows.y, terms.residual
    step = np.maximum(np.diff(np.unique(y)).min(), 1e-5 * np.abs(y))  # 1 for counts
    effects = y * (rows.envelope(h, cavity.u2, np.where(y == 0, 0, y - step)).slope - r) / step
    errors = fit_latent(link, y, cavity.h, weights, 0.0).mean - link.shares(y)
    effects += errors * noise
    gain = effects.mean() / cavity.response
    excess = effects - gain * terms.curvature / (1 + cavity.u2 * terms.curvature)
    # The part of `excess` that is a multiple of the residual sums to 0, since the intercept is fitted.
    se = np.std(excess - r * (excess @ r) / (r @ r)) / np.sqrt(len(y)) / cavity.response
    return Gain(gain, se, 1.0, gain)


def _chance_gain(
    rows: RowLoss,
    link: Link,
    cavity: Cavity,
    terms: InterceptTerms,
    h: np.ndarray,
    weights: np.ndarray,
    noise: np.ndarray,
) -> Gain:
    """At the sigma for which (gain sigma)^2 is the unexplained variance."""
    shares, tried = link.shares(rows.y), []
    for sigma in _SIGMAS:
        latent = fit_latent(link, rows.y, cavity.h, weights, sigma)
        errors, chances = latent.mean - shares, latent.mean * (1 - latent.mean)
        correction = (weights**2 @ chances) / (weights**2 @ errors**2)
        secants = weights
        if not link.is_two_valued:
            secants, correction = _secants(rows, link, latent, h, cavity.u2, 1 / correction), 1.0
        gain = (latent.derivative @ secants + errors @ noise) / (len(h) * cavity.response)
        tried.append((sigma, gain, correction))
        if (gain * sigma) ** 2 > cavity.unexplained + cavity.unexplained_se:
            break
    found = _gain_at_unexplained(cavity, tried)
    if found.se == np.inf:
        return found
    latent = fit_latent(link, rows.y, cavity.h, weights, np.sqrt(cavity.unexplained) / found.value)
    excess = _variance_along_signal(cavity, terms, weights * latent.derivative, latent.slope, found)
    return found._replace(se=np.hypot(found.se, found.value * np.sqrt(excess)))


def _variance_along_signal(
    cavity: Cavity, terms: InterceptTerms, information: np.ndarray, slope: float, gain: Gain
) -> float:
    """The relative variance of the signal's size, beyond what the standard error of theta allows for.

    Rows far out along the true predictor carry little `information`, so that direction is the least known. A
    shrunken fit's curvature shows only part of this. It matters where a few columns hold the whole signal.
    """
    h, r, curvature = cavity.h, terms.residual, terms.curvature
    signal = slope**2 + cavity.unexplained / gain.value**2
    if not slope:
        return 0.0
    typical = gain.correction * (r @ r) / (len(r) * cavity.response * gain.value) ** 2  # in any one direction
    true, fitted = (
        float(weighted_mean((h - weighted_mean(h, weights)) ** 2, weights))
        for weights in (information, curvature / (1 + cavity.u2 * curvature))
    )
    # These are the spreads along h, which holds this share of the true predictor's variance.
    share = slope**2 / signal
    true, fitted = max(1 - (1 - true) / share, _LEAST_SPREAD), max(1 - (1 - fitted) * share, _LEAST_SPREAD)
    return float(typical * max(1 / true - 1 / fitted, 0) / (signal + typical))


def _secants(
    rows: RowLoss, link: Link, latent: Latent, h: np.ndarray, u2: float, spread: float
) -> np.ndarray:
    """Between two proportions with the latent mean m, and the variance `spread` m (1 - m)."""
    width = np.clip(np.sqrt(spread), 1e-3, 1.0)
    ends = (link.low + (link.high - link.low) * (latent.mean * (1 - width) + top) for top in (0, width))
    low, high = (rows.envelope(h, u2, y).slope for y in ends)
    return (low - high) / width


def _gain_at_unexplained(cavity: Cavity, tried: list[tuple[float, float, float]]) -> Gain:
    sigmas, gains, corrections = np.array(tried).T
    wanted, variances = cavity.unexplained, (gains * sigmas) ** 2
    if wanted >= variances[-1] or (np.diff(variances) <= 0).any():
        return Gain(gains[-1], np.inf, corrections[-1], gains[-1])
    # The square of the gain is very nearly linear in the variance.
    beyond = min(wanted + cavity.unexplained_se, variances[-1])
    square, square_beyond = np.interp([wanted, beyond], variances, gains**2)
    gain = np.sqrt(square)
    se = abs(square - square_beyond) / (beyond - wanted) * cavity.unexplained_se / (2 * gain)
    return Gain(gain, se, np.interp(wanted, variances, corrections), gain)
