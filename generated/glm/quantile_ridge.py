# Written by scripts/generate.py from symrep.models.glm.model:GLM.system(Formula('Max(level*(y - u), (level - 1)*(y - u))', 'u', 'y'), Formula('lam*b**2/2', 'b', None), Teacher(kind='linear', noise='gaussian', has_intercept=False), False)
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
    t115 = sigma_19 * t33
    t116 = sigma_19 * level_30
    t117 = (TINY - t115) - t116
    t118 = sqrt((t114 * t114) + (t117 * t117))
    t119 = t118 + TINY
    t120 = sqrt(t17 - t26)
    t121 = (t120 * t33) + (t120 * level_30)
    t122 = sqrt((t119 * t119) + (t121 * t121))
    t123 = 1.0 / t122
    t124 = (-t123) > 0.0
    t125 = sigma_19 * t122
    t126 = 1.0 / (t115 + t116)
    t127 = t125 * t126
    t128 = -(t127 * level_30)
    t129 = t127 * t33
    t130 = t123 > 0.0
    t131 = (t113 * where(t124, t128, t129)) - (t113 * where(t130, t128, t129))
    work[52] = t131
    work[53] = (alpha_18 * t11) * s46
    t132 = alpha_18 * s47
    t133 = 0.5 * Vh_7
    t134 = (((t132 + (t10 * mh_3)) + (t105 * qh_12)) - (t9 * t16)) - (t133 * t17)
    t135 = (t134 + ((t133 * t11) * t16)) + (((0.5 * t11) * t16) * lam_8)
    work[54] = t135
    t136 = abs(t106)
    work[55] = t136
    work[56] = abs(t107)
    work[57] = t136
    t137 = abs(lam_8)
    t138 = t11 * (Vh_7 + t137)
    t139 = t138 * t6
    work[58] = t139
    t140 = t138 * abs(t9)
    t141 = t140 + t140
    t142 = t141 * t16
    work[59] = t142
    work[60] = t138
    work[61] = (t138 * t21) * t14
    work[62] = (0.5 * (1.0 / (t111 + 1e-160))) * (t142 + (t141 * t15))
    t143 = ((S_4 + (t138 * t13)) + TINY) * abs(t112)
    work[63] = (t143 + t143) + (t141 * qh_12)
    work[64] = abs(s45)
    t144 = abs(level_30)
    t145 = 1.0 + t144
    t146 = S_4 + (t139 * t21)
    t147 = abs(t33)
    t148 = (((t145 * abs(t22)) + (t146 * t147)) + (t146 * t144)) * abs(t114)
    t149 = t145 * sigma_19
    t150 = abs(t116)
    t151 = ((TINY + t149) + t150) * abs(t117)
    t152 = (0.5 * (1.0 / (t118 + 1e-160))) * ((t148 + t148) + (t151 + t151))
    t153 = (t152 + TINY) * t119
    t154 = t139 * t10
    t155 = (0.5 * (1.0 / (t120 + 1e-160))) * (t142 + ((t154 + t154) * t25))
    t156 = (((t155 * t147) + (t145 * t120)) + (t155 * t144)) * abs(t121)
    t157 = (0.5 * (1.0 / (t122 + 1e-160))) * ((t153 + t153) + (t156 + t156))
    t158 = ((t157 * sigma_19) * abs(t126)) + (((t126 * t126) * (t149 + t150)) * t125)
    t159 = t158 * t144
    t160 = (t158 * t147) + (t145 * abs(t127))
    t161 = (where(t124, t159, t160) * t113) + (where(t130, t159, t160) * t113)
    work[65] = t161
    work[66] = (t141 * alpha_18) * abs(s46)
    t162 = ((abs(t132) + (t139 * mh_3)) + ((0.5 * t138) * qh_12)) + (t138 * t16)
    t163 = ((t162 + (t142 * t133)) + ((t141 * t133) * t16)) + (((0.5 * t141) * t16) * t137)
    work[67] = t163
