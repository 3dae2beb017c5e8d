"""The replica-symmetric solutions at many points, each found anew from a few starts.

The equations mostly raise an overlap as it is raised itself. So a frozen start leads to the solution of greatest
overlap, and one with no overlap to that of least. A free diagonal starts near 0 too. Each order parameter starts at
0, and near and halfway to both ends of its range.
"""

from collections.abc import Mapping

import numpy as np

from symrep.parameters import Columns, size
from symrep.study.branches.dominance import are_superseded
from symrep.study.replicated.ansatz import Ansatz

ROUGH = 1e-5  # the relative error of a rough free energy
_ORDER_STARTS = (0.95, 0.4, -0.95, -0.4)
_CLOSE_CALL = 100 * ROUGH
NO_ROOT = "no solution found: the replica-symmetric equations converge from none of their starts"
RUNS_TO_ONE = "no solution found: the overlap runs to 1, or too near it to be resolved"


def roots(
    ansatz: Ansatz, points: Columns, start: Mapping[str, float], *, is_unique: bool = False
) -> np.ndarray:
    """Rough values by start and by point, which are NaN where a start leads nowhere."""
    count, shape = size(points), (-1, size(points), len(ansatz.values))
    betas = np.zeros(count) if ansatz.is_cold else points.get("beta", np.zeros(count))
    starts = _starts(ansatz, 0.25 / (1 + betas), start, is_unique=is_unique)
    rows = np.tile(ansatz.rows(points, count), (len(starts), 1))
    found = ansatz.reached(rows, starts.reshape(len(rows), -1), ansatz.theory)
    # A start may lie where a determinant is negative, and a more frozen one does not. Or fixed rules may overflow.
    for share, is_adaptive in ((1e-2, False), (1e-5, False), *[(1.0, True)] * ansatz.facts["has_patterns"]):
        is_lost = np.isnan(found[:, ansatz.energy]).reshape(-1, count)
        is_lost[-1] &= len(starts) == 1  # the start with no overlap has no other form
        if len(again := np.flatnonzero(is_lost)):
            starts = _starts(ansatz, 0.25 * share / (1 + betas), start, is_unique=is_unique)
            theory = ansatz.adaptive if is_adaptive else ansatz.theory
            found[again] = ansatz.reached(rows[again], starts.reshape(len(rows), -1)[again], theory)
    return found.reshape(shape)


def _starts(ansatz: Ansatz, gaps: np.ndarray, given: Mapping[str, float], *, is_unique: bool) -> np.ndarray:
    """By start, by point and by unknown.

    `gaps` are the shares of the diagonal by which a frozen start falls short of it.
    """
    frozen = np.zeros((len(gaps), len(ansatz.unknowns)))
    melted = frozen.copy()
    for levels, gap, diagonal in ansatz.matrices:
        for level in levels:
            frozen[:, level] = diagonal * (1 - gaps) if diagonal else 1.0
        if gap is not None:
            frozen[:, gap], melted[:, gap] = gaps, 1.0
    starts = []
    for share in _ORDER_STARTS[: 1 if given else None]:
        for place, reach in zip(ansatz.order, ansatz.order_sizes, strict=True):
            starts.append(frozen.copy())
            starts[-1][:, place] = share * reach
    starts.append(frozen)
    if ansatz.facts["free_diagonals"]:
        starts.append(1e-3 * melted)
    starts.append(melted)
    for name, value in given.items():
        starts[0][:, ansatz.unknowns.index(name)] = value
    return np.array(starts[: 1 if given or is_unique else None])


def contenders(ansatz: Ansatz, found: np.ndarray, margin: float = ROUGH) -> np.ndarray:
    """The free energies, with inf for a solution that is lost, superseded, or the same as an earlier one or its
    mirror image.
    """
    energies, unknowns = found[:, :, ansatz.energy], abs(found[:, :, : len(ansatz.unknowns)])
    is_out = np.isnan(energies)
    if len(found) > 1:
        order = found[:, :, : len(ansatz.unknowns)] @ ansatz.to_order
        is_out |= are_superseded(energies, margin, order, same=1e-3)
        if ansatz.facts["free_diagonals"]:  # which move with the overlap, so that no sibling supersedes it
            is_out |= _are_unstable_zeros(ansatz, found)
        are_alike = (abs(unknowns[:, None] - unknowns) <= 1e-3 * (unknowns + 1e-2)).all(axis=3)
        are_alike &= abs(energies[:, None] - energies) <= 1e-7 * abs(energies) + _is_same_side(ansatz, found)
        is_out |= (are_alike & np.tri(len(found), k=-1, dtype=bool)[:, :, None] & ~is_out).any(axis=1)
    return np.where(is_out, np.inf, energies)


def _are_unstable_zeros(ansatz: Ansatz, found: np.ndarray) -> np.ndarray:
    """Where the overlaps are 0 only because they started there, and another start has found a solution."""
    overlaps = found[:, :, [level for matrix in ansatz.matrices for level in matrix.levels]]
    is_unstable = (overlaps < 1e-12).all(axis=2) & (found[:, :, ansatz.values.index("stability")] > 1 + ROUGH)
    return np.asarray(is_unstable & (~is_unstable & np.isfinite(found[:, :, ansatz.energy])).any(axis=0))


def _is_same_side(ansatz: Ansatz, found: np.ndarray) -> np.ndarray:
    order = found[:, :, ansatz.order]
    return np.asarray((abs(order[:, None] - order) < 1e-2).all(axis=3))


def dominant(ansatz: Ansatz, points: Columns, found: np.ndarray) -> tuple[np.ndarray, list[str]]:
    """The driver's answers for the dominant solution among those `found`, and their statuses."""
    count, energies = size(points), contenders(ansatz, found, _CLOSE_CALL)
    least, rows = energies.min(axis=0), ansatz.rows(points, count)
    answers, statuses = solved(ansatz, rows, found[energies.argmin(axis=0), np.arange(count)])
    are_close = energies <= least + 2 * _CLOSE_CALL * (abs(least) + 1e-3)
    for row in np.flatnonzero((are_close.sum(axis=0) > 1) & (least < np.inf)).tolist():
        rivals = found[are_close[:, row], row]
        exact, causes = solved(ansatz, rows[[row] * len(rivals)], rivals)
        # One that cannot be resolved still competes, as it is.
        values = np.where(np.isnan(exact[:, -1:]), rivals, exact[:, : rivals.shape[1]])
        own = contenders(ansatz, values[:, None], 1e-12)[:, 0]
        best = int(np.argmax(own <= own.min() + 1e-12 * abs(own.min())))
        answers[row], statuses[row] = exact[best], causes[best]
    for row in np.flatnonzero(least == np.inf).tolist():
        answers[row], statuses[row] = np.nan, NO_ROOT
    return answers, statuses


def solved(ansatz: Ansatz, rows: np.ndarray, rough: np.ndarray) -> tuple[np.ndarray, list[str]]:
    """`Ansatz.solved`, with two further tries where that fails."""
    answers, statuses = ansatz.solved(rows, rough)
    for row in np.flatnonzero(np.isnan(answers[:, -1]) & np.isfinite(rough[:, ansatz.energy])).tolist():
        own, energy = rough[[row]], rough[row, ansatz.energy]
        if any(
            diagonal and levels and own[0, levels[-1]] > (1 - 1e-6) * diagonal
            for levels, _, diagonal in ansatz.matrices
        ):
            statuses[row] = RUNS_TO_ONE
            continue
        # At a continuous transition 0 is a multiple root, which Newton's method only creeps towards.
        tries = [(np.where(abs(own) < 0.03, 0.0, own), ansatz.exact)]
        for start, theory in tries + [(own, ansatz.adaptive)] * (
            ansatz.facts["is_within_reach"] and ansatz.facts["has_patterns"]
        ):
            [answer], [status] = ansatz.solved(rows[[row]], start, theory)
            is_near = abs(answer[ansatz.energy] - energy) < _CLOSE_CALL * (abs(energy) + 1e-2)
            if is_near and (start is own or abs(answer[ansatz.values.index("stability")]) <= 1 + 1e-7):
                answers[row], statuses[row] = answer, status
                break
    return answers, statuses
