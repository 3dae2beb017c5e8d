# Written by scripts/generate.py from symrep.symbolic.law_surveys:with_facts('Label(sigmoid(h))', 'h', (('eps', 'nonnegative'), ('nu', 'positive'), ('share', 'positive'), ('sigma', 'nonnegative'), ('sigma_out', 'positive')))
"""Derived by symrep. Do not edit."""

import numpy as np

from symrep.numeric import sampling


def draw(rng, size, values):
    drawn0 = sampling.choose(rng, size, [1.0, -1.0], [np.power((1.0 + np.exp((-1.0 * values['h']))), -1.0), np.power((1.0 + np.exp(values['h'])), -1.0)])
    return drawn0


SPEC = {'draw': draw, **{'parameters': ['h'], 'tables': [], 'signs': {'h': 'real'}, 'is_binary': True, 'is_count': False, 'is_additive': False, 'is_heavy': False, 'faults': ['a chance is not between 0 and 1', 'a chance is not between 0 and 1']}}
