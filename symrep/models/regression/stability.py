"""The stability of an estimator's replica-symmetric solution, as the replicon of its action at zero temperature."""

import functools

import sympy as sp

from symrep.compiler.kernels import entry_name
from symrep.native import cache
from symrep.symbolic.actions import replicon
from symrep.symbolic.actions.replicas import Replicas
from symrep.symbolic.actions.saddle import Saddle

_alpha, _u, _b = sp.symbols("alpha u b", real=True)


def action(replicas: Replicas) -> sp.Expr:
    """For any loss and penalty. The truth shifts the fields of all replicas alike, and so only enters the means."""
    beta, loss, penalty = replicas.beta, sp.Function("loss"), sp.Function("penalty")
    Q = replicas.overlaps("q", diagonal=None)
    Qh = replicas.conjugate(Q)
    rows = replicas.log_average(-beta * loss(_u), _u, Q)
    return _alpha * rows - Qh.dot(Q) / 2 + replicas.log_integral(-beta * penalty(_b), _b, -Qh)


def stability(alpha: sp.Expr, of_rows: sp.Expr, of_coefficients: sp.Expr) -> sp.Expr:
    """Given each side's mean of `replicon_term`."""
    return _replicon()(alpha, of_rows, of_coefficients)


@functools.cache
def _replicon() -> sp.Lambda:
    """It is the same for every formula, and is cached since it would add a tenth to the time that a new one takes."""
    if (stored := cache.read(entry := entry_name("replicon", __name__))) is None:
        saddle = Saddle(action, 0, is_cold=True)
        sides = {x.replicon: sp.Symbol(f"of_{x.factor.variable}") for x in saddle.cascades}
        derived = sp.Lambda((_alpha, *sides.values()), replicon.stability(action, saddle).xreplace(sides))
        cache.write(entry, stored := sp.srepr(derived).encode())
    return sp.sympify(stored.decode())
