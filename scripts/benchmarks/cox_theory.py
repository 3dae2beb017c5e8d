"""Cold solves of the exact Cox theory, error estimate included, against a hand-written solver."""

import functools
from collections.abc import Iterator

import numpy as np
from benchmarks.baselines import cox
from benchmarks.harness import Case

from symrep import Cox

NET = "eta*b**2+lam*Abs(b)"
POINTS = {
    "ridge": ("eta*b**2", {"zeta": 0.5, "S": 1, "eta": 0.05}),
    "ridge, censored": ("eta*b**2", {"zeta": 0.5, "S": 1, "eta": 0.05, "t_max": 2}),
    "ridge, zeta = 2": ("eta*b**2", {"zeta": 2, "S": 2, "eta": 0.2}),
    "lasso, censored": (NET, {"zeta": 2, "S": 1, "eta": 0, "lam": 0.5, "sparsity": 0.1, "t_end": 1}),
}


def cases() -> Iterator[Case]:
    for name, (penalty, point) in POINTS.items():
        ours, baseline = functools.partial(Cox(penalty).solve, **point), functools.partial(cox.exact, **point)
        solved = ours()
        np.testing.assert_allclose([solved["w"], solved["v"], solved["u2"]], baseline(), rtol=1e-8)
        yield Case(f"Cox, exact hazard: {name}", ours, baseline, "NumPy and SciPy", speedup=20)
    for hazard in ("exact", "variational"):
        curve = functools.partial(Cox(hazard=hazard).tabulate, zeta=0.5, S=1, eta="0.01:3:50:log")
        yield Case(f"Cox, {hazard} hazard: 50-point curve", curve)
    study = {"p": 60, "S": 1, "eta": 0.3, "t_end": 1, "effect": 0.25}
    yield Case(
        "Cox, the least N for a power", functools.partial(Cox().find, "N", where={"power": 0.8}, **study)
    )
