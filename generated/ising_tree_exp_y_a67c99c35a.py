# Written by scripts/generate.py for 'ising tree exp(-y)'
"""Derived by symrep. Do not edit."""

from symrep.numeric.runtime import MAX_STEPS, advance_root, begin_root, cos, counting_rule, erfc, exp, found_root, gaussian_rule, inf, inside, interval_rule, lgamma, log, log1p, log_erfc, pi, sigmoid, sin, split_gaussian_rule, sqrt, tanh, where, wright_omega

SPEC = {'parameters': {'K0': 'positive',
                'M': 'positive',
                'N': 'positive',
                'd': 'positive',
                'lam': 'positive'},
 'axes': ['theta', 'z'],
 'tables': [],
 'rows': 29,
 'unknowns': {'J': 'nonnegative',
              'E': 'positive',
              'F': 'positive',
              'K': 'positive',
              'H': 'positive',
              'eta': 'positive',
              'R': 'positive',
              'chi': 'positive',
              'Q': 'positive'},
 'explicit': [False, True, True, True, True],
 'results': ['fpr', 'log_fpr', 'c0', 'free_energy'],
 'order': ['J', 'chi', 'Q', 'E', 'F', 'R', 'eta', 'K', 'H', 'fpr', 'log_fpr', 'c0', 'free_energy'],
 'easy': {'N': 200.0, 'M': 400.0, 'lam': 0.15}}


def kernel(settings, work, count):
    if count == 0:
        d_1 = settings[3]
        K_2 = settings[0]
        t3 = tanh(K_2)
        work[0] = (0.5 * (1.0 / d_1)) * t3
        M_4 = settings[1]
        N_5 = settings[2]
        t6 = 1.0 / N_5
        t7 = M_4 * t6
        work[1] = t7
        t8 = 1.0 / M_4
        t9 = t8 * t8
        t10 = N_5 * N_5
        lam_11 = settings[4]
        t12 = 1.0 / lam_11
        t13 = t12 * t12
        t14 = log1p((3.0 * N_5) * t8)
        t15 = (t9 * t10) + ((((4.0 * (t9 * t9)) * t10) * (t13 * t13)) * (t14 * t14))
        t16 = 1.0 / sqrt(t15)
        work[2] = t16
        work[3] = t7
        work[4] = t16
        return
    M_17 = settings[1]
    lam_18 = settings[4]
    t19 = M_17 * lam_18
    H_20 = work[4]
    t21 = sqrt(H_20)
    t22 = 1.0 / t21
    N_23 = settings[2]
    t24 = 1.0 / sqrt(N_23)
    t25 = (t19 * t22) * t24
    t26 = -t25
    t27 = 39.0 > abs(t26)
    t28 = 39.0 > abs(t25)
    work[163880] = where(t27, t26, inf)
    work[163881] = where(t28, t25, inf)
    n29 = split_gaussian_rule(work, 32776, settings[6], 2)
    t39 = t19 * t24
    K_48 = work[3]
    t49 = 1.0 / K_48
    t55 = -(t49 * t49)
    t58 = 0.5 * (1.0 / (t21 + 1e-160))
    t59 = (t19 * ((t22 * t22) * t58)) * t24
    t60 = where(t27, t59, 0.0)
    t61 = where(t28, -t59, 0.0)
    s30 = s31 = s32 = s33 = s34 = s35 = s36 = s37 = 0.0
    for i1 in range(n29):
        t38 = work[65552 + i1]
        t40 = work[32776 + i1]
        t41 = t21 * t40
        t42 = where((-(t39 + t41)) > 0.0, -inf, 0.0)
        t43 = where(t42 > (-inf), t42, -inf)
        t44 = where(0.0 > (t39 - t41), inf, 0.0)
        t45 = where(inf > t44, t44, inf)
        t46 = t43 == t45
        t47 = t41 - (t39 * where(inside(0.0, t43, t45) > 0.0, 1.0, -1.0))
        t50 = t47 * t49
        t51 = where(t46, t43, t50)
        t52 = t51 == 0.0
        t53 = where(t52, 0.0, t49)
        s30 += t38 * t53
        t54 = t51 * t51
        s31 += t38 * t54
        s32 += t38 * where(t52, 0.0, t55)
        t56 = work[131104 + i1]
        t57 = work[98328 + i1]
        t62 = (where(t56 == 0.0, t57, 0.0) * t60) + (where(t56 == 1.0, t57, 0.0) * t61)
        s33 += t62 * t53
        t63 = 2.0 * t51
        s34 += t38 * (t63 * where(t46, 0.0, -(t50 * t49)))
        t64 = (t62 * t54) + (t38 * (t63 * where(t46, 0.0, (t58 * t40) * t49)))
        s35 += t64
        s36 += t38 * (t40 * t51)
        s37 += t38 * where(t51 > 0.0, t51, -t51)
    work[5] = s30
    work[6] = s31
    E_65 = work[1]
    begin_root(work, 196656, 0.0, 0.0, (1.0 / E_65) * (1.0 / s30))
    n67 = interval_rule(work, 327760, settings[5], 0, 0.0, pi)
    d_71 = settings[3]
    t72 = 4.0 - (4.0 * d_71)
    t73 = 2.0 - d_71
    t74 = t73 * t73
    t80 = E_65 * s30
    K_81 = settings[0]
    t82 = 2.0 * K_81
    t83 = (4.0 * sigmoid(-t82)) * sigmoid(t82)
    t84 = tanh(K_81)
    t85 = 1.0 - d_71
    t86 = 1.0 - ((t84 * t84) * t85)
    t87 = (2.0 * sqrt(-t85)) * t84
    s91 = 0.0
    for i1 in range(n67):
        t92 = work[327760 + i1]
        t93 = 1.0 / sin(t92)
        t94 = 1.0 / (t72 - (t74 * (t93 * t93)))
        t95 = (-t94) > 0.0
        t96 = work[360536 + i1] * t94
        s91 += where(t95, -t96, 0.0)
    t97 = 1.0 / s91
    for _ in range(MAX_STEPS):
        moving98 = 0
        t66 = work[196656]
        s68 = s69 = s70 = 0.0
        for i2 in range(n67):
            t75 = work[327760 + i2]
            t76 = 1.0 / sin(t75)
            t77 = 1.0 / (t72 - (t74 * (t76 * t76)))
            t78 = (-t77) > 0.0
            t79 = work[360536 + i2] * t77
            t88 = t83 * (1.0 / (t86 - (t87 * cos(t75))))
            t89 = t66 - t88
            t90 = 1.0 / (1.0 - (t80 * t89))
            s68 += where(t78, t79 * (t90 * t89), 0.0)
            s69 += where(t78, -(t79 * t90), 0.0)
            s70 += where(t78, t79 * ((t90 * t90) * t89), 0.0)
        moving98 += advance_root(work, 196656, s68 * t97, -((s69 * t97) - (t80 * (s70 * t97))), False)
        if moving98 == 0:
            break
    t99 = found_root(work, 196656)
    t100 = s30 * t99
    work[7] = t100
    F_101 = work[2]
    t102 = s30 * s30
    t103 = F_101 * t102
    s104 = s105 = s106 = s107 = s108 = s109 = 0.0
    for i1 in range(n67):
        t110 = work[327760 + i1]
        t111 = 1.0 / sin(t110)
        t112 = 1.0 / (t72 - (t74 * (t111 * t111)))
        t113 = (-t112) > 0.0
        t114 = work[360536 + i1] * t112
        t115 = t83 * (1.0 / (t86 - (t87 * cos(t110))))
        t116 = t99 - t115
        t117 = 1.0 / (1.0 - (t80 * t116))
        s104 += where(t113, -(t114 * t117), 0.0)
        t118 = t117 * t117
        s105 += where(t113, t114 * (t118 * t116), 0.0)
        t119 = t116 * t116
        s106 += where(t113, -(t114 * (t118 * t119)), 0.0)
        t120 = s30 * t116
        s107 += where(t113, t114 * ((t118 * t120) * t116), 0.0)
        s108 += where(t113, t114 * (((t118 * t80) * t116) + t117), 0.0)
        t121 = E_65 * t116
        s109 += where(t113, t114 * ((t118 * t121) * t116), 0.0)
    t122 = s105 * t97
    t123 = 1.0 / ((s104 * t97) - (t80 * t122))
    t124 = t103 * t123
    t125 = s106 * t97
    t126 = E_65 * s31
    t127 = t126 * s30
    t128 = t127 * t123
    t129 = ((s31 * t99) + (t124 * t125)) - (t128 * t125)
    work[8] = t129
    t130 = 1.0 / N_23
    t131 = M_17 * t130
    t132 = 1.0 + d_71
    n133 = counting_rule(work, 491640, t132)
    t147 = lgamma(t132)
    t149 = 0.5 * t84
    t150 = log(0.5 + t149)
    t152 = log(0.5 - t149)
    n155 = gaussian_rule(work, 655520, settings[6])
    t169 = log(t100)
    t170 = sqrt(t129)
    J_173 = work[0]
    t184 = 0.5 * (1.0 / (t170 + 1e-160))
    s134 = s135 = s136 = s137 = s138 = s139 = s140 = s141 = s142 = s143 = s144 = s145 = s146 = 0.0
    for i1 in range(n133):
        t148 = work[491640 + i1]
        t151 = ((t147 - lgamma(1.0 + t148)) - lgamma(t132 - t148)) + (t150 * t148)
        t153 = exp(t151 + (t152 * (d_71 - t148)))
        t154 = d_71 - (2.0 * t148)
        t174 = J_173 * t154
        s156 = s157 = s158 = s159 = s160 = s161 = s162 = s163 = s164 = s165 = s166 = s167 = 0.0
        for i2 in range(n155):
            t168 = work[688296 + i2]
            t171 = work[655520 + i2]
            t172 = t170 * t171
            t175 = wright_omega((t169 - t172) + t174)
            t176 = where((-(1.0 - t175)) > 0.0, t169 - log(t175), (t172 - t174) + t175)
            t177 = exp(-t176)
            s156 += t168 * t177
            t178 = 1.0 / (1.0 + (t100 * t177))
            s157 += t168 * (t178 * t177)
            t179 = exp(-(2.0 * t176))
            s158 += t168 * t179
            t180 = t154 * t178
            t181 = t177 * t180
            s159 += t168 * t181
            t182 = t177 * t178
            t183 = t177 * t182
            s160 += t168 * t183
            t185 = (t184 * t171) * t178
            t186 = t177 * t185
            s161 += t168 * t186
            t187 = t178 * t178
            s162 += t168 * (((t187 * (t100 * t181)) * t177) - (t178 * t181))
            t188 = t168 * (((t187 * (t177 - (t100 * t183))) * t177) + (t178 * t183))
            s163 += t188
            s164 += t168 * (((t187 * (t100 * t186)) * t177) - (t178 * t186))
            s165 += t168 * (t179 * (2.0 * t180))
            s166 += t168 * (t179 * (2.0 * t182))
            s167 += t168 * (t179 * (2.0 * t185))
        s134 += t153 * (t154 * s156)
        s135 += t153 * s157
        s136 += t153 * s158
        s137 += t153 * (t154 * s159)
        s138 += t153 * (t154 * s160)
        s139 += t153 * (t154 * s161)
        s140 += t153 * s162
        s141 += t153 * s163
        s142 += t153 * s164
        s143 += t153 * s165
        s144 += t153 * s166
        s145 += t153 * s167
        s146 += t153 * s156
    t189 = ((M_17 * d_71) * lam_18) * t130
    work[9] = (t131 * s134) + t189
    work[10] = t131 * s135
    work[11] = t131 * s136
    work[12] = E_65 * t99
    t190 = E_65 * E_65
    t191 = s31 * t190
    t192 = t191 * t123
    t193 = E_65 * F_101
    t194 = t193 * s30
    t195 = t194 * t123
    work[13] = ((F_101 * t99) + (t192 * t125)) - (t195 * t125)
    work[14] = s30
    work[15] = s31
    work[16] = t100
    work[17] = t129
    work[18] = t131 * s137
    work[25] = -(t131 * s138)
    work[26] = -(t131 * s139)
    work[27] = -(t131 * s140)
    work[34] = -(t131 * s141)
    work[35] = t131 * s142
    work[36] = t131 * s143
    work[43] = -(t131 * s144)
    work[44] = -(t131 * s145)
    t196 = 1.0 / (s108 * t97)
    t197 = (s107 * t97) * t196
    work[46] = t99 - (E_65 * t197)
    t198 = (s109 * t97) * t196
    work[50] = -(E_65 * t198)
    t199 = t123 * t123
    t216 = t80 * t197
    t224 = t80 * t198
    s200 = s201 = s202 = s203 = s204 = s205 = 0.0
    for i1 in range(n67):
        t206 = work[327760 + i1]
        t207 = 1.0 / sin(t206)
        t208 = 1.0 / (t72 - (t74 * (t207 * t207)))
        t209 = (-t208) > 0.0
        t210 = work[360536 + i1] * t208
        t211 = t83 * (1.0 / (t86 - (t87 * cos(t206))))
        t212 = t99 - t211
        t213 = 1.0 / (1.0 - (t80 * t212))
        t214 = t213 * t213
        t215 = s30 * t212
        t217 = t214 * (t215 - t216)
        s200 += where(t209, -(t210 * t217), 0.0)
        t218 = 2.0 * t213
        t219 = t218 * t217
        s201 += where(t209, t210 * ((t219 * t212) - (t214 * t197)), 0.0)
        t220 = t212 * t212
        t221 = 2.0 * t212
        t222 = where(t209, -(t210 * ((t219 * t220) - (t214 * (t221 * t197)))), 0.0)
        s202 += t222
        t223 = E_65 * t212
        t225 = t214 * (t223 - t224)
        s203 += where(t209, -(t210 * t225), 0.0)
        t226 = t218 * t225
        s204 += where(t209, t210 * ((t226 * t212) - (t214 * t198)), 0.0)
        t227 = where(t209, -(t210 * ((t226 * t220) - (t214 * (t221 * t198)))), 0.0)
        s205 += t227
    t228 = t199 * ((s200 * t97) - ((s30 * t122) + (t80 * (s201 * t97))))
    t229 = s202 * t97
    t230 = ((((s31 * (2.0 * E_65)) * t123) - (t191 * t228)) * t125) + (t192 * t229)
    t231 = F_101 * s30
    t232 = ((F_101 * t197) - t230) + ((((t231 * t123) - (t194 * t228)) * t125) + (t195 * t229))
    work[55] = -t232
    t233 = t99 - ((t80 * t123) * t125)
    work[56] = t233
    t234 = t199 * ((s203 * t97) - ((E_65 * t122) + (t80 * (s204 * t97))))
    t235 = s205 * t97
    t236 = ((F_101 * t198) + (((t191 * t234) * t125) - (t192 * t235))) + ((((t193 * t123) - (t194 * t234)) * t125) + (t195 * t235))
    work[59] = -t236
    work[60] = (t190 * t123) * t125
    work[66] = s32
    work[67] = s33
    work[75] = s34
    work[76] = s35
    work[82] = -(s30 * t197)
    work[86] = t99 - (s30 * t198)
    t237 = ((((s31 * s30) * t123) - (t127 * t228)) * t125) + (t128 * t229)
    t238 = ((s31 * t197) + (((t103 * t228) * t125) - (t124 * t229))) + t237
    work[91] = -t238
    work[92] = (t102 * t123) * t125
    t239 = ((((F_101 * (2.0 * s30)) * t123) - (t103 * t234)) * t125) + (t124 * t235)
    t240 = ((s31 * t198) - t239) + ((((t126 * t123) - (t127 * t234)) * t125) + (t128 * t235))
    work[95] = -t240
    work[96] = t233
    if count != 2:
        return
    t241 = ((((0.5 * M_17) * lam_18) * sqrt(2.0)) * t22) * t24
    work[99] = erfc(t241)
    work[100] = log_erfc(t241)
    t242 = 1.0 / lam_18
    t243 = t242 * t242
    t250 = 1e-20 * d_71
    s244 = s245 = 0.0
    for i1 in range(n133):
        t246 = work[491640 + i1]
        t247 = ((t147 - lgamma(1.0 + t246)) - lgamma(t132 - t246)) + (t150 * t246)
        t248 = exp(t247 + (t152 * (d_71 - t246)))
        t249 = d_71 - (2.0 * t246)
        s244 += t248 * (t249 * exp(t250 - (2e-20 * t246)))
        s245 += t248 * t249
    t255 = 1.0 / M_17
    t256 = N_23 * t255
    t257 = where(0.0 > (t256 * ((t131 * s245) + t189)), inf, 0.0)
    t258 = where(inf > t257, t257, inf)
    begin_root(work, 819400, 0.0, 0.0, t258)
    for _ in range(MAX_STEPS):
        moving267 = 0
        t259 = work[819400]
        s260 = s261 = 0.0
        for i2 in range(n133):
            t262 = work[491640 + i2]
            t263 = ((t147 - lgamma(1.0 + t262)) - lgamma(t132 - t262)) + (t150 * t262)
            t264 = exp(t263 + (t152 * (d_71 - t262)))
            t265 = d_71 - (2.0 * t262)
            t266 = exp(t259 * t265)
            s260 += t264 * (t265 * t266)
            s261 += t264 * ((t265 * t265) * t266)
        moving267 += advance_root(work, 819400, t256 * (t189 + (t131 * s260)), s261, True)
        if moving267 == 0:
            break
    t268 = found_root(work, 819400)
    t269 = 2.0 * where(0.0 == t258, 0.0, t268)
    s251 = 0.0
    for i1 in range(n133):
        t252 = work[491640 + i1]
        t253 = ((t147 - lgamma(1.0 + t252)) - lgamma(t132 - t252)) + (t150 * t252)
        t254 = exp(t253 + (t152 * (d_71 - t252)))
        t270 = d_71 - (2.0 * t252)
        s251 += t254 * exp(t269 * t270)
    t271 = t243 * where((-(s244 + (d_71 * lam_18))) > 0.0, 2.0 * s251, inf)
    work[101] = t271
    t272 = 0.5 * K_48
    t273 = (((0.5 * F_101) * t100) + ((0.5 * H_20) * s30)) + (t272 * s31)
    t274 = ((t273 - (t21 * s36)) - ((0.5 * E_65) * t129)) - (t272 * s31)
    t275 = (t274 + ((0.5 * (t126 - t231)) * t99)) + (t131 * (((0.5 * t100) * s136) + s146))
    t276 = (t275 + (t39 * s37)) + ((((J_173 * M_17) * d_71) * lam_18) * t130)
    work[102] = t276
