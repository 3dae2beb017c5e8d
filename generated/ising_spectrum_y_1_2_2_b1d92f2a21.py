# Written by scripts/generate.py for 'ising spectrum (y - 1)**2/2'
"""Derived by symrep. Do not edit."""

from symrep.numeric.runtime import MAX_STEPS, advance_root, begin_root, counting_rule, erfc, exp, found_root, inf, inside, lgamma, log, log1p, log_erfc, split_gaussian_rule, sqrt, tanh, where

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
    t113 = lgamma(t104)
    t115 = tanh(settings[0])
    t116 = 0.5 * t115
    t117 = log(0.5 + t116)
    t119 = log(0.5 - t116)
    t121 = 1.0 / (1.0 + t77)
    J_122 = work[0]
    t127 = t121 * t121
    t130 = 1.0 / M_16
    t131 = N_22 * t130
    t132 = 0.5 * M_16
    t133 = t132 * t101
    t140 = 2.0 * d_103
    t143 = 1.0 + (1e-20 * d_103)
    s134 = s135 = s136 = 0.0
    for i1 in range(n105):
        t137 = work[327760 + i1]
        t138 = ((t113 - lgamma(1.0 + t137)) - lgamma(t104 - t137)) + (t117 * t137)
        t139 = exp(t138 + (t119 * (d_103 - t137)))
        t141 = t140 - (4.0 * t137)
        s134 += t139 * t141
        t142 = d_103 - (2.0 * t137)
        s135 += t139 * (t142 * (t143 - (2e-20 * t137)))
        s136 += t139 * (t142 * t141)
    t144 = ((M_16 * d_103) * lam_17) * t101
    t145 = where(0.0 > (t131 * ((t133 * s134) + t144)), inf, 0.0)
    t146 = where(inf > t145, t145, inf)
    begin_root(work, 491640, 0.0, 0.0, t146)
    t154 = 0.5 * s136
    for _ in range(MAX_STEPS):
        moving155 = 0
        t147 = work[491640]
        s148 = 0.0
        for i2 in range(n105):
            t149 = work[327760 + i2]
            t150 = ((t113 - lgamma(1.0 + t149)) - lgamma(t104 - t149)) + (t117 * t149)
            t151 = exp(t150 + (t119 * (d_103 - t149)))
            t152 = t140 - (4.0 * t149)
            t153 = d_103 - (2.0 * t149)
            s148 += t151 * (t152 * (1.0 + (t147 * t153)))
        moving155 += advance_root(work, 491640, t131 * (t144 + (t133 * s148)), t154, True)
        if moving155 == 0:
            break
    t156 = found_root(work, 491640)
    t157 = where(0.0 == t146, 0.0, t156)
    s106 = s107 = s108 = s109 = s110 = s111 = s112 = 0.0
    for i1 in range(n105):
        t114 = work[327760 + i1]
        t118 = ((t113 - lgamma(1.0 + t114)) - lgamma(t104 - t114)) + (t117 * t114)
        t120 = exp(t118 + (t119 * (d_103 - t114)))
        t123 = d_103 - (2.0 * t114)
        t124 = t77 - (J_122 * t123)
        t125 = 1.0 - (t121 * t124)
        s106 += t120 * (t125 * t123)
        s107 += t120 * (t125 * t125)
        t126 = t121 * t123
        s108 += t120 * (t126 * t123)
        t128 = (t127 * t124) - t121
        s109 += t120 * (t128 * t123)
        t129 = 2.0 * t125
        s110 += t120 * (t129 * t126)
        s111 += t120 * (t129 * t128)
        t158 = 1.0 + (t157 * t123)
        s112 += t120 * (t158 * t158)
    work[9] = (t102 * s106) + t144
    work[10] = t102 * t121
    t159 = (t100 * t127) + s107
    work[11] = t102 * t159
    work[12] = E_64 * t76
    t160 = E_64 * E_64
    t161 = s30 * t160
    t162 = t161 * t95
    t163 = E_64 * F_78
    t164 = t163 * s29
    t165 = t164 * t95
    work[13] = ((F_78 * t76) + (t162 * s83)) - (t165 * s83)
    work[14] = s29
    work[15] = s30
    work[16] = t77
    work[17] = t100
    work[18] = t102 * s108
    work[25] = t102 * s109
    t166 = t102 * t127
    work[34] = -t166
    work[36] = t102 * s110
    work[43] = -(t102 * ((t100 * ((2.0 * t121) * t127)) - s111))
    work[44] = t166
    t167 = 1.0 / s85
    t168 = s84 * t167
    work[46] = t76 - (E_64 * t168)
    t169 = s86 * t167
    work[50] = -(E_64 * t169)
    t170 = t95 * t95
    t183 = t71 * t168
    t190 = t71 * t169
    s171 = s172 = s173 = s174 = s175 = s176 = 0.0
    for i1 in range(n66):
        t177 = settings[int(settings[6]) + n66 + i1]
        t178 = settings[int(settings[6]) + i1]
        t179 = t76 - t178
        t180 = 1.0 / (1.0 - (t71 * t179))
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
        t189 = E_64 * t179
        t191 = t181 * (t189 - t190)
        s174 += t177 * t191
        t192 = t185 * t191
        s175 += t177 * ((t192 * t179) - (t181 * t169))
        s176 += t177 * ((t192 * t187) - (t181 * (t188 * t169)))
    t193 = t170 * (s171 + ((s29 * s82) + (t71 * s172)))
    t194 = ((((s30 * (2.0 * E_64)) * t95) - (t161 * t193)) * s83) + (t162 * s173)
    t195 = F_78 * s29
    t196 = ((F_78 * t168) - t194) + ((((t195 * t95) - (t164 * t193)) * s83) + (t165 * s173))
    work[55] = -t196
    t197 = t76 - ((t71 * t95) * s83)
    work[56] = t197
    t198 = t170 * (s174 + ((E_64 * s82) + (t71 * s175)))
    t199 = ((F_78 * t169) + (((t161 * t198) * s83) - (t162 * s176))) + ((((t163 * t95) - (t164 * t198)) * s83) + (t165 * s176))
    work[59] = -t199
    work[60] = (t160 * t95) * s83
    work[66] = s31
    work[67] = s32
    work[75] = s33
    work[76] = s34
    work[82] = -(s29 * t168)
    work[86] = t76 - (s29 * t169)
    t200 = ((((s30 * s29) * t95) - (t98 * t193)) * s83) + (t99 * s173)
    t201 = ((s30 * t168) + (((t80 * t193) * s83) - (t96 * s173))) + t200
    work[91] = -t201
    work[92] = (t79 * t95) * s83
    t202 = ((((F_78 * (2.0 * s29)) * t95) - (t80 * t198)) * s83) + (t96 * s176)
    t203 = ((s30 * t169) - t202) + ((((t97 * t95) - (t98 * t198)) * s83) + (t99 * s176))
    work[95] = -t203
    work[96] = t197
    if count != 2:
        return
    t204 = (((t132 * lam_17) * sqrt(2.0)) * t21) * t23
    work[99] = erfc(t204)
    work[100] = log_erfc(t204)
    t205 = 1.0 / lam_17
    t206 = t205 * t205
    t207 = t206 * where((-((d_103 * lam_17) + s135)) > 0.0, 2.0 * s112, inf)
    work[101] = t207
    t208 = 0.5 * K_47
    t209 = (((0.5 * F_78) * t77) + ((0.5 * H_19) * s29)) + (t208 * s30)
    t210 = ((t209 - (t20 * s35)) - ((0.5 * E_64) * t100)) - (t208 * s30)
    t211 = ((0.5 * s107) + ((0.5 * t100) * t127)) + ((0.5 * t77) * t159)
    t212 = ((t210 + ((0.5 * (t97 - t195)) * t76)) + (t102 * t211)) + (t38 * s36)
    work[102] = t212 + ((((J_122 * M_16) * d_103) * lam_17) * t101)
