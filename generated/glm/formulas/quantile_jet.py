# Written by scripts/generate.py from symrep.symbolic.formulas:jet('Max(level*(y - u), (level - 1)*(y - u))', 'u', 'y')
"""Derived by symrep. Do not edit."""

from symrep.numeric.runtime import where

SPEC = {'parameters': {'level': 'real'},
 'axes': [],
 'tables': [],
 'rows': 5,
 'is_adaptive': False,
 'inputs': 2,
 'outputs': 3,
 'names': ['level', 'u', 'y'],
 'is_quadratic': False,
 'is_linear_in_parameters': False,
 'is_kinked': True,
 'is_of_residual': True,
 'output_names': ['value', 'slope', 'curvature']}


def kernel(settings, work, count):
    level_1 = settings[0]
    t4 = 1.0 - level_1
    t7 = -level_1
    for i1 in range(count):
        t2 = work[0 + i1] - work[32776 + i1]
        t3 = level_1 * t2
        t5 = t4 * t2
        t6 = (-(t3 + t5)) > 0.0
        work[65552 + i1] = where(t6, -t3, t5)
        work[98328 + i1] = where(t6, t7, t4)
        work[131104 + i1] = 0.0
