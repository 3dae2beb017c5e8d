# Written by scripts/generate.py for 'ising correction either_end'
"""Derived by symrep. Do not edit."""

from symrep.numeric.runtime import counting_rule, exp, pi, sqrt, upper_tail, where

SPEC = {'parameters': {}, 'axes': [], 'tables': [], 'rows': 10, 'inputs': 3, 'outputs': 2}


def kernel(settings, work, count):
    t1 = 1.0 / pi
    n6 = counting_rule(work, 163880, 6.0)
    for i1 in range(count):
        t2 = work[65552 + i1]
        t3 = 1.0 + t2
        t4 = 1.0 / t3
        t5 = where((-(0.999999999999 - t2)) > 0.0, 1e-12, 1.0 - t2)
        t20 = work[32776 + i1]
        t21 = work[0 + i1]
        t22 = (0.5 * t20) * t21
        t24 = t20 - t21
        t25 = t24 * t24
        t26 = 1.0 / t5
        s7 = 0.0
        for i2 in range(n6):
            t8 = work[163880 + i2]
            t9 = 3.0 > t8
            t10 = 1.0 > t8
            t11 = 2.0 > t8
            t12 = where(t10, 0.08566224618958514, where(t11, 0.18038078652406936, 0.23395696728634552))
            t13 = 4.0 > t8
            t14 = 5.0 > t8
            t15 = where(t13, 0.23395696728634552, where(t14, 0.18038078652406936, 0.08566224618958514))
            t16 = where(t10, 0.03376524289842403, where(t11, 0.16939530676686776, 0.38069040695840156))
            t17 = where(t13, 0.6193095930415985, where(t14, 0.8306046932331322, 0.9662347571015759))
            t18 = where(t9, t16, t17)
            t19 = 1.0 + (((t18 * t18) * t4) * t5)
            t23 = 1.0 / t18
            t27 = t19 * (t22 + (((((0.125 * (t23 * t23)) * t25) * t26) * t3) * t19))
            s7 += where(t9, t12, t15) * ((1.0 / t19) * exp(-t27))
        t28 = (((t1 * sqrt(t4)) * sqrt(t5)) * s7) + upper_tail(where((-t24) > 0.0, t20, t21))
        work[98328 + i1] = t28
        work[131104 + i1] = (1.0 / upper_tail(t21)) * t28
