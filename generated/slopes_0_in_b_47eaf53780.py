# Written by scripts/generate.py for 'slopes 0 in b '
"""Derived by symrep. Do not edit."""

SPEC = {'parameters': {},
 'axes': [],
 'tables': [],
 'rows': 3,
 'is_adaptive': False,
 'inputs': 1,
 'outputs': 2}


def kernel(settings, work, count):
    for i1 in range(count):
        work[32776 + i1] = 0.0
        work[65552 + i1] = 0.0
