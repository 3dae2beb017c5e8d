"""The bulk's free energy, and those finite-size corrections that are closed formulas.

The engine derives the bulk's equations. The corrections were derived by hand, and it only compiles them.
"""

import sympy as sp
from numpy.polynomial.legendre import leggauss

from symrep.models.ising import energy
from symrep.symbolic.functions import UpperTail
from symrep.symbolic.laws import Finite, Table
from symrep.symbolic.nodes import Average, Root
from symrep.symbolic.system import System

Correction = tuple[list[sp.Symbol], dict[str, sp.Expr]]  # its inputs, and its outputs by name

# `threshold` is lam in standard deviations of the gradient of a spin that is unrelated to the node.
Delta, curvature, threshold, variance, M = sp.symbols("Delta curvature threshold variance M", positive=True)


def bulk(tabulated: bool, has_fields: bool = False) -> System:
    """The free energy, with the energy term linearised about the draws' Delta = <m'^2> and curvature = <m''>.

    The Moreau envelope m has d<m>/dQ = <m''>/2 and dm/dchi = -m'^2/2, so these two numbers are all that the
    equations of state need of the loss. In fields, each spin is standardised, which divides its penalty by its
    standard deviation.
    """
    linear = energy.alpha * (curvature * energy.Q - Delta * energy.chi) / 2
    spins = energy.Bulk(deviations=Table("deviations")) if has_fields else energy.Bulk()
    return System(
        free_energy=linear - energy.entropy(tabulated=tabulated, spins=spins),
        unknowns=energy.starts(curvature, Delta),
        observables=energy.false_positives(spins),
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


# Of the residual r = m' s0 over a draw's samples, and the mean of the spin that it multiplies in a gradient.
_skewness, _kurtosis, _spin_mean = sp.symbols("skewness kurtosis mean", real=True)


def lopsided_tail() -> Correction:
    """The chance that the gradient of a spin with a `mean` passes `score` standard deviations, by the saddle point.

    The residuals are taken to have two values and 0, in the shares that give them their `skewness` and `kurtosis`.
    The `tilt` is the saddle point, and the `hazard` is the density there over the tail.
    """
    score, tilt = sp.symbols("score tilt", real=True)
    z = sp.Min(sp.Max(score, 0.02), 200)  # at 0, the formula cancels
    share = 1 / sp.Max(_kurtosis - _skewness**2, 1)  # of the samples whose residual is not 0
    terms, skew = sp.Min(M, 10**8) * share, _skewness * sp.sqrt(share)
    up, root = (1 + _spin_mean) / 2, sp.sqrt(skew**2 + 4)

    def of_one_sample(residual: sp.Expr) -> sp.Expr:
        step = tilt * residual / sp.sqrt(terms * up * (1 - up))
        return sp.log(1 + sp.exp(step + sp.log(up / (1 - up)))) + sp.log(1 - up) - up * step

    # The cumulant generating function. A trace of Gaussian noise gives it a saddle point beyond the largest sum too.
    of_sum = terms * sum(
        (1 - side * skew / root) / 2 * of_one_sample((skew + side * root) / 2) for side in (1, -1)
    )
    cumulants = (999 * of_sum + tilt**2 / 2) / 1000
    saddle = {tilt: Root(cumulants.diff(tilt) - z, tilt, 0, 1001 * z)}
    deviance = sp.sqrt(2 * (tilt * z - cumulants))
    # Barndorff-Nielsen's normal score.
    spread = sp.sqrt(cumulants.diff(tilt, 2))
    normal = deviance + sp.log(tilt * spread / deviance) / deviance
    log_rate = sp.log(sp.erfc(normal / sp.sqrt(2)) / 2)
    hazard = sp.exp(-(deviance**2) / 2 - log_rate) / (sp.sqrt(2 * sp.pi) * spread)
    outputs = {"log_rate": log_rate, "tilt": tilt, "hazard": hazard}
    return [score, _skewness, _kurtosis, _spin_mean, M], {
        name: x.xreplace(saddle) for name, x in outputs.items()
    }


def whole_counts() -> Correction:
    """The factor by which that tail differs, since the spin is +1 in a whole number of the node's rarer samples.

    Those are a `share` of all, and their standardised residuals have the mean `step` and the variance `within`. So the
    gradient is on a lattice, blurred by all else. By Poisson's summation formula, the tail gains a Fourier series.
    """
    score, tilt, hazard, share, step, within = sp.symbols("score tilt hazard share step within", real=True)
    unit = 4 / (M * (1 - _spin_mean**2))  # the square of what one sample with a residual of 1 adds
    spacing, samples = sp.Max(sp.Abs(step), 1e-9) * sp.sqrt(unit), share * M
    usual = samples * (1 + sp.sign(step) * _spin_mean) / 2
    rough = sp.Min(usual + score / spacing, samples)
    blur = sp.Max(1 - share * (step**2 + within), 0) + unit * within * rough * (1 - rough / samples)
    count, fall = usual + (score - tilt * blur) / spacing, hazard * spacing
    series = 1
    for frequency in (2 * sp.pi * harmonic for harmonic in (1, 2, 3)):
        wave = fall * sp.cos(frequency * count) - frequency * sp.sin(frequency * count)
        series += 2 * sp.exp(-(frequency**2) * blur / spacing**2 / 2) * fall * wave / (fall**2 + frequency**2)
    inputs = [score, tilt, hazard, share, step, within, _spin_mean, M]
    return inputs, {"log_factor": sp.log(sp.Max(series, 0.01))}


def lopsided_quantile() -> Correction:
    """The same gradient at the quantile of a normal `score`, in standard deviations, by the Cornish-Fisher series."""
    score = sp.Symbol("score", real=True)
    third = -2 * _spin_mean * _skewness / sp.sqrt(M * (1 - _spin_mean**2))
    fourth = _kurtosis * (4 / (1 - _spin_mean**2) - 6) / M
    z = score / sp.Max(1, -third * score / 2)  # beyond, the short tail would turn back
    # The last factor sums the series as Pade would for a Poisson count.
    second_order = (fourth * (z**3 - 3 * z) / 24 - third**2 * (2 * z**3 - 5 * z) / 36) / (
        1 + sp.Abs(third * z) / 4
    )
    return [score, _skewness, _kurtosis, _spin_mean, M], {
        "quantile": z + third * (z**2 - 1) / 6 + second_order
    }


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


def soft_moments() -> Correction:
    """The second and fourth moments of a standard normal variable, soft-thresholded."""
    z, (selected, squares) = threshold, _soft_moments(threshold)
    return [threshold], {"second": squares, "fourth": (z**2 + 5) * squares - 2 * selected}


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
