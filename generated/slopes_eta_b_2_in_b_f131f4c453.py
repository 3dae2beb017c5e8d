# Written by scripts/generate.py for 'slopes eta*b**2 in b '
"""Derived by symrep. Do not edit."""

SPEC = {'parameters': {'eta': 'real'},
 'axes': [],
 'tables': [],
 'rows': 3,
 'is_adaptive': False,
 'inputs': 1,
 'outputs': 2}


def kernel(settings, work, count):
    t1 = 2.0 * settings[0]
    for i1 in range(count):
        work[32776 + i1] = t1 * work[0 + i1]
        work[65552 + i1] = t1
