# Written by scripts/generate.py from symrep.symbolic.formulas:prox('log(1 + exp(-2*y))', 'y', None)
"""Derived by symrep. Do not edit."""

from symrep.numeric.runtime import MAX_STEPS, advance_root, begin_root, found_root, inf, sigmoid, softplus, where

SPEC = {'parameters': {},
 'axes': [],
 'tables': [],
 'rows': 11,
 'is_adaptive': False,
 'inputs': 2,
 'outputs': 5,
 'output_names': ['minimiser', 'envelope', 'slope', 'curvature', 'minimiser_slope']}


def kernel(settings, work, count):
    for i1 in range(count):
        t1 = work[0 + i1]
        begin_root(work, 229432 + i1, t1, -inf, inf)
    for _ in range(MAX_STEPS):
        moving9 = 0
        for i1 in range(count):
            t3 = work[0 + i1]
            t4 = work[32776 + i1]
            t5 = 2.0 * t4
            t8 = 4.0 * t4
            t2 = work[229432 + i1]
            t6 = 2.0 * t2
            t7 = sigmoid(-t6)
            moving9 += advance_root(work, 229432 + i1, (t2 - t3) - (t5 * t7), 1.0 + ((t8 * t7) * sigmoid(t6)), True)
        if moving9 == 0:
            break
    for i1 in range(count):
        t10 = found_root(work, 229432 + i1)
        work[65552 + i1] = t10
        t11 = work[0 + i1]
        t12 = t10 - t11
        t13 = -t12
        t14 = where(t13 > 0.0, t13, t12)
        t15 = 0.001 * where(t11 > 0.0, t11, -t11)
        t16 = work[32776 + i1]
        t17 = 4.0 * t16
        t18 = 2.0 * t10
        t19 = -t18
        t20 = sigmoid(t19)
        t21 = sigmoid(t18)
        t22 = 1.0 / (1.0 + ((t17 * t20) * t21))
        t23 = 4.0 * t22
        t24 = ((t23 * t16) * t20) * t21
        t25 = where((((0.5 + t14) - t15) - t24) > 0.0, t14 - t15, -(0.5 - t24))
        t26 = where(t25 > 0.0, -((1.0 / t16) * t12), -(2.0 * t20))
        work[98328 + i1] = ((0.5 * (t26 * t26)) * t16) + softplus(t19)
        work[131104 + i1] = t26
        work[163880 + i1] = (t23 * t20) * t21
        work[196656 + i1] = t22
