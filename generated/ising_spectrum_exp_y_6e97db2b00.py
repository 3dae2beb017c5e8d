# Written by scripts/generate.py for 'ising spectrum exp(-y)'
"""Derived by symrep. Do not edit."""

from symrep.numeric.runtime import FARTHEST_KINK, MAX_STEPS, advance_root, begin_root, counting_rule, erfc, exp, found_root, gaussian_rule, inf, inside, lgamma, log, log1p, log_erfc, nan, split_gaussian_rule, sqrt, tanh, where, wright_omega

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
        t52 = t51 * t49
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
    s82 = s83 = s84 = s85 = s86 = s87 = 0.0
    for i1 in range(n67):
        t88 = settings[int(settings[6]) + n67 + i1]
        t89 = settings[int(settings[6]) + i1]
        t90 = t77 - t89
        t91 = 1.0 / (1.0 - (t72 * t90))
        s82 += t88 * t91
        t92 = t91 * t91
        s83 += t88 * (t92 * t90)
        t93 = t90 * t90
        s84 += t88 * (t92 * t93)
        t94 = s29 * t90
        s85 += t88 * ((t92 * t94) * t90)
        s86 += t88 * (((t92 * t72) * t90) + t91)
        t95 = E_65 * t90
        s87 += t88 * ((t92 * t95) * t90)
    t96 = 1.0 / (s82 + (t72 * s83))
    t97 = t81 * t96
    t98 = E_65 * s30
    t99 = t98 * s29
    t100 = t99 * t96
    t101 = ((s30 * t77) + (t97 * s84)) - (t100 * s84)
    work[8] = t101
    t102 = 1.0 / N_22
    t103 = M_16 * t102
    d_104 = settings[3]
    t105 = 1.0 + d_104
    n106 = counting_rule(work, 327760, t105)
    t120 = lgamma(t105)
    t122 = tanh(settings[0])
    t123 = 0.5 * t122
    t124 = log(0.5 + t123)
    t126 = log(0.5 - t123)
    n129 = gaussian_rule(work, 491640, settings[5])
    t143 = log(t78)
    t144 = sqrt(t101)
    J_147 = work[0]
    t158 = 0.5 * (1.0 / (t144 + 1e-160))
    s107 = s108 = s109 = s110 = s111 = s112 = s113 = s114 = s115 = s116 = s117 = s118 = s119 = 0.0
    for i1 in range(n106):
        t121 = work[327760 + i1]
        t125 = ((t120 - lgamma(1.0 + t121)) - lgamma(t105 - t121)) + (t124 * t121)
        t127 = exp(t125 + (t126 * (d_104 - t121)))
        t128 = d_104 - (2.0 * t121)
        t148 = J_147 * t128
        s130 = s131 = s132 = s133 = s134 = s135 = s136 = s137 = s138 = s139 = s140 = s141 = 0.0
        for i2 in range(n129):
            t142 = work[524416 + i2]
            t145 = work[491640 + i2]
            t146 = t144 * t145
            t149 = wright_omega((t143 - t146) + t148)
            t150 = where((-(1.0 - t149)) > 0.0, t143 - log(t149), (t146 - t148) + t149)
            t151 = exp(-t150)
            s130 += t142 * t151
            t152 = 1.0 / (1.0 + (t78 * t151))
            s131 += t142 * (t152 * t151)
            t153 = exp(-(2.0 * t150))
            s132 += t142 * t153
            t154 = t128 * t152
            t155 = t151 * t154
            s133 += t142 * t155
            t156 = t151 * t152
            t157 = t151 * t156
            s134 += t142 * t157
            t159 = (t158 * t145) * t152
            t160 = t151 * t159
            s135 += t142 * t160
            t161 = t152 * t152
            s136 += t142 * (((t161 * (t78 * t155)) * t151) - (t152 * t155))
            t162 = t142 * (((t161 * (t151 - (t78 * t157))) * t151) + (t152 * t157))
            s137 += t162
            s138 += t142 * (((t161 * (t78 * t160)) * t151) - (t152 * t160))
            s139 += t142 * (t153 * (2.0 * t154))
            s140 += t142 * (t153 * (2.0 * t156))
            s141 += t142 * (t153 * (2.0 * t159))
        s107 += t127 * (t128 * s130)
        s108 += t127 * s131
        s109 += t127 * s132
        s110 += t127 * (t128 * s133)
        s111 += t127 * (t128 * s134)
        s112 += t127 * (t128 * s135)
        s113 += t127 * s136
        s114 += t127 * s137
        s115 += t127 * s138
        s116 += t127 * s139
        s117 += t127 * s140
        s118 += t127 * s141
        s119 += t127 * s130
    work[9] = (t103 * s107) + (((M_16 * d_104) * lam_17) * t102)
    work[10] = t103 * s108
    work[11] = t103 * s109
    work[12] = E_65 * t77
    t163 = E_65 * E_65
    t164 = s30 * t163
    t165 = t164 * t96
    t166 = E_65 * F_79
    t167 = t166 * s29
    t168 = t167 * t96
    work[13] = ((F_79 * t77) + (t165 * s84)) - (t168 * s84)
    work[14] = s29
    work[15] = s30
    work[16] = t78
    work[17] = t101
    work[18] = t103 * s110
    work[25] = -(t103 * s111)
    work[26] = -(t103 * s112)
    work[27] = -(t103 * s113)
    work[34] = -(t103 * s114)
    work[35] = t103 * s115
    work[36] = t103 * s116
    work[43] = -(t103 * s117)
    work[44] = -(t103 * s118)
    t169 = 1.0 / s86
    t170 = s85 * t169
    work[46] = t77 - (E_65 * t170)
    t171 = s87 * t169
    work[50] = -(E_65 * t171)
    t172 = t96 * t96
    t185 = t72 * t170
    t192 = t72 * t171
    s173 = s174 = s175 = s176 = s177 = s178 = 0.0
    for i1 in range(n67):
        t179 = settings[int(settings[6]) + n67 + i1]
        t180 = settings[int(settings[6]) + i1]
        t181 = t77 - t180
        t182 = 1.0 / (1.0 - (t72 * t181))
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
        t191 = E_65 * t181
        t193 = t183 * (t191 - t192)
        s176 += t179 * t193
        t194 = t187 * t193
        s177 += t179 * ((t194 * t181) - (t183 * t171))
        s178 += t179 * ((t194 * t189) - (t183 * (t190 * t171)))
    t195 = t172 * (s173 + ((s29 * s83) + (t72 * s174)))
    t196 = ((((s30 * (2.0 * E_65)) * t96) - (t164 * t195)) * s84) + (t165 * s175)
    t197 = F_79 * s29
    t198 = ((F_79 * t170) - t196) + ((((t197 * t96) - (t167 * t195)) * s84) + (t168 * s175))
    work[55] = -t198
    t199 = t77 - ((t72 * t96) * s84)
    work[56] = t199
    t200 = t172 * (s176 + ((E_65 * s83) + (t72 * s177)))
    t201 = ((F_79 * t171) + (((t164 * t200) * s84) - (t165 * s178))) + ((((t166 * t96) - (t167 * t200)) * s84) + (t168 * s178))
    work[59] = -t201
    work[60] = (t163 * t96) * s84
    work[66] = s31
    work[67] = s32
    work[75] = s33
    work[76] = s34
    work[82] = -(s29 * t170)
    work[86] = t77 - (s29 * t171)
    t202 = ((((s30 * s29) * t96) - (t99 * t195)) * s84) + (t100 * s175)
    t203 = ((s30 * t170) + (((t81 * t195) * s84) - (t97 * s175))) + t202
    work[91] = -t203
    work[92] = (t80 * t96) * s84
    t204 = ((((F_79 * (2.0 * s29)) * t96) - (t81 * t200)) * s84) + (t97 * s178)
    t205 = ((s30 * t171) - t204) + ((((t98 * t96) - (t99 * t200)) * s84) + (t100 * s178))
    work[95] = -t205
    work[96] = t199
    t206 = ((((0.5 * M_16) * lam_17) * sqrt(2.0)) * t21) * t23
    work[99] = erfc(t206)
    work[100] = log_erfc(t206)
    t207 = 1.0 / lam_17
    t208 = t207 * t207
    s209 = s210 = 0.0
    for i1 in range(n106):
        t211 = work[327760 + i1]
        t212 = ((t120 - lgamma(1.0 + t211)) - lgamma(t105 - t211)) + (t124 * t211)
        t213 = exp(t212 + (t126 * (d_104 - t211)))
        s209 += t213 * t211
        t214 = d_104 - (2.0 * t211)
        s210 += t213 * t214
    t215 = d_104 * lam_17
    t220 = where(0.0 > (t215 + s210), inf, 0.0)
    t221 = where(inf > t220, t220, inf)
    begin_root(work, 655520, 0.0, 0.0, t221)
    for _ in range(MAX_STEPS):
        moving230 = 0
        t222 = work[655520]
        s223 = s224 = 0.0
        for i2 in range(n106):
            t225 = work[327760 + i2]
            t226 = ((t120 - lgamma(1.0 + t225)) - lgamma(t105 - t225)) + (t124 * t225)
            t227 = exp(t226 + (t126 * (d_104 - t225)))
            t228 = d_104 - (2.0 * t225)
            t229 = exp(t222 * t228)
            s223 += t227 * (t228 * t229)
            s224 += t227 * ((t228 * t228) * t229)
        moving230 += advance_root(work, 655520, t215 + s223, s224, True)
        if moving230 == 0:
            break
    t231 = found_root(work, 655520)
    t232 = 2.0 * where(0.0 == t221, 0.0, t231)
    s216 = 0.0
    for i1 in range(n106):
        t217 = work[327760 + i1]
        t218 = ((t120 - lgamma(1.0 + t217)) - lgamma(t105 - t217)) + (t124 * t217)
        t219 = exp(t218 + (t126 * (d_104 - t217)))
        t233 = d_104 - (2.0 * t217)
        s216 += t219 * exp(t232 * t233)
    t234 = where((-((d_104 - (2.0 * s209)) + t215)) > 0.0, 2.0 * s216, inf)
    work[101] = t208 * t234
    t235 = 0.5 * K_48
    t236 = (((0.5 * F_79) * t78) + ((0.5 * H_19) * s29)) + (t235 * s30)
    t237 = ((t236 - (t20 * s35)) - ((0.5 * E_65) * t101)) - (t235 * s30)
    t238 = (t237 + ((0.5 * (t98 - t197)) * t77)) + (t103 * (((0.5 * t78) * s109) + s119))
    t239 = (t238 + (t38 * s36)) + ((((J_147 * M_16) * d_104) * lam_17) * t102)
    work[102] = t239
