# Written by scripts/generate.py from symrep.symbolic.law_surveys:with_facts('Mixture([Normal(0, S/sqrt(sparsity)), 0], [sparsity, 1 - sparsity])', None, (('S', 'positive'), ('sparsity', 'positive')))
"""Derived by symrep. Do not edit."""

import numpy as np

from symrep.numeric import sampling


def draw(rng, size, values):
    drawn0 = sampling.choose(rng, size, [1.0, 0.0], [values['sparsity'], (1.0 + (-1.0 * values['sparsity']))])
    drawn1 = np.asarray(rng.standard_normal(size=size), float)
    return (values['S'] * np.power(values['sparsity'], -0.5) * drawn0 * drawn1)


SPEC = {'draw': draw, **{'parameters': ['S', 'sparsity'], 'tables': [], 'signs': {'S': 'positive', 'sparsity': 'positive'}, 'is_binary': False, 'is_count': False, 'is_additive': False, 'is_heavy': False, 'faults': ['a weight is negative']}}
