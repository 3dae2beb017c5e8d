"""How far a right theory may be from the mean of simulations at finite p.

The bias is about one over the number of coefficients that take part. Near a transition it is larger: one
data set behaves as if alpha were off by a relative 1/sqrt(p), so the mean feels the theory's curvature there.
"""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

import numpy as np

from symrep.numeric.rows import apply
from symrep.parameters import Record
from symrep.verbs.solve import Settings

if TYPE_CHECKING:
    from symrep.models.glm.model import GLM

_BIAS = 1.5
_OF_SELECTED = ("m", "q", "slope", "scatter", "nonzero")
# A mean of exp(s z) over a simulation's rows misses the rare ones that make its variance once s is past this.
_WIDEST_EXPONENT = 2.0


def allowance(model: GLM, record: Record) -> dict[str, float]:
    p, alpha = record["p"], record["alpha"]
    taking_part = p * min(alpha, 1 if model.penalty.is_quadratic else record["sparsity"])
    selected = min(taking_part, max(1, p * record.get("nonzero", 1)))
    values = {name: record[name] for name in model.parameters}
    values["alpha"] = alpha * np.exp(np.array([-1, 1]) / math.sqrt(p * min(alpha, 1)))
    nearby = model.predict(model.points(values), Settings.checked())

    # These can be 0 in theory: an intercept by symmetry, and the loss of a fit that interpolates.
    floors = {"intercept": math.sqrt(record["q"]), "train_loss": 1e-3 * min(1, abs(record["test_loss"] or 1))}
    allowed = {}
    for name in model.results:
        if (value := record[name]) is not None:
            size = abs(value) + floors.get(name, 0)
            count = selected if name in _OF_SELECTED else taking_part
            allowed[name] = _BIAS * size / count + abs(float(np.nansum(nearby[name] - value)))
    return allowed | dict.fromkeys(_heavy_tailed(model, record), math.inf)


def _heavy_tailed(model: GLM, record: Record) -> list[str]:
    """The losses whose sample mean has no usable standard error."""
    both = ["train_loss", "test_loss"]
    if model.teacher.noise == "student" and record["nu"] <= 2 * (1 + model.limits.slope_growth(record)):
        return both
    if model.teacher.kind == "poisson" and record["S"] ** 2 * model.spectrum.mean() > _WIDEST_EXPONENT**2:
        return both
    is_exponential = not (apply(model.loss.jet(record), np.array([-200.0, 200.0]), 1.0)[0] < 1e30).all()
    return (
        ["test_loss"] if is_exponential and (record.get("q_A") or record["q"]) > _WIDEST_EXPONENT**2 else []
    )
