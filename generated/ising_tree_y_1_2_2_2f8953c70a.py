# Written by scripts/generate.py for 'ising tree (y - 1)**2/2'
"""Derived by symrep. Do not edit."""

from symrep.numeric.runtime import FARTHEST_KINK, MAX_STEPS, advance_root, begin_root, cos, counting_rule, erfc, exp, found_root, inf, inside, interval_rule, lgamma, log, log1p, log_erfc, nan, pi, sigmoid, sin, split_gaussian_rule, sqrt, tanh, where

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
    t142 = lgamma(t133)
    t144 = 0.5 * t85
    t145 = log(0.5 + t144)
    t147 = log(0.5 - t144)
    t149 = 1.0 / (1.0 + t101)
    J_150 = work[0]
    t155 = t149 * t149
    t164 = 2.0 * d_72
    s158 = s159 = s160 = 0.0
    for i1 in range(n134):
        t161 = work[491640 + i1]
        t162 = ((t142 - lgamma(1.0 + t161)) - lgamma(t133 - t161)) + (t145 * t161)
        t163 = exp(t162 + (t147 * (d_72 - t161)))
        t165 = t164 - (4.0 * t161)
        s158 += t163 * t165
        s159 += t163 * t161
        t166 = d_72 - (2.0 * t161)
        s160 += t163 * (t166 * t165)
    t167 = d_72 * lam_18
    t168 = where(0.0 > ((0.5 * s158) + t167), inf, 0.0)
    t169 = where(inf > t168, t168, inf)
    begin_root(work, 655520, 0.0, 0.0, t169)
    t177 = 0.5 * s160
    for _ in range(MAX_STEPS):
        moving178 = 0
        t170 = work[655520]
        s171 = 0.0
        for i2 in range(n134):
            t172 = work[491640 + i2]
            t173 = ((t142 - lgamma(1.0 + t172)) - lgamma(t133 - t172)) + (t145 * t172)
            t174 = exp(t173 + (t147 * (d_72 - t172)))
            t175 = t164 - (4.0 * t172)
            t176 = d_72 - (2.0 * t172)
            s171 += t174 * (t175 * (1.0 + (t170 * t176)))
        moving178 += advance_root(work, 655520, t167 + (0.5 * s171), t177, True)
        if moving178 == 0:
            break
    t179 = found_root(work, 655520)
    t180 = where(0.0 == t169, 0.0, t179)
    s135 = s136 = s137 = s138 = s139 = s140 = s141 = 0.0
    for i1 in range(n134):
        t143 = work[491640 + i1]
        t146 = ((t142 - lgamma(1.0 + t143)) - lgamma(t133 - t143)) + (t145 * t143)
        t148 = exp(t146 + (t147 * (d_72 - t143)))
        t151 = d_72 - (2.0 * t143)
        t152 = t101 - (J_150 * t151)
        t153 = 1.0 - (t149 * t152)
        s135 += t148 * (t153 * t151)
        s136 += t148 * (t153 * t153)
        t154 = t149 * t151
        s137 += t148 * (t154 * t151)
        t156 = (t155 * t152) - t149
        s138 += t148 * (t156 * t151)
        t157 = 2.0 * t153
        s139 += t148 * (t157 * t154)
        s140 += t148 * (t157 * t156)
        t181 = 1.0 + (t180 * t151)
        s141 += t148 * (t181 * t181)
    work[9] = (t132 * s135) + (((M_17 * d_72) * lam_18) * t131)
    work[10] = t132 * t149
    t182 = (t130 * t155) + s136
    work[11] = t132 * t182
    work[12] = E_66 * t100
    t183 = E_66 * E_66
    t184 = s31 * t183
    t185 = t184 * t124
    t186 = E_66 * F_102
    t187 = t186 * s30
    t188 = t187 * t124
    work[13] = ((F_102 * t100) + (t185 * t126)) - (t188 * t126)
    work[14] = s30
    work[15] = s31
    work[16] = t101
    work[17] = t130
    work[18] = t132 * s137
    work[25] = t132 * s138
    t189 = t132 * t155
    work[34] = -t189
    work[36] = t132 * s139
    work[43] = -(t132 * ((t130 * ((2.0 * t149) * t155)) - s140))
    work[44] = t189
    t190 = 1.0 / (s109 * t98)
    t191 = (s108 * t98) * t190
    work[46] = t100 - (E_66 * t191)
    t192 = (s110 * t98) * t190
    work[50] = -(E_66 * t192)
    t193 = t124 * t124
    t210 = t81 * t191
    t218 = t81 * t192
    s194 = s195 = s196 = s197 = s198 = s199 = 0.0
    for i1 in range(n68):
        t200 = work[327760 + i1]
        t201 = 1.0 / sin(t200)
        t202 = 1.0 / (t73 - (t75 * (t201 * t201)))
        t203 = (-t202) > 0.0
        t204 = work[360536 + i1] * t202
        t205 = t84 * (1.0 / (t87 - (t88 * cos(t200))))
        t206 = t100 - t205
        t207 = 1.0 / (1.0 - (t81 * t206))
        t208 = t207 * t207
        t209 = s30 * t206
        t211 = t208 * (t209 - t210)
        s194 += where(t203, -(t204 * t211), 0.0)
        t212 = 2.0 * t207
        t213 = t212 * t211
        s195 += where(t203, t204 * ((t213 * t206) - (t208 * t191)), 0.0)
        t214 = t206 * t206
        t215 = 2.0 * t206
        t216 = where(t203, -(t204 * ((t213 * t214) - (t208 * (t215 * t191)))), 0.0)
        s196 += t216
        t217 = E_66 * t206
        t219 = t208 * (t217 - t218)
        s197 += where(t203, -(t204 * t219), 0.0)
        t220 = t212 * t219
        s198 += where(t203, t204 * ((t220 * t206) - (t208 * t192)), 0.0)
        t221 = where(t203, -(t204 * ((t220 * t214) - (t208 * (t215 * t192)))), 0.0)
        s199 += t221
    t222 = t193 * ((s194 * t98) - ((s30 * t123) + (t81 * (s195 * t98))))
    t223 = s196 * t98
    t224 = ((((s31 * (2.0 * E_66)) * t124) - (t184 * t222)) * t126) + (t185 * t223)
    t225 = F_102 * s30
    t226 = ((F_102 * t191) - t224) + ((((t225 * t124) - (t187 * t222)) * t126) + (t188 * t223))
    work[55] = -t226
    t227 = t100 - ((t81 * t124) * t126)
    work[56] = t227
    t228 = t193 * ((s197 * t98) - ((E_66 * t123) + (t81 * (s198 * t98))))
    t229 = s199 * t98
    t230 = ((F_102 * t192) + (((t184 * t228) * t126) - (t185 * t229))) + ((((t186 * t124) - (t187 * t228)) * t126) + (t188 * t229))
    work[59] = -t230
    work[60] = (t183 * t124) * t126
    work[66] = s32
    work[67] = s33
    work[75] = s34
    work[76] = s35
    work[82] = -(s30 * t191)
    work[86] = t100 - (s30 * t192)
    t231 = ((((s31 * s30) * t124) - (t128 * t222)) * t126) + (t129 * t223)
    t232 = ((s31 * t191) + (((t104 * t222) * t126) - (t125 * t223))) + t231
    work[91] = -t232
    work[92] = (t103 * t124) * t126
    t233 = ((((F_102 * (2.0 * s30)) * t124) - (t104 * t228)) * t126) + (t125 * t229)
    t234 = ((s31 * t192) - t233) + ((((t127 * t124) - (t128 * t228)) * t126) + (t129 * t229))
    work[95] = -t234
    work[96] = t227
    t235 = ((((0.5 * M_17) * lam_18) * sqrt(2.0)) * t22) * t24
    work[99] = erfc(t235)
    work[100] = log_erfc(t235)
    t236 = 1.0 / lam_18
    t237 = t236 * t236
    t238 = where((-((d_72 - (2.0 * s159)) + t167)) > 0.0, 2.0 * s141, inf)
    work[101] = t237 * t238
    t239 = 0.5 * K_49
    t240 = (((0.5 * F_102) * t101) + ((0.5 * H_20) * s30)) + (t239 * s31)
    t241 = ((t240 - (t21 * s36)) - ((0.5 * E_66) * t130)) - (t239 * s31)
    t242 = ((0.5 * s136) + ((0.5 * t130) * t155)) + ((0.5 * t101) * t182)
    t243 = ((t241 + ((0.5 * (t127 - t225)) * t100)) + (t132 * t242)) + (t39 * s37)
    work[102] = t243 + ((((J_150 * M_17) * d_72) * lam_18) * t131)
