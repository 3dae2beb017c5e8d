# Written by scripts/generate.py from symrep.symbolic.formulas:jet('eta*b**2+lam*Abs(b)', 'b', None)
"""Derived by symrep. Do not edit."""

from symrep.numeric.runtime import where

SPEC = {'parameters': {'eta': 'real', 'lam': 'real'},
 'axes': [],
 'tables': [],
 'rows': 4,
 'is_adaptive': False,
 'inputs': 1,
 'outputs': 3,
 'names': ['b', 'eta', 'lam'],
 'is_quadratic': False,
 'is_linear_in_parameters': True,
 'is_kinked': True,
 'is_of_residual': False,
 'output_names': ['value', 'slope', 'curvature']}


def kernel(settings, work, count):
    eta_1 = settings[0]
    lam_3 = settings[1]
    t5 = 2.0 * eta_1
    for i1 in range(count):
        t2 = work[0 + i1]
        t4 = t2 > 0.0
        work[32776 + i1] = (eta_1 * (t2 * t2)) + (lam_3 * where(t4, t2, -t2))
        work[65552 + i1] = (lam_3 * where(t4, 1.0, -1.0)) + (t5 * t2)
        work[98328 + i1] = t5
