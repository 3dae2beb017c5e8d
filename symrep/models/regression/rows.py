"""The rows' side of a free energy: means over one row's true field, its response and its fitted field."""

from collections.abc import Callable

import sympy as sp

from symrep.compiler.formula import Formula
from symrep.models.regression.responses import h, response_law
from symrep.models.regression.teacher import Teacher
from symrep.symbolic.derived_laws import Label, Normal, Transformed
from symrep.symbolic.formulas import is_unchanged
from symrep.symbolic.functions import Where
from symrep.symbolic.laws import Finite, Law
from symrep.symbolic.nodes import Average, Minimum, substitute

u, y, xi, z, e, h0, intercept = sp.symbols("u y xi z e h0 intercept", real=True)

# A quantity for one row, from its response and the fitted field that it would have if left out of the fit.
RowQuantity = Callable[[sp.Expr, sp.Expr], sp.Expr]


class RowSide:
    """The rows, for coefficients with the overlaps m and q. `signal` is the true field's standard deviation.

    xi is the standardised true field, and z the part of the fitted field that is independent of it. Symmetries of the
    response's law and of the loss save a dimension of quadrature, or half of one.
    """

    def __init__(self, loss: Formula, teacher: Teacher, signal: sp.Expr, m: sp.Expr, q: sp.Expr) -> None:
        self._loss, self._m = loss, m
        self._law, self.field_noise = _without_field_noise(response_law(teacher))
        self._offset, self.shift = h0 * int(teacher.has_intercept), intercept * int(teacher.has_intercept)
        self._width = sp.sqrt(signal**2 + self.field_noise**2) if self.field_noise else signal
        self.variance = q - m**2 / self._width**2  # of the fitted field, given xi
        self._spread = sp.sqrt(self.variance) * z + self.shift
        self._field = self._width * xi + self._offset
        self._centre = m / self._width * xi + self._spread

    def mean(self, quantity: RowQuantity) -> sp.Expr:
        if isinstance(self._law, Label):
            return self._over_labels(quantity, self._law)
        if h not in Average(sp.Function("f")(y - h), y, self._law).free_symbols:
            return self._over_noise(quantity, substitute(self._law, {h: sp.S.Zero}))
        given_field = substitute(self._law, {h: self._field})
        return Average(Average(Average(quantity(self._centre, y), z), y, given_field), xi)

    def _over_noise(self, quantity: RowQuantity, noise: Law) -> sp.Expr:
        """For y = h + e. The noise goes outermost, so that its Gaussian part merges with xi and z."""
        if not self._loss.is_of_residual:
            body = quantity(self._centre, self._field + e)
        else:
            if self._loss.is_quadratic:  # which sees only two moments
                noise = Normal(_where_finite(noise.mean), sp.sqrt(_where_finite(noise.variance)))
            residual = (self._m / self._width - self._width) * xi + self._spread - self._offset - e
            body = quantity(residual, sp.S.Zero)
        return Average(Average(Average(body, z), xi), e, noise)

    def _over_labels(self, quantity: RowQuantity, law: Label) -> sp.Expr:
        """For y = +-1. If nothing changes when both fields and y flip their signs, y = 1 stands for both labels."""
        plus, minus = law.chances
        mirrored = minus.subs(h, -h)
        # A step is its own mirror image except at one point, which has no weight.
        is_odd = plus in (mirrored, mirrored.replace(Where, lambda gap, a, b: Where(-gap, b, a)))
        is_symmetric = is_odd and self._offset == 0 and is_unchanged(self._loss.definition, -u, -y)
        label = sp.S.One if is_symmetric else y
        chance = plus.subs(h, label * self._field) if is_odd else Where(y, plus, minus).subs(h, self._field)
        given_label = Average(chance * Average(quantity(self._centre, label), z), xi)
        return 2 * Average(given_label, y, Finite([1, -1]))


def _where_finite(moment: sp.Expr) -> sp.Expr:
    """A moment's formula where it exists. The model refuses the other points before it solves."""
    return moment.replace(
        Where, lambda gap, usual, other: usual if other in (sp.oo, sp.nan) else Where(gap, usual, other)
    )


def _without_field_noise(law: Law) -> tuple[Law, sp.Expr]:
    """If y sees only h plus Gaussian noise, that sum serves as the field. Gives y's law in it, and the noise's sd."""
    match law:
        case Transformed(value=Law() as given, law=Normal(centre=centre, scale=scale)):
            if centre == h and h not in given.free_symbols | scale.free_symbols:
                return substitute(given, {law.variable: h}), scale
    return law, sp.S.Zero


def moreau_envelope(loss: Formula, step: sp.Expr, centre: sp.Expr, response: sp.Expr) -> Minimum:
    return Minimum((u - centre) ** 2 / (2 * step) + loss(u, response), u)
