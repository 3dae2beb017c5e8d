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
    if count == 3:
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
    t158 = 1.0 / M_17
    t159 = N_23 * t158
    t160 = 0.5 * M_17
    t161 = t160 * t131
    t168 = 2.0 * d_72
    s162 = s163 = s164 = 0.0
    for i1 in range(n134):
        t165 = work[491640 + i1]
        t166 = ((t142 - lgamma(1.0 + t165)) - lgamma(t133 - t165)) + (t145 * t165)
        t167 = exp(t166 + (t147 * (d_72 - t165)))
        t169 = t168 - (4.0 * t165)
        s162 += t167 * t169
        s163 += t167 * t165
        t170 = d_72 - (2.0 * t165)
        s164 += t167 * (t170 * t169)
    t171 = ((M_17 * d_72) * lam_18) * t131
    t172 = where(0.0 > (t159 * ((t161 * s162) + t171)), inf, 0.0)
    t173 = where(inf > t172, t172, inf)
    begin_root(work, 655520, 0.0, 0.0, t173)
    t181 = 0.5 * s164
    for _ in range(MAX_STEPS):
        moving182 = 0
        t174 = work[655520]
        s175 = 0.0
        for i2 in range(n134):
            t176 = work[491640 + i2]
            t177 = ((t142 - lgamma(1.0 + t176)) - lgamma(t133 - t176)) + (t145 * t176)
            t178 = exp(t177 + (t147 * (d_72 - t176)))
            t179 = t168 - (4.0 * t176)
            t180 = d_72 - (2.0 * t176)
            s175 += t178 * (t179 * (1.0 + (t174 * t180)))
        moving182 += advance_root(work, 655520, t159 * (t171 + (t161 * s175)), t181, True)
        if moving182 == 0:
            break
    t183 = found_root(work, 655520)
    t184 = where(0.0 == t173, 0.0, t183)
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
        t185 = 1.0 + (t184 * t151)
        s141 += t148 * (t185 * t185)
    work[9] = (t132 * s135) + t171
    work[10] = t132 * t149
    t186 = (t130 * t155) + s136
    work[11] = t132 * t186
    work[12] = E_66 * t100
    t187 = E_66 * E_66
    t188 = s31 * t187
    t189 = t188 * t124
    t190 = E_66 * F_102
    t191 = t190 * s30
    t192 = t191 * t124
    work[13] = ((F_102 * t100) + (t189 * t126)) - (t192 * t126)
    work[14] = s30
    work[15] = s31
    work[16] = t101
    work[17] = t130
    work[18] = t132 * s137
    work[25] = t132 * s138
    t193 = t132 * t155
    work[34] = -t193
    work[36] = t132 * s139
    work[43] = -(t132 * ((t130 * ((2.0 * t149) * t155)) - s140))
    work[44] = t193
    t194 = 1.0 / (s109 * t98)
    t195 = (s108 * t98) * t194
    work[46] = t100 - (E_66 * t195)
    t196 = (s110 * t98) * t194
    work[50] = -(E_66 * t196)
    t197 = t124 * t124
    t214 = t81 * t195
    t222 = t81 * t196
    s198 = s199 = s200 = s201 = s202 = s203 = 0.0
    for i1 in range(n68):
        t204 = work[327760 + i1]
        t205 = 1.0 / sin(t204)
        t206 = 1.0 / (t73 - (t75 * (t205 * t205)))
        t207 = (-t206) > 0.0
        t208 = work[360536 + i1] * t206
        t209 = t84 * (1.0 / (t87 - (t88 * cos(t204))))
        t210 = t100 - t209
        t211 = 1.0 / (1.0 - (t81 * t210))
        t212 = t211 * t211
        t213 = s30 * t210
        t215 = t212 * (t213 - t214)
        s198 += where(t207, -(t208 * t215), 0.0)
        t216 = 2.0 * t211
        t217 = t216 * t215
        s199 += where(t207, t208 * ((t217 * t210) - (t212 * t195)), 0.0)
        t218 = t210 * t210
        t219 = 2.0 * t210
        t220 = where(t207, -(t208 * ((t217 * t218) - (t212 * (t219 * t195)))), 0.0)
        s200 += t220
        t221 = E_66 * t210
        t223 = t212 * (t221 - t222)
        s201 += where(t207, -(t208 * t223), 0.0)
        t224 = t216 * t223
        s202 += where(t207, t208 * ((t224 * t210) - (t212 * t196)), 0.0)
        t225 = where(t207, -(t208 * ((t224 * t218) - (t212 * (t219 * t196)))), 0.0)
        s203 += t225
    t226 = t197 * ((s198 * t98) - ((s30 * t123) + (t81 * (s199 * t98))))
    t227 = s200 * t98
    t228 = ((((s31 * (2.0 * E_66)) * t124) - (t188 * t226)) * t126) + (t189 * t227)
    t229 = F_102 * s30
    t230 = ((F_102 * t195) - t228) + ((((t229 * t124) - (t191 * t226)) * t126) + (t192 * t227))
    work[55] = -t230
    t231 = t100 - ((t81 * t124) * t126)
    work[56] = t231
    t232 = t197 * ((s201 * t98) - ((E_66 * t123) + (t81 * (s202 * t98))))
    t233 = s203 * t98
    t234 = ((F_102 * t196) + (((t188 * t232) * t126) - (t189 * t233))) + ((((t190 * t124) - (t191 * t232)) * t126) + (t192 * t233))
    work[59] = -t234
    work[60] = (t187 * t124) * t126
    work[66] = s32
    work[67] = s33
    work[75] = s34
    work[76] = s35
    work[82] = -(s30 * t195)
    work[86] = t100 - (s30 * t196)
    t235 = ((((s31 * s30) * t124) - (t128 * t226)) * t126) + (t129 * t227)
    t236 = ((s31 * t195) + (((t104 * t226) * t126) - (t125 * t227))) + t235
    work[91] = -t236
    work[92] = (t103 * t124) * t126
    t237 = ((((F_102 * (2.0 * s30)) * t124) - (t104 * t232)) * t126) + (t125 * t233)
    t238 = ((s31 * t196) - t237) + ((((t127 * t124) - (t128 * t232)) * t126) + (t129 * t233))
    work[95] = -t238
    work[96] = t231
    if count != 2:
        return
    t239 = (((t160 * lam_18) * sqrt(2.0)) * t22) * t24
    work[99] = erfc(t239)
    work[100] = log_erfc(t239)
    t240 = 1.0 / lam_18
    t241 = t240 * t240
    t242 = where((-((d_72 - (2.0 * s163)) + (d_72 * lam_18))) > 0.0, 2.0 * s141, inf)
    work[101] = t241 * t242
    t243 = 0.5 * K_49
    t244 = (((0.5 * F_102) * t101) + ((0.5 * H_20) * s30)) + (t243 * s31)
    t245 = ((t244 - (t21 * s36)) - ((0.5 * E_66) * t130)) - (t243 * s31)
    t246 = ((0.5 * s136) + ((0.5 * t130) * t155)) + ((0.5 * t101) * t186)
    t247 = ((t245 + ((0.5 * (t127 - t229)) * t100)) + (t132 * t246)) + (t39 * s37)
    work[102] = t247 + ((((J_150 * M_17) * d_72) * lam_18) * t131)
