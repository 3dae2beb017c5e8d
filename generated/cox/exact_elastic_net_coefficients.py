# Written by scripts/generate.py from symrep.models.cox.integrands:coefficient_system(Formula('eta*b**2+lam*Abs(b)', 'b', None), Population(prior=TypedLaw('Mixture([Normal(0, S/sqrt(sparsity)), 0], [sparsity, 1 - sparsity])', None, (('S', 'positive'), ('sparsity', 'positive'))), is_correlated=False, activation=None, group=1))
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
    work[9] = t109
    work[10] = s8
    work[11] = t179
    work[30] = (t4 * s7) + (t5 * s10)
    work[31] = t5 * s11
    work[32] = t5 * s12
    work[36] = s13
    work[37] = s14
    work[38] = s15
    t180 = 0.5 * (1.0 / (t179 + 1e-160))
    work[42] = t180 * (s111 + (t177 * s16))
    work[43] = t180 * s112
    work[44] = t180 * (s113 + (((t174 * t176) * s9) - (t177 * s17)))
    work[45] = -(t180 * (s114 - ((t175 * (2.0 * t109)) * s9)))
    work[48] = S_32
    t181 = t109 * t105
    work[49] = t181
    t182 = (t105 * t4) * s18
    work[50] = t182
    work[51] = t179
    t183 = S_32 * S_32
    t184 = ((f_31 * t183) * t174) * s9
    work[52] = s19 + t184
    t185 = t34 + TINY
    t186 = t185 * t185
    t187 = sqrt(-(f_31 - t186))
    t188 = 1.0 / t187
    t189 = t188 * lam_30
    t190 = upper_tail(t189)
    t191 = where(t188 > 0.0, 1.0, 0.0)
    t192 = upper_tail(-t189)
    t193 = where((-t188) > 0.0, 1.0, 0.0)
    work[53] = ((2.0 * t190) * t191) + ((2.0 * t192) * t193)
    t194 = 1.0 / sqrt(-f_31)
    t195 = t194 * lam_30
    t196 = upper_tail(t195)
    t197 = where(t194 > 0.0, 1.0, 0.0)
    t198 = upper_tail(-t195)
    t199 = where((-t194) > 0.0, 1.0, 0.0)
    work[54] = ((2.0 * t196) * t197) + ((2.0 * t198) * t199)
    zeta_200 = settings[4]
    t201 = (0.5 * sqrt(2.0)) * (1.0 / sqrt(pi))
    t202 = t201 * s20
    t203 = t201 * s21
    t204 = 0.5 * g_67
    t205 = (0.5 * s8) * f_31
    t206 = (((t202 - t203) * lam_30) - (t204 * ((t179 * t179) + t176))) - t205
    t207 = s22 * eta_68
    t208 = s23 * lam_30
    t209 = t204 * s22
    t210 = t33 * t109
    t211 = ((t183 * t174) * s24) * eta_68
    t212 = zeta_200 * ((((((t206 + t207) + t208) + t209) + t210) - t211) - s25)
    work[55] = t212
    work[56] = 0.0
    work[57] = 0.0
    work[58] = 0.0
    work[59] = abs(t109)
    work[60] = abs(s8)
    t213 = t180 * (abs(s110) + abs(t178))
    work[61] = t213
    work[62] = S_32
    work[63] = t181
    work[64] = abs(t182)
    work[65] = t213
    work[66] = abs(s19) + abs(t184)
    t214 = (t188 * t188) * ((0.5 * (1.0 / (t187 + 1e-160))) * (abs(f_31) + t186))
    t215 = abs(lam_30)
    t216 = (t201 * exp(-(0.5 * (t189 * t189)))) * (t214 * t215)
    t217 = ((2.0 * (t190 + t216)) * abs(t191)) + ((2.0 * (t192 + t216)) * abs(t193))
    work[67] = t217
    t218 = (t201 * exp(-(0.5 * (t195 * t195)))) * abs(t195)
    t219 = ((2.0 * (t196 + t218)) * abs(t197)) + ((2.0 * (t198 + t218)) * abs(t199))
    work[68] = t219
    t220 = t213 * t179
    t221 = ((abs(t202) + abs(t203)) * t215) + (((t220 + t220) + t176) * t204)
    t222 = ((((t221 + abs(t205)) + abs(t207)) + abs(t208)) + abs(t209)) + t210
    work[69] = ((t222 + abs(t211)) + abs(s25)) * zeta_200
