# Written by scripts/generate.py from symrep.symbolic.law_surveys:survey('Mixture([Normal(h, sigma), Normal(h, sigma_out)], [1 - eps, eps])', 'h', (('eps', 'nonnegative'), ('nu', 'positive'), ('share', 'positive'), ('sigma', 'nonnegative'), ('sigma_out', 'positive')))
"""Derived by symrep. Do not edit."""

from symrep.numeric.runtime import inf, where

SPEC = {'parameters': {'eps': 'nonnegative', 'sigma': 'nonnegative', 'sigma_out': 'positive'},
 'axes': [],
 'tables': [],
 'rows': 9,
 'is_adaptive': False,
 'inputs': 2,
 'outputs': 7}


def kernel(settings, work, count):
    sigmaout_1 = settings[2]
    t2 = where(sigmaout_1 > 0.0, sigmaout_1, -sigmaout_1)
    t3 = 6.0 * t2
    sigma_4 = settings[1]
    t5 = where(sigma_4 > 0.0, sigma_4, -sigma_4)
    t6 = 6.0 * t5
    t7 = (-(t3 - t6)) > 0.0
    t9 = t5 + t2
    t10 = where((1.00000000000001 - settings[0]) > 0.0, 0.0, 1.0)
    for i1 in range(count):
        t8 = work[0 + i1]
        work[65552 + i1] = where(t7, -(t6 - t8), -(t3 - t8))
        work[98328 + i1] = where(t7, t6 + t8, t3 + t8)
        work[131104 + i1] = t9
        work[163880 + i1] = inf
        work[196656 + i1] = t10
        work[229432 + i1] = 0.0
        work[262208 + i1] = 0.0
