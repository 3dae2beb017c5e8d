# Written by scripts/generate.py from symrep.models.ising.finite.formulas:bulk(False)
"""Derived by symrep. Do not edit."""

from symrep.numeric.runtime import FARTHEST_KINK, MAX_STEPS, TINY, advance_root, begin_root, confined, cos, erfc, erfc_decay, exp, found_root, inf, inside, interval_rule, log1p, log_erfc, nan, pi, sigmoid, sin, split_gaussian_rule, sqrt, tanh, where

SPEC = {'parameters': {'Delta': 'positive',
                'K0': 'positive',
                'M': 'positive',
                'N': 'positive',
                'curvature': 'positive',
                'd': 'positive',
                'lam': 'positive'},
 'axes': ['theta', 'z'],
 'tables': [],
 'rows': 15,
 'is_adaptive': False,
 'unknowns': {'E': 'positive',
              'F': 'positive',
              'K': 'positive',
              'H': 'positive',
              'eta': 'positive',
              'R': 'positive',
              'chi': 'positive',
              'Q': 'positive'},
 'explicit': [True, True, True, True],
 'results': ['fpr', 'log_fpr', 'free_energy'],
 'order': ['chi', 'Q', 'E', 'F', 'R', 'eta', 'K', 'H', 'fpr', 'log_fpr', 'free_energy'],
 'is_trusted': True,
 'easy': {}}


def kernel(settings, work, count):
    if count == 0:
        M_1 = settings[2]
        curvature_2 = settings[4]
        N_3 = settings[3]
        t4 = 1.0 / N_3
        t5 = (M_1 * curvature_2) * t4
        work[0] = t5
        Delta_6 = settings[0]
        t7 = 1.0 / Delta_6
        t8 = 1.0 / M_1
        t9 = t8 * t8
        t10 = N_3 * N_3
        lam_11 = settings[6]
        t12 = 1.0 / lam_11
        t13 = t12 * t12
        t14 = log1p((3.0 * N_3) * t8)
        t15 = (((t7 * t7) * t9) * t10) + ((((4.0 * (t9 * t9)) * t10) * (t13 * t13)) * (t14 * t14))
        t16 = 1.0 / sqrt(t15)
        work[1] = t16
        work[2] = t5
        work[3] = t16
        return
    if count == 2:
        work[32775] = 0.0
        work[32774] = 0.0
        return
    M_17 = settings[2]
    lam_18 = settings[6]
    t19 = M_17 * lam_18
    H_20 = work[3]
    t21 = sqrt(H_20)
    t22 = 1.0 / t21
    N_23 = settings[3]
    t24 = 1.0 / sqrt(N_23)
    t25 = (t19 * t22) * t24
    t26 = -t25
    t27 = FARTHEST_KINK > abs(t26)
    t28 = FARTHEST_KINK > abs(t25)
    work[163880] = where(t27, t26, inf)
    work[163881] = where(t28, t25, inf)
    n29 = split_gaussian_rule(work, 32776, settings[8], 2, 0.0)
    t39 = t19 * t24
    t47 = where((((2.0 * M_17) * lam_18) * t24) > 0.0, 0.0, inf)
    K_49 = work[2]
    t50 = 1.0 / K_49
    t56 = -(t50 * t50)
    t59 = 0.5 * (1.0 / (t21 + 1e-160))
    t60 = (t19 * ((t22 * t22) * t59)) * t24
    t61 = where(t27, t60, 0.0)
    t62 = where(t28, -t60, 0.0)
    s30 = s31 = s32 = s33 = s34 = s35 = s36 = s37 = 0.0
    for i1 in range(n29):
        t38 = work[65552 + i1]
        t40 = work[32776 + i1]
        t41 = t21 * t40
        t42 = where((-(t39 + t41)) > 0.0, -inf, 0.0)
        t43 = where(t42 > (-inf), t42, -inf)
        t44 = where(0.0 > (t39 - t41), inf, 0.0)
        t45 = where(inf > t44, t44, inf)
        t46 = t43 == t45
        t48 = where(t46, t43, nan) == t47
        t51 = where(t48, 0.0, t50)
        s30 += t38 * t51
        t52 = t41 - (t39 * where(inside(0.0, t43, t45) > 0.0, 1.0, -1.0))
        t53 = confined(t52 * t50, t43, t45)
        t54 = where(t46, t43, t53)
        t55 = t54 * t54
        s31 += t38 * t55
        s32 += t38 * where(t48, 0.0, t56)
        t57 = work[131104 + i1]
        t58 = work[98328 + i1]
        t63 = (where(t57 == 0.0, t58, 0.0) * t61) + (where(t57 == 1.0, t58, 0.0) * t62)
        s33 += t63 * t51
        t64 = 2.0 * t54
        s34 += t38 * (t64 * where(t46, 0.0, -(t53 * t50)))
        t65 = (t63 * t55) + (t38 * (t64 * where(t46, 0.0, (t59 * t40) * t50)))
        s35 += t65
        s36 += t38 * (t40 * t54)
        s37 += t38 * where(t54 > 0.0, t54, -t54)
    work[4] = s30
    work[5] = s31
    E_66 = work[0]
    begin_root(work, 196656, 0.0, 0.0, (1.0 / E_66) * (1.0 / s30))
    n68 = interval_rule(work, 327760, settings[7], 0, 0.0, pi)
    d_72 = settings[5]
    t73 = 4.0 - (4.0 * d_72)
    t74 = 2.0 - d_72
    t75 = t74 * t74
    t81 = E_66 * s30
    K_82 = settings[1]
    t83 = 2.0 * K_82
    t84 = (4.0 * sigmoid(-t83)) * sigmoid(t83)
    t85 = tanh(K_82)
    t86 = 1.0 - d_72
    t87 = 1.0 - ((t85 * t85) * t86)
    t88 = (2.0 * sqrt(-t86)) * t85
    s92 = 0.0
    for i1 in range(n68):
        t93 = work[327760 + i1]
        t94 = 1.0 / sin(t93)
        t95 = 1.0 / (t73 - (t75 * (t94 * t94)))
        t96 = (-t95) > 0.0
        t97 = work[360536 + i1] * t95
        s92 += where(t96, -t97, 0.0)
    t98 = 1.0 / s92
    for _ in range(MAX_STEPS):
        moving99 = 0
        t67 = work[196656]
        s69 = s70 = s71 = 0.0
        for i2 in range(n68):
            t76 = work[327760 + i2]
            t77 = 1.0 / sin(t76)
            t78 = 1.0 / (t73 - (t75 * (t77 * t77)))
            t79 = (-t78) > 0.0
            t80 = work[360536 + i2] * t78
            t89 = t84 * (1.0 / (t87 - (t88 * cos(t76))))
            t90 = t67 - t89
            t91 = 1.0 / (1.0 - (t81 * t90))
            s69 += where(t79, t80 * (t91 * t90), 0.0)
            s70 += where(t79, -(t80 * t91), 0.0)
            s71 += where(t79, t80 * ((t91 * t91) * t90), 0.0)
        moving99 += advance_root(work, 196656, s69 * t98, -((s70 * t98) - (t81 * (s71 * t98))), False)
        if moving99 == 0:
            break
    t100 = found_root(work, 196656)
    t101 = s30 * t100
    work[6] = t101
    F_102 = work[1]
    t103 = s30 * s30
    t104 = F_102 * t103
    s105 = s106 = s107 = s108 = s109 = s110 = s111 = 0.0
    for i1 in range(n68):
        t112 = work[327760 + i1]
        t113 = 1.0 / sin(t112)
        t114 = 1.0 / (t73 - (t75 * (t113 * t113)))
        t115 = (-t114) > 0.0
        t116 = work[360536 + i1] * t114
        t117 = t84 * (1.0 / (t87 - (t88 * cos(t112))))
        t118 = t100 - t117
        t119 = 1.0 / (1.0 - (t81 * t118))
        s105 += where(t115, -(t116 * t119), 0.0)
        t120 = t119 * t119
        s106 += where(t115, t116 * (t120 * t118), 0.0)
        t121 = t118 * t118
        s107 += where(t115, -(t116 * (t120 * t121)), 0.0)
        t122 = s30 * t118
        s108 += where(t115, t116 * ((t120 * t122) * t118), 0.0)
        s109 += where(t115, t116 * (((t120 * t81) * t118) + t119), 0.0)
        t123 = E_66 * t118
        s110 += where(t115, t116 * ((t120 * t123) * t118), 0.0)
        s111 += where(t115, t116 * (t119 * t118), 0.0)
    t124 = s105 * t98
    t125 = s106 * t98
    t126 = t81 * t125
    t127 = 1.0 / (t124 - t126)
    t128 = t104 * t127
    t129 = s107 * t98
    t130 = E_66 * s31
    t131 = t130 * s30
    t132 = t131 * t127
    t133 = ((s31 * t100) + (t128 * t129)) - (t132 * t129)
    work[7] = t133
    curvature_134 = settings[4]
    t135 = 1.0 / N_23
    t136 = (M_17 * curvature_134) * t135
    work[8] = t136
    Delta_137 = settings[0]
    t138 = (Delta_137 * M_17) * t135
    work[9] = t138
    work[10] = E_66 * t100
    t139 = E_66 * E_66
    t140 = s31 * t139
    t141 = t140 * t127
    t142 = E_66 * F_102
    t143 = t142 * s30
    t144 = t143 * t127
    work[11] = ((F_102 * t100) + (t141 * t129)) - (t144 * t129)
    work[12] = s30
    work[13] = s31
    work[14] = t101
    work[15] = t133
    t145 = s109 * t98
    t146 = 1.0 / t145
    t147 = (s108 * t98) * t146
    work[32] = t100 - (E_66 * t147)
    t148 = (s110 * t98) * t146
    work[36] = -(E_66 * t148)
    t149 = t127 * t127
    t166 = t81 * t147
    t174 = t81 * t148
    s150 = s151 = s152 = s153 = s154 = s155 = 0.0
    for i1 in range(n68):
        t156 = work[327760 + i1]
        t157 = 1.0 / sin(t156)
        t158 = 1.0 / (t73 - (t75 * (t157 * t157)))
        t159 = (-t158) > 0.0
        t160 = work[360536 + i1] * t158
        t161 = t84 * (1.0 / (t87 - (t88 * cos(t156))))
        t162 = t100 - t161
        t163 = 1.0 / (1.0 - (t81 * t162))
        t164 = t163 * t163
        t165 = s30 * t162
        t167 = t164 * (t165 - t166)
        s150 += where(t159, -(t160 * t167), 0.0)
        t168 = 2.0 * t163
        t169 = t168 * t167
        s151 += where(t159, t160 * ((t169 * t162) - (t164 * t147)), 0.0)
        t170 = t162 * t162
        t171 = 2.0 * t162
        t172 = where(t159, -(t160 * ((t169 * t170) - (t164 * (t171 * t147)))), 0.0)
        s152 += t172
        t173 = E_66 * t162
        t175 = t164 * (t173 - t174)
        s153 += where(t159, -(t160 * t175), 0.0)
        t176 = t168 * t175
        s154 += where(t159, t160 * ((t176 * t162) - (t164 * t148)), 0.0)
        t177 = where(t159, -(t160 * ((t176 * t170) - (t164 * (t171 * t148)))), 0.0)
        s155 += t177
    t178 = t149 * ((s150 * t98) - ((s30 * t125) + (t81 * (s151 * t98))))
    t179 = s152 * t98
    t180 = ((((s31 * (2.0 * E_66)) * t127) - (t140 * t178)) * t129) + (t141 * t179)
    t181 = F_102 * s30
    t182 = ((F_102 * t147) - t180) + ((((t181 * t127) - (t143 * t178)) * t129) + (t144 * t179))
    work[40] = -t182
    t183 = t100 - ((t81 * t127) * t129)
    work[41] = t183
    t184 = t149 * ((s153 * t98) - ((E_66 * t125) + (t81 * (s154 * t98))))
    t185 = s155 * t98
    t186 = ((F_102 * t148) + (((t140 * t184) * t129) - (t141 * t185))) + ((((t142 * t127) - (t143 * t184)) * t129) + (t144 * t185))
    work[44] = -t186
    work[45] = (t139 * t127) * t129
    work[50] = s32
    work[51] = s33
    work[58] = s34
    work[59] = s35
    work[64] = -(s30 * t147)
    work[68] = t100 - (s30 * t148)
    t187 = ((((s31 * s30) * t127) - (t131 * t178)) * t129) + (t132 * t179)
    t188 = ((s31 * t147) + (((t104 * t178) * t129) - (t128 * t179))) + t187
    work[72] = -t188
    work[73] = (t103 * t127) * t129
    t189 = ((((F_102 * (2.0 * s30)) * t127) - (t104 * t184)) * t129) + (t128 * t185)
    t190 = ((s31 * t148) - t189) + ((((t130 * t127) - (t131 * t184)) * t129) + (t132 * t185))
    work[76] = -t190
    work[77] = t183
    t191 = 0.5 * M_17
    t192 = (((t191 * lam_18) * sqrt(2.0)) * t22) * t24
    t193 = erfc(t192)
    work[80] = t193
    t194 = log_erfc(t192)
    work[81] = t194
    t195 = 0.5 * F_102
    t196 = (0.5 * H_20) * s30
    t197 = 0.5 * K_49
    t198 = t197 * s31
    t199 = t21 * s36
    t200 = 0.5 * E_66
    t201 = t197 * s31
    t202 = (((((t195 * t101) + t196) + t198) - t199) - (t200 * t133)) - t201
    t203 = 0.5 * (t130 - t181)
    t204 = t191 * t135
    t205 = (t202 + (t203 * t100)) - (t204 * ((Delta_137 * t101) - (t133 * curvature_134)))
    t206 = t39 * s37
    work[82] = t205 + t206
    work[83] = t136
    work[84] = t138
    t207 = (abs(s111 * t98) + TINY) * (1.0 / (abs(t145) + (TINY * TINY)))
    work[85] = t207 * E_66
    t208 = t149 * (abs(t124) + abs(t126))
    t209 = abs(t129)
    t210 = ((t207 * F_102) + ((t208 * t140) * t209)) + ((t208 * t143) * t209)
    work[86] = t210
    work[87] = abs(s30)
    work[88] = abs(s31)
    t211 = t207 * s30
    work[89] = t211
    t212 = ((t207 * s31) + ((t208 * t104) * t209)) + ((t208 * t131) * t209)
    work[90] = t212
    t213 = t193 + (((2.0 * (1.0 / sqrt(pi))) * exp(-(t192 * t192))) * t192)
    work[91] = t213
    work[92] = abs(t194) + (abs(2.0 * erfc_decay(t192)) * t192)
    t214 = ((((t211 * t195) + t196) + abs(t198)) + abs(t199)) + (t212 * t200)
    t215 = (t214 + t201) + (((0.5 * (t130 + t181)) * abs(t100)) + (t207 * abs(t203)))
    t216 = t215 + (((t211 * Delta_137) + (t212 * curvature_134)) * t204)
    work[93] = t216 + abs(t206)
