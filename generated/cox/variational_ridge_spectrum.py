# Written by scripts/generate.py from symrep.models.cox.model:Cox.system('variational', Formula('eta*b**2', 'b', None), Population(prior=TypedLaw('Mixture([Normal(0, S/sqrt(sparsity)), 0], [sparsity, 1 - sparsity])', None, (('S', 'positive'), ('sparsity', 'positive'))), is_correlated=True, activation=None, group=1), None)
"""Derived by symrep. Do not edit."""

from symrep.numeric.runtime import TINY, exp, gaussian_rule, inf, interval_rule, log, sqrt, where, wright_omega

SPEC = {'parameters': {'S': 'positive', 'eta': 'real', 'zeta': 'positive'},
 'axes': ['s', 'z'],
 'tables': ['spectrum'],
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
        n5 = int(settings[6])
        s6 = 0.0
        for i1 in range(n5):
            t7 = settings[int(settings[5]) + n5 + i1]
            t8 = settings[int(settings[5]) + i1]
            s6 += t7 * t8
        work[0] = t2 * (1.0 / sqrt(1.0 + ((0.25 * t4) * s6)))
        work[1] = t2
        work[2] = -t2
        work[3] = 0.0
        work[4] = 0.7
        return
    if count == 2:
        work[32775] = 0.0
        work[32774] = 0.0
        return
    S_9 = settings[0]
    m_10 = work[0]
    t11 = S_9 * m_10
    n12 = int(settings[6])
    eta_30 = settings[1]
    t31 = 2.0 * eta_30
    g_32 = work[1]
    f_38 = work[2]
    t41 = S_9 - TINY
    s13 = s14 = s15 = s16 = s17 = s18 = s19 = s20 = s21 = s22 = s23 = s24 = s25 = s26 = 0.0
    for i1 in range(n12):
        t27 = settings[int(settings[5]) + n12 + i1]
        t28 = settings[int(settings[5]) + i1]
        s13 += t27 * t28
        t29 = t28 * t28
        t33 = 1.0 / (t31 + (g_32 * t28))
        s14 += t27 * (t29 * t33)
        s15 += t27 * (t28 * t33)
        t34 = t33 * t33
        t35 = t28 * t34
        t36 = t11 * t28
        t37 = TINY + t36
        t39 = (t37 * t37) - (f_38 * t28)
        s16 += t27 * (t35 * t39)
        t40 = t34 * t28
        s17 += t27 * (t29 * t40)
        s18 += t27 * (t28 * t40)
        s19 += t27 * (t35 * ((2.0 * t37) * (S_9 * t28)))
        s20 += t27 * ((t28 * ((2.0 * t33) * t40)) * t39)
        s21 += t27 * (t35 * t28)
        s22 += t27 * (t33 * t37)
        s23 += t27 * (t34 * t39)
        t42 = t41 - (t36 * t33)
        s24 += t27 * (t42 * t42)
        s25 += t27 * t35
        s26 += t27 * (t33 * t39)
    t43 = sqrt(s13)
    t44 = 1.0 / t43
    t45 = t11 * t44
    t46 = t45 * s14
    work[5] = t46
    work[6] = s15
    t47 = t46 * t46
    t48 = sqrt(-(t47 - s16))
    work[7] = t48
    rho_49 = work[4]
    zeta_50 = settings[2]
    t51 = 1.0 / zeta_50
    t52 = rho_49 * t51
    n53 = interval_rule(work, 32776, settings[3], 0, 0.0, inf)
    n83 = gaussian_rule(work, 196656, settings[4])
    logk_104 = work[3]
    t105 = logk_104 + s15
    t106 = log(s15)
    t107 = t105 + t106
    t108 = t48 * t48
    t109 = (S_9 * rho_49) * t43
    t110 = t46 - t109
    t111 = sqrt(t108 + (t110 * t110))
    t123 = 0.5 * (1.0 / (t111 + 1e-160))
    t124 = 2.0 * t110
    t125 = S_9 * t43
    t126 = t123 * (t124 * t125)
    t128 = t123 * t124
    t132 = t123 * (2.0 * t48)
    s54 = s55 = s56 = s57 = s58 = s59 = s60 = s61 = s62 = s63 = s64 = s65 = s66 = s67 = s68 = s69 = s70 = s71 = s72 = s73 = s74 = s75 = s76 = s77 = s78 = 0.0
    for i1 in range(n53):
        t79 = work[32776 + i1]
        t80 = exp(-t79)
        t81 = t80 > 0.0
        t82 = work[65552 + i1] * t80
        t114 = log(t79)
        t115 = rho_49 * t114
        s84 = s85 = s86 = s87 = s88 = s89 = s90 = s91 = s92 = s93 = s94 = s95 = s96 = s97 = s98 = s99 = s100 = s101 = s102 = 0.0
        for i2 in range(n83):
            t103 = work[229432 + i2]
            t112 = work[196656 + i2]
            t113 = t111 * t112
            t116 = wright_omega((t107 + t113) + t115)
            t117 = where((-(1.0 - t116)) > 0.0, -(t106 - log(t116)), ((t105 + t113) + t115) - t116)
            t118 = exp(t117)
            t119 = 1.0 / (1.0 + (s15 * t118))
            s84 += t103 * (t119 * t118)
            t120 = 1.0 - t118
            s85 += t103 * (t120 * t120)
            s86 += t103 * t118
            t121 = t119 * t119
            t122 = t118 * t119
            s87 += t103 * (((t121 * (s15 * t122)) * t118) - (t119 * t122))
            t127 = t118 * (((t126 * t112) - t114) * t119)
            s88 += t103 * (((t121 * (s15 * t127)) * t118) - (t119 * t127))
            t129 = t118 * ((t128 * t112) * t119)
            s89 += t103 * (((t121 * (s15 * t129)) * t118) - (t119 * t129))
            t130 = t118 * (t120 * t119)
            t131 = t103 * (((t121 * (t118 + (s15 * t130))) * t118) - (t119 * t130))
            s90 += t131
            t133 = t118 * ((t132 * t112) * t119)
            s91 += t103 * (((t121 * (s15 * t133)) * t118) - (t119 * t133))
            t134 = 2.0 * t120
            s92 += t103 * (t134 * t122)
            s93 += t103 * (t134 * t127)
            s94 += t103 * (t134 * t129)
            s95 += t103 * (t134 * t130)
            s96 += t103 * (t134 * t133)
            s97 += t103 * t122
            s98 += t103 * t127
            s99 += t103 * t129
            s100 += t103 * t130
            s101 += t103 * t133
            s102 += t103 * t117
        s54 += where(t81, t82 * s84, 0.0)
        s55 += where(t81, t82 * s85, 0.0)
        s56 += where(t81, t82 * s86, 0.0)
        s57 += where(t81, t82 * (s86 * t114), 0.0)
        s58 += where(t81, -(t82 * s87), 0.0)
        s59 += where(t81, t82 * s88, 0.0)
        s60 += where(t81, -(t82 * s89), 0.0)
        s61 += where(t81, -(t82 * s90), 0.0)
        s62 += where(t81, -(t82 * s91), 0.0)
        s63 += where(t81, -(t82 * s92), 0.0)
        s64 += where(t81, t82 * s93, 0.0)
        s65 += where(t81, -(t82 * s94), 0.0)
        s66 += where(t81, -(t82 * s95), 0.0)
        s67 += where(t81, -(t82 * s96), 0.0)
        s68 += where(t81, t82 * s97, 0.0)
        s69 += where(t81, -(t82 * s98), 0.0)
        s70 += where(t81, t82 * s99, 0.0)
        s71 += where(t81, t82 * s100, 0.0)
        s72 += where(t81, t82 * s101, 0.0)
        s73 += where(t81, t82 * (s97 * t114), 0.0)
        s74 += where(t81, -(t82 * (s98 * t114)), 0.0)
        s75 += where(t81, t82 * (s99 * t114), 0.0)
        s76 += where(t81, t82 * (s100 * t114), 0.0)
        s77 += where(t81, t82 * (s101 * t114), 0.0)
        s78 += where(t81, t82 * s102, 0.0)
    s135 = s136 = s137 = 0.0
    for i1 in range(n53):
        t138 = work[32776 + i1]
        t139 = exp(-t138)
        t140 = t139 > 0.0
        t141 = work[65552 + i1] * t139
        s135 += where(t140, t141, 0.0)
        t142 = log(t138)
        s136 += where(t140, t141 * t142, 0.0)
        s137 += where(t140, t141 * t138, 0.0)
    t143 = 1.0 / s135
    t144 = s54 * t143
    t145 = t52 * t144
    t146 = 1.0 / S_9
    t147 = ((g_32 * t46) * t146) * t44
    t148 = t46 * t146
    t149 = (t148 * t51) * t44
    t150 = t149 * t144
    work[8] = (t145 + t147) - t150
    t151 = t51 * t144
    work[9] = t151
    t152 = s55 * t143
    t153 = t51 * t152
    work[10] = -t153
    t154 = s56 * t143
    work[11] = -(1.0 - t154)
    t155 = 1.0 / rho_49
    t156 = s57 * t143
    t157 = t125 * t110
    t158 = s136 * t143
    work[12] = -(((t155 - t156) + (t157 * t144)) + t158)
    work[13] = t46
    work[14] = s15
    work[15] = t48
    t159 = t148 * t44
    work[17] = t159
    t160 = s58 * t143
    work[19] = (t52 * t160) - (t149 * t160)
    t161 = s59 * t143
    work[20] = (t151 + (t52 * t161)) - (t149 * t161)
    t162 = s60 * t143
    t163 = ((t52 * t162) + ((g_32 * t146) * t44)) - ((((t146 * t51) * t44) * t144) + (t149 * t162))
    work[21] = t163
    t164 = s61 * t143
    work[22] = (t52 * t164) - (t149 * t164)
    t165 = s62 * t143
    work[23] = (t52 * t165) - (t149 * t165)
    work[27] = t51 * t160
    work[28] = t51 * t161
    work[29] = t51 * t162
    work[30] = t51 * t164
    work[31] = t51 * t165
    work[35] = -(t51 * (s63 * t143))
    work[36] = -(t51 * (s64 * t143))
    work[37] = -(t51 * (s65 * t143))
    work[38] = -(t51 * (s66 * t143))
    work[39] = -(t51 * (s67 * t143))
    work[43] = s68 * t143
    work[44] = s69 * t143
    work[45] = s70 * t143
    work[46] = s71 * t143
    work[47] = s72 * t143
    work[51] = (s73 * t143) - (t157 * t160)
    t166 = ((t155 * t155) + (s74 * t143)) + (((t125 * t125) * t144) - (t157 * t161))
    work[52] = t166
    work[53] = (s75 * t143) - ((t125 * t144) + (t157 * t162))
    work[54] = (s76 * t143) - (t157 * t164)
    work[55] = (s77 * t143) - (t157 * t165)
    work[56] = (S_9 * t44) * s14
    work[57] = -(t45 * s17)
    work[65] = -s18
    t167 = 0.5 * (1.0 / (t48 + 1e-160))
    work[72] = t167 * s19
    work[73] = -(t167 * s20)
    work[74] = -(t167 * s21)
    work[77] = -(t167 * (2.0 * t46))
    work[80] = t125
    work[81] = t159
    t168 = t146 * s22
    work[82] = t168
    t169 = s22 * s22
    t170 = sqrt(-(t169 - s23))
    work[83] = t170
    t171 = f_38 * s25
    work[84] = s24 - t171
    t172 = exp(logk_104)
    work[85] = t172
    t173 = s137 * t143
    t174 = s78 * t143
    t175 = log(rho_49)
    t176 = S_9 * S_9
    t177 = t176 * eta_30
    t178 = 0.5 * g_32
    t179 = 0.5 * s15
    t180 = t179 * f_38
    t181 = s23 * eta_30
    t182 = t178 * s16
    t183 = (t11 * t46) * t43
    t184 = ((((t177 + (t178 * (t108 + t47))) + t180) - t181) - t182) - t183
    t185 = t179 * t152
    t186 = ((((t173 + t174) + t175) + (zeta_50 * (t184 + s26))) - t185) - t154
    work[86] = -(t186 - t158)
    work[87] = (abs(t145) + t147) + abs(t150)
    work[88] = abs(t151)
    work[89] = abs(t153)
    t187 = abs(t154)
    work[90] = 1.0 + t187
    t188 = abs(t158)
    t189 = ((t155 + abs(t156)) + (((t46 + t109) * t125) * abs(t144))) + t188
    work[91] = t189
    work[92] = abs(t46)
    work[93] = abs(s15)
    t190 = t167 * (t47 + abs(s16))
    work[94] = t190
    work[95] = t125
    work[96] = t159
    work[97] = abs(t168)
    work[98] = (0.5 * (1.0 / (t170 + 1e-160))) * (t169 + abs(s23))
    work[99] = abs(s24) + abs(t171)
    work[100] = t172 + (t172 * abs(logk_104))
    t191 = t190 * t48
    t192 = ((abs(t177) + (((t191 + t191) + t47) * t178)) + abs(t180)) + abs(t181)
    t193 = ((abs(t173) + abs(t174)) + (abs(t175) + (t155 * rho_49))) + ((((t192 + abs(t182)) + t183) + abs(s26)) * zeta_50)
    work[101] = ((t193 + abs(t185)) + t187) + t188
