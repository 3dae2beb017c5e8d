"""From the Hamiltonian to the replicated action of `action.py`."""

import sympy as sp

from symrep.models.spins.action import alpha, on_the_sphere
from symrep.models.spins.terms import Hamiltonian
from symrep.presentation.derivation import Step, named
from symrep.symbolic.actions.replicas import beta, n

N = sp.Symbol("N", positive=True)
m, mh = sp.symbols("m mh", real=True)
q = sp.Symbol("q", nonnegative=True)
# Without assumptions, these differ from any parameter of the same name in a formula.
a, b, i, mu = sp.symbols("a b i mu")
H_J, u_mu, s_i, Q_ab, Qh_ab = sp.symbols("H_J u_mu s_i Q_ab Qh_ab")
Psi, Psi_u, Psi_s, det = sp.symbols("Psi Psi_u Psi_s D")


def steps(H: Hamiltonian) -> list[Step]:
    def over_pairs(term: sp.Expr) -> sp.Expr:
        return sp.Sum(term, (a, 1, n), (b, 1, n))

    energy, action, notes, parts = N * H.signal(m), -n * beta * H.signal(m), [], []
    if H.couplings:
        energy, action = energy + H_J, action + beta**2 / 2 * over_pairs(H.couplings(Q_ab))
        notes.append(
            f"`H_J` is Gaussian, with the covariance `{N * H.couplings(q)}` at two configurations of overlap `q`."
        )
    if H.patterns:
        energy, action = energy + sp.Sum(H.patterns(u_mu), (mu, 1, alpha * N)), action + alpha * Psi_u
        notes.append("A pattern's field `u_mu` is its scalar product with the spins, over `sqrt(N)`.")
        parts.append(
            "`Psi_u` is the log of the mean weight of one pattern, whose `n` fields have the covariance `Q`."
        )
        if H.patterns.facts["degree"] in (1, 2):
            parts.append("That is a Gaussian integral, and gives a determinant.")
    if H.site:
        energy += sp.Sum(H.site(s_i), (i, 1, N))
    if H.is_spherical:
        action += sp.log(det) / 2 - n * beta * on_the_sphere(H, m)
        parts.append(
            "The spins' volume gives `D`, the determinant of `Q` with `m**2` taken from every entry."
        )
    else:
        action += Psi_s - over_pairs(Qh_ab * Q_ab) / 2 - n * mh * m
        parts.append(
            "The conjugates `Qh` and `mh` fix `Q` and `m`. `Psi_s` is the log of the sum over one spin's "
            "replicas, which `Qh` couples and on which the field `mh` acts."
        )
    states = (
        "the mean over the sphere of `N` spins" if H.is_spherical else "the sum over `N` spins `s_i` = +-1"
    )
    return [
        Step(
            "The Hamiltonian",
            " ".join([f"`Z` is {states} of `exp(-beta*H)`. Their mean is `m`.", *notes]),
            [named("H", energy)],
        ),
        Step(
            "The replicated action",
            "The mean of `log(Z)` is the limit of `log(Z_n)/n` as `n` -> 0, where `Z_n` is the mean of `Z**n`. "
            "That depends on the replicas only through `m` and the matrix `Q` of their overlaps. Taken as given: "
            "steepest descent before `n` -> 0, so that `log(Z_n)/N` is the stationary value of `Psi`. "
            + " ".join(parts),
            [sp.Eq(Psi, action, evaluate=False)],
        ),
    ]
