"""The bulk's free energy, and those finite-size corrections that are closed formulas.

The engine derives the bulk's equations. The corrections were derived by hand, and it only compiles them.
"""

import sympy as sp
from numpy.polynomial.legendre import leggauss

from symrep.models.ising import energy
from symrep.symbolic.functions import UpperTail
from symrep.symbolic.laws import Finite
from symrep.symbolic.nodes import Average
from symrep.symbolic.system import System

Correction = tuple[list[sp.Symbol], dict[str, sp.Expr]]  # its inputs, and its outputs by name

# `threshold` is lam in standard deviations of the gradient of a spin that is unrelated to the node.
Delta, curvature, threshold, variance, M = sp.symbols("Delta curvature threshold variance M", positive=True)


def bulk(tabulated: bool) -> System:
    """The free energy, with the energy term linearised about the draws' Delta = <m'^2> and curvature = <m''>.

    The Moreau envelope m has d<m>/dQ = <m''>/2 and dm/dchi = -m'^2/2, so these two numbers are all that the
    equations of state need of the loss.
    """
    linear = energy.alpha * (curvature * energy.Q - Delta * energy.chi) / 2
    return System(
        free_energy=linear - energy.entropy(tabulated=tabulated),
        unknowns=energy.starts(curvature, Delta),
        observables=energy.false_positives(),
        is_trusted=True,
    )


def selection_rate() -> Correction:
    """The chance that a non-neighbour's gradient passes +-lam, so that it is selected.

    The gradient has the mean `bias` * lam, and `variance` times that of an unrelated spin's. It is a sum of only
    M terms, whose excess `kurtosis` moves each threshold by the Cornish-Fisher term.
    """
    bias, kurtosis = sp.symbols("bias kurtosis", real=True)

    def log_tail(side: int) -> sp.Expr:
        z = threshold * (1 + side * sp.Abs(bias)) / sp.sqrt(variance)
        thinning = -kurtosis * (z**2 - 3) / 24
        # The two branches agree to first order, and the second keeps the tail falling however far out.
        stretch = sp.Piecewise((1 + thinning, thinning > 0), ((1 - 3 * thinning) ** sp.Rational(-1, 3), True))
        return sp.log(sp.erfc(z * stretch / sp.sqrt(2)) / 2)

    nearer = log_tail(-1)
    log_rate = nearer + sp.log(1 + sp.exp(log_tail(1) - nearer))
    return [threshold, bias, variance, kurtosis], {"log_rate": log_rate}


def refit() -> Correction:
    """The Onsager reaction of the `selected` neighbours: they refit when a spin enters, and lower its curvature.

    That is the mean of m'' times each sample's leverage. The leverages, in proportion to m'', sum to `selected`.
    """
    selected, squared = sp.symbols("selected squared", real=True)  # squared is <m''^2>
    return [selected, curvature, squared, M], {"reaction": selected * squared / (curvature * M)}


def bulk_response() -> Correction:
    """The susceptibility and variance of what the bulk adds to a neighbour's coupling, per unit of `bulk_loading`.

    On average a sparse selection acts as a ridge, with the susceptibility `rate` / curvature for each spin. But
    correlated spins compete, and their gradients, of this `variance`, move together: by the factor `inflation`.
    """
    rate, inflation, mean_square = sp.symbols("rate inflation mean_square", real=True)
    screening = 1 + rate * (inflation - 1)
    susceptibility = rate / curvature / screening
    return [rate, inflation, mean_square, curvature, variance], {
        "susceptibility": susceptibility,
        "variance": mean_square / screening**2 + (inflation - 1) * variance * susceptibility**2,
    }


def _soft_moments(z: sp.Expr) -> tuple[sp.Expr, sp.Expr]:
    """For a standard normal variable soft-thresholded at z: the chance that it is not 0, and its mean square."""
    selected = sp.erfc(z / sp.sqrt(2))
    return selected, (1 + z**2) * selected - sp.sqrt(2 / sp.pi) * z * sp.exp(-(z**2) / 2)


def false_coupling() -> Correction:
    """The mean square of a falsely selected coupling, in units of (lam / curvature)^2."""
    z = sp.Min(threshold, 30)
    selected, squares = _soft_moments(z)
    return [threshold], {"mean_square": squares / (selected * z**2)}


def feedback() -> Correction:
    """False positives lower Delta, which holds back others. `gain` is minus the gain of that loop in log Delta.

    If a fit uses a share `used` of the samples' degrees of freedom, and a share `noise` of its residual is
    estimation noise, Delta is in proportion to (1 - used)^2 / (1 - noise). That is exact for a quadratic loss.
    Both shares rise with Delta through the threshold, at `load` bulk spins for each sample. One more selected
    spin lowers log Delta by `fall` / M.
    """
    load, used, noise = sp.symbols("load used noise", real=True)
    log_Delta = sp.log((1 - used) ** 2 / (1 - noise))
    used_rise, noise_rise = (-threshold / 2 * load * x.diff(threshold) for x in _soft_moments(threshold))
    gain = -log_Delta.diff(used) * used_rise - log_Delta.diff(noise) * noise_rise
    return [threshold, load, used, noise], {"gain": gain, "fall": -log_Delta.diff(used)}


def skewed_score() -> Correction:
    """An edge's z-score, with the Cornish-Fisher term for the skewness of M spins of +-1 with this `mean`."""
    score, mean = sp.symbols("score mean", real=True)
    skewness = -2 * mean / sp.sqrt(M * (1 - mean**2))
    bounded = sp.Max(sp.Min(score, 10), -10)  # beyond, the term would overturn a certainty
    shift = skewness * (bounded**2 - 1) / 6 / (1 - skewness * sp.Abs(bounded) / 3)
    return [score, mean, M], {"score": score + shift}


def either_end() -> Correction:
    """The `chance` that either of two standard normal variables passes its score, and its `ratio` to the first's.

    By Plackett's identity, it is an integral over a = sqrt((1 - c) / (1 + c)) as their correlation c falls from 1.
    """
    score, other, correlation, share = sp.symbols("score other correlation share", real=True)
    widest = sp.sqrt(sp.Max(1 - correlation, 1e-12) / (1 + correlation))
    a = widest * share**2  # the integrand turns sharply at small a
    exponent = (1 + a**2) * ((score - other) ** 2 * (1 + a**2) / (8 * a**2) + score * other / 2)
    nodes, weights = leggauss(10)
    rule = Finite(((1 + nodes) / 2).tolist(), weights.tolist())
    integral = Average(2 * share * sp.exp(-exponent) / (1 + a**2), share, rule)
    chance = UpperTail(sp.Min(score, other)) + widest * integral / sp.pi
    return [score, other, correlation], {"chance": chance, "ratio": chance / UpperTail(score)}
