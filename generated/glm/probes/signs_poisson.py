# Written by scripts/generate.py from symrep.models.glm.probes:signs(TypedLaw('Poisson(exp(h))', 'h', (('eps', 'nonnegative'), ('nu', 'positive'), ('share', 'positive'), ('sigma', 'nonnegative'), ('sigma_out', 'positive'))))
"""Derived by symrep. Do not edit."""

from symrep.numeric.runtime import exp, expm1

SPEC = {'parameters': {},
 'axes': [],
 'tables': [],
 'rows': 3,
 'is_adaptive': False,
 'inputs': 1,
 'outputs': 2,
 'output_names': ['not_positive', 'positive']}


def kernel(settings, work, count):
    for i1 in range(count):
        t1 = -exp(work[0 + i1])
        work[32776 + i1] = exp(t1)
        work[65552 + i1] = -expm1(t1)
