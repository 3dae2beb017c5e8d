# Written by scripts/generate.py for 'features Piecewise(((y - u)**2/2, Abs(y - u) <= delta), (delta*Abs(y - u) - delta**2/2, True)) in u y'
"""Derived by symrep. Do not edit."""

from symrep.numeric.runtime import where

SPEC = {'parameters': {'delta': 'real'},
 'axes': [],
 'tables': [],
 'rows': 17,
 'is_adaptive': False,
 'inputs': 1,
 'outputs': 16}


def kernel(settings, work, count):
    delta_2 = settings[0]
    t3 = 1e-12 - delta_2
    t4 = t3 > 0.0
    t5 = 0.5 * (delta_2 * delta_2)
    t6 = -t5
    t7 = -delta_2
    t8 = t7 > 0.0
    t9 = where(t4, t6, 0.0) - where(t8, t6, 0.0)
    t10 = -t9
    t11 = where(t9 > 0.0, t9, t10) + where(t10 > 0.0, t10, t9)
    t12 = 1e-12 + delta_2
    t13 = t12 > 0.0
    t14 = 2.0 * delta_2
    t15 = -(1e-12 + t14)
    t16 = where(t13, 1e-12, t15) > 0.0
    t17 = delta_2 > 0.0
    t18 = -t14
    t19 = where(where(t17, 0.0, t18) > 0.0, -(t5 - (delta_2 * where(t17, delta_2, t7))), t5)
    t20 = where(t16, -(t5 - (delta_2 * where(t13, delta_2, t7))), t5) - t19
    t21 = -t20
    t22 = (-t3) > 0.0
    t23 = 1e-12 - t14
    t24 = where(t22, -1e-12, t23) > 0.0
    t25 = where(t24, -(t5 - (delta_2 * where(t22, delta_2, t7))), t5) - t19
    t26 = where(t21 > 0.0, t21, t20) + where(t25 > 0.0, t25, -t25)
    t27 = (-t12) > 0.0
    t28 = where(t27, t15, 1e-12) > 0.0
    t29 = where(where(t8, t18, 0.0) > 0.0, -(t5 - (delta_2 * where(t8, t7, delta_2))), t5)
    t30 = where(t28, -(t5 - (delta_2 * where(t27, t7, delta_2))), t5) - t29
    t31 = where(t4, t23, -1e-12) > 0.0
    t32 = where(t31, -(t5 - (delta_2 * where(t4, t7, delta_2))), t5) - t29
    t33 = -t32
    t34 = where(t30 > 0.0, t30, -t30) + where(t33 > 0.0, t33, t32)
    t35 = where(t4, delta_2, 0.0) - where(t4, t7, 0.0)
    t36 = where(t16, delta_2 * where(t13, -1.0, 1.0), t7) - where(t24, delta_2 * where(t22, -1.0, 1.0), t7)
    t37 = -t36
    t38 = where(t28, delta_2 * where(t27, -1.0, 1.0), delta_2) - where(t31, delta_2 * where(t4, -1.0, 1.0), delta_2)
    for i1 in range(count):
        t1 = work[0 + i1]
        work[32776 + i1] = t1
        work[65552 + i1] = -(delta_2 - t1)
        work[98328 + i1] = delta_2 + t1
        work[131104 + i1] = 0.0
        work[163880 + i1] = t11
        work[196656 + i1] = t26
        work[229432 + i1] = t34
        work[262208 + i1] = 0.0
        work[294984 + i1] = t35
        work[327760 + i1] = t37
        work[360536 + i1] = t38
        work[393312 + i1] = 0.0
        work[426088 + i1] = 1.0
        work[458864 + i1] = 1.0
        work[491640 + i1] = 1.0
        work[524416 + i1] = 0.0
