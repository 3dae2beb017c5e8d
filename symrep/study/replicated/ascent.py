"""Climbing to the greatest free energy over the block sizes, with the other unknowns kept at a root of their equations.

The coordinates are the logarithms of the gaps between overlaps and of the block sizes, so that no step can disorder the
overlaps. The thresholds were set by trial. They decide which solution is found, and never whether it is accepted.
"""

import math
import operator
from typing import NamedTuple

import numpy as np

from symrep.numeric import nearby
from symrep.study.replicated.ansatz import Ansatz

_FLOOR = 1e-9  # of the least overlap, at which it counts as 0 if its equation lowers it further
_CLOSED = 1e-6  # a gap between overlaps that counts as 0
_OVERSHOOT = (
    1.02  # by which a block may outgrow the next on the way, since the equations go on smoothly there
)
NEARLY_ONE = 0.01  # within this, a rough block size does not tell on which side of 1 the true one is
_LINEAR = 0.4  # the relative residual up to which an equation is not taken in logarithms
_MOST_RUNS = 200  # of the kernel, in one climb


class Climb(NamedTuple):
    """`values` are the kernel's at the summit, if there is one.

    `highest` is the greatest free energy that was passed.
    """

    values: np.ndarray | None
    highest: float


class _Root(NamedTuple):
    """A point near a root at fixed block sizes. `step` leads to that root, which moves by `response` as those do.

    `slope` and `curvature` are the free energy's in the block sizes, as the root follows them.
    """

    gaps: np.ndarray
    step: np.ndarray
    residual: float
    response: np.ndarray
    slope: np.ndarray
    curvature: np.ndarray


class _Slopes(NamedTuple):
    """The residuals and their derivatives, in the coordinates. A block size's residual is the free energy's slope."""

    residuals: np.ndarray
    jacobian: np.ndarray


class Ascent:
    """At one point."""

    def __init__(self, ansatz: Ansatz, row: np.ndarray) -> None:
        self._ansatz, count = ansatz, len(ansatz.unknowns)
        self._state = state = ansatz.theory.state({}, {})
        state.settings[: state.parameters] = row
        state.settings[state.parameters :][: state.axes] = ansatz.rough_level
        self._table = np.zeros((state.n, count + 1))
        self._runs_left, self._to_gaps = 0, np.eye(count)
        for levels, _, _ in ansatz.matrices:
            self._to_gaps[levels[1:], levels[:-1]] = -1.0
        self._from_gaps = np.linalg.inv(self._to_gaps)
        self._is_real = np.isin(np.arange(count), ansatz.order)
        self._blocks = np.array(ansatz.blocks)
        self._least = [levels[0] for levels, _, _ in ansatz.matrices]
        self._between = [level for levels, _, _ in ansatz.matrices for level in levels[1:]]
        self._bounded = [(np.array(levels), diagonal) for levels, _, diagonal in ansatz.matrices if diagonal]

    def is_defined(self, unknowns: np.ndarray) -> bool:
        return self._slopes(self._to_gaps @ unknowns) is not None

    def block_slopes(self, unknowns: np.ndarray) -> np.ndarray:
        """The free energy's, in the logarithms of the block sizes, or 0 where it is undefined."""
        slopes = self._slopes(np.maximum(self._to_gaps @ unknowns, np.where(self._is_real, -np.inf, _FLOOR)))
        return np.zeros(len(self._blocks)) if slopes is None else slopes.residuals[self._blocks]

    def climb(self, unknowns: np.ndarray, known: list[np.ndarray], *, holds_order: bool) -> Climb:
        """From these iterated unknowns. It ends early on nearing one of the `known` summits."""
        gaps, blocks = self._to_gaps @ unknowns, self._blocks
        gaps[self._least] = np.maximum(gaps[self._least], _FLOOR)
        is_free = ~self._is_real if holds_order else np.ones(len(gaps), dtype=bool)
        is_free[blocks] = False
        self._runs_left, smallest_block, highest = _MOST_RUNS, 1e-4 * gaps[blocks[0]], -np.inf
        radius = min([0.6, *(0.3 * np.diff(np.log(gaps[blocks])).clip(0.02, 1.0))])
        foothold, stride, presses = None, np.zeros(len(gaps)), 0
        while self._runs_left > 0 and presses < 3 and gaps[blocks[0]] > smallest_block:
            if (root := self._relaxed(gaps, is_free, foothold)) is None:
                radius, stride = radius / 3, stride / 3  # the last stride has left the solution behind
                if foothold is None or radius < 1e-3:
                    break
                gaps = self._moved(foothold.gaps, foothold.step + stride)
                continue
            gaps, is_ordered = root.gaps, self._ratios(root.gaps[blocks]).max() < 1
            if root.residual < 2e-3 and is_ordered:
                highest = max(highest, self._values()[self._ansatz.energy])
            rise, is_concave = _uphill(root.slope, root.curvature, radius)
            if is_concave and max(abs(rise).max(), abs(root.step).max()) < 1e-3:
                ratios = self._ratios(gaps[blocks])
                may_be_ordered = (ratios[:-1] < 1).all() and ratios[-1] < 1 + NEARLY_ONE / 5
                return Climb(self._summit(gaps) if may_be_ordered else None, highest)
            rise, is_pressed = self._confined(gaps[blocks], rise)
            presses += is_pressed
            if foothold is not None:
                radius = min(1.3 * radius, 1.2) if rise @ stride[blocks] > 0 else radius / 2
            foothold, stride = root, root.response @ rise
            stride /= max(1.0, abs(stride).max() / 0.9)
            gaps = self._moved(gaps, root.step + stride)
            for summit in known if is_concave else ():
                if np.allclose(self._to_gaps @ summit[: len(gaps)], gaps, rtol=0.05, atol=1e-6):
                    return Climb(summit, highest)
        return Climb(None, highest)

    def _relaxed(self, gaps: np.ndarray, is_free: np.ndarray, foothold: _Root | None) -> _Root | None:
        """Near the root to which the flow leads at these block sizes. None if a gap closes on the way."""
        blocks, before, step, retreats = self._blocks, None, np.zeros(len(gaps)), 0
        closed = _CLOSED if foothold is None else np.maximum(self._openings(foothold.gaps) / 30, _CLOSED)
        while self._runs_left > 0 and (self._openings(gaps) > closed).all():
            self._runs_left -= 1
            if (slopes := self._slopes(gaps)) is None:
                if before is None or (retreats := retreats + 1) > 3:
                    break
                gaps = self._moved(before, step / 3**retreats)
                continue
            free = self._moving(gaps, slopes, is_free)
            step, response = np.zeros(len(gaps)), np.zeros((len(gaps), len(blocks)))
            step[free], response[free], is_attracted = _relaxation(slopes, free, blocks)
            residual = abs(slopes.residuals[free]).max()
            if is_attracted and max(abs(step).max(), 2 * residual) < 0.1 / len(blocks) ** 2:
                response[blocks], rows = np.eye(len(blocks)), slopes.jacobian[blocks]
                return _Root(
                    gaps, step, residual, response, slopes.residuals[blocks] + rows @ step, rows @ response
                )
            before, gaps, retreats = gaps, self._moved(gaps, step), 0
        return None

    def _slopes(self, gaps: np.ndarray) -> _Slopes | None:
        state, count, blocks = self._state, len(gaps), self._blocks
        state.work[:count] = self._from_gaps @ gaps
        nearby.linearise(state.address, state.settings, state.work, state.n, self._table)
        table = self._to_gaps @ self._table[:count]
        if not np.isfinite(table.sum()):
            return None
        sides, units = table[:, -1], np.where(self._is_real, 1.0, gaps)
        # Near a root the residuals are linear, since their sum fixes the gap below the diagonal, which may be far
        # smaller than their squares. Far from it they are logarithms, and an equation that gives a gap no size
        # shrinks it.
        is_linear, positive = (
            self._is_real | (abs(sides / units - 1) < _LINEAR),
            np.maximum(sides, 1e-8 * units),
        )
        residuals = np.where(is_linear, (sides - gaps) / units, np.log(positive / units))
        rows = np.where(is_linear, 1 / units, (sides == positive) / positive)
        residuals[blocks], rows[blocks] = sides[blocks] * gaps[blocks], gaps[blocks]
        jacobian = rows[:, None] * (table[:, :-1] @ self._from_gaps) * units
        own = -np.ones(count)
        own[blocks] = residuals[blocks]
        jacobian.flat[:: count + 1] += own
        return _Slopes(residuals, jacobian)

    def _moving(self, gaps: np.ndarray, slopes: _Slopes, is_free: np.ndarray) -> np.ndarray:
        """The unknowns that Newton's method moves. A least overlap that is falling to 0 is simply lowered, in place."""
        is_free = is_free.copy()
        for k in self._least:
            residual = slopes.residuals[k]
            keeps_falling = slopes.jacobian[k, k] > residual * (residual > -_LINEAR) - 1e-4
            if residual < 0 and gaps[k] < 1e-2 and (keeps_falling or gaps[k] < 2 * _FLOOR):
                gaps[k], is_free[k] = max(gaps[k] * min(math.exp(residual), 0.02), _FLOOR), False
        return np.flatnonzero(is_free)

    def _moved(self, gaps: np.ndarray, change: np.ndarray) -> np.ndarray:
        change = np.clip(change, -1.0, 1.0)
        moved = np.where(self._is_real, gaps + np.clip(change, -0.25, 0.25), gaps * np.exp(change))
        for number, (levels, gap, diagonal) in enumerate(self._ansatz.matrices):
            old, rates = gaps[levels].tolist(), change[levels].tolist()
            rest = rest_rate = 0.0
            if diagonal:  # what is left below the diagonal moves in its logarithm too
                rest = diagonal - sum(old)
                rest_rate = min(max(-sum(map(operator.mul, old, rates)) / rest, -1.0), 1.0)
                moved[levels] *= diagonal / (moved[levels].sum() + rest * math.exp(rest_rate))
            if number == 0:
                own = (rest, rest_rate) if gap is None else (gaps[gap], change[gap])
                inner = zip(
                    [*old[1:], rest],
                    [*rates[1:], rest_rate],
                    gaps[self._blocks],
                    change[self._blocks],
                    strict=False,
                )
                self._keep_eigenvalue(moved, [own, *((x * d, a + b) for d, a, x, b in inner)])
        return moved

    def _keep_eigenvalue(self, moved: np.ndarray, terms: list[tuple[float, float]]) -> None:
        """Correct a step, to second order, so that the largest eigenvalue moves as its `terms` and their rates
        foretell.

        A determinant such as that of Hopfield's patterns pins that eigenvalue, and so bends the valley of solutions.
        """
        levels, gap, diagonal = self._ansatz.matrices[0]
        total = sum(term for term, _ in terms)
        wanted = total * math.exp(sum(term * rate for term, rate in terms) / total)
        for _ in range(1 if gap is not None else 2):
            own = moved[levels].tolist()
            rest = diagonal - sum(own) if diagonal else 0.0
            shared = sum(map(operator.mul, [*own[1:], rest], moved[self._blocks].tolist()))
            factor = wanted / (shared + (rest if gap is None else moved[gap]))
            moved[self._blocks] *= factor
            if gap is not None:
                moved[gap] *= factor
            elif factor * rest < sum(own):
                moved[levels] *= 1 - (factor - 1) * rest / sum(own)

    def _openings(self, gaps: np.ndarray) -> np.ndarray:
        """The gaps that must stay open. That below the diagonal may be far smaller at a finite temperature."""
        rests = [
            (diagonal - gaps[levels].sum()) * (1 if self._ansatz.is_cold else 1e6)
            for levels, diagonal in self._bounded
        ]
        return np.array([*gaps[self._between], *rests])

    def _ratios(self, sizes: np.ndarray) -> np.ndarray:
        """Each block size over the next."""
        return sizes / np.append(sizes[1:], np.inf if self._ansatz.is_cold else 1.0)

    def _confined(self, sizes: np.ndarray, rise: np.ndarray) -> tuple[np.ndarray, bool]:
        """The part of a stride that keeps the blocks in order, and whether they press against that order."""
        ratios, growth = self._ratios(sizes), rise - np.append(rise[1:], 0.0)
        if not (is_over := ratios * np.exp(growth) > _OVERSHOOT).any():
            return rise, False
        share = (np.log(_OVERSHOOT / ratios[is_over]) / growth[is_over]).min()
        return share * rise, bool((ratios[is_over] > 1).any())

    def _values(self) -> np.ndarray:
        work, n = self._state.work, self._state.n
        return np.concatenate([work[:n], work[n * (n + 2) :][: self._state.results]])

    def _summit(self, gaps: np.ndarray) -> np.ndarray:
        values = self._values()
        values[[k for k in self._least if gaps[k] < 2 * _FLOOR]] = 0.0
        return values


def _relaxation(slopes: _Slopes, free: np.ndarray, blocks: np.ndarray) -> tuple[np.ndarray, np.ndarray, bool]:
    """A step along the equations' flow, which near an attracting root is Newton's, and that root's motion with
    the blocks.
    """
    rows, residuals = slopes.jacobian[free], slopes.residuals[free]
    matrix = -rows[:, free]
    growth = -np.linalg.eigvals(matrix).real.min()
    matrix.flat[:: len(free) + 1] += 2 * max(growth, 0.0) + 0.2 * min(abs(residuals).max(), 1.0) + 1e-14
    solved = np.linalg.solve(matrix, np.column_stack([residuals, rows[:, blocks]]))
    return solved[:, 0] / max(1.0, abs(solved[:, 0]).max()), solved[:, 1:], bool(growth < 0)


def _uphill(slope: np.ndarray, curvature: np.ndarray, radius: float) -> tuple[np.ndarray, bool]:
    """Newton's step, turned round along any direction in which the free energy is convex, and whether there is none."""
    bends, directions = (
        (curvature[0], np.ones((1, 1))) if len(slope) == 1 else np.linalg.eigh(curvature + curvature.T)
    )
    along = directions.T @ slope * (1 if len(slope) == 1 else 2)
    rise = np.where(
        bends < 0, np.clip(along / -np.minimum(bends, -1e-300), -radius, radius), radius * np.sign(along)
    )
    return directions @ rise, bool((bends < 0).all())
