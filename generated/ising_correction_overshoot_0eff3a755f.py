# Written by scripts/generate.py for 'ising correction overshoot'
"""Derived by symrep. Do not edit."""

from symrep.numeric.runtime import exp, pi, sqrt, upper_tail, where

SPEC = {'parameters': {}, 'axes': [], 'tables': [], 'rows': 2, 'inputs': 1, 'outputs': 1}


def kernel(settings, work, count):
    t5 = (0.5 * sqrt(2.0)) * (1.0 / sqrt(pi))
    for i1 in range(count):
        t1 = work[0 + i1]
        t2 = where((-(30.0 - t1)) > 0.0, 30.0, t1)
        t3 = 1.0 / t2
        t4 = t2 * t2
        t6 = (1.0 + t4) - (((t5 * (1.0 / upper_tail(t2))) * t2) * exp(-(0.5 * t4)))
        work[32776 + i1] = (t3 * t3) * t6
