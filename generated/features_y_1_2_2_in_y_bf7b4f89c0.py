# Written by scripts/generate.py for 'features (y - 1)**2/2 in y '
"""Derived by symrep. Do not edit."""

SPEC = {'parameters': {},
 'axes': [],
 'tables': [],
 'rows': 9,
 'is_adaptive': False,
 'inputs': 1,
 'outputs': 8}


def kernel(settings, work, count):
    for i1 in range(count):
        work[32776 + i1] = 0.0
        work[65552 + i1] = 1.0
        work[98328 + i1] = 0.0
        work[131104 + i1] = 0.0
        work[163880 + i1] = 0.0
        work[196656 + i1] = 0.0
        work[229432 + i1] = 0.0
        work[262208 + i1] = 0.0
