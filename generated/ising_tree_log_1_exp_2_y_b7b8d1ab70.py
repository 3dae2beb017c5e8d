# Written by scripts/generate.py for 'ising tree log(1 + exp(-2*y))'
"""Derived by symrep. Do not edit."""

from symrep.numeric.runtime import FARTHEST_KINK, MAX_STEPS, advance_root, begin_root, cos, counting_rule, erfc, exp, found_root, gaussian_rule, inf, inside, interval_rule, lgamma, log, log1p, log_erfc, nan, pi, sigmoid, sin, softplus, split_gaussian_rule, sqrt, tanh, where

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
    if count == 2:
        work[32775] = 0.0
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
    t31 = FARTHEST_KINK > abs(t30)
    t32 = FARTHEST_KINK > abs(t29)
    work[163880] = where(t31, t30, inf)
    work[163881] = where(t32, t29, inf)
    n33 = split_gaussian_rule(work, 32776, settings[6], 2, 0.0)
    t43 = t23 * t28
    t51 = 2.0 * M_21
    t52 = where(((t51 * lam_22) * t28) > 0.0, 0.0, inf)
    K_54 = work[3]
    t55 = 1.0 / K_54
    t61 = -(t55 * t55)
    t64 = 0.5 * (1.0 / (t25 + 1e-160))
    t65 = (t23 * ((t26 * t26) * t64)) * t28
    t66 = where(t31, t65, 0.0)
    t67 = where(t32, -t65, 0.0)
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
        t53 = where(t50, t47, nan) == t52
        t56 = where(t53, 0.0, t55)
        s34 += t42 * t56
        t57 = t45 - (t43 * where(inside(0.0, t47, t49) > 0.0, 1.0, -1.0))
        t58 = t57 * t55
        t59 = where(t50, t47, t58)
        t60 = t59 * t59
        s35 += t42 * t60
        s36 += t42 * where(t53, 0.0, t61)
        t62 = work[131104 + i1]
        t63 = work[98328 + i1]
        t68 = (where(t62 == 0.0, t63, 0.0) * t66) + (where(t62 == 1.0, t63, 0.0) * t67)
        s37 += t68 * t56
        t69 = 2.0 * t59
        s38 += t42 * (t69 * where(t50, 0.0, -(t58 * t55)))
        t70 = (t68 * t60) + (t42 * (t69 * where(t50, 0.0, (t64 * t44) * t55)))
        s39 += t70
        s40 += t42 * (t44 * t59)
        s41 += t42 * where(t59 > 0.0, t59, -t59)
    work[5] = s34
    work[6] = s35
    E_71 = work[1]
    begin_root(work, 196656, 0.0, 0.0, (1.0 / E_71) * (1.0 / s34))
    n73 = interval_rule(work, 327760, settings[5], 0, 0.0, pi)
    d_77 = settings[3]
    t78 = 4.0 - (4.0 * d_77)
    t79 = 2.0 - d_77
    t80 = t79 * t79
    t86 = E_71 * s34
    K_87 = settings[0]
    t88 = 2.0 * K_87
    t89 = (4.0 * sigmoid(-t88)) * sigmoid(t88)
    t90 = tanh(K_87)
    t91 = 1.0 - d_77
    t92 = 1.0 - ((t90 * t90) * t91)
    t93 = (2.0 * sqrt(-t91)) * t90
    s97 = 0.0
    for i1 in range(n73):
        t98 = work[327760 + i1]
        t99 = 1.0 / sin(t98)
        t100 = 1.0 / (t78 - (t80 * (t99 * t99)))
        t101 = (-t100) > 0.0
        t102 = work[360536 + i1] * t100
        s97 += where(t101, -t102, 0.0)
    t103 = 1.0 / s97
    for _ in range(MAX_STEPS):
        moving104 = 0
        t72 = work[196656]
        s74 = s75 = s76 = 0.0
        for i2 in range(n73):
            t81 = work[327760 + i2]
            t82 = 1.0 / sin(t81)
            t83 = 1.0 / (t78 - (t80 * (t82 * t82)))
            t84 = (-t83) > 0.0
            t85 = work[360536 + i2] * t83
            t94 = t89 * (1.0 / (t92 - (t93 * cos(t81))))
            t95 = t72 - t94
            t96 = 1.0 / (1.0 - (t86 * t95))
            s74 += where(t84, t85 * (t96 * t95), 0.0)
            s75 += where(t84, -(t85 * t96), 0.0)
            s76 += where(t84, t85 * ((t96 * t96) * t95), 0.0)
        moving104 += advance_root(work, 196656, s74 * t103, -((s75 * t103) - (t86 * (s76 * t103))), False)
        if moving104 == 0:
            break
    t105 = found_root(work, 196656)
    t106 = s34 * t105
    work[7] = t106
    F_107 = work[2]
    t108 = s34 * s34
    t109 = F_107 * t108
    s110 = s111 = s112 = s113 = s114 = s115 = 0.0
    for i1 in range(n73):
        t116 = work[327760 + i1]
        t117 = 1.0 / sin(t116)
        t118 = 1.0 / (t78 - (t80 * (t117 * t117)))
        t119 = (-t118) > 0.0
        t120 = work[360536 + i1] * t118
        t121 = t89 * (1.0 / (t92 - (t93 * cos(t116))))
        t122 = t105 - t121
        t123 = 1.0 / (1.0 - (t86 * t122))
        s110 += where(t119, -(t120 * t123), 0.0)
        t124 = t123 * t123
        s111 += where(t119, t120 * (t124 * t122), 0.0)
        t125 = t122 * t122
        s112 += where(t119, -(t120 * (t124 * t125)), 0.0)
        t126 = s34 * t122
        s113 += where(t119, t120 * ((t124 * t126) * t122), 0.0)
        s114 += where(t119, t120 * (((t124 * t86) * t122) + t123), 0.0)
        t127 = E_71 * t122
        s115 += where(t119, t120 * ((t124 * t127) * t122), 0.0)
    t128 = s111 * t103
    t129 = 1.0 / ((s110 * t103) - (t86 * t128))
    t130 = t109 * t129
    t131 = s112 * t103
    t132 = E_71 * s35
    t133 = t132 * s34
    t134 = t133 * t129
    t135 = ((s35 * t105) + (t130 * t131)) - (t134 * t131)
    work[8] = t135
    t136 = 1.0 / N_27
    t137 = t51 * t136
    t138 = 1.0 + d_77
    n139 = counting_rule(work, 491640, t138)
    t153 = lgamma(t138)
    t155 = 0.5 * t90
    t156 = log(0.5 + t155)
    t158 = log(0.5 - t155)
    n161 = gaussian_rule(work, 655520, settings[6])
    t176 = sqrt(t135)
    J_179 = work[0]
    t184 = 2.0 * t106
    t187 = 4.0 * t106
    t204 = 0.5 * (1.0 / (t176 + 1e-160))
    s140 = s141 = s142 = s143 = s144 = s145 = s146 = s147 = s148 = s149 = s150 = s151 = s152 = 0.0
    for i1 in range(n139):
        t154 = work[491640 + i1]
        t157 = ((t153 - lgamma(1.0 + t154)) - lgamma(t138 - t154)) + (t156 * t154)
        t159 = exp(t157 + (t158 * (d_77 - t154)))
        t160 = d_77 - (2.0 * t154)
        t180 = J_179 * t160
        for i2 in range(n161):
            t177 = work[655520 + i2]
            t178 = t176 * t177
            begin_root(work, 819400 + i2, t178 - t180, -inf, inf)
        for _ in range(MAX_STEPS):
            moving188 = 0
            for i2 in range(n161):
                t182 = work[655520 + i2]
                t183 = t176 * t182
                t181 = work[819400 + i2]
                t185 = 2.0 * t181
                t186 = sigmoid(-t185)
                moving188 += advance_root(work, 819400 + i2, ((t181 - t183) + t180) - (t184 * t186), 1.0 + ((t187 * t186) * sigmoid(t185)), True)
            if moving188 == 0:
                break
        s162 = s163 = s164 = s165 = s166 = s167 = s168 = s169 = s170 = s171 = s172 = s173 = s174 = 0.0
        for i2 in range(n161):
            t175 = work[688296 + i2]
            t189 = found_root(work, 819400 + i2)
            t190 = 2.0 * t189
            t191 = -t190
            t192 = sigmoid(t191)
            s162 += t175 * t192
            t193 = t187 * t192
            t194 = sigmoid(t190)
            t195 = 1.0 / (1.0 + (t193 * t194))
            t196 = t195 * t192
            s163 += t175 * (t196 * t194)
            s164 += t175 * (t192 * t192)
            t197 = t194 * t192
            t198 = 1.0 / (1.0 + (t184 * (2.0 * t197)))
            t199 = 2.0 * (t160 * t198)
            t200 = t197 * t199
            s165 += t175 * t200
            t201 = 2.0 * t192
            t202 = 2.0 * (t201 * t198)
            t203 = t197 * t202
            s166 += t175 * t203
            t205 = work[655520 + i2]
            t206 = 2.0 * ((t204 * t205) * t198)
            t207 = t197 * t206
            s167 += t175 * t207
            t208 = t195 * t195
            t209 = t192 * t194
            t210 = t209 * t199
            t211 = ((t208 * (((t187 * t200) * t194) - (t193 * t210))) * t192) - (t195 * t200)
            s168 += t175 * ((t211 * t194) + (t196 * t210))
            t212 = t209 * t202
            t213 = t208 * ((((4.0 * t192) - (t187 * t203)) * t194) + (t193 * t212))
            t214 = t175 * ((((t213 * t192) + (t195 * t203)) * t194) - (t196 * t212))
            s169 += t214
            t215 = t209 * t206
            t216 = ((t208 * (((t187 * t207) * t194) - (t193 * t215))) * t192) - (t195 * t207)
            s170 += t175 * ((t216 * t194) + (t196 * t215))
            s171 += t175 * (t201 * t200)
            s172 += t175 * (t201 * t203)
            s173 += t175 * (t201 * t207)
            s174 += t175 * softplus(t191)
        s140 += t159 * (t160 * s162)
        s141 += t159 * s163
        s142 += t159 * s164
        s143 += t159 * (t160 * s165)
        s144 += t159 * (t160 * s166)
        s145 += t159 * (t160 * s167)
        s146 += t159 * s168
        s147 += t159 * s169
        s148 += t159 * s170
        s149 += t159 * s171
        s150 += t159 * s172
        s151 += t159 * s173
        s152 += t159 * s174
    work[9] = (t137 * s140) + (((M_21 * d_77) * lam_22) * t136)
    t217 = (4.0 * M_21) * t136
    work[10] = t217 * s141
    work[11] = t217 * s142
    work[12] = E_71 * t105
    t218 = E_71 * E_71
    t219 = s35 * t218
    t220 = t219 * t129
    t221 = E_71 * F_107
    t222 = t221 * s34
    t223 = t222 * t129
    work[13] = ((F_107 * t105) + (t220 * t131)) - (t223 * t131)
    work[14] = s34
    work[15] = s35
    work[16] = t106
    work[17] = t135
    work[18] = t137 * s143
    work[25] = -(t137 * s144)
    work[26] = -(t137 * s145)
    work[27] = -(t217 * s146)
    work[34] = -(t217 * s147)
    work[35] = t217 * s148
    work[36] = t217 * s149
    work[43] = -(t217 * s150)
    work[44] = -(t217 * s151)
    t224 = 1.0 / (s114 * t103)
    t225 = (s113 * t103) * t224
    work[46] = t105 - (E_71 * t225)
    t226 = (s115 * t103) * t224
    work[50] = -(E_71 * t226)
    t227 = t129 * t129
    t244 = t86 * t225
    t252 = t86 * t226
    s228 = s229 = s230 = s231 = s232 = s233 = 0.0
    for i1 in range(n73):
        t234 = work[327760 + i1]
        t235 = 1.0 / sin(t234)
        t236 = 1.0 / (t78 - (t80 * (t235 * t235)))
        t237 = (-t236) > 0.0
        t238 = work[360536 + i1] * t236
        t239 = t89 * (1.0 / (t92 - (t93 * cos(t234))))
        t240 = t105 - t239
        t241 = 1.0 / (1.0 - (t86 * t240))
        t242 = t241 * t241
        t243 = s34 * t240
        t245 = t242 * (t243 - t244)
        s228 += where(t237, -(t238 * t245), 0.0)
        t246 = 2.0 * t241
        t247 = t246 * t245
        s229 += where(t237, t238 * ((t247 * t240) - (t242 * t225)), 0.0)
        t248 = t240 * t240
        t249 = 2.0 * t240
        t250 = where(t237, -(t238 * ((t247 * t248) - (t242 * (t249 * t225)))), 0.0)
        s230 += t250
        t251 = E_71 * t240
        t253 = t242 * (t251 - t252)
        s231 += where(t237, -(t238 * t253), 0.0)
        t254 = t246 * t253
        s232 += where(t237, t238 * ((t254 * t240) - (t242 * t226)), 0.0)
        t255 = where(t237, -(t238 * ((t254 * t248) - (t242 * (t249 * t226)))), 0.0)
        s233 += t255
    t256 = t227 * ((s228 * t103) - ((s34 * t128) + (t86 * (s229 * t103))))
    t257 = s230 * t103
    t258 = ((((s35 * (2.0 * E_71)) * t129) - (t219 * t256)) * t131) + (t220 * t257)
    t259 = F_107 * s34
    t260 = ((F_107 * t225) - t258) + ((((t259 * t129) - (t222 * t256)) * t131) + (t223 * t257))
    work[55] = -t260
    t261 = t105 - ((t86 * t129) * t131)
    work[56] = t261
    t262 = t227 * ((s231 * t103) - ((E_71 * t128) + (t86 * (s232 * t103))))
    t263 = s233 * t103
    t264 = ((F_107 * t226) + (((t219 * t262) * t131) - (t220 * t263))) + ((((t221 * t129) - (t222 * t262)) * t131) + (t223 * t263))
    work[59] = -t264
    work[60] = (t218 * t129) * t131
    work[66] = s36
    work[67] = s37
    work[75] = s38
    work[76] = s39
    work[82] = -(s34 * t225)
    work[86] = t105 - (s34 * t226)
    t265 = ((((s35 * s34) * t129) - (t133 * t256)) * t131) + (t134 * t257)
    t266 = ((s35 * t225) + (((t109 * t256) * t131) - (t130 * t257))) + t265
    work[91] = -t266
    work[92] = (t108 * t129) * t131
    t267 = ((((F_107 * (2.0 * s34)) * t129) - (t109 * t262)) * t131) + (t130 * t263)
    t268 = ((s35 * t226) - t267) + ((((t132 * t129) - (t133 * t262)) * t131) + (t134 * t263))
    work[95] = -t268
    work[96] = t261
    t269 = ((((0.5 * M_21) * lam_22) * sqrt(2.0)) * t26) * t28
    work[99] = erfc(t269)
    work[100] = log_erfc(t269)
    t270 = 1.0 / lam_22
    t271 = t270 * t270
    t272 = d_77 * lam_22
    t278 = sigmoid(0.0)
    t279 = 2.0 * d_77
    s273 = s274 = 0.0
    for i1 in range(n139):
        t275 = work[491640 + i1]
        t276 = ((t153 - lgamma(1.0 + t275)) - lgamma(t138 - t275)) + (t156 * t275)
        t277 = exp(t276 + (t158 * (d_77 - t275)))
        s273 += t277 * t275
        t280 = t279 - (4.0 * t275)
        s274 += t277 * (t278 * t280)
    t285 = where(0.0 > (t272 + s274), inf, 0.0)
    t286 = where(inf > t285, t285, inf)
    begin_root(work, 950504, 0.0, 0.0, t286)
    for _ in range(MAX_STEPS):
        moving298 = 0
        t287 = work[950504]
        t294 = 2.0 * t287
        s288 = s289 = 0.0
        for i2 in range(n139):
            t290 = work[491640 + i2]
            t291 = ((t153 - lgamma(1.0 + t290)) - lgamma(t138 - t290)) + (t156 * t290)
            t292 = exp(t291 + (t158 * (d_77 - t290)))
            t293 = t279 - (4.0 * t290)
            t295 = d_77 - (2.0 * t290)
            t296 = t294 * t295
            t297 = sigmoid(t296)
            s288 += t292 * (t293 * t297)
            s289 += t292 * (((t293 * t293) * t297) * sigmoid(-t296))
        moving298 += advance_root(work, 950504, t272 + s288, s289, True)
        if moving298 == 0:
            break
    t299 = found_root(work, 950504)
    t300 = 2.0 * where(0.0 == t286, 0.0, t299)
    s281 = 0.0
    for i1 in range(n139):
        t282 = work[491640 + i1]
        t283 = ((t153 - lgamma(1.0 + t282)) - lgamma(t138 - t282)) + (t156 * t282)
        t284 = exp(t283 + (t158 * (d_77 - t282)))
        t301 = d_77 - (2.0 * t282)
        t302 = sigmoid(t300 * t301)
        s281 += t284 * (t302 * t302)
    t303 = where((-(t272 + ((2.0 * (d_77 - (2.0 * s273))) * t278))) > 0.0, 8.0 * s281, inf)
    work[101] = t271 * t303
    t304 = 0.5 * K_54
    t305 = (((0.5 * F_107) * t106) + ((0.5 * H_24) * s34)) + (t304 * s35)
    t306 = ((t305 - (t25 * s40)) - ((0.5 * E_71) * t135)) - (t304 * s35)
    t307 = (t306 + ((0.5 * (t132 - t259)) * t105)) + ((M_21 * t136) * ((t184 * s142) + s152))
    t308 = (t307 + (t43 * s41)) + ((((J_179 * M_21) * d_77) * lam_22) * t136)
    work[102] = t308
