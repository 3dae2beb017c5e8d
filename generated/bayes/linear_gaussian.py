# Written by scripts/generate.py from symrep.models.bayes.energy:system(TypedLaw('Normal(h, sigma)', 'h', (('eps', 'nonnegative'), ('nu', 'positive'), ('share', 'positive'), ('sigma', 'nonnegative'), ('sigma_out', 'positive'))), TypedLaw('Normal(0, S)', None, (('S', 'positive'),)))
"""Derived by symrep. Do not edit."""

from symrep.numeric.runtime import TINY, counting_rule, inf, log, pi, sqrt, where

SPEC = {'parameters': {'S': 'positive', 'alpha': 'positive', 'sigma': 'nonnegative'},
 'axes': [],
 'tables': [],
 'rows': 6,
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
    n26 = counting_rule(work, 32776, 1.0)
    s27 = 0.0
    for i1 in range(n26):
        s27 += 1.0
    t28 = 0.5 * s27
    t29 = (0.5 * sqrt(2.0)) * (1.0 / sqrt(pi))
    t30 = t29 * (1.0 / sqrt(t19 + TINY))
    t31 = log(t30)
    t32 = where(t25, t28 - t31, -inf)
    work[16] = t32
    work[17] = t9
    t33 = 1.0 / S_4
    t34 = t33 * t33
    t35 = (-(1e-30 - (t9 * (qh_6 + t34)))) > 0.0
    t36 = 2.0 * pi
    t37 = log(t36)
    t38 = 0.5 * t37
    t39 = 0.5 + t38
    t40 = (0.5 * (1.0 / pi)) * (1.0 / sqrt(t20))
    t41 = log(t40)
    t42 = t39 - (alpha_17 * ((0.5 - t38) - t41))
    t43 = (0.5 * t9) * qh_6
    t44 = ((0.5 * qh_6) * t8) * t15
    t45 = t29 * (1.0 / sqrt(t7))
    t46 = log(t45)
    t47 = where(t35, -((((t42 + (alpha_17 * t32)) + t43) - t44) + t46), -((t39 - t44) + t46))
    work[18] = t47
    work[19] = -(((t42 + t43) - t44) + t46)
    work[20] = t22
    work[21] = t9
    work[22] = t16
    work[23] = t5
    t48 = where(t25, abs(t28) + (abs(t31) + ((1.0 / t30) * t30)), inf)
    work[24] = t48
    work[25] = t9
    t49 = 0.5 + (0.5 * (abs(t37) + ((1.0 / t36) * t36)))
    t50 = t49 + ((t49 + (abs(t41) + ((1.0 / t40) * t40))) * alpha_17)
    t51 = abs(t46) + ((1.0 / t45) * t45)
    t52 = where(t35, (((t50 + (t48 * alpha_17)) + t43) + t44) + t51, (t49 + t44) + t51)
    work[26] = t52
    work[27] = ((t50 + t43) + t44) + t51
