# Written by scripts/generate.py from symrep.symbolic.law_surveys:with_facts('Laplace(h, sigma)', 'h', (('eps', 'nonnegative'), ('nu', 'positive'), ('share', 'positive'), ('sigma', 'nonnegative'), ('sigma_out', 'positive')))
"""Derived by symrep. Do not edit."""

import numpy as np


def draw(rng, size, values):
    drawn0 = np.asarray(rng.laplace(size=size), float)
    return (values['h'] + (values['sigma'] * drawn0))


SPEC = {'draw': draw, **{'parameters': ['h', 'sigma'], 'tables': [], 'signs': {'h': 'real', 'sigma': 'nonnegative'}, 'is_binary': False, 'is_count': False, 'is_additive': True, 'is_heavy': False, 'faults': []}}
