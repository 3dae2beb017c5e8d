"""The penalised fit of any convex loss to a user's table."""

import dataclasses
import functools
from typing import Any

import numpy as np
import pandas as pd
from scipy import special

from symrep.compiler.formula import Formula
from symrep.errors import InputError, UnsolvedError
from symrep.fitting.row_loss import RowLoss
from symrep.inference.columns import Columns, Interactions, References
from symrep.inference.covariates import standardise
from symrep.inference.glm.implied import link_scale, mean_function
from symrep.inference.glm.inference import Inference
from symrep.inference.glm.intercept import Intercept, true_intercept
from symrep.inference.glm.losses import coded_loss, default_loss, read_formula
from symrep.inference.glm.response import read_response
from symrep.inference.glm.result import INTERCEPT, RIDGE, GlmFit, Objective, Predictor
from symrep.inference.glm.scaling import HUBER_DELTA, Scaled, scaled
from symrep.inference.glm.unscaled import UnscaledOutcome
from symrep.inference.penalised import Penalised, fit_and_infer
from symrep.inference.penalty import read_penalty
from symrep.inference.repeats import check_subjects
from symrep.inference.report import Ratio, check_adjustment, joint_tests, tabulate
from symrep.inference.roles import read_roles
from symrep.models.glm.choices import LOSS_PARAMETERS
from symrep.parameters import Parameter
from symrep.tables.gaps import Words
from symrep.tables.table import Names, complete_together, read_table

_FEWEST_ROWS = 3


def fit_glm(
    X: Any,
    y: Any,
    loss: Any = None,
    lam: float | None = None,
    *,
    penalty: Any = None,
    standardize: bool = True,
    unpenalized: Names = (),
    covariance: Any = None,
    adjust: str = "holm",
    event_value: Any = None,
    columns: Names | None = None,
    exclude: Names = (),
    categorical: Names = (),
    reference: References = (),
    interact: Interactions = (),
    missing: Words | None = None,
    drop_missing: bool = False,
    sheet: str | None = None,
    unchecked: Names = (),
    **parameters: Any,
) -> GlmFit:
    """Fit a convex loss with a penalty and an intercept, with de-biased coefficients, intervals and p-values.

    With p columns, each divided by its standard deviation (ddof = 1), the coefficients c minimise

        sum_i loss(y_i, intercept + x_i.c) + p lam |c|^2/2,

    or the same with another `penalty`. They are reported on the columns' own scale.

    Args:
        X: a DataFrame, an array or a file, with independent rows. Text becomes indicator columns.
        y: the response: the name of a column of X, or a value for each row.
        loss: square, huber, absolute, quantile, logistic, hinge, exponential, poisson, or a formula in y and u.
            By default it is logistic for two values, poisson for whole numbers from 0 up, and otherwise square.
        lam: the penalty's strength. By default it is chosen by approximate leave-one-out.
        penalty: "ridge", "lasso", "elastic-net", or a convex formula in b, which is sqrt(p) times a coefficient.
        standardize: False penalises the coefficients on the columns' own scale.
        unpenalized: columns to leave out of the penalty, by name or by position in X.
        covariance: that of the population, on the columns' own scale. Intervals at p >= N need it.
        adjust: the rule for `p_adjusted`: "holm" for the family-wise error, or "fdr".
        event_value: the value of the response that counts as an event, against all others.
        columns, exclude: the columns to fit, and columns to leave out.
        categorical: columns whose numbers are codes.
        reference: the level of a category that the others are compared with, as {"centre": 3}.
        interact: products of columns to fit as well, as "drug:age".
        missing: the words that mark a gap, in place of NA and the like; "" for empty cells alone.
        drop_missing: leave out the rows that have a gap.
        sheet: the sheet of a workbook.
        unchecked: columns that only seem to show repeated subjects.
        parameters: values for the parameters of the loss and the penalty, such as delta or level.
    """
    check_adjustment(adjust)
    if y is None:
        raise InputError("y must be a column's name, or a value for each row")
    whole = read_table(X, [y] if isinstance(y, str) else [], sheet, missing)
    roles, role_names = read_roles(whole, {"y": y}, missing)
    choice = Columns(
        whole,
        dict.fromkeys(role_names.values(), "response"),
        columns=columns,
        exclude=exclude,
        unpenalized=unpenalized,
        categorical=categorical,
        reference=reference,
        interact=interact,
    )
    responses, table = complete_together([roles["y"], choice.table], drop_missing)
    if not table.names:
        raise InputError(" ".join(["there is no column to fit besides the response.", *table.notes]))
    if len(table.rows) < _FEWEST_ROWS:
        raise InputError(f"a fit needs at least {_FEWEST_ROWS} rows, not {len(table.rows)}")
    kept = np.flatnonzero(~np.isnan(roles["y"].values[:, 0]) & ~np.isnan(choice.table.values).any(axis=1))
    unchecked = {*whole.find_all(unchecked), *role_names.values()}
    repeat_notes = check_subjects(whole, kept, table, choice.named, unchecked, X)
    response, origins = read_response(responses, event_value), {}
    if loss is None:
        loss, reason = default_loss(response)
        origins["loss"] = f", the default for {reason}"
    name, formula = read_formula(loss)
    given = {key: value for key, value in ({"lam": lam} | parameters).items() if value is not None}
    if name == "huber" and "delta" not in given:
        origins["delta"] = f", which is {HUBER_DELTA} times the noise's robust standard deviation"
    values = _loss_values(name, formula, given)
    chosen_penalty = read_penalty(penalty, {key: given[key] for key in given if key not in values}, RIDGE)
    if shared := values.keys() & {*chosen_penalty.values, *chosen_penalty.unset}:
        raise InputError(f"{min(shared)} is a parameter of both the loss and the penalty: rename one")
    coded = coded_loss(name, formula, values, response)

    covariates = standardise(choice, table, missing, covariance)
    in_units = scaled(coded, covariates.X, covariance is not None, "delta" in origins)
    outcome, inference = UnscaledOutcome(in_units.outcome, in_units.signal), Inference(in_units)
    has_mean, ratio = _implied_mean(in_units)
    fit, inferred = fit_and_infer(
        covariates,
        outcome,
        chosen_penalty,
        standardize,
        ratio and f"{'an' if ratio.column == 'or' else 'a'} {ratio.words}",
        inference,
    )

    coefficients = tabulate(covariates, fit.b, inferred, ratio, adjust)
    means, level = covariates.means / covariates.deviations, in_units.shift + outcome.intercept(fit.local.y)
    intercept = true_intercept(in_units, inferred, means)
    unpenalised = tuple(np.array(covariates.names)[covariates.free].tolist()) if covariates.free.any() else ()
    rows, is_event = RowLoss(formula, in_units.outcome.rows.values, coded.y), response.is_event
    codes = None if is_event is None else (coded.y[~is_event][0], coded.y[is_event][0])
    return GlmFit(
        coefficients=coefficients,
        intercept=_intercept_row(coefficients, level - means @ fit.b, intercept),
        n=len(coded.y),
        coding=coded.coding,
        objective=Objective(
            name, formula.text, chosen_penalty.text, standardize, unpenalised, *covariates.X.shape
        ),
        parameters=fit.values,
        loss_parameters=dict(rows.values),
        errors=inference.errors if inferred.source else "",
        adjust=adjust,
        notes=(*table.notes, *repeat_notes, *covariates.notes, *fit.notes),
        missing=(*inferred.missing, *intercept.missing),
        _chosen=fit.chosen,
        _origins=origins,
        _is_ridge=fit.is_ridge,
        _joint_tests=joint_tests(covariates, inferred),
        _ratio=ratio,
        _units=covariates.units,
        _predictor=Predictor(
            covariates.encoding,
            covariates.means,
            fit.b / covariates.deviations,
            level,
            rows,
            has_mean,
            codes,
            response.own_values,
        ),
        _left_out_fields=functools.partial(_left_out_fields, outcome, in_units, fit),
    )


def _loss_values(name: str, formula: Formula, given: dict[str, Any]) -> dict[str, float]:
    """Huber's delta is 1 until the noise is measured. A quantile is the median unless its level is given."""
    values = {}
    for key in formula.parameters:
        if key not in given and name not in LOSS_PARAMETERS:
            raise InputError(f"the loss {name} needs a value for {key}, as in {key}=1")
        parameter = LOSS_PARAMETERS.get(name) or Parameter(key, at_least=-1e100, at_most=1e100)
        values[key], *others = np.ravel(parameter.read(given.get(key, parameter.typical or 1.0))).tolist()
        if others:
            raise InputError(f"a fit takes one value of {key}, not a list")
    return values


def _implied_mean(in_units: Scaled) -> tuple[bool, Ratio | None]:
    """Whether the loss implies a mean response, and what the exponential of a coefficient then is."""
    rows, link = in_units.outcome.rows, in_units.outcome.link
    if rows.formula.is_of_residual:
        return rows.formula.is_quadratic, None
    rows = dataclasses.replace(rows, unit=1.0, smoothing=0.0)
    if not link and (
        (in_units.outcome.rows.smoothing and not in_units.outcome.is_location) or not link_scale(rows)
    ):
        return False, None
    u = np.array([-1.0, 0.0, 0.7])
    mean = mean_function(rows, u)[0]
    with np.errstate(all="ignore"):
        if np.ptp(np.log(mean) - u) < 1e-6:
            return True, Ratio("rr", "rate ratio" if link else "mean ratio")
        if link and np.ptp(special.logit(link.shares(mean)) - u) < 1e-6:
            return True, Ratio("or", "odds ratio")
    return True, None


def _intercept_row(coefficients: pd.DataFrame, coef: float, found: Intercept) -> pd.Series:
    known = {"name": INTERCEPT, "coef": coef} | found._asdict()
    return pd.Series([known.get(column, np.nan) for column in coefficients], coefficients.columns, object)


def _left_out_fields(outcome: UnscaledOutcome, in_units: Scaled, fit: Penalised) -> np.ndarray | None:
    """Rows are left out by a Newton step, so a loss with corners is refitted with them rounded."""
    local = fit.local
    if in_units.outcome.rows.smoothing and not fit.is_ridge:
        return None
    try:
        if in_units.outcome.rows.smoothing:
            local = local._replace(y=local.X @ outcome.fit_ridge(local.X, local.ridge, tolerance=1e-6))
        return in_units.shift + outcome.left_out_fields(local)
    except UnsolvedError:
        return None
