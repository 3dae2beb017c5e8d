# Written by scripts/generate.py from symrep.symbolic.formulas:jet('log(1 + exp(-2*y))', 'y', None)
"""Derived by symrep. Do not edit."""

from symrep.numeric.runtime import sigmoid, softplus

SPEC = {'parameters': {},
 'axes': [],
 'tables': [],
 'rows': 4,
 'is_adaptive': False,
 'inputs': 1,
 'outputs': 3,
 'names': ['y'],
 'is_quadratic': False,
 'is_linear_in_parameters': True,
 'is_kinked': False,
 'is_of_residual': False,
 'output_names': ['value', 'slope', 'curvature']}


def kernel(settings, work, count):
    for i1 in range(count):
        t1 = 2.0 * work[0 + i1]
        t2 = -t1
        work[32776 + i1] = softplus(t2)
        t3 = sigmoid(t2)
        work[65552 + i1] = -(2.0 * t3)
        work[98328 + i1] = (4.0 * t3) * sigmoid(t1)
