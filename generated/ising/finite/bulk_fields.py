# Written by scripts/generate.py from symrep.models.ising.finite.formulas:bulk(True, True)
"""Derived by symrep. Do not edit."""

from symrep.numeric.runtime import FARTHEST_KINK, MAX_STEPS, TINY, advance_root, begin_root, confined, erfc, found_root, inf, inside, log1p, nan, split_gaussian_rule, sqrt, where

SPEC = {'parameters': {'Delta': 'positive',
                'M': 'positive',
                'N': 'positive',
                'curvature': 'positive',
                'lam': 'positive'},
 'axes': ['z'],
 'tables': ['deviations', 'spectrum'],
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
 'results': ['fpr', 'free_energy'],
 'order': ['chi', 'Q', 'E', 'F', 'R', 'eta', 'K', 'H', 'fpr', 'free_energy'],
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
    n17 = int(settings[7])
    M_28 = settings[1]
    lam_29 = settings[4]
    t30 = M_28 * lam_29
    H_31 = work[3]
    t32 = sqrt(H_31)
    t33 = 1.0 / t32
    N_34 = settings[2]
    t35 = 1.0 / sqrt(N_34)
    t36 = (t30 * t33) * t35
    t52 = t30 * t35
    t61 = ((2.0 * M_28) * lam_29) * t35
    K_64 = work[2]
    t65 = 1.0 / K_64
    t71 = -(t65 * t65)
    t74 = 0.5 * (1.0 / (t32 + 1e-160))
    t75 = (t30 * ((t33 * t33) * t74)) * t35
    t82 = 0.5 * M_28
    t83 = (((t82 * lam_29) * sqrt(2.0)) * t33) * t35
    s18 = s19 = s20 = s21 = s22 = s23 = s24 = s25 = s26 = 0.0
    for i1 in range(n17):
        t27 = settings[int(settings[6]) + n17 + i1]
        t37 = 1.0 / settings[int(settings[6]) + i1]
        t38 = t36 * t37
        t39 = -t38
        t40 = FARTHEST_KINK > abs(t39)
        t41 = FARTHEST_KINK > abs(t38)
        work[163880] = where(t40, t39, inf)
        work[163881] = where(t41, t38, inf)
        n42 = split_gaussian_rule(work, 32776, settings[5], 2, 0.0)
        t53 = t52 * t37
        t62 = where((t61 * t37) > 0.0, 0.0, inf)
        t76 = t75 * t37
        t77 = where(t40, t76, 0.0)
        t78 = where(t41, -t76, 0.0)
        s43 = s44 = s45 = s46 = s47 = s48 = s49 = s50 = 0.0
        for i2 in range(n42):
            t51 = work[65552 + i2]
            t54 = work[32776 + i2]
            t55 = t32 * t54
            t56 = where((-(t53 + t55)) > 0.0, -inf, 0.0)
            t57 = where(t56 > (-inf), t56, -inf)
            t58 = where(0.0 > (t53 - t55), inf, 0.0)
            t59 = where(inf > t58, t58, inf)
            t60 = t57 == t59
            t63 = where(t60, t57, nan) == t62
            t66 = where(t63, 0.0, t65)
            s43 += t51 * t66
            t67 = t55 - (t53 * where(inside(0.0, t57, t59) > 0.0, 1.0, -1.0))
            t68 = confined(t67 * t65, t57, t59)
            t69 = where(t60, t57, t68)
            t70 = t69 * t69
            s44 += t51 * t70
            s45 += t51 * where(t63, 0.0, t71)
            t72 = work[131104 + i2]
            t73 = work[98328 + i2]
            t79 = (where(t72 == 0.0, t73, 0.0) * t77) + (where(t72 == 1.0, t73, 0.0) * t78)
            s46 += t79 * t66
            t80 = 2.0 * t69
            s47 += t51 * (t80 * where(t60, 0.0, -(t68 * t65)))
            t81 = (t79 * t70) + (t51 * (t80 * where(t60, 0.0, (t74 * t54) * t65)))
            s48 += t81
            s49 += t51 * (t54 * t69)
            s50 += t51 * where(t69 > 0.0, t69, -t69)
        s18 += t27 * s43
        s19 += t27 * s44
        s20 += t27 * s45
        s21 += t27 * s46
        s22 += t27 * s47
        s23 += t27 * s48
        s24 += t27 * erfc(t83 * t37)
        s25 += t27 * s49
        s26 += t27 * (t37 * s50)
    work[4] = s18
    work[5] = s19
    E_84 = work[0]
    begin_root(work, 196656, 0.0, 0.0, (1.0 / E_84) * (1.0 / s18))
    n86 = int(settings[9])
    t91 = E_84 * s18
    for _ in range(MAX_STEPS):
        moving95 = 0
        t85 = work[196656]
        s87 = s88 = s89 = 0.0
        for i2 in range(n86):
            t90 = settings[int(settings[8]) + n86 + i2]
            t92 = settings[int(settings[8]) + i2]
            t93 = t92 - t85
            t94 = 1.0 / (1.0 + (t91 * t93))
            s87 += t90 * (t94 * t93)
            s88 += t90 * t94
            s89 += t90 * ((t94 * t94) * t93)
        moving95 += advance_root(work, 196656, s87, -(s88 - (t91 * s89)), False)
        if moving95 == 0:
            break
    t96 = found_root(work, 196656)
    t97 = s18 * t96
    work[6] = t97
    F_98 = work[1]
    t99 = s18 * s18
    t100 = F_98 * t99
    s101 = s102 = s103 = s104 = s105 = s106 = s107 = 0.0
    for i1 in range(n86):
        t108 = settings[int(settings[8]) + n86 + i1]
        t109 = settings[int(settings[8]) + i1]
        t110 = t96 - t109
        t111 = 1.0 / (1.0 - (t91 * t110))
        s101 += t108 * t111
        t112 = t111 * t111
        s102 += t108 * (t112 * t110)
        t113 = t110 * t110
        s103 += t108 * (t112 * t113)
        t114 = s18 * t110
        s104 += t108 * ((t112 * t114) * t110)
        s105 += t108 * (((t112 * t91) * t110) + t111)
        t115 = E_84 * t110
        s106 += t108 * ((t112 * t115) * t110)
        s107 += t108 * (t111 * t110)
    t116 = t91 * s102
    t117 = 1.0 / (s101 + t116)
    t118 = t100 * t117
    t119 = E_84 * s19
    t120 = t119 * s18
    t121 = t120 * t117
    t122 = ((s19 * t96) + (t118 * s103)) - (t121 * s103)
    work[7] = t122
    curvature_123 = settings[3]
    t124 = 1.0 / N_34
    t125 = (M_28 * curvature_123) * t124
    work[8] = t125
    Delta_126 = settings[0]
    t127 = (Delta_126 * M_28) * t124
    work[9] = t127
    work[10] = E_84 * t96
    t128 = E_84 * E_84
    t129 = s19 * t128
    t130 = t129 * t117
    t131 = E_84 * F_98
    t132 = t131 * s18
    t133 = t132 * t117
    work[11] = ((F_98 * t96) + (t130 * s103)) - (t133 * s103)
    work[12] = s18
    work[13] = s19
    work[14] = t97
    work[15] = t122
    t134 = 1.0 / s105
    t135 = s104 * t134
    work[32] = t96 - (E_84 * t135)
    t136 = s106 * t134
    work[36] = -(E_84 * t136)
    t137 = t117 * t117
    t150 = t91 * t135
    t157 = t91 * t136
    s138 = s139 = s140 = s141 = s142 = s143 = 0.0
    for i1 in range(n86):
        t144 = settings[int(settings[8]) + n86 + i1]
        t145 = settings[int(settings[8]) + i1]
        t146 = t96 - t145
        t147 = 1.0 / (1.0 - (t91 * t146))
        t148 = t147 * t147
        t149 = s18 * t146
        t151 = t148 * (t149 - t150)
        s138 += t144 * t151
        t152 = 2.0 * t147
        t153 = t152 * t151
        s139 += t144 * ((t153 * t146) - (t148 * t135))
        t154 = t146 * t146
        t155 = 2.0 * t146
        s140 += t144 * ((t153 * t154) - (t148 * (t155 * t135)))
        t156 = E_84 * t146
        t158 = t148 * (t156 - t157)
        s141 += t144 * t158
        t159 = t152 * t158
        s142 += t144 * ((t159 * t146) - (t148 * t136))
        s143 += t144 * ((t159 * t154) - (t148 * (t155 * t136)))
    t160 = t137 * (s138 + ((s18 * s102) + (t91 * s139)))
    t161 = ((((s19 * (2.0 * E_84)) * t117) - (t129 * t160)) * s103) + (t130 * s140)
    t162 = F_98 * s18
    t163 = ((F_98 * t135) - t161) + ((((t162 * t117) - (t132 * t160)) * s103) + (t133 * s140))
    work[40] = -t163
    t164 = t96 - ((t91 * t117) * s103)
    work[41] = t164
    t165 = t137 * (s141 + ((E_84 * s102) + (t91 * s142)))
    t166 = ((F_98 * t136) + (((t129 * t165) * s103) - (t130 * s143))) + ((((t131 * t117) - (t132 * t165)) * s103) + (t133 * s143))
    work[44] = -t166
    work[45] = (t128 * t117) * s103
    work[50] = s20
    work[51] = s21
    work[58] = s22
    work[59] = s23
    work[64] = -(s18 * t135)
    work[68] = t96 - (s18 * t136)
    t167 = ((((s19 * s18) * t117) - (t120 * t160)) * s103) + (t121 * s140)
    t168 = ((s19 * t135) + (((t100 * t160) * s103) - (t118 * s140))) + t167
    work[72] = -t168
    work[73] = (t99 * t117) * s103
    t169 = ((((F_98 * (2.0 * s18)) * t117) - (t100 * t165)) * s103) + (t118 * s143)
    t170 = ((s19 * t136) - t169) + ((((t119 * t117) - (t120 * t165)) * s103) + (t121 * s143))
    work[76] = -t170
    work[77] = t164
    work[80] = s24
    t171 = 0.5 * F_98
    t172 = (0.5 * H_31) * s18
    t173 = 0.5 * K_64
    t174 = t173 * s19
    t175 = t32 * s25
    t176 = 0.5 * E_84
    t177 = t173 * s19
    t178 = (((((t171 * t97) + t172) + t174) - t175) - (t176 * t122)) - t177
    t179 = 0.5 * (t119 - t162)
    t180 = t82 * t124
    t181 = (t178 + (t179 * t96)) - (t180 * ((Delta_126 * t97) - (t122 * curvature_123)))
    t182 = t52 * s26
    work[81] = t181 + t182
    work[82] = t125
    work[83] = t127
    t183 = (abs(s107) + TINY) * (1.0 / (abs(s105) + (TINY * TINY)))
    work[84] = t183 * E_84
    t184 = t137 * (abs(s101) + abs(t116))
    t185 = abs(s103)
    t186 = ((t183 * F_98) + ((t184 * t129) * t185)) + ((t184 * t132) * t185)
    work[85] = t186
    work[86] = abs(s18)
    work[87] = abs(s19)
    t187 = t183 * s18
    work[88] = t187
    t188 = ((t183 * s19) + ((t184 * t100) * t185)) + ((t184 * t120) * t185)
    work[89] = t188
    work[90] = abs(s24)
    t189 = ((((t187 * t171) + t172) + abs(t174)) + abs(t175)) + (t188 * t176)
    t190 = (t189 + t177) + (((0.5 * (t119 + t162)) * abs(t96)) + (t183 * abs(t179)))
    t191 = t190 + (((t187 * Delta_126) + (t188 * curvature_123)) * t180)
    work[91] = t191 + abs(t182)
