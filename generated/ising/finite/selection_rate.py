# Written by scripts/generate.py from symrep.models.ising.finite.formulas:selection_rate()
"""Derived by symrep. Do not edit."""

from symrep.numeric.runtime import exp, log, log_erfc, power, sqrt, where

SPEC = {'parameters': {},
 'axes': [],
 'tables': [],
 'rows': 5,
 'is_adaptive': False,
 'inputs': 4,
 'outputs': 1,
 'output_names': ['log_rate']}


def kernel(settings, work, count):
    t1 = log(2.0)
    t2 = 0.5 * sqrt(2.0)
    for i1 in range(count):
        t3 = work[0 + i1]
        t4 = work[65552 + i1]
        t5 = (t2 * t3) * (1.0 / sqrt(t4))
        t6 = work[32776 + i1]
        t7 = where(t6 > 0.0, t6, -t6)
        t8 = 1.0 + t7
        t9 = work[98328 + i1]
        t10 = (t3 * t3) * (1.0 / t4)
        t11 = 3.0 - (t10 * (t8 * t8))
        t12 = (1.0 / 24.0) * t9
        t13 = 0.125 * t9
        t14 = where((t9 * t11) > 0.0, 1.0 + (t12 * t11), power(1.0 - (t13 * t11), -(1.0 / 3.0)))
        t15 = log_erfc((t5 * t8) * t14)
        t16 = 1.0 - t7
        t17 = 3.0 - (t10 * (t16 * t16))
        t18 = where((t9 * t17) > 0.0, 1.0 + (t12 * t17), power(1.0 - (t13 * t17), -(1.0 / 3.0)))
        t19 = log_erfc((t5 * t16) * t18)
        t20 = t15 - t19
        t21 = where(0.0 > t20, 0.0, t20)
        t22 = ((t1 - t21) - t19) - log(exp(-t21) + exp((t15 - t21) - t19))
        work[131104 + i1] = -t22
