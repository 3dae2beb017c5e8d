# Written by scripts/generate.py from symrep.models.cox.theories:_coefficient_kernel(Formula('eta*b**2', 'b', None), False, ('S_tilde', 'kappa', 'slope', 'scatter', 'mse'))
"""Derived by symrep. Do not edit."""

from symrep.numeric.runtime import TINY, sqrt

SPEC = {'parameters': {'S': 'positive', 'eta': 'real'},
 'axes': [],
 'tables': [],
 'rows': 21,
 'is_adaptive': False,
 'inputs': 3,
 'outputs': 18}


def kernel(settings, work, count):
    S_1 = settings[0]
    eta_4 = settings[1]
    t5 = 2.0 * eta_4
    t14 = S_1 * S_1
    t18 = t14 * eta_4
    t20 = 1.0 / S_1
    t21 = S_1 - TINY
    for i1 in range(count):
        t2 = work[0 + i1]
        t3 = S_1 * t2
        t6 = 1.0 / (t5 + work[32776 + i1])
        t7 = t3 * t6
        work[98328 + i1] = t7
        t8 = t6 * t6
        t9 = work[65552 + i1]
        t10 = TINY + t3
        t11 = t10 * t10
        t12 = t9 - t11
        t13 = t8 * t12
        t15 = t14 * (t2 * t2)
        work[131104 + i1] = -(t13 + (t15 * t8))
        work[163880 + i1] = t6
        work[196656 + i1] = S_1 * t6
        work[229432 + i1] = -(t3 * t8)
        work[262208 + i1] = 0.0
        work[294984 + i1] = (t8 * ((2.0 * t10) * S_1)) - ((t14 * (2.0 * t2)) * t8)
        t16 = (2.0 * t6) * t8
        work[327760 + i1] = (t16 * t12) + (t15 * t16)
        t17 = -t8
        work[360536 + i1] = t17
        work[393312 + i1] = 0.0
        work[426088 + i1] = t17
        work[458864 + i1] = 0.0
        t19 = (((t18 - (t6 * t12)) + ((0.5 * t9) * t6)) - (t15 * t6)) + ((eta_4 * t8) * t12)
        work[491640 + i1] = -t19
        work[524416 + i1] = S_1
        work[557192 + i1] = t2 * t6
        work[589968 + i1] = (t20 * t6) * t10
        work[622744 + i1] = sqrt(-(t13 + (t8 * t11)))
        t22 = t21 - t7
        work[655520 + i1] = (t22 * t22) - (t9 * t8)
