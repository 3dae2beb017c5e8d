# Written by scripts/generate.py for 'ising far spins tree'
"""Derived by symrep. Do not edit."""

from symrep.numeric.runtime import FARTHEST_KINK, MAX_STEPS, advance_root, begin_root, cos, erfc, found_root, inf, inside, interval_rule, log1p, log_erfc, nan, pi, sigmoid, sin, split_gaussian_rule, sqrt, tanh, where

SPEC = {'parameters': {'Delta': 'positive',
                'K0': 'positive',
                'M': 'positive',
                'N': 'positive',
                'curvature': 'positive',
                'd': 'positive',
                'lam': 'positive'},
 'axes': ['theta', 'z'],
 'tables': [],
 'rows': 15,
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
 'easy': {}}


def kernel(settings, work, count):
    if count == 0:
        M_1 = settings[2]
        curvature_2 = settings[4]
        N_3 = settings[3]
        t4 = 1.0 / N_3
        t5 = (M_1 * curvature_2) * t4
        work[0] = t5
        Delta_6 = settings[0]
        t7 = 1.0 / Delta_6
        t8 = 1.0 / M_1
        t9 = t8 * t8
        t10 = N_3 * N_3
        lam_11 = settings[6]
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
        return
    M_17 = settings[2]
    lam_18 = settings[6]
    t19 = M_17 * lam_18
    H_20 = work[3]
    t21 = sqrt(H_20)
    t22 = 1.0 / t21
    N_23 = settings[3]
    t24 = 1.0 / sqrt(N_23)
    t25 = (t19 * t22) * t24
    t26 = -t25
    t27 = FARTHEST_KINK > abs(t26)
    t28 = FARTHEST_KINK > abs(t25)
    work[163880] = where(t27, t26, inf)
    work[163881] = where(t28, t25, inf)
    n29 = split_gaussian_rule(work, 32776, settings[8], 2, 0.0)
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
        t53 = t52 * t50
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
    n68 = interval_rule(work, 327760, settings[7], 0, 0.0, pi)
    d_72 = settings[5]
    t73 = 4.0 - (4.0 * d_72)
    t74 = 2.0 - d_72
    t75 = t74 * t74
    t81 = E_66 * s30
    K_82 = settings[1]
    t83 = 2.0 * K_82
    t84 = (4.0 * sigmoid(-t83)) * sigmoid(t83)
    t85 = tanh(K_82)
    t86 = 1.0 - d_72
    t87 = 1.0 - ((t85 * t85) * t86)
    t88 = (2.0 * sqrt(-t86)) * t85
    s92 = 0.0
    for i1 in range(n68):
        t93 = work[327760 + i1]
        t94 = 1.0 / sin(t93)
        t95 = 1.0 / (t73 - (t75 * (t94 * t94)))
        t96 = (-t95) > 0.0
        t97 = work[360536 + i1] * t95
        s92 += where(t96, -t97, 0.0)
    t98 = 1.0 / s92
    for _ in range(MAX_STEPS):
        moving99 = 0
        t67 = work[196656]
        s69 = s70 = s71 = 0.0
        for i2 in range(n68):
            t76 = work[327760 + i2]
            t77 = 1.0 / sin(t76)
            t78 = 1.0 / (t73 - (t75 * (t77 * t77)))
            t79 = (-t78) > 0.0
            t80 = work[360536 + i2] * t78
            t89 = t84 * (1.0 / (t87 - (t88 * cos(t76))))
            t90 = t67 - t89
            t91 = 1.0 / (1.0 - (t81 * t90))
            s69 += where(t79, t80 * (t91 * t90), 0.0)
            s70 += where(t79, -(t80 * t91), 0.0)
            s71 += where(t79, t80 * ((t91 * t91) * t90), 0.0)
        moving99 += advance_root(work, 196656, s69 * t98, -((s70 * t98) - (t81 * (s71 * t98))), False)
        if moving99 == 0:
            break
    t100 = found_root(work, 196656)
    t101 = s30 * t100
    work[6] = t101
    F_102 = work[1]
    t103 = s30 * s30
    t104 = F_102 * t103
    s105 = s106 = s107 = s108 = s109 = s110 = 0.0
    for i1 in range(n68):
        t111 = work[327760 + i1]
        t112 = 1.0 / sin(t111)
        t113 = 1.0 / (t73 - (t75 * (t112 * t112)))
        t114 = (-t113) > 0.0
        t115 = work[360536 + i1] * t113
        t116 = t84 * (1.0 / (t87 - (t88 * cos(t111))))
        t117 = t100 - t116
        t118 = 1.0 / (1.0 - (t81 * t117))
        s105 += where(t114, -(t115 * t118), 0.0)
        t119 = t118 * t118
        s106 += where(t114, t115 * (t119 * t117), 0.0)
        t120 = t117 * t117
        s107 += where(t114, -(t115 * (t119 * t120)), 0.0)
        t121 = s30 * t117
        s108 += where(t114, t115 * ((t119 * t121) * t117), 0.0)
        s109 += where(t114, t115 * (((t119 * t81) * t117) + t118), 0.0)
        t122 = E_66 * t117
        s110 += where(t114, t115 * ((t119 * t122) * t117), 0.0)
    t123 = s106 * t98
    t124 = 1.0 / ((s105 * t98) - (t81 * t123))
    t125 = t104 * t124
    t126 = s107 * t98
    t127 = E_66 * s31
    t128 = t127 * s30
    t129 = t128 * t124
    t130 = ((s31 * t100) + (t125 * t126)) - (t129 * t126)
    work[7] = t130
    curvature_131 = settings[4]
    t132 = 1.0 / N_23
    t133 = (M_17 * curvature_131) * t132
    work[8] = t133
    Delta_134 = settings[0]
    work[9] = (Delta_134 * M_17) * t132
    work[10] = E_66 * t100
    t135 = E_66 * E_66
    t136 = s31 * t135
    t137 = t136 * t124
    t138 = E_66 * F_102
    t139 = t138 * s30
    t140 = t139 * t124
    work[11] = ((F_102 * t100) + (t137 * t126)) - (t140 * t126)
    work[12] = s30
    work[13] = s31
    work[14] = t101
    work[15] = t130
    t141 = 1.0 / (s109 * t98)
    t142 = (s108 * t98) * t141
    work[32] = t100 - (E_66 * t142)
    t143 = (s110 * t98) * t141
    work[36] = -(E_66 * t143)
    t144 = t124 * t124
    t161 = t81 * t142
    t169 = t81 * t143
    s145 = s146 = s147 = s148 = s149 = s150 = 0.0
    for i1 in range(n68):
        t151 = work[327760 + i1]
        t152 = 1.0 / sin(t151)
        t153 = 1.0 / (t73 - (t75 * (t152 * t152)))
        t154 = (-t153) > 0.0
        t155 = work[360536 + i1] * t153
        t156 = t84 * (1.0 / (t87 - (t88 * cos(t151))))
        t157 = t100 - t156
        t158 = 1.0 / (1.0 - (t81 * t157))
        t159 = t158 * t158
        t160 = s30 * t157
        t162 = t159 * (t160 - t161)
        s145 += where(t154, -(t155 * t162), 0.0)
        t163 = 2.0 * t158
        t164 = t163 * t162
        s146 += where(t154, t155 * ((t164 * t157) - (t159 * t142)), 0.0)
        t165 = t157 * t157
        t166 = 2.0 * t157
        t167 = where(t154, -(t155 * ((t164 * t165) - (t159 * (t166 * t142)))), 0.0)
        s147 += t167
        t168 = E_66 * t157
        t170 = t159 * (t168 - t169)
        s148 += where(t154, -(t155 * t170), 0.0)
        t171 = t163 * t170
        s149 += where(t154, t155 * ((t171 * t157) - (t159 * t143)), 0.0)
        t172 = where(t154, -(t155 * ((t171 * t165) - (t159 * (t166 * t143)))), 0.0)
        s150 += t172
    t173 = t144 * ((s145 * t98) - ((s30 * t123) + (t81 * (s146 * t98))))
    t174 = s147 * t98
    t175 = ((((s31 * (2.0 * E_66)) * t124) - (t136 * t173)) * t126) + (t137 * t174)
    t176 = F_102 * s30
    t177 = ((F_102 * t142) - t175) + ((((t176 * t124) - (t139 * t173)) * t126) + (t140 * t174))
    work[40] = -t177
    t178 = t100 - ((t81 * t124) * t126)
    work[41] = t178
    t179 = t144 * ((s148 * t98) - ((E_66 * t123) + (t81 * (s149 * t98))))
    t180 = s150 * t98
    t181 = ((F_102 * t143) + (((t136 * t179) * t126) - (t137 * t180))) + ((((t138 * t124) - (t139 * t179)) * t126) + (t140 * t180))
    work[44] = -t181
    work[45] = (t135 * t124) * t126
    work[50] = s32
    work[51] = s33
    work[58] = s34
    work[59] = s35
    work[64] = -(s30 * t142)
    work[68] = t100 - (s30 * t143)
    t182 = ((((s31 * s30) * t124) - (t128 * t173)) * t126) + (t129 * t174)
    t183 = ((s31 * t142) + (((t104 * t173) * t126) - (t125 * t174))) + t182
    work[72] = -t183
    work[73] = (t103 * t124) * t126
    t184 = ((((F_102 * (2.0 * s30)) * t124) - (t104 * t179)) * t126) + (t125 * t180)
    t185 = ((s31 * t143) - t184) + ((((t127 * t124) - (t128 * t179)) * t126) + (t129 * t180))
    work[76] = -t185
    work[77] = t178
    t186 = 0.5 * M_17
    t187 = (((t186 * lam_18) * sqrt(2.0)) * t22) * t24
    work[80] = erfc(t187)
    work[81] = log_erfc(t187)
    t188 = 0.5 * K_49
    t189 = (((0.5 * F_102) * t101) + ((0.5 * H_20) * s30)) + (t188 * s31)
    t190 = ((t189 - (t21 * s36)) - ((0.5 * E_66) * t130)) - (t188 * s31)
    t191 = (t186 * t132) * ((Delta_134 * t101) - (t130 * curvature_131))
    t192 = ((t190 + ((0.5 * (t127 - t176)) * t100)) - t191) + (t39 * s37)
    work[82] = t192
