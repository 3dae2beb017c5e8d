# Written by scripts/generate.py from symrep.symbolic.law_surveys:with_facts('Poisson(exp(h))', 'h', (('eps', 'nonnegative'), ('nu', 'positive'), ('share', 'positive'), ('sigma', 'nonnegative'), ('sigma_out', 'positive')))
"""Derived by symrep. Do not edit."""

import numpy as np


def draw(rng, size, values):
    drawn0 = np.asarray(rng.poisson(np.exp(values['h']), size=size), float)
    return drawn0


SPEC = {'draw': draw, **{'parameters': ['h'], 'tables': [], 'signs': {'h': 'real'}, 'is_binary': False, 'is_count': True, 'is_additive': False, 'is_heavy': False, 'faults': []}}
