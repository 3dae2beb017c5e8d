# Written by scripts/generate.py from symrep.models.ising.finite.formulas:bulk(True)
"""Derived by symrep. Do not edit."""

from symrep.numeric.runtime import FARTHEST_KINK, MAX_STEPS, TINY, advance_root, begin_root, confined, erfc, erfc_decay, exp, found_root, inf, inside, log1p, log_erfc, nan, pi, split_gaussian_rule, sqrt, where

SPEC = {'parameters': {'Delta': 'positive',
                'M': 'positive',
                'N': 'positive',
                'curvature': 'positive',
                'lam': 'positive'},
 'axes': ['z'],
 'tables': ['spectrum'],
 'rows': 10,
 'is_adaptive': False,
 'unknowns': {'E': 'positive',
              'F': 'positive',
              'K': 'positive',
              'H': 'positive',
              'eta': 'positive',
              'R': 'positive',
              'chi': 'positive',
              'Q': 'positive'},
 'explicit': [True, True, True, True],
 'results': ['fpr', 'log_fpr', 'free_energy'],
 'order': ['chi', 'Q', 'E', 'F', 'R', 'eta', 'K', 'H', 'fpr', 'log_fpr', 'free_energy'],
 'is_trusted': True,
 'easy': {}}


def kernel(settings, work, count):
    if count == 0:
        M_1 = settings[1]
        curvature_2 = settings[3]
        N_3 = settings[2]
        t4 = 1.0 / N_3
        t5 = (M_1 * curvature_2) * t4
        work[0] = t5
        Delta_6 = settings[0]
        t7 = 1.0 / Delta_6
        t8 = 1.0 / M_1
        t9 = t8 * t8
        t10 = N_3 * N_3
        lam_11 = settings[4]
        t12 = 1.0 / lam_11
        t13 = t12 * t12
        t14 = log1p((3.0 * N_3) * t8)
        t15 = (((t7 * t7) * t9) * t10) + ((((4.0 * (t9 * t9)) * t10) * (t13 * t13)) * (t14 * t14))
        t16 = 1.0 / sqrt(t15)
        work[1] = t16
        work[2] = t5
        work[3] = t16
        return
    if count == 2:
        work[32775] = 0.0
        work[32774] = 0.0
        return
    M_17 = settings[1]
    lam_18 = settings[4]
    t19 = M_17 * lam_18
    H_20 = work[3]
    t21 = sqrt(H_20)
    t22 = 1.0 / t21
    N_23 = settings[2]
    t24 = 1.0 / sqrt(N_23)
    t25 = (t19 * t22) * t24
    t26 = -t25
    t27 = FARTHEST_KINK > abs(t26)
    t28 = FARTHEST_KINK > abs(t25)
    work[163880] = where(t27, t26, inf)
    work[163881] = where(t28, t25, inf)
    n29 = split_gaussian_rule(work, 32776, settings[5], 2, 0.0)
    t39 = t19 * t24
    t47 = where((((2.0 * M_17) * lam_18) * t24) > 0.0, 0.0, inf)
    K_49 = work[2]
    t50 = 1.0 / K_49
    t56 = -(t50 * t50)
    t59 = 0.5 * (1.0 / (t21 + 1e-160))
    t60 = (t19 * ((t22 * t22) * t59)) * t24
    t61 = where(t27, t60, 0.0)
    t62 = where(t28, -t60, 0.0)
    s30 = s31 = s32 = s33 = s34 = s35 = s36 = s37 = 0.0
    for i1 in range(n29):
        t38 = work[65552 + i1]
        t40 = work[32776 + i1]
        t41 = t21 * t40
        t42 = where((-(t39 + t41)) > 0.0, -inf, 0.0)
        t43 = where(t42 > (-inf), t42, -inf)
        t44 = where(0.0 > (t39 - t41), inf, 0.0)
        t45 = where(inf > t44, t44, inf)
        t46 = t43 == t45
        t48 = where(t46, t43, nan) == t47
        t51 = where(t48, 0.0, t50)
        s30 += t38 * t51
        t52 = t41 - (t39 * where(inside(0.0, t43, t45) > 0.0, 1.0, -1.0))
        t53 = confined(t52 * t50, t43, t45)
        t54 = where(t46, t43, t53)
        t55 = t54 * t54
        s31 += t38 * t55
        s32 += t38 * where(t48, 0.0, t56)
        t57 = work[131104 + i1]
        t58 = work[98328 + i1]
        t63 = (where(t57 == 0.0, t58, 0.0) * t61) + (where(t57 == 1.0, t58, 0.0) * t62)
        s33 += t63 * t51
        t64 = 2.0 * t54
        s34 += t38 * (t64 * where(t46, 0.0, -(t53 * t50)))
        t65 = (t63 * t55) + (t38 * (t64 * where(t46, 0.0, (t59 * t40) * t50)))
        s35 += t65
        s36 += t38 * (t40 * t54)
        s37 += t38 * where(t54 > 0.0, t54, -t54)
    work[4] = s30
    work[5] = s31
    E_66 = work[0]
    begin_root(work, 196656, 0.0, 0.0, (1.0 / E_66) * (1.0 / s30))
    n68 = int(settings[7])
    t73 = E_66 * s30
    for _ in range(MAX_STEPS):
        moving77 = 0
        t67 = work[196656]
        s69 = s70 = s71 = 0.0
        for i2 in range(n68):
            t72 = settings[int(settings[6]) + n68 + i2]
            t74 = settings[int(settings[6]) + i2]
            t75 = t74 - t67
            t76 = 1.0 / (1.0 + (t73 * t75))
            s69 += t72 * (t76 * t75)
            s70 += t72 * t76
            s71 += t72 * ((t76 * t76) * t75)
        moving77 += advance_root(work, 196656, s69, -(s70 - (t73 * s71)), False)
        if moving77 == 0:
            break
    t78 = found_root(work, 196656)
    t79 = s30 * t78
    work[6] = t79
    F_80 = work[1]
    t81 = s30 * s30
    t82 = F_80 * t81
    s83 = s84 = s85 = s86 = s87 = s88 = s89 = 0.0
    for i1 in range(n68):
        t90 = settings[int(settings[6]) + n68 + i1]
        t91 = settings[int(settings[6]) + i1]
        t92 = t78 - t91
        t93 = 1.0 / (1.0 - (t73 * t92))
        s83 += t90 * t93
        t94 = t93 * t93
        s84 += t90 * (t94 * t92)
        t95 = t92 * t92
        s85 += t90 * (t94 * t95)
        t96 = s30 * t92
        s86 += t90 * ((t94 * t96) * t92)
        s87 += t90 * (((t94 * t73) * t92) + t93)
        t97 = E_66 * t92
        s88 += t90 * ((t94 * t97) * t92)
        s89 += t90 * (t93 * t92)
    t98 = t73 * s84
    t99 = 1.0 / (s83 + t98)
    t100 = t82 * t99
    t101 = E_66 * s31
    t102 = t101 * s30
    t103 = t102 * t99
    t104 = ((s31 * t78) + (t100 * s85)) - (t103 * s85)
    work[7] = t104
    curvature_105 = settings[3]
    t106 = 1.0 / N_23
    t107 = (M_17 * curvature_105) * t106
    work[8] = t107
    Delta_108 = settings[0]
    t109 = (Delta_108 * M_17) * t106
    work[9] = t109
    work[10] = E_66 * t78
    t110 = E_66 * E_66
    t111 = s31 * t110
    t112 = t111 * t99
    t113 = E_66 * F_80
    t114 = t113 * s30
    t115 = t114 * t99
    work[11] = ((F_80 * t78) + (t112 * s85)) - (t115 * s85)
    work[12] = s30
    work[13] = s31
    work[14] = t79
    work[15] = t104
    t116 = 1.0 / s87
    t117 = s86 * t116
    work[32] = t78 - (E_66 * t117)
    t118 = s88 * t116
    work[36] = -(E_66 * t118)
    t119 = t99 * t99
    t132 = t73 * t117
    t139 = t73 * t118
    s120 = s121 = s122 = s123 = s124 = s125 = 0.0
    for i1 in range(n68):
        t126 = settings[int(settings[6]) + n68 + i1]
        t127 = settings[int(settings[6]) + i1]
        t128 = t78 - t127
        t129 = 1.0 / (1.0 - (t73 * t128))
        t130 = t129 * t129
        t131 = s30 * t128
        t133 = t130 * (t131 - t132)
        s120 += t126 * t133
        t134 = 2.0 * t129
        t135 = t134 * t133
        s121 += t126 * ((t135 * t128) - (t130 * t117))
        t136 = t128 * t128
        t137 = 2.0 * t128
        s122 += t126 * ((t135 * t136) - (t130 * (t137 * t117)))
        t138 = E_66 * t128
        t140 = t130 * (t138 - t139)
        s123 += t126 * t140
        t141 = t134 * t140
        s124 += t126 * ((t141 * t128) - (t130 * t118))
        s125 += t126 * ((t141 * t136) - (t130 * (t137 * t118)))
    t142 = t119 * (s120 + ((s30 * s84) + (t73 * s121)))
    t143 = ((((s31 * (2.0 * E_66)) * t99) - (t111 * t142)) * s85) + (t112 * s122)
    t144 = F_80 * s30
    t145 = ((F_80 * t117) - t143) + ((((t144 * t99) - (t114 * t142)) * s85) + (t115 * s122))
    work[40] = -t145
    t146 = t78 - ((t73 * t99) * s85)
    work[41] = t146
    t147 = t119 * (s123 + ((E_66 * s84) + (t73 * s124)))
    t148 = ((F_80 * t118) + (((t111 * t147) * s85) - (t112 * s125))) + ((((t113 * t99) - (t114 * t147)) * s85) + (t115 * s125))
    work[44] = -t148
    work[45] = (t110 * t99) * s85
    work[50] = s32
    work[51] = s33
    work[58] = s34
    work[59] = s35
    work[64] = -(s30 * t117)
    work[68] = t78 - (s30 * t118)
    t149 = ((((s31 * s30) * t99) - (t102 * t142)) * s85) + (t103 * s122)
    t150 = ((s31 * t117) + (((t82 * t142) * s85) - (t100 * s122))) + t149
    work[72] = -t150
    work[73] = (t81 * t99) * s85
    t151 = ((((F_80 * (2.0 * s30)) * t99) - (t82 * t147)) * s85) + (t100 * s125)
    t152 = ((s31 * t118) - t151) + ((((t101 * t99) - (t102 * t147)) * s85) + (t103 * s125))
    work[76] = -t152
    work[77] = t146
    t153 = 0.5 * M_17
    t154 = (((t153 * lam_18) * sqrt(2.0)) * t22) * t24
    t155 = erfc(t154)
    work[80] = t155
    t156 = log_erfc(t154)
    work[81] = t156
    t157 = 0.5 * F_80
    t158 = (0.5 * H_20) * s30
    t159 = 0.5 * K_49
    t160 = t159 * s31
    t161 = t21 * s36
    t162 = 0.5 * E_66
    t163 = t159 * s31
    t164 = (((((t157 * t79) + t158) + t160) - t161) - (t162 * t104)) - t163
    t165 = 0.5 * (t101 - t144)
    t166 = t153 * t106
    t167 = (t164 + (t165 * t78)) - (t166 * ((Delta_108 * t79) - (t104 * curvature_105)))
    t168 = t39 * s37
    work[82] = t167 + t168
    work[83] = t107
    work[84] = t109
    t169 = (abs(s89) + TINY) * (1.0 / (abs(s87) + (TINY * TINY)))
    work[85] = t169 * E_66
    t170 = t119 * (abs(s83) + abs(t98))
    t171 = abs(s85)
    t172 = ((t169 * F_80) + ((t170 * t111) * t171)) + ((t170 * t114) * t171)
    work[86] = t172
    work[87] = abs(s30)
    work[88] = abs(s31)
    t173 = t169 * s30
    work[89] = t173
    t174 = ((t169 * s31) + ((t170 * t82) * t171)) + ((t170 * t102) * t171)
    work[90] = t174
    t175 = t155 + (((2.0 * (1.0 / sqrt(pi))) * exp(-(t154 * t154))) * t154)
    work[91] = t175
    work[92] = abs(t156) + (abs(2.0 * erfc_decay(t154)) * t154)
    t176 = ((((t173 * t157) + t158) + abs(t160)) + abs(t161)) + (t174 * t162)
    t177 = (t176 + t163) + (((0.5 * (t101 + t144)) * abs(t78)) + (t169 * abs(t165)))
    t178 = t177 + (((t173 * Delta_108) + (t174 * curvature_105)) * t166)
    work[93] = t178 + abs(t168)
