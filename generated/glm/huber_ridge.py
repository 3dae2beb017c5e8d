# Written by scripts/generate.py from symrep.models.glm.model:GLM.system(Formula('Piecewise(((y - u)**2/2, Abs(y - u) <= delta), (delta*Abs(y - u) - delta**2/2, True))', 'u', 'y'), Formula('lam*b**2/2', 'b', None), Teacher(law=TypedLaw('Normal(h, sigma)', 'h', (('eps', 'nonnegative'), ('nu', 'positive'), ('share', 'positive'), ('sigma', 'nonnegative'), ('sigma_out', 'positive'))), has_intercept=False, is_clustered=False), Population(prior=TypedLaw('Mixture([Normal(0, S/sqrt(sparsity)), 0], [sparsity, 1 - sparsity])', None, (('S', 'positive'), ('sparsity', 'positive'))), is_correlated=False, activation=None, group=1), ())
"""Derived by symrep. Do not edit."""

from symrep.numeric.runtime import FARTHEST_KINK, TINY, confined, inf, inside, nan, split_gaussian_rule, sqrt, where

SPEC = {'parameters': {'S': 'positive',
                'alpha': 'positive',
                'delta': 'real',
                'lam': 'real',
                'sigma': 'nonnegative'},
 'axes': ['e'],
 'tables': [],
 'rows': 11,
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
    lam_8 = settings[3]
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
    t19 = settings[4] - TINY
    t20 = 1.0 / S_4
    t21 = S_4 - (t10 * t20)
    t22 = sqrt((t19 * t19) + (t21 * t21))
    t23 = t22 + TINY
    t24 = t20 * t20
    t25 = (t17 + (t23 * t23)) - (t24 * (t10 * t10))
    t26 = sqrt(t25)
    t27 = 1.0 / t26
    delta_28 = settings[2]
    t29 = 1e-12 - delta_28
    t30 = t29 > 0.0
    t31 = 2.0 * delta_28
    t32 = 1e-12 - t31
    t33 = where(where(t30, t32, -1e-12) > 0.0, delta_28 * where(t30, -1.0, 1.0), delta_28)
    t34 = t9 * t33
    t35 = t34 + delta_28
    t36 = t27 * t35
    t37 = FARTHEST_KINK > abs(t36)
    t38 = 1e-12 + delta_28
    t39 = (-t38) > 0.0
    t40 = -(1e-12 + t31)
    t41 = where(where(t39, t40, 1e-12) > 0.0, delta_28 * where(t39, -1.0, 1.0), delta_28)
    t42 = t9 * t41
    t43 = t42 + delta_28
    t44 = t27 * t43
    t45 = FARTHEST_KINK > abs(t44)
    t46 = (-t29) > 0.0
    t47 = -delta_28
    t48 = where(where(t46, -1e-12, t32) > 0.0, delta_28 * where(t46, -1.0, 1.0), t47)
    t49 = t9 * t48
    t50 = t49 - delta_28
    t51 = t27 * t50
    t52 = FARTHEST_KINK > abs(t51)
    t53 = t38 > 0.0
    t54 = where(where(t53, 1e-12, t40) > 0.0, delta_28 * where(t53, -1.0, 1.0), t47)
    t55 = t9 * t54
    t56 = t55 - delta_28
    t57 = t27 * t56
    t58 = FARTHEST_KINK > abs(t57)
    t59 = t9 * t27
    t60 = where(t30, t47, 0.0)
    t61 = t59 * t60
    t62 = FARTHEST_KINK > abs(t61)
    t63 = where(t30, delta_28, 0.0)
    t64 = t59 * t63
    t65 = FARTHEST_KINK > abs(t64)
    work[163880] = where(t37, t36, inf)
    work[163881] = where(t45, t44, inf)
    work[163882] = where(t52, t51, inf)
    work[163883] = where(t58, t57, inf)
    work[163884] = where(t62, t61, inf)
    work[163885] = where(t65, t64, inf)
    n66 = split_gaussian_rule(work, 32776, settings[5], 6, 0.0)
    t79 = inf > abs(delta_28)
    t83 = inf > abs(t47)
    t85 = t9 * t60
    t90 = t9 * t63
    t99 = where((-(t85 - t90)) > 0.0, 0.0, inf)
    t100 = where((t49 - t55) > 0.0, t47, inf)
    t101 = where((-(t34 - t42)) > 0.0, delta_28, inf)
    t103 = 1.0 / t9
    t117 = t103 * t103
    t126 = t27 * t27
    t127 = 0.5 * (1.0 / (t26 + 1e-160))
    t128 = (2.0 * t23) * ((0.5 * (1.0 / (t22 + 1e-160))) * ((2.0 * t21) * t20))
    t129 = t127 * (t128 + (t24 * (2.0 * t10)))
    t130 = t126 * t129
    t131 = where(t37, t130 * t35, 0.0)
    t133 = where(t45, t130 * t43, 0.0)
    t135 = where(t52, t130 * t50, 0.0)
    t137 = where(t58, t130 * t56, 0.0)
    t140 = t9 * t130
    t141 = where(t62, t140 * t60, 0.0)
    t143 = where(t65, t140 * t63, 0.0)
    t145 = t126 * t127
    t146 = where(t37, -(t145 * t35), 0.0)
    t147 = where(t45, -(t145 * t43), 0.0)
    t148 = where(t52, -(t145 * t50), 0.0)
    t149 = where(t58, -(t145 * t56), 0.0)
    t151 = t9 * t145
    t152 = where(t62, -(t151 * t60), 0.0)
    t153 = where(t65, -(t151 * t63), 0.0)
    t155 = where(t37, t27 * t33, 0.0)
    t156 = where(t45, t27 * t41, 0.0)
    t157 = where(t52, t27 * t48, 0.0)
    t158 = where(t58, t27 * t54, 0.0)
    t160 = where(t62, t27 * t60, 0.0)
    t161 = where(t65, t27 * t63, 0.0)
    t163 = -t117
    t177 = (2.0 * t103) * t117
    t181 = 0.5 * (delta_28 * delta_28)
    t183 = 0.5 * t103
    t184 = 0.5 * t9
    s67 = s68 = s69 = s70 = s71 = s72 = s73 = s74 = s75 = s76 = s77 = 0.0
    for i1 in range(n66):
        t78 = work[65552 + i1]
        t80 = work[32776 + i1]
        t81 = t26 * t80
        t82 = where((t35 - t81) > 0.0, -inf, delta_28)
        t84 = where((t56 - t81) > 0.0, -inf, t47)
        t86 = where((t85 - t81) > 0.0, -inf, 0.0)
        t87 = where(t86 > (-inf), t86, -inf)
        t88 = where(t83, where(t84 > t87, t84, t87), t87)
        t89 = where(t79, where(t82 > t88, t82, t88), t88)
        t91 = where(0.0 > (t90 - t81), inf, 0.0)
        t92 = where(inf > t91, t91, inf)
        t93 = where(0.0 > (t50 - t81), inf, t47)
        t94 = where(t83, where(t92 > t93, t93, t92), t92)
        t95 = where(0.0 > (t43 - t81), inf, delta_28)
        t96 = where(t79, where(t94 > t95, t95, t94), t94)
        t97 = t89 == t96
        t98 = where(t97, t89, nan)
        t102 = ((t98 == t99) | (t98 == t100)) | (t98 == t101)
        t104 = inside(0.0, t89, t96)
        t105 = (-t104) > 0.0
        t106 = where(t105, -(delta_28 + t104), -(delta_28 - t104)) > 0.0
        t107 = (t9 * where(t106, delta_28 * where(t105, -1.0, 1.0), 0.0)) - t81
        t108 = confined(-(t107 * (1.0 / (1.0 + (t9 * where(t106, 0.0, 1.0))))), t89, t96)
        t109 = where(t97, t89, t108)
        t110 = -t109
        t111 = t110 > 0.0
        t112 = where(t111, t110, t109)
        t113 = (-(delta_28 - t112)) > 0.0
        t114 = where(t113, 0.0, 1.0)
        t115 = 1.0 / (1.0 + (t9 * t114))
        t116 = where(t102, t103, t115 * t114)
        s67 += t78 * t116
        t118 = t109 - t81
        t119 = t118 * t118
        t120 = where(t113, delta_28 * where(t111, -1.0, 1.0), t109)
        t121 = t120 * t120
        t122 = where(t102, t117 * t119, t121)
        s68 += t78 * t122
        t123 = work[131104 + i1]
        t124 = work[98328 + i1]
        t125 = where(t123 == 0.0, t124, 0.0)
        t132 = where(t123 == 1.0, t124, 0.0)
        t134 = where(t123 == 2.0, t124, 0.0)
        t136 = where(t123 == 3.0, t124, 0.0)
        t138 = (((t125 * t131) + (t132 * t133)) + (t134 * t135)) + (t136 * t137)
        t139 = where(t123 == 4.0, t124, 0.0)
        t142 = where(t123 == 5.0, t124, 0.0)
        t144 = (t138 + (t139 * t141)) + (t142 * t143)
        s69 += t144 * t116
        t150 = (((t125 * t146) + (t132 * t147)) + (t134 * t148)) + (t136 * t149)
        t154 = (t150 + (t139 * t152)) + (t142 * t153)
        s70 += t154 * t116
        t159 = (((t125 * t155) + (t132 * t156)) + (t134 * t157)) + (t136 * t158)
        t162 = (t159 + (t139 * t160)) + (t142 * t161)
        t164 = (t162 * t116) + (t78 * where(t102, t163, -(((t115 * t115) * t114) * t114)))
        s71 += t164
        t165 = 2.0 * t118
        t166 = t129 * t80
        t167 = -t108
        t168 = t167 > 0.0
        t169 = (-(delta_28 - where(t168, t167, t108))) > 0.0
        t170 = 1.0 / (1.0 + (t9 * where(t169, 0.0, 1.0)))
        t171 = where(t97, 0.0, -(t166 * t170))
        t172 = 2.0 * t120
        t173 = where(t102, t117 * (t165 * (t171 + t166)), t172 * where(t113, 0.0, t171))
        s72 += (t144 * t122) + (t78 * t173)
        t174 = t127 * t80
        t175 = where(t97, 0.0, t174 * t170)
        t176 = where(t102, t117 * (t165 * (t175 - t174)), t172 * where(t113, 0.0, t175))
        s73 += (t154 * t122) + (t78 * t176)
        t178 = where(t169, delta_28 * where(t168, -1.0, 1.0), t108) * t170
        t179 = where(t97, 0.0, -t178)
        t180 = where(t102, -((t177 * t119) - (t117 * (t165 * t179))), t172 * where(t113, 0.0, t179))
        s74 += (t162 * t122) + (t78 * t180)
        t182 = where(t113, -(t181 - (delta_28 * t112)), 0.5 * (t109 * t109))
        s75 += t78 * t182
        s76 += t78 * (t116 * t116)
        t185 = t78 * where(t102, (t183 * t119) + t182, (t184 * t121) + t182)
        s77 += t185
    t186 = alpha_18 * s67
    work[6] = t186
    t187 = alpha_18 * s68
    work[7] = t187
    work[8] = t186
    work[9] = t10
    work[10] = t17
    work[11] = t9
    t188 = alpha_18 * s69
    work[15] = t188
    t189 = alpha_18 * s70
    work[16] = t189
    t190 = alpha_18 * s71
    work[17] = t190
    work[21] = alpha_18 * s72
    work[22] = alpha_18 * s73
    work[23] = alpha_18 * s74
    work[27] = t188
    work[28] = t189
    work[29] = t190
    work[30] = t5 * t9
    work[32] = -(t6 * t11)
    work[36] = t11 * ((2.0 * t14) * S_4)
    work[37] = t11
    work[38] = -(((2.0 * t9) * t11) * t16)
    work[44] = -t11
    work[48] = (t20 * t9) * t14
    t191 = sqrt(t17 - (t11 * t15))
    work[49] = t191
    t192 = (S_4 - (t13 * t9)) - TINY
    work[50] = (t192 * t192) + (qh_12 * t11)
    work[51] = s75
    t193 = t27 * delta_28
    t194 = -t193
    work[327760] = where(FARTHEST_KINK > 0.0, 0.0, inf)
    work[327761] = where(FARTHEST_KINK > abs(t194), t194, inf)
    work[327762] = where(FARTHEST_KINK > abs(t193), t193, inf)
    n195 = split_gaussian_rule(work, 196656, settings[5], 3, 0.0)
    t202 = 0.5 * t25
    s196 = 0.0
    for i1 in range(n195):
        t197 = work[229432 + i1]
        t198 = work[196656 + i1]
        t199 = t26 * t198
        t200 = -t199
        t201 = where(t200 > 0.0, t200, t199)
        t203 = where((-(delta_28 - t201)) > 0.0, -(t181 - (delta_28 * t201)), t202 * (t198 * t198))
        s196 += t197 * t203
    work[52] = s196
    work[53] = (alpha_18 * t11) * s76
    t204 = alpha_18 * s77
    t205 = 0.5 * Vh_7
    t206 = (((t204 + (t10 * mh_3)) + (t184 * qh_12)) - (t9 * t16)) - (t205 * t17)
    t207 = (t206 + ((t205 * t11) * t16)) + (((0.5 * t11) * t16) * lam_8)
    work[54] = t207
    t208 = abs(t186)
    work[55] = t208
    work[56] = abs(t187)
    work[57] = t208
    t209 = abs(lam_8)
    t210 = t11 * (Vh_7 + t209)
    t211 = t210 * t6
    work[58] = t211
    t212 = t210 * abs(t9)
    t213 = t212 + t212
    t214 = t213 * t16
    work[59] = t214
    work[60] = t210
    work[61] = (t210 * t20) * t14
    work[62] = (0.5 * (1.0 / (t191 + 1e-160))) * (t214 + (t213 * t15))
    t215 = ((S_4 + (t210 * t13)) + TINY) * abs(t192)
    work[63] = (t215 + t215) + (t213 * qh_12)
    work[64] = abs(s75)
    work[65] = abs(s196)
    work[66] = (t213 * alpha_18) * abs(s76)
    t216 = ((abs(t204) + (t211 * mh_3)) + ((0.5 * t210) * qh_12)) + (t210 * t16)
    t217 = ((t216 + (t214 * t205)) + ((t213 * t205) * t16)) + (((0.5 * t213) * t16) * t209)
    work[67] = t217
