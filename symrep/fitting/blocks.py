"""A convex penalty on the length of each block of coefficients, for the dense fitter."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from symrep.fitting.multipliers import CENTRE, CURVATURE, ENVELOPE, MINIMISER, SLOPE, SMOOTHING, Envelope
from symrep.fitting.separable import FormulaSum, SumTerms
from symrep.numeric.rows import evaluate
from symrep.numeric.traits import NumericFormula


class BlockSum(FormulaSum):
    """The sum of an even formula over the lengths of successive blocks of `group` entries. Only its value is exact."""

    def __init__(self, formula: NumericFormula, values: Mapping[str, float], group: int) -> None:
        super().__init__(formula, values)
        self.group = group

    def at(self, x: np.ndarray) -> SumTerms:
        return super().at(np.linalg.norm(x.reshape(-1, self.group), axis=1))


class BlockTerms(NamedTuple):
    """The Hessian is diag(curvature), plus for each block one of the matrices in `couplings`."""

    value: float
    residual: np.ndarray
    curvature: np.ndarray
    couplings: np.ndarray


class BlockEnvelope(Envelope):
    """A block's proximal map keeps its direction, and takes its length through the formula's own."""

    exact: BlockSum

    def at(self, x: np.ndarray) -> BlockTerms:  # type: ignore[override]
        group, outputs = self.exact.group, self._outputs
        centres = np.add(x, self._shift, out=self._inputs[CENTRE]).reshape(-1, group)
        lengths = np.maximum(np.linalg.norm(centres, axis=1), 1e-100)
        radial = np.empty((len(outputs), len(lengths)))
        evaluate(self._prox, np.array([lengths, self._inputs[SMOOTHING, ::group]]), radial, len(lengths))
        directions, across = centres / lengths[:, None], radial[SLOPE] / lengths
        for row in MINIMISER, SLOPE:
            outputs[row] = (directions * radial[row, :, None]).ravel()
        couplings = np.einsum("b,bi,bj->bij", radial[CURVATURE] - across, directions, directions)
        return BlockTerms(radial[ENVELOPE].sum(), outputs[SLOPE], across.repeat(group), couplings)
