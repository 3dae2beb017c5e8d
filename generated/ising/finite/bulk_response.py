# Written by scripts/generate.py from symrep.models.ising.finite.formulas:bulk_response()
"""Derived by symrep. Do not edit."""

SPEC = {'parameters': {},
 'axes': [],
 'tables': [],
 'rows': 7,
 'is_adaptive': False,
 'inputs': 5,
 'outputs': 2,
 'output_names': ['susceptibility', 'variance']}


def kernel(settings, work, count):
    for i1 in range(count):
        t1 = work[0 + i1]
        t2 = 1.0 / work[98328 + i1]
        t3 = 1.0 - work[32776 + i1]
        t4 = 1.0 / (1.0 - (t1 * t3))
        work[163880 + i1] = (t1 * t2) * t4
        t5 = t4 * t4
        t6 = (work[65552 + i1] * t5) - ((((work[131104 + i1] * (t1 * t1)) * (t2 * t2)) * t5) * t3)
        work[196656 + i1] = t6
