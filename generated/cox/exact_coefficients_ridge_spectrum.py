# Written by scripts/generate.py from symrep.models.cox.theories:_coefficient_kernel(Formula('eta*b**2', 'b', None), True, ('S_tilde', 'kappa', 'slope', 'scatter', 'mse'))
"""Derived by symrep. Do not edit."""

from symrep.numeric.runtime import TINY, sqrt

SPEC = {'parameters': {'S': 'positive', 'eta': 'real'},
 'axes': [],
 'tables': ['spectrum'],
 'rows': 21,
 'is_adaptive': False,
 'inputs': 3,
 'outputs': 18}


def kernel(settings, work, count):
    S_1 = settings[0]
    n2 = int(settings[3])
    s3 = 0.0
    for i1 in range(n2):
        t4 = settings[int(settings[2]) + n2 + i1]
        t5 = settings[int(settings[2]) + i1]
        s3 += t4 * t5
    t6 = sqrt(s3)
    t7 = S_1 * (1.0 / t6)
    eta_26 = settings[1]
    t27 = 2.0 * eta_26
    t38 = S_1 - TINY
    t40 = S_1 * S_1
    t41 = 1.0 / s3
    t42 = t40 * t41
    t46 = t40 * eta_26
    t48 = S_1 * t6
    t49 = 1.0 / S_1
    for i1 in range(count):
        t8 = work[0 + i1]
        t9 = t7 * t8
        t28 = work[32776 + i1]
        t35 = work[65552 + i1]
        s10 = s11 = s12 = s13 = s14 = s15 = s16 = s17 = s18 = s19 = s20 = s21 = s22 = 0.0
        for i2 in range(n2):
            t23 = settings[int(settings[2]) + n2 + i2]
            t24 = settings[int(settings[2]) + i2]
            t25 = t24 * t24
            t29 = 1.0 / (t27 + (t24 * t28))
            s10 += t23 * (t25 * t29)
            t30 = t29 * t29
            t31 = t24 * t30
            t32 = S_1 * t24
            t33 = t32 * t8
            t34 = TINY + t33
            t36 = (t34 * t34) - (t24 * t35)
            s11 += t23 * (t31 * t36)
            s12 += t23 * (t24 * t29)
            t37 = t30 * t24
            s13 += t23 * (t25 * t37)
            s14 += t23 * (t31 * ((2.0 * t34) * t32))
            s15 += t23 * ((t24 * ((2.0 * t29) * t37)) * t36)
            s16 += t23 * (t31 * t24)
            s17 += t23 * (t24 * t37)
            s18 += t23 * (t30 * t36)
            s19 += t23 * (t29 * t36)
            s20 += t23 * (t29 * t34)
            t39 = t38 - (t33 * t29)
            s21 += t23 * (t39 * t39)
            s22 += t23 * t31
        work[98328 + i1] = t9 * s10
        t43 = t8 * t8
        t44 = t42 * t43
        t45 = s10 * s10
        work[131104 + i1] = s11 - (t44 * t45)
        work[163880 + i1] = s12
        work[196656 + i1] = t7 * s10
        work[229432 + i1] = -(t9 * s13)
        work[262208 + i1] = 0.0
        work[294984 + i1] = s14 - ((t42 * (2.0 * t8)) * t45)
        work[327760 + i1] = -(s15 - (t44 * ((2.0 * s10) * s13)))
        work[360536 + i1] = -s16
        work[393312 + i1] = 0.0
        work[426088 + i1] = -s17
        work[458864 + i1] = 0.0
        t47 = ((t46 + ((0.5 * t35) * s12)) - (eta_26 * s18)) - ((t40 * t43) * s10)
        work[491640 + i1] = -(t47 + s19)
        work[524416 + i1] = t48
        work[557192 + i1] = (t41 * t8) * s10
        work[589968 + i1] = t49 * s20
        work[622744 + i1] = sqrt(-((s20 * s20) - s18))
        work[655520 + i1] = s21 - (t35 * s22)
