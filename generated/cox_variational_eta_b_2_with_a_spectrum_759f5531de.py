# Written by scripts/generate.py for 'cox variational eta*b**2 with a spectrum'
"""Derived by symrep. Do not edit."""

from symrep.numeric.runtime import TINY, exp, gaussian_rule, inf, interval_rule, log, sqrt, where, wright_omega

SPEC = {'parameters': {'S': 'positive', 'eta': 'real', 'zeta': 'positive'},
 'axes': ['s', 'z'],
 'tables': ['spectrum'],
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
    t109 = t46 - ((S_9 * rho_49) * t43)
    t110 = sqrt(t108 + (t109 * t109))
    t122 = 0.5 * (1.0 / (t110 + 1e-160))
    t123 = 2.0 * t109
    t124 = S_9 * t43
    t125 = t122 * (t123 * t124)
    t127 = t122 * t123
    t131 = t122 * (2.0 * t48)
    s54 = s55 = s56 = s57 = s58 = s59 = s60 = s61 = s62 = s63 = s64 = s65 = s66 = s67 = s68 = s69 = s70 = s71 = s72 = s73 = s74 = s75 = s76 = s77 = s78 = 0.0
    for i1 in range(n53):
        t79 = work[32776 + i1]
        t80 = exp(-t79)
        t81 = t80 > 0.0
        t82 = work[65552 + i1] * t80
        t113 = log(t79)
        t114 = rho_49 * t113
        s84 = s85 = s86 = s87 = s88 = s89 = s90 = s91 = s92 = s93 = s94 = s95 = s96 = s97 = s98 = s99 = s100 = s101 = s102 = 0.0
        for i2 in range(n83):
            t103 = work[229432 + i2]
            t111 = work[196656 + i2]
            t112 = t110 * t111
            t115 = wright_omega((t107 + t112) + t114)
            t116 = where((-(1.0 - t115)) > 0.0, -(t106 - log(t115)), ((t105 + t112) + t114) - t115)
            t117 = exp(t116)
            t118 = 1.0 / (1.0 + (s15 * t117))
            s84 += t103 * (t118 * t117)
            t119 = 1.0 - t117
            s85 += t103 * (t119 * t119)
            s86 += t103 * t117
            t120 = t118 * t118
            t121 = t117 * t118
            s87 += t103 * (((t120 * (s15 * t121)) * t117) - (t118 * t121))
            t126 = t117 * (((t125 * t111) - t113) * t118)
            s88 += t103 * (((t120 * (s15 * t126)) * t117) - (t118 * t126))
            t128 = t117 * ((t127 * t111) * t118)
            s89 += t103 * (((t120 * (s15 * t128)) * t117) - (t118 * t128))
            t129 = t117 * (t119 * t118)
            t130 = t103 * (((t120 * (t117 + (s15 * t129))) * t117) - (t118 * t129))
            s90 += t130
            t132 = t117 * ((t131 * t111) * t118)
            s91 += t103 * (((t120 * (s15 * t132)) * t117) - (t118 * t132))
            t133 = 2.0 * t119
            s92 += t103 * (t133 * t121)
            s93 += t103 * (t133 * t126)
            s94 += t103 * (t133 * t128)
            s95 += t103 * (t133 * t129)
            s96 += t103 * (t133 * t132)
            s97 += t103 * t121
            s98 += t103 * t126
            s99 += t103 * t128
            s100 += t103 * t129
            s101 += t103 * t132
            s102 += t103 * t116
        s54 += where(t81, t82 * s84, 0.0)
        s55 += where(t81, t82 * s85, 0.0)
        s56 += where(t81, t82 * s86, 0.0)
        s57 += where(t81, t82 * (s86 * t113), 0.0)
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
        s73 += where(t81, t82 * (s97 * t113), 0.0)
        s74 += where(t81, -(t82 * (s98 * t113)), 0.0)
        s75 += where(t81, t82 * (s99 * t113), 0.0)
        s76 += where(t81, t82 * (s100 * t113), 0.0)
        s77 += where(t81, t82 * (s101 * t113), 0.0)
        s78 += where(t81, t82 * s102, 0.0)
    s134 = s135 = s136 = 0.0
    for i1 in range(n53):
        t137 = work[32776 + i1]
        t138 = exp(-t137)
        t139 = t138 > 0.0
        t140 = work[65552 + i1] * t138
        s134 += where(t139, t140, 0.0)
        t141 = log(t137)
        s135 += where(t139, t140 * t141, 0.0)
        s136 += where(t139, t140 * t137, 0.0)
    t142 = 1.0 / s134
    t143 = s54 * t142
    t144 = 1.0 / S_9
    t145 = t46 * t144
    t146 = (t145 * t51) * t44
    t147 = ((t52 * t143) + (((g_32 * t46) * t144) * t44)) - (t146 * t143)
    work[8] = t147
    t148 = t51 * t143
    work[9] = t148
    t149 = s55 * t142
    work[10] = -(t51 * t149)
    t150 = s56 * t142
    work[11] = -(1.0 - t150)
    t151 = 1.0 / rho_49
    t152 = t124 * t109
    t153 = s135 * t142
    work[12] = -(((t151 - (s57 * t142)) + (t152 * t143)) + t153)
    work[13] = t46
    work[14] = s15
    work[15] = t48
    t154 = t145 * t44
    work[17] = t154
    t155 = s58 * t142
    work[19] = (t52 * t155) - (t146 * t155)
    t156 = s59 * t142
    work[20] = (t148 + (t52 * t156)) - (t146 * t156)
    t157 = s60 * t142
    t158 = ((t52 * t157) + ((g_32 * t144) * t44)) - ((((t144 * t51) * t44) * t143) + (t146 * t157))
    work[21] = t158
    t159 = s61 * t142
    work[22] = (t52 * t159) - (t146 * t159)
    t160 = s62 * t142
    work[23] = (t52 * t160) - (t146 * t160)
    work[27] = t51 * t155
    work[28] = t51 * t156
    work[29] = t51 * t157
    work[30] = t51 * t159
    work[31] = t51 * t160
    work[35] = -(t51 * (s63 * t142))
    work[36] = -(t51 * (s64 * t142))
    work[37] = -(t51 * (s65 * t142))
    work[38] = -(t51 * (s66 * t142))
    work[39] = -(t51 * (s67 * t142))
    work[43] = s68 * t142
    work[44] = s69 * t142
    work[45] = s70 * t142
    work[46] = s71 * t142
    work[47] = s72 * t142
    work[51] = (s73 * t142) - (t152 * t155)
    t161 = ((t151 * t151) + (s74 * t142)) + (((t124 * t124) * t143) - (t152 * t156))
    work[52] = t161
    work[53] = (s75 * t142) - ((t124 * t143) + (t152 * t157))
    work[54] = (s76 * t142) - (t152 * t159)
    work[55] = (s77 * t142) - (t152 * t160)
    work[56] = (S_9 * t44) * s14
    work[57] = -(t45 * s17)
    work[65] = -s18
    t162 = 0.5 * (1.0 / (t48 + 1e-160))
    work[72] = t162 * s19
    work[73] = -(t162 * s20)
    work[74] = -(t162 * s21)
    work[77] = -(t162 * (2.0 * t46))
    work[80] = t124
    work[81] = t154
    work[82] = t144 * s22
    work[83] = sqrt(-((s22 * s22) - s23))
    work[84] = s24 - (f_38 * s25)
    work[85] = exp(logk_104)
    t163 = S_9 * S_9
    t164 = 0.5 * g_32
    t165 = 0.5 * s15
    t166 = (((t163 * eta_30) + (t164 * (t108 + t47))) + (t165 * f_38)) - (s23 * eta_30)
    t167 = zeta_50 * (((t166 - (t164 * s16)) - ((t11 * t46) * t43)) + s26)
    t168 = ((((s136 * t142) + (s78 * t142)) + log(rho_49)) + t167) - (t165 * t149)
    work[86] = -((t168 - t150) - t153)
