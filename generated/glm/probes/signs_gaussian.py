# Written by scripts/generate.py from symrep.models.glm.probes:signs(TypedLaw('Normal(h, sigma)', 'h', (('eps', 'nonnegative'), ('nu', 'positive'), ('share', 'positive'), ('sigma', 'nonnegative'), ('sigma_out', 'positive'))))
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
    sigma_1 = settings[0]
    t2 = sigma_1 > 0.0
    t3 = 1.0 / sigma_1
    for i1 in range(count):
        t4 = work[0 + i1]
        t5 = t3 * t4
        t6 = t4 > 0.0
        work[32776 + i1] = where(t2, upper_tail(t5), where(t6, 0.0, 1.0))
        work[65552 + i1] = where(t2, upper_tail(-t5), where(t6, 1.0, 0.0))
