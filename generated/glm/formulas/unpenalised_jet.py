# Written by scripts/generate.py from symrep.symbolic.formulas:jet('0', 'b', None)
"""Derived by symrep. Do not edit."""

SPEC = {'parameters': {},
 'axes': [],
 'tables': [],
 'rows': 4,
 'is_adaptive': False,
 'inputs': 1,
 'outputs': 3,
 'names': [],
 'is_quadratic': True,
 'is_linear_in_parameters': True,
 'is_kinked': False,
 'is_of_residual': True,
 'output_names': ['value', 'slope', 'curvature']}


def kernel(settings, work, count):
    for i1 in range(count):
        work[32776 + i1] = 0.0
        work[65552 + i1] = 0.0
        work[98328 + i1] = 0.0
