# Written by scripts/generate.py from symrep.symbolic.formulas:prox('log(1 + exp(-y*u))', 'u', 'y')
"""Derived by symrep. Do not edit."""

from symrep.numeric.runtime import MAX_STEPS, advance_root, begin_root, found_root, inf, sigmoid, softplus, where

SPEC = {'parameters': {},
 'axes': [],
 'tables': [],
 'rows': 12,
 'is_adaptive': False,
 'inputs': 3,
 'outputs': 5,
 'output_names': ['minimiser', 'envelope', 'slope', 'curvature', 'minimiser_slope']}


def kernel(settings, work, count):
    for i1 in range(count):
        t1 = work[0 + i1]
        begin_root(work, 262208 + i1, t1, -inf, inf)
    for _ in range(MAX_STEPS):
        moving11 = 0
        for i1 in range(count):
            t3 = work[0 + i1]
            t4 = work[65552 + i1]
            t5 = work[32776 + i1]
            t6 = t4 * t5
            t9 = t4 * t4
            t10 = t9 * t5
            t2 = work[262208 + i1]
            t7 = t2 * t4
            t8 = sigmoid(-t7)
            moving11 += advance_root(work, 262208 + i1, (t2 - t3) - (t6 * t8), 1.0 + ((t10 * sigmoid(t7)) * t8), True)
        if moving11 == 0:
            break
    for i1 in range(count):
        t12 = found_root(work, 262208 + i1)
        work[98328 + i1] = t12
        t13 = work[0 + i1]
        t14 = t12 - t13
        t15 = -t14
        t16 = where(t15 > 0.0, t15, t14)
        t17 = 0.001 * where(t13 > 0.0, t13, -t13)
        t18 = work[65552 + i1]
        t19 = t18 * t18
        t20 = work[32776 + i1]
        t21 = t19 * t20
        t22 = t18 * t12
        t23 = sigmoid(t22)
        t24 = -t22
        t25 = sigmoid(t24)
        t26 = 1.0 / (1.0 + ((t21 * t23) * t25))
        t27 = t19 * t26
        t28 = ((t27 * t20) * t23) * t25
        t29 = where((((0.5 + t16) - t17) - t28) > 0.0, t16 - t17, -(0.5 - t28))
        t30 = where(t29 > 0.0, -((1.0 / t20) * t14), -(t18 * t25))
        work[131104 + i1] = ((0.5 * (t30 * t30)) * t20) + softplus(t24)
        work[163880 + i1] = t30
        work[196656 + i1] = (t27 * t23) * t25
        work[229432 + i1] = t26
