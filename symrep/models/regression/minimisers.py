"""A loss as a hard constraint: each row's fitted field must minimise it.

This is what becomes of a loss when it is divided by a vanishing penalty's strength. Its proximal map is then the
projection onto its minimisers, at any step.
"""

import functools
from typing import Any, NamedTuple

from symrep.compiler.formula import Formula
from symrep.compiler.kernels import RowKernel

PROJECTIONS = "symrep.models.regression.projections"
# Two further parameters: a field at which a loss that falls for ever has levelled off, and the margin of the rows with
# y <= 0, where that of the others is 1.
FAR_FIELD, OTHER_MARGIN = "far field", "other margin"


class Ends(NamedTuple):
    """Of an interval of minimisers, as places among `projections.landmarks`, or None where it is unbounded.

    A loss that has no minimiser `falls_towards` the left (-1) or the right (1).
    """

    low: int | None = None
    high: int | None = None
    falls_towards: int = 0

    @property
    def attained_at(self) -> int:
        return self.low if self.low is not None else self.high or 0


class Minimisers(Formula):
    """`ends` holds those for y <= 0 and for y > 0. As a formula it keeps the loss's values and symmetries.

    If the loss falls for ever in some rows, the coefficients diverge and the constraint is on their direction. Those
    rows must then clear a margin, and the others may move only where their minimisers are unbounded.
    """

    def __init__(self, loss: Formula, ends: tuple[Ends, Ends]) -> None:
        super().__init__(loss.text, loss.variable, loss.given, loss.name)
        self.loss, self.ends = loss, ends
        self.has_margin = any(x.falls_towards for x in ends)
        self.row_kernels["prox"] = RowKernel.of(f"{PROJECTIONS}:prox", loss, ends)

    def __reduce__(self) -> tuple[Any, ...]:
        return Minimisers, (self.loss, self.ends)

    def __repr__(self) -> str:
        return f"Minimisers({self.loss!r}, {self.ends})"

    @functools.cached_property
    def parameters(self) -> tuple[str, ...]:
        return (*self.loss.parameters, *[OTHER_MARGIN] * self.has_margin)

    @property
    def is_kinked(self) -> bool:
        return True

    @property
    def is_of_residual(self) -> bool:
        return self.loss.is_of_residual and not self.has_margin
