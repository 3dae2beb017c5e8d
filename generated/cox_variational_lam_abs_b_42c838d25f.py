# Written by scripts/generate.py for 'cox variational lam*Abs(b)'
"""Derived by symrep. Do not edit."""

from symrep.numeric.runtime import FARTHEST_KINK, TINY, counting_rule, exp, gaussian_rule, inf, inside, interval_rule, log, nan, pi, split_gaussian_rule, sqrt, where, wright_omega

SPEC = {'parameters': {'S': 'positive', 'lam': 'real', 'sparsity': 'positive', 'zeta': 'positive'},
 'axes': ['s', 'z', 'z0'],
 'tables': [],
 'rows': 26,
 'unknowns': {'m': 'positive',
              'g': 'positive',
              'f': 'negative',
              'log_k': 'real',
              'rho': 'positive',
              'w': 'positive',
              'u2': 'positive',
              'v': 'positive'},
 'explicit': [True, True, True, False, False],
 'results': ['S_tilde', 'kappa', 'slope', 'scatter', 'mse', 'tpr', 'fpr', 'k', 'free_energy'],
 'order': ['m', 'g', 'f', 'log_k', 'rho', 'w', 'v', 'u2', 'S_tilde', 'kappa', 'slope', 'scatter',
           'mse', 'tpr', 'fpr', 'k', 'free_energy'],
 'easy': {'zeta': 0.1, 'S': 1.0}}


def kernel(settings, work, count):
    if count == 0:
        zeta_1 = settings[3]
        t2 = 1.0 / zeta_1
        S_3 = settings[0]
        t4 = S_3 * S_3
        work[0] = t2 * (1.0 / sqrt(1.0 + (0.25 * t4)))
        work[1] = t2
        work[2] = -t2
        work[3] = 0.0
        work[4] = 0.7
        return
    if count == 2:
        work[32775] = 0.0
        return
    m_5 = work[0]
    sparsity_6 = settings[2]
    t7 = sqrt(sparsity_6)
    t8 = 1.0 / t7
    t9 = m_5 * t8
    n10 = counting_rule(work, 32776, 2.0)
    t32 = 1.0 - sparsity_6
    lam_35 = settings[1]
    f_36 = work[2]
    S_37 = settings[0]
    t38 = S_37 * m_5
    t39 = t38 * t8
    t73 = where((2.0 * lam_35) > 0.0, 0.0, inf)
    g_75 = work[1]
    t76 = 1.0 / g_75
    t77 = (S_37 * t76) * t8
    t90 = S_37 * t8
    t98 = t76 * t76
    t99 = (S_37 * t98) * t8
    t105 = -t98
    t112 = 1.0 / S_37
    t113 = t112 * t7
    s11 = s12 = s13 = s14 = s15 = s16 = s17 = s18 = s19 = s20 = s21 = s22 = s23 = s24 = s25 = s26 = s27 = s28 = s29 = s30 = 0.0
    for i1 in range(n10):
        t31 = 1.0 > work[32776 + i1]
        t33 = where(t31, sparsity_6, t32)
        t34 = where(t31, 1.0, 0.0)
        t40 = TINY + (t39 * t34)
        t41 = f_36 - (t40 * t40)
        t42 = sqrt(-t41)
        t43 = 1.0 / t42
        t44 = lam_35 * t43
        t45 = -t44
        t46 = FARTHEST_KINK > abs(t45)
        t47 = FARTHEST_KINK > abs(t44)
        work[327760] = where(t46, t45, inf)
        work[327761] = where(t47, t44, inf)
        n48 = split_gaussian_rule(work, 196656, settings[6], 2, 0.0)
        t78 = t77 * t34
        t88 = t43 * t43
        t89 = 0.5 * (1.0 / (t42 + 1e-160))
        t91 = t90 * t34
        t92 = t89 * ((2.0 * t40) * t91)
        t93 = lam_35 * (t88 * t92)
        t94 = where(t46, t93, 0.0)
        t96 = where(t47, -t93, 0.0)
        t100 = -(t99 * t34)
        t101 = lam_35 * (t88 * t89)
        t102 = where(t46, -t101, 0.0)
        t103 = where(t47, t101, 0.0)
        t109 = (t91 * t43) * t40
        s49 = s50 = s51 = s52 = s53 = s54 = s55 = s56 = s57 = s58 = s59 = s60 = s61 = s62 = s63 = s64 = 0.0
        for i2 in range(n48):
            t65 = work[229432 + i2]
            t66 = work[196656 + i2]
            t67 = t42 * t66
            t68 = where((-(lam_35 + t67)) > 0.0, -inf, 0.0)
            t69 = where(t68 > (-inf), t68, -inf)
            t70 = where(0.0 > (lam_35 - t67), inf, 0.0)
            t71 = where(inf > t70, t70, inf)
            t72 = t69 == t71
            t74 = where(t72, t69, nan) == t73
            t79 = where(t74, 0.0, t78)
            s49 += t65 * t79
            t80 = where(t74, 0.0, t76)
            s50 += t65 * t80
            t81 = (lam_35 * where(inside(0.0, t69, t71) > 0.0, 1.0, -1.0)) - t67
            t82 = -(t81 * t76)
            t83 = where(t72, t69, t82)
            t84 = t83 * t83
            s51 += t65 * t84
            t85 = work[294984 + i2]
            t86 = work[262208 + i2]
            t87 = where(t85 == 0.0, t86, 0.0)
            t95 = where(t85 == 1.0, t86, 0.0)
            t97 = (t87 * t94) + (t95 * t96)
            s52 += t97 * t79
            s53 += t65 * where(t74, 0.0, t100)
            t104 = (t87 * t102) + (t95 * t103)
            s54 += t104 * t79
            s55 += t97 * t80
            s56 += t65 * where(t74, 0.0, t105)
            s57 += t104 * t80
            t106 = 2.0 * t83
            t107 = (t97 * t84) + (t65 * (t106 * where(t72, 0.0, (t92 * t66) * t76)))
            s58 += t107
            s59 += t65 * (t106 * where(t72, 0.0, -(t82 * t76)))
            t108 = (t104 * t84) + (t65 * (t106 * where(t72, 0.0, -((t89 * t66) * t76))))
            s60 += t108
            s61 += t65 * (t66 * t83)
            t110 = t83 - (t109 * t66)
            s62 += t65 * (t110 * t110)
            t111 = where(t83 > 0.0, t83, -t83)
            s63 += t65 * where(t111 > 0.0, 1.0, 0.0)
            s64 += t65 * t111
        s11 += t33 * (t34 * s49)
        s12 += t33 * s50
        s13 += t33 * s51
        s14 += t33 * (t34 * s52)
        s15 += t33 * (t34 * s53)
        s16 += t33 * (t34 * s54)
        s17 += t33 * s55
        s18 += t33 * s56
        s19 += t33 * s57
        s20 += t33 * s58
        s21 += t33 * s59
        s22 += t33 * s60
        s23 += t33 * (((t34 * t43) * t40) * s61)
        s24 += t33 * s62
        s25 += t33 * ((t34 * t34) * (1.0 / t41))
        s26 += t33 * (t34 * s63)
        t114 = t113 * (1.0 / t34)
        t115 = -t91
        s27 += t33 * where((-t114) > 0.0, t91, t115)
        s28 += t33 * where(t114 > 0.0, t91, t115)
        s29 += t33 * s64
        s30 += t33 * (t42 * s61)
    t116 = t9 * s11
    work[5] = t116
    work[6] = s12
    t117 = t116 * t116
    t118 = sqrt(-(t117 - s13))
    work[7] = t118
    rho_119 = work[4]
    zeta_120 = settings[3]
    t121 = 1.0 / zeta_120
    t122 = rho_119 * t121
    n123 = interval_rule(work, 360536, settings[4], 0, 0.0, inf)
    n153 = gaussian_rule(work, 524416, settings[5])
    logk_174 = work[3]
    t175 = logk_174 + s12
    t176 = log(s12)
    t177 = t175 + t176
    t178 = t118 * t118
    t179 = t116 - (S_37 * rho_119)
    t180 = sqrt(t178 + (t179 * t179))
    t192 = 0.5 * (1.0 / (t180 + 1e-160))
    t193 = 2.0 * t179
    t194 = t192 * (t193 * S_37)
    t196 = t192 * t193
    t200 = t192 * (2.0 * t118)
    s124 = s125 = s126 = s127 = s128 = s129 = s130 = s131 = s132 = s133 = s134 = s135 = s136 = s137 = s138 = s139 = s140 = s141 = s142 = s143 = s144 = s145 = s146 = s147 = s148 = 0.0
    for i1 in range(n123):
        t149 = work[360536 + i1]
        t150 = exp(-t149)
        t151 = t150 > 0.0
        t152 = work[393312 + i1] * t150
        t183 = log(t149)
        t184 = rho_119 * t183
        s154 = s155 = s156 = s157 = s158 = s159 = s160 = s161 = s162 = s163 = s164 = s165 = s166 = s167 = s168 = s169 = s170 = s171 = s172 = 0.0
        for i2 in range(n153):
            t173 = work[557192 + i2]
            t181 = work[524416 + i2]
            t182 = t180 * t181
            t185 = wright_omega((t177 + t182) + t184)
            t186 = where((-(1.0 - t185)) > 0.0, -(t176 - log(t185)), ((t175 + t182) + t184) - t185)
            t187 = exp(t186)
            t188 = 1.0 / (1.0 + (s12 * t187))
            s154 += t173 * (t188 * t187)
            t189 = 1.0 - t187
            s155 += t173 * (t189 * t189)
            s156 += t173 * t187
            t190 = t188 * t188
            t191 = t187 * t188
            s157 += t173 * (((t190 * (s12 * t191)) * t187) - (t188 * t191))
            t195 = t187 * (((t194 * t181) - t183) * t188)
            s158 += t173 * (((t190 * (s12 * t195)) * t187) - (t188 * t195))
            t197 = t187 * ((t196 * t181) * t188)
            s159 += t173 * (((t190 * (s12 * t197)) * t187) - (t188 * t197))
            t198 = t187 * (t189 * t188)
            t199 = t173 * (((t190 * (t187 + (s12 * t198))) * t187) - (t188 * t198))
            s160 += t199
            t201 = t187 * ((t200 * t181) * t188)
            s161 += t173 * (((t190 * (s12 * t201)) * t187) - (t188 * t201))
            t202 = 2.0 * t189
            s162 += t173 * (t202 * t191)
            s163 += t173 * (t202 * t195)
            s164 += t173 * (t202 * t197)
            s165 += t173 * (t202 * t198)
            s166 += t173 * (t202 * t201)
            s167 += t173 * t191
            s168 += t173 * t195
            s169 += t173 * t197
            s170 += t173 * t198
            s171 += t173 * t201
            s172 += t173 * t186
        s124 += where(t151, t152 * s154, 0.0)
        s125 += where(t151, t152 * s155, 0.0)
        s126 += where(t151, t152 * s156, 0.0)
        s127 += where(t151, t152 * (s156 * t183), 0.0)
        s128 += where(t151, -(t152 * s157), 0.0)
        s129 += where(t151, t152 * s158, 0.0)
        s130 += where(t151, -(t152 * s159), 0.0)
        s131 += where(t151, -(t152 * s160), 0.0)
        s132 += where(t151, -(t152 * s161), 0.0)
        s133 += where(t151, -(t152 * s162), 0.0)
        s134 += where(t151, t152 * s163, 0.0)
        s135 += where(t151, -(t152 * s164), 0.0)
        s136 += where(t151, -(t152 * s165), 0.0)
        s137 += where(t151, -(t152 * s166), 0.0)
        s138 += where(t151, t152 * s167, 0.0)
        s139 += where(t151, -(t152 * s168), 0.0)
        s140 += where(t151, t152 * s169, 0.0)
        s141 += where(t151, t152 * s170, 0.0)
        s142 += where(t151, t152 * s171, 0.0)
        s143 += where(t151, t152 * (s167 * t183), 0.0)
        s144 += where(t151, -(t152 * (s168 * t183)), 0.0)
        s145 += where(t151, t152 * (s169 * t183), 0.0)
        s146 += where(t151, t152 * (s170 * t183), 0.0)
        s147 += where(t151, t152 * (s171 * t183), 0.0)
        s148 += where(t151, t152 * s172, 0.0)
    s203 = s204 = s205 = 0.0
    for i1 in range(n123):
        t206 = work[360536 + i1]
        t207 = exp(-t206)
        t208 = t207 > 0.0
        t209 = work[393312 + i1] * t207
        s203 += where(t208, t209, 0.0)
        t210 = log(t206)
        s204 += where(t208, t209 * t210, 0.0)
        s205 += where(t208, t209 * t206, 0.0)
    t211 = 1.0 / s203
    t212 = s124 * t211
    t213 = t116 * t112
    t214 = t213 * t121
    work[8] = (((g_75 * t116) * t112) + (t122 * t212)) - (t214 * t212)
    t215 = t121 * t212
    work[9] = t215
    t216 = s125 * t211
    work[10] = -(t121 * t216)
    t217 = s126 * t211
    work[11] = -(1.0 - t217)
    t218 = 1.0 / rho_119
    t219 = S_37 * t179
    t220 = s204 * t211
    work[12] = -(((t218 - (s127 * t211)) + (t219 * t212)) + t220)
    work[13] = t116
    work[14] = s12
    work[15] = t118
    work[17] = t213
    t221 = s128 * t211
    work[19] = (t122 * t221) - (t214 * t221)
    t222 = s129 * t211
    work[20] = (t215 + (t122 * t222)) - (t214 * t222)
    t223 = s130 * t211
    t224 = ((g_75 * t112) + (t122 * t223)) - (((t112 * t121) * t212) + (t214 * t223))
    work[21] = t224
    t225 = s131 * t211
    work[22] = (t122 * t225) - (t214 * t225)
    t226 = s132 * t211
    work[23] = (t122 * t226) - (t214 * t226)
    work[27] = t121 * t221
    work[28] = t121 * t222
    work[29] = t121 * t223
    work[30] = t121 * t225
    work[31] = t121 * t226
    work[35] = -(t121 * (s133 * t211))
    work[36] = -(t121 * (s134 * t211))
    work[37] = -(t121 * (s135 * t211))
    work[38] = -(t121 * (s136 * t211))
    work[39] = -(t121 * (s137 * t211))
    work[43] = s138 * t211
    work[44] = s139 * t211
    work[45] = s140 * t211
    work[46] = s141 * t211
    work[47] = s142 * t211
    work[51] = (s143 * t211) - (t219 * t221)
    t227 = S_37 * S_37
    t228 = ((t218 * t218) + (s144 * t211)) + ((t227 * t212) - (t219 * t222))
    work[52] = t228
    work[53] = (s145 * t211) - ((S_37 * t212) + (t219 * t223))
    work[54] = (s146 * t211) - (t219 * t225)
    work[55] = (s147 * t211) - (t219 * t226)
    work[56] = (t8 * s11) + (t9 * s14)
    work[57] = t9 * s15
    work[58] = t9 * s16
    work[64] = s17
    work[65] = s18
    work[66] = s19
    t229 = 0.5 * (1.0 / (t118 + 1e-160))
    work[72] = t229 * s20
    work[73] = t229 * s21
    work[74] = t229 * s22
    work[77] = -(t229 * (2.0 * t116))
    work[80] = S_37
    work[81] = t213
    work[82] = (t112 * t8) * s23
    t230 = 1.0 / sparsity_6
    work[83] = sqrt(-((t230 * (s23 * s23)) - s13))
    work[84] = s24 + (((f_36 * t227) * t230) * s25)
    work[85] = t230 * s26
    t231 = sqrt(-f_36)
    t232 = (1.0 / t231) * lam_35
    t233 = -t232
    work[819400] = where(FARTHEST_KINK > abs(t233), t233, inf)
    work[819401] = where(FARTHEST_KINK > abs(t232), t232, inf)
    n234 = split_gaussian_rule(work, 688296, settings[5], 2, 0.0)
    s235 = 0.0
    for i1 in range(n234):
        t236 = work[721072 + i1]
        t237 = t231 * work[688296 + i1]
        t238 = where((-(lam_35 + t237)) > 0.0, -inf, 0.0)
        t239 = where(t238 > (-inf), t238, -inf)
        t240 = where(0.0 > (lam_35 - t237), inf, 0.0)
        t241 = where(inf > t240, t240, inf)
        t242 = (lam_35 * where(inside(0.0, t239, t241) > 0.0, 1.0, -1.0)) - t237
        t243 = -(t242 * t76)
        t244 = where(t239 == t241, t239, t243)
        t245 = t236 * where(where(t244 > 0.0, t244, -t244) > 0.0, 1.0, 0.0)
        s235 += t245
    work[86] = s235
    work[87] = exp(logk_174)
    t246 = (0.5 * sqrt(2.0)) * (1.0 / sqrt(pi))
    t247 = 0.5 * g_75
    t248 = (((t246 * s27) - (t246 * s28)) * lam_35) - (t247 * (t178 + t117))
    t249 = 0.5 * s12
    t250 = (((t248 - (t249 * f_36)) + (s29 * lam_35)) + (t247 * s13)) + (t38 * t116)
    t251 = (((s205 * t211) + (s148 * t211)) + log(rho_119)) - (zeta_120 * (t250 - s30))
    work[88] = -(((t251 - (t249 * t216)) - t217) - t220)
