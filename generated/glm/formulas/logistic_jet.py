# Written by scripts/generate.py from symrep.symbolic.formulas:jet('log(1 + exp(-y*u))', 'u', 'y')
"""Derived by symrep. Do not edit."""

from symrep.numeric.runtime import sigmoid, softplus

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
 'is_kinked': False,
 'is_of_residual': False,
 'output_names': ['value', 'slope', 'curvature']}


def kernel(settings, work, count):
    for i1 in range(count):
        t1 = work[32776 + i1]
        t2 = work[0 + i1] * t1
        t3 = -t2
        work[65552 + i1] = softplus(t3)
        t4 = sigmoid(t3)
        work[98328 + i1] = -(t1 * t4)
        work[131104 + i1] = ((t1 * t1) * sigmoid(t2)) * t4
