# Written by scripts/generate.py from symrep.models.cox.integrands:coefficient_system(Formula('eta*b**2', 'b', None), Population(prior=TypedLaw('Mixture([Normal(0, S/sqrt(sparsity)), 0], [sparsity, 1 - sparsity])', None, (('S', 'positive'), ('sparsity', 'positive'))), is_correlated=True, activation=None, group=1))
"""Derived by symrep. Do not edit."""

from symrep.numeric.runtime import TINY, sqrt

SPEC = {'parameters': {'S': 'positive', 'eta': 'real', 'zeta': 'positive'},
 'axes': [],
 'tables': ['spectrum'],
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
    n4 = int(settings[4])
    eta_20 = settings[1]
    t21 = 2.0 * eta_20
    g_22 = work[1]
    t29 = S_1 - TINY
    f_32 = work[2]
    s5 = s6 = s7 = s8 = s9 = s10 = s11 = s12 = s13 = s14 = s15 = s16 = 0.0
    for i1 in range(n4):
        t17 = settings[int(settings[3]) + n4 + i1]
        t18 = settings[int(settings[3]) + i1]
        s5 += t17 * t18
        t19 = t18 * t18
        t23 = 1.0 / (t21 + (g_22 * t18))
        s6 += t17 * (t19 * t23)
        s7 += t17 * (t18 * t23)
        t24 = t23 * t23
        t25 = t24 * t18
        s8 += t17 * (t19 * t25)
        s9 += t17 * (t18 * t25)
        t26 = t18 * t24
        s10 += t17 * (t18 * t26)
        t27 = t3 * t18
        t28 = TINY + t27
        s11 += t17 * (t23 * t28)
        s12 += t17 * t26
        t30 = t27 * t23
        t31 = t29 - t30
        s13 += t17 * (t31 * t31)
        t33 = f_32 * t18
        t34 = (t28 * t28) - t33
        s14 += t17 * (t24 * t34)
        s15 += t17 * (t26 * t34)
        s16 += t17 * (t23 * t34)
    t35 = sqrt(s5)
    t36 = 1.0 / t35
    t37 = t3 * t36
    t38 = t37 * s6
    work[3] = t38
    work[4] = s7
    n46 = int(settings[4])
    s47 = s48 = 0.0
    for i1 in range(n46):
        t49 = settings[int(settings[3]) + n46 + i1]
        t50 = settings[int(settings[3]) + i1]
        s47 += t49 * t50
        s48 += t49 * ((1.0 / (t21 + (g_22 * t50))) * (TINY + (t3 * t50)))
    t51 = 1.0 / sqrt(s47)
    t52 = (t38 * t51) - TINY
    t62 = s48 - TINY
    s39 = s40 = s41 = s42 = s43 = 0.0
    for i1 in range(n4):
        t44 = settings[int(settings[3]) + n4 + i1]
        t45 = settings[int(settings[3]) + i1]
        t53 = t3 * t45
        t54 = 1.0 / (t21 + (g_22 * t45))
        t55 = t53 * t54
        t56 = t52 - t55
        t57 = f_32 * t45
        t58 = t54 * t54
        s39 += t44 * (t45 * ((t56 * t56) - (t57 * t58)))
        t59 = 2.0 * t56
        s40 += t44 * (t45 * (t59 * ((S_1 * t45) * t54)))
        t60 = t58 * t45
        t61 = t44 * (t45 * ((t59 * (t53 * t60)) + (t57 * ((2.0 * t54) * t60))))
        s41 += t61
        s42 += t44 * (t45 * (t59 * t51))
        t63 = t62 - t55
        s43 += t44 * (t63 * t63)
    t64 = sqrt(s39)
    work[5] = t64
    work[9] = t38
    work[10] = s7
    work[11] = t64
    work[30] = (S_1 * t36) * s6
    work[31] = -(t37 * s8)
    work[37] = -s9
    t65 = 0.5 * (1.0 / (t64 + 1e-160))
    work[42] = -(t65 * s40)
    work[43] = t65 * s41
    work[44] = -(t65 * s10)
    work[45] = t65 * s42
    t66 = S_1 * t35
    work[48] = t66
    t67 = 1.0 / S_1
    t68 = (t38 * t67) * t36
    work[49] = t68
    t69 = t67 * s11
    work[50] = t69
    t70 = f_32 * s12
    t71 = sqrt(s43 - t70)
    work[51] = t71
    work[52] = s13 - t70
    zeta_72 = settings[2]
    t73 = (S_1 * S_1) * eta_20
    t74 = 0.5 * g_22
    t75 = t74 * ((t64 * t64) + (t38 * t38))
    t76 = (0.5 * s7) * f_32
    t77 = s14 * eta_20
    t78 = t74 * s15
    t79 = (t3 * t38) * t35
    t80 = zeta_72 * ((((((t73 + t75) + t76) - t77) - t78) - t79) + s16)
    work[53] = -t80
    work[54] = 0.0
    work[55] = 0.0
    work[56] = 0.0
    work[57] = abs(t38)
    work[58] = abs(s7)
    work[59] = t64
    work[60] = t66
    work[61] = t68
    work[62] = abs(t69)
    t81 = abs(t70)
    work[63] = (0.5 * (1.0 / (t71 + 1e-160))) * (abs(s43) + t81)
    work[64] = abs(s13) + t81
    t82 = ((((abs(t73) + t75) + abs(t76)) + abs(t77)) + abs(t78)) + t79
    work[65] = (t82 + abs(s16)) * zeta_72
