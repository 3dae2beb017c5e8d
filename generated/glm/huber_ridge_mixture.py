# Written by scripts/generate.py from symrep.models.glm.model:GLM.system(Formula('Piecewise(((y - u)**2/2, Abs(y - u) <= delta), (delta*Abs(y - u) - delta**2/2, True))', 'u', 'y'), Formula('lam*b**2/2', 'b', None), Teacher(law=TypedLaw('Mixture([Normal(h, sigma), Normal(h, sigma_out)], [1 - eps, eps])', 'h', (('eps', 'nonnegative'), ('nu', 'positive'), ('share', 'positive'), ('sigma', 'nonnegative'), ('sigma_out', 'positive'))), has_intercept=False, is_clustered=False), Population(prior=TypedLaw('Mixture([Normal(0, S/sqrt(sparsity)), 0], [sparsity, 1 - sparsity])', None, (('S', 'positive'), ('sparsity', 'positive'))), is_correlated=False, activation=None, group=1), ())
"""Derived by symrep. Do not edit."""

from symrep.numeric.runtime import FARTHEST_KINK, TINY, confined, counting_rule, inf, inside, nan, split_gaussian_rule, sqrt, where

SPEC = {'parameters': {'S': 'positive',
                'alpha': 'positive',
                'delta': 'real',
                'eps': 'nonnegative',
                'lam': 'real',
                'sigma': 'nonnegative',
                'sigma_out': 'positive'},
 'axes': ['e'],
 'tables': [],
 'rows': 16,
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
    lam_8 = settings[4]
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
    n19 = counting_rule(work, 32776, 2.0)
    eps_33 = settings[3]
    t34 = 1.0 - eps_33
    delta_36 = settings[2]
    t37 = 1e-12 - delta_36
    t38 = t37 > 0.0
    t39 = 2.0 * delta_36
    t40 = 1e-12 - t39
    t41 = where(where(t38, t40, -1e-12) > 0.0, delta_36 * where(t38, -1.0, 1.0), delta_36)
    t42 = t9 * t41
    t43 = t42 + delta_36
    t44 = 1.0 / S_4
    t45 = t44 * t44
    t46 = t17 - (t45 * (t10 * t10))
    t47 = S_4 - (t10 * t44)
    t48 = t47 * t47
    sigma_49 = settings[5]
    sigmaout_50 = settings[6]
    t59 = 1e-12 + delta_36
    t60 = (-t59) > 0.0
    t61 = -(1e-12 + t39)
    t62 = where(where(t60, t61, 1e-12) > 0.0, delta_36 * where(t60, -1.0, 1.0), delta_36)
    t63 = t9 * t62
    t64 = t63 + delta_36
    t67 = (-t37) > 0.0
    t68 = -delta_36
    t69 = where(where(t67, -1e-12, t40) > 0.0, delta_36 * where(t67, -1.0, 1.0), t68)
    t70 = t9 * t69
    t71 = t70 - delta_36
    t74 = t59 > 0.0
    t75 = where(where(t74, 1e-12, t61) > 0.0, delta_36 * where(t74, -1.0, 1.0), t68)
    t76 = t9 * t75
    t77 = t76 - delta_36
    t80 = where(t38, t68, 0.0)
    t81 = t9 * t80
    t84 = where(t38, delta_36, 0.0)
    t85 = t9 * t84
    t101 = inf > abs(delta_36)
    t105 = inf > abs(t68)
    t119 = where((-(t81 - t85)) > 0.0, 0.0, inf)
    t120 = where((t70 - t76) > 0.0, t68, inf)
    t121 = where((-(t42 - t63)) > 0.0, delta_36, inf)
    t123 = 1.0 / t9
    t137 = t123 * t123
    t148 = t45 * (2.0 * t10)
    t149 = (2.0 * t47) * t44
    t183 = -t137
    t197 = (2.0 * t123) * t137
    t201 = 0.5 * (delta_36 * delta_36)
    t203 = 0.5 * t123
    t204 = 0.5 * t9
    t206 = where(FARTHEST_KINK > 0.0, 0.0, inf)
    s20 = s21 = s22 = s23 = s24 = s25 = s26 = s27 = s28 = s29 = s30 = s31 = 0.0
    for i1 in range(n19):
        t32 = 1.0 > work[32776 + i1]
        t35 = where(t32, t34, eps_33)
        t51 = TINY - where(t32, sigma_49, sigmaout_50)
        t52 = sqrt(t48 + (t51 * t51))
        t53 = TINY + t52
        t54 = t46 + (t53 * t53)
        t55 = sqrt(t54)
        t56 = 1.0 / t55
        t57 = t43 * t56
        t58 = FARTHEST_KINK > abs(t57)
        t65 = t64 * t56
        t66 = FARTHEST_KINK > abs(t65)
        t72 = t71 * t56
        t73 = FARTHEST_KINK > abs(t72)
        t78 = t77 * t56
        t79 = FARTHEST_KINK > abs(t78)
        t82 = t81 * t56
        t83 = FARTHEST_KINK > abs(t82)
        t86 = t85 * t56
        t87 = FARTHEST_KINK > abs(t86)
        work[327760] = where(t58, t57, inf)
        work[327761] = where(t66, t65, inf)
        work[327762] = where(t73, t72, inf)
        work[327763] = where(t79, t78, inf)
        work[327764] = where(t83, t82, inf)
        work[327765] = where(t87, t86, inf)
        n88 = split_gaussian_rule(work, 196656, settings[7], 6, 0.0)
        t146 = t56 * t56
        t147 = 0.5 * (1.0 / (t55 + 1e-160))
        t150 = t148 + ((2.0 * t53) * ((0.5 * (1.0 / (t52 + 1e-160))) * t149))
        t151 = t147 * t150
        t152 = t146 * t151
        t153 = where(t58, t43 * t152, 0.0)
        t155 = where(t66, t64 * t152, 0.0)
        t157 = where(t73, t71 * t152, 0.0)
        t159 = where(t79, t77 * t152, 0.0)
        t162 = where(t83, t81 * t152, 0.0)
        t164 = where(t87, t85 * t152, 0.0)
        t166 = t146 * t147
        t167 = where(t58, -(t43 * t166), 0.0)
        t168 = where(t66, -(t64 * t166), 0.0)
        t169 = where(t73, -(t71 * t166), 0.0)
        t170 = where(t79, -(t77 * t166), 0.0)
        t172 = where(t83, -(t81 * t166), 0.0)
        t173 = where(t87, -(t85 * t166), 0.0)
        t175 = where(t58, t41 * t56, 0.0)
        t176 = where(t66, t62 * t56, 0.0)
        t177 = where(t73, t69 * t56, 0.0)
        t178 = where(t79, t75 * t56, 0.0)
        t180 = where(t83, t80 * t56, 0.0)
        t181 = where(t87, t84 * t56, 0.0)
        s89 = s90 = s91 = s92 = s93 = s94 = s95 = s96 = s97 = s98 = s99 = 0.0
        for i2 in range(n88):
            t100 = work[229432 + i2]
            t102 = work[196656 + i2]
            t103 = t55 * t102
            t104 = where((t43 - t103) > 0.0, -inf, delta_36)
            t106 = where((t77 - t103) > 0.0, -inf, t68)
            t107 = where((t81 - t103) > 0.0, -inf, 0.0)
            t108 = where(t107 > (-inf), t107, -inf)
            t109 = where(t105, where(t106 > t108, t106, t108), t108)
            t110 = where(t101, where(t104 > t109, t104, t109), t109)
            t111 = where(0.0 > (t85 - t103), inf, 0.0)
            t112 = where(inf > t111, t111, inf)
            t113 = where(0.0 > (t71 - t103), inf, t68)
            t114 = where(t105, where(t112 > t113, t113, t112), t112)
            t115 = where(0.0 > (t64 - t103), inf, delta_36)
            t116 = where(t101, where(t114 > t115, t115, t114), t114)
            t117 = t110 == t116
            t118 = where(t117, t110, nan)
            t122 = ((t118 == t119) | (t118 == t120)) | (t118 == t121)
            t124 = inside(0.0, t110, t116)
            t125 = (-t124) > 0.0
            t126 = where(t125, -(delta_36 + t124), -(delta_36 - t124)) > 0.0
            t127 = (t9 * where(t126, delta_36 * where(t125, -1.0, 1.0), 0.0)) - t103
            t128 = confined(-(t127 * (1.0 / (1.0 + (t9 * where(t126, 0.0, 1.0))))), t110, t116)
            t129 = where(t117, t110, t128)
            t130 = -t129
            t131 = t130 > 0.0
            t132 = where(t131, t130, t129)
            t133 = (-(delta_36 - t132)) > 0.0
            t134 = where(t133, 0.0, 1.0)
            t135 = 1.0 / (1.0 + (t9 * t134))
            t136 = where(t122, t123, t135 * t134)
            s89 += t100 * t136
            t138 = t129 - t103
            t139 = t138 * t138
            t140 = where(t133, delta_36 * where(t131, -1.0, 1.0), t129)
            t141 = t140 * t140
            t142 = where(t122, t137 * t139, t141)
            s90 += t100 * t142
            t143 = work[294984 + i2]
            t144 = work[262208 + i2]
            t145 = where(t143 == 0.0, t144, 0.0)
            t154 = where(t143 == 1.0, t144, 0.0)
            t156 = where(t143 == 2.0, t144, 0.0)
            t158 = where(t143 == 3.0, t144, 0.0)
            t160 = (((t145 * t153) + (t154 * t155)) + (t156 * t157)) + (t158 * t159)
            t161 = where(t143 == 4.0, t144, 0.0)
            t163 = where(t143 == 5.0, t144, 0.0)
            t165 = (t160 + (t161 * t162)) + (t163 * t164)
            s91 += t165 * t136
            t171 = (((t145 * t167) + (t154 * t168)) + (t156 * t169)) + (t158 * t170)
            t174 = (t171 + (t161 * t172)) + (t163 * t173)
            s92 += t174 * t136
            t179 = (((t145 * t175) + (t154 * t176)) + (t156 * t177)) + (t158 * t178)
            t182 = (t179 + (t161 * t180)) + (t163 * t181)
            t184 = (t182 * t136) + (t100 * where(t122, t183, -(((t135 * t135) * t134) * t134)))
            s93 += t184
            t185 = 2.0 * t138
            t186 = t151 * t102
            t187 = -t128
            t188 = t187 > 0.0
            t189 = (-(delta_36 - where(t188, t187, t128))) > 0.0
            t190 = 1.0 / (1.0 + (t9 * where(t189, 0.0, 1.0)))
            t191 = where(t117, 0.0, -(t186 * t190))
            t192 = 2.0 * t140
            t193 = where(t122, t137 * (t185 * (t191 + t186)), t192 * where(t133, 0.0, t191))
            s94 += (t165 * t142) + (t100 * t193)
            t194 = t147 * t102
            t195 = where(t117, 0.0, t194 * t190)
            t196 = where(t122, t137 * (t185 * (t195 - t194)), t192 * where(t133, 0.0, t195))
            s95 += (t174 * t142) + (t100 * t196)
            t198 = where(t189, delta_36 * where(t188, -1.0, 1.0), t128) * t190
            t199 = where(t117, 0.0, -t198)
            t200 = where(t122, -((t197 * t139) - (t137 * (t185 * t199))), t192 * where(t133, 0.0, t199))
            s96 += (t182 * t142) + (t100 * t200)
            t202 = where(t133, -(t201 - (delta_36 * t132)), 0.5 * (t129 * t129))
            s97 += t100 * t202
            s98 += t100 * (t136 * t136)
            t205 = t100 * where(t122, (t203 * t139) + t202, (t204 * t141) + t202)
            s99 += t205
        s20 += t35 * s89
        s21 += t35 * s90
        s22 += t35 * s91
        s23 += t35 * s92
        s24 += t35 * s93
        s25 += t35 * s94
        s26 += t35 * s95
        s27 += t35 * s96
        s28 += t35 * s97
        t207 = delta_36 * t56
        t208 = -t207
        work[491640] = t206
        work[491641] = where(FARTHEST_KINK > abs(t208), t208, inf)
        work[491642] = where(FARTHEST_KINK > abs(t207), t207, inf)
        n209 = split_gaussian_rule(work, 360536, settings[7], 3, 0.0)
        t216 = 0.5 * t54
        s210 = 0.0
        for i2 in range(n209):
            t211 = work[393312 + i2]
            t212 = work[360536 + i2]
            t213 = t55 * t212
            t214 = -t213
            t215 = where(t214 > 0.0, t214, t213)
            t217 = where((-(delta_36 - t215)) > 0.0, -(t201 - (delta_36 * t215)), t216 * (t212 * t212))
            s210 += t211 * t217
        s29 += t35 * s210
        s30 += t35 * s98
        s31 += t35 * s99
    t218 = alpha_18 * s20
    work[6] = t218
    t219 = alpha_18 * s21
    work[7] = t219
    work[8] = t218
    work[9] = t10
    work[10] = t17
    work[11] = t9
    t220 = alpha_18 * s22
    work[15] = t220
    t221 = alpha_18 * s23
    work[16] = t221
    t222 = alpha_18 * s24
    work[17] = t222
    work[21] = alpha_18 * s25
    work[22] = alpha_18 * s26
    work[23] = alpha_18 * s27
    work[27] = t220
    work[28] = t221
    work[29] = t222
    work[30] = t5 * t9
    work[32] = -(t6 * t11)
    work[36] = t11 * ((2.0 * t14) * S_4)
    work[37] = t11
    work[38] = -(((2.0 * t9) * t11) * t16)
    work[44] = -t11
    work[48] = (t44 * t9) * t14
    t223 = sqrt(t17 - (t11 * t15))
    work[49] = t223
    t224 = (S_4 - (t13 * t9)) - TINY
    work[50] = (t224 * t224) + (qh_12 * t11)
    work[51] = s28
    work[52] = s29
    work[53] = (alpha_18 * t11) * s30
    t225 = alpha_18 * s31
    t226 = 0.5 * Vh_7
    t227 = (((t225 + (t10 * mh_3)) + (t204 * qh_12)) - (t9 * t16)) - (t226 * t17)
    t228 = (t227 + ((t226 * t11) * t16)) + (((0.5 * t11) * t16) * lam_8)
    work[54] = t228
    t229 = abs(t218)
    work[55] = t229
    work[56] = abs(t219)
    work[57] = t229
    t230 = abs(lam_8)
    t231 = t11 * (Vh_7 + t230)
    t232 = t231 * t6
    work[58] = t232
    t233 = t231 * abs(t9)
    t234 = t233 + t233
    t235 = t234 * t16
    work[59] = t235
    work[60] = t231
    work[61] = (t231 * t44) * t14
    work[62] = (0.5 * (1.0 / (t223 + 1e-160))) * (t235 + (t234 * t15))
    t236 = ((S_4 + (t231 * t13)) + TINY) * abs(t224)
    work[63] = (t236 + t236) + (t234 * qh_12)
    work[64] = abs(s28)
    work[65] = abs(s29)
    work[66] = (t234 * alpha_18) * abs(s30)
    t237 = ((abs(t225) + (t232 * mh_3)) + ((0.5 * t231) * qh_12)) + (t231 * t16)
    t238 = ((t237 + (t235 * t226)) + ((t234 * t226) * t16)) + (((0.5 * t234) * t16) * t230)
    work[67] = t238
