# Written by scripts/generate.py from symrep.models.cox.integrands:coefficient_system(Formula('lam*Abs(b)', 'b', None), Population(prior=TypedLaw('Mixture([Normal(0, S/sqrt(sparsity)), 0], [sparsity, 1 - sparsity])', None, (('S', 'positive'), ('sparsity', 'positive'))), is_correlated=False, activation=None, group=1))
"""Derived by symrep. Do not edit."""

from symrep.numeric.runtime import FARTHEST_KINK, TINY, confined, counting_rule, exp, inf, inside, nan, pi, split_gaussian_rule, sqrt, upper_tail, where

SPEC = {'parameters': {'S': 'positive', 'lam': 'real', 'sparsity': 'positive', 'zeta': 'positive'},
 'axes': ['z0'],
 'tables': [],
 'rows': 16,
 'is_adaptive': False,
 'unknowns': {'m': 'positive',
              'g': 'positive',
              'f': 'negative',
              'w': 'positive',
              'u2': 'positive',
              'v': 'positive'},
 'explicit': [True, True, True],
 'results': ['S_tilde', 'kappa', 'slope', 'scatter', 'mse', 'tpr', 'fpr', 'free_energy'],
 'order': ['m', 'g', 'f', 'w', 'v', 'u2', 'S_tilde', 'kappa', 'slope', 'scatter', 'mse', 'tpr', 'fpr',
           'free_energy'],
 'is_trusted': True,
 'easy': {}}


def kernel(settings, work, count):
    if count == 0:
        work[0] = 1.0
        work[1] = 1.0
        work[2] = -1.0
        return
    if count == 2:
        work[32775] = 0.0
        work[32774] = 0.0
        return
    m_1 = work[0]
    sparsity_2 = settings[2]
    t3 = sqrt(sparsity_2)
    t4 = 1.0 / t3
    t5 = m_1 * t4
    n6 = counting_rule(work, 32776, 2.0)
    t26 = 1.0 - sparsity_2
    lam_29 = settings[1]
    f_30 = work[2]
    S_31 = settings[0]
    t32 = S_31 * m_1
    t33 = t32 * t4
    t63 = where((2.0 * lam_29) > 0.0, 0.0, inf)
    g_65 = work[1]
    t66 = 1.0 / g_65
    t67 = (S_31 * t66) * t4
    t76 = S_31 * t4
    t86 = t66 * t66
    t87 = (S_31 * t86) * t4
    t94 = -t86
    t103 = 1.0 / S_31
    t104 = t103 * t3
    s7 = s8 = s9 = s10 = s11 = s12 = s13 = s14 = s15 = s16 = s17 = s18 = s19 = s20 = s21 = s22 = s23 = s24 = 0.0
    for i1 in range(n6):
        t25 = 1.0 > work[32776 + i1]
        t27 = where(t25, sparsity_2, t26)
        t28 = where(t25, 1.0, 0.0)
        t34 = TINY + (t33 * t28)
        t35 = f_30 - (t34 * t34)
        t36 = sqrt(-t35)
        t37 = 1.0 / t36
        t38 = lam_29 * t37
        t39 = -t38
        t40 = FARTHEST_KINK > abs(t39)
        t41 = FARTHEST_KINK > abs(t38)
        work[327760] = where(t40, t39, inf)
        work[327761] = where(t41, t38, inf)
        n42 = split_gaussian_rule(work, 196656, settings[4], 2, 0.0)
        t68 = t67 * t28
        t74 = t37 * t37
        t75 = 0.5 * (1.0 / (t36 + 1e-160))
        t77 = t76 * t28
        t78 = (2.0 * t34) * t77
        t79 = t75 * t78
        t80 = t74 * t79
        t81 = lam_29 * t80
        t82 = where(t40, t81, 0.0)
        t84 = where(t41, -t81, 0.0)
        t88 = -(t87 * t28)
        t89 = t74 * t75
        t90 = lam_29 * t89
        t91 = where(t40, -t90, 0.0)
        t92 = where(t41, t90, 0.0)
        t98 = (t77 * t37) * t34
        s43 = s44 = s45 = s46 = s47 = s48 = s49 = s50 = s51 = s52 = s53 = s54 = 0.0
        for i2 in range(n42):
            t55 = work[229432 + i2]
            t56 = work[196656 + i2]
            t57 = t36 * t56
            t58 = where((-(lam_29 + t57)) > 0.0, -inf, 0.0)
            t59 = where(t58 > (-inf), t58, -inf)
            t60 = where(0.0 > (lam_29 - t57), inf, 0.0)
            t61 = where(inf > t60, t60, inf)
            t62 = t59 == t61
            t64 = where(t62, t59, nan) == t63
            t69 = where(t64, 0.0, t68)
            s43 += t55 * t69
            t70 = where(t64, 0.0, t66)
            s44 += t55 * t70
            t71 = work[294984 + i2]
            t72 = work[262208 + i2]
            t73 = where(t71 == 0.0, t72, 0.0)
            t83 = where(t71 == 1.0, t72, 0.0)
            t85 = (t73 * t82) + (t83 * t84)
            s45 += t85 * t69
            s46 += t55 * where(t64, 0.0, t88)
            t93 = (t73 * t91) + (t83 * t92)
            s47 += t93 * t69
            s48 += t85 * t70
            s49 += t55 * where(t64, 0.0, t94)
            s50 += t93 * t70
            t95 = (lam_29 * where(inside(0.0, t59, t61) > 0.0, 1.0, -1.0)) - t57
            t96 = confined(-(t95 * t66), t59, t61)
            t97 = where(t62, t59, t96)
            s51 += t55 * (t56 * t97)
            t99 = t97 - (t98 * t56)
            s52 += t55 * (t99 * t99)
            s53 += t55 * where(t97 > 0.0, t97, -t97)
            s54 += t55 * (t97 * t97)
        s7 += t27 * (t28 * s43)
        s8 += t27 * s44
        t100 = t28 * t28
        t101 = 1.0 / t35
        s9 += t27 * (t100 * t101)
        s10 += t27 * (t28 * s45)
        s11 += t27 * (t28 * s46)
        s12 += t27 * (t28 * s47)
        s13 += t27 * s48
        s14 += t27 * s49
        s15 += t27 * s50
        t102 = t101 * t101
        s16 += t27 * (t100 * (t102 * t78))
        s17 += t27 * (t100 * t102)
        s18 += t27 * (((t28 * t37) * t34) * s51)
        s19 += t27 * s52
        t105 = t104 * (1.0 / t28)
        t106 = -t77
        s20 += t27 * where((-t105) > 0.0, t77, t106)
        s21 += t27 * where(t105 > 0.0, t77, t106)
        s22 += t27 * s53
        s23 += t27 * s54
        s24 += t27 * (t36 * s51)
    t107 = t5 * s7
    work[3] = t107
    work[4] = s8
    t141 = t107 * t4
    s108 = s109 = s110 = s111 = s112 = 0.0
    for i1 in range(n6):
        t113 = 1.0 > work[32776 + i1]
        t114 = where(t113, sparsity_2, t26)
        t115 = where(t113, 1.0, 0.0)
        t116 = TINY + (t33 * t115)
        t117 = f_30 - (t116 * t116)
        t118 = sqrt(-t117)
        t119 = 1.0 / t118
        t120 = lam_29 * t119
        t121 = -t120
        t122 = FARTHEST_KINK > abs(t121)
        t123 = FARTHEST_KINK > abs(t120)
        work[491640] = where(t122, t121, inf)
        work[491641] = where(t123, t120, inf)
        n124 = split_gaussian_rule(work, 360536, settings[4], 2, 0.0)
        t142 = t141 * t115
        t143 = t142 * t119
        t144 = t143 * t116
        t150 = t119 * t119
        t151 = 0.5 * (1.0 / (t118 + 1e-160))
        t152 = t76 * t115
        t153 = (2.0 * t116) * t152
        t154 = t151 * t153
        t155 = t150 * t154
        t156 = lam_29 * t155
        t157 = where(t122, t156, 0.0)
        t159 = where(t123, -t156, 0.0)
        t162 = ((t142 * t155) * t116) - (t143 * t152)
        t164 = t150 * t151
        t165 = lam_29 * t164
        t166 = where(t122, -t165, 0.0)
        t167 = where(t123, t165, 0.0)
        t169 = (t142 * t164) * t116
        t171 = ((t4 * t115) * t119) * t116
        s125 = s126 = s127 = s128 = s129 = 0.0
        for i2 in range(n124):
            t130 = work[393312 + i2]
            t131 = work[360536 + i2]
            t132 = t118 * t131
            t133 = where((-(lam_29 + t132)) > 0.0, -inf, 0.0)
            t134 = where(t133 > (-inf), t133, -inf)
            t135 = where(0.0 > (lam_29 - t132), inf, 0.0)
            t136 = where(inf > t135, t135, inf)
            t137 = t134 == t136
            t138 = (lam_29 * where(inside(0.0, t134, t136) > 0.0, 1.0, -1.0)) - t132
            t139 = confined(-(t138 * t66), t134, t136)
            t140 = where(t137, t134, t139)
            t145 = t140 - (t144 * t131)
            t146 = t145 * t145
            s125 += t130 * t146
            t147 = work[458864 + i2]
            t148 = work[426088 + i2]
            t149 = where(t147 == 0.0, t148, 0.0)
            t158 = where(t147 == 1.0, t148, 0.0)
            t160 = (t149 * t157) + (t158 * t159)
            t161 = 2.0 * t145
            t163 = t161 * (where(t137, 0.0, (t154 * t131) * t66) + (t162 * t131))
            s126 += (t160 * t146) + (t130 * t163)
            s127 += t130 * (t161 * where(t137, 0.0, -(t139 * t66)))
            t168 = (t149 * t166) + (t158 * t167)
            t170 = t161 * (where(t137, 0.0, -((t151 * t131) * t66)) - (t169 * t131))
            s128 += (t168 * t146) + (t130 * t170)
            s129 += t130 * (t161 * (t171 * t131))
        s108 += t114 * s125
        s109 += t114 * s126
        s110 += t114 * s127
        s111 += t114 * s128
        s112 += t114 * s129
    t172 = 1.0 / sparsity_2
    t173 = f_30 * t172
    t174 = t107 * t107
    t175 = t173 * t174
    t176 = t175 * s9
    t177 = sqrt(s108 + t176)
    work[5] = t177
    work[9] = t107
    work[10] = s8
    work[11] = t177
    work[30] = (t4 * s7) + (t5 * s10)
    work[31] = t5 * s11
    work[32] = t5 * s12
    work[36] = s13
    work[37] = s14
    work[38] = s15
    t178 = 0.5 * (1.0 / (t177 + 1e-160))
    work[42] = t178 * (s109 + (t175 * s16))
    work[43] = t178 * s110
    work[44] = t178 * (s111 + (((t172 * t174) * s9) - (t175 * s17)))
    work[45] = -(t178 * (s112 - ((t173 * (2.0 * t107)) * s9)))
    work[48] = S_31
    t179 = t107 * t103
    work[49] = t179
    t180 = (t103 * t4) * s18
    work[50] = t180
    work[51] = t177
    t181 = ((f_30 * (S_31 * S_31)) * t172) * s9
    work[52] = s19 + t181
    t182 = t33 + TINY
    t183 = t182 * t182
    t184 = sqrt(-(f_30 - t183))
    t185 = 1.0 / t184
    t186 = t185 * lam_29
    t187 = upper_tail(t186)
    t188 = where(t185 > 0.0, 1.0, 0.0)
    t189 = upper_tail(-t186)
    t190 = where((-t185) > 0.0, 1.0, 0.0)
    work[53] = ((2.0 * t187) * t188) + ((2.0 * t189) * t190)
    t191 = 1.0 / sqrt(-f_30)
    t192 = t191 * lam_29
    t193 = upper_tail(t192)
    t194 = where(t191 > 0.0, 1.0, 0.0)
    t195 = upper_tail(-t192)
    t196 = where((-t191) > 0.0, 1.0, 0.0)
    work[54] = ((2.0 * t193) * t194) + ((2.0 * t195) * t196)
    zeta_197 = settings[3]
    t198 = (0.5 * sqrt(2.0)) * (1.0 / sqrt(pi))
    t199 = t198 * s20
    t200 = t198 * s21
    t201 = 0.5 * g_65
    t202 = (0.5 * s8) * f_30
    t203 = (((t199 - t200) * lam_29) - (t201 * ((t177 * t177) + t174))) - t202
    t204 = s22 * lam_29
    t205 = t201 * s23
    t206 = t32 * t107
    work[55] = zeta_197 * ((((t203 + t204) + t205) + t206) - s24)
    work[56] = 0.0
    work[57] = 0.0
    work[58] = 0.0
    work[59] = abs(t107)
    work[60] = abs(s8)
    t207 = t178 * (abs(s108) + abs(t176))
    work[61] = t207
    work[62] = S_31
    work[63] = t179
    work[64] = abs(t180)
    work[65] = t207
    work[66] = abs(s19) + abs(t181)
    t208 = (t185 * t185) * ((0.5 * (1.0 / (t184 + 1e-160))) * (abs(f_30) + t183))
    t209 = abs(lam_29)
    t210 = (t198 * exp(-(0.5 * (t186 * t186)))) * (t208 * t209)
    t211 = ((2.0 * (t187 + t210)) * abs(t188)) + ((2.0 * (t189 + t210)) * abs(t190))
    work[67] = t211
    t212 = (t198 * exp(-(0.5 * (t192 * t192)))) * abs(t192)
    t213 = ((2.0 * (t193 + t212)) * abs(t194)) + ((2.0 * (t195 + t212)) * abs(t196))
    work[68] = t213
    t214 = t207 * t177
    t215 = ((abs(t199) + abs(t200)) * t209) + (((t214 + t214) + t174) * t201)
    t216 = ((((t215 + abs(t202)) + abs(t204)) + abs(t205)) + t206) + abs(s24)
    work[69] = t216 * zeta_197
