# Written by scripts/generate.py from symrep.models.bayes.energy:system(TypedLaw('sign(h + Normal(0, sigma))', 'h', (('eps', 'nonnegative'), ('nu', 'positive'), ('share', 'positive'), ('sigma', 'nonnegative'), ('sigma_out', 'positive'))), TypedLaw('Normal(0, S)', None, (('S', 'positive'),)))
"""Derived by symrep. Do not edit."""

from symrep.numeric.runtime import FARTHEST_KINK, exp, gaussian_rule, inf, log, log_erfc, pi, split_gaussian_rule, sqrt, upper_tail, where

SPEC = {'parameters': {'S': 'positive', 'alpha': 'positive', 'sigma': 'nonnegative'},
 'axes': ['xi'],
 'tables': [],
 'rows': 11,
 'is_adaptive': False,
 'unknowns': {'qh': 'positive', 'mse': 'positive', 'q': 'positive'},
 'explicit': [True],
 'results': ['prior_variance', 'noise_entropy', 'mse_amp', 'information', 'test_error', 'free_energy'],
 'order': ['qh', 'mse', 'q', 'prior_variance', 'noise_entropy', 'mse_amp', 'information', 'test_error',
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
    sigma_18 = settings[2]
    t19 = sigma_18 * sigma_18
    t20 = 1e-60 * t5
    t21 = sqrt((t9 + t19) + t20)
    t22 = alpha_17 * t21
    t23 = ((t9 + t16) + t19) + t20
    t24 = sqrt(t23)
    t25 = 1.0 / t24
    t26 = t22 * t25
    n27 = gaussian_rule(work, 32776, settings[3])
    t34 = 1.0 / t21
    t35 = where((-t34) > 0.0, 1.0, 0.0)
    t36 = sqrt(t16)
    t37 = t36 * t25
    t41 = where(t34 > 0.0, 1.0, 0.0)
    t45 = sqrt(2.0)
    t46 = 0.5 * t45
    t47 = t46 * (1.0 / sqrt(pi))
    t48 = t47 * t34
    t49 = t48 * t35
    t50 = 0.5 * t16
    t51 = 1.0 / t23
    t52 = t50 * t51
    t56 = t48 * t41
    t60 = 2.0 * t35
    t61 = 2.0 * t41
    t67 = (t25 * t25) * (0.5 * (1.0 / (t24 + 1e-160)))
    t68 = t36 * t67
    t71 = 0.5 * (1.0 / (t21 + 1e-160))
    t72 = t47 * ((t34 * t34) * t71)
    t73 = t72 * t35
    t74 = t50 * (t51 * t51)
    t77 = t72 * t41
    t81 = ((0.5 * (1.0 / (t36 + 1e-160))) * t25) - t68
    t83 = (0.5 * t51) - t74
    t88 = sqrt(t19 + t20)
    t89 = 1.0 / t88
    t90 = where(t89 > 0.0, 1.0, 0.0)
    t91 = (1000000000000000000000000000000000000000000000000000000000001.0 / 1000000000000000000000000000000000000000000000000000000000000.0) * t5
    t92 = t19 + t91
    t93 = 1.0 / sqrt(t92)
    t94 = ((0.5 * S_4) * t45) * t93
    t100 = where((-t89) > 0.0, 1.0, 0.0)
    t102 = 0.5 * t90
    t103 = 0.5 * t100
    t105 = (0.5 * t5) * (1.0 / t92)
    t106 = (t46 * t36) * t25
    t113 = 0.5 * t41
    t114 = 0.5 * t35
    s28 = s29 = s30 = s31 = s32 = 0.0
    for i1 in range(n27):
        t33 = work[65552 + i1]
        t38 = work[32776 + i1]
        t39 = t37 * t38
        t40 = upper_tail(t39)
        t42 = upper_tail(-t39)
        t43 = 1.0 / ((t35 * t40) + (t41 * t42))
        t44 = t43 * t43
        t53 = t38 * t38
        t54 = t52 * t53
        t55 = exp(-t54)
        t57 = (t49 * t55) - (t56 * t55)
        t58 = t57 * t57
        t59 = t44 * t58
        t62 = (t60 * t40) + (t61 * t42)
        t63 = t59 * t62
        t64 = exp(t54)
        s28 += t33 * (t63 * t64)
        t65 = 2.0 * t43
        t66 = t47 * exp(-(0.5 * (t39 * t39)))
        t69 = t66 * (t68 * t38)
        t70 = 2.0 * t57
        t75 = t74 * t53
        t76 = t55 * t75
        t78 = t70 * (((t73 * t55) - (t49 * t76)) - ((t77 * t55) - (t56 * t76)))
        t79 = ((t65 * (t44 * ((t35 * t69) - (t41 * t69)))) * t58) + (t44 * t78)
        t80 = (((t79 * t62) - (t59 * ((t60 * t69) - (t61 * t69)))) * t64) + (t63 * (t64 * t75))
        s29 += t33 * t80
        t82 = t66 * (t81 * t38)
        t84 = t83 * t53
        t85 = t55 * t84
        t86 = ((t65 * (t44 * ((t35 * t82) - (t41 * t82)))) * t58) - (t44 * (t70 * ((t49 * t85) - (t56 * t85))))
        t87 = (((t86 * t62) - (t59 * ((t60 * t82) - (t61 * t82)))) * t64) + (t63 * (t64 * t84))
        s30 += t33 * t87
        t95 = t94 * t38
        t96 = log_erfc(-t95)
        t97 = log_erfc(t95)
        t98 = where(t97 > t96, t97, t96)
        t99 = exp(t96 - t98)
        t101 = exp(t97 - t98)
        t104 = ((t90 * t99) + (t100 * t101)) * (t98 + log((t102 * t99) + (t103 * t101)))
        s31 += t33 * (t104 * exp((t105 * t53) + t98))
        t107 = t106 * t38
        t108 = log_erfc(-t107)
        t109 = log_erfc(t107)
        t110 = where(t109 > t108, t109, t108)
        t111 = exp(t108 - t110)
        t112 = exp(t109 - t110)
        t115 = ((t41 * t111) + (t35 * t112)) * (t110 + log((t113 * t111) + (t114 * t112)))
        s32 += t33 * (t115 * exp(t54 + t110))
    t116 = t26 * s28
    work[3] = t116
    work[4] = t9
    work[5] = t16
    t117 = t22 * t67
    work[7] = ((((alpha_17 * t71) * t25) - t117) * s28) - (t26 * s29)
    work[8] = -((t117 * s28) - (t26 * s30))
    t118 = t12 * t5
    work[9] = -(t5 * t118)
    t119 = (((t10 * (2.0 * qh_6)) * t12) - (t11 * ((2.0 * t8) * t118))) * t15
    work[12] = t119 - (t13 * (t14 * t14))
    work[15] = t5
    t120 = (t88 * t93) * s31
    work[16] = -t120
    work[17] = t9
    t121 = 1.0 / S_4
    t122 = t121 * t121
    t123 = (-(1e-30 - (t9 * (qh_6 + t122)))) > 0.0
    t124 = 2.0 * pi
    t125 = log(t124)
    t126 = 0.5 + (0.5 * t125)
    t127 = (0.5 * t9) * qh_6
    t128 = ((0.5 * qh_6) * t8) * t15
    t129 = t26 * s32
    t130 = ((t126 + t127) - t128) + t129
    t131 = ((alpha_17 * t88) * t93) * s31
    t132 = t47 * (1.0 / sqrt(t7))
    t133 = log(t132)
    t134 = where(t123, -((t130 - t131) + t133), -((t126 - t128) + t133))
    work[18] = t134
    work[327760] = where(FARTHEST_KINK > 0.0, 0.0, inf)
    n135 = split_gaussian_rule(work, 196656, settings[3], 1, 0.0)
    t138 = (t36 * t21) * t25
    s136 = 0.0
    for i1 in range(n135):
        t137 = work[229432 + i1]
        t139 = work[196656 + i1]
        t140 = where((t138 * t139) > 0.0, 2.0 * upper_tail(t37 * t139), 0.0)
        s136 += t137 * (t140 * exp(t52 * (t139 * t139)))
    t141 = (t21 * t25) * s136
    work[19] = t141
    work[20] = -(t130 + t133)
    work[21] = abs(t116)
    work[22] = t9
    work[23] = t16
    work[24] = t5
    work[25] = abs(t120)
    work[26] = t9
    t142 = 0.5 + (0.5 * (abs(t125) + ((1.0 / t124) * t124)))
    t143 = ((t142 + t127) + t128) + abs(t129)
    t144 = abs(t133) + ((1.0 / t132) * t132)
    work[27] = where(t123, (t143 + abs(t131)) + t144, (t142 + t128) + t144)
    work[28] = abs(t141)
    work[29] = t143 + t144
