# Written by scripts/generate.py from symrep.models.ising.finite.formulas:lopsided_quantile()
"""Derived by symrep. Do not edit."""

from symrep.numeric.runtime import sqrt, where

SPEC = {'parameters': {},
 'axes': [],
 'tables': [],
 'rows': 6,
 'is_adaptive': False,
 'inputs': 5,
 'outputs': 1,
 'output_names': ['quantile']}


def kernel(settings, work, count):
    for i1 in range(count):
        t1 = work[0 + i1]
        t2 = work[98328 + i1]
        t3 = work[32776 + i1]
        t4 = (t2 * t1) * t3
        t5 = work[131104 + i1]
        t6 = 1.0 / sqrt(t5)
        t7 = t2 * t2
        t8 = 1.0 - t7
        t9 = sqrt(t8)
        t10 = 1.0 / t9
        t11 = (t4 * t6) * t10
        t12 = 1.0 / where((1.0 - t11) > 0.0, 1.0, t11)
        t13 = (((0.5 * t6) * (1.0 / where(t9 > 0.0, t9, -t9))) * t12) * where(t4 > 0.0, t4, -t4)
        t14 = 1.0 / t5
        t15 = 1.0 / t8
        t16 = (((1.0 / 24.0) * work[65552 + i1]) * t14) * (6.0 - (4.0 * t15))
        t17 = t1 * t1
        t18 = t17 * t1
        t19 = t12 * t12
        t20 = t19 * t12
        t21 = (((((1.0 / 9.0) * t7) * (t3 * t3)) * t14) * t15) * (((5.0 * t1) * t12) - ((2.0 * t18) * t20))
        t22 = (1.0 / (1.0 + t13)) * ((t16 * ((t18 * t20) - ((3.0 * t1) * t12))) - t21)
        t23 = (((((1.0 / 3.0) * t2) * t3) * t6) * t10) * (1.0 - (t17 * t19))
        work[163880 + i1] = ((t1 * t12) - t22) + t23
