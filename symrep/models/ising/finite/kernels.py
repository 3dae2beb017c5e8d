"""What the engine compiles from `formulas`, and how the scheme calls it."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from symrep.compiler.kernels import RowKernel, Tables
from symrep.errors import UnsolvedError
from symrep.parameters import Columns
from symrep.theory import Theory

_FORMULAS = "symrep.models.ising.finite.formulas"
_NAMES = "selection_rate refit bulk_response false_coupling feedback skewed_score either_end"
_NAMES += " lopsided_tail lopsided_quantile whole_counts soft_moments"
CORRECTIONS = {name: RowKernel.of(f"{_FORMULAS}:{name}") for name in _NAMES.split()}
BULK_THEORIES = {tabulated: Theory.of(f"{_FORMULAS}:bulk", tabulated) for tabulated in (False, True)}
BULK_IN_FIELDS = Theory.of(f"{_FORMULAS}:bulk", True, True)


def correction(name: str, *inputs: np.ndarray | float) -> Columns:
    """The outputs of the function of this name in `formulas`."""
    return CORRECTIONS[name]({}, *inputs)


def log_selection_rate(*inputs: np.ndarray | float) -> np.ndarray:
    return correction("selection_rate", *inputs)["log_rate"]


class EquationsOfState(NamedTuple):
    """The two systems that the engine solves at one point. `tables` is empty for the Bethe lattice's spectrum."""

    asymptotic_theory: Theory
    point: Mapping[str, float]
    tables: Tables
    start: Mapping[str, float]

    def asymptotic(self, d: np.ndarray | int, K0: np.ndarray) -> Columns:
        """For nodes with d couplings of size K0. One without neighbours is like one with a vanishing coupling."""
        nodes = {"d": np.maximum(d, 1), "K0": np.maximum(K0, 1e-12)}
        return self._solved(self.asymptotic_theory, nodes, self.start)

    def bulk(self, Delta: np.ndarray, curvature: np.ndarray) -> Columns:
        """The bulk's order parameters, for these values of <m'^2> and <m''>."""
        theory = BULK_IN_FIELDS if "deviations" in self.tables else BULK_THEORIES[bool(self.tables)]
        return self._solved(theory, {"Delta": Delta, "curvature": curvature}, {})

    def _solved(self, theory: Theory, columns: Mapping[str, Any], start: Mapping[str, float]) -> Columns:
        solved = theory.solve({**self.point, **columns}, self.tables, start)
        if causes := set(solved.pop("status")) - {"ok"}:
            raise UnsolvedError(min(causes))
        return solved
