# Written by scripts/generate.py from symrep.symbolic.formulas:features('Piecewise(((y - u)**2/2, Abs(y - u) <= delta), (delta*Abs(y - u) - delta**2/2, True))', 'u', 'y')
"""Derived by symrep. Do not edit."""

from symrep.numeric.runtime import where

SPEC = {'parameters': {'delta': 'real'},
 'axes': [],
 'tables': [],
 'rows': 23,
 'is_adaptive': False,
 'inputs': 2,
 'outputs': 21,
 'output_names': ['slope_right_of_zero', 'place_0', 'is_kink_0', 'value_jump_0', 'slope_jump_0',
                  'singular_curvature_0', 'place_1', 'is_kink_1', 'value_jump_1', 'slope_jump_1',
                  'singular_curvature_1', 'place_2', 'is_kink_2', 'value_jump_2', 'slope_jump_2',
                  'singular_curvature_2', 'place_3', 'is_kink_3', 'value_jump_3', 'slope_jump_3',
                  'singular_curvature_3']}


def kernel(settings, work, count):
    delta_3 = settings[0]
    t4 = 1e-12 + delta_3
    t5 = 1e-12 - delta_3
    t7 = t5 > 0.0
    t8 = 0.5 * (delta_3 * delta_3)
    t9 = -t8
    t10 = -delta_3
    t11 = t10 > 0.0
    t12 = where(t7, t9, 0.0) - where(t11, t9, 0.0)
    t13 = -t12
    t14 = where(t12 > 0.0, t12, t13) + where(t13 > 0.0, t13, t12)
    t15 = where(t7, delta_3, 0.0) - where(t7, t10, 0.0)
    t16 = delta_3 > 0.0
    t17 = where(t16, delta_3, t10)
    t18 = where(t15 > 0.0, t15, -t15) - (2e-13 * where(t7, t17, 0.0))
    t19 = where((-t18) > 0.0, 0.0, t15)
    t20 = t4 > 0.0
    t21 = 2.0 * delta_3
    t22 = -(1e-12 + t21)
    t23 = where(t20, 1e-12, t22) > 0.0
    t24 = -t21
    t25 = where(where(t16, 0.0, t24) > 0.0, -(t8 - (delta_3 * t17)), t8)
    t26 = where(t23, -(t8 - (delta_3 * where(t20, delta_3, t10))), t8) - t25
    t27 = -t26
    t28 = (-t5) > 0.0
    t29 = 1e-12 - t21
    t30 = where(t28, -1e-12, t29) > 0.0
    t31 = where(t30, -(t8 - (delta_3 * where(t28, delta_3, t10))), t8) - t25
    t32 = where(t27 > 0.0, t27, t26) + where(t31 > 0.0, t31, -t31)
    t33 = where(t23, delta_3 * where(t20, -1.0, 1.0), t10) - where(t30, delta_3 * where(t28, -1.0, 1.0), t10)
    t34 = -t33
    t35 = 2e-13 * t17
    t36 = where((-(where(t34 > 0.0, t34, t33) - t35)) > 0.0, 0.0, t34)
    t37 = (-t4) > 0.0
    t38 = where(t37, t22, 1e-12) > 0.0
    t39 = where(where(t11, t24, 0.0) > 0.0, -(t8 - (delta_3 * where(t11, t10, delta_3))), t8)
    t40 = where(t38, -(t8 - (delta_3 * where(t37, t10, delta_3))), t8) - t39
    t41 = where(t7, t29, -1e-12) > 0.0
    t42 = where(t41, -(t8 - (delta_3 * where(t7, t10, delta_3))), t8) - t39
    t43 = -t42
    t44 = where(t40 > 0.0, t40, -t40) + where(t43 > 0.0, t43, t42)
    t45 = where(t38, delta_3 * where(t37, -1.0, 1.0), delta_3) - where(t41, delta_3 * where(t7, -1.0, 1.0), delta_3)
    t46 = where((-(where(t45 > 0.0, t45, -t45) - t35)) > 0.0, 0.0, t45)
    for i1 in range(count):
        t1 = work[32776 + i1]
        t2 = (-(1e-12 - t1)) > 0.0
        t6 = where(where(t2, -(t4 - t1), t5 - t1) > 0.0, delta_3 * where(t2, -1.0, 1.0), -t1)
        work[65552 + i1] = t6
        work[98328 + i1] = t1
        work[131104 + i1] = 1.0
        work[163880 + i1] = t14
        work[196656 + i1] = t19
        work[229432 + i1] = 0.0
        work[262208 + i1] = -(delta_3 - t1)
        work[294984 + i1] = 1.0
        work[327760 + i1] = t32
        work[360536 + i1] = t36
        work[393312 + i1] = 0.0
        work[426088 + i1] = delta_3 + t1
        work[458864 + i1] = 1.0
        work[491640 + i1] = t44
        work[524416 + i1] = t46
        work[557192 + i1] = 0.0
        work[589968 + i1] = 0.0
        work[622744 + i1] = 0.0
        work[655520 + i1] = 0.0
        work[688296 + i1] = 0.0
        work[721072 + i1] = 0.0
