# Written by scripts/generate.py for 'ising spectrum exp(-y)'
"""Derived by symrep. Do not edit."""

from symrep.numeric.runtime import MAX_STEPS, advance_root, begin_root, counting_rule, erfc, exp, found_root, gaussian_rule, inf, inside, lgamma, log, log1p, log_erfc, split_gaussian_rule, sqrt, tanh, where, wright_omega

SPEC = {'parameters': {'K0': 'positive',
                'M': 'positive',
                'N': 'positive',
                'd': 'positive',
                'lam': 'positive'},
 'axes': ['z'],
 'tables': ['spectrum'],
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
    t26 = 39.0 > abs(t25)
    t27 = 39.0 > abs(t24)
    work[163880] = where(t26, t25, inf)
    work[163881] = where(t27, t24, inf)
    n28 = split_gaussian_rule(work, 32776, settings[5], 2)
    t38 = t18 * t23
    K_47 = work[3]
    t48 = 1.0 / K_47
    t54 = -(t48 * t48)
    t57 = 0.5 * (1.0 / (t20 + 1e-160))
    t58 = (t18 * ((t21 * t21) * t57)) * t23
    t59 = where(t26, t58, 0.0)
    t60 = where(t27, -t58, 0.0)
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
        t46 = t40 - (t38 * where(inside(0.0, t42, t44) > 0.0, 1.0, -1.0))
        t49 = t46 * t48
        t50 = where(t45, t42, t49)
        t51 = t50 == 0.0
        t52 = where(t51, 0.0, t48)
        s29 += t37 * t52
        t53 = t50 * t50
        s30 += t37 * t53
        s31 += t37 * where(t51, 0.0, t54)
        t55 = work[131104 + i1]
        t56 = work[98328 + i1]
        t61 = (where(t55 == 0.0, t56, 0.0) * t59) + (where(t55 == 1.0, t56, 0.0) * t60)
        s32 += t61 * t52
        t62 = 2.0 * t50
        s33 += t37 * (t62 * where(t45, 0.0, -(t49 * t48)))
        t63 = (t61 * t53) + (t37 * (t62 * where(t45, 0.0, (t57 * t39) * t48)))
        s34 += t63
        s35 += t37 * (t39 * t50)
        s36 += t37 * where(t50 > 0.0, t50, -t50)
    work[5] = s29
    work[6] = s30
    E_64 = work[1]
    begin_root(work, 196656, 0.0, 0.0, (1.0 / E_64) * (1.0 / s29))
    n66 = int(settings[7])
    t71 = E_64 * s29
    for _ in range(MAX_STEPS):
        moving75 = 0
        t65 = work[196656]
        s67 = s68 = s69 = 0.0
        for i2 in range(n66):
            t70 = settings[int(settings[6]) + n66 + i2]
            t72 = settings[int(settings[6]) + i2]
            t73 = t72 - t65
            t74 = 1.0 / (1.0 + (t71 * t73))
            s67 += t70 * (t74 * t73)
            s68 += t70 * t74
            s69 += t70 * ((t74 * t74) * t73)
        moving75 += advance_root(work, 196656, s67, -(s68 - (t71 * s69)), False)
        if moving75 == 0:
            break
    t76 = found_root(work, 196656)
    t77 = s29 * t76
    work[7] = t77
    F_78 = work[2]
    t79 = s29 * s29
    t80 = F_78 * t79
    s81 = s82 = s83 = s84 = s85 = s86 = 0.0
    for i1 in range(n66):
        t87 = settings[int(settings[6]) + n66 + i1]
        t88 = settings[int(settings[6]) + i1]
        t89 = t76 - t88
        t90 = 1.0 / (1.0 - (t71 * t89))
        s81 += t87 * t90
        t91 = t90 * t90
        s82 += t87 * (t91 * t89)
        t92 = t89 * t89
        s83 += t87 * (t91 * t92)
        t93 = s29 * t89
        s84 += t87 * ((t91 * t93) * t89)
        s85 += t87 * (((t91 * t71) * t89) + t90)
        t94 = E_64 * t89
        s86 += t87 * ((t91 * t94) * t89)
    t95 = 1.0 / (s81 + (t71 * s82))
    t96 = t80 * t95
    t97 = E_64 * s30
    t98 = t97 * s29
    t99 = t98 * t95
    t100 = ((s30 * t76) + (t96 * s83)) - (t99 * s83)
    work[8] = t100
    t101 = 1.0 / N_22
    t102 = M_16 * t101
    d_103 = settings[3]
    t104 = 1.0 + d_103
    n105 = counting_rule(work, 327760, t104)
    t119 = lgamma(t104)
    t121 = tanh(settings[0])
    t122 = 0.5 * t121
    t123 = log(0.5 + t122)
    t125 = log(0.5 - t122)
    n128 = gaussian_rule(work, 491640, settings[5])
    t142 = log(t77)
    t143 = sqrt(t100)
    J_146 = work[0]
    t157 = 0.5 * (1.0 / (t143 + 1e-160))
    s106 = s107 = s108 = s109 = s110 = s111 = s112 = s113 = s114 = s115 = s116 = s117 = s118 = 0.0
    for i1 in range(n105):
        t120 = work[327760 + i1]
        t124 = ((t119 - lgamma(1.0 + t120)) - lgamma(t104 - t120)) + (t123 * t120)
        t126 = exp(t124 + (t125 * (d_103 - t120)))
        t127 = d_103 - (2.0 * t120)
        t147 = J_146 * t127
        s129 = s130 = s131 = s132 = s133 = s134 = s135 = s136 = s137 = s138 = s139 = s140 = 0.0
        for i2 in range(n128):
            t141 = work[524416 + i2]
            t144 = work[491640 + i2]
            t145 = t143 * t144
            t148 = wright_omega((t142 - t145) + t147)
            t149 = where((-(1.0 - t148)) > 0.0, t142 - log(t148), (t145 - t147) + t148)
            t150 = exp(-t149)
            s129 += t141 * t150
            t151 = 1.0 / (1.0 + (t77 * t150))
            s130 += t141 * (t151 * t150)
            t152 = exp(-(2.0 * t149))
            s131 += t141 * t152
            t153 = t127 * t151
            t154 = t150 * t153
            s132 += t141 * t154
            t155 = t150 * t151
            t156 = t150 * t155
            s133 += t141 * t156
            t158 = (t157 * t144) * t151
            t159 = t150 * t158
            s134 += t141 * t159
            t160 = t151 * t151
            s135 += t141 * (((t160 * (t77 * t154)) * t150) - (t151 * t154))
            t161 = t141 * (((t160 * (t150 - (t77 * t156))) * t150) + (t151 * t156))
            s136 += t161
            s137 += t141 * (((t160 * (t77 * t159)) * t150) - (t151 * t159))
            s138 += t141 * (t152 * (2.0 * t153))
            s139 += t141 * (t152 * (2.0 * t155))
            s140 += t141 * (t152 * (2.0 * t158))
        s106 += t126 * (t127 * s129)
        s107 += t126 * s130
        s108 += t126 * s131
        s109 += t126 * (t127 * s132)
        s110 += t126 * (t127 * s133)
        s111 += t126 * (t127 * s134)
        s112 += t126 * s135
        s113 += t126 * s136
        s114 += t126 * s137
        s115 += t126 * s138
        s116 += t126 * s139
        s117 += t126 * s140
        s118 += t126 * s129
    t162 = ((M_16 * d_103) * lam_17) * t101
    work[9] = (t102 * s106) + t162
    work[10] = t102 * s107
    work[11] = t102 * s108
    work[12] = E_64 * t76
    t163 = E_64 * E_64
    t164 = s30 * t163
    t165 = t164 * t95
    t166 = E_64 * F_78
    t167 = t166 * s29
    t168 = t167 * t95
    work[13] = ((F_78 * t76) + (t165 * s83)) - (t168 * s83)
    work[14] = s29
    work[15] = s30
    work[16] = t77
    work[17] = t100
    work[18] = t102 * s109
    work[25] = -(t102 * s110)
    work[26] = -(t102 * s111)
    work[27] = -(t102 * s112)
    work[34] = -(t102 * s113)
    work[35] = t102 * s114
    work[36] = t102 * s115
    work[43] = -(t102 * s116)
    work[44] = -(t102 * s117)
    t169 = 1.0 / s85
    t170 = s84 * t169
    work[46] = t76 - (E_64 * t170)
    t171 = s86 * t169
    work[50] = -(E_64 * t171)
    t172 = t95 * t95
    t185 = t71 * t170
    t192 = t71 * t171
    s173 = s174 = s175 = s176 = s177 = s178 = 0.0
    for i1 in range(n66):
        t179 = settings[int(settings[6]) + n66 + i1]
        t180 = settings[int(settings[6]) + i1]
        t181 = t76 - t180
        t182 = 1.0 / (1.0 - (t71 * t181))
        t183 = t182 * t182
        t184 = s29 * t181
        t186 = t183 * (t184 - t185)
        s173 += t179 * t186
        t187 = 2.0 * t182
        t188 = t187 * t186
        s174 += t179 * ((t188 * t181) - (t183 * t170))
        t189 = t181 * t181
        t190 = 2.0 * t181
        s175 += t179 * ((t188 * t189) - (t183 * (t190 * t170)))
        t191 = E_64 * t181
        t193 = t183 * (t191 - t192)
        s176 += t179 * t193
        t194 = t187 * t193
        s177 += t179 * ((t194 * t181) - (t183 * t171))
        s178 += t179 * ((t194 * t189) - (t183 * (t190 * t171)))
    t195 = t172 * (s173 + ((s29 * s82) + (t71 * s174)))
    t196 = ((((s30 * (2.0 * E_64)) * t95) - (t164 * t195)) * s83) + (t165 * s175)
    t197 = F_78 * s29
    t198 = ((F_78 * t170) - t196) + ((((t197 * t95) - (t167 * t195)) * s83) + (t168 * s175))
    work[55] = -t198
    t199 = t76 - ((t71 * t95) * s83)
    work[56] = t199
    t200 = t172 * (s176 + ((E_64 * s82) + (t71 * s177)))
    t201 = ((F_78 * t171) + (((t164 * t200) * s83) - (t165 * s178))) + ((((t166 * t95) - (t167 * t200)) * s83) + (t168 * s178))
    work[59] = -t201
    work[60] = (t163 * t95) * s83
    work[66] = s31
    work[67] = s32
    work[75] = s33
    work[76] = s34
    work[82] = -(s29 * t170)
    work[86] = t76 - (s29 * t171)
    t202 = ((((s30 * s29) * t95) - (t98 * t195)) * s83) + (t99 * s175)
    t203 = ((s30 * t170) + (((t80 * t195) * s83) - (t96 * s175))) + t202
    work[91] = -t203
    work[92] = (t79 * t95) * s83
    t204 = ((((F_78 * (2.0 * s29)) * t95) - (t80 * t200)) * s83) + (t96 * s178)
    t205 = ((s30 * t171) - t204) + ((((t97 * t95) - (t98 * t200)) * s83) + (t99 * s178))
    work[95] = -t205
    work[96] = t199
    if count != 2:
        return
    t206 = ((((0.5 * M_16) * lam_17) * sqrt(2.0)) * t21) * t23
    work[99] = erfc(t206)
    work[100] = log_erfc(t206)
    t207 = 1.0 / lam_17
    t208 = t207 * t207
    t215 = 1e-20 * d_103
    s209 = s210 = 0.0
    for i1 in range(n105):
        t211 = work[327760 + i1]
        t212 = ((t119 - lgamma(1.0 + t211)) - lgamma(t104 - t211)) + (t123 * t211)
        t213 = exp(t212 + (t125 * (d_103 - t211)))
        t214 = d_103 - (2.0 * t211)
        s209 += t213 * (t214 * exp(t215 - (2e-20 * t211)))
        s210 += t213 * t214
    t220 = 1.0 / M_16
    t221 = N_22 * t220
    t222 = where(0.0 > (t221 * ((t102 * s210) + t162)), inf, 0.0)
    t223 = where(inf > t222, t222, inf)
    begin_root(work, 655520, 0.0, 0.0, t223)
    for _ in range(MAX_STEPS):
        moving232 = 0
        t224 = work[655520]
        s225 = s226 = 0.0
        for i2 in range(n105):
            t227 = work[327760 + i2]
            t228 = ((t119 - lgamma(1.0 + t227)) - lgamma(t104 - t227)) + (t123 * t227)
            t229 = exp(t228 + (t125 * (d_103 - t227)))
            t230 = d_103 - (2.0 * t227)
            t231 = exp(t224 * t230)
            s225 += t229 * (t230 * t231)
            s226 += t229 * ((t230 * t230) * t231)
        moving232 += advance_root(work, 655520, t221 * (t162 + (t102 * s225)), s226, True)
        if moving232 == 0:
            break
    t233 = found_root(work, 655520)
    t234 = 2.0 * where(0.0 == t223, 0.0, t233)
    s216 = 0.0
    for i1 in range(n105):
        t217 = work[327760 + i1]
        t218 = ((t119 - lgamma(1.0 + t217)) - lgamma(t104 - t217)) + (t123 * t217)
        t219 = exp(t218 + (t125 * (d_103 - t217)))
        t235 = d_103 - (2.0 * t217)
        s216 += t219 * exp(t234 * t235)
    t236 = t208 * where((-(s209 + (d_103 * lam_17))) > 0.0, 2.0 * s216, inf)
    work[101] = t236
    t237 = 0.5 * K_47
    t238 = (((0.5 * F_78) * t77) + ((0.5 * H_19) * s29)) + (t237 * s30)
    t239 = ((t238 - (t20 * s35)) - ((0.5 * E_64) * t100)) - (t237 * s30)
    t240 = (t239 + ((0.5 * (t97 - t197)) * t76)) + (t102 * (((0.5 * t77) * s108) + s118))
    t241 = (t240 + (t38 * s36)) + ((((J_146 * M_16) * d_103) * lam_17) * t101)
    work[102] = t241
