# Written by scripts/generate.py for 'glm signs linear mixture'
"""Derived by symrep. Do not edit."""

from symrep.numeric.runtime import TINY, counting_rule, erfc, sqrt, upper_tail, where

SPEC = {'parameters': {'eps': 'nonnegative', 'sigma': 'nonnegative', 'sigma_out': 'positive'},
 'axes': [],
 'tables': [],
 'rows': 8,
 'is_adaptive': False,
 'inputs': 1,
 'outputs': 2}


def kernel(settings, work, count):
    n1 = counting_rule(work, 98328, 2.0)
    eps_5 = settings[0]
    t6 = 1.0 - eps_5
    t8 = sqrt(2.0)
    sigma_9 = settings[1]
    sigmaout_10 = settings[2]
    for i1 in range(count):
        t12 = work[0 + i1]
        s2 = s3 = 0.0
        for i2 in range(n1):
            t4 = 1.0 > work[98328 + i2]
            t7 = where(t4, t6, eps_5)
            t11 = 1.0 / (TINY + (t8 * where(t4, sigma_9, sigmaout_10)))
            s2 += t7 * erfc(t11 * t12)
            s3 += t7 * upper_tail(-((t8 * t11) * t12))
        work[32776 + i1] = 0.5 * s2
        work[65552 + i1] = s3
