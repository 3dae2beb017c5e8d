# Written by scripts/generate.py from symrep.models.glm.model:GLM.system(Formula('(y - u)**2/2', 'u', 'y'), Formula('lam*Abs(b)', 'b', None), Teacher(law=TypedLaw('Normal(h, sigma)', 'h', (('eps', 'nonnegative'), ('nu', 'positive'), ('share', 'positive'), ('sigma', 'nonnegative'), ('sigma_out', 'positive'))), has_intercept=False, is_clustered=False), Population(prior=TypedLaw('Mixture([Normal(0, S/sqrt(sparsity)), 0], [sparsity, 1 - sparsity])', None, (('S', 'positive'), ('sparsity', 'positive'))), is_correlated=False, activation=None, group=1), ())
"""Derived by symrep. Do not edit."""

from symrep.numeric.runtime import FARTHEST_KINK, TINY, confined, counting_rule, exp, inf, inside, nan, pi, split_gaussian_rule, sqrt, upper_tail, where

SPEC = {'parameters': {'S': 'positive',
                'alpha': 'positive',
                'lam': 'real',
                'sigma': 'nonnegative',
                'sparsity': 'positive'},
 'axes': ['z0'],
 'tables': [],
 'rows': 11,
 'is_adaptive': False,
 'unknowns': {'mh': 'positive',
              'qh': 'positive',
              'Vh': 'positive',
              'm': 'positive',
              'q': 'positive',
              'V': 'positive'},
 'explicit': [True, True, True],
 'results': ['slope', 'scatter', 'mse', 'train_loss', 'test_loss', 'stability', 'nonzero', 'tpr',
             'fpr', 'fdp', 'free_energy'],
 'order': ['m', 'q', 'V', 'mh', 'qh', 'Vh', 'slope', 'scatter', 'mse', 'train_loss', 'test_loss',
           'stability', 'nonzero', 'tpr', 'fpr', 'fdp', 'free_energy'],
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
    S_3 = settings[0]
    mh_4 = work[0]
    sparsity_5 = settings[4]
    t6 = 1.0 / sqrt(sparsity_5)
    t7 = (S_3 * mh_4) * t6
    n8 = counting_rule(work, 32776, 2.0)
    t30 = 1.0 - sparsity_5
    lam_33 = settings[2]
    qh_34 = work[1]
    t68 = where((2.0 * lam_33) > 0.0, 0.0, inf)
    Vh_70 = work[2]
    t71 = 1.0 / Vh_70
    t72 = (S_3 * t71) * t6
    t85 = S_3 * t6
    t97 = t71 * t71
    t98 = (S_3 * t97) * t6
    t103 = -t97
    s9 = s10 = s11 = s12 = s13 = s14 = s15 = s16 = s17 = s18 = s19 = s20 = s21 = s22 = s23 = s24 = s25 = s26 = s27 = s28 = 0.0
    for i1 in range(n8):
        t29 = 1.0 > work[32776 + i1]
        t31 = where(t29, sparsity_5, t30)
        t32 = where(t29, 1.0, 0.0)
        t35 = TINY + (t7 * t32)
        t36 = qh_34 + (t35 * t35)
        t37 = sqrt(t36)
        t38 = 1.0 / t37
        t39 = lam_33 * t38
        t40 = -t39
        t41 = FARTHEST_KINK > abs(t40)
        t42 = FARTHEST_KINK > abs(t39)
        work[327760] = where(t41, t40, inf)
        work[327761] = where(t42, t39, inf)
        n43 = split_gaussian_rule(work, 196656, settings[5], 2, 0.0)
        t73 = t72 * t32
        t83 = t38 * t38
        t84 = 0.5 * (1.0 / (t37 + 1e-160))
        t86 = t85 * t32
        t87 = t84 * ((2.0 * t35) * t86)
        t88 = lam_33 * (t83 * t87)
        t89 = where(t41, t88, 0.0)
        t91 = where(t42, -t88, 0.0)
        t93 = lam_33 * (t83 * t84)
        t94 = where(t41, t93, 0.0)
        t95 = where(t42, -t93, 0.0)
        t99 = -(t98 * t32)
        t104 = (t86 * t38) * t35
        s44 = s45 = s46 = s47 = s48 = s49 = s50 = s51 = s52 = s53 = s54 = s55 = s56 = s57 = s58 = s59 = 0.0
        for i2 in range(n43):
            t60 = work[229432 + i2]
            t61 = work[196656 + i2]
            t62 = t37 * t61
            t63 = where((-(lam_33 + t62)) > 0.0, -inf, 0.0)
            t64 = where(t63 > (-inf), t63, -inf)
            t65 = where(0.0 > (lam_33 - t62), inf, 0.0)
            t66 = where(inf > t65, t65, inf)
            t67 = t64 == t66
            t69 = where(t67, t64, nan) == t68
            t74 = where(t69, 0.0, t73)
            s44 += t60 * t74
            t75 = (lam_33 * where(inside(0.0, t64, t66) > 0.0, 1.0, -1.0)) - t62
            t76 = confined(-(t75 * t71), t64, t66)
            t77 = where(t67, t64, t76)
            t78 = t77 * t77
            s45 += t60 * t78
            t79 = where(t69, 0.0, t71)
            s46 += t60 * t79
            t80 = work[294984 + i2]
            t81 = work[262208 + i2]
            t82 = where(t80 == 0.0, t81, 0.0)
            t90 = where(t80 == 1.0, t81, 0.0)
            t92 = (t82 * t89) + (t90 * t91)
            s47 += t92 * t74
            t96 = (t82 * t94) + (t90 * t95)
            s48 += t96 * t74
            s49 += t60 * where(t69, 0.0, t99)
            t100 = 2.0 * t77
            t101 = (t92 * t78) + (t60 * (t100 * where(t67, 0.0, (t87 * t61) * t71)))
            s50 += t101
            t102 = (t96 * t78) + (t60 * (t100 * where(t67, 0.0, (t84 * t61) * t71)))
            s51 += t102
            s52 += t60 * (t100 * where(t67, 0.0, -(t76 * t71)))
            s53 += t92 * t79
            s54 += t96 * t79
            s55 += t60 * where(t69, 0.0, t103)
            s56 += t60 * (t61 * t77)
            t105 = t77 - (t104 * t61)
            s57 += t60 * (t105 * t105)
            s58 += t60 * (t79 * t79)
            s59 += t60 * where(t77 > 0.0, t77, -t77)
        s9 += t31 * (t32 * s44)
        s10 += t31 * s45
        s11 += t31 * s46
        s12 += t31 * (t32 * s47)
        s13 += t31 * (t32 * s48)
        s14 += t31 * (t32 * s49)
        s15 += t31 * s50
        s16 += t31 * s51
        s17 += t31 * s52
        s18 += t31 * s53
        s19 += t31 * s54
        s20 += t31 * s55
        s21 += t31 * (((t32 * t38) * t35) * s56)
        s22 += t31 * ((t32 * t32) * (1.0 / t36))
        s23 += t31 * s57
        s24 += t31 * s58
        s25 += t31 * (upper_tail(t39) * where(t38 > 0.0, 1.0, 0.0))
        s26 += t31 * (upper_tail(t40) * where((-t38) > 0.0, 1.0, 0.0))
        s27 += t31 * (t37 * s56)
        s28 += t31 * s59
    t106 = t7 * s9
    work[3] = t106
    work[4] = s10
    work[5] = s11
    alpha_107 = settings[1]
    t108 = 1.0 / (1.0 + s11)
    t109 = alpha_107 * t108
    work[6] = t109
    t110 = t108 * t108
    t111 = alpha_107 * t110
    sigma_112 = settings[3]
    t113 = sigma_112 - TINY
    t114 = 1.0 / S_3
    t115 = t106 * t114
    t116 = S_3 - t115
    t117 = sqrt((t113 * t113) + (t116 * t116))
    t118 = t117 + TINY
    t119 = t118 * t118
    t120 = t114 * t114
    t121 = t106 * t106
    t122 = t120 * t121
    t123 = (s10 + t119) - t122
    work[7] = t111 * t123
    work[8] = t109
    work[9] = t106
    work[10] = s10
    work[11] = s11
    t124 = -t111
    work[17] = t124
    t125 = 0.5 * (1.0 / (t117 + 1e-160))
    t126 = ((2.0 * t118) * (t125 * ((2.0 * t116) * t114))) + (t120 * (2.0 * t106))
    work[21] = -(t111 * t126)
    work[22] = t111
    work[23] = -((alpha_107 * ((2.0 * t108) * t110)) * t123)
    work[29] = t124
    work[30] = (t85 * s9) + (t7 * s12)
    work[31] = t7 * s13
    work[32] = t7 * s14
    work[36] = s15
    work[37] = s16
    work[38] = s17
    work[42] = s18
    work[43] = s19
    work[44] = s20
    t127 = (t114 * t6) * s21
    work[48] = t127
    t128 = 1.0 / sparsity_5
    t129 = t128 * (s21 * s21)
    t130 = sqrt(-(t129 - s10))
    work[49] = t130
    t131 = ((qh_34 * (S_3 * S_3)) * t128) * s22
    work[50] = t131 + s23
    t132 = 0.5 * t110
    t133 = t132 * t123
    work[51] = t133
    t134 = 0.5 * s10
    t135 = (0.5 * t120) * t121
    work[52] = (t134 + (0.5 * t119)) - t135
    t136 = t111 * s24
    work[53] = t136
    t137 = 2.0 * s25
    t138 = 2.0 * s26
    t139 = t137 + t138
    work[54] = t139
    t140 = t7 + TINY
    t141 = 1.0 / sqrt(qh_34 + (t140 * t140))
    t142 = t141 * lam_33
    t143 = upper_tail(t142)
    t144 = where(t141 > 0.0, 1.0, 0.0)
    t145 = upper_tail(-t142)
    t146 = where((-t141) > 0.0, 1.0, 0.0)
    work[55] = ((2.0 * t143) * t144) + ((2.0 * t145) * t146)
    t147 = 1.0 / sqrt(qh_34)
    t148 = t147 * lam_33
    t149 = upper_tail(t148)
    t150 = where(t147 > 0.0, 1.0, 0.0)
    t151 = upper_tail(-t148)
    t152 = where((-t147) > 0.0, 1.0, 0.0)
    t153 = ((2.0 * t149) * t150) + ((2.0 * t151) * t152)
    work[56] = t153
    t154 = (-((TINY - t137) - t138)) > 0.0
    t155 = 1.0 / t139
    t156 = t155 * t30
    work[57] = where(t154, t156 * t153, 0.0)
    t157 = 0.5 * s11
    t158 = t157 * t110
    t159 = t106 * mh_4
    t160 = s28 * lam_33
    t161 = ((s27 - (alpha_107 * (t133 + (t158 * t123)))) - t159) - t160
    t162 = t157 * qh_34
    t163 = 0.5 * Vh_70
    t164 = t163 * s10
    t165 = t163 * s10
    work[58] = -(((t161 - t162) - t164) + t165)
    work[59] = t109
    t166 = (sigma_112 + TINY) * abs(t113)
    t167 = (S_3 + t115) * abs(t116)
    t168 = ((t125 * ((t166 + t166) + (t167 + t167))) + TINY) * t118
    t169 = t168 + t168
    t170 = (s10 + t169) + t122
    work[60] = t170 * t111
    work[61] = t109
    work[62] = abs(t106)
    t171 = abs(s10)
    work[63] = t171
    work[64] = abs(s11)
    work[65] = abs(t127)
    work[66] = (0.5 * (1.0 / (t130 + 1e-160))) * (t129 + t171)
    work[67] = abs(t131) + abs(s23)
    t172 = t170 * t132
    work[68] = t172
    work[69] = (t134 + (0.5 * t169)) + t135
    work[70] = abs(t136)
    t173 = abs(t137) + abs(t138)
    work[71] = t173
    t174 = (0.5 * sqrt(2.0)) * (1.0 / sqrt(pi))
    t175 = (t174 * exp(-(0.5 * (t142 * t142)))) * abs(t142)
    t176 = ((2.0 * (t143 + t175)) * abs(t144)) + ((2.0 * (t145 + t175)) * abs(t146))
    work[72] = t176
    t177 = (t174 * exp(-(0.5 * (t148 * t148)))) * abs(t148)
    t178 = ((2.0 * (t149 + t177)) * abs(t150)) + ((2.0 * (t151 + t177)) * abs(t152))
    work[73] = t178
    t179 = (((t155 * t155) * t173) * abs(t30)) + ((1.0 + sparsity_5) * abs(t155))
    work[74] = where(t154, (t179 * abs(t153)) + (t178 * abs(t156)), 0.0)
    t180 = ((abs(s27) + ((t172 + (t170 * t158)) * alpha_107)) + t159) + abs(t160)
    work[75] = ((t180 + t162) + abs(t164)) + t165
