# Written by scripts/generate.py from symrep.models.glm.model:GLM.system(Formula('exp(-y*u)', 'u', 'y'), Formula('lam*b**2/2', 'b', None), Teacher(law=TypedLaw('Label(sigmoid(h))', 'h', (('eps', 'nonnegative'), ('nu', 'positive'), ('share', 'positive'), ('sigma', 'nonnegative'), ('sigma_out', 'positive'))), has_intercept=False, is_clustered=False), Population(prior=TypedLaw('Mixture([Normal(0, S/sqrt(sparsity)), 0], [sparsity, 1 - sparsity])', None, (('S', 'positive'), ('sparsity', 'positive'))), is_correlated=False, activation=None, group=1), ())
"""Derived by symrep. Do not edit."""

from symrep.numeric.runtime import TINY, exp, gaussian_rule, log, sigmoid, sqrt, upper_tail, where, wright_omega

SPEC = {'parameters': {'S': 'positive', 'alpha': 'positive', 'lam': 'real'},
 'axes': ['xi', 'z'],
 'tables': [],
 'rows': 17,
 'is_adaptive': False,
 'unknowns': {'mh': 'positive',
              'qh': 'positive',
              'Vh': 'positive',
              'm': 'positive',
              'q': 'positive',
              'V': 'positive'},
 'explicit': [True, True, True],
 'results': ['slope', 'scatter', 'mse', 'train_loss', 'test_loss', 'stability', 'test_error',
             'free_energy'],
 'order': ['m', 'q', 'V', 'mh', 'qh', 'Vh', 'slope', 'scatter', 'mse', 'train_loss', 'test_loss',
           'stability', 'test_error', 'free_energy'],
 'is_trusted': True,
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
    mh_3 = work[0]
    S_4 = settings[0]
    t5 = S_4 * S_4
    t6 = mh_3 * t5
    Vh_7 = work[2]
    lam_8 = settings[2]
    t9 = 1.0 / (Vh_7 + lam_8)
    t10 = t6 * t9
    work[3] = t10
    t11 = t9 * t9
    qh_12 = work[1]
    t13 = S_4 * mh_3
    t14 = t13 + TINY
    t15 = t14 * t14
    t16 = qh_12 + t15
    t17 = t11 * t16
    work[4] = t17
    work[5] = t9
    alpha_18 = settings[1]
    t19 = 2.0 * alpha_18
    t20 = 1.0 / S_4
    t21 = t19 * t20
    n22 = gaussian_rule(work, 32776, settings[3])
    n41 = gaussian_rule(work, 393312, settings[4])
    t49 = t10 * t20
    t50 = t49 + TINY
    t51 = t20 * t20
    t52 = t51 * (t10 * t10)
    t53 = sqrt((t17 + (t50 * t50)) - t52)
    t54 = 1.0 / t53
    t55 = t54 * t50
    t58 = sqrt(t17 - t52)
    t59 = t58 * t54
    t64 = t54 * t54
    t65 = 0.5 * (1.0 / (t53 + 1e-160))
    t66 = t51 * (2.0 * t10)
    t67 = t65 * (((2.0 * t50) * t20) - t66)
    t68 = t64 * t67
    t69 = (t68 * t50) - (t54 * t20)
    t71 = 0.5 * (1.0 / (t58 + 1e-160))
    t72 = ((t71 * t66) * t54) + (t58 * t68)
    t76 = t64 * t65
    t77 = t76 * t50
    t79 = (t71 * t54) - (t58 * t76)
    for i1 in range(n22):
        t56 = work[32776 + i1]
        t57 = t55 * t56
        t70 = t69 * t56
        t78 = t77 * t56
        s42 = s43 = s44 = s45 = s46 = s47 = 0.0
        for i2 in range(n41):
            t48 = work[426088 + i2]
            t60 = work[393312 + i2]
            t61 = t57 - (t59 * t60)
            t62 = S_4 * t61
            t63 = sigmoid(t62)
            s42 += t48 * (t61 * t63)
            s43 += t48 * t63
            t73 = t70 - (t72 * t60)
            t74 = sigmoid(-t62) * t63
            t75 = t74 * (S_4 * t73)
            s44 += t48 * ((t73 * t63) + (t61 * t75))
            s45 += t48 * t75
            t80 = t78 + (t79 * t60)
            t81 = t74 * (S_4 * t80)
            s46 += t48 * ((t80 * t63) + (t61 * t81))
            s47 += t48 * t81
        work[196656 + i1] = s42
        work[229432 + i1] = s43
        work[262208 + i1] = s44
        work[294984 + i1] = s45
        work[327760 + i1] = s46
        work[360536 + i1] = s47
    t88 = log(t9)
    t107 = 1.0 / t58
    t108 = where(t107 > 0.0, 1.0, 0.0)
    t109 = t49 * t107
    t111 = where((-t107) > 0.0, 1.0, 0.0)
    t113 = 0.5 * t9
    s23 = s24 = s25 = s26 = s27 = s28 = s29 = s30 = s31 = s32 = s33 = s34 = s35 = s36 = s37 = s38 = s39 = 0.0
    for i1 in range(n22):
        t40 = work[65552 + i1]
        t82 = work[196656 + i1]
        t83 = work[229432 + i1]
        t84 = work[262208 + i1]
        t85 = work[294984 + i1]
        t86 = work[327760 + i1]
        t87 = work[360536 + i1]
        t89 = work[32776 + i1]
        t90 = t53 * t89
        t91 = wright_omega(t88 - t90)
        t92 = where((-(1.0 - t91)) > 0.0, t88 - log(t91), t90 + t91)
        t93 = exp(-t92)
        s23 += t40 * (t82 * t93)
        t94 = 1.0 / (1.0 + (t9 * t93))
        t95 = t94 * t83
        s24 += t40 * (t95 * t93)
        t96 = exp(-(2.0 * t92))
        s25 += t40 * (t83 * t96)
        t97 = (t67 * t89) * t94
        t98 = t93 * t97
        s26 += t40 * ((t84 * t93) + (t82 * t98))
        t99 = t94 * t94
        t100 = ((((t99 * (t9 * t98)) * t83) - (t94 * t85)) * t93) - (t95 * t98)
        s27 += t40 * t100
        t101 = (t65 * t89) * t94
        t102 = t93 * t101
        s28 += t40 * ((t86 * t93) + (t82 * t102))
        t103 = ((((t99 * (t9 * t102)) * t83) - (t94 * t87)) * t93) - (t95 * t102)
        s29 += t40 * t103
        t104 = t93 * t94
        t105 = t93 * t104
        s30 += t40 * (t82 * t105)
        t106 = t40 * ((((t99 * (t93 - (t9 * t105))) * t83) * t93) + (t95 * t105))
        s31 += t106
        s32 += t40 * ((t85 * t96) + (t83 * (t96 * (2.0 * t97))))
        s33 += t40 * ((t87 * t96) + (t83 * (t96 * (2.0 * t101))))
        s34 += t40 * (t83 * (t96 * (2.0 * t104)))
        s35 += t40 * (t83 * t93)
        s36 += t40 * (t83 * exp(-t90))
        s37 += t40 * ((t99 * t83) * t96)
        t110 = t109 * t89
        t112 = ((t108 * upper_tail(t110)) + (t111 * upper_tail(-t110))) * sigmoid(S_4 * t89)
        s38 += t40 * t112
        s39 += t40 * (((t113 * t96) + t93) * t83)
    t114 = t21 * s23
    t115 = (t19 * t10) * t51
    work[6] = t114 + (t115 * s24)
    t116 = t19 * s25
    work[7] = t116
    t117 = t19 * s24
    work[8] = t117
    work[9] = t10
    work[10] = t17
    work[11] = t9
    work[15] = -((t21 * s26) - (((t19 * t51) * s24) + (t115 * s27)))
    work[16] = -((t21 * s28) - (t115 * s29))
    work[17] = -((t21 * s30) + (t115 * s31))
    work[21] = -(t19 * s32)
    work[22] = -(t19 * s33)
    work[23] = -(t19 * s34)
    work[27] = t19 * s27
    work[28] = t19 * s29
    work[29] = -(t19 * s31)
    work[30] = t5 * t9
    work[32] = -(t6 * t11)
    work[36] = t11 * ((2.0 * t14) * S_4)
    work[37] = t11
    work[38] = -(((2.0 * t9) * t11) * t16)
    work[44] = -t11
    work[48] = (t20 * t9) * t14
    t118 = sqrt(t17 - (t11 * t15))
    work[49] = t118
    t119 = (S_4 - (t13 * t9)) - TINY
    work[50] = (t119 * t119) + (qh_12 * t11)
    t120 = 2.0 * s35
    work[51] = t120
    t121 = 2.0 * s36
    work[52] = t121
    work[53] = (t19 * t11) * s37
    t122 = where(t17 > 0.0, 2.0 * s38, 0.5)
    work[54] = t122
    t123 = t19 * s39
    t124 = 0.5 * Vh_7
    t125 = ((((t10 * mh_3) + (t113 * qh_12)) - (t9 * t16)) + t123) - (t124 * t17)
    t126 = (t125 + ((t124 * t11) * t16)) + (((0.5 * t11) * t16) * lam_8)
    work[55] = t126
    t127 = abs(lam_8)
    t128 = t11 * (Vh_7 + t127)
    t129 = t128 * t6
    work[56] = abs(t114) + (((t129 * t19) * t51) * abs(s24))
    work[57] = abs(t116)
    work[58] = abs(t117)
    work[59] = t129
    t130 = t128 * abs(t9)
    t131 = t130 + t130
    t132 = t131 * t16
    work[60] = t132
    work[61] = t128
    work[62] = (t128 * t20) * t14
    work[63] = (0.5 * (1.0 / (t118 + 1e-160))) * (t132 + (t131 * t15))
    t133 = ((S_4 + (t128 * t13)) + TINY) * abs(t119)
    work[64] = (t133 + t133) + (t131 * qh_12)
    work[65] = abs(t120)
    work[66] = abs(t121)
    work[67] = (t131 * t19) * abs(s37)
    work[68] = abs(t122)
    t134 = (((t129 * mh_3) + ((0.5 * t128) * qh_12)) + (t128 * t16)) + abs(t123)
    t135 = ((t134 + (t132 * t124)) + ((t131 * t124) * t16)) + (((0.5 * t131) * t16) * t127)
    work[69] = t135
