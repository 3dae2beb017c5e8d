"""The points of a table, solved on the curves of `curve.py`. Those that differ only in alpha share one."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from symrep.errors import InputError
from symrep.export.screening import Screen
from symrep.models.bayes import curve as on_curve
from symrep.models.bayes.curve import LOG_ALPHA, LOG_QH, MOST_SAMPLES, REFUSALS, SAMPLE_SIZE, SLOPE
from symrep.numeric.state import OUTCOME_COLUMNS
from symrep.parameters import Columns
from symrep.theory import TOLERANCE, Theory

_CURVE_SIZE = SAMPLE_SIZE * MOST_SAMPLES + 1


def solve(theory: Theory, points: Columns) -> dict[str, Any]:
    """As `Theory.solve`, but for the dominant solution, with the error that message passing reaches."""
    rows = np.column_stack([points[name] for name in theory.parameters])
    others = np.delete(rows, list(theory.parameters).index("alpha"), axis=1)
    if (others == others[0]).all():
        return _along_alpha(theory, rows)
    table: dict[str, Any] = {name: np.empty(len(rows)) for name in theory.columns}
    status = np.empty(len(rows), dtype=object)
    order = np.lexsort(others.T)
    for group in np.split(order, 1 + np.flatnonzero(np.diff(others[order], axis=0).any(axis=1))):
        part = _along_alpha(theory, rows[group])
        status[group] = part.pop("status")
        for name, column in part.items():
            table[name][group] = column
    return table | {"status": status.tolist()}


def _along_alpha(theory: Theory, rows: np.ndarray) -> dict[str, Any]:
    points = dict(zip(theory.parameters, rows.T, strict=True))
    alphas, state, curve = points["alpha"], theory.state({}, {}), np.empty(_CURVE_SIZE)
    least, most = alphas.min(), alphas.max()
    state.settings[: state.parameters] = rows[0]
    count = on_curve.scan(state, alphas[0], least, most, curve)
    if count < 0:
        raise InputError(REFUSALS[on_curve.CERTAIN])
    samples = curve[: SAMPLE_SIZE * count].reshape(-1, SAMPLE_SIZE)[::-1]
    heights = samples[:, LOG_ALPHA]
    if (
        count
        and heights[0] < math.log(least)
        and heights[-1] > math.log(most)
        and samples[:, SLOPE].min() > 0
    ):
        # The curve only rises, so each point has one solution, and the driver can follow it along the sweep.
        start = math.exp(np.interp(math.log(alphas[0]), heights, samples[:, LOG_QH]))
        table = theory.solve(points, start={"qh": start})
    else:
        table = {name: np.full(len(rows), np.nan) for name in theory.columns}
        table["status"] = [REFUSALS[on_curve.UNSCANNED]] * len(rows)
    left = [row for row, status in enumerate(table["status"]) if status != "ok"] if count else []
    for row in left:
        answers, best = np.zeros((2, 1, state.n + state.results + OUTCOME_COLUMNS))
        curve[-1] = alphas[row]
        code = on_curve.solve_on_curve(
            theory.state({}, {}), rows[[row]], TOLERANCE, answers, curve, count, best[0]
        )
        table["status"][row] = REFUSALS.get(code, "ok")
        for name, column in theory.columns.items():
            table[name][row] = np.nan if code else answers[0, column]
    return table


def screen(theory: Theory, results: Sequence[str]) -> Screen:
    """For an exported solver, which scans the curve anew for each point."""
    arguments: dict[str, Any] = {
        "curve": [*[0.0] * (_CURVE_SIZE - 1), "alpha"],
        "best": [0.0] * (len(theory.columns) + OUTCOME_COLUMNS),
    }
    return Screen(theory, [on_curve.scan_and_solve], arguments, REFUSALS, [on_curve.CERTAIN], results=results)
