# Written by scripts/generate.py for 'ising correction feedback'
"""Derived by symrep. Do not edit."""

from symrep.numeric.runtime import exp, pi, sqrt, upper_tail

SPEC = {'parameters': {}, 'axes': [], 'tables': [], 'rows': 6, 'inputs': 4, 'outputs': 2}


def kernel(settings, work, count):
    t3 = sqrt(2.0)
    t4 = 1.0 / sqrt(pi)
    t5 = t3 * t4
    t10 = (0.5 * t3) * t4
    for i1 in range(count):
        t1 = work[32776 + i1]
        t2 = work[0 + i1]
        t6 = t2 * t2
        t7 = exp(-(0.5 * t6))
        t8 = (((4.0 * t2) * upper_tail(t2)) - (t5 * t7)) + ((t5 * t6) * t7)
        t9 = (((0.5 * t1) * t2) * (1.0 / (1.0 - work[98328 + i1]))) * (t8 - ((t5 * (1.0 + t6)) * t7))
        t11 = work[65552 + i1]
        t12 = 1.0 / (1.0 - t11)
        t13 = t12 * t12
        t14 = 2.0 - (2.0 * t11)
        work[131104 + i1] = t9 + (((((t10 * t1) * t2) * t13) * t14) * t7)
        work[163880 + i1] = t13 * t14
