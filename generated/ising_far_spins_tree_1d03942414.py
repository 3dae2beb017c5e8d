# Written by scripts/generate.py for 'ising far spins tree'
"""Derived by symrep. Do not edit."""

from symrep.numeric.runtime import MAX_STEPS, advance_root, begin_root, cos, erfc, found_root, inf, inside, interval_rule, log1p, log_erfc, pi, sigmoid, sin, split_gaussian_rule, sqrt, tanh, where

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
    t27 = 39.0 > abs(t26)
    t28 = 39.0 > abs(t25)
    work[163880] = where(t27, t26, inf)
    work[163881] = where(t28, t25, inf)
    n29 = split_gaussian_rule(work, 32776, settings[8], 2)
    t39 = t19 * t24
    K_48 = work[2]
    t49 = 1.0 / K_48
    t55 = -(t49 * t49)
    t58 = 0.5 * (1.0 / (t21 + 1e-160))
    t59 = (t19 * ((t22 * t22) * t58)) * t24
    t60 = where(t27, t59, 0.0)
    t61 = where(t28, -t59, 0.0)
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
        t47 = t41 - (t39 * where(inside(0.0, t43, t45) > 0.0, 1.0, -1.0))
        t50 = t47 * t49
        t51 = where(t46, t43, t50)
        t52 = t51 == 0.0
        t53 = where(t52, 0.0, t49)
        s30 += t38 * t53
        t54 = t51 * t51
        s31 += t38 * t54
        s32 += t38 * where(t52, 0.0, t55)
        t56 = work[131104 + i1]
        t57 = work[98328 + i1]
        t62 = (where(t56 == 0.0, t57, 0.0) * t60) + (where(t56 == 1.0, t57, 0.0) * t61)
        s33 += t62 * t53
        t63 = 2.0 * t51
        s34 += t38 * (t63 * where(t46, 0.0, -(t50 * t49)))
        t64 = (t62 * t54) + (t38 * (t63 * where(t46, 0.0, (t58 * t40) * t49)))
        s35 += t64
        s36 += t38 * (t40 * t51)
        s37 += t38 * where(t51 > 0.0, t51, -t51)
    work[4] = s30
    work[5] = s31
    E_65 = work[0]
    begin_root(work, 196656, 0.0, 0.0, (1.0 / E_65) * (1.0 / s30))
    n67 = interval_rule(work, 327760, settings[7], 0, 0.0, pi)
    d_71 = settings[5]
    t72 = 4.0 - (4.0 * d_71)
    t73 = 2.0 - d_71
    t74 = t73 * t73
    t80 = E_65 * s30
    K_81 = settings[1]
    t82 = 2.0 * K_81
    t83 = (4.0 * sigmoid(-t82)) * sigmoid(t82)
    t84 = tanh(K_81)
    t85 = 1.0 - d_71
    t86 = 1.0 - ((t84 * t84) * t85)
    t87 = (2.0 * sqrt(-t85)) * t84
    s91 = 0.0
    for i1 in range(n67):
        t92 = work[327760 + i1]
        t93 = 1.0 / sin(t92)
        t94 = 1.0 / (t72 - (t74 * (t93 * t93)))
        t95 = (-t94) > 0.0
        t96 = work[360536 + i1] * t94
        s91 += where(t95, -t96, 0.0)
    t97 = 1.0 / s91
    for _ in range(MAX_STEPS):
        moving98 = 0
        t66 = work[196656]
        s68 = s69 = s70 = 0.0
        for i2 in range(n67):
            t75 = work[327760 + i2]
            t76 = 1.0 / sin(t75)
            t77 = 1.0 / (t72 - (t74 * (t76 * t76)))
            t78 = (-t77) > 0.0
            t79 = work[360536 + i2] * t77
            t88 = t83 * (1.0 / (t86 - (t87 * cos(t75))))
            t89 = t66 - t88
            t90 = 1.0 / (1.0 - (t80 * t89))
            s68 += where(t78, t79 * (t90 * t89), 0.0)
            s69 += where(t78, -(t79 * t90), 0.0)
            s70 += where(t78, t79 * ((t90 * t90) * t89), 0.0)
        moving98 += advance_root(work, 196656, s68 * t97, -((s69 * t97) - (t80 * (s70 * t97))), False)
        if moving98 == 0:
            break
    t99 = found_root(work, 196656)
    t100 = s30 * t99
    work[6] = t100
    F_101 = work[1]
    t102 = s30 * s30
    t103 = F_101 * t102
    s104 = s105 = s106 = s107 = s108 = s109 = 0.0
    for i1 in range(n67):
        t110 = work[327760 + i1]
        t111 = 1.0 / sin(t110)
        t112 = 1.0 / (t72 - (t74 * (t111 * t111)))
        t113 = (-t112) > 0.0
        t114 = work[360536 + i1] * t112
        t115 = t83 * (1.0 / (t86 - (t87 * cos(t110))))
        t116 = t99 - t115
        t117 = 1.0 / (1.0 - (t80 * t116))
        s104 += where(t113, -(t114 * t117), 0.0)
        t118 = t117 * t117
        s105 += where(t113, t114 * (t118 * t116), 0.0)
        t119 = t116 * t116
        s106 += where(t113, -(t114 * (t118 * t119)), 0.0)
        t120 = s30 * t116
        s107 += where(t113, t114 * ((t118 * t120) * t116), 0.0)
        s108 += where(t113, t114 * (((t118 * t80) * t116) + t117), 0.0)
        t121 = E_65 * t116
        s109 += where(t113, t114 * ((t118 * t121) * t116), 0.0)
    t122 = s105 * t97
    t123 = 1.0 / ((s104 * t97) - (t80 * t122))
    t124 = t103 * t123
    t125 = s106 * t97
    t126 = E_65 * s31
    t127 = t126 * s30
    t128 = t127 * t123
    t129 = ((s31 * t99) + (t124 * t125)) - (t128 * t125)
    work[7] = t129
    curvature_130 = settings[4]
    t131 = 1.0 / N_23
    t132 = (M_17 * curvature_130) * t131
    work[8] = t132
    Delta_133 = settings[0]
    work[9] = (Delta_133 * M_17) * t131
    work[10] = E_65 * t99
    t134 = E_65 * E_65
    t135 = s31 * t134
    t136 = t135 * t123
    t137 = E_65 * F_101
    t138 = t137 * s30
    t139 = t138 * t123
    work[11] = ((F_101 * t99) + (t136 * t125)) - (t139 * t125)
    work[12] = s30
    work[13] = s31
    work[14] = t100
    work[15] = t129
    t140 = 1.0 / (s108 * t97)
    t141 = (s107 * t97) * t140
    work[32] = t99 - (E_65 * t141)
    t142 = (s109 * t97) * t140
    work[36] = -(E_65 * t142)
    t143 = t123 * t123
    t160 = t80 * t141
    t168 = t80 * t142
    s144 = s145 = s146 = s147 = s148 = s149 = 0.0
    for i1 in range(n67):
        t150 = work[327760 + i1]
        t151 = 1.0 / sin(t150)
        t152 = 1.0 / (t72 - (t74 * (t151 * t151)))
        t153 = (-t152) > 0.0
        t154 = work[360536 + i1] * t152
        t155 = t83 * (1.0 / (t86 - (t87 * cos(t150))))
        t156 = t99 - t155
        t157 = 1.0 / (1.0 - (t80 * t156))
        t158 = t157 * t157
        t159 = s30 * t156
        t161 = t158 * (t159 - t160)
        s144 += where(t153, -(t154 * t161), 0.0)
        t162 = 2.0 * t157
        t163 = t162 * t161
        s145 += where(t153, t154 * ((t163 * t156) - (t158 * t141)), 0.0)
        t164 = t156 * t156
        t165 = 2.0 * t156
        t166 = where(t153, -(t154 * ((t163 * t164) - (t158 * (t165 * t141)))), 0.0)
        s146 += t166
        t167 = E_65 * t156
        t169 = t158 * (t167 - t168)
        s147 += where(t153, -(t154 * t169), 0.0)
        t170 = t162 * t169
        s148 += where(t153, t154 * ((t170 * t156) - (t158 * t142)), 0.0)
        t171 = where(t153, -(t154 * ((t170 * t164) - (t158 * (t165 * t142)))), 0.0)
        s149 += t171
    t172 = t143 * ((s144 * t97) - ((s30 * t122) + (t80 * (s145 * t97))))
    t173 = s146 * t97
    t174 = ((((s31 * (2.0 * E_65)) * t123) - (t135 * t172)) * t125) + (t136 * t173)
    t175 = F_101 * s30
    t176 = ((F_101 * t141) - t174) + ((((t175 * t123) - (t138 * t172)) * t125) + (t139 * t173))
    work[40] = -t176
    t177 = t99 - ((t80 * t123) * t125)
    work[41] = t177
    t178 = t143 * ((s147 * t97) - ((E_65 * t122) + (t80 * (s148 * t97))))
    t179 = s149 * t97
    t180 = ((F_101 * t142) + (((t135 * t178) * t125) - (t136 * t179))) + ((((t137 * t123) - (t138 * t178)) * t125) + (t139 * t179))
    work[44] = -t180
    work[45] = (t134 * t123) * t125
    work[50] = s32
    work[51] = s33
    work[58] = s34
    work[59] = s35
    work[64] = -(s30 * t141)
    work[68] = t99 - (s30 * t142)
    t181 = ((((s31 * s30) * t123) - (t127 * t172)) * t125) + (t128 * t173)
    t182 = ((s31 * t141) + (((t103 * t172) * t125) - (t124 * t173))) + t181
    work[72] = -t182
    work[73] = (t102 * t123) * t125
    t183 = ((((F_101 * (2.0 * s30)) * t123) - (t103 * t178)) * t125) + (t124 * t179)
    t184 = ((s31 * t142) - t183) + ((((t126 * t123) - (t127 * t178)) * t125) + (t128 * t179))
    work[76] = -t184
    work[77] = t177
    if count != 2:
        return
    t185 = 0.5 * M_17
    t186 = (((t185 * lam_18) * sqrt(2.0)) * t22) * t24
    work[80] = erfc(t186)
    work[81] = log_erfc(t186)
    t187 = 0.5 * K_48
    t188 = (((0.5 * F_101) * t100) + ((0.5 * H_20) * s30)) + (t187 * s31)
    t189 = ((t188 - (t21 * s36)) - ((0.5 * E_65) * t129)) - (t187 * s31)
    t190 = (t185 * t131) * ((Delta_133 * t100) - (t129 * curvature_130))
    t191 = ((t189 + ((0.5 * (t126 - t175)) * t99)) - t190) + (t39 * s37)
    work[82] = t191
