# Written by scripts/generate.py from symrep.models.bayes.energy:system(TypedLaw('sign(h + Normal(0, sigma))', 'h', (('eps', 'nonnegative'), ('nu', 'positive'), ('share', 'positive'), ('sigma', 'nonnegative'), ('sigma_out', 'positive'))), TypedLaw('Normal(0, S)', None, (('S', 'positive'),)), False, False)
"""Derived by symrep. Do not edit."""

from symrep.numeric.runtime import FARTHEST_KINK, exp, gaussian_rule, inf, log, pi, split_gaussian_rule, sqrt, upper_tail, where

SPEC = {'parameters': {'S': 'positive', 'alpha': 'positive', 'sigma': 'nonnegative'},
 'axes': ['xi'],
 'tables': [],
 'rows': 11,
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
    sigma_18 = settings[2]
    t19 = sigma_18 * sigma_18
    t20 = 1e-84 * t5
    t21 = (t9 + t19) + t20
    t22 = sqrt(t21)
    t23 = alpha_17 * t22
    t24 = ((t9 + t16) + t19) + t20
    t25 = sqrt(t24)
    t26 = 1.0 / t25
    t27 = t23 * t26
    t28 = 1.0 / pi
    t29 = 1.0 / t21
    t30 = t28 * t29
    n31 = gaussian_rule(work, 32776, settings[3])
    t38 = sqrt(t16)
    t39 = t38 * t26
    t44 = 0.5 * t16
    t45 = 1.0 / t24
    t46 = t44 * t45
    t51 = (0.5 * sqrt(2.0)) * (1.0 / sqrt(pi))
    t53 = (t26 * t26) * (0.5 * (1.0 / (t25 + 1e-160)))
    t54 = t38 * t53
    t55 = t44 * (t45 * t45)
    t57 = ((0.5 * (1.0 / (t38 + 1e-160))) * t26) - t54
    t58 = (0.5 * t45) - t55
    t60 = (1000000000000000000000000000000000000000000000000000000000000000000000000000000000001.0 / 1000000000000000000000000000000000000000000000000000000000000000000000000000000000000.0) * t5
    t61 = t19 + t60
    t62 = 1.0 / sqrt(t61)
    t63 = S_4 * t62
    t65 = (0.5 * t5) * (1.0 / t61)
    s32 = s33 = s34 = s35 = s36 = 0.0
    for i1 in range(n31):
        t37 = work[65552 + i1]
        t40 = work[32776 + i1]
        t41 = t39 * t40
        t42 = upper_tail(-t41)
        t43 = 1.0 / t42
        t47 = t40 * t40
        t48 = t46 * t47
        t49 = exp(-t48)
        s32 += t37 * (t43 * t49)
        t50 = t43 * t43
        t52 = t51 * exp(-(0.5 * (t41 * t41)))
        t56 = ((t50 * (t52 * (t54 * t40))) * t49) + (t43 * (t49 * (t55 * t47)))
        s33 += t37 * t56
        t59 = ((t50 * (t52 * (t57 * t40))) * t49) + (t43 * (t49 * (t58 * t47)))
        s34 += t37 * t59
        t64 = upper_tail(-(t63 * t40))
        s35 += t37 * ((t64 * exp(t65 * t47)) * log(t64))
        s36 += t37 * ((t42 * exp(t48)) * log(t42))
    t66 = t30 * s32
    t67 = t27 * t66
    work[3] = t67
    work[4] = t9
    work[5] = t16
    t68 = t23 * t53
    t69 = (((alpha_17 * (0.5 * (1.0 / (t22 + 1e-160)))) * t26) - t68) * t66
    work[7] = t69 - (t27 * (((t28 * (t29 * t29)) * s32) - (t30 * s33)))
    work[8] = -((t68 * t66) + (t27 * (t30 * s34)))
    t70 = t12 * t5
    work[9] = -(t5 * t70)
    t71 = (((t10 * (2.0 * qh_6)) * t12) - (t11 * ((2.0 * t8) * t70))) * t15
    work[12] = t71 - (t13 * (t14 * t14))
    work[15] = t5
    t72 = sqrt(t19 + t20)
    t73 = 2.0 * s35
    t74 = where((-(1e+120 - ((t72 * t62) * t73))) > 0.0, 1.0, 0.0)
    work[16] = t74
    work[17] = t9
    t75 = 1.0 / S_4
    t76 = t75 * t75
    t77 = (-(1e-42 - (t9 * (qh_6 + t76)))) > 0.0
    t78 = 2.0 * pi
    t79 = log(t78)
    t80 = 0.5 + (0.5 * t79)
    t81 = 0.5 * qh_6
    t82 = t81 * (t9 + t20)
    t83 = (t81 * t8) * t15
    t84 = t27 * (2.0 * s36)
    t85 = ((t80 + t82) - t83) + t84
    t86 = ((alpha_17 * t72) * t62) * t73
    t87 = t51 * (1.0 / sqrt(t7))
    t88 = log(t87)
    t89 = (t85 - t86) + t88
    t90 = -t89
    work[18] = where(t77, where(t90 > 0.0, t90, t89), -((t80 - t83) + t88))
    work[327760] = where(FARTHEST_KINK > 0.0, 0.0, inf)
    n91 = split_gaussian_rule(work, 196656, settings[3], 1, 0.0)
    t94 = (t38 * t22) * t26
    s92 = 0.0
    for i1 in range(n91):
        t93 = work[229432 + i1]
        t95 = work[196656 + i1]
        t96 = where((t94 * t95) > 0.0, 2.0 * upper_tail(t39 * t95), 0.0) * exp(t46 * (t95 * t95))
        s92 += t93 * t96
    t97 = (t22 * t26) * s92
    work[19] = t97
    work[20] = -(t85 + t88)
    work[21] = abs(t67)
    work[22] = t9
    work[23] = t16
    work[24] = t5
    work[25] = abs(t74)
    work[26] = t9
    t98 = 0.5 + (0.5 * (abs(t79) + ((1.0 / t78) * t78)))
    t99 = ((t98 + t82) + t83) + abs(t84)
    t100 = abs(t88) + ((1.0 / t87) * t87)
    work[27] = where(t77, (t99 + abs(t86)) + t100, (t98 + t83) + t100)
    work[28] = abs(t97)
    work[29] = t99 + t100
