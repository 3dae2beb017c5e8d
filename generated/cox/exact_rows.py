# Written by scripts/generate.py from symrep.models.cox.integrands:row_kernel()
"""Derived by symrep. Do not edit."""

from symrep.numeric.runtime import exp, log, sigmoid, where, wright_omega

SPEC = {'parameters': {'zeta': 'positive'},
 'axes': [],
 'tables': [],
 'rows': 37,
 'is_adaptive': False,
 'inputs': 13,
 'outputs': 24,
 'output_names': ['m', 'm by w', 'm by v', 'm by u2', 'm by L', 'g', 'g by w', 'g by v', 'g by u2',
                  'g by L', 'f', 'f by w', 'f by v', 'f by u2', 'f by L', 'force', 'force by w',
                  'force by v', 'force by u2', 'force by L', 'tension', 'stiffness', 'energy',
                  'events']}


def kernel(settings, work, count):
    t1 = 1.0 / settings[0]
    t63 = 2.0 * t1
    for i1 in range(count):
        t2 = work[131104 + i1]
        t3 = t1 * t2
        t4 = 1.0 / work[393312 + i1]
        t5 = t3 * t4
        t6 = work[0 + i1]
        t7 = work[327760 + i1]
        t8 = t6 * t7
        t9 = work[65552 + i1]
        t10 = work[32776 + i1]
        t11 = work[294984 + i1]
        t12 = t9 * t11
        t13 = log(t11)
        t14 = wright_omega((t10 + t12) + t13)
        t15 = where((-(1.0 - t14)) > 0.0, log(t14) - t13, (t10 - t14) + t12)
        t16 = exp(t15)
        t17 = t9 - t16
        t18 = work[262208 + i1]
        t19 = sigmoid(-(t15 + t13))
        t20 = work[163880 + i1]
        t21 = t1 * t20
        t22 = work[360536 + i1]
        t23 = (t21 * t22) * t4
        work[426088 + i1] = (t5 * ((t8 * t17) + ((t18 * t19) * t16))) + (t23 * t17)
        t24 = t21 * t4
        t25 = t19 * t19
        t26 = t25 * t19
        t27 = exp(2.0 * t15)
        t28 = (((t22 * t18) * t25) * t16) - ((((t22 * t11) * t18) * t26) * t27)
        t29 = t6 * t6
        t30 = t7 * t7
        t31 = ((t19 * t16) - (((t29 * t30) * t19) * t16)) + (((t8 * t18) * t25) * t16)
        t32 = (t24 * (t28 - (((((2.0 * t6) * t7) * t22) * t19) * t16))) + (t5 * (t31 - ((((t8 * t11) * t18) * t26) * t27)))
        t33 = work[196656 + i1]
        t34 = t22 * t22
        work[458864 + i1] = t32 - (((((t1 * t33) * t34) * t4) * t19) * t16)
        t35 = ((((t6 * t30) * t19) * t16) - (((t6 * t34) * t19) * t16)) - (((t7 * t18) * t25) * t16)
        t36 = t6 * t22
        t37 = ((((t7 * t22) * t29) * t19) * t16) - (((t36 * t18) * t25) * t16)
        t38 = (t24 * (t35 + ((((t7 * t11) * t18) * t26) * t27))) - (t5 * (t37 + ((((t36 * t11) * t18) * t26) * t27)))
        t39 = t1 * t7
        work[491640 + i1] = t38 + (((((t39 * t33) * t22) * t4) * t19) * t16)
        t40 = t18 * t25
        t41 = where(0.0 > t15, 0.0, t15)
        t42 = t15 - t41
        t43 = -t41
        t44 = exp(t42) - (t9 * exp(t43))
        t45 = t15 + t41
        t46 = exp(t45)
        t47 = where(t42 > t43, t42, t43)
        t48 = t45 + t47
        t49 = where(t15 > t48, t15, t48)
        t50 = ((t11 * (exp(t42 - t47) - (t9 * exp(-(t41 + t47))))) * t19) * exp(-(((t49 - t15) - t41) - t47))
        t51 = t50 - exp(t15 - t49)
        t52 = exp(t15 + t49)
        t53 = (((t40 * t44) * t46) - ((t40 * t51) * t52)) - (((t8 * t44) * t19) * t46)
        work[524416 + i1] = -((t5 * t53) - (((t23 * t44) * t19) * t46))
        t54 = ((t40 * t16) - ((t8 * t19) * t16)) - (((t11 * t18) * t26) * t27)
        work[557192 + i1] = (t5 * t54) - ((t23 * t19) * t16)
        work[589968 + i1] = (t3 * t19) * t16
        t55 = t1 * t22
        t56 = t1 * t6
        t57 = t56 * t7
        t58 = (t20 * (((t55 * t25) * t16) - (((t55 * t11) * t26) * t27))) + (t2 * (((t57 * t25) * t16) - (((t57 * t11) * t26) * t27)))
        work[622744 + i1] = t58
        t59 = t56 * t22
        t60 = (t20 * (((t39 * t25) * t16) - (((t39 * t11) * t26) * t27))) - (t2 * (((t59 * t25) * t16) - (((t59 * t11) * t26) * t27)))
        work[655520 + i1] = -t60
        t61 = t1 * t25
        work[688296 + i1] = -(t2 * (((t61 * t44) * t46) - ((t61 * t51) * t52)))
        work[721072 + i1] = t2 * ((t61 * t16) - (((t1 * t11) * t26) * t27))
        t62 = t17 * t17
        work[753848 + i1] = -(t3 * t62)
        t64 = t63 * t6
        t65 = (((((t63 * t20) * t22) * t44) * t19) * t46) + (((((t64 * t7) * t2) * t44) * t19) * t46)
        work[786624 + i1] = -t65
        t66 = (((((t63 * t7) * t20) * t44) * t19) * t46) - (((((t64 * t2) * t22) * t44) * t19) * t46)
        work[819400 + i1] = t66
        t67 = t63 * t2
        work[852176 + i1] = ((t67 * (t44 * t44)) * t19) * exp((2.0 * t41) + t15)
        work[884952 + i1] = -(((t67 * t44) * t19) * t46)
        work[917728 + i1] = -(t2 * t17)
        work[950504 + i1] = (((t20 * t22) * t19) * t16) + (((t8 * t2) * t19) * t16)
        t68 = (((t7 * t20) * t19) * t16) - ((((t6 * t2) * t22) * t19) * t16)
        work[983280 + i1] = -t68
        work[1016056 + i1] = -(((t2 * t44) * t19) * t46)
        work[1048832 + i1] = (t2 * t19) * t16
        t69 = t9 * t2
        t70 = work[98328 + i1]
        t71 = 1.0 / t70
        work[1081608 + i1] = -(t69 * t71)
        work[1114384 + i1] = t69 * (t71 * t71)
        t72 = ((t16 - (t9 * t15)) - (t9 * log(t70))) + ((0.5 * t11) * t62)
        work[1147160 + i1] = work[229432 + i1] + (t2 * t72)
        work[1179936 + i1] = t69
