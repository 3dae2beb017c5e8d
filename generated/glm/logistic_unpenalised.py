# Written by scripts/generate.py from symrep.models.glm.model:GLM.system(Formula('log(1 + exp(-y*u))', 'u', 'y'), Formula('0', 'b', None), Teacher(law=TypedLaw('Label(sigmoid(h))', 'h', (('eps', 'nonnegative'), ('nu', 'positive'), ('share', 'positive'), ('sigma', 'nonnegative'), ('sigma_out', 'positive'))), has_intercept=False, is_clustered=False), Population(prior=TypedLaw('Mixture([Normal(0, S/sqrt(sparsity)), 0], [sparsity, 1 - sparsity])', None, (('S', 'positive'), ('sparsity', 'positive'))), is_correlated=False, activation=None, group=1), ())
"""Derived by symrep. Do not edit."""

from symrep.numeric.runtime import MAX_STEPS, TINY, advance_root, begin_root, found_root, gaussian_rule, inf, sigmoid, softplus, sqrt, upper_tail, where

SPEC = {'parameters': {'S': 'positive', 'alpha': 'positive'},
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
    t8 = 1.0 / Vh_7
    t9 = t6 * t8
    work[3] = t9
    t10 = t8 * t8
    qh_11 = work[1]
    t12 = S_4 * mh_3
    t13 = t12 + TINY
    t14 = t13 * t13
    t15 = qh_11 + t14
    t16 = t10 * t15
    work[4] = t16
    work[5] = t8
    alpha_17 = settings[1]
    t18 = 2.0 * alpha_17
    t19 = 1.0 / S_4
    t20 = t18 * t19
    n21 = gaussian_rule(work, 32776, settings[2])
    n40 = gaussian_rule(work, 393312, settings[3])
    t48 = t9 * t19
    t49 = t48 + TINY
    t50 = t19 * t19
    t51 = t50 * (t9 * t9)
    t52 = sqrt((t16 + (t49 * t49)) - t51)
    t53 = 1.0 / t52
    t54 = t53 * t49
    t57 = sqrt(t16 - t51)
    t58 = t57 * t53
    t63 = t53 * t53
    t64 = 0.5 * (1.0 / (t52 + 1e-160))
    t65 = t50 * (2.0 * t9)
    t66 = t64 * (((2.0 * t49) * t19) - t65)
    t67 = t63 * t66
    t68 = (t67 * t49) - (t53 * t19)
    t70 = 0.5 * (1.0 / (t57 + 1e-160))
    t71 = ((t70 * t65) * t53) + (t57 * t67)
    t75 = t63 * t64
    t76 = t75 * t49
    t78 = (t70 * t53) - (t57 * t75)
    for i1 in range(n21):
        t55 = work[32776 + i1]
        t56 = t54 * t55
        t69 = t68 * t55
        t77 = t76 * t55
        s41 = s42 = s43 = s44 = s45 = s46 = 0.0
        for i2 in range(n40):
            t47 = work[426088 + i2]
            t59 = work[393312 + i2]
            t60 = t56 - (t58 * t59)
            t61 = S_4 * t60
            t62 = sigmoid(t61)
            s41 += t47 * (t60 * t62)
            s42 += t47 * t62
            t72 = t69 - (t71 * t59)
            t73 = sigmoid(-t61) * t62
            t74 = t73 * (S_4 * t72)
            s43 += t47 * ((t72 * t62) + (t60 * t74))
            s44 += t47 * t74
            t79 = t77 + (t78 * t59)
            t80 = t73 * (S_4 * t79)
            s45 += t47 * ((t79 * t62) + (t60 * t80))
            s46 += t47 * t80
        work[196656 + i1] = s41
        work[229432 + i1] = s42
        work[262208 + i1] = s43
        work[294984 + i1] = s44
        work[327760 + i1] = s45
        work[360536 + i1] = s46
    for i1 in range(n21):
        t87 = work[32776 + i1]
        t88 = t52 * t87
        begin_root(work, 557192 + i1, t88, -inf, inf)
    for _ in range(MAX_STEPS):
        moving93 = 0
        for i1 in range(n21):
            t90 = work[32776 + i1]
            t91 = t52 * t90
            t89 = work[557192 + i1]
            t92 = sigmoid(-t89)
            moving93 += advance_root(work, 557192 + i1, (t89 - t91) - (t8 * t92), 1.0 + ((t8 * sigmoid(t89)) * t92), True)
        if moving93 == 0:
            break
    t126 = 1.0 / t57
    t127 = where(t126 > 0.0, 1.0, 0.0)
    t128 = t48 * t126
    t130 = where((-t126) > 0.0, 1.0, 0.0)
    t132 = 0.5 * t8
    s22 = s23 = s24 = s25 = s26 = s27 = s28 = s29 = s30 = s31 = s32 = s33 = s34 = s35 = s36 = s37 = s38 = 0.0
    for i1 in range(n21):
        t39 = work[65552 + i1]
        t81 = work[196656 + i1]
        t82 = work[229432 + i1]
        t83 = work[262208 + i1]
        t84 = work[294984 + i1]
        t85 = work[327760 + i1]
        t86 = work[360536 + i1]
        t94 = found_root(work, 557192 + i1)
        t95 = -t94
        t96 = sigmoid(t95)
        s22 += t39 * (t81 * t96)
        t97 = t8 * t96
        t98 = sigmoid(t94)
        t99 = 1.0 / (1.0 + (t97 * t98))
        t100 = t99 * t82
        t101 = t100 * t96
        s23 += t39 * (t101 * t98)
        t102 = t96 * t96
        s24 += t39 * (t102 * t82)
        t103 = t98 * t96
        t104 = work[32776 + i1]
        t105 = 1.0 / (1.0 + (t8 * t103))
        t106 = (t66 * t104) * t105
        t107 = t103 * t106
        s25 += t39 * ((t83 * t96) + (t81 * t107))
        t108 = t99 * t99
        t109 = t96 * t98
        t110 = t109 * t106
        t111 = ((t108 * (((t8 * t107) * t98) - (t97 * t110))) * t82) - (t99 * t84)
        t112 = t39 * ((((t111 * t96) - (t100 * t107)) * t98) + (t101 * t110))
        s26 += t112
        t113 = (t64 * t104) * t105
        t114 = t103 * t113
        s27 += t39 * ((t85 * t96) + (t81 * t114))
        t115 = t109 * t113
        t116 = ((t108 * (((t8 * t114) * t98) - (t97 * t115))) * t82) - (t99 * t86)
        t117 = t39 * ((((t116 * t96) - (t100 * t114)) * t98) + (t101 * t115))
        s28 += t117
        t118 = t96 * t105
        t119 = t103 * t118
        s29 += t39 * (t81 * t119)
        t120 = t109 * t118
        t121 = (t108 * (((t96 - (t8 * t119)) * t98) + (t97 * t120))) * t82
        t122 = t39 * ((((t121 * t96) + (t100 * t119)) * t98) - (t101 * t120))
        s30 += t122
        t123 = 2.0 * t96
        s31 += t39 * (((t123 * t107) * t82) + (t102 * t84))
        s32 += t39 * (((t123 * t114) * t82) + (t102 * t86))
        s33 += t39 * ((t123 * t119) * t82)
        t124 = softplus(t95)
        s34 += t39 * (t82 * t124)
        t125 = t52 * t104
        s35 += t39 * (t82 * softplus(-t125))
        s36 += t39 * (((t108 * t102) * (t98 * t98)) * t82)
        t129 = t128 * t104
        t131 = ((t127 * upper_tail(t129)) + (t130 * upper_tail(-t129))) * sigmoid(S_4 * t104)
        s37 += t39 * t131
        s38 += t39 * (((t132 * t102) + t124) * t82)
    t133 = t20 * s22
    t134 = (t18 * t9) * t50
    t135 = t134 * s23
    work[6] = t133 + t135
    t136 = t18 * s24
    work[7] = t136
    t137 = t18 * s23
    work[8] = t137
    work[9] = t9
    work[10] = t16
    work[11] = t8
    work[15] = -((t20 * s25) - (((t18 * t50) * s23) + (t134 * s26)))
    work[16] = -((t20 * s27) - (t134 * s28))
    work[17] = -((t20 * s29) + (t134 * s30))
    work[21] = -(t18 * s31)
    work[22] = -(t18 * s32)
    work[23] = -(t18 * s33)
    work[27] = t18 * s26
    work[28] = t18 * s28
    work[29] = -(t18 * s30)
    work[30] = t5 * t8
    work[32] = -(t6 * t10)
    work[36] = t10 * ((2.0 * t13) * S_4)
    work[37] = t10
    work[38] = -(((2.0 * t8) * t10) * t15)
    work[44] = -t10
    t138 = (t19 * t8) * t13
    work[48] = t138
    t139 = t10 * t14
    t140 = sqrt(t16 - t139)
    work[49] = t140
    t141 = t12 * t8
    t142 = (S_4 - t141) - TINY
    t143 = qh_11 * t10
    work[50] = (t142 * t142) + t143
    t144 = 2.0 * s34
    work[51] = t144
    t145 = 2.0 * s35
    work[52] = t145
    t146 = (t18 * t10) * s36
    work[53] = t146
    t147 = where(t16 > 0.0, 2.0 * s37, 0.5)
    work[54] = t147
    t148 = (t9 * mh_3) + (t132 * qh_11)
    t149 = t18 * s38
    t150 = (0.5 * Vh_7) * t16
    t151 = (0.5 * t8) * t15
    work[55] = ((t148 + t149) - t150) - t151
    work[56] = abs(t133) + abs(t135)
    work[57] = abs(t136)
    work[58] = abs(t137)
    work[59] = t9
    work[60] = t16
    work[61] = t8
    work[62] = t138
    work[63] = (0.5 * (1.0 / (t140 + 1e-160))) * (t16 + t139)
    t152 = ((S_4 + t141) + TINY) * abs(t142)
    work[64] = (t152 + t152) + t143
    work[65] = abs(t144)
    work[66] = abs(t145)
    work[67] = abs(t146)
    work[68] = abs(t147)
    work[69] = ((t148 + abs(t149)) + t150) + t151
