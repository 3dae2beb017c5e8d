"""One response y, whose true field is omega, which is known, plus an unknown Gaussian part of variance v.

Its evidence Z is the chance of y given omega. Each kind of response has its own way to take a mean over y and omega,
which keeps its digits as v vanishes.
"""

import functools

import sympy as sp

from symrep.models.bayes.coefficient import Quantity
from symrep.models.regression.rows import h, xi, z
from symrep.symbolic.functions import (
    OnFixedRules,
)
from symrep.symbolic.law_surveys import may_peak
from symrep.symbolic.laws import Law
from symrep.symbolic.named import differentiate
from symrep.symbolic.nodes import Average, LogIntegral, substitute
from symrep.symbolic.system import prepared

omega, t = sp.symbols("omega t", real=True)
v = sp.Symbol("field_variance", positive=True)

# Over S**2, this stands for a v of 0. Adaptive rules can still resolve a step as narrow as its root.
NO_ERROR = sp.Rational(1, 10**84)
NO_WEIGHT = sp.Rational(1, 10**120)


class Row:
    is_steep = False  # whether its law changes too fast in h for fixed rules

    def __init__(self, law: Law) -> None:
        self.law = law

    @property
    def likelihood(self) -> sp.Expr:
        """Of h, given y."""
        raise NotImplementedError

    @functools.cached_property
    def log_evidence(self) -> sp.Expr:
        return log_evidence_of(self.likelihood)

    @functools.cached_property
    def slope(self) -> sp.Expr:
        """Of log Z, in omega."""
        return differentiate(self.log_evidence, omega)

    def mean(self, quantity: Quantity, known: sp.Expr, unknown: sp.Expr) -> sp.Expr:
        """Over y, and over an omega of the variance `known`, at v = `unknown`."""
        body = floored(quantity(self.log_evidence, self.slope))
        return substitute(self._over_responses(body, sp.sqrt(known) * xi), {v: unknown})

    def _over_responses(self, body: sp.Expr, field: sp.Expr) -> sp.Expr:
        """The mean over y and xi, with `field` for omega."""
        raise NotImplementedError

    def noise_entropy(self, power: sp.Expr) -> sp.Expr:
        """That of y given a true field of this variance. It is not finite if y is continuous and noiseless."""
        raise NotImplementedError

    def _quickly(self, mean: sp.Expr) -> sp.Expr:
        """For a nest of smooth averages, which adaptive rules would take a hundred times as long over."""
        return mean if self.is_steep or may_peak(self.law) else OnFixedRules(mean)


def log_evidence_of(likelihood: sp.Expr) -> sp.Expr:
    return prepared(LogIntegral(sp.log(substitute(likelihood, {h: omega + sp.sqrt(v) * z})), z))


def floored(expression: sp.Expr) -> sp.Expr:
    """A Z that is an average may underflow where it has no weight. Its logarithm and reciprocal must stay finite."""
    return expression.replace(
        lambda node: (node.is_Pow or isinstance(node, sp.log)) and isinstance(node.args[0], Average),
        lambda node: node.func(node.args[0] + NO_WEIGHT, *node.args[1:]),
    )
