"""Whether a simulation bears a theory out."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

from scipy import special

from symrep.parameters import Record

if TYPE_CHECKING:
    from symrep.model import Model

FALSE_ALARM = 0.01  # the chance that sampling error alone fails a right theory, anywhere in one campaign
_ROUNDING = 1e-8


def judge(model: Model, theory: Record, measured: Record, trials: int, points: int) -> Record:
    """The theory's record, with the measurements, the tolerance of each comparison, and `agrees`.

    A tolerance is the model's allowance for finite size, plus the sampling errors of the simulation and of
    the theory. Bonferroni's rule shares the chance of a false alarm among all results at all `points`.
    """
    names = [name for name in measured if name + "_se" in measured]
    allowed = model.allowance(theory) if theory["status"] == "ok" else {}
    judged = [
        name
        for name in names
        if None not in (theory.get(name), measured[name + "_se"]) and allowed.get(name, 0) < math.inf
    ]
    record, agrees = dict(theory), True
    for name in names:
        record |= {name + "_sim": measured[name], name + "_se": measured[name + "_se"]}
        if name + "_trials" in measured:
            record[name + "_trials"] = measured[name + "_trials"]
        record[name + "_tolerance"] = None
        if name in judged:
            tail = FALSE_ALARM / (2 * len(judged) * points)
            count = measured.get(name + "_trials", trials)
            mean, error = measured[name], measured[name + "_se"]
            if model.may_be_binary(name) and _is_binary(mean, error, count) and 0 <= theory[name] <= 1:
                sampling = _binomial_reach(round(mean * count), count, theory[name], tail)
            else:
                sampling = special.stdtrit(count - 1, tail) * error
            drawn = special.ndtri(tail) * (theory.get(name + "_theory_se") or 0.0)
            tolerance = allowed.get(name, 0) + math.hypot(sampling, drawn) + _ROUNDING * abs(theory[name])
            record[name + "_tolerance"] = float(tolerance)
            agrees &= not misses(record, name)
    if theory["status"] == "ok":
        record["status"] = measured["status"]
    if record["status"] == "ok" and not judged:
        record["status"] = "the theory and the simulation have no result in common"
    return record | {"agrees": agrees and record["status"] == "ok"}


def misses(record: Record, name: str) -> bool:
    tolerance = record.get(name + "_tolerance")
    return tolerance is not None and abs(record[name] - record[name + "_sim"]) > tolerance


def _is_binary(mean: float, error: float, count: int) -> bool:
    """Whether outcomes of 0 and 1 have this mean and standard error."""
    hits = mean * count
    return math.isclose(hits, round(hits)) and math.isclose(error**2 * (count - 1), mean * (1 - mean))


def _binomial_reach(hits: int, count: int, theory: float, tail: float) -> float:
    """How far Clopper and Pearson's interval extends on the theory's side. Sound if all trials agree."""
    if theory < hits / count:
        return float(hits / count - special.betaincinv(hits, count - hits + 1, tail))
    return float(special.betaincinv(hits + 1, count - hits, 1 - tail) - hits / count) if hits < count else 0.0
