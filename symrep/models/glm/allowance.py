"""The finite-size bias of each result, in the form that `regression/finite_size.py` describes."""

import math
from collections.abc import Mapping

import numpy as np

from symrep.compiler.formula import Formula
from symrep.compiler.kernels import Tables
from symrep.models.glm.checks import problem as entry
from symrep.models.glm.checks.existence import influence_growth
from symrep.models.glm.limits import grows_exponentially
from symrep.models.glm.results import RATES
from symrep.models.regression.finite_size import bias
from symrep.models.regression.teacher import CLASSES
from symrep.numeric.surveys import DEVIATIONS
from symrep.parameters import Record
from symrep.theory import Theory

_FITTING = 1e-6  # more than the relative error of a fit's coefficients
_OF_SELECTED = ("m", "q", "slope", "scatter", "nonzero", "fdp")
# A mean of exp(s z) over a simulation's rows misses the rare ones that make its variance once s is past this.
_WIDEST_EXPONENT = 2.0
_OF_NEW_ROWS = ("test_loss", "test_error", *CLASSES)
_INTERCEPT_NODES = 21  # odd, so that the middle one is the solution itself


def allowance(
    record: Record, nearby: Mapping[str, np.ndarray], penalty: Formula, sparsity: float
) -> dict[str, float]:
    """For each result in `nearby`, which holds the theory's values at the `nearby_alphas`."""
    p = record["p"]
    taking_part = p * min(record["alpha"], 1 if penalty.is_quadratic else sparsity)
    if record.get("q_A") and "m" not in nearby:  # random features, which may have fewer inputs
        taking_part = min(taking_part, p / record["width"])
    selected = min(taking_part, max(1, p * (record["nonzero"] if "nonzero" in nearby else 1)))
    # These can be 0 in theory and still be biased: the loss of a fit that interpolates, and a shifted intercept.
    floors = {"train_loss": 1e-3 * min(1, abs(record["test_loss"] or 1))}
    if record.get("intercept") is not None:
        floors["intercept"] = abs(record["intercept"] - record.get("h0", 0.0))
    # The fitter's own error is all that a simulation shows of exact recovery.
    least = _FITTING * math.sqrt(record.get("q") or 0) if record.get("scatter") == 0 else 0.0
    allowed = {}
    for name in nearby:
        if (value := record[name]) is not None:
            size = abs(value) + floors.get(name, 0)
            count = selected if name in _OF_SELECTED else taking_part
            if (
                name in RATES and value
            ):  # a small one lies in a tail, which a small change of its width moves far
                size *= 1 - math.log(value)
            allowed[name] = bias(value, nearby[name], size / count) + least * (name != "mse" or least)
    return allowed


def of_intercepts_noise(record: Record, theory: Theory, tables: Tables) -> dict[str, float]:
    """How far the intercept's scatter between data sets moves the mean of each result for new rows.

    The intercept is an unpenalised coefficient, so its variance is qh/Vh**2 over p. A strong penalty shrinks the
    rest of the fitted field to that size, and the scatter then decides many new rows' labels.
    """
    names = [name for name in _OF_NEW_ROWS if record.get(name) is not None]
    deviation = math.sqrt(record["qh"] / record["p"]) / record["Vh"]
    nodes, weights = np.polynomial.hermite_e.hermegauss(_INTERCEPT_NODES)
    moved = [
        theory.evaluate(record | {"intercept": record["intercept"] + deviation * z}, tables, level=0).results
        for z in nodes
    ]
    means = {name: np.average([results[name] for results in moved], weights=weights) for name in names}
    shifts = {name: abs(mean - moved[_INTERCEPT_NODES // 2][name]) for name, mean in means.items()}
    return {name: shift for name, shift in shifts.items() if math.isfinite(shift)}


def heavy_tailed_losses(record: Record, loss: Formula, problem: np.ndarray) -> list[str]:
    """The results whose sample mean has no usable standard error."""
    power = problem[entry.TAIL_INDEX]
    if power < math.inf and power <= 2 * (1 + influence_growth(loss.jet(record))):
        return ["train_loss", "test_loss"]
    if problem[entry.IS_COUNT] and problem[entry.HIGHEST_RESPONSE] > math.exp(DEVIATIONS * _WIDEST_EXPONENT):
        return ["train_loss", "test_loss"]
    is_wide = (record.get("q_A") or record["q"] or 0) > _WIDEST_EXPONENT**2
    return ["test_loss"] if is_wide and grows_exponentially(loss, record) else []


def scales(problem: np.ndarray, *, is_additive: bool) -> dict[str, float]:
    """The least scales of the headline results that can vanish.

    Noiseless data can be fitted exactly. An intercept is compared with the unit of the link function, or with the
    spread of a linear teacher's responses if that is less.
    """
    spread = math.hypot(entry.field_deviation(problem), problem[entry.NOISE_SCALE]) if is_additive else 1.0
    return {"mse": 1e-6 * problem[entry.TRUE_SIZE] ** 2, "intercept": min(1.0, spread)}
