# Written by scripts/generate.py from symrep.symbolic.formulas:jet('lam*Abs(b)', 'b', None)
"""Derived by symrep. Do not edit."""

from symrep.numeric.runtime import where

SPEC = {'parameters': {'lam': 'real'},
 'axes': [],
 'tables': [],
 'rows': 4,
 'is_adaptive': False,
 'inputs': 1,
 'outputs': 3,
 'names': ['b', 'lam'],
 'is_quadratic': False,
 'is_linear_in_parameters': True,
 'is_kinked': True,
 'is_of_residual': False,
 'output_names': ['value', 'slope', 'curvature']}


def kernel(settings, work, count):
    lam_1 = settings[0]
    for i1 in range(count):
        t2 = work[0 + i1]
        t3 = t2 > 0.0
        work[32776 + i1] = lam_1 * where(t3, t2, -t2)
        work[65552 + i1] = lam_1 * where(t3, 1.0, -1.0)
        work[98328 + i1] = 0.0
