# Written by scripts/generate.py for 'glm (y - u)**2/2; lam*Abs(b); linear gaussian'
"""Derived by symrep. Do not edit."""

from symrep.numeric.runtime import FARTHEST_KINK, TINY, confined, counting_rule, inf, inside, nan, split_gaussian_rule, sqrt, where

SPEC = {'parameters': {'S': 'positive',
                'alpha': 'positive',
                'lam': 'real',
                'sigma': 'nonnegative',
                'sparsity': 'positive'},
 'axes': ['z0'],
 'tables': [],
 'rows': 11,
 'unknowns': {'mh': 'positive',
              'qh': 'positive',
              'Vh': 'positive',
              'm': 'positive',
              'q': 'positive',
              'V': 'positive'},
 'explicit': [True, True, True],
 'results': ['slope', 'scatter', 'mse', 'train_loss', 'test_loss', 'stability', 'nonzero',
             'free_energy'],
 'order': ['m', 'q', 'V', 'mh', 'qh', 'Vh', 'slope', 'scatter', 'mse', 'train_loss', 'test_loss',
           'stability', 'nonzero', 'free_energy'],
 'is_adaptive': False,
 'easy': {'alpha': 30.0, 'S': 1.0, 'lam': 1.0, 'sigma': 1.0, 'h0': 0.0}}


def kernel(settings, work, count):
    if count == 0:
        alpha_1 = settings[1]
        t2 = (1.0 / 3.0) * alpha_1
        work[0] = t2
        work[1] = 0.2 * alpha_1
        work[2] = t2
        return
    if count == 2:
        work[32775] = 0.0
        work[32774] = 0.0
        return
    S_3 = settings[0]
    mh_4 = work[0]
    sparsity_5 = settings[4]
    t6 = 1.0 / sqrt(sparsity_5)
    t7 = (S_3 * mh_4) * t6
    n8 = counting_rule(work, 32776, 2.0)
    t29 = 1.0 - sparsity_5
    lam_32 = settings[2]
    qh_33 = work[1]
    t68 = where((2.0 * lam_32) > 0.0, 0.0, inf)
    Vh_70 = work[2]
    t71 = 1.0 / Vh_70
    t72 = (S_3 * t71) * t6
    t85 = S_3 * t6
    t97 = t71 * t71
    t98 = (S_3 * t97) * t6
    t103 = -t97
    s9 = s10 = s11 = s12 = s13 = s14 = s15 = s16 = s17 = s18 = s19 = s20 = s21 = s22 = s23 = s24 = s25 = s26 = s27 = 0.0
    for i1 in range(n8):
        t28 = 1.0 > work[32776 + i1]
        t30 = where(t28, sparsity_5, t29)
        t31 = where(t28, 1.0, 0.0)
        t34 = TINY + (t7 * t31)
        t35 = qh_33 + (t34 * t34)
        t36 = sqrt(t35)
        t37 = 1.0 / t36
        t38 = lam_32 * t37
        t39 = -t38
        t40 = FARTHEST_KINK > abs(t39)
        t41 = FARTHEST_KINK > abs(t38)
        work[327760] = where(t40, t39, inf)
        work[327761] = where(t41, t38, inf)
        n42 = split_gaussian_rule(work, 196656, settings[5], 2, 0.0)
        t73 = t72 * t31
        t83 = t37 * t37
        t84 = 0.5 * (1.0 / (t36 + 1e-160))
        t86 = t85 * t31
        t87 = t84 * ((2.0 * t34) * t86)
        t88 = lam_32 * (t83 * t87)
        t89 = where(t40, t88, 0.0)
        t91 = where(t41, -t88, 0.0)
        t93 = lam_32 * (t83 * t84)
        t94 = where(t40, t93, 0.0)
        t95 = where(t41, -t93, 0.0)
        t99 = -(t98 * t31)
        t104 = (t86 * t37) * t34
        s43 = s44 = s45 = s46 = s47 = s48 = s49 = s50 = s51 = s52 = s53 = s54 = s55 = s56 = s57 = s58 = s59 = 0.0
        for i2 in range(n42):
            t60 = work[229432 + i2]
            t61 = work[196656 + i2]
            t62 = t36 * t61
            t63 = where((-(lam_32 + t62)) > 0.0, -inf, 0.0)
            t64 = where(t63 > (-inf), t63, -inf)
            t65 = where(0.0 > (lam_32 - t62), inf, 0.0)
            t66 = where(inf > t65, t65, inf)
            t67 = t64 == t66
            t69 = where(t67, t64, nan) == t68
            t74 = where(t69, 0.0, t73)
            s43 += t60 * t74
            t75 = (lam_32 * where(inside(0.0, t64, t66) > 0.0, 1.0, -1.0)) - t62
            t76 = confined(-(t75 * t71), t64, t66)
            t77 = where(t67, t64, t76)
            t78 = t77 * t77
            s44 += t60 * t78
            t79 = where(t69, 0.0, t71)
            s45 += t60 * t79
            t80 = work[294984 + i2]
            t81 = work[262208 + i2]
            t82 = where(t80 == 0.0, t81, 0.0)
            t90 = where(t80 == 1.0, t81, 0.0)
            t92 = (t82 * t89) + (t90 * t91)
            s46 += t92 * t74
            t96 = (t82 * t94) + (t90 * t95)
            s47 += t96 * t74
            s48 += t60 * where(t69, 0.0, t99)
            t100 = 2.0 * t77
            t101 = (t92 * t78) + (t60 * (t100 * where(t67, 0.0, (t87 * t61) * t71)))
            s49 += t101
            t102 = (t96 * t78) + (t60 * (t100 * where(t67, 0.0, (t84 * t61) * t71)))
            s50 += t102
            s51 += t60 * (t100 * where(t67, 0.0, -(t76 * t71)))
            s52 += t92 * t79
            s53 += t96 * t79
            s54 += t60 * where(t69, 0.0, t103)
            s55 += t60 * (t61 * t77)
            t105 = t77 - (t104 * t61)
            s56 += t60 * (t105 * t105)
            s57 += t60 * (t79 * t79)
            t106 = where(t77 > 0.0, t77, -t77)
            s58 += t60 * where(t106 > 0.0, 1.0, 0.0)
            s59 += t60 * t106
        s9 += t30 * (t31 * s43)
        s10 += t30 * s44
        s11 += t30 * s45
        s12 += t30 * (t31 * s46)
        s13 += t30 * (t31 * s47)
        s14 += t30 * (t31 * s48)
        s15 += t30 * s49
        s16 += t30 * s50
        s17 += t30 * s51
        s18 += t30 * s52
        s19 += t30 * s53
        s20 += t30 * s54
        s21 += t30 * (((t31 * t37) * t34) * s55)
        s22 += t30 * ((t31 * t31) * (1.0 / t35))
        s23 += t30 * s56
        s24 += t30 * s57
        s25 += t30 * s58
        s26 += t30 * (t36 * s55)
        s27 += t30 * s59
    t107 = t7 * s9
    work[3] = t107
    work[4] = s10
    work[5] = s11
    alpha_108 = settings[1]
    t109 = 1.0 / (1.0 + s11)
    t110 = alpha_108 * t109
    work[6] = t110
    t111 = t109 * t109
    t112 = alpha_108 * t111
    sigma_113 = settings[3]
    t114 = sigma_113 - TINY
    t115 = 1.0 / S_3
    t116 = t107 * t115
    t117 = S_3 - t116
    t118 = sqrt((t114 * t114) + (t117 * t117))
    t119 = t118 + TINY
    t120 = t119 * t119
    t121 = t115 * t115
    t122 = t107 * t107
    t123 = t121 * t122
    t124 = (s10 + t120) - t123
    work[7] = t112 * t124
    work[8] = t110
    work[9] = t107
    work[10] = s10
    work[11] = s11
    t125 = -t112
    work[17] = t125
    t126 = 0.5 * (1.0 / (t118 + 1e-160))
    t127 = ((2.0 * t119) * (t126 * ((2.0 * t117) * t115))) + (t121 * (2.0 * t107))
    work[21] = -(t112 * t127)
    work[22] = t112
    work[23] = -((alpha_108 * ((2.0 * t109) * t111)) * t124)
    work[29] = t125
    work[30] = (t85 * s9) + (t7 * s12)
    work[31] = t7 * s13
    work[32] = t7 * s14
    work[36] = s15
    work[37] = s16
    work[38] = s17
    work[42] = s18
    work[43] = s19
    work[44] = s20
    t128 = (t115 * t6) * s21
    work[48] = t128
    t129 = 1.0 / sparsity_5
    t130 = t129 * (s21 * s21)
    t131 = sqrt(-(t130 - s10))
    work[49] = t131
    t132 = ((qh_33 * (S_3 * S_3)) * t129) * s22
    work[50] = t132 + s23
    t133 = 0.5 * t111
    t134 = t133 * t124
    work[51] = t134
    t135 = 0.5 * s10
    t136 = (0.5 * t121) * t122
    work[52] = (t135 + (0.5 * t120)) - t136
    t137 = t112 * s24
    work[53] = t137
    work[54] = s25
    t138 = 0.5 * s11
    t139 = t138 * t111
    t140 = t107 * mh_4
    t141 = s27 * lam_32
    t142 = ((s26 - (alpha_108 * (t134 + (t139 * t124)))) - t140) - t141
    t143 = t138 * qh_33
    t144 = 0.5 * Vh_70
    t145 = t144 * s10
    t146 = t144 * s10
    work[55] = -(((t142 - t143) - t145) + t146)
    work[56] = t110
    t147 = (sigma_113 + TINY) * abs(t114)
    t148 = (S_3 + t116) * abs(t117)
    t149 = ((t126 * ((t147 + t147) + (t148 + t148))) + TINY) * t119
    t150 = t149 + t149
    t151 = (s10 + t150) + t123
    work[57] = t151 * t112
    work[58] = t110
    work[59] = abs(t107)
    t152 = abs(s10)
    work[60] = t152
    work[61] = abs(s11)
    work[62] = abs(t128)
    work[63] = (0.5 * (1.0 / (t131 + 1e-160))) * (t130 + t152)
    work[64] = abs(t132) + abs(s23)
    t153 = t151 * t133
    work[65] = t153
    work[66] = (t135 + (0.5 * t150)) + t136
    work[67] = abs(t137)
    work[68] = abs(s25)
    t154 = ((abs(s26) + ((t153 + (t151 * t139)) * alpha_108)) + t140) + abs(t141)
    work[69] = ((t154 + t143) + abs(t145)) + t146
