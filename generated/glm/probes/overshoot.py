# Written by scripts/generate.py from symrep.models.glm.probes:overshoot()
"""Derived by symrep. Do not edit."""

from symrep.numeric.runtime import exp, pi, sqrt, upper_tail

SPEC = {'parameters': {},
 'axes': [],
 'tables': [],
 'rows': 4,
 'is_adaptive': False,
 'inputs': 1,
 'outputs': 3,
 'output_names': ['value', 'slope', 'curvature']}


def kernel(settings, work, count):
    t4 = sqrt(2.0)
    t5 = 1.0 / sqrt(pi)
    t6 = (0.5 * t4) * t5
    t8 = t4 * t5
    for i1 in range(count):
        t1 = work[0 + i1]
        t2 = t1 * t1
        t3 = upper_tail(-t1)
        t7 = exp(-(0.5 * t2))
        work[32776 + i1] = ((t2 * t3) + ((t6 * t1) * t7)) + t3
        work[65552 + i1] = ((2.0 * t1) * t3) + (t8 * t7)
        work[98328 + i1] = 2.0 * t3
