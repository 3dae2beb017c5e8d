# Written by scripts/generate.py from symrep.models.ising.finite.formulas:soft_moments()
"""Derived by symrep. Do not edit."""

from symrep.numeric.runtime import erfc, exp, pi, sqrt

SPEC = {'parameters': {},
 'axes': [],
 'tables': [],
 'rows': 3,
 'is_adaptive': False,
 'inputs': 1,
 'outputs': 2,
 'output_names': ['second', 'fourth']}


def kernel(settings, work, count):
    t3 = sqrt(2.0)
    t4 = 0.5 * t3
    t6 = t3 * (1.0 / sqrt(pi))
    for i1 in range(count):
        t1 = work[0 + i1]
        t2 = t1 * t1
        t5 = erfc(t4 * t1)
        t7 = ((1.0 + t2) * t5) - ((t6 * t1) * exp(-(0.5 * t2)))
        work[32776 + i1] = t7
        work[65552 + i1] = -((2.0 * t5) - ((5.0 + t2) * t7))
