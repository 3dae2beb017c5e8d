# Written by scripts/generate.py from symrep.models.ising.model:Ising.system(Formula('log(1 + exp(-2*y))', 'y', None), False, False)
"""Derived by symrep. Do not edit."""

from symrep.numeric.runtime import FARTHEST_KINK, MAX_STEPS, TINY, advance_root, begin_root, confined, cos, counting_rule, erfc, erfc_decay, exp, found_root, gaussian_rule, inf, inside, interval_rule, lgamma, log, log1p, log_erfc, nan, pi, sigmoid, sin, softplus, split_gaussian_rule, sqrt, tanh, where

SPEC = {'parameters': {'K0': 'positive',
                'M': 'positive',
                'N': 'positive',
                'd': 'positive',
                'lam': 'positive'},
 'axes': ['theta', 'z'],
 'tables': [],
 'rows': 38,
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
        work[32774] = 0.0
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
        t58 = confined(t57 * t55, t47, t49)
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
    s110 = s111 = s112 = s113 = s114 = s115 = s116 = 0.0
    for i1 in range(n73):
        t117 = work[327760 + i1]
        t118 = 1.0 / sin(t117)
        t119 = 1.0 / (t78 - (t80 * (t118 * t118)))
        t120 = (-t119) > 0.0
        t121 = work[360536 + i1] * t119
        t122 = t89 * (1.0 / (t92 - (t93 * cos(t117))))
        t123 = t105 - t122
        t124 = 1.0 / (1.0 - (t86 * t123))
        s110 += where(t120, -(t121 * t124), 0.0)
        t125 = t124 * t124
        s111 += where(t120, t121 * (t125 * t123), 0.0)
        t126 = t123 * t123
        s112 += where(t120, -(t121 * (t125 * t126)), 0.0)
        t127 = s34 * t123
        s113 += where(t120, t121 * ((t125 * t127) * t123), 0.0)
        s114 += where(t120, t121 * (((t125 * t86) * t123) + t124), 0.0)
        t128 = E_71 * t123
        s115 += where(t120, t121 * ((t125 * t128) * t123), 0.0)
        s116 += where(t120, t121 * (t124 * t123), 0.0)
    t129 = s110 * t103
    t130 = s111 * t103
    t131 = t86 * t130
    t132 = 1.0 / (t129 - t131)
    t133 = t109 * t132
    t134 = s112 * t103
    t135 = E_71 * s35
    t136 = t135 * s34
    t137 = t136 * t132
    t138 = ((s35 * t105) + (t133 * t134)) - (t137 * t134)
    work[8] = t138
    t139 = 1.0 / N_27
    t140 = t51 * t139
    t141 = 1.0 + d_77
    n142 = counting_rule(work, 491640, t141)
    t156 = lgamma(t141)
    t158 = 0.5 * t90
    t159 = log(0.5 + t158)
    t161 = log(0.5 - t158)
    n164 = gaussian_rule(work, 655520, settings[6])
    t179 = sqrt(t138)
    J_182 = work[0]
    t187 = 2.0 * t106
    t190 = 4.0 * t106
    t207 = 0.5 * (1.0 / (t179 + 1e-160))
    s143 = s144 = s145 = s146 = s147 = s148 = s149 = s150 = s151 = s152 = s153 = s154 = s155 = 0.0
    for i1 in range(n142):
        t157 = work[491640 + i1]
        t160 = ((t156 - lgamma(1.0 + t157)) - lgamma(t141 - t157)) + (t159 * t157)
        t162 = exp(t160 + (t161 * (d_77 - t157)))
        t163 = d_77 - (2.0 * t157)
        t183 = J_182 * t163
        for i2 in range(n164):
            t180 = work[655520 + i2]
            t181 = t179 * t180
            begin_root(work, 819400 + i2, t181 - t183, -inf, inf)
        for _ in range(MAX_STEPS):
            moving191 = 0
            for i2 in range(n164):
                t185 = work[655520 + i2]
                t186 = t179 * t185
                t184 = work[819400 + i2]
                t188 = 2.0 * t184
                t189 = sigmoid(-t188)
                moving191 += advance_root(work, 819400 + i2, ((t184 - t186) + t183) - (t187 * t189), 1.0 + ((t190 * t189) * sigmoid(t188)), True)
            if moving191 == 0:
                break
        s165 = s166 = s167 = s168 = s169 = s170 = s171 = s172 = s173 = s174 = s175 = s176 = s177 = 0.0
        for i2 in range(n164):
            t178 = work[688296 + i2]
            t192 = found_root(work, 819400 + i2)
            t193 = 2.0 * t192
            t194 = -t193
            t195 = sigmoid(t194)
            s165 += t178 * t195
            t196 = t190 * t195
            t197 = sigmoid(t193)
            t198 = 1.0 / (1.0 + (t196 * t197))
            t199 = t198 * t195
            s166 += t178 * (t199 * t197)
            s167 += t178 * (t195 * t195)
            t200 = t197 * t195
            t201 = 1.0 / (1.0 + (t187 * (2.0 * t200)))
            t202 = 2.0 * (t163 * t201)
            t203 = t200 * t202
            s168 += t178 * t203
            t204 = 2.0 * t195
            t205 = 2.0 * (t204 * t201)
            t206 = t200 * t205
            s169 += t178 * t206
            t208 = work[655520 + i2]
            t209 = 2.0 * ((t207 * t208) * t201)
            t210 = t200 * t209
            s170 += t178 * t210
            t211 = t198 * t198
            t212 = t195 * t197
            t213 = t212 * t202
            t214 = ((t211 * (((t190 * t203) * t197) - (t196 * t213))) * t195) - (t198 * t203)
            s171 += t178 * ((t214 * t197) + (t199 * t213))
            t215 = t212 * t205
            t216 = t211 * ((((4.0 * t195) - (t190 * t206)) * t197) + (t196 * t215))
            t217 = t178 * ((((t216 * t195) + (t198 * t206)) * t197) - (t199 * t215))
            s172 += t217
            t218 = t212 * t209
            t219 = ((t211 * (((t190 * t210) * t197) - (t196 * t218))) * t195) - (t198 * t210)
            s173 += t178 * ((t219 * t197) + (t199 * t218))
            s174 += t178 * (t204 * t203)
            s175 += t178 * (t204 * t206)
            s176 += t178 * (t204 * t210)
            s177 += t178 * softplus(t194)
        s143 += t162 * (t163 * s165)
        s144 += t162 * s166
        s145 += t162 * s167
        s146 += t162 * (t163 * s168)
        s147 += t162 * (t163 * s169)
        s148 += t162 * (t163 * s170)
        s149 += t162 * s171
        s150 += t162 * s172
        s151 += t162 * s173
        s152 += t162 * s174
        s153 += t162 * s175
        s154 += t162 * s176
        s155 += t162 * s177
    t220 = t140 * s143
    t221 = ((M_21 * d_77) * lam_22) * t139
    work[9] = t220 + t221
    t222 = (4.0 * M_21) * t139
    t223 = t222 * s144
    work[10] = t223
    t224 = t222 * s145
    work[11] = t224
    work[12] = E_71 * t105
    t225 = E_71 * E_71
    t226 = s35 * t225
    t227 = t226 * t132
    t228 = E_71 * F_107
    t229 = t228 * s34
    t230 = t229 * t132
    work[13] = ((F_107 * t105) + (t227 * t134)) - (t230 * t134)
    work[14] = s34
    work[15] = s35
    work[16] = t106
    work[17] = t138
    work[18] = t140 * s146
    work[25] = -(t140 * s147)
    work[26] = -(t140 * s148)
    work[27] = -(t222 * s149)
    work[34] = -(t222 * s150)
    work[35] = t222 * s151
    work[36] = t222 * s152
    work[43] = -(t222 * s153)
    work[44] = -(t222 * s154)
    t231 = s114 * t103
    t232 = 1.0 / t231
    t233 = (s113 * t103) * t232
    work[46] = t105 - (E_71 * t233)
    t234 = (s115 * t103) * t232
    work[50] = -(E_71 * t234)
    t235 = t132 * t132
    t252 = t86 * t233
    t260 = t86 * t234
    s236 = s237 = s238 = s239 = s240 = s241 = 0.0
    for i1 in range(n73):
        t242 = work[327760 + i1]
        t243 = 1.0 / sin(t242)
        t244 = 1.0 / (t78 - (t80 * (t243 * t243)))
        t245 = (-t244) > 0.0
        t246 = work[360536 + i1] * t244
        t247 = t89 * (1.0 / (t92 - (t93 * cos(t242))))
        t248 = t105 - t247
        t249 = 1.0 / (1.0 - (t86 * t248))
        t250 = t249 * t249
        t251 = s34 * t248
        t253 = t250 * (t251 - t252)
        s236 += where(t245, -(t246 * t253), 0.0)
        t254 = 2.0 * t249
        t255 = t254 * t253
        s237 += where(t245, t246 * ((t255 * t248) - (t250 * t233)), 0.0)
        t256 = t248 * t248
        t257 = 2.0 * t248
        t258 = where(t245, -(t246 * ((t255 * t256) - (t250 * (t257 * t233)))), 0.0)
        s238 += t258
        t259 = E_71 * t248
        t261 = t250 * (t259 - t260)
        s239 += where(t245, -(t246 * t261), 0.0)
        t262 = t254 * t261
        s240 += where(t245, t246 * ((t262 * t248) - (t250 * t234)), 0.0)
        t263 = where(t245, -(t246 * ((t262 * t256) - (t250 * (t257 * t234)))), 0.0)
        s241 += t263
    t264 = t235 * ((s236 * t103) - ((s34 * t130) + (t86 * (s237 * t103))))
    t265 = s238 * t103
    t266 = ((((s35 * (2.0 * E_71)) * t132) - (t226 * t264)) * t134) + (t227 * t265)
    t267 = F_107 * s34
    t268 = ((F_107 * t233) - t266) + ((((t267 * t132) - (t229 * t264)) * t134) + (t230 * t265))
    work[55] = -t268
    t269 = t105 - ((t86 * t132) * t134)
    work[56] = t269
    t270 = t235 * ((s239 * t103) - ((E_71 * t130) + (t86 * (s240 * t103))))
    t271 = s241 * t103
    t272 = ((F_107 * t234) + (((t226 * t270) * t134) - (t227 * t271))) + ((((t228 * t132) - (t229 * t270)) * t134) + (t230 * t271))
    work[59] = -t272
    work[60] = (t225 * t132) * t134
    work[66] = s36
    work[67] = s37
    work[75] = s38
    work[76] = s39
    work[82] = -(s34 * t233)
    work[86] = t105 - (s34 * t234)
    t273 = ((((s35 * s34) * t132) - (t136 * t264)) * t134) + (t137 * t265)
    t274 = ((s35 * t233) + (((t109 * t264) * t134) - (t133 * t265))) + t273
    work[91] = -t274
    work[92] = (t108 * t132) * t134
    t275 = ((((F_107 * (2.0 * s34)) * t132) - (t109 * t270)) * t134) + (t133 * t271)
    t276 = ((s35 * t234) - t275) + ((((t135 * t132) - (t136 * t270)) * t134) + (t137 * t271))
    work[95] = -t276
    work[96] = t269
    t277 = ((((0.5 * M_21) * lam_22) * sqrt(2.0)) * t26) * t28
    t278 = erfc(t277)
    work[99] = t278
    t279 = log_erfc(t277)
    work[100] = t279
    t280 = 1.0 / lam_22
    t281 = t280 * t280
    t282 = d_77 * lam_22
    s283 = 0.0
    for i1 in range(n142):
        t284 = work[491640 + i1]
        t285 = ((t156 - lgamma(1.0 + t284)) - lgamma(t141 - t284)) + (t159 * t284)
        t286 = exp(t285 + (t161 * (d_77 - t284)))
        s283 += t286 * t284
    t287 = sigmoid(0.0)
    n292 = counting_rule(work, 950504, t141)
    t297 = 2.0 * d_77
    s293 = 0.0
    for i1 in range(n292):
        t294 = work[950504 + i1]
        t295 = ((t156 - lgamma(1.0 + t294)) - lgamma(t141 - t294)) + (t159 * t294)
        t296 = exp(t295 + (t161 * (d_77 - t294)))
        t298 = t297 - (4.0 * t294)
        s293 += t296 * (t287 * t298)
    t299 = where(0.0 > (t282 + s293), inf, 0.0)
    t300 = where(inf > t299, t299, inf)
    t301 = where(0.0 > t300, 0.0, t300)
    begin_root(work, 1114384, 0.0, 0.0, t301)
    for _ in range(MAX_STEPS):
        moving312 = 0
        t302 = work[1114384]
        t309 = 2.0 * t302
        s303 = s304 = 0.0
        for i2 in range(n292):
            t305 = work[950504 + i2]
            t306 = ((t156 - lgamma(1.0 + t305)) - lgamma(t141 - t305)) + (t159 * t305)
            t307 = exp(t306 + (t161 * (d_77 - t305)))
            t308 = t297 - (4.0 * t305)
            t310 = t309 * (d_77 - (2.0 * t305))
            t311 = sigmoid(t310)
            s303 += t307 * (t308 * t311)
            s304 += t307 * (((t308 * t308) * t311) * sigmoid(-t310))
        moving312 += advance_root(work, 1114384, t282 + s303, s304, True)
        if moving312 == 0:
            break
    t313 = found_root(work, 1114384)
    t314 = 2.0 * where(0.0 == t301, 0.0, t313)
    s288 = 0.0
    for i1 in range(n142):
        t289 = work[491640 + i1]
        t290 = ((t156 - lgamma(1.0 + t289)) - lgamma(t141 - t289)) + (t159 * t289)
        t291 = exp(t290 + (t161 * (d_77 - t289)))
        t315 = d_77 - (2.0 * t289)
        t316 = sigmoid(t314 * t315)
        s288 += t291 * (t316 * t316)
    t317 = where((-(t282 + ((2.0 * (d_77 - (2.0 * s283))) * t287))) > 0.0, 8.0 * s288, inf)
    t318 = t281 * t317
    work[101] = t318
    t319 = 0.5 * F_107
    t320 = (0.5 * H_24) * s34
    t321 = 0.5 * K_54
    t322 = t321 * s35
    t323 = t25 * s40
    t324 = 0.5 * E_71
    t325 = t321 * s35
    t326 = (((((t319 * t106) + t320) + t322) - t323) - (t324 * t138)) - t325
    t327 = 0.5 * (t135 - t267)
    t328 = M_21 * t139
    t329 = t43 * s41
    t330 = ((t326 + (t327 * t105)) + (t328 * ((t187 * s145) + s155))) + t329
    t331 = (((J_182 * M_21) * d_77) * lam_22) * t139
    work[102] = t330 + t331
    work[103] = abs(t220) + t221
    work[104] = abs(t223)
    work[105] = abs(t224)
    t332 = (abs(s116 * t103) + TINY) * (1.0 / (abs(t231) + (TINY * TINY)))
    work[106] = t332 * E_71
    t333 = t235 * (abs(t129) + abs(t131))
    t334 = abs(t134)
    t335 = ((t332 * F_107) + ((t333 * t226) * t334)) + ((t333 * t229) * t334)
    work[107] = t335
    work[108] = abs(s34)
    work[109] = abs(s35)
    t336 = t332 * s34
    work[110] = t336
    t337 = ((t332 * s35) + ((t333 * t109) * t334)) + ((t333 * t136) * t334)
    work[111] = t337
    t338 = t278 + (((2.0 * (1.0 / sqrt(pi))) * exp(-(t277 * t277))) * t277)
    work[112] = t338
    work[113] = abs(t279) + (abs(2.0 * erfc_decay(t277)) * t277)
    work[114] = abs(t318)
    t339 = ((((t336 * t319) + t320) + abs(t322)) + abs(t323)) + (t337 * t324)
    t340 = (t339 + t325) + (((0.5 * (t135 + t267)) * abs(t105)) + (t332 * abs(t327)))
    t341 = (t340 + ((((2.0 * t336) * abs(s145)) + abs(s155)) * t328)) + abs(t329)
    work[115] = t341 + t331
