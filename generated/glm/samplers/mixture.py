# Written by scripts/generate.py from symrep.models.regression.responses:with_tails('mixture')
"""Derived by symrep. Do not edit."""

import numpy as np

from symrep.numeric import sampling


def draw(rng, size, values):
    drawn0 = sampling.choose(rng, size, [values['sigma'], values['sigma_out']], [(1.0 + (-1.0 * values['eps'])), values['eps']])
    drawn1 = np.asarray(rng.standard_normal(size=size), float)
    return (values['h'] + (drawn0 * drawn1))


SPEC = {'draw': draw, **{'parameters': ['eps', 'h', 'sigma', 'sigma_out'], 'tables': [], 'tails': {'scales': ['sigma', 'sigma_out'], 'reach': 6.0, 'power': None}}}
