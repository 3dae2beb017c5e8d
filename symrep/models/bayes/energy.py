"""The free energy of the posterior of b0, given alpha p rows and their responses, when the laws are the true ones.

    q qh/2 - <log Z_prior(sqrt(qh) xi, qh)> - alpha <log Z_row(sqrt(q) xi, S**2 - q)>

q is the overlap of the posterior mean with the truth, and with itself, and qh is its conjugate. What is seen has the
law that the posterior assumes, so each mean has Z itself for a weight. Differentiated in that form, the equations come
out as means of squares, in which nothing cancels.
"""

import functools
from collections.abc import Callable

import sympy as sp

from symrep.compiler.typed_law import TypedLaw
from symrep.models.bayes.coefficient import Coefficient, Quantity, qh
from symrep.models.bayes.rows.kinds import row_of
from symrep.models.bayes.rows.listed import ListedRow
from symrep.models.bayes.rows.row import NO_ERROR, NO_WEIGHT
from symrep.models.regression.rows import xi
from symrep.symbolic.functions import Where, absolute
from symrep.symbolic.law_surveys import finite, root_mean_square
from symrep.symbolic.nodes import Average
from symrep.symbolic.system import Condition, System

ERROR_FLOOR = sp.sqrt(NO_ERROR)  # of mse * qh, below which a coefficient is known exactly
alpha, q, mse, power = sp.symbols("alpha q mse power", positive=True)
_LARGEST_CONJUGATE = 10**22  # times 1/S**2

Mean = Callable[[Quantity], sp.Expr]


class Evidence(sp.Function):
    """Z(field, spread), differentiated `order` times in the field. A Gaussian integral obeys a heat equation."""

    is_extended_real = True
    diffusion: sp.Rational

    def fdiff(self, argindex: int = 1) -> sp.Expr:
        order, *place = self.args
        return (
            self.func(order + 1, *place) if argindex == 2 else self.diffusion * self.func(order + 2, *place)
        )


class PriorEvidence(Evidence):
    """The mean over b of exp(field b - spread b**2/2)."""

    diffusion = -sp.S.Half


class RowEvidence(Evidence):
    """The mean over z of the likelihood of field + sqrt(spread) z. Its averages are also summed over y."""

    diffusion = sp.S.Half


@functools.cache
def _any_laws() -> System:
    def weighted_log(evidence: sp.Expr) -> sp.Expr:
        return Average(evidence * sp.log(evidence), xi)

    coefficient = weighted_log(PriorEvidence(0, sp.sqrt(qh) * xi, qh))
    row = weighted_log(RowEvidence(0, sp.sqrt(q) * xi, power - q))
    return System(q * qh / 2 - coefficient - alpha * row, {qh: 1, q: None})


def for_these_laws(over_signals: Mean, over_rows: Mean) -> tuple[sp.Expr, dict[sp.Symbol, sp.Expr]]:
    """The free energy, and the values that its equations give q and qh, with each mean taken by one of these."""

    def taken(body: sp.Expr, *_: sp.Basic) -> sp.Expr:
        [evidence] = (node for node in body.atoms(Evidence) if node.args[0] == 0)
        derivative = evidence.func(1, *evidence.args[1:])

        def quantity(log_evidence: sp.Expr, slope: sp.Expr) -> sp.Expr:
            unweighted = (
                body.xreplace({sp.log(evidence): log_evidence, derivative: evidence * slope}) / evidence
            )
            assert not unweighted.has(Evidence)
            return unweighted

        return (over_signals if isinstance(evidence, PriorEvidence) else over_rows)(quantity)

    general = _any_laws()
    values = {condition.unknown: condition.value.replace(Average, taken) for condition in general.conditions}
    return general.free_energy.replace(Average, taken), values


def system(teacher: TypedLaw, prior: TypedLaw, follows_edges: bool = False, is_steep: bool = False) -> System:
    """It is solved for qh alone, since the others may underflow. With `follows_edges` it is solved for those, so that
    a trace can follow mse = 0 and q = 0. If the teacher `is_steep`, all its averages are adaptive."""
    coefficient, row = Coefficient(prior.law), row_of(teacher)
    row.is_steep = is_steep
    square, variance = root_mean_square(prior.law) ** 2, finite(prior.law.variance)
    unknown = mse + NO_ERROR * square  # in case mse has underflowed

    def over_rows(quantity: Quantity) -> sp.Expr:
        return row.mean(quantity, q, unknown)

    _, values = for_these_laws(coefficient.mean, over_rows)
    free_energy, _ = for_these_laws(coefficient.mean, lambda quantity: row.mean(quantity, q, square - q))
    values[mse] = coefficient.error  # which is S**2 - q, without the cancelling
    objective = (
        coefficient.information - qh * unknown / 2 - alpha * over_rows(lambda log_evidence, _: log_evidence)
    )
    noise_entropy = row.noise_entropy(square)
    # Once the coefficients are known, the rows can tell no more, even if they are noiseless.
    is_uncertain = coefficient.error * (qh + 1 / square) - ERROR_FLOOR
    observables = {
        "prior_variance": variance,
        "is_noiseless": Where(-noise_entropy - 1 / NO_WEIGHT, 1, 0),
        **({} if follows_edges else {"mse_amp": mse}),  # which `curve.py` replaces
        "information": Where(
            is_uncertain, absolute(objective - alpha * noise_entropy), coefficient.information
        ),
    }
    if teacher.is_binary:
        assert isinstance(row, ListedRow)
        observables["test_error"] = row.test_error(q, unknown)
    if not prior.is_short_form:
        observables["S"] = sp.sqrt(square)
    starts, renamed = {qh: 1 / variance, mse: None, q: None}, {}
    if follows_edges:
        starts = {mse: variance / 2, q: square - variance / 2, qh: None}
        values[qh] += NO_WEIGHT / square  # which keeps the noise on a coefficient finite
        # With noise, a discrete prior's error underflows but is no edge. Its branch is followed at a floor.
        values[mse] += ERROR_FLOOR / qh
        # That floor is not reported, nor the huge qh that a kernel has at exact recovery.
        renamed = {qh: sp.Symbol("conjugate", positive=True), mse: sp.Symbol("mmse", positive=True)}
        observables["mse"] = coefficient.error
        observables["qh"] = Where(_LARGEST_CONJUGATE / square - qh, qh, sp.oo)
    return System(
        (free_energy + (square - q - mse) ** 2).xreplace(renamed),
        {renamed.get(x, x): start for x, start in starts.items()},
        {name: value.xreplace(renamed) for name, value in observables.items()},
        is_trusted=True,
        may_peak=True,
        rearranged=tuple(Condition(renamed.get(x, x), values[x].xreplace(renamed), True) for x in starts),
        objective=objective.xreplace(renamed),
    )
