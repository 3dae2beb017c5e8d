"""Exact recovery: where it sets in, and the results there.

Put b = b0 + e w in the free energy, and let e vanish. Each formula is then replaced by its directional derivative at
the truth, the bounds by the directions that keep within them, and the free energy is proportional to e. With w of
mean square 1 and a step of 1, what is left of its two sides is

    E min_w (w - z)**2/2 + weight penalty'(b0; w)        E min_u (u - z - shift)**2/2 + weight loss'(h, y; u)

each stationary in its own weight, which stands for its step, and in the intercept's shift. Twice either is the share of
the noise z that it holds back. No direction lowers the objective once alpha times the rows' share reaches what the
coefficients' side lets through, which is 1 less its own. The rows' share is 1 if they have no noise. If some have,
their loss outweighs a vanishing penalty, whose weight is then 0.
"""

from dataclasses import dataclass

import sympy as sp

from symrep.compiler.formula import Formula
from symrep.compiler.typed_law import TypedLaw
from symrep.models.glm.energy import with_shared_names
from symrep.models.glm.observed import Observed
from symrep.models.regression.coefficients import CoefficientSide
from symrep.models.regression.population import Population
from symrep.models.regression.rows import h, intercept, row_side
from symrep.models.regression.teacher import Teacher
from symrep.symbolic.formulas import exact_bounds
from symrep.symbolic.functions import Where, absolute
from symrep.symbolic.kinks import beside, kinks
from symrep.symbolic.law_surveys import may_peak
from symrep.symbolic.laws import Law
from symrep.symbolic.named import inlined
from symrep.symbolic.nodes import Average, Minimum, substitute
from symrep.symbolic.system import System

weight = sp.Symbol("step weight", positive=True)
shift = sp.Symbol("intercept shift", real=True)
x, w, z = sp.symbols("truth w z", real=True, cls=sp.Dummy)


def coefficient_share(penalty: Formula, true_law: TypedLaw) -> System:
    """Its result "share" is what the coefficients let through: the statistical dimension of the cone of descent."""
    prior, (low, high) = true_law.law, exact_bounds(penalty.bounds)
    held = _held_back(penalty(x), prior, z, low, high)
    outside = sp.Add(*(Where(gap, 1, 0) for gap in (low - x, x - high) if gap.is_finite))
    results = {"share": 1 - 2 * held, "outside": Average(outside, x, prior)}
    return System(held, {weight: 1}, results, is_trusted=True, may_peak=may_peak(prior))


def row_share(loss: Formula, teacher: Teacher) -> System:
    """For y = h + noise, and a loss of the residual."""
    noise = substitute(teacher.law.law, {h: sp.S.Zero})
    held = _held_back(loss(-x, 0), noise, z + shift * int(teacher.has_intercept), -sp.oo, sp.oo)
    unknowns = {weight: 1} | ({shift: 0} if teacher.has_intercept else {})
    return System(held, unknowns, {"share": 2 * held}, is_trusted=True, may_peak=may_peak(noise))


def exact_responses(teacher: TypedLaw) -> tuple[list[sp.Symbol], dict[str, sp.Expr]]:
    """As a row kernel: the chance that y is h."""
    return [h], {"chance": substitute(teacher.law, {h: sp.S.Zero}).pmf(0)}


def _held_back(formula: sp.Expr, law: Law, field: sp.Expr, low: sp.Expr, high: sp.Expr) -> sp.Expr:
    """For a formula in x, which has this law. Only its atoms can rest on a kink or a bound."""
    slope = inlined(formula.diff(x))

    def least(left: sp.Expr, right: sp.Expr, *directions: sp.Expr) -> sp.Expr:
        return Average(Minimum((w - field) ** 2 / 2 + weight * w * Where(w, right, left), w, *directions), z)

    smooth = sp.Dummy("slope", real=True)
    body = substitute(least(smooth, smooth), {smooth: slope})
    for place in dict.fromkeys([*kinks(formula, x), *(end for end in (low, high) if end.is_finite)]):
        left, right = (beside(slope, x, place, side) for side in (-1, 1))
        directions = sp.S.Zero if place == low else -sp.oo, sp.S.Zero if place == high else sp.oo
        left, right = right if place == low else left, left if place == high else right
        body = Where(absolute(x - place), body, least(left, right, *directions))
    return Average(body, x, law)


@dataclass(frozen=True)
class _Recovered(CoefficientSide):
    @property
    def estimate(self) -> sp.Expr:
        """The ridge leaves 0 along a direction in which the rows do not vary."""
        return Where(self.eigenvalue, self.truth, 0)


def results(
    loss: Formula, penalty: Formula, teacher: Teacher, population: Population, observed: tuple[Observed, ...]
) -> System:
    """Those of the estimate b0. There is nothing to solve, but the driver confirms each average."""
    side = _Recovered(penalty, sp.S.One, sp.S.One, sp.S.One, population)
    rows = row_side(loss, teacher, side.signal, side.signal**2, side.signal**2)
    missed = side.covariance.mean(Where(side.eigenvalue, 0, 1))
    rank, size = 1 - missed, side.size
    found = {} if population.prior.is_short_form else {"S": size}
    found |= dict.fromkeys(["m", "q"], rank * size**2) | dict.fromkeys(["m_A", "q_A"], side.signal**2)
    found |= {"slope": rank, "scatter": size * sp.sqrt(rank * missed), "mse": missed * size**2}
    found |= dict.fromkeys(["train_loss", "test_loss"], rows.mean(loss)) | {"intercept": intercept}
    found |= {"nonzero": 1 - side.prior.pmf(0).doit(), "tpr": sp.S.One, "fpr": sp.S.Zero, "fdp": sp.S.Zero}
    for own in observed:
        mean = rows.observed(own.formula, sp.S.Zero) if own.is_of_rows else side.observed(own.formula)
        found[own.name] = with_shared_names(mean, teacher, side)
    found = {name: substitute(value, {intercept: rows.offset}) for name, value in found.items()}
    idle = sp.Symbol("idle unknown", real=True)
    return System(
        idle**2 - idle,
        {idle: 0.5},
        found,
        is_trusted=True,
        may_peak=may_peak(side.prior) or may_peak(teacher.law.law),
    )
