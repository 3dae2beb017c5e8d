# Written by scripts/generate.py from symrep.symbolic.formulas:jet('Piecewise(((y - u)**2/2, Abs(y - u) <= delta), (delta*Abs(y - u) - delta**2/2, True))', 'u', 'y')
"""Derived by symrep. Do not edit."""

from symrep.numeric.runtime import where

SPEC = {'parameters': {'delta': 'real'},
 'axes': [],
 'tables': [],
 'rows': 5,
 'is_adaptive': False,
 'inputs': 2,
 'outputs': 3,
 'names': ['delta', 'u', 'y'],
 'is_quadratic': False,
 'is_linear_in_parameters': False,
 'is_kinked': True,
 'is_of_residual': True,
 'output_names': ['value', 'slope', 'curvature']}


def kernel(settings, work, count):
    delta_1 = settings[0]
    t7 = 0.5 * (delta_1 * delta_1)
    for i1 in range(count):
        t2 = work[0 + i1] - work[32776 + i1]
        t3 = -t2
        t4 = t3 > 0.0
        t5 = where(t4, t3, t2)
        t6 = (-(delta_1 - t5)) > 0.0
        work[65552 + i1] = where(t6, -(t7 - (delta_1 * t5)), 0.5 * (t2 * t2))
        work[98328 + i1] = where(t6, delta_1 * where(t4, -1.0, 1.0), t2)
        work[131104 + i1] = where(t6, 0.0, 1.0)
