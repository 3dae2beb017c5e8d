# Written by scripts/generate.py from symrep.models.cox.theories:_coefficient_kernel(Formula('eta*b**2+lam*Abs(b)', 'b', None), False, ('S_tilde', 'kappa', 'slope', 'scatter', 'mse', 'tpr', 'fpr'))
"""Derived by symrep. Do not edit."""

from symrep.numeric.runtime import FARTHEST_KINK, TINY, confined, counting_rule, inf, inside, nan, pi, split_gaussian_rule, sqrt, upper_tail, where

SPEC = {'parameters': {'S': 'positive', 'eta': 'real', 'lam': 'real', 'sparsity': 'positive'},
 'axes': ['z0'],
 'tables': [],
 'rows': 33,
 'is_adaptive': False,
 'inputs': 3,
 'outputs': 20}


def kernel(settings, work, count):
    sparsity_1 = settings[3]
    t2 = sqrt(sparsity_1)
    t3 = 1.0 / t2
    n6 = counting_rule(work, 753848, 2.0)
    t25 = 1.0 - sparsity_1
    lam_28 = settings[2]
    S_30 = settings[0]
    t31 = S_30 * t3
    t65 = where((2.0 * lam_28) > 0.0, 0.0, inf)
    eta_67 = settings[1]
    t68 = 2.0 * eta_67
    t103 = 1.0 / sparsity_1
    t109 = (0.5 * sqrt(2.0)) * (1.0 / sqrt(pi))
    t115 = 1.0 / S_30
    t116 = t115 * t2
    s110 = s111 = s112 = 0.0
    for i1 in range(n6):
        t113 = 1.0 > work[753848 + i1]
        t114 = where(t113, sparsity_1, t25)
        t117 = where(t113, 1.0, 0.0)
        t118 = t116 * (1.0 / t117)
        t119 = t31 * t117
        t120 = -t119
        s110 += t114 * where((-t118) > 0.0, t119, t120)
        s111 += t114 * where(t118 > 0.0, t119, t120)
        t121 = t117 * t117
        s112 += t114 * t121
    t122 = (S_30 * S_30) * t103
    t123 = (((t109 * s110) - (t109 * s111)) * lam_28) - ((t122 * s112) * eta_67)
    t125 = t115 * t3
    for i1 in range(count):
        t4 = work[0 + i1]
        t5 = t3 * t4
        t29 = work[65552 + i1]
        t69 = work[32776 + i1]
        t70 = 1.0 / (t68 + t69)
        t89 = t70 * t70
        t96 = 1.0 / (t69 + t68)
        t99 = -t89
        s7 = s8 = s9 = s10 = s11 = s12 = s13 = s14 = s15 = s16 = s17 = s18 = s19 = s20 = s21 = s22 = s23 = 0.0
        for i2 in range(n6):
            t24 = 1.0 > work[753848 + i2]
            t26 = where(t24, sparsity_1, t25)
            t27 = where(t24, 1.0, 0.0)
            t32 = t31 * t27
            t33 = TINY + (t32 * t4)
            t34 = t29 - (t33 * t33)
            t35 = sqrt(-t34)
            t36 = 1.0 / t35
            t37 = lam_28 * t36
            t38 = -t37
            t39 = FARTHEST_KINK > abs(t38)
            t40 = FARTHEST_KINK > abs(t37)
            work[1048832] = where(t39, t38, inf)
            work[1048833] = where(t40, t37, inf)
            n41 = split_gaussian_rule(work, 917728, settings[4], 2, 0.0)
            t71 = t32 * t70
            t81 = t36 * t36
            t82 = 0.5 * (1.0 / (t35 + 1e-160))
            t83 = t82 * ((2.0 * t33) * t32)
            t84 = lam_28 * (t81 * t83)
            t85 = where(t39, t84, 0.0)
            t87 = where(t40, -t84, 0.0)
            t90 = -(t32 * t89)
            t91 = lam_28 * (t81 * t82)
            t92 = where(t39, -t91, 0.0)
            t93 = where(t40, t91, 0.0)
            t100 = (t32 * t36) * t33
            s42 = s43 = s44 = s45 = s46 = s47 = s48 = s49 = s50 = s51 = s52 = s53 = s54 = s55 = s56 = 0.0
            for i3 in range(n41):
                t57 = work[950504 + i3]
                t58 = work[917728 + i3]
                t59 = t35 * t58
                t60 = where((-(lam_28 + t59)) > 0.0, -inf, 0.0)
                t61 = where(t60 > (-inf), t60, -inf)
                t62 = where(0.0 > (lam_28 - t59), inf, 0.0)
                t63 = where(inf > t62, t62, inf)
                t64 = t61 == t63
                t66 = where(t64, t61, nan) == t65
                t72 = where(t66, 0.0, t71)
                s42 += t57 * t72
                t73 = (lam_28 * where(inside(0.0, t61, t63) > 0.0, 1.0, -1.0)) - t59
                t74 = confined(-(t73 * t70), t61, t63)
                t75 = where(t64, t61, t74)
                t76 = t75 * t75
                s43 += t57 * t76
                t77 = where(t66, 0.0, t70)
                s44 += t57 * t77
                t78 = work[1016056 + i3]
                t79 = work[983280 + i3]
                t80 = where(t78 == 0.0, t79, 0.0)
                t86 = where(t78 == 1.0, t79, 0.0)
                t88 = (t80 * t85) + (t86 * t87)
                s45 += t88 * t72
                s46 += t57 * where(t66, 0.0, t90)
                t94 = (t80 * t92) + (t86 * t93)
                s47 += t94 * t72
                t95 = 2.0 * t75
                t97 = (t88 * t76) + (t57 * (t95 * where(t64, 0.0, (t83 * t58) * t96)))
                s48 += t97
                s49 += t57 * (t95 * where(t64, 0.0, -(t74 * t96)))
                t98 = (t94 * t76) + (t57 * (t95 * where(t64, 0.0, -((t82 * t58) * t96))))
                s50 += t98
                s51 += t88 * t77
                s52 += t57 * where(t66, 0.0, t99)
                s53 += t94 * t77
                s54 += t57 * where(t75 > 0.0, t75, -t75)
                s55 += t57 * (t58 * t75)
                t101 = t75 - (t100 * t58)
                s56 += t57 * (t101 * t101)
            s7 += t26 * (t27 * s42)
            s8 += t26 * s43
            s9 += t26 * s44
            s10 += t26 * (t27 * s45)
            s11 += t26 * (t27 * s46)
            s12 += t26 * (t27 * s47)
            s13 += t26 * s48
            s14 += t26 * s49
            s15 += t26 * s50
            s16 += t26 * s51
            s17 += t26 * s52
            s18 += t26 * s53
            s19 += t26 * s54
            s20 += t26 * (t35 * s55)
            s21 += t26 * (((t27 * t36) * t33) * s55)
            s22 += t26 * s56
            t102 = t27 * t27
            s23 += t26 * (t102 * (1.0 / t34))
        work[98328 + i1] = t5 * s7
        t104 = t4 * t4
        t105 = t103 * t104
        t106 = s7 * s7
        work[131104 + i1] = s8 - (t105 * t106)
        work[163880 + i1] = s9
        work[196656 + i1] = (t3 * s7) + (t5 * s10)
        work[229432 + i1] = t5 * s11
        work[262208 + i1] = t5 * s12
        t107 = 2.0 * s7
        t108 = s13 - (((t103 * (2.0 * t4)) * t106) + (t105 * (t107 * s10)))
        work[294984 + i1] = t108
        work[327760 + i1] = s14 - (t105 * (t107 * s11))
        work[360536 + i1] = s15 - (t105 * (t107 * s12))
        work[393312 + i1] = s16
        work[426088 + i1] = s17
        work[458864 + i1] = s18
        t124 = ((t123 - ((0.5 * t29) * s9)) + (eta_67 * s8)) + (lam_28 * s19)
        work[491640 + i1] = (t124 + ((t31 * t104) * s7)) - s20
        work[524416 + i1] = S_30
        work[557192 + i1] = (t125 * t4) * s7
        work[589968 + i1] = t125 * s21
        work[622744 + i1] = sqrt(-((t103 * (s21 * s21)) - s8))
        work[655520 + i1] = s22 + ((t122 * t29) * s23)
        t126 = TINY + (t31 * t4)
        t127 = 1.0 / sqrt(-(t29 - (t126 * t126)))
        t128 = lam_28 * t127
        t129 = ((2.0 * upper_tail(t128)) * where(t127 > 0.0, 1.0, 0.0)) + ((2.0 * upper_tail(-t128)) * where((-t127) > 0.0, 1.0, 0.0))
        work[688296 + i1] = t129
        t130 = 1.0 / sqrt(-t29)
        t131 = lam_28 * t130
        t132 = ((2.0 * upper_tail(t131)) * where(t130 > 0.0, 1.0, 0.0)) + ((2.0 * upper_tail(-t131)) * where((-t130) > 0.0, 1.0, 0.0))
        work[721072 + i1] = t132
