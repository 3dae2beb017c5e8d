# Written by scripts/generate.py for 'ising far spins spectrum'
"""Derived by symrep. Do not edit."""

from symrep.numeric.runtime import FARTHEST_KINK, MAX_STEPS, advance_root, begin_root, erfc, found_root, inf, inside, log1p, log_erfc, nan, split_gaussian_rule, sqrt, where

SPEC = {'parameters': {'Delta': 'positive',
                'M': 'positive',
                'N': 'positive',
                'curvature': 'positive',
                'lam': 'positive'},
 'axes': ['z'],
 'tables': ['spectrum'],
 'rows': 10,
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
    s83 = s84 = s85 = s86 = s87 = s88 = 0.0
    for i1 in range(n68):
        t89 = settings[int(settings[6]) + n68 + i1]
        t90 = settings[int(settings[6]) + i1]
        t91 = t78 - t90
        t92 = 1.0 / (1.0 - (t73 * t91))
        s83 += t89 * t92
        t93 = t92 * t92
        s84 += t89 * (t93 * t91)
        t94 = t91 * t91
        s85 += t89 * (t93 * t94)
        t95 = s30 * t91
        s86 += t89 * ((t93 * t95) * t91)
        s87 += t89 * (((t93 * t73) * t91) + t92)
        t96 = E_66 * t91
        s88 += t89 * ((t93 * t96) * t91)
    t97 = 1.0 / (s83 + (t73 * s84))
    t98 = t82 * t97
    t99 = E_66 * s31
    t100 = t99 * s30
    t101 = t100 * t97
    t102 = ((s31 * t78) + (t98 * s85)) - (t101 * s85)
    work[7] = t102
    curvature_103 = settings[3]
    t104 = 1.0 / N_23
    t105 = (M_17 * curvature_103) * t104
    work[8] = t105
    Delta_106 = settings[0]
    work[9] = (Delta_106 * M_17) * t104
    work[10] = E_66 * t78
    t107 = E_66 * E_66
    t108 = s31 * t107
    t109 = t108 * t97
    t110 = E_66 * F_80
    t111 = t110 * s30
    t112 = t111 * t97
    work[11] = ((F_80 * t78) + (t109 * s85)) - (t112 * s85)
    work[12] = s30
    work[13] = s31
    work[14] = t79
    work[15] = t102
    t113 = 1.0 / s87
    t114 = s86 * t113
    work[32] = t78 - (E_66 * t114)
    t115 = s88 * t113
    work[36] = -(E_66 * t115)
    t116 = t97 * t97
    t129 = t73 * t114
    t136 = t73 * t115
    s117 = s118 = s119 = s120 = s121 = s122 = 0.0
    for i1 in range(n68):
        t123 = settings[int(settings[6]) + n68 + i1]
        t124 = settings[int(settings[6]) + i1]
        t125 = t78 - t124
        t126 = 1.0 / (1.0 - (t73 * t125))
        t127 = t126 * t126
        t128 = s30 * t125
        t130 = t127 * (t128 - t129)
        s117 += t123 * t130
        t131 = 2.0 * t126
        t132 = t131 * t130
        s118 += t123 * ((t132 * t125) - (t127 * t114))
        t133 = t125 * t125
        t134 = 2.0 * t125
        s119 += t123 * ((t132 * t133) - (t127 * (t134 * t114)))
        t135 = E_66 * t125
        t137 = t127 * (t135 - t136)
        s120 += t123 * t137
        t138 = t131 * t137
        s121 += t123 * ((t138 * t125) - (t127 * t115))
        s122 += t123 * ((t138 * t133) - (t127 * (t134 * t115)))
    t139 = t116 * (s117 + ((s30 * s84) + (t73 * s118)))
    t140 = ((((s31 * (2.0 * E_66)) * t97) - (t108 * t139)) * s85) + (t109 * s119)
    t141 = F_80 * s30
    t142 = ((F_80 * t114) - t140) + ((((t141 * t97) - (t111 * t139)) * s85) + (t112 * s119))
    work[40] = -t142
    t143 = t78 - ((t73 * t97) * s85)
    work[41] = t143
    t144 = t116 * (s120 + ((E_66 * s84) + (t73 * s121)))
    t145 = ((F_80 * t115) + (((t108 * t144) * s85) - (t109 * s122))) + ((((t110 * t97) - (t111 * t144)) * s85) + (t112 * s122))
    work[44] = -t145
    work[45] = (t107 * t97) * s85
    work[50] = s32
    work[51] = s33
    work[58] = s34
    work[59] = s35
    work[64] = -(s30 * t114)
    work[68] = t78 - (s30 * t115)
    t146 = ((((s31 * s30) * t97) - (t100 * t139)) * s85) + (t101 * s119)
    t147 = ((s31 * t114) + (((t82 * t139) * s85) - (t98 * s119))) + t146
    work[72] = -t147
    work[73] = (t81 * t97) * s85
    t148 = ((((F_80 * (2.0 * s30)) * t97) - (t82 * t144)) * s85) + (t98 * s122)
    t149 = ((s31 * t115) - t148) + ((((t99 * t97) - (t100 * t144)) * s85) + (t101 * s122))
    work[76] = -t149
    work[77] = t143
    t150 = 0.5 * M_17
    t151 = (((t150 * lam_18) * sqrt(2.0)) * t22) * t24
    work[80] = erfc(t151)
    work[81] = log_erfc(t151)
    t152 = 0.5 * K_49
    t153 = (((0.5 * F_80) * t79) + ((0.5 * H_20) * s30)) + (t152 * s31)
    t154 = ((t153 - (t21 * s36)) - ((0.5 * E_66) * t102)) - (t152 * s31)
    t155 = (t150 * t104) * ((Delta_106 * t79) - (t102 * curvature_103))
    t156 = ((t154 + ((0.5 * (t99 - t141)) * t78)) - t155) + (t39 * s37)
    work[82] = t156
