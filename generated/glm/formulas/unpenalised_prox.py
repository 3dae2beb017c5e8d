# Written by scripts/generate.py from symrep.symbolic.formulas:prox('0', 'b', None)
"""Derived by symrep. Do not edit."""

SPEC = {'parameters': {},
 'axes': [],
 'tables': [],
 'rows': 7,
 'is_adaptive': False,
 'inputs': 2,
 'outputs': 5,
 'output_names': ['minimiser', 'envelope', 'slope', 'curvature', 'minimiser_slope']}


def kernel(settings, work, count):
    for i1 in range(count):
        work[65552 + i1] = work[0 + i1]
        work[98328 + i1] = 0.0
        work[131104 + i1] = 0.0
        work[163880 + i1] = 0.0
        work[196656 + i1] = 1.0
