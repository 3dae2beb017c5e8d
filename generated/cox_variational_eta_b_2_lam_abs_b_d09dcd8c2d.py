# Written by scripts/generate.py for 'cox variational eta*b**2+lam*Abs(b)'
"""Derived by symrep. Do not edit."""

from symrep.numeric.runtime import FARTHEST_KINK, TINY, confined, counting_rule, exp, gaussian_rule, inf, inside, interval_rule, log, nan, pi, split_gaussian_rule, sqrt, where, wright_omega

SPEC = {'parameters': {'S': 'positive',
                'eta': 'real',
                'lam': 'real',
                'sparsity': 'positive',
                'zeta': 'positive'},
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
 'is_adaptive': False,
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
    t33 = 1.0 - sparsity_6
    lam_36 = settings[2]
    f_37 = work[2]
    S_38 = settings[0]
    t39 = S_38 * m_5
    t40 = t39 * t8
    t74 = where((2.0 * lam_36) > 0.0, 0.0, inf)
    t76 = S_38 * t8
    g_77 = work[1]
    eta_78 = settings[1]
    t79 = 1.0 / (g_77 + (2.0 * eta_78))
    t80 = t76 * t79
    t100 = t79 * t79
    t101 = t76 * t100
    t107 = -t100
    t115 = 1.0 / S_38
    t116 = t115 * t7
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
        t48 = FARTHEST_KINK > abs(t45)
        work[327760] = where(t47, t46, inf)
        work[327761] = where(t48, t45, inf)
        n49 = split_gaussian_rule(work, 196656, settings[7], 2, 0.0)
        t81 = t80 * t35
        t91 = t44 * t44
        t92 = 0.5 * (1.0 / (t43 + 1e-160))
        t93 = t76 * t35
        t94 = t92 * ((2.0 * t41) * t93)
        t95 = lam_36 * (t91 * t94)
        t96 = where(t47, t95, 0.0)
        t98 = where(t48, -t95, 0.0)
        t102 = -(t101 * t35)
        t103 = lam_36 * (t91 * t92)
        t104 = where(t47, -t103, 0.0)
        t105 = where(t48, t103, 0.0)
        t111 = (t93 * t44) * t41
        s50 = s51 = s52 = s53 = s54 = s55 = s56 = s57 = s58 = s59 = s60 = s61 = s62 = s63 = s64 = s65 = 0.0
        for i2 in range(n49):
            t66 = work[229432 + i2]
            t67 = work[196656 + i2]
            t68 = t43 * t67
            t69 = where((-(lam_36 + t68)) > 0.0, -inf, 0.0)
            t70 = where(t69 > (-inf), t69, -inf)
            t71 = where(0.0 > (lam_36 - t68), inf, 0.0)
            t72 = where(inf > t71, t71, inf)
            t73 = t70 == t72
            t75 = where(t73, t70, nan) == t74
            t82 = where(t75, 0.0, t81)
            s50 += t66 * t82
            t83 = where(t75, 0.0, t79)
            s51 += t66 * t83
            t84 = (lam_36 * where(inside(0.0, t70, t72) > 0.0, 1.0, -1.0)) - t68
            t85 = confined(-(t84 * t79), t70, t72)
            t86 = where(t73, t70, t85)
            t87 = t86 * t86
            s52 += t66 * t87
            t88 = work[294984 + i2]
            t89 = work[262208 + i2]
            t90 = where(t88 == 0.0, t89, 0.0)
            t97 = where(t88 == 1.0, t89, 0.0)
            t99 = (t90 * t96) + (t97 * t98)
            s53 += t99 * t82
            s54 += t66 * where(t75, 0.0, t102)
            t106 = (t90 * t104) + (t97 * t105)
            s55 += t106 * t82
            s56 += t99 * t83
            s57 += t66 * where(t75, 0.0, t107)
            s58 += t106 * t83
            t108 = 2.0 * t86
            t109 = (t99 * t87) + (t66 * (t108 * where(t73, 0.0, (t94 * t67) * t79)))
            s59 += t109
            s60 += t66 * (t108 * where(t73, 0.0, -(t85 * t79)))
            t110 = (t106 * t87) + (t66 * (t108 * where(t73, 0.0, -((t92 * t67) * t79))))
            s61 += t110
            s62 += t66 * (t67 * t86)
            t112 = t86 - (t111 * t67)
            s63 += t66 * (t112 * t112)
            t113 = where(t86 > 0.0, t86, -t86)
            s64 += t66 * where(t113 > 0.0, 1.0, 0.0)
            s65 += t66 * t113
        s11 += t34 * (t35 * s50)
        s12 += t34 * s51
        s13 += t34 * s52
        s14 += t34 * (t35 * s53)
        s15 += t34 * (t35 * s54)
        s16 += t34 * (t35 * s55)
        s17 += t34 * s56
        s18 += t34 * s57
        s19 += t34 * s58
        s20 += t34 * s59
        s21 += t34 * s60
        s22 += t34 * s61
        s23 += t34 * (((t35 * t44) * t41) * s62)
        s24 += t34 * s63
        t114 = t35 * t35
        s25 += t34 * (t114 * (1.0 / t42))
        s26 += t34 * (t35 * s64)
        t117 = t116 * (1.0 / t35)
        t118 = -t93
        s27 += t34 * where((-t117) > 0.0, t93, t118)
        s28 += t34 * where(t117 > 0.0, t93, t118)
        s29 += t34 * s65
        s30 += t34 * t114
        s31 += t34 * (t43 * s62)
    t119 = t9 * s11
    work[5] = t119
    work[6] = s12
    t120 = t119 * t119
    t121 = sqrt(-(t120 - s13))
    work[7] = t121
    t122 = (g_77 * t119) * t115
    rho_123 = work[4]
    zeta_124 = settings[4]
    t125 = 1.0 / zeta_124
    t126 = rho_123 * t125
    n127 = interval_rule(work, 360536, settings[5], 0, 0.0, inf)
    n157 = gaussian_rule(work, 524416, settings[6])
    logk_178 = work[3]
    t179 = logk_178 + s12
    t180 = log(s12)
    t181 = t179 + t180
    t182 = t121 * t121
    t183 = S_38 * rho_123
    t184 = t119 - t183
    t185 = sqrt(t182 + (t184 * t184))
    t197 = 0.5 * (1.0 / (t185 + 1e-160))
    t198 = 2.0 * t184
    t199 = t197 * (t198 * S_38)
    t201 = t197 * t198
    t205 = t197 * (2.0 * t121)
    s128 = s129 = s130 = s131 = s132 = s133 = s134 = s135 = s136 = s137 = s138 = s139 = s140 = s141 = s142 = s143 = s144 = s145 = s146 = s147 = s148 = s149 = s150 = s151 = s152 = 0.0
    for i1 in range(n127):
        t153 = work[360536 + i1]
        t154 = exp(-t153)
        t155 = t154 > 0.0
        t156 = work[393312 + i1] * t154
        t188 = log(t153)
        t189 = rho_123 * t188
        s158 = s159 = s160 = s161 = s162 = s163 = s164 = s165 = s166 = s167 = s168 = s169 = s170 = s171 = s172 = s173 = s174 = s175 = s176 = 0.0
        for i2 in range(n157):
            t177 = work[557192 + i2]
            t186 = work[524416 + i2]
            t187 = t185 * t186
            t190 = wright_omega((t181 + t187) + t189)
            t191 = where((-(1.0 - t190)) > 0.0, -(t180 - log(t190)), ((t179 + t187) + t189) - t190)
            t192 = exp(t191)
            t193 = 1.0 / (1.0 + (s12 * t192))
            s158 += t177 * (t193 * t192)
            t194 = 1.0 - t192
            s159 += t177 * (t194 * t194)
            s160 += t177 * t192
            t195 = t193 * t193
            t196 = t192 * t193
            s161 += t177 * (((t195 * (s12 * t196)) * t192) - (t193 * t196))
            t200 = t192 * (((t199 * t186) - t188) * t193)
            s162 += t177 * (((t195 * (s12 * t200)) * t192) - (t193 * t200))
            t202 = t192 * ((t201 * t186) * t193)
            s163 += t177 * (((t195 * (s12 * t202)) * t192) - (t193 * t202))
            t203 = t192 * (t194 * t193)
            t204 = t177 * (((t195 * (t192 + (s12 * t203))) * t192) - (t193 * t203))
            s164 += t204
            t206 = t192 * ((t205 * t186) * t193)
            s165 += t177 * (((t195 * (s12 * t206)) * t192) - (t193 * t206))
            t207 = 2.0 * t194
            s166 += t177 * (t207 * t196)
            s167 += t177 * (t207 * t200)
            s168 += t177 * (t207 * t202)
            s169 += t177 * (t207 * t203)
            s170 += t177 * (t207 * t206)
            s171 += t177 * t196
            s172 += t177 * t200
            s173 += t177 * t202
            s174 += t177 * t203
            s175 += t177 * t206
            s176 += t177 * t191
        s128 += where(t155, t156 * s158, 0.0)
        s129 += where(t155, t156 * s159, 0.0)
        s130 += where(t155, t156 * s160, 0.0)
        s131 += where(t155, t156 * (s160 * t188), 0.0)
        s132 += where(t155, -(t156 * s161), 0.0)
        s133 += where(t155, t156 * s162, 0.0)
        s134 += where(t155, -(t156 * s163), 0.0)
        s135 += where(t155, -(t156 * s164), 0.0)
        s136 += where(t155, -(t156 * s165), 0.0)
        s137 += where(t155, -(t156 * s166), 0.0)
        s138 += where(t155, t156 * s167, 0.0)
        s139 += where(t155, -(t156 * s168), 0.0)
        s140 += where(t155, -(t156 * s169), 0.0)
        s141 += where(t155, -(t156 * s170), 0.0)
        s142 += where(t155, t156 * s171, 0.0)
        s143 += where(t155, -(t156 * s172), 0.0)
        s144 += where(t155, t156 * s173, 0.0)
        s145 += where(t155, t156 * s174, 0.0)
        s146 += where(t155, t156 * s175, 0.0)
        s147 += where(t155, t156 * (s171 * t188), 0.0)
        s148 += where(t155, -(t156 * (s172 * t188)), 0.0)
        s149 += where(t155, t156 * (s173 * t188), 0.0)
        s150 += where(t155, t156 * (s174 * t188), 0.0)
        s151 += where(t155, t156 * (s175 * t188), 0.0)
        s152 += where(t155, t156 * s176, 0.0)
    s208 = s209 = s210 = 0.0
    for i1 in range(n127):
        t211 = work[360536 + i1]
        t212 = exp(-t211)
        t213 = t212 > 0.0
        t214 = work[393312 + i1] * t212
        s208 += where(t213, t214, 0.0)
        t215 = log(t211)
        s209 += where(t213, t214 * t215, 0.0)
        s210 += where(t213, t214 * t211, 0.0)
    t216 = 1.0 / s208
    t217 = s128 * t216
    t218 = t126 * t217
    t219 = t119 * t115
    t220 = t219 * t125
    t221 = t220 * t217
    work[8] = (t122 + t218) - t221
    t222 = t125 * t217
    work[9] = t222
    t223 = s129 * t216
    t224 = t125 * t223
    work[10] = -t224
    t225 = s130 * t216
    work[11] = -(1.0 - t225)
    t226 = 1.0 / rho_123
    t227 = s131 * t216
    t228 = S_38 * t184
    t229 = s209 * t216
    work[12] = -(((t226 - t227) + (t228 * t217)) + t229)
    work[13] = t119
    work[14] = s12
    work[15] = t121
    work[17] = t219
    t230 = s132 * t216
    work[19] = (t126 * t230) - (t220 * t230)
    t231 = s133 * t216
    work[20] = (t222 + (t126 * t231)) - (t220 * t231)
    t232 = s134 * t216
    t233 = ((g_77 * t115) + (t126 * t232)) - (((t115 * t125) * t217) + (t220 * t232))
    work[21] = t233
    t234 = s135 * t216
    work[22] = (t126 * t234) - (t220 * t234)
    t235 = s136 * t216
    work[23] = (t126 * t235) - (t220 * t235)
    work[27] = t125 * t230
    work[28] = t125 * t231
    work[29] = t125 * t232
    work[30] = t125 * t234
    work[31] = t125 * t235
    work[35] = -(t125 * (s137 * t216))
    work[36] = -(t125 * (s138 * t216))
    work[37] = -(t125 * (s139 * t216))
    work[38] = -(t125 * (s140 * t216))
    work[39] = -(t125 * (s141 * t216))
    work[43] = s142 * t216
    work[44] = s143 * t216
    work[45] = s144 * t216
    work[46] = s145 * t216
    work[47] = s146 * t216
    work[51] = (s147 * t216) - (t228 * t230)
    t236 = S_38 * S_38
    t237 = ((t226 * t226) + (s148 * t216)) + ((t236 * t217) - (t228 * t231))
    work[52] = t237
    work[53] = (s149 * t216) - ((S_38 * t217) + (t228 * t232))
    work[54] = (s150 * t216) - (t228 * t234)
    work[55] = (s151 * t216) - (t228 * t235)
    work[56] = (t8 * s11) + (t9 * s14)
    work[57] = t9 * s15
    work[58] = t9 * s16
    work[64] = s17
    work[65] = s18
    work[66] = s19
    t238 = 0.5 * (1.0 / (t121 + 1e-160))
    work[72] = t238 * s20
    work[73] = t238 * s21
    work[74] = t238 * s22
    work[77] = -(t238 * (2.0 * t119))
    work[80] = S_38
    work[81] = t219
    t239 = (t115 * t8) * s23
    work[82] = t239
    t240 = 1.0 / sparsity_6
    t241 = t240 * (s23 * s23)
    t242 = sqrt(-(t241 - s13))
    work[83] = t242
    t243 = ((f_37 * t236) * t240) * s25
    work[84] = s24 + t243
    t244 = t240 * s26
    work[85] = t244
    t245 = sqrt(-f_37)
    t246 = (1.0 / t245) * lam_36
    t247 = -t246
    work[819400] = where(FARTHEST_KINK > abs(t247), t247, inf)
    work[819401] = where(FARTHEST_KINK > abs(t246), t246, inf)
    n248 = split_gaussian_rule(work, 688296, settings[6], 2, 0.0)
    s249 = 0.0
    for i1 in range(n248):
        t250 = work[721072 + i1]
        t251 = t245 * work[688296 + i1]
        t252 = where((-(lam_36 + t251)) > 0.0, -inf, 0.0)
        t253 = where(t252 > (-inf), t252, -inf)
        t254 = where(0.0 > (lam_36 - t251), inf, 0.0)
        t255 = where(inf > t254, t254, inf)
        t256 = (lam_36 * where(inside(0.0, t253, t255) > 0.0, 1.0, -1.0)) - t251
        t257 = confined(-(t256 * t79), t253, t255)
        t258 = where(t253 == t255, t253, t257)
        t259 = t250 * where(where(t258 > 0.0, t258, -t258) > 0.0, 1.0, 0.0)
        s249 += t259
    work[86] = s249
    t260 = exp(logk_178)
    work[87] = t260
    t261 = s210 * t216
    t262 = s152 * t216
    t263 = log(rho_123)
    t264 = (0.5 * sqrt(2.0)) * (1.0 / sqrt(pi))
    t265 = t264 * s27
    t266 = t264 * s28
    t267 = 0.5 * g_77
    t268 = 0.5 * s12
    t269 = t268 * f_37
    t270 = s13 * eta_78
    t271 = ((((t265 - t266) * lam_36) - (t267 * (t182 + t120))) - t269) + t270
    t272 = s29 * lam_36
    t273 = t267 * s13
    t274 = t39 * t119
    t275 = ((t236 * t240) * s30) * eta_78
    t276 = zeta_124 * (((((t271 + t272) + t273) + t274) - t275) - s31)
    t277 = t268 * t223
    t278 = -((((((t261 + t262) + t263) - t276) - t277) - t225) - t229)
    work[88] = t278
    work[89] = (t122 + abs(t218)) + abs(t221)
    work[90] = abs(t222)
    work[91] = abs(t224)
    t279 = abs(t225)
    work[92] = 1.0 + t279
    t280 = abs(t229)
    t281 = ((t226 + abs(t227)) + (((t119 + t183) * S_38) * abs(t217))) + t280
    work[93] = t281
    work[94] = abs(t119)
    work[95] = abs(s12)
    t282 = abs(s13)
    t283 = t238 * (t120 + t282)
    work[96] = t283
    work[97] = S_38
    work[98] = t219
    work[99] = abs(t239)
    work[100] = (0.5 * (1.0 / (t242 + 1e-160))) * (t241 + t282)
    work[101] = abs(s24) + abs(t243)
    work[102] = abs(t244)
    work[103] = abs(s249)
    work[104] = t260 + (t260 * abs(logk_178))
    t284 = t283 * t121
    t285 = ((abs(t265) + abs(t266)) * abs(lam_36)) + (((t284 + t284) + t120) * t267)
    t286 = ((((t285 + abs(t269)) + abs(t270)) + abs(t272)) + abs(t273)) + t274
    t287 = ((abs(t261) + abs(t262)) + (abs(t263) + (t226 * rho_123))) + (((t286 + abs(t275)) + abs(s31)) * zeta_124)
    work[105] = ((t287 + abs(t277)) + t279) + t280
