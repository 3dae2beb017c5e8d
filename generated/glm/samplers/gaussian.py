# Written by scripts/generate.py from symrep.models.regression.responses:with_tails('gaussian')
"""Derived by symrep. Do not edit."""

import numpy as np


def draw(rng, size, values):
    drawn0 = np.asarray(rng.standard_normal(size=size), float)
    return (values['h'] + (values['sigma'] * drawn0))


SPEC = {'draw': draw, **{'parameters': ['h', 'sigma'], 'tables': [], 'tails': {'scales': ['sigma'], 'reach': 6.0, 'power': None}}}
