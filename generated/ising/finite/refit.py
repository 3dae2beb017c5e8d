# Written by scripts/generate.py from symrep.models.ising.finite.formulas:refit()
"""Derived by symrep. Do not edit."""

SPEC = {'parameters': {},
 'axes': [],
 'tables': [],
 'rows': 5,
 'is_adaptive': False,
 'inputs': 4,
 'outputs': 1,
 'output_names': ['reaction']}


def kernel(settings, work, count):
    for i1 in range(count):
        t1 = (work[0 + i1] * work[65552 + i1]) * (1.0 / work[98328 + i1])
        work[131104 + i1] = t1 * (1.0 / work[32776 + i1])
