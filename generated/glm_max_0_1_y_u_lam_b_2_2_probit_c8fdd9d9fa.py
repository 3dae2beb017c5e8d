# Written by scripts/generate.py for 'glm Max(0, 1 - y*u); lam*b**2/2; probit'
"""Derived by symrep. Do not edit."""

from symrep.numeric.runtime import FARTHEST_KINK, TINY, confined, exp, inf, inside, nan, pi, split_gaussian_rule, sqrt, upper_tail, where

SPEC = {'parameters': {'S': 'positive', 'alpha': 'positive', 'lam': 'real', 'sigma': 'nonnegative'},
 'axes': ['xi'],
 'tables': [],
 'rows': 16,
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
    sigma_20 = settings[3]
    t21 = (sigma_20 * sigma_20) + t5
    t22 = 1.0 / sqrt(t21)
    t23 = t19 * t22
    t24 = (t10 * t22) + TINY
    t25 = t24 * t24
    t26 = 1.0 / t21
    t27 = (t10 * t10) * t26
    t28 = sqrt((t17 + t25) - t27)
    t29 = 1.0 / t28
    t30 = t29 > 0.0
    t31 = -t29
    t32 = (40.0 - where(t30, t29, t31)) > 0.0
    t33 = where(t32, t29, 0.0)
    t34 = 2.0 * t10
    t35 = 1.0 / sqrt((t17 + (TINY * TINY)) + ((t34 * t22) * TINY))
    t36 = where(where(t30, 40.0 - t35, 40.0 + t35) > 0.0, 0.0, 1.0)
    t37 = t9 - t36
    t38 = t29 * t37
    t39 = FARTHEST_KINK > abs(t33 - t38)
    t40 = t29 * t36
    t41 = FARTHEST_KINK > abs(t33 + t40)
    work[163880] = where(t39, -t38, inf)
    work[163881] = where(t41, t40, inf)
    n42 = split_gaussian_rule(work, 32776, settings[4], 2, t33)
    t59 = t29 * t24
    t60 = t17 - t27
    t61 = sqrt(t60)
    t62 = 1.0 / t61
    t63 = t62 * t22
    t64 = t63 * t28
    t65 = where((-t64) > 0.0, 1.0, 0.0)
    t66 = t59 * t65
    t70 = t62 * t24
    t73 = where(t64 > 0.0, 1.0, 0.0)
    t74 = t59 * t73
    t77 = (0.5 * sqrt(2.0)) * (1.0 / sqrt(pi))
    t78 = t77 * t61
    t79 = t78 * t29
    t80 = t79 * t73
    t81 = 1.0 / t60
    t82 = 0.5 * t81
    t83 = t82 * t25
    t86 = t79 * t65
    t94 = where(t9 > 0.0, 1.0, inf)
    t96 = 1.0 / t9
    t97 = where(t32, 0.0, 1.0)
    t98 = t96 * t97
    t99 = t96 * t28
    t100 = 1.0 - t36
    t111 = t96 * t96
    t120 = t29 * t29
    t121 = 0.5 * (1.0 / (t28 + 1e-160))
    t122 = (2.0 * t24) * t22
    t123 = t34 * t26
    t124 = t121 * (t122 - t123)
    t125 = t120 * t124
    t126 = where(t39, t125 * t37, 0.0)
    t128 = where(t41, -(t125 * t36), 0.0)
    t130 = where(t32, -t125, 0.0)
    t132 = (t125 * t24) - (t29 * t22)
    t133 = t132 * t65
    t134 = t66 * t130
    t136 = t62 * t62
    t137 = 0.5 * (1.0 / (t61 + 1e-160))
    t138 = t137 * t123
    t139 = ((t136 * t138) * t24) + t63
    t140 = t70 * t130
    t142 = t132 * t73
    t143 = t74 * t130
    t145 = ((t77 * t138) * t29) + (t78 * t125)
    t146 = t145 * t73
    t147 = t81 * t81
    t148 = ((0.5 * (t147 * t123)) * t25) + (t82 * t122)
    t151 = t145 * t65
    t153 = t96 * t124
    t156 = t120 * t121
    t157 = where(t39, t156 * t37, 0.0)
    t158 = where(t41, -(t156 * t36), 0.0)
    t159 = where(t32, -t156, 0.0)
    t161 = t156 * t24
    t162 = t161 * t65
    t163 = t66 * t159
    t164 = (t136 * t137) * t24
    t165 = t70 * t159
    t167 = t161 * t73
    t168 = t74 * t159
    t170 = ((t77 * t137) * t29) - (t78 * t156)
    t171 = t170 * t73
    t172 = (0.5 * t147) * t25
    t174 = t170 * t65
    t176 = t96 * t121
    t179 = where(t39, t31, 0.0)
    t181 = t111 * t97
    t182 = t111 * t28
    t184 = -t111
    t188 = (2.0 * t96) * t111
    t191 = 0.5 * t96
    t192 = 0.5 * t9
    s43 = s44 = s45 = s46 = s47 = s48 = s49 = s50 = s51 = s52 = s53 = s54 = s55 = s56 = s57 = 0.0
    for i1 in range(n42):
        t58 = work[65552 + i1]
        t67 = work[32776 + i1]
        t68 = t33 + t67
        t69 = t66 * t68
        t71 = t70 * t68
        t72 = upper_tail(t71)
        t75 = t74 * t68
        t76 = upper_tail(-t71)
        t84 = t68 * t68
        t85 = exp(-(t83 * t84))
        t87 = (((t69 * t72) + (t75 * t76)) + (t80 * t85)) - (t86 * t85)
        t88 = t28 * t67
        t89 = where((-(t37 + t88)) > 0.0, -inf, 1.0)
        t90 = where(t89 > (-inf), t89, -inf)
        t91 = where(0.0 > (t36 - t88), inf, 1.0)
        t92 = where(inf > t91, t91, inf)
        t93 = t90 == t92
        t95 = where(t93, t90, nan) == t94
        t101 = t9 * where((-(1.0 - inside(0.0, t90, t92))) > 0.0, 0.0, -1.0)
        t102 = confined((t100 - t101) + t88, t90, t92)
        t103 = 1.0 - where(t93, t90, t102)
        t104 = (-t103) > 0.0
        t105 = where(t104, 0.0, -1.0)
        t106 = where(t95, -(t98 - (t99 * t67)), t105)
        t107 = t87 * t106
        s43 += t58 * t107
        t108 = (t65 * t72) + (t73 * t76)
        t109 = where(t95, t96, 0.0)
        t110 = t108 * t109
        s44 += t58 * t110
        t112 = t97 - t88
        t113 = t112 * t112
        t114 = t105 * t105
        t115 = where(t95, t111 * t113, t114)
        t116 = t108 * t115
        s45 += t58 * t116
        t117 = work[131104 + i1]
        t118 = work[98328 + i1]
        t119 = where(t117 == 0.0, t118, 0.0)
        t127 = where(t117 == 1.0, t118, 0.0)
        t129 = t68 * t58
        t131 = ((t119 * t126) + (t127 * t128)) - (t129 * t130)
        t135 = t77 * exp(-(0.5 * (t71 * t71)))
        t141 = t135 * ((t139 * t68) + t140)
        t144 = ((((t133 * t68) - t134) * t72) + (t69 * t141)) + ((((t142 * t68) - t143) * t76) - (t75 * t141))
        t149 = 2.0 * t68
        t150 = t85 * ((t148 * t84) + (t83 * (t149 * t130)))
        t152 = (t144 + ((t146 * t85) + (t80 * t150))) - ((t151 * t85) + (t86 * t150))
        t154 = t58 * ((t152 * t106) - (t87 * where(t95, t153 * t67, 0.0)))
        s46 += (t131 * t107) - t154
        t155 = (t65 * t141) - (t73 * t141)
        s47 += (t131 * t110) - (t58 * (t155 * t109))
        t160 = ((t119 * t157) + (t127 * t158)) - (t129 * t159)
        t166 = t135 * ((t164 * t68) - t165)
        t169 = ((((t162 * t68) - t163) * t72) - (t69 * t166)) + ((((t167 * t68) - t168) * t76) + (t75 * t166))
        t173 = t85 * ((t172 * t84) - (t83 * (t149 * t159)))
        t175 = (t169 - ((t171 * t85) + (t80 * t173))) + ((t174 * t85) + (t86 * t173))
        t177 = t58 * ((t175 * t106) - (t87 * where(t95, t176 * t67, 0.0)))
        s48 += (t160 * t107) - t177
        t178 = (t65 * t166) - (t73 * t166)
        s49 += (t160 * t110) + (t58 * (t178 * t109))
        t180 = t119 * t179
        t183 = (t180 * t107) + (t58 * (t87 * where(t95, t181 - (t182 * t67), 0.0)))
        s50 += t183
        s51 += (t180 * t110) + (t58 * (t108 * where(t95, t184, 0.0)))
        t185 = 2.0 * t112
        t186 = (t155 * t115) - (t108 * where(t95, -(t111 * (t185 * (t124 * t67))), 0.0))
        s52 += (t131 * t116) - (t58 * t186)
        t187 = (t178 * t115) + (t108 * where(t95, -(t111 * (t185 * (t121 * t67))), 0.0))
        s53 += (t160 * t116) + (t58 * t187)
        t189 = (t180 * t116) + (t58 * (t108 * where(t95, -(t188 * t113), 0.0)))
        s54 += t189
        t190 = where(t104, 0.0, t103)
        s55 += t58 * (t108 * t190)
        s56 += t58 * ((t109 * t109) * t108)
        t193 = t58 * (t108 * where(t95, t191 * t113, (t192 * t114) + t190))
        s57 += t193
    t194 = t23 * s43
    t195 = (t19 * t10) * t26
    work[6] = -(t194 - (t195 * s44))
    t196 = t19 * s45
    work[7] = t196
    t197 = t19 * s44
    work[8] = t197
    work[9] = t10
    work[10] = t17
    work[11] = t9
    work[15] = -((t23 * s46) - (((t19 * t26) * s44) + (t195 * s47)))
    work[16] = -((t23 * s48) - (t195 * s49))
    work[17] = -((t23 * s50) - (t195 * s51))
    work[21] = t19 * s52
    work[22] = t19 * s53
    work[23] = t19 * s54
    work[27] = t19 * s47
    work[28] = t19 * s49
    work[29] = t19 * s51
    work[30] = t5 * t9
    work[32] = -(t6 * t11)
    work[36] = t11 * ((2.0 * t14) * S_4)
    work[37] = t11
    work[38] = -(((2.0 * t9) * t11) * t16)
    work[44] = -t11
    t198 = 1.0 / S_4
    work[48] = (t198 * t9) * t14
    t199 = sqrt(t17 - (t11 * t15))
    work[49] = t199
    t200 = (S_4 - (t13 * t9)) - TINY
    work[50] = (t200 * t200) + (qh_12 * t11)
    t201 = 2.0 * s55
    work[51] = t201
    work[327760] = where(FARTHEST_KINK > abs(t29), t29, inf)
    n202 = split_gaussian_rule(work, 196656, settings[4], 1, 0.0)
    s203 = 0.0
    for i1 in range(n202):
        t204 = work[229432 + i1]
        t205 = work[196656 + i1]
        t206 = t70 * t205
        t207 = 1.0 - (t28 * t205)
        t208 = ((t65 * upper_tail(t206)) + (t73 * upper_tail(-t206))) * where((-t207) > 0.0, 0.0, t207)
        s203 += t204 * t208
    t209 = 2.0 * s203
    work[52] = t209
    work[53] = (t19 * t11) * s56
    work[491640] = where(FARTHEST_KINK > 0.0, 0.0, inf)
    n210 = split_gaussian_rule(work, 360536, settings[4], 1, 0.0)
    s211 = 0.0
    for i1 in range(n210):
        t212 = work[393312 + i1]
        t213 = work[360536 + i1]
        t214 = t70 * t213
        t215 = ((t65 * upper_tail(t214)) + (t73 * upper_tail(-t214))) * where((-(t28 * t213)) > 0.0, 1.0, 0.0)
        s211 += t212 * t215
    t216 = where(t17 > 0.0, 2.0 * s211, 0.5)
    work[54] = t216
    t217 = t19 * s57
    t218 = 0.5 * Vh_7
    t219 = ((((t10 * mh_3) + (t192 * qh_12)) - (t9 * t16)) + t217) - (t218 * t17)
    t220 = (t219 + ((t218 * t11) * t16)) + (((0.5 * t11) * t16) * lam_8)
    work[55] = t220
    t221 = abs(lam_8)
    t222 = t11 * (Vh_7 + t221)
    t223 = t222 * t6
    work[56] = abs(t194) + (((t223 * t19) * t26) * abs(s44))
    work[57] = abs(t196)
    work[58] = abs(t197)
    work[59] = t223
    t224 = t222 * abs(t9)
    t225 = t224 + t224
    t226 = t225 * t16
    work[60] = t226
    work[61] = t222
    work[62] = (t222 * t198) * t14
    work[63] = (0.5 * (1.0 / (t199 + 1e-160))) * (t226 + (t225 * t15))
    t227 = ((S_4 + (t222 * t13)) + TINY) * abs(t200)
    work[64] = (t227 + t227) + (t225 * qh_12)
    work[65] = abs(t201)
    work[66] = abs(t209)
    work[67] = (t225 * t19) * abs(s56)
    work[68] = abs(t216)
    t228 = (((t223 * mh_3) + ((0.5 * t222) * qh_12)) + (t222 * t16)) + abs(t217)
    t229 = ((t228 + (t226 * t218)) + ((t225 * t218) * t16)) + (((0.5 * t225) * t16) * t221)
    work[69] = t229
