# Written by scripts/generate.py from symrep.models.cox.integrands:censoring_kernel(None)
"""Derived by symrep. Do not edit."""

from symrep.numeric.runtime import exp, where

SPEC = {'parameters': {'shape': 'positive', 't_end': 'positive', 't_max': 'positive'},
 'axes': [],
 'tables': [],
 'rows': 3,
 'is_adaptive': False,
 'inputs': 1,
 'outputs': 2,
 'output_names': ['uncensored', 'density']}


def kernel(settings, work, count):
    tend_1 = settings[1]
    t2 = 1.0 / settings[0]
    t6 = 1.0 / settings[2]
    t9 = t2 * t6
    for i1 in range(count):
        t3 = t2 * work[0 + i1]
        t4 = exp(where((-(709.78 - t3)) > 0.0, 709.78, t3))
        t5 = (tend_1 - t4) > 0.0
        t7 = t6 * t4
        t8 = (1.0 - t7) > 0.0
        work[32776 + i1] = where(t5, 1.0 - where(t8, t7, 1.0), 0.0)
        work[65552 + i1] = -where(t5, -where(t8, t9 * t4, 0.0), 0.0)
