"""The physical solution at one point, with up to K steps of symmetry breaking.

At fixed order parameters the free energy is the greatest over overlaps and block sizes, and each further step can
only raise it. So each symmetric solution is broken one step at a time, with its order parameters held: a new level
is put in at several places, and each start is climbed. If that gains nothing, the solution stands. Otherwise the
order parameters are let go, and the solution that they settle at takes its place. Of those that are left, the least
free energy dominates.
"""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterator, Mapping

import numpy as np

from symrep.errors import UnsolvedError
from symrep.study.replicated import symmetric
from symrep.study.replicated.ansatz import Ansatz, Solution
from symrep.study.replicated.ascent import NEARLY_ONE, Ascent
from symrep.study.replicated.splitting import Levels
from symrep.study.replicated.symmetric import NO_ROOT, ROUGH, contenders

MARGIN = 1e-8  # by which `stability` may pass 1, or an entropy 0, through its own error
_LOOSE = 1e-6  # the tolerance of the values that a refusal quotes
_SHARES = np.linspace(0.05, 0.95, 13).tolist()  # of the way from one overlap to the next
_NOTHING = 1e-100  # a diagonal that leaves no room for overlaps


class Search:
    """`ansatz_at` gives the equations for a number of steps."""

    def __init__(self, ansatz_at: Callable[[int], Ansatz], steps: int, point: Mapping[str, float]) -> None:
        self._ansatz_at, self._steps, self._point = ansatz_at, steps, point
        self._ascents: dict[int, Ascent] = {}

    def physical(self, roots: np.ndarray, *, explores: bool = True, floor: float = -np.inf) -> Solution:
        """From the rough symmetric solutions. Unless it `explores`, no order parameter is started anew.

        One that is clearly below a known `floor` is left rough.
        """
        ansatz = self._ansatz_at(0)
        energies, found = contenders(ansatz, roots[:, None])[:, 0], list[Solution]()
        for k in np.argsort(energies, kind="stable").tolist():
            if energies[k] < min((x.energy + _noise(x) for x in found), default=np.inf):
                is_new = explores and not any(x.has_order for x in found)
                found += self._broken(Solution(ansatz, roots[k]), explores=is_new)
        if not found:
            raise UnsolvedError(NO_ROOT if energies.min() == np.inf else _LOST)
        least = min(found, key=lambda x: x.energy)
        if least.energy + _noise(least) < floor:
            return least
        rivals = [self.solved(x) for x in found if x.energy <= least.energy + _noise(least)]
        best = min(x.energy for x in rivals)
        return self._unless_unfinished(next(x for x in rivals if x.energy <= best + 1e-12 * abs(best)))

    def from_start(self, start: Mapping[str, float]) -> Solution:
        """The summit that these values of the unknowns lead to."""
        ansatz = self._ansatz_at(self._steps)
        unknowns = ansatz.theory.starting_values(self._point, {}, start)
        if (summit := self._ascent(ansatz).climb(unknowns, [], holds_order=False).values) is None:
            raise UnsolvedError(
                "no solution found: the given start leads to none with its overlaps and blocks in order"
            )
        return self.solved(Solution(ansatz, summit))

    def beside(self, roots: np.ndarray, order: Mapping[str, float]) -> Solution:
        """The solution that these order parameters lead to. `roots` has the symmetric one that they lead to.

        Breaking may keep an ordered state alive where the symmetric equations have lost it.
        """
        found = self.physical(roots, explores=False)
        if found.has_order or not found.ansatz.steps or not any(order.values()):
            return found
        ansatz, ascent = found.ansatz, self._ascent(found.ansatz)
        start = found.values[: len(ansatz.unknowns)].copy()
        start[[ansatz.unknowns.index(name) for name in order]] = list(order.values())
        for holds_order in (True, False):
            if (summit := ascent.climb(start, [], holds_order=holds_order).values) is None:
                return found
            start, ordered = summit[: len(start)], Solution(ansatz, summit)
        return self.solved(ordered)

    def solved(self, rough: Solution) -> Solution:
        ansatz, rows = rough.ansatz, rough.ansatz.rows(self._point, 1)
        if len(rough.values) > len(ansatz.values):
            return rough
        solve = Ansatz.solved if ansatz.steps else symmetric.solved
        [answer], [status] = solve(ansatz, rows, rough.values[None])
        if _confirms(solution := Solution(ansatz, answer), rough):
            return solution
        if status != "ok" and not (
            ansatz.steps and status.startswith(("not resolved: finer", "no solution found"))
        ):
            raise UnsolvedError(status)
        cause = _ILL_CONDITIONED.format(_steps(ansatz.steps))
        if _confirms(
            loose := Solution(ansatz, ansatz.solved(rows, rough.values[None], tolerance=_LOOSE)[0][0]), rough
        ):
            shown = ", ".join(
                f"{name}={loose.result(name):.6g}" for name in [*ansatz.unknowns, "free_energy"]
            )
            cause += f". To {_LOOSE:g}, it has {shown}"
        raise UnsolvedError(cause)

    def _ascent(self, ansatz: Ansatz) -> Ascent:
        if ansatz.steps not in self._ascents:
            self._ascents[ansatz.steps] = Ascent(ansatz, ansatz.rows(self._point, 1)[0])
        return self._ascents[ansatz.steps]

    def _broken(self, parent: Solution, *, explores: bool) -> list[Solution]:
        """What becomes of a solution, with all the steps that are allowed."""
        if parent.ansatz.steps == self._steps:
            return [parent]
        ansatz = self._ansatz_at(parent.ansatz.steps + 1)
        if (parent.diagonals <= _NOTHING).any() or (child := self._highest(parent, ansatz)) is None:
            return [parent]
        starts = [child.values[: len(ansatz.unknowns)].copy()]
        is_ordered = child.has_order
        if not is_ordered and explores:  # breaking may have made room for an ordered state
            for (place, reach), sign in itertools.product(
                zip(ansatz.order, ansatz.order_sizes, strict=True), (1, -1)
            ):
                starts.append(starts[0].copy())
                starts[-1][place] = 0.6 * sign * reach
        summits = [] if is_ordered else [child.values]
        for start in starts[0 if is_ordered else 1 :]:
            summit = self._ascent(ansatz).climb(start, summits, holds_order=False).values
            if summit is not None and not any(
                np.allclose(abs(summit), abs(x), 1e-2, 1e-4, True) for x in summits
            ):
                summits.append(summit)
        if not summits and child.energy < parent.energy + _noise(parent):
            return [parent]
        rivals = [] if self._supersedes(child, parent) else [parent]
        return rivals + [x for top in summits for x in self._broken(Solution(ansatz, top), explores=explores)]

    def _supersedes(self, child: Solution, parent: Solution) -> bool:
        """A climb lets free diagonals move. If it has left the parent's valley, it says nothing against the parent."""
        if instability(parent) or np.allclose(child.diagonals, parent.diagonals, rtol=1e-2):
            return True
        ansatz = child.ansatz
        for levels in Levels.of(child).with_diagonals(Levels.of(parent).diagonals):
            unknowns = dict(zip(ansatz.unknowns, levels.unknowns(ansatz, parent.order), strict=True))
            if (
                ansatz.theory.evaluate({**self._point, **unknowns}, level=2).results["free_energy"]
                > parent.energy
            ):
                return True
        return False

    def _highest(self, parent: Solution, ansatz: Ansatz) -> Solution | None:
        """The best with one step more and the same order parameters, if that is better."""
        ascent, summits, highest = self._ascent(ansatz), list[np.ndarray](), -np.inf
        levels, is_unstable = Levels.of(parent), not parent.result("stability") <= 1 + MARGIN
        finer = itertools.takewhile(lambda _: is_unstable and not summits, levels.finer_splits())
        usual = levels.usual_splits(is_unstable=is_unstable)
        for split in itertools.chain(usual, self._rising_splits(parent, ansatz), finer):
            start = split.unknowns(ansatz, parent.order)
            for _ in range(5):  # large blocks may make a determinant negative
                if ascent.is_defined(start):
                    break
                start[ansatz.blocks] /= 3
            climb = ascent.climb(start, summits, holds_order=True)
            highest = max(highest, climb.highest)
            if climb.values is not None and not any(climb.values is x for x in summits):
                summits.append(climb.values)
        child = max((Solution(ansatz, x) for x in summits), key=lambda x: x.energy, default=None)
        if highest > max(parent.energy, child.energy if child else -np.inf) + 30 * _noise(parent):
            raise UnsolvedError(_RUNS_AWAY.format(_steps(ansatz.steps)))
        if child is None or child.energy < parent.energy - _noise(parent):
            return None
        if not ansatz.is_cold and (size := child.values[ansatz.blocks[-1]]) > 1 - NEARLY_ONE:
            [answer], [status] = ansatz.solved(ansatz.rows(self._point, 1), child.values[None])
            if status == "ok" or size >= 1:
                return Solution(ansatz, answer) if answer[ansatz.blocks[-1]] < 1 else None
        if child.energy > parent.energy + _noise(parent) or is_unstable or child.has_order:
            return child
        parent, child = self.solved(parent), self.solved(child)
        return child if child.energy > parent.energy else None

    def _rising_splits(self, parent: Solution, ansatz: Ansatz) -> Iterator[Levels]:
        """Parisi's test of each place between two overlaps: whether a step there raises the free energy at once.

        Such a step leaves the replicon as it is, so nothing else points to it.
        """
        levels, ascent = Levels.of(parent), self._ascent(ansatz)
        for level in range(len(levels.blocks)):
            trials = (
                levels.middle_split(level, 1.0, 1.0, share).unknowns(ansatz, parent.order)
                for share in _SHARES
            )
            gains = [slopes[level + 1] - slopes[level] for slopes in map(ascent.block_slopes, trials)]
            if max(gains) > _noise(parent):
                yield levels.middle_split(level, 0.95, 1.05, _SHARES[np.argmax(gains)])

    def _unless_unfinished(self, solution: Solution) -> Solution:
        """One with fewer steps than were allowed must have no use for another."""
        if solution.ansatz.steps < self._steps and (cause := instability(solution)):
            raise UnsolvedError(
                f"not resolved: the solution with {_steps(solution.ansatz.steps)} {cause}, but none with more was "
                "found. It may lie too near to tell apart, or be frozen, with its last overlap at 1"
            )
        return solution


def instability(solution: Solution) -> str:
    """Why it cannot be the true state, or ""."""
    stability, entropy = solution.result("stability"), solution.result("entropy")
    # Spins that never feel a field near a threshold have no susceptibility, and nothing to make them unstable.
    is_rigid = solution.ansatz.is_cold and not any(Levels.of(solution).gaps)
    if not (stability <= 1 + MARGIN or is_rigid):
        return f"is unstable (stability {'is infinite' if np.isnan(stability) else f'= {stability:.6g} > 1'})"
    return f"has a negative entropy ({entropy:.4g})" * (
        solution.ansatz.facts["is_discrete"] and entropy < -MARGIN
    )


def _noise(solution: Solution) -> float:
    return 3 * ROUGH * (abs(solution.energy) + 1e-2)


def _steps(count: int) -> str:
    return (
        ("no symmetry breaking", "one step of breaking")[count] if count < 2 else f"{count} steps of breaking"
    )


def _confirms(solved: Solution, rough: Solution) -> bool:
    return abs(solved.energy - rough.energy) < 30 * _noise(rough) and Levels.of(solved).is_ordered


_ILL_CONDITIONED = (
    "not resolved: rounding keeps the solution with {} from the tolerance, as where two overlaps nearly meet"
)
_LOST = (
    "no solution found: the symmetric solutions give way to symmetry breaking, which then does not converge"
)
_RUNS_AWAY = (
    "no solution found: with {} the free energy rises to no maximum, as when the last overlap runs to 1"
)
