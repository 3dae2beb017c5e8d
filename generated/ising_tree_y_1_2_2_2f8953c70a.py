# Written by scripts/generate.py for 'ising tree (y - 1)**2/2'
"""Derived by symrep. Do not edit."""

from symrep.numeric.runtime import FARTHEST_KINK, MAX_STEPS, advance_root, begin_root, confined, cos, counting_rule, erfc, erfc_decay, exp, found_root, inf, inside, interval_rule, lgamma, log, log1p, log_erfc, nan, pi, sigmoid, sin, split_gaussian_rule, sqrt, tanh, where

SPEC = {'parameters': {'K0': 'positive',
                'M': 'positive',
                'N': 'positive',
                'd': 'positive',
                'lam': 'positive'},
 'axes': ['theta', 'z'],
 'tables': [],
 'rows': 24,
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
    if count == 2:
        work[32775] = 0.0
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
    t167 = 2.0 * d_72
    s161 = s162 = s163 = 0.0
    for i1 in range(n137):
        t164 = work[491640 + i1]
        t165 = ((t145 - lgamma(1.0 + t164)) - lgamma(t136 - t164)) + (t148 * t164)
        t166 = exp(t165 + (t150 * (d_72 - t164)))
        t168 = t167 - (4.0 * t164)
        s161 += t166 * t168
        s162 += t166 * t164
        t169 = d_72 - (2.0 * t164)
        s163 += t166 * (t169 * t168)
    t170 = d_72 * lam_18
    t171 = where(0.0 > ((0.5 * s161) + t170), inf, 0.0)
    t172 = where(inf > t171, t171, inf)
    begin_root(work, 655520, 0.0, 0.0, t172)
    t180 = 0.5 * s163
    for _ in range(MAX_STEPS):
        moving181 = 0
        t173 = work[655520]
        s174 = 0.0
        for i2 in range(n137):
            t175 = work[491640 + i2]
            t176 = ((t145 - lgamma(1.0 + t175)) - lgamma(t136 - t175)) + (t148 * t175)
            t177 = exp(t176 + (t150 * (d_72 - t175)))
            t178 = t167 - (4.0 * t175)
            t179 = d_72 - (2.0 * t175)
            s174 += t177 * (t178 * (1.0 + (t173 * t179)))
        moving181 += advance_root(work, 655520, t170 + (0.5 * s174), t180, True)
        if moving181 == 0:
            break
    t182 = found_root(work, 655520)
    t183 = where(0.0 == t172, 0.0, t182)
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
        t184 = 1.0 + (t183 * t154)
        s144 += t151 * (t184 * t184)
    t185 = t135 * s138
    t186 = ((M_17 * d_72) * lam_18) * t134
    work[9] = t185 + t186
    work[10] = t135 * t152
    t187 = (t133 * t158) + s139
    work[11] = t135 * t187
    work[12] = E_66 * t100
    t188 = E_66 * E_66
    t189 = s31 * t188
    t190 = t189 * t127
    t191 = E_66 * F_102
    t192 = t191 * s30
    t193 = t192 * t127
    work[13] = ((F_102 * t100) + (t190 * t129)) - (t193 * t129)
    work[14] = s30
    work[15] = s31
    work[16] = t101
    work[17] = t133
    work[18] = t135 * s140
    work[25] = t135 * s141
    t194 = t135 * t158
    work[34] = -t194
    work[36] = t135 * s142
    work[43] = -(t135 * ((t133 * ((2.0 * t152) * t158)) - s143))
    work[44] = t194
    t195 = s109 * t98
    t196 = 1.0 / t195
    t197 = (s108 * t98) * t196
    work[46] = t100 - (E_66 * t197)
    t198 = (s110 * t98) * t196
    work[50] = -(E_66 * t198)
    t199 = t127 * t127
    t216 = t81 * t197
    t224 = t81 * t198
    s200 = s201 = s202 = s203 = s204 = s205 = 0.0
    for i1 in range(n68):
        t206 = work[327760 + i1]
        t207 = 1.0 / sin(t206)
        t208 = 1.0 / (t73 - (t75 * (t207 * t207)))
        t209 = (-t208) > 0.0
        t210 = work[360536 + i1] * t208
        t211 = t84 * (1.0 / (t87 - (t88 * cos(t206))))
        t212 = t100 - t211
        t213 = 1.0 / (1.0 - (t81 * t212))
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
        t223 = E_66 * t212
        t225 = t214 * (t223 - t224)
        s203 += where(t209, -(t210 * t225), 0.0)
        t226 = t218 * t225
        s204 += where(t209, t210 * ((t226 * t212) - (t214 * t198)), 0.0)
        t227 = where(t209, -(t210 * ((t226 * t220) - (t214 * (t221 * t198)))), 0.0)
        s205 += t227
    t228 = t199 * ((s200 * t98) - ((s30 * t125) + (t81 * (s201 * t98))))
    t229 = s202 * t98
    t230 = ((((s31 * (2.0 * E_66)) * t127) - (t189 * t228)) * t129) + (t190 * t229)
    t231 = F_102 * s30
    t232 = ((F_102 * t197) - t230) + ((((t231 * t127) - (t192 * t228)) * t129) + (t193 * t229))
    work[55] = -t232
    t233 = t100 - ((t81 * t127) * t129)
    work[56] = t233
    t234 = t199 * ((s203 * t98) - ((E_66 * t125) + (t81 * (s204 * t98))))
    t235 = s205 * t98
    t236 = ((F_102 * t198) + (((t189 * t234) * t129) - (t190 * t235))) + ((((t191 * t127) - (t192 * t234)) * t129) + (t193 * t235))
    work[59] = -t236
    work[60] = (t188 * t127) * t129
    work[66] = s32
    work[67] = s33
    work[75] = s34
    work[76] = s35
    work[82] = -(s30 * t197)
    work[86] = t100 - (s30 * t198)
    t237 = ((((s31 * s30) * t127) - (t131 * t228)) * t129) + (t132 * t229)
    t238 = ((s31 * t197) + (((t104 * t228) * t129) - (t128 * t229))) + t237
    work[91] = -t238
    work[92] = (t103 * t127) * t129
    t239 = ((((F_102 * (2.0 * s30)) * t127) - (t104 * t234)) * t129) + (t128 * t235)
    t240 = ((s31 * t198) - t239) + ((((t130 * t127) - (t131 * t234)) * t129) + (t132 * t235))
    work[95] = -t240
    work[96] = t233
    t241 = ((((0.5 * M_17) * lam_18) * sqrt(2.0)) * t22) * t24
    t242 = erfc(t241)
    work[99] = t242
    t243 = log_erfc(t241)
    work[100] = t243
    t244 = 1.0 / lam_18
    t245 = t244 * t244
    t246 = where((-((d_72 - (2.0 * s162)) + t170)) > 0.0, 2.0 * s144, inf)
    t247 = t245 * t246
    work[101] = t247
    t248 = 0.5 * F_102
    t249 = (0.5 * H_20) * s30
    t250 = 0.5 * K_49
    t251 = t250 * s31
    t252 = t21 * s36
    t253 = 0.5 * E_66
    t254 = t250 * s31
    t255 = (((((t248 * t101) + t249) + t251) - t252) - (t253 * t133)) - t254
    t256 = 0.5 * (t130 - t231)
    t257 = 0.5 * s139
    t258 = 0.5 * t133
    t259 = 0.5 * t101
    t260 = (t255 + (t256 * t100)) + (t135 * ((t257 + (t258 * t158)) + (t259 * t187)))
    t261 = t39 * s37
    t262 = (((J_153 * M_17) * d_72) * lam_18) * t134
    work[102] = (t260 + t261) + t262
    work[103] = abs(t185) + t186
    t263 = abs(s111 * t98) * (1.0 / abs(t195))
    t264 = t263 * s30
    t265 = t158 * (1.0 + t264)
    work[104] = t265 * t135
    t266 = t199 * (abs(t124) + abs(t126))
    t267 = abs(t129)
    t268 = ((t263 * s31) + ((t266 * t104) * t267)) + ((t266 * t131) * t267)
    t269 = t265 * t152
    t270 = t269 + t269
    t271 = ((t268 * t158) + (t270 * t133)) + abs(s139)
    work[105] = t271 * t135
    work[106] = t263 * E_66
    t272 = ((t263 * F_102) + ((t266 * t189) * t267)) + ((t266 * t192) * t267)
    work[107] = t272
    work[108] = abs(s30)
    work[109] = abs(s31)
    work[110] = t264
    work[111] = t268
    t273 = t242 + (((2.0 * (1.0 / sqrt(pi))) * exp(-(t241 * t241))) * t241)
    work[112] = t273
    work[113] = abs(t243) + (abs(2.0 * erfc_decay(t241)) * t241)
    work[114] = abs(t247)
    t274 = ((((t264 * t248) + t249) + abs(t251)) + abs(t252)) + (t268 * t253)
    t275 = (t274 + t254) + (((0.5 * (t130 + t231)) * abs(t100)) + (t263 * abs(t256)))
    t276 = (abs(t257) + (((0.5 * t268) * t158) + (t270 * t258))) + (((0.5 * t264) * abs(t187)) + (t271 * t259))
    work[115] = ((t275 + (t276 * t135)) + abs(t261)) + t262
