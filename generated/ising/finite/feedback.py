# Written by scripts/generate.py from symrep.models.ising.finite.formulas:feedback()
"""Derived by symrep. Do not edit."""

from symrep.numeric.runtime import erfc, exp, pi, sqrt

SPEC = {'parameters': {},
 'axes': [],
 'tables': [],
 'rows': 6,
 'is_adaptive': False,
 'inputs': 4,
 'outputs': 2,
 'output_names': ['gain', 'fall']}


def kernel(settings, work, count):
    t3 = sqrt(2.0)
    t4 = 0.5 * t3
    t5 = 1.0 / sqrt(pi)
    t6 = t3 * t5
    t11 = t4 * t5
    for i1 in range(count):
        t1 = work[32776 + i1]
        t2 = work[0 + i1]
        t7 = t2 * t2
        t8 = exp(-(0.5 * t7))
        t9 = (((2.0 * t2) * erfc(t4 * t2)) - (t6 * t8)) + ((t6 * t7) * t8)
        t10 = (((0.5 * t1) * t2) * (1.0 / (1.0 - work[98328 + i1]))) * (t9 - ((t6 * (1.0 + t7)) * t8))
        t12 = work[65552 + i1]
        t13 = 1.0 / (1.0 - t12)
        t14 = t13 * t13
        t15 = 2.0 - (2.0 * t12)
        work[131104 + i1] = t10 + (((((t11 * t1) * t2) * t14) * t15) * t8)
        work[163880 + i1] = t14 * t15
