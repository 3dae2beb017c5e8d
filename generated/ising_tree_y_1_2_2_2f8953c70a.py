# Written by scripts/generate.py for 'ising tree (y - 1)**2/2'
"""Derived by symrep. Do not edit."""

from symrep.numeric.runtime import MAX_STEPS, advance_root, begin_root, cos, counting_rule, erfc, exp, found_root, inf, inside, interval_rule, lgamma, log, log1p, log_erfc, pi, sigmoid, sin, split_gaussian_rule, sqrt, tanh, where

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
    t27 = 39.0 > abs(t26)
    t28 = 39.0 > abs(t25)
    work[163880] = where(t27, t26, inf)
    work[163881] = where(t28, t25, inf)
    n29 = split_gaussian_rule(work, 32776, settings[6], 2)
    t39 = t19 * t24
    K_48 = work[3]
    t49 = 1.0 / K_48
    t55 = -(t49 * t49)
    t58 = 0.5 * (1.0 / (t21 + 1e-160))
    t59 = (t19 * ((t22 * t22) * t58)) * t24
    t60 = where(t27, t59, 0.0)
    t61 = where(t28, -t59, 0.0)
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
        t47 = t41 - (t39 * where(inside(0.0, t43, t45) > 0.0, 1.0, -1.0))
        t50 = t47 * t49
        t51 = where(t46, t43, t50)
        t52 = t51 == 0.0
        t53 = where(t52, 0.0, t49)
        s30 += t38 * t53
        t54 = t51 * t51
        s31 += t38 * t54
        s32 += t38 * where(t52, 0.0, t55)
        t56 = work[131104 + i1]
        t57 = work[98328 + i1]
        t62 = (where(t56 == 0.0, t57, 0.0) * t60) + (where(t56 == 1.0, t57, 0.0) * t61)
        s33 += t62 * t53
        t63 = 2.0 * t51
        s34 += t38 * (t63 * where(t46, 0.0, -(t50 * t49)))
        t64 = (t62 * t54) + (t38 * (t63 * where(t46, 0.0, (t58 * t40) * t49)))
        s35 += t64
        s36 += t38 * (t40 * t51)
        s37 += t38 * where(t51 > 0.0, t51, -t51)
    work[5] = s30
    work[6] = s31
    E_65 = work[1]
    begin_root(work, 196656, 0.0, 0.0, (1.0 / E_65) * (1.0 / s30))
    n67 = interval_rule(work, 327760, settings[5], 0, 0.0, pi)
    d_71 = settings[3]
    t72 = 4.0 - (4.0 * d_71)
    t73 = 2.0 - d_71
    t74 = t73 * t73
    t80 = E_65 * s30
    K_81 = settings[0]
    t82 = 2.0 * K_81
    t83 = (4.0 * sigmoid(-t82)) * sigmoid(t82)
    t84 = tanh(K_81)
    t85 = 1.0 - d_71
    t86 = 1.0 - ((t84 * t84) * t85)
    t87 = (2.0 * sqrt(-t85)) * t84
    s91 = 0.0
    for i1 in range(n67):
        t92 = work[327760 + i1]
        t93 = 1.0 / sin(t92)
        t94 = 1.0 / (t72 - (t74 * (t93 * t93)))
        t95 = (-t94) > 0.0
        t96 = work[360536 + i1] * t94
        s91 += where(t95, -t96, 0.0)
    t97 = 1.0 / s91
    for _ in range(MAX_STEPS):
        moving98 = 0
        t66 = work[196656]
        s68 = s69 = s70 = 0.0
        for i2 in range(n67):
            t75 = work[327760 + i2]
            t76 = 1.0 / sin(t75)
            t77 = 1.0 / (t72 - (t74 * (t76 * t76)))
            t78 = (-t77) > 0.0
            t79 = work[360536 + i2] * t77
            t88 = t83 * (1.0 / (t86 - (t87 * cos(t75))))
            t89 = t66 - t88
            t90 = 1.0 / (1.0 - (t80 * t89))
            s68 += where(t78, t79 * (t90 * t89), 0.0)
            s69 += where(t78, -(t79 * t90), 0.0)
            s70 += where(t78, t79 * ((t90 * t90) * t89), 0.0)
        moving98 += advance_root(work, 196656, s68 * t97, -((s69 * t97) - (t80 * (s70 * t97))), False)
        if moving98 == 0:
            break
    t99 = found_root(work, 196656)
    t100 = s30 * t99
    work[7] = t100
    F_101 = work[2]
    t102 = s30 * s30
    t103 = F_101 * t102
    s104 = s105 = s106 = s107 = s108 = s109 = 0.0
    for i1 in range(n67):
        t110 = work[327760 + i1]
        t111 = 1.0 / sin(t110)
        t112 = 1.0 / (t72 - (t74 * (t111 * t111)))
        t113 = (-t112) > 0.0
        t114 = work[360536 + i1] * t112
        t115 = t83 * (1.0 / (t86 - (t87 * cos(t110))))
        t116 = t99 - t115
        t117 = 1.0 / (1.0 - (t80 * t116))
        s104 += where(t113, -(t114 * t117), 0.0)
        t118 = t117 * t117
        s105 += where(t113, t114 * (t118 * t116), 0.0)
        t119 = t116 * t116
        s106 += where(t113, -(t114 * (t118 * t119)), 0.0)
        t120 = s30 * t116
        s107 += where(t113, t114 * ((t118 * t120) * t116), 0.0)
        s108 += where(t113, t114 * (((t118 * t80) * t116) + t117), 0.0)
        t121 = E_65 * t116
        s109 += where(t113, t114 * ((t118 * t121) * t116), 0.0)
    t122 = s105 * t97
    t123 = 1.0 / ((s104 * t97) - (t80 * t122))
    t124 = t103 * t123
    t125 = s106 * t97
    t126 = E_65 * s31
    t127 = t126 * s30
    t128 = t127 * t123
    t129 = ((s31 * t99) + (t124 * t125)) - (t128 * t125)
    work[8] = t129
    t130 = 1.0 / N_23
    t131 = M_17 * t130
    t132 = 1.0 + d_71
    n133 = counting_rule(work, 491640, t132)
    t141 = lgamma(t132)
    t143 = 0.5 * t84
    t144 = log(0.5 + t143)
    t146 = log(0.5 - t143)
    t148 = 1.0 / (1.0 + t100)
    J_149 = work[0]
    t154 = t148 * t148
    t157 = 1.0 / M_17
    t158 = N_23 * t157
    t159 = 0.5 * M_17
    t160 = t159 * t130
    t167 = 2.0 * d_71
    t170 = 1.0 + (1e-20 * d_71)
    s161 = s162 = s163 = 0.0
    for i1 in range(n133):
        t164 = work[491640 + i1]
        t165 = ((t141 - lgamma(1.0 + t164)) - lgamma(t132 - t164)) + (t144 * t164)
        t166 = exp(t165 + (t146 * (d_71 - t164)))
        t168 = t167 - (4.0 * t164)
        s161 += t166 * t168
        t169 = d_71 - (2.0 * t164)
        s162 += t166 * (t169 * (t170 - (2e-20 * t164)))
        s163 += t166 * (t169 * t168)
    t171 = ((M_17 * d_71) * lam_18) * t130
    t172 = where(0.0 > (t158 * ((t160 * s161) + t171)), inf, 0.0)
    t173 = where(inf > t172, t172, inf)
    begin_root(work, 655520, 0.0, 0.0, t173)
    t181 = 0.5 * s163
    for _ in range(MAX_STEPS):
        moving182 = 0
        t174 = work[655520]
        s175 = 0.0
        for i2 in range(n133):
            t176 = work[491640 + i2]
            t177 = ((t141 - lgamma(1.0 + t176)) - lgamma(t132 - t176)) + (t144 * t176)
            t178 = exp(t177 + (t146 * (d_71 - t176)))
            t179 = t167 - (4.0 * t176)
            t180 = d_71 - (2.0 * t176)
            s175 += t178 * (t179 * (1.0 + (t174 * t180)))
        moving182 += advance_root(work, 655520, t158 * (t171 + (t160 * s175)), t181, True)
        if moving182 == 0:
            break
    t183 = found_root(work, 655520)
    t184 = where(0.0 == t173, 0.0, t183)
    s134 = s135 = s136 = s137 = s138 = s139 = s140 = 0.0
    for i1 in range(n133):
        t142 = work[491640 + i1]
        t145 = ((t141 - lgamma(1.0 + t142)) - lgamma(t132 - t142)) + (t144 * t142)
        t147 = exp(t145 + (t146 * (d_71 - t142)))
        t150 = d_71 - (2.0 * t142)
        t151 = t100 - (J_149 * t150)
        t152 = 1.0 - (t148 * t151)
        s134 += t147 * (t152 * t150)
        s135 += t147 * (t152 * t152)
        t153 = t148 * t150
        s136 += t147 * (t153 * t150)
        t155 = (t154 * t151) - t148
        s137 += t147 * (t155 * t150)
        t156 = 2.0 * t152
        s138 += t147 * (t156 * t153)
        s139 += t147 * (t156 * t155)
        t185 = 1.0 + (t184 * t150)
        s140 += t147 * (t185 * t185)
    work[9] = (t131 * s134) + t171
    work[10] = t131 * t148
    t186 = (t129 * t154) + s135
    work[11] = t131 * t186
    work[12] = E_65 * t99
    t187 = E_65 * E_65
    t188 = s31 * t187
    t189 = t188 * t123
    t190 = E_65 * F_101
    t191 = t190 * s30
    t192 = t191 * t123
    work[13] = ((F_101 * t99) + (t189 * t125)) - (t192 * t125)
    work[14] = s30
    work[15] = s31
    work[16] = t100
    work[17] = t129
    work[18] = t131 * s136
    work[25] = t131 * s137
    t193 = t131 * t154
    work[34] = -t193
    work[36] = t131 * s138
    work[43] = -(t131 * ((t129 * ((2.0 * t148) * t154)) - s139))
    work[44] = t193
    t194 = 1.0 / (s108 * t97)
    t195 = (s107 * t97) * t194
    work[46] = t99 - (E_65 * t195)
    t196 = (s109 * t97) * t194
    work[50] = -(E_65 * t196)
    t197 = t123 * t123
    t214 = t80 * t195
    t222 = t80 * t196
    s198 = s199 = s200 = s201 = s202 = s203 = 0.0
    for i1 in range(n67):
        t204 = work[327760 + i1]
        t205 = 1.0 / sin(t204)
        t206 = 1.0 / (t72 - (t74 * (t205 * t205)))
        t207 = (-t206) > 0.0
        t208 = work[360536 + i1] * t206
        t209 = t83 * (1.0 / (t86 - (t87 * cos(t204))))
        t210 = t99 - t209
        t211 = 1.0 / (1.0 - (t80 * t210))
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
        t221 = E_65 * t210
        t223 = t212 * (t221 - t222)
        s201 += where(t207, -(t208 * t223), 0.0)
        t224 = t216 * t223
        s202 += where(t207, t208 * ((t224 * t210) - (t212 * t196)), 0.0)
        t225 = where(t207, -(t208 * ((t224 * t218) - (t212 * (t219 * t196)))), 0.0)
        s203 += t225
    t226 = t197 * ((s198 * t97) - ((s30 * t122) + (t80 * (s199 * t97))))
    t227 = s200 * t97
    t228 = ((((s31 * (2.0 * E_65)) * t123) - (t188 * t226)) * t125) + (t189 * t227)
    t229 = F_101 * s30
    t230 = ((F_101 * t195) - t228) + ((((t229 * t123) - (t191 * t226)) * t125) + (t192 * t227))
    work[55] = -t230
    t231 = t99 - ((t80 * t123) * t125)
    work[56] = t231
    t232 = t197 * ((s201 * t97) - ((E_65 * t122) + (t80 * (s202 * t97))))
    t233 = s203 * t97
    t234 = ((F_101 * t196) + (((t188 * t232) * t125) - (t189 * t233))) + ((((t190 * t123) - (t191 * t232)) * t125) + (t192 * t233))
    work[59] = -t234
    work[60] = (t187 * t123) * t125
    work[66] = s32
    work[67] = s33
    work[75] = s34
    work[76] = s35
    work[82] = -(s30 * t195)
    work[86] = t99 - (s30 * t196)
    t235 = ((((s31 * s30) * t123) - (t127 * t226)) * t125) + (t128 * t227)
    t236 = ((s31 * t195) + (((t103 * t226) * t125) - (t124 * t227))) + t235
    work[91] = -t236
    work[92] = (t102 * t123) * t125
    t237 = ((((F_101 * (2.0 * s30)) * t123) - (t103 * t232)) * t125) + (t124 * t233)
    t238 = ((s31 * t196) - t237) + ((((t126 * t123) - (t127 * t232)) * t125) + (t128 * t233))
    work[95] = -t238
    work[96] = t231
    if count != 2:
        return
    t239 = (((t159 * lam_18) * sqrt(2.0)) * t22) * t24
    work[99] = erfc(t239)
    work[100] = log_erfc(t239)
    t240 = 1.0 / lam_18
    t241 = t240 * t240
    t242 = t241 * where((-((d_71 * lam_18) + s162)) > 0.0, 2.0 * s140, inf)
    work[101] = t242
    t243 = 0.5 * K_48
    t244 = (((0.5 * F_101) * t100) + ((0.5 * H_20) * s30)) + (t243 * s31)
    t245 = ((t244 - (t21 * s36)) - ((0.5 * E_65) * t129)) - (t243 * s31)
    t246 = ((0.5 * s135) + ((0.5 * t129) * t154)) + ((0.5 * t100) * t186)
    t247 = ((t245 + ((0.5 * (t126 - t229)) * t99)) + (t131 * t246)) + (t39 * s37)
    work[102] = t247 + ((((J_149 * M_17) * d_71) * lam_18) * t130)
