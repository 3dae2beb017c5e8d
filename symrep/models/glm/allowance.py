"""How far a right theory may be from the mean of simulations at finite p.

The bias is about one over the number of coefficients that take part. Near a transition it is larger: one
data set behaves as if alpha were off by a relative 1/sqrt(p), so the mean feels the theory's curvature there.
"""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

import numpy as np

from symrep.parameters import Record
from symrep.study.solve import Settings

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

    # These can be 0 in theory and still be biased: the loss of a fit that interpolates, and a shifted intercept.
    floors = {"train_loss": 1e-3 * min(1, abs(record["test_loss"] or 1))}
    if model.has_intercept:
        floors["intercept"] = abs(record["intercept"] - record["h0"])
    allowed = {}
    for name in model.results:
        if (value := record[name]) is not None:
            size = abs(value) + floors.get(name, 0)
            count = selected if name in _OF_SELECTED else taking_part
            curvature = abs(float(np.sum(nearby[name] - value)))
            # If the theory ends within reach of one data set, nothing bounds the bias.
            allowed[name] = _BIAS * size / count + curvature if math.isfinite(curvature) else math.inf
    return allowed | dict.fromkeys(_heavy_tailed(model, record), math.inf)


def scales(model: GLM, record: Record) -> dict[str, float]:
    """The least scales of the headline results that can vanish.

    Noiseless data can be fitted exactly. An intercept is held against the unit of the link function, or against
    the spread of a linear teacher's responses if that is less.
    """
    spread = 1.0
    if model.teacher.kind == "linear":
        spread = math.hypot(record["S"] * math.sqrt(model.spectrum.mean()), record["sigma"])
    return {"mse": 1e-6 * record["S"] ** 2, "intercept": min(1.0, spread)}


def _heavy_tailed(model: GLM, record: Record) -> list[str]:
    """The losses whose sample mean has no usable standard error."""
    both = ["train_loss", "test_loss"]
    if model.teacher.noise == "student" and record["nu"] <= 2 * (1 + model.limits.slope_growth(record)):
        return both
    if model.teacher.kind == "poisson" and record["S"] ** 2 * model.spectrum.mean() > _WIDEST_EXPONENT**2:
        return both
    is_exponential = model.limits.is_exponential(record)
    return (
        ["test_loss"] if is_exponential and (record.get("q_A") or record["q"]) > _WIDEST_EXPONENT**2 else []
    )
