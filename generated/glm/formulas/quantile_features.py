# Written by scripts/generate.py from symrep.symbolic.formulas:features('Max(level*(y - u), (level - 1)*(y - u))', 'u', 'y')
"""Derived by symrep. Do not edit."""

from symrep.numeric.runtime import where

SPEC = {'parameters': {'level': 'real'},
 'axes': [],
 'tables': [],
 'rows': 18,
 'is_adaptive': False,
 'inputs': 2,
 'outputs': 16,
 'output_names': ['slope_right_of_zero', 'place_0', 'is_kink_0', 'value_jump_0', 'slope_jump_0',
                  'singular_curvature_0', 'place_1', 'is_kink_1', 'value_jump_1', 'slope_jump_1',
                  'singular_curvature_1', 'place_2', 'is_kink_2', 'value_jump_2', 'slope_jump_2',
                  'singular_curvature_2']}


def kernel(settings, work, count):
    level_2 = settings[0]
    t3 = -level_2
    t4 = 1.0 - level_2
    for i1 in range(count):
        t1 = work[32776 + i1]
        work[65552 + i1] = where((-(1e-12 - t1)) > 0.0, t3, t4)
        t5 = level_2 * t1
        t6 = t4 * t1
        work[98328 + i1] = t5 + t6
        work[131104 + i1] = 1.0
        t7 = (t1 - t6) - t5
        t8 = (level_2 * t7) + (t4 * t7)
        t9 = -t8
        work[163880 + i1] = where(t9 > 0.0, t9, t8)
        work[196656 + i1] = 1.0
        work[229432 + i1] = 0.0
        work[262208 + i1] = 0.0
        work[294984 + i1] = 0.0
        work[327760 + i1] = 0.0
        work[360536 + i1] = 0.0
        work[393312 + i1] = 0.0
        work[426088 + i1] = t1
        work[458864 + i1] = 0.0
        work[491640 + i1] = 0.0
        work[524416 + i1] = 0.0
        work[557192 + i1] = 0.0
