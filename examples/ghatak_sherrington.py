"""Ghatak and Sherrington's spin glass: spins of -1, 0 or 1, Gaussian couplings and a crystal field D.

    symrep solve examples/ghatak_sherrington.py --rsb 1 beta=4 D=0.2

Only the replicated action is stated. Its limit, its equations at each step of symmetry breaking and at zero
temperature, and its stability are derived.
"""

import sympy as sp

from symrep import Replicated

s, D = sp.symbols("s D", real=True)


class GhatakSherrington(Replicated):
    """The energy is that of Sherrington and Kirkpatrick, plus D s**2 for each spin."""

    @staticmethod
    def action(replicas):
        beta, Q = replicas.beta, replicas.overlaps("q", diagonal=None)  # a spin's square is not fixed
        Qh = replicas.conjugate(Q)
        one_spin = replicas.log_sum(-beta * D * s**2, s, -Qh, values=(-1, 0, 1))
        return beta**2 / 4 * Q.dot(Q) - Qh.dot(Q) / 2 + one_spin


model = GhatakSherrington()

if __name__ == "__main__":
    for steps in (0, 1):
        curve = model.with_options(rsb=steps).sweep(beta=[1, 3, 6], D=0.2)
        print(f"With {steps} steps of breaking:")
        print(curve[["beta", "free_energy", "energy", "entropy", "stability"]].to_string(index=False))
