"""Several classes and groups of coefficients. Each point is solved from nothing."""

import functools
from collections.abc import Iterator

import numpy as np
from benchmarks.harness import Case

from symrep import GLM

POINT = {"alpha": 2, "S": 1.5, "lam": 0.5}
SHARES = {"share1": 0.6, "share2": 0.3}
CLUSTERS = {"data": "clusters", "intercept": True}
MODELS = {
    "3 equal clusters": ({"classes": 3, **CLUSTERS}, {}, 0.005),
    "3 unequal clusters": ({"classes": 3, **CLUSTERS}, SHARES, 0.1),
    "3 classes from a teacher": ({"classes": 3}, {}, None),
    "4 equal clusters": ({"classes": 4, **CLUSTERS}, {}, None),
    "5 equal clusters": ({"classes": 5, **CLUSTERS}, {}, None),
    "10 equal clusters, sampled": ({"classes": 10, **CLUSTERS}, {}, None),
}


def cases() -> Iterator[Case]:
    for name, (options, shares, seconds) in MODELS.items():
        one = functools.partial(GLM(**options).solve, **POINT, **shares)
        one()
        yield Case(f"softmax, {name}", one, seconds=seconds)
    point = {"alpha": np.linspace(0.5, 10, 50), "S": 1, "sparsity": 0.2, "sigma": 0.5, "lam": 1}
    curve = functools.partial(GLM(penalty="lam*b", group=4).sweep, **point)
    assert (curve().status == "ok").all()
    yield Case("group lasso, blocks of 4, 50 points", curve)
