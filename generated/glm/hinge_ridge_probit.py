# Written by scripts/generate.py from symrep.models.glm.model:GLM.system(Formula('Max(0, 1 - y*u)', 'u', 'y'), Formula('lam*b**2/2', 'b', None), Teacher(law=TypedLaw('sign(h + Normal(0, sigma))', 'h', (('eps', 'nonnegative'), ('nu', 'positive'), ('share', 'positive'), ('sigma', 'nonnegative'), ('sigma_out', 'positive'))), has_intercept=False, is_clustered=False), Population(prior=TypedLaw('Mixture([Normal(0, S/sqrt(sparsity)), 0], [sparsity, 1 - sparsity])', None, (('S', 'positive'), ('sparsity', 'positive'))), is_correlated=False, activation=None, group=1), ())
"""Derived by symrep. Do not edit."""

from symrep.numeric.runtime import FARTHEST_KINK, TINY, confined, exp, inf, inside, nan, pi, split_gaussian_rule, sqrt, upper_tail, where

SPEC = {'parameters': {'S': 'positive', 'alpha': 'positive', 'lam': 'real', 'sigma': 'nonnegative'},
 'axes': ['xi'],
 'tables': [],
 'rows': 16,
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
    t24 = (t10 * t22) + TINY
    t25 = t24 * t24
    t26 = 1.0 / t21
    t27 = (t10 * t10) * t26
    t28 = sqrt((t17 + t25) - t27)
    t29 = 1.0 / t28
    t30 = -t29
    t31 = (40.0 - where(t29 > 0.0, t29, t30)) > 0.0
    t32 = where(t31, t29, 0.0)
    t33 = where(t31, 0.0, 1.0)
    t34 = t9 - t33
    t35 = t29 * t34
    t36 = FARTHEST_KINK > abs(t32 - t35)
    t37 = t29 * t33
    t38 = FARTHEST_KINK > abs(t32 + t37)
    work[163880] = where(t36, -t35, inf)
    work[163881] = where(t38, t37, inf)
    n39 = split_gaussian_rule(work, 32776, settings[4], 2, t32)
    t56 = t29 * t24
    t57 = t17 - t27
    t58 = sqrt(t57)
    t59 = 1.0 / t58
    t60 = t59 * t22
    t61 = t60 * t28
    t62 = where((-t61) > 0.0, 1.0, 0.0)
    t63 = t56 * t62
    t67 = t59 * t24
    t70 = where(t61 > 0.0, 1.0, 0.0)
    t71 = t56 * t70
    t74 = (0.5 * sqrt(2.0)) * (1.0 / sqrt(pi))
    t75 = t74 * t58
    t76 = t75 * t29
    t77 = t76 * t70
    t78 = 1.0 / t57
    t79 = 0.5 * t78
    t80 = t79 * t25
    t83 = t76 * t62
    t92 = where(t9 > 0.0, 1.0, inf)
    t94 = 1.0 / t9
    t95 = t94 * t33
    t96 = t94 * t28
    t97 = 1.0 - t33
    t108 = t94 * t94
    t116 = t29 * t29
    t117 = 0.5 * (1.0 / (t28 + 1e-160))
    t118 = (2.0 * t24) * t22
    t119 = (2.0 * t10) * t26
    t120 = t117 * (t118 - t119)
    t121 = t116 * t120
    t122 = where(t36, t121 * t34, 0.0)
    t124 = where(t38, -(t121 * t33), 0.0)
    t126 = where(t31, -t121, 0.0)
    t128 = (t121 * t24) - (t29 * t22)
    t129 = t128 * t62
    t130 = t63 * t126
    t132 = t59 * t59
    t133 = 0.5 * (1.0 / (t58 + 1e-160))
    t134 = t133 * t119
    t135 = ((t132 * t134) * t24) + t60
    t136 = t67 * t126
    t138 = t128 * t70
    t139 = t71 * t126
    t141 = ((t74 * t134) * t29) + (t75 * t121)
    t142 = t141 * t70
    t143 = t78 * t78
    t144 = ((0.5 * (t143 * t119)) * t25) + (t79 * t118)
    t147 = t141 * t62
    t149 = t94 * t120
    t152 = t116 * t117
    t153 = where(t36, t152 * t34, 0.0)
    t154 = where(t38, -(t152 * t33), 0.0)
    t155 = where(t31, -t152, 0.0)
    t157 = t152 * t24
    t158 = t157 * t62
    t159 = t63 * t155
    t160 = (t132 * t133) * t24
    t161 = t67 * t155
    t163 = t157 * t70
    t164 = t71 * t155
    t166 = ((t74 * t133) * t29) - (t75 * t152)
    t167 = t166 * t70
    t168 = (0.5 * t143) * t25
    t170 = t166 * t62
    t172 = t94 * t117
    t175 = where(t36, t30, 0.0)
    t177 = t108 * t33
    t178 = t108 * t28
    t180 = -t108
    t184 = (2.0 * t94) * t108
    t187 = 0.5 * t94
    t188 = 0.5 * t9
    s40 = s41 = s42 = s43 = s44 = s45 = s46 = s47 = s48 = s49 = s50 = s51 = s52 = s53 = s54 = 0.0
    for i1 in range(n39):
        t55 = work[65552 + i1]
        t64 = work[32776 + i1]
        t65 = t32 + t64
        t66 = t63 * t65
        t68 = t67 * t65
        t69 = upper_tail(t68)
        t72 = t71 * t65
        t73 = upper_tail(-t68)
        t81 = t65 * t65
        t82 = exp(-(t80 * t81))
        t84 = (((t66 * t69) + (t72 * t73)) + (t77 * t82)) - (t83 * t82)
        t85 = t28 * t64
        t86 = where((-(t34 + t85)) > 0.0, -inf, 1.0)
        t87 = where(t86 > (-inf), t86, -inf)
        t88 = t33 - t85
        t89 = where(0.0 > t88, inf, 1.0)
        t90 = where(inf > t89, t89, inf)
        t91 = t87 == t90
        t93 = where(t91, t87, nan) == t92
        t98 = t9 * where((-(1.0 - inside(0.0, t87, t90))) > 0.0, 0.0, -1.0)
        t99 = confined((t97 - t98) + t85, t87, t90)
        t100 = 1.0 - where(t91, t87, t99)
        t101 = (-t100) > 0.0
        t102 = where(t101, 0.0, -1.0)
        t103 = where(t93, -(t95 - (t96 * t64)), t102)
        t104 = t84 * t103
        s40 += t55 * t104
        t105 = (t62 * t69) + (t70 * t73)
        t106 = where(t93, t94, 0.0)
        t107 = t105 * t106
        s41 += t55 * t107
        t109 = t88 * t88
        t110 = t102 * t102
        t111 = where(t93, t108 * t109, t110)
        t112 = t105 * t111
        s42 += t55 * t112
        t113 = work[131104 + i1]
        t114 = work[98328 + i1]
        t115 = where(t113 == 0.0, t114, 0.0)
        t123 = where(t113 == 1.0, t114, 0.0)
        t125 = t65 * t55
        t127 = ((t115 * t122) + (t123 * t124)) - (t125 * t126)
        t131 = t74 * exp(-(0.5 * (t68 * t68)))
        t137 = t131 * ((t135 * t65) + t136)
        t140 = ((((t129 * t65) - t130) * t69) + (t66 * t137)) + ((((t138 * t65) - t139) * t73) - (t72 * t137))
        t145 = 2.0 * t65
        t146 = t82 * ((t144 * t81) + (t80 * (t145 * t126)))
        t148 = (t140 + ((t142 * t82) + (t77 * t146))) - ((t147 * t82) + (t83 * t146))
        t150 = t55 * ((t148 * t103) - (t84 * where(t93, t149 * t64, 0.0)))
        s43 += (t127 * t104) - t150
        t151 = (t62 * t137) - (t70 * t137)
        s44 += (t127 * t107) - (t55 * (t151 * t106))
        t156 = ((t115 * t153) + (t123 * t154)) - (t125 * t155)
        t162 = t131 * ((t160 * t65) - t161)
        t165 = ((((t158 * t65) - t159) * t69) - (t66 * t162)) + ((((t163 * t65) - t164) * t73) + (t72 * t162))
        t169 = t82 * ((t168 * t81) - (t80 * (t145 * t155)))
        t171 = (t165 - ((t167 * t82) + (t77 * t169))) + ((t170 * t82) + (t83 * t169))
        t173 = t55 * ((t171 * t103) - (t84 * where(t93, t172 * t64, 0.0)))
        s45 += (t156 * t104) - t173
        t174 = (t62 * t162) - (t70 * t162)
        s46 += (t156 * t107) + (t55 * (t174 * t106))
        t176 = t115 * t175
        t179 = (t176 * t104) + (t55 * (t84 * where(t93, t177 - (t178 * t64), 0.0)))
        s47 += t179
        s48 += (t176 * t107) + (t55 * (t105 * where(t93, t180, 0.0)))
        t181 = 2.0 * t88
        t182 = (t151 * t111) - (t105 * where(t93, -(t108 * (t181 * (t120 * t64))), 0.0))
        s49 += (t127 * t112) - (t55 * t182)
        t183 = (t174 * t111) + (t105 * where(t93, -(t108 * (t181 * (t117 * t64))), 0.0))
        s50 += (t156 * t112) + (t55 * t183)
        t185 = (t176 * t112) + (t55 * (t105 * where(t93, -(t184 * t109), 0.0)))
        s51 += t185
        t186 = where(t101, 0.0, t100)
        s52 += t55 * (t105 * t186)
        s53 += t55 * ((t106 * t106) * t105)
        t189 = t55 * (t105 * where(t93, t187 * t109, (t188 * t110) + t186))
        s54 += t189
    t190 = t23 * s40
    t191 = (t19 * t10) * t26
    work[6] = -(t190 - (t191 * s41))
    t192 = t19 * s42
    work[7] = t192
    t193 = t19 * s41
    work[8] = t193
    work[9] = t10
    work[10] = t17
    work[11] = t9
    work[15] = -((t23 * s43) - (((t19 * t26) * s41) + (t191 * s44)))
    work[16] = -((t23 * s45) - (t191 * s46))
    work[17] = -((t23 * s47) - (t191 * s48))
    work[21] = t19 * s49
    work[22] = t19 * s50
    work[23] = t19 * s51
    work[27] = t19 * s44
    work[28] = t19 * s46
    work[29] = t19 * s48
    work[30] = t5 * t9
    work[32] = -(t6 * t11)
    work[36] = t11 * ((2.0 * t14) * S_4)
    work[37] = t11
    work[38] = -(((2.0 * t9) * t11) * t16)
    work[44] = -t11
    t194 = 1.0 / S_4
    work[48] = (t194 * t9) * t14
    t195 = sqrt(t17 - (t11 * t15))
    work[49] = t195
    t196 = (S_4 - (t13 * t9)) - TINY
    work[50] = (t196 * t196) + (qh_12 * t11)
    t197 = 2.0 * s52
    work[51] = t197
    work[327760] = where(FARTHEST_KINK > abs(t29), t29, inf)
    n198 = split_gaussian_rule(work, 196656, settings[4], 1, 0.0)
    s199 = 0.0
    for i1 in range(n198):
        t200 = work[229432 + i1]
        t201 = work[196656 + i1]
        t202 = t67 * t201
        t203 = 1.0 - (t28 * t201)
        t204 = ((t62 * upper_tail(t202)) + (t70 * upper_tail(-t202))) * where((-t203) > 0.0, 0.0, t203)
        s199 += t200 * t204
    t205 = 2.0 * s199
    work[52] = t205
    work[53] = (t19 * t11) * s53
    work[491640] = where(FARTHEST_KINK > 0.0, 0.0, inf)
    n206 = split_gaussian_rule(work, 360536, settings[4], 1, 0.0)
    s207 = 0.0
    for i1 in range(n206):
        t208 = work[393312 + i1]
        t209 = work[360536 + i1]
        t210 = t67 * t209
        t211 = ((t62 * upper_tail(t210)) + (t70 * upper_tail(-t210))) * where((-(t28 * t209)) > 0.0, 1.0, 0.0)
        s207 += t208 * t211
    t212 = where(t17 > 0.0, 2.0 * s207, 0.5)
    work[54] = t212
    t213 = t19 * s54
    t214 = 0.5 * Vh_7
    t215 = ((((t10 * mh_3) + (t188 * qh_12)) - (t9 * t16)) + t213) - (t214 * t17)
    t216 = (t215 + ((t214 * t11) * t16)) + (((0.5 * t11) * t16) * lam_8)
    work[55] = t216
    t217 = abs(lam_8)
    t218 = t11 * (Vh_7 + t217)
    t219 = t218 * t6
    work[56] = abs(t190) + (((t219 * t19) * t26) * abs(s41))
    work[57] = abs(t192)
    work[58] = abs(t193)
    work[59] = t219
    t220 = t218 * abs(t9)
    t221 = t220 + t220
    t222 = t221 * t16
    work[60] = t222
    work[61] = t218
    work[62] = (t218 * t194) * t14
    work[63] = (0.5 * (1.0 / (t195 + 1e-160))) * (t222 + (t221 * t15))
    t223 = ((S_4 + (t218 * t13)) + TINY) * abs(t196)
    work[64] = (t223 + t223) + (t221 * qh_12)
    work[65] = abs(t197)
    work[66] = abs(t205)
    work[67] = (t221 * t19) * abs(s53)
    work[68] = abs(t212)
    t224 = (((t219 * mh_3) + ((0.5 * t218) * qh_12)) + (t218 * t16)) + abs(t213)
    t225 = ((t224 + (t222 * t214)) + ((t221 * t214) * t16)) + (((0.5 * t221) * t16) * t217)
    work[69] = t225
