# Written by scripts/generate.py for 'cox coefficients lam*Abs(b)'
"""Derived by symrep. Do not edit."""

from symrep.numeric.runtime import FARTHEST_KINK, TINY, confined, counting_rule, inf, inside, nan, pi, split_gaussian_rule, sqrt, where

SPEC = {'parameters': {'S': 'positive', 'lam': 'real', 'sparsity': 'positive'},
 'axes': ['z', 'z0'],
 'tables': [],
 'rows': 38,
 'inputs': 3,
 'outputs': 20}


def kernel(settings, work, count):
    sparsity_1 = settings[2]
    t2 = sqrt(sparsity_1)
    t3 = 1.0 / t2
    n6 = counting_rule(work, 753848, 2.0)
    t26 = 1.0 - sparsity_1
    lam_29 = settings[1]
    S_31 = settings[0]
    t32 = S_31 * t3
    t67 = where((2.0 * lam_29) > 0.0, 0.0, inf)
    t101 = 1.0 / sparsity_1
    t107 = (0.5 * sqrt(2.0)) * (1.0 / sqrt(pi))
    t112 = 1.0 / S_31
    t113 = t112 * t2
    s108 = s109 = 0.0
    for i1 in range(n6):
        t110 = 1.0 > work[753848 + i1]
        t111 = where(t110, sparsity_1, t26)
        t114 = where(t110, 1.0, 0.0)
        t115 = t113 * (1.0 / t114)
        t116 = t32 * t114
        t117 = -t116
        s108 += t111 * where((-t115) > 0.0, t116, t117)
        s109 += t111 * where(t115 > 0.0, t116, t117)
    t118 = ((t107 * s108) - (t107 * s109)) * lam_29
    t120 = t112 * t3
    t121 = (S_31 * S_31) * t101
    for i1 in range(count):
        t4 = work[0 + i1]
        t5 = t3 * t4
        t30 = work[65552 + i1]
        t69 = 1.0 / work[32776 + i1]
        t88 = t69 * t69
        t97 = -t88
        s7 = s8 = s9 = s10 = s11 = s12 = s13 = s14 = s15 = s16 = s17 = s18 = s19 = s20 = s21 = s22 = s23 = s24 = 0.0
        for i2 in range(n6):
            t25 = 1.0 > work[753848 + i2]
            t27 = where(t25, sparsity_1, t26)
            t28 = where(t25, 1.0, 0.0)
            t33 = t32 * t28
            t34 = TINY + (t33 * t4)
            t35 = t30 - (t34 * t34)
            t36 = sqrt(-t35)
            t37 = 1.0 / t36
            t38 = lam_29 * t37
            t39 = -t38
            t40 = FARTHEST_KINK > abs(t39)
            t41 = FARTHEST_KINK > abs(t38)
            work[1048832] = where(t40, t39, inf)
            work[1048833] = where(t41, t38, inf)
            n42 = split_gaussian_rule(work, 917728, settings[4], 2, 0.0)
            t70 = t33 * t69
            t80 = t37 * t37
            t81 = 0.5 * (1.0 / (t36 + 1e-160))
            t82 = t81 * ((2.0 * t34) * t33)
            t83 = lam_29 * (t80 * t82)
            t84 = where(t40, t83, 0.0)
            t86 = where(t41, -t83, 0.0)
            t89 = -(t33 * t88)
            t90 = lam_29 * (t80 * t81)
            t91 = where(t40, -t90, 0.0)
            t92 = where(t41, t90, 0.0)
            t99 = (t33 * t37) * t34
            s43 = s44 = s45 = s46 = s47 = s48 = s49 = s50 = s51 = s52 = s53 = s54 = s55 = s56 = s57 = s58 = 0.0
            for i3 in range(n42):
                t59 = work[950504 + i3]
                t60 = work[917728 + i3]
                t61 = t36 * t60
                t62 = where((-(lam_29 + t61)) > 0.0, -inf, 0.0)
                t63 = where(t62 > (-inf), t62, -inf)
                t64 = where(0.0 > (lam_29 - t61), inf, 0.0)
                t65 = where(inf > t64, t64, inf)
                t66 = t63 == t65
                t68 = where(t66, t63, nan) == t67
                t71 = where(t68, 0.0, t70)
                s43 += t59 * t71
                t72 = (lam_29 * where(inside(0.0, t63, t65) > 0.0, 1.0, -1.0)) - t61
                t73 = confined(-(t72 * t69), t63, t65)
                t74 = where(t66, t63, t73)
                t75 = t74 * t74
                s44 += t59 * t75
                t76 = where(t68, 0.0, t69)
                s45 += t59 * t76
                t77 = work[1016056 + i3]
                t78 = work[983280 + i3]
                t79 = where(t77 == 0.0, t78, 0.0)
                t85 = where(t77 == 1.0, t78, 0.0)
                t87 = (t79 * t84) + (t85 * t86)
                s46 += t87 * t71
                s47 += t59 * where(t68, 0.0, t89)
                t93 = (t79 * t91) + (t85 * t92)
                s48 += t93 * t71
                t94 = 2.0 * t74
                t95 = (t87 * t75) + (t59 * (t94 * where(t66, 0.0, (t82 * t60) * t69)))
                s49 += t95
                s50 += t59 * (t94 * where(t66, 0.0, -(t73 * t69)))
                t96 = (t93 * t75) + (t59 * (t94 * where(t66, 0.0, -((t81 * t60) * t69))))
                s51 += t96
                s52 += t87 * t76
                s53 += t59 * where(t68, 0.0, t97)
                s54 += t93 * t76
                t98 = where(t74 > 0.0, t74, -t74)
                s55 += t59 * t98
                s56 += t59 * (t60 * t74)
                t100 = t74 - (t99 * t60)
                s57 += t59 * (t100 * t100)
                s58 += t59 * where(t98 > 0.0, 1.0, 0.0)
            s7 += t27 * (t28 * s43)
            s8 += t27 * s44
            s9 += t27 * s45
            s10 += t27 * (t28 * s46)
            s11 += t27 * (t28 * s47)
            s12 += t27 * (t28 * s48)
            s13 += t27 * s49
            s14 += t27 * s50
            s15 += t27 * s51
            s16 += t27 * s52
            s17 += t27 * s53
            s18 += t27 * s54
            s19 += t27 * s55
            s20 += t27 * (t36 * s56)
            s21 += t27 * (((t28 * t37) * t34) * s56)
            s22 += t27 * s57
            s23 += t27 * ((t28 * t28) * (1.0 / t35))
            s24 += t27 * (t28 * s58)
        work[98328 + i1] = t5 * s7
        t102 = t4 * t4
        t103 = t101 * t102
        t104 = s7 * s7
        work[131104 + i1] = s8 - (t103 * t104)
        work[163880 + i1] = s9
        work[196656 + i1] = (t3 * s7) + (t5 * s10)
        work[229432 + i1] = t5 * s11
        work[262208 + i1] = t5 * s12
        t105 = 2.0 * s7
        t106 = s13 - (((t101 * (2.0 * t4)) * t104) + (t103 * (t105 * s10)))
        work[294984 + i1] = t106
        work[327760 + i1] = s14 - (t103 * (t105 * s11))
        work[360536 + i1] = s15 - (t103 * (t105 * s12))
        work[393312 + i1] = s16
        work[426088 + i1] = s17
        work[458864 + i1] = s18
        t119 = ((t118 - ((0.5 * t30) * s9)) + (lam_29 * s19)) + ((t32 * t102) * s7)
        work[491640 + i1] = t119 - s20
        work[524416 + i1] = S_31
        work[557192 + i1] = (t120 * t4) * s7
        work[589968 + i1] = t120 * s21
        work[622744 + i1] = sqrt(-((t101 * (s21 * s21)) - s8))
        work[655520 + i1] = s22 + ((t121 * t30) * s23)
        work[688296 + i1] = t101 * s24
        t122 = sqrt(-t30)
        t123 = lam_29 * (1.0 / t122)
        t124 = -t123
        work[1212712] = where(FARTHEST_KINK > abs(t124), t124, inf)
        work[1212713] = where(FARTHEST_KINK > abs(t123), t123, inf)
        n125 = split_gaussian_rule(work, 1081608, settings[3], 2, 0.0)
        s126 = 0.0
        for i2 in range(n125):
            t127 = work[1114384 + i2]
            t128 = t122 * work[1081608 + i2]
            t129 = where((-(lam_29 + t128)) > 0.0, -inf, 0.0)
            t130 = where(t129 > (-inf), t129, -inf)
            t131 = where(0.0 > (lam_29 - t128), inf, 0.0)
            t132 = where(inf > t131, t131, inf)
            t133 = (lam_29 * where(inside(0.0, t130, t132) > 0.0, 1.0, -1.0)) - t128
            t134 = confined(-(t133 * t69), t130, t132)
            t135 = where(t130 == t132, t130, t134)
            t136 = t127 * where(where(t135 > 0.0, t135, -t135) > 0.0, 1.0, 0.0)
            s126 += t136
        work[721072 + i1] = s126
