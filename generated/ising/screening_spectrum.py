# Written by scripts/generate.py from symrep.models.ising.model:Ising.system(Formula('exp(-y)', 'y', None), True, False)
"""Derived by symrep. Do not edit."""

from symrep.numeric.runtime import FARTHEST_KINK, MAX_STEPS, TINY, advance_root, begin_root, confined, counting_rule, erfc, erfc_decay, exp, found_root, gaussian_rule, inf, inside, lgamma, log, log1p, log_erfc, nan, pi, split_gaussian_rule, sqrt, tanh, where, wright_omega

SPEC = {'parameters': {'K0': 'positive',
                'M': 'positive',
                'N': 'positive',
                'd': 'positive',
                'lam': 'positive'},
 'axes': ['z'],
 'tables': ['spectrum'],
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
    t122 = lgamma(t107)
    t124 = tanh(settings[0])
    t125 = 0.5 * t124
    t126 = log(0.5 + t125)
    t128 = log(0.5 - t125)
    n131 = gaussian_rule(work, 491640, settings[5])
    t145 = log(t78)
    t146 = sqrt(t103)
    J_149 = work[0]
    t160 = 0.5 * (1.0 / (t146 + 1e-160))
    s109 = s110 = s111 = s112 = s113 = s114 = s115 = s116 = s117 = s118 = s119 = s120 = s121 = 0.0
    for i1 in range(n108):
        t123 = work[327760 + i1]
        t127 = ((t122 - lgamma(1.0 + t123)) - lgamma(t107 - t123)) + (t126 * t123)
        t129 = exp(t127 + (t128 * (d_106 - t123)))
        t130 = d_106 - (2.0 * t123)
        t150 = J_149 * t130
        s132 = s133 = s134 = s135 = s136 = s137 = s138 = s139 = s140 = s141 = s142 = s143 = 0.0
        for i2 in range(n131):
            t144 = work[524416 + i2]
            t147 = work[491640 + i2]
            t148 = t146 * t147
            t151 = wright_omega((t145 - t148) + t150)
            t152 = where((-(1.0 - t151)) > 0.0, t145 - log(t151), (t148 - t150) + t151)
            t153 = exp(-t152)
            s132 += t144 * t153
            t154 = 1.0 / (1.0 + (t78 * t153))
            s133 += t144 * (t154 * t153)
            t155 = exp(-(2.0 * t152))
            s134 += t144 * t155
            t156 = t130 * t154
            t157 = t153 * t156
            s135 += t144 * t157
            t158 = t153 * t154
            t159 = t153 * t158
            s136 += t144 * t159
            t161 = (t160 * t147) * t154
            t162 = t153 * t161
            s137 += t144 * t162
            t163 = t154 * t154
            s138 += t144 * (((t163 * (t78 * t157)) * t153) - (t154 * t157))
            t164 = t144 * (((t163 * (t153 - (t78 * t159))) * t153) + (t154 * t159))
            s139 += t164
            s140 += t144 * (((t163 * (t78 * t162)) * t153) - (t154 * t162))
            s141 += t144 * (t155 * (2.0 * t156))
            s142 += t144 * (t155 * (2.0 * t158))
            s143 += t144 * (t155 * (2.0 * t161))
        s109 += t129 * (t130 * s132)
        s110 += t129 * s133
        s111 += t129 * s134
        s112 += t129 * (t130 * s135)
        s113 += t129 * (t130 * s136)
        s114 += t129 * (t130 * s137)
        s115 += t129 * s138
        s116 += t129 * s139
        s117 += t129 * s140
        s118 += t129 * s141
        s119 += t129 * s142
        s120 += t129 * s143
        s121 += t129 * s132
    t165 = t105 * s109
    t166 = ((M_16 * d_106) * lam_17) * t104
    work[9] = t165 + t166
    t167 = t105 * s110
    work[10] = t167
    t168 = t105 * s111
    work[11] = t168
    work[12] = E_65 * t77
    t169 = E_65 * E_65
    t170 = s30 * t169
    t171 = t170 * t98
    t172 = E_65 * F_79
    t173 = t172 * s29
    t174 = t173 * t98
    work[13] = ((F_79 * t77) + (t171 * s84)) - (t174 * s84)
    work[14] = s29
    work[15] = s30
    work[16] = t78
    work[17] = t103
    work[18] = t105 * s112
    work[25] = -(t105 * s113)
    work[26] = -(t105 * s114)
    work[27] = -(t105 * s115)
    work[34] = -(t105 * s116)
    work[35] = t105 * s117
    work[36] = t105 * s118
    work[43] = -(t105 * s119)
    work[44] = -(t105 * s120)
    t175 = 1.0 / s86
    t176 = s85 * t175
    work[46] = t77 - (E_65 * t176)
    t177 = s87 * t175
    work[50] = -(E_65 * t177)
    t178 = t98 * t98
    t191 = t72 * t176
    t198 = t72 * t177
    s179 = s180 = s181 = s182 = s183 = s184 = 0.0
    for i1 in range(n67):
        t185 = settings[int(settings[6]) + n67 + i1]
        t186 = settings[int(settings[6]) + i1]
        t187 = t77 - t186
        t188 = 1.0 / (1.0 - (t72 * t187))
        t189 = t188 * t188
        t190 = s29 * t187
        t192 = t189 * (t190 - t191)
        s179 += t185 * t192
        t193 = 2.0 * t188
        t194 = t193 * t192
        s180 += t185 * ((t194 * t187) - (t189 * t176))
        t195 = t187 * t187
        t196 = 2.0 * t187
        s181 += t185 * ((t194 * t195) - (t189 * (t196 * t176)))
        t197 = E_65 * t187
        t199 = t189 * (t197 - t198)
        s182 += t185 * t199
        t200 = t193 * t199
        s183 += t185 * ((t200 * t187) - (t189 * t177))
        s184 += t185 * ((t200 * t195) - (t189 * (t196 * t177)))
    t201 = t178 * (s179 + ((s29 * s83) + (t72 * s180)))
    t202 = ((((s30 * (2.0 * E_65)) * t98) - (t170 * t201)) * s84) + (t171 * s181)
    t203 = F_79 * s29
    t204 = ((F_79 * t176) - t202) + ((((t203 * t98) - (t173 * t201)) * s84) + (t174 * s181))
    work[55] = -t204
    t205 = t77 - ((t72 * t98) * s84)
    work[56] = t205
    t206 = t178 * (s182 + ((E_65 * s83) + (t72 * s183)))
    t207 = ((F_79 * t177) + (((t170 * t206) * s84) - (t171 * s184))) + ((((t172 * t98) - (t173 * t206)) * s84) + (t174 * s184))
    work[59] = -t207
    work[60] = (t169 * t98) * s84
    work[66] = s31
    work[67] = s32
    work[75] = s33
    work[76] = s34
    work[82] = -(s29 * t176)
    work[86] = t77 - (s29 * t177)
    t208 = ((((s30 * s29) * t98) - (t101 * t201)) * s84) + (t102 * s181)
    t209 = ((s30 * t176) + (((t81 * t201) * s84) - (t99 * s181))) + t208
    work[91] = -t209
    work[92] = (t80 * t98) * s84
    t210 = ((((F_79 * (2.0 * s29)) * t98) - (t81 * t206)) * s84) + (t99 * s184)
    t211 = ((s30 * t177) - t210) + ((((t100 * t98) - (t101 * t206)) * s84) + (t102 * s184))
    work[95] = -t211
    work[96] = t205
    t212 = ((((0.5 * M_16) * lam_17) * sqrt(2.0)) * t21) * t23
    t213 = erfc(t212)
    work[99] = t213
    t214 = log_erfc(t212)
    work[100] = t214
    t215 = 1.0 / lam_17
    t216 = t215 * t215
    s217 = 0.0
    for i1 in range(n108):
        t218 = work[327760 + i1]
        t219 = ((t122 - lgamma(1.0 + t218)) - lgamma(t107 - t218)) + (t126 * t218)
        t220 = exp(t219 + (t128 * (d_106 - t218)))
        s217 += t220 * t218
    t221 = d_106 * lam_17
    n226 = counting_rule(work, 655520, t107)
    s227 = 0.0
    for i1 in range(n226):
        t228 = work[655520 + i1]
        t229 = ((t122 - lgamma(1.0 + t228)) - lgamma(t107 - t228)) + (t126 * t228)
        t230 = exp(t229 + (t128 * (d_106 - t228)))
        t231 = d_106 - (2.0 * t228)
        s227 += t230 * t231
    t232 = where(0.0 > (t221 + s227), inf, 0.0)
    t233 = where(inf > t232, t232, inf)
    t234 = where(0.0 > t233, 0.0, t233)
    begin_root(work, 819400, 0.0, 0.0, t234)
    for _ in range(MAX_STEPS):
        moving243 = 0
        t235 = work[819400]
        s236 = s237 = 0.0
        for i2 in range(n226):
            t238 = work[655520 + i2]
            t239 = ((t122 - lgamma(1.0 + t238)) - lgamma(t107 - t238)) + (t126 * t238)
            t240 = exp(t239 + (t128 * (d_106 - t238)))
            t241 = d_106 - (2.0 * t238)
            t242 = exp(t235 * t241)
            s236 += t240 * (t241 * t242)
            s237 += t240 * ((t241 * t241) * t242)
        moving243 += advance_root(work, 819400, t221 + s236, s237, True)
        if moving243 == 0:
            break
    t244 = found_root(work, 819400)
    t245 = 2.0 * where(0.0 == t234, 0.0, t244)
    s222 = 0.0
    for i1 in range(n108):
        t223 = work[327760 + i1]
        t224 = ((t122 - lgamma(1.0 + t223)) - lgamma(t107 - t223)) + (t126 * t223)
        t225 = exp(t224 + (t128 * (d_106 - t223)))
        t246 = d_106 - (2.0 * t223)
        s222 += t225 * exp(t245 * t246)
    t247 = where((-((d_106 - (2.0 * s217)) + t221)) > 0.0, 2.0 * s222, inf)
    t248 = t216 * t247
    work[101] = t248
    t249 = 0.5 * F_79
    t250 = (0.5 * H_19) * s29
    t251 = 0.5 * K_48
    t252 = t251 * s30
    t253 = t20 * s35
    t254 = 0.5 * E_65
    t255 = t251 * s30
    t256 = (((((t249 * t78) + t250) + t252) - t253) - (t254 * t103)) - t255
    t257 = 0.5 * (t100 - t203)
    t258 = (t256 + (t257 * t77)) + (t105 * (((0.5 * t78) * s111) + s121))
    t259 = t38 * s36
    t260 = (((J_149 * M_16) * d_106) * lam_17) * t104
    work[102] = (t258 + t259) + t260
    work[103] = abs(t165) + t166
    work[104] = abs(t167)
    work[105] = abs(t168)
    t261 = (abs(s88) + TINY) * (1.0 / (abs(s86) + (TINY * TINY)))
    work[106] = t261 * E_65
    t262 = t178 * (abs(s82) + abs(t97))
    t263 = abs(s84)
    t264 = ((t261 * F_79) + ((t262 * t170) * t263)) + ((t262 * t173) * t263)
    work[107] = t264
    work[108] = abs(s29)
    work[109] = abs(s30)
    t265 = t261 * s29
    work[110] = t265
    t266 = ((t261 * s30) + ((t262 * t81) * t263)) + ((t262 * t101) * t263)
    work[111] = t266
    t267 = t213 + (((2.0 * (1.0 / sqrt(pi))) * exp(-(t212 * t212))) * t212)
    work[112] = t267
    work[113] = abs(t214) + (abs(2.0 * erfc_decay(t212)) * t212)
    work[114] = abs(t248)
    t268 = ((((t265 * t249) + t250) + abs(t252)) + abs(t253)) + (t266 * t254)
    t269 = (t268 + t255) + (((0.5 * (t100 + t203)) * abs(t77)) + (t261 * abs(t257)))
    t270 = (t269 + ((((0.5 * t265) * abs(s111)) + abs(s121)) * t105)) + abs(t259)
    work[115] = t270 + t260
