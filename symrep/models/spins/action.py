"""The replicated action of N spins s, with m = sum_i s_i/N, under the Hamiltonian

    H = H_J(s) + sum over alpha N patterns of patterns(x.s/sqrt(N)) + N signal(m) + sum_i site(s_i)

H_J is Gaussian, with E H_J(s) H_J(s') = N couplings(s.s'/N), and each pattern x is standard normal.
"""

import sympy as sp

from symrep.errors import InputError
from symrep.models.spins.terms import Hamiltonian
from symrep.symbolic.actions.replicas import Replicas
from symrep.symbolic.kinks import polynomial_degree
from symrep.symbolic.replica import ReplicaMatrix

alpha = sp.Symbol("alpha", positive=True)
u, s = sp.symbols("u s", real=True)


def action(replicas: Replicas, H: Hamiltonian) -> sp.Expr:
    """log E Z**n / N is its stationary value."""
    n, beta = replicas.n, replicas.beta
    Q, m = replicas.overlaps("q"), replicas.order_parameter("m")
    energetic = (
        beta**2 / 2 * Q.entrywise(H.couplings).total()
        + alpha * replicas.log_average(-beta * H.patterns(u), u, Q)
        - n * beta * H.signal(m)
    )
    if H.is_spherical:
        return energetic - n * beta * on_the_sphere(H, m) + (Q - ReplicaMatrix(n, m**2, m**2)).log_det() / 2
    Qh, mh = replicas.conjugate(Q), replicas.conjugate(m)
    return energetic - Qh.dot(Q) / 2 - n * mh * m + replicas.log_sum(mh * s - beta * H.site(s), s, -Qh)


def on_the_sphere(H: Hamiltonian, m: sp.Symbol) -> sp.Expr:
    """The mean of a site term, which the sphere fixes if it is a parabola."""
    if polynomial_degree(site := H.site(s), s) > 2:
        raise InputError("spherical spins take only a site term that is linear or quadratic in s")
    return site.subs(s, 0) + site.diff(s).subs(s, 0) * m + site.diff(s, 2) / 2
