# Written by scripts/generate.py from symrep.models.cox.energy:failure_law(None)
"""Derived by symrep. Do not edit."""

import numpy as np


def draw(rng, size, values):
    drawn0 = np.asarray(rng.standard_exponential(size=size), float)
    return ((-1.0 * values['predictor']) + np.log(drawn0))


SPEC = {'draw': draw, **{'parameters': ['predictor'], 'tables': []}}
