# Written by scripts/generate.py from symrep.models.cox.detection:power_kernel()
"""Derived by symrep. Do not edit."""

from symrep.numeric.runtime import asinh, exp, log, sqrt, upper_tail

SPEC = {'parameters': {},
 'axes': [],
 'tables': [],
 'rows': 12,
 'is_adaptive': False,
 'inputs': 11,
 'outputs': 1,
 'output_names': ['power']}


def kernel(settings, work, count):
    for i1 in range(count):
        t1 = work[0 + i1]
        t2 = work[229432 + i1]
        t3 = 1.0 / work[262208 + i1]
        t4 = work[196656 + i1]
        t5 = work[131104 + i1]
        t6 = work[163880 + i1] - ((t5 * t2) * t3)
        t7 = ((t4 * t4) + (t6 * t6)) + ((work[294984 + i1] * (t3 * t3)) * (1.0 / work[98328 + i1]))
        t8 = sqrt(-((1.5 + work[32776 + i1]) - t1)) * asinh(((work[65552 + i1] * t2) * t3) * (1.0 / sqrt(-t7)))
        t9 = 1.0 - work[327760 + i1]
        t10 = (0.25 * (t5 * t5)) + (1.5 * log(t1 * (1.0 / ((1.0 + t1) - (t1 * t9)))))
        t11 = t8 * exp(-(((0.5 * (1.0 / t1)) * (1.0 / t9)) * t10))
        work[360536 + i1] = upper_tail(1.959964 + t11) + upper_tail(1.959964 - t11)
