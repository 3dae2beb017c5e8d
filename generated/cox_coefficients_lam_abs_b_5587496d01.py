# Written by scripts/generate.py for 'cox coefficients lam*Abs(b)'
"""Derived by symrep. Do not edit."""

from symrep.numeric.runtime import FARTHEST_KINK, TINY, confined, counting_rule, inf, inside, nan, pi, split_gaussian_rule, sqrt, upper_tail, where

SPEC = {'parameters': {'S': 'positive', 'lam': 'real', 'sparsity': 'positive'},
 'axes': ['z0'],
 'tables': [],
 'rows': 43,
 'is_adaptive': False,
 'inputs': 3,
 'outputs': 20}


def kernel(settings, work, count):
    sparsity_1 = settings[2]
    t2 = sqrt(sparsity_1)
    t3 = 1.0 / t2
    n6 = counting_rule(work, 753848, 2.0)
    t27 = 1.0 - sparsity_1
    lam_30 = settings[1]
    S_32 = settings[0]
    t33 = S_32 * t3
    t69 = where((2.0 * lam_30) > 0.0, 0.0, inf)
    t110 = 1.0 / sparsity_1
    t116 = (0.5 * sqrt(2.0)) * (1.0 / sqrt(pi))
    t121 = 1.0 / S_32
    t122 = t121 * t2
    s117 = s118 = 0.0
    for i1 in range(n6):
        t119 = 1.0 > work[753848 + i1]
        t120 = where(t119, sparsity_1, t27)
        t123 = where(t119, 1.0, 0.0)
        t124 = t122 * (1.0 / t123)
        t125 = t33 * t123
        t126 = -t125
        s117 += t120 * where((-t124) > 0.0, t125, t126)
        s118 += t120 * where(t124 > 0.0, t125, t126)
    t127 = ((t116 * s117) - (t116 * s118)) * lam_30
    t129 = t121 * t3
    t130 = (S_32 * S_32) * t110
    for i1 in range(count):
        t4 = work[0 + i1]
        t5 = t3 * t4
        t31 = work[65552 + i1]
        t71 = 1.0 / work[32776 + i1]
        t90 = t71 * t71
        t99 = -t90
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
            n45 = split_gaussian_rule(work, 917728, settings[3], 2, 0.0)
            t72 = t34 * t71
            t82 = t38 * t38
            t83 = 0.5 * (1.0 / (t37 + 1e-160))
            t84 = t83 * ((2.0 * t35) * t34)
            t85 = lam_30 * (t82 * t84)
            t86 = where(t41, t85, 0.0)
            t88 = where(t43, -t85, 0.0)
            t91 = -(t34 * t90)
            t92 = lam_30 * (t82 * t83)
            t93 = where(t41, -t92, 0.0)
            t94 = where(t43, t92, 0.0)
            t100 = (t34 * t38) * t35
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
                t73 = where(t70, 0.0, t72)
                s46 += t61 * t73
                t74 = (lam_30 * where(inside(0.0, t65, t67) > 0.0, 1.0, -1.0)) - t63
                t75 = confined(-(t74 * t71), t65, t67)
                t76 = where(t68, t65, t75)
                t77 = t76 * t76
                s47 += t61 * t77
                t78 = where(t70, 0.0, t71)
                s48 += t61 * t78
                t79 = work[1016056 + i3]
                t80 = work[983280 + i3]
                t81 = where(t79 == 0.0, t80, 0.0)
                t87 = where(t79 == 1.0, t80, 0.0)
                t89 = (t81 * t86) + (t87 * t88)
                s49 += t89 * t73
                s50 += t61 * where(t70, 0.0, t91)
                t95 = (t81 * t93) + (t87 * t94)
                s51 += t95 * t73
                t96 = 2.0 * t76
                t97 = (t89 * t77) + (t61 * (t96 * where(t68, 0.0, (t84 * t62) * t71)))
                s52 += t97
                s53 += t61 * (t96 * where(t68, 0.0, -(t75 * t71)))
                t98 = (t95 * t77) + (t61 * (t96 * where(t68, 0.0, -((t83 * t62) * t71))))
                s54 += t98
                s55 += t89 * t78
                s56 += t61 * where(t70, 0.0, t99)
                s57 += t95 * t78
                s58 += t61 * where(t76 > 0.0, t76, -t76)
                s59 += t61 * (t62 * t76)
                t101 = t76 - (t100 * t62)
                s60 += t61 * (t101 * t101)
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
            s23 += t28 * ((t29 * t29) * (1.0 / t36))
            work[1212712] = t44
            n102 = split_gaussian_rule(work, 1081608, settings[3], 1, 0.0)
            s103 = 0.0
            for i3 in range(n102):
                t104 = work[1114384 + i3]
                t105 = where((-(lam_30 - (t37 * work[1081608 + i3]))) > 0.0, 1.0, 0.0)
                s103 += t104 * t105
            s24 += t28 * (t29 * s103)
            work[1376592] = t42
            n106 = split_gaussian_rule(work, 1245488, settings[3], 1, 0.0)
            s107 = 0.0
            for i3 in range(n106):
                t108 = work[1278264 + i3]
                t109 = where((-(lam_30 + (t37 * work[1245488 + i3]))) > 0.0, 1.0, 0.0)
                s107 += t108 * t109
            s25 += t28 * (t29 * s107)
        work[98328 + i1] = t5 * s7
        t111 = t4 * t4
        t112 = t110 * t111
        t113 = s7 * s7
        work[131104 + i1] = s8 - (t112 * t113)
        work[163880 + i1] = s9
        work[196656 + i1] = (t3 * s7) + (t5 * s10)
        work[229432 + i1] = t5 * s11
        work[262208 + i1] = t5 * s12
        t114 = 2.0 * s7
        t115 = s13 - (((t110 * (2.0 * t4)) * t113) + (t112 * (t114 * s10)))
        work[294984 + i1] = t115
        work[327760 + i1] = s14 - (t112 * (t114 * s11))
        work[360536 + i1] = s15 - (t112 * (t114 * s12))
        work[393312 + i1] = s16
        work[426088 + i1] = s17
        work[458864 + i1] = s18
        t128 = ((t127 - ((0.5 * t31) * s9)) + (lam_30 * s19)) + ((t33 * t111) * s7)
        work[491640 + i1] = t128 - s20
        work[524416 + i1] = S_32
        work[557192 + i1] = (t129 * t4) * s7
        work[589968 + i1] = t129 * s21
        work[622744 + i1] = sqrt(-((t110 * (s21 * s21)) - s8))
        work[655520 + i1] = s22 + ((t130 * t31) * s23)
        work[688296 + i1] = t110 * (s24 + s25)
        t131 = 1.0 / sqrt(-t31)
        t132 = lam_30 * t131
        t133 = ((2.0 * upper_tail(t132)) * where(t131 > 0.0, 1.0, 0.0)) + ((2.0 * upper_tail(-t132)) * where((-t131) > 0.0, 1.0, 0.0))
        work[721072 + i1] = t133
