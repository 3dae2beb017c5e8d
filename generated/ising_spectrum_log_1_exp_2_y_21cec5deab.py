# Written by scripts/generate.py for 'ising spectrum log(1 + exp(-2*y))'
"""Derived by symrep. Do not edit."""

from symrep.numeric.runtime import MAX_STEPS, advance_root, begin_root, counting_rule, erfc, exp, found_root, gaussian_rule, inf, inside, lgamma, log, log1p, log_erfc, sigmoid, softplus, split_gaussian_rule, sqrt, tanh, where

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
    t30 = 39.0 > abs(t29)
    t31 = 39.0 > abs(t28)
    work[163880] = where(t30, t29, inf)
    work[163881] = where(t31, t28, inf)
    n32 = split_gaussian_rule(work, 32776, settings[5], 2)
    t42 = t22 * t27
    K_51 = work[3]
    t52 = 1.0 / K_51
    t58 = -(t52 * t52)
    t61 = 0.5 * (1.0 / (t24 + 1e-160))
    t62 = (t22 * ((t25 * t25) * t61)) * t27
    t63 = where(t30, t62, 0.0)
    t64 = where(t31, -t62, 0.0)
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
        t50 = t44 - (t42 * where(inside(0.0, t46, t48) > 0.0, 1.0, -1.0))
        t53 = t50 * t52
        t54 = where(t49, t46, t53)
        t55 = t54 == 0.0
        t56 = where(t55, 0.0, t52)
        s33 += t41 * t56
        t57 = t54 * t54
        s34 += t41 * t57
        s35 += t41 * where(t55, 0.0, t58)
        t59 = work[131104 + i1]
        t60 = work[98328 + i1]
        t65 = (where(t59 == 0.0, t60, 0.0) * t63) + (where(t59 == 1.0, t60, 0.0) * t64)
        s36 += t65 * t56
        t66 = 2.0 * t54
        s37 += t41 * (t66 * where(t49, 0.0, -(t53 * t52)))
        t67 = (t65 * t57) + (t41 * (t66 * where(t49, 0.0, (t61 * t43) * t52)))
        s38 += t67
        s39 += t41 * (t43 * t54)
        s40 += t41 * where(t54 > 0.0, t54, -t54)
    work[5] = s33
    work[6] = s34
    E_68 = work[1]
    begin_root(work, 196656, 0.0, 0.0, (1.0 / E_68) * (1.0 / s33))
    n70 = int(settings[7])
    t75 = E_68 * s33
    for _ in range(MAX_STEPS):
        moving79 = 0
        t69 = work[196656]
        s71 = s72 = s73 = 0.0
        for i2 in range(n70):
            t74 = settings[int(settings[6]) + n70 + i2]
            t76 = settings[int(settings[6]) + i2]
            t77 = t76 - t69
            t78 = 1.0 / (1.0 + (t75 * t77))
            s71 += t74 * (t78 * t77)
            s72 += t74 * t78
            s73 += t74 * ((t78 * t78) * t77)
        moving79 += advance_root(work, 196656, s71, -(s72 - (t75 * s73)), False)
        if moving79 == 0:
            break
    t80 = found_root(work, 196656)
    t81 = s33 * t80
    work[7] = t81
    F_82 = work[2]
    t83 = s33 * s33
    t84 = F_82 * t83
    s85 = s86 = s87 = s88 = s89 = s90 = 0.0
    for i1 in range(n70):
        t91 = settings[int(settings[6]) + n70 + i1]
        t92 = settings[int(settings[6]) + i1]
        t93 = t80 - t92
        t94 = 1.0 / (1.0 - (t75 * t93))
        s85 += t91 * t94
        t95 = t94 * t94
        s86 += t91 * (t95 * t93)
        t96 = t93 * t93
        s87 += t91 * (t95 * t96)
        t97 = s33 * t93
        s88 += t91 * ((t95 * t97) * t93)
        s89 += t91 * (((t95 * t75) * t93) + t94)
        t98 = E_68 * t93
        s90 += t91 * ((t95 * t98) * t93)
    t99 = 1.0 / (s85 + (t75 * s86))
    t100 = t84 * t99
    t101 = E_68 * s34
    t102 = t101 * s33
    t103 = t102 * t99
    t104 = ((s34 * t80) + (t100 * s87)) - (t103 * s87)
    work[8] = t104
    t105 = 1.0 / N_26
    t106 = (2.0 * M_20) * t105
    d_107 = settings[3]
    t108 = 1.0 + d_107
    n109 = counting_rule(work, 327760, t108)
    t123 = lgamma(t108)
    t125 = tanh(settings[0])
    t126 = 0.5 * t125
    t127 = log(0.5 + t126)
    t129 = log(0.5 - t126)
    n132 = gaussian_rule(work, 491640, settings[5])
    t147 = sqrt(t104)
    J_150 = work[0]
    t155 = 2.0 * t81
    t158 = 4.0 * t81
    t175 = 0.5 * (1.0 / (t147 + 1e-160))
    s110 = s111 = s112 = s113 = s114 = s115 = s116 = s117 = s118 = s119 = s120 = s121 = s122 = 0.0
    for i1 in range(n109):
        t124 = work[327760 + i1]
        t128 = ((t123 - lgamma(1.0 + t124)) - lgamma(t108 - t124)) + (t127 * t124)
        t130 = exp(t128 + (t129 * (d_107 - t124)))
        t131 = d_107 - (2.0 * t124)
        t151 = J_150 * t131
        for i2 in range(n132):
            t148 = work[491640 + i2]
            t149 = t147 * t148
            begin_root(work, 655520 + i2, t149 - t151, -inf, inf)
        for _ in range(MAX_STEPS):
            moving159 = 0
            for i2 in range(n132):
                t153 = work[491640 + i2]
                t154 = t147 * t153
                t152 = work[655520 + i2]
                t156 = 2.0 * t152
                t157 = sigmoid(-t156)
                moving159 += advance_root(work, 655520 + i2, ((t152 - t154) + t151) - (t155 * t157), 1.0 + ((t158 * t157) * sigmoid(t156)), True)
            if moving159 == 0:
                break
        s133 = s134 = s135 = s136 = s137 = s138 = s139 = s140 = s141 = s142 = s143 = s144 = s145 = 0.0
        for i2 in range(n132):
            t146 = work[524416 + i2]
            t160 = found_root(work, 655520 + i2)
            t161 = 2.0 * t160
            t162 = -t161
            t163 = sigmoid(t162)
            s133 += t146 * t163
            t164 = t158 * t163
            t165 = sigmoid(t161)
            t166 = 1.0 / (1.0 + (t164 * t165))
            t167 = t166 * t163
            s134 += t146 * (t167 * t165)
            s135 += t146 * (t163 * t163)
            t168 = t165 * t163
            t169 = 1.0 / (1.0 + (t155 * (2.0 * t168)))
            t170 = 2.0 * (t131 * t169)
            t171 = t168 * t170
            s136 += t146 * t171
            t172 = 2.0 * t163
            t173 = 2.0 * (t172 * t169)
            t174 = t168 * t173
            s137 += t146 * t174
            t176 = work[491640 + i2]
            t177 = 2.0 * ((t175 * t176) * t169)
            t178 = t168 * t177
            s138 += t146 * t178
            t179 = t166 * t166
            t180 = t163 * t165
            t181 = t180 * t170
            t182 = ((t179 * (((t158 * t171) * t165) - (t164 * t181))) * t163) - (t166 * t171)
            s139 += t146 * ((t182 * t165) + (t167 * t181))
            t183 = t180 * t173
            t184 = t179 * ((((4.0 * t163) - (t158 * t174)) * t165) + (t164 * t183))
            t185 = t146 * ((((t184 * t163) + (t166 * t174)) * t165) - (t167 * t183))
            s140 += t185
            t186 = t180 * t177
            t187 = ((t179 * (((t158 * t178) * t165) - (t164 * t186))) * t163) - (t166 * t178)
            s141 += t146 * ((t187 * t165) + (t167 * t186))
            s142 += t146 * (t172 * t171)
            s143 += t146 * (t172 * t174)
            s144 += t146 * (t172 * t178)
            s145 += t146 * softplus(t162)
        s110 += t130 * (t131 * s133)
        s111 += t130 * s134
        s112 += t130 * s135
        s113 += t130 * (t131 * s136)
        s114 += t130 * (t131 * s137)
        s115 += t130 * (t131 * s138)
        s116 += t130 * s139
        s117 += t130 * s140
        s118 += t130 * s141
        s119 += t130 * s142
        s120 += t130 * s143
        s121 += t130 * s144
        s122 += t130 * s145
    t188 = ((M_20 * d_107) * lam_21) * t105
    work[9] = (t106 * s110) + t188
    t189 = (4.0 * M_20) * t105
    work[10] = t189 * s111
    work[11] = t189 * s112
    work[12] = E_68 * t80
    t190 = E_68 * E_68
    t191 = s34 * t190
    t192 = t191 * t99
    t193 = E_68 * F_82
    t194 = t193 * s33
    t195 = t194 * t99
    work[13] = ((F_82 * t80) + (t192 * s87)) - (t195 * s87)
    work[14] = s33
    work[15] = s34
    work[16] = t81
    work[17] = t104
    work[18] = t106 * s113
    work[25] = -(t106 * s114)
    work[26] = -(t106 * s115)
    work[27] = -(t189 * s116)
    work[34] = -(t189 * s117)
    work[35] = t189 * s118
    work[36] = t189 * s119
    work[43] = -(t189 * s120)
    work[44] = -(t189 * s121)
    t196 = 1.0 / s89
    t197 = s88 * t196
    work[46] = t80 - (E_68 * t197)
    t198 = s90 * t196
    work[50] = -(E_68 * t198)
    t199 = t99 * t99
    t212 = t75 * t197
    t219 = t75 * t198
    s200 = s201 = s202 = s203 = s204 = s205 = 0.0
    for i1 in range(n70):
        t206 = settings[int(settings[6]) + n70 + i1]
        t207 = settings[int(settings[6]) + i1]
        t208 = t80 - t207
        t209 = 1.0 / (1.0 - (t75 * t208))
        t210 = t209 * t209
        t211 = s33 * t208
        t213 = t210 * (t211 - t212)
        s200 += t206 * t213
        t214 = 2.0 * t209
        t215 = t214 * t213
        s201 += t206 * ((t215 * t208) - (t210 * t197))
        t216 = t208 * t208
        t217 = 2.0 * t208
        s202 += t206 * ((t215 * t216) - (t210 * (t217 * t197)))
        t218 = E_68 * t208
        t220 = t210 * (t218 - t219)
        s203 += t206 * t220
        t221 = t214 * t220
        s204 += t206 * ((t221 * t208) - (t210 * t198))
        s205 += t206 * ((t221 * t216) - (t210 * (t217 * t198)))
    t222 = t199 * (s200 + ((s33 * s86) + (t75 * s201)))
    t223 = ((((s34 * (2.0 * E_68)) * t99) - (t191 * t222)) * s87) + (t192 * s202)
    t224 = F_82 * s33
    t225 = ((F_82 * t197) - t223) + ((((t224 * t99) - (t194 * t222)) * s87) + (t195 * s202))
    work[55] = -t225
    t226 = t80 - ((t75 * t99) * s87)
    work[56] = t226
    t227 = t199 * (s203 + ((E_68 * s86) + (t75 * s204)))
    t228 = ((F_82 * t198) + (((t191 * t227) * s87) - (t192 * s205))) + ((((t193 * t99) - (t194 * t227)) * s87) + (t195 * s205))
    work[59] = -t228
    work[60] = (t190 * t99) * s87
    work[66] = s35
    work[67] = s36
    work[75] = s37
    work[76] = s38
    work[82] = -(s33 * t197)
    work[86] = t80 - (s33 * t198)
    t229 = ((((s34 * s33) * t99) - (t102 * t222)) * s87) + (t103 * s202)
    t230 = ((s34 * t197) + (((t84 * t222) * s87) - (t100 * s202))) + t229
    work[91] = -t230
    work[92] = (t83 * t99) * s87
    t231 = ((((F_82 * (2.0 * s33)) * t99) - (t84 * t227)) * s87) + (t100 * s205)
    t232 = ((s34 * t198) - t231) + ((((t101 * t99) - (t102 * t227)) * s87) + (t103 * s205))
    work[95] = -t232
    work[96] = t226
    if count != 2:
        return
    t233 = ((((0.5 * M_20) * lam_21) * sqrt(2.0)) * t25) * t27
    work[99] = erfc(t233)
    work[100] = log_erfc(t233)
    t234 = 1.0 / lam_21
    t235 = t234 * t234
    t242 = 2e-20 * d_107
    t243 = sigmoid(0.0)
    t244 = 2.0 * d_107
    s236 = s237 = 0.0
    for i1 in range(n109):
        t238 = work[327760 + i1]
        t239 = ((t123 - lgamma(1.0 + t238)) - lgamma(t108 - t238)) + (t127 * t238)
        t240 = exp(t239 + (t129 * (d_107 - t238)))
        t241 = d_107 - (2.0 * t238)
        s236 += t240 * (t241 * sigmoid(t242 - (4e-20 * t238)))
        t245 = t244 - (4.0 * t238)
        s237 += t240 * (t243 * t245)
    t250 = 1.0 / M_20
    t251 = N_26 * t250
    t252 = M_20 * t105
    t253 = where(0.0 > (t251 * ((t252 * s237) + t188)), inf, 0.0)
    t254 = where(inf > t253, t253, inf)
    begin_root(work, 786624, 0.0, 0.0, t254)
    for _ in range(MAX_STEPS):
        moving266 = 0
        t255 = work[786624]
        t262 = 2.0 * t255
        s256 = s257 = 0.0
        for i2 in range(n109):
            t258 = work[327760 + i2]
            t259 = ((t123 - lgamma(1.0 + t258)) - lgamma(t108 - t258)) + (t127 * t258)
            t260 = exp(t259 + (t129 * (d_107 - t258)))
            t261 = t244 - (4.0 * t258)
            t263 = d_107 - (2.0 * t258)
            t264 = t262 * t263
            t265 = sigmoid(t264)
            s256 += t260 * (t261 * t265)
            s257 += t260 * (((t261 * t261) * t265) * sigmoid(-t264))
        moving266 += advance_root(work, 786624, t251 * (t188 + (t252 * s256)), s257, True)
        if moving266 == 0:
            break
    t267 = found_root(work, 786624)
    t268 = 2.0 * where(0.0 == t254, 0.0, t267)
    s246 = 0.0
    for i1 in range(n109):
        t247 = work[327760 + i1]
        t248 = ((t123 - lgamma(1.0 + t247)) - lgamma(t108 - t247)) + (t127 * t247)
        t249 = exp(t248 + (t129 * (d_107 - t247)))
        t269 = d_107 - (2.0 * t247)
        t270 = sigmoid(t268 * t269)
        s246 += t249 * (t270 * t270)
    t271 = where((-((2.0 * s236) + (d_107 * lam_21))) > 0.0, 8.0 * s246, inf)
    work[101] = t235 * t271
    t272 = 0.5 * K_51
    t273 = (((0.5 * F_82) * t81) + ((0.5 * H_23) * s33)) + (t272 * s34)
    t274 = ((t273 - (t24 * s39)) - ((0.5 * E_68) * t104)) - (t272 * s34)
    t275 = (t274 + ((0.5 * (t101 - t224)) * t80)) + (t252 * ((t155 * s112) + s122))
    t276 = (t275 + (t42 * s40)) + ((((J_150 * M_20) * d_107) * lam_21) * t105)
    work[102] = t276
