# Written by scripts/generate.py from symrep.models.glm.probes:signs(TypedLaw('Label(sigmoid(h))', 'h', (('eps', 'nonnegative'), ('nu', 'positive'), ('share', 'positive'), ('sigma', 'nonnegative'), ('sigma_out', 'positive'))))
"""Derived by symrep. Do not edit."""

from symrep.numeric.runtime import sigmoid

SPEC = {'parameters': {},
 'axes': [],
 'tables': [],
 'rows': 3,
 'is_adaptive': False,
 'inputs': 1,
 'outputs': 2,
 'output_names': ['not_positive', 'positive']}


def kernel(settings, work, count):
    for i1 in range(count):
        t1 = work[0 + i1]
        work[32776 + i1] = sigmoid(-t1)
        work[65552 + i1] = sigmoid(t1)
