# Written by scripts/generate.py from symrep.models.regression.responses:with_tails('logistic')
"""Derived by symrep. Do not edit."""

import numpy as np

from symrep.numeric import sampling


def draw(rng, size, values):
    drawn0 = sampling.choose(rng, size, [1.0, -1.0], [np.power((1.0 + np.exp((-1.0 * values['h']))), -1.0), np.power((1.0 + np.exp(values['h'])), -1.0)])
    return drawn0


SPEC = {'draw': draw, **{'parameters': ['h'], 'tables': [], 'tails': {'scales': [], 'reach': 6.0, 'power': None}}}
