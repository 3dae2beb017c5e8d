# Written by scripts/generate.py for 'cox coefficients eta*b**2+lam*Abs(b)'
"""Derived by symrep. Do not edit."""

from symrep.numeric.runtime import FARTHEST_KINK, TINY, confined, counting_rule, inf, inside, nan, pi, split_gaussian_rule, sqrt, upper_tail, where

SPEC = {'parameters': {'S': 'positive', 'eta': 'real', 'lam': 'real', 'sparsity': 'positive'},
 'axes': ['z0'],
 'tables': [],
 'rows': 43,
 'is_adaptive': False,
 'inputs': 3,
 'outputs': 20}


def kernel(settings, work, count):
    sparsity_1 = settings[3]
    t2 = sqrt(sparsity_1)
    t3 = 1.0 / t2
    n6 = counting_rule(work, 753848, 2.0)
    t27 = 1.0 - sparsity_1
    lam_30 = settings[2]
    S_32 = settings[0]
    t33 = S_32 * t3
    t69 = where((2.0 * lam_30) > 0.0, 0.0, inf)
    eta_71 = settings[1]
    t72 = 2.0 * eta_71
    t115 = 1.0 / sparsity_1
    t121 = (0.5 * sqrt(2.0)) * (1.0 / sqrt(pi))
    t127 = 1.0 / S_32
    t128 = t127 * t2
    s122 = s123 = s124 = 0.0
    for i1 in range(n6):
        t125 = 1.0 > work[753848 + i1]
        t126 = where(t125, sparsity_1, t27)
        t129 = where(t125, 1.0, 0.0)
        t130 = t128 * (1.0 / t129)
        t131 = t33 * t129
        t132 = -t131
        s122 += t126 * where((-t130) > 0.0, t131, t132)
        s123 += t126 * where(t130 > 0.0, t131, t132)
        t133 = t129 * t129
        s124 += t126 * t133
    t134 = (S_32 * S_32) * t115
    t135 = (((t121 * s122) - (t121 * s123)) * lam_30) - ((t134 * s124) * eta_71)
    t137 = t127 * t3
    for i1 in range(count):
        t4 = work[0 + i1]
        t5 = t3 * t4
        t31 = work[65552 + i1]
        t73 = work[32776 + i1]
        t74 = 1.0 / (t72 + t73)
        t93 = t74 * t74
        t100 = 1.0 / (t73 + t72)
        t103 = -t93
        s7 = s8 = s9 = s10 = s11 = s12 = s13 = s14 = s15 = s16 = s17 = s18 = s19 = s20 = s21 = s22 = s23 = s24 = s25 = 0.0
        for i2 in range(n6):
            t26 = 1.0 > work[753848 + i2]
            t28 = where(t26, sparsity_1, t27)
            t29 = where(t26, 1.0, 0.0)
            t34 = t33 * t29
            t35 = TINY + (t34 * t4)
            t36 = t31 - (t35 * t35)
            t37 = sqrt(-t36)
            t38 = 1.0 / t37
            t39 = lam_30 * t38
            t40 = -t39
            t41 = FARTHEST_KINK > abs(t40)
            t42 = where(t41, t40, inf)
            t43 = FARTHEST_KINK > abs(t39)
            t44 = where(t43, t39, inf)
            work[1048832] = t42
            work[1048833] = t44
            n45 = split_gaussian_rule(work, 917728, settings[4], 2, 0.0)
            t75 = t34 * t74
            t85 = t38 * t38
            t86 = 0.5 * (1.0 / (t37 + 1e-160))
            t87 = t86 * ((2.0 * t35) * t34)
            t88 = lam_30 * (t85 * t87)
            t89 = where(t41, t88, 0.0)
            t91 = where(t43, -t88, 0.0)
            t94 = -(t34 * t93)
            t95 = lam_30 * (t85 * t86)
            t96 = where(t41, -t95, 0.0)
            t97 = where(t43, t95, 0.0)
            t104 = (t34 * t38) * t35
            s46 = s47 = s48 = s49 = s50 = s51 = s52 = s53 = s54 = s55 = s56 = s57 = s58 = s59 = s60 = 0.0
            for i3 in range(n45):
                t61 = work[950504 + i3]
                t62 = work[917728 + i3]
                t63 = t37 * t62
                t64 = where((-(lam_30 + t63)) > 0.0, -inf, 0.0)
                t65 = where(t64 > (-inf), t64, -inf)
                t66 = where(0.0 > (lam_30 - t63), inf, 0.0)
                t67 = where(inf > t66, t66, inf)
                t68 = t65 == t67
                t70 = where(t68, t65, nan) == t69
                t76 = where(t70, 0.0, t75)
                s46 += t61 * t76
                t77 = (lam_30 * where(inside(0.0, t65, t67) > 0.0, 1.0, -1.0)) - t63
                t78 = confined(-(t77 * t74), t65, t67)
                t79 = where(t68, t65, t78)
                t80 = t79 * t79
                s47 += t61 * t80
                t81 = where(t70, 0.0, t74)
                s48 += t61 * t81
                t82 = work[1016056 + i3]
                t83 = work[983280 + i3]
                t84 = where(t82 == 0.0, t83, 0.0)
                t90 = where(t82 == 1.0, t83, 0.0)
                t92 = (t84 * t89) + (t90 * t91)
                s49 += t92 * t76
                s50 += t61 * where(t70, 0.0, t94)
                t98 = (t84 * t96) + (t90 * t97)
                s51 += t98 * t76
                t99 = 2.0 * t79
                t101 = (t92 * t80) + (t61 * (t99 * where(t68, 0.0, (t87 * t62) * t100)))
                s52 += t101
                s53 += t61 * (t99 * where(t68, 0.0, -(t78 * t100)))
                t102 = (t98 * t80) + (t61 * (t99 * where(t68, 0.0, -((t86 * t62) * t100))))
                s54 += t102
                s55 += t92 * t81
                s56 += t61 * where(t70, 0.0, t103)
                s57 += t98 * t81
                s58 += t61 * where(t79 > 0.0, t79, -t79)
                s59 += t61 * (t62 * t79)
                t105 = t79 - (t104 * t62)
                s60 += t61 * (t105 * t105)
            s7 += t28 * (t29 * s46)
            s8 += t28 * s47
            s9 += t28 * s48
            s10 += t28 * (t29 * s49)
            s11 += t28 * (t29 * s50)
            s12 += t28 * (t29 * s51)
            s13 += t28 * s52
            s14 += t28 * s53
            s15 += t28 * s54
            s16 += t28 * s55
            s17 += t28 * s56
            s18 += t28 * s57
            s19 += t28 * s58
            s20 += t28 * (t37 * s59)
            s21 += t28 * (((t29 * t38) * t35) * s59)
            s22 += t28 * s60
            t106 = t29 * t29
            s23 += t28 * (t106 * (1.0 / t36))
            work[1212712] = t44
            n107 = split_gaussian_rule(work, 1081608, settings[4], 1, 0.0)
            s108 = 0.0
            for i3 in range(n107):
                t109 = work[1114384 + i3]
                t110 = where((-(lam_30 - (t37 * work[1081608 + i3]))) > 0.0, 1.0, 0.0)
                s108 += t109 * t110
            s24 += t28 * (t29 * s108)
            work[1376592] = t42
            n111 = split_gaussian_rule(work, 1245488, settings[4], 1, 0.0)
            s112 = 0.0
            for i3 in range(n111):
                t113 = work[1278264 + i3]
                t114 = where((-(lam_30 + (t37 * work[1245488 + i3]))) > 0.0, 1.0, 0.0)
                s112 += t113 * t114
            s25 += t28 * (t29 * s112)
        work[98328 + i1] = t5 * s7
        t116 = t4 * t4
        t117 = t115 * t116
        t118 = s7 * s7
        work[131104 + i1] = s8 - (t117 * t118)
        work[163880 + i1] = s9
        work[196656 + i1] = (t3 * s7) + (t5 * s10)
        work[229432 + i1] = t5 * s11
        work[262208 + i1] = t5 * s12
        t119 = 2.0 * s7
        t120 = s13 - (((t115 * (2.0 * t4)) * t118) + (t117 * (t119 * s10)))
        work[294984 + i1] = t120
        work[327760 + i1] = s14 - (t117 * (t119 * s11))
        work[360536 + i1] = s15 - (t117 * (t119 * s12))
        work[393312 + i1] = s16
        work[426088 + i1] = s17
        work[458864 + i1] = s18
        t136 = ((t135 - ((0.5 * t31) * s9)) + (eta_71 * s8)) + (lam_30 * s19)
        work[491640 + i1] = (t136 + ((t33 * t116) * s7)) - s20
        work[524416 + i1] = S_32
        work[557192 + i1] = (t137 * t4) * s7
        work[589968 + i1] = t137 * s21
        work[622744 + i1] = sqrt(-((t115 * (s21 * s21)) - s8))
        work[655520 + i1] = s22 + ((t134 * t31) * s23)
        work[688296 + i1] = t115 * (s24 + s25)
        t138 = 1.0 / sqrt(-t31)
        t139 = lam_30 * t138
        t140 = ((2.0 * upper_tail(t139)) * where(t138 > 0.0, 1.0, 0.0)) + ((2.0 * upper_tail(-t139)) * where((-t138) > 0.0, 1.0, 0.0))
        work[721072 + i1] = t140
