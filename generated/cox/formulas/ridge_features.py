# Written by scripts/generate.py from symrep.symbolic.formulas:features('eta*b**2', 'b', None)
"""Derived by symrep. Do not edit."""

SPEC = {'parameters': {},
 'axes': [],
 'tables': [],
 'rows': 7,
 'is_adaptive': False,
 'inputs': 1,
 'outputs': 6,
 'output_names': ['slope_right_of_zero', 'place_0', 'is_kink_0', 'value_jump_0', 'slope_jump_0',
                  'singular_curvature_0']}


def kernel(settings, work, count):
    for i1 in range(count):
        work[32776 + i1] = 0.0
        work[65552 + i1] = 0.0
        work[98328 + i1] = 0.0
        work[131104 + i1] = 0.0
        work[163880 + i1] = 0.0
        work[196656 + i1] = 0.0
