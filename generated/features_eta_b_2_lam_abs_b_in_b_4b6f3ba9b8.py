# Written by scripts/generate.py for 'features eta*b**2+lam*Abs(b) in b '
"""Derived by symrep. Do not edit."""

SPEC = {'parameters': {'lam': 'real'},
 'axes': [],
 'tables': [],
 'rows': 5,
 'is_adaptive': False,
 'inputs': 1,
 'outputs': 4}


def kernel(settings, work, count):
    t1 = 2.0 * settings[0]
    for i1 in range(count):
        work[32776 + i1] = 0.0
        work[65552 + i1] = 0.0
        work[98328 + i1] = t1
        work[131104 + i1] = 1.0
