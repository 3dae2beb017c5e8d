"""Whether a simulation bears a theory out, and whether it was fine enough to tell."""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import NamedTuple

from symrep.errors import InputError
from symrep.parameters import Record
from symrep.study.campaigns.advice import advice
from symrep.study.campaigns.comparison import Comparison
from symrep.study.campaigns.simulable import Simulable
from symrep.tables.records import misses

# Both are conventions, not fitted to any simulation.
FALSE_ALARM = 0.01  # the chance that sampling error alone fails a right theory, anywhere in one campaign
RESOLUTION = 0.2  # the widest tolerance that can pass a headline result, as a share of its scale, by default


class Fault(NamedTuple):
    """Why no tolerance, however narrow, would give a verdict."""

    status: str
    remedy: str | None = None


def judge(model: Simulable, theory: Record, measured: Record, trials: int, points: int) -> Record:
    """The theory's record, with the measurements, the tolerance of each comparison, and the verdict."""
    compared = comparisons(model, theory, measured, trials, points) if theory["status"] == "ok" else {}
    record = side_by_side(theory, measured, compared)
    if theory["status"] == "ok":
        record["status"] = measured["status"]
    if found := fault(model, record, compared):
        return concluded(record | {"status": found.status}, found.remedy)
    coarse = too_coarse(model, record)
    return concluded(record, advice(model, theory, compared, coarse, trials) if coarse else None)


def side_by_side(theory: Record, measured: Record, compared: Mapping[str, Comparison]) -> Record:
    record = dict(theory)
    for name in [name for name in measured if name + "_se" in measured]:
        record |= {name + "_sim": measured[name], name + "_se": measured[name + "_se"]}
        if name + "_trials" in measured:
            record[name + "_trials"] = measured[name + "_trials"]
        tolerance = compared[name].tolerance if name in compared else math.inf
        record[name + "_tolerance"] = tolerance if tolerance < math.inf else None
    return record


def fault(model: Simulable, record: Record, compared: Mapping[str, Comparison]) -> Fault | None:
    if record["status"] != "ok":
        return Fault(record["status"])
    if not compared:
        return Fault("the theory and the simulation have no result in common")
    if not _headline(model, record):
        return Fault("ok", f"no headline result ({', '.join(model.headline)}) has a value here")
    return None


def concluded(record: Record, remedy: str | None) -> Record:
    """`remedy` is what would settle a comparison that is too coarse."""
    is_judged = record["status"] == "ok" and not remedy
    return record | {"judged": is_judged, "agrees": is_judged and not missed(record), "advice": remedy}


def missed(record: Record) -> list[str]:
    """The results on which theory and simulation disagree."""
    return [name for name in record if name + "_sim" in record and misses(record, name)]


def too_coarse(model: Simulable, record: Record) -> dict[str, float]:
    """The headline results that a wrong theory could have passed, each with the tolerance that it needs."""
    least_scales, coarse = model.scales(record), {}
    for name in _headline(model, record):
        # Once the theory has missed, the simulation may be the one that shows the result's size.
        sizes = [record.get(name) or 0, record[name + "_sim"] if misses(record, name) else 0]
        needed = (record.get("resolution") or RESOLUTION) * max(least_scales.get(name, 0), *map(abs, sizes))
        if record.get(name + "_tolerance") is None or record[name + "_tolerance"] > needed:
            coarse[name] = needed
    return coarse


def _headline(model: Simulable, record: Record) -> list[str]:
    """Leaves out what is undefined on both sides, like the recall of a node with no neighbours."""
    names = model.headline or [name for name in record if name + "_sim" in record]
    return [name for name in names if (record.get(name), record.get(name + "_sim")) != (None, None)]


def comparisons(
    model: Simulable, theory: Record, measured: Record, trials: int, points: int
) -> dict[str, Comparison]:
    """Bonferroni's rule shares the chance of a false alarm among all results at all `points`."""
    allowed = model.allowance(theory)
    if not isinstance(allowed, Mapping):
        raise InputError("`allowance` must return a bias for each result, as in {'mse': 0.1}")
    names = [name for name in measured if None not in (theory.get(name), measured.get(name + "_se"))]
    outcomes = model.outcomes(theory)
    tests = points * max(1, sum(allowed.get(name, 0) < math.inf for name in names))
    return {
        name: Comparison(
            theory=theory[name],
            theory_error=theory.get(name + "_theory_se") or 0.0,
            mean=measured[name],
            error=measured[name + "_se"],
            trials=measured.get(name + "_trials", trials),
            may_be_binary=model.may_be_binary(name),
            allowance=float(allowed.get(name, 0)),
            tail=FALSE_ALARM / (2 * tests),
            outcomes=outcomes.get(name, 0),
        )
        for name in names
    }
