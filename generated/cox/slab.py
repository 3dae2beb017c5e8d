# Written by scripts/generate.py from symrep.models.regression.coefficients:usual_slab()
"""Derived by symrep. Do not edit."""

import numpy as np


def draw(rng, size, values):
    drawn0 = np.asarray(rng.standard_normal(size=size), float)
    return (values['S'] * np.power(values['sparsity'], -0.5) * drawn0)


SPEC = {'draw': draw, **{'parameters': ['S', 'sparsity'], 'tables': []}}
