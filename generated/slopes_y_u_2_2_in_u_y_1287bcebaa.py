# Written by scripts/generate.py for 'slopes (y - u)**2/2 in u y'
"""Derived by symrep. Do not edit."""

SPEC = {'parameters': {},
 'axes': [],
 'tables': [],
 'rows': 4,
 'is_adaptive': False,
 'inputs': 2,
 'outputs': 2}


def kernel(settings, work, count):
    for i1 in range(count):
        work[65552 + i1] = work[0 + i1] - work[32776 + i1]
        work[98328 + i1] = 1.0
