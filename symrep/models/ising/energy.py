"""The free energy of l1 Ising model selection: equation (58) of Meng, Obuchi and Kabashima.

One spin is regressed on the others by minimising mean(loss(s0 J.s)) + lam |J|_1 over M samples of N spins.
J is the estimate of each of its d true couplings. The non-neighbours add a Gaussian cavity field of variance Q to
the margin, whose susceptibility is chi. R and eta are their couplings' sum of squares and susceptibility, and E, F,
K and H are conjugate to Q, chi, R and eta.

With a `prevalence`, the fit has an unpenalised `field`, which takes up the non-neighbours' means. The same free energy
then holds with their covariance in place of their correlation.
"""

from typing import NamedTuple

import sympy as sp

from symrep.compiler.formula import Formula
from symrep.symbolic.derived_laws import Label
from symrep.symbolic.laws import Binomial, Density, Law, Table
from symrep.symbolic.named import Definition
from symrep.symbolic.nodes import Average, Minimum, Root
from symrep.symbolic.system import System

N, M, d, K0, lam = sp.symbols("N M d K0 lam", positive=True)
chi, Q, E, F, R, eta, K, H = sp.symbols("chi Q E F R eta K H", positive=True)
J = sp.Symbol("J", nonnegative=True)
y, z, w, k, r, theta, gamma = sp.symbols("y z w k r theta gamma", real=True)
prevalence, deviation = sp.symbols("prevalence deviation", positive=True)
field, s0 = sp.symbols("field s0", real=True)

alpha = M / N
t = sp.tanh(K0)
threshold = lam * M / sp.sqrt(N)


class Bulk(NamedTuple):
    """The non-neighbours. By default they are balanced."""

    variance: sp.Expr = sp.S.One  # of each
    correlation: sp.Expr = t  # of two that an edge joins
    deviations: Law | None = None  # if they were standardised, the law of what each was divided by

    def averaged(self, body: sp.Expr) -> sp.Expr:
        """The mean over the spins of a function of their `deviation`."""
        return Average(body, deviation, self.deviations) if self.deviations else body.subs(deviation, 1)


def _lopsided_bulk() -> Bulk:
    """Two neighbours have the odds ratio exp(4 K0), which with their prevalence fixes their correlation."""
    variance = 4 * prevalence * (1 - prevalence)
    return Bulk(variance, 1 - 2 / (1 + sp.sqrt(1 + variance * (sp.exp(4 * K0) - 1))))


BALANCED, LOPSIDED = Bulk(), _lopsided_bulk()


def over_neighbours(body: sp.Expr, has_fields: bool = False) -> sp.Expr:
    """The mean over k, the number of neighbours that agree with the spin as their couplings favour.

    In fields it is over the spin s0 too, and the couplings are all positive.
    """
    if not has_fields:
        return Average(body, k, Binomial(d, (1 + t) / 2))
    c = LOPSIDED.correlation
    agreement = c + (1 - c) * s0 * (2 * prevalence - 1)
    return Average(Average(body, k, Binomial(d, (1 + agreement) / 2)), s0, Label(prevalence))


def margin(has_fields: bool = False) -> sp.Expr:
    """What the neighbours give it, and the fitted field if there is one."""
    return J * (2 * k - d) + (field * s0 if has_fields else 0)


def energy(loss: Formula, has_fields: bool = False) -> sp.Expr:
    """The energy term (45)."""
    envelope = Minimum((y - margin(has_fields) - sp.sqrt(Q) * z) ** 2 / (2 * chi) + loss(y), y)
    return alpha * over_neighbours(Average(envelope, z), has_fields) + alpha * lam * d * J


def entropy(*, tabulated: bool, spins: Bulk = BALANCED) -> sp.Expr:
    """The entropy term (56), on the Bethe lattice of degree 2 or more, or for a table of eigenvalues."""
    if tabulated:
        eigenvalue, law, variable = spins.variance * gamma, Table("spectrum"), gamma
    else:
        # The adjacency matrix has the eigenvalues edge cos(theta), which follow the Kesten-McKay law.
        edge, c = 2 * sp.sqrt(d - 1), spins.correlation
        eigenvalue = Definition(
            "gamma", [theta], spins.variance * (1 - c**2) / (1 + (d - 1) * c**2 - c * edge * sp.cos(theta))
        )(theta)
        law, variable = Density(1 / (edge**2 + ((d - 2) / sp.sin(theta)) ** 2), theta, 0, sp.pi), theta
    # 2 G'(-E eta), in a form that does not cancel as eta vanishes. Physical solutions have r < 1/(E eta).
    spectral = Root(
        Average((eigenvalue - r) / (1 + E * eta * (eigenvalue - r)), variable, law), r, 0, 1 / (E * eta)
    )
    coupling = Minimum(K * w**2 / 2 - sp.sqrt(H) * z * w + threshold / deviation * sp.Abs(w), w)
    couplings = spins.averaged(Average(coupling, z))
    return (F * eta - E * R) * spectral / 2 + (E * Q - F * chi + K * R - H * eta) / 2 - couplings


def false_positives(spins: Bulk = BALANCED) -> dict[str, sp.Expr]:
    rate = spins.averaged(sp.erfc(threshold / deviation / sp.sqrt(2 * H)))
    return {"fpr": rate} if spins.deviations else {"fpr": rate, "log_fpr": sp.log(rate)}


def starts(curvature: sp.Expr, variance: sp.Expr, spins: Bulk = BALANCED) -> dict[sp.Symbol, sp.Expr | None]:
    """Starting values from a guess of <m''> and <m'^2>, with fewer false positives than a quarter of the samples."""
    least_squared_threshold = 2 * sp.log(1 + 3 / alpha)
    noise = (
        1
        / (1 / (alpha * variance) ** 2 + (least_squared_threshold * spins.variance / threshold**2) ** 2)
        ** sp.S.Half
    )
    return {
        chi: None,
        Q: None,
        E: alpha * curvature,
        F: noise,
        R: None,
        eta: None,
        K: E * spins.variance,
        H: F * spins.variance,
    }


def system(loss: Formula, tabulated: bool = False, has_fields: bool = False) -> System:
    slope, spins = loss(y).diff(y).subs(y, 0), LOPSIDED if has_fields else BALANCED
    of_fields = {field: 2 * prevalence - 1} if has_fields else {}
    return System(
        free_energy=energy(loss, has_fields) - entropy(tabulated=tabulated, spins=spins),
        unknowns={J: spins.correlation / (2 * d)}
        | of_fields
        | starts(slope**2, slope**2 * spins.variance, spins),
        observables=false_positives(),
        easy={"N": 200, "M": 400, "lam": 0.15} | ({"prevalence": 0.4} if has_fields else {}),
        is_trusted=True,
    )
