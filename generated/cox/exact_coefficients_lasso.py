# Written by scripts/generate.py from symrep.models.cox.theories:_coefficient_kernel(Formula('lam*Abs(b)', 'b', None), False, ('S_tilde', 'kappa', 'slope', 'scatter', 'mse', 'tpr', 'fpr'))
"""Derived by symrep. Do not edit."""

from symrep.numeric.runtime import FARTHEST_KINK, TINY, confined, counting_rule, inf, inside, nan, pi, split_gaussian_rule, sqrt, upper_tail, where

SPEC = {'parameters': {'S': 'positive', 'lam': 'real', 'sparsity': 'positive'},
 'axes': ['z0'],
 'tables': [],
 'rows': 33,
 'is_adaptive': False,
 'inputs': 3,
 'outputs': 20}


def kernel(settings, work, count):
    sparsity_1 = settings[2]
    t2 = sqrt(sparsity_1)
    t3 = 1.0 / t2
    n6 = counting_rule(work, 753848, 2.0)
    t25 = 1.0 - sparsity_1
    lam_28 = settings[1]
    S_30 = settings[0]
    t31 = S_30 * t3
    t65 = where((2.0 * lam_28) > 0.0, 0.0, inf)
    t98 = 1.0 / sparsity_1
    t104 = (0.5 * sqrt(2.0)) * (1.0 / sqrt(pi))
    t109 = 1.0 / S_30
    t110 = t109 * t2
    s105 = s106 = 0.0
    for i1 in range(n6):
        t107 = 1.0 > work[753848 + i1]
        t108 = where(t107, sparsity_1, t25)
        t111 = where(t107, 1.0, 0.0)
        t112 = t110 * (1.0 / t111)
        t113 = t31 * t111
        t114 = -t113
        s105 += t108 * where((-t112) > 0.0, t113, t114)
        s106 += t108 * where(t112 > 0.0, t113, t114)
    t115 = ((t104 * s105) - (t104 * s106)) * lam_28
    t117 = t109 * t3
    t118 = (S_30 * S_30) * t98
    for i1 in range(count):
        t4 = work[0 + i1]
        t5 = t3 * t4
        t29 = work[65552 + i1]
        t67 = 1.0 / work[32776 + i1]
        t86 = t67 * t67
        t95 = -t86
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
            n41 = split_gaussian_rule(work, 917728, settings[3], 2, 0.0)
            t68 = t32 * t67
            t78 = t36 * t36
            t79 = 0.5 * (1.0 / (t35 + 1e-160))
            t80 = t79 * ((2.0 * t33) * t32)
            t81 = lam_28 * (t78 * t80)
            t82 = where(t39, t81, 0.0)
            t84 = where(t40, -t81, 0.0)
            t87 = -(t32 * t86)
            t88 = lam_28 * (t78 * t79)
            t89 = where(t39, -t88, 0.0)
            t90 = where(t40, t88, 0.0)
            t96 = (t32 * t36) * t33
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
                t69 = where(t66, 0.0, t68)
                s42 += t57 * t69
                t70 = (lam_28 * where(inside(0.0, t61, t63) > 0.0, 1.0, -1.0)) - t59
                t71 = confined(-(t70 * t67), t61, t63)
                t72 = where(t64, t61, t71)
                t73 = t72 * t72
                s43 += t57 * t73
                t74 = where(t66, 0.0, t67)
                s44 += t57 * t74
                t75 = work[1016056 + i3]
                t76 = work[983280 + i3]
                t77 = where(t75 == 0.0, t76, 0.0)
                t83 = where(t75 == 1.0, t76, 0.0)
                t85 = (t77 * t82) + (t83 * t84)
                s45 += t85 * t69
                s46 += t57 * where(t66, 0.0, t87)
                t91 = (t77 * t89) + (t83 * t90)
                s47 += t91 * t69
                t92 = 2.0 * t72
                t93 = (t85 * t73) + (t57 * (t92 * where(t64, 0.0, (t80 * t58) * t67)))
                s48 += t93
                s49 += t57 * (t92 * where(t64, 0.0, -(t71 * t67)))
                t94 = (t91 * t73) + (t57 * (t92 * where(t64, 0.0, -((t79 * t58) * t67))))
                s50 += t94
                s51 += t85 * t74
                s52 += t57 * where(t66, 0.0, t95)
                s53 += t91 * t74
                s54 += t57 * where(t72 > 0.0, t72, -t72)
                s55 += t57 * (t58 * t72)
                t97 = t72 - (t96 * t58)
                s56 += t57 * (t97 * t97)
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
            s23 += t26 * ((t27 * t27) * (1.0 / t34))
        work[98328 + i1] = t5 * s7
        t99 = t4 * t4
        t100 = t98 * t99
        t101 = s7 * s7
        work[131104 + i1] = s8 - (t100 * t101)
        work[163880 + i1] = s9
        work[196656 + i1] = (t3 * s7) + (t5 * s10)
        work[229432 + i1] = t5 * s11
        work[262208 + i1] = t5 * s12
        t102 = 2.0 * s7
        t103 = s13 - (((t98 * (2.0 * t4)) * t101) + (t100 * (t102 * s10)))
        work[294984 + i1] = t103
        work[327760 + i1] = s14 - (t100 * (t102 * s11))
        work[360536 + i1] = s15 - (t100 * (t102 * s12))
        work[393312 + i1] = s16
        work[426088 + i1] = s17
        work[458864 + i1] = s18
        t116 = ((t115 - ((0.5 * t29) * s9)) + (lam_28 * s19)) + ((t31 * t99) * s7)
        work[491640 + i1] = t116 - s20
        work[524416 + i1] = S_30
        work[557192 + i1] = (t117 * t4) * s7
        work[589968 + i1] = t117 * s21
        work[622744 + i1] = sqrt(-((t98 * (s21 * s21)) - s8))
        work[655520 + i1] = s22 + ((t118 * t29) * s23)
        t119 = TINY + (t31 * t4)
        t120 = 1.0 / sqrt(-(t29 - (t119 * t119)))
        t121 = lam_28 * t120
        t122 = ((2.0 * upper_tail(t121)) * where(t120 > 0.0, 1.0, 0.0)) + ((2.0 * upper_tail(-t121)) * where((-t120) > 0.0, 1.0, 0.0))
        work[688296 + i1] = t122
        t123 = 1.0 / sqrt(-t29)
        t124 = lam_28 * t123
        t125 = ((2.0 * upper_tail(t124)) * where(t123 > 0.0, 1.0, 0.0)) + ((2.0 * upper_tail(-t124)) * where((-t123) > 0.0, 1.0, 0.0))
        work[721072 + i1] = t125
