"""Starting values with one step of breaking more than a solution has. Their numbers were set by trial."""

import itertools
import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from symrep.study.replicated.ansatz import Ansatz, Solution


class Levels(NamedTuple):
    """The overlaps q0, ..., qK of each matrix, the gap below each diagonal, and the block sizes.

    At zero temperature the gaps are susceptibilities, and the block sizes are scaled.
    """

    overlaps: list[list[float]]
    gaps: list[float]
    blocks: list[float]
    is_cold: bool

    @classmethod
    def of(cls, solution: Solution) -> "Levels":
        ansatz, values = solution
        overlaps, gaps = [], []
        for levels, gap, diagonal in ansatz.matrices:
            overlaps.append(values[levels].tolist() + [diagonal] * bool(diagonal and ansatz.is_cold))
            gaps.append(diagonal - overlaps[-1][-1] if gap is None else values[gap])
        return cls(overlaps, gaps, values[ansatz.blocks].tolist(), ansatz.is_cold)

    def unknowns(self, ansatz: Ansatz, order: np.ndarray) -> np.ndarray:
        found = np.empty(len(ansatz.unknowns))
        for (levels, gap, _), overlaps, size in zip(ansatz.matrices, self.overlaps, self.gaps, strict=True):
            found[levels] = overlaps[: len(levels)]
            found[[] if gap is None else gap] = size
        found[ansatz.blocks], found[ansatz.order] = self.blocks, order
        return found

    @property
    def is_ordered(self) -> bool:
        chains = [*self.overlaps, [*self.blocks, np.inf if self.is_cold else 1.0]]
        return all(low < high for chain in chains for low, high in itertools.pairwise(chain))

    @property
    def diagonals(self) -> list[float]:
        return [q[-1] + gap * (not self.is_cold) for q, gap in zip(self.overlaps, self.gaps, strict=True)]

    def with_diagonals(self, diagonals: list[float]) -> Iterator["Levels"]:
        """With each matrix scaled to them, and then with its overlaps as they are, if there is room."""
        factors = [new / old for new, old in zip(diagonals, self.diagonals, strict=True)]
        yield self._replace(
            overlaps=[[factor * x for x in q] for factor, q in zip(factors, self.overlaps, strict=True)],
            gaps=[factor * gap for factor, gap in zip(factors, self.gaps, strict=True)],
        )
        gaps = [new - q[-1] for new, q in zip(diagonals, self.overlaps, strict=True)]
        if not self.is_cold and min(gaps) > 0:
            yield self._replace(gaps=gaps)

    def usual_splits(self, *, is_unstable: bool) -> Iterator["Levels"]:
        """A new level just beside the last overlap, far above or below it, and beside the others."""
        if is_unstable:
            yield self._last_split(0.3, 0.4, self._new_block(1.5, 0.35), outer=0.85)
        yield self._last_split(0.02 if self.blocks else 0.97, 0.9, self._new_block(4, 0.97))
        has_room_below = self.overlaps[0][0] > 1e-3
        if self.blocks:
            yield from (self.middle_split(level, 0.5, 1.0) for level in range(len(self.blocks)))
            if has_room_below:
                overlaps = [[0.1 * q[0], *q] for q in self.overlaps]
                yield self._replace(overlaps=overlaps, blocks=[0.3 * self.blocks[0], *self.blocks])
        elif has_room_below:
            yield self._last_split(0.02, 0.9, self._new_block(12, 0.97))

    def finer_splits(self) -> Iterator["Levels"]:
        """For an unstable solution, whose successor lies in a narrow valley beside it."""
        for ratio, level in itertools.product((1.5, 1.15, 1.04), range(len(self.blocks))):
            yield self.middle_split(level, 1 / ratio, ratio)
        for share, size in ((0.05, 3), (0.3, 0.5), (0.003, 10)):
            yield self._last_split(share, 0.2, self._new_block(size, 0.5))

    def _new_block(self, multiple: float, room: float) -> float:
        """At a low temperature it is a multiple of the gap below the diagonal. It takes at most a share of the room."""
        below, gap = self.blocks[-1] if self.blocks else 0.0, self.gaps[0]
        wanted = max(multiple * gap / (self.overlaps[0][-1] + gap * (not self.is_cold)), 2 * below)
        return wanted if self.is_cold else min(wanted, below + room * (1 - below))

    def _last_split(self, down: float, up: float, block: float, outer: float = 1.0) -> "Levels":
        """The last overlap moves `down` by a share of the way to the one before, and a new one is `up` to the
        diagonal.
        """
        overlaps = [
            [*q[:-1], q[-1] - down * (q[-1] - [0.0, *q][-2]), q[-1] + up * gap * (not self.is_cold)]
            for q, gap in zip(self.overlaps, self.gaps, strict=True)
        ]
        blocks = [*(outer * x for x in self.blocks), block]
        return Levels(overlaps, [gap * (1 - up) for gap in self.gaps], blocks, self.is_cold)

    def middle_split(self, level: int, lower: float, upper: float, share: float = 0.5) -> "Levels":
        """A new overlap, a share of the way from this level's to the next. Their block size is split by these factors
        at most."""
        below, size, above = [0.0, *self.blocks, math.inf if self.is_cold else 1.0][level : level + 3]
        sizes = (
            max(lower * size, (below * size**2) ** (1 / 3)),
            min(upper * size, (size**2 * above) ** (1 / 3)),
        )
        overlaps = [
            [*q[: level + 1], q[level] + share * (q[level + 1] - q[level]), *q[level + 1 :]]
            for q in self.overlaps
        ]
        return self._replace(
            overlaps=overlaps, blocks=[*self.blocks[:level], *sizes, *self.blocks[level + 1 :]]
        )
