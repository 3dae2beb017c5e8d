# Written by scripts/generate.py from symrep.models.ising.finite.formulas:whole_counts()
"""Derived by symrep. Do not edit."""

from symrep.numeric.runtime import cos, exp, log, pi, sin, sqrt, where

SPEC = {'parameters': {},
 'axes': [],
 'tables': [],
 'rows': 9,
 'is_adaptive': False,
 'inputs': 8,
 'outputs': 1,
 'output_names': ['log_factor']}


def kernel(settings, work, count):
    t10 = pi * pi
    t11 = 4.0 * t10
    t19 = 2.0 * pi
    t37 = 0.5 * t10
    t40 = 16.0 * t10
    t41 = 4.0 * pi
    t45 = 2.0 * t10
    t47 = 36.0 * t10
    t48 = 6.0 * pi
    t52 = 4.5 * t10
    for i1 in range(count):
        t1 = work[65552 + i1]
        t2 = work[229432 + i1]
        t3 = sqrt(t2)
        t4 = 1.0 / t3
        t5 = work[196656 + i1]
        t6 = 1.0 - (t5 * t5)
        t7 = 1.0 / t6
        t8 = sqrt(t7)
        t9 = ((4.0 * t1) * t4) * t8
        t12 = 1.0 / t2
        t13 = work[131104 + i1]
        t14 = t13 > 0.0
        t15 = -t13
        t16 = where(t14, t13, t15)
        t17 = where((1e-09 - t16) > 0.0, 1e-09, t16)
        t18 = (((4.0 * (t1 * t1)) * t12) * t7) * (t17 * t17)
        t20 = work[98328 + i1]
        t21 = t20 * t2
        t22 = 1.0 + (t5 * where(t14, 1.0, where(t15 > 0.0, -1.0, 0.0)))
        t23 = 1.0 / t8
        t24 = 1.0 / t17
        t25 = work[0 + i1]
        t26 = work[163880 + i1]
        t27 = ((0.5 * t20) * t2) * t22
        t28 = (((0.5 * t25) * t3) * t23) * t24
        t29 = where((-((t21 - t27) - t28)) > 0.0, t21, t27 + t28)
        t30 = (((4.0 * t26) * t12) * t7) * (1.0 - (((1.0 / t20) * t12) * t29))
        t31 = 1.0 - (t20 * (t26 + (t13 * t13)))
        t32 = (t30 * t29) + where((-t31) > 0.0, 0.0, t31)
        t33 = t25 - (work[32776 + i1] * t32)
        t34 = pi * ((t21 * t22) + (((t3 * t23) * t24) * t33))
        t35 = (((2.0 * t1) * t4) * t8) * t17
        t36 = (t9 * (1.0 / (t11 + t18))) * ((t19 * sin(t34)) - (t35 * cos(t34)))
        t38 = t24 * t24
        t39 = (t36 * t17) * exp(-((((t37 * t2) * t38) * t6) * t32))
        t42 = (((2.0 * t20) * t2) * t22) + ((((2.0 * t3) * t23) * t24) * t33)
        t43 = pi * t42
        t44 = (t9 * (1.0 / (t40 + t18))) * ((t41 * sin(t43)) - (t35 * cos(t43)))
        t46 = (t44 * t17) * exp(-((((t45 * t2) * t38) * t6) * t32))
        t49 = (((3.0 * t20) * t2) * t22) + ((((3.0 * t3) * t23) * t24) * t33)
        t50 = pi * t49
        t51 = (t9 * (1.0 / (t47 + t18))) * ((t48 * sin(t50)) - (t35 * cos(t50)))
        t53 = (t51 * t17) * exp(-((((t52 * t2) * t38) * t6) * t32))
        t54 = where((-(((0.99 - t39) - t46) - t53)) > 0.0, 0.01, ((1.0 - t39) - t46) - t53)
        work[262208 + i1] = log(t54)
