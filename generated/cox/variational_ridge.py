# Written by scripts/generate.py from symrep.models.cox.model:Cox.system('variational', Formula('eta*b**2', 'b', None), Population(prior=TypedLaw('Mixture([Normal(0, S/sqrt(sparsity)), 0], [sparsity, 1 - sparsity])', None, (('S', 'positive'), ('sparsity', 'positive'))), is_correlated=False, activation=None, group=1), None)
"""Derived by symrep. Do not edit."""

from symrep.numeric.runtime import TINY, exp, gaussian_rule, inf, interval_rule, log, sqrt, where, wright_omega

SPEC = {'parameters': {'S': 'positive', 'eta': 'real', 'zeta': 'positive'},
 'axes': ['s', 'z'],
 'tables': [],
 'rows': 11,
 'is_adaptive': False,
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
 'is_trusted': True,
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
        work[32774] = 0.0
        return
    S_5 = settings[0]
    m_6 = work[0]
    t7 = S_5 * m_6
    g_8 = work[1]
    eta_9 = settings[1]
    t10 = 2.0 * eta_9
    t11 = 1.0 / (g_8 + t10)
    t12 = t7 * t11
    work[5] = t12
    work[6] = t11
    t13 = t12 * t12
    t14 = t11 * t11
    f_15 = work[2]
    t16 = t7 + TINY
    t17 = t16 * t16
    t18 = f_15 - t17
    t19 = t14 * t18
    t20 = sqrt(-(t13 + t19))
    work[7] = t20
    t21 = 1.0 / S_5
    rho_22 = work[4]
    zeta_23 = settings[2]
    t24 = 1.0 / zeta_23
    t25 = rho_22 * t24
    n26 = interval_rule(work, 32776, settings[3], 0, 0.0, inf)
    n59 = gaussian_rule(work, 196656, settings[4])
    logk_80 = work[3]
    t81 = logk_80 + t11
    t82 = log(t11)
    t83 = t81 + t82
    t84 = t20 * t20
    t85 = S_5 * rho_22
    t86 = t12 - t85
    t87 = sqrt(t84 + (t86 * t86))
    t99 = 0.5 * (1.0 / (t87 + 1e-160))
    t100 = 2.0 * t86
    t101 = t99 * (t100 * S_5)
    t103 = t99 * t100
    t107 = t99 * (2.0 * t20)
    s27 = s28 = s29 = s30 = s31 = s32 = s33 = s34 = s35 = s36 = s37 = s38 = s39 = s40 = s41 = s42 = s43 = s44 = s45 = s46 = s47 = s48 = s49 = s50 = s51 = s52 = s53 = s54 = 0.0
    for i1 in range(n26):
        t55 = work[32776 + i1]
        t56 = exp(-t55)
        t57 = t56 > 0.0
        t58 = work[65552 + i1] * t56
        t90 = log(t55)
        t91 = rho_22 * t90
        s60 = s61 = s62 = s63 = s64 = s65 = s66 = s67 = s68 = s69 = s70 = s71 = s72 = s73 = s74 = s75 = s76 = s77 = s78 = 0.0
        for i2 in range(n59):
            t79 = work[229432 + i2]
            t88 = work[196656 + i2]
            t89 = t87 * t88
            t92 = wright_omega((t83 + t89) + t91)
            t93 = where((-(1.0 - t92)) > 0.0, -(t82 - log(t92)), ((t81 + t89) + t91) - t92)
            t94 = exp(t93)
            t95 = 1.0 / (1.0 + (t11 * t94))
            s60 += t79 * (t95 * t94)
            t96 = 1.0 - t94
            s61 += t79 * (t96 * t96)
            s62 += t79 * t94
            t97 = t95 * t95
            t98 = t94 * t95
            s63 += t79 * (((t97 * (t11 * t98)) * t94) - (t95 * t98))
            t102 = t94 * (((t101 * t88) - t90) * t95)
            s64 += t79 * (((t97 * (t11 * t102)) * t94) - (t95 * t102))
            t104 = t94 * ((t103 * t88) * t95)
            s65 += t79 * (((t97 * (t11 * t104)) * t94) - (t95 * t104))
            t105 = t94 * (t96 * t95)
            t106 = t79 * (((t97 * (t94 + (t11 * t105))) * t94) - (t95 * t105))
            s66 += t106
            t108 = t94 * ((t107 * t88) * t95)
            s67 += t79 * (((t97 * (t11 * t108)) * t94) - (t95 * t108))
            t109 = 2.0 * t96
            s68 += t79 * (t109 * t98)
            s69 += t79 * (t109 * t102)
            s70 += t79 * (t109 * t104)
            s71 += t79 * (t109 * t105)
            s72 += t79 * (t109 * t108)
            s73 += t79 * t98
            s74 += t79 * t102
            s75 += t79 * t104
            s76 += t79 * t105
            s77 += t79 * t108
            s78 += t79 * t93
        s27 += where(t57, t58 * s60, 0.0)
        s28 += where(t57, t58, 0.0)
        s29 += where(t57, t58 * s61, 0.0)
        s30 += where(t57, t58 * s62, 0.0)
        s31 += where(t57, t58 * (s62 * t90), 0.0)
        s32 += where(t57, t58 * t90, 0.0)
        s33 += where(t57, -(t58 * s63), 0.0)
        s34 += where(t57, t58 * s64, 0.0)
        s35 += where(t57, -(t58 * s65), 0.0)
        s36 += where(t57, -(t58 * s66), 0.0)
        s37 += where(t57, -(t58 * s67), 0.0)
        s38 += where(t57, -(t58 * s68), 0.0)
        s39 += where(t57, t58 * s69, 0.0)
        s40 += where(t57, -(t58 * s70), 0.0)
        s41 += where(t57, -(t58 * s71), 0.0)
        s42 += where(t57, -(t58 * s72), 0.0)
        s43 += where(t57, t58 * s73, 0.0)
        s44 += where(t57, -(t58 * s74), 0.0)
        s45 += where(t57, t58 * s75, 0.0)
        s46 += where(t57, t58 * s76, 0.0)
        s47 += where(t57, t58 * s77, 0.0)
        s48 += where(t57, t58 * (s73 * t90), 0.0)
        s49 += where(t57, -(t58 * (s74 * t90)), 0.0)
        s50 += where(t57, t58 * (s75 * t90), 0.0)
        s51 += where(t57, t58 * (s76 * t90), 0.0)
        s52 += where(t57, t58 * (s77 * t90), 0.0)
        s53 += where(t57, t58 * t55, 0.0)
        s54 += where(t57, t58 * s78, 0.0)
    t110 = 1.0 / s28
    t111 = s27 * t110
    t112 = t25 * t111
    t113 = t12 * t21
    t114 = t113 * t24
    work[8] = (((g_8 * t12) * t21) + t112) - (t114 * t111)
    t115 = t24 * t111
    work[9] = t115
    t116 = s29 * t110
    t117 = t24 * t116
    work[10] = -t117
    t118 = s30 * t110
    work[11] = -(1.0 - t118)
    t119 = 1.0 / rho_22
    t120 = s31 * t110
    t121 = S_5 * t86
    t122 = s32 * t110
    work[12] = -(((t119 - t120) + (t121 * t111)) + t122)
    work[13] = t12
    work[14] = t11
    work[15] = t20
    work[17] = t113
    t123 = s33 * t110
    work[19] = (t25 * t123) - (t114 * t123)
    t124 = s34 * t110
    work[20] = (t115 + (t25 * t124)) - (t114 * t124)
    t125 = s35 * t110
    t126 = ((g_8 * t21) + (t25 * t125)) - (((t21 * t24) * t111) + (t114 * t125))
    work[21] = t126
    t127 = s36 * t110
    work[22] = (t25 * t127) - (t114 * t127)
    t128 = s37 * t110
    work[23] = (t25 * t128) - (t114 * t128)
    work[27] = t24 * t123
    work[28] = t24 * t124
    work[29] = t24 * t125
    work[30] = t24 * t127
    work[31] = t24 * t128
    work[35] = -(t24 * (s38 * t110))
    work[36] = -(t24 * (s39 * t110))
    work[37] = -(t24 * (s40 * t110))
    work[38] = -(t24 * (s41 * t110))
    work[39] = -(t24 * (s42 * t110))
    work[43] = s43 * t110
    work[44] = s44 * t110
    work[45] = s45 * t110
    work[46] = s46 * t110
    work[47] = s47 * t110
    work[51] = (s48 * t110) - (t121 * t123)
    t129 = S_5 * S_5
    t130 = ((t119 * t119) + (s49 * t110)) + ((t129 * t111) - (t121 * t124))
    work[52] = t130
    work[53] = (s50 * t110) - ((S_5 * t111) + (t121 * t125))
    work[54] = (s51 * t110) - (t121 * t127)
    work[55] = (s52 * t110) - (t121 * t128)
    work[56] = S_5 * t11
    work[57] = -(t7 * t14)
    work[65] = -t14
    t131 = 0.5 * (1.0 / (t20 + 1e-160))
    work[72] = t131 * (t14 * ((2.0 * t16) * S_5))
    work[73] = t131 * (((2.0 * t11) * t14) * t18)
    work[74] = -(t131 * t14)
    work[77] = -(t131 * (2.0 * t12))
    work[80] = S_5
    work[81] = t113
    work[82] = (t21 * t11) * t16
    t132 = sqrt(-(t19 + (t14 * t17)))
    work[83] = t132
    t133 = (S_5 - t12) - TINY
    work[84] = (t133 * t133) - (f_15 * t14)
    t134 = exp(logk_80)
    work[85] = t134
    t135 = s53 * t110
    t136 = s54 * t110
    t137 = log(rho_22)
    t138 = t129 * eta_9
    t139 = 0.5 * g_8
    t140 = 0.5 * t11
    t141 = ((t138 - (t11 * t18)) + (t139 * (t84 + t13))) + (t140 * f_15)
    t142 = t139 * t14
    t143 = zeta_23 * (((t141 - (t7 * t12)) + (t19 * eta_9)) + (t142 * t18))
    t144 = (((((t135 + t136) + t137) + t143) - (t140 * t116)) - t118) - t122
    work[86] = -t144
    t145 = t14 * (g_8 + abs(t10))
    t146 = t145 * t7
    t147 = t146 * t21
    t148 = abs(t111)
    work[87] = (((t146 * g_8) * t21) + abs(t112)) + ((t147 * t24) * t148)
    work[88] = abs(t115)
    work[89] = abs(t117)
    t149 = abs(t118)
    work[90] = 1.0 + t149
    t150 = abs(t122)
    t151 = ((t119 + abs(t120)) + (((t146 + t85) * S_5) * t148)) + t150
    work[91] = t151
    work[92] = t146
    work[93] = t145
    t152 = t146 * t12
    t153 = t152 + t152
    t154 = abs(t11)
    t155 = t145 * t154
    t156 = t155 + t155
    t157 = abs(t18)
    t158 = abs(f_15)
    t159 = t158 + t17
    t160 = (t156 * t157) + (t159 * t14)
    t161 = t131 * (t153 + t160)
    work[94] = t161
    work[95] = S_5
    work[96] = t147
    work[97] = (t145 * t21) * t16
    work[98] = (0.5 * (1.0 / (t132 + 1e-160))) * (t160 + (t156 * t17))
    t162 = ((S_5 + t146) + TINY) * abs(t133)
    work[99] = (t162 + t162) + (t156 * t158)
    work[100] = t134 + (t134 * abs(logk_80))
    t163 = t161 * t20
    t164 = (abs(t138) + ((t145 * t157) + (t159 * t154))) + (((t163 + t163) + t153) * t139)
    t165 = 0.5 * t145
    t166 = ((t164 + (t165 * t158)) + (t146 * t7)) + (t160 * abs(eta_9))
    t167 = (t166 + (((t156 * t139) * t157) + (t159 * t142))) * zeta_23
    t168 = ((abs(t135) + abs(t136)) + (abs(t137) + (t119 * rho_22))) + t167
    work[101] = ((t168 + (t165 * abs(t116))) + t149) + t150
