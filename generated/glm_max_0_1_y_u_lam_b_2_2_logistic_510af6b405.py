# Written by scripts/generate.py for 'glm Max(0, 1 - y*u); lam*b**2/2; logistic'
"""Derived by symrep. Do not edit."""

from symrep.numeric.runtime import FARTHEST_KINK, TINY, confined, exp, gaussian_rule, inf, inside, nan, pi, sigmoid, split_gaussian_rule, sqrt, upper_tail, where

SPEC = {'parameters': {'S': 'positive', 'alpha': 'positive', 'lam': 'real'},
 'axes': ['xi', 'z'],
 'tables': [],
 'rows': 22,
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
    t19 = 2.0 * alpha_18
    t20 = 1.0 / S_4
    t21 = t19 * t20
    t22 = t10 * t20
    t23 = t22 + TINY
    t24 = t20 * t20
    t25 = t24 * (t10 * t10)
    t26 = sqrt((t17 + (t23 * t23)) - t25)
    t27 = 1.0 / t26
    t28 = t27 > 0.0
    t29 = -t27
    t30 = (40.0 - where(t28, t27, t29)) > 0.0
    t31 = where(t30, t27, 0.0)
    t32 = 2.0 * t10
    t33 = 1.0 / sqrt((t17 + (TINY * TINY)) + ((t32 * t20) * TINY))
    t34 = where(where(t28, 40.0 - t33, 40.0 + t33) > 0.0, 0.0, 1.0)
    t35 = t9 - t34
    t36 = t27 * t35
    t37 = FARTHEST_KINK > abs(t31 - t36)
    t38 = t27 * t34
    t39 = FARTHEST_KINK > abs(t31 + t38)
    work[163880] = where(t37, -t36, inf)
    work[163881] = where(t39, t38, inf)
    n40 = split_gaussian_rule(work, 32776, settings[3], 2, t31)
    n57 = gaussian_rule(work, 393312, settings[4])
    t65 = t17 - t25
    t66 = sqrt(t65)
    t67 = t66 * t27
    t69 = t27 * t23
    t76 = 0.5 * (1.0 / (t66 + 1e-160))
    t77 = t24 * t32
    t78 = t27 * t27
    t79 = 0.5 * (1.0 / (t26 + 1e-160))
    t80 = t79 * (((2.0 * t23) * t20) - t77)
    t81 = t78 * t80
    t82 = ((t76 * t77) * t27) + (t66 * t81)
    t83 = (t81 * t23) - (t27 * t20)
    t84 = where(t30, -t81, 0.0)
    t85 = t69 * t84
    t90 = t78 * t79
    t91 = (t76 * t27) - (t66 * t90)
    t92 = t90 * t23
    t93 = where(t30, -t90, 0.0)
    t94 = t69 * t93
    for i1 in range(n40):
        t70 = work[32776 + i1]
        t71 = t31 + t70
        t72 = t69 * t71
        t86 = (t83 * t71) - t85
        t95 = (t92 * t71) - t94
        s58 = s59 = s60 = s61 = s62 = s63 = 0.0
        for i2 in range(n57):
            t64 = work[426088 + i2]
            t68 = work[393312 + i2]
            t73 = (t67 * t68) - t72
            t74 = S_4 * t73
            t75 = sigmoid(-t74)
            s58 += t64 * (t73 * t75)
            s59 += t64 * t75
            t87 = (t82 * t68) - t86
            t88 = sigmoid(t74) * t75
            t89 = t88 * (S_4 * t87)
            s60 += t64 * ((t87 * t75) - (t73 * t89))
            s61 += t64 * t89
            t96 = (t91 * t68) + t95
            t97 = t88 * (S_4 * t96)
            s62 += t64 * ((t96 * t75) - (t73 * t97))
            s63 += t64 * t97
        work[196656 + i1] = s58
        work[229432 + i1] = s59
        work[262208 + i1] = s60
        work[294984 + i1] = s61
        work[327760 + i1] = s62
        work[360536 + i1] = s63
    t111 = where(t9 > 0.0, 1.0, inf)
    t113 = 1.0 / t9
    t114 = where(t30, 0.0, 1.0)
    t115 = t113 * t114
    t116 = t113 * t26
    t117 = 1.0 - t34
    t127 = t113 * t113
    t136 = where(t37, t81 * t35, 0.0)
    t138 = where(t39, -(t81 * t34), 0.0)
    t142 = t113 * t80
    t144 = where(t37, t90 * t35, 0.0)
    t145 = where(t39, -(t90 * t34), 0.0)
    t147 = t113 * t79
    t149 = where(t37, t29, 0.0)
    t151 = t127 * t114
    t152 = t127 * t26
    t154 = -t127
    t158 = (2.0 * t113) * t127
    t161 = 0.5 * t113
    t162 = 0.5 * t9
    s41 = s42 = s43 = s44 = s45 = s46 = s47 = s48 = s49 = s50 = s51 = s52 = s53 = s54 = s55 = 0.0
    for i1 in range(n40):
        t56 = work[65552 + i1]
        t98 = work[196656 + i1]
        t99 = work[229432 + i1]
        t100 = work[262208 + i1]
        t101 = work[294984 + i1]
        t102 = work[327760 + i1]
        t103 = work[360536 + i1]
        t104 = work[32776 + i1]
        t105 = t26 * t104
        t106 = where((-(t35 + t105)) > 0.0, -inf, 1.0)
        t107 = where(t106 > (-inf), t106, -inf)
        t108 = where(0.0 > (t34 - t105), inf, 1.0)
        t109 = where(inf > t108, t108, inf)
        t110 = t107 == t109
        t112 = where(t110, t107, nan) == t111
        t118 = t9 * where((-(1.0 - inside(0.0, t107, t109))) > 0.0, 0.0, -1.0)
        t119 = confined((t117 - t118) + t105, t107, t109)
        t120 = 1.0 - where(t110, t107, t119)
        t121 = (-t120) > 0.0
        t122 = where(t121, 0.0, -1.0)
        t123 = where(t112, -(t115 - (t116 * t104)), t122)
        t124 = t98 * t123
        s41 += t56 * t124
        t125 = where(t112, t113, 0.0)
        t126 = t99 * t125
        s42 += t56 * t126
        t128 = t114 - t105
        t129 = t128 * t128
        t130 = t122 * t122
        t131 = where(t112, t127 * t129, t130)
        t132 = t99 * t131
        s43 += t56 * t132
        t133 = work[131104 + i1]
        t134 = work[98328 + i1]
        t135 = where(t133 == 0.0, t134, 0.0)
        t137 = where(t133 == 1.0, t134, 0.0)
        t139 = t31 + t104
        t140 = t139 * t56
        t141 = ((t135 * t136) + (t137 * t138)) - (t140 * t84)
        t143 = t56 * ((t100 * t123) - (t98 * where(t112, t142 * t104, 0.0)))
        s44 += (t141 * t124) - t143
        s45 += (t141 * t126) + (t56 * (t101 * t125))
        t146 = ((t135 * t144) + (t137 * t145)) - (t140 * t93)
        t148 = t56 * ((t102 * t123) + (t98 * where(t112, t147 * t104, 0.0)))
        s46 += (t146 * t124) + t148
        s47 += (t146 * t126) - (t56 * (t103 * t125))
        t150 = t135 * t149
        t153 = (t150 * t124) + (t56 * (t98 * where(t112, t151 - (t152 * t104), 0.0)))
        s48 += t153
        s49 += (t150 * t126) + (t56 * (t99 * where(t112, t154, 0.0)))
        t155 = 2.0 * t128
        t156 = (t101 * t131) + (t99 * where(t112, -(t127 * (t155 * (t80 * t104))), 0.0))
        s50 += (t141 * t132) + (t56 * t156)
        t157 = (t103 * t131) - (t99 * where(t112, -(t127 * (t155 * (t79 * t104))), 0.0))
        s51 += (t146 * t132) - (t56 * t157)
        t159 = (t150 * t132) + (t56 * (t99 * where(t112, -(t158 * t129), 0.0)))
        s52 += t159
        t160 = where(t121, 0.0, t120)
        s53 += t56 * (t99 * t160)
        s54 += t56 * ((t125 * t125) * t99)
        t163 = t56 * (t99 * where(t112, t161 * t129, (t162 * t130) + t160))
        s55 += t163
    t164 = t21 * s41
    t165 = (t19 * t10) * t24
    work[6] = t164 + (t165 * s42)
    t166 = t19 * s43
    work[7] = t166
    t167 = t19 * s42
    work[8] = t167
    work[9] = t10
    work[10] = t17
    work[11] = t9
    work[15] = (t21 * s44) + (((t19 * t24) * s42) + (t165 * s45))
    work[16] = (t21 * s46) + (t165 * s47)
    work[17] = (t21 * s48) + (t165 * s49)
    work[21] = t19 * s50
    work[22] = t19 * s51
    work[23] = t19 * s52
    work[27] = t19 * s45
    work[28] = t19 * s47
    work[29] = t19 * s49
    work[30] = t5 * t9
    work[32] = -(t6 * t11)
    work[36] = t11 * ((2.0 * t14) * S_4)
    work[37] = t11
    work[38] = -(((2.0 * t9) * t11) * t16)
    work[44] = -t11
    work[48] = (t20 * t9) * t14
    t168 = sqrt(t17 - (t11 * t15))
    work[49] = t168
    t169 = (S_4 - (t13 * t9)) - TINY
    work[50] = (t169 * t169) + (qh_12 * t11)
    t170 = 2.0 * s53
    work[51] = t170
    n171 = gaussian_rule(work, 557192, settings[3])
    t175 = 1.0 / t66
    t179 = t175 > 0.0
    t180 = (-t175) > 0.0
    t182 = (0.5 * sqrt(2.0)) * (1.0 / sqrt(pi))
    t183 = -t66
    t184 = t182 * where(t179, 0.0, t183)
    t185 = 0.5 * (1.0 / t65)
    t187 = t182 * where(t180, 0.0, t183)
    t189 = where(t179, 1.0, 0.0)
    t190 = t22 * t175
    t192 = where(t180, 1.0, 0.0)
    s172 = s173 = 0.0
    for i1 in range(n171):
        t174 = work[589968 + i1]
        t176 = work[557192 + i1]
        t177 = 1.0 - (t22 * t176)
        t178 = t175 * t177
        t181 = (upper_tail(t178) * where(t179, 0.0, t177)) + (upper_tail(-t178) * where(t180, 0.0, t177))
        t186 = exp(-(t185 * (t177 * t177)))
        t188 = sigmoid(S_4 * t176)
        s172 += t174 * (((t181 + (t184 * t186)) - (t187 * t186)) * t188)
        t191 = t190 * t176
        t193 = ((t189 * upper_tail(t191)) + (t192 * upper_tail(-t191))) * t188
        s173 += t174 * t193
    t194 = 2.0 * s172
    work[52] = t194
    work[53] = (t19 * t11) * s54
    t195 = where(t17 > 0.0, 2.0 * s173, 0.5)
    work[54] = t195
    t196 = t19 * s55
    t197 = 0.5 * Vh_7
    t198 = ((((t10 * mh_3) + (t162 * qh_12)) - (t9 * t16)) + t196) - (t197 * t17)
    t199 = (t198 + ((t197 * t11) * t16)) + (((0.5 * t11) * t16) * lam_8)
    work[55] = t199
    t200 = abs(lam_8)
    t201 = t11 * (Vh_7 + t200)
    t202 = t201 * t6
    work[56] = abs(t164) + (((t202 * t19) * t24) * abs(s42))
    work[57] = abs(t166)
    work[58] = abs(t167)
    work[59] = t202
    t203 = t201 * abs(t9)
    t204 = t203 + t203
    t205 = t204 * t16
    work[60] = t205
    work[61] = t201
    work[62] = (t201 * t20) * t14
    work[63] = (0.5 * (1.0 / (t168 + 1e-160))) * (t205 + (t204 * t15))
    t206 = ((S_4 + (t201 * t13)) + TINY) * abs(t169)
    work[64] = (t206 + t206) + (t204 * qh_12)
    work[65] = abs(t170)
    work[66] = abs(t194)
    work[67] = (t204 * t19) * abs(s54)
    work[68] = abs(t195)
    t207 = (((t202 * mh_3) + ((0.5 * t201) * qh_12)) + (t201 * t16)) + abs(t196)
    t208 = ((t207 + (t205 * t197)) + ((t204 * t197) * t16)) + (((0.5 * t204) * t16) * t200)
    work[69] = t208
