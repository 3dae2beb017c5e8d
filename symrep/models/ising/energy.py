"""The free energy of l1 Ising model selection: equation (58) of Meng, Obuchi and Kabashima.

One spin is regressed on the others by minimising mean(loss(s0 J.s)) + lam |J|_1 over M samples of N spins.
J is the estimate of each of its d true couplings. The non-neighbours add a Gaussian cavity field of variance Q to
the margin, whose susceptibility is chi. R and eta are their couplings' sum of squares and susceptibility, and E, F,
K and H are conjugate to Q, chi, R and eta.
"""

import sympy as sp

from symrep.compiler.formula import Formula
from symrep.symbolic.laws import Binomial, Density, Table
from symrep.symbolic.named import Definition
from symrep.symbolic.nodes import Average, Minimum, Root
from symrep.symbolic.system import System

N, M, d, K0, lam = sp.symbols("N M d K0 lam", positive=True)
chi, Q, E, F, R, eta, K, H = sp.symbols("chi Q E F R eta K H", positive=True)
J = sp.Symbol("J", nonnegative=True)
y, z, w, k, r, theta, gamma = sp.symbols("y z w k r theta gamma", real=True)

alpha = M / N
t = sp.tanh(K0)
threshold = lam * M / sp.sqrt(N)


def over_neighbours(body: sp.Expr) -> sp.Expr:
    """The mean over k, the number of neighbours that agree with the spin as their couplings favour."""
    return Average(body, k, Binomial(d, (1 + t) / 2))


def energy(loss: Formula) -> sp.Expr:
    """The energy term (45)."""
    envelope = Minimum((y - J * (2 * k - d) - sp.sqrt(Q) * z) ** 2 / (2 * chi) + loss(y), y)
    return alpha * over_neighbours(Average(envelope, z)) + alpha * lam * d * J


def entropy(*, tabulated: bool) -> sp.Expr:
    """The entropy term (56), on the Bethe lattice of degree 2 or more, or for a table of eigenvalues."""
    if tabulated:
        eigenvalue, law, variable = gamma, Table("spectrum"), gamma
    else:
        # The adjacency matrix has the eigenvalues edge cos(theta), which follow the Kesten-McKay law.
        edge = 2 * sp.sqrt(d - 1)
        eigenvalue = Definition(
            "gamma", [theta], (1 - t**2) / (1 + (d - 1) * t**2 - t * edge * sp.cos(theta))
        )(theta)
        law, variable = Density(1 / (edge**2 + ((d - 2) / sp.sin(theta)) ** 2), theta, 0, sp.pi), theta
    # 2 G'(-E eta), in a form that does not cancel as eta vanishes. Physical solutions have r < 1/(E eta).
    spectral = Root(
        Average((eigenvalue - r) / (1 + E * eta * (eigenvalue - r)), variable, law), r, 0, 1 / (E * eta)
    )
    coupling = Minimum(K * w**2 / 2 - sp.sqrt(H) * z * w + threshold * sp.Abs(w), w)
    return (F * eta - E * R) * spectral / 2 + (E * Q - F * chi + K * R - H * eta) / 2 - Average(coupling, z)


def false_positives() -> dict[str, sp.Expr]:
    rate = sp.erfc(threshold / sp.sqrt(2 * H))
    return {"fpr": rate, "log_fpr": sp.log(rate)}


def starts(curvature: sp.Expr, variance: sp.Expr) -> dict[sp.Symbol, sp.Expr | None]:
    """Starting values from a guess of <m''> and <m'^2>, with fewer false positives than a quarter of the samples."""
    least_squared_threshold = 2 * sp.log(1 + 3 / alpha)
    noise = 1 / (1 / (alpha * variance) ** 2 + (least_squared_threshold / threshold**2) ** 2) ** sp.S.Half
    return {chi: None, Q: None, E: alpha * curvature, F: noise, R: None, eta: None, K: E, H: F}


def system(loss: Formula, tabulated: bool = False) -> System:
    slope = loss(y).diff(y).subs(y, 0)
    return System(
        free_energy=energy(loss) - entropy(tabulated=tabulated),
        unknowns={J: t / (2 * d)} | starts(slope**2, slope**2),
        observables=false_positives(),
        easy={"N": 200, "M": 400, "lam": 0.15},
        is_trusted=True,
    )
