# Written by scripts/generate.py for 'prox Piecewise(((y - u)**2/2, Abs(y - u) <= delta), (delta*Abs(y - u) - delta**2/2, True)) in u y'
"""Derived by symrep. Do not edit."""

from symrep.numeric.runtime import inf, inside, nan, where

SPEC = {'parameters': {'delta': 'real'}, 'axes': [], 'tables': [], 'rows': 8, 'inputs': 3, 'outputs': 5}


def kernel(settings, work, count):
    delta_1 = settings[0]
    t7 = 1e-12 - delta_1
    t8 = t7 > 0.0
    t9 = -t7
    t10 = where((where(t8, t7, t9) - delta_1) > 0.0, delta_1 * where(t8, -1.0, 1.0), delta_1)
    t17 = 1e-12 + delta_1
    t18 = t17 > 0.0
    t19 = -t17
    t20 = -delta_1
    t21 = where((where(t18, t17, t19) - delta_1) > 0.0, delta_1 * where(t18, -1.0, 1.0), t20)
    t26 = where(t8, t20, 0.0)
    t32 = where(t8, delta_1, 0.0)
    t36 = t9 > 0.0
    t37 = where((where(t36, t9, t7) - delta_1) > 0.0, delta_1 * where(t36, -1.0, 1.0), t20)
    t41 = t19 > 0.0
    t42 = where((where(t41, t19, t17) - delta_1) > 0.0, delta_1 * where(t41, -1.0, 1.0), delta_1)
    t73 = 0.5 * (delta_1 * delta_1)
    for i1 in range(count):
        t2 = work[65552 + i1]
        t3 = delta_1 + t2
        t4 = inf > abs(t3)
        t5 = work[0 + i1]
        t6 = t3 - t5
        t11 = work[32776 + i1]
        t12 = t10 * t11
        t13 = where((t6 + t12) > 0.0, -inf, t3)
        t14 = delta_1 - t2
        t15 = -t14
        t16 = inf > abs(t15)
        t22 = t21 * t11
        t23 = where((-((t14 - t22) + t5)) > 0.0, -inf, t15)
        t24 = inf > abs(t2)
        t25 = t2 - t5
        t27 = t26 * t11
        t28 = where((t25 + t27) > 0.0, -inf, t2)
        t29 = where(t24, where(t28 > (-inf), t28, -inf), -inf)
        t30 = where(t16, where(t23 > t29, t23, t29), t29)
        t31 = where(t4, where(t13 > t30, t13, t30), t30)
        t33 = t32 * t11
        t34 = where(0.0 > (t25 + t33), inf, t2)
        t35 = where(t24, where(inf > t34, t34, inf), inf)
        t38 = t37 * t11
        t39 = where(0.0 > (-((t14 - t38) + t5)), inf, t15)
        t40 = where(t16, where(t35 > t39, t39, t35), t35)
        t43 = t42 * t11
        t44 = where(0.0 > (t6 + t43), inf, t3)
        t45 = where(t4, where(t40 > t44, t44, t40), t40)
        t46 = t31 == t45
        t47 = t2 - inside(0.0, t31, t45)
        t48 = t47 > 0.0
        t49 = (-(delta_1 - where(t48, t47, -t47))) > 0.0
        t50 = (t11 * where(t49, delta_1 * where(t48, -1.0, 1.0), -t2)) - t5
        t51 = -(t50 * (1.0 / (1.0 + (t11 * where(t49, 0.0, 1.0)))))
        t52 = where(t46, t31, t51)
        work[98328 + i1] = t52
        t53 = t52 - t5
        t54 = -t53
        t55 = where(t54 > 0.0, t54, t53)
        t56 = 0.001 * where(t5 > 0.0, t5, -t5)
        t57 = where(t46, t31, nan)
        t58 = (t57 == where((-(t27 - t33)) > 0.0, t2, inf)) | (t57 == where((t38 - t22) > 0.0, t15, inf))
        t59 = t58 | (t57 == where((-(t12 - t43)) > 0.0, t3, inf))
        t60 = 1.0 / t11
        t61 = t2 - t52
        t62 = t61 > 0.0
        t63 = -t61
        t64 = where(t62, t61, t63)
        t65 = (-(delta_1 - t64)) > 0.0
        t66 = where(t65, 0.0, 1.0)
        t67 = 1.0 / (1.0 + (t11 * t66))
        t68 = where(t59, t60, t67 * t66)
        t69 = t11 * t68
        t70 = where((((0.5 + t55) - t56) - t69) > 0.0, t55 - t56, -(0.5 - t69))
        t71 = where(t59, -((0.5 * t60) * ((2.0 * t52) - (2.0 * t5))), where(t65, delta_1 * where(t62, -1.0, 1.0), t63))
        t72 = where(t70 > 0.0, -(t60 * t53), t71)
        t74 = ((0.5 * (t72 * t72)) * t11) + where(t65, -(t73 - (delta_1 * t64)), 0.5 * (t61 * t61))
        work[131104 + i1] = t74
        work[163880 + i1] = t72
        work[196656 + i1] = t68
        work[229432 + i1] = where(t59, 0.0, t67)
