"""Free energies as a user writes them, whose averages are adaptive: the spin glass at 0, 1 and 2 steps of breaking."""

import functools
from collections.abc import Iterator

import numpy as np
import sympy as sp
from benchmarks.harness import Case

from symrep import Average, Model

beta, h = sp.symbols("beta h", positive=True)


def spin_glass(sizes: list[sp.Expr], starts: list[float]) -> Model:
    """With the block sizes held fixed. The unknowns are the first overlap and the gaps between the others."""
    gaps, fields = sp.symbols(f"gap:{len(starts)}", positive=True), sp.symbols(f"z:{len(starts)}", real=True)
    overlaps, sizes = list(np.cumsum(gaps)), [0, *sizes, 1]
    weight = 2 * sp.cosh(beta * (h + sum(sp.sqrt(gap) * z for gap, z in zip(gaps, fields, strict=True))))
    for k in range(len(starts) - 1, 0, -1):
        weight = Average(weight ** (sizes[k] / sizes[k + 1]), fields[k])
    squares = sum((sizes[k + 1] - sizes[k]) * q**2 for k, q in enumerate(overlaps))
    energy = -beta / 4 * (1 - 2 * overlaps[-1] + squares) - Average(sp.log(weight), fields[0]) / (
        beta * sizes[1]
    )
    return Model(energy, dict(zip(gaps, starts, strict=True)))


def cases() -> Iterator[Case]:
    fifth = sp.Rational(1, 5)
    for name, model, betas in (
        ("replica-symmetric, 50 points", spin_glass([], [0.5]), np.linspace(0.5, 10, 50)),
        ("one step of breaking, from nothing", spin_glass([2 * fifth], [0.45, 0.35]), 3),
        ("two steps of breaking, from nothing", spin_glass([fifth, 2 * fifth], [0.45, 0.15, 0.2]), 3),
    ):
        ours = functools.partial(model.sweep, beta=betas, h=0.3)
        assert (ours().status == "ok").all()
        yield Case(f"spin glass, {name}", ours)
