# Written by scripts/generate.py from symrep.models.bayes.energy:system(TypedLaw('Normal(h, sigma)', 'h', (('eps', 'nonnegative'), ('nu', 'positive'), ('share', 'positive'), ('sigma', 'nonnegative'), ('sigma_out', 'positive'))), TypedLaw('Mixture([Normal(0, S/sqrt(sparsity)), 0], [sparsity, 1 - sparsity])', None, (('S', 'positive'), ('sparsity', 'positive'))))
"""Derived by symrep. Do not edit."""

from symrep.numeric.runtime import TINY, begin_panels, exp, finish_terms, inf, judge_features, judge_terms, log, log1p, next_panels, pi, sigmoid, softplus, sqrt, where

SPEC = {'parameters': {'S': 'positive', 'alpha': 'positive', 'sigma': 'nonnegative', 'sparsity': 'positive'},
 'axes': ['adaptive averages'],
 'tables': [],
 'rows': 29,
 'is_adaptive': True,
 'unknowns': {'qh': 'positive', 'mse': 'positive', 'q': 'positive'},
 'explicit': [True],
 'results': ['prior_variance', 'noise_entropy', 'mse_amp', 'information', 'free_energy'],
 'order': ['qh', 'mse', 'q', 'prior_variance', 'noise_entropy', 'mse_amp', 'information',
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
    t20 = log1p(-(sparsity_4 - TINY))
    t21 = log(sparsity_4)
    t22 = (0.5 * sqrt(2.0)) * (1.0 / sqrt(pi))
    t23 = t22 * sqrt(sparsity_4)
    t24 = sqrt(t8)
    t25 = 1.0 / t24
    t26 = t23 * t25
    t27 = log(t26)
    t28 = ((t19 - t20) + t21) + t27
    t29 = 0.5 * qh_7
    t30 = 1.0 / qh_7
    t31 = t30 + (t6 * (1.0 / sparsity_4))
    t32 = t29 * t31
    t34 = t29 * sparsity_4
    t35 = t34 * t9
    t36 = t35 * t31
    t44 = 0.5 * sparsity_4
    t45 = t44 * t9
    t55 = (t19 + t21) + t27
    t58 = t23 * ((t25 * t25) * ((0.5 * (1.0 / (t24 + 1e-160))) * t6))
    t59 = (1.0 / t26) * t58
    t60 = t30 * t30
    t61 = (0.5 * t31) - (t29 * t60)
    t62 = t9 * t9
    t63 = t62 * t6
    t64 = ((t45 - (t34 * t63)) * t31) - (t35 * t60)
    t67 = t44 * t63
    t70 = (((2.0 * t20) - (2.0 * t21)) - (2.0 * t27)) - t18
    t71 = qh_7 * t31
    t72 = ((qh_7 * sparsity_4) * t9) * t31
    t75 = sparsity_4 * t9
    work[163880] = 0.0
    n11 = begin_panels(work, 32776, settings[4], 1, 0, -inf, inf, 0.0, 1.0, 0.0, False)
    while n11 > 0:
        for i2 in range(n11):
            t13 = work[32776 + i2]
            t14 = t13 * t13
            t15 = 0.5 * t14
            t16 = -(t12 + t15)
            work[393312 + i2] = t16
            t33 = t32 * t14
            t37 = t36 * t14
            t38 = (t28 + t33) - t37
            t39 = sigmoid(t38)
            work[426088 + i2] = t39
            t40 = t14 * t39
            t41 = -t38
            t42 = sigmoid(t41)
            t43 = t40 * t42
            work[458864 + i2] = t43
            t46 = t45 * t14
            t47 = (t28 + t15) - t46
            t48 = sigmoid(t47)
            work[491640 + i2] = t48
            t49 = t14 * t48
            t50 = -t47
            t51 = sigmoid(t50)
            t52 = t49 * t51
            work[524416 + i2] = t52
            t53 = t14 * (t48 * t48)
            work[557192 + i2] = t53
            t54 = t14 * (t39 * t39)
            work[589968 + i2] = t54
            t56 = where(t38 > 0.0, (t55 - t37) + softplus(t41), (t20 - t33) + softplus(t38))
            work[622744 + i2] = t56
            t57 = where(t47 > 0.0, (t55 - t46) + softplus(t50), (t20 - t15) + softplus(t47))
            work[655520 + i2] = t57
            t65 = (t59 - (t61 * t14)) + (t64 * t14)
            t66 = (t42 * t39) * t65
            work[688296 + i2] = -t66
            work[721072 + i2] = -(((t14 * t66) * t42) - (t40 * ((t39 * t42) * t65)))
            t68 = t59 - (t67 * t14)
            t69 = (t51 * t48) * t68
            work[753848 + i2] = -t69
            work[786624 + i2] = -(((t14 * t69) * t51) - (t49 * ((t48 * t51) * t68)))
            work[819400 + i2] = -(t14 * ((2.0 * t48) * t69))
            work[852176 + i2] = -(t14 * ((2.0 * t39) * t66))
            t73 = (t70 - (t71 * t14)) + (t72 * t14)
            t74 = log(1.0 + (t73 * t73))
            work[884952 + i2] = t74
            t76 = (t70 - t14) + (t75 * t14)
            t77 = log(1.0 + (t76 * t76))
            work[917728 + i2] = t77
        judge_terms(work, 32776, 393312, 8, 14)
        judge_features(work, 32776, 884952, 2, 2)
        n11 = next_panels(work, 32776)
    finish_terms(work, 32776, 393312, 14)
    t78 = work[458863]
    t79 = work[491639]
    t80 = work[524415]
    t81 = work[557191]
    t82 = work[589967]
    t83 = work[622743]
    t84 = work[721071]
    t85 = work[753847]
    t86 = work[786623]
    t87 = work[819399]
    t88 = work[852175]
    t89 = work[884951]
    t90 = work[655519]
    t91 = work[688295]
    t92 = work[458862]
    t93 = exp(t92)
    t94 = t78 * t93
    t95 = t6 * t6
    t96 = qh_7 * qh_7
    t97 = t95 * t96
    t98 = t97 * t62
    t99 = t98 * t31
    t100 = work[491638]
    t101 = exp(t100)
    t102 = t79 * t101
    t103 = 1.0 - sparsity_4
    t104 = work[524414]
    t105 = exp(t104)
    t106 = t80 * t105
    t107 = qh_7 * t95
    t108 = t107 * t62
    t109 = work[557190]
    t110 = exp(t109)
    t111 = t81 * t110
    t112 = (t10 * t106) + (t108 * t111)
    t113 = (sparsity_4 * ((t10 * t94) + (t99 * t102))) + (t103 * t112)
    work[1] = t113
    t114 = t108 * t103
    t115 = work[589966]
    t116 = exp(t115)
    t117 = t82 * t116
    t118 = sparsity_4 * t95
    t119 = t118 * t96
    t120 = t119 * t62
    t121 = t120 * t31
    t122 = work[622742]
    t123 = exp(t122)
    t124 = t83 * t123
    t125 = (t114 * t117) + (t121 * t124)
    work[2] = t125
    alpha_126 = settings[1]
    sigma_127 = settings[2]
    t128 = sigma_127 * sigma_127
    t129 = 1e-60 * t6
    t130 = ((t113 + t128) + t129) + TINY
    t131 = 1.0 / t130
    work[3] = alpha_126 * t131
    work[4] = t113
    work[5] = t125
    t132 = t131 * t131
    work[7] = -(alpha_126 * t132)
    t133 = t6 * t63
    t134 = work[721070]
    t135 = t134 - t92
    t136 = t10 * ((t84 * exp(where(t135 > 600.0, 600.0, t135))) * t93)
    t137 = 2.0 * qh_7
    t138 = (2.0 * t9) * t63
    t139 = ((((t95 * t137) * t62) - (t97 * t138)) * t31) - (t98 * t60)
    t140 = work[753846]
    t141 = t140 - t100
    t142 = t99 * ((t85 * exp(where(t141 > 600.0, 600.0, t141))) * t101)
    t143 = sparsity_4 * (((t133 * t94) - t136) - ((t139 * t102) + t142))
    t144 = work[786622]
    t145 = t144 - t104
    t146 = t10 * ((t86 * exp(where(t145 > 600.0, 600.0, t145))) * t105)
    t147 = (t95 * t62) - (t107 * t138)
    t148 = work[819398]
    t149 = t148 - t109
    t150 = t108 * ((t87 * exp(where(t149 > 600.0, 600.0, t149))) * t110)
    t151 = t143 + (t103 * (((t133 * t106) - t146) - ((t147 * t111) + t150)))
    work[9] = -t151
    t152 = work[852174]
    t153 = t152 - t115
    t154 = t114 * ((t88 * exp(where(t153 > 600.0, 600.0, t153))) * t116)
    t155 = ((((t118 * t137) * t62) - (t119 * t138)) * t31) - (t120 * t60)
    t156 = work[884950]
    t157 = t156 - t122
    t158 = t121 * ((t89 * exp(where(t157 > 600.0, 600.0, t157))) * t123)
    work[12] = (((t147 * t103) * t117) + t154) + ((t155 * t124) + t158)
    work[15] = t6
    t159 = t128 > 0.0
    t160 = t22 * (1.0 / sqrt(t128 + TINY))
    t161 = log(t160)
    t162 = where(t159, 0.5 - t161, -inf)
    work[16] = t162
    work[17] = t113
    t163 = 1.0 / S_5
    t164 = t163 * t163
    t165 = (-(1e-30 - ((qh_7 + t164) * t113))) > 0.0
    t166 = 0.5 * (1.0 / pi)
    t167 = sqrt(t130)
    t168 = 1.0 / t167
    t169 = t166 * t168
    t170 = log(t169)
    t171 = 0.5 - (alpha_126 * ((0.5 - t19) - t170))
    t172 = work[655518]
    t173 = exp(t172)
    t174 = sparsity_4 * (t90 * t173)
    t175 = work[688294]
    t176 = exp(t175)
    t177 = t91 * t176
    t178 = t103 * t177
    t179 = (0.5 * t113) * qh_7
    t180 = where(t165, -((((t171 + (alpha_126 * t162)) + t174) + t178) + t179), -((0.5 + t174) + t178))
    work[18] = t180
    work[19] = -(((t171 + t174) + t178) + t179)
    t181 = ((where(t78 == 0.0, 0.0, 1.0) * t93) + (t93 * abs(t78))) * t10
    t182 = ((where(t79 == 0.0, 0.0, 1.0) * t101) + (t101 * abs(t79))) * t99
    t183 = 1.0 + sparsity_4
    t184 = ((where(t80 == 0.0, 0.0, 1.0) * t105) + (t105 * abs(t80))) * t10
    t185 = ((where(t81 == 0.0, 0.0, 1.0) * t110) + (t110 * abs(t81))) * t108
    t186 = abs(t103)
    t187 = ((t181 + t182) * sparsity_4) + ((t183 * abs(t112)) + ((t184 + t185) * t186))
    t188 = ((t187 + t128) + t129) + TINY
    work[20] = (t132 * t188) * alpha_126
    work[21] = t187
    t189 = ((where(t82 == 0.0, 0.0, 1.0) * t116) + (t116 * abs(t82))) * abs(t114)
    t190 = ((where(t83 == 0.0, 0.0, 1.0) * t123) + (t123 * abs(t83))) * t121
    work[22] = (((t183 * t108) * abs(t117)) + t189) + t190
    work[23] = t6
    t191 = where(t159, 0.5 + (abs(t161) + ((1.0 / t160) * t160)), inf)
    work[24] = t191
    t192 = t81 == t81
    t193 = t80 == t80
    t194 = t79 == t79
    t195 = t78 == t78
    t196 = inf > t92
    t197 = where(t195, t187, where(t196, -1.0, t187))
    t198 = inf > t100
    t199 = where(t194, t197, where(t198, -1.0, t197))
    t200 = inf > t104
    t201 = where(t193, t199, where(t200, -1.0, t199))
    t202 = inf > t109
    work[25] = where(t192, t201, where(t202, -1.0, t201))
    t203 = t91 == t91
    t204 = t90 == t90
    t205 = ((t168 * t168) * ((0.5 * (1.0 / (t167 + 1e-160))) * t188)) * t166
    t206 = (0.5 + (0.5 * (abs(t18) + ((1.0 / t17) * t17)))) + (abs(t170) + ((1.0 / t169) * t205))
    t207 = 0.5 + (t206 * alpha_126)
    t208 = ((where(t90 == 0.0, 0.0, 1.0) * t173) + (t173 * abs(t90))) * sparsity_4
    t209 = ((where(t91 == 0.0, 0.0, 1.0) * t176) + (t176 * abs(t91))) * t186
    t210 = (t183 * abs(t177)) + t209
    t211 = (0.5 * t187) * qh_7
    t212 = where(t165, (((t207 + (t191 * alpha_126)) + t208) + t210) + t211, (0.5 + t208) + t210)
    t213 = where(t195, t212, where(t196, -1.0, t212))
    t214 = where(t194, t213, where(t198, -1.0, t213))
    t215 = where(t193, t214, where(t200, -1.0, t214))
    t216 = where(t192, t215, where(t202, -1.0, t215))
    t217 = inf > t172
    t218 = where(t204, t216, where(t217, -1.0, t216))
    t219 = inf > t175
    work[26] = where(t203, t218, where(t219, -1.0, t218))
    t220 = ((t207 + t208) + t210) + t211
    t221 = where(t195, t220, where(t196, -1.0, t220))
    t222 = where(t194, t221, where(t198, -1.0, t221))
    t223 = where(t193, t222, where(t200, -1.0, t222))
    t224 = where(t192, t223, where(t202, -1.0, t223))
    t225 = where(t204, t224, where(t217, -1.0, t224))
    work[27] = where(t203, t225, where(t219, -1.0, t225))
