# Written by scripts/generate.py from symrep.symbolic.formulas:features('Max(0, 1 - y*u)', 'u', 'y')
"""Derived by symrep. Do not edit."""

from symrep.numeric.runtime import where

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
        t2 = 1e-12 * t1
        t3 = -t1
        work[65552 + i1] = where((-(1.0 - t2)) > 0.0, 0.0, t3)
        work[98328 + i1] = 1.0 / t1
        work[131104 + i1] = 1.0
        work[163880 + i1] = 0.0
        t4 = t2 > 0.0
        t5 = (-t2) > 0.0
        t6 = where(t4, 0.0, t3) - where(t5, 0.0, t3)
        t7 = where(t1 > 0.0, t1, t3)
        t8 = (where(t6 > 0.0, t6, -t6) - (1e-13 * where(t5, 0.0, t7))) - (1e-13 * where(t4, 0.0, t7))
        work[196656 + i1] = where((-t8) > 0.0, 0.0, t6)
        work[229432 + i1] = 0.0
        work[262208 + i1] = 0.0
        work[294984 + i1] = 0.0
        work[327760 + i1] = 0.0
        work[360536 + i1] = 0.0
        work[393312 + i1] = 0.0
