# Written by scripts/generate.py from symrep.models.ising.model:Ising.system(Formula('(y - 1)**2/2', 'y', None), False, False)
"""Derived by symrep. Do not edit."""

from symrep.numeric.runtime import FARTHEST_KINK, MAX_STEPS, TINY, advance_root, begin_root, confined, cos, counting_rule, erfc, erfc_decay, exp, found_root, inf, inside, interval_rule, lgamma, log, log1p, log_erfc, nan, pi, sigmoid, sin, split_gaussian_rule, sqrt, tanh, where

SPEC = {'parameters': {'K0': 'positive',
                'M': 'positive',
                'N': 'positive',
                'd': 'positive',
                'lam': 'positive'},
 'axes': ['theta', 'z'],
 'tables': [],
 'rows': 29,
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
    t145 = lgamma(t136)
    t147 = 0.5 * t85
    t148 = log(0.5 + t147)
    t150 = log(0.5 - t147)
    t152 = 1.0 / (1.0 + t101)
    J_153 = work[0]
    t158 = t152 * t152
    n161 = counting_rule(work, 655520, t136)
    t167 = 2.0 * d_72
    s162 = s163 = 0.0
    for i1 in range(n161):
        t164 = work[655520 + i1]
        t165 = ((t145 - lgamma(1.0 + t164)) - lgamma(t136 - t164)) + (t148 * t164)
        t166 = exp(t165 + (t150 * (d_72 - t164)))
        t168 = t167 - (4.0 * t164)
        s162 += t166 * t168
        t169 = d_72 - (2.0 * t164)
        s163 += t166 * (t169 * t168)
    t170 = d_72 * lam_18
    t171 = where(0.0 > ((0.5 * s162) + t170), inf, 0.0)
    t172 = where(inf > t171, t171, inf)
    t173 = where(0.0 > t172, 0.0, t172)
    begin_root(work, 819400, 0.0, 0.0, t173)
    t181 = 0.5 * s163
    for _ in range(MAX_STEPS):
        moving182 = 0
        t174 = work[819400]
        s175 = 0.0
        for i2 in range(n161):
            t176 = work[655520 + i2]
            t177 = ((t145 - lgamma(1.0 + t176)) - lgamma(t136 - t176)) + (t148 * t176)
            t178 = exp(t177 + (t150 * (d_72 - t176)))
            t179 = t167 - (4.0 * t176)
            t180 = d_72 - (2.0 * t176)
            s175 += t178 * (t179 * (1.0 + (t174 * t180)))
        moving182 += advance_root(work, 819400, t170 + (0.5 * s175), t181, True)
        if moving182 == 0:
            break
    t183 = found_root(work, 819400)
    t184 = where(0.0 == t173, 0.0, t183)
    s138 = s139 = s140 = s141 = s142 = s143 = s144 = 0.0
    for i1 in range(n137):
        t146 = work[491640 + i1]
        t149 = ((t145 - lgamma(1.0 + t146)) - lgamma(t136 - t146)) + (t148 * t146)
        t151 = exp(t149 + (t150 * (d_72 - t146)))
        t154 = d_72 - (2.0 * t146)
        t155 = t101 - (J_153 * t154)
        t156 = 1.0 - (t152 * t155)
        s138 += t151 * (t156 * t154)
        s139 += t151 * (t156 * t156)
        t157 = t152 * t154
        s140 += t151 * (t157 * t154)
        t159 = (t158 * t155) - t152
        s141 += t151 * (t159 * t154)
        t160 = 2.0 * t156
        s142 += t151 * (t160 * t157)
        s143 += t151 * (t160 * t159)
        t185 = 1.0 + (t184 * t154)
        s144 += t151 * (t185 * t185)
    t186 = t135 * s138
    t187 = ((M_17 * d_72) * lam_18) * t134
    work[9] = t186 + t187
    work[10] = t135 * t152
    t188 = (t133 * t158) + s139
    work[11] = t135 * t188
    work[12] = E_66 * t100
    t189 = E_66 * E_66
    t190 = s31 * t189
    t191 = t190 * t127
    t192 = E_66 * F_102
    t193 = t192 * s30
    t194 = t193 * t127
    work[13] = ((F_102 * t100) + (t191 * t129)) - (t194 * t129)
    work[14] = s30
    work[15] = s31
    work[16] = t101
    work[17] = t133
    work[18] = t135 * s140
    work[25] = t135 * s141
    t195 = t135 * t158
    work[34] = -t195
    work[36] = t135 * s142
    work[43] = -(t135 * ((t133 * ((2.0 * t152) * t158)) - s143))
    work[44] = t195
    t196 = s109 * t98
    t197 = 1.0 / t196
    t198 = (s108 * t98) * t197
    work[46] = t100 - (E_66 * t198)
    t199 = (s110 * t98) * t197
    work[50] = -(E_66 * t199)
    t200 = t127 * t127
    t217 = t81 * t198
    t225 = t81 * t199
    s201 = s202 = s203 = s204 = s205 = s206 = 0.0
    for i1 in range(n68):
        t207 = work[327760 + i1]
        t208 = 1.0 / sin(t207)
        t209 = 1.0 / (t73 - (t75 * (t208 * t208)))
        t210 = (-t209) > 0.0
        t211 = work[360536 + i1] * t209
        t212 = t84 * (1.0 / (t87 - (t88 * cos(t207))))
        t213 = t100 - t212
        t214 = 1.0 / (1.0 - (t81 * t213))
        t215 = t214 * t214
        t216 = s30 * t213
        t218 = t215 * (t216 - t217)
        s201 += where(t210, -(t211 * t218), 0.0)
        t219 = 2.0 * t214
        t220 = t219 * t218
        s202 += where(t210, t211 * ((t220 * t213) - (t215 * t198)), 0.0)
        t221 = t213 * t213
        t222 = 2.0 * t213
        t223 = where(t210, -(t211 * ((t220 * t221) - (t215 * (t222 * t198)))), 0.0)
        s203 += t223
        t224 = E_66 * t213
        t226 = t215 * (t224 - t225)
        s204 += where(t210, -(t211 * t226), 0.0)
        t227 = t219 * t226
        s205 += where(t210, t211 * ((t227 * t213) - (t215 * t199)), 0.0)
        t228 = where(t210, -(t211 * ((t227 * t221) - (t215 * (t222 * t199)))), 0.0)
        s206 += t228
    t229 = t200 * ((s201 * t98) - ((s30 * t125) + (t81 * (s202 * t98))))
    t230 = s203 * t98
    t231 = ((((s31 * (2.0 * E_66)) * t127) - (t190 * t229)) * t129) + (t191 * t230)
    t232 = F_102 * s30
    t233 = ((F_102 * t198) - t231) + ((((t232 * t127) - (t193 * t229)) * t129) + (t194 * t230))
    work[55] = -t233
    t234 = t100 - ((t81 * t127) * t129)
    work[56] = t234
    t235 = t200 * ((s204 * t98) - ((E_66 * t125) + (t81 * (s205 * t98))))
    t236 = s206 * t98
    t237 = ((F_102 * t199) + (((t190 * t235) * t129) - (t191 * t236))) + ((((t192 * t127) - (t193 * t235)) * t129) + (t194 * t236))
    work[59] = -t237
    work[60] = (t189 * t127) * t129
    work[66] = s32
    work[67] = s33
    work[75] = s34
    work[76] = s35
    work[82] = -(s30 * t198)
    work[86] = t100 - (s30 * t199)
    t238 = ((((s31 * s30) * t127) - (t131 * t229)) * t129) + (t132 * t230)
    t239 = ((s31 * t198) + (((t104 * t229) * t129) - (t128 * t230))) + t238
    work[91] = -t239
    work[92] = (t103 * t127) * t129
    t240 = ((((F_102 * (2.0 * s30)) * t127) - (t104 * t235)) * t129) + (t128 * t236)
    t241 = ((s31 * t199) - t240) + ((((t130 * t127) - (t131 * t235)) * t129) + (t132 * t236))
    work[95] = -t241
    work[96] = t234
    t242 = ((((0.5 * M_17) * lam_18) * sqrt(2.0)) * t22) * t24
    t243 = erfc(t242)
    work[99] = t243
    t244 = log_erfc(t242)
    work[100] = t244
    t245 = 1.0 / lam_18
    t246 = t245 * t245
    s247 = 0.0
    for i1 in range(n137):
        t248 = work[491640 + i1]
        t249 = ((t145 - lgamma(1.0 + t248)) - lgamma(t136 - t248)) + (t148 * t248)
        t250 = exp(t249 + (t150 * (d_72 - t248)))
        s247 += t250 * t248
    t251 = where((-((d_72 - (2.0 * s247)) + t170)) > 0.0, 2.0 * s144, inf)
    t252 = t246 * t251
    work[101] = t252
    t253 = 0.5 * F_102
    t254 = (0.5 * H_20) * s30
    t255 = 0.5 * K_49
    t256 = t255 * s31
    t257 = t21 * s36
    t258 = 0.5 * E_66
    t259 = t255 * s31
    t260 = (((((t253 * t101) + t254) + t256) - t257) - (t258 * t133)) - t259
    t261 = 0.5 * (t130 - t232)
    t262 = 0.5 * s139
    t263 = 0.5 * t133
    t264 = 0.5 * t101
    t265 = (t260 + (t261 * t100)) + (t135 * ((t262 + (t263 * t158)) + (t264 * t188)))
    t266 = t39 * s37
    t267 = (((J_153 * M_17) * d_72) * lam_18) * t134
    work[102] = (t265 + t266) + t267
    work[103] = abs(t186) + t187
    t268 = (abs(s111 * t98) + TINY) * (1.0 / (abs(t196) + (TINY * TINY)))
    t269 = t268 * s30
    t270 = t158 * (1.0 + t269)
    work[104] = t270 * t135
    t271 = t200 * (abs(t124) + abs(t126))
    t272 = abs(t129)
    t273 = ((t268 * s31) + ((t271 * t104) * t272)) + ((t271 * t131) * t272)
    t274 = t270 * t152
    t275 = t274 + t274
    t276 = ((t273 * t158) + (t275 * t133)) + abs(s139)
    work[105] = t276 * t135
    work[106] = t268 * E_66
    t277 = ((t268 * F_102) + ((t271 * t190) * t272)) + ((t271 * t193) * t272)
    work[107] = t277
    work[108] = abs(s30)
    work[109] = abs(s31)
    work[110] = t269
    work[111] = t273
    t278 = t243 + (((2.0 * (1.0 / sqrt(pi))) * exp(-(t242 * t242))) * t242)
    work[112] = t278
    work[113] = abs(t244) + (abs(2.0 * erfc_decay(t242)) * t242)
    work[114] = abs(t252)
    t279 = ((((t269 * t253) + t254) + abs(t256)) + abs(t257)) + (t273 * t258)
    t280 = (t279 + t259) + (((0.5 * (t130 + t232)) * abs(t100)) + (t268 * abs(t261)))
    t281 = (abs(t262) + (((0.5 * t273) * t158) + (t275 * t263))) + (((0.5 * t269) * abs(t188)) + (t276 * t264))
    work[115] = ((t280 + (t281 * t135)) + abs(t266)) + t267
