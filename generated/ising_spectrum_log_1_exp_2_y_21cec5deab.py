# Written by scripts/generate.py for 'ising spectrum log(1 + exp(-2*y))'
"""Derived by symrep. Do not edit."""

from symrep.numeric.runtime import FARTHEST_KINK, MAX_STEPS, advance_root, begin_root, counting_rule, erfc, exp, found_root, gaussian_rule, inf, inside, lgamma, log, log1p, log_erfc, nan, sigmoid, softplus, split_gaussian_rule, sqrt, tanh, where

SPEC = {'parameters': {'K0': 'positive',
                'M': 'positive',
                'N': 'positive',
                'd': 'positive',
                'lam': 'positive'},
 'axes': ['z'],
 'tables': ['spectrum'],
 'rows': 28,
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
        t6 = (4.0 * M_3) * t5
        t7 = sigmoid(0.0)
        t8 = t6 * (t7 * t7)
        work[1] = t8
        t9 = 1.0 / M_3
        t10 = t9 * t9
        t11 = N_4 * N_4
        t12 = 1.0 / t7
        t13 = t12 * t12
        lam_14 = settings[4]
        t15 = 1.0 / lam_14
        t16 = t15 * t15
        t17 = log1p((3.0 * N_4) * t9)
        t18 = (((0.0625 * t10) * t11) * (t13 * t13)) + ((((4.0 * (t10 * t10)) * t11) * (t16 * t16)) * (t17 * t17))
        t19 = 1.0 / sqrt(t18)
        work[2] = t19
        work[3] = t8
        work[4] = t19
        return
    if count == 3:
        work[32775] = 0.0
        return
    M_20 = settings[1]
    lam_21 = settings[4]
    t22 = M_20 * lam_21
    H_23 = work[4]
    t24 = sqrt(H_23)
    t25 = 1.0 / t24
    N_26 = settings[2]
    t27 = 1.0 / sqrt(N_26)
    t28 = (t22 * t25) * t27
    t29 = -t28
    t30 = FARTHEST_KINK > abs(t29)
    t31 = FARTHEST_KINK > abs(t28)
    work[163880] = where(t30, t29, inf)
    work[163881] = where(t31, t28, inf)
    n32 = split_gaussian_rule(work, 32776, settings[5], 2, 0.0)
    t42 = t22 * t27
    t50 = 2.0 * M_20
    t51 = where(((t50 * lam_21) * t27) > 0.0, 0.0, inf)
    K_53 = work[3]
    t54 = 1.0 / K_53
    t60 = -(t54 * t54)
    t63 = 0.5 * (1.0 / (t24 + 1e-160))
    t64 = (t22 * ((t25 * t25) * t63)) * t27
    t65 = where(t30, t64, 0.0)
    t66 = where(t31, -t64, 0.0)
    s33 = s34 = s35 = s36 = s37 = s38 = s39 = s40 = 0.0
    for i1 in range(n32):
        t41 = work[65552 + i1]
        t43 = work[32776 + i1]
        t44 = t24 * t43
        t45 = where((-(t42 + t44)) > 0.0, -inf, 0.0)
        t46 = where(t45 > (-inf), t45, -inf)
        t47 = where(0.0 > (t42 - t44), inf, 0.0)
        t48 = where(inf > t47, t47, inf)
        t49 = t46 == t48
        t52 = where(t49, t46, nan) == t51
        t55 = where(t52, 0.0, t54)
        s33 += t41 * t55
        t56 = t44 - (t42 * where(inside(0.0, t46, t48) > 0.0, 1.0, -1.0))
        t57 = t56 * t54
        t58 = where(t49, t46, t57)
        t59 = t58 * t58
        s34 += t41 * t59
        s35 += t41 * where(t52, 0.0, t60)
        t61 = work[131104 + i1]
        t62 = work[98328 + i1]
        t67 = (where(t61 == 0.0, t62, 0.0) * t65) + (where(t61 == 1.0, t62, 0.0) * t66)
        s36 += t67 * t55
        t68 = 2.0 * t58
        s37 += t41 * (t68 * where(t49, 0.0, -(t57 * t54)))
        t69 = (t67 * t59) + (t41 * (t68 * where(t49, 0.0, (t63 * t43) * t54)))
        s38 += t69
        s39 += t41 * (t43 * t58)
        s40 += t41 * where(t58 > 0.0, t58, -t58)
    work[5] = s33
    work[6] = s34
    E_70 = work[1]
    begin_root(work, 196656, 0.0, 0.0, (1.0 / E_70) * (1.0 / s33))
    n72 = int(settings[7])
    t77 = E_70 * s33
    for _ in range(MAX_STEPS):
        moving81 = 0
        t71 = work[196656]
        s73 = s74 = s75 = 0.0
        for i2 in range(n72):
            t76 = settings[int(settings[6]) + n72 + i2]
            t78 = settings[int(settings[6]) + i2]
            t79 = t78 - t71
            t80 = 1.0 / (1.0 + (t77 * t79))
            s73 += t76 * (t80 * t79)
            s74 += t76 * t80
            s75 += t76 * ((t80 * t80) * t79)
        moving81 += advance_root(work, 196656, s73, -(s74 - (t77 * s75)), False)
        if moving81 == 0:
            break
    t82 = found_root(work, 196656)
    t83 = s33 * t82
    work[7] = t83
    F_84 = work[2]
    t85 = s33 * s33
    t86 = F_84 * t85
    s87 = s88 = s89 = s90 = s91 = s92 = 0.0
    for i1 in range(n72):
        t93 = settings[int(settings[6]) + n72 + i1]
        t94 = settings[int(settings[6]) + i1]
        t95 = t82 - t94
        t96 = 1.0 / (1.0 - (t77 * t95))
        s87 += t93 * t96
        t97 = t96 * t96
        s88 += t93 * (t97 * t95)
        t98 = t95 * t95
        s89 += t93 * (t97 * t98)
        t99 = s33 * t95
        s90 += t93 * ((t97 * t99) * t95)
        s91 += t93 * (((t97 * t77) * t95) + t96)
        t100 = E_70 * t95
        s92 += t93 * ((t97 * t100) * t95)
    t101 = 1.0 / (s87 + (t77 * s88))
    t102 = t86 * t101
    t103 = E_70 * s34
    t104 = t103 * s33
    t105 = t104 * t101
    t106 = ((s34 * t82) + (t102 * s89)) - (t105 * s89)
    work[8] = t106
    t107 = 1.0 / N_26
    t108 = t50 * t107
    d_109 = settings[3]
    t110 = 1.0 + d_109
    n111 = counting_rule(work, 327760, t110)
    t125 = lgamma(t110)
    t127 = tanh(settings[0])
    t128 = 0.5 * t127
    t129 = log(0.5 + t128)
    t131 = log(0.5 - t128)
    n134 = gaussian_rule(work, 491640, settings[5])
    t149 = sqrt(t106)
    J_152 = work[0]
    t157 = 2.0 * t83
    t160 = 4.0 * t83
    t177 = 0.5 * (1.0 / (t149 + 1e-160))
    s112 = s113 = s114 = s115 = s116 = s117 = s118 = s119 = s120 = s121 = s122 = s123 = s124 = 0.0
    for i1 in range(n111):
        t126 = work[327760 + i1]
        t130 = ((t125 - lgamma(1.0 + t126)) - lgamma(t110 - t126)) + (t129 * t126)
        t132 = exp(t130 + (t131 * (d_109 - t126)))
        t133 = d_109 - (2.0 * t126)
        t153 = J_152 * t133
        for i2 in range(n134):
            t150 = work[491640 + i2]
            t151 = t149 * t150
            begin_root(work, 655520 + i2, t151 - t153, -inf, inf)
        for _ in range(MAX_STEPS):
            moving161 = 0
            for i2 in range(n134):
                t155 = work[491640 + i2]
                t156 = t149 * t155
                t154 = work[655520 + i2]
                t158 = 2.0 * t154
                t159 = sigmoid(-t158)
                moving161 += advance_root(work, 655520 + i2, ((t154 - t156) + t153) - (t157 * t159), 1.0 + ((t160 * t159) * sigmoid(t158)), True)
            if moving161 == 0:
                break
        s135 = s136 = s137 = s138 = s139 = s140 = s141 = s142 = s143 = s144 = s145 = s146 = s147 = 0.0
        for i2 in range(n134):
            t148 = work[524416 + i2]
            t162 = found_root(work, 655520 + i2)
            t163 = 2.0 * t162
            t164 = -t163
            t165 = sigmoid(t164)
            s135 += t148 * t165
            t166 = t160 * t165
            t167 = sigmoid(t163)
            t168 = 1.0 / (1.0 + (t166 * t167))
            t169 = t168 * t165
            s136 += t148 * (t169 * t167)
            s137 += t148 * (t165 * t165)
            t170 = t167 * t165
            t171 = 1.0 / (1.0 + (t157 * (2.0 * t170)))
            t172 = 2.0 * (t133 * t171)
            t173 = t170 * t172
            s138 += t148 * t173
            t174 = 2.0 * t165
            t175 = 2.0 * (t174 * t171)
            t176 = t170 * t175
            s139 += t148 * t176
            t178 = work[491640 + i2]
            t179 = 2.0 * ((t177 * t178) * t171)
            t180 = t170 * t179
            s140 += t148 * t180
            t181 = t168 * t168
            t182 = t165 * t167
            t183 = t182 * t172
            t184 = ((t181 * (((t160 * t173) * t167) - (t166 * t183))) * t165) - (t168 * t173)
            s141 += t148 * ((t184 * t167) + (t169 * t183))
            t185 = t182 * t175
            t186 = t181 * ((((4.0 * t165) - (t160 * t176)) * t167) + (t166 * t185))
            t187 = t148 * ((((t186 * t165) + (t168 * t176)) * t167) - (t169 * t185))
            s142 += t187
            t188 = t182 * t179
            t189 = ((t181 * (((t160 * t180) * t167) - (t166 * t188))) * t165) - (t168 * t180)
            s143 += t148 * ((t189 * t167) + (t169 * t188))
            s144 += t148 * (t174 * t173)
            s145 += t148 * (t174 * t176)
            s146 += t148 * (t174 * t180)
            s147 += t148 * softplus(t164)
        s112 += t132 * (t133 * s135)
        s113 += t132 * s136
        s114 += t132 * s137
        s115 += t132 * (t133 * s138)
        s116 += t132 * (t133 * s139)
        s117 += t132 * (t133 * s140)
        s118 += t132 * s141
        s119 += t132 * s142
        s120 += t132 * s143
        s121 += t132 * s144
        s122 += t132 * s145
        s123 += t132 * s146
        s124 += t132 * s147
    t190 = ((M_20 * d_109) * lam_21) * t107
    work[9] = (t108 * s112) + t190
    t191 = (4.0 * M_20) * t107
    work[10] = t191 * s113
    work[11] = t191 * s114
    work[12] = E_70 * t82
    t192 = E_70 * E_70
    t193 = s34 * t192
    t194 = t193 * t101
    t195 = E_70 * F_84
    t196 = t195 * s33
    t197 = t196 * t101
    work[13] = ((F_84 * t82) + (t194 * s89)) - (t197 * s89)
    work[14] = s33
    work[15] = s34
    work[16] = t83
    work[17] = t106
    work[18] = t108 * s115
    work[25] = -(t108 * s116)
    work[26] = -(t108 * s117)
    work[27] = -(t191 * s118)
    work[34] = -(t191 * s119)
    work[35] = t191 * s120
    work[36] = t191 * s121
    work[43] = -(t191 * s122)
    work[44] = -(t191 * s123)
    t198 = 1.0 / s91
    t199 = s90 * t198
    work[46] = t82 - (E_70 * t199)
    t200 = s92 * t198
    work[50] = -(E_70 * t200)
    t201 = t101 * t101
    t214 = t77 * t199
    t221 = t77 * t200
    s202 = s203 = s204 = s205 = s206 = s207 = 0.0
    for i1 in range(n72):
        t208 = settings[int(settings[6]) + n72 + i1]
        t209 = settings[int(settings[6]) + i1]
        t210 = t82 - t209
        t211 = 1.0 / (1.0 - (t77 * t210))
        t212 = t211 * t211
        t213 = s33 * t210
        t215 = t212 * (t213 - t214)
        s202 += t208 * t215
        t216 = 2.0 * t211
        t217 = t216 * t215
        s203 += t208 * ((t217 * t210) - (t212 * t199))
        t218 = t210 * t210
        t219 = 2.0 * t210
        s204 += t208 * ((t217 * t218) - (t212 * (t219 * t199)))
        t220 = E_70 * t210
        t222 = t212 * (t220 - t221)
        s205 += t208 * t222
        t223 = t216 * t222
        s206 += t208 * ((t223 * t210) - (t212 * t200))
        s207 += t208 * ((t223 * t218) - (t212 * (t219 * t200)))
    t224 = t201 * (s202 + ((s33 * s88) + (t77 * s203)))
    t225 = ((((s34 * (2.0 * E_70)) * t101) - (t193 * t224)) * s89) + (t194 * s204)
    t226 = F_84 * s33
    t227 = ((F_84 * t199) - t225) + ((((t226 * t101) - (t196 * t224)) * s89) + (t197 * s204))
    work[55] = -t227
    t228 = t82 - ((t77 * t101) * s89)
    work[56] = t228
    t229 = t201 * (s205 + ((E_70 * s88) + (t77 * s206)))
    t230 = ((F_84 * t200) + (((t193 * t229) * s89) - (t194 * s207))) + ((((t195 * t101) - (t196 * t229)) * s89) + (t197 * s207))
    work[59] = -t230
    work[60] = (t192 * t101) * s89
    work[66] = s35
    work[67] = s36
    work[75] = s37
    work[76] = s38
    work[82] = -(s33 * t199)
    work[86] = t82 - (s33 * t200)
    t231 = ((((s34 * s33) * t101) - (t104 * t224)) * s89) + (t105 * s204)
    t232 = ((s34 * t199) + (((t86 * t224) * s89) - (t102 * s204))) + t231
    work[91] = -t232
    work[92] = (t85 * t101) * s89
    t233 = ((((F_84 * (2.0 * s33)) * t101) - (t86 * t229)) * s89) + (t102 * s207)
    t234 = ((s34 * t200) - t233) + ((((t103 * t101) - (t104 * t229)) * s89) + (t105 * s207))
    work[95] = -t234
    work[96] = t228
    if count != 2:
        return
    t235 = ((((0.5 * M_20) * lam_21) * sqrt(2.0)) * t25) * t27
    work[99] = erfc(t235)
    work[100] = log_erfc(t235)
    t236 = 1.0 / lam_21
    t237 = t236 * t236
    t243 = sigmoid(0.0)
    t244 = 2.0 * d_109
    s238 = s239 = 0.0
    for i1 in range(n111):
        t240 = work[327760 + i1]
        t241 = ((t125 - lgamma(1.0 + t240)) - lgamma(t110 - t240)) + (t129 * t240)
        t242 = exp(t241 + (t131 * (d_109 - t240)))
        s238 += t242 * t240
        t245 = t244 - (4.0 * t240)
        s239 += t242 * (t243 * t245)
    t246 = -((d_109 * lam_21) + ((2.0 * (d_109 - (2.0 * s238))) * t243))
    t251 = 1.0 / M_20
    t252 = N_26 * t251
    t253 = M_20 * t107
    t254 = where(0.0 > (t252 * ((t253 * s239) + t190)), inf, 0.0)
    t255 = where(inf > t254, t254, inf)
    begin_root(work, 786624, 0.0, 0.0, t255)
    for _ in range(MAX_STEPS):
        moving267 = 0
        t256 = work[786624]
        t263 = 2.0 * t256
        s257 = s258 = 0.0
        for i2 in range(n111):
            t259 = work[327760 + i2]
            t260 = ((t125 - lgamma(1.0 + t259)) - lgamma(t110 - t259)) + (t129 * t259)
            t261 = exp(t260 + (t131 * (d_109 - t259)))
            t262 = t244 - (4.0 * t259)
            t264 = d_109 - (2.0 * t259)
            t265 = t263 * t264
            t266 = sigmoid(t265)
            s257 += t261 * (t262 * t266)
            s258 += t261 * (((t262 * t262) * t266) * sigmoid(-t265))
        moving267 += advance_root(work, 786624, t252 * (t190 + (t253 * s257)), s258, True)
        if moving267 == 0:
            break
    t268 = found_root(work, 786624)
    t269 = 2.0 * where(0.0 == t255, 0.0, t268)
    s247 = 0.0
    for i1 in range(n111):
        t248 = work[327760 + i1]
        t249 = ((t125 - lgamma(1.0 + t248)) - lgamma(t110 - t248)) + (t129 * t248)
        t250 = exp(t249 + (t131 * (d_109 - t248)))
        t270 = d_109 - (2.0 * t248)
        t271 = sigmoid(t269 * t270)
        s247 += t250 * (t271 * t271)
    work[101] = t237 * where(t246 > 0.0, 8.0 * s247, inf)
    t272 = 0.5 * K_53
    t273 = (((0.5 * F_84) * t83) + ((0.5 * H_23) * s33)) + (t272 * s34)
    t274 = ((t273 - (t24 * s39)) - ((0.5 * E_70) * t106)) - (t272 * s34)
    t275 = (t274 + ((0.5 * (t103 - t226)) * t82)) + (t253 * ((t157 * s114) + s124))
    t276 = (t275 + (t42 * s40)) + ((((J_152 * M_20) * d_109) * lam_21) * t107)
    work[102] = t276
