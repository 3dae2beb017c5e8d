# Written by scripts/generate.py from symrep.symbolic.law_surveys:survey('Student(nu, h, sigma)', 'h', (('eps', 'nonnegative'), ('nu', 'positive'), ('share', 'positive'), ('sigma', 'nonnegative'), ('sigma_out', 'positive')))
"""Derived by symrep. Do not edit."""

from symrep.numeric.runtime import inf, power, where

SPEC = {'parameters': {'nu': 'positive', 'sigma': 'nonnegative'},
 'axes': [],
 'tables': [],
 'rows': 9,
 'is_adaptive': False,
 'inputs': 2,
 'outputs': 7}


def kernel(settings, work, count):
    sigma_1 = settings[1]
    t2 = where(sigma_1 > 0.0, sigma_1, -sigma_1)
    nu_3 = settings[0]
    t4 = 1.0 / nu_3
    t5 = power(1e-09, -where((-(1.0 - t4)) > 0.0, 1.0, t4))
    t6 = t2 * where((6.0 - t5) > 0.0, 6.0, t5)
    t8 = where(t2 > 0.0, nu_3, inf)
    for i1 in range(count):
        t7 = work[0 + i1]
        work[65552 + i1] = -(t6 - t7)
        work[98328 + i1] = t6 + t7
        work[131104 + i1] = t2
        work[163880 + i1] = t8
        work[196656 + i1] = 0.0
        work[229432 + i1] = 0.0
        work[262208 + i1] = 0.0
