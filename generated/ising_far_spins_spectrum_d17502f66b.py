# Written by scripts/generate.py for 'ising far spins spectrum'
"""Derived by symrep. Do not edit."""

from symrep.numeric.runtime import MAX_STEPS, advance_root, begin_root, erfc, found_root, inf, inside, log1p, log_erfc, split_gaussian_rule, sqrt, where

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
    t27 = 39.0 > abs(t26)
    t28 = 39.0 > abs(t25)
    work[163880] = where(t27, t26, inf)
    work[163881] = where(t28, t25, inf)
    n29 = split_gaussian_rule(work, 32776, settings[5], 2)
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
    n67 = int(settings[7])
    t72 = E_65 * s30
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
    t78 = s30 * t77
    work[6] = t78
    F_79 = work[1]
    t80 = s30 * s30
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
        t94 = s30 * t90
        s85 += t88 * ((t92 * t94) * t90)
        s86 += t88 * (((t92 * t72) * t90) + t91)
        t95 = E_65 * t90
        s87 += t88 * ((t92 * t95) * t90)
    t96 = 1.0 / (s82 + (t72 * s83))
    t97 = t81 * t96
    t98 = E_65 * s31
    t99 = t98 * s30
    t100 = t99 * t96
    t101 = ((s31 * t77) + (t97 * s84)) - (t100 * s84)
    work[7] = t101
    curvature_102 = settings[3]
    t103 = 1.0 / N_23
    t104 = (M_17 * curvature_102) * t103
    work[8] = t104
    Delta_105 = settings[0]
    work[9] = (Delta_105 * M_17) * t103
    work[10] = E_65 * t77
    t106 = E_65 * E_65
    t107 = s31 * t106
    t108 = t107 * t96
    t109 = E_65 * F_79
    t110 = t109 * s30
    t111 = t110 * t96
    work[11] = ((F_79 * t77) + (t108 * s84)) - (t111 * s84)
    work[12] = s30
    work[13] = s31
    work[14] = t78
    work[15] = t101
    t112 = 1.0 / s86
    t113 = s85 * t112
    work[32] = t77 - (E_65 * t113)
    t114 = s87 * t112
    work[36] = -(E_65 * t114)
    t115 = t96 * t96
    t128 = t72 * t113
    t135 = t72 * t114
    s116 = s117 = s118 = s119 = s120 = s121 = 0.0
    for i1 in range(n67):
        t122 = settings[int(settings[6]) + n67 + i1]
        t123 = settings[int(settings[6]) + i1]
        t124 = t77 - t123
        t125 = 1.0 / (1.0 - (t72 * t124))
        t126 = t125 * t125
        t127 = s30 * t124
        t129 = t126 * (t127 - t128)
        s116 += t122 * t129
        t130 = 2.0 * t125
        t131 = t130 * t129
        s117 += t122 * ((t131 * t124) - (t126 * t113))
        t132 = t124 * t124
        t133 = 2.0 * t124
        s118 += t122 * ((t131 * t132) - (t126 * (t133 * t113)))
        t134 = E_65 * t124
        t136 = t126 * (t134 - t135)
        s119 += t122 * t136
        t137 = t130 * t136
        s120 += t122 * ((t137 * t124) - (t126 * t114))
        s121 += t122 * ((t137 * t132) - (t126 * (t133 * t114)))
    t138 = t115 * (s116 + ((s30 * s83) + (t72 * s117)))
    t139 = ((((s31 * (2.0 * E_65)) * t96) - (t107 * t138)) * s84) + (t108 * s118)
    t140 = F_79 * s30
    t141 = ((F_79 * t113) - t139) + ((((t140 * t96) - (t110 * t138)) * s84) + (t111 * s118))
    work[40] = -t141
    t142 = t77 - ((t72 * t96) * s84)
    work[41] = t142
    t143 = t115 * (s119 + ((E_65 * s83) + (t72 * s120)))
    t144 = ((F_79 * t114) + (((t107 * t143) * s84) - (t108 * s121))) + ((((t109 * t96) - (t110 * t143)) * s84) + (t111 * s121))
    work[44] = -t144
    work[45] = (t106 * t96) * s84
    work[50] = s32
    work[51] = s33
    work[58] = s34
    work[59] = s35
    work[64] = -(s30 * t113)
    work[68] = t77 - (s30 * t114)
    t145 = ((((s31 * s30) * t96) - (t99 * t138)) * s84) + (t100 * s118)
    t146 = ((s31 * t113) + (((t81 * t138) * s84) - (t97 * s118))) + t145
    work[72] = -t146
    work[73] = (t80 * t96) * s84
    t147 = ((((F_79 * (2.0 * s30)) * t96) - (t81 * t143)) * s84) + (t97 * s121)
    t148 = ((s31 * t114) - t147) + ((((t98 * t96) - (t99 * t143)) * s84) + (t100 * s121))
    work[76] = -t148
    work[77] = t142
    if count != 2:
        return
    t149 = 0.5 * M_17
    t150 = (((t149 * lam_18) * sqrt(2.0)) * t22) * t24
    work[80] = erfc(t150)
    work[81] = log_erfc(t150)
    t151 = 0.5 * K_48
    t152 = (((0.5 * F_79) * t78) + ((0.5 * H_20) * s30)) + (t151 * s31)
    t153 = ((t152 - (t21 * s36)) - ((0.5 * E_65) * t101)) - (t151 * s31)
    t154 = (t149 * t103) * ((Delta_105 * t78) - (t101 * curvature_102))
    t155 = ((t153 + ((0.5 * (t98 - t140)) * t77)) - t154) + (t39 * s37)
    work[82] = t155
