# Written by scripts/generate.py from symrep.symbolic.formulas:jet('lam*b**2/2', 'b', None)
"""Derived by symrep. Do not edit."""

SPEC = {'parameters': {'lam': 'real'},
 'axes': [],
 'tables': [],
 'rows': 4,
 'is_adaptive': False,
 'inputs': 1,
 'outputs': 3,
 'names': ['b', 'lam'],
 'is_quadratic': True,
 'is_linear_in_parameters': True,
 'is_kinked': False,
 'is_of_residual': False,
 'output_names': ['value', 'slope', 'curvature']}


def kernel(settings, work, count):
    lam_1 = settings[0]
    t2 = 0.5 * lam_1
    for i1 in range(count):
        t3 = work[0 + i1]
        work[32776 + i1] = t2 * (t3 * t3)
        work[65552 + i1] = lam_1 * t3
        work[98328 + i1] = lam_1
