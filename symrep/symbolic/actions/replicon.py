"""The stability of a solution against one more step of symmetry breaking.

The action is taken at K + 1 steps, with its innermost gap shrunk to nothing. One round of its equations multiplies
that gap by a factor, `stability`. The replicon, the Hessian's eigenvalue in that direction, changes sign where this
is 1.
"""

import sympy as sp

from symrep.errors import InputError
from symrep.symbolic.actions import cold
from symrep.symbolic.actions.cold import T
from symrep.symbolic.actions.replicas import UnknownMatrix
from symrep.symbolic.actions.saddle import Action, Saddle
from symrep.symbolic.named import differentiate
from symrep.symbolic.nodes import substitute

_MOST_MATRICES = 2


def stability(action: Action, saddle: Saddle) -> sp.Expr:
    """In the saddle's placeholders. It is NaN where it is infinite, as for Ising spins at zero temperature."""
    if len(saddle.replicas.matrices) > _MOST_MATRICES:
        raise InputError(f"an action may have at most {_MOST_MATRICES} matrices of overlaps")
    gains = _Split(action, saddle).gains()
    if saddle.is_cold:
        gains = gains.applyfunc(lambda gain: _cold(gain, saddle))
    if gains.rows == 1:
        return gains[0]
    (a, b), (c, d) = gains.tolist()
    return (a + d) / 2 + sp.sqrt((a - d) ** 2 / 4 + b * c)


def _cold(gain: sp.Expr, saddle: Saddle) -> sp.Expr:
    # A spin responds only within T of a field that flips it, and there by 1/T as much as a continuous variable does.
    units = {
        x.replicon: x.replicon * (T if x.factor.values else T**-2 if x.factor.is_gaussian else T**2)
        for x in saddle.cascades
    }
    scaled = saddle.cooled(gain).xreplace(units)
    return sp.nan if cold.diverges(scaled) else sp.factor_terms(cold.limit(scaled, "the stability"))


class _Split:
    """The action with the innermost level of each matrix split in two."""

    def __init__(self, action: Action, saddle: Saddle) -> None:
        self._finer = finer = Saddle(action, saddle.steps + 1)
        self._joined: dict[sp.Symbol, sp.Expr] = {}
        for coarse, fine in zip(saddle.replicas.matrices, finer.replicas.matrices, strict=True):
            for ours, theirs in ((coarse, fine), (saddle.replicas.dual(coarse), finer.replicas.dual(fine))):
                self._joined |= zip(theirs.levels, [*ours.levels, ours.levels[-1]], strict=True)
        self._to_first_order = {
            x.squared_slope(finer.steps): x.squared_slope(saddle.steps)
            + x.factor.matrix.gaps[-2] * coarse.replicon
            for x, coarse in zip(finer.cascades, saddle.cascades, strict=True)
        }

    def gains(self) -> sp.Matrix:
        """How much the gap of each matrix of overlaps grows, for a gap in each."""
        matrices, conjugates = self._finer.replicas.matrices, self._finer.replicas.conjugates
        curvatures = {(a, b): self._curvature(a, b) for a in matrices for b in matrices}

        def gain(ours: UnknownMatrix, source: UnknownMatrix) -> sp.Expr:
            if ours not in conjugates:
                transverse = substitute(ours.matrix.transverse, self._joined)
                pushes = sp.Add.make_args(curvatures[ours, source])
                return int(ours == source) + sp.Add(*(sp.factor(2 * transverse**2 * x) for x in pushes))
            through = (
                self._curvature(conjugates[ours], conjugates[other])
                * (curvatures[other, source] / self._curvature(other, conjugates[other]))
                for other in matrices
                if other in conjugates
            )
            return sp.Add(*through) / self._curvature(conjugates[ours], ours)

        return sp.Matrix([[gain(a, b) for b in matrices] for a in matrices])

    def _curvature(self, ours: UnknownMatrix, theirs: UnknownMatrix) -> sp.Expr:
        """How the gradient in one entry of ours differs between the two new levels, as their gap opens."""
        finer = self._finer
        *_, outer, inner = [0, *finer.blocks]
        # At a fixed diagonal, the gap below it gives way.
        last = finer.slope(ours.levels[-1]) - (ours.sign * finer.slope(ours.gap) if ours.gap else 0)
        difference = (inner - outer) * -last + (1 - inner) * finer.slope(ours.levels[-2])
        opening = differentiate(difference.xreplace(self._to_first_order), theirs.levels[-1])
        closed = substitute(opening, {x.levels[-1]: x.levels[-2] for x in self._all_matrices})
        return substitute(finer.rational.tidied(closed, (inner - outer) * (1 - inner)), self._joined)

    @property
    def _all_matrices(self) -> list[UnknownMatrix]:
        matrices = self._finer.replicas.matrices
        return [*matrices, *map(self._finer.replicas.dual, matrices)]
