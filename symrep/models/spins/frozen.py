"""The one-step solution on the edge q1 = 1, where the equations of state have no root.

A pattern's energy that jumps makes any distance between the configurations of one state costly, so the state may be
a single configuration. A block of x1 replicas is then one replica at the inverse temperature beta x1, and the free
energy is the symmetric one there. That is greatest where the symmetric entropy is 0.
"""

from collections.abc import Callable

import numpy as np

from symrep.parameters import Record
from symrep.study.replicated.breaking import MARGIN
from symrep.theory import TOLERANCE

_MOST_HALVINGS = 40


def frozen(symmetric: Callable[[float], Record], beta: float, steps: int) -> Record | None:
    """Its results, given the symmetric ones at any beta. None if there is no such solution, or it is not resolved."""
    from scipy.optimize import brentq

    if symmetric(beta)["entropy"] >= -MARGIN:
        return None
    warm, cold = min(beta, 1e3), beta
    for _ in range(_MOST_HALVINGS):
        if (entropy := symmetric(warm)["entropy"]) > 0:
            break
        warm, cold = warm / 2, warm if entropy < 0 else cold
    try:
        freezing = brentq(lambda x: symmetric(x)["entropy"], warm, cold, xtol=1e-300, rtol=1e-14)
    except ValueError:  # no change of sign, or a point between that is not solved
        return None
    there, beside = symmetric(freezing), symmetric(freezing * (1 + 1e-4))
    error = there["error"] + (there["error"] + abs(there["entropy"])) * 1e-4 / abs(
        beside["entropy"] - there["entropy"]
    )
    if not (error <= TOLERANCE and there["stability"] <= 1):
        return None
    record = {name: there[name] for name in ("m", "mh", "energy", "free_energy", "residual")}
    record |= {
        "q0": there["q"],
        "qh0": there["qh"] * (beta / freezing) ** 2,
        "mh": there["mh"] * beta / freezing,
    }
    for level in range(1, steps + 1):
        record |= {
            f"q{level}": 1.0,
            f"qh{level}": np.nan,
            f"x{level}": freezing / beta if level == 1 else 1.0,
        }
    return record | {
        "entropy": 0.0,
        "stability": np.nan,
        "error": error,
    }
