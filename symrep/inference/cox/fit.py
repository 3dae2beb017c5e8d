"""A ridge Cox fit of a user's table."""

import functools
from typing import Any

import numpy as np

from symrep.errors import InputError, UnsolvedError
from symrep.fitting.cox import fit_ridge
from symrep.fitting.cox_loo import best_strength, concordance
from symrep.fitting.descent import NoEstimateError
from symrep.fitting.matrices import Narrow, compress
from symrep.fitting.partial_likelihood import PartialLikelihood
from symrep.inference.covariance import read_covariance
from symrep.inference.cox.intervals import intervals, separated_results
from symrep.inference.cox.outcome import read_events, read_times, split_outcome
from symrep.inference.cox.result import CoxFit, Objective, Predictor, tabulate
from symrep.inference.cox.sampling import check_entry, check_gaps, check_subjects
from symrep.inference.encoding import Encoding, encode
from symrep.parameters import Parameter
from symrep.tables.gaps import Words
from symrep.tables.table import Dataset, Names, complete_together, listed, read_table

_ETA = Parameter("eta", at_least=0, at_most=1e100)
_ETA_START, _ETA_LOWEST, _ETA_HIGHEST = 0.5, 1e-4, 1e4  # for columns of unit variance


def fit_cox(
    X: Any,
    time: Any,
    event: Any,
    eta: float | None = None,
    *,
    ties: str = "efron",
    standardize: bool = True,
    unpenalized: Names = (),
    covariance: Any = None,
    event_value: Any = None,
    columns: Names | None = None,
    exclude: Names = (),
    missing: Words | None = None,
    drop_missing: bool = False,
    sheet: str | None = None,
    unchecked: Names = (),
) -> CoxFit:
    """Fit a ridge Cox model, with de-biased coefficients, intervals and p-values.

    With p columns, each divided by its standard deviation (ddof = 1), the coefficients b minimise

        -log(partial likelihood) + p eta |b|^2.

    They are reported on the columns' own scale.

    Args:
        X: a DataFrame, an array or a file, with a row for each subject. Text becomes indicator columns.
        time, event: each the name of a column of X, or a value for each row.
        eta: the penalty. By default it is chosen by approximate leave-one-out.
        ties: "efron" or "breslow".
        standardize: False penalises the coefficients on the columns' own scale.
        unpenalized: columns to leave out of the penalty, by name or by position in X.
        covariance: that of the population, on the columns' own scale. Intervals at p >= N need it.
        event_value: the value that marks an event, where the coding does not tell.
        columns, exclude: the columns to fit, and columns to leave out.
        missing: the words that mark a gap, in place of NA and the like; "" for empty cells alone.
        drop_missing: leave out the rows that have a gap.
        sheet: the sheet of a workbook.
        unchecked: columns that only seem to show repeated subjects or entry times.
    """
    if eta is not None:
        eta, *others = np.ravel(_ETA.read(eta)).tolist()
        if others:
            raise InputError("a fit takes one value of eta, not a list")
    whole = read_table(X, [given for given in (time, event) if isinstance(given, str)], sheet, missing)
    (time, event), outcome_names = split_outcome(whole, time, event, missing)
    unpenalized = whole.find_all(unpenalized)
    columns = None if columns is None else [*whole.find_all(columns), *unpenalized]
    exclude = whole.find_all(exclude)
    covariates = whole.choose(columns, [*exclude, *outcome_names])
    kept, gap_notes = check_gaps(time, event, covariates, event_value)
    time, event, table = complete_together([time, event, covariates], drop_missing)
    (times, time_notes), (events, coding) = read_times(time), read_events(event, event_value)
    likelihood = PartialLikelihood(times, events, ties)
    if not table.names:
        raise InputError(
            " ".join(["there is no column to fit besides the time and the event.", *table.notes])
        )
    named, unchecked = {*exclude, *(columns or unpenalized)}, {*whole.find_all(unchecked), *outcome_names}
    check_entry(whole, kept, time, table, named, unchecked)
    group_notes = check_subjects(whole, kept, table, named, unchecked, X)
    encoding, matrix, notes = encode(
        table, tuple(name for name in whole.names if name not in outcome_names), missing
    )
    names, free = encoding.names, _unpenalised_mask(encoding, unpenalized, table)

    # The work is done on standardised columns either way: only the penalty's weights differ.
    means = matrix.mean(axis=0)
    design = np.subtract(matrix, means, order="C")
    with np.errstate(over="ignore"):
        deviations = np.sqrt(np.einsum("ij,ij->j", design, design) / (len(design) - 1))
    if (extreme := ~((deviations > 1e-100) & (deviations < 1e100))).any():
        raise InputError(
            f"rescale column {names[np.argmax(extreme)]!r}: its spread is not within 1e-100 to 1e100"
        )
    if covariance is not None:
        covariance = read_covariance(covariance, names, design) / deviations / deviations[:, None]
    design *= 1 / deviations
    weights = 2 * len(names) * ~free * (1.0 if standardize else deviations**-2.0)
    unpenalised = tuple(np.array(names)[free].tolist()) if unpenalized else ()

    is_chosen = eta is None and not free.all()
    if not is_chosen and not eta:
        eta, free = 0.0, np.ones(len(names), bool)
    narrow = compress(design, weights * ~free)
    try:
        if eta is None:
            eta = _choose_eta(narrow, likelihood, np.ones(1) if standardize else deviations[~free] ** 2)
        solution = fit_ridge(narrow.X, likelihood, eta * narrow.ridge)
    except NoEstimateError as error:
        culprits = f" ({listed(np.array(names)[free][error.columns].tolist())})" if len(error.columns) else ""
        remedy = (
            "penalise them, or leave them out" if unpenalized and eta != 0 else "it needs a penalty, eta > 0"
        )
        results = separated_results(
            design, names, likelihood, deviations, np.flatnonzero(free)[error.columns]
        )
        raise UnsolvedError(f"{error}{culprits}; {remedy}{results}") from None
    b = narrow.expand(solution)
    if is_chosen and eta * weights[~free].min() > len(names) * _ETA_HIGHEST:
        notes.append("No weaker penalty predicts better: the penalised columns show no sign of predicting.")
    inferred = intervals(design, names, likelihood, eta * weights, b, covariance)

    baseline = likelihood.log_hazard(design @ b)
    return CoxFit(
        coefficients=tabulate(names, b, inferred, deviations),
        n=len(times),
        events=int(events.sum()),
        coding=coding,
        objective=Objective(eta, is_chosen, ties, standardize, unpenalised, len(times), len(names)),
        notes=(*table.notes, *gap_notes, *group_notes, *time_notes, *notes),
        missing=inferred.missing,
        _predictor=Predictor(encoding, means, b / deviations, *baseline, times.max()),
        _units=_units(matrix, deviations),
        _concordance=functools.partial(concordance, narrow.X, likelihood, eta * narrow.ridge, solution),
    )


def _unpenalised_mask(encoding: Encoding, unpenalized: list[str], table: Dataset) -> np.ndarray:
    if absent := [name for name in unpenalized if name not in table.names]:
        raise InputError(
            f"{listed(absent)} cannot be unpenalised: it is not among the columns that are fitted"
        )
    chosen = {name for column in unpenalized for name in encoding.names_of(column)}
    return np.array([name in chosen for name in encoding.names])


def _choose_eta(narrow: Narrow, likelihood: PartialLikelihood, variances: np.ndarray) -> float:
    """Three digits, so that the printed value gives the same fit."""
    bounds = (_ETA_LOWEST * variances.min(), _ETA_HIGHEST * variances.max())
    best = best_strength(
        narrow.X, likelihood, narrow.ridge, _ETA_START * float(np.median(variances)), *bounds
    )
    return float(f"{best:.3g}")


def _units(matrix: np.ndarray, deviations: np.ndarray) -> np.ndarray:
    """The change in each column by which effects are compared: between its two values, or else one sd."""
    top = matrix[:3]  # a column with two values repeats one within three rows
    candidates = np.flatnonzero((top == np.roll(top, 1, axis=0)).any(axis=0))
    columns, units = matrix[:, candidates], deviations.copy()
    low, high = columns.min(axis=0), columns.max(axis=0)
    is_binary = ((columns == low) | (columns == high)).all(axis=0)
    units[candidates[is_binary]] = (high - low)[is_binary]
    return units
