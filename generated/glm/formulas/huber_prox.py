# Written by scripts/generate.py from symrep.symbolic.formulas:prox('Piecewise(((y - u)**2/2, Abs(y - u) <= delta), (delta*Abs(y - u) - delta**2/2, True))', 'u', 'y')
"""Derived by symrep. Do not edit."""

from symrep.numeric.runtime import confined, inf, inside, nan, where

SPEC = {'parameters': {'delta': 'real'},
 'axes': [],
 'tables': [],
 'rows': 8,
 'is_adaptive': False,
 'inputs': 3,
 'outputs': 5,
 'output_names': ['minimiser', 'envelope', 'slope', 'curvature', 'minimiser_slope']}


def kernel(settings, work, count):
    delta_1 = settings[0]
    t7 = 1e-12 - delta_1
    t8 = t7 > 0.0
    t9 = 2.0 * delta_1
    t10 = 1e-12 - t9
    t11 = where(where(t8, t10, -1e-12) > 0.0, delta_1 * where(t8, -1.0, 1.0), delta_1)
    t18 = 1e-12 + delta_1
    t19 = t18 > 0.0
    t20 = -(1e-12 + t9)
    t21 = -delta_1
    t22 = where(where(t19, 1e-12, t20) > 0.0, delta_1 * where(t19, -1.0, 1.0), t21)
    t27 = where(t8, t21, 0.0)
    t33 = where(t8, delta_1, 0.0)
    t37 = (-t7) > 0.0
    t38 = where(where(t37, -1e-12, t10) > 0.0, delta_1 * where(t37, -1.0, 1.0), t21)
    t42 = (-t18) > 0.0
    t43 = where(where(t42, t20, 1e-12) > 0.0, delta_1 * where(t42, -1.0, 1.0), delta_1)
    t74 = 0.5 * (delta_1 * delta_1)
    for i1 in range(count):
        t2 = work[65552 + i1]
        t3 = delta_1 + t2
        t4 = inf > abs(t3)
        t5 = work[0 + i1]
        t6 = t3 - t5
        t12 = work[32776 + i1]
        t13 = t11 * t12
        t14 = where((t6 + t13) > 0.0, -inf, t3)
        t15 = delta_1 - t2
        t16 = -t15
        t17 = inf > abs(t16)
        t23 = t22 * t12
        t24 = where((-((t15 - t23) + t5)) > 0.0, -inf, t16)
        t25 = inf > abs(t2)
        t26 = t2 - t5
        t28 = t27 * t12
        t29 = where((t26 + t28) > 0.0, -inf, t2)
        t30 = where(t25, where(t29 > (-inf), t29, -inf), -inf)
        t31 = where(t17, where(t24 > t30, t24, t30), t30)
        t32 = where(t4, where(t14 > t31, t14, t31), t31)
        t34 = t33 * t12
        t35 = where(0.0 > (t26 + t34), inf, t2)
        t36 = where(t25, where(inf > t35, t35, inf), inf)
        t39 = t38 * t12
        t40 = where(0.0 > (-((t15 - t39) + t5)), inf, t16)
        t41 = where(t17, where(t36 > t40, t40, t36), t36)
        t44 = t43 * t12
        t45 = where(0.0 > (t6 + t44), inf, t3)
        t46 = where(t4, where(t41 > t45, t45, t41), t41)
        t47 = t32 == t46
        t48 = inside(0.0, t32, t46)
        t49 = (t2 - t48) > 0.0
        t50 = where(t49, -(t15 + t48), -(t3 - t48)) > 0.0
        t51 = (t12 * where(t50, delta_1 * where(t49, -1.0, 1.0), -t2)) - t5
        t52 = confined(-(t51 * (1.0 / (1.0 + (t12 * where(t50, 0.0, 1.0))))), t32, t46)
        t53 = where(t47, t32, t52)
        work[98328 + i1] = t53
        t54 = t53 - t5
        t55 = -t54
        t56 = where(t55 > 0.0, t55, t54)
        t57 = 0.001 * where(t5 > 0.0, t5, -t5)
        t58 = where(t47, t32, nan)
        t59 = (t58 == where((-(t28 - t34)) > 0.0, t2, inf)) | (t58 == where((t39 - t23) > 0.0, t16, inf))
        t60 = t59 | (t58 == where((-(t13 - t44)) > 0.0, t3, inf))
        t61 = 1.0 / t12
        t62 = t2 - t53
        t63 = t62 > 0.0
        t64 = -t62
        t65 = where(t63, t62, t64)
        t66 = (-(delta_1 - t65)) > 0.0
        t67 = where(t66, 0.0, 1.0)
        t68 = 1.0 / (1.0 + (t12 * t67))
        t69 = where(t60, t61, t68 * t67)
        t70 = t12 * t69
        t71 = where((((0.5 + t56) - t57) - t70) > 0.0, t56 - t57, -(0.5 - t70))
        t72 = where(t60, -((0.5 * t61) * ((2.0 * t53) - (2.0 * t5))), where(t66, delta_1 * where(t63, -1.0, 1.0), t64))
        t73 = where(t71 > 0.0, -(t61 * t54), t72)
        t75 = ((0.5 * (t73 * t73)) * t12) + where(t66, -(t74 - (delta_1 * t65)), 0.5 * (t62 * t62))
        work[131104 + i1] = t75
        work[163880 + i1] = t73
        work[196656 + i1] = t69
        work[229432 + i1] = where(t60, 0.0, t68)
