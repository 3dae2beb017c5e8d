# Written by scripts/generate.py for 'glm Abs(y - u); lam*b**2/2; linear gaussian'
"""Derived by symrep. Do not edit."""

from symrep.numeric.runtime import FARTHEST_KINK, TINY, inf, inside, nan, pi, split_gaussian_rule, sqrt, where

SPEC = {'parameters': {'S': 'positive', 'alpha': 'positive', 'lam': 'real', 'sigma': 'nonnegative'},
 'axes': ['e'],
 'tables': [],
 'rows': 6,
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
    t19 = settings[3] - TINY
    t20 = 1.0 / S_4
    t21 = S_4 - (t10 * t20)
    t22 = sqrt((t19 * t19) + (t21 * t21))
    t23 = t22 + TINY
    t24 = t20 * t20
    t25 = sqrt((t17 + (t23 * t23)) - (t24 * (t10 * t10)))
    t26 = 1.0 / t25
    t27 = t9 * t26
    t28 = -t27
    t29 = FARTHEST_KINK > abs(t28)
    t30 = FARTHEST_KINK > abs(t27)
    work[163880] = where(t29, t28, inf)
    work[163881] = where(t30, t27, inf)
    n31 = split_gaussian_rule(work, 32776, settings[4], 2, 0.0)
    t51 = where((2.0 * t9) > 0.0, 0.0, inf)
    t53 = 1.0 / t9
    t55 = t53 * t53
    t69 = t26 * t26
    t70 = 0.5 * (1.0 / (t25 + 1e-160))
    t71 = (2.0 * t23) * ((0.5 * (1.0 / (t22 + 1e-160))) * ((2.0 * t21) * t20))
    t72 = t70 * (t71 + (t24 * (2.0 * t10)))
    t73 = t9 * (t69 * t72)
    t74 = where(t29, -t73, 0.0)
    t76 = where(t30, t73, 0.0)
    t78 = t9 * (t69 * t70)
    t79 = where(t29, t78, 0.0)
    t80 = where(t30, -t78, 0.0)
    t82 = -t26
    t83 = where(t29, t82, 0.0)
    t84 = where(t30, t26, 0.0)
    t86 = -t55
    t92 = (2.0 * t53) * t55
    t96 = 0.5 * t53
    t97 = 0.5 * t9
    s32 = s33 = s34 = s35 = s36 = s37 = s38 = s39 = s40 = s41 = s42 = 0.0
    for i1 in range(n31):
        t43 = work[65552 + i1]
        t44 = work[32776 + i1]
        t45 = t25 * t44
        t46 = where((-(t9 + t45)) > 0.0, -inf, 0.0)
        t47 = where(t46 > (-inf), t46, -inf)
        t48 = where(0.0 > (t9 - t45), inf, 0.0)
        t49 = where(inf > t48, t48, inf)
        t50 = t47 == t49
        t52 = where(t50, t47, nan) == t51
        t54 = where(t52, t53, 0.0)
        s32 += t43 * t54
        t56 = (t9 * where((-inside(0.0, t47, t49)) > 0.0, -1.0, 1.0)) - t45
        t57 = -t56
        t58 = where(t50, t47, t57)
        t59 = t58 - t45
        t60 = t59 * t59
        t61 = -t58
        t62 = t61 > 0.0
        t63 = where(t62, -1.0, 1.0)
        t64 = t63 * t63
        t65 = where(t52, t55 * t60, t64)
        s33 += t43 * t65
        t66 = work[131104 + i1]
        t67 = work[98328 + i1]
        t68 = where(t66 == 0.0, t67, 0.0)
        t75 = where(t66 == 1.0, t67, 0.0)
        t77 = (t68 * t74) + (t75 * t76)
        s34 += t77 * t54
        t81 = (t68 * t79) + (t75 * t80)
        s35 += t81 * t54
        t85 = (t68 * t83) + (t75 * t84)
        s36 += (t85 * t54) + (t43 * where(t52, t86, 0.0))
        t87 = 2.0 * t59
        t88 = t72 * t44
        t89 = t43 * where(t52, t55 * (t87 * (where(t50, 0.0, -t88) + t88)), 0.0)
        s37 += (t77 * t65) + t89
        t90 = t70 * t44
        t91 = t43 * where(t52, t55 * (t87 * (where(t50, 0.0, t90) - t90)), 0.0)
        s38 += (t81 * t65) + t91
        t93 = t55 * (t87 * where(t50, 0.0, -where((-t57) > 0.0, -1.0, 1.0)))
        t94 = (t85 * t65) + (t43 * where(t52, -((t92 * t60) - t93), 0.0))
        s39 += t94
        t95 = where(t62, t61, t58)
        s40 += t43 * t95
        s41 += t43 * (t54 * t54)
        s42 += t43 * where(t52, (t96 * t60) + t95, (t97 * t64) + t95)
    t98 = alpha_18 * s32
    work[6] = t98
    work[7] = alpha_18 * s33
    work[8] = t98
    work[9] = t10
    work[10] = t17
    work[11] = t9
    t99 = alpha_18 * s34
    work[15] = t99
    t100 = alpha_18 * s35
    work[16] = t100
    t101 = alpha_18 * s36
    work[17] = t101
    work[21] = alpha_18 * s37
    work[22] = alpha_18 * s38
    work[23] = alpha_18 * s39
    work[27] = t99
    work[28] = t100
    work[29] = t101
    work[30] = t5 * t9
    work[32] = -(t6 * t11)
    work[36] = t11 * ((2.0 * t14) * S_4)
    work[37] = t11
    work[38] = -(((2.0 * t9) * t11) * t16)
    work[44] = -t11
    work[48] = (t20 * t9) * t14
    work[49] = sqrt(t17 - (t11 * t15))
    t102 = (S_4 - (t13 * t9)) - TINY
    work[50] = (t102 * t102) + (qh_12 * t11)
    work[51] = s40
    t103 = (0.5 * sqrt(2.0)) * (1.0 / sqrt(pi))
    t104 = -t25
    t105 = (t103 * where(t82 > 0.0, t104, t25)) - (t103 * where(t26 > 0.0, t104, t25))
    work[52] = t105
    work[53] = (alpha_18 * t11) * s41
    t106 = (((alpha_18 * s42) + (t10 * mh_3)) + (t97 * qh_12)) - (t9 * t16)
    t107 = 0.5 * Vh_7
    t108 = ((t106 - (t107 * t17)) + ((t107 * t11) * t16)) + (((0.5 * t11) * t16) * lam_8)
    work[54] = t108
