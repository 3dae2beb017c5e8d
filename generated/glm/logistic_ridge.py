# Written by scripts/generate.py from symrep.models.glm.model:GLM.system(Formula('log(1 + exp(-y*u))', 'u', 'y'), Formula('lam*b**2/2', 'b', None), Teacher(law=TypedLaw('Label(sigmoid(h))', 'h', (('eps', 'nonnegative'), ('nu', 'positive'), ('share', 'positive'), ('sigma', 'nonnegative'), ('sigma_out', 'positive'))), has_intercept=False, is_clustered=False), Population(prior=TypedLaw('Mixture([Normal(0, S/sqrt(sparsity)), 0], [sparsity, 1 - sparsity])', None, (('S', 'positive'), ('sparsity', 'positive'))), is_correlated=False, activation=None, group=1), ())
"""Derived by symrep. Do not edit."""

from symrep.numeric.runtime import MAX_STEPS, TINY, advance_root, begin_root, found_root, gaussian_rule, inf, sigmoid, softplus, sqrt, upper_tail, where

SPEC = {'parameters': {'S': 'positive', 'alpha': 'positive', 'lam': 'real'},
 'axes': ['xi', 'z'],
 'tables': [],
 'rows': 21,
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
    for i1 in range(n22):
        t88 = work[32776 + i1]
        t89 = t53 * t88
        begin_root(work, 557192 + i1, t89, -inf, inf)
    for _ in range(MAX_STEPS):
        moving94 = 0
        for i1 in range(n22):
            t91 = work[32776 + i1]
            t92 = t53 * t91
            t90 = work[557192 + i1]
            t93 = sigmoid(-t90)
            moving94 += advance_root(work, 557192 + i1, (t90 - t92) - (t9 * t93), 1.0 + ((t9 * sigmoid(t90)) * t93), True)
        if moving94 == 0:
            break
    t127 = 1.0 / t58
    t128 = where(t127 > 0.0, 1.0, 0.0)
    t129 = t49 * t127
    t131 = where((-t127) > 0.0, 1.0, 0.0)
    t133 = 0.5 * t9
    s23 = s24 = s25 = s26 = s27 = s28 = s29 = s30 = s31 = s32 = s33 = s34 = s35 = s36 = s37 = s38 = s39 = 0.0
    for i1 in range(n22):
        t40 = work[65552 + i1]
        t82 = work[196656 + i1]
        t83 = work[229432 + i1]
        t84 = work[262208 + i1]
        t85 = work[294984 + i1]
        t86 = work[327760 + i1]
        t87 = work[360536 + i1]
        t95 = found_root(work, 557192 + i1)
        t96 = -t95
        t97 = sigmoid(t96)
        s23 += t40 * (t82 * t97)
        t98 = t9 * t97
        t99 = sigmoid(t95)
        t100 = 1.0 / (1.0 + (t98 * t99))
        t101 = t100 * t83
        t102 = t101 * t97
        s24 += t40 * (t102 * t99)
        t103 = t97 * t97
        s25 += t40 * (t103 * t83)
        t104 = t99 * t97
        t105 = work[32776 + i1]
        t106 = 1.0 / (1.0 + (t9 * t104))
        t107 = (t67 * t105) * t106
        t108 = t104 * t107
        s26 += t40 * ((t84 * t97) + (t82 * t108))
        t109 = t100 * t100
        t110 = t97 * t99
        t111 = t110 * t107
        t112 = ((t109 * (((t9 * t108) * t99) - (t98 * t111))) * t83) - (t100 * t85)
        t113 = t40 * ((((t112 * t97) - (t101 * t108)) * t99) + (t102 * t111))
        s27 += t113
        t114 = (t65 * t105) * t106
        t115 = t104 * t114
        s28 += t40 * ((t86 * t97) + (t82 * t115))
        t116 = t110 * t114
        t117 = ((t109 * (((t9 * t115) * t99) - (t98 * t116))) * t83) - (t100 * t87)
        t118 = t40 * ((((t117 * t97) - (t101 * t115)) * t99) + (t102 * t116))
        s29 += t118
        t119 = t97 * t106
        t120 = t104 * t119
        s30 += t40 * (t82 * t120)
        t121 = t110 * t119
        t122 = (t109 * (((t97 - (t9 * t120)) * t99) + (t98 * t121))) * t83
        t123 = t40 * ((((t122 * t97) + (t101 * t120)) * t99) - (t102 * t121))
        s31 += t123
        t124 = 2.0 * t97
        s32 += t40 * (((t124 * t108) * t83) + (t103 * t85))
        s33 += t40 * (((t124 * t115) * t83) + (t103 * t87))
        s34 += t40 * ((t124 * t120) * t83)
        t125 = softplus(t96)
        s35 += t40 * (t83 * t125)
        t126 = t53 * t105
        s36 += t40 * (t83 * softplus(-t126))
        s37 += t40 * (((t109 * t103) * (t99 * t99)) * t83)
        t130 = t129 * t105
        t132 = ((t128 * upper_tail(t130)) + (t131 * upper_tail(-t130))) * sigmoid(S_4 * t105)
        s38 += t40 * t132
        s39 += t40 * (((t133 * t103) + t125) * t83)
    t134 = t21 * s23
    t135 = (t19 * t10) * t51
    work[6] = t134 + (t135 * s24)
    t136 = t19 * s25
    work[7] = t136
    t137 = t19 * s24
    work[8] = t137
    work[9] = t10
    work[10] = t17
    work[11] = t9
    work[15] = -((t21 * s26) - (((t19 * t51) * s24) + (t135 * s27)))
    work[16] = -((t21 * s28) - (t135 * s29))
    work[17] = -((t21 * s30) + (t135 * s31))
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
    t138 = sqrt(t17 - (t11 * t15))
    work[49] = t138
    t139 = (S_4 - (t13 * t9)) - TINY
    work[50] = (t139 * t139) + (qh_12 * t11)
    t140 = 2.0 * s35
    work[51] = t140
    t141 = 2.0 * s36
    work[52] = t141
    work[53] = (t19 * t11) * s37
    t142 = where(t17 > 0.0, 2.0 * s38, 0.5)
    work[54] = t142
    t143 = t19 * s39
    t144 = 0.5 * Vh_7
    t145 = ((((t10 * mh_3) + (t133 * qh_12)) - (t9 * t16)) + t143) - (t144 * t17)
    t146 = (t145 + ((t144 * t11) * t16)) + (((0.5 * t11) * t16) * lam_8)
    work[55] = t146
    t147 = abs(lam_8)
    t148 = t11 * (Vh_7 + t147)
    t149 = t148 * t6
    work[56] = abs(t134) + (((t149 * t19) * t51) * abs(s24))
    work[57] = abs(t136)
    work[58] = abs(t137)
    work[59] = t149
    t150 = t148 * abs(t9)
    t151 = t150 + t150
    t152 = t151 * t16
    work[60] = t152
    work[61] = t148
    work[62] = (t148 * t20) * t14
    work[63] = (0.5 * (1.0 / (t138 + 1e-160))) * (t152 + (t151 * t15))
    t153 = ((S_4 + (t148 * t13)) + TINY) * abs(t139)
    work[64] = (t153 + t153) + (t151 * qh_12)
    work[65] = abs(t140)
    work[66] = abs(t141)
    work[67] = (t151 * t19) * abs(s37)
    work[68] = abs(t142)
    t154 = (((t149 * mh_3) + ((0.5 * t148) * qh_12)) + (t148 * t16)) + abs(t143)
    t155 = ((t154 + (t152 * t144)) + ((t151 * t144) * t16)) + (((0.5 * t151) * t16) * t147)
    work[69] = t155
