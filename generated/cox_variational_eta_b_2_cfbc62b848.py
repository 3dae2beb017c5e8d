# Written by scripts/generate.py for 'cox variational eta*b**2'
"""Derived by symrep. Do not edit."""

from symrep.numeric.runtime import TINY, exp, gaussian_rule, inf, interval_rule, log, sqrt, where, wright_omega

SPEC = {'parameters': {'S': 'positive', 'eta': 'real', 'zeta': 'positive'},
 'axes': ['s', 'z'],
 'tables': [],
 'rows': 11,
 'unknowns': {'m': 'positive',
              'g': 'positive',
              'f': 'negative',
              'log_k': 'real',
              'rho': 'positive',
              'w': 'positive',
              'u2': 'positive',
              'v': 'positive'},
 'explicit': [True, True, True, False, False],
 'results': ['S_tilde', 'kappa', 'slope', 'scatter', 'mse', 'k', 'free_energy'],
 'order': ['m', 'g', 'f', 'log_k', 'rho', 'w', 'v', 'u2', 'S_tilde', 'kappa', 'slope', 'scatter',
           'mse', 'k', 'free_energy'],
 'easy': {'zeta': 0.1, 'S': 1.0}}


def kernel(settings, work, count):
    if count == 0:
        zeta_1 = settings[2]
        t2 = 1.0 / zeta_1
        S_3 = settings[0]
        t4 = S_3 * S_3
        work[0] = t2 * (1.0 / sqrt(1.0 + (0.25 * t4)))
        work[1] = t2
        work[2] = -t2
        work[3] = 0.0
        work[4] = 0.7
        return
    if count == 2:
        work[32775] = 0.0
        return
    S_5 = settings[0]
    m_6 = work[0]
    t7 = S_5 * m_6
    g_8 = work[1]
    eta_9 = settings[1]
    t10 = 1.0 / (g_8 + (2.0 * eta_9))
    t11 = t7 * t10
    work[5] = t11
    work[6] = t10
    t12 = t11 * t11
    t13 = t10 * t10
    f_14 = work[2]
    t15 = t7 + TINY
    t16 = t15 * t15
    t17 = f_14 - t16
    t18 = t13 * t17
    t19 = sqrt(-(t12 + t18))
    work[7] = t19
    t20 = 1.0 / S_5
    rho_21 = work[4]
    zeta_22 = settings[2]
    t23 = 1.0 / zeta_22
    t24 = rho_21 * t23
    n25 = interval_rule(work, 32776, settings[3], 0, 0.0, inf)
    n58 = gaussian_rule(work, 196656, settings[4])
    logk_79 = work[3]
    t80 = logk_79 + t10
    t81 = log(t10)
    t82 = t80 + t81
    t83 = t19 * t19
    t84 = t11 - (S_5 * rho_21)
    t85 = sqrt(t83 + (t84 * t84))
    t97 = 0.5 * (1.0 / (t85 + 1e-160))
    t98 = 2.0 * t84
    t99 = t97 * (t98 * S_5)
    t101 = t97 * t98
    t105 = t97 * (2.0 * t19)
    s26 = s27 = s28 = s29 = s30 = s31 = s32 = s33 = s34 = s35 = s36 = s37 = s38 = s39 = s40 = s41 = s42 = s43 = s44 = s45 = s46 = s47 = s48 = s49 = s50 = s51 = s52 = s53 = 0.0
    for i1 in range(n25):
        t54 = work[32776 + i1]
        t55 = exp(-t54)
        t56 = t55 > 0.0
        t57 = work[65552 + i1] * t55
        t88 = log(t54)
        t89 = rho_21 * t88
        s59 = s60 = s61 = s62 = s63 = s64 = s65 = s66 = s67 = s68 = s69 = s70 = s71 = s72 = s73 = s74 = s75 = s76 = s77 = 0.0
        for i2 in range(n58):
            t78 = work[229432 + i2]
            t86 = work[196656 + i2]
            t87 = t85 * t86
            t90 = wright_omega((t82 + t87) + t89)
            t91 = where((-(1.0 - t90)) > 0.0, -(t81 - log(t90)), ((t80 + t87) + t89) - t90)
            t92 = exp(t91)
            t93 = 1.0 / (1.0 + (t10 * t92))
            s59 += t78 * (t93 * t92)
            t94 = 1.0 - t92
            s60 += t78 * (t94 * t94)
            s61 += t78 * t92
            t95 = t93 * t93
            t96 = t92 * t93
            s62 += t78 * (((t95 * (t10 * t96)) * t92) - (t93 * t96))
            t100 = t92 * (((t99 * t86) - t88) * t93)
            s63 += t78 * (((t95 * (t10 * t100)) * t92) - (t93 * t100))
            t102 = t92 * ((t101 * t86) * t93)
            s64 += t78 * (((t95 * (t10 * t102)) * t92) - (t93 * t102))
            t103 = t92 * (t94 * t93)
            t104 = t78 * (((t95 * (t92 + (t10 * t103))) * t92) - (t93 * t103))
            s65 += t104
            t106 = t92 * ((t105 * t86) * t93)
            s66 += t78 * (((t95 * (t10 * t106)) * t92) - (t93 * t106))
            t107 = 2.0 * t94
            s67 += t78 * (t107 * t96)
            s68 += t78 * (t107 * t100)
            s69 += t78 * (t107 * t102)
            s70 += t78 * (t107 * t103)
            s71 += t78 * (t107 * t106)
            s72 += t78 * t96
            s73 += t78 * t100
            s74 += t78 * t102
            s75 += t78 * t103
            s76 += t78 * t106
            s77 += t78 * t91
        s26 += where(t56, t57 * s59, 0.0)
        s27 += where(t56, t57, 0.0)
        s28 += where(t56, t57 * s60, 0.0)
        s29 += where(t56, t57 * s61, 0.0)
        s30 += where(t56, t57 * (s61 * t88), 0.0)
        s31 += where(t56, t57 * t88, 0.0)
        s32 += where(t56, -(t57 * s62), 0.0)
        s33 += where(t56, t57 * s63, 0.0)
        s34 += where(t56, -(t57 * s64), 0.0)
        s35 += where(t56, -(t57 * s65), 0.0)
        s36 += where(t56, -(t57 * s66), 0.0)
        s37 += where(t56, -(t57 * s67), 0.0)
        s38 += where(t56, t57 * s68, 0.0)
        s39 += where(t56, -(t57 * s69), 0.0)
        s40 += where(t56, -(t57 * s70), 0.0)
        s41 += where(t56, -(t57 * s71), 0.0)
        s42 += where(t56, t57 * s72, 0.0)
        s43 += where(t56, -(t57 * s73), 0.0)
        s44 += where(t56, t57 * s74, 0.0)
        s45 += where(t56, t57 * s75, 0.0)
        s46 += where(t56, t57 * s76, 0.0)
        s47 += where(t56, t57 * (s72 * t88), 0.0)
        s48 += where(t56, -(t57 * (s73 * t88)), 0.0)
        s49 += where(t56, t57 * (s74 * t88), 0.0)
        s50 += where(t56, t57 * (s75 * t88), 0.0)
        s51 += where(t56, t57 * (s76 * t88), 0.0)
        s52 += where(t56, t57 * t54, 0.0)
        s53 += where(t56, t57 * s77, 0.0)
    t108 = 1.0 / s27
    t109 = s26 * t108
    t110 = t11 * t20
    t111 = t110 * t23
    work[8] = (((g_8 * t11) * t20) + (t24 * t109)) - (t111 * t109)
    t112 = t23 * t109
    work[9] = t112
    t113 = s28 * t108
    work[10] = -(t23 * t113)
    t114 = s29 * t108
    work[11] = -(1.0 - t114)
    t115 = 1.0 / rho_21
    t116 = S_5 * t84
    t117 = s31 * t108
    work[12] = -(((t115 - (s30 * t108)) + (t116 * t109)) + t117)
    work[13] = t11
    work[14] = t10
    work[15] = t19
    work[17] = t110
    t118 = s32 * t108
    work[19] = (t24 * t118) - (t111 * t118)
    t119 = s33 * t108
    work[20] = (t112 + (t24 * t119)) - (t111 * t119)
    t120 = s34 * t108
    t121 = ((g_8 * t20) + (t24 * t120)) - (((t20 * t23) * t109) + (t111 * t120))
    work[21] = t121
    t122 = s35 * t108
    work[22] = (t24 * t122) - (t111 * t122)
    t123 = s36 * t108
    work[23] = (t24 * t123) - (t111 * t123)
    work[27] = t23 * t118
    work[28] = t23 * t119
    work[29] = t23 * t120
    work[30] = t23 * t122
    work[31] = t23 * t123
    work[35] = -(t23 * (s37 * t108))
    work[36] = -(t23 * (s38 * t108))
    work[37] = -(t23 * (s39 * t108))
    work[38] = -(t23 * (s40 * t108))
    work[39] = -(t23 * (s41 * t108))
    work[43] = s42 * t108
    work[44] = s43 * t108
    work[45] = s44 * t108
    work[46] = s45 * t108
    work[47] = s46 * t108
    work[51] = (s47 * t108) - (t116 * t118)
    t124 = S_5 * S_5
    t125 = ((t115 * t115) + (s48 * t108)) + ((t124 * t109) - (t116 * t119))
    work[52] = t125
    work[53] = (s49 * t108) - ((S_5 * t109) + (t116 * t120))
    work[54] = (s50 * t108) - (t116 * t122)
    work[55] = (s51 * t108) - (t116 * t123)
    work[56] = S_5 * t10
    work[57] = -(t7 * t13)
    work[65] = -t13
    t126 = 0.5 * (1.0 / (t19 + 1e-160))
    work[72] = t126 * (t13 * ((2.0 * t15) * S_5))
    work[73] = t126 * (((2.0 * t10) * t13) * t17)
    work[74] = -(t126 * t13)
    work[77] = -(t126 * (2.0 * t11))
    work[80] = S_5
    work[81] = t110
    work[82] = (t20 * t10) * t15
    work[83] = sqrt(-(t18 + (t13 * t16)))
    t127 = (S_5 - t11) - TINY
    work[84] = (t127 * t127) - (f_14 * t13)
    work[85] = exp(logk_79)
    t128 = 0.5 * g_8
    t129 = 0.5 * t10
    t130 = (((t124 * eta_9) - (t10 * t17)) + (t128 * (t83 + t12))) + (t129 * f_14)
    t131 = ((t130 - (t7 * t11)) + (t18 * eta_9)) + ((t128 * t13) * t17)
    t132 = (((s52 * t108) + (s53 * t108)) + log(rho_21)) + (zeta_22 * t131)
    work[86] = -(((t132 - (t129 * t113)) - t114) - t117)
