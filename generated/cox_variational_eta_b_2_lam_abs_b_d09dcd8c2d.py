# Written by scripts/generate.py for 'cox variational eta*b**2+lam*Abs(b)'
"""Derived by symrep. Do not edit."""

from symrep.numeric.runtime import FARTHEST_KINK, TINY, confined, counting_rule, exp, gaussian_rule, inf, inside, interval_rule, log, nan, pi, split_gaussian_rule, sqrt, upper_tail, where, wright_omega

SPEC = {'parameters': {'S': 'positive',
                'eta': 'real',
                'lam': 'real',
                'sparsity': 'positive',
                'zeta': 'positive'},
 'axes': ['s', 'z', 'z0'],
 'tables': [],
 'rows': 31,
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
    t34 = 1.0 - sparsity_6
    lam_37 = settings[2]
    f_38 = work[2]
    S_39 = settings[0]
    t40 = S_39 * m_5
    t41 = t40 * t8
    t76 = where((2.0 * lam_37) > 0.0, 0.0, inf)
    t78 = S_39 * t8
    g_79 = work[1]
    eta_80 = settings[1]
    t81 = 1.0 / (g_79 + (2.0 * eta_80))
    t82 = t78 * t81
    t102 = t81 * t81
    t103 = t78 * t102
    t109 = -t102
    t124 = 1.0 / S_39
    t125 = t124 * t7
    s11 = s12 = s13 = s14 = s15 = s16 = s17 = s18 = s19 = s20 = s21 = s22 = s23 = s24 = s25 = s26 = s27 = s28 = s29 = s30 = s31 = s32 = 0.0
    for i1 in range(n10):
        t33 = 1.0 > work[32776 + i1]
        t35 = where(t33, sparsity_6, t34)
        t36 = where(t33, 1.0, 0.0)
        t42 = TINY + (t41 * t36)
        t43 = f_38 - (t42 * t42)
        t44 = sqrt(-t43)
        t45 = 1.0 / t44
        t46 = lam_37 * t45
        t47 = -t46
        t48 = FARTHEST_KINK > abs(t47)
        t49 = where(t48, t47, inf)
        t50 = FARTHEST_KINK > abs(t46)
        t51 = where(t50, t46, inf)
        work[327760] = t49
        work[327761] = t51
        n52 = split_gaussian_rule(work, 196656, settings[7], 2, 0.0)
        t83 = t82 * t36
        t93 = t45 * t45
        t94 = 0.5 * (1.0 / (t44 + 1e-160))
        t95 = t78 * t36
        t96 = t94 * ((2.0 * t42) * t95)
        t97 = lam_37 * (t93 * t96)
        t98 = where(t48, t97, 0.0)
        t100 = where(t50, -t97, 0.0)
        t104 = -(t103 * t36)
        t105 = lam_37 * (t93 * t94)
        t106 = where(t48, -t105, 0.0)
        t107 = where(t50, t105, 0.0)
        t113 = (t95 * t45) * t42
        s53 = s54 = s55 = s56 = s57 = s58 = s59 = s60 = s61 = s62 = s63 = s64 = s65 = s66 = s67 = 0.0
        for i2 in range(n52):
            t68 = work[229432 + i2]
            t69 = work[196656 + i2]
            t70 = t44 * t69
            t71 = where((-(lam_37 + t70)) > 0.0, -inf, 0.0)
            t72 = where(t71 > (-inf), t71, -inf)
            t73 = where(0.0 > (lam_37 - t70), inf, 0.0)
            t74 = where(inf > t73, t73, inf)
            t75 = t72 == t74
            t77 = where(t75, t72, nan) == t76
            t84 = where(t77, 0.0, t83)
            s53 += t68 * t84
            t85 = where(t77, 0.0, t81)
            s54 += t68 * t85
            t86 = (lam_37 * where(inside(0.0, t72, t74) > 0.0, 1.0, -1.0)) - t70
            t87 = confined(-(t86 * t81), t72, t74)
            t88 = where(t75, t72, t87)
            t89 = t88 * t88
            s55 += t68 * t89
            t90 = work[294984 + i2]
            t91 = work[262208 + i2]
            t92 = where(t90 == 0.0, t91, 0.0)
            t99 = where(t90 == 1.0, t91, 0.0)
            t101 = (t92 * t98) + (t99 * t100)
            s56 += t101 * t84
            s57 += t68 * where(t77, 0.0, t104)
            t108 = (t92 * t106) + (t99 * t107)
            s58 += t108 * t84
            s59 += t101 * t85
            s60 += t68 * where(t77, 0.0, t109)
            s61 += t108 * t85
            t110 = 2.0 * t88
            t111 = (t101 * t89) + (t68 * (t110 * where(t75, 0.0, (t96 * t69) * t81)))
            s62 += t111
            s63 += t68 * (t110 * where(t75, 0.0, -(t87 * t81)))
            t112 = (t108 * t89) + (t68 * (t110 * where(t75, 0.0, -((t94 * t69) * t81))))
            s64 += t112
            s65 += t68 * (t69 * t88)
            t114 = t88 - (t113 * t69)
            s66 += t68 * (t114 * t114)
            s67 += t68 * where(t88 > 0.0, t88, -t88)
        s11 += t35 * (t36 * s53)
        s12 += t35 * s54
        s13 += t35 * s55
        s14 += t35 * (t36 * s56)
        s15 += t35 * (t36 * s57)
        s16 += t35 * (t36 * s58)
        s17 += t35 * s59
        s18 += t35 * s60
        s19 += t35 * s61
        s20 += t35 * s62
        s21 += t35 * s63
        s22 += t35 * s64
        s23 += t35 * (((t36 * t45) * t42) * s65)
        s24 += t35 * s66
        t115 = t36 * t36
        s25 += t35 * (t115 * (1.0 / t43))
        work[491640] = t51
        n116 = split_gaussian_rule(work, 360536, settings[7], 1, 0.0)
        s117 = 0.0
        for i2 in range(n116):
            t118 = work[393312 + i2]
            t119 = where((-(lam_37 - (t44 * work[360536 + i2]))) > 0.0, 1.0, 0.0)
            s117 += t118 * t119
        s26 += t35 * (t36 * s117)
        work[655520] = t49
        n120 = split_gaussian_rule(work, 524416, settings[7], 1, 0.0)
        s121 = 0.0
        for i2 in range(n120):
            t122 = work[557192 + i2]
            t123 = where((-(lam_37 + (t44 * work[524416 + i2]))) > 0.0, 1.0, 0.0)
            s121 += t122 * t123
        s27 += t35 * (t36 * s121)
        t126 = t125 * (1.0 / t36)
        t127 = -t95
        s28 += t35 * where((-t126) > 0.0, t95, t127)
        s29 += t35 * where(t126 > 0.0, t95, t127)
        s30 += t35 * s67
        s31 += t35 * t115
        s32 += t35 * (t44 * s65)
    t128 = t9 * s11
    work[5] = t128
    work[6] = s12
    t129 = t128 * t128
    t130 = sqrt(-(t129 - s13))
    work[7] = t130
    t131 = (g_79 * t128) * t124
    rho_132 = work[4]
    zeta_133 = settings[4]
    t134 = 1.0 / zeta_133
    t135 = rho_132 * t134
    n136 = interval_rule(work, 688296, settings[5], 0, 0.0, inf)
    n166 = gaussian_rule(work, 852176, settings[6])
    logk_187 = work[3]
    t188 = logk_187 + s12
    t189 = log(s12)
    t190 = t188 + t189
    t191 = t130 * t130
    t192 = S_39 * rho_132
    t193 = t128 - t192
    t194 = sqrt(t191 + (t193 * t193))
    t206 = 0.5 * (1.0 / (t194 + 1e-160))
    t207 = 2.0 * t193
    t208 = t206 * (t207 * S_39)
    t210 = t206 * t207
    t214 = t206 * (2.0 * t130)
    s137 = s138 = s139 = s140 = s141 = s142 = s143 = s144 = s145 = s146 = s147 = s148 = s149 = s150 = s151 = s152 = s153 = s154 = s155 = s156 = s157 = s158 = s159 = s160 = s161 = 0.0
    for i1 in range(n136):
        t162 = work[688296 + i1]
        t163 = exp(-t162)
        t164 = t163 > 0.0
        t165 = work[721072 + i1] * t163
        t197 = log(t162)
        t198 = rho_132 * t197
        s167 = s168 = s169 = s170 = s171 = s172 = s173 = s174 = s175 = s176 = s177 = s178 = s179 = s180 = s181 = s182 = s183 = s184 = s185 = 0.0
        for i2 in range(n166):
            t186 = work[884952 + i2]
            t195 = work[852176 + i2]
            t196 = t194 * t195
            t199 = wright_omega((t190 + t196) + t198)
            t200 = where((-(1.0 - t199)) > 0.0, -(t189 - log(t199)), ((t188 + t196) + t198) - t199)
            t201 = exp(t200)
            t202 = 1.0 / (1.0 + (s12 * t201))
            s167 += t186 * (t202 * t201)
            t203 = 1.0 - t201
            s168 += t186 * (t203 * t203)
            s169 += t186 * t201
            t204 = t202 * t202
            t205 = t201 * t202
            s170 += t186 * (((t204 * (s12 * t205)) * t201) - (t202 * t205))
            t209 = t201 * (((t208 * t195) - t197) * t202)
            s171 += t186 * (((t204 * (s12 * t209)) * t201) - (t202 * t209))
            t211 = t201 * ((t210 * t195) * t202)
            s172 += t186 * (((t204 * (s12 * t211)) * t201) - (t202 * t211))
            t212 = t201 * (t203 * t202)
            t213 = t186 * (((t204 * (t201 + (s12 * t212))) * t201) - (t202 * t212))
            s173 += t213
            t215 = t201 * ((t214 * t195) * t202)
            s174 += t186 * (((t204 * (s12 * t215)) * t201) - (t202 * t215))
            t216 = 2.0 * t203
            s175 += t186 * (t216 * t205)
            s176 += t186 * (t216 * t209)
            s177 += t186 * (t216 * t211)
            s178 += t186 * (t216 * t212)
            s179 += t186 * (t216 * t215)
            s180 += t186 * t205
            s181 += t186 * t209
            s182 += t186 * t211
            s183 += t186 * t212
            s184 += t186 * t215
            s185 += t186 * t200
        s137 += where(t164, t165 * s167, 0.0)
        s138 += where(t164, t165 * s168, 0.0)
        s139 += where(t164, t165 * s169, 0.0)
        s140 += where(t164, t165 * (s169 * t197), 0.0)
        s141 += where(t164, -(t165 * s170), 0.0)
        s142 += where(t164, t165 * s171, 0.0)
        s143 += where(t164, -(t165 * s172), 0.0)
        s144 += where(t164, -(t165 * s173), 0.0)
        s145 += where(t164, -(t165 * s174), 0.0)
        s146 += where(t164, -(t165 * s175), 0.0)
        s147 += where(t164, t165 * s176, 0.0)
        s148 += where(t164, -(t165 * s177), 0.0)
        s149 += where(t164, -(t165 * s178), 0.0)
        s150 += where(t164, -(t165 * s179), 0.0)
        s151 += where(t164, t165 * s180, 0.0)
        s152 += where(t164, -(t165 * s181), 0.0)
        s153 += where(t164, t165 * s182, 0.0)
        s154 += where(t164, t165 * s183, 0.0)
        s155 += where(t164, t165 * s184, 0.0)
        s156 += where(t164, t165 * (s180 * t197), 0.0)
        s157 += where(t164, -(t165 * (s181 * t197)), 0.0)
        s158 += where(t164, t165 * (s182 * t197), 0.0)
        s159 += where(t164, t165 * (s183 * t197), 0.0)
        s160 += where(t164, t165 * (s184 * t197), 0.0)
        s161 += where(t164, t165 * s185, 0.0)
    s217 = s218 = s219 = 0.0
    for i1 in range(n136):
        t220 = work[688296 + i1]
        t221 = exp(-t220)
        t222 = t221 > 0.0
        t223 = work[721072 + i1] * t221
        s217 += where(t222, t223, 0.0)
        t224 = log(t220)
        s218 += where(t222, t223 * t224, 0.0)
        s219 += where(t222, t223 * t220, 0.0)
    t225 = 1.0 / s217
    t226 = s137 * t225
    t227 = t135 * t226
    t228 = t128 * t124
    t229 = t228 * t134
    t230 = t229 * t226
    work[8] = (t131 + t227) - t230
    t231 = t134 * t226
    work[9] = t231
    t232 = s138 * t225
    t233 = t134 * t232
    work[10] = -t233
    t234 = s139 * t225
    work[11] = -(1.0 - t234)
    t235 = 1.0 / rho_132
    t236 = s140 * t225
    t237 = S_39 * t193
    t238 = s218 * t225
    work[12] = -(((t235 - t236) + (t237 * t226)) + t238)
    work[13] = t128
    work[14] = s12
    work[15] = t130
    work[17] = t228
    t239 = s141 * t225
    work[19] = (t135 * t239) - (t229 * t239)
    t240 = s142 * t225
    work[20] = (t231 + (t135 * t240)) - (t229 * t240)
    t241 = s143 * t225
    t242 = ((g_79 * t124) + (t135 * t241)) - (((t124 * t134) * t226) + (t229 * t241))
    work[21] = t242
    t243 = s144 * t225
    work[22] = (t135 * t243) - (t229 * t243)
    t244 = s145 * t225
    work[23] = (t135 * t244) - (t229 * t244)
    work[27] = t134 * t239
    work[28] = t134 * t240
    work[29] = t134 * t241
    work[30] = t134 * t243
    work[31] = t134 * t244
    work[35] = -(t134 * (s146 * t225))
    work[36] = -(t134 * (s147 * t225))
    work[37] = -(t134 * (s148 * t225))
    work[38] = -(t134 * (s149 * t225))
    work[39] = -(t134 * (s150 * t225))
    work[43] = s151 * t225
    work[44] = s152 * t225
    work[45] = s153 * t225
    work[46] = s154 * t225
    work[47] = s155 * t225
    work[51] = (s156 * t225) - (t237 * t239)
    t245 = S_39 * S_39
    t246 = ((t235 * t235) + (s157 * t225)) + ((t245 * t226) - (t237 * t240))
    work[52] = t246
    work[53] = (s158 * t225) - ((S_39 * t226) + (t237 * t241))
    work[54] = (s159 * t225) - (t237 * t243)
    work[55] = (s160 * t225) - (t237 * t244)
    work[56] = (t8 * s11) + (t9 * s14)
    work[57] = t9 * s15
    work[58] = t9 * s16
    work[64] = s17
    work[65] = s18
    work[66] = s19
    t247 = 0.5 * (1.0 / (t130 + 1e-160))
    work[72] = t247 * s20
    work[73] = t247 * s21
    work[74] = t247 * s22
    work[77] = -(t247 * (2.0 * t128))
    work[80] = S_39
    work[81] = t228
    t248 = (t124 * t8) * s23
    work[82] = t248
    t249 = 1.0 / sparsity_6
    t250 = t249 * (s23 * s23)
    t251 = sqrt(-(t250 - s13))
    work[83] = t251
    t252 = ((f_38 * t245) * t249) * s25
    work[84] = s24 + t252
    work[85] = t249 * (s26 + s27)
    t253 = 1.0 / sqrt(-f_38)
    t254 = t253 * lam_37
    t255 = upper_tail(t254)
    t256 = where(t253 > 0.0, 1.0, 0.0)
    t257 = upper_tail(-t254)
    t258 = where((-t253) > 0.0, 1.0, 0.0)
    work[86] = ((2.0 * t255) * t256) + ((2.0 * t257) * t258)
    t259 = exp(logk_187)
    work[87] = t259
    t260 = s219 * t225
    t261 = s161 * t225
    t262 = log(rho_132)
    t263 = (0.5 * sqrt(2.0)) * (1.0 / sqrt(pi))
    t264 = t263 * s28
    t265 = t263 * s29
    t266 = 0.5 * g_79
    t267 = 0.5 * s12
    t268 = t267 * f_38
    t269 = s13 * eta_80
    t270 = ((((t264 - t265) * lam_37) - (t266 * (t191 + t129))) - t268) + t269
    t271 = s30 * lam_37
    t272 = t266 * s13
    t273 = t40 * t128
    t274 = ((t245 * t249) * s31) * eta_80
    t275 = zeta_133 * (((((t270 + t271) + t272) + t273) - t274) - s32)
    t276 = t267 * t232
    t277 = -((((((t260 + t261) + t262) - t275) - t276) - t234) - t238)
    work[88] = t277
    work[89] = (t131 + abs(t227)) + abs(t230)
    work[90] = abs(t231)
    work[91] = abs(t233)
    t278 = abs(t234)
    work[92] = 1.0 + t278
    t279 = abs(t238)
    t280 = ((t235 + abs(t236)) + (((t128 + t192) * S_39) * abs(t226))) + t279
    work[93] = t280
    work[94] = abs(t128)
    work[95] = abs(s12)
    t281 = abs(s13)
    t282 = t247 * (t129 + t281)
    work[96] = t282
    work[97] = S_39
    work[98] = t228
    work[99] = abs(t248)
    work[100] = (0.5 * (1.0 / (t251 + 1e-160))) * (t250 + t281)
    work[101] = abs(s24) + abs(t252)
    work[102] = (abs(s26) + abs(s27)) * t249
    t283 = (t263 * exp(-(0.5 * (t254 * t254)))) * abs(t254)
    t284 = ((2.0 * (t255 + t283)) * abs(t256)) + ((2.0 * (t257 + t283)) * abs(t258))
    work[103] = t284
    work[104] = t259 + (t259 * abs(logk_187))
    t285 = t282 * t130
    t286 = ((abs(t264) + abs(t265)) * abs(lam_37)) + (((t285 + t285) + t129) * t266)
    t287 = ((((t286 + abs(t268)) + abs(t269)) + abs(t271)) + abs(t272)) + t273
    t288 = ((abs(t260) + abs(t261)) + (abs(t262) + (t235 * rho_132))) + (((t287 + abs(t274)) + abs(s32)) * zeta_133)
    work[105] = ((t288 + abs(t276)) + t278) + t279
