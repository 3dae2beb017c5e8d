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
    t15 = -t13
    t16 = (where(t14, t13, t15) - delta_2) > 0.0
    t17 = where(delta_2 > 0.0, delta_2, t8)
    t18 = where((t17 - delta_2) > 0.0, -(t5 - (delta_2 * t17)), t5)
    t19 = where(t16, -(t5 - (delta_2 * where(t14, delta_2, t8))), t5) - t18
    t20 = -t19
    t21 = -t3
    t22 = t21 > 0.0
    t23 = (where(t22, t21, t3) - delta_2) > 0.0
    t24 = where(t23, -(t5 - (delta_2 * where(t22, delta_2, t8))), t5)
    t25 = t24 - t18
    t26 = where(t20 > 0.0, t20, t19) + where(t25 > 0.0, t25, -t25)
    t27 = t15 > 0.0
    t28 = (where(t27, t15, t13) - delta_2) > 0.0
    t29 = where(t28, -(t5 - (delta_2 * where(t27, t8, delta_2))), t5)
    t30 = where(t9, t8, delta_2)
    t31 = where((t30 - delta_2) > 0.0, -(t5 - (delta_2 * t30)), t5)
    t32 = t29 - t31
    t33 = (where(t4, t3, t21) - delta_2) > 0.0
    t34 = where(t33, -(t5 - (delta_2 * where(t4, t8, delta_2))), t5) - t31
    t35 = -t34
    t36 = where(t32 > 0.0, t32, -t32) + where(t35 > 0.0, t35, t34)
    t37 = where(t4, delta_2, 0.0) - where(t4, t8, 0.0)
    t38 = where(t16, delta_2 * where(t14, -1.0, 1.0), t8) - where(t23, delta_2 * where(t22, -1.0, 1.0), t8)
    t39 = -t38
    t40 = where(t28, delta_2 * where(t27, -1.0, 1.0), delta_2) - where(t33, delta_2 * where(t4, -1.0, 1.0), delta_2)
    t41 = 1.0 + where(t7 > 0.0, t7, -t7)
    t42 = 1.0 + where(t24 > 0.0, t24, -t24)
    t43 = 1.0 + where(t29 > 0.0, t29, -t29)
    for i1 in range(count):
        t1 = work[0 + i1]
        work[32776 + i1] = t1
        work[65552 + i1] = -(delta_2 - t1)
        work[98328 + i1] = delta_2 + t1
        work[131104 + i1] = t12
        work[163880 + i1] = t26
        work[196656 + i1] = t36
        work[229432 + i1] = t37
        work[262208 + i1] = t39
        work[294984 + i1] = t40
        work[327760 + i1] = t41
        work[360536 + i1] = t42
        work[393312 + i1] = t43
