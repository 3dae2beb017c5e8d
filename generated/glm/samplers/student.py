# Written by scripts/generate.py from symrep.models.regression.responses:with_tails('student')
"""Derived by symrep. Do not edit."""

import numpy as np


def draw(rng, size, values):
    drawn0 = np.asarray(rng.standard_t(values['nu'], size=size), float)
    return (values['h'] + (values['sigma'] * drawn0))


SPEC = {'draw': draw, **{'parameters': ['h', 'nu', 'sigma'], 'tables': [], 'tails': {'scales': ['sigma'], 'reach': 6.0, 'power': 'nu'}}}
