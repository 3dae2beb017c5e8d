# Written by scripts/generate.py for 'ising correction either_end'
"""Derived by symrep. Do not edit."""

from symrep.numeric.runtime import counting_rule, exp, pi, sqrt, upper_tail, where

SPEC = {'parameters': {}, 'axes': [], 'tables': [], 'rows': 10, 'inputs': 3, 'outputs': 2}


def kernel(settings, work, count):
    t1 = 2.0 * (1.0 / pi)
    n6 = counting_rule(work, 163880, 10.0)
    for i1 in range(count):
        t2 = work[65552 + i1]
        t3 = 1.0 + t2
        t4 = 1.0 / t3
        t5 = where((-(0.999999999999 - t2)) > 0.0, 1e-12, 1.0 - t2)
        t29 = work[32776 + i1]
        t30 = work[0 + i1]
        t31 = (0.5 * t29) * t30
        t34 = t29 - t30
        t35 = t34 * t34
        t36 = 1.0 / t5
        s7 = 0.0
        for i2 in range(n6):
            t8 = work[163880 + i2]
            t9 = 5.0 > t8
            t10 = 2.0 > t8
            t11 = 1.0 > t8
            t12 = 3.0 > t8
            t13 = 4.0 > t8
            t14 = where(t12, 0.10954318125799102, where(t13, 0.13463335965499829, 0.14776211235737644))
            t15 = where(t10, where(t11, 0.033335672154344076, 0.07472567457529021), t14)
            t16 = 7.0 > t8
            t17 = 6.0 > t8
            t18 = 8.0 > t8
            t19 = 9.0 > t8
            t20 = where(t18, 0.10954318125799102, where(t19, 0.07472567457529021, 0.033335672154344076))
            t21 = where(t16, where(t17, 0.14776211235737644, 0.13463335965499829), t20)
            t22 = where(t12, 0.16029521585048778, where(t13, 0.2833023029353764, 0.4255628305091844))
            t23 = where(t10, where(t11, 0.013046735741414128, 0.06746831665550773), t22)
            t24 = where(t18, 0.8397047841495122, where(t19, 0.9325316833444923, 0.9869532642585859))
            t25 = where(t16, where(t17, 0.5744371694908156, 0.7166976970646236), t24)
            t26 = where(t9, t23, t25)
            t27 = t26 * t26
            t28 = 1.0 + (((t27 * t27) * t4) * t5)
            t32 = 1.0 / t26
            t33 = t32 * t32
            t37 = t28 * (t31 + (((((0.125 * (t33 * t33)) * t35) * t36) * t3) * t28))
            s7 += where(t9, t15, t21) * ((t26 * (1.0 / t28)) * exp(-t37))
        t38 = (((t1 * sqrt(t4)) * sqrt(t5)) * s7) + upper_tail(where((-t34) > 0.0, t29, t30))
        work[98328 + i1] = t38
        work[131104 + i1] = (1.0 / upper_tail(t30)) * t38
