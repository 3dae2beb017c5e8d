# Written by scripts/generate.py from symrep.models.glm.model:GLM.system(Formula('Max(0, 1 - y*u)', 'u', 'y'), Formula('lam*b**2/2', 'b', None), Teacher(law=TypedLaw('Label(sigmoid(h))', 'h', (('eps', 'nonnegative'), ('nu', 'positive'), ('share', 'positive'), ('sigma', 'nonnegative'), ('sigma_out', 'positive'))), has_intercept=False, is_clustered=False), Population(prior=TypedLaw('Mixture([Normal(0, S/sqrt(sparsity)), 0], [sparsity, 1 - sparsity])', None, (('S', 'positive'), ('sparsity', 'positive'))), is_correlated=False, activation=None, group=1), ())
"""Derived by symrep. Do not edit."""

from symrep.numeric.runtime import FARTHEST_KINK, TINY, confined, exp, gaussian_rule, inf, inside, nan, pi, sigmoid, split_gaussian_rule, sqrt, upper_tail, where

SPEC = {'parameters': {'S': 'positive', 'alpha': 'positive', 'lam': 'real'},
 'axes': ['xi', 'z'],
 'tables': [],
 'rows': 22,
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
    t20 = 1.0 / S_4
    t21 = t19 * t20
    t22 = t10 * t20
    t23 = t22 + TINY
    t24 = t20 * t20
    t25 = t24 * (t10 * t10)
    t26 = sqrt((t17 + (t23 * t23)) - t25)
    t27 = 1.0 / t26
    t28 = -t27
    t29 = (40.0 - where(t27 > 0.0, t27, t28)) > 0.0
    t30 = where(t29, t27, 0.0)
    t31 = where(t29, 0.0, 1.0)
    t32 = t9 - t31
    t33 = t27 * t32
    t34 = FARTHEST_KINK > abs(t30 - t33)
    t35 = t27 * t31
    t36 = FARTHEST_KINK > abs(t30 + t35)
    work[163880] = where(t34, -t33, inf)
    work[163881] = where(t36, t35, inf)
    n37 = split_gaussian_rule(work, 32776, settings[3], 2, t30)
    n54 = gaussian_rule(work, 393312, settings[4])
    t62 = t17 - t25
    t63 = sqrt(t62)
    t64 = t63 * t27
    t66 = t27 * t23
    t73 = 0.5 * (1.0 / (t63 + 1e-160))
    t74 = t24 * (2.0 * t10)
    t75 = t27 * t27
    t76 = 0.5 * (1.0 / (t26 + 1e-160))
    t77 = t76 * (((2.0 * t23) * t20) - t74)
    t78 = t75 * t77
    t79 = ((t73 * t74) * t27) + (t63 * t78)
    t80 = (t78 * t23) - (t27 * t20)
    t81 = where(t29, -t78, 0.0)
    t82 = t66 * t81
    t87 = t75 * t76
    t88 = (t73 * t27) - (t63 * t87)
    t89 = t87 * t23
    t90 = where(t29, -t87, 0.0)
    t91 = t66 * t90
    for i1 in range(n37):
        t67 = work[32776 + i1]
        t68 = t30 + t67
        t69 = t66 * t68
        t83 = (t80 * t68) - t82
        t92 = (t89 * t68) - t91
        s55 = s56 = s57 = s58 = s59 = s60 = 0.0
        for i2 in range(n54):
            t61 = work[426088 + i2]
            t65 = work[393312 + i2]
            t70 = (t64 * t65) - t69
            t71 = S_4 * t70
            t72 = sigmoid(-t71)
            s55 += t61 * (t70 * t72)
            s56 += t61 * t72
            t84 = (t79 * t65) - t83
            t85 = sigmoid(t71) * t72
            t86 = t85 * (S_4 * t84)
            s57 += t61 * ((t84 * t72) - (t70 * t86))
            s58 += t61 * t86
            t93 = (t88 * t65) + t92
            t94 = t85 * (S_4 * t93)
            s59 += t61 * ((t93 * t72) - (t70 * t94))
            s60 += t61 * t94
        work[196656 + i1] = s55
        work[229432 + i1] = s56
        work[262208 + i1] = s57
        work[294984 + i1] = s58
        work[327760 + i1] = s59
        work[360536 + i1] = s60
    t109 = where(t9 > 0.0, 1.0, inf)
    t111 = 1.0 / t9
    t112 = t111 * t31
    t113 = t111 * t26
    t114 = 1.0 - t31
    t124 = t111 * t111
    t132 = where(t34, t78 * t32, 0.0)
    t134 = where(t36, -(t78 * t31), 0.0)
    t138 = t111 * t77
    t140 = where(t34, t87 * t32, 0.0)
    t141 = where(t36, -(t87 * t31), 0.0)
    t143 = t111 * t76
    t145 = where(t34, t28, 0.0)
    t147 = t124 * t31
    t148 = t124 * t26
    t150 = -t124
    t154 = (2.0 * t111) * t124
    t157 = 0.5 * t111
    t158 = 0.5 * t9
    s38 = s39 = s40 = s41 = s42 = s43 = s44 = s45 = s46 = s47 = s48 = s49 = s50 = s51 = s52 = 0.0
    for i1 in range(n37):
        t53 = work[65552 + i1]
        t95 = work[196656 + i1]
        t96 = work[229432 + i1]
        t97 = work[262208 + i1]
        t98 = work[294984 + i1]
        t99 = work[327760 + i1]
        t100 = work[360536 + i1]
        t101 = work[32776 + i1]
        t102 = t26 * t101
        t103 = where((-(t32 + t102)) > 0.0, -inf, 1.0)
        t104 = where(t103 > (-inf), t103, -inf)
        t105 = t31 - t102
        t106 = where(0.0 > t105, inf, 1.0)
        t107 = where(inf > t106, t106, inf)
        t108 = t104 == t107
        t110 = where(t108, t104, nan) == t109
        t115 = t9 * where((-(1.0 - inside(0.0, t104, t107))) > 0.0, 0.0, -1.0)
        t116 = confined((t114 - t115) + t102, t104, t107)
        t117 = 1.0 - where(t108, t104, t116)
        t118 = (-t117) > 0.0
        t119 = where(t118, 0.0, -1.0)
        t120 = where(t110, -(t112 - (t113 * t101)), t119)
        t121 = t95 * t120
        s38 += t53 * t121
        t122 = where(t110, t111, 0.0)
        t123 = t96 * t122
        s39 += t53 * t123
        t125 = t105 * t105
        t126 = t119 * t119
        t127 = where(t110, t124 * t125, t126)
        t128 = t96 * t127
        s40 += t53 * t128
        t129 = work[131104 + i1]
        t130 = work[98328 + i1]
        t131 = where(t129 == 0.0, t130, 0.0)
        t133 = where(t129 == 1.0, t130, 0.0)
        t135 = t30 + t101
        t136 = t135 * t53
        t137 = ((t131 * t132) + (t133 * t134)) - (t136 * t81)
        t139 = t53 * ((t97 * t120) - (t95 * where(t110, t138 * t101, 0.0)))
        s41 += (t137 * t121) - t139
        s42 += (t137 * t123) + (t53 * (t98 * t122))
        t142 = ((t131 * t140) + (t133 * t141)) - (t136 * t90)
        t144 = t53 * ((t99 * t120) + (t95 * where(t110, t143 * t101, 0.0)))
        s43 += (t142 * t121) + t144
        s44 += (t142 * t123) - (t53 * (t100 * t122))
        t146 = t131 * t145
        t149 = (t146 * t121) + (t53 * (t95 * where(t110, t147 - (t148 * t101), 0.0)))
        s45 += t149
        s46 += (t146 * t123) + (t53 * (t96 * where(t110, t150, 0.0)))
        t151 = 2.0 * t105
        t152 = (t98 * t127) + (t96 * where(t110, -(t124 * (t151 * (t77 * t101))), 0.0))
        s47 += (t137 * t128) + (t53 * t152)
        t153 = (t100 * t127) - (t96 * where(t110, -(t124 * (t151 * (t76 * t101))), 0.0))
        s48 += (t142 * t128) - (t53 * t153)
        t155 = (t146 * t128) + (t53 * (t96 * where(t110, -(t154 * t125), 0.0)))
        s49 += t155
        t156 = where(t118, 0.0, t117)
        s50 += t53 * (t96 * t156)
        s51 += t53 * ((t122 * t122) * t96)
        t159 = t53 * (t96 * where(t110, t157 * t125, (t158 * t126) + t156))
        s52 += t159
    t160 = t21 * s38
    t161 = (t19 * t10) * t24
    work[6] = t160 + (t161 * s39)
    t162 = t19 * s40
    work[7] = t162
    t163 = t19 * s39
    work[8] = t163
    work[9] = t10
    work[10] = t17
    work[11] = t9
    work[15] = (t21 * s41) + (((t19 * t24) * s39) + (t161 * s42))
    work[16] = (t21 * s43) + (t161 * s44)
    work[17] = (t21 * s45) + (t161 * s46)
    work[21] = t19 * s47
    work[22] = t19 * s48
    work[23] = t19 * s49
    work[27] = t19 * s42
    work[28] = t19 * s44
    work[29] = t19 * s46
    work[30] = t5 * t9
    work[32] = -(t6 * t11)
    work[36] = t11 * ((2.0 * t14) * S_4)
    work[37] = t11
    work[38] = -(((2.0 * t9) * t11) * t16)
    work[44] = -t11
    work[48] = (t20 * t9) * t14
    t164 = sqrt(t17 - (t11 * t15))
    work[49] = t164
    t165 = (S_4 - (t13 * t9)) - TINY
    work[50] = (t165 * t165) + (qh_12 * t11)
    t166 = 2.0 * s50
    work[51] = t166
    n167 = gaussian_rule(work, 557192, settings[3])
    t171 = 1.0 / t63
    t175 = t171 > 0.0
    t176 = (-t171) > 0.0
    t178 = (0.5 * sqrt(2.0)) * (1.0 / sqrt(pi))
    t179 = -t63
    t180 = t178 * where(t175, 0.0, t179)
    t181 = 0.5 * (1.0 / t62)
    t183 = t178 * where(t176, 0.0, t179)
    t185 = where(t175, 1.0, 0.0)
    t186 = t22 * t171
    t188 = where(t176, 1.0, 0.0)
    s168 = s169 = 0.0
    for i1 in range(n167):
        t170 = work[589968 + i1]
        t172 = work[557192 + i1]
        t173 = 1.0 - (t22 * t172)
        t174 = t171 * t173
        t177 = (upper_tail(t174) * where(t175, 0.0, t173)) + (upper_tail(-t174) * where(t176, 0.0, t173))
        t182 = exp(-(t181 * (t173 * t173)))
        t184 = sigmoid(S_4 * t172)
        s168 += t170 * (((t177 + (t180 * t182)) - (t183 * t182)) * t184)
        t187 = t186 * t172
        t189 = ((t185 * upper_tail(t187)) + (t188 * upper_tail(-t187))) * t184
        s169 += t170 * t189
    t190 = 2.0 * s168
    work[52] = t190
    work[53] = (t19 * t11) * s51
    t191 = where(t17 > 0.0, 2.0 * s169, 0.5)
    work[54] = t191
    t192 = t19 * s52
    t193 = 0.5 * Vh_7
    t194 = ((((t10 * mh_3) + (t158 * qh_12)) - (t9 * t16)) + t192) - (t193 * t17)
    t195 = (t194 + ((t193 * t11) * t16)) + (((0.5 * t11) * t16) * lam_8)
    work[55] = t195
    t196 = abs(lam_8)
    t197 = t11 * (Vh_7 + t196)
    t198 = t197 * t6
    work[56] = abs(t160) + (((t198 * t19) * t24) * abs(s39))
    work[57] = abs(t162)
    work[58] = abs(t163)
    work[59] = t198
    t199 = t197 * abs(t9)
    t200 = t199 + t199
    t201 = t200 * t16
    work[60] = t201
    work[61] = t197
    work[62] = (t197 * t20) * t14
    work[63] = (0.5 * (1.0 / (t164 + 1e-160))) * (t201 + (t200 * t15))
    t202 = ((S_4 + (t197 * t13)) + TINY) * abs(t165)
    work[64] = (t202 + t202) + (t200 * qh_12)
    work[65] = abs(t166)
    work[66] = abs(t190)
    work[67] = (t200 * t19) * abs(s51)
    work[68] = abs(t191)
    t203 = (((t198 * mh_3) + ((0.5 * t197) * qh_12)) + (t197 * t16)) + abs(t192)
    t204 = ((t203 + (t201 * t193)) + ((t200 * t193) * t16)) + (((0.5 * t200) * t16) * t196)
    work[69] = t204
