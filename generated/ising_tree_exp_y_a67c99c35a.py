# Written by scripts/generate.py for 'ising tree exp(-y)'
"""Derived by symrep. Do not edit."""

from symrep.numeric.runtime import FARTHEST_KINK, MAX_STEPS, advance_root, begin_root, cos, counting_rule, erfc, exp, found_root, gaussian_rule, inf, inside, interval_rule, lgamma, log, log1p, log_erfc, nan, pi, sigmoid, sin, split_gaussian_rule, sqrt, tanh, where, wright_omega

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
        t53 = t52 * t50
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
    s105 = s106 = s107 = s108 = s109 = s110 = 0.0
    for i1 in range(n68):
        t111 = work[327760 + i1]
        t112 = 1.0 / sin(t111)
        t113 = 1.0 / (t73 - (t75 * (t112 * t112)))
        t114 = (-t113) > 0.0
        t115 = work[360536 + i1] * t113
        t116 = t84 * (1.0 / (t87 - (t88 * cos(t111))))
        t117 = t100 - t116
        t118 = 1.0 / (1.0 - (t81 * t117))
        s105 += where(t114, -(t115 * t118), 0.0)
        t119 = t118 * t118
        s106 += where(t114, t115 * (t119 * t117), 0.0)
        t120 = t117 * t117
        s107 += where(t114, -(t115 * (t119 * t120)), 0.0)
        t121 = s30 * t117
        s108 += where(t114, t115 * ((t119 * t121) * t117), 0.0)
        s109 += where(t114, t115 * (((t119 * t81) * t117) + t118), 0.0)
        t122 = E_66 * t117
        s110 += where(t114, t115 * ((t119 * t122) * t117), 0.0)
    t123 = s106 * t98
    t124 = 1.0 / ((s105 * t98) - (t81 * t123))
    t125 = t104 * t124
    t126 = s107 * t98
    t127 = E_66 * s31
    t128 = t127 * s30
    t129 = t128 * t124
    t130 = ((s31 * t100) + (t125 * t126)) - (t129 * t126)
    work[8] = t130
    t131 = 1.0 / N_23
    t132 = M_17 * t131
    t133 = 1.0 + d_72
    n134 = counting_rule(work, 491640, t133)
    t148 = lgamma(t133)
    t150 = 0.5 * t85
    t151 = log(0.5 + t150)
    t153 = log(0.5 - t150)
    n156 = gaussian_rule(work, 655520, settings[6])
    t170 = log(t101)
    t171 = sqrt(t130)
    J_174 = work[0]
    t185 = 0.5 * (1.0 / (t171 + 1e-160))
    s135 = s136 = s137 = s138 = s139 = s140 = s141 = s142 = s143 = s144 = s145 = s146 = s147 = 0.0
    for i1 in range(n134):
        t149 = work[491640 + i1]
        t152 = ((t148 - lgamma(1.0 + t149)) - lgamma(t133 - t149)) + (t151 * t149)
        t154 = exp(t152 + (t153 * (d_72 - t149)))
        t155 = d_72 - (2.0 * t149)
        t175 = J_174 * t155
        s157 = s158 = s159 = s160 = s161 = s162 = s163 = s164 = s165 = s166 = s167 = s168 = 0.0
        for i2 in range(n156):
            t169 = work[688296 + i2]
            t172 = work[655520 + i2]
            t173 = t171 * t172
            t176 = wright_omega((t170 - t173) + t175)
            t177 = where((-(1.0 - t176)) > 0.0, t170 - log(t176), (t173 - t175) + t176)
            t178 = exp(-t177)
            s157 += t169 * t178
            t179 = 1.0 / (1.0 + (t101 * t178))
            s158 += t169 * (t179 * t178)
            t180 = exp(-(2.0 * t177))
            s159 += t169 * t180
            t181 = t155 * t179
            t182 = t178 * t181
            s160 += t169 * t182
            t183 = t178 * t179
            t184 = t178 * t183
            s161 += t169 * t184
            t186 = (t185 * t172) * t179
            t187 = t178 * t186
            s162 += t169 * t187
            t188 = t179 * t179
            s163 += t169 * (((t188 * (t101 * t182)) * t178) - (t179 * t182))
            t189 = t169 * (((t188 * (t178 - (t101 * t184))) * t178) + (t179 * t184))
            s164 += t189
            s165 += t169 * (((t188 * (t101 * t187)) * t178) - (t179 * t187))
            s166 += t169 * (t180 * (2.0 * t181))
            s167 += t169 * (t180 * (2.0 * t183))
            s168 += t169 * (t180 * (2.0 * t186))
        s135 += t154 * (t155 * s157)
        s136 += t154 * s158
        s137 += t154 * s159
        s138 += t154 * (t155 * s160)
        s139 += t154 * (t155 * s161)
        s140 += t154 * (t155 * s162)
        s141 += t154 * s163
        s142 += t154 * s164
        s143 += t154 * s165
        s144 += t154 * s166
        s145 += t154 * s167
        s146 += t154 * s168
        s147 += t154 * s157
    work[9] = (t132 * s135) + (((M_17 * d_72) * lam_18) * t131)
    work[10] = t132 * s136
    work[11] = t132 * s137
    work[12] = E_66 * t100
    t190 = E_66 * E_66
    t191 = s31 * t190
    t192 = t191 * t124
    t193 = E_66 * F_102
    t194 = t193 * s30
    t195 = t194 * t124
    work[13] = ((F_102 * t100) + (t192 * t126)) - (t195 * t126)
    work[14] = s30
    work[15] = s31
    work[16] = t101
    work[17] = t130
    work[18] = t132 * s138
    work[25] = -(t132 * s139)
    work[26] = -(t132 * s140)
    work[27] = -(t132 * s141)
    work[34] = -(t132 * s142)
    work[35] = t132 * s143
    work[36] = t132 * s144
    work[43] = -(t132 * s145)
    work[44] = -(t132 * s146)
    t196 = 1.0 / (s109 * t98)
    t197 = (s108 * t98) * t196
    work[46] = t100 - (E_66 * t197)
    t198 = (s110 * t98) * t196
    work[50] = -(E_66 * t198)
    t199 = t124 * t124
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
    t228 = t199 * ((s200 * t98) - ((s30 * t123) + (t81 * (s201 * t98))))
    t229 = s202 * t98
    t230 = ((((s31 * (2.0 * E_66)) * t124) - (t191 * t228)) * t126) + (t192 * t229)
    t231 = F_102 * s30
    t232 = ((F_102 * t197) - t230) + ((((t231 * t124) - (t194 * t228)) * t126) + (t195 * t229))
    work[55] = -t232
    t233 = t100 - ((t81 * t124) * t126)
    work[56] = t233
    t234 = t199 * ((s203 * t98) - ((E_66 * t123) + (t81 * (s204 * t98))))
    t235 = s205 * t98
    t236 = ((F_102 * t198) + (((t191 * t234) * t126) - (t192 * t235))) + ((((t193 * t124) - (t194 * t234)) * t126) + (t195 * t235))
    work[59] = -t236
    work[60] = (t190 * t124) * t126
    work[66] = s32
    work[67] = s33
    work[75] = s34
    work[76] = s35
    work[82] = -(s30 * t197)
    work[86] = t100 - (s30 * t198)
    t237 = ((((s31 * s30) * t124) - (t128 * t228)) * t126) + (t129 * t229)
    t238 = ((s31 * t197) + (((t104 * t228) * t126) - (t125 * t229))) + t237
    work[91] = -t238
    work[92] = (t103 * t124) * t126
    t239 = ((((F_102 * (2.0 * s30)) * t124) - (t104 * t234)) * t126) + (t125 * t235)
    t240 = ((s31 * t198) - t239) + ((((t127 * t124) - (t128 * t234)) * t126) + (t129 * t235))
    work[95] = -t240
    work[96] = t233
    t241 = ((((0.5 * M_17) * lam_18) * sqrt(2.0)) * t22) * t24
    work[99] = erfc(t241)
    work[100] = log_erfc(t241)
    t242 = 1.0 / lam_18
    t243 = t242 * t242
    s244 = s245 = 0.0
    for i1 in range(n134):
        t246 = work[491640 + i1]
        t247 = ((t148 - lgamma(1.0 + t246)) - lgamma(t133 - t246)) + (t151 * t246)
        t248 = exp(t247 + (t153 * (d_72 - t246)))
        s244 += t248 * t246
        t249 = d_72 - (2.0 * t246)
        s245 += t248 * t249
    t250 = d_72 * lam_18
    t255 = where(0.0 > (t250 + s245), inf, 0.0)
    t256 = where(inf > t255, t255, inf)
    begin_root(work, 819400, 0.0, 0.0, t256)
    for _ in range(MAX_STEPS):
        moving265 = 0
        t257 = work[819400]
        s258 = s259 = 0.0
        for i2 in range(n134):
            t260 = work[491640 + i2]
            t261 = ((t148 - lgamma(1.0 + t260)) - lgamma(t133 - t260)) + (t151 * t260)
            t262 = exp(t261 + (t153 * (d_72 - t260)))
            t263 = d_72 - (2.0 * t260)
            t264 = exp(t257 * t263)
            s258 += t262 * (t263 * t264)
            s259 += t262 * ((t263 * t263) * t264)
        moving265 += advance_root(work, 819400, t250 + s258, s259, True)
        if moving265 == 0:
            break
    t266 = found_root(work, 819400)
    t267 = 2.0 * where(0.0 == t256, 0.0, t266)
    s251 = 0.0
    for i1 in range(n134):
        t252 = work[491640 + i1]
        t253 = ((t148 - lgamma(1.0 + t252)) - lgamma(t133 - t252)) + (t151 * t252)
        t254 = exp(t253 + (t153 * (d_72 - t252)))
        t268 = d_72 - (2.0 * t252)
        s251 += t254 * exp(t267 * t268)
    t269 = where((-((d_72 - (2.0 * s244)) + t250)) > 0.0, 2.0 * s251, inf)
    work[101] = t243 * t269
    t270 = 0.5 * K_49
    t271 = (((0.5 * F_102) * t101) + ((0.5 * H_20) * s30)) + (t270 * s31)
    t272 = ((t271 - (t21 * s36)) - ((0.5 * E_66) * t130)) - (t270 * s31)
    t273 = (t272 + ((0.5 * (t127 - t231)) * t100)) + (t132 * (((0.5 * t101) * s137) + s147))
    t274 = (t273 + (t39 * s37)) + ((((J_174 * M_17) * d_72) * lam_18) * t131)
    work[102] = t274
