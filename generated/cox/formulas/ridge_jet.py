# Written by scripts/generate.py from symrep.symbolic.formulas:jet('eta*b**2', 'b', None)
"""Derived by symrep. Do not edit."""

SPEC = {'parameters': {'eta': 'real'},
 'axes': [],
 'tables': [],
 'rows': 4,
 'is_adaptive': False,
 'inputs': 1,
 'outputs': 3,
 'names': ['b', 'eta'],
 'is_quadratic': True,
 'is_linear_in_parameters': True,
 'is_kinked': False,
 'is_of_residual': False,
 'output_names': ['value', 'slope', 'curvature']}


def kernel(settings, work, count):
    eta_1 = settings[0]
    t3 = 2.0 * eta_1
    for i1 in range(count):
        t2 = work[0 + i1]
        work[32776 + i1] = eta_1 * (t2 * t2)
        work[65552 + i1] = t3 * t2
        work[98328 + i1] = t3
