# Written by scripts/generate.py from symrep.models.glm.model:GLM.system(Formula('log(1 + exp(-y*u))', 'u', 'y'), Formula('lam*b**2/2', 'b', None), Teacher(law=TypedLaw('sign(h + Normal(0, sigma))', 'h', (('eps', 'nonnegative'), ('nu', 'positive'), ('share', 'positive'), ('sigma', 'nonnegative'), ('sigma_out', 'positive'))), has_intercept=False, is_clustered=False), Population(prior=TypedLaw('Mixture([Normal(0, S/sqrt(sparsity)), 0], [sparsity, 1 - sparsity])', None, (('S', 'positive'), ('sparsity', 'positive'))), is_correlated=False, activation=None, group=1), ())
"""Derived by symrep. Do not edit."""

from symrep.numeric.runtime import FARTHEST_KINK, MAX_STEPS, TINY, advance_root, begin_root, exp, found_root, gaussian_rule, inf, pi, sigmoid, softplus, split_gaussian_rule, sqrt, upper_tail, where

SPEC = {'parameters': {'S': 'positive', 'alpha': 'positive', 'lam': 'real', 'sigma': 'nonnegative'},
 'axes': ['xi'],
 'tables': [],
 'rows': 15,
 'is_adaptive': False,
 'unknowns': {'mh': 'positive',
              'qh': 'positive',
              'Vh': 'positive',
              'm': 'positive',
              'q': 'positive',
              'V': 'positive'},
 'explicit': [True, True, True],
 'results': ['slope', 'scatter', 'mse', 'train_loss', 'test_loss', 'stability', 'test_error',
             'free_energy'],
 'order': ['m', 'q', 'V', 'mh', 'qh', 'Vh', 'slope', 'scatter', 'mse', 'train_loss', 'test_loss',
           'stability', 'test_error', 'free_energy'],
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
    t19 = 2.0 * alpha_18
    sigma_20 = settings[3]
    t21 = (sigma_20 * sigma_20) + t5
    t22 = 1.0 / sqrt(t21)
    t23 = t19 * t22
    n24 = gaussian_rule(work, 32776, settings[4])
    t42 = (t10 * t22) + TINY
    t43 = t42 * t42
    t44 = 1.0 / t21
    t45 = (t10 * t10) * t44
    t46 = sqrt((t17 + t43) - t45)
    t47 = 1.0 / t46
    t48 = t47 * t42
    t49 = t17 - t45
    t50 = sqrt(t49)
    t51 = 1.0 / t50
    t52 = t51 * t22
    t53 = t52 * t46
    t54 = where((-t53) > 0.0, 1.0, 0.0)
    t55 = t48 * t54
    t58 = t51 * t42
    t61 = where(t53 > 0.0, 1.0, 0.0)
    t62 = t48 * t61
    t65 = (0.5 * sqrt(2.0)) * (1.0 / sqrt(pi))
    t66 = t65 * t50
    t67 = t66 * t47
    t68 = t67 * t61
    t69 = 1.0 / t49
    t70 = 0.5 * t69
    t71 = t70 * t43
    t74 = t67 * t54
    for i1 in range(n24):
        t76 = work[32776 + i1]
        t77 = t46 * t76
        begin_root(work, 196656 + i1, t77, -inf, inf)
    for _ in range(MAX_STEPS):
        moving82 = 0
        for i1 in range(n24):
            t79 = work[32776 + i1]
            t80 = t46 * t79
            t78 = work[196656 + i1]
            t81 = sigmoid(-t78)
            moving82 += advance_root(work, 196656 + i1, (t78 - t80) - (t9 * t81), 1.0 + ((t9 * sigmoid(t78)) * t81), True)
        if moving82 == 0:
            break
    t93 = t47 * t47
    t94 = 0.5 * (1.0 / (t46 + 1e-160))
    t95 = (2.0 * t42) * t22
    t96 = (2.0 * t10) * t44
    t97 = t94 * (t95 - t96)
    t98 = t93 * t97
    t99 = (t98 * t42) - (t47 * t22)
    t100 = t99 * t54
    t102 = t51 * t51
    t103 = 0.5 * (1.0 / (t50 + 1e-160))
    t104 = t103 * t96
    t105 = ((t102 * t104) * t42) + t52
    t107 = t99 * t61
    t109 = ((t65 * t104) * t47) + (t66 * t98)
    t110 = t109 * t61
    t111 = t69 * t69
    t112 = ((0.5 * (t111 * t96)) * t43) + (t70 * t95)
    t114 = t109 * t54
    t126 = t93 * t94
    t127 = t126 * t42
    t128 = t127 * t54
    t129 = (t102 * t103) * t42
    t131 = t127 * t61
    t133 = ((t65 * t103) * t47) - (t66 * t126)
    t134 = t133 * t61
    t135 = (0.5 * t111) * t43
    t137 = t133 * t54
    t153 = 0.5 * t9
    s25 = s26 = s27 = s28 = s29 = s30 = s31 = s32 = s33 = s34 = s35 = s36 = s37 = s38 = s39 = s40 = 0.0
    for i1 in range(n24):
        t41 = work[65552 + i1]
        t56 = work[32776 + i1]
        t57 = t55 * t56
        t59 = t58 * t56
        t60 = upper_tail(t59)
        t63 = t62 * t56
        t64 = upper_tail(-t59)
        t72 = t56 * t56
        t73 = exp(-(t71 * t72))
        t75 = (((t57 * t60) + (t63 * t64)) + (t68 * t73)) - (t74 * t73)
        t83 = found_root(work, 196656 + i1)
        t84 = -t83
        t85 = sigmoid(t84)
        s25 += t41 * (t75 * t85)
        t86 = t9 * t85
        t87 = sigmoid(t83)
        t88 = 1.0 / (1.0 + (t86 * t87))
        t89 = (t54 * t60) + (t61 * t64)
        t90 = t88 * t89
        t91 = t90 * t85
        s26 += t41 * (t91 * t87)
        t92 = t85 * t85
        s27 += t41 * (t92 * t89)
        t101 = t65 * exp(-(0.5 * (t59 * t59)))
        t106 = t101 * (t105 * t56)
        t108 = (((t100 * t56) * t60) + (t57 * t106)) + (((t107 * t56) * t64) - (t63 * t106))
        t113 = t73 * (t112 * t72)
        t115 = (t108 + ((t110 * t73) + (t68 * t113))) - ((t114 * t73) + (t74 * t113))
        t116 = t87 * t85
        t117 = 1.0 / (1.0 + (t9 * t116))
        t118 = (t97 * t56) * t117
        t119 = t116 * t118
        s28 += t41 * ((t115 * t85) + (t75 * t119))
        t120 = t88 * t88
        t121 = t85 * t87
        t122 = t121 * t118
        t123 = (t54 * t106) - (t61 * t106)
        t124 = ((t120 * (((t9 * t119) * t87) - (t86 * t122))) * t89) - (t88 * t123)
        t125 = t41 * ((((t124 * t85) - (t90 * t119)) * t87) + (t91 * t122))
        s29 += t125
        t130 = t101 * (t129 * t56)
        t132 = (((t128 * t56) * t60) - (t57 * t130)) + (((t131 * t56) * t64) + (t63 * t130))
        t136 = t73 * (t135 * t72)
        t138 = (t132 - ((t134 * t73) + (t68 * t136))) + ((t137 * t73) + (t74 * t136))
        t139 = (t94 * t56) * t117
        t140 = t116 * t139
        s30 += t41 * ((t138 * t85) + (t75 * t140))
        t141 = t121 * t139
        t142 = (t54 * t130) - (t61 * t130)
        t143 = ((t120 * (((t9 * t140) * t87) - (t86 * t141))) * t89) + (t88 * t142)
        t144 = t41 * ((((t143 * t85) - (t90 * t140)) * t87) + (t91 * t141))
        s31 += t144
        t145 = t85 * t117
        t146 = t116 * t145
        s32 += t41 * (t75 * t146)
        t147 = t121 * t145
        t148 = (t120 * (((t85 - (t9 * t146)) * t87) + (t86 * t147))) * t89
        t149 = t41 * ((((t148 * t85) + (t90 * t146)) * t87) - (t91 * t147))
        s33 += t149
        t150 = 2.0 * t85
        s34 += t41 * (((t150 * t119) * t89) + (t92 * t123))
        s35 += t41 * (((t150 * t140) * t89) - (t92 * t142))
        s36 += t41 * ((t150 * t146) * t89)
        t151 = softplus(t84)
        s37 += t41 * (t89 * t151)
        t152 = t46 * t56
        s38 += t41 * (t89 * softplus(-t152))
        s39 += t41 * (((t120 * t92) * (t87 * t87)) * t89)
        s40 += t41 * (t89 * ((t153 * t92) + t151))
    t154 = t23 * s25
    t155 = (t19 * t10) * t44
    work[6] = t154 + (t155 * s26)
    t156 = t19 * s27
    work[7] = t156
    t157 = t19 * s26
    work[8] = t157
    work[9] = t10
    work[10] = t17
    work[11] = t9
    work[15] = -((t23 * s28) - (((t19 * t44) * s26) + (t155 * s29)))
    work[16] = -((t23 * s30) - (t155 * s31))
    work[17] = -((t23 * s32) + (t155 * s33))
    work[21] = -(t19 * s34)
    work[22] = -(t19 * s35)
    work[23] = -(t19 * s36)
    work[27] = t19 * s29
    work[28] = t19 * s31
    work[29] = -(t19 * s33)
    work[30] = t5 * t9
    work[32] = -(t6 * t11)
    work[36] = t11 * ((2.0 * t14) * S_4)
    work[37] = t11
    work[38] = -(((2.0 * t9) * t11) * t16)
    work[44] = -t11
    t158 = 1.0 / S_4
    work[48] = (t158 * t9) * t14
    t159 = sqrt(t17 - (t11 * t15))
    work[49] = t159
    t160 = (S_4 - (t13 * t9)) - TINY
    work[50] = (t160 * t160) + (qh_12 * t11)
    t161 = 2.0 * s37
    work[51] = t161
    t162 = 2.0 * s38
    work[52] = t162
    work[53] = (t19 * t11) * s39
    work[458864] = where(FARTHEST_KINK > 0.0, 0.0, inf)
    n163 = split_gaussian_rule(work, 327760, settings[4], 1, 0.0)
    s164 = 0.0
    for i1 in range(n163):
        t165 = work[360536 + i1]
        t166 = work[327760 + i1]
        t167 = t58 * t166
        t168 = ((t54 * upper_tail(t167)) + (t61 * upper_tail(-t167))) * where((-(t46 * t166)) > 0.0, 1.0, 0.0)
        s164 += t165 * t168
    t169 = where(t17 > 0.0, 2.0 * s164, 0.5)
    work[54] = t169
    t170 = t19 * s40
    t171 = 0.5 * Vh_7
    t172 = ((((t10 * mh_3) + (t153 * qh_12)) - (t9 * t16)) + t170) - (t171 * t17)
    t173 = (t172 + ((t171 * t11) * t16)) + (((0.5 * t11) * t16) * lam_8)
    work[55] = t173
    t174 = abs(lam_8)
    t175 = t11 * (Vh_7 + t174)
    t176 = t175 * t6
    work[56] = abs(t154) + (((t176 * t19) * t44) * abs(s26))
    work[57] = abs(t156)
    work[58] = abs(t157)
    work[59] = t176
    t177 = t175 * abs(t9)
    t178 = t177 + t177
    t179 = t178 * t16
    work[60] = t179
    work[61] = t175
    work[62] = (t175 * t158) * t14
    work[63] = (0.5 * (1.0 / (t159 + 1e-160))) * (t179 + (t178 * t15))
    t180 = ((S_4 + (t175 * t13)) + TINY) * abs(t160)
    work[64] = (t180 + t180) + (t178 * qh_12)
    work[65] = abs(t161)
    work[66] = abs(t162)
    work[67] = (t178 * t19) * abs(s39)
    work[68] = abs(t169)
    t181 = (((t176 * mh_3) + ((0.5 * t175) * qh_12)) + (t175 * t16)) + abs(t170)
    t182 = ((t181 + (t179 * t171)) + ((t178 * t171) * t16)) + (((0.5 * t178) * t16) * t174)
    work[69] = t182
