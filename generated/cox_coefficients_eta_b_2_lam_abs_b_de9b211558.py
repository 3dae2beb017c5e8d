# Written by scripts/generate.py for 'cox coefficients eta*b**2+lam*Abs(b)'
"""Derived by symrep. Do not edit."""

from symrep.numeric.runtime import FARTHEST_KINK, TINY, confined, counting_rule, inf, inside, nan, pi, split_gaussian_rule, sqrt, where

SPEC = {'parameters': {'S': 'positive', 'eta': 'real', 'lam': 'real', 'sparsity': 'positive'},
 'axes': ['z', 'z0'],
 'tables': [],
 'rows': 38,
 'inputs': 3,
 'outputs': 20}


def kernel(settings, work, count):
    sparsity_1 = settings[3]
    t2 = sqrt(sparsity_1)
    t3 = 1.0 / t2
    n6 = counting_rule(work, 753848, 2.0)
    t26 = 1.0 - sparsity_1
    lam_29 = settings[2]
    S_31 = settings[0]
    t32 = S_31 * t3
    t67 = where((2.0 * lam_29) > 0.0, 0.0, inf)
    eta_69 = settings[1]
    t70 = 2.0 * eta_69
    t106 = 1.0 / sparsity_1
    t112 = (0.5 * sqrt(2.0)) * (1.0 / sqrt(pi))
    t118 = 1.0 / S_31
    t119 = t118 * t2
    s113 = s114 = s115 = 0.0
    for i1 in range(n6):
        t116 = 1.0 > work[753848 + i1]
        t117 = where(t116, sparsity_1, t26)
        t120 = where(t116, 1.0, 0.0)
        t121 = t119 * (1.0 / t120)
        t122 = t32 * t120
        t123 = -t122
        s113 += t117 * where((-t121) > 0.0, t122, t123)
        s114 += t117 * where(t121 > 0.0, t122, t123)
        t124 = t120 * t120
        s115 += t117 * t124
    t125 = (S_31 * S_31) * t106
    t126 = (((t112 * s113) - (t112 * s114)) * lam_29) - ((t125 * s115) * eta_69)
    t128 = t118 * t3
    for i1 in range(count):
        t4 = work[0 + i1]
        t5 = t3 * t4
        t30 = work[65552 + i1]
        t71 = work[32776 + i1]
        t72 = 1.0 / (t70 + t71)
        t91 = t72 * t72
        t98 = 1.0 / (t71 + t70)
        t101 = -t91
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
            n42 = split_gaussian_rule(work, 917728, settings[5], 2, 0.0)
            t73 = t33 * t72
            t83 = t37 * t37
            t84 = 0.5 * (1.0 / (t36 + 1e-160))
            t85 = t84 * ((2.0 * t34) * t33)
            t86 = lam_29 * (t83 * t85)
            t87 = where(t40, t86, 0.0)
            t89 = where(t41, -t86, 0.0)
            t92 = -(t33 * t91)
            t93 = lam_29 * (t83 * t84)
            t94 = where(t40, -t93, 0.0)
            t95 = where(t41, t93, 0.0)
            t103 = (t33 * t37) * t34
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
                t74 = where(t68, 0.0, t73)
                s43 += t59 * t74
                t75 = (lam_29 * where(inside(0.0, t63, t65) > 0.0, 1.0, -1.0)) - t61
                t76 = confined(-(t75 * t72), t63, t65)
                t77 = where(t66, t63, t76)
                t78 = t77 * t77
                s44 += t59 * t78
                t79 = where(t68, 0.0, t72)
                s45 += t59 * t79
                t80 = work[1016056 + i3]
                t81 = work[983280 + i3]
                t82 = where(t80 == 0.0, t81, 0.0)
                t88 = where(t80 == 1.0, t81, 0.0)
                t90 = (t82 * t87) + (t88 * t89)
                s46 += t90 * t74
                s47 += t59 * where(t68, 0.0, t92)
                t96 = (t82 * t94) + (t88 * t95)
                s48 += t96 * t74
                t97 = 2.0 * t77
                t99 = (t90 * t78) + (t59 * (t97 * where(t66, 0.0, (t85 * t60) * t98)))
                s49 += t99
                s50 += t59 * (t97 * where(t66, 0.0, -(t76 * t98)))
                t100 = (t96 * t78) + (t59 * (t97 * where(t66, 0.0, -((t84 * t60) * t98))))
                s51 += t100
                s52 += t90 * t79
                s53 += t59 * where(t68, 0.0, t101)
                s54 += t96 * t79
                t102 = where(t77 > 0.0, t77, -t77)
                s55 += t59 * t102
                s56 += t59 * (t60 * t77)
                t104 = t77 - (t103 * t60)
                s57 += t59 * (t104 * t104)
                s58 += t59 * where(t102 > 0.0, 1.0, 0.0)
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
            t105 = t28 * t28
            s23 += t27 * (t105 * (1.0 / t35))
            s24 += t27 * (t28 * s58)
        work[98328 + i1] = t5 * s7
        t107 = t4 * t4
        t108 = t106 * t107
        t109 = s7 * s7
        work[131104 + i1] = s8 - (t108 * t109)
        work[163880 + i1] = s9
        work[196656 + i1] = (t3 * s7) + (t5 * s10)
        work[229432 + i1] = t5 * s11
        work[262208 + i1] = t5 * s12
        t110 = 2.0 * s7
        t111 = s13 - (((t106 * (2.0 * t4)) * t109) + (t108 * (t110 * s10)))
        work[294984 + i1] = t111
        work[327760 + i1] = s14 - (t108 * (t110 * s11))
        work[360536 + i1] = s15 - (t108 * (t110 * s12))
        work[393312 + i1] = s16
        work[426088 + i1] = s17
        work[458864 + i1] = s18
        t127 = ((t126 - ((0.5 * t30) * s9)) + (eta_69 * s8)) + (lam_29 * s19)
        work[491640 + i1] = (t127 + ((t32 * t107) * s7)) - s20
        work[524416 + i1] = S_31
        work[557192 + i1] = (t128 * t4) * s7
        work[589968 + i1] = t128 * s21
        work[622744 + i1] = sqrt(-((t106 * (s21 * s21)) - s8))
        work[655520 + i1] = s22 + ((t125 * t30) * s23)
        work[688296 + i1] = t106 * s24
        t129 = sqrt(-t30)
        t130 = lam_29 * (1.0 / t129)
        t131 = -t130
        work[1212712] = where(FARTHEST_KINK > abs(t131), t131, inf)
        work[1212713] = where(FARTHEST_KINK > abs(t130), t130, inf)
        n132 = split_gaussian_rule(work, 1081608, settings[4], 2, 0.0)
        s133 = 0.0
        for i2 in range(n132):
            t134 = work[1114384 + i2]
            t135 = t129 * work[1081608 + i2]
            t136 = where((-(lam_29 + t135)) > 0.0, -inf, 0.0)
            t137 = where(t136 > (-inf), t136, -inf)
            t138 = where(0.0 > (lam_29 - t135), inf, 0.0)
            t139 = where(inf > t138, t138, inf)
            t140 = (lam_29 * where(inside(0.0, t137, t139) > 0.0, 1.0, -1.0)) - t135
            t141 = confined(-(t140 * t72), t137, t139)
            t142 = where(t137 == t139, t137, t141)
            t143 = t134 * where(where(t142 > 0.0, t142, -t142) > 0.0, 1.0, 0.0)
            s133 += t143
        work[721072 + i1] = s133
