# Written by scripts/generate.py from symrep.models.ising.model:Ising.system(Formula('(y - 1)**2/2', 'y', None), True, False)
"""Derived by symrep. Do not edit."""

from symrep.numeric.runtime import FARTHEST_KINK, MAX_STEPS, TINY, advance_root, begin_root, confined, counting_rule, erfc, erfc_decay, exp, found_root, inf, inside, lgamma, log, log1p, log_erfc, nan, pi, split_gaussian_rule, sqrt, tanh, where

SPEC = {'parameters': {'K0': 'positive',
                'M': 'positive',
                'N': 'positive',
                'd': 'positive',
                'lam': 'positive'},
 'axes': ['z'],
 'tables': ['spectrum'],
 'rows': 24,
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
        work[32774] = 0.0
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
    n133 = counting_rule(work, 491640, t107)
    t139 = 2.0 * d_106
    s134 = s135 = 0.0
    for i1 in range(n133):
        t136 = work[491640 + i1]
        t137 = ((t116 - lgamma(1.0 + t136)) - lgamma(t107 - t136)) + (t120 * t136)
        t138 = exp(t137 + (t122 * (d_106 - t136)))
        t140 = t139 - (4.0 * t136)
        s134 += t138 * t140
        t141 = d_106 - (2.0 * t136)
        s135 += t138 * (t141 * t140)
    t142 = d_106 * lam_17
    t143 = where(0.0 > ((0.5 * s134) + t142), inf, 0.0)
    t144 = where(inf > t143, t143, inf)
    t145 = where(0.0 > t144, 0.0, t144)
    begin_root(work, 655520, 0.0, 0.0, t145)
    t153 = 0.5 * s135
    for _ in range(MAX_STEPS):
        moving154 = 0
        t146 = work[655520]
        s147 = 0.0
        for i2 in range(n133):
            t148 = work[491640 + i2]
            t149 = ((t116 - lgamma(1.0 + t148)) - lgamma(t107 - t148)) + (t120 * t148)
            t150 = exp(t149 + (t122 * (d_106 - t148)))
            t151 = t139 - (4.0 * t148)
            t152 = d_106 - (2.0 * t148)
            s147 += t150 * (t151 * (1.0 + (t146 * t152)))
        moving154 += advance_root(work, 655520, t142 + (0.5 * s147), t153, True)
        if moving154 == 0:
            break
    t155 = found_root(work, 655520)
    t156 = where(0.0 == t145, 0.0, t155)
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
        t157 = 1.0 + (t156 * t126)
        s115 += t123 * (t157 * t157)
    t158 = t105 * s109
    t159 = ((M_16 * d_106) * lam_17) * t104
    work[9] = t158 + t159
    work[10] = t105 * t124
    t160 = (t103 * t130) + s110
    work[11] = t105 * t160
    work[12] = E_65 * t77
    t161 = E_65 * E_65
    t162 = s30 * t161
    t163 = t162 * t98
    t164 = E_65 * F_79
    t165 = t164 * s29
    t166 = t165 * t98
    work[13] = ((F_79 * t77) + (t163 * s84)) - (t166 * s84)
    work[14] = s29
    work[15] = s30
    work[16] = t78
    work[17] = t103
    work[18] = t105 * s111
    work[25] = t105 * s112
    t167 = t105 * t130
    work[34] = -t167
    work[36] = t105 * s113
    work[43] = -(t105 * ((t103 * ((2.0 * t124) * t130)) - s114))
    work[44] = t167
    t168 = 1.0 / s86
    t169 = s85 * t168
    work[46] = t77 - (E_65 * t169)
    t170 = s87 * t168
    work[50] = -(E_65 * t170)
    t171 = t98 * t98
    t184 = t72 * t169
    t191 = t72 * t170
    s172 = s173 = s174 = s175 = s176 = s177 = 0.0
    for i1 in range(n67):
        t178 = settings[int(settings[6]) + n67 + i1]
        t179 = settings[int(settings[6]) + i1]
        t180 = t77 - t179
        t181 = 1.0 / (1.0 - (t72 * t180))
        t182 = t181 * t181
        t183 = s29 * t180
        t185 = t182 * (t183 - t184)
        s172 += t178 * t185
        t186 = 2.0 * t181
        t187 = t186 * t185
        s173 += t178 * ((t187 * t180) - (t182 * t169))
        t188 = t180 * t180
        t189 = 2.0 * t180
        s174 += t178 * ((t187 * t188) - (t182 * (t189 * t169)))
        t190 = E_65 * t180
        t192 = t182 * (t190 - t191)
        s175 += t178 * t192
        t193 = t186 * t192
        s176 += t178 * ((t193 * t180) - (t182 * t170))
        s177 += t178 * ((t193 * t188) - (t182 * (t189 * t170)))
    t194 = t171 * (s172 + ((s29 * s83) + (t72 * s173)))
    t195 = ((((s30 * (2.0 * E_65)) * t98) - (t162 * t194)) * s84) + (t163 * s174)
    t196 = F_79 * s29
    t197 = ((F_79 * t169) - t195) + ((((t196 * t98) - (t165 * t194)) * s84) + (t166 * s174))
    work[55] = -t197
    t198 = t77 - ((t72 * t98) * s84)
    work[56] = t198
    t199 = t171 * (s175 + ((E_65 * s83) + (t72 * s176)))
    t200 = ((F_79 * t170) + (((t162 * t199) * s84) - (t163 * s177))) + ((((t164 * t98) - (t165 * t199)) * s84) + (t166 * s177))
    work[59] = -t200
    work[60] = (t161 * t98) * s84
    work[66] = s31
    work[67] = s32
    work[75] = s33
    work[76] = s34
    work[82] = -(s29 * t169)
    work[86] = t77 - (s29 * t170)
    t201 = ((((s30 * s29) * t98) - (t101 * t194)) * s84) + (t102 * s174)
    t202 = ((s30 * t169) + (((t81 * t194) * s84) - (t99 * s174))) + t201
    work[91] = -t202
    work[92] = (t80 * t98) * s84
    t203 = ((((F_79 * (2.0 * s29)) * t98) - (t81 * t199)) * s84) + (t99 * s177)
    t204 = ((s30 * t170) - t203) + ((((t100 * t98) - (t101 * t199)) * s84) + (t102 * s177))
    work[95] = -t204
    work[96] = t198
    t205 = ((((0.5 * M_16) * lam_17) * sqrt(2.0)) * t21) * t23
    t206 = erfc(t205)
    work[99] = t206
    t207 = log_erfc(t205)
    work[100] = t207
    t208 = 1.0 / lam_17
    t209 = t208 * t208
    s210 = 0.0
    for i1 in range(n108):
        t211 = work[327760 + i1]
        t212 = ((t116 - lgamma(1.0 + t211)) - lgamma(t107 - t211)) + (t120 * t211)
        t213 = exp(t212 + (t122 * (d_106 - t211)))
        s210 += t213 * t211
    t214 = where((-((d_106 - (2.0 * s210)) + t142)) > 0.0, 2.0 * s115, inf)
    t215 = t209 * t214
    work[101] = t215
    t216 = 0.5 * F_79
    t217 = (0.5 * H_19) * s29
    t218 = 0.5 * K_48
    t219 = t218 * s30
    t220 = t20 * s35
    t221 = 0.5 * E_65
    t222 = t218 * s30
    t223 = (((((t216 * t78) + t217) + t219) - t220) - (t221 * t103)) - t222
    t224 = 0.5 * (t100 - t196)
    t225 = 0.5 * s110
    t226 = 0.5 * t103
    t227 = 0.5 * t78
    t228 = (t223 + (t224 * t77)) + (t105 * ((t225 + (t226 * t130)) + (t227 * t160)))
    t229 = t38 * s36
    t230 = (((J_125 * M_16) * d_106) * lam_17) * t104
    work[102] = (t228 + t229) + t230
    work[103] = abs(t158) + t159
    t231 = (abs(s88) + TINY) * (1.0 / (abs(s86) + (TINY * TINY)))
    t232 = t231 * s29
    t233 = t130 * (1.0 + t232)
    work[104] = t233 * t105
    t234 = t171 * (abs(s82) + abs(t97))
    t235 = abs(s84)
    t236 = ((t231 * s30) + ((t234 * t81) * t235)) + ((t234 * t101) * t235)
    t237 = t233 * t124
    t238 = t237 + t237
    t239 = ((t236 * t130) + (t238 * t103)) + abs(s110)
    work[105] = t239 * t105
    work[106] = t231 * E_65
    t240 = ((t231 * F_79) + ((t234 * t162) * t235)) + ((t234 * t165) * t235)
    work[107] = t240
    work[108] = abs(s29)
    work[109] = abs(s30)
    work[110] = t232
    work[111] = t236
    t241 = t206 + (((2.0 * (1.0 / sqrt(pi))) * exp(-(t205 * t205))) * t205)
    work[112] = t241
    work[113] = abs(t207) + (abs(2.0 * erfc_decay(t205)) * t205)
    work[114] = abs(t215)
    t242 = ((((t232 * t216) + t217) + abs(t219)) + abs(t220)) + (t236 * t221)
    t243 = (t242 + t222) + (((0.5 * (t100 + t196)) * abs(t77)) + (t231 * abs(t224)))
    t244 = (abs(t225) + (((0.5 * t236) * t130) + (t238 * t226))) + (((0.5 * t232) * abs(t160)) + (t239 * t227))
    work[115] = ((t243 + (t244 * t105)) + abs(t229)) + t230
