"""The rows' side of a free energy: means over one row's true field, its response and its fitted field."""

from collections.abc import Callable

import sympy as sp

from symrep.compiler.formula import Formula
from symrep.models.regression.projections import Projection
from symrep.models.regression.teacher import Teacher
from symrep.symbolic.derived_laws import Label, Normal, Transformed
from symrep.symbolic.formulas import is_unchanged
from symrep.symbolic.functions import Sigmoid, UpperTail, Where
from symrep.symbolic.kinks import is_zero
from symrep.symbolic.law_surveys import finite, is_additive
from symrep.symbolic.laws import Finite, Law
from symrep.symbolic.nodes import Average, Minimum, substitute

u, y, h, xi, z, e, h0, intercept = sp.symbols("u y h xi z e h0 intercept", real=True)

# A quantity for one row, from its response and the fitted field that it would have if left out of the fit.
RowQuantity = Callable[[sp.Expr, sp.Expr], sp.Expr]


class RowSide:
    """The rows, for coefficients with the overlaps m and q. `signal` is the true field's standard deviation.

    xi is the standardised true field, and z the part of the fitted field that is independent of it. Symmetries of the
    response's law and of the loss save a dimension of quadrature, or half of one.
    """

    def __init__(
        self,
        loss: Formula,
        teacher: Teacher,
        signal: sp.Expr,
        m: sp.Expr,
        q: sp.Expr,
        departure: sp.Expr | None = None,
    ) -> None:
        """If the `departure` q - m**2/signal**2 is given, that difference is not taken."""
        self._loss, self._m = loss, m
        self._law, self.field_noise = without_field_noise(teacher.law.law)
        self.offset = h0 * int(teacher.has_true_intercept)
        self.shift = intercept * int(teacher.has_intercept)
        self._width = sp.sqrt(signal**2 + self.field_noise**2) if self.field_noise else signal
        self.variance = q - m**2 / self._width**2  # of the fitted field, given xi
        if departure is not None:
            self.variance = departure + (self.field_noise * m / (signal * self._width)) ** 2
        self._spread = sp.sqrt(self.variance) * z + self.shift
        self._field = self._width * xi + self.offset
        self._aligned = m / self._width * xi
        self._centre = self._aligned + self._spread

    def mean(self, quantity: RowQuantity) -> sp.Expr:
        """Of a quantity that is made from the loss, and so has its symmetries."""
        return self._mean(quantity, self._loss, is_quadratic=self._loss.is_quadratic)

    def observed(self, formula: Formula, step: sp.Expr) -> sp.Expr:
        """The mean of any formula in a fitted row's u and y."""

        def quantity(centre: sp.Expr, response: sp.Expr) -> sp.Expr:
            return formula.at(proximal_point(self._loss, step, centre, response), response)

        return self.mean_with(formula, quantity)

    def mean_with(self, formula: Formula, quantity: RowQuantity) -> sp.Expr:
        """Of a quantity that is made from the loss and from this formula in u and y."""
        return self._mean(quantity, self._loss, formula)

    def _mean(self, quantity: RowQuantity, *formulas: Formula, is_quadratic: bool = False) -> sp.Expr:
        """The quantity has the symmetries that all the formulas have."""
        if isinstance(self._law, Label):
            is_even = all(is_unchanged(formula.definition, -u, -y) for formula in formulas)
            return self._over_labels(quantity, self._law, is_even=is_even)
        is_of_residual = all(formula.is_of_residual for formula in formulas)
        if is_additive(self._law, h):
            noise = substitute(self._law, {h: sp.S.Zero})
            if is_of_residual and is_quadratic:  # which sees only two moments
                noise = Normal(finite(noise.mean), sp.sqrt(finite(noise.variance)))
            return self._over_noise(quantity, noise, is_of_residual=is_of_residual)
        given_field = substitute(self._law, {h: self._field})
        if is_of_residual and isinstance(
            given_field, Normal
        ):  # whose noise merges with z, however wide h makes it
            spread = sp.sqrt(self.variance + given_field.scale**2) * z + self.shift
            return Average(Average(quantity(self._aligned + spread - given_field.centre, sp.S.Zero), z), xi)
        body = quantity(self._centre - y, sp.S.Zero) if is_of_residual else quantity(self._centre, y)
        return Average(Average(Average(body, z), y, given_field), xi)

    def _over_noise(self, quantity: RowQuantity, noise: Law, *, is_of_residual: bool) -> sp.Expr:
        """For y = h + e. The noise goes outermost, so that its Gaussian part merges with xi and z."""
        residual = sp.expand_mul(self._m / self._width - self._width) * xi + self._spread - self.offset - e
        body = quantity(residual, sp.S.Zero) if is_of_residual else quantity(self._centre, self._field + e)
        return Average(Average(Average(body, z), xi), e, noise)

    def _over_labels(self, quantity: RowQuantity, law: Label, *, is_even: bool) -> sp.Expr:
        """For y = +-1. If nothing changes when both fields and y flip their signs, y = 1 stands for both labels."""
        plus, minus = law.chances
        is_odd = is_zero(_facing_one_way(plus) - _facing_one_way(minus.subs(h, -h)))
        label = sp.S.One if is_odd and is_even and self.offset == 0 else y
        chance = plus.subs(h, label * self._field) if is_odd else Where(y, plus, minus).subs(h, self._field)
        given_label = Average(chance * Average(quantity(self._centre, label), z), xi)
        return 2 * Average(given_label, y, Finite([1, -1]))


class ClusteredRows(RowSide):
    """A row is y b0/sqrt(p) plus standard noise, so its fitted field is normal about y m."""

    def __init__(self, loss: Formula, teacher: Teacher, signal: sp.Expr, m: sp.Expr, q: sp.Expr) -> None:
        super().__init__(loss, teacher, signal, m, q)
        self._centre = y * m + sp.sqrt(q) * z + self.shift

    def given(self, label: sp.Expr, quantity: RowQuantity) -> sp.Expr:
        """The mean over one cluster."""
        return Average(quantity(self._centre.xreplace({y: label}), label), z)

    def _mean(self, quantity: RowQuantity, *formulas: Formula, is_quadratic: bool = False) -> sp.Expr:
        if self.shift == 0 and all(is_unchanged(formula.definition, -u, -y) for formula in formulas):
            return self.given(sp.S.One, quantity)
        return Average(self.given(y, quantity), y, self._law)


def row_side(loss: Formula, teacher: Teacher, signal: sp.Expr, m: sp.Expr, q: sp.Expr) -> RowSide:
    return (ClusteredRows if teacher.is_clustered else RowSide)(loss, teacher, signal, m, q)


def _facing_one_way(chance: sp.Expr) -> sp.Expr:
    """With each step and sigmoid in one of its two forms. A step's value at its edge has no weight."""

    def turned(node: sp.Expr) -> sp.Expr:
        if isinstance(node, Where):
            gap, above, below = node.args
            return below + (above - below) * turned(sp.Function("step")(gap))
        return 1 - node.func(-node.args[0]) if node.args[0].could_extract_minus_sign() else node

    return chance.replace(lambda node: isinstance(node, Where | Sigmoid | UpperTail), turned)


def without_field_noise(law: Law) -> tuple[Law, sp.Expr]:
    """If y sees only h plus Gaussian noise, that sum serves as the field. Gives y's law in it, and the noise's sd."""
    match law:
        case Transformed(value=Law() as given, law=Normal(centre=centre, scale=scale)):
            if centre == h and h not in given.free_symbols | scale.free_symbols:
                return substitute(given, {law.variable: h}), scale
    return law, sp.S.Zero


def moreau_envelope(loss: Formula, step: sp.Expr, centre: sp.Expr, response: sp.Expr) -> sp.Expr:
    if isinstance(loss, Projection):
        return loss.squared_distance(centre, response) / (2 * step)
    return Minimum((u - centre) ** 2 / (2 * step) + loss(u, response), u)


def proximal_point(loss: Formula, step: sp.Expr, centre: sp.Expr, response: sp.Expr) -> sp.Expr:
    """A row's fitted field."""
    if isinstance(loss, Projection):
        return loss.nearest(centre, response)
    return moreau_envelope(loss, step, centre, response).minimiser if step != 0 else centre
