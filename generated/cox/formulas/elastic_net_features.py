# Written by scripts/generate.py from symrep.symbolic.formulas:features('eta*b**2+lam*Abs(b)', 'b', None)
"""Derived by symrep. Do not edit."""

from symrep.numeric.runtime import where

SPEC = {'parameters': {'lam': 'real'},
 'axes': [],
 'tables': [],
 'rows': 7,
 'is_adaptive': False,
 'inputs': 1,
 'outputs': 6,
 'output_names': ['slope_right_of_zero', 'place_0', 'is_kink_0', 'value_jump_0', 'slope_jump_0',
                  'singular_curvature_0']}


def kernel(settings, work, count):
    lam_1 = settings[0]
    t2 = 2.0 * lam_1
    t3 = where(t2 > 0.0, t2, -t2) - (2e-13 * where(lam_1 > 0.0, lam_1, -lam_1))
    t4 = where((-t3) > 0.0, 0.0, t2)
    for i1 in range(count):
        work[32776 + i1] = lam_1
        work[65552 + i1] = 0.0
        work[98328 + i1] = 1.0
        work[131104 + i1] = 0.0
        work[163880 + i1] = t4
        work[196656 + i1] = 0.0
