"""The points of a table, solved on the curves of `curve.py`. Those that differ only in alpha share one."""

import functools
import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from symrep.errors import InputError
from symrep.export.screening import Screen
from symrep.models.bayes import curve as on_curve
from symrep.models.bayes.curve import LOG_ALPHA, LOG_QH, MOST_SAMPLES, REFUSALS, SAMPLE_SIZE, SLOPE
from symrep.numeric.state import OUTCOME_COLUMNS
from symrep.parameters import Columns
from symrep.tables import records
from symrep.theory import TOLERANCE, Theory

_CURVE_SIZE = SAMPLE_SIZE * MOST_SAMPLES + 1


def solve(theory: Theory, points: Columns) -> dict[str, Any]:
    """As `Theory.solve`, but for the dominant solution, with the error that message passing reaches."""
    others = [points[name] for name in theory.parameters if name != "alpha"]
    return in_groups(points, others, functools.partial(_along_alpha, theory))


def in_groups(
    points: Columns, keys: list[np.ndarray], solved: Callable[[Columns], dict[str, Any]]
) -> dict[str, Any]:
    """One table, from those that are `solved` for each group of points that are alike in all the keys."""
    columns = np.array(keys, dtype=float)
    if not keys or (columns == columns[:, :1]).all():
        return solved(points)
    order = np.lexsort(columns)
    groups = np.split(order, 1 + np.flatnonzero(np.diff(columns[:, order]).any(axis=0)))
    parts = [solved({name: column[group] for name, column in points.items()}) for group in groups]
    table = {name: np.concatenate([part[name] for part in parts])[np.argsort(order)] for name in parts[0]}
    return table | {"status": table["status"].tolist()}


def _scanned(theory: Theory, row: np.ndarray, alphas: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The curve through a row of parameters, and a view of its samples, from the least qh up."""
    state, curve = theory.state({}, {}), np.empty(_CURVE_SIZE)
    state.settings[: state.parameters] = row
    count = on_curve.scan(state, alphas[0], alphas.min(), alphas.max(), curve)
    if count < 0:
        at = ", ".join(f"{name}={value:g}" for name, value in zip(theory.parameters, row, strict=True))
        raise InputError(f"at {at}, {REFUSALS[on_curve.CERTAIN]}")
    return curve, curve[: SAMPLE_SIZE * count].reshape(-1, SAMPLE_SIZE)[::-1]


def _along_alpha(theory: Theory, points: Columns) -> dict[str, Any]:
    rows, alphas = np.column_stack([points[name] for name in theory.parameters]), points["alpha"]
    curve, samples = _scanned(theory, rows[0], alphas)
    count, least, most = len(samples), alphas.min(), alphas.max()
    heights = samples[:, LOG_ALPHA]
    if (
        count
        and heights[0] < math.log(least)
        and heights[-1] > math.log(most) + 1e-12
        and samples[:, SLOPE].min() > 0
    ):
        # The curve only rises, so each point has one solution, and the driver can follow it along the sweep.
        start = math.exp(np.interp(math.log(alphas[0]), heights, samples[:, LOG_QH]))
        table = theory.solve(points, start={"qh": start})
    else:
        table = {name: np.full(len(rows), np.nan) for name in theory.columns}
        table["status"] = [REFUSALS[on_curve.UNSCANNED]] * len(rows)
    # Fixed rules leave a result blank if it does not settle. Only noiseless data have no finite information.
    is_blank = np.isnan(table["information"] + table.get("test_error", 0)) & (table["is_noiseless"] == 0)
    left = (
        [row for row, status in enumerate(table["status"]) if status != "ok" or is_blank[row]]
        if count
        else []
    )
    for row in left:
        answers, best = np.zeros((2, 1, len(theory.values) + OUTCOME_COLUMNS))
        curve[-1] = alphas[row]
        code = on_curve.solve_on_curve(
            theory.state({}, {}), rows[[row]], TOLERANCE, answers, curve, count, best[0]
        )
        table["status"][row] = REFUSALS.get(code, "ok")
        for name, column in theory.columns.items():
            table[name][row] = np.nan if code else answers[0, column]
    return table


def rough_solutions(theory: Theory, points: Columns) -> Columns | None:
    """Each place where a point's curve passes its alpha, and each end of the curve that is an edge."""
    from symrep.models.bayes.energy import ERROR_FLOOR  # which loads SymPy

    found = []
    for point in records.rows(dict(points)):
        _, samples = _scanned(
            theory, np.array([point[x] for x in theory.parameters]), np.array([point["alpha"]])
        )
        if not len(samples):
            return None
        places, gaps, slopes = (
            samples[:, LOG_QH],
            samples[:, LOG_ALPHA] - math.log(point["alpha"]),
            samples[:, SLOPE],
        )
        passed = [
            np.interp(0, np.array([gaps[k], gaps[k + 1]]) * np.sign(gaps[k + 1] - gaps[k]), places[k : k + 2])
            for k in np.flatnonzero((gaps[:-1] < 0) != (gaps[1:] < 0))
        ]
        starts: list[tuple[float, dict[str, float]]] = [(place, {}) for place in passed]
        starts += [(places[-1], {"mmse": 0.0})] * bool(gaps[-1] < 0 or slopes[-1] < 0.25)
        starts += [(places[0], {"q": 0.0})] * bool(slopes[0] < 0.25)
        for place, edge in starts:
            unknowns = theory.evaluate(point | {"qh": math.exp(place)}, level=0).unknowns
            floored = unknowns["mse"] + float(ERROR_FLOOR) / unknowns["qh"]
            found.append(point | unknowns | {"mmse": floored} | edge)
    return {name: np.array([row[name] for row in found]) for name in found[0]} if found else None


def screen(theory: Theory, results: Sequence[str]) -> Screen:
    """For an exported solver, which scans the curve anew for each point."""
    arguments: dict[str, Any] = {
        "curve": [*[0.0] * (_CURVE_SIZE - 1), "alpha"],
        "best": [0.0] * (len(theory.columns) + OUTCOME_COLUMNS),
    }
    return Screen(
        theory,
        [on_curve.scan_and_solve],
        arguments,
        REFUSALS,
        [on_curve.CERTAIN],
        results=results,
        of_other_solutions=["mse_amp"],
    )
