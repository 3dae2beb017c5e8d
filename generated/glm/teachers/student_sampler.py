# Written by scripts/generate.py from symrep.symbolic.law_surveys:with_facts('Student(nu, h, sigma)', 'h', (('eps', 'nonnegative'), ('nu', 'positive'), ('share', 'positive'), ('sigma', 'nonnegative'), ('sigma_out', 'positive')))
"""Derived by symrep. Do not edit."""

import numpy as np


def draw(rng, size, values):
    drawn0 = np.asarray(rng.standard_t(values['nu'], size=size), float)
    return (values['h'] + (values['sigma'] * drawn0))


SPEC = {'draw': draw, **{'parameters': ['h', 'nu', 'sigma'], 'tables': [], 'signs': {'h': 'real', 'nu': 'positive', 'sigma': 'nonnegative'}, 'is_binary': False, 'is_count': False, 'is_additive': True, 'is_heavy': True, 'faults': []}}
