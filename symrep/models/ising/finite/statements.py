"""The SymPy side of the finite-size theories: the far spins' free energy, and each correction with its reason."""

import sympy as sp
from numpy.polynomial.legendre import leggauss

from symrep.models.ising import energy
from symrep.symbolic.functions import UpperTail
from symrep.symbolic.laws import Finite
from symrep.symbolic.nodes import Average
from symrep.symbolic.system import System

Kernel = tuple[list[sp.Symbol], list[sp.Expr]]

Delta, curvature, threshold, variance, M = sp.symbols("Delta curvature threshold variance M", positive=True)
shift, kurtosis, score, other = sp.symbols("shift kurtosis score other", real=True)


def far_spins(tabulated: bool) -> System:
    """The free energy with the energy term expanded about the draws' own <m''> and Delta = <m'^2>.

    The envelope m has dm/dQ = m''/2 under the average and dm/dchi = -m'^2/2, so this is all that the
    equations of state need of the loss.
    """
    linear = energy.alpha * (curvature * energy.Q - Delta * energy.chi) / 2
    return System(
        free_energy=linear - energy.entropy(tabulated),
        unknowns=energy.starts(curvature, Delta),
        observables=energy.false_positives(),
        is_trusted=True,
    )


def rate() -> Kernel:
    """The log of the chance that a spin's gradient passes +-lam.

    The neighbours' gradients are at lam or near it, and the spin inherits `shift` times lam of them. What is
    left has a smaller `variance`. It is a sum of only M terms, whose `kurtosis` moves the threshold by the
    Cornish-Fisher term.
    """

    def log_tail(side: int) -> sp.Expr:
        z = threshold * (1 + side * sp.Abs(shift)) / sp.sqrt(variance)
        thinning = -kurtosis * (z**2 - 3) / 24
        # The two branches agree to first order, and the second keeps the tail falling however far out.
        stretch = sp.Piecewise((1 + thinning, thinning > 0), ((1 - 3 * thinning) ** sp.Rational(-1, 3), True))
        return sp.log(sp.erfc(z * stretch / sp.sqrt(2)) / 2)

    nearer = log_tail(-1)
    return [threshold, shift, variance, kurtosis], [nearer + sp.log(1 + sp.exp(log_tail(1) - nearer))]


def refit() -> Kernel:
    """The curvature that a far spin loses because the `found` couplings refit when it enters.

    It is the mean of m'' times each sample's leverage, and the leverages, in proportion to m'', sum to `found`.
    """
    found, squared = sp.symbols("found squared", real=True)
    return [found, curvature, squared, M], [found * squared / (curvature * M)]


def carrying() -> Kernel:
    """The response and the variance of the far couplings' sum along one direction, for each spin in it.

    On average a sparse selection acts as a ridge, under which a direction of typical variance responds by
    `rate` / curvature. This direction has `crowding` times that variance: its spins compete, and their gradients
    move together.
    """
    rate, crowding, typical = sp.symbols("rate crowding typical", real=True)
    response = rate / curvature / (1 + rate * (crowding - 1))
    own = typical / (1 + rate * (crowding - 1)) ** 2
    return [rate, crowding, typical, curvature, variance], [
        response,
        own + (crowding - 1) * variance * response**2,
    ]


def _soft_moments(z: sp.Expr) -> tuple[sp.Expr, sp.Expr]:
    """The chance that a standard normal variable survives soft thresholding at z, and what is left of its square."""
    selected = sp.erfc(z / sp.sqrt(2))
    return selected, (1 + z**2) * selected - sp.sqrt(2 / sp.pi) * z * sp.exp(-(z**2) / 2)


def overshoot() -> Kernel:
    """The mean square of a selected spin's coupling, over (lam / curvature)^2: how far its gradient passes lam."""
    z = sp.Min(threshold, 30)
    selected, squares = _soft_moments(z)
    return [threshold], [squares / (selected * z**2)]


def feedback() -> Kernel:
    """How false positives hold each other back: the loop's gain, and the fall in log Delta for each one, times M.

    A fit that uses a share `used` of the samples' freedom, and whose noise is a share `noise` of its residual,
    has Delta in proportion to (1 - used)^2 / (1 - noise). That is exact for a quadratic loss. Both shares rise
    with Delta, through the threshold, at `load` far spins for each sample.
    """
    load, used, noise = sp.symbols("load used noise", real=True)
    selected, squares = _soft_moments(threshold)
    level = sp.log((1 - used) ** 2 / (1 - noise))
    rises = [-threshold / 2 * load * share.diff(threshold) for share in (selected, squares)]
    gain = -level.diff(used) * rises[0] - level.diff(noise) * rises[1]
    return [threshold, load, used, noise], [gain, -level.diff(used)]


def miss_score() -> Kernel:
    """An edge's distance from being missed, less the Cornish-Fisher term for the skewness of a +-1 spin."""
    mean = sp.Symbol("mean", real=True)
    skewness = -2 * mean / sp.sqrt(M * (1 - mean**2))
    bounded = sp.Max(sp.Min(score, 10), -10)  # beyond, the term would overturn a certainty
    return [score, mean, M], [score + skewness * (bounded**2 - 1) / 6 / (1 - skewness * sp.Abs(bounded) / 3)]


def either_end() -> Kernel:
    """The chance that either of two normal variables passes its score, and that over the first one's chance.

    By Plackett's identity, it grows with a = sqrt((1 - c) / (1 + c)) as their correlation c falls from 1.
    """
    likeness, share = sp.symbols("likeness share", real=True)
    widest = sp.sqrt(sp.Max(1 - likeness, 1e-12) / (1 + likeness))
    a = widest * share**2  # the integrand turns sharply at small a
    exponent = (1 + a**2) * ((score - other) ** 2 * (1 + a**2) / (8 * a**2) + score * other / 2)
    nodes, weights = leggauss(10)
    gained = Average(
        2 * share * sp.exp(-exponent) / (1 + a**2),
        share,
        Finite(((1 + nodes) / 2).tolist(), weights.tolist()),
    )
    either = UpperTail(sp.Min(score, other)) + widest * gained / sp.pi
    return [score, other, likeness], [either, either / UpperTail(score)]
