# Written by scripts/generate.py from symrep.symbolic.law_surveys:survey('Normal(h, sigma)', 'h', (('eps', 'nonnegative'), ('nu', 'positive'), ('share', 'positive'), ('sigma', 'nonnegative'), ('sigma_out', 'positive')))
"""Derived by symrep. Do not edit."""

from symrep.numeric.runtime import inf, where

SPEC = {'parameters': {'sigma': 'nonnegative'},
 'axes': [],
 'tables': [],
 'rows': 9,
 'is_adaptive': False,
 'inputs': 2,
 'outputs': 7}


def kernel(settings, work, count):
    sigma_1 = settings[0]
    t2 = where(sigma_1 > 0.0, sigma_1, -sigma_1)
    t3 = 6.0 * t2
    for i1 in range(count):
        t4 = work[0 + i1]
        work[65552 + i1] = -(t3 - t4)
        work[98328 + i1] = t3 + t4
        work[131104 + i1] = t2
        work[163880 + i1] = inf
        work[196656 + i1] = 0.0
        work[229432 + i1] = 0.0
        work[262208 + i1] = 0.0
