# Written by scripts/generate.py for 'glm Piecewise(((y - u)**2/2, Abs(y - u) <= delta), (delta*Abs(y - u) - delta**2/2, True)); lam*b**2/2; linear gaussian'
"""Derived by symrep. Do not edit."""

from symrep.numeric.runtime import FARTHEST_KINK, TINY, inf, inside, nan, split_gaussian_rule, sqrt, where

SPEC = {'parameters': {'S': 'positive',
                'alpha': 'positive',
                'delta': 'real',
                'lam': 'real',
                'sigma': 'nonnegative'},
 'axes': ['e'],
 'tables': [],
 'rows': 11,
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
 'easy': {'alpha': 30.0, 'S': 1.0, 'lam': 1.0, 'sigma': 1.0, 'h0': 0.0}}


def kernel(settings, work, count):
    if count == 0:
        alpha_1 = settings[1]
        t2 = (1.0 / 3.0) * alpha_1
        work[0] = t2
        work[1] = 0.2 * alpha_1
        work[2] = t2
        return
    if count == 3:
        work[32775] = 0.0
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
    t31 = -t29
    t32 = where((where(t30, t29, t31) - delta_28) > 0.0, delta_28 * where(t30, -1.0, 1.0), delta_28)
    t33 = t9 * t32
    t34 = t33 + delta_28
    t35 = t27 * t34
    t36 = FARTHEST_KINK > abs(t35)
    t37 = 1e-12 + delta_28
    t38 = -t37
    t39 = t38 > 0.0
    t40 = where((where(t39, t38, t37) - delta_28) > 0.0, delta_28 * where(t39, -1.0, 1.0), delta_28)
    t41 = t9 * t40
    t42 = t41 + delta_28
    t43 = t27 * t42
    t44 = FARTHEST_KINK > abs(t43)
    t45 = t31 > 0.0
    t46 = -delta_28
    t47 = where((where(t45, t31, t29) - delta_28) > 0.0, delta_28 * where(t45, -1.0, 1.0), t46)
    t48 = t9 * t47
    t49 = t48 - delta_28
    t50 = t27 * t49
    t51 = FARTHEST_KINK > abs(t50)
    t52 = t37 > 0.0
    t53 = where((where(t52, t37, t38) - delta_28) > 0.0, delta_28 * where(t52, -1.0, 1.0), t46)
    t54 = t9 * t53
    t55 = t54 - delta_28
    t56 = t27 * t55
    t57 = FARTHEST_KINK > abs(t56)
    t58 = t9 * t27
    t59 = where(t30, t46, 0.0)
    t60 = t58 * t59
    t61 = FARTHEST_KINK > abs(t60)
    t62 = where(t30, delta_28, 0.0)
    t63 = t58 * t62
    t64 = FARTHEST_KINK > abs(t63)
    work[163880] = where(t36, t35, inf)
    work[163881] = where(t44, t43, inf)
    work[163882] = where(t51, t50, inf)
    work[163883] = where(t57, t56, inf)
    work[163884] = where(t61, t60, inf)
    work[163885] = where(t64, t63, inf)
    n65 = split_gaussian_rule(work, 32776, settings[5], 6, 0.0)
    t78 = inf > abs(delta_28)
    t82 = inf > abs(t46)
    t84 = t9 * t59
    t89 = t9 * t62
    t98 = where((-(t84 - t89)) > 0.0, 0.0, inf)
    t99 = where((t48 - t54) > 0.0, t46, inf)
    t100 = where((-(t33 - t41)) > 0.0, delta_28, inf)
    t102 = 1.0 / t9
    t117 = t102 * t102
    t126 = t27 * t27
    t127 = 0.5 * (1.0 / (t26 + 1e-160))
    t128 = (2.0 * t23) * ((0.5 * (1.0 / (t22 + 1e-160))) * ((2.0 * t21) * t20))
    t129 = t127 * (t128 + (t24 * (2.0 * t10)))
    t130 = t126 * t129
    t131 = where(t36, t130 * t34, 0.0)
    t133 = where(t44, t130 * t42, 0.0)
    t135 = where(t51, t130 * t49, 0.0)
    t137 = where(t57, t130 * t55, 0.0)
    t140 = t9 * t130
    t141 = where(t61, t140 * t59, 0.0)
    t143 = where(t64, t140 * t62, 0.0)
    t145 = t126 * t127
    t146 = where(t36, -(t145 * t34), 0.0)
    t147 = where(t44, -(t145 * t42), 0.0)
    t148 = where(t51, -(t145 * t49), 0.0)
    t149 = where(t57, -(t145 * t55), 0.0)
    t151 = t9 * t145
    t152 = where(t61, -(t151 * t59), 0.0)
    t153 = where(t64, -(t151 * t62), 0.0)
    t155 = where(t36, t27 * t32, 0.0)
    t156 = where(t44, t27 * t40, 0.0)
    t157 = where(t51, t27 * t47, 0.0)
    t158 = where(t57, t27 * t53, 0.0)
    t160 = where(t61, t27 * t59, 0.0)
    t161 = where(t64, t27 * t62, 0.0)
    t163 = -t117
    t177 = (2.0 * t102) * t117
    t181 = 0.5 * (delta_28 * delta_28)
    t183 = 0.5 * t102
    t184 = 0.5 * t9
    s66 = s67 = s68 = s69 = s70 = s71 = s72 = s73 = s74 = s75 = s76 = 0.0
    for i1 in range(n65):
        t77 = work[65552 + i1]
        t79 = work[32776 + i1]
        t80 = t26 * t79
        t81 = where((t34 - t80) > 0.0, -inf, delta_28)
        t83 = where((t55 - t80) > 0.0, -inf, t46)
        t85 = where((t84 - t80) > 0.0, -inf, 0.0)
        t86 = where(t85 > (-inf), t85, -inf)
        t87 = where(t82, where(t83 > t86, t83, t86), t86)
        t88 = where(t78, where(t81 > t87, t81, t87), t87)
        t90 = where(0.0 > (t89 - t80), inf, 0.0)
        t91 = where(inf > t90, t90, inf)
        t92 = where(0.0 > (t49 - t80), inf, t46)
        t93 = where(t82, where(t91 > t92, t92, t91), t91)
        t94 = where(0.0 > (t42 - t80), inf, delta_28)
        t95 = where(t78, where(t93 > t94, t94, t93), t93)
        t96 = t88 == t95
        t97 = where(t96, t88, nan)
        t101 = ((t97 == t98) | (t97 == t99)) | (t97 == t100)
        t103 = inside(0.0, t88, t95)
        t104 = -t103
        t105 = t104 > 0.0
        t106 = (-(delta_28 - where(t105, t104, t103))) > 0.0
        t107 = (t9 * where(t106, delta_28 * where(t105, -1.0, 1.0), 0.0)) - t80
        t108 = -(t107 * (1.0 / (1.0 + (t9 * where(t106, 0.0, 1.0)))))
        t109 = where(t96, t88, t108)
        t110 = -t109
        t111 = t110 > 0.0
        t112 = where(t111, t110, t109)
        t113 = (-(delta_28 - t112)) > 0.0
        t114 = where(t113, 0.0, 1.0)
        t115 = 1.0 / (1.0 + (t9 * t114))
        t116 = where(t101, t102, t115 * t114)
        s66 += t77 * t116
        t118 = t109 - t80
        t119 = t118 * t118
        t120 = where(t113, delta_28 * where(t111, -1.0, 1.0), t109)
        t121 = t120 * t120
        t122 = where(t101, t117 * t119, t121)
        s67 += t77 * t122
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
        s68 += t144 * t116
        t150 = (((t125 * t146) + (t132 * t147)) + (t134 * t148)) + (t136 * t149)
        t154 = (t150 + (t139 * t152)) + (t142 * t153)
        s69 += t154 * t116
        t159 = (((t125 * t155) + (t132 * t156)) + (t134 * t157)) + (t136 * t158)
        t162 = (t159 + (t139 * t160)) + (t142 * t161)
        t164 = (t162 * t116) + (t77 * where(t101, t163, -(((t115 * t115) * t114) * t114)))
        s70 += t164
        t165 = 2.0 * t118
        t166 = t129 * t79
        t167 = -t108
        t168 = t167 > 0.0
        t169 = (-(delta_28 - where(t168, t167, t108))) > 0.0
        t170 = 1.0 / (1.0 + (t9 * where(t169, 0.0, 1.0)))
        t171 = where(t96, 0.0, -(t166 * t170))
        t172 = 2.0 * t120
        t173 = where(t101, t117 * (t165 * (t171 + t166)), t172 * where(t113, 0.0, t171))
        s71 += (t144 * t122) + (t77 * t173)
        t174 = t127 * t79
        t175 = where(t96, 0.0, t174 * t170)
        t176 = where(t101, t117 * (t165 * (t175 - t174)), t172 * where(t113, 0.0, t175))
        s72 += (t154 * t122) + (t77 * t176)
        t178 = where(t169, delta_28 * where(t168, -1.0, 1.0), t108) * t170
        t179 = where(t96, 0.0, -t178)
        t180 = where(t101, -((t177 * t119) - (t117 * (t165 * t179))), t172 * where(t113, 0.0, t179))
        s73 += (t162 * t122) + (t77 * t180)
        t182 = where(t113, -(t181 - (delta_28 * t112)), 0.5 * (t109 * t109))
        s74 += t77 * t182
        s75 += t77 * (t116 * t116)
        t185 = t77 * where(t101, (t183 * t119) + t182, (t184 * t121) + t182)
        s76 += t185
    t186 = alpha_18 * s66
    work[6] = t186
    work[7] = alpha_18 * s67
    work[8] = t186
    work[9] = t10
    work[10] = t17
    work[11] = t9
    t187 = alpha_18 * s68
    work[15] = t187
    t188 = alpha_18 * s69
    work[16] = t188
    t189 = alpha_18 * s70
    work[17] = t189
    work[21] = alpha_18 * s71
    work[22] = alpha_18 * s72
    work[23] = alpha_18 * s73
    work[27] = t187
    work[28] = t188
    work[29] = t189
    work[30] = t5 * t9
    work[32] = -(t6 * t11)
    work[36] = t11 * ((2.0 * t14) * S_4)
    work[37] = t11
    work[38] = -(((2.0 * t9) * t11) * t16)
    work[44] = -t11
    if count != 2:
        return
    work[48] = (t20 * t9) * t14
    work[49] = sqrt(t17 - (t11 * t15))
    t190 = (S_4 - (t13 * t9)) - TINY
    work[50] = (t190 * t190) + (qh_12 * t11)
    work[51] = s74
    t191 = t27 * delta_28
    t192 = -t191
    work[327760] = where(FARTHEST_KINK > 0.0, 0.0, inf)
    work[327761] = where(FARTHEST_KINK > abs(t192), t192, inf)
    work[327762] = where(FARTHEST_KINK > abs(t191), t191, inf)
    n193 = split_gaussian_rule(work, 196656, settings[5], 3, 0.0)
    t200 = 0.5 * t25
    s194 = 0.0
    for i1 in range(n193):
        t195 = work[229432 + i1]
        t196 = work[196656 + i1]
        t197 = t26 * t196
        t198 = -t197
        t199 = where(t198 > 0.0, t198, t197)
        t201 = where((-(delta_28 - t199)) > 0.0, -(t181 - (delta_28 * t199)), t200 * (t196 * t196))
        s194 += t195 * t201
    work[52] = s194
    work[53] = (alpha_18 * t11) * s75
    t202 = (((alpha_18 * s76) + (t10 * mh_3)) + (t184 * qh_12)) - (t9 * t16)
    t203 = 0.5 * Vh_7
    t204 = ((t202 - (t203 * t17)) + ((t203 * t11) * t16)) + (((0.5 * t11) * t16) * lam_8)
    work[54] = t204
