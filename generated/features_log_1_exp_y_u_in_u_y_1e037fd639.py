# Written by scripts/generate.py for 'features log(1 + exp(-y*u)) in u y'
"""Derived by symrep. Do not edit."""

SPEC = {'parameters': {},
 'axes': [],
 'tables': [],
 'rows': 5,
 'is_adaptive': False,
 'inputs': 1,
 'outputs': 4}


def kernel(settings, work, count):
    for i1 in range(count):
        work[32776 + i1] = 0.0
        work[65552 + i1] = 0.0
        work[98328 + i1] = 0.0
        work[131104 + i1] = 0.0
