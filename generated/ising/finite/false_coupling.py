# Written by scripts/generate.py from symrep.models.ising.finite.formulas:false_coupling()
"""Derived by symrep. Do not edit."""

from symrep.numeric.runtime import exp, log_erfc, pi, sqrt, where

SPEC = {'parameters': {},
 'axes': [],
 'tables': [],
 'rows': 2,
 'is_adaptive': False,
 'inputs': 1,
 'outputs': 1,
 'output_names': ['mean_square']}


def kernel(settings, work, count):
    t5 = sqrt(2.0)
    t6 = 0.5 * t5
    t12 = t5 * (1.0 / sqrt(pi))
    for i1 in range(count):
        t1 = work[0 + i1]
        t2 = where((-(30.0 - t1)) > 0.0, 30.0, t1)
        t3 = 1.0 / t2
        t4 = t2 * t2
        t7 = log_erfc(t6 * t2)
        t8 = 0.5 * t4
        t9 = -t8
        t10 = where(t7 > t9, t7, t9)
        t11 = t7 - t10
        t13 = (t3 * t3) * (((1.0 + t4) * exp(t11)) - ((t12 * t2) * exp(-(t8 + t10))))
        work[32776 + i1] = t13 * exp(-t11)
