# Written by scripts/generate.py from symrep.models.cox.integrands:coefficient_system(Formula('eta*b**2', 'b', None), False)
"""Derived by symrep. Do not edit."""

from symrep.numeric.runtime import TINY, sqrt

SPEC = {'parameters': {'S': 'positive', 'eta': 'real', 'zeta': 'positive'},
 'axes': [],
 'tables': [],
 'rows': 1,
 'is_adaptive': False,
 'unknowns': {'m': 'positive',
              'g': 'positive',
              'f': 'negative',
              'w': 'positive',
              'u2': 'positive',
              'v': 'positive'},
 'explicit': [True, True, True],
 'results': ['S_tilde', 'kappa', 'slope', 'scatter', 'mse', 'energy of the coefficients',
             'free_energy'],
 'order': ['m', 'g', 'f', 'w', 'v', 'u2', 'S_tilde', 'kappa', 'slope', 'scatter', 'mse',
           'energy of the coefficients', 'free_energy'],
 'is_trusted': True,
 'easy': {}}


def kernel(settings, work, count):
    if count == 0:
        work[0] = 1.0
        work[1] = 1.0
        work[2] = -1.0
        return
    if count == 2:
        work[32775] = 0.0
        work[32774] = 0.0
        return
    S_1 = settings[0]
    m_2 = work[0]
    t3 = S_1 * m_2
    g_4 = work[1]
    eta_5 = settings[1]
    t6 = 2.0 * eta_5
    t7 = 1.0 / (g_4 + t6)
    t8 = t3 * t7
    work[3] = t8
    work[4] = t7
    t9 = (t8 - t8) - TINY
    f_10 = work[2]
    t11 = t7 * t7
    t12 = f_10 * t11
    t13 = sqrt((t9 * t9) - t12)
    work[5] = t13
    t14 = 1.0 / S_1
    t15 = t8 * t14
    work[6] = (1.0 - t15) + ((g_4 * t8) * t14)
    work[7] = 1.0
    work[8] = -1.0
    work[9] = t8
    work[10] = t7
    work[11] = t13
    work[13] = t15
    work[15] = -(t14 - (g_4 * t14))
    t16 = S_1 * t7
    work[30] = t16
    t17 = t3 * t11
    work[31] = -t17
    work[37] = -t11
    t18 = 0.5 * (1.0 / (t13 + 1e-160))
    t19 = 2.0 * t9
    work[42] = -(t18 * (t19 * t16))
    work[43] = t18 * ((t19 * t17) + (f_10 * ((2.0 * t7) * t11)))
    work[44] = -(t18 * t11)
    work[45] = t18 * t19
    work[48] = S_1
    work[49] = t15
    t20 = t3 + TINY
    work[50] = (t14 * t7) * t20
    work[51] = t13
    t21 = (S_1 - t8) - TINY
    work[52] = (t21 * t21) - t12
    zeta_22 = settings[2]
    t23 = (S_1 * S_1) * eta_5
    t24 = t20 * t20
    t25 = f_10 - t24
    t26 = 0.5 * g_4
    t27 = t13 * t13
    t28 = t8 * t8
    t29 = 0.5 * t7
    t30 = (((t23 - (t7 * t25)) + (t26 * (t27 + t28))) + (t29 * f_10)) - (t3 * t8)
    t31 = t26 * t11
    t32 = zeta_22 * ((t30 + ((t11 * t25) * eta_5)) + (t31 * t25))
    work[53] = -t32
    t33 = zeta_22 * (((t29 - (0.5 * t27)) - (0.5 * t28)) + (S_1 * t8))
    work[54] = -(t33 + t32)
    t34 = t11 * (g_4 + abs(t6))
    t35 = t34 * t3
    t36 = t35 * t14
    work[55] = (1.0 + t36) + ((t35 * g_4) * t14)
    work[56] = 1.0
    work[57] = 1.0
    work[58] = t35
    work[59] = t34
    t37 = ((t35 + t35) + TINY) * abs(t9)
    t38 = abs(t7)
    t39 = t34 * t38
    t40 = t39 + t39
    t41 = abs(f_10)
    t42 = t40 * t41
    t43 = t18 * ((t37 + t37) + t42)
    work[60] = t43
    work[61] = S_1
    work[62] = t36
    work[63] = (t34 * t14) * t20
    work[64] = t43
    t44 = ((S_1 + t35) + TINY) * abs(t21)
    work[65] = (t44 + t44) + t42
    t45 = abs(t25)
    t46 = t41 + t24
    t47 = t43 * t13
    t48 = t47 + t47
    t49 = t35 * t8
    t50 = t49 + t49
    t51 = (abs(t23) + ((t34 * t45) + (t46 * t38))) + ((t48 + t50) * t26)
    t52 = 0.5 * t34
    t53 = ((t51 + (t52 * t41)) + (t35 * t3)) + (((t40 * t45) + (t46 * t11)) * abs(eta_5))
    t54 = (t53 + (((t40 * t26) * t45) + (t46 * t31))) * zeta_22
    work[66] = t54
    t55 = (((t52 + (0.5 * t48)) + (0.5 * t50)) + (t35 * S_1)) * zeta_22
    work[67] = t55 + t54
