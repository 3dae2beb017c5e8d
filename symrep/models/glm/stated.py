"""The free energy of `energy.py` as it is printed: for any loss, with the response's law by name."""

from dataclasses import dataclass
from typing import Any

import sympy as sp

from symrep.compiler.formula import Formula
from symrep.models.glm.energy import (
    V,
    Vh,
    alpha,
    coefficient_results,
    is_misclassified,
    qh,
    with_shared_names,
)
from symrep.models.glm.observed import Observed
from symrep.models.regression.blocks import BlockSide
from symrep.models.regression.covariances import moments
from symrep.models.regression.matrix import CovarianceMatrix
from symrep.models.regression.population import Population
from symrep.models.regression.rows import h, h0, intercept, moreau_envelope, proximal_point, xi, y, z
from symrep.models.regression.sampled.stated import StatedSampled, described
from symrep.models.regression.stability import stability
from symrep.models.regression.stated import StatedCoefficients
from symrep.models.regression.teacher import CLASSES, Teacher
from symrep.presentation.algebra.nests import Stated
from symrep.presentation.algebra.proximal import with_proximal_maps
from symrep.symbolic.actions.one_replica import replicon_term
from symrep.symbolic.derived_laws import Transformed
from symrep.symbolic.laws import Law
from symrep.symbolic.nodes import Average, substitute
from symrep.symbolic.system import System

mh = sp.Symbol("mh", real=True)


@dataclass(frozen=True)
class WithMoments(System):
    activation: Formula | None = None

    @property
    def definitions(self) -> list[sp.Equality]:
        defined = moments(self.activation) if self.activation else {}
        return [sp.Eq(name, value, evaluate=False) for name, value in defined.items()]


class StatedModel:
    """xi is the standardised true field, and z the part of the fitted field that is independent of it."""

    def __init__(
        self,
        loss: Formula,
        penalty: Formula,
        teacher: Teacher,
        population: Population,
        observed: tuple[Observed, ...] = (),
        kind: type[StatedCoefficients] = StatedCoefficients,
    ) -> None:
        self.loss, self.teacher, self._observed = loss, teacher, observed
        self.side: Any = (BlockSide if population.group > 1 else kind)(penalty, mh, Vh, qh, population)
        has_spectrum = self.side.correlated
        self.m = sp.Symbol("m_A" if has_spectrum else "m", real=True)
        self.q = sp.Symbol("q_A" if has_spectrum else "q", positive=True)
        self.shift = intercept * int(teacher.has_intercept)

    @property
    def mean_field(self) -> sp.Expr:
        """Of a fitted field, given the response and the true field."""
        return (y * self.m if self.teacher.is_clustered else self.m / self.side.signal * xi) + self.shift

    def over_responses(self, body: sp.Expr) -> sp.Expr:
        if self.teacher.is_clustered:
            return Average(body, y, Stated(self.teacher.law.law))
        law = substitute(
            self.teacher.law.law, {h: self.side.signal * xi + h0 * int(self.teacher.has_intercept)}
        )
        if isinstance(law, Transformed) and isinstance(law.value, Law):  # drawn in two stages
            return Average(Average(Average(body, y, Stated(law.value)), law.variable, Stated(law.law)), xi)
        return Average(Average(body, y, Stated(law)), xi)

    @property
    def system(self) -> System:
        m, q, side, loss = self.m, self.q, self.side, self.loss
        centre = self.mean_field + sp.sqrt(q if self.teacher.is_clustered else q - m**2 / side.signal**2) * z
        envelope, fitted = moreau_envelope(loss, V, centre, y), proximal_point(loss, V, centre, y)

        def over_rows(body: sp.Expr) -> sp.Expr:
            return self.over_responses(Average(body, z))

        field = sp.Dummy("field", real=True)
        in_field = with_proximal_maps(moreau_envelope(loss, V, field, y), [V])
        observables = coefficient_results(side) | {
            "train_loss": over_rows(loss(fitted, y)),
            "test_loss": over_rows(loss(centre, y)),
            "stability": stability(
                alpha, over_rows(replicon_term(in_field, field, centre)), side.mean_square_response
            ),
        }
        if self.teacher.law.is_binary:
            observables["test_error"] = over_rows(is_misclassified(centre, y))
        if self.teacher.is_clustered:
            for name, label in CLASSES.items():
                observables[name] = Average(is_misclassified(centre.xreplace({y: label}), label), z)
        if side.penalty.is_kinked:
            observables |= side.selection
        for own in self._observed:
            mean = over_rows(own.formula.at(fitted, y)) if own.is_of_rows else side.observed(own.formula)
            observables[own.name] = with_shared_names(mean, self.teacher, side)
        return WithMoments(
            alpha * over_rows(envelope) + side.free_energy + m * mh - q * Vh / 2 + qh * V / 2,
            dict.fromkeys([m, q, V, mh, qh, Vh, *[intercept] * self.teacher.has_intercept], 1),
            observables,
            is_trusted=True,
            activation=side.population.activation,
        )


def with_covariance(matrix: CovarianceMatrix, *parts: Any) -> System:
    """`parts` are those of a `StatedModel`."""
    model = StatedModel(*parts, kind=StatedSampled)  # type: ignore[misc]
    return described(model.system, model.side, matrix)
