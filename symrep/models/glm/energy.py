"""The free energy of argmin_b sum_i loss(y_i, u_i) + sum_j penalty(b_j), with u_i = x_i.b/sqrt(p).

There are alpha p rows x_i ~ N(0, A), and a teacher draws y from the true field h = x.b0/sqrt(p) + h0.
m and q are the overlaps of b with b0 and with itself, V is the step of the loss's proximal map, and
mh, qh and Vh are their conjugates. The stationary value is the minimised objective over p.
"""

import functools

import sympy as sp

from symrep.compiler.formula import Formula
from symrep.models.glm.observed import Observed
from symrep.models.regression.blocks import BlockSide
from symrep.models.regression.coefficients import CoefficientSide
from symrep.models.regression.population import Population
from symrep.models.regression.rows import (
    ClusteredRows,
    RowSide,
    h0,
    intercept,
    moreau_envelope,
    proximal_point,
    row_side,
)
from symrep.models.regression.sampled.side import SampledSide, with_local_model
from symrep.models.regression.stability import stability
from symrep.models.regression.teacher import CLASSES, Teacher
from symrep.symbolic.actions.one_replica import replicon_term
from symrep.symbolic.functions import TINY, Where
from symrep.symbolic.law_surveys import may_peak
from symrep.symbolic.nodes import substitute
from symrep.symbolic.parse import FormulaParameter
from symrep.symbolic.system import Condition, System

alpha, V, qh, Vh = sp.symbols("alpha V qh Vh", positive=True)
departure = sp.Symbol("mean square departure", positive=True)  # of b from its regression line on b0


def system(
    loss: Formula,
    penalty: Formula,
    teacher: Teacher,
    population: Population,
    observed: tuple[Observed, ...] = (),
    is_aligned: bool = True,
    is_centred: bool = False,
    guards_underflow: bool = False,
    kind: type[CoefficientSide] = CoefficientSide,
) -> System:
    """The free energy, with its unknowns and observables.

    With `is_aligned`, m is known to be positive, so it is solved for in logarithms and may be very small.
    With `is_centred`, q - m**2/S**2 is an unknown of its own, so that it too may be very small.
    With `guards_underflow`, the proximal step is kept from 0, which the equations that users see leave out.
    """
    has_spectrum = population.is_correlated or bool(population.activation)
    # With a spectrum the overlaps are weighted by A, and the Euclidean ones are observables.
    q = sp.Symbol("q_A" if has_spectrum else "q", positive=True)
    m, mh = sp.symbols("m_A mh" if has_spectrum else "m mh", **{"positive" if is_aligned else "real": True})
    side = (BlockSide if population.group > 1 else kind)(penalty, mh, Vh, qh, population)
    rows = row_side(loss, teacher, side.signal, m, q)
    # A strong lasso makes V underflow, while each row that rests on a corner of the loss has the curvature 1/V.
    step = V + TINY if guards_underflow and loss.is_kinked and penalty.is_kinked else V
    observables = observables_of(loss, teacher, side, rows, q, step, observed)
    unknowns = {m: None, q: None, V: None, mh: alpha / 3, qh: alpha / 5, Vh: alpha / 3}
    envelope = functools.partial(moreau_envelope, loss, step)
    usual = System(
        free_energy=alpha * rows.mean(envelope) + side.free_energy + m * mh - q * Vh / 2 + qh * V / 2,
        unknowns=unknowns | ({intercept: rows.offset} if teacher.has_intercept else {}),
        observables=observables,
        easy={"alpha": 30, "S": 1, "lam": 1, "sigma": 1, "h0": 0},
        is_trusted=True,
        may_peak=may_peak(teacher.law.law) or side.may_peak,
    )
    if (
        not is_centred or teacher.is_clustered or population.activation
    ):  # whose rows keep a spread of their own
        return usual
    noise_share = rows.field_noise**2 / (side.signal**2 + rows.field_noise**2)
    variance = departure + noise_share * m**2 / side.signal**2
    # A teacher's noise may have been added to it.
    sums = [x for x in usual.free_energy.atoms(sp.Add) if {*rows.variance.args} <= {*x.args}]
    values = {x: x - rows.variance + variance for x in [rows.variance, *sums]}
    observables["scatter"] = sp.sqrt(side.mean((side.estimate - observables["slope"] * side.truth) ** 2))
    mean_square = side.mean(side.eigenvalue * (side.estimate - m / side.signal**2 * side.truth) ** 2)
    # The usual equations, with q - m**2/S**2 averaged as a square, since that difference cancels as mse vanishes.
    return System(
        usual.free_energy.xreplace(values),
        {**usual.unknowns, departure: None},
        {name: expression.xreplace(values) for name, expression in observables.items()},
        usual.easy,
        is_trusted=True,
        may_peak=usual.may_peak,
        rearranged=(
            *(Condition(c.unknown, c.value.xreplace(values), c.is_explicit) for c in usual.conditions),
            Condition(departure, mean_square, True),
        ),
        objective=(alpha * observables["train_loss"] + side.fitted_penalty).xreplace(values),
    )


# With every precaution against rounding.
general_system = functools.partial(system, is_centred=True, guards_underflow=True)


def sampled_system(loss: Formula, teacher: Teacher, observed: tuple[Observed, ...]) -> System:
    """Under a covariance matrix, for any penalty and prior. The `observed` formulas are those of the rows."""
    penalty, population = Formula(0, "b"), Population(is_correlated=True)
    exact = system(loss, penalty, teacher, population, observed, is_aligned=False, kind=SampledSide)
    return with_local_model(exact, SampledSide(penalty, sp.Symbol("mh", real=True), Vh, qh, population))


def observables_of(
    loss: Formula,
    teacher: Teacher,
    side: CoefficientSide,
    rows: RowSide,
    q: sp.Expr,
    step: sp.Expr,
    observed: tuple[Observed, ...],
) -> dict[str, sp.Expr]:
    over_rows, shift, penalty = rows.mean, rows.shift, side.penalty

    def squared_curvature(centre: sp.Expr, response: sp.Expr) -> sp.Expr:
        h = sp.Dummy("h", real=True)
        return replicon_term(moreau_envelope(loss, step, h, response), h, centre)

    observables = coefficient_results(side) | {
        "train_loss": over_rows(
            lambda centre, response: loss(proximal_point(loss, step, centre, response), response)
        ),
        "test_loss": over_rows(loss),
        "stability": stability(alpha, over_rows(squared_curvature), side.mean_square_response),
    }
    if step != V:
        # Adding TINY to V amounts to selecting a few more coefficients, so they count in the mean square response
        # too. That is V times db/dfield of the first coefficients to leave 0, in the limit of small V.
        per_step = Where(V - TINY**2, side.mean_square_response / V, side.first_response)
        observables["stability"] = stability(alpha, over_rows(squared_curvature), step * per_step)
    if teacher.law.is_binary:
        errors = {"test_error": over_rows(is_misclassified)}
        if isinstance(rows, ClusteredRows):
            errors |= {
                name: rows.given(sp.Integer(label), is_misclassified) for name, label in CLASSES.items()
            }
        # An estimate of 0 guesses.
        observables |= {name: Where(q + shift**2, error, sp.S.Half) for name, error in errors.items()}
    if penalty.is_kinked:
        observables |= side.selection
    for own in observed:
        mean = rows.observed(own.formula, step) if own.is_of_rows else side.observed(own.formula)
        observables[own.name] = with_shared_names(mean, teacher, side)
    return observables


def coefficient_results(side: CoefficientSide) -> dict[str, sp.Expr]:
    """The Euclidean overlaps are results only if they are not unknowns."""
    found = side.observables
    overlaps = {name: found.pop(word) for name, word in (("m", "overlap"), ("q", "norm")) if word in found}
    return (overlaps if side.correlated else {}) | found


def is_misclassified(field: sp.Expr, label: sp.Expr) -> sp.Expr:
    return Where(-label * field, 1, 0)


def with_shared_names(mean: sp.Expr, teacher: Teacher, side: CoefficientSide) -> sp.Expr:
    """An observed formula may use the model's own parameters."""
    parts = alpha, teacher.law.law, side.prior, h0 * int(teacher.has_true_intercept)
    known = {x.name: x for x in sp.Tuple(*parts).free_symbols}
    return substitute(
        mean, {x: known.get(x.name, x) for x in mean.free_symbols if isinstance(x, FormulaParameter)}
    )
