# Written by scripts/generate.py from symrep.symbolic.formulas:jet('exp(-y)', 'y', None)
"""Derived by symrep. Do not edit."""

from symrep.numeric.runtime import exp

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
        t1 = exp(-work[0 + i1])
        work[32776 + i1] = t1
        work[65552 + i1] = -t1
        work[98328 + i1] = t1
