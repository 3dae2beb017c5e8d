# Written by scripts/generate.py for 'cox variational lam*Abs(b)'
"""Derived by symrep. Do not edit."""

from symrep.numeric.runtime import FARTHEST_KINK, TINY, confined, counting_rule, exp, gaussian_rule, inf, inside, interval_rule, log, nan, pi, split_gaussian_rule, sqrt, upper_tail, where, wright_omega

SPEC = {'parameters': {'S': 'positive', 'lam': 'real', 'sparsity': 'positive', 'zeta': 'positive'},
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
    t33 = 1.0 - sparsity_6
    lam_36 = settings[1]
    f_37 = work[2]
    S_38 = settings[0]
    t39 = S_38 * m_5
    t40 = t39 * t8
    t75 = where((2.0 * lam_36) > 0.0, 0.0, inf)
    g_77 = work[1]
    t78 = 1.0 / g_77
    t79 = (S_38 * t78) * t8
    t92 = S_38 * t8
    t100 = t78 * t78
    t101 = (S_38 * t100) * t8
    t107 = -t100
    t121 = 1.0 / S_38
    t122 = t121 * t7
    s11 = s12 = s13 = s14 = s15 = s16 = s17 = s18 = s19 = s20 = s21 = s22 = s23 = s24 = s25 = s26 = s27 = s28 = s29 = s30 = s31 = 0.0
    for i1 in range(n10):
        t32 = 1.0 > work[32776 + i1]
        t34 = where(t32, sparsity_6, t33)
        t35 = where(t32, 1.0, 0.0)
        t41 = TINY + (t40 * t35)
        t42 = f_37 - (t41 * t41)
        t43 = sqrt(-t42)
        t44 = 1.0 / t43
        t45 = lam_36 * t44
        t46 = -t45
        t47 = FARTHEST_KINK > abs(t46)
        t48 = where(t47, t46, inf)
        t49 = FARTHEST_KINK > abs(t45)
        t50 = where(t49, t45, inf)
        work[327760] = t48
        work[327761] = t50
        n51 = split_gaussian_rule(work, 196656, settings[6], 2, 0.0)
        t80 = t79 * t35
        t90 = t44 * t44
        t91 = 0.5 * (1.0 / (t43 + 1e-160))
        t93 = t92 * t35
        t94 = t91 * ((2.0 * t41) * t93)
        t95 = lam_36 * (t90 * t94)
        t96 = where(t47, t95, 0.0)
        t98 = where(t49, -t95, 0.0)
        t102 = -(t101 * t35)
        t103 = lam_36 * (t90 * t91)
        t104 = where(t47, -t103, 0.0)
        t105 = where(t49, t103, 0.0)
        t111 = (t93 * t44) * t41
        s52 = s53 = s54 = s55 = s56 = s57 = s58 = s59 = s60 = s61 = s62 = s63 = s64 = s65 = s66 = 0.0
        for i2 in range(n51):
            t67 = work[229432 + i2]
            t68 = work[196656 + i2]
            t69 = t43 * t68
            t70 = where((-(lam_36 + t69)) > 0.0, -inf, 0.0)
            t71 = where(t70 > (-inf), t70, -inf)
            t72 = where(0.0 > (lam_36 - t69), inf, 0.0)
            t73 = where(inf > t72, t72, inf)
            t74 = t71 == t73
            t76 = where(t74, t71, nan) == t75
            t81 = where(t76, 0.0, t80)
            s52 += t67 * t81
            t82 = where(t76, 0.0, t78)
            s53 += t67 * t82
            t83 = (lam_36 * where(inside(0.0, t71, t73) > 0.0, 1.0, -1.0)) - t69
            t84 = confined(-(t83 * t78), t71, t73)
            t85 = where(t74, t71, t84)
            t86 = t85 * t85
            s54 += t67 * t86
            t87 = work[294984 + i2]
            t88 = work[262208 + i2]
            t89 = where(t87 == 0.0, t88, 0.0)
            t97 = where(t87 == 1.0, t88, 0.0)
            t99 = (t89 * t96) + (t97 * t98)
            s55 += t99 * t81
            s56 += t67 * where(t76, 0.0, t102)
            t106 = (t89 * t104) + (t97 * t105)
            s57 += t106 * t81
            s58 += t99 * t82
            s59 += t67 * where(t76, 0.0, t107)
            s60 += t106 * t82
            t108 = 2.0 * t85
            t109 = (t99 * t86) + (t67 * (t108 * where(t74, 0.0, (t94 * t68) * t78)))
            s61 += t109
            s62 += t67 * (t108 * where(t74, 0.0, -(t84 * t78)))
            t110 = (t106 * t86) + (t67 * (t108 * where(t74, 0.0, -((t91 * t68) * t78))))
            s63 += t110
            s64 += t67 * (t68 * t85)
            t112 = t85 - (t111 * t68)
            s65 += t67 * (t112 * t112)
            s66 += t67 * where(t85 > 0.0, t85, -t85)
        s11 += t34 * (t35 * s52)
        s12 += t34 * s53
        s13 += t34 * s54
        s14 += t34 * (t35 * s55)
        s15 += t34 * (t35 * s56)
        s16 += t34 * (t35 * s57)
        s17 += t34 * s58
        s18 += t34 * s59
        s19 += t34 * s60
        s20 += t34 * s61
        s21 += t34 * s62
        s22 += t34 * s63
        s23 += t34 * (((t35 * t44) * t41) * s64)
        s24 += t34 * s65
        s25 += t34 * ((t35 * t35) * (1.0 / t42))
        work[491640] = t50
        n113 = split_gaussian_rule(work, 360536, settings[6], 1, 0.0)
        s114 = 0.0
        for i2 in range(n113):
            t115 = work[393312 + i2]
            t116 = where((-(lam_36 - (t43 * work[360536 + i2]))) > 0.0, 1.0, 0.0)
            s114 += t115 * t116
        s26 += t34 * (t35 * s114)
        work[655520] = t48
        n117 = split_gaussian_rule(work, 524416, settings[6], 1, 0.0)
        s118 = 0.0
        for i2 in range(n117):
            t119 = work[557192 + i2]
            t120 = where((-(lam_36 + (t43 * work[524416 + i2]))) > 0.0, 1.0, 0.0)
            s118 += t119 * t120
        s27 += t34 * (t35 * s118)
        t123 = t122 * (1.0 / t35)
        t124 = -t93
        s28 += t34 * where((-t123) > 0.0, t93, t124)
        s29 += t34 * where(t123 > 0.0, t93, t124)
        s30 += t34 * s66
        s31 += t34 * (t43 * s64)
    t125 = t9 * s11
    work[5] = t125
    work[6] = s12
    t126 = t125 * t125
    t127 = sqrt(-(t126 - s13))
    work[7] = t127
    t128 = (g_77 * t125) * t121
    rho_129 = work[4]
    zeta_130 = settings[3]
    t131 = 1.0 / zeta_130
    t132 = rho_129 * t131
    n133 = interval_rule(work, 688296, settings[4], 0, 0.0, inf)
    n163 = gaussian_rule(work, 852176, settings[5])
    logk_184 = work[3]
    t185 = logk_184 + s12
    t186 = log(s12)
    t187 = t185 + t186
    t188 = t127 * t127
    t189 = S_38 * rho_129
    t190 = t125 - t189
    t191 = sqrt(t188 + (t190 * t190))
    t203 = 0.5 * (1.0 / (t191 + 1e-160))
    t204 = 2.0 * t190
    t205 = t203 * (t204 * S_38)
    t207 = t203 * t204
    t211 = t203 * (2.0 * t127)
    s134 = s135 = s136 = s137 = s138 = s139 = s140 = s141 = s142 = s143 = s144 = s145 = s146 = s147 = s148 = s149 = s150 = s151 = s152 = s153 = s154 = s155 = s156 = s157 = s158 = 0.0
    for i1 in range(n133):
        t159 = work[688296 + i1]
        t160 = exp(-t159)
        t161 = t160 > 0.0
        t162 = work[721072 + i1] * t160
        t194 = log(t159)
        t195 = rho_129 * t194
        s164 = s165 = s166 = s167 = s168 = s169 = s170 = s171 = s172 = s173 = s174 = s175 = s176 = s177 = s178 = s179 = s180 = s181 = s182 = 0.0
        for i2 in range(n163):
            t183 = work[884952 + i2]
            t192 = work[852176 + i2]
            t193 = t191 * t192
            t196 = wright_omega((t187 + t193) + t195)
            t197 = where((-(1.0 - t196)) > 0.0, -(t186 - log(t196)), ((t185 + t193) + t195) - t196)
            t198 = exp(t197)
            t199 = 1.0 / (1.0 + (s12 * t198))
            s164 += t183 * (t199 * t198)
            t200 = 1.0 - t198
            s165 += t183 * (t200 * t200)
            s166 += t183 * t198
            t201 = t199 * t199
            t202 = t198 * t199
            s167 += t183 * (((t201 * (s12 * t202)) * t198) - (t199 * t202))
            t206 = t198 * (((t205 * t192) - t194) * t199)
            s168 += t183 * (((t201 * (s12 * t206)) * t198) - (t199 * t206))
            t208 = t198 * ((t207 * t192) * t199)
            s169 += t183 * (((t201 * (s12 * t208)) * t198) - (t199 * t208))
            t209 = t198 * (t200 * t199)
            t210 = t183 * (((t201 * (t198 + (s12 * t209))) * t198) - (t199 * t209))
            s170 += t210
            t212 = t198 * ((t211 * t192) * t199)
            s171 += t183 * (((t201 * (s12 * t212)) * t198) - (t199 * t212))
            t213 = 2.0 * t200
            s172 += t183 * (t213 * t202)
            s173 += t183 * (t213 * t206)
            s174 += t183 * (t213 * t208)
            s175 += t183 * (t213 * t209)
            s176 += t183 * (t213 * t212)
            s177 += t183 * t202
            s178 += t183 * t206
            s179 += t183 * t208
            s180 += t183 * t209
            s181 += t183 * t212
            s182 += t183 * t197
        s134 += where(t161, t162 * s164, 0.0)
        s135 += where(t161, t162 * s165, 0.0)
        s136 += where(t161, t162 * s166, 0.0)
        s137 += where(t161, t162 * (s166 * t194), 0.0)
        s138 += where(t161, -(t162 * s167), 0.0)
        s139 += where(t161, t162 * s168, 0.0)
        s140 += where(t161, -(t162 * s169), 0.0)
        s141 += where(t161, -(t162 * s170), 0.0)
        s142 += where(t161, -(t162 * s171), 0.0)
        s143 += where(t161, -(t162 * s172), 0.0)
        s144 += where(t161, t162 * s173, 0.0)
        s145 += where(t161, -(t162 * s174), 0.0)
        s146 += where(t161, -(t162 * s175), 0.0)
        s147 += where(t161, -(t162 * s176), 0.0)
        s148 += where(t161, t162 * s177, 0.0)
        s149 += where(t161, -(t162 * s178), 0.0)
        s150 += where(t161, t162 * s179, 0.0)
        s151 += where(t161, t162 * s180, 0.0)
        s152 += where(t161, t162 * s181, 0.0)
        s153 += where(t161, t162 * (s177 * t194), 0.0)
        s154 += where(t161, -(t162 * (s178 * t194)), 0.0)
        s155 += where(t161, t162 * (s179 * t194), 0.0)
        s156 += where(t161, t162 * (s180 * t194), 0.0)
        s157 += where(t161, t162 * (s181 * t194), 0.0)
        s158 += where(t161, t162 * s182, 0.0)
    s214 = s215 = s216 = 0.0
    for i1 in range(n133):
        t217 = work[688296 + i1]
        t218 = exp(-t217)
        t219 = t218 > 0.0
        t220 = work[721072 + i1] * t218
        s214 += where(t219, t220, 0.0)
        t221 = log(t217)
        s215 += where(t219, t220 * t221, 0.0)
        s216 += where(t219, t220 * t217, 0.0)
    t222 = 1.0 / s214
    t223 = s134 * t222
    t224 = t132 * t223
    t225 = t125 * t121
    t226 = t225 * t131
    t227 = t226 * t223
    work[8] = (t128 + t224) - t227
    t228 = t131 * t223
    work[9] = t228
    t229 = s135 * t222
    t230 = t131 * t229
    work[10] = -t230
    t231 = s136 * t222
    work[11] = -(1.0 - t231)
    t232 = 1.0 / rho_129
    t233 = s137 * t222
    t234 = S_38 * t190
    t235 = s215 * t222
    work[12] = -(((t232 - t233) + (t234 * t223)) + t235)
    work[13] = t125
    work[14] = s12
    work[15] = t127
    work[17] = t225
    t236 = s138 * t222
    work[19] = (t132 * t236) - (t226 * t236)
    t237 = s139 * t222
    work[20] = (t228 + (t132 * t237)) - (t226 * t237)
    t238 = s140 * t222
    t239 = ((g_77 * t121) + (t132 * t238)) - (((t121 * t131) * t223) + (t226 * t238))
    work[21] = t239
    t240 = s141 * t222
    work[22] = (t132 * t240) - (t226 * t240)
    t241 = s142 * t222
    work[23] = (t132 * t241) - (t226 * t241)
    work[27] = t131 * t236
    work[28] = t131 * t237
    work[29] = t131 * t238
    work[30] = t131 * t240
    work[31] = t131 * t241
    work[35] = -(t131 * (s143 * t222))
    work[36] = -(t131 * (s144 * t222))
    work[37] = -(t131 * (s145 * t222))
    work[38] = -(t131 * (s146 * t222))
    work[39] = -(t131 * (s147 * t222))
    work[43] = s148 * t222
    work[44] = s149 * t222
    work[45] = s150 * t222
    work[46] = s151 * t222
    work[47] = s152 * t222
    work[51] = (s153 * t222) - (t234 * t236)
    t242 = S_38 * S_38
    t243 = ((t232 * t232) + (s154 * t222)) + ((t242 * t223) - (t234 * t237))
    work[52] = t243
    work[53] = (s155 * t222) - ((S_38 * t223) + (t234 * t238))
    work[54] = (s156 * t222) - (t234 * t240)
    work[55] = (s157 * t222) - (t234 * t241)
    work[56] = (t8 * s11) + (t9 * s14)
    work[57] = t9 * s15
    work[58] = t9 * s16
    work[64] = s17
    work[65] = s18
    work[66] = s19
    t244 = 0.5 * (1.0 / (t127 + 1e-160))
    work[72] = t244 * s20
    work[73] = t244 * s21
    work[74] = t244 * s22
    work[77] = -(t244 * (2.0 * t125))
    work[80] = S_38
    work[81] = t225
    t245 = (t121 * t8) * s23
    work[82] = t245
    t246 = 1.0 / sparsity_6
    t247 = t246 * (s23 * s23)
    t248 = sqrt(-(t247 - s13))
    work[83] = t248
    t249 = ((f_37 * t242) * t246) * s25
    work[84] = s24 + t249
    work[85] = t246 * (s26 + s27)
    t250 = 1.0 / sqrt(-f_37)
    t251 = t250 * lam_36
    t252 = upper_tail(t251)
    t253 = where(t250 > 0.0, 1.0, 0.0)
    t254 = upper_tail(-t251)
    t255 = where((-t250) > 0.0, 1.0, 0.0)
    work[86] = ((2.0 * t252) * t253) + ((2.0 * t254) * t255)
    t256 = exp(logk_184)
    work[87] = t256
    t257 = s216 * t222
    t258 = s158 * t222
    t259 = log(rho_129)
    t260 = (0.5 * sqrt(2.0)) * (1.0 / sqrt(pi))
    t261 = t260 * s28
    t262 = t260 * s29
    t263 = 0.5 * g_77
    t264 = 0.5 * s12
    t265 = t264 * f_37
    t266 = s30 * lam_36
    t267 = ((((t261 - t262) * lam_36) - (t263 * (t188 + t126))) - t265) + t266
    t268 = t263 * s13
    t269 = t39 * t125
    t270 = ((t257 + t258) + t259) - (zeta_130 * (((t267 + t268) + t269) - s31))
    t271 = t264 * t229
    work[88] = -(((t270 - t271) - t231) - t235)
    work[89] = (t128 + abs(t224)) + abs(t227)
    work[90] = abs(t228)
    work[91] = abs(t230)
    t272 = abs(t231)
    work[92] = 1.0 + t272
    t273 = abs(t235)
    t274 = ((t232 + abs(t233)) + (((t125 + t189) * S_38) * abs(t223))) + t273
    work[93] = t274
    work[94] = abs(t125)
    work[95] = abs(s12)
    t275 = abs(s13)
    t276 = t244 * (t126 + t275)
    work[96] = t276
    work[97] = S_38
    work[98] = t225
    work[99] = abs(t245)
    work[100] = (0.5 * (1.0 / (t248 + 1e-160))) * (t247 + t275)
    work[101] = abs(s24) + abs(t249)
    work[102] = (abs(s26) + abs(s27)) * t246
    t277 = (t260 * exp(-(0.5 * (t251 * t251)))) * abs(t251)
    t278 = ((2.0 * (t252 + t277)) * abs(t253)) + ((2.0 * (t254 + t277)) * abs(t255))
    work[103] = t278
    work[104] = t256 + (t256 * abs(logk_184))
    t279 = t276 * t127
    t280 = ((abs(t261) + abs(t262)) * abs(lam_36)) + (((t279 + t279) + t126) * t263)
    t281 = ((((t280 + abs(t265)) + abs(t266)) + abs(t268)) + t269) + abs(s31)
    t282 = ((abs(t257) + abs(t258)) + (abs(t259) + (t232 * rho_129))) + (t281 * zeta_130)
    work[105] = ((t282 + abs(t271)) + t272) + t273
