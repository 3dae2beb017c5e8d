# Written by scripts/generate.py for 'ising spectrum (y - 1)**2/2'
"""Derived by symrep. Do not edit."""

from symrep.numeric.runtime import FARTHEST_KINK, MAX_STEPS, advance_root, begin_root, counting_rule, erfc, exp, found_root, inf, inside, lgamma, log, log1p, log_erfc, nan, split_gaussian_rule, sqrt, tanh, where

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
    t114 = lgamma(t105)
    t116 = tanh(settings[0])
    t117 = 0.5 * t116
    t118 = log(0.5 + t117)
    t120 = log(0.5 - t117)
    t122 = 1.0 / (1.0 + t78)
    J_123 = work[0]
    t128 = t122 * t122
    t137 = 2.0 * d_104
    s131 = s132 = s133 = 0.0
    for i1 in range(n106):
        t134 = work[327760 + i1]
        t135 = ((t114 - lgamma(1.0 + t134)) - lgamma(t105 - t134)) + (t118 * t134)
        t136 = exp(t135 + (t120 * (d_104 - t134)))
        t138 = t137 - (4.0 * t134)
        s131 += t136 * t138
        s132 += t136 * t134
        t139 = d_104 - (2.0 * t134)
        s133 += t136 * (t139 * t138)
    t140 = d_104 * lam_17
    t141 = where(0.0 > ((0.5 * s131) + t140), inf, 0.0)
    t142 = where(inf > t141, t141, inf)
    begin_root(work, 491640, 0.0, 0.0, t142)
    t150 = 0.5 * s133
    for _ in range(MAX_STEPS):
        moving151 = 0
        t143 = work[491640]
        s144 = 0.0
        for i2 in range(n106):
            t145 = work[327760 + i2]
            t146 = ((t114 - lgamma(1.0 + t145)) - lgamma(t105 - t145)) + (t118 * t145)
            t147 = exp(t146 + (t120 * (d_104 - t145)))
            t148 = t137 - (4.0 * t145)
            t149 = d_104 - (2.0 * t145)
            s144 += t147 * (t148 * (1.0 + (t143 * t149)))
        moving151 += advance_root(work, 491640, t140 + (0.5 * s144), t150, True)
        if moving151 == 0:
            break
    t152 = found_root(work, 491640)
    t153 = where(0.0 == t142, 0.0, t152)
    s107 = s108 = s109 = s110 = s111 = s112 = s113 = 0.0
    for i1 in range(n106):
        t115 = work[327760 + i1]
        t119 = ((t114 - lgamma(1.0 + t115)) - lgamma(t105 - t115)) + (t118 * t115)
        t121 = exp(t119 + (t120 * (d_104 - t115)))
        t124 = d_104 - (2.0 * t115)
        t125 = t78 - (J_123 * t124)
        t126 = 1.0 - (t122 * t125)
        s107 += t121 * (t126 * t124)
        s108 += t121 * (t126 * t126)
        t127 = t122 * t124
        s109 += t121 * (t127 * t124)
        t129 = (t128 * t125) - t122
        s110 += t121 * (t129 * t124)
        t130 = 2.0 * t126
        s111 += t121 * (t130 * t127)
        s112 += t121 * (t130 * t129)
        t154 = 1.0 + (t153 * t124)
        s113 += t121 * (t154 * t154)
    work[9] = (t103 * s107) + (((M_16 * d_104) * lam_17) * t102)
    work[10] = t103 * t122
    t155 = (t101 * t128) + s108
    work[11] = t103 * t155
    work[12] = E_65 * t77
    t156 = E_65 * E_65
    t157 = s30 * t156
    t158 = t157 * t96
    t159 = E_65 * F_79
    t160 = t159 * s29
    t161 = t160 * t96
    work[13] = ((F_79 * t77) + (t158 * s84)) - (t161 * s84)
    work[14] = s29
    work[15] = s30
    work[16] = t78
    work[17] = t101
    work[18] = t103 * s109
    work[25] = t103 * s110
    t162 = t103 * t128
    work[34] = -t162
    work[36] = t103 * s111
    work[43] = -(t103 * ((t101 * ((2.0 * t122) * t128)) - s112))
    work[44] = t162
    t163 = 1.0 / s86
    t164 = s85 * t163
    work[46] = t77 - (E_65 * t164)
    t165 = s87 * t163
    work[50] = -(E_65 * t165)
    t166 = t96 * t96
    t179 = t72 * t164
    t186 = t72 * t165
    s167 = s168 = s169 = s170 = s171 = s172 = 0.0
    for i1 in range(n67):
        t173 = settings[int(settings[6]) + n67 + i1]
        t174 = settings[int(settings[6]) + i1]
        t175 = t77 - t174
        t176 = 1.0 / (1.0 - (t72 * t175))
        t177 = t176 * t176
        t178 = s29 * t175
        t180 = t177 * (t178 - t179)
        s167 += t173 * t180
        t181 = 2.0 * t176
        t182 = t181 * t180
        s168 += t173 * ((t182 * t175) - (t177 * t164))
        t183 = t175 * t175
        t184 = 2.0 * t175
        s169 += t173 * ((t182 * t183) - (t177 * (t184 * t164)))
        t185 = E_65 * t175
        t187 = t177 * (t185 - t186)
        s170 += t173 * t187
        t188 = t181 * t187
        s171 += t173 * ((t188 * t175) - (t177 * t165))
        s172 += t173 * ((t188 * t183) - (t177 * (t184 * t165)))
    t189 = t166 * (s167 + ((s29 * s83) + (t72 * s168)))
    t190 = ((((s30 * (2.0 * E_65)) * t96) - (t157 * t189)) * s84) + (t158 * s169)
    t191 = F_79 * s29
    t192 = ((F_79 * t164) - t190) + ((((t191 * t96) - (t160 * t189)) * s84) + (t161 * s169))
    work[55] = -t192
    t193 = t77 - ((t72 * t96) * s84)
    work[56] = t193
    t194 = t166 * (s170 + ((E_65 * s83) + (t72 * s171)))
    t195 = ((F_79 * t165) + (((t157 * t194) * s84) - (t158 * s172))) + ((((t159 * t96) - (t160 * t194)) * s84) + (t161 * s172))
    work[59] = -t195
    work[60] = (t156 * t96) * s84
    work[66] = s31
    work[67] = s32
    work[75] = s33
    work[76] = s34
    work[82] = -(s29 * t164)
    work[86] = t77 - (s29 * t165)
    t196 = ((((s30 * s29) * t96) - (t99 * t189)) * s84) + (t100 * s169)
    t197 = ((s30 * t164) + (((t81 * t189) * s84) - (t97 * s169))) + t196
    work[91] = -t197
    work[92] = (t80 * t96) * s84
    t198 = ((((F_79 * (2.0 * s29)) * t96) - (t81 * t194)) * s84) + (t97 * s172)
    t199 = ((s30 * t165) - t198) + ((((t98 * t96) - (t99 * t194)) * s84) + (t100 * s172))
    work[95] = -t199
    work[96] = t193
    t200 = ((((0.5 * M_16) * lam_17) * sqrt(2.0)) * t21) * t23
    work[99] = erfc(t200)
    work[100] = log_erfc(t200)
    t201 = 1.0 / lam_17
    t202 = t201 * t201
    t203 = where((-((d_104 - (2.0 * s132)) + t140)) > 0.0, 2.0 * s113, inf)
    work[101] = t202 * t203
    t204 = 0.5 * K_48
    t205 = (((0.5 * F_79) * t78) + ((0.5 * H_19) * s29)) + (t204 * s30)
    t206 = ((t205 - (t20 * s35)) - ((0.5 * E_65) * t101)) - (t204 * s30)
    t207 = ((0.5 * s108) + ((0.5 * t101) * t128)) + ((0.5 * t78) * t155)
    t208 = ((t206 + ((0.5 * (t98 - t191)) * t77)) + (t103 * t207)) + (t38 * s36)
    work[102] = t208 + ((((J_123 * M_16) * d_104) * lam_17) * t102)
