# Written by scripts/generate.py from symrep.models.regression.responses:with_tails('poisson')
"""Derived by symrep. Do not edit."""

import numpy as np


def draw(rng, size, values):
    drawn0 = np.asarray(rng.poisson(np.exp(values['h']), size=size), float)
    return drawn0


SPEC = {'draw': draw, **{'parameters': ['h'], 'tables': [], 'tails': {'scales': [], 'reach': 6.0, 'power': None}}}
