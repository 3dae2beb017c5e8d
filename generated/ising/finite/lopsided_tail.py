# Written by scripts/generate.py from symrep.models.ising.finite.formulas:lopsided_tail()
"""Derived by symrep. Do not edit."""

from symrep.numeric.runtime import MAX_STEPS, advance_root, begin_root, exp, found_root, log, log_erfc, pi, sqrt, where

SPEC = {'parameters': {},
 'axes': [],
 'tables': [],
 'rows': 12,
 'is_adaptive': False,
 'inputs': 5,
 'outputs': 3,
 'output_names': ['log_rate', 'tilt', 'hazard']}


def kernel(settings, work, count):
    t1 = log(2.0)
    t2 = 0.5 * sqrt(2.0)
    for i1 in range(count):
        t3 = work[0 + i1]
        t4 = where((0.02 - t3) > 0.0, 0.02, t3)
        t5 = where((-(200.0 - t4)) > 0.0, 200.0, t4)
        begin_root(work, 262208 + i1, 0.0, 0.0, 1001.0 * t5)
    for _ in range(MAX_STEPS):
        moving69 = 0
        for i1 in range(count):
            t7 = work[0 + i1]
            t8 = where((0.02 - t7) > 0.0, 0.02, t7)
            t9 = where((-(200.0 - t8)) > 0.0, 200.0, t8)
            t10 = work[32776 + i1]
            t11 = t10 * t10
            t12 = work[65552 + i1]
            t13 = where(((1.0 + t11) - t12) > 0.0, 1.0, t12 - t11)
            t14 = 1.0 / t13
            t15 = 0.999 * t14
            t16 = work[131104 + i1]
            t17 = where((-(100000000.0 - t16)) > 0.0, 100000000.0, t16)
            t18 = t15 * t17
            t19 = 0.5 * t10
            t20 = sqrt(4.0 + (t11 * t14))
            t21 = 1.0 / t20
            t22 = sqrt(t13)
            t23 = 1.0 / t22
            t24 = (t19 * t21) * t23
            t25 = 0.5 + t24
            t26 = work[98328 + i1]
            t27 = 0.5 * t26
            t28 = 0.5 + t27
            t29 = 0.5 - t27
            t30 = 1.0 / sqrt(t28 * t29)
            t31 = 1.0 / sqrt(t17)
            t32 = (t30 * t31) * t22
            t33 = t32 * t28
            t34 = 0.5 * t20
            t35 = t19 * t23
            t36 = t34 - t35
            t37 = t33 * t36
            t38 = 1.0 / t29
            t39 = (((t30 * t38) * t31) * t22) * t28
            t40 = t39 * t36
            t41 = t38 * t28
            t48 = 0.5 - t24
            t49 = t34 + t35
            t50 = t33 * t49
            t51 = t39 * t49
            t57 = t36 * t36
            t58 = 1.0 / t17
            t59 = (1.0 / t28) * t38
            t60 = ((((t38 * t57) * t58) * t59) * t28) * t13
            t61 = (t28 * t28) * (t38 * t38)
            t62 = (((t61 * t57) * t58) * t59) * t13
            t65 = t49 * t49
            t66 = ((((t38 * t65) * t58) * t59) * t28) * t13
            t67 = (((t61 * t65) * t58) * t59) * t13
            t6 = work[262208 + i1]
            t42 = ((t6 * t30) * t31) * t22
            t43 = t42 * t36
            t44 = -t43
            t45 = where(0.0 > t44, 0.0, t44)
            t46 = exp(-(t45 + t43))
            t47 = 1.0 / ((t41 * t46) + exp(-t45))
            t52 = t42 * t49
            t53 = where(0.0 > t52, 0.0, t52)
            t54 = exp(-(t53 - t52))
            t55 = 1.0 / ((t41 * t54) + exp(-t53))
            t56 = (t25 * (t37 - ((t40 * t47) * t46))) - (t48 * (t50 - ((t51 * t55) * t54)))
            t63 = (((2.0 * t6) * t30) * t31) * t22
            t64 = ((t60 * t47) * t46) - ((t62 * (t47 * t47)) * exp(-((2.0 * t45) + (t63 * t36))))
            t68 = ((t66 * t55) * t54) - ((t67 * (t55 * t55)) * exp(-((2.0 * t53) - (t63 * t49))))
            moving69 += advance_root(work, 262208 + i1, -((t9 - (0.001 * t6)) - (t18 * t56)), 0.001 + (t18 * ((t25 * t64) + (t48 * t68))), False)
        if moving69 == 0:
            break
    t159 = 0.01 * sqrt(5.0)
    t176 = (20.0 * sqrt(10.0)) * (1.0 / sqrt(pi))
    for i1 in range(count):
        t70 = found_root(work, 262208 + i1)
        t71 = t70 * t70
        t72 = work[0 + i1]
        t73 = where((0.02 - t72) > 0.0, 0.02, t72)
        t74 = where((-(200.0 - t73)) > 0.0, 200.0, t73)
        t75 = work[32776 + i1]
        t76 = t75 * t75
        t77 = work[65552 + i1]
        t78 = where(((1.0 + t76) - t77) > 0.0, 1.0, t77 - t76)
        t79 = 1.0 / t78
        t80 = 0.5 * t75
        t81 = sqrt(4.0 + (t76 * t79))
        t82 = 1.0 / t81
        t83 = sqrt(t78)
        t84 = 1.0 / t83
        t85 = (t80 * t82) * t84
        t86 = 0.5 + t85
        t87 = work[98328 + i1]
        t88 = 0.5 * t87
        t89 = 0.5 + t88
        t90 = 0.5 - t88
        t91 = 1.0 / sqrt(t89 * t90)
        t92 = work[131104 + i1]
        t93 = where((-(100000000.0 - t92)) > 0.0, 100000000.0, t92)
        t94 = 1.0 / sqrt(t93)
        t95 = (t91 * t94) * t83
        t96 = t95 * t89
        t97 = 0.5 * t81
        t98 = t80 * t84
        t99 = t97 - t98
        t100 = t96 * t99
        t101 = (t95 * t99) * t70
        t102 = -t101
        t103 = where(0.0 > t102, 0.0, t102)
        t104 = log(t90)
        t105 = 1.0 / t90
        t106 = t105 * t89
        t107 = (((t100 * t70) + t103) + t104) + log((t106 * exp(-(t101 + t103))) + exp(-t103))
        t108 = 0.5 - t85
        t109 = t97 + t98
        t110 = t96 * t109
        t111 = (t95 * t109) * t70
        t112 = where(0.0 > t111, 0.0, t111)
        t113 = (((t110 * t70) - t112) - t104) - log((t106 * exp(t111 - t112)) + exp(-t112))
        t114 = (t86 * t107) - (t108 * t113)
        t115 = ((0.001 * t71) - ((2.0 * t70) * t74)) + (((1.998 * t79) * t114) * t93)
        t116 = sqrt(-t115)
        t117 = 1.0 / t116
        t118 = 1.0 + t87
        t119 = 1.0 - t87
        t120 = ((1.0 / sqrt(t118 * t119)) * t94) * t83
        t121 = t75 * t84
        t122 = t81 + t121
        t123 = (t120 * t122) * t70
        t124 = where(0.0 > t123, 0.0, t123)
        t125 = t123 - t124
        t126 = -t124
        t127 = where(t125 > t126, t125, t126)
        t128 = t124 + t127
        t129 = t125 - t127
        t130 = where(0.0 > t129, 0.0, t129)
        t131 = -t128
        t132 = where(t129 > t131, t129, t131)
        t133 = ((t125 - t130) - t127) - t132
        t134 = -t130
        t135 = where(t133 > t134, t133, t134)
        t136 = -(((t128 - t123) - t130) - t135)
        t137 = t81 - t121
        t138 = (t120 * t137) * t70
        t139 = -t138
        t140 = where(0.0 > t139, 0.0, t139)
        t141 = t138 + t140
        t142 = -t141
        t143 = -t140
        t144 = where(t142 > t143, t142, t143)
        t145 = t140 + t144
        t146 = t141 + t144
        t147 = -t146
        t148 = where(0.0 > t147, 0.0, t147)
        t149 = -t145
        t150 = where(t147 > t149, t147, t149)
        t151 = ((t141 + t148) + t144) + t150
        t152 = -t151
        t153 = -t148
        t154 = where(t152 > t153, t152, t153)
        t155 = -(((t145 + t138) - t148) - t154)
        t156 = where(t136 > t155, t136, t155)
        t157 = where(0.0 > t156, 0.0, t156)
        t158 = 0.5 * t157
        t160 = 1.0 / t119
        t161 = t160 * t118
        t162 = (t75 * t82) * t84
        t163 = ((t137 * t137) * (1.0 / ((t161 * exp(t147)) + exp(t149)))) * (1.0 + t162)
        t164 = t160 * (1.0 / ((t161 * exp(-(t146 + t150))) + exp(-(t145 + t150))))
        t165 = t148 + t154
        t166 = t163 * (((t164 * t118) * exp(-(t151 + t154))) - exp(-t165))
        t167 = ((t122 * t122) * (1.0 / ((t161 * exp(t129)) + exp(t131)))) * (1.0 - t162)
        t168 = t160 * (1.0 / ((t161 * exp(t129 - t132)) + exp(-(t128 + t132))))
        t169 = t130 + t135
        t170 = (t167 * (((t168 * t118) * exp(t133 - t135)) - exp(-t169))) * exp((((t169 + t123) - t124) - t127) - t156)
        t171 = (t166 * exp((((t165 - t138) - t140) - t144) - t156)) + t170
        t172 = (2.0 * exp(-t157)) - (((999.0 * (t160 * t160)) * t171) * exp(t156 - t157))
        t173 = sqrt(t172)
        t174 = t2 * (t116 + (t117 * (t158 + log(((t159 * t173) * t117) * t70))))
        t175 = log_erfc(t174)
        work[163880 + i1] = -(t1 - t175)
        work[196656 + i1] = t70
        t177 = 0.999 * t79
        t178 = ((t158 - (0.0005 * t71)) + (t70 * t74)) - ((t177 * t114) * t93)
        work[229432 + i1] = (t176 * (1.0 / t173)) * exp(-(t178 + t175))
