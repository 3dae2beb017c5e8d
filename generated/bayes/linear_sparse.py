# Written by scripts/generate.py from symrep.models.bayes.energy:system(TypedLaw('Normal(h, sigma)', 'h', (('eps', 'nonnegative'), ('nu', 'positive'), ('share', 'positive'), ('sigma', 'nonnegative'), ('sigma_out', 'positive'))), TypedLaw('Mixture([Normal(0, S/sqrt(sparsity)), 0], [sparsity, 1 - sparsity])', None, (('S', 'positive'), ('sparsity', 'positive'))), False, False)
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
    t56 = (t19 + t21) + t27
    t60 = t23 * ((t25 * t25) * ((0.5 * (1.0 / (t24 + 1e-160))) * t6))
    t61 = (1.0 / t26) * t60
    t62 = t30 * t30
    t63 = (0.5 * t31) - (t29 * t62)
    t64 = t9 * t9
    t65 = t64 * t6
    t66 = ((t45 - (t34 * t65)) * t31) - (t35 * t62)
    t69 = t44 * t65
    t72 = (((2.0 * t20) - (2.0 * t21)) - (2.0 * t27)) - t18
    t73 = qh_7 * t31
    t74 = ((qh_7 * sparsity_4) * t9) * t31
    t77 = sparsity_4 * t9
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
            t55 = t38 > 0.0
            t57 = where(t55, t56 - t37, t20 - t33) + softplus(where(t55, t41, t38))
            work[622744 + i2] = t57
            t58 = t47 > 0.0
            t59 = where(t58, t56 - t46, t20 - t15) + softplus(where(t58, t50, t47))
            work[655520 + i2] = t59
            t67 = (t61 - (t63 * t14)) + (t66 * t14)
            t68 = (t42 * t39) * t67
            work[688296 + i2] = -t68
            work[721072 + i2] = -(((t14 * t68) * t42) - (t40 * ((t39 * t42) * t67)))
            t70 = t61 - (t69 * t14)
            t71 = (t51 * t48) * t70
            work[753848 + i2] = -t71
            work[786624 + i2] = -(((t14 * t71) * t51) - (t49 * ((t48 * t51) * t70)))
            work[819400 + i2] = -(t14 * ((2.0 * t48) * t71))
            work[852176 + i2] = -(t14 * ((2.0 * t39) * t68))
            t75 = (t72 - (t73 * t14)) + (t74 * t14)
            t76 = log(1.0 + (t75 * t75))
            work[884952 + i2] = t76
            t78 = (t72 - t14) + (t77 * t14)
            t79 = log(1.0 + (t78 * t78))
            work[917728 + i2] = t79
        judge_terms(work, 32776, 393312, 8, 14)
        judge_features(work, 32776, 884952, 2, 2)
        n11 = next_panels(work, 32776)
    finish_terms(work, 32776, 393312, 14)
    t80 = work[458863]
    t81 = work[491639]
    t82 = work[524415]
    t83 = work[557191]
    t84 = work[589967]
    t85 = work[622743]
    t86 = work[721071]
    t87 = work[753847]
    t88 = work[786623]
    t89 = work[819399]
    t90 = work[852175]
    t91 = work[884951]
    t92 = work[655519]
    t93 = work[688295]
    t94 = work[458862]
    t95 = exp(t94)
    t96 = t80 * t95
    t97 = t6 * t6
    t98 = qh_7 * qh_7
    t99 = t97 * t98
    t100 = t99 * t64
    t101 = t100 * t31
    t102 = work[491638]
    t103 = exp(t102)
    t104 = t81 * t103
    t105 = 1.0 - sparsity_4
    t106 = work[524414]
    t107 = exp(t106)
    t108 = t82 * t107
    t109 = qh_7 * t97
    t110 = t109 * t64
    t111 = work[557190]
    t112 = exp(t111)
    t113 = t83 * t112
    t114 = (t10 * t108) + (t110 * t113)
    t115 = (sparsity_4 * ((t10 * t96) + (t101 * t104))) + (t105 * t114)
    work[1] = t115
    t116 = t110 * t105
    t117 = work[589966]
    t118 = exp(t117)
    t119 = t84 * t118
    t120 = sparsity_4 * t97
    t121 = t120 * t98
    t122 = t121 * t64
    t123 = t122 * t31
    t124 = work[622742]
    t125 = exp(t124)
    t126 = t85 * t125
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
    t135 = t6 * t65
    t136 = work[721070]
    t137 = t136 - t94
    t138 = t10 * ((t86 * exp(where(t137 > 600.0, 600.0, t137))) * t95)
    t139 = 2.0 * qh_7
    t140 = (2.0 * t9) * t65
    t141 = ((((t97 * t139) * t64) - (t99 * t140)) * t31) - (t100 * t62)
    t142 = work[753846]
    t143 = t142 - t102
    t144 = t101 * ((t87 * exp(where(t143 > 600.0, 600.0, t143))) * t103)
    t145 = sparsity_4 * (((t135 * t96) - t138) - ((t141 * t104) + t144))
    t146 = work[786622]
    t147 = t146 - t106
    t148 = t10 * ((t88 * exp(where(t147 > 600.0, 600.0, t147))) * t107)
    t149 = (t97 * t64) - (t109 * t140)
    t150 = work[819398]
    t151 = t150 - t111
    t152 = t110 * ((t89 * exp(where(t151 > 600.0, 600.0, t151))) * t112)
    t153 = t145 + (t105 * (((t135 * t108) - t148) - ((t149 * t113) + t152)))
    work[9] = -t153
    t154 = work[852174]
    t155 = t154 - t117
    t156 = t116 * ((t90 * exp(where(t155 > 600.0, 600.0, t155))) * t118)
    t157 = ((((t120 * t139) * t64) - (t121 * t140)) * t31) - (t122 * t62)
    t158 = work[884950]
    t159 = t158 - t124
    t160 = t123 * ((t91 * exp(where(t159 > 600.0, 600.0, t159))) * t125)
    work[12] = (((t149 * t105) * t119) + t156) + ((t157 * t126) + t160)
    work[15] = t6
    t161 = t130 > 0.0
    t162 = t22 * (1.0 / sqrt(t130 + TINY))
    t163 = log(t162)
    t164 = where(t161, 0.5 - t163, -inf)
    work[16] = t164
    work[17] = t115
    t165 = 1.0 / S_5
    t166 = t165 * t165
    t167 = (-(1e-42 - ((qh_7 + t166) * t115))) > 0.0
    t168 = 0.5 * (1.0 / pi)
    t169 = sqrt(t132)
    t170 = 1.0 / t169
    t171 = t168 * t170
    t172 = log(t171)
    t173 = 0.5 - (alpha_128 * ((0.5 - t19) - t172))
    t174 = work[655518]
    t175 = exp(t174)
    t176 = sparsity_4 * (t92 * t175)
    t177 = work[688294]
    t178 = exp(t177)
    t179 = t93 * t178
    t180 = t105 * t179
    t181 = t29 * (t115 + t131)
    t182 = (((t173 + (alpha_128 * t164)) + t176) + t180) + t181
    t183 = -t182
    t184 = where(t167, where(t183 > 0.0, t183, t182), -((0.5 + t176) + t180))
    work[18] = t184
    work[19] = -(((t173 + t176) + t180) + t181)
    t185 = ((where(t80 == 0.0, 0.0, 1.0) * t95) + (t95 * abs(t80))) * t10
    t186 = ((where(t81 == 0.0, 0.0, 1.0) * t103) + (t103 * abs(t81))) * t101
    t187 = 1.0 + sparsity_4
    t188 = ((where(t82 == 0.0, 0.0, 1.0) * t107) + (t107 * abs(t82))) * t10
    t189 = ((where(t83 == 0.0, 0.0, 1.0) * t112) + (t112 * abs(t83))) * t110
    t190 = abs(t105)
    t191 = ((t185 + t186) * sparsity_4) + ((t187 * abs(t114)) + ((t188 + t189) * t190))
    t192 = ((t191 + t130) + t131) + TINY
    work[20] = (t134 * t192) * alpha_128
    work[21] = t191
    t193 = ((where(t84 == 0.0, 0.0, 1.0) * t118) + (t118 * abs(t84))) * abs(t116)
    t194 = ((where(t85 == 0.0, 0.0, 1.0) * t125) + (t125 * abs(t85))) * t123
    work[22] = (((t187 * t110) * abs(t119)) + t193) + t194
    work[23] = t6
    t195 = where(t161, 0.5 + (abs(t163) + ((1.0 / t162) * t162)), inf)
    work[24] = t195
    t196 = t83 == t83
    t197 = t82 == t82
    t198 = t81 == t81
    t199 = t80 == t80
    t200 = inf > t94
    t201 = where(t199, t191, where(t200, -1.0, t191))
    t202 = inf > t102
    t203 = where(t198, t201, where(t202, -1.0, t201))
    t204 = inf > t106
    t205 = where(t197, t203, where(t204, -1.0, t203))
    t206 = inf > t111
    work[25] = where(t196, t205, where(t206, -1.0, t205))
    t207 = t93 == t93
    t208 = t92 == t92
    t209 = ((t170 * t170) * ((0.5 * (1.0 / (t169 + 1e-160))) * t192)) * t168
    t210 = (0.5 + (0.5 * (abs(t18) + ((1.0 / t17) * t17)))) + (abs(t172) + ((1.0 / t171) * t209))
    t211 = 0.5 + (t210 * alpha_128)
    t212 = ((where(t92 == 0.0, 0.0, 1.0) * t175) + (t175 * abs(t92))) * sparsity_4
    t213 = ((where(t93 == 0.0, 0.0, 1.0) * t178) + (t178 * abs(t93))) * t190
    t214 = (t187 * abs(t179)) + t213
    t215 = (t191 + t131) * t29
    t216 = where(t167, (((t211 + (t195 * alpha_128)) + t212) + t214) + t215, (0.5 + t212) + t214)
    t217 = where(t199, t216, where(t200, -1.0, t216))
    t218 = where(t198, t217, where(t202, -1.0, t217))
    t219 = where(t197, t218, where(t204, -1.0, t218))
    t220 = where(t196, t219, where(t206, -1.0, t219))
    t221 = inf > t174
    t222 = where(t208, t220, where(t221, -1.0, t220))
    t223 = inf > t177
    work[26] = where(t207, t222, where(t223, -1.0, t222))
    t224 = ((t211 + t212) + t214) + t215
    t225 = where(t199, t224, where(t200, -1.0, t224))
    t226 = where(t198, t225, where(t202, -1.0, t225))
    t227 = where(t197, t226, where(t204, -1.0, t226))
    t228 = where(t196, t227, where(t206, -1.0, t227))
    t229 = where(t208, t228, where(t221, -1.0, t228))
    work[27] = where(t207, t229, where(t223, -1.0, t229))
