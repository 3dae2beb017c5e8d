"""Refuses a table that has several rows for one subject, where a fit takes the rows to be independent.

The thresholds are empirical.
"""

import re
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import pandas as pd

from symrep.errors import InputError
from symrep.tables.table import Dataset

# These match a name as `as_words` spells it.
_SUBJECT = (
    r"(patient(en)?|paciente|pat|pt|u?subj(ect)?|participant|proband|person|individual|respondent|donor"
    r"|recipient|child|animal|mouse|rat|customer|client|user|employee|member|case|sample|record)"
)
_NUMBER = r"(id|uu?id|identifier|no|nr|num|number|nummer|code|barcode|key|name)"
_SUBJECT_NAME = re.compile(
    rf"(.* )?{_SUBJECT} ?{_NUMBER}|{_NUMBER} ?(of )?{_SUBJECT}|{_SUBJECT}|(study ?|unique ?|[epsu]|uu)?id"
    r"|id ?(no|nr|num|number)|identifier|mrn|seqn|pnr"
)
# On their own these are also measurements and categories: PT is a clotting time, or a tumour's stage, and PID a party.
_AMBIGUOUS_NAME = re.compile(r"pt|pid|child|member|donor|recipient|user|case|sample|record")
_GROUP_NAME = re.compile(
    r"site|cent(er|re)|hosp|clinic|inst|ward|doctor|physician|surgeon|provider|school|region|county|zip|batch"
    r"|plate|study|trial|cohort|group|arm|treat|drug|diag|type"
)

FEWEST_SUBJECTS = 6  # with fewer values, a column is a category whatever its name
_MOST_CATEGORIES = 12  # under an ambiguous name
CHANCE = 1e-5  # a pattern that is rarer than this is no accident
_ROWS_OF_A_SUBJECT = 10  # on average; larger groups under an unknown name are taken for centres or batches


def check_subjects(
    whole: Dataset,
    kept: np.ndarray,
    covariates: Dataset,
    named: set[str],
    unchecked: set[str],
    source: Any,
    is_allowed_for: Callable[[np.ndarray], bool] | None = None,
) -> list[str]:
    """Refuses repeated subjects among the rows at the positions `kept`. Returns notes on other groups of rows.

    A user who has `named` a column, to fit or to exclude it, is believed unless the table says otherwise.
    `is_allowed_for` says, from a number for each row's subject, whether the fit already allows for them. A fit
    without it has no clusters.
    """
    notes = []
    for name, values, is_index in _identifiers(whole, covariates, source):
        ids = pd.Series(values[kept]).dropna()
        codes, distinct = ids.factorize()
        if name in unchecked or not FEWEST_SUBJECTS <= len(distinct) < len(ids):
            continue
        subjects = len(distinct) + np.arange(len(covariates.rows))  # a row with no identifier is on its own
        subjects[ids.index] = codes
        if is_allowed_for and is_allowed_for(subjects):
            continue
        has_few_rows = len(ids) <= _ROWS_OF_A_SUBJECT * len(distinct)
        if _AMBIGUOUS_NAME.fullmatch(as_words(name)) and len(distinct) <= _MOST_CATEGORIES:
            continue
        order = np.argsort(codes, kind="stable")
        repeats, rows = np.flatnonzero(np.diff(codes[order]) == 0), ids.index.to_numpy()[order]
        first, second = rows[repeats], rows[repeats + 1]
        is_called_subject = bool(_SUBJECT_NAME.fullmatch(as_words(name)))
        is_subject = is_called_subject and (has_few_rows or not _AMBIGUOUS_NAME.fullmatch(as_words(name)))
        may_be_subject = is_called_subject or (has_few_rows and not _GROUP_NAME.search(as_words(name)))
        shared = _shared_column(covariates, first, second, name) if may_be_subject else None
        if shared is None and (name in named or not is_subject):
            notes.append(f"Rows that share a value of {name!r} are taken to be independent.")
            continue
        evidence = "" if shared is None else f", and such rows always share {shared!r}"
        cluster = "Pass it as the cluster" if is_index else f"Pass --cluster {name!r}"
        raise InputError(
            f"{'the index' if is_index else 'column'} {name!r} repeats: {len(ids)} rows have {len(distinct)} "
            f"values{evidence} (see rows {covariates.rows[first[0]]} and {covariates.rows[second[0]]}). The fit "
            "takes every row for another subject, so its intervals would be wrong. "
            + (f"{cluster}, or keep" if is_allowed_for else "Keep")
            + " one row for each subject. If the rows are independent subjects, "
            + ("drop the index" if is_index else f"pass --unchecked {name!r}")
        )
    return notes


def _identifiers(whole: Dataset, covariates: Dataset, source: Any) -> Iterator[tuple[str, np.ndarray, bool]]:
    """The name and values of each column or index level that may number subjects, and whether it is an index."""
    for k in np.flatnonzero(~(whole.values[0] > np.floor(whole.values[0]))) if whole.has_header else ():
        name, values = whole.names[k], whole.values[:, k]
        is_named = _SUBJECT_NAME.fullmatch(words := as_words(name)) or "id" in words.split()
        if (is_named or name in covariates.identifiers) and not (values > np.floor(values)).any():
            yield name, values, False
    if isinstance(source, pd.DataFrame | pd.Series):
        for level, label in enumerate(source.index.names):
            if isinstance(label, str) and _SUBJECT_NAME.fullmatch(as_words(label)):
                yield label, source.index.get_level_values(level).to_numpy(), True


def _shared_column(table: Dataset, first: np.ndarray, second: np.ndarray, identifier: str) -> str | None:
    """A column on which these pairs of rows all agree, where pairs of different subjects would not."""
    for k in np.flatnonzero((table.values[first] == table.values[second]).all(axis=0)):
        _, codes, counts = np.unique(table.values[:, k], return_inverse=True, return_counts=True)
        log_chance = np.log(counts[codes[first]] / len(codes)).sum()
        if table.names[k] != identifier and log_chance < np.log(CHANCE / len(table.names)):
            return table.names[k]
    return None


def as_words(name: str) -> str:
    """PatientID, patient_id and Patient.Id are all "patient id"."""
    return re.sub(r"[\W_]+|(?<=[a-z])(?=[A-Z])", " ", name).strip().casefold()
