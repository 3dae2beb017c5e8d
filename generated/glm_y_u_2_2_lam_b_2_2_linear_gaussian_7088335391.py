# Written by scripts/generate.py for 'glm (y - u)**2/2; lam*b**2/2; linear gaussian'
"""Derived by symrep. Do not edit."""

from symrep.numeric.runtime import TINY, sqrt

SPEC = {'parameters': {'S': 'positive', 'alpha': 'positive', 'lam': 'real', 'sigma': 'nonnegative'},
 'axes': [],
 'tables': [],
 'rows': 1,
 'unknowns': {'mh': 'positive',
              'qh': 'positive',
              'Vh': 'positive',
              'm': 'positive',
              'q': 'positive',
              'V': 'positive'},
 'explicit': [True, True, True],
 'results': ['slope', 'scatter', 'mse', 'train_loss', 'test_loss', 'stability', 'free_energy'],
 'order': ['m', 'q', 'V', 'mh', 'qh', 'Vh', 'slope', 'scatter', 'mse', 'train_loss', 'test_loss',
           'stability', 'free_energy'],
 'easy': {'alpha': 30.0, 'S': 1.0, 'lam': 1.0, 'sigma': 1.0, 'h0': 0.0}}


def kernel(settings, work, count):
    if count == 0:
        alpha_1 = settings[1]
        t2 = (1.0 / 3.0) * alpha_1
        work[0] = t2
        work[1] = 0.2 * alpha_1
        work[2] = t2
        return
    if count == 2:
        work[32775] = 0.0
        return
    mh_3 = work[0]
    S_4 = settings[0]
    t5 = S_4 * S_4
    t6 = mh_3 * t5
    Vh_7 = work[2]
    lam_8 = settings[2]
    t9 = 1.0 / (Vh_7 + lam_8)
    t10 = t6 * t9
    work[3] = t10
    t11 = t9 * t9
    qh_12 = work[1]
    t13 = S_4 * mh_3
    t14 = t13 + TINY
    t15 = t14 * t14
    t16 = qh_12 + t15
    t17 = t11 * t16
    work[4] = t17
    work[5] = t9
    alpha_18 = settings[1]
    t19 = 1.0 / (1.0 + t9)
    t20 = alpha_18 * t19
    work[6] = t20
    t21 = t19 * t19
    t22 = alpha_18 * t21
    t23 = settings[3] - TINY
    t24 = 1.0 / S_4
    t25 = S_4 - (t10 * t24)
    t26 = sqrt((t23 * t23) + (t25 * t25))
    t27 = t26 + TINY
    t28 = t27 * t27
    t29 = t24 * t24
    t30 = t10 * t10
    t31 = (t17 + t28) - (t29 * t30)
    work[7] = t22 * t31
    work[8] = t20
    work[9] = t10
    work[10] = t17
    work[11] = t9
    t32 = -t22
    work[17] = t32
    t33 = (2.0 * t27) * ((0.5 * (1.0 / (t26 + 1e-160))) * ((2.0 * t25) * t24))
    work[21] = -(t22 * (t33 + (t29 * (2.0 * t10))))
    work[22] = t22
    work[23] = -((alpha_18 * ((2.0 * t19) * t21)) * t31)
    work[29] = t32
    work[30] = t5 * t9
    work[32] = -(t6 * t11)
    work[36] = t11 * ((2.0 * t14) * S_4)
    work[37] = t11
    work[38] = -(((2.0 * t9) * t11) * t16)
    work[44] = -t11
    work[48] = (t24 * t9) * t14
    work[49] = sqrt(t17 - (t11 * t15))
    t34 = (S_4 - (t13 * t9)) - TINY
    work[50] = (t34 * t34) + (qh_12 * t11)
    t35 = (0.5 * t21) * t31
    work[51] = t35
    work[52] = ((0.5 * t17) + (0.5 * t28)) - ((0.5 * t29) * t30)
    work[53] = t22 * t11
    t36 = 0.5 * t9
    t37 = ((alpha_18 * (t35 + ((t36 * t21) * t31))) + (t10 * mh_3)) + (t36 * qh_12)
    t38 = 0.5 * Vh_7
    t39 = (((t37 - (t9 * t16)) - (t38 * t17)) + ((t38 * t11) * t16)) + (((0.5 * t11) * t16) * lam_8)
    work[54] = t39
