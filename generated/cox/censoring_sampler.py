# Written by scripts/generate.py from symrep.models.cox.energy:censoring_law(None)
"""Derived by symrep. Do not edit."""

import numpy as np


def draw(rng, size, values):
    drawn0 = np.asarray(rng.random(size=size), float)
    return (values['shape'] * np.log(np.where(((-1.0 * values['t_end']) + (values['t_max'] * (1.0 + (-1.0 * drawn0)))) > 0, values['t_end'], (values['t_max'] * (1.0 + (-1.0 * drawn0))))))


SPEC = {'draw': draw, **{'parameters': ['shape', 't_end', 't_max'], 'tables': []}}
