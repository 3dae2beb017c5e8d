# Written by scripts/generate.py from symrep.models.cox.integrands:data_kernel()
"""Derived by symrep. Do not edit."""

from symrep.numeric.runtime import exp, log, sigmoid, where, wright_omega

SPEC = {'parameters': {'S_tilde': 'positive', 'zeta': 'positive'},
 'axes': [],
 'tables': [],
 'rows': 36,
 'is_adaptive': False,
 'inputs': 12,
 'outputs': 24}


def kernel(settings, work, count):
    Stilde_1 = settings[0]
    t2 = 1.0 / settings[1]
    t3 = (1.0 / Stilde_1) * t2
    t63 = 2.0 * t2
    for i1 in range(count):
        t4 = work[32776 + i1]
        t5 = t3 * t4
        t6 = work[0 + i1]
        t7 = work[327760 + i1]
        t8 = t6 * t7
        t9 = work[163880 + i1]
        t10 = work[131104 + i1]
        t11 = work[294984 + i1]
        t12 = t9 * t11
        t13 = log(t11)
        t14 = wright_omega((t10 + t12) + t13)
        t15 = where((-(1.0 - t14)) > 0.0, log(t14) - t13, (t10 - t14) + t12)
        t16 = exp(t15)
        t17 = t9 - t16
        t18 = work[262208 + i1]
        t19 = sigmoid(-(t15 + t13))
        t20 = work[65552 + i1]
        t21 = t3 * t20
        t22 = work[360536 + i1]
        t23 = t21 * t22
        work[393312 + i1] = (t5 * ((t8 * t17) + ((t18 * t19) * t16))) + (t23 * t17)
        t24 = t6 * t6
        t25 = t7 * t7
        t26 = t19 * t19
        t27 = ((t19 * t16) - (((t24 * t25) * t19) * t16)) + (((t8 * t18) * t26) * t16)
        t28 = t26 * t19
        t29 = exp(2.0 * t15)
        t30 = (((t22 * t18) * t26) * t16) - ((((t22 * t11) * t18) * t28) * t29)
        t31 = (t5 * (t27 - ((((t8 * t11) * t18) * t28) * t29))) + (t21 * (t30 - (((((2.0 * t6) * t7) * t22) * t19) * t16)))
        t32 = work[98328 + i1]
        t33 = t22 * t22
        work[426088 + i1] = t31 - ((((t3 * t32) * t33) * t19) * t16)
        t34 = t6 * t22
        t35 = ((((t7 * t22) * t24) * t19) * t16) - (((t34 * t18) * t26) * t16)
        t36 = ((((t6 * t25) * t19) * t16) - (((t6 * t33) * t19) * t16)) - (((t7 * t18) * t26) * t16)
        t37 = (t5 * (t35 + ((((t34 * t11) * t18) * t28) * t29))) - (t21 * (t36 + ((((t7 * t11) * t18) * t28) * t29)))
        work[458864 + i1] = -(t37 - (((((t3 * t7) * t32) * t22) * t19) * t16))
        t38 = t18 * t26
        t39 = where(0.0 > t15, 0.0, t15)
        t40 = t15 - t39
        t41 = -t39
        t42 = exp(t40) - (t9 * exp(t41))
        t43 = t15 + t39
        t44 = exp(t43)
        t45 = where(t40 > t41, t40, t41)
        t46 = t43 + t45
        t47 = where(t15 > t46, t15, t46)
        t48 = ((t11 * (exp(t40 - t45) - (t9 * exp(-(t39 + t45))))) * t19) * exp(-(((t47 - t15) - t39) - t45))
        t49 = t48 - exp(t15 - t47)
        t50 = exp(t15 + t47)
        t51 = (((t38 * t42) * t44) - ((t38 * t49) * t50)) - (((t8 * t42) * t19) * t44)
        work[491640 + i1] = -((t5 * t51) - (((t23 * t42) * t19) * t44))
        t52 = ((t38 * t16) - ((t8 * t19) * t16)) - (((t11 * t18) * t28) * t29)
        work[524416 + i1] = (t5 * t52) - ((t23 * t19) * t16)
        t53 = t2 * t4
        work[557192 + i1] = (t53 * t19) * t16
        t54 = t2 * t6
        t55 = t54 * t7
        t56 = t2 * t22
        t57 = (t4 * (((t55 * t26) * t16) - (((t55 * t11) * t28) * t29))) + (t20 * (((t56 * t26) * t16) - (((t56 * t11) * t28) * t29)))
        work[589968 + i1] = t57
        t58 = t54 * t22
        t59 = t2 * t7
        t60 = (t4 * (((t58 * t26) * t16) - (((t58 * t11) * t28) * t29))) - (t20 * (((t59 * t26) * t16) - (((t59 * t11) * t28) * t29)))
        work[622744 + i1] = t60
        t61 = t2 * t26
        work[655520 + i1] = -(t4 * (((t61 * t42) * t44) - ((t61 * t49) * t50)))
        work[688296 + i1] = t4 * ((t61 * t16) - (((t2 * t11) * t28) * t29))
        t62 = t17 * t17
        work[721072 + i1] = t53 * t62
        t64 = t63 * t6
        t65 = (((((t63 * t20) * t22) * t42) * t19) * t44) + (((((t64 * t7) * t4) * t42) * t19) * t44)
        work[753848 + i1] = t65
        t66 = (((((t63 * t7) * t20) * t42) * t19) * t44) - (((((t64 * t4) * t22) * t42) * t19) * t44)
        work[786624 + i1] = -t66
        t67 = t63 * t4
        work[819400 + i1] = -(((t67 * (t42 * t42)) * t19) * exp((2.0 * t39) + t15))
        work[852176 + i1] = ((t67 * t42) * t19) * t44
        work[884952 + i1] = -(t4 * t17)
        work[917728 + i1] = (((t20 * t22) * t19) * t16) + (((t8 * t4) * t19) * t16)
        t68 = (((t7 * t20) * t19) * t16) - ((((t6 * t4) * t22) * t19) * t16)
        work[950504 + i1] = -t68
        work[983280 + i1] = -(((t4 * t42) * t19) * t44)
        work[1016056 + i1] = (t4 * t19) * t16
        t69 = t9 * t4
        t70 = work[196656 + i1]
        t71 = 1.0 / t70
        work[1048832 + i1] = -(t69 * t71)
        work[1081608 + i1] = t69 * (t71 * t71)
        t72 = (t9 - (t9 * (work[229432 + i1] + ((Stilde_1 * t6) * t7)))) - ((0.5 * t11) * t62)
        t73 = (t4 * (((t72 + (t9 * t15)) + (t9 * log(t70))) - t16)) - (((Stilde_1 * t9) * t20) * t22)
        work[1114384 + i1] = -t73
        work[1147160 + i1] = t4 * (1.0 - t9)
