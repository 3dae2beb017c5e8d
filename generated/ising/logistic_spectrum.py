# Written by scripts/generate.py from symrep.models.ising.model:Ising.system(Formula('log(1 + exp(-2*y))', 'y', None), True, False)
"""Derived by symrep. Do not edit."""

from symrep.numeric.runtime import FARTHEST_KINK, MAX_STEPS, TINY, advance_root, begin_root, confined, counting_rule, erfc, erfc_decay, exp, found_root, gaussian_rule, inf, inside, lgamma, log, log1p, log_erfc, nan, pi, sigmoid, softplus, split_gaussian_rule, sqrt, tanh, where

SPEC = {'parameters': {'K0': 'positive',
                'M': 'positive',
                'N': 'positive',
                'd': 'positive',
                'lam': 'positive'},
 'axes': ['z'],
 'tables': ['spectrum'],
 'rows': 33,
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
        t2 = tanh(settings[0])
        work[0] = (0.5 * (1.0 / d_1)) * t2
        M_3 = settings[1]
        N_4 = settings[2]
        t5 = 1.0 / N_4
        t6 = (4.0 * M_3) * t5
        t7 = sigmoid(0.0)
        t8 = t6 * (t7 * t7)
        work[1] = t8
        t9 = 1.0 / M_3
        t10 = t9 * t9
        t11 = N_4 * N_4
        t12 = 1.0 / t7
        t13 = t12 * t12
        lam_14 = settings[4]
        t15 = 1.0 / lam_14
        t16 = t15 * t15
        t17 = log1p((3.0 * N_4) * t9)
        t18 = (((0.0625 * t10) * t11) * (t13 * t13)) + ((((4.0 * (t10 * t10)) * t11) * (t16 * t16)) * (t17 * t17))
        t19 = 1.0 / sqrt(t18)
        work[2] = t19
        work[3] = t8
        work[4] = t19
        return
    if count == 2:
        work[32775] = 0.0
        work[32774] = 0.0
        return
    M_20 = settings[1]
    lam_21 = settings[4]
    t22 = M_20 * lam_21
    H_23 = work[4]
    t24 = sqrt(H_23)
    t25 = 1.0 / t24
    N_26 = settings[2]
    t27 = 1.0 / sqrt(N_26)
    t28 = (t22 * t25) * t27
    t29 = -t28
    t30 = FARTHEST_KINK > abs(t29)
    t31 = FARTHEST_KINK > abs(t28)
    work[163880] = where(t30, t29, inf)
    work[163881] = where(t31, t28, inf)
    n32 = split_gaussian_rule(work, 32776, settings[5], 2, 0.0)
    t42 = t22 * t27
    t50 = 2.0 * M_20
    t51 = where(((t50 * lam_21) * t27) > 0.0, 0.0, inf)
    K_53 = work[3]
    t54 = 1.0 / K_53
    t60 = -(t54 * t54)
    t63 = 0.5 * (1.0 / (t24 + 1e-160))
    t64 = (t22 * ((t25 * t25) * t63)) * t27
    t65 = where(t30, t64, 0.0)
    t66 = where(t31, -t64, 0.0)
    s33 = s34 = s35 = s36 = s37 = s38 = s39 = s40 = 0.0
    for i1 in range(n32):
        t41 = work[65552 + i1]
        t43 = work[32776 + i1]
        t44 = t24 * t43
        t45 = where((-(t42 + t44)) > 0.0, -inf, 0.0)
        t46 = where(t45 > (-inf), t45, -inf)
        t47 = where(0.0 > (t42 - t44), inf, 0.0)
        t48 = where(inf > t47, t47, inf)
        t49 = t46 == t48
        t52 = where(t49, t46, nan) == t51
        t55 = where(t52, 0.0, t54)
        s33 += t41 * t55
        t56 = t44 - (t42 * where(inside(0.0, t46, t48) > 0.0, 1.0, -1.0))
        t57 = confined(t56 * t54, t46, t48)
        t58 = where(t49, t46, t57)
        t59 = t58 * t58
        s34 += t41 * t59
        s35 += t41 * where(t52, 0.0, t60)
        t61 = work[131104 + i1]
        t62 = work[98328 + i1]
        t67 = (where(t61 == 0.0, t62, 0.0) * t65) + (where(t61 == 1.0, t62, 0.0) * t66)
        s36 += t67 * t55
        t68 = 2.0 * t58
        s37 += t41 * (t68 * where(t49, 0.0, -(t57 * t54)))
        t69 = (t67 * t59) + (t41 * (t68 * where(t49, 0.0, (t63 * t43) * t54)))
        s38 += t69
        s39 += t41 * (t43 * t58)
        s40 += t41 * where(t58 > 0.0, t58, -t58)
    work[5] = s33
    work[6] = s34
    E_70 = work[1]
    begin_root(work, 196656, 0.0, 0.0, (1.0 / E_70) * (1.0 / s33))
    n72 = int(settings[7])
    t77 = E_70 * s33
    for _ in range(MAX_STEPS):
        moving81 = 0
        t71 = work[196656]
        s73 = s74 = s75 = 0.0
        for i2 in range(n72):
            t76 = settings[int(settings[6]) + n72 + i2]
            t78 = settings[int(settings[6]) + i2]
            t79 = t78 - t71
            t80 = 1.0 / (1.0 + (t77 * t79))
            s73 += t76 * (t80 * t79)
            s74 += t76 * t80
            s75 += t76 * ((t80 * t80) * t79)
        moving81 += advance_root(work, 196656, s73, -(s74 - (t77 * s75)), False)
        if moving81 == 0:
            break
    t82 = found_root(work, 196656)
    t83 = s33 * t82
    work[7] = t83
    F_84 = work[2]
    t85 = s33 * s33
    t86 = F_84 * t85
    s87 = s88 = s89 = s90 = s91 = s92 = s93 = 0.0
    for i1 in range(n72):
        t94 = settings[int(settings[6]) + n72 + i1]
        t95 = settings[int(settings[6]) + i1]
        t96 = t82 - t95
        t97 = 1.0 / (1.0 - (t77 * t96))
        s87 += t94 * t97
        t98 = t97 * t97
        s88 += t94 * (t98 * t96)
        t99 = t96 * t96
        s89 += t94 * (t98 * t99)
        t100 = s33 * t96
        s90 += t94 * ((t98 * t100) * t96)
        s91 += t94 * (((t98 * t77) * t96) + t97)
        t101 = E_70 * t96
        s92 += t94 * ((t98 * t101) * t96)
        s93 += t94 * (t97 * t96)
    t102 = t77 * s88
    t103 = 1.0 / (s87 + t102)
    t104 = t86 * t103
    t105 = E_70 * s34
    t106 = t105 * s33
    t107 = t106 * t103
    t108 = ((s34 * t82) + (t104 * s89)) - (t107 * s89)
    work[8] = t108
    t109 = 1.0 / N_26
    t110 = t50 * t109
    d_111 = settings[3]
    t112 = 1.0 + d_111
    n113 = counting_rule(work, 327760, t112)
    t127 = lgamma(t112)
    t129 = tanh(settings[0])
    t130 = 0.5 * t129
    t131 = log(0.5 + t130)
    t133 = log(0.5 - t130)
    n136 = gaussian_rule(work, 491640, settings[5])
    t151 = sqrt(t108)
    J_154 = work[0]
    t159 = 2.0 * t83
    t162 = 4.0 * t83
    t179 = 0.5 * (1.0 / (t151 + 1e-160))
    s114 = s115 = s116 = s117 = s118 = s119 = s120 = s121 = s122 = s123 = s124 = s125 = s126 = 0.0
    for i1 in range(n113):
        t128 = work[327760 + i1]
        t132 = ((t127 - lgamma(1.0 + t128)) - lgamma(t112 - t128)) + (t131 * t128)
        t134 = exp(t132 + (t133 * (d_111 - t128)))
        t135 = d_111 - (2.0 * t128)
        t155 = J_154 * t135
        for i2 in range(n136):
            t152 = work[491640 + i2]
            t153 = t151 * t152
            begin_root(work, 655520 + i2, t153 - t155, -inf, inf)
        for _ in range(MAX_STEPS):
            moving163 = 0
            for i2 in range(n136):
                t157 = work[491640 + i2]
                t158 = t151 * t157
                t156 = work[655520 + i2]
                t160 = 2.0 * t156
                t161 = sigmoid(-t160)
                moving163 += advance_root(work, 655520 + i2, ((t156 - t158) + t155) - (t159 * t161), 1.0 + ((t162 * t161) * sigmoid(t160)), True)
            if moving163 == 0:
                break
        s137 = s138 = s139 = s140 = s141 = s142 = s143 = s144 = s145 = s146 = s147 = s148 = s149 = 0.0
        for i2 in range(n136):
            t150 = work[524416 + i2]
            t164 = found_root(work, 655520 + i2)
            t165 = 2.0 * t164
            t166 = -t165
            t167 = sigmoid(t166)
            s137 += t150 * t167
            t168 = t162 * t167
            t169 = sigmoid(t165)
            t170 = 1.0 / (1.0 + (t168 * t169))
            t171 = t170 * t167
            s138 += t150 * (t171 * t169)
            s139 += t150 * (t167 * t167)
            t172 = t169 * t167
            t173 = 1.0 / (1.0 + (t159 * (2.0 * t172)))
            t174 = 2.0 * (t135 * t173)
            t175 = t172 * t174
            s140 += t150 * t175
            t176 = 2.0 * t167
            t177 = 2.0 * (t176 * t173)
            t178 = t172 * t177
            s141 += t150 * t178
            t180 = work[491640 + i2]
            t181 = 2.0 * ((t179 * t180) * t173)
            t182 = t172 * t181
            s142 += t150 * t182
            t183 = t170 * t170
            t184 = t167 * t169
            t185 = t184 * t174
            t186 = ((t183 * (((t162 * t175) * t169) - (t168 * t185))) * t167) - (t170 * t175)
            s143 += t150 * ((t186 * t169) + (t171 * t185))
            t187 = t184 * t177
            t188 = t183 * ((((4.0 * t167) - (t162 * t178)) * t169) + (t168 * t187))
            t189 = t150 * ((((t188 * t167) + (t170 * t178)) * t169) - (t171 * t187))
            s144 += t189
            t190 = t184 * t181
            t191 = ((t183 * (((t162 * t182) * t169) - (t168 * t190))) * t167) - (t170 * t182)
            s145 += t150 * ((t191 * t169) + (t171 * t190))
            s146 += t150 * (t176 * t175)
            s147 += t150 * (t176 * t178)
            s148 += t150 * (t176 * t182)
            s149 += t150 * softplus(t166)
        s114 += t134 * (t135 * s137)
        s115 += t134 * s138
        s116 += t134 * s139
        s117 += t134 * (t135 * s140)
        s118 += t134 * (t135 * s141)
        s119 += t134 * (t135 * s142)
        s120 += t134 * s143
        s121 += t134 * s144
        s122 += t134 * s145
        s123 += t134 * s146
        s124 += t134 * s147
        s125 += t134 * s148
        s126 += t134 * s149
    t192 = t110 * s114
    t193 = ((M_20 * d_111) * lam_21) * t109
    work[9] = t192 + t193
    t194 = (4.0 * M_20) * t109
    t195 = t194 * s115
    work[10] = t195
    t196 = t194 * s116
    work[11] = t196
    work[12] = E_70 * t82
    t197 = E_70 * E_70
    t198 = s34 * t197
    t199 = t198 * t103
    t200 = E_70 * F_84
    t201 = t200 * s33
    t202 = t201 * t103
    work[13] = ((F_84 * t82) + (t199 * s89)) - (t202 * s89)
    work[14] = s33
    work[15] = s34
    work[16] = t83
    work[17] = t108
    work[18] = t110 * s117
    work[25] = -(t110 * s118)
    work[26] = -(t110 * s119)
    work[27] = -(t194 * s120)
    work[34] = -(t194 * s121)
    work[35] = t194 * s122
    work[36] = t194 * s123
    work[43] = -(t194 * s124)
    work[44] = -(t194 * s125)
    t203 = 1.0 / s91
    t204 = s90 * t203
    work[46] = t82 - (E_70 * t204)
    t205 = s92 * t203
    work[50] = -(E_70 * t205)
    t206 = t103 * t103
    t219 = t77 * t204
    t226 = t77 * t205
    s207 = s208 = s209 = s210 = s211 = s212 = 0.0
    for i1 in range(n72):
        t213 = settings[int(settings[6]) + n72 + i1]
        t214 = settings[int(settings[6]) + i1]
        t215 = t82 - t214
        t216 = 1.0 / (1.0 - (t77 * t215))
        t217 = t216 * t216
        t218 = s33 * t215
        t220 = t217 * (t218 - t219)
        s207 += t213 * t220
        t221 = 2.0 * t216
        t222 = t221 * t220
        s208 += t213 * ((t222 * t215) - (t217 * t204))
        t223 = t215 * t215
        t224 = 2.0 * t215
        s209 += t213 * ((t222 * t223) - (t217 * (t224 * t204)))
        t225 = E_70 * t215
        t227 = t217 * (t225 - t226)
        s210 += t213 * t227
        t228 = t221 * t227
        s211 += t213 * ((t228 * t215) - (t217 * t205))
        s212 += t213 * ((t228 * t223) - (t217 * (t224 * t205)))
    t229 = t206 * (s207 + ((s33 * s88) + (t77 * s208)))
    t230 = ((((s34 * (2.0 * E_70)) * t103) - (t198 * t229)) * s89) + (t199 * s209)
    t231 = F_84 * s33
    t232 = ((F_84 * t204) - t230) + ((((t231 * t103) - (t201 * t229)) * s89) + (t202 * s209))
    work[55] = -t232
    t233 = t82 - ((t77 * t103) * s89)
    work[56] = t233
    t234 = t206 * (s210 + ((E_70 * s88) + (t77 * s211)))
    t235 = ((F_84 * t205) + (((t198 * t234) * s89) - (t199 * s212))) + ((((t200 * t103) - (t201 * t234)) * s89) + (t202 * s212))
    work[59] = -t235
    work[60] = (t197 * t103) * s89
    work[66] = s35
    work[67] = s36
    work[75] = s37
    work[76] = s38
    work[82] = -(s33 * t204)
    work[86] = t82 - (s33 * t205)
    t236 = ((((s34 * s33) * t103) - (t106 * t229)) * s89) + (t107 * s209)
    t237 = ((s34 * t204) + (((t86 * t229) * s89) - (t104 * s209))) + t236
    work[91] = -t237
    work[92] = (t85 * t103) * s89
    t238 = ((((F_84 * (2.0 * s33)) * t103) - (t86 * t234)) * s89) + (t104 * s212)
    t239 = ((s34 * t205) - t238) + ((((t105 * t103) - (t106 * t234)) * s89) + (t107 * s212))
    work[95] = -t239
    work[96] = t233
    t240 = ((((0.5 * M_20) * lam_21) * sqrt(2.0)) * t25) * t27
    t241 = erfc(t240)
    work[99] = t241
    t242 = log_erfc(t240)
    work[100] = t242
    t243 = 1.0 / lam_21
    t244 = t243 * t243
    t245 = d_111 * lam_21
    s246 = 0.0
    for i1 in range(n113):
        t247 = work[327760 + i1]
        t248 = ((t127 - lgamma(1.0 + t247)) - lgamma(t112 - t247)) + (t131 * t247)
        t249 = exp(t248 + (t133 * (d_111 - t247)))
        s246 += t249 * t247
    t250 = sigmoid(0.0)
    n255 = counting_rule(work, 786624, t112)
    t260 = 2.0 * d_111
    s256 = 0.0
    for i1 in range(n255):
        t257 = work[786624 + i1]
        t258 = ((t127 - lgamma(1.0 + t257)) - lgamma(t112 - t257)) + (t131 * t257)
        t259 = exp(t258 + (t133 * (d_111 - t257)))
        t261 = t260 - (4.0 * t257)
        s256 += t259 * (t250 * t261)
    t262 = where(0.0 > (t245 + s256), inf, 0.0)
    t263 = where(inf > t262, t262, inf)
    t264 = where(0.0 > t263, 0.0, t263)
    begin_root(work, 950504, 0.0, 0.0, t264)
    for _ in range(MAX_STEPS):
        moving275 = 0
        t265 = work[950504]
        t272 = 2.0 * t265
        s266 = s267 = 0.0
        for i2 in range(n255):
            t268 = work[786624 + i2]
            t269 = ((t127 - lgamma(1.0 + t268)) - lgamma(t112 - t268)) + (t131 * t268)
            t270 = exp(t269 + (t133 * (d_111 - t268)))
            t271 = t260 - (4.0 * t268)
            t273 = t272 * (d_111 - (2.0 * t268))
            t274 = sigmoid(t273)
            s266 += t270 * (t271 * t274)
            s267 += t270 * (((t271 * t271) * t274) * sigmoid(-t273))
        moving275 += advance_root(work, 950504, t245 + s266, s267, True)
        if moving275 == 0:
            break
    t276 = found_root(work, 950504)
    t277 = 2.0 * where(0.0 == t264, 0.0, t276)
    s251 = 0.0
    for i1 in range(n113):
        t252 = work[327760 + i1]
        t253 = ((t127 - lgamma(1.0 + t252)) - lgamma(t112 - t252)) + (t131 * t252)
        t254 = exp(t253 + (t133 * (d_111 - t252)))
        t278 = d_111 - (2.0 * t252)
        t279 = sigmoid(t277 * t278)
        s251 += t254 * (t279 * t279)
    t280 = where((-(t245 + ((2.0 * (d_111 - (2.0 * s246))) * t250))) > 0.0, 8.0 * s251, inf)
    t281 = t244 * t280
    work[101] = t281
    t282 = 0.5 * F_84
    t283 = (0.5 * H_23) * s33
    t284 = 0.5 * K_53
    t285 = t284 * s34
    t286 = t24 * s39
    t287 = 0.5 * E_70
    t288 = t284 * s34
    t289 = (((((t282 * t83) + t283) + t285) - t286) - (t287 * t108)) - t288
    t290 = 0.5 * (t105 - t231)
    t291 = M_20 * t109
    t292 = t42 * s40
    t293 = ((t289 + (t290 * t82)) + (t291 * ((t159 * s116) + s126))) + t292
    t294 = (((J_154 * M_20) * d_111) * lam_21) * t109
    work[102] = t293 + t294
    work[103] = abs(t192) + t193
    work[104] = abs(t195)
    work[105] = abs(t196)
    t295 = (abs(s93) + TINY) * (1.0 / (abs(s91) + (TINY * TINY)))
    work[106] = t295 * E_70
    t296 = t206 * (abs(s87) + abs(t102))
    t297 = abs(s89)
    t298 = ((t295 * F_84) + ((t296 * t198) * t297)) + ((t296 * t201) * t297)
    work[107] = t298
    work[108] = abs(s33)
    work[109] = abs(s34)
    t299 = t295 * s33
    work[110] = t299
    t300 = ((t295 * s34) + ((t296 * t86) * t297)) + ((t296 * t106) * t297)
    work[111] = t300
    t301 = t241 + (((2.0 * (1.0 / sqrt(pi))) * exp(-(t240 * t240))) * t240)
    work[112] = t301
    work[113] = abs(t242) + (abs(2.0 * erfc_decay(t240)) * t240)
    work[114] = abs(t281)
    t302 = ((((t299 * t282) + t283) + abs(t285)) + abs(t286)) + (t300 * t287)
    t303 = (t302 + t288) + (((0.5 * (t105 + t231)) * abs(t82)) + (t295 * abs(t290)))
    t304 = (t303 + ((((2.0 * t299) * abs(s116)) + abs(s126)) * t291)) + abs(t292)
    work[115] = t304 + t294
