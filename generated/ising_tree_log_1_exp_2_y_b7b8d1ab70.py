# Written by scripts/generate.py for 'ising tree log(1 + exp(-2*y))'
"""Derived by symrep. Do not edit."""

from symrep.numeric.runtime import MAX_STEPS, advance_root, begin_root, cos, counting_rule, erfc, exp, found_root, gaussian_rule, inf, inside, interval_rule, lgamma, log, log1p, log_erfc, pi, sigmoid, sin, softplus, split_gaussian_rule, sqrt, tanh, where

SPEC = {'parameters': {'K0': 'positive',
                'M': 'positive',
                'N': 'positive',
                'd': 'positive',
                'lam': 'positive'},
 'axes': ['theta', 'z'],
 'tables': [],
 'rows': 33,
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
        t7 = (4.0 * M_4) * t6
        t8 = sigmoid(0.0)
        t9 = t7 * (t8 * t8)
        work[1] = t9
        t10 = 1.0 / M_4
        t11 = t10 * t10
        t12 = N_5 * N_5
        t13 = 1.0 / t8
        t14 = t13 * t13
        lam_15 = settings[4]
        t16 = 1.0 / lam_15
        t17 = t16 * t16
        t18 = log1p((3.0 * N_5) * t10)
        t19 = (((0.0625 * t11) * t12) * (t14 * t14)) + ((((4.0 * (t11 * t11)) * t12) * (t17 * t17)) * (t18 * t18))
        t20 = 1.0 / sqrt(t19)
        work[2] = t20
        work[3] = t9
        work[4] = t20
        return
    M_21 = settings[1]
    lam_22 = settings[4]
    t23 = M_21 * lam_22
    H_24 = work[4]
    t25 = sqrt(H_24)
    t26 = 1.0 / t25
    N_27 = settings[2]
    t28 = 1.0 / sqrt(N_27)
    t29 = (t23 * t26) * t28
    t30 = -t29
    t31 = 39.0 > abs(t30)
    t32 = 39.0 > abs(t29)
    work[163880] = where(t31, t30, inf)
    work[163881] = where(t32, t29, inf)
    n33 = split_gaussian_rule(work, 32776, settings[6], 2)
    t43 = t23 * t28
    K_52 = work[3]
    t53 = 1.0 / K_52
    t59 = -(t53 * t53)
    t62 = 0.5 * (1.0 / (t25 + 1e-160))
    t63 = (t23 * ((t26 * t26) * t62)) * t28
    t64 = where(t31, t63, 0.0)
    t65 = where(t32, -t63, 0.0)
    s34 = s35 = s36 = s37 = s38 = s39 = s40 = s41 = 0.0
    for i1 in range(n33):
        t42 = work[65552 + i1]
        t44 = work[32776 + i1]
        t45 = t25 * t44
        t46 = where((-(t43 + t45)) > 0.0, -inf, 0.0)
        t47 = where(t46 > (-inf), t46, -inf)
        t48 = where(0.0 > (t43 - t45), inf, 0.0)
        t49 = where(inf > t48, t48, inf)
        t50 = t47 == t49
        t51 = t45 - (t43 * where(inside(0.0, t47, t49) > 0.0, 1.0, -1.0))
        t54 = t51 * t53
        t55 = where(t50, t47, t54)
        t56 = t55 == 0.0
        t57 = where(t56, 0.0, t53)
        s34 += t42 * t57
        t58 = t55 * t55
        s35 += t42 * t58
        s36 += t42 * where(t56, 0.0, t59)
        t60 = work[131104 + i1]
        t61 = work[98328 + i1]
        t66 = (where(t60 == 0.0, t61, 0.0) * t64) + (where(t60 == 1.0, t61, 0.0) * t65)
        s37 += t66 * t57
        t67 = 2.0 * t55
        s38 += t42 * (t67 * where(t50, 0.0, -(t54 * t53)))
        t68 = (t66 * t58) + (t42 * (t67 * where(t50, 0.0, (t62 * t44) * t53)))
        s39 += t68
        s40 += t42 * (t44 * t55)
        s41 += t42 * where(t55 > 0.0, t55, -t55)
    work[5] = s34
    work[6] = s35
    E_69 = work[1]
    begin_root(work, 196656, 0.0, 0.0, (1.0 / E_69) * (1.0 / s34))
    n71 = interval_rule(work, 327760, settings[5], 0, 0.0, pi)
    d_75 = settings[3]
    t76 = 4.0 - (4.0 * d_75)
    t77 = 2.0 - d_75
    t78 = t77 * t77
    t84 = E_69 * s34
    K_85 = settings[0]
    t86 = 2.0 * K_85
    t87 = (4.0 * sigmoid(-t86)) * sigmoid(t86)
    t88 = tanh(K_85)
    t89 = 1.0 - d_75
    t90 = 1.0 - ((t88 * t88) * t89)
    t91 = (2.0 * sqrt(-t89)) * t88
    s95 = 0.0
    for i1 in range(n71):
        t96 = work[327760 + i1]
        t97 = 1.0 / sin(t96)
        t98 = 1.0 / (t76 - (t78 * (t97 * t97)))
        t99 = (-t98) > 0.0
        t100 = work[360536 + i1] * t98
        s95 += where(t99, -t100, 0.0)
    t101 = 1.0 / s95
    for _ in range(MAX_STEPS):
        moving102 = 0
        t70 = work[196656]
        s72 = s73 = s74 = 0.0
        for i2 in range(n71):
            t79 = work[327760 + i2]
            t80 = 1.0 / sin(t79)
            t81 = 1.0 / (t76 - (t78 * (t80 * t80)))
            t82 = (-t81) > 0.0
            t83 = work[360536 + i2] * t81
            t92 = t87 * (1.0 / (t90 - (t91 * cos(t79))))
            t93 = t70 - t92
            t94 = 1.0 / (1.0 - (t84 * t93))
            s72 += where(t82, t83 * (t94 * t93), 0.0)
            s73 += where(t82, -(t83 * t94), 0.0)
            s74 += where(t82, t83 * ((t94 * t94) * t93), 0.0)
        moving102 += advance_root(work, 196656, s72 * t101, -((s73 * t101) - (t84 * (s74 * t101))), False)
        if moving102 == 0:
            break
    t103 = found_root(work, 196656)
    t104 = s34 * t103
    work[7] = t104
    F_105 = work[2]
    t106 = s34 * s34
    t107 = F_105 * t106
    s108 = s109 = s110 = s111 = s112 = s113 = 0.0
    for i1 in range(n71):
        t114 = work[327760 + i1]
        t115 = 1.0 / sin(t114)
        t116 = 1.0 / (t76 - (t78 * (t115 * t115)))
        t117 = (-t116) > 0.0
        t118 = work[360536 + i1] * t116
        t119 = t87 * (1.0 / (t90 - (t91 * cos(t114))))
        t120 = t103 - t119
        t121 = 1.0 / (1.0 - (t84 * t120))
        s108 += where(t117, -(t118 * t121), 0.0)
        t122 = t121 * t121
        s109 += where(t117, t118 * (t122 * t120), 0.0)
        t123 = t120 * t120
        s110 += where(t117, -(t118 * (t122 * t123)), 0.0)
        t124 = s34 * t120
        s111 += where(t117, t118 * ((t122 * t124) * t120), 0.0)
        s112 += where(t117, t118 * (((t122 * t84) * t120) + t121), 0.0)
        t125 = E_69 * t120
        s113 += where(t117, t118 * ((t122 * t125) * t120), 0.0)
    t126 = s109 * t101
    t127 = 1.0 / ((s108 * t101) - (t84 * t126))
    t128 = t107 * t127
    t129 = s110 * t101
    t130 = E_69 * s35
    t131 = t130 * s34
    t132 = t131 * t127
    t133 = ((s35 * t103) + (t128 * t129)) - (t132 * t129)
    work[8] = t133
    t134 = 1.0 / N_27
    t135 = (2.0 * M_21) * t134
    t136 = 1.0 + d_75
    n137 = counting_rule(work, 491640, t136)
    t151 = lgamma(t136)
    t153 = 0.5 * t88
    t154 = log(0.5 + t153)
    t156 = log(0.5 - t153)
    n159 = gaussian_rule(work, 655520, settings[6])
    t174 = sqrt(t133)
    J_177 = work[0]
    t182 = 2.0 * t104
    t185 = 4.0 * t104
    t202 = 0.5 * (1.0 / (t174 + 1e-160))
    s138 = s139 = s140 = s141 = s142 = s143 = s144 = s145 = s146 = s147 = s148 = s149 = s150 = 0.0
    for i1 in range(n137):
        t152 = work[491640 + i1]
        t155 = ((t151 - lgamma(1.0 + t152)) - lgamma(t136 - t152)) + (t154 * t152)
        t157 = exp(t155 + (t156 * (d_75 - t152)))
        t158 = d_75 - (2.0 * t152)
        t178 = J_177 * t158
        for i2 in range(n159):
            t175 = work[655520 + i2]
            t176 = t174 * t175
            begin_root(work, 819400 + i2, t176 - t178, -inf, inf)
        for _ in range(MAX_STEPS):
            moving186 = 0
            for i2 in range(n159):
                t180 = work[655520 + i2]
                t181 = t174 * t180
                t179 = work[819400 + i2]
                t183 = 2.0 * t179
                t184 = sigmoid(-t183)
                moving186 += advance_root(work, 819400 + i2, ((t179 - t181) + t178) - (t182 * t184), 1.0 + ((t185 * t184) * sigmoid(t183)), True)
            if moving186 == 0:
                break
        s160 = s161 = s162 = s163 = s164 = s165 = s166 = s167 = s168 = s169 = s170 = s171 = s172 = 0.0
        for i2 in range(n159):
            t173 = work[688296 + i2]
            t187 = found_root(work, 819400 + i2)
            t188 = 2.0 * t187
            t189 = -t188
            t190 = sigmoid(t189)
            s160 += t173 * t190
            t191 = t185 * t190
            t192 = sigmoid(t188)
            t193 = 1.0 / (1.0 + (t191 * t192))
            t194 = t193 * t190
            s161 += t173 * (t194 * t192)
            s162 += t173 * (t190 * t190)
            t195 = t192 * t190
            t196 = 1.0 / (1.0 + (t182 * (2.0 * t195)))
            t197 = 2.0 * (t158 * t196)
            t198 = t195 * t197
            s163 += t173 * t198
            t199 = 2.0 * t190
            t200 = 2.0 * (t199 * t196)
            t201 = t195 * t200
            s164 += t173 * t201
            t203 = work[655520 + i2]
            t204 = 2.0 * ((t202 * t203) * t196)
            t205 = t195 * t204
            s165 += t173 * t205
            t206 = t193 * t193
            t207 = t190 * t192
            t208 = t207 * t197
            t209 = ((t206 * (((t185 * t198) * t192) - (t191 * t208))) * t190) - (t193 * t198)
            s166 += t173 * ((t209 * t192) + (t194 * t208))
            t210 = t207 * t200
            t211 = t206 * ((((4.0 * t190) - (t185 * t201)) * t192) + (t191 * t210))
            t212 = t173 * ((((t211 * t190) + (t193 * t201)) * t192) - (t194 * t210))
            s167 += t212
            t213 = t207 * t204
            t214 = ((t206 * (((t185 * t205) * t192) - (t191 * t213))) * t190) - (t193 * t205)
            s168 += t173 * ((t214 * t192) + (t194 * t213))
            s169 += t173 * (t199 * t198)
            s170 += t173 * (t199 * t201)
            s171 += t173 * (t199 * t205)
            s172 += t173 * softplus(t189)
        s138 += t157 * (t158 * s160)
        s139 += t157 * s161
        s140 += t157 * s162
        s141 += t157 * (t158 * s163)
        s142 += t157 * (t158 * s164)
        s143 += t157 * (t158 * s165)
        s144 += t157 * s166
        s145 += t157 * s167
        s146 += t157 * s168
        s147 += t157 * s169
        s148 += t157 * s170
        s149 += t157 * s171
        s150 += t157 * s172
    t215 = ((M_21 * d_75) * lam_22) * t134
    work[9] = (t135 * s138) + t215
    t216 = (4.0 * M_21) * t134
    work[10] = t216 * s139
    work[11] = t216 * s140
    work[12] = E_69 * t103
    t217 = E_69 * E_69
    t218 = s35 * t217
    t219 = t218 * t127
    t220 = E_69 * F_105
    t221 = t220 * s34
    t222 = t221 * t127
    work[13] = ((F_105 * t103) + (t219 * t129)) - (t222 * t129)
    work[14] = s34
    work[15] = s35
    work[16] = t104
    work[17] = t133
    work[18] = t135 * s141
    work[25] = -(t135 * s142)
    work[26] = -(t135 * s143)
    work[27] = -(t216 * s144)
    work[34] = -(t216 * s145)
    work[35] = t216 * s146
    work[36] = t216 * s147
    work[43] = -(t216 * s148)
    work[44] = -(t216 * s149)
    t223 = 1.0 / (s112 * t101)
    t224 = (s111 * t101) * t223
    work[46] = t103 - (E_69 * t224)
    t225 = (s113 * t101) * t223
    work[50] = -(E_69 * t225)
    t226 = t127 * t127
    t243 = t84 * t224
    t251 = t84 * t225
    s227 = s228 = s229 = s230 = s231 = s232 = 0.0
    for i1 in range(n71):
        t233 = work[327760 + i1]
        t234 = 1.0 / sin(t233)
        t235 = 1.0 / (t76 - (t78 * (t234 * t234)))
        t236 = (-t235) > 0.0
        t237 = work[360536 + i1] * t235
        t238 = t87 * (1.0 / (t90 - (t91 * cos(t233))))
        t239 = t103 - t238
        t240 = 1.0 / (1.0 - (t84 * t239))
        t241 = t240 * t240
        t242 = s34 * t239
        t244 = t241 * (t242 - t243)
        s227 += where(t236, -(t237 * t244), 0.0)
        t245 = 2.0 * t240
        t246 = t245 * t244
        s228 += where(t236, t237 * ((t246 * t239) - (t241 * t224)), 0.0)
        t247 = t239 * t239
        t248 = 2.0 * t239
        t249 = where(t236, -(t237 * ((t246 * t247) - (t241 * (t248 * t224)))), 0.0)
        s229 += t249
        t250 = E_69 * t239
        t252 = t241 * (t250 - t251)
        s230 += where(t236, -(t237 * t252), 0.0)
        t253 = t245 * t252
        s231 += where(t236, t237 * ((t253 * t239) - (t241 * t225)), 0.0)
        t254 = where(t236, -(t237 * ((t253 * t247) - (t241 * (t248 * t225)))), 0.0)
        s232 += t254
    t255 = t226 * ((s227 * t101) - ((s34 * t126) + (t84 * (s228 * t101))))
    t256 = s229 * t101
    t257 = ((((s35 * (2.0 * E_69)) * t127) - (t218 * t255)) * t129) + (t219 * t256)
    t258 = F_105 * s34
    t259 = ((F_105 * t224) - t257) + ((((t258 * t127) - (t221 * t255)) * t129) + (t222 * t256))
    work[55] = -t259
    t260 = t103 - ((t84 * t127) * t129)
    work[56] = t260
    t261 = t226 * ((s230 * t101) - ((E_69 * t126) + (t84 * (s231 * t101))))
    t262 = s232 * t101
    t263 = ((F_105 * t225) + (((t218 * t261) * t129) - (t219 * t262))) + ((((t220 * t127) - (t221 * t261)) * t129) + (t222 * t262))
    work[59] = -t263
    work[60] = (t217 * t127) * t129
    work[66] = s36
    work[67] = s37
    work[75] = s38
    work[76] = s39
    work[82] = -(s34 * t224)
    work[86] = t103 - (s34 * t225)
    t264 = ((((s35 * s34) * t127) - (t131 * t255)) * t129) + (t132 * t256)
    t265 = ((s35 * t224) + (((t107 * t255) * t129) - (t128 * t256))) + t264
    work[91] = -t265
    work[92] = (t106 * t127) * t129
    t266 = ((((F_105 * (2.0 * s34)) * t127) - (t107 * t261)) * t129) + (t128 * t262)
    t267 = ((s35 * t225) - t266) + ((((t130 * t127) - (t131 * t261)) * t129) + (t132 * t262))
    work[95] = -t267
    work[96] = t260
    if count != 2:
        return
    t268 = ((((0.5 * M_21) * lam_22) * sqrt(2.0)) * t26) * t28
    work[99] = erfc(t268)
    work[100] = log_erfc(t268)
    t269 = 1.0 / lam_22
    t270 = t269 * t269
    t277 = 2e-20 * d_75
    t278 = sigmoid(0.0)
    t279 = 2.0 * d_75
    s271 = s272 = 0.0
    for i1 in range(n137):
        t273 = work[491640 + i1]
        t274 = ((t151 - lgamma(1.0 + t273)) - lgamma(t136 - t273)) + (t154 * t273)
        t275 = exp(t274 + (t156 * (d_75 - t273)))
        t276 = d_75 - (2.0 * t273)
        s271 += t275 * (t276 * sigmoid(t277 - (4e-20 * t273)))
        t280 = t279 - (4.0 * t273)
        s272 += t275 * (t278 * t280)
    t285 = 1.0 / M_21
    t286 = N_27 * t285
    t287 = M_21 * t134
    t288 = where(0.0 > (t286 * ((t287 * s272) + t215)), inf, 0.0)
    t289 = where(inf > t288, t288, inf)
    begin_root(work, 950504, 0.0, 0.0, t289)
    for _ in range(MAX_STEPS):
        moving301 = 0
        t290 = work[950504]
        t297 = 2.0 * t290
        s291 = s292 = 0.0
        for i2 in range(n137):
            t293 = work[491640 + i2]
            t294 = ((t151 - lgamma(1.0 + t293)) - lgamma(t136 - t293)) + (t154 * t293)
            t295 = exp(t294 + (t156 * (d_75 - t293)))
            t296 = t279 - (4.0 * t293)
            t298 = d_75 - (2.0 * t293)
            t299 = t297 * t298
            t300 = sigmoid(t299)
            s291 += t295 * (t296 * t300)
            s292 += t295 * (((t296 * t296) * t300) * sigmoid(-t299))
        moving301 += advance_root(work, 950504, t286 * (t215 + (t287 * s291)), s292, True)
        if moving301 == 0:
            break
    t302 = found_root(work, 950504)
    t303 = 2.0 * where(0.0 == t289, 0.0, t302)
    s281 = 0.0
    for i1 in range(n137):
        t282 = work[491640 + i1]
        t283 = ((t151 - lgamma(1.0 + t282)) - lgamma(t136 - t282)) + (t154 * t282)
        t284 = exp(t283 + (t156 * (d_75 - t282)))
        t304 = d_75 - (2.0 * t282)
        t305 = sigmoid(t303 * t304)
        s281 += t284 * (t305 * t305)
    t306 = where((-((2.0 * s271) + (d_75 * lam_22))) > 0.0, 8.0 * s281, inf)
    work[101] = t270 * t306
    t307 = 0.5 * K_52
    t308 = (((0.5 * F_105) * t104) + ((0.5 * H_24) * s34)) + (t307 * s35)
    t309 = ((t308 - (t25 * s40)) - ((0.5 * E_69) * t133)) - (t307 * s35)
    t310 = (t309 + ((0.5 * (t130 - t258)) * t103)) + (t287 * ((t182 * s140) + s150))
    t311 = (t310 + (t43 * s41)) + ((((J_177 * M_21) * d_75) * lam_22) * t134)
    work[102] = t311
