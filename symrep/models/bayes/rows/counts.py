"""A response that is a count, with no bound."""

import functools

import sympy as sp

from symrep.models.bayes.rows import likelihoods
from symrep.models.bayes.rows.row import NO_ERROR, NO_WEIGHT, Row, log_evidence_of, omega, t, v
from symrep.models.regression.rows import h, xi, y, z
from symrep.symbolic.derived_laws import components
from symrep.symbolic.functions import (
    LogAddExp,
    Sigmoid,
    log_of_chance,
)
from symrep.symbolic.laws import Law, Poisson
from symrep.symbolic.named import differentiate
from symrep.symbolic.nodes import Average, LogIntegral, Minimum, substitute


class CountRow(Row):
    """`given_field` is the law of y once a Gaussian noise of the standard deviation `field_noise` is added to h."""

    def __init__(self, law: Law, given_field: Law, field_noise: sp.Expr) -> None:
        self.law, self._given_field, self._field_noise = law, given_field, field_noise

    @functools.cached_property
    def likelihood(self) -> sp.Expr:
        return likelihoods.chance_of_count(self.law, y)

    @functools.cached_property
    def _evidence(self) -> tuple[sp.Expr, sp.Expr]:
        """log Z and its slope, from those of each law that y's is a mixture of."""
        (total, slope), *others = (_own_evidence(*part) for part in components(self._given_field))
        for own, own_slope in others:
            slope = Sigmoid(total - own) * slope + Sigmoid(own - total) * own_slope
            total = LogAddExp(total, own)
        return substitute(sp.Tuple(total, slope), {v: v + self._field_noise**2}).args

    @functools.cached_property
    def log_evidence(self) -> sp.Expr:
        return self._evidence[0]

    @functools.cached_property
    def slope(self) -> sp.Expr:
        return self._evidence[1]

    def _over_responses(self, body: sp.Expr, field: sp.Expr) -> sp.Expr:
        true_field = omega + sp.sqrt(v + self._field_noise**2) * t
        given = Average(body, y, substitute(self._given_field, {h: true_field}))
        return self._quickly(Average(substitute(Average(given, t), {omega: field}), xi))

    def noise_entropy(self, power: sp.Expr) -> sp.Expr:
        if self._field_noise:
            return -self.mean(lambda log_evidence, _: log_evidence, power, NO_ERROR * power)
        given = Average(-sp.log(self.likelihood), y, self.law)
        return self._quickly(Average(substitute(given, {h: sp.sqrt(power) * xi}), xi))


def _own_evidence(chance: sp.Expr, law: Law) -> tuple[sp.Expr, sp.Expr]:
    """A large count makes a narrow likelihood. If that has one peak, the nodes are put around it."""
    if not (isinstance(law, Poisson) and law.log_density(y).diff(h, 2).is_nonpositive):
        plain = log_evidence_of(chance * likelihoods.chance_of_count(law, y) + NO_WEIGHT)
        return plain, differentiate(plain, omega)
    log_likelihood = law.log_density(y)
    peak = Minimum((h - omega) ** 2 / (2 * v) - log_likelihood, h).minimiser
    slope, curvature = (substitute(log_likelihood.diff(h, order), {h: peak}) for order in (1, 2))
    # In standard deviations of the field: where the peak is, and how wide, with room for a skewed side.
    middle, width = sp.sqrt(v) * slope, 1 / sp.sqrt(1 - v * curvature / 2)
    log_likelihood += log_of_chance(chance)
    there = {h: peak + sp.sqrt(v) * width * z}
    posterior = LogIntegral(substitute(log_likelihood, there) + (z**2 - (middle + width * z) ** 2) / 2, z)
    mean_slope = posterior.weighted(substitute(log_likelihood.diff(h), there))
    return posterior.as_averages() + sp.log(width), mean_slope
