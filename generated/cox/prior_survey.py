# Written by scripts/generate.py from symrep.symbolic.law_surveys:survey('Mixture([Normal(0, S/sqrt(sparsity)), 0], [sparsity, 1 - sparsity])', None, (('S', 'positive'), ('sparsity', 'positive')))
"""Derived by symrep. Do not edit."""

from symrep.numeric.runtime import inf, sqrt, where

SPEC = {'parameters': {'S': 'positive', 'sparsity': 'positive'},
 'axes': [],
 'tables': [],
 'rows': 9,
 'is_adaptive': False,
 'inputs': 2,
 'outputs': 7}


def kernel(settings, work, count):
    S_1 = settings[0]
    sparsity_2 = settings[1]
    t3 = S_1 * (1.0 / sqrt(sparsity_2))
    t4 = where(t3 > 0.0, t3, -t3)
    t5 = 6.0 * t4
    t6 = -t5
    t7 = t6 > 0.0
    t8 = where(t7, 0.0, t6)
    t9 = where(t7, 0.0, t5)
    t10 = where((1.00000000000001 - sparsity_2) > 0.0, 0.0, 1.0)
    t11 = 1.0 - sparsity_2
    for i1 in range(count):
        work[65552 + i1] = t8
        work[98328 + i1] = t9
        work[131104 + i1] = t4
        work[163880 + i1] = inf
        work[196656 + i1] = t10
        work[229432 + i1] = S_1
        work[262208 + i1] = t11
