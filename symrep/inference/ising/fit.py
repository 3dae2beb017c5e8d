"""The graph of a user's table of binary samples."""

import functools
import inspect
import numbers
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from symrep.compiler.formula import Formula
from symrep.errors import InputError, UnsolvedError
from symrep.fitting.neighbourhoods import Estimate, Neighbourhoods
from symrep.inference.ising.default import fit_by_default
from symrep.inference.ising.forecast import forecast_for_lam
from symrep.inference.ising.result import Expectation, IsingFit
from symrep.inference.ising.selection import Selector, selected_pairs, too_rare
from symrep.inference.ising.unshrunken import MOST_RESAMPLES, resample, unshrunken_couplings
from symrep.models.ising.graphs.families import MOST_FITTED_SPINS
from symrep.models.ising.losses import check_loss, margin_loss
from symrep.parameters import Parameter, grid, refuse_collisions, size
from symrep.tables.gaps import Words
from symrep.tables.table import Names, listed, read_table

RULES = ("and", "or")
MOST_WEIGHED_SPINS = 4_000  # for the default fit and the forecast, which weigh every pair


def fit_ising(
    samples: Any,
    loss: Any = "logistic",
    lam: float | None = None,
    *,
    rule: str = "and",
    fields: bool = True,
    bootstrap: int | None = None,
    columns: Names | None = None,
    exclude: Names = (),
    missing: Words | None = None,
    drop_missing: bool = False,
    sheet: str | None = None,
    **parameters: float,
) -> IsingFit:
    """Select the edges of an Ising model by an l1-penalised regression of each spin on the others.

    With the spins coded -1 and +1, the couplings J and the field h of spin s0 minimise

        mean over samples of loss(s0 (h + J.s)) + lam |J|_1.

    Args:
        samples: a DataFrame, an array or a file, with a row for each sample and a two-valued column for
            each spin. A column's greater number, or later label, is +1.
        loss: logistic, quadratic, screening, or a convex formula in the margin y.
        lam: the penalty. By default each coupling has its own, in proportion to the noise of its gradient, and
            edges without unshrunken evidence are pruned.
        rule: keep an edge that both of its ends select ("and"), or that either does ("or").
        fields: False holds h at 0, which suits only spins that are as often up as down.
        bootstrap: the number of resamples of the rows that give each edge an interval and a chance of selection.
        columns, exclude: the columns to fit, and columns to leave out.
        missing: the words that mark a gap, in place of NA, NaN and the like; "" for empty cells alone.
        drop_missing: leave out the rows that have an empty cell.
        sheet: the sheet of a workbook.
        parameters: the values of other names in the loss.
    """
    if rule not in RULES:
        raise InputError(f"rule must be 'and' or 'or', not {rule!r}")
    is_whole = isinstance(bootstrap, numbers.Integral) and not isinstance(bootstrap, bool)
    if bootstrap is not None and not (is_whole and 2 <= bootstrap <= MOST_RESAMPLES):
        raise InputError(
            f"bootstrap is a number of resamples from 2 to {MOST_RESAMPLES:,}, not {bootstrap!r}"
        )
    formula = margin_loss(loss)
    lam, values = read_parameters(formula, {"lam": lam, **parameters})
    table = read_table(samples, sheet=sheet, missing=missing).select(columns, exclude, drop_missing)
    if not 2 <= len(table.names) <= MOST_FITTED_SPINS:
        raise InputError(f"a graph is fitted to 2 to {MOST_FITTED_SPINS:,} columns, not {len(table.names):,}")
    spins, names, notes = table.spins().T, np.array(table.names, object), list(table.notes)
    if ups := [table.spell(name, table.column(name).max()) for name in table.labels]:
        notes.append(f"Read as +1: {listed(dict.fromkeys(ups))}.")
    is_fitted = spins.min(axis=1) < spins.max(axis=1)
    if is_fitted.sum() < 2:
        raise InputError(f"a graph needs two columns that vary, but {listed(names[~is_fitted])} never change")
    if not is_fitted.all():
        notes.append(f"Left isolated, for never changing: {listed(names[~is_fitted])}.")
        spins = spins[is_fitted]
    can_forecast = len(spins) <= MOST_WEIGHED_SPINS
    if lam is None and not can_forecast:
        raise InputError(
            f"lam is chosen for up to {MOST_WEIGHED_SPINS:,} columns, not {len(spins):,}: give one"
        )

    regressions = Neighbourhoods(spins, formula, values, fields)
    is_original, repeats = _repeats(regressions, names[is_fitted])
    if repeats and lam is None and is_original.sum() >= 2:
        # A copy predicts its original without fail, which hides the edges of both.
        notes.append(f"Left isolated, for repeating or mirroring an earlier column: {repeats}.")
        is_fitted[is_fitted], regressions = is_original, regressions.on(spins[is_original])
    elif repeats:
        notes.append(f"A column that repeats or mirrors another can hide its other edges: {repeats}.")
    notes += _column_warnings(regressions, names[is_fitted])
    forecast: Callable[[], Expectation] | Expectation | None
    if lam is None:
        lam, selector, penalties, estimate, forecast = fit_by_default(regressions, formula.text, values, rule)
        a, b = selected_pairs(estimate.couplings, rule)
        if not len(a):
            notes.append("No pair of columns shows more dependence than chance.")
        penalties = _widened(penalties, is_fitted, np.inf)
    else:
        estimate = regressions.fit(lam) if lam > 0 else _fit_unpenalised(regressions, names[is_fitted])
        selector, penalties, (a, b) = Selector(lam, rule), None, selected_pairs(estimate.couplings, rule)
        forecast = functools.partial(
            forecast_for_lam, regressions.spins, a, b, formula.text, values, lam, rule
        )
        if not can_forecast:
            forecast = None
            notes.append(f"There is no forecast for more than {MOST_WEIGHED_SPINS:,} columns.")

    notes += _separation_warning(regressions, names[is_fitted], a, b)
    resampled = None
    if bootstrap:
        resampled = resample(regressions, selector, a, b, int(bootstrap))
        resampled = resampled._replace(selected=_widened(resampled.selected, is_fitted, 0.0))
    offsets = np.full(len(names), np.nan)
    offsets[is_fitted] = estimate.fields
    refit = functools.partial(unshrunken_couplings, regressions.spins, regressions.has_fields, a, b)
    found = (
        _widened(estimate.couplings, is_fitted, 0.0),
        offsets if fields else None,
        forecast,
        notes,
        refit,
    )
    return IsingFit(table.names, regressions.samples, formula.text, rule, lam, *found, penalties, resampled)


def _repeats(regressions: Neighbourhoods, names: np.ndarray) -> tuple[np.ndarray, str]:
    """Whether each spin is the first of its kind, and a list of those that repeat or mirror an earlier one."""
    N, products = regressions.size, regressions.gram
    firsts = np.argmax(np.abs(products[:N, :N]) == 1, axis=1)
    is_original = firsts == np.arange(N)
    copies = [
        f"{names[k]} = {'-' * int(products[k, firsts[k]] < 0)}{names[firsts[k]]}"
        for k in np.flatnonzero(~is_original)
    ]
    return is_original, listed(copies) if copies else ""


def _widened(matrix: np.ndarray, is_fitted: np.ndarray, filling: float) -> np.ndarray:
    """With rows and columns for the spins that were left isolated."""
    if is_fitted.all():
        return matrix
    wide = np.full((len(is_fitted), len(is_fitted)), filling)
    wide[np.ix_(is_fitted, is_fitted)] = matrix
    return wide


def read_parameters(loss: Formula, given: Mapping[str, Any]) -> tuple[float | None, dict[str, float]]:
    """lam, if it is given, and the loss's own parameters."""
    arguments = inspect.signature(fit_ising).parameters.keys() - {"parameters"}
    refuse_collisions(loss.parameters, arguments, "the loss")
    known = [Parameter("lam", at_least=0, optional=True)]
    known += [Parameter(name, "a parameter of the loss") for name in loss.parameters]
    point = grid({parameter.name: parameter for parameter in known}, given)
    if size(point) > 1:
        raise InputError("a fit takes one value for each parameter, not a list")
    values = {name: float(column[0]) for name, column in point.items()}
    check_loss(loss, values)
    return values.pop("lam", None), values


def _column_warnings(regressions: Neighbourhoods, names: np.ndarray) -> list[str]:
    N, M = regressions.size, regressions.samples
    notes = []
    if (is_rare := too_rare(regressions)).any():
        notes.append(
            f"Too seldom varying to show their edges, so left out of the recall: {listed(names[is_rare])}."
        )
    lopsided = np.zeros(N, bool) if regressions.has_fields else np.abs(regressions.means) > 5 / np.sqrt(M)
    if lopsided.any():
        notes.append(
            f"Without fields, these lopsided columns may get false edges: {listed(names[lopsided])}."
        )
    return notes


def _separation_warning(
    regressions: Neighbourhoods, names: np.ndarray, a: np.ndarray, b: np.ndarray
) -> list[str]:
    m, n, product = regressions.means[a], regressions.means[b], regressions.gram[a, b]
    rarest = (
        np.minimum(1 + product - np.abs(m + n), 1 - product - np.abs(m - n)) / 4
    )  # of the four combinations
    is_empty = rarest < 0.5 / regressions.samples
    if not is_empty.any():
        return []
    pairs = listed(
        [f"{first} - {second}" for first, second in zip(names[a[is_empty]], names[b[is_empty]], strict=True)]
    )
    return [
        f"One combination of values never occurs in {pairs}: the coupling may be far stronger than J_refit."
    ]


def _fit_unpenalised(regressions: Neighbourhoods, names: np.ndarray) -> Estimate:
    if np.linalg.matrix_rank(regressions.gram, hermitian=True) < len(regressions.gram):
        raise UnsolvedError(
            "with lam=0 the couplings are not determined, as the columns are linearly dependent "
            "(fewer rows than columns, or copies): use a positive lam"
        )
    rough, estimate = regressions.fit(0.0, tolerance=1e-7), regressions.fit(0.0, tolerance=1e-11)
    # Where the minimum lies at infinity, the couplings keep growing as the tolerance tightens.
    diverges = np.abs(estimate.couplings - rough.couplings).max(axis=1) > 0.05 * regressions.loss.reach
    if diverges.any() and not regressions.loss.has_corners:
        raise UnsolvedError(
            f"with lam=0 no estimate exists for {listed(names[diverges])}: the other columns predict some of "
            "the values without fail, so the couplings grow without bound. Use a positive lam"
        )
    return estimate
