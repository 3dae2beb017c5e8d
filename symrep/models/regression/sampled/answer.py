"""The results of a converged sample, and their errors by the delta method.

The driver solves the last local model again for a sample that is moved a little along each direction of its error.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from symrep.errors import UnsolvedError
from symrep.models.regression.population import RATES
from symrep.models.regression.sampled import local_model
from symrep.models.regression.sampled.iteration import Converged
from symrep.models.regression.sampled.rows import RowEquations
from symrep.parameters import Columns, size

# It adds to a table, at these points, the results that follow from its others.
Completion = Callable[[dict[str, Any], Columns], None]

_MOVE = 0.1  # in standard errors
_LEFT_OVER = 0.1  # about the share of its last step by which the iteration is still off
_OF_THE_DATA = ("S", "S_tilde", "censored", "Lambda0")  # results that do not depend on the fit


def answer(rows: RowEquations, converged: Converged, points: Columns, complete: Completion) -> Columns:
    """Each result with `NAME_theory_se`, and `residual` and `error`, at points that share their sample."""
    measured, slopes, signal, count = converged.measured, converged.slopes, converged.signal, size(points)
    of_the_fits = np.zeros((3, len(measured.values)))
    of_the_fits[:, :3] = converged.accuracy * local_model.unit_moves(measured.values[:3])
    # In a triangular factor only the first three directions move the overlaps, and so the driver's solution.
    moves = np.asarray(
        np.linalg.qr(_MOVE * np.vstack([np.nan_to_num(measured.errors), of_the_fits]), mode="r")
    )
    # The first sample is the real one, and the last has only the response ratio moved.
    samples = measured.values + np.pad(moves, [(1, 1), (0, 0)])
    ratios = np.full(len(samples), converged.response_ratio[0])
    ratios[-1] += _MOVE * converged.response_ratio[1]

    place = measured.conjugates.place(signal)
    model = local_model.parameters(signal, place, samples[:4, :3], slopes[:3])
    columns = {name: np.tile(x, 4) for name, x in points.items()}
    columns |= {name: np.repeat(x, count) for name, x in model.items()}
    solved = rows.solve(columns, converged.solved, measured.conjugates)
    if failures := [status for status in solved.pop("status") if status != "ok"]:
        raise UnsolvedError(failures[0])
    order = np.concatenate([np.arange(4 * count), np.tile(np.arange(count), len(samples) - 4)])
    solved, columns = ({name: x[order] for name, x in part.items()} for part in (solved, columns))
    steps = rows.conjugates(solved).place(signal)[::count] - place
    corrections = steps @ slopes.T
    sampled = dict(zip(measured.names, (samples + corrections).T, strict=True)) | {"response ratio": ratios}
    results = rows.results(columns, solved, {name: np.repeat(x, count) for name, x in sampled.items()})
    complete(results, columns)

    residual = max(np.abs(corrections[0, :3]).max(), solved["residual"][0])
    last_step = max(np.abs(steps[0]).max(), residual)
    # Near a transition, the equations magnify what the fits have left.
    magnified = of_the_fits[:, :3] @ np.linalg.solve(moves[:3, :3], steps[1:4] - steps[0])
    bounds = {
        "residual": residual,
        "error": last_step + converged.accuracy + np.abs(magnified).sum(axis=0).max(),
    }
    return _with_errors(results, count, _LEFT_OVER * last_step + converged.accuracy, converged) | bounds


def _with_errors(results: Columns, count: int, unconverged: float, converged: Converged) -> Columns:
    """The controls can leave next to no sampling error, as for a ridge, so the share `unconverged` counts too."""
    found = {}
    for name, column in results.items():
        value, *moved = column.reshape(-1, count)
        error = np.hypot(np.linalg.norm(moved - value, axis=0) / _MOVE, unconverged * value)
        if name in RATES:  # one that was never seen, or always, is known only to about one case
            among = {"tpr": converged.sparsity, "fpr": 1 - converged.sparsity, "fdp": results["nonzero"][0]}
            cases = max(1, converged.coefficients * among.get(name, 1))
            value, error = value.clip(0, 1), np.maximum(error, 1 / cases)
        found[name], found[name + "_theory_se"] = value, error * (name not in _OF_THE_DATA)
    return found
