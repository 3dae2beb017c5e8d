"""An action's equations at one number of steps, at a finite temperature or at none."""

from __future__ import annotations

import functools
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import numpy as np

from symrep.numeric import nearby
from symrep.numeric.state import OUTCOME_COLUMNS, SOLVED
from symrep.study.branches.dominance import order_matrix
from symrep.theory import TOLERANCE, Theory


class Overlaps(NamedTuple):
    """The unknowns of one matrix, by their places among the iterated ones."""

    levels: list[int]  # at zero temperature, without the last
    gap: int | None  # below the diagonal, or the susceptibility, if that is an unknown of its own
    diagonal: float | None  # if it is fixed


class Ansatz:
    """`theory_on` gives its theory for a choice of `symbolic.actions.cascade.Rules`."""

    def __init__(self, theory_on: Callable[[str], Theory], steps: int, *, is_cold: bool) -> None:
        self._theory_on, self.steps, self.is_cold = theory_on, steps, is_cold
        self.theory = theory_on("fixed")
        self.facts = facts = self.theory.kernel.spec["replicas"]
        self.unknowns, self.values = self.theory.iterated, self.theory.values
        place = self.unknowns.index
        self.matrices = [
            Overlaps([*map(place, x["levels"])], x["gap"] and place(x["gap"]), x["diagonal"])
            for x in facts["overlaps"]
        ]
        self.blocks, self.order = [*map(place, facts["blocks"])], [*map(place, facts["order"])]
        self.order_sizes = np.array([*facts["order"].values()])
        self.to_order = order_matrix(facts, self.unknowns)
        self.energy = self.values.index("free_energy")

    @functools.cached_property
    def adaptive(self) -> Theory:
        """The same theory, for where fixed rules fail."""
        return self._theory_on("adaptive") if self.facts["has_patterns"] else self.theory

    @property
    def exact(self) -> Theory:
        """The quicker of the two that can confirm a solution. Fixed rules always serve for a search."""
        return self.theory if self.facts["is_within_reach"] else self.adaptive

    @property
    def rough_level(self) -> float:
        """Only a spin's weight is known to be wide enough for the coarsest rule."""
        return float(self.facts["has_patterns"])

    def rows(self, points: Mapping[str, Any], count: int) -> np.ndarray:
        """The kernel's parameters."""
        rows = np.empty((count, len(self.theory.parameters)))
        for k, name in enumerate(self.theory.parameters):
            rows[:, k] = points[name]
        return rows

    def reached(self, rows: np.ndarray, starts: np.ndarray, theory: Theory) -> np.ndarray:
        """Rough values, or NaN, for each row of parameters and of starting values."""
        found, state = np.empty((len(rows), len(self.values))), theory.state({}, {})
        for batch in _batches(len(rows), theory):
            nearby.reach_roots(state, rows[batch], starts[batch], self.rough_level, found[batch])
        return found

    def solved(
        self, rows: np.ndarray, rough: np.ndarray, theory: Theory | None = None, tolerance: float = TOLERANCE
    ) -> tuple[np.ndarray, list[str]]:
        """The driver's answers from these rough solutions, and their statuses."""
        theory = theory or self.exact
        answers, state = (
            np.full((len(rows), len(self.values) + OUTCOME_COLUMNS), np.nan),
            theory.state({}, {}),
        )
        starts, level = (
            np.ascontiguousarray(rough[:, : len(self.unknowns)]),
            0.0 if state.is_adaptive else 2.0,
        )
        for batch in _batches(len(rows), theory):
            nearby.solve_nearby(state, rows[batch], starts[batch], level, tolerance, answers[batch])
        statuses = ["ok"] * len(rows)
        for row in np.flatnonzero(answers[:, -1] != SOLVED).tolist():
            statuses[row] = theory.cause(int(answers[row, -1]), answers[row, -OUTCOME_COLUMNS])
            answers[row] = np.nan
        return answers, statuses


def _batches(count: int, theory: Theory) -> list[slice]:
    """Compiled code cannot be interrupted."""
    size = 8 if theory.kernel.spec["is_adaptive"] else 4 * theory.batch
    return [slice(first, first + size) for first in range(0, count, size)]


class Solution(NamedTuple):
    """`values` are the kernel's. The driver's outcome follows them once they are solved to the tolerance."""

    ansatz: Ansatz
    values: np.ndarray

    def result(self, name: str) -> float:
        return float(self.values[self.ansatz.values.index(name)]) if name in self.ansatz.values else np.nan

    @property
    def energy(self) -> float:
        return float(self.values[self.ansatz.energy])

    @property
    def order(self) -> np.ndarray:
        return self.values[self.ansatz.order]

    @property
    def diagonals(self) -> np.ndarray:
        """Those that are unknowns."""
        return (self.values[: len(self.ansatz.unknowns)] @ self.ansatz.to_order)[len(self.ansatz.order) :]

    @property
    def has_order(self) -> bool:
        """To within the error of a rough solution."""
        return bool((abs(self.order) > 1e-3).any())
