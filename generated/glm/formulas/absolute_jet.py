# Written by scripts/generate.py from symrep.symbolic.formulas:jet('Abs(y - u)', 'u', 'y')
"""Derived by symrep. Do not edit."""

from symrep.numeric.runtime import where

SPEC = {'parameters': {},
 'axes': [],
 'tables': [],
 'rows': 5,
 'is_adaptive': False,
 'inputs': 2,
 'outputs': 3,
 'names': ['u', 'y'],
 'is_quadratic': False,
 'is_linear_in_parameters': True,
 'is_kinked': True,
 'is_of_residual': True,
 'output_names': ['value', 'slope', 'curvature']}


def kernel(settings, work, count):
    for i1 in range(count):
        t1 = work[0 + i1] - work[32776 + i1]
        t2 = -t1
        t3 = t2 > 0.0
        work[65552 + i1] = where(t3, t2, t1)
        work[98328 + i1] = where(t3, -1.0, 1.0)
        work[131104 + i1] = 0.0
