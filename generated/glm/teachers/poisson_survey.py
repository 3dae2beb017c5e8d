# Written by scripts/generate.py from symrep.symbolic.law_surveys:survey('Poisson(exp(h))', 'h', (('eps', 'nonnegative'), ('nu', 'positive'), ('share', 'positive'), ('sigma', 'nonnegative'), ('sigma_out', 'positive')))
"""Derived by symrep. Do not edit."""

from symrep.numeric.runtime import exp, inf

SPEC = {'parameters': {},
 'axes': [],
 'tables': [],
 'rows': 9,
 'is_adaptive': False,
 'inputs': 2,
 'outputs': 7}


def kernel(settings, work, count):
    for i1 in range(count):
        work[65552 + i1] = 0.0
        t1 = work[0 + i1]
        work[98328 + i1] = (12.0 + (6.0 * exp(0.5 * t1))) + exp(t1)
        work[131104 + i1] = 1.0
        work[163880 + i1] = inf
        work[196656 + i1] = 0.0
        work[229432 + i1] = 0.0
        work[262208 + i1] = 0.0
