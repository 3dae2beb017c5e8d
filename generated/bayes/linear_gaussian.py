# Written by scripts/generate.py from symrep.models.bayes.energy:system(TypedLaw('Normal(h, sigma)', 'h', (('eps', 'nonnegative'), ('nu', 'positive'), ('share', 'positive'), ('sigma', 'nonnegative'), ('sigma_out', 'positive'))), TypedLaw('Normal(0, S)', None, (('S', 'positive'),)), False, False)
"""Derived by symrep. Do not edit."""

from symrep.numeric.runtime import TINY, inf, log, pi, sqrt, where

SPEC = {'parameters': {'S': 'positive', 'alpha': 'positive', 'sigma': 'nonnegative'},
 'axes': [],
 'tables': [],
 'rows': 1,
 'is_adaptive': False,
 'unknowns': {'qh': 'positive', 'mse': 'positive', 'q': 'positive'},
 'explicit': [True],
 'results': ['prior_variance', 'is_noiseless', 'mse_amp', 'information', 'free_energy'],
 'order': ['qh', 'mse', 'q', 'prior_variance', 'is_noiseless', 'mse_amp', 'information',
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
    t20 = 1e-84 * t5
    t21 = ((t9 + t19) + t20) + TINY
    t22 = 1.0 / t21
    t23 = alpha_17 * t22
    work[3] = t23
    work[4] = t9
    work[5] = t16
    work[7] = -(alpha_17 * (t22 * t22))
    t24 = t12 * t5
    work[9] = -(t5 * t24)
    t25 = (((t10 * (2.0 * qh_6)) * t12) - (t11 * ((2.0 * t8) * t24))) * t15
    work[12] = t25 - (t13 * (t14 * t14))
    work[15] = t5
    t26 = t19 > 0.0
    t27 = (0.5 * sqrt(2.0)) * (1.0 / sqrt(pi))
    t28 = t27 * (1.0 / sqrt(t19 + TINY))
    t29 = log(t28)
    t30 = where(t26, 0.5 - t29, -inf)
    t31 = where((-(1e+120 + t30)) > 0.0, 1.0, 0.0)
    work[16] = t31
    work[17] = t9
    t32 = 1.0 / S_4
    t33 = t32 * t32
    t34 = (-(1e-42 - (t9 * (qh_6 + t33)))) > 0.0
    t35 = 2.0 * pi
    t36 = log(t35)
    t37 = 0.5 * t36
    t38 = 0.5 + t37
    t39 = (0.5 * (1.0 / pi)) * (1.0 / sqrt(t21))
    t40 = log(t39)
    t41 = t38 - (alpha_17 * ((0.5 - t37) - t40))
    t42 = 0.5 * qh_6
    t43 = t42 * (t9 + t20)
    t44 = (t42 * t8) * t15
    t45 = t27 * (1.0 / sqrt(t7))
    t46 = log(t45)
    t47 = (((t41 + (alpha_17 * t30)) + t43) - t44) + t46
    t48 = -t47
    work[18] = where(t34, where(t48 > 0.0, t48, t47), -((t38 - t44) + t46))
    work[19] = -(((t41 + t43) - t44) + t46)
    work[20] = t23
    work[21] = t9
    work[22] = t16
    work[23] = t5
    work[24] = abs(t31)
    work[25] = t9
    t49 = 0.5 + (0.5 * (abs(t36) + ((1.0 / t35) * t35)))
    t50 = t49 + ((t49 + (abs(t40) + ((1.0 / t39) * t39))) * alpha_17)
    t51 = where(t26, 0.5 + (abs(t29) + ((1.0 / t28) * t28)), inf) * alpha_17
    t52 = abs(t46) + ((1.0 / t45) * t45)
    t53 = where(t34, (((t50 + t51) + t43) + t44) + t52, (t49 + t44) + t52)
    work[26] = t53
    work[27] = ((t50 + t43) + t44) + t52
