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
    if count == 2:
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
    work[9] = (t108 * s112) + (((M_20 * d_109) * lam_21) * t107)
    t190 = (4.0 * M_20) * t107
    work[10] = t190 * s113
    work[11] = t190 * s114
    work[12] = E_70 * t82
    t191 = E_70 * E_70
    t192 = s34 * t191
    t193 = t192 * t101
    t194 = E_70 * F_84
    t195 = t194 * s33
    t196 = t195 * t101
    work[13] = ((F_84 * t82) + (t193 * s89)) - (t196 * s89)
    work[14] = s33
    work[15] = s34
    work[16] = t83
    work[17] = t106
    work[18] = t108 * s115
    work[25] = -(t108 * s116)
    work[26] = -(t108 * s117)
    work[27] = -(t190 * s118)
    work[34] = -(t190 * s119)
    work[35] = t190 * s120
    work[36] = t190 * s121
    work[43] = -(t190 * s122)
    work[44] = -(t190 * s123)
    t197 = 1.0 / s91
    t198 = s90 * t197
    work[46] = t82 - (E_70 * t198)
    t199 = s92 * t197
    work[50] = -(E_70 * t199)
    t200 = t101 * t101
    t213 = t77 * t198
    t220 = t77 * t199
    s201 = s202 = s203 = s204 = s205 = s206 = 0.0
    for i1 in range(n72):
        t207 = settings[int(settings[6]) + n72 + i1]
        t208 = settings[int(settings[6]) + i1]
        t209 = t82 - t208
        t210 = 1.0 / (1.0 - (t77 * t209))
        t211 = t210 * t210
        t212 = s33 * t209
        t214 = t211 * (t212 - t213)
        s201 += t207 * t214
        t215 = 2.0 * t210
        t216 = t215 * t214
        s202 += t207 * ((t216 * t209) - (t211 * t198))
        t217 = t209 * t209
        t218 = 2.0 * t209
        s203 += t207 * ((t216 * t217) - (t211 * (t218 * t198)))
        t219 = E_70 * t209
        t221 = t211 * (t219 - t220)
        s204 += t207 * t221
        t222 = t215 * t221
        s205 += t207 * ((t222 * t209) - (t211 * t199))
        s206 += t207 * ((t222 * t217) - (t211 * (t218 * t199)))
    t223 = t200 * (s201 + ((s33 * s88) + (t77 * s202)))
    t224 = ((((s34 * (2.0 * E_70)) * t101) - (t192 * t223)) * s89) + (t193 * s203)
    t225 = F_84 * s33
    t226 = ((F_84 * t198) - t224) + ((((t225 * t101) - (t195 * t223)) * s89) + (t196 * s203))
    work[55] = -t226
    t227 = t82 - ((t77 * t101) * s89)
    work[56] = t227
    t228 = t200 * (s204 + ((E_70 * s88) + (t77 * s205)))
    t229 = ((F_84 * t199) + (((t192 * t228) * s89) - (t193 * s206))) + ((((t194 * t101) - (t195 * t228)) * s89) + (t196 * s206))
    work[59] = -t229
    work[60] = (t191 * t101) * s89
    work[66] = s35
    work[67] = s36
    work[75] = s37
    work[76] = s38
    work[82] = -(s33 * t198)
    work[86] = t82 - (s33 * t199)
    t230 = ((((s34 * s33) * t101) - (t104 * t223)) * s89) + (t105 * s203)
    t231 = ((s34 * t198) + (((t86 * t223) * s89) - (t102 * s203))) + t230
    work[91] = -t231
    work[92] = (t85 * t101) * s89
    t232 = ((((F_84 * (2.0 * s33)) * t101) - (t86 * t228)) * s89) + (t102 * s206)
    t233 = ((s34 * t199) - t232) + ((((t103 * t101) - (t104 * t228)) * s89) + (t105 * s206))
    work[95] = -t233
    work[96] = t227
    t234 = ((((0.5 * M_20) * lam_21) * sqrt(2.0)) * t25) * t27
    work[99] = erfc(t234)
    work[100] = log_erfc(t234)
    t235 = 1.0 / lam_21
    t236 = t235 * t235
    t237 = d_109 * lam_21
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
    t250 = where(0.0 > (t237 + s239), inf, 0.0)
    t251 = where(inf > t250, t250, inf)
    begin_root(work, 786624, 0.0, 0.0, t251)
    for _ in range(MAX_STEPS):
        moving263 = 0
        t252 = work[786624]
        t259 = 2.0 * t252
        s253 = s254 = 0.0
        for i2 in range(n111):
            t255 = work[327760 + i2]
            t256 = ((t125 - lgamma(1.0 + t255)) - lgamma(t110 - t255)) + (t129 * t255)
            t257 = exp(t256 + (t131 * (d_109 - t255)))
            t258 = t244 - (4.0 * t255)
            t260 = d_109 - (2.0 * t255)
            t261 = t259 * t260
            t262 = sigmoid(t261)
            s253 += t257 * (t258 * t262)
            s254 += t257 * (((t258 * t258) * t262) * sigmoid(-t261))
        moving263 += advance_root(work, 786624, t237 + s253, s254, True)
        if moving263 == 0:
            break
    t264 = found_root(work, 786624)
    t265 = 2.0 * where(0.0 == t251, 0.0, t264)
    s246 = 0.0
    for i1 in range(n111):
        t247 = work[327760 + i1]
        t248 = ((t125 - lgamma(1.0 + t247)) - lgamma(t110 - t247)) + (t129 * t247)
        t249 = exp(t248 + (t131 * (d_109 - t247)))
        t266 = d_109 - (2.0 * t247)
        t267 = sigmoid(t265 * t266)
        s246 += t249 * (t267 * t267)
    t268 = where((-(t237 + ((2.0 * (d_109 - (2.0 * s238))) * t243))) > 0.0, 8.0 * s246, inf)
    work[101] = t236 * t268
    t269 = 0.5 * K_53
    t270 = (((0.5 * F_84) * t83) + ((0.5 * H_23) * s33)) + (t269 * s34)
    t271 = ((t270 - (t24 * s39)) - ((0.5 * E_70) * t106)) - (t269 * s34)
    t272 = (t271 + ((0.5 * (t103 - t225)) * t82)) + ((M_20 * t107) * ((t157 * s114) + s124))
    t273 = (t272 + (t42 * s40)) + ((((J_152 * M_20) * d_109) * lam_21) * t107)
    work[102] = t273
