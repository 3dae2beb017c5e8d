# Written by scripts/generate.py from symrep.symbolic.law_surveys:survey('Label(sigmoid(h))', 'h', (('eps', 'nonnegative'), ('nu', 'positive'), ('share', 'positive'), ('sigma', 'nonnegative'), ('sigma_out', 'positive')))
"""Derived by symrep. Do not edit."""

from symrep.numeric.runtime import inf, sigmoid, where

SPEC = {'parameters': {},
 'axes': [],
 'tables': [],
 'rows': 9,
 'is_adaptive': False,
 'inputs': 2,
 'outputs': 7}


def kernel(settings, work, count):
    for i1 in range(count):
        work[65552 + i1] = -1.0
        work[98328 + i1] = 1.0
        work[131104 + i1] = 1.0
        work[163880 + i1] = inf
        t1 = sigmoid(work[0 + i1])
        t2 = where((1e-14 + t1) > 0.0, where((1.00000000000001 - t1) > 0.0, 0.0, 2.0), 1.0)
        work[196656 + i1] = t2
        work[229432 + i1] = 0.0
        work[262208 + i1] = 0.0
