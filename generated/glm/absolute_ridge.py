# Written by scripts/generate.py from symrep.models.glm.model:GLM.system(Formula('Abs(y - u)', 'u', 'y'), Formula('lam*b**2/2', 'b', None), Teacher(law=TypedLaw('Normal(h, sigma)', 'h', (('eps', 'nonnegative'), ('nu', 'positive'), ('share', 'positive'), ('sigma', 'nonnegative'), ('sigma_out', 'positive'))), has_intercept=False, is_clustered=False), Population(prior=TypedLaw('Mixture([Normal(0, S/sqrt(sparsity)), 0], [sparsity, 1 - sparsity])', None, (('S', 'positive'), ('sparsity', 'positive'))), is_correlated=False, activation=None, group=1), ())
"""Derived by symrep. Do not edit."""

from symrep.numeric.runtime import FARTHEST_KINK, TINY, confined, inf, inside, nan, pi, split_gaussian_rule, sqrt, where

SPEC = {'parameters': {'S': 'positive', 'alpha': 'positive', 'lam': 'real', 'sigma': 'nonnegative'},
 'axes': ['e'],
 'tables': [],
 'rows': 6,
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
    sigma_19 = settings[3]
    t20 = sigma_19 - TINY
    t21 = 1.0 / S_4
    t22 = S_4 - (t10 * t21)
    t23 = sqrt((t20 * t20) + (t22 * t22))
    t24 = t23 + TINY
    t25 = t21 * t21
    t26 = sqrt((t17 + (t24 * t24)) - (t25 * (t10 * t10)))
    t27 = 1.0 / t26
    t28 = t9 * t27
    t29 = -t28
    t30 = FARTHEST_KINK > abs(t29)
    t31 = FARTHEST_KINK > abs(t28)
    work[163880] = where(t30, t29, inf)
    work[163881] = where(t31, t28, inf)
    n32 = split_gaussian_rule(work, 32776, settings[4], 2, 0.0)
    t52 = where((2.0 * t9) > 0.0, 0.0, inf)
    t54 = 1.0 / t9
    t56 = t54 * t54
    t70 = t27 * t27
    t71 = 0.5 * (1.0 / (t26 + 1e-160))
    t72 = 0.5 * (1.0 / (t23 + 1e-160))
    t73 = ((2.0 * t24) * (t72 * ((2.0 * t22) * t21))) + (t25 * (2.0 * t10))
    t74 = t71 * t73
    t75 = t9 * (t70 * t74)
    t76 = where(t30, -t75, 0.0)
    t78 = where(t31, t75, 0.0)
    t80 = t9 * (t70 * t71)
    t81 = where(t30, t80, 0.0)
    t82 = where(t31, -t80, 0.0)
    t84 = -t27
    t85 = where(t30, t84, 0.0)
    t86 = where(t31, t27, 0.0)
    t88 = -t56
    t94 = (2.0 * t54) * t56
    t98 = 0.5 * t54
    t99 = 0.5 * t9
    s33 = s34 = s35 = s36 = s37 = s38 = s39 = s40 = s41 = s42 = s43 = 0.0
    for i1 in range(n32):
        t44 = work[65552 + i1]
        t45 = work[32776 + i1]
        t46 = t26 * t45
        t47 = where((-(t9 + t46)) > 0.0, -inf, 0.0)
        t48 = where(t47 > (-inf), t47, -inf)
        t49 = where(0.0 > (t9 - t46), inf, 0.0)
        t50 = where(inf > t49, t49, inf)
        t51 = t48 == t50
        t53 = where(t51, t48, nan) == t52
        t55 = where(t53, t54, 0.0)
        s33 += t44 * t55
        t57 = (t9 * where((-inside(0.0, t48, t50)) > 0.0, -1.0, 1.0)) - t46
        t58 = confined(-t57, t48, t50)
        t59 = where(t51, t48, t58)
        t60 = t59 - t46
        t61 = t60 * t60
        t62 = -t59
        t63 = t62 > 0.0
        t64 = where(t63, -1.0, 1.0)
        t65 = t64 * t64
        t66 = where(t53, t56 * t61, t65)
        s34 += t44 * t66
        t67 = work[131104 + i1]
        t68 = work[98328 + i1]
        t69 = where(t67 == 0.0, t68, 0.0)
        t77 = where(t67 == 1.0, t68, 0.0)
        t79 = (t69 * t76) + (t77 * t78)
        s35 += t79 * t55
        t83 = (t69 * t81) + (t77 * t82)
        s36 += t83 * t55
        t87 = (t69 * t85) + (t77 * t86)
        s37 += (t87 * t55) + (t44 * where(t53, t88, 0.0))
        t89 = 2.0 * t60
        t90 = t74 * t45
        t91 = t44 * where(t53, t56 * (t89 * (where(t51, 0.0, -t90) + t90)), 0.0)
        s38 += (t79 * t66) + t91
        t92 = t71 * t45
        t93 = t44 * where(t53, t56 * (t89 * (where(t51, 0.0, t92) - t92)), 0.0)
        s39 += (t83 * t66) + t93
        t95 = t56 * (t89 * where(t51, 0.0, -where((-t58) > 0.0, -1.0, 1.0)))
        t96 = (t87 * t66) + (t44 * where(t53, -((t94 * t61) - t95), 0.0))
        s40 += t96
        t97 = where(t63, t62, t59)
        s41 += t44 * t97
        s42 += t44 * (t55 * t55)
        s43 += t44 * where(t53, (t98 * t61) + t97, (t99 * t65) + t97)
    t100 = alpha_18 * s33
    work[6] = t100
    t101 = alpha_18 * s34
    work[7] = t101
    work[8] = t100
    work[9] = t10
    work[10] = t17
    work[11] = t9
    t102 = alpha_18 * s35
    work[15] = t102
    t103 = alpha_18 * s36
    work[16] = t103
    t104 = alpha_18 * s37
    work[17] = t104
    work[21] = alpha_18 * s38
    work[22] = alpha_18 * s39
    work[23] = alpha_18 * s40
    work[27] = t102
    work[28] = t103
    work[29] = t104
    work[30] = t5 * t9
    work[32] = -(t6 * t11)
    work[36] = t11 * ((2.0 * t14) * S_4)
    work[37] = t11
    work[38] = -(((2.0 * t9) * t11) * t16)
    work[44] = -t11
    work[48] = (t21 * t9) * t14
    t105 = sqrt(t17 - (t11 * t15))
    work[49] = t105
    t106 = (S_4 - (t13 * t9)) - TINY
    work[50] = (t106 * t106) + (qh_12 * t11)
    work[51] = s41
    t107 = (0.5 * sqrt(2.0)) * (1.0 / sqrt(pi))
    t108 = -t26
    t109 = (t107 * where(t84 > 0.0, t108, t26)) - (t107 * where(t27 > 0.0, t108, t26))
    work[52] = t109
    work[53] = (alpha_18 * t11) * s42
    t110 = alpha_18 * s43
    t111 = 0.5 * Vh_7
    t112 = (((t110 + (t10 * mh_3)) + (t99 * qh_12)) - (t9 * t16)) - (t111 * t17)
    t113 = (t112 + ((t111 * t11) * t16)) + (((0.5 * t11) * t16) * lam_8)
    work[54] = t113
    t114 = abs(t100)
    work[55] = t114
    work[56] = abs(t101)
    work[57] = t114
    t115 = abs(lam_8)
    t116 = t11 * (Vh_7 + t115)
    t117 = t116 * t6
    work[58] = t117
    t118 = t116 * abs(t9)
    t119 = t118 + t118
    t120 = t119 * t16
    work[59] = t120
    work[60] = t116
    work[61] = (t116 * t21) * t14
    work[62] = (0.5 * (1.0 / (t105 + 1e-160))) * (t120 + (t119 * t15))
    t121 = ((S_4 + (t116 * t13)) + TINY) * abs(t106)
    work[63] = (t121 + t121) + (t119 * qh_12)
    work[64] = abs(s41)
    t122 = (sigma_19 + TINY) * abs(t20)
    t123 = (S_4 + (t117 * t21)) * abs(t22)
    t124 = ((t72 * ((t122 + t122) + (t123 + t123))) + TINY) * t24
    t125 = t117 * t10
    t126 = (t71 * ((t120 + (t124 + t124)) + ((t125 + t125) * t25))) * t107
    work[65] = t126 + t126
    work[66] = (t119 * alpha_18) * abs(s42)
    t127 = ((abs(t110) + (t117 * mh_3)) + ((0.5 * t116) * qh_12)) + (t116 * t16)
    t128 = ((t127 + (t120 * t111)) + ((t119 * t111) * t16)) + (((0.5 * t119) * t16) * t115)
    work[67] = t128
