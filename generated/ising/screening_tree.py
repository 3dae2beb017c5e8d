# Written by scripts/generate.py from symrep.models.ising.model:Ising.system(Formula('exp(-y)', 'y', None), False, False)
"""Derived by symrep. Do not edit."""

from symrep.numeric.runtime import FARTHEST_KINK, MAX_STEPS, TINY, advance_root, begin_root, confined, cos, counting_rule, erfc, erfc_decay, exp, found_root, gaussian_rule, inf, inside, interval_rule, lgamma, log, log1p, log_erfc, nan, pi, sigmoid, sin, split_gaussian_rule, sqrt, tanh, where, wright_omega

SPEC = {'parameters': {'K0': 'positive',
                'M': 'positive',
                'N': 'positive',
                'd': 'positive',
                'lam': 'positive'},
 'axes': ['theta', 'z'],
 'tables': [],
 'rows': 34,
 'is_adaptive': False,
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
 'is_trusted': True,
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
    if count == 2:
        work[32775] = 0.0
        work[32774] = 0.0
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
    t27 = FARTHEST_KINK > abs(t26)
    t28 = FARTHEST_KINK > abs(t25)
    work[163880] = where(t27, t26, inf)
    work[163881] = where(t28, t25, inf)
    n29 = split_gaussian_rule(work, 32776, settings[6], 2, 0.0)
    t39 = t19 * t24
    t47 = where((((2.0 * M_17) * lam_18) * t24) > 0.0, 0.0, inf)
    K_49 = work[3]
    t50 = 1.0 / K_49
    t56 = -(t50 * t50)
    t59 = 0.5 * (1.0 / (t21 + 1e-160))
    t60 = (t19 * ((t22 * t22) * t59)) * t24
    t61 = where(t27, t60, 0.0)
    t62 = where(t28, -t60, 0.0)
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
        t48 = where(t46, t43, nan) == t47
        t51 = where(t48, 0.0, t50)
        s30 += t38 * t51
        t52 = t41 - (t39 * where(inside(0.0, t43, t45) > 0.0, 1.0, -1.0))
        t53 = confined(t52 * t50, t43, t45)
        t54 = where(t46, t43, t53)
        t55 = t54 * t54
        s31 += t38 * t55
        s32 += t38 * where(t48, 0.0, t56)
        t57 = work[131104 + i1]
        t58 = work[98328 + i1]
        t63 = (where(t57 == 0.0, t58, 0.0) * t61) + (where(t57 == 1.0, t58, 0.0) * t62)
        s33 += t63 * t51
        t64 = 2.0 * t54
        s34 += t38 * (t64 * where(t46, 0.0, -(t53 * t50)))
        t65 = (t63 * t55) + (t38 * (t64 * where(t46, 0.0, (t59 * t40) * t50)))
        s35 += t65
        s36 += t38 * (t40 * t54)
        s37 += t38 * where(t54 > 0.0, t54, -t54)
    work[5] = s30
    work[6] = s31
    E_66 = work[1]
    begin_root(work, 196656, 0.0, 0.0, (1.0 / E_66) * (1.0 / s30))
    n68 = interval_rule(work, 327760, settings[5], 0, 0.0, pi)
    d_72 = settings[3]
    t73 = 4.0 - (4.0 * d_72)
    t74 = 2.0 - d_72
    t75 = t74 * t74
    t81 = E_66 * s30
    K_82 = settings[0]
    t83 = 2.0 * K_82
    t84 = (4.0 * sigmoid(-t83)) * sigmoid(t83)
    t85 = tanh(K_82)
    t86 = 1.0 - d_72
    t87 = 1.0 - ((t85 * t85) * t86)
    t88 = (2.0 * sqrt(-t86)) * t85
    s92 = 0.0
    for i1 in range(n68):
        t93 = work[327760 + i1]
        t94 = 1.0 / sin(t93)
        t95 = 1.0 / (t73 - (t75 * (t94 * t94)))
        t96 = (-t95) > 0.0
        t97 = work[360536 + i1] * t95
        s92 += where(t96, -t97, 0.0)
    t98 = 1.0 / s92
    for _ in range(MAX_STEPS):
        moving99 = 0
        t67 = work[196656]
        s69 = s70 = s71 = 0.0
        for i2 in range(n68):
            t76 = work[327760 + i2]
            t77 = 1.0 / sin(t76)
            t78 = 1.0 / (t73 - (t75 * (t77 * t77)))
            t79 = (-t78) > 0.0
            t80 = work[360536 + i2] * t78
            t89 = t84 * (1.0 / (t87 - (t88 * cos(t76))))
            t90 = t67 - t89
            t91 = 1.0 / (1.0 - (t81 * t90))
            s69 += where(t79, t80 * (t91 * t90), 0.0)
            s70 += where(t79, -(t80 * t91), 0.0)
            s71 += where(t79, t80 * ((t91 * t91) * t90), 0.0)
        moving99 += advance_root(work, 196656, s69 * t98, -((s70 * t98) - (t81 * (s71 * t98))), False)
        if moving99 == 0:
            break
    t100 = found_root(work, 196656)
    t101 = s30 * t100
    work[7] = t101
    F_102 = work[2]
    t103 = s30 * s30
    t104 = F_102 * t103
    s105 = s106 = s107 = s108 = s109 = s110 = s111 = 0.0
    for i1 in range(n68):
        t112 = work[327760 + i1]
        t113 = 1.0 / sin(t112)
        t114 = 1.0 / (t73 - (t75 * (t113 * t113)))
        t115 = (-t114) > 0.0
        t116 = work[360536 + i1] * t114
        t117 = t84 * (1.0 / (t87 - (t88 * cos(t112))))
        t118 = t100 - t117
        t119 = 1.0 / (1.0 - (t81 * t118))
        s105 += where(t115, -(t116 * t119), 0.0)
        t120 = t119 * t119
        s106 += where(t115, t116 * (t120 * t118), 0.0)
        t121 = t118 * t118
        s107 += where(t115, -(t116 * (t120 * t121)), 0.0)
        t122 = s30 * t118
        s108 += where(t115, t116 * ((t120 * t122) * t118), 0.0)
        s109 += where(t115, t116 * (((t120 * t81) * t118) + t119), 0.0)
        t123 = E_66 * t118
        s110 += where(t115, t116 * ((t120 * t123) * t118), 0.0)
        s111 += where(t115, t116 * (t119 * t118), 0.0)
    t124 = s105 * t98
    t125 = s106 * t98
    t126 = t81 * t125
    t127 = 1.0 / (t124 - t126)
    t128 = t104 * t127
    t129 = s107 * t98
    t130 = E_66 * s31
    t131 = t130 * s30
    t132 = t131 * t127
    t133 = ((s31 * t100) + (t128 * t129)) - (t132 * t129)
    work[8] = t133
    t134 = 1.0 / N_23
    t135 = M_17 * t134
    t136 = 1.0 + d_72
    n137 = counting_rule(work, 491640, t136)
    t151 = lgamma(t136)
    t153 = 0.5 * t85
    t154 = log(0.5 + t153)
    t156 = log(0.5 - t153)
    n159 = gaussian_rule(work, 655520, settings[6])
    t173 = log(t101)
    t174 = sqrt(t133)
    J_177 = work[0]
    t188 = 0.5 * (1.0 / (t174 + 1e-160))
    s138 = s139 = s140 = s141 = s142 = s143 = s144 = s145 = s146 = s147 = s148 = s149 = s150 = 0.0
    for i1 in range(n137):
        t152 = work[491640 + i1]
        t155 = ((t151 - lgamma(1.0 + t152)) - lgamma(t136 - t152)) + (t154 * t152)
        t157 = exp(t155 + (t156 * (d_72 - t152)))
        t158 = d_72 - (2.0 * t152)
        t178 = J_177 * t158
        s160 = s161 = s162 = s163 = s164 = s165 = s166 = s167 = s168 = s169 = s170 = s171 = 0.0
        for i2 in range(n159):
            t172 = work[688296 + i2]
            t175 = work[655520 + i2]
            t176 = t174 * t175
            t179 = wright_omega((t173 - t176) + t178)
            t180 = where((-(1.0 - t179)) > 0.0, t173 - log(t179), (t176 - t178) + t179)
            t181 = exp(-t180)
            s160 += t172 * t181
            t182 = 1.0 / (1.0 + (t101 * t181))
            s161 += t172 * (t182 * t181)
            t183 = exp(-(2.0 * t180))
            s162 += t172 * t183
            t184 = t158 * t182
            t185 = t181 * t184
            s163 += t172 * t185
            t186 = t181 * t182
            t187 = t181 * t186
            s164 += t172 * t187
            t189 = (t188 * t175) * t182
            t190 = t181 * t189
            s165 += t172 * t190
            t191 = t182 * t182
            s166 += t172 * (((t191 * (t101 * t185)) * t181) - (t182 * t185))
            t192 = t172 * (((t191 * (t181 - (t101 * t187))) * t181) + (t182 * t187))
            s167 += t192
            s168 += t172 * (((t191 * (t101 * t190)) * t181) - (t182 * t190))
            s169 += t172 * (t183 * (2.0 * t184))
            s170 += t172 * (t183 * (2.0 * t186))
            s171 += t172 * (t183 * (2.0 * t189))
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
        s150 += t157 * s160
    t193 = t135 * s138
    t194 = ((M_17 * d_72) * lam_18) * t134
    work[9] = t193 + t194
    t195 = t135 * s139
    work[10] = t195
    t196 = t135 * s140
    work[11] = t196
    work[12] = E_66 * t100
    t197 = E_66 * E_66
    t198 = s31 * t197
    t199 = t198 * t127
    t200 = E_66 * F_102
    t201 = t200 * s30
    t202 = t201 * t127
    work[13] = ((F_102 * t100) + (t199 * t129)) - (t202 * t129)
    work[14] = s30
    work[15] = s31
    work[16] = t101
    work[17] = t133
    work[18] = t135 * s141
    work[25] = -(t135 * s142)
    work[26] = -(t135 * s143)
    work[27] = -(t135 * s144)
    work[34] = -(t135 * s145)
    work[35] = t135 * s146
    work[36] = t135 * s147
    work[43] = -(t135 * s148)
    work[44] = -(t135 * s149)
    t203 = s109 * t98
    t204 = 1.0 / t203
    t205 = (s108 * t98) * t204
    work[46] = t100 - (E_66 * t205)
    t206 = (s110 * t98) * t204
    work[50] = -(E_66 * t206)
    t207 = t127 * t127
    t224 = t81 * t205
    t232 = t81 * t206
    s208 = s209 = s210 = s211 = s212 = s213 = 0.0
    for i1 in range(n68):
        t214 = work[327760 + i1]
        t215 = 1.0 / sin(t214)
        t216 = 1.0 / (t73 - (t75 * (t215 * t215)))
        t217 = (-t216) > 0.0
        t218 = work[360536 + i1] * t216
        t219 = t84 * (1.0 / (t87 - (t88 * cos(t214))))
        t220 = t100 - t219
        t221 = 1.0 / (1.0 - (t81 * t220))
        t222 = t221 * t221
        t223 = s30 * t220
        t225 = t222 * (t223 - t224)
        s208 += where(t217, -(t218 * t225), 0.0)
        t226 = 2.0 * t221
        t227 = t226 * t225
        s209 += where(t217, t218 * ((t227 * t220) - (t222 * t205)), 0.0)
        t228 = t220 * t220
        t229 = 2.0 * t220
        t230 = where(t217, -(t218 * ((t227 * t228) - (t222 * (t229 * t205)))), 0.0)
        s210 += t230
        t231 = E_66 * t220
        t233 = t222 * (t231 - t232)
        s211 += where(t217, -(t218 * t233), 0.0)
        t234 = t226 * t233
        s212 += where(t217, t218 * ((t234 * t220) - (t222 * t206)), 0.0)
        t235 = where(t217, -(t218 * ((t234 * t228) - (t222 * (t229 * t206)))), 0.0)
        s213 += t235
    t236 = t207 * ((s208 * t98) - ((s30 * t125) + (t81 * (s209 * t98))))
    t237 = s210 * t98
    t238 = ((((s31 * (2.0 * E_66)) * t127) - (t198 * t236)) * t129) + (t199 * t237)
    t239 = F_102 * s30
    t240 = ((F_102 * t205) - t238) + ((((t239 * t127) - (t201 * t236)) * t129) + (t202 * t237))
    work[55] = -t240
    t241 = t100 - ((t81 * t127) * t129)
    work[56] = t241
    t242 = t207 * ((s211 * t98) - ((E_66 * t125) + (t81 * (s212 * t98))))
    t243 = s213 * t98
    t244 = ((F_102 * t206) + (((t198 * t242) * t129) - (t199 * t243))) + ((((t200 * t127) - (t201 * t242)) * t129) + (t202 * t243))
    work[59] = -t244
    work[60] = (t197 * t127) * t129
    work[66] = s32
    work[67] = s33
    work[75] = s34
    work[76] = s35
    work[82] = -(s30 * t205)
    work[86] = t100 - (s30 * t206)
    t245 = ((((s31 * s30) * t127) - (t131 * t236)) * t129) + (t132 * t237)
    t246 = ((s31 * t205) + (((t104 * t236) * t129) - (t128 * t237))) + t245
    work[91] = -t246
    work[92] = (t103 * t127) * t129
    t247 = ((((F_102 * (2.0 * s30)) * t127) - (t104 * t242)) * t129) + (t128 * t243)
    t248 = ((s31 * t206) - t247) + ((((t130 * t127) - (t131 * t242)) * t129) + (t132 * t243))
    work[95] = -t248
    work[96] = t241
    t249 = ((((0.5 * M_17) * lam_18) * sqrt(2.0)) * t22) * t24
    t250 = erfc(t249)
    work[99] = t250
    t251 = log_erfc(t249)
    work[100] = t251
    t252 = 1.0 / lam_18
    t253 = t252 * t252
    s254 = 0.0
    for i1 in range(n137):
        t255 = work[491640 + i1]
        t256 = ((t151 - lgamma(1.0 + t255)) - lgamma(t136 - t255)) + (t154 * t255)
        t257 = exp(t256 + (t156 * (d_72 - t255)))
        s254 += t257 * t255
    t258 = d_72 * lam_18
    n263 = counting_rule(work, 819400, t136)
    s264 = 0.0
    for i1 in range(n263):
        t265 = work[819400 + i1]
        t266 = ((t151 - lgamma(1.0 + t265)) - lgamma(t136 - t265)) + (t154 * t265)
        t267 = exp(t266 + (t156 * (d_72 - t265)))
        t268 = d_72 - (2.0 * t265)
        s264 += t267 * t268
    t269 = where(0.0 > (t258 + s264), inf, 0.0)
    t270 = where(inf > t269, t269, inf)
    t271 = where(0.0 > t270, 0.0, t270)
    begin_root(work, 983280, 0.0, 0.0, t271)
    for _ in range(MAX_STEPS):
        moving280 = 0
        t272 = work[983280]
        s273 = s274 = 0.0
        for i2 in range(n263):
            t275 = work[819400 + i2]
            t276 = ((t151 - lgamma(1.0 + t275)) - lgamma(t136 - t275)) + (t154 * t275)
            t277 = exp(t276 + (t156 * (d_72 - t275)))
            t278 = d_72 - (2.0 * t275)
            t279 = exp(t272 * t278)
            s273 += t277 * (t278 * t279)
            s274 += t277 * ((t278 * t278) * t279)
        moving280 += advance_root(work, 983280, t258 + s273, s274, True)
        if moving280 == 0:
            break
    t281 = found_root(work, 983280)
    t282 = 2.0 * where(0.0 == t271, 0.0, t281)
    s259 = 0.0
    for i1 in range(n137):
        t260 = work[491640 + i1]
        t261 = ((t151 - lgamma(1.0 + t260)) - lgamma(t136 - t260)) + (t154 * t260)
        t262 = exp(t261 + (t156 * (d_72 - t260)))
        t283 = d_72 - (2.0 * t260)
        s259 += t262 * exp(t282 * t283)
    t284 = where((-((d_72 - (2.0 * s254)) + t258)) > 0.0, 2.0 * s259, inf)
    t285 = t253 * t284
    work[101] = t285
    t286 = 0.5 * F_102
    t287 = (0.5 * H_20) * s30
    t288 = 0.5 * K_49
    t289 = t288 * s31
    t290 = t21 * s36
    t291 = 0.5 * E_66
    t292 = t288 * s31
    t293 = (((((t286 * t101) + t287) + t289) - t290) - (t291 * t133)) - t292
    t294 = 0.5 * (t130 - t239)
    t295 = (t293 + (t294 * t100)) + (t135 * (((0.5 * t101) * s140) + s150))
    t296 = t39 * s37
    t297 = (((J_177 * M_17) * d_72) * lam_18) * t134
    work[102] = (t295 + t296) + t297
    work[103] = abs(t193) + t194
    work[104] = abs(t195)
    work[105] = abs(t196)
    t298 = (abs(s111 * t98) + TINY) * (1.0 / (abs(t203) + (TINY * TINY)))
    work[106] = t298 * E_66
    t299 = t207 * (abs(t124) + abs(t126))
    t300 = abs(t129)
    t301 = ((t298 * F_102) + ((t299 * t198) * t300)) + ((t299 * t201) * t300)
    work[107] = t301
    work[108] = abs(s30)
    work[109] = abs(s31)
    t302 = t298 * s30
    work[110] = t302
    t303 = ((t298 * s31) + ((t299 * t104) * t300)) + ((t299 * t131) * t300)
    work[111] = t303
    t304 = t250 + (((2.0 * (1.0 / sqrt(pi))) * exp(-(t249 * t249))) * t249)
    work[112] = t304
    work[113] = abs(t251) + (abs(2.0 * erfc_decay(t249)) * t249)
    work[114] = abs(t285)
    t305 = ((((t302 * t286) + t287) + abs(t289)) + abs(t290)) + (t303 * t291)
    t306 = (t305 + t292) + (((0.5 * (t130 + t239)) * abs(t100)) + (t298 * abs(t294)))
    t307 = (t306 + ((((0.5 * t302) * abs(s140)) + abs(s150)) * t135)) + abs(t296)
    work[115] = t307 + t297
