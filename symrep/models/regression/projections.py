"""The projection onto a loss's minimisers, in SymPy."""

import contextlib
import functools
from collections.abc import Callable
from typing import Any

import sympy as sp

from symrep.compiler.formula import Formula
from symrep.errors import InputError
from symrep.models.regression.minimisers import FAR_FIELD, OTHER_MARGIN, Ends, Minimisers
from symrep.symbolic.functions import Where
from symrep.symbolic.kinks import kinks
from symrep.symbolic.named import inlined
from symrep.symbolic.nodes import Argmin, substitute


class Projection(Minimisers):
    """Stands for the loss in a free energy."""

    def __call__(self, *arguments: Any) -> sp.Expr:
        """The loss. With a margin, where the fitted field diverges, the least that it tends to."""

        if not self.has_margin:
            return self.loss(*arguments)
        y, far = arguments[1], sp.Symbol(FAR_FIELD, positive=True)
        best = [x.falls_towards * far or self._place(x.attained_at, y) for x in self.ends]
        return Where(y, self.loss(best[1], y), self.loss(best[0], y))

    def nearest(self, centre: sp.Expr, y: sp.Expr) -> sp.Expr:
        return self._by_side(centre, y, lambda end: end, centre)

    def squared_distance(self, centre: sp.Expr, y: sp.Expr) -> sp.Expr:
        return self._by_side(centre, y, lambda end: (end - centre) ** 2, sp.S.Zero)

    def _by_side(
        self, centre: sp.Expr, y: sp.Expr, outside: Callable[[sp.Expr], sp.Expr], inside: sp.Expr
    ) -> sp.Expr:
        """`outside` of the end that the centre lies beyond, or else `inside`."""

        values = []
        for ends, margin in zip(self.ends, (sp.Symbol(OTHER_MARGIN, positive=True), sp.S.One), strict=True):
            if ends.falls_towards:
                low, high = (margin, None) if ends.falls_towards > 0 else (None, -margin)
            else:
                low, high = (
                    None if x is None else sp.S.Zero if self.has_margin else self._place(x, y)
                    for x in ends[:2]
                )
            value = inside if high is None else Where(centre - high, outside(high), inside)
            value = value if low is None else Where(low - centre, outside(low), value)
            values.append(outside(low) if low == high else value)
        return Where(y, values[1], values[0])

    def _place(self, index: int, y: sp.Expr) -> sp.Expr:

        [response], places = landmarks(self.loss)
        return substitute(places[index], {response: y})


def in_sympy(loss: Formula) -> Formula:
    return Projection(loss.loss, loss.ends) if isinstance(loss, Minimisers) else loss


@functools.lru_cache(maxsize=64)
def landmarks(loss: Formula) -> tuple[list[sp.Symbol], list[sp.Expr]]:
    """As a row kernel in y: where an interval of minimisers may end, which is at a kink or a zero of the slope."""

    u, y = loss.definition.variables
    stationary = (Argmin(loss(u, y), u),)
    with contextlib.suppress(InputError):  # they have no closed form
        stationary = kinks(Where(inlined(loss(u, y).diff(u)), 1, 0), u)
    return [y], list(dict.fromkeys([y, *kinks(loss(u, y), u), *stationary]))


def prox(loss: Formula, ends: tuple[Ends, Ends]) -> tuple[list[sp.Symbol], dict[str, sp.Expr]]:
    """The fields of `numeric.traits.Proximal`, for the fitters."""
    centre, step, y = sp.Dummy("centre", real=True), sp.Dummy("step", positive=True), sp.Dummy("y", real=True)
    minimisers = Projection(loss, ends)
    nearest, envelope = minimisers.nearest(centre, y), minimisers.squared_distance(centre, y) / (2 * step)
    return [centre, step, y], {
        "minimiser": nearest,
        "envelope": envelope,
        "slope": envelope.diff(centre),
        "curvature": envelope.diff(centre).diff(centre),
        "minimiser_slope": nearest.diff(centre),
    }
