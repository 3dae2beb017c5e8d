# Written by scripts/generate.py from symrep.models.cox.integrands:failure_kernel(None)
"""Derived by symrep. Do not edit."""

from symrep.numeric.runtime import exp

SPEC = {'parameters': {},
 'axes': [],
 'tables': [],
 'rows': 4,
 'is_adaptive': False,
 'inputs': 3,
 'outputs': 1,
 'output_names': ['log likelihood']}


def kernel(settings, work, count):
    for i1 in range(count):
        t1 = work[32776 + i1] + work[0 + i1]
        work[98328 + i1] = -(exp(t1) - (work[65552 + i1] * t1))
