# Written by scripts/generate.py from symrep.models.glm.probes:signs(TypedLaw('sign(h + Normal(0, sigma))', 'h', (('eps', 'nonnegative'), ('nu', 'positive'), ('share', 'positive'), ('sigma', 'nonnegative'), ('sigma_out', 'positive'))))
"""Derived by symrep. Do not edit."""

from symrep.numeric.runtime import upper_tail, where

SPEC = {'parameters': {'sigma': 'nonnegative'},
 'axes': [],
 'tables': [],
 'rows': 3,
 'is_adaptive': False,
 'inputs': 1,
 'outputs': 2,
 'output_names': ['not_positive', 'positive']}


def kernel(settings, work, count):
    t1 = 1.0 / settings[0]
    t2 = (-t1) > 0.0
    t3 = where(t2, 0.0, 1.0)
    t6 = t1 > 0.0
    t7 = where(t6, 0.0, 1.0)
    t9 = where(t2, 1.0, 0.0)
    t10 = where(t6, 1.0, 0.0)
    for i1 in range(count):
        t4 = t1 * work[0 + i1]
        t5 = upper_tail(t4)
        t8 = upper_tail(-t4)
        work[32776 + i1] = (t3 * t5) + (t7 * t8)
        work[65552 + i1] = (t9 * t5) + (t10 * t8)
