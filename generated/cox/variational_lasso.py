# Written by scripts/generate.py from symrep.models.cox.model:Cox.system('variational', Formula('lam*Abs(b)', 'b', None), Population(prior=TypedLaw('Mixture([Normal(0, S/sqrt(sparsity)), 0], [sparsity, 1 - sparsity])', None, (('S', 'positive'), ('sparsity', 'positive'))), is_correlated=False, activation=None, group=1), None)
"""Derived by symrep. Do not edit."""

from symrep.numeric.runtime import FARTHEST_KINK, TINY, confined, counting_rule, exp, gaussian_rule, inf, inside, interval_rule, log, nan, pi, split_gaussian_rule, sqrt, upper_tail, where, wright_omega

SPEC = {'parameters': {'S': 'positive', 'lam': 'real', 'sparsity': 'positive', 'zeta': 'positive'},
 'axes': ['s', 'z', 'z0'],
 'tables': [],
 'rows': 21,
 'is_adaptive': False,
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
 'is_trusted': True,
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
        work[32774] = 0.0
        return
    m_5 = work[0]
    sparsity_6 = settings[2]
    t7 = sqrt(sparsity_6)
    t8 = 1.0 / t7
    t9 = m_5 * t8
    n10 = counting_rule(work, 32776, 2.0)
    t31 = 1.0 - sparsity_6
    lam_34 = settings[1]
    f_35 = work[2]
    S_36 = settings[0]
    t37 = S_36 * m_5
    t38 = t37 * t8
    t71 = where((2.0 * lam_34) > 0.0, 0.0, inf)
    g_73 = work[1]
    t74 = 1.0 / g_73
    t75 = (S_36 * t74) * t8
    t88 = S_36 * t8
    t96 = t74 * t74
    t97 = (S_36 * t96) * t8
    t103 = -t96
    t109 = 1.0 / S_36
    t110 = t109 * t7
    s11 = s12 = s13 = s14 = s15 = s16 = s17 = s18 = s19 = s20 = s21 = s22 = s23 = s24 = s25 = s26 = s27 = s28 = s29 = 0.0
    for i1 in range(n10):
        t30 = 1.0 > work[32776 + i1]
        t32 = where(t30, sparsity_6, t31)
        t33 = where(t30, 1.0, 0.0)
        t39 = TINY + (t38 * t33)
        t40 = f_35 - (t39 * t39)
        t41 = sqrt(-t40)
        t42 = 1.0 / t41
        t43 = lam_34 * t42
        t44 = -t43
        t45 = FARTHEST_KINK > abs(t44)
        t46 = FARTHEST_KINK > abs(t43)
        work[327760] = where(t45, t44, inf)
        work[327761] = where(t46, t43, inf)
        n47 = split_gaussian_rule(work, 196656, settings[6], 2, 0.0)
        t76 = t75 * t33
        t86 = t42 * t42
        t87 = 0.5 * (1.0 / (t41 + 1e-160))
        t89 = t88 * t33
        t90 = t87 * ((2.0 * t39) * t89)
        t91 = lam_34 * (t86 * t90)
        t92 = where(t45, t91, 0.0)
        t94 = where(t46, -t91, 0.0)
        t98 = -(t97 * t33)
        t99 = lam_34 * (t86 * t87)
        t100 = where(t45, -t99, 0.0)
        t101 = where(t46, t99, 0.0)
        t107 = (t89 * t42) * t39
        s48 = s49 = s50 = s51 = s52 = s53 = s54 = s55 = s56 = s57 = s58 = s59 = s60 = s61 = s62 = 0.0
        for i2 in range(n47):
            t63 = work[229432 + i2]
            t64 = work[196656 + i2]
            t65 = t41 * t64
            t66 = where((-(lam_34 + t65)) > 0.0, -inf, 0.0)
            t67 = where(t66 > (-inf), t66, -inf)
            t68 = where(0.0 > (lam_34 - t65), inf, 0.0)
            t69 = where(inf > t68, t68, inf)
            t70 = t67 == t69
            t72 = where(t70, t67, nan) == t71
            t77 = where(t72, 0.0, t76)
            s48 += t63 * t77
            t78 = where(t72, 0.0, t74)
            s49 += t63 * t78
            t79 = (lam_34 * where(inside(0.0, t67, t69) > 0.0, 1.0, -1.0)) - t65
            t80 = confined(-(t79 * t74), t67, t69)
            t81 = where(t70, t67, t80)
            t82 = t81 * t81
            s50 += t63 * t82
            t83 = work[294984 + i2]
            t84 = work[262208 + i2]
            t85 = where(t83 == 0.0, t84, 0.0)
            t93 = where(t83 == 1.0, t84, 0.0)
            t95 = (t85 * t92) + (t93 * t94)
            s51 += t95 * t77
            s52 += t63 * where(t72, 0.0, t98)
            t102 = (t85 * t100) + (t93 * t101)
            s53 += t102 * t77
            s54 += t95 * t78
            s55 += t63 * where(t72, 0.0, t103)
            s56 += t102 * t78
            t104 = 2.0 * t81
            t105 = (t95 * t82) + (t63 * (t104 * where(t70, 0.0, (t90 * t64) * t74)))
            s57 += t105
            s58 += t63 * (t104 * where(t70, 0.0, -(t80 * t74)))
            t106 = (t102 * t82) + (t63 * (t104 * where(t70, 0.0, -((t87 * t64) * t74))))
            s59 += t106
            s60 += t63 * (t64 * t81)
            t108 = t81 - (t107 * t64)
            s61 += t63 * (t108 * t108)
            s62 += t63 * where(t81 > 0.0, t81, -t81)
        s11 += t32 * (t33 * s48)
        s12 += t32 * s49
        s13 += t32 * s50
        s14 += t32 * (t33 * s51)
        s15 += t32 * (t33 * s52)
        s16 += t32 * (t33 * s53)
        s17 += t32 * s54
        s18 += t32 * s55
        s19 += t32 * s56
        s20 += t32 * s57
        s21 += t32 * s58
        s22 += t32 * s59
        s23 += t32 * (((t33 * t42) * t39) * s60)
        s24 += t32 * s61
        s25 += t32 * ((t33 * t33) * (1.0 / t40))
        t111 = t110 * (1.0 / t33)
        t112 = -t89
        s26 += t32 * where((-t111) > 0.0, t89, t112)
        s27 += t32 * where(t111 > 0.0, t89, t112)
        s28 += t32 * s62
        s29 += t32 * (t41 * s60)
    t113 = t9 * s11
    work[5] = t113
    work[6] = s12
    t114 = t113 * t113
    t115 = sqrt(-(t114 - s13))
    work[7] = t115
    t116 = (g_73 * t113) * t109
    rho_117 = work[4]
    zeta_118 = settings[3]
    t119 = 1.0 / zeta_118
    t120 = rho_117 * t119
    n121 = interval_rule(work, 360536, settings[4], 0, 0.0, inf)
    n151 = gaussian_rule(work, 524416, settings[5])
    logk_172 = work[3]
    t173 = logk_172 + s12
    t174 = log(s12)
    t175 = t173 + t174
    t176 = t115 * t115
    t177 = S_36 * rho_117
    t178 = t113 - t177
    t179 = sqrt(t176 + (t178 * t178))
    t191 = 0.5 * (1.0 / (t179 + 1e-160))
    t192 = 2.0 * t178
    t193 = t191 * (t192 * S_36)
    t195 = t191 * t192
    t199 = t191 * (2.0 * t115)
    s122 = s123 = s124 = s125 = s126 = s127 = s128 = s129 = s130 = s131 = s132 = s133 = s134 = s135 = s136 = s137 = s138 = s139 = s140 = s141 = s142 = s143 = s144 = s145 = s146 = 0.0
    for i1 in range(n121):
        t147 = work[360536 + i1]
        t148 = exp(-t147)
        t149 = t148 > 0.0
        t150 = work[393312 + i1] * t148
        t182 = log(t147)
        t183 = rho_117 * t182
        s152 = s153 = s154 = s155 = s156 = s157 = s158 = s159 = s160 = s161 = s162 = s163 = s164 = s165 = s166 = s167 = s168 = s169 = s170 = 0.0
        for i2 in range(n151):
            t171 = work[557192 + i2]
            t180 = work[524416 + i2]
            t181 = t179 * t180
            t184 = wright_omega((t175 + t181) + t183)
            t185 = where((-(1.0 - t184)) > 0.0, -(t174 - log(t184)), ((t173 + t181) + t183) - t184)
            t186 = exp(t185)
            t187 = 1.0 / (1.0 + (s12 * t186))
            s152 += t171 * (t187 * t186)
            t188 = 1.0 - t186
            s153 += t171 * (t188 * t188)
            s154 += t171 * t186
            t189 = t187 * t187
            t190 = t186 * t187
            s155 += t171 * (((t189 * (s12 * t190)) * t186) - (t187 * t190))
            t194 = t186 * (((t193 * t180) - t182) * t187)
            s156 += t171 * (((t189 * (s12 * t194)) * t186) - (t187 * t194))
            t196 = t186 * ((t195 * t180) * t187)
            s157 += t171 * (((t189 * (s12 * t196)) * t186) - (t187 * t196))
            t197 = t186 * (t188 * t187)
            t198 = t171 * (((t189 * (t186 + (s12 * t197))) * t186) - (t187 * t197))
            s158 += t198
            t200 = t186 * ((t199 * t180) * t187)
            s159 += t171 * (((t189 * (s12 * t200)) * t186) - (t187 * t200))
            t201 = 2.0 * t188
            s160 += t171 * (t201 * t190)
            s161 += t171 * (t201 * t194)
            s162 += t171 * (t201 * t196)
            s163 += t171 * (t201 * t197)
            s164 += t171 * (t201 * t200)
            s165 += t171 * t190
            s166 += t171 * t194
            s167 += t171 * t196
            s168 += t171 * t197
            s169 += t171 * t200
            s170 += t171 * t185
        s122 += where(t149, t150 * s152, 0.0)
        s123 += where(t149, t150 * s153, 0.0)
        s124 += where(t149, t150 * s154, 0.0)
        s125 += where(t149, t150 * (s154 * t182), 0.0)
        s126 += where(t149, -(t150 * s155), 0.0)
        s127 += where(t149, t150 * s156, 0.0)
        s128 += where(t149, -(t150 * s157), 0.0)
        s129 += where(t149, -(t150 * s158), 0.0)
        s130 += where(t149, -(t150 * s159), 0.0)
        s131 += where(t149, -(t150 * s160), 0.0)
        s132 += where(t149, t150 * s161, 0.0)
        s133 += where(t149, -(t150 * s162), 0.0)
        s134 += where(t149, -(t150 * s163), 0.0)
        s135 += where(t149, -(t150 * s164), 0.0)
        s136 += where(t149, t150 * s165, 0.0)
        s137 += where(t149, -(t150 * s166), 0.0)
        s138 += where(t149, t150 * s167, 0.0)
        s139 += where(t149, t150 * s168, 0.0)
        s140 += where(t149, t150 * s169, 0.0)
        s141 += where(t149, t150 * (s165 * t182), 0.0)
        s142 += where(t149, -(t150 * (s166 * t182)), 0.0)
        s143 += where(t149, t150 * (s167 * t182), 0.0)
        s144 += where(t149, t150 * (s168 * t182), 0.0)
        s145 += where(t149, t150 * (s169 * t182), 0.0)
        s146 += where(t149, t150 * s170, 0.0)
    s202 = s203 = s204 = 0.0
    for i1 in range(n121):
        t205 = work[360536 + i1]
        t206 = exp(-t205)
        t207 = t206 > 0.0
        t208 = work[393312 + i1] * t206
        s202 += where(t207, t208, 0.0)
        t209 = log(t205)
        s203 += where(t207, t208 * t209, 0.0)
        s204 += where(t207, t208 * t205, 0.0)
    t210 = 1.0 / s202
    t211 = s122 * t210
    t212 = t120 * t211
    t213 = t113 * t109
    t214 = t213 * t119
    t215 = t214 * t211
    work[8] = (t116 + t212) - t215
    t216 = t119 * t211
    work[9] = t216
    t217 = s123 * t210
    t218 = t119 * t217
    work[10] = -t218
    t219 = s124 * t210
    work[11] = -(1.0 - t219)
    t220 = 1.0 / rho_117
    t221 = s125 * t210
    t222 = S_36 * t178
    t223 = s203 * t210
    work[12] = -(((t220 - t221) + (t222 * t211)) + t223)
    work[13] = t113
    work[14] = s12
    work[15] = t115
    work[17] = t213
    t224 = s126 * t210
    work[19] = (t120 * t224) - (t214 * t224)
    t225 = s127 * t210
    work[20] = (t216 + (t120 * t225)) - (t214 * t225)
    t226 = s128 * t210
    t227 = ((g_73 * t109) + (t120 * t226)) - (((t109 * t119) * t211) + (t214 * t226))
    work[21] = t227
    t228 = s129 * t210
    work[22] = (t120 * t228) - (t214 * t228)
    t229 = s130 * t210
    work[23] = (t120 * t229) - (t214 * t229)
    work[27] = t119 * t224
    work[28] = t119 * t225
    work[29] = t119 * t226
    work[30] = t119 * t228
    work[31] = t119 * t229
    work[35] = -(t119 * (s131 * t210))
    work[36] = -(t119 * (s132 * t210))
    work[37] = -(t119 * (s133 * t210))
    work[38] = -(t119 * (s134 * t210))
    work[39] = -(t119 * (s135 * t210))
    work[43] = s136 * t210
    work[44] = s137 * t210
    work[45] = s138 * t210
    work[46] = s139 * t210
    work[47] = s140 * t210
    work[51] = (s141 * t210) - (t222 * t224)
    t230 = S_36 * S_36
    t231 = ((t220 * t220) + (s142 * t210)) + ((t230 * t211) - (t222 * t225))
    work[52] = t231
    work[53] = (s143 * t210) - ((S_36 * t211) + (t222 * t226))
    work[54] = (s144 * t210) - (t222 * t228)
    work[55] = (s145 * t210) - (t222 * t229)
    work[56] = (t8 * s11) + (t9 * s14)
    work[57] = t9 * s15
    work[58] = t9 * s16
    work[64] = s17
    work[65] = s18
    work[66] = s19
    t232 = 0.5 * (1.0 / (t115 + 1e-160))
    work[72] = t232 * s20
    work[73] = t232 * s21
    work[74] = t232 * s22
    work[77] = -(t232 * (2.0 * t113))
    work[80] = S_36
    work[81] = t213
    t233 = (t109 * t8) * s23
    work[82] = t233
    t234 = 1.0 / sparsity_6
    t235 = t234 * (s23 * s23)
    t236 = sqrt(-(t235 - s13))
    work[83] = t236
    t237 = ((f_35 * t230) * t234) * s25
    work[84] = s24 + t237
    t238 = t38 + TINY
    t239 = t238 * t238
    t240 = sqrt(-(f_35 - t239))
    t241 = 1.0 / t240
    t242 = t241 * lam_34
    t243 = upper_tail(t242)
    t244 = where(t241 > 0.0, 1.0, 0.0)
    t245 = upper_tail(-t242)
    t246 = where((-t241) > 0.0, 1.0, 0.0)
    work[85] = ((2.0 * t243) * t244) + ((2.0 * t245) * t246)
    t247 = 1.0 / sqrt(-f_35)
    t248 = t247 * lam_34
    t249 = upper_tail(t248)
    t250 = where(t247 > 0.0, 1.0, 0.0)
    t251 = upper_tail(-t248)
    t252 = where((-t247) > 0.0, 1.0, 0.0)
    work[86] = ((2.0 * t249) * t250) + ((2.0 * t251) * t252)
    t253 = exp(logk_172)
    work[87] = t253
    t254 = s204 * t210
    t255 = s146 * t210
    t256 = log(rho_117)
    t257 = (0.5 * sqrt(2.0)) * (1.0 / sqrt(pi))
    t258 = t257 * s26
    t259 = t257 * s27
    t260 = 0.5 * g_73
    t261 = 0.5 * s12
    t262 = t261 * f_35
    t263 = s28 * lam_34
    t264 = ((((t258 - t259) * lam_34) - (t260 * (t176 + t114))) - t262) + t263
    t265 = t260 * s13
    t266 = t37 * t113
    t267 = ((t254 + t255) + t256) - (zeta_118 * (((t264 + t265) + t266) - s29))
    t268 = t261 * t217
    work[88] = -(((t267 - t268) - t219) - t223)
    work[89] = (t116 + abs(t212)) + abs(t215)
    work[90] = abs(t216)
    work[91] = abs(t218)
    t269 = abs(t219)
    work[92] = 1.0 + t269
    t270 = abs(t223)
    t271 = ((t220 + abs(t221)) + (((t113 + t177) * S_36) * abs(t211))) + t270
    work[93] = t271
    work[94] = abs(t113)
    work[95] = abs(s12)
    t272 = abs(s13)
    t273 = t232 * (t114 + t272)
    work[96] = t273
    work[97] = S_36
    work[98] = t213
    work[99] = abs(t233)
    work[100] = (0.5 * (1.0 / (t236 + 1e-160))) * (t235 + t272)
    work[101] = abs(s24) + abs(t237)
    t274 = (t241 * t241) * ((0.5 * (1.0 / (t240 + 1e-160))) * (abs(f_35) + t239))
    t275 = abs(lam_34)
    t276 = (t257 * exp(-(0.5 * (t242 * t242)))) * (t274 * t275)
    t277 = ((2.0 * (t243 + t276)) * abs(t244)) + ((2.0 * (t245 + t276)) * abs(t246))
    work[102] = t277
    t278 = (t257 * exp(-(0.5 * (t248 * t248)))) * abs(t248)
    t279 = ((2.0 * (t249 + t278)) * abs(t250)) + ((2.0 * (t251 + t278)) * abs(t252))
    work[103] = t279
    work[104] = t253 + (t253 * abs(logk_172))
    t280 = t273 * t115
    t281 = ((abs(t258) + abs(t259)) * t275) + (((t280 + t280) + t114) * t260)
    t282 = ((((t281 + abs(t262)) + abs(t263)) + abs(t265)) + t266) + abs(s29)
    t283 = ((abs(t254) + abs(t255)) + (abs(t256) + (t220 * rho_117))) + (t282 * zeta_118)
    work[105] = ((t283 + abs(t268)) + t269) + t270
