# Written by scripts/generate.py from symrep.symbolic.law_surveys:with_facts('Mixture([Normal(h, sigma), Normal(h, sigma_out)], [1 - eps, eps])', 'h', (('eps', 'nonnegative'), ('nu', 'positive'), ('share', 'positive'), ('sigma', 'nonnegative'), ('sigma_out', 'positive')))
"""Derived by symrep. Do not edit."""

import numpy as np

from symrep.numeric import sampling


def draw(rng, size, values):
    drawn0 = sampling.choose(rng, size, [values['sigma'], values['sigma_out']], [(1.0 + (-1.0 * values['eps'])), values['eps']])
    drawn1 = np.asarray(rng.standard_normal(size=size), float)
    return (values['h'] + (drawn0 * drawn1))


SPEC = {'draw': draw, **{'parameters': ['eps', 'h', 'sigma', 'sigma_out'], 'tables': [], 'signs': {'eps': 'nonnegative', 'h': 'real', 'sigma': 'nonnegative', 'sigma_out': 'positive'}, 'is_binary': False, 'is_count': False, 'is_additive': True, 'is_heavy': False, 'faults': ['a weight is negative']}}
