# Written by scripts/generate.py from symrep.symbolic.law_surveys:with_facts('sign(h + Normal(0, sigma))', 'h', (('eps', 'nonnegative'), ('nu', 'positive'), ('share', 'positive'), ('sigma', 'nonnegative'), ('sigma_out', 'positive')))
"""Derived by symrep. Do not edit."""

import numpy as np


def draw(rng, size, values):
    drawn0 = np.asarray(rng.standard_normal(size=size), float)
    return np.where((values['h'] + (values['sigma'] * drawn0)) > 0, 1.0, -1.0)


SPEC = {'draw': draw, **{'parameters': ['h', 'sigma'], 'tables': [], 'signs': {'h': 'real', 'sigma': 'nonnegative'}, 'is_binary': True, 'is_count': False, 'is_additive': False, 'is_heavy': False, 'faults': ['a chance is not between 0 and 1', 'a chance is not between 0 and 1']}}
