# Written by scripts/generate.py from symrep.models.bayes.energy:system(TypedLaw('Normal(h, sigma)', 'h', (('eps', 'nonnegative'), ('nu', 'positive'), ('share', 'positive'), ('sigma', 'nonnegative'), ('sigma_out', 'positive'))), TypedLaw('Mixture([Normal(0, S/sqrt(sparsity)), 0], [sparsity, 1 - sparsity])', None, (('S', 'positive'), ('sparsity', 'positive'))), False, False)
"""Derived by symrep. Do not edit."""

from symrep.numeric.runtime import TINY, begin_panels, exp, finish_terms, inf, judge_features, judge_terms, log, next_panels, pi, sigmoid, softplus, sqrt, where

SPEC = {'parameters': {'S': 'positive', 'alpha': 'positive', 'sigma': 'nonnegative', 'sparsity': 'positive'},
 'axes': ['adaptive averages'],
 'tables': [],
 'rows': 29,
 'is_adaptive': True,
 'unknowns': {'qh': 'positive', 'mse': 'positive', 'q': 'positive'},
 'explicit': [True],
 'results': ['prior_variance', 'is_noiseless', 'mse_amp', 'information', 'free_energy'],
 'order': ['qh', 'mse', 'q', 'prior_variance', 'is_noiseless', 'mse_amp', 'information',
           'free_energy'],
 'is_trusted': True,
 'easy': {}}


def kernel(settings, work, count):
    work[32773] = 0.0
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
    sparsity_4 = settings[3]
    S_5 = settings[0]
    t6 = S_5 * S_5
    qh_7 = work[0]
    t8 = sparsity_4 + (qh_7 * t6)
    t9 = 1.0 / t8
    t10 = t6 * t9
    t12 = (0.5 * log(2.0)) + (0.5 * log(pi))
    t17 = 2.0 * pi
    t18 = log(t17)
    t19 = 0.5 * t18
    t20 = 1.0 - sparsity_4
    t21 = log(t20 + TINY)
    t22 = log(sparsity_4)
    t23 = (0.5 * sqrt(2.0)) * (1.0 / sqrt(pi))
    t24 = t23 * sqrt(sparsity_4)
    t25 = sqrt(t8)
    t26 = 1.0 / t25
    t27 = t24 * t26
    t28 = log(t27)
    t29 = ((t19 - t21) + t22) + t28
    t30 = 0.5 * qh_7
    t31 = 1.0 / qh_7
    t32 = t31 + (t6 * (1.0 / sparsity_4))
    t33 = t30 * t32
    t35 = t30 * sparsity_4
    t36 = t35 * t9
    t37 = t36 * t32
    t45 = 0.5 * sparsity_4
    t46 = t45 * t9
    t57 = (t19 + t22) + t28
    t61 = t24 * ((t26 * t26) * ((0.5 * (1.0 / (t25 + 1e-160))) * t6))
    t62 = (1.0 / t27) * t61
    t63 = t31 * t31
    t64 = (0.5 * t32) - (t30 * t63)
    t65 = t9 * t9
    t66 = t65 * t6
    t67 = ((t46 - (t35 * t66)) * t32) - (t36 * t63)
    t70 = t45 * t66
    t73 = (((2.0 * t21) - (2.0 * t22)) - (2.0 * t28)) - t18
    t74 = qh_7 * t32
    t75 = ((qh_7 * sparsity_4) * t9) * t32
    t78 = sparsity_4 * t9
    work[163880] = 0.0
    n11 = begin_panels(work, 32776, settings[4], 1, 0, -inf, inf, 0.0, 1.0, 0.0, False)
    while n11 > 0:
        for i2 in range(n11):
            t13 = work[32776 + i2]
            t14 = t13 * t13
            t15 = 0.5 * t14
            t16 = -(t12 + t15)
            work[393312 + i2] = t16
            t34 = t33 * t14
            t38 = t37 * t14
            t39 = (t29 + t34) - t38
            t40 = sigmoid(t39)
            work[426088 + i2] = t40
            t41 = t14 * t40
            t42 = -t39
            t43 = sigmoid(t42)
            t44 = t41 * t43
            work[458864 + i2] = t44
            t47 = t46 * t14
            t48 = (t29 + t15) - t47
            t49 = sigmoid(t48)
            work[491640 + i2] = t49
            t50 = t14 * t49
            t51 = -t48
            t52 = sigmoid(t51)
            t53 = t50 * t52
            work[524416 + i2] = t53
            t54 = t14 * (t49 * t49)
            work[557192 + i2] = t54
            t55 = t14 * (t40 * t40)
            work[589968 + i2] = t55
            t56 = t39 > 0.0
            t58 = where(t56, t57 - t38, t21 - t34) + softplus(where(t56, t42, t39))
            work[622744 + i2] = t58
            t59 = t48 > 0.0
            t60 = where(t59, t57 - t47, t21 - t15) + softplus(where(t59, t51, t48))
            work[655520 + i2] = t60
            t68 = (t62 - (t64 * t14)) + (t67 * t14)
            t69 = (t43 * t40) * t68
            work[688296 + i2] = -t69
            work[721072 + i2] = -(((t14 * t69) * t43) - (t41 * ((t40 * t43) * t68)))
            t71 = t62 - (t70 * t14)
            t72 = (t52 * t49) * t71
            work[753848 + i2] = -t72
            work[786624 + i2] = -(((t14 * t72) * t52) - (t50 * ((t49 * t52) * t71)))
            work[819400 + i2] = -(t14 * ((2.0 * t49) * t72))
            work[852176 + i2] = -(t14 * ((2.0 * t40) * t69))
            t76 = (t73 - (t74 * t14)) + (t75 * t14)
            t77 = log(1.0 + (t76 * t76))
            work[884952 + i2] = t77
            t79 = (t73 - t14) + (t78 * t14)
            t80 = log(1.0 + (t79 * t79))
            work[917728 + i2] = t80
        judge_terms(work, 32776, 393312, 8, 14)
        judge_features(work, 32776, 884952, 2, 2)
        n11 = next_panels(work, 32776)
    finish_terms(work, 32776, 393312, 14)
    t81 = work[458863]
    t82 = work[491639]
    t83 = work[524415]
    t84 = work[557191]
    t85 = work[589967]
    t86 = work[622743]
    t87 = work[721071]
    t88 = work[753847]
    t89 = work[786623]
    t90 = work[819399]
    t91 = work[852175]
    t92 = work[884951]
    t93 = work[655519]
    t94 = work[688295]
    t95 = work[458862]
    t96 = exp(t95)
    t97 = t81 * t96
    t98 = t6 * t6
    t99 = qh_7 * qh_7
    t100 = t98 * t99
    t101 = t100 * t65
    t102 = t101 * t32
    t103 = work[491638]
    t104 = exp(t103)
    t105 = t82 * t104
    t106 = work[524414]
    t107 = exp(t106)
    t108 = t83 * t107
    t109 = qh_7 * t98
    t110 = t109 * t65
    t111 = work[557190]
    t112 = exp(t111)
    t113 = t84 * t112
    t114 = (t10 * t108) + (t110 * t113)
    t115 = (sparsity_4 * ((t10 * t97) + (t102 * t105))) + (t20 * t114)
    work[1] = t115
    t116 = t110 * t20
    t117 = work[589966]
    t118 = exp(t117)
    t119 = t85 * t118
    t120 = sparsity_4 * t98
    t121 = t120 * t99
    t122 = t121 * t65
    t123 = t122 * t32
    t124 = work[622742]
    t125 = exp(t124)
    t126 = t86 * t125
    t127 = (t116 * t119) + (t123 * t126)
    work[2] = t127
    alpha_128 = settings[1]
    sigma_129 = settings[2]
    t130 = sigma_129 * sigma_129
    t131 = 1e-84 * t6
    t132 = ((t115 + t130) + t131) + TINY
    t133 = 1.0 / t132
    work[3] = alpha_128 * t133
    work[4] = t115
    work[5] = t127
    t134 = t133 * t133
    work[7] = -(alpha_128 * t134)
    t135 = t6 * t66
    t136 = work[721070]
    t137 = t136 - t95
    t138 = t10 * ((t87 * exp(where(t137 > 600.0, 600.0, t137))) * t96)
    t139 = 2.0 * qh_7
    t140 = (2.0 * t9) * t66
    t141 = ((((t98 * t139) * t65) - (t100 * t140)) * t32) - (t101 * t63)
    t142 = work[753846]
    t143 = t142 - t103
    t144 = t102 * ((t88 * exp(where(t143 > 600.0, 600.0, t143))) * t104)
    t145 = sparsity_4 * (((t135 * t97) - t138) - ((t141 * t105) + t144))
    t146 = work[786622]
    t147 = t146 - t106
    t148 = t10 * ((t89 * exp(where(t147 > 600.0, 600.0, t147))) * t107)
    t149 = (t98 * t65) - (t109 * t140)
    t150 = work[819398]
    t151 = t150 - t111
    t152 = t110 * ((t90 * exp(where(t151 > 600.0, 600.0, t151))) * t112)
    t153 = t145 + (t20 * (((t135 * t108) - t148) - ((t149 * t113) + t152)))
    work[9] = -t153
    t154 = work[852174]
    t155 = t154 - t117
    t156 = t116 * ((t91 * exp(where(t155 > 600.0, 600.0, t155))) * t118)
    t157 = ((((t120 * t139) * t65) - (t121 * t140)) * t32) - (t122 * t63)
    t158 = work[884950]
    t159 = t158 - t124
    t160 = t123 * ((t92 * exp(where(t159 > 600.0, 600.0, t159))) * t125)
    work[12] = (((t149 * t20) * t119) + t156) + ((t157 * t126) + t160)
    work[15] = t6
    t161 = t130 > 0.0
    t162 = t23 * (1.0 / sqrt(t130 + TINY))
    t163 = log(t162)
    t164 = where(t161, 0.5 - t163, -inf)
    t165 = where((-(1e+120 + t164)) > 0.0, 1.0, 0.0)
    work[16] = t165
    work[17] = t115
    t166 = 1.0 / S_5
    t167 = t166 * t166
    t168 = (-(1e-42 - ((qh_7 + t167) * t115))) > 0.0
    t169 = 0.5 * (1.0 / pi)
    t170 = sqrt(t132)
    t171 = 1.0 / t170
    t172 = t169 * t171
    t173 = log(t172)
    t174 = 0.5 - (alpha_128 * ((0.5 - t19) - t173))
    t175 = work[655518]
    t176 = exp(t175)
    t177 = sparsity_4 * (t93 * t176)
    t178 = work[688294]
    t179 = exp(t178)
    t180 = t94 * t179
    t181 = t20 * t180
    t182 = t30 * (t115 + t131)
    t183 = (((t174 + (alpha_128 * t164)) + t177) + t181) + t182
    t184 = -t183
    t185 = where(t168, where(t184 > 0.0, t184, t183), -((0.5 + t177) + t181))
    work[18] = t185
    work[19] = -(((t174 + t177) + t181) + t182)
    t186 = ((where(t81 == 0.0, 0.0, 1.0) * t96) + (t96 * abs(t81))) * t10
    t187 = ((where(t82 == 0.0, 0.0, 1.0) * t104) + (t104 * abs(t82))) * t102
    t188 = 1.0 + sparsity_4
    t189 = ((where(t83 == 0.0, 0.0, 1.0) * t107) + (t107 * abs(t83))) * t10
    t190 = ((where(t84 == 0.0, 0.0, 1.0) * t112) + (t112 * abs(t84))) * t110
    t191 = abs(t20)
    t192 = ((t186 + t187) * sparsity_4) + ((t188 * abs(t114)) + ((t189 + t190) * t191))
    t193 = ((t192 + t130) + t131) + TINY
    work[20] = (t134 * t193) * alpha_128
    work[21] = t192
    t194 = ((where(t85 == 0.0, 0.0, 1.0) * t118) + (t118 * abs(t85))) * abs(t116)
    t195 = ((where(t86 == 0.0, 0.0, 1.0) * t125) + (t125 * abs(t86))) * t123
    work[22] = (((t188 * t110) * abs(t119)) + t194) + t195
    work[23] = t6
    work[24] = abs(t165)
    t196 = t84 == t84
    t197 = t83 == t83
    t198 = t82 == t82
    t199 = t81 == t81
    t200 = inf > t95
    t201 = where(t199, t192, where(t200, -1.0, t192))
    t202 = inf > t103
    t203 = where(t198, t201, where(t202, -1.0, t201))
    t204 = inf > t106
    t205 = where(t197, t203, where(t204, -1.0, t203))
    t206 = inf > t111
    work[25] = where(t196, t205, where(t206, -1.0, t205))
    t207 = t94 == t94
    t208 = t93 == t93
    t209 = ((t171 * t171) * ((0.5 * (1.0 / (t170 + 1e-160))) * t193)) * t169
    t210 = (0.5 + (0.5 * (abs(t18) + ((1.0 / t17) * t17)))) + (abs(t173) + ((1.0 / t172) * t209))
    t211 = 0.5 + (t210 * alpha_128)
    t212 = where(t161, 0.5 + (abs(t163) + ((1.0 / t162) * t162)), inf) * alpha_128
    t213 = ((where(t93 == 0.0, 0.0, 1.0) * t176) + (t176 * abs(t93))) * sparsity_4
    t214 = ((where(t94 == 0.0, 0.0, 1.0) * t179) + (t179 * abs(t94))) * t191
    t215 = (t188 * abs(t180)) + t214
    t216 = (t192 + t131) * t30
    t217 = where(t168, (((t211 + t212) + t213) + t215) + t216, (0.5 + t213) + t215)
    t218 = where(t199, t217, where(t200, -1.0, t217))
    t219 = where(t198, t218, where(t202, -1.0, t218))
    t220 = where(t197, t219, where(t204, -1.0, t219))
    t221 = where(t196, t220, where(t206, -1.0, t220))
    t222 = inf > t175
    t223 = where(t208, t221, where(t222, -1.0, t221))
    t224 = inf > t178
    work[26] = where(t207, t223, where(t224, -1.0, t223))
    t225 = ((t211 + t213) + t215) + t216
    t226 = where(t199, t225, where(t200, -1.0, t225))
    t227 = where(t198, t226, where(t202, -1.0, t226))
    t228 = where(t197, t227, where(t204, -1.0, t227))
    t229 = where(t196, t228, where(t206, -1.0, t228))
    t230 = where(t208, t229, where(t222, -1.0, t229))
    work[27] = where(t207, t230, where(t224, -1.0, t230))
