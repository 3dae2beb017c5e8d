# Written by scripts/generate.py from symrep.models.glm.probes:signs(TypedLaw('Mixture([Normal(h, sigma), Normal(h, sigma_out)], [1 - eps, eps])', 'h', (('eps', 'nonnegative'), ('nu', 'positive'), ('share', 'positive'), ('sigma', 'nonnegative'), ('sigma_out', 'positive'))))
"""Derived by symrep. Do not edit."""

from symrep.numeric.runtime import upper_tail, where

SPEC = {'parameters': {'eps': 'nonnegative', 'sigma': 'nonnegative', 'sigma_out': 'positive'},
 'axes': [],
 'tables': [],
 'rows': 3,
 'is_adaptive': False,
 'inputs': 1,
 'outputs': 2,
 'output_names': ['not_positive', 'positive']}


def kernel(settings, work, count):
    eps_1 = settings[0]
    t2 = 1.0 / settings[2]
    t5 = 1.0 - eps_1
    sigma_6 = settings[1]
    t7 = sigma_6 > 0.0
    t8 = 1.0 / sigma_6
    for i1 in range(count):
        t3 = work[0 + i1]
        t4 = t2 * t3
        t9 = t8 * t3
        t10 = t3 > 0.0
        t11 = (eps_1 * upper_tail(t4)) + (t5 * where(t7, upper_tail(t9), where(t10, 0.0, 1.0)))
        work[32776 + i1] = t11
        t12 = (eps_1 * upper_tail(-t4)) + (t5 * where(t7, upper_tail(-t9), where(t10, 1.0, 0.0)))
        work[65552 + i1] = t12
