"""Which stable solutions have the least free energy, and the crossings at which that changes."""

from collections.abc import Iterator, Mapping
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from symrep.numeric.state import SMALL, SOLVED
from symrep.study.branches import zeros
from symrep.study.branches.atlas import Atlas
from symrep.study.branches.follower import Follower, Nodes, rows
from symrep.study.branches.sheets import Sheet
from symrep.theory import TOLERANCE

_SHARES = np.array([0.0, 0.19, 0.47, 0.79, 1.0])  # of a stretch over which the same sheets compete
# A single value's error estimate may be small by chance, and would then break a true tie.
_ENERGY_MARGIN = 30.0


class Reign(NamedTuple):
    """The sheets that are dominant from one coordinate of the parameter to another."""

    low: float
    high: float
    sheets: list[Sheet]


class Crossing(NamedTuple):
    sheet: Sheet
    node: Nodes


def are_least(energies: np.ndarray, errors: np.ndarray) -> np.ndarray:
    """Along the first axis, with all that tie within their errors."""
    margins = np.where(np.isfinite(energies), errors * (abs(energies) + SMALL), 0.0)
    return energies - margins <= np.fmin.reduce(energies + margins, axis=0, initial=np.inf)


def are_superseded(energies: np.ndarray, errors: Any, order: np.ndarray, same: float = 1e-6) -> np.ndarray:
    """Along the first axis: whether another has a greater free energy and the same `order`, along its last axis."""
    margins = errors * (abs(energies) + SMALL)
    are_siblings = (abs(order[:, None] - order) < same).all(axis=-1)
    return np.asarray((are_siblings & ((energies + margins)[:, None] < energies - margins)).any(axis=1))


def order_matrix(facts: Mapping[str, Any], unknowns: list[str]) -> np.ndarray:
    """What takes an action's unknowns to its order parameters and free diagonals, in which the least dominates."""
    sums = [*([name] for name in facts["order"]), *facts["free_diagonals"]]
    return np.array([[name in terms for terms in sums] for name in unknowns], dtype=float)


def are_winners(
    follower: Follower, energies: np.ndarray, errors: np.ndarray, values: np.ndarray
) -> np.ndarray:
    """`are_least`. But of an action's solutions that differ only in their overlaps, just the greatest competes."""
    if facts := follower.theory.kernel.spec.get("replicas"):
        order = values[..., 1 : len(follower.names)] @ order_matrix(facts, follower.names[1:])
        energies = np.where(are_superseded(energies, errors, order), np.nan, energies)
    return are_least(energies, errors)


class Dominance:
    def __init__(self, atlas: Atlas) -> None:
        follower, sheets, unresolved = atlas.follower, atlas.sheets, atlas.unresolved_edge
        self._follower = follower
        self._reigns: list[Reign] = []
        self.crossings: list[Crossing] = []
        # Events that are one may differ by their errors.
        self._slack = 2 * TOLERANCE * (1.0 if follower.signs[0] else max(map(abs, follower.ends)))
        stable = [sheet for sheet in sheets if sheet.is_stable]
        ends = sorted({end for sheet in stable for end in (sheet.low, sheet.high)})
        for low, high in pairwise(ends):
            rivals = [sheet for sheet in stable if sheet.low <= low and high <= sheet.high]
            if len(rivals) > 1 and high - low > self._slack:  # a sliver is its neighbours' to decide
                self._compare(rivals, low * (1 - _SHARES) + high * _SHARES)
            elif len(rivals) == 1:
                self._reigns.append(Reign(low, high, rivals))
        self._doubts = [*self._beyond_lost_sheets(1), *self._beyond_lost_sheets(-1)]
        self._doubts += [Reign(sheet.low, sheet.high, []) for sheet in sheets if sheet.hides_a_well]
        self._doubts += [Reign(unresolved.min(), unresolved.max(), [])] if len(unresolved) else []

    def _beyond_lost_sheets(self, way: int) -> Iterator[Reign]:
        """Those that come after a dominant sheet is lost, going this way, and before it is found again."""
        lost_at = None
        for reign in self._reigns[::way]:
            entry, end = (reign.low, reign.high)[::way]
            if lost_at is not None:
                is_found_again = any(
                    way * lost_at <= way * x <= way * entry for sheet in reign.sheets for x in sheet.lost_at
                )
                if not is_found_again:
                    yield reign
                    continue
            lost_at = end if reign.sheets and all(end in sheet.lost_at for sheet in reign.sheets) else None

    def are_in_doubt(self, parameters: np.ndarray) -> np.ndarray:
        """Whether a sheet that could not be followed this far may be the dominant one."""
        found = np.zeros(len(parameters), dtype=bool)
        for low, high, _ in self._doubts:
            found |= (low <= parameters) & (parameters <= high)
        return found

    def are_dominant(self, sheet: Sheet, parameters: np.ndarray) -> np.ndarray:
        found = np.zeros(len(parameters), dtype=bool)
        for low, high, sheets in self._reigns:
            if sheet in sheets:
                found |= (low - self._slack <= parameters) & (parameters <= high + self._slack)
        return found

    def _solutions(self, sheet: Sheet, parameters: np.ndarray) -> Nodes:
        """Beside a fold, a fixed parameter leaves the solution unresolved. Its stationary free energy is not."""
        nodes = sheet.guesses(self._follower, parameters)
        inner = slice(int(parameters[0] == sheet.low), len(nodes) - int(parameters[-1] == sheet.high))
        rows(nodes)[: inner.start], rows(nodes)[inner.stop :] = rows(sheet.nodes)[[0, -1]]
        self._follower.correct(nodes[inner])
        own_errors = np.fmin(nodes["error"], _ENERGY_MARGIN * nodes["energy_error"])
        nodes["energy_error"] = nodes["error"]  # for the sheet's ends, which may be interpolated
        nodes["energy_error"][inner] = own_errors[inner]
        if (failed := nodes["status"] != SOLVED).any():
            nodes[failed] = self._follower.inspect(sheet.guesses(self._follower, parameters[failed]))
            nodes["error"][failed] = nodes["energy_error"][failed] = 1e-12
        return nodes

    def _contest(self, solutions: list[Nodes]) -> tuple[np.ndarray, np.ndarray]:
        """Each rival's free energy at each sample, and whether it wins there."""
        energies, errors, values = (
            np.array([nodes[field] for nodes in solutions]) for field in ("energy", "energy_error", "values")
        )
        return energies, are_winners(self._follower, energies, errors, values)

    def _compare(self, rivals: list[Sheet], parameters: np.ndarray) -> None:
        for attempt in range(12):
            solved = {
                sheet: self._solutions(sheet, parameters)
                for sheet in dict.fromkeys(x.original or x for x in rivals)
            }
            solutions = [solved[sheet.original or sheet] for sheet in rivals]
            energies, wins = self._contest(solutions)
            with np.errstate(invalid="ignore"):
                best = np.fmin.reduce(np.where(wins, energies, np.nan), axis=0)
                excess = np.where(wins, 0.0, abs(energies - best))
            shares = (parameters - parameters[0]) / (parameters[-1] - parameters[0])
            more = parameters[0] + np.array(zeros.dips(shares, excess.T)) * (parameters[-1] - parameters[0])
            if not len(more) or attempt == 11:
                break
            parameters = np.sort(np.concatenate([parameters, more]))
        # A sample that has landed on a crossing would hide it, since both sides win there.
        is_tie = (wins[:, 1:-1] >= (wins[:, :-2] | wins[:, 2:])).all(axis=0) & ~(
            wins[:, :-2] & wins[:, 2:]
        ).any(axis=0)
        for pair in pairwise(np.flatnonzero([True, *~is_tie, True]).tolist()):
            low, high = parameters[[*pair]].tolist()
            self._decide(rivals, (low, high), wins[:, pair], energies[:, pair])

    def _decide(
        self, rivals: list[Sheet], ends: tuple[float, float], wins: np.ndarray, energies: np.ndarray
    ) -> None:
        """Between two samples, given who wins at each and every rival's free energy there."""
        (low, high), (before, after) = ends, wins.T
        if (before & after).any() or not (before.any() and after.any()):
            winners = before & after if (before & after).any() else before | after
            self._reigns.append(Reign(low, high, [rivals[k] for k in np.flatnonzero(winners)]))
            return
        old, new = np.argmax(before), np.argmax(after)

        def gap(parameter: float) -> float:
            first, second = (
                self._solutions(rivals[k], np.array([parameter]))["energy"][0] for k in (old, new)
            )
            return float(np.clip(first - second, -1e300, 1e300))

        seen = dict(zip(ends, np.clip(energies[old] - energies[new], -1e300, 1e300).tolist(), strict=True))
        nearest = zeros.narrow(gap, seen, 1e-13 * (high - low))[:2]
        crossing = float(np.dot(zeros.interpolation_weights([seen[x] for x in nearest]), nearest))
        solutions = [self._solutions(sheet, np.array([crossing])) for sheet in rivals]
        there, winners = (column[:, 0] for column in self._contest(solutions))
        if not winners[[old, new]].any() and low < crossing < high:  # a third is below both
            self._decide(rivals, (low, crossing), np.c_[before, winners], np.c_[energies[:, 0], there])
            self._decide(rivals, (crossing, high), np.c_[winners, after], np.c_[there, energies[:, 1]])
            return
        self._reigns.append(Reign(low, crossing, [rivals[k] for k in np.flatnonzero(before)]))
        self._reigns.append(Reign(crossing, high, [rivals[k] for k in np.flatnonzero(after)]))
        self.crossings += [Crossing(rivals[k], solutions[k]) for k in np.flatnonzero(before | after)]
