# Written by scripts/generate.py from symrep.models.cox.integrands:coefficient_system(Formula('eta*b**2', 'b', None), Population(prior=TypedLaw('Mixture([Normal(0, S/sqrt(sparsity)), 0], [sparsity, 1 - sparsity])', None, (('S', 'positive'), ('sparsity', 'positive'))), is_correlated=False, activation=None, group=1))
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
 'results': ['S_tilde', 'kappa', 'slope', 'scatter', 'mse', 'free_energy'],
 'order': ['m', 'g', 'f', 'w', 'v', 'u2', 'S_tilde', 'kappa', 'slope', 'scatter', 'mse',
           'free_energy'],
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
    work[9] = t8
    work[10] = t7
    work[11] = t13
    t14 = S_1 * t7
    work[30] = t14
    t15 = t3 * t11
    work[31] = -t15
    work[37] = -t11
    t16 = 0.5 * (1.0 / (t13 + 1e-160))
    t17 = 2.0 * t9
    work[42] = -(t16 * (t17 * t14))
    work[43] = t16 * ((t17 * t15) + (f_10 * ((2.0 * t7) * t11)))
    work[44] = -(t16 * t11)
    work[45] = t16 * t17
    work[48] = S_1
    t18 = 1.0 / S_1
    work[49] = t8 * t18
    t19 = t3 + TINY
    work[50] = (t18 * t7) * t19
    work[51] = t13
    t20 = (S_1 - t8) - TINY
    work[52] = (t20 * t20) - t12
    zeta_21 = settings[2]
    t22 = (S_1 * S_1) * eta_5
    t23 = t19 * t19
    t24 = f_10 - t23
    t25 = 0.5 * g_4
    t26 = ((t22 - (t7 * t24)) + (t25 * ((t13 * t13) + (t8 * t8)))) + ((0.5 * t7) * f_10)
    t27 = t25 * t11
    t28 = zeta_21 * (((t26 - (t3 * t8)) + ((t11 * t24) * eta_5)) + (t27 * t24))
    work[53] = -t28
    work[54] = 0.0
    work[55] = 0.0
    work[56] = 0.0
    t29 = t11 * (g_4 + abs(t6))
    t30 = t29 * t3
    work[57] = t30
    work[58] = t29
    t31 = ((t30 + t30) + TINY) * abs(t9)
    t32 = abs(t7)
    t33 = t29 * t32
    t34 = t33 + t33
    t35 = abs(f_10)
    t36 = t34 * t35
    t37 = t16 * ((t31 + t31) + t36)
    work[59] = t37
    work[60] = S_1
    work[61] = t30 * t18
    work[62] = (t29 * t18) * t19
    work[63] = t37
    t38 = ((S_1 + t30) + TINY) * abs(t20)
    work[64] = (t38 + t38) + t36
    t39 = abs(t24)
    t40 = t35 + t23
    t41 = t37 * t13
    t42 = t30 * t8
    t43 = (abs(t22) + ((t29 * t39) + (t40 * t32))) + (((t41 + t41) + (t42 + t42)) * t25)
    t44 = ((t43 + ((0.5 * t29) * t35)) + (t30 * t3)) + (((t34 * t39) + (t40 * t11)) * abs(eta_5))
    work[65] = (t44 + (((t34 * t25) * t39) + (t40 * t27))) * zeta_21
