# Written by scripts/generate.py from symrep.models.bayes.energy:system(TypedLaw('Label(sigmoid(h))', 'h', (('eps', 'nonnegative'), ('nu', 'positive'), ('share', 'positive'), ('sigma', 'nonnegative'), ('sigma_out', 'positive'))), TypedLaw('Normal(0, S)', None, (('S', 'positive'),)), False, False)
"""Derived by symrep. Do not edit."""

from symrep.numeric.runtime import FARTHEST_KINK, TINY, gaussian_rule, inf, log, pi, sigmoid, split_gaussian_rule, sqrt, where

SPEC = {'parameters': {'S': 'positive', 'alpha': 'positive'},
 'axes': ['xi', 'z'],
 'tables': [],
 'rows': 27,
 'is_adaptive': False,
 'unknowns': {'qh': 'positive', 'mse': 'positive', 'q': 'positive'},
 'explicit': [True],
 'results': ['prior_variance', 'is_noiseless', 'mse_amp', 'information', 'test_error', 'free_energy'],
 'order': ['qh', 'mse', 'q', 'prior_variance', 'is_noiseless', 'mse_amp', 'information', 'test_error',
           'free_energy'],
 'is_trusted': True,
 'easy': {}}


def kernel(settings, work, count):
    if count == 0:
        S_1 = settings[0]
        t2 = 1.0 / S_1
        t3 = t2 * t2
        work[0] = t3
        return
    if count == 2:
        work[32775] = 0.0
        work[32774] = 0.0
        return
    S_4 = settings[0]
    t5 = S_4 * S_4
    qh_6 = work[0]
    t7 = 1.0 + (qh_6 * t5)
    t8 = 1.0 / t7
    t9 = t5 * t8
    work[1] = t9
    t10 = t5 * t5
    t11 = t10 * (qh_6 * qh_6)
    t12 = t8 * t8
    t13 = t11 * t12
    t14 = 1.0 / qh_6
    t15 = t5 + t14
    t16 = t13 * t15
    work[2] = t16
    alpha_17 = settings[1]
    n18 = gaussian_rule(work, 32776, settings[2])
    n30 = gaussian_rule(work, 491640, settings[3])
    t41 = sqrt(t16)
    t44 = t9 + (1e-84 * t5)
    t45 = sqrt(t44)
    t53 = 0.5 * (1.0 / (t45 + 1e-160))
    t57 = 0.5 * (1.0 / (t41 + 1e-160))
    for i1 in range(n18):
        t42 = work[32776 + i1]
        t43 = t41 * t42
        t58 = t57 * t42
        s31 = s32 = s33 = s34 = s35 = s36 = s37 = s38 = s39 = 0.0
        for i2 in range(n30):
            t40 = work[524416 + i2]
            t46 = work[491640 + i2]
            t47 = t45 * t46
            t48 = t43 + t47
            t49 = sigmoid(t48)
            t50 = sigmoid(-t48)
            t51 = t49 * t50
            s31 += t40 * t51
            s32 += t40 * t49
            s33 += t40 * t50
            t52 = t50 * t49
            t54 = t53 * t46
            t55 = t52 * t54
            t56 = t51 * t54
            s34 += t40 * ((t55 * t50) - (t49 * t56))
            s35 += t40 * t55
            s36 += t40 * t56
            t59 = t52 * t58
            t60 = t51 * t58
            s37 += t40 * ((t59 * t50) - (t49 * t60))
            s38 += t40 * t59
            s39 += t40 * t60
        work[196656 + i1] = s31
        work[229432 + i1] = s32
        work[262208 + i1] = s33
        work[294984 + i1] = s34
        work[327760 + i1] = s35
        work[360536 + i1] = s36
        work[393312 + i1] = s37
        work[426088 + i1] = s38
        work[458864 + i1] = s39
    s19 = s20 = s21 = s22 = s23 = s24 = s25 = s26 = s27 = s28 = 0.0
    for i1 in range(n18):
        t29 = work[65552 + i1]
        t61 = work[196656 + i1]
        t62 = work[229432 + i1]
        t63 = work[262208 + i1]
        t64 = work[294984 + i1]
        t65 = work[327760 + i1]
        t66 = work[360536 + i1]
        t67 = work[393312 + i1]
        t68 = work[426088 + i1]
        t69 = work[458864 + i1]
        t70 = 1e-120 + t61
        t71 = t70 * t70
        t72 = 1e-120 + t62
        t73 = 1.0 / t72
        t74 = t73 * t73
        t75 = t71 * t74
        s19 += t29 * (t75 * t72)
        t76 = 1e-120 + t63
        t77 = 1.0 / t76
        t78 = t77 * t77
        t79 = t71 * t78
        s20 += t29 * (t79 * t76)
        t80 = 2.0 * t70
        t81 = t80 * t64
        t82 = 2.0 * t73
        t83 = (((t81 * t74) - (t71 * (t82 * (t74 * t65)))) * t72) + (t75 * t65)
        s21 += t29 * t83
        t84 = 2.0 * t77
        t85 = (((t81 * t78) + (t71 * (t84 * (t78 * t66)))) * t76) - (t79 * t66)
        s22 += t29 * t85
        t86 = t80 * t67
        t87 = (((t86 * t74) - (t71 * (t82 * (t74 * t68)))) * t72) + (t75 * t68)
        s23 += t29 * t87
        t88 = (((t86 * t78) + (t71 * (t84 * (t78 * t69)))) * t76) - (t79 * t69)
        s24 += t29 * t88
        t89 = work[32776 + i1]
        t90 = S_4 * t89
        t91 = sigmoid(t90)
        s25 += t29 * (t91 * log(TINY + t91))
        t92 = sigmoid(-t90)
        s26 += t29 * (t92 * log(TINY + t92))
        s27 += t29 * (t72 * log(t72))
        s28 += t29 * (t76 * log(t76))
    work[3] = alpha_17 * (s19 + s20)
    work[4] = t9
    work[5] = t16
    work[7] = alpha_17 * (s21 + s22)
    work[8] = alpha_17 * (s23 + s24)
    t93 = t12 * t5
    work[9] = -(t5 * t93)
    t94 = (((t10 * (2.0 * qh_6)) * t12) - (t11 * ((2.0 * t8) * t93))) * t15
    work[12] = t94 - (t13 * (t14 * t14))
    work[15] = t5
    t95 = s25 + s26
    t96 = where((-(1e+120 - t95)) > 0.0, 1.0, 0.0)
    work[16] = t96
    work[17] = t9
    t97 = 1.0 / S_4
    t98 = t97 * t97
    t99 = (-(1e-42 - (t9 * (qh_6 + t98)))) > 0.0
    t100 = 2.0 * pi
    t101 = log(t100)
    t102 = 0.5 + (0.5 * t101)
    t103 = alpha_17 * (s27 + s28)
    t104 = 0.5 * qh_6
    t105 = t104 * t44
    t106 = (t104 * t8) * t15
    t107 = ((0.5 * sqrt(2.0)) * (1.0 / sqrt(pi))) * (1.0 / sqrt(t7))
    t108 = log(t107)
    t109 = ((((t102 - (alpha_17 * t95)) + t103) + t105) - t106) + t108
    t110 = -t109
    t111 = where(t99, where(t110 > 0.0, t110, t109), -((t102 - t106) + t108))
    work[18] = t111
    work[786624] = where(FARTHEST_KINK > 0.0, 0.0, inf)
    n112 = split_gaussian_rule(work, 655520, settings[2], 1, 0.0)
    for i1 in range(n112):
        t119 = t41 * work[655520 + i1]
        s116 = s117 = 0.0
        for i2 in range(n30):
            t118 = work[524416 + i2]
            t120 = work[491640 + i2]
            t121 = t45 * t120
            t122 = t119 + t121
            s116 += t118 * sigmoid(t122)
            s117 += t118 * sigmoid(-t122)
        work[819400 + i1] = s116
        work[852176 + i1] = s117
    s113 = 0.0
    for i1 in range(n112):
        t114 = work[688296 + i1]
        t115 = t41 * work[655520 + i1]
        t123 = work[819400 + i1]
        t124 = work[852176 + i1]
        t125 = 1e-120 + t123
        t126 = 1e-120 + t124
        t127 = where((-(log(t125) - log(t126))) > 0.0, 1.0, 0.0)
        t128 = where(t115 > 0.0, ((2.0 * (1.0 - t127)) * t126) + ((2.0 * t125) * t127), 0.0)
        s113 += t114 * t128
    work[19] = s113
    work[20] = -((((t102 + t103) + t105) - t106) + t108)
    work[21] = (abs(s19) + abs(s20)) * alpha_17
    work[22] = t9
    work[23] = t16
    work[24] = t5
    work[25] = abs(t96)
    work[26] = t9
    t129 = 0.5 + (0.5 * (abs(t101) + ((1.0 / t100) * t100)))
    t130 = (abs(s27) + abs(s28)) * alpha_17
    t131 = ((t129 + ((abs(s25) + abs(s26)) * alpha_17)) + t130) + t105
    t132 = abs(t108) + ((1.0 / t107) * t107)
    work[27] = where(t99, (t131 + t106) + t132, (t129 + t106) + t132)
    work[28] = abs(s113)
    work[29] = (((t129 + t130) + t105) + t106) + t132
