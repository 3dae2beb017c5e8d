# Written by scripts/generate.py from symrep.models.ising.finite.formulas:either_end()
"""Derived by symrep. Do not edit."""

from symrep.numeric.runtime import counting_rule, exp, log_erfc, pi, sqrt, upper_tail, where

SPEC = {'parameters': {},
 'axes': [],
 'tables': [],
 'rows': 10,
 'is_adaptive': False,
 'inputs': 3,
 'outputs': 2,
 'output_names': ['chance', 'ratio']}


def kernel(settings, work, count):
    t1 = 1.0 / pi
    t2 = 2.0 * t1
    n9 = counting_rule(work, 163880, 10.0)
    t42 = 4.0 * t1
    t43 = 0.5 * sqrt(2.0)
    for i1 in range(count):
        t3 = work[65552 + i1]
        t4 = 1.0 + t3
        t5 = 1.0 / t4
        t6 = sqrt(t5)
        t7 = where((-(0.999999999999 - t3)) > 0.0, 1e-12, 1.0 - t3)
        t8 = sqrt(t7)
        t32 = work[32776 + i1]
        t33 = work[0 + i1]
        t34 = (0.5 * t32) * t33
        t37 = t32 - t33
        t38 = t37 * t37
        t39 = 1.0 / t7
        s10 = 0.0
        for i2 in range(n9):
            t11 = work[163880 + i2]
            t12 = 5.0 > t11
            t13 = 2.0 > t11
            t14 = 1.0 > t11
            t15 = 3.0 > t11
            t16 = 4.0 > t11
            t17 = where(t15, 0.10954318125799102, where(t16, 0.13463335965499829, 0.14776211235737644))
            t18 = where(t13, where(t14, 0.033335672154344076, 0.07472567457529021), t17)
            t19 = 7.0 > t11
            t20 = 6.0 > t11
            t21 = 8.0 > t11
            t22 = 9.0 > t11
            t23 = where(t21, 0.10954318125799102, where(t22, 0.07472567457529021, 0.033335672154344076))
            t24 = where(t19, where(t20, 0.14776211235737644, 0.13463335965499829), t23)
            t25 = where(t15, 0.16029521585048778, where(t16, 0.2833023029353764, 0.4255628305091844))
            t26 = where(t13, where(t14, 0.013046735741414128, 0.06746831665550773), t25)
            t27 = where(t21, 0.8397047841495122, where(t22, 0.9325316833444923, 0.9869532642585859))
            t28 = where(t19, where(t20, 0.5744371694908156, 0.7166976970646236), t27)
            t29 = where(t12, t26, t28)
            t30 = t29 * t29
            t31 = 1.0 + (((t30 * t30) * t5) * t7)
            t35 = 1.0 / t29
            t36 = t35 * t35
            t40 = t31 * (t34 + (((((0.125 * (t36 * t36)) * t38) * t39) * t4) * t31))
            s10 += where(t12, t18, t24) * ((t29 * (1.0 / t31)) * exp(-t40))
        t41 = where((-t37) > 0.0, t32, t33)
        work[98328 + i1] = (((t2 * t6) * t8) * s10) + upper_tail(t41)
        t44 = log_erfc(t43 * t41)
        t45 = where(0.0 > t44, 0.0, t44)
        t46 = (((((t42 * t6) * t8) * s10) * exp(-t45)) + exp(t44 - t45)) * exp(-(log_erfc(t43 * t33) - t45))
        work[131104 + i1] = t46
