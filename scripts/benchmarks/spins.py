"""Spin models from their Hamiltonian, at up to two steps of symmetry breaking."""

import functools
from collections.abc import Iterator

import numpy as np
from benchmarks.harness import Case

from symrep import Spins

GLASS = {"couplings": "q**2/2", "site": "-h*s"}
MODELS = {
    "Sherrington-Kirkpatrick": (GLASS, {"beta": 3, "h": 0.3}),
    "the same at beta=inf": (GLASS, {"beta": np.inf, "h": 0.3}),
    "Ising 2 + 3": ({"couplings": "q**2/4 + q**3/2"}, {"beta": 3}),
    "spherical 3 + 16": ({"couplings": "0.8*q**3 + 0.2*q**16", "spins": "spherical"}, {"beta": 3}),
    "Hopfield's glass": ({"patterns": "-u**2/2", "signal": "-m**2/2"}, {"alpha": 0.2, "beta": 3}),
}


def solved(model: Spins, **values: object) -> None:
    assert set(model.tabulate(**values)["status"]) == {"ok"}


def cases() -> Iterator[Case]:
    for name, (options, point) in MODELS.items():
        if point["beta"] < np.inf:
            curve = functools.partial(
                solved, Spins(**options, rsb=0), **point | {"beta": np.linspace(0.3, 3, 50)}
            )
            curve()
            yield Case(f"{name}, 50 symmetric points", curve, seconds=0.003)
        for steps, words, seconds in (1, "one step", 0.01), (2, "two steps", 0.5):
            one = functools.partial(solved, Spins(**options, rsb=steps), **point)
            one()
            yield Case(f"{name}, {words}", one, seconds=seconds)
