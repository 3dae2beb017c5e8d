# Written by scripts/generate.py for 'corners Piecewise(((y - u)**2/2, Abs(y - u) <= delta), (delta*Abs(y - u) - delta**2/2, True)) in u y'
"""Derived by symrep. Do not edit."""

from symrep.numeric.runtime import where

SPEC = {'parameters': {'delta': 'real'}, 'axes': [], 'tables': [], 'rows': 13, 'inputs': 1, 'outputs': 12}


def kernel(settings, work, count):
    delta_2 = settings[0]
    t3 = 1e-12 - delta_2
    t4 = t3 > 0.0
    t5 = 0.5 * (delta_2 * delta_2)
    t6 = -t5
    t7 = where(t4, t6, 0.0)
    t8 = -delta_2
    t9 = t8 > 0.0
    t10 = t7 - where(t9, t6, 0.0)
    t11 = -t10
    t12 = where(t10 > 0.0, t10, t11) + where(t11 > 0.0, t11, t10)
    t13 = 1e-12 + delta_2
    t14 = t13 > 0.0
    t15 = 2.0 * delta_2
    t16 = -(1e-12 + t15)
    t17 = where(t14, 1e-12, t16) > 0.0
    t18 = delta_2 > 0.0
    t19 = -t15
    t20 = where(where(t18, 0.0, t19) > 0.0, -(t5 - (delta_2 * where(t18, delta_2, t8))), t5)
    t21 = where(t17, -(t5 - (delta_2 * where(t14, delta_2, t8))), t5) - t20
    t22 = -t21
    t23 = (-t3) > 0.0
    t24 = 1e-12 - t15
    t25 = where(t23, -1e-12, t24) > 0.0
    t26 = where(t25, -(t5 - (delta_2 * where(t23, delta_2, t8))), t5)
    t27 = t26 - t20
    t28 = where(t22 > 0.0, t22, t21) + where(t27 > 0.0, t27, -t27)
    t29 = (-t13) > 0.0
    t30 = where(t29, t16, 1e-12) > 0.0
    t31 = where(t30, -(t5 - (delta_2 * where(t29, t8, delta_2))), t5)
    t32 = where(where(t9, t19, 0.0) > 0.0, -(t5 - (delta_2 * where(t9, t8, delta_2))), t5)
    t33 = t31 - t32
    t34 = where(t4, t24, -1e-12) > 0.0
    t35 = where(t34, -(t5 - (delta_2 * where(t4, t8, delta_2))), t5) - t32
    t36 = -t35
    t37 = where(t33 > 0.0, t33, -t33) + where(t36 > 0.0, t36, t35)
    t38 = where(t4, delta_2, 0.0) - where(t4, t8, 0.0)
    t39 = where(t17, delta_2 * where(t14, -1.0, 1.0), t8) - where(t25, delta_2 * where(t23, -1.0, 1.0), t8)
    t40 = -t39
    t41 = where(t30, delta_2 * where(t29, -1.0, 1.0), delta_2) - where(t34, delta_2 * where(t4, -1.0, 1.0), delta_2)
    t42 = 1.0 + where(t7 > 0.0, t7, -t7)
    t43 = 1.0 + where(t26 > 0.0, t26, -t26)
    t44 = 1.0 + where(t31 > 0.0, t31, -t31)
    for i1 in range(count):
        t1 = work[0 + i1]
        work[32776 + i1] = t1
        work[65552 + i1] = -(delta_2 - t1)
        work[98328 + i1] = delta_2 + t1
        work[131104 + i1] = t12
        work[163880 + i1] = t28
        work[196656 + i1] = t37
        work[229432 + i1] = t38
        work[262208 + i1] = t40
        work[294984 + i1] = t41
        work[327760 + i1] = t42
        work[360536 + i1] = t43
        work[393312 + i1] = t44
