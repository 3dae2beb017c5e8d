# Written by scripts/generate.py from symrep.models.glm.model:GLM.system(Formula('Max(level*(y - u), (level - 1)*(y - u))', 'u', 'y'), Formula('lam*b**2/2', 'b', None), Teacher(law=TypedLaw('Normal(h, sigma)', 'h', (('eps', 'nonnegative'), ('nu', 'positive'), ('share', 'positive'), ('sigma', 'nonnegative'), ('sigma_out', 'positive'))), has_intercept=False, is_clustered=False), Population(prior=TypedLaw('Mixture([Normal(0, S/sqrt(sparsity)), 0], [sparsity, 1 - sparsity])', None, (('S', 'positive'), ('sparsity', 'positive'))), is_correlated=False, activation=None, group=1), ())
"""Derived by symrep. Do not edit."""

from symrep.numeric.runtime import FARTHEST_KINK, TINY, confined, inf, inside, nan, pi, split_gaussian_rule, sqrt, where

SPEC = {'parameters': {'S': 'positive',
                'alpha': 'positive',
                'lam': 'real',
                'level': 'real',
                'sigma': 'nonnegative'},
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
    sigma_19 = settings[4]
    t20 = sigma_19 - TINY
    t21 = 1.0 / S_4
    t22 = S_4 - (t10 * t21)
    t23 = sqrt((t20 * t20) + (t22 * t22))
    t24 = t23 + TINY
    t25 = t21 * t21
    t26 = t25 * (t10 * t10)
    t27 = sqrt((t17 + (t24 * t24)) - t26)
    t28 = 1.0 / t27
    t29 = t9 * t28
    level_30 = settings[3]
    t31 = -(t29 * level_30)
    t32 = FARTHEST_KINK > abs(t31)
    t33 = 1.0 - level_30
    t34 = t29 * t33
    t35 = FARTHEST_KINK > abs(t34)
    work[163880] = where(t32, t31, inf)
    work[163881] = where(t35, t34, inf)
    n36 = split_gaussian_rule(work, 32776, settings[5], 2, 0.0)
    t49 = t9 * level_30
    t54 = t9 * t33
    t58 = where(t9 > 0.0, 0.0, inf)
    t60 = 1.0 / t9
    t62 = t60 * t60
    t63 = -level_30
    t78 = t28 * t28
    t79 = 0.5 * (1.0 / (t27 + 1e-160))
    t80 = (2.0 * t24) * ((0.5 * (1.0 / (t23 + 1e-160))) * ((2.0 * t22) * t21))
    t81 = t79 * (t80 + (t25 * (2.0 * t10)))
    t82 = t9 * (t78 * t81)
    t83 = where(t32, -(t82 * level_30), 0.0)
    t85 = where(t35, t82 * t33, 0.0)
    t87 = t9 * (t78 * t79)
    t88 = where(t32, t87 * level_30, 0.0)
    t89 = where(t35, -(t87 * t33), 0.0)
    t91 = where(t32, -(t28 * level_30), 0.0)
    t92 = where(t35, t28 * t33, 0.0)
    t94 = -t62
    t100 = (2.0 * t60) * t62
    t104 = 0.5 * t60
    t105 = 0.5 * t9
    s37 = s38 = s39 = s40 = s41 = s42 = s43 = s44 = s45 = s46 = s47 = 0.0
    for i1 in range(n36):
        t48 = work[65552 + i1]
        t50 = work[32776 + i1]
        t51 = t27 * t50
        t52 = where((-(t49 + t51)) > 0.0, -inf, 0.0)
        t53 = where(t52 > (-inf), t52, -inf)
        t55 = where(0.0 > (t54 - t51), inf, 0.0)
        t56 = where(inf > t55, t55, inf)
        t57 = t53 == t56
        t59 = where(t57, t53, nan) == t58
        t61 = where(t59, t60, 0.0)
        s37 += t48 * t61
        t64 = (t9 * where((-inside(0.0, t53, t56)) > 0.0, t63, t33)) - t51
        t65 = confined(-t64, t53, t56)
        t66 = where(t57, t53, t65)
        t67 = t66 - t51
        t68 = t67 * t67
        t69 = level_30 * t66
        t70 = t33 * t66
        t71 = (-(t69 + t70)) > 0.0
        t72 = where(t71, t63, t33)
        t73 = t72 * t72
        t74 = where(t59, t62 * t68, t73)
        s38 += t48 * t74
        t75 = work[131104 + i1]
        t76 = work[98328 + i1]
        t77 = where(t75 == 0.0, t76, 0.0)
        t84 = where(t75 == 1.0, t76, 0.0)
        t86 = (t77 * t83) + (t84 * t85)
        s39 += t86 * t61
        t90 = (t77 * t88) + (t84 * t89)
        s40 += t90 * t61
        t93 = (t77 * t91) + (t84 * t92)
        s41 += (t93 * t61) + (t48 * where(t59, t94, 0.0))
        t95 = 2.0 * t67
        t96 = t81 * t50
        t97 = t48 * where(t59, t62 * (t95 * (where(t57, 0.0, -t96) + t96)), 0.0)
        s42 += (t86 * t74) + t97
        t98 = t79 * t50
        t99 = t48 * where(t59, t62 * (t95 * (where(t57, 0.0, t98) - t98)), 0.0)
        s43 += (t90 * t74) + t99
        t101 = -where((-((level_30 * t65) + (t33 * t65))) > 0.0, t63, t33)
        t102 = where(t59, -((t100 * t68) - (t62 * (t95 * where(t57, 0.0, t101)))), 0.0)
        s44 += (t93 * t74) + (t48 * t102)
        t103 = where(t71, -t69, t70)
        s45 += t48 * t103
        s46 += t48 * (t61 * t61)
        s47 += t48 * where(t59, (t104 * t68) + t103, (t105 * t73) + t103)
    t106 = alpha_18 * s37
    work[6] = t106
    t107 = alpha_18 * s38
    work[7] = t107
    work[8] = t106
    work[9] = t10
    work[10] = t17
    work[11] = t9
    t108 = alpha_18 * s39
    work[15] = t108
    t109 = alpha_18 * s40
    work[16] = t109
    t110 = alpha_18 * s41
    work[17] = t110
    work[21] = alpha_18 * s42
    work[22] = alpha_18 * s43
    work[23] = alpha_18 * s44
    work[27] = t108
    work[28] = t109
    work[29] = t110
    work[30] = t5 * t9
    work[32] = -(t6 * t11)
    work[36] = t11 * ((2.0 * t14) * S_4)
    work[37] = t11
    work[38] = -(((2.0 * t9) * t11) * t16)
    work[44] = -t11
    work[48] = (t21 * t9) * t14
    t111 = sqrt(t17 - (t11 * t15))
    work[49] = t111
    t112 = (S_4 - (t13 * t9)) - TINY
    work[50] = (t112 * t112) + (qh_12 * t11)
    work[51] = s45
    t113 = (0.5 * sqrt(2.0)) * (1.0 / sqrt(pi))
    t114 = (t33 * t22) + (t22 * level_30)
    t115 = sigma_19 * level_30
    t116 = (TINY - (sigma_19 * t33)) - t115
    t117 = sqrt((t114 * t114) + (t116 * t116))
    t118 = t117 + TINY
    t119 = sqrt(t17 - t26)
    t120 = (t119 * t33) + (t119 * level_30)
    t121 = sqrt((t118 * t118) + (t120 * t120))
    t122 = 1.0 / t121
    t123 = (-t122) > 0.0
    t124 = -(t121 * level_30)
    t125 = t121 * t33
    t126 = t122 > 0.0
    t127 = (t113 * where(t123, t124, t125)) - (t113 * where(t126, t124, t125))
    work[52] = t127
    work[53] = (alpha_18 * t11) * s46
    t128 = alpha_18 * s47
    t129 = 0.5 * Vh_7
    t130 = (((t128 + (t10 * mh_3)) + (t105 * qh_12)) - (t9 * t16)) - (t129 * t17)
    t131 = (t130 + ((t129 * t11) * t16)) + (((0.5 * t11) * t16) * lam_8)
    work[54] = t131
    t132 = abs(t106)
    work[55] = t132
    work[56] = abs(t107)
    work[57] = t132
    t133 = abs(lam_8)
    t134 = t11 * (Vh_7 + t133)
    t135 = t134 * t6
    work[58] = t135
    t136 = t134 * abs(t9)
    t137 = t136 + t136
    t138 = t137 * t16
    work[59] = t138
    work[60] = t134
    work[61] = (t134 * t21) * t14
    work[62] = (0.5 * (1.0 / (t111 + 1e-160))) * (t138 + (t137 * t15))
    t139 = ((S_4 + (t134 * t13)) + TINY) * abs(t112)
    work[63] = (t139 + t139) + (t137 * qh_12)
    work[64] = abs(s45)
    t140 = abs(level_30)
    t141 = 1.0 + t140
    t142 = S_4 + (t135 * t21)
    t143 = abs(t33)
    t144 = (((t141 * abs(t22)) + (t142 * t143)) + (t142 * t140)) * abs(t114)
    t145 = ((TINY + (t141 * sigma_19)) + abs(t115)) * abs(t116)
    t146 = (0.5 * (1.0 / (t117 + 1e-160))) * ((t144 + t144) + (t145 + t145))
    t147 = (t146 + TINY) * t118
    t148 = t135 * t10
    t149 = (0.5 * (1.0 / (t119 + 1e-160))) * (t138 + ((t148 + t148) * t25))
    t150 = (((t149 * t143) + (t141 * t119)) + (t149 * t140)) * abs(t120)
    t151 = (0.5 * (1.0 / (t121 + 1e-160))) * ((t147 + t147) + (t150 + t150))
    t152 = t151 * t140
    t153 = (t151 * t143) + (t141 * t121)
    t154 = (where(t123, t152, t153) * t113) + (where(t126, t152, t153) * t113)
    work[65] = t154
    work[66] = (t137 * alpha_18) * abs(s46)
    t155 = ((abs(t128) + (t135 * mh_3)) + ((0.5 * t134) * qh_12)) + (t134 * t16)
    t156 = ((t155 + (t138 * t129)) + ((t137 * t129) * t16)) + (((0.5 * t137) * t16) * t133)
    work[67] = t156
