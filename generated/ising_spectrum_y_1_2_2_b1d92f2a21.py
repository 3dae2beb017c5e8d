# Written by scripts/generate.py for 'ising spectrum (y - 1)**2/2'
"""Derived by symrep. Do not edit."""

from symrep.numeric.runtime import FARTHEST_KINK, MAX_STEPS, advance_root, begin_root, confined, counting_rule, erfc, erfc_decay, exp, found_root, inf, inside, lgamma, log, log1p, log_erfc, nan, pi, split_gaussian_rule, sqrt, tanh, where

SPEC = {'parameters': {'K0': 'positive',
                'M': 'positive',
                'N': 'positive',
                'd': 'positive',
                'lam': 'positive'},
 'axes': ['z'],
 'tables': ['spectrum'],
 'rows': 19,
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
        t2 = tanh(settings[0])
        work[0] = (0.5 * (1.0 / d_1)) * t2
        M_3 = settings[1]
        N_4 = settings[2]
        t5 = 1.0 / N_4
        t6 = M_3 * t5
        work[1] = t6
        t7 = 1.0 / M_3
        t8 = t7 * t7
        t9 = N_4 * N_4
        lam_10 = settings[4]
        t11 = 1.0 / lam_10
        t12 = t11 * t11
        t13 = log1p((3.0 * N_4) * t7)
        t14 = (t8 * t9) + ((((4.0 * (t8 * t8)) * t9) * (t12 * t12)) * (t13 * t13))
        t15 = 1.0 / sqrt(t14)
        work[2] = t15
        work[3] = t6
        work[4] = t15
        return
    if count == 2:
        work[32775] = 0.0
        return
    M_16 = settings[1]
    lam_17 = settings[4]
    t18 = M_16 * lam_17
    H_19 = work[4]
    t20 = sqrt(H_19)
    t21 = 1.0 / t20
    N_22 = settings[2]
    t23 = 1.0 / sqrt(N_22)
    t24 = (t18 * t21) * t23
    t25 = -t24
    t26 = FARTHEST_KINK > abs(t25)
    t27 = FARTHEST_KINK > abs(t24)
    work[163880] = where(t26, t25, inf)
    work[163881] = where(t27, t24, inf)
    n28 = split_gaussian_rule(work, 32776, settings[5], 2, 0.0)
    t38 = t18 * t23
    t46 = where((((2.0 * M_16) * lam_17) * t23) > 0.0, 0.0, inf)
    K_48 = work[3]
    t49 = 1.0 / K_48
    t55 = -(t49 * t49)
    t58 = 0.5 * (1.0 / (t20 + 1e-160))
    t59 = (t18 * ((t21 * t21) * t58)) * t23
    t60 = where(t26, t59, 0.0)
    t61 = where(t27, -t59, 0.0)
    s29 = s30 = s31 = s32 = s33 = s34 = s35 = s36 = 0.0
    for i1 in range(n28):
        t37 = work[65552 + i1]
        t39 = work[32776 + i1]
        t40 = t20 * t39
        t41 = where((-(t38 + t40)) > 0.0, -inf, 0.0)
        t42 = where(t41 > (-inf), t41, -inf)
        t43 = where(0.0 > (t38 - t40), inf, 0.0)
        t44 = where(inf > t43, t43, inf)
        t45 = t42 == t44
        t47 = where(t45, t42, nan) == t46
        t50 = where(t47, 0.0, t49)
        s29 += t37 * t50
        t51 = t40 - (t38 * where(inside(0.0, t42, t44) > 0.0, 1.0, -1.0))
        t52 = confined(t51 * t49, t42, t44)
        t53 = where(t45, t42, t52)
        t54 = t53 * t53
        s30 += t37 * t54
        s31 += t37 * where(t47, 0.0, t55)
        t56 = work[131104 + i1]
        t57 = work[98328 + i1]
        t62 = (where(t56 == 0.0, t57, 0.0) * t60) + (where(t56 == 1.0, t57, 0.0) * t61)
        s32 += t62 * t50
        t63 = 2.0 * t53
        s33 += t37 * (t63 * where(t45, 0.0, -(t52 * t49)))
        t64 = (t62 * t54) + (t37 * (t63 * where(t45, 0.0, (t58 * t39) * t49)))
        s34 += t64
        s35 += t37 * (t39 * t53)
        s36 += t37 * where(t53 > 0.0, t53, -t53)
    work[5] = s29
    work[6] = s30
    E_65 = work[1]
    begin_root(work, 196656, 0.0, 0.0, (1.0 / E_65) * (1.0 / s29))
    n67 = int(settings[7])
    t72 = E_65 * s29
    for _ in range(MAX_STEPS):
        moving76 = 0
        t66 = work[196656]
        s68 = s69 = s70 = 0.0
        for i2 in range(n67):
            t71 = settings[int(settings[6]) + n67 + i2]
            t73 = settings[int(settings[6]) + i2]
            t74 = t73 - t66
            t75 = 1.0 / (1.0 + (t72 * t74))
            s68 += t71 * (t75 * t74)
            s69 += t71 * t75
            s70 += t71 * ((t75 * t75) * t74)
        moving76 += advance_root(work, 196656, s68, -(s69 - (t72 * s70)), False)
        if moving76 == 0:
            break
    t77 = found_root(work, 196656)
    t78 = s29 * t77
    work[7] = t78
    F_79 = work[2]
    t80 = s29 * s29
    t81 = F_79 * t80
    s82 = s83 = s84 = s85 = s86 = s87 = s88 = 0.0
    for i1 in range(n67):
        t89 = settings[int(settings[6]) + n67 + i1]
        t90 = settings[int(settings[6]) + i1]
        t91 = t77 - t90
        t92 = 1.0 / (1.0 - (t72 * t91))
        s82 += t89 * t92
        t93 = t92 * t92
        s83 += t89 * (t93 * t91)
        t94 = t91 * t91
        s84 += t89 * (t93 * t94)
        t95 = s29 * t91
        s85 += t89 * ((t93 * t95) * t91)
        s86 += t89 * (((t93 * t72) * t91) + t92)
        t96 = E_65 * t91
        s87 += t89 * ((t93 * t96) * t91)
        s88 += t89 * (t92 * t91)
    t97 = t72 * s83
    t98 = 1.0 / (s82 + t97)
    t99 = t81 * t98
    t100 = E_65 * s30
    t101 = t100 * s29
    t102 = t101 * t98
    t103 = ((s30 * t77) + (t99 * s84)) - (t102 * s84)
    work[8] = t103
    t104 = 1.0 / N_22
    t105 = M_16 * t104
    d_106 = settings[3]
    t107 = 1.0 + d_106
    n108 = counting_rule(work, 327760, t107)
    t116 = lgamma(t107)
    t118 = tanh(settings[0])
    t119 = 0.5 * t118
    t120 = log(0.5 + t119)
    t122 = log(0.5 - t119)
    t124 = 1.0 / (1.0 + t78)
    J_125 = work[0]
    t130 = t124 * t124
    t139 = 2.0 * d_106
    s133 = s134 = s135 = 0.0
    for i1 in range(n108):
        t136 = work[327760 + i1]
        t137 = ((t116 - lgamma(1.0 + t136)) - lgamma(t107 - t136)) + (t120 * t136)
        t138 = exp(t137 + (t122 * (d_106 - t136)))
        t140 = t139 - (4.0 * t136)
        s133 += t138 * t140
        s134 += t138 * t136
        t141 = d_106 - (2.0 * t136)
        s135 += t138 * (t141 * t140)
    t142 = d_106 * lam_17
    t143 = where(0.0 > ((0.5 * s133) + t142), inf, 0.0)
    t144 = where(inf > t143, t143, inf)
    begin_root(work, 491640, 0.0, 0.0, t144)
    t152 = 0.5 * s135
    for _ in range(MAX_STEPS):
        moving153 = 0
        t145 = work[491640]
        s146 = 0.0
        for i2 in range(n108):
            t147 = work[327760 + i2]
            t148 = ((t116 - lgamma(1.0 + t147)) - lgamma(t107 - t147)) + (t120 * t147)
            t149 = exp(t148 + (t122 * (d_106 - t147)))
            t150 = t139 - (4.0 * t147)
            t151 = d_106 - (2.0 * t147)
            s146 += t149 * (t150 * (1.0 + (t145 * t151)))
        moving153 += advance_root(work, 491640, t142 + (0.5 * s146), t152, True)
        if moving153 == 0:
            break
    t154 = found_root(work, 491640)
    t155 = where(0.0 == t144, 0.0, t154)
    s109 = s110 = s111 = s112 = s113 = s114 = s115 = 0.0
    for i1 in range(n108):
        t117 = work[327760 + i1]
        t121 = ((t116 - lgamma(1.0 + t117)) - lgamma(t107 - t117)) + (t120 * t117)
        t123 = exp(t121 + (t122 * (d_106 - t117)))
        t126 = d_106 - (2.0 * t117)
        t127 = t78 - (J_125 * t126)
        t128 = 1.0 - (t124 * t127)
        s109 += t123 * (t128 * t126)
        s110 += t123 * (t128 * t128)
        t129 = t124 * t126
        s111 += t123 * (t129 * t126)
        t131 = (t130 * t127) - t124
        s112 += t123 * (t131 * t126)
        t132 = 2.0 * t128
        s113 += t123 * (t132 * t129)
        s114 += t123 * (t132 * t131)
        t156 = 1.0 + (t155 * t126)
        s115 += t123 * (t156 * t156)
    t157 = t105 * s109
    t158 = ((M_16 * d_106) * lam_17) * t104
    work[9] = t157 + t158
    work[10] = t105 * t124
    t159 = (t103 * t130) + s110
    work[11] = t105 * t159
    work[12] = E_65 * t77
    t160 = E_65 * E_65
    t161 = s30 * t160
    t162 = t161 * t98
    t163 = E_65 * F_79
    t164 = t163 * s29
    t165 = t164 * t98
    work[13] = ((F_79 * t77) + (t162 * s84)) - (t165 * s84)
    work[14] = s29
    work[15] = s30
    work[16] = t78
    work[17] = t103
    work[18] = t105 * s111
    work[25] = t105 * s112
    t166 = t105 * t130
    work[34] = -t166
    work[36] = t105 * s113
    work[43] = -(t105 * ((t103 * ((2.0 * t124) * t130)) - s114))
    work[44] = t166
    t167 = 1.0 / s86
    t168 = s85 * t167
    work[46] = t77 - (E_65 * t168)
    t169 = s87 * t167
    work[50] = -(E_65 * t169)
    t170 = t98 * t98
    t183 = t72 * t168
    t190 = t72 * t169
    s171 = s172 = s173 = s174 = s175 = s176 = 0.0
    for i1 in range(n67):
        t177 = settings[int(settings[6]) + n67 + i1]
        t178 = settings[int(settings[6]) + i1]
        t179 = t77 - t178
        t180 = 1.0 / (1.0 - (t72 * t179))
        t181 = t180 * t180
        t182 = s29 * t179
        t184 = t181 * (t182 - t183)
        s171 += t177 * t184
        t185 = 2.0 * t180
        t186 = t185 * t184
        s172 += t177 * ((t186 * t179) - (t181 * t168))
        t187 = t179 * t179
        t188 = 2.0 * t179
        s173 += t177 * ((t186 * t187) - (t181 * (t188 * t168)))
        t189 = E_65 * t179
        t191 = t181 * (t189 - t190)
        s174 += t177 * t191
        t192 = t185 * t191
        s175 += t177 * ((t192 * t179) - (t181 * t169))
        s176 += t177 * ((t192 * t187) - (t181 * (t188 * t169)))
    t193 = t170 * (s171 + ((s29 * s83) + (t72 * s172)))
    t194 = ((((s30 * (2.0 * E_65)) * t98) - (t161 * t193)) * s84) + (t162 * s173)
    t195 = F_79 * s29
    t196 = ((F_79 * t168) - t194) + ((((t195 * t98) - (t164 * t193)) * s84) + (t165 * s173))
    work[55] = -t196
    t197 = t77 - ((t72 * t98) * s84)
    work[56] = t197
    t198 = t170 * (s174 + ((E_65 * s83) + (t72 * s175)))
    t199 = ((F_79 * t169) + (((t161 * t198) * s84) - (t162 * s176))) + ((((t163 * t98) - (t164 * t198)) * s84) + (t165 * s176))
    work[59] = -t199
    work[60] = (t160 * t98) * s84
    work[66] = s31
    work[67] = s32
    work[75] = s33
    work[76] = s34
    work[82] = -(s29 * t168)
    work[86] = t77 - (s29 * t169)
    t200 = ((((s30 * s29) * t98) - (t101 * t193)) * s84) + (t102 * s173)
    t201 = ((s30 * t168) + (((t81 * t193) * s84) - (t99 * s173))) + t200
    work[91] = -t201
    work[92] = (t80 * t98) * s84
    t202 = ((((F_79 * (2.0 * s29)) * t98) - (t81 * t198)) * s84) + (t99 * s176)
    t203 = ((s30 * t169) - t202) + ((((t100 * t98) - (t101 * t198)) * s84) + (t102 * s176))
    work[95] = -t203
    work[96] = t197
    t204 = ((((0.5 * M_16) * lam_17) * sqrt(2.0)) * t21) * t23
    t205 = erfc(t204)
    work[99] = t205
    t206 = log_erfc(t204)
    work[100] = t206
    t207 = 1.0 / lam_17
    t208 = t207 * t207
    t209 = where((-((d_106 - (2.0 * s134)) + t142)) > 0.0, 2.0 * s115, inf)
    t210 = t208 * t209
    work[101] = t210
    t211 = 0.5 * F_79
    t212 = (0.5 * H_19) * s29
    t213 = 0.5 * K_48
    t214 = t213 * s30
    t215 = t20 * s35
    t216 = 0.5 * E_65
    t217 = t213 * s30
    t218 = (((((t211 * t78) + t212) + t214) - t215) - (t216 * t103)) - t217
    t219 = 0.5 * (t100 - t195)
    t220 = 0.5 * s110
    t221 = 0.5 * t103
    t222 = 0.5 * t78
    t223 = (t218 + (t219 * t77)) + (t105 * ((t220 + (t221 * t130)) + (t222 * t159)))
    t224 = t38 * s36
    t225 = (((J_125 * M_16) * d_106) * lam_17) * t104
    work[102] = (t223 + t224) + t225
    work[103] = abs(t157) + t158
    t226 = abs(s88) * (1.0 / abs(s86))
    t227 = t226 * s29
    t228 = t130 * (1.0 + t227)
    work[104] = t228 * t105
    t229 = t170 * (abs(s82) + abs(t97))
    t230 = abs(s84)
    t231 = ((t226 * s30) + ((t229 * t81) * t230)) + ((t229 * t101) * t230)
    t232 = t228 * t124
    t233 = t232 + t232
    t234 = ((t231 * t130) + (t233 * t103)) + abs(s110)
    work[105] = t234 * t105
    work[106] = t226 * E_65
    t235 = ((t226 * F_79) + ((t229 * t161) * t230)) + ((t229 * t164) * t230)
    work[107] = t235
    work[108] = abs(s29)
    work[109] = abs(s30)
    work[110] = t227
    work[111] = t231
    t236 = t205 + (((2.0 * (1.0 / sqrt(pi))) * exp(-(t204 * t204))) * t204)
    work[112] = t236
    work[113] = abs(t206) + (abs(2.0 * erfc_decay(t204)) * t204)
    work[114] = abs(t210)
    t237 = ((((t227 * t211) + t212) + abs(t214)) + abs(t215)) + (t231 * t216)
    t238 = (t237 + t217) + (((0.5 * (t100 + t195)) * abs(t77)) + (t226 * abs(t219)))
    t239 = (abs(t220) + (((0.5 * t231) * t130) + (t233 * t221))) + (((0.5 * t227) * abs(t159)) + (t234 * t222))
    work[115] = ((t238 + (t239 * t105)) + abs(t224)) + t225
