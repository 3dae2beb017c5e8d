# Written by scripts/generate.py from symrep.symbolic.formulas:features('(y - u)**2/2', 'u', 'y')
"""Derived by symrep. Do not edit."""

SPEC = {'parameters': {},
 'axes': [],
 'tables': [],
 'rows': 13,
 'is_adaptive': False,
 'inputs': 2,
 'outputs': 11,
 'output_names': ['slope_right_of_zero', 'place_0', 'is_kink_0', 'value_jump_0', 'slope_jump_0',
                  'singular_curvature_0', 'place_1', 'is_kink_1', 'value_jump_1', 'slope_jump_1',
                  'singular_curvature_1']}


def kernel(settings, work, count):
    for i1 in range(count):
        t1 = work[32776 + i1]
        work[65552 + i1] = -t1
        work[98328 + i1] = 0.0
        work[131104 + i1] = 0.0
        work[163880 + i1] = 0.0
        work[196656 + i1] = 0.0
        work[229432 + i1] = 0.0
        work[262208 + i1] = t1
        work[294984 + i1] = 0.0
        work[327760 + i1] = 0.0
        work[360536 + i1] = 0.0
        work[393312 + i1] = 0.0
