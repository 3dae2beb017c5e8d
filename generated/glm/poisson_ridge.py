# Written by scripts/generate.py from symrep.models.glm.model:GLM.system(Formula('exp(u) - y*u', 'u', 'y'), Formula('lam*b**2/2', 'b', None), Teacher(law=TypedLaw('Poisson(exp(h))', 'h', (('eps', 'nonnegative'), ('nu', 'positive'), ('share', 'positive'), ('sigma', 'nonnegative'), ('sigma_out', 'positive'))), has_intercept=False, is_clustered=False), Population(prior=TypedLaw('Mixture([Normal(0, S/sqrt(sparsity)), 0], [sparsity, 1 - sparsity])', None, (('S', 'positive'), ('sparsity', 'positive'))), is_correlated=False, activation=None, group=1), ())
"""Derived by symrep. Do not edit."""

from symrep.numeric.runtime import TINY, exp, gaussian_rule, log, poisson_rule, sqrt, where, wright_omega

SPEC = {'parameters': {'S': 'positive', 'alpha': 'positive', 'lam': 'real'},
 'axes': ['xi', 'y', 'z'],
 'tables': [],
 'rows': 33,
 'is_adaptive': False,
 'unknowns': {'mh': 'positive',
              'qh': 'positive',
              'Vh': 'positive',
              'm': 'positive',
              'q': 'positive',
              'V': 'positive'},
 'explicit': [True, True, True],
 'results': ['slope', 'scatter', 'mse', 'train_loss', 'test_loss', 'stability', 'free_energy'],
 'order': ['m', 'q', 'V', 'mh', 'qh', 'Vh', 'slope', 'scatter', 'mse', 'train_loss', 'test_loss',
           'stability', 'free_energy'],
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
    t19 = 1.0 / S_4
    t20 = alpha_18 * t19
    n21 = gaussian_rule(work, 32776, settings[3])
    n61 = gaussian_rule(work, 917728, settings[5])
    t79 = log(t9)
    t80 = t19 * t19
    t81 = sqrt(t17 - (t80 * (t10 * t10)))
    t84 = t10 * t19
    t94 = 1.0 / t9
    t99 = 0.5 * (1.0 / (t81 + 1e-160))
    t100 = t99 * (t80 * (2.0 * t10))
    t111 = t94 * t94
    for i1 in range(n21):
        t41 = work[32776 + i1]
        n42 = poisson_rule(work, 753848, settings[4], exp(S_4 * t41), 1.0)
        t85 = t84 * t41
        t101 = t19 * t41
        s43 = s44 = s45 = s46 = s47 = s48 = s49 = s50 = s51 = s52 = s53 = s54 = s55 = s56 = s57 = s58 = s59 = 0.0
        for i2 in range(n42):
            t60 = work[786624 + i2]
            t86 = work[753848 + i2]
            t87 = t9 * t86
            s62 = s63 = s64 = s65 = s66 = s67 = s68 = s69 = s70 = s71 = s72 = s73 = s74 = s75 = s76 = s77 = 0.0
            for i3 in range(n61):
                t78 = work[950504 + i3]
                t82 = work[917728 + i3]
                t83 = t81 * t82
                t88 = wright_omega(((t79 + t83) + t85) + t87)
                t89 = t83 + t85
                t90 = where((-(1.0 - t88)) > 0.0, -(t79 - log(t88)), (t89 + t87) - t88)
                t91 = exp(t90)
                t92 = t9 * t91
                t93 = (-(999.0 - t92)) > 0.0
                t95 = t89 - t90
                t96 = t86 - t91
                t97 = where(t93, t94 * t95, -t96)
                s62 += t78 * t97
                t98 = 1.0 / (1.0 + t92)
                s63 += t78 * (t98 * t91)
                s64 += t78 * (t97 * t97)
                t102 = (t100 * t82) - t101
                t103 = t102 * t98
                t104 = t91 * t103
                t105 = where(t93, -(t94 * (t102 - t103)), -t104)
                s65 += t78 * t105
                t106 = t98 * t98
                s66 += t78 * (((t106 * (t9 * t104)) * t91) - (t98 * t104))
                t107 = t99 * t82
                t108 = t107 * t98
                t109 = t91 * t108
                t110 = where(t93, t94 * (t107 - t108), t109)
                s67 += t78 * t110
                s68 += t78 * (((t106 * (t9 * t109)) * t91) - (t98 * t109))
                t112 = t96 * t98
                t113 = t91 * t112
                t114 = where(t93, -((t111 * t95) + (t94 * t112)), t113)
                s69 += t78 * t114
                t115 = t78 * (((t106 * (t91 + (t9 * t113))) * t91) - (t98 * t113))
                s70 += t115
                t116 = 2.0 * t97
                s71 += t78 * (t116 * t105)
                s72 += t78 * (t116 * t110)
                s73 += t78 * (t116 * t114)
                s74 += t78 * t91
                s75 += t78 * t90
                s76 += t78 * (t106 * exp(2.0 * t90))
                s77 += t78 * (t96 * t96)
            s43 += t60 * s62
            s44 += t60 * s63
            s45 += t60 * s64
            s46 += t60 * s65
            s47 += t60 * s66
            s48 += t60 * s67
            s49 += t60 * s68
            s50 += t60 * s69
            s51 += t60 * s70
            s52 += t60 * s71
            s53 += t60 * s72
            s54 += t60 * s73
            s55 += t60 * s74
            s56 += t60 * (t86 * s75)
            s57 += t60 * t86
            s58 += t60 * s76
            s59 += t60 * s77
        work[196656 + i1] = s43
        work[229432 + i1] = s44
        work[262208 + i1] = s45
        work[294984 + i1] = s46
        work[327760 + i1] = s47
        work[360536 + i1] = s48
        work[393312 + i1] = s49
        work[426088 + i1] = s50
        work[458864 + i1] = s51
        work[491640 + i1] = s52
        work[524416 + i1] = s53
        work[557192 + i1] = s54
        work[589968 + i1] = s55
        work[622744 + i1] = s56
        work[655520 + i1] = s57
        work[688296 + i1] = s58
        work[721072 + i1] = s59
    s22 = s23 = s24 = s25 = s26 = s27 = s28 = s29 = s30 = s31 = s32 = s33 = s34 = s35 = s36 = s37 = s38 = 0.0
    for i1 in range(n21):
        t39 = work[65552 + i1]
        t40 = work[32776 + i1]
        t117 = work[196656 + i1]
        t118 = work[229432 + i1]
        t119 = work[262208 + i1]
        t120 = work[294984 + i1]
        t121 = work[327760 + i1]
        t122 = work[360536 + i1]
        t123 = work[393312 + i1]
        t124 = work[426088 + i1]
        t125 = work[458864 + i1]
        t126 = work[491640 + i1]
        t127 = work[524416 + i1]
        t128 = work[557192 + i1]
        t129 = work[589968 + i1]
        t130 = work[622744 + i1]
        t131 = work[655520 + i1]
        t132 = work[688296 + i1]
        t133 = work[721072 + i1]
        s22 += t39 * (t40 * t117)
        s23 += t39 * t118
        s24 += t39 * t119
        s25 += t39 * (t40 * t120)
        s26 += t39 * t121
        s27 += t39 * (t40 * t122)
        s28 += t39 * t123
        s29 += t39 * (t40 * t124)
        s30 += t39 * t125
        s31 += t39 * t126
        s32 += t39 * t127
        s33 += t39 * t128
        s34 += t39 * t129
        s35 += t39 * t130
        s36 += t39 * (t40 * t131)
        s37 += t39 * t132
        s38 += t39 * t133
    t134 = t20 * s22
    t135 = (alpha_18 * t10) * t80
    work[6] = -(t134 - (t135 * s23))
    t136 = alpha_18 * s24
    work[7] = t136
    t137 = alpha_18 * s23
    work[8] = t137
    work[9] = t10
    work[10] = t17
    work[11] = t9
    work[15] = -((t20 * s25) - (((alpha_18 * t80) * s23) + (t135 * s26)))
    work[16] = -((t20 * s27) + (t135 * s28))
    work[17] = -((t20 * s29) + (t135 * s30))
    work[21] = alpha_18 * s31
    work[22] = alpha_18 * s32
    work[23] = alpha_18 * s33
    work[27] = alpha_18 * s26
    work[28] = -(alpha_18 * s28)
    work[29] = -(alpha_18 * s30)
    work[30] = t5 * t9
    work[32] = -(t6 * t11)
    work[36] = t11 * ((2.0 * t14) * S_4)
    work[37] = t11
    work[38] = -(((2.0 * t9) * t11) * t16)
    work[44] = -t11
    work[48] = (t19 * t9) * t14
    t138 = sqrt(t17 - (t11 * t15))
    work[49] = t138
    t139 = (S_4 - (t13 * t9)) - TINY
    work[50] = (t139 * t139) + (qh_12 * t11)
    work[51] = s34 - s35
    t140 = exp(0.5 * t17)
    work[52] = -((t84 * s36) - t140)
    work[53] = (alpha_18 * t11) * s37
    t141 = 0.5 * t9
    t142 = ((alpha_18 * ((s35 - (t141 * s38)) - s34)) - (t10 * mh_3)) - (t141 * qh_12)
    t143 = 0.5 * Vh_7
    t144 = ((t142 + (t9 * t16)) + (t143 * t17)) - ((t143 * t11) * t16)
    work[54] = -(t144 - (((0.5 * t11) * t16) * lam_8))
    t145 = abs(lam_8)
    t146 = t11 * (Vh_7 + t145)
    t147 = t146 * t6
    work[55] = abs(t134) + (((t147 * alpha_18) * t80) * abs(s23))
    work[56] = abs(t136)
    work[57] = abs(t137)
    work[58] = t147
    t148 = t146 * abs(t9)
    t149 = t148 + t148
    t150 = t149 * t16
    work[59] = t150
    work[60] = t146
    work[61] = (t146 * t19) * t14
    work[62] = (0.5 * (1.0 / (t138 + 1e-160))) * (t150 + (t149 * t15))
    t151 = ((S_4 + (t146 * t13)) + TINY) * abs(t139)
    work[63] = (t151 + t151) + (t149 * qh_12)
    t152 = abs(s34)
    t153 = abs(s35)
    work[64] = t152 + t153
    work[65] = ((t147 * t19) * abs(s36)) + (t140 + (t140 * (0.5 * t150)))
    work[66] = (t149 * alpha_18) * abs(s37)
    t154 = 0.5 * t146
    t155 = (((t153 + (t154 * abs(s38))) + t152) * alpha_18) + (t147 * mh_3)
    t156 = (((t155 + (t154 * qh_12)) + (t146 * t16)) + (t150 * t143)) + ((t149 * t143) * t16)
    work[67] = t156 + (((0.5 * t149) * t16) * t145)
