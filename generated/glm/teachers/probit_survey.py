# Written by scripts/generate.py from symrep.symbolic.law_surveys:survey('sign(h + Normal(0, sigma))', 'h', (('eps', 'nonnegative'), ('nu', 'positive'), ('share', 'positive'), ('sigma', 'nonnegative'), ('sigma_out', 'positive')))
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
    t4 = 12.0 * t2
    for i1 in range(count):
        work[65552 + i1] = -1.0
        work[98328 + i1] = 1.0
        work[131104 + i1] = t2
        work[163880 + i1] = inf
        t5 = where((-((t3 - work[0 + i1]) - (t4 * work[32776 + i1]))) > 0.0, 1.0, 0.0)
        t6 = where((1e-14 + t5) > 0.0, where((1.00000000000001 - t5) > 0.0, 0.0, 2.0), 1.0)
        work[196656 + i1] = t6
        work[229432 + i1] = 0.0
        work[262208 + i1] = 0.0
