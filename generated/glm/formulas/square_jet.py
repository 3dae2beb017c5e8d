# Written by scripts/generate.py from symrep.symbolic.formulas:jet('(y - u)**2/2', 'u', 'y')
"""Derived by symrep. Do not edit."""

SPEC = {'parameters': {},
 'axes': [],
 'tables': [],
 'rows': 5,
 'is_adaptive': False,
 'inputs': 2,
 'outputs': 3,
 'names': ['u', 'y'],
 'is_quadratic': True,
 'is_linear_in_parameters': True,
 'is_kinked': False,
 'is_of_residual': True,
 'output_names': ['value', 'slope', 'curvature']}


def kernel(settings, work, count):
    for i1 in range(count):
        t1 = work[0 + i1] - work[32776 + i1]
        work[65552 + i1] = 0.5 * (t1 * t1)
        work[98328 + i1] = t1
        work[131104 + i1] = 1.0
