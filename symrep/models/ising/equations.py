"""The compiled equations of state, on the tree's spectrum or on a table of eigenvalues."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from symrep.errors import UnsolvedError
from symrep.theory import Theory

Spectrum = tuple[np.ndarray, np.ndarray]  # eigenvalues and their weights


FAR_THEORIES = {
    tabulated: Theory.of("symrep.models.ising.finite.statements:far_spins", tabulated)
    for tabulated in (False, True)
}


def pair_spectrum(K0: float) -> Spectrum:
    """At d = 1 the graph falls into pairs, and the Kesten-McKay law into two points."""
    return np.array([1 - math.tanh(K0), 1 + math.tanh(K0)]), np.ones(2)


@dataclass(frozen=True)
class Equations:
    """The equations at one point. `spectrum` is None for the tree's."""

    theory: Theory
    point: Mapping[str, float]
    spectrum: Spectrum | None
    start: Mapping[str, float]

    def asymptotic(self, d: np.ndarray | int, K0: np.ndarray) -> dict[str, np.ndarray]:
        """For nodes with d couplings of size K0. One without neighbours is like one with a vanishing coupling."""
        nodes = {"d": np.maximum(d, 1), "K0": np.maximum(K0, 1e-12)}
        return self._solved(self.theory, nodes, self.start)

    def far_spins(self, Delta: np.ndarray, curvature: np.ndarray) -> dict[str, np.ndarray]:
        return self._solved(
            FAR_THEORIES[self.spectrum is not None], {"Delta": Delta, "curvature": curvature}, {}
        )

    def _solved(
        self, theory: Theory, columns: Mapping[str, Any], start: Mapping[str, float]
    ) -> dict[str, Any]:
        solved = theory.solve(
            {**self.point, **columns}, {"spectrum": self.spectrum} if self.spectrum else {}, start
        )
        if causes := set(solved.pop("status")) - {"ok"}:
            raise UnsolvedError(min(causes))
        return solved
