# Written by scripts/generate.py from symrep.models.cox.model:Cox.system('variational', Formula('eta*b**2+lam*Abs(b)', 'b', None), Population(prior=TypedLaw('Mixture([Normal(0, S/sqrt(sparsity)), 0], [sparsity, 1 - sparsity])', None, (('S', 'positive'), ('sparsity', 'positive'))), is_correlated=False, activation=None, group=1), None)
"""Derived by symrep. Do not edit."""

from symrep.numeric.runtime import FARTHEST_KINK, TINY, confined, counting_rule, exp, gaussian_rule, inf, inside, interval_rule, log, nan, pi, split_gaussian_rule, sqrt, upper_tail, where, wright_omega

SPEC = {'parameters': {'S': 'positive',
                'eta': 'real',
                'lam': 'real',
                'sparsity': 'positive',
                'zeta': 'positive'},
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
        zeta_1 = settings[4]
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
    sparsity_6 = settings[3]
    t7 = sqrt(sparsity_6)
    t8 = 1.0 / t7
    t9 = m_5 * t8
    n10 = counting_rule(work, 32776, 2.0)
    t32 = 1.0 - sparsity_6
    lam_35 = settings[2]
    f_36 = work[2]
    S_37 = settings[0]
    t38 = S_37 * m_5
    t39 = t38 * t8
    t72 = where((2.0 * lam_35) > 0.0, 0.0, inf)
    t74 = S_37 * t8
    g_75 = work[1]
    eta_76 = settings[1]
    t77 = 1.0 / (g_75 + (2.0 * eta_76))
    t78 = t74 * t77
    t98 = t77 * t77
    t99 = t74 * t98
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
        n48 = split_gaussian_rule(work, 196656, settings[7], 2, 0.0)
        t79 = t78 * t34
        t89 = t43 * t43
        t90 = 0.5 * (1.0 / (t42 + 1e-160))
        t91 = t74 * t34
        t92 = t90 * ((2.0 * t40) * t91)
        t93 = lam_35 * (t89 * t92)
        t94 = where(t46, t93, 0.0)
        t96 = where(t47, -t93, 0.0)
        t100 = -(t99 * t34)
        t101 = lam_35 * (t89 * t90)
        t102 = where(t46, -t101, 0.0)
        t103 = where(t47, t101, 0.0)
        t109 = (t91 * t43) * t40
        s49 = s50 = s51 = s52 = s53 = s54 = s55 = s56 = s57 = s58 = s59 = s60 = s61 = s62 = s63 = 0.0
        for i2 in range(n48):
            t64 = work[229432 + i2]
            t65 = work[196656 + i2]
            t66 = t42 * t65
            t67 = where((-(lam_35 + t66)) > 0.0, -inf, 0.0)
            t68 = where(t67 > (-inf), t67, -inf)
            t69 = where(0.0 > (lam_35 - t66), inf, 0.0)
            t70 = where(inf > t69, t69, inf)
            t71 = t68 == t70
            t73 = where(t71, t68, nan) == t72
            t80 = where(t73, 0.0, t79)
            s49 += t64 * t80
            t81 = where(t73, 0.0, t77)
            s50 += t64 * t81
            t82 = (lam_35 * where(inside(0.0, t68, t70) > 0.0, 1.0, -1.0)) - t66
            t83 = confined(-(t82 * t77), t68, t70)
            t84 = where(t71, t68, t83)
            t85 = t84 * t84
            s51 += t64 * t85
            t86 = work[294984 + i2]
            t87 = work[262208 + i2]
            t88 = where(t86 == 0.0, t87, 0.0)
            t95 = where(t86 == 1.0, t87, 0.0)
            t97 = (t88 * t94) + (t95 * t96)
            s52 += t97 * t80
            s53 += t64 * where(t73, 0.0, t100)
            t104 = (t88 * t102) + (t95 * t103)
            s54 += t104 * t80
            s55 += t97 * t81
            s56 += t64 * where(t73, 0.0, t105)
            s57 += t104 * t81
            t106 = 2.0 * t84
            t107 = (t97 * t85) + (t64 * (t106 * where(t71, 0.0, (t92 * t65) * t77)))
            s58 += t107
            s59 += t64 * (t106 * where(t71, 0.0, -(t83 * t77)))
            t108 = (t104 * t85) + (t64 * (t106 * where(t71, 0.0, -((t90 * t65) * t77))))
            s60 += t108
            s61 += t64 * (t65 * t84)
            t110 = t84 - (t109 * t65)
            s62 += t64 * (t110 * t110)
            s63 += t64 * where(t84 > 0.0, t84, -t84)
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
        t111 = t34 * t34
        s25 += t33 * (t111 * (1.0 / t41))
        t114 = t113 * (1.0 / t34)
        t115 = -t91
        s26 += t33 * where((-t114) > 0.0, t91, t115)
        s27 += t33 * where(t114 > 0.0, t91, t115)
        s28 += t33 * s63
        s29 += t33 * t111
        s30 += t33 * (t42 * s61)
    t116 = t9 * s11
    work[5] = t116
    work[6] = s12
    t117 = t116 * t116
    t118 = sqrt(-(t117 - s13))
    work[7] = t118
    t119 = (g_75 * t116) * t112
    rho_120 = work[4]
    zeta_121 = settings[4]
    t122 = 1.0 / zeta_121
    t123 = rho_120 * t122
    n124 = interval_rule(work, 360536, settings[5], 0, 0.0, inf)
    n154 = gaussian_rule(work, 524416, settings[6])
    logk_175 = work[3]
    t176 = logk_175 + s12
    t177 = log(s12)
    t178 = t176 + t177
    t179 = t118 * t118
    t180 = S_37 * rho_120
    t181 = t116 - t180
    t182 = sqrt(t179 + (t181 * t181))
    t194 = 0.5 * (1.0 / (t182 + 1e-160))
    t195 = 2.0 * t181
    t196 = t194 * (t195 * S_37)
    t198 = t194 * t195
    t202 = t194 * (2.0 * t118)
    s125 = s126 = s127 = s128 = s129 = s130 = s131 = s132 = s133 = s134 = s135 = s136 = s137 = s138 = s139 = s140 = s141 = s142 = s143 = s144 = s145 = s146 = s147 = s148 = s149 = 0.0
    for i1 in range(n124):
        t150 = work[360536 + i1]
        t151 = exp(-t150)
        t152 = t151 > 0.0
        t153 = work[393312 + i1] * t151
        t185 = log(t150)
        t186 = rho_120 * t185
        s155 = s156 = s157 = s158 = s159 = s160 = s161 = s162 = s163 = s164 = s165 = s166 = s167 = s168 = s169 = s170 = s171 = s172 = s173 = 0.0
        for i2 in range(n154):
            t174 = work[557192 + i2]
            t183 = work[524416 + i2]
            t184 = t182 * t183
            t187 = wright_omega((t178 + t184) + t186)
            t188 = where((-(1.0 - t187)) > 0.0, -(t177 - log(t187)), ((t176 + t184) + t186) - t187)
            t189 = exp(t188)
            t190 = 1.0 / (1.0 + (s12 * t189))
            s155 += t174 * (t190 * t189)
            t191 = 1.0 - t189
            s156 += t174 * (t191 * t191)
            s157 += t174 * t189
            t192 = t190 * t190
            t193 = t189 * t190
            s158 += t174 * (((t192 * (s12 * t193)) * t189) - (t190 * t193))
            t197 = t189 * (((t196 * t183) - t185) * t190)
            s159 += t174 * (((t192 * (s12 * t197)) * t189) - (t190 * t197))
            t199 = t189 * ((t198 * t183) * t190)
            s160 += t174 * (((t192 * (s12 * t199)) * t189) - (t190 * t199))
            t200 = t189 * (t191 * t190)
            t201 = t174 * (((t192 * (t189 + (s12 * t200))) * t189) - (t190 * t200))
            s161 += t201
            t203 = t189 * ((t202 * t183) * t190)
            s162 += t174 * (((t192 * (s12 * t203)) * t189) - (t190 * t203))
            t204 = 2.0 * t191
            s163 += t174 * (t204 * t193)
            s164 += t174 * (t204 * t197)
            s165 += t174 * (t204 * t199)
            s166 += t174 * (t204 * t200)
            s167 += t174 * (t204 * t203)
            s168 += t174 * t193
            s169 += t174 * t197
            s170 += t174 * t199
            s171 += t174 * t200
            s172 += t174 * t203
            s173 += t174 * t188
        s125 += where(t152, t153 * s155, 0.0)
        s126 += where(t152, t153 * s156, 0.0)
        s127 += where(t152, t153 * s157, 0.0)
        s128 += where(t152, t153 * (s157 * t185), 0.0)
        s129 += where(t152, -(t153 * s158), 0.0)
        s130 += where(t152, t153 * s159, 0.0)
        s131 += where(t152, -(t153 * s160), 0.0)
        s132 += where(t152, -(t153 * s161), 0.0)
        s133 += where(t152, -(t153 * s162), 0.0)
        s134 += where(t152, -(t153 * s163), 0.0)
        s135 += where(t152, t153 * s164, 0.0)
        s136 += where(t152, -(t153 * s165), 0.0)
        s137 += where(t152, -(t153 * s166), 0.0)
        s138 += where(t152, -(t153 * s167), 0.0)
        s139 += where(t152, t153 * s168, 0.0)
        s140 += where(t152, -(t153 * s169), 0.0)
        s141 += where(t152, t153 * s170, 0.0)
        s142 += where(t152, t153 * s171, 0.0)
        s143 += where(t152, t153 * s172, 0.0)
        s144 += where(t152, t153 * (s168 * t185), 0.0)
        s145 += where(t152, -(t153 * (s169 * t185)), 0.0)
        s146 += where(t152, t153 * (s170 * t185), 0.0)
        s147 += where(t152, t153 * (s171 * t185), 0.0)
        s148 += where(t152, t153 * (s172 * t185), 0.0)
        s149 += where(t152, t153 * s173, 0.0)
    s205 = s206 = s207 = 0.0
    for i1 in range(n124):
        t208 = work[360536 + i1]
        t209 = exp(-t208)
        t210 = t209 > 0.0
        t211 = work[393312 + i1] * t209
        s205 += where(t210, t211, 0.0)
        t212 = log(t208)
        s206 += where(t210, t211 * t212, 0.0)
        s207 += where(t210, t211 * t208, 0.0)
    t213 = 1.0 / s205
    t214 = s125 * t213
    t215 = t123 * t214
    t216 = t116 * t112
    t217 = t216 * t122
    t218 = t217 * t214
    work[8] = (t119 + t215) - t218
    t219 = t122 * t214
    work[9] = t219
    t220 = s126 * t213
    t221 = t122 * t220
    work[10] = -t221
    t222 = s127 * t213
    work[11] = -(1.0 - t222)
    t223 = 1.0 / rho_120
    t224 = s128 * t213
    t225 = S_37 * t181
    t226 = s206 * t213
    work[12] = -(((t223 - t224) + (t225 * t214)) + t226)
    work[13] = t116
    work[14] = s12
    work[15] = t118
    work[17] = t216
    t227 = s129 * t213
    work[19] = (t123 * t227) - (t217 * t227)
    t228 = s130 * t213
    work[20] = (t219 + (t123 * t228)) - (t217 * t228)
    t229 = s131 * t213
    t230 = ((g_75 * t112) + (t123 * t229)) - (((t112 * t122) * t214) + (t217 * t229))
    work[21] = t230
    t231 = s132 * t213
    work[22] = (t123 * t231) - (t217 * t231)
    t232 = s133 * t213
    work[23] = (t123 * t232) - (t217 * t232)
    work[27] = t122 * t227
    work[28] = t122 * t228
    work[29] = t122 * t229
    work[30] = t122 * t231
    work[31] = t122 * t232
    work[35] = -(t122 * (s134 * t213))
    work[36] = -(t122 * (s135 * t213))
    work[37] = -(t122 * (s136 * t213))
    work[38] = -(t122 * (s137 * t213))
    work[39] = -(t122 * (s138 * t213))
    work[43] = s139 * t213
    work[44] = s140 * t213
    work[45] = s141 * t213
    work[46] = s142 * t213
    work[47] = s143 * t213
    work[51] = (s144 * t213) - (t225 * t227)
    t233 = S_37 * S_37
    t234 = ((t223 * t223) + (s145 * t213)) + ((t233 * t214) - (t225 * t228))
    work[52] = t234
    work[53] = (s146 * t213) - ((S_37 * t214) + (t225 * t229))
    work[54] = (s147 * t213) - (t225 * t231)
    work[55] = (s148 * t213) - (t225 * t232)
    work[56] = (t8 * s11) + (t9 * s14)
    work[57] = t9 * s15
    work[58] = t9 * s16
    work[64] = s17
    work[65] = s18
    work[66] = s19
    t235 = 0.5 * (1.0 / (t118 + 1e-160))
    work[72] = t235 * s20
    work[73] = t235 * s21
    work[74] = t235 * s22
    work[77] = -(t235 * (2.0 * t116))
    work[80] = S_37
    work[81] = t216
    t236 = (t112 * t8) * s23
    work[82] = t236
    t237 = 1.0 / sparsity_6
    t238 = t237 * (s23 * s23)
    t239 = sqrt(-(t238 - s13))
    work[83] = t239
    t240 = ((f_36 * t233) * t237) * s25
    work[84] = s24 + t240
    t241 = t39 + TINY
    t242 = t241 * t241
    t243 = sqrt(-(f_36 - t242))
    t244 = 1.0 / t243
    t245 = t244 * lam_35
    t246 = upper_tail(t245)
    t247 = where(t244 > 0.0, 1.0, 0.0)
    t248 = upper_tail(-t245)
    t249 = where((-t244) > 0.0, 1.0, 0.0)
    work[85] = ((2.0 * t246) * t247) + ((2.0 * t248) * t249)
    t250 = 1.0 / sqrt(-f_36)
    t251 = t250 * lam_35
    t252 = upper_tail(t251)
    t253 = where(t250 > 0.0, 1.0, 0.0)
    t254 = upper_tail(-t251)
    t255 = where((-t250) > 0.0, 1.0, 0.0)
    work[86] = ((2.0 * t252) * t253) + ((2.0 * t254) * t255)
    t256 = exp(logk_175)
    work[87] = t256
    t257 = s207 * t213
    t258 = s149 * t213
    t259 = log(rho_120)
    t260 = (0.5 * sqrt(2.0)) * (1.0 / sqrt(pi))
    t261 = t260 * s26
    t262 = t260 * s27
    t263 = 0.5 * g_75
    t264 = 0.5 * s12
    t265 = t264 * f_36
    t266 = s13 * eta_76
    t267 = ((((t261 - t262) * lam_35) - (t263 * (t179 + t117))) - t265) + t266
    t268 = s28 * lam_35
    t269 = t263 * s13
    t270 = t38 * t116
    t271 = ((t233 * t237) * s29) * eta_76
    t272 = zeta_121 * (((((t267 + t268) + t269) + t270) - t271) - s30)
    t273 = t264 * t220
    t274 = -((((((t257 + t258) + t259) - t272) - t273) - t222) - t226)
    work[88] = t274
    work[89] = (t119 + abs(t215)) + abs(t218)
    work[90] = abs(t219)
    work[91] = abs(t221)
    t275 = abs(t222)
    work[92] = 1.0 + t275
    t276 = abs(t226)
    t277 = ((t223 + abs(t224)) + (((t116 + t180) * S_37) * abs(t214))) + t276
    work[93] = t277
    work[94] = abs(t116)
    work[95] = abs(s12)
    t278 = abs(s13)
    t279 = t235 * (t117 + t278)
    work[96] = t279
    work[97] = S_37
    work[98] = t216
    work[99] = abs(t236)
    work[100] = (0.5 * (1.0 / (t239 + 1e-160))) * (t238 + t278)
    work[101] = abs(s24) + abs(t240)
    t280 = (t244 * t244) * ((0.5 * (1.0 / (t243 + 1e-160))) * (abs(f_36) + t242))
    t281 = abs(lam_35)
    t282 = (t260 * exp(-(0.5 * (t245 * t245)))) * (t280 * t281)
    t283 = ((2.0 * (t246 + t282)) * abs(t247)) + ((2.0 * (t248 + t282)) * abs(t249))
    work[102] = t283
    t284 = (t260 * exp(-(0.5 * (t251 * t251)))) * abs(t251)
    t285 = ((2.0 * (t252 + t284)) * abs(t253)) + ((2.0 * (t254 + t284)) * abs(t255))
    work[103] = t285
    work[104] = t256 + (t256 * abs(logk_175))
    t286 = t279 * t118
    t287 = ((abs(t261) + abs(t262)) * t281) + (((t286 + t286) + t117) * t263)
    t288 = ((((t287 + abs(t265)) + abs(t266)) + abs(t268)) + abs(t269)) + t270
    t289 = ((abs(t257) + abs(t258)) + (abs(t259) + (t223 * rho_120))) + (((t288 + abs(t271)) + abs(s30)) * zeta_121)
    work[105] = ((t289 + abs(t273)) + t275) + t276
