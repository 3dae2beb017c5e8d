# Written by scripts/generate.py from symrep.models.bayes.energy:system(TypedLaw('Normal(h, sigma)', 'h', (('eps', 'nonnegative'), ('nu', 'positive'), ('share', 'positive'), ('sigma', 'nonnegative'), ('sigma_out', 'positive'))), TypedLaw('Normal(0, S)', None, (('S', 'positive'),)))
"""Derived by symrep. Do not edit."""

from symrep.numeric.runtime import TINY, inf, log, pi, sqrt, where

SPEC = {'parameters': {'S': 'positive', 'alpha': 'positive', 'sigma': 'nonnegative'},
 'axes': [],
 'tables': [],
 'rows': 1,
 'is_adaptive': False,
 'unknowns': {'qh': 'positive', 'mse': 'positive', 'q': 'positive'},
 'explicit': [True],
 'results': ['prior_variance', 'noise_entropy', 'mse_amp', 'information', 'free_energy'],
 'order': ['qh', 'mse', 'q', 'prior_variance', 'noise_entropy', 'mse_amp', 'information',
           'free_energy'],
 'is_trusted': True,
 'easy': {}}


def kernel(settings, work, count):
    if count == 0:
        S_1 = settings[0]
        t2 = 1.0 / S_1
        t3 = t2 * t2
        work[0] = t3
        return
    if count == 2:
        work[32775] = 0.0
        work[32774] = 0.0
        return
    S_4 = settings[0]
    t5 = S_4 * S_4
    qh_6 = work[0]
    t7 = 1.0 + (qh_6 * t5)
    t8 = 1.0 / t7
    t9 = t5 * t8
    work[1] = t9
    t10 = t5 * t5
    t11 = t10 * (qh_6 * qh_6)
    t12 = t8 * t8
    t13 = t11 * t12
    t14 = 1.0 / qh_6
    t15 = t5 + t14
    t16 = t13 * t15
    work[2] = t16
    alpha_17 = settings[1]
    sigma_18 = settings[2]
    t19 = sigma_18 * sigma_18
    t20 = ((t9 + t19) + (1e-60 * t5)) + TINY
    t21 = 1.0 / t20
    t22 = alpha_17 * t21
    work[3] = t22
    work[4] = t9
    work[5] = t16
    work[7] = -(alpha_17 * (t21 * t21))
    t23 = t12 * t5
    work[9] = -(t5 * t23)
    t24 = (((t10 * (2.0 * qh_6)) * t12) - (t11 * ((2.0 * t8) * t23))) * t15
    work[12] = t24 - (t13 * (t14 * t14))
    work[15] = t5
    t25 = t19 > 0.0
    t26 = (0.5 * sqrt(2.0)) * (1.0 / sqrt(pi))
    t27 = t26 * (1.0 / sqrt(t19 + TINY))
    t28 = log(t27)
    t29 = where(t25, 0.5 - t28, -inf)
    work[16] = t29
    work[17] = t9
    t30 = 1.0 / S_4
    t31 = t30 * t30
    t32 = (-(1e-30 - (t9 * (qh_6 + t31)))) > 0.0
    t33 = 2.0 * pi
    t34 = log(t33)
    t35 = 0.5 * t34
    t36 = 0.5 + t35
    t37 = (0.5 * (1.0 / pi)) * (1.0 / sqrt(t20))
    t38 = log(t37)
    t39 = t36 - (alpha_17 * ((0.5 - t35) - t38))
    t40 = (0.5 * t9) * qh_6
    t41 = ((0.5 * qh_6) * t8) * t15
    t42 = t26 * (1.0 / sqrt(t7))
    t43 = log(t42)
    t44 = where(t32, -((((t39 + (alpha_17 * t29)) + t40) - t41) + t43), -((t36 - t41) + t43))
    work[18] = t44
    work[19] = -(((t39 + t40) - t41) + t43)
    work[20] = t22
    work[21] = t9
    work[22] = t16
    work[23] = t5
    t45 = where(t25, 0.5 + (abs(t28) + ((1.0 / t27) * t27)), inf)
    work[24] = t45
    work[25] = t9
    t46 = 0.5 + (0.5 * (abs(t34) + ((1.0 / t33) * t33)))
    t47 = t46 + ((t46 + (abs(t38) + ((1.0 / t37) * t37))) * alpha_17)
    t48 = abs(t43) + ((1.0 / t42) * t42)
    t49 = where(t32, (((t47 + (t45 * alpha_17)) + t40) + t41) + t48, (t46 + t41) + t48)
    work[26] = t49
    work[27] = ((t47 + t40) + t41) + t48
