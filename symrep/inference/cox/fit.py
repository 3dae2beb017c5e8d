"""A penalised Cox fit of a user's table."""

import dataclasses
import functools
from typing import Any

import numpy as np
import pandas as pd

from symrep.errors import InputError
from symrep.fitting.concordance import concordance
from symrep.fitting.partial_likelihood import PartialLikelihood
from symrep.inference.columns import Columns, Interactions, References
from symrep.inference.covariates import standardise
from symrep.inference.cox.outcome import Survival
from symrep.inference.cox.proportional import proportional_p_values
from symrep.inference.cox.result import RIDGE, Baseline, CoxFit, Objective, Predictor
from symrep.inference.cox.sampling import check_entry, check_gaps
from symrep.inference.cox.study import Study, copies_of_rows, read_study
from symrep.inference.penalised import fit_and_infer
from symrep.inference.penalty import read_penalty
from symrep.inference.repeats import check_subjects
from symrep.inference.report import Ratio, check_adjustment, joint_tests, tabulate
from symrep.inference.roles import read_roles
from symrep.tables.files import check_size
from symrep.tables.gaps import Words
from symrep.tables.table import Dataset, Names, complete_together, read_table

_HAZARD_RATIO = Ratio("hr", "hazard ratio")
# With more, overfitting is too slight for it to matter which rows are one subject's.
_EVENTS_FOR_EACH_COLUMN = 40


def fit_cox(
    X: Any,
    time: Any,
    event: Any,
    eta: float | None = None,
    *,
    strata: Any = None,
    entry: Any = None,
    cluster: Any = None,
    weights: Any = None,
    counts: Any = None,
    ties: str = "efron",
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
) -> CoxFit:
    """Fit a penalised Cox model, with de-biased coefficients, intervals and p-values.

    With p columns, each divided by its standard deviation (ddof = 1), the coefficients b minimise

        -log(partial likelihood) + p eta |b|^2,

    or the same with another `penalty`. They are reported on the columns' own scale.

    Args:
        X: a DataFrame, an array or a file. Text becomes indicator columns.
        time, event: each the name of a column of X, or a value for each row. So are the next five.
        eta: the ridge's strength. By default it is chosen by approximate leave-one-out.
        strata: groups that each have their own baseline hazard. Several columns may be named.
        entry: a row is at risk on (entry, time].
        cluster: groups whose rows may depend on each other. The errors are then robust.
        weights: sampling weights, such as inverse chances of treatment. The errors are then robust.
        counts: how many subjects each row stands for.
        ties: "efron" or "breslow".
        penalty: "ridge", "lasso", "elastic-net", or a convex formula in b, which is sqrt(p) times a coefficient.
        standardize: False penalises the coefficients on the columns' own scale.
        unpenalized: columns to leave out of the penalty, by name or by position in X.
        covariance: that of the population, on the columns' own scale. Intervals at p >= N need it.
        adjust: the rule for `p_adjusted`: "holm" for the family-wise error, or "fdr".
        event_value: the value that marks an event, where the coding does not tell.
        columns, exclude: the columns to fit, and columns to leave out.
        categorical: columns whose numbers are codes.
        reference: the level of a category that the others are compared with, as {"centre": 3}.
        interact: products of columns to fit as well, as "drug:age".
        missing: the words that mark a gap, in place of NA and the like; "" for empty cells alone.
        drop_missing: leave out the rows that have a gap.
        sheet: the sheet of a workbook.
        unchecked: columns that only seem to show repeated subjects or entry times.
        parameters: values for the penalty's parameters, such as lam. One that has none is chosen.
    """
    chosen_penalty = read_penalty(penalty, {"eta": eta} | parameters, RIDGE)
    check_adjustment(adjust)
    given = {
        "time": time,
        "event": event,
        "entry": entry,
        "cluster": cluster,
        "weights": weights,
        "counts": counts,
    }
    whole = read_table(X, [name for name in (time, event) if isinstance(name, str)], sheet, missing)
    by_stratum = _strata_by_role(whole, strata)
    roles, role_names = read_roles(whole, given | by_stratum, missing)
    _check_roles(role_names)
    strata_names = [role_names[role] for role in by_stratum if role in role_names]
    reserved = {name: role for role, name in role_names.items()}
    choice = Columns(
        whole,
        reserved,
        columns=columns,
        exclude=exclude,
        unpenalized=unpenalized,
        categorical=categorical,
        reference=reference,
        interact=interact,
        strata=strata_names,
    )
    tables = [*roles.values(), choice.table]
    kept, gap_notes = check_gaps(tables[0], tables[1], tables[2:], event_value)
    *tables, table = complete_together(tables, drop_missing)
    roles, rows = dict(zip(roles, tables, strict=True)), np.flatnonzero(kept)
    if not table.names:
        raise InputError(
            " ".join(["there is no column to fit besides the time and the event.", *table.notes])
        )
    if (copies := copies_of_rows(roles)) is not None:
        check_size(int(min(copies.sum(), 1e18)), len(table.names))
        repeated = np.repeat(np.arange(len(copies)), copies.astype(int))
        roles = {role: _at_rows(column, repeated) for role, column in roles.items()}
        table, rows = _at_rows(table, repeated), rows[repeated]
        gap_notes += [f"Left out {np.count_nonzero(copies == 0)} rows that count for nothing."] * (
            not copies.all()
        )
    study = read_study(roles, [roles[role] for role in by_stratum], event_value)

    unchecked = {*whole.find_all(unchecked), *reserved}
    if study.entry is None:
        check_entry(whole, rows, roles["time"], table, choice.named, unchecked)
    subjects: list[np.ndarray] = []
    is_allowed_for = functools.partial(_allows_for_subjects, study, subjects)
    if counts is None:
        gap_notes += check_subjects(whole, rows, table, choice.named, unchecked, X, is_allowed_for)
    covariates = standardise(choice, table, missing, covariance, study.grouping)
    study = _with_subjects(study, subjects, covariates.X, has_covariance=covariance is not None)
    grouping, names = study.grouping, covariates.names
    likelihood = PartialLikelihood(
        study.time, study.event, ties, entry=study.entry, strata=grouping.strata, weights=grouping.weights
    )
    fit, inferred = fit_and_infer(
        covariates, Survival(likelihood, grouping), chosen_penalty, standardize, "a hazard ratio"
    )

    unpenalised = tuple(np.array(names)[covariates.free].tolist()) if covariates.free.any() else ()
    objective = Objective(
        chosen_penalty.text,
        fit.values,
        bool(fit.chosen),
        ties,
        standardize,
        unpenalised,
        len(rows),
        len(names),
        study.mean_weight,
    )
    return CoxFit(
        coefficients=tabulate(covariates, fit.b, inferred, _HAZARD_RATIO, adjust),
        n=len(rows),
        events=int(study.event.sum()),
        coding=study.coding,
        objective=objective,
        design=study.summary,
        parameters=fit.values,
        adjust=adjust,
        notes=(*table.notes, *gap_notes, *study.notes, *covariates.notes, *fit.notes),
        missing=inferred.missing,
        _chosen=fit.chosen,
        _is_ridge=fit.is_ridge,
        _joint_tests=joint_tests(covariates, inferred),
        _ratio=_HAZARD_RATIO,
        _units=covariates.units,
        _predictor=Predictor(
            covariates.encoding,
            covariates.means,
            fit.b / covariates.deviations,
            _baselines(study, likelihood, fit.local.y),
            study.strata,
            roles["entry"].names[0] if "entry" in roles else None,
        ),
        _concordance=functools.partial(concordance, fit.local, likelihood, grouping),
        _proportional=inferred.source
        and functools.partial(proportional_p_values, *inferred.source, likelihood.sets),
    )


def _strata_by_role(whole: Dataset, strata: Any) -> dict[str, Any]:
    """Each column that makes the strata, by its name or its values."""
    if isinstance(strata, pd.DataFrame):
        sources = [strata[name] for name in strata]
    elif isinstance(strata, str) or (isinstance(strata, list | tuple) and len(strata) != len(whole.rows)):
        sources = whole.find_all(strata)
    else:
        sources = [] if strata is None else [strata]
    return {f"strata {k + 1}" if k else "strata": source for k, source in enumerate(sources)}


def _check_roles(names: dict[str, str]) -> None:
    """One column may make both the strata and the clusters, as matched pairs do."""
    first: dict[str, str] = {}
    for role, name in names.items():
        other = first.setdefault(name, role)
        if other != role and not (other == "cluster" and role.startswith("strata")):
            raise InputError(f"column {name!r} cannot be both the {other} and the {role.split()[0]}")


def _at_rows(table: Dataset, rows: np.ndarray) -> Dataset:
    return dataclasses.replace(table, values=table.values[rows], rows=table.rows[rows])


def _allows_for_subjects(study: Study, found: list[np.ndarray], subjects: np.ndarray) -> bool:
    """Whether each subject lies within one cluster, or has rows that follow each other up to one event.

    Those are `found`."""
    if (clusters := study.grouping.clusters) is not None:
        return len(np.unique(subjects * len(clusters) + clusters)) == len(np.unique(subjects))
    from symrep.inference.cox.subjects import follow_each_other

    if is_followed := np.bincount(subjects, study.event).max() <= 1 and follow_each_other(study, subjects):
        found.append(np.unique(subjects, return_inverse=True)[1])
    return is_followed


def _with_subjects(study: Study, named: list[np.ndarray], X: np.ndarray, has_covariance: bool) -> Study:
    if study.entry is None or study.event.sum() > _EVENTS_FOR_EACH_COLUMN * X.shape[1]:
        return study
    from symrep.inference.cox.subjects import with_subjects

    study = with_subjects(study, named[0] if named else None, X)
    if has_covariance and study.grouping.is_robust:
        raise InputError("a given covariance is not covered for several rows of one subject")
    return study


def _baselines(study: Study, likelihood: PartialLikelihood, y: np.ndarray) -> list[Baseline]:
    """One for each stratum. Without events its hazard is 0."""
    strata, sets = study.grouping.strata, likelihood.sets
    ends = np.full(study.grouping.levels, -np.inf)
    np.maximum.at(ends, np.zeros(len(y), int) if strata is None else strata, study.time)
    hazards = dict(zip(sets.strata[sets.opens].tolist(), likelihood.log_hazard(y), strict=True))
    return [Baseline._make((*hazards.get(k, np.empty((2, 0))), end)) for k, end in enumerate(ends)]
