# Written by scripts/generate.py from symrep.models.glm.model:GLM.system(Formula('(y - u)**2/2', 'u', 'y'), Formula('lam*b**2/2', 'b', None), Teacher(law=TypedLaw('Normal(h, sigma)', 'h', (('eps', 'nonnegative'), ('nu', 'positive'), ('share', 'positive'), ('sigma', 'nonnegative'), ('sigma_out', 'positive'))), has_intercept=False, is_clustered=False), Population(prior=TypedLaw('Mixture([Normal(0, S/sqrt(sparsity)), 0], [sparsity, 1 - sparsity])', None, (('S', 'positive'), ('sparsity', 'positive'))), is_correlated=False, activation=None, group=1), ())
"""Derived by symrep. Do not edit."""

from symrep.numeric.runtime import TINY, sqrt

SPEC = {'parameters': {'S': 'positive', 'alpha': 'positive', 'lam': 'real', 'sigma': 'nonnegative'},
 'axes': [],
 'tables': [],
 'rows': 1,
 'is_adaptive': False,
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
 'is_trusted': True,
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
        work[32774] = 0.0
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
    sigma_23 = settings[3]
    t24 = sigma_23 - TINY
    t25 = 1.0 / S_4
    t26 = S_4 - (t10 * t25)
    t27 = sqrt((t24 * t24) + (t26 * t26))
    t28 = t27 + TINY
    t29 = t28 * t28
    t30 = t25 * t25
    t31 = t10 * t10
    t32 = (t17 + t29) - (t30 * t31)
    work[7] = t22 * t32
    work[8] = t20
    work[9] = t10
    work[10] = t17
    work[11] = t9
    t33 = -t22
    work[17] = t33
    t34 = 0.5 * (1.0 / (t27 + 1e-160))
    t35 = ((2.0 * t28) * (t34 * ((2.0 * t26) * t25))) + (t30 * (2.0 * t10))
    work[21] = -(t22 * t35)
    work[22] = t22
    work[23] = -((alpha_18 * ((2.0 * t19) * t21)) * t32)
    work[29] = t33
    work[30] = t5 * t9
    work[32] = -(t6 * t11)
    work[36] = t11 * ((2.0 * t14) * S_4)
    work[37] = t11
    work[38] = -(((2.0 * t9) * t11) * t16)
    work[44] = -t11
    work[48] = (t25 * t9) * t14
    t36 = sqrt(t17 - (t11 * t15))
    work[49] = t36
    t37 = (S_4 - (t13 * t9)) - TINY
    work[50] = (t37 * t37) + (qh_12 * t11)
    t38 = 0.5 * t21
    t39 = t38 * t32
    work[51] = t39
    t40 = 0.5 * t30
    work[52] = ((0.5 * t17) + (0.5 * t29)) - (t40 * t31)
    work[53] = t22 * t11
    t41 = 0.5 * t9
    t42 = t41 * t21
    t43 = ((alpha_18 * (t39 + (t42 * t32))) + (t10 * mh_3)) + (t41 * qh_12)
    t44 = 0.5 * Vh_7
    t45 = (((t43 - (t9 * t16)) - (t44 * t17)) + ((t44 * t11) * t16)) + (((0.5 * t11) * t16) * lam_8)
    work[54] = t45
    t46 = abs(lam_8)
    t47 = t11 * (Vh_7 + t46)
    t48 = t21 * (1.0 + t47)
    t49 = t48 * alpha_18
    work[55] = t49
    t50 = t48 * t19
    t51 = t50 + t50
    t52 = t51 * alpha_18
    t53 = abs(t32)
    t54 = t47 * abs(t9)
    t55 = t54 + t54
    t56 = t55 * t16
    t57 = (sigma_23 + TINY) * abs(t24)
    t58 = t47 * t6
    t59 = (S_4 + (t58 * t25)) * abs(t26)
    t60 = ((t34 * ((t57 + t57) + (t59 + t59))) + TINY) * t28
    t61 = t60 + t60
    t62 = t58 * t10
    t63 = t62 + t62
    t64 = (t56 + t61) + (t63 * t30)
    work[56] = (t52 * t53) + (t64 * t22)
    work[57] = t49
    work[58] = t58
    work[59] = t56
    work[60] = t47
    work[61] = (t47 * t25) * t14
    work[62] = (0.5 * (1.0 / (t36 + 1e-160))) * (t56 + (t55 * t15))
    t65 = ((S_4 + (t47 * t13)) + TINY) * abs(t37)
    work[63] = (t65 + t65) + (t55 * qh_12)
    t66 = ((0.5 * t51) * t53) + (t64 * t38)
    work[64] = t66
    work[65] = ((0.5 * t56) + (0.5 * t61)) + (t63 * t40)
    work[66] = (t52 * t11) + (t55 * t22)
    t67 = 0.5 * t47
    t68 = (t66 + ((((t67 * t21) + (t51 * t41)) * t53) + (t64 * t42))) * alpha_18
    t69 = (((t68 + (t58 * mh_3)) + (t67 * qh_12)) + (t47 * t16)) + (t56 * t44)
    work[67] = (t69 + ((t55 * t44) * t16)) + (((0.5 * t55) * t16) * t46)
