# Written by scripts/generate.py from symrep.models.cox.integrands:coefficient_system(Formula('eta*b**2+lam*Abs(b)', 'b', None), False)
"""Derived by symrep. Do not edit."""

from symrep.numeric.runtime import FARTHEST_KINK, TINY, confined, counting_rule, exp, inf, inside, nan, pi, split_gaussian_rule, sqrt, upper_tail, where

SPEC = {'parameters': {'S': 'positive',
                'eta': 'real',
                'lam': 'real',
                'sparsity': 'positive',
                'zeta': 'positive'},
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
 'results': ['S_tilde', 'kappa', 'slope', 'scatter', 'mse', 'tpr', 'fpr', 'energy of the coefficients',
             'free_energy'],
 'order': ['m', 'g', 'f', 'w', 'v', 'u2', 'S_tilde', 'kappa', 'slope', 'scatter', 'mse', 'tpr', 'fpr',
           'energy of the coefficients', 'free_energy'],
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
    sparsity_2 = settings[3]
    t3 = sqrt(sparsity_2)
    t4 = 1.0 / t3
    t5 = m_1 * t4
    n6 = counting_rule(work, 32776, 2.0)
    t27 = 1.0 - sparsity_2
    lam_30 = settings[2]
    f_31 = work[2]
    S_32 = settings[0]
    t33 = S_32 * m_1
    t34 = t33 * t4
    t64 = where((2.0 * lam_30) > 0.0, 0.0, inf)
    t66 = S_32 * t4
    g_67 = work[1]
    eta_68 = settings[1]
    t69 = 1.0 / (g_67 + (2.0 * eta_68))
    t70 = t66 * t69
    t88 = t69 * t69
    t89 = t66 * t88
    t96 = -t88
    t105 = 1.0 / S_32
    t106 = t105 * t3
    s7 = s8 = s9 = s10 = s11 = s12 = s13 = s14 = s15 = s16 = s17 = s18 = s19 = s20 = s21 = s22 = s23 = s24 = s25 = 0.0
    for i1 in range(n6):
        t26 = 1.0 > work[32776 + i1]
        t28 = where(t26, sparsity_2, t27)
        t29 = where(t26, 1.0, 0.0)
        t35 = TINY + (t34 * t29)
        t36 = f_31 - (t35 * t35)
        t37 = sqrt(-t36)
        t38 = 1.0 / t37
        t39 = lam_30 * t38
        t40 = -t39
        t41 = FARTHEST_KINK > abs(t40)
        t42 = FARTHEST_KINK > abs(t39)
        work[327760] = where(t41, t40, inf)
        work[327761] = where(t42, t39, inf)
        n43 = split_gaussian_rule(work, 196656, settings[5], 2, 0.0)
        t71 = t70 * t29
        t77 = t38 * t38
        t78 = 0.5 * (1.0 / (t37 + 1e-160))
        t79 = t66 * t29
        t80 = (2.0 * t35) * t79
        t81 = t78 * t80
        t82 = t77 * t81
        t83 = lam_30 * t82
        t84 = where(t41, t83, 0.0)
        t86 = where(t42, -t83, 0.0)
        t90 = -(t89 * t29)
        t91 = t77 * t78
        t92 = lam_30 * t91
        t93 = where(t41, -t92, 0.0)
        t94 = where(t42, t92, 0.0)
        t100 = (t79 * t38) * t35
        s44 = s45 = s46 = s47 = s48 = s49 = s50 = s51 = s52 = s53 = s54 = s55 = 0.0
        for i2 in range(n43):
            t56 = work[229432 + i2]
            t57 = work[196656 + i2]
            t58 = t37 * t57
            t59 = where((-(lam_30 + t58)) > 0.0, -inf, 0.0)
            t60 = where(t59 > (-inf), t59, -inf)
            t61 = where(0.0 > (lam_30 - t58), inf, 0.0)
            t62 = where(inf > t61, t61, inf)
            t63 = t60 == t62
            t65 = where(t63, t60, nan) == t64
            t72 = where(t65, 0.0, t71)
            s44 += t56 * t72
            t73 = where(t65, 0.0, t69)
            s45 += t56 * t73
            t74 = work[294984 + i2]
            t75 = work[262208 + i2]
            t76 = where(t74 == 0.0, t75, 0.0)
            t85 = where(t74 == 1.0, t75, 0.0)
            t87 = (t76 * t84) + (t85 * t86)
            s46 += t87 * t72
            s47 += t56 * where(t65, 0.0, t90)
            t95 = (t76 * t93) + (t85 * t94)
            s48 += t95 * t72
            s49 += t87 * t73
            s50 += t56 * where(t65, 0.0, t96)
            s51 += t95 * t73
            t97 = (lam_30 * where(inside(0.0, t60, t62) > 0.0, 1.0, -1.0)) - t58
            t98 = confined(-(t97 * t69), t60, t62)
            t99 = where(t63, t60, t98)
            s52 += t56 * (t57 * t99)
            t101 = t99 - (t100 * t57)
            s53 += t56 * (t101 * t101)
            s54 += t56 * (t99 * t99)
            s55 += t56 * where(t99 > 0.0, t99, -t99)
        s7 += t28 * (t29 * s44)
        s8 += t28 * s45
        t102 = t29 * t29
        t103 = 1.0 / t36
        s9 += t28 * (t102 * t103)
        s10 += t28 * (t29 * s46)
        s11 += t28 * (t29 * s47)
        s12 += t28 * (t29 * s48)
        s13 += t28 * s49
        s14 += t28 * s50
        s15 += t28 * s51
        t104 = t103 * t103
        s16 += t28 * (t102 * (t104 * t80))
        s17 += t28 * (t102 * t104)
        s18 += t28 * (((t29 * t38) * t35) * s52)
        s19 += t28 * s53
        t107 = t106 * (1.0 / t29)
        t108 = -t79
        s20 += t28 * where((-t107) > 0.0, t79, t108)
        s21 += t28 * where(t107 > 0.0, t79, t108)
        s22 += t28 * s54
        s23 += t28 * s55
        s24 += t28 * t102
        s25 += t28 * (t37 * s52)
    t109 = t5 * s7
    work[3] = t109
    work[4] = s8
    t143 = t109 * t4
    s110 = s111 = s112 = s113 = s114 = 0.0
    for i1 in range(n6):
        t115 = 1.0 > work[32776 + i1]
        t116 = where(t115, sparsity_2, t27)
        t117 = where(t115, 1.0, 0.0)
        t118 = TINY + (t34 * t117)
        t119 = f_31 - (t118 * t118)
        t120 = sqrt(-t119)
        t121 = 1.0 / t120
        t122 = lam_30 * t121
        t123 = -t122
        t124 = FARTHEST_KINK > abs(t123)
        t125 = FARTHEST_KINK > abs(t122)
        work[491640] = where(t124, t123, inf)
        work[491641] = where(t125, t122, inf)
        n126 = split_gaussian_rule(work, 360536, settings[5], 2, 0.0)
        t144 = t143 * t117
        t145 = t144 * t121
        t146 = t145 * t118
        t152 = t121 * t121
        t153 = 0.5 * (1.0 / (t120 + 1e-160))
        t154 = t66 * t117
        t155 = (2.0 * t118) * t154
        t156 = t153 * t155
        t157 = t152 * t156
        t158 = lam_30 * t157
        t159 = where(t124, t158, 0.0)
        t161 = where(t125, -t158, 0.0)
        t164 = ((t144 * t157) * t118) - (t145 * t154)
        t166 = t152 * t153
        t167 = lam_30 * t166
        t168 = where(t124, -t167, 0.0)
        t169 = where(t125, t167, 0.0)
        t171 = (t144 * t166) * t118
        t173 = ((t4 * t117) * t121) * t118
        s127 = s128 = s129 = s130 = s131 = 0.0
        for i2 in range(n126):
            t132 = work[393312 + i2]
            t133 = work[360536 + i2]
            t134 = t120 * t133
            t135 = where((-(lam_30 + t134)) > 0.0, -inf, 0.0)
            t136 = where(t135 > (-inf), t135, -inf)
            t137 = where(0.0 > (lam_30 - t134), inf, 0.0)
            t138 = where(inf > t137, t137, inf)
            t139 = t136 == t138
            t140 = (lam_30 * where(inside(0.0, t136, t138) > 0.0, 1.0, -1.0)) - t134
            t141 = confined(-(t140 * t69), t136, t138)
            t142 = where(t139, t136, t141)
            t147 = t142 - (t146 * t133)
            t148 = t147 * t147
            s127 += t132 * t148
            t149 = work[458864 + i2]
            t150 = work[426088 + i2]
            t151 = where(t149 == 0.0, t150, 0.0)
            t160 = where(t149 == 1.0, t150, 0.0)
            t162 = (t151 * t159) + (t160 * t161)
            t163 = 2.0 * t147
            t165 = t163 * (where(t139, 0.0, (t156 * t133) * t69) + (t164 * t133))
            s128 += (t162 * t148) + (t132 * t165)
            s129 += t132 * (t163 * where(t139, 0.0, -(t141 * t69)))
            t170 = (t151 * t168) + (t160 * t169)
            t172 = t163 * (where(t139, 0.0, -((t153 * t133) * t69)) - (t171 * t133))
            s130 += (t170 * t148) + (t132 * t172)
            s131 += t132 * (t163 * (t173 * t133))
        s110 += t116 * s127
        s111 += t116 * s128
        s112 += t116 * s129
        s113 += t116 * s130
        s114 += t116 * s131
    t174 = 1.0 / sparsity_2
    t175 = f_31 * t174
    t176 = t109 * t109
    t177 = t175 * t176
    t178 = t177 * s9
    t179 = sqrt(s110 + t178)
    work[5] = t179
    t180 = t109 * t105
    t181 = (g_67 * t109) * t105
    work[6] = (1.0 - t180) + t181
    work[7] = 1.0
    work[8] = -1.0
    work[9] = t109
    work[10] = s8
    work[11] = t179
    work[13] = t180
    work[15] = -(t105 - (g_67 * t105))
    work[30] = (t4 * s7) + (t5 * s10)
    work[31] = t5 * s11
    work[32] = t5 * s12
    work[36] = s13
    work[37] = s14
    work[38] = s15
    t182 = 0.5 * (1.0 / (t179 + 1e-160))
    work[42] = t182 * (s111 + (t177 * s16))
    work[43] = t182 * s112
    work[44] = t182 * (s113 + (((t174 * t176) * s9) - (t177 * s17)))
    work[45] = -(t182 * (s114 - ((t175 * (2.0 * t109)) * s9)))
    work[48] = S_32
    work[49] = t180
    t183 = (t105 * t4) * s18
    work[50] = t183
    work[51] = t179
    t184 = S_32 * S_32
    t185 = ((f_31 * t184) * t174) * s9
    work[52] = s19 + t185
    t186 = t34 + TINY
    t187 = t186 * t186
    t188 = sqrt(-(f_31 - t187))
    t189 = 1.0 / t188
    t190 = t189 * lam_30
    t191 = upper_tail(t190)
    t192 = where(t189 > 0.0, 1.0, 0.0)
    t193 = upper_tail(-t190)
    t194 = where((-t189) > 0.0, 1.0, 0.0)
    work[53] = ((2.0 * t191) * t192) + ((2.0 * t193) * t194)
    t195 = 1.0 / sqrt(-f_31)
    t196 = t195 * lam_30
    t197 = upper_tail(t196)
    t198 = where(t195 > 0.0, 1.0, 0.0)
    t199 = upper_tail(-t196)
    t200 = where((-t195) > 0.0, 1.0, 0.0)
    work[54] = ((2.0 * t197) * t198) + ((2.0 * t199) * t200)
    zeta_201 = settings[4]
    t202 = (0.5 * sqrt(2.0)) * (1.0 / sqrt(pi))
    t203 = t202 * s20
    t204 = t202 * s21
    t205 = 0.5 * g_67
    t206 = t179 * t179
    t207 = 0.5 * s8
    t208 = t207 * f_31
    t209 = s22 * eta_68
    t210 = ((((t203 - t204) * lam_30) - (t205 * (t206 + t176))) - t208) + t209
    t211 = s23 * lam_30
    t212 = t205 * s22
    t213 = t33 * t109
    t214 = ((t184 * t174) * s24) * eta_68
    t215 = zeta_201 * (((((t210 + t211) + t212) + t213) - t214) - s25)
    work[55] = t215
    t216 = 0.5 * t176
    t217 = S_32 * t109
    t218 = (zeta_201 * (((t207 - (0.5 * t206)) - t216) + t217)) - t215
    work[56] = -t218
    work[57] = (1.0 + t180) + t181
    work[58] = 1.0
    work[59] = 1.0
    work[60] = abs(t109)
    work[61] = abs(s8)
    t219 = t182 * (abs(s110) + abs(t178))
    work[62] = t219
    work[63] = S_32
    work[64] = t180
    work[65] = abs(t183)
    work[66] = t219
    work[67] = abs(s19) + abs(t185)
    t220 = (t189 * t189) * ((0.5 * (1.0 / (t188 + 1e-160))) * (abs(f_31) + t187))
    t221 = abs(lam_30)
    t222 = (t202 * exp(-(0.5 * (t190 * t190)))) * (t220 * t221)
    t223 = ((2.0 * (t191 + t222)) * abs(t192)) + ((2.0 * (t193 + t222)) * abs(t194))
    work[68] = t223
    t224 = (t202 * exp(-(0.5 * (t196 * t196)))) * abs(t196)
    t225 = ((2.0 * (t197 + t224)) * abs(t198)) + ((2.0 * (t199 + t224)) * abs(t200))
    work[69] = t225
    t226 = t219 * t179
    t227 = t226 + t226
    t228 = (((abs(t203) + abs(t204)) * t221) + ((t227 + t176) * t205)) + abs(t208)
    t229 = ((((t228 + abs(t209)) + abs(t211)) + abs(t212)) + t213) + abs(t214)
    t230 = (t229 + abs(s25)) * zeta_201
    work[70] = t230
    t231 = ((((t207 + (0.5 * t227)) + t216) + t217) * zeta_201) + t230
    work[71] = t231
