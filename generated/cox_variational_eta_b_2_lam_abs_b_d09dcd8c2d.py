# Written by scripts/generate.py for 'cox variational eta*b**2+lam*Abs(b)'
"""Derived by symrep. Do not edit."""

from symrep.numeric.runtime import FARTHEST_KINK, TINY, counting_rule, exp, gaussian_rule, inf, inside, interval_rule, log, nan, pi, split_gaussian_rule, sqrt, where, wright_omega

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
            t85 = -(t84 * t79)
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
    rho_122 = work[4]
    zeta_123 = settings[4]
    t124 = 1.0 / zeta_123
    t125 = rho_122 * t124
    n126 = interval_rule(work, 360536, settings[5], 0, 0.0, inf)
    n156 = gaussian_rule(work, 524416, settings[6])
    logk_177 = work[3]
    t178 = logk_177 + s12
    t179 = log(s12)
    t180 = t178 + t179
    t181 = t121 * t121
    t182 = t119 - (S_38 * rho_122)
    t183 = sqrt(t181 + (t182 * t182))
    t195 = 0.5 * (1.0 / (t183 + 1e-160))
    t196 = 2.0 * t182
    t197 = t195 * (t196 * S_38)
    t199 = t195 * t196
    t203 = t195 * (2.0 * t121)
    s127 = s128 = s129 = s130 = s131 = s132 = s133 = s134 = s135 = s136 = s137 = s138 = s139 = s140 = s141 = s142 = s143 = s144 = s145 = s146 = s147 = s148 = s149 = s150 = s151 = 0.0
    for i1 in range(n126):
        t152 = work[360536 + i1]
        t153 = exp(-t152)
        t154 = t153 > 0.0
        t155 = work[393312 + i1] * t153
        t186 = log(t152)
        t187 = rho_122 * t186
        s157 = s158 = s159 = s160 = s161 = s162 = s163 = s164 = s165 = s166 = s167 = s168 = s169 = s170 = s171 = s172 = s173 = s174 = s175 = 0.0
        for i2 in range(n156):
            t176 = work[557192 + i2]
            t184 = work[524416 + i2]
            t185 = t183 * t184
            t188 = wright_omega((t180 + t185) + t187)
            t189 = where((-(1.0 - t188)) > 0.0, -(t179 - log(t188)), ((t178 + t185) + t187) - t188)
            t190 = exp(t189)
            t191 = 1.0 / (1.0 + (s12 * t190))
            s157 += t176 * (t191 * t190)
            t192 = 1.0 - t190
            s158 += t176 * (t192 * t192)
            s159 += t176 * t190
            t193 = t191 * t191
            t194 = t190 * t191
            s160 += t176 * (((t193 * (s12 * t194)) * t190) - (t191 * t194))
            t198 = t190 * (((t197 * t184) - t186) * t191)
            s161 += t176 * (((t193 * (s12 * t198)) * t190) - (t191 * t198))
            t200 = t190 * ((t199 * t184) * t191)
            s162 += t176 * (((t193 * (s12 * t200)) * t190) - (t191 * t200))
            t201 = t190 * (t192 * t191)
            t202 = t176 * (((t193 * (t190 + (s12 * t201))) * t190) - (t191 * t201))
            s163 += t202
            t204 = t190 * ((t203 * t184) * t191)
            s164 += t176 * (((t193 * (s12 * t204)) * t190) - (t191 * t204))
            t205 = 2.0 * t192
            s165 += t176 * (t205 * t194)
            s166 += t176 * (t205 * t198)
            s167 += t176 * (t205 * t200)
            s168 += t176 * (t205 * t201)
            s169 += t176 * (t205 * t204)
            s170 += t176 * t194
            s171 += t176 * t198
            s172 += t176 * t200
            s173 += t176 * t201
            s174 += t176 * t204
            s175 += t176 * t189
        s127 += where(t154, t155 * s157, 0.0)
        s128 += where(t154, t155 * s158, 0.0)
        s129 += where(t154, t155 * s159, 0.0)
        s130 += where(t154, t155 * (s159 * t186), 0.0)
        s131 += where(t154, -(t155 * s160), 0.0)
        s132 += where(t154, t155 * s161, 0.0)
        s133 += where(t154, -(t155 * s162), 0.0)
        s134 += where(t154, -(t155 * s163), 0.0)
        s135 += where(t154, -(t155 * s164), 0.0)
        s136 += where(t154, -(t155 * s165), 0.0)
        s137 += where(t154, t155 * s166, 0.0)
        s138 += where(t154, -(t155 * s167), 0.0)
        s139 += where(t154, -(t155 * s168), 0.0)
        s140 += where(t154, -(t155 * s169), 0.0)
        s141 += where(t154, t155 * s170, 0.0)
        s142 += where(t154, -(t155 * s171), 0.0)
        s143 += where(t154, t155 * s172, 0.0)
        s144 += where(t154, t155 * s173, 0.0)
        s145 += where(t154, t155 * s174, 0.0)
        s146 += where(t154, t155 * (s170 * t186), 0.0)
        s147 += where(t154, -(t155 * (s171 * t186)), 0.0)
        s148 += where(t154, t155 * (s172 * t186), 0.0)
        s149 += where(t154, t155 * (s173 * t186), 0.0)
        s150 += where(t154, t155 * (s174 * t186), 0.0)
        s151 += where(t154, t155 * s175, 0.0)
    s206 = s207 = s208 = 0.0
    for i1 in range(n126):
        t209 = work[360536 + i1]
        t210 = exp(-t209)
        t211 = t210 > 0.0
        t212 = work[393312 + i1] * t210
        s206 += where(t211, t212, 0.0)
        t213 = log(t209)
        s207 += where(t211, t212 * t213, 0.0)
        s208 += where(t211, t212 * t209, 0.0)
    t214 = 1.0 / s206
    t215 = s127 * t214
    t216 = t119 * t115
    t217 = t216 * t124
    work[8] = (((g_77 * t119) * t115) + (t125 * t215)) - (t217 * t215)
    t218 = t124 * t215
    work[9] = t218
    t219 = s128 * t214
    work[10] = -(t124 * t219)
    t220 = s129 * t214
    work[11] = -(1.0 - t220)
    t221 = 1.0 / rho_122
    t222 = S_38 * t182
    t223 = s207 * t214
    work[12] = -(((t221 - (s130 * t214)) + (t222 * t215)) + t223)
    work[13] = t119
    work[14] = s12
    work[15] = t121
    work[17] = t216
    t224 = s131 * t214
    work[19] = (t125 * t224) - (t217 * t224)
    t225 = s132 * t214
    work[20] = (t218 + (t125 * t225)) - (t217 * t225)
    t226 = s133 * t214
    t227 = ((g_77 * t115) + (t125 * t226)) - (((t115 * t124) * t215) + (t217 * t226))
    work[21] = t227
    t228 = s134 * t214
    work[22] = (t125 * t228) - (t217 * t228)
    t229 = s135 * t214
    work[23] = (t125 * t229) - (t217 * t229)
    work[27] = t124 * t224
    work[28] = t124 * t225
    work[29] = t124 * t226
    work[30] = t124 * t228
    work[31] = t124 * t229
    work[35] = -(t124 * (s136 * t214))
    work[36] = -(t124 * (s137 * t214))
    work[37] = -(t124 * (s138 * t214))
    work[38] = -(t124 * (s139 * t214))
    work[39] = -(t124 * (s140 * t214))
    work[43] = s141 * t214
    work[44] = s142 * t214
    work[45] = s143 * t214
    work[46] = s144 * t214
    work[47] = s145 * t214
    work[51] = (s146 * t214) - (t222 * t224)
    t230 = S_38 * S_38
    t231 = ((t221 * t221) + (s147 * t214)) + ((t230 * t215) - (t222 * t225))
    work[52] = t231
    work[53] = (s148 * t214) - ((S_38 * t215) + (t222 * t226))
    work[54] = (s149 * t214) - (t222 * t228)
    work[55] = (s150 * t214) - (t222 * t229)
    work[56] = (t8 * s11) + (t9 * s14)
    work[57] = t9 * s15
    work[58] = t9 * s16
    work[64] = s17
    work[65] = s18
    work[66] = s19
    t232 = 0.5 * (1.0 / (t121 + 1e-160))
    work[72] = t232 * s20
    work[73] = t232 * s21
    work[74] = t232 * s22
    work[77] = -(t232 * (2.0 * t119))
    work[80] = S_38
    work[81] = t216
    work[82] = (t115 * t8) * s23
    t233 = 1.0 / sparsity_6
    work[83] = sqrt(-((t233 * (s23 * s23)) - s13))
    work[84] = s24 + (((f_37 * t230) * t233) * s25)
    work[85] = t233 * s26
    t234 = sqrt(-f_37)
    t235 = (1.0 / t234) * lam_36
    t236 = -t235
    work[819400] = where(FARTHEST_KINK > abs(t236), t236, inf)
    work[819401] = where(FARTHEST_KINK > abs(t235), t235, inf)
    n237 = split_gaussian_rule(work, 688296, settings[6], 2, 0.0)
    s238 = 0.0
    for i1 in range(n237):
        t239 = work[721072 + i1]
        t240 = t234 * work[688296 + i1]
        t241 = where((-(lam_36 + t240)) > 0.0, -inf, 0.0)
        t242 = where(t241 > (-inf), t241, -inf)
        t243 = where(0.0 > (lam_36 - t240), inf, 0.0)
        t244 = where(inf > t243, t243, inf)
        t245 = (lam_36 * where(inside(0.0, t242, t244) > 0.0, 1.0, -1.0)) - t240
        t246 = -(t245 * t79)
        t247 = where(t242 == t244, t242, t246)
        t248 = t239 * where(where(t247 > 0.0, t247, -t247) > 0.0, 1.0, 0.0)
        s238 += t248
    work[86] = s238
    work[87] = exp(logk_177)
    t249 = (0.5 * sqrt(2.0)) * (1.0 / sqrt(pi))
    t250 = 0.5 * g_77
    t251 = (((t249 * s27) - (t249 * s28)) * lam_36) - (t250 * (t181 + t120))
    t252 = 0.5 * s12
    t253 = (((t251 - (t252 * f_37)) + (s13 * eta_78)) + (s29 * lam_36)) + (t250 * s13)
    t254 = ((t253 + (t39 * t119)) - (((t230 * t233) * s30) * eta_78)) - s31
    t255 = (((s208 * t214) + (s151 * t214)) + log(rho_122)) - (zeta_123 * t254)
    work[88] = -(((t255 - (t252 * t219)) - t220) - t223)
