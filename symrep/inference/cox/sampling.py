"""Refuses a table whose rows are not what a Cox fit takes them for: unless it is told otherwise, different
subjects, each followed from time 0, and not chosen by their outcome. The thresholds are empirical."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd
from scipy import special

from symrep.errors import InputError
from symrep.inference.cox.reading import CENSORED_WORDS
from symrep.tables.table import Dataset

# These match a name as `_words` spells it.
_SUBJECT = (
    r"(patient(en)?|paciente|pat|pt|u?subj(ect)?|participant|proband|person|individual|respondent|donor"
    r"|recipient|child|animal|mouse|rat|customer|client|user|employee|member|case|sample|record)"
)
_NUMBER = r"(id|uu?id|identifier|no|nr|num|number|nummer|code|barcode|key|name)"
_SUBJECT_NAME = re.compile(
    rf"(.* )?{_SUBJECT} ?{_NUMBER}|{_NUMBER} ?(of )?{_SUBJECT}|{_SUBJECT}|(study ?|unique ?|[epsu]|uu)?id"
    r"|id ?(no|nr|num|number)|identifier|mrn|seqn|pnr"
)
# On their own these are also measurements and categories: PT is a clotting time, or a tumour's stage.
_AMBIGUOUS_NAME = re.compile(r"pt|child|member|donor|recipient|user|case|sample|record")
_GROUP_NAME = re.compile(
    r"site|cent(er|re)|hosp|clinic|inst|ward|doctor|physician|surgeon|provider|school|region|county|zip|batch"
    r"|plate|study|trial|cohort|group|arm|treat|drug|diag|type"
)
_ENTRY = r"(start|entry|enter|entered|begin|truncation|trunc)"
_UNIT = r"(t|time|age|days?|weeks?|months?|years?|fu|follow ?up|risk|obs|left|late|delayed)"
_ENTRY_NAME = re.compile(rf"({_UNIT} ?(at |of |to )?)?{_ENTRY}( ?{_UNIT})?|(t|time) ?0")
_ENTRY_HINT = re.compile(rf"{_ENTRY}|enrol|recruit|baseline|\b(from|left|in$)\b|time ?1")

_FEWEST_SUBJECTS = 6  # with fewer values, a column is a category whatever its name
_MOST_CATEGORIES = 12  # under an ambiguous name
_CHANCE = 1e-5  # a pattern that is rarer than this is no accident
_MISTYPED_SHARE = 0.05  # the share of entry times that may be mistyped
_ROWS_OF_A_SUBJECT = 10  # on average; larger groups under an unknown name are taken for centres or batches


def check_subjects(
    whole: Dataset,
    kept: np.ndarray,
    covariates: Dataset,
    named: set[str],
    unchecked: set[str],
    source: Any,
    is_allowed_for: Callable[[np.ndarray], bool],
) -> list[str]:
    """Refuses repeated subjects among the rows at the positions `kept`. Returns notes on other groups of rows.

    A user who has `named` a column, to fit or to exclude it, is believed unless the table says otherwise.
    `is_allowed_for` says, from a number for each row's subject, whether the fit already allows for them.
    """
    notes = []
    for name, values, is_index in _identifiers(whole, covariates, source):
        ids = pd.Series(values[kept]).dropna()
        codes, distinct = ids.factorize()
        if name in unchecked or not _FEWEST_SUBJECTS <= len(distinct) < len(ids):
            continue
        subjects = len(distinct) + np.arange(len(covariates.rows))  # a row with no identifier is on its own
        subjects[ids.index] = codes
        if is_allowed_for(subjects):
            continue
        has_few_rows = len(ids) <= _ROWS_OF_A_SUBJECT * len(distinct)
        if _AMBIGUOUS_NAME.fullmatch(_words(name)) and len(distinct) <= _MOST_CATEGORIES:
            continue
        order = np.argsort(codes, kind="stable")
        repeats, rows = np.flatnonzero(np.diff(codes[order]) == 0), ids.index.to_numpy()[order]
        first, second = rows[repeats], rows[repeats + 1]
        is_called_subject = bool(_SUBJECT_NAME.fullmatch(_words(name)))
        is_subject = is_called_subject and (has_few_rows or not _AMBIGUOUS_NAME.fullmatch(_words(name)))
        may_be_subject = is_called_subject or (has_few_rows and not _GROUP_NAME.search(_words(name)))
        shared = _shared_column(covariates, first, second, name) if may_be_subject else None
        if shared is None and (name in named or not is_subject):
            notes.append(f"Rows that share a value of {name!r} are taken to be independent.")
            continue
        evidence = "" if shared is None else f", and such rows always share {shared!r}"
        raise InputError(
            f"{'the index' if is_index else 'column'} {name!r} repeats: {len(ids)} rows have {len(distinct)} "
            f"values{evidence} (see rows {covariates.rows[first[0]]} and {covariates.rows[second[0]]}). The fit "
            "takes every row for another subject, so its intervals would be wrong. "
            + ("Pass it as the cluster" if is_index else f"Pass --cluster {name!r}")
            + ", or keep one row for each subject. If the rows are independent subjects, "
            + ("drop the index" if is_index else f"pass --unchecked {name!r}")
        )
    return notes


def _identifiers(whole: Dataset, covariates: Dataset, source: Any) -> Iterator[tuple[str, np.ndarray, bool]]:
    """The name and values of each column or index level that may number subjects, and whether it is an index."""
    for k in np.flatnonzero(~(whole.values[0] > np.floor(whole.values[0]))) if whole.has_header else ():
        name, values = whole.names[k], whole.values[:, k]
        is_named = _SUBJECT_NAME.fullmatch(words := _words(name)) or "id" in words.split()
        if (is_named or name in covariates.identifiers) and not (values > np.floor(values)).any():
            yield name, values, False
    if isinstance(source, pd.DataFrame | pd.Series):
        for level, label in enumerate(source.index.names):
            if isinstance(label, str) and _SUBJECT_NAME.fullmatch(_words(label)):
                yield label, source.index.get_level_values(level).to_numpy(), True


def _shared_column(table: Dataset, first: np.ndarray, second: np.ndarray, identifier: str) -> str | None:
    """A column on which these pairs of rows all agree, where pairs of different subjects would not."""
    for k in np.flatnonzero((table.values[first] == table.values[second]).all(axis=0)):
        _, codes, counts = np.unique(table.values[:, k], return_inverse=True, return_counts=True)
        log_chance = np.log(counts[codes[first]] / len(codes)).sum()
        if table.names[k] != identifier and log_chance < np.log(_CHANCE / len(table.names)):
            return table.names[k]
    return None


def check_entry(
    whole: Dataset, kept: np.ndarray, time: Dataset, covariates: Dataset, named: set[str], unchecked: set[str]
) -> None:
    """Refuses a column of entry times. Such a column stays below each row's time, although it reaches
    well into the range of the times."""
    times = time.numbers(time.names[0])
    ordered = np.sort(times)
    for k in _columns_below(whole.values, kept, times):
        name, entry = whole.names[k], whole.values[kept, k]
        if name in unchecked or name in whole.labels or name in whole.faults:
            continue
        # For each row, the chance of a time below its entry, were the column unrelated to the time.
        chances = np.searchsorted(ordered, entry[~np.isnan(entry)]) / (len(times) + 1)
        if np.count_nonzero((entry < 0) | (entry > times)) > _MISTYPED_SHARE * chances.sum():
            continue
        is_called_entry = bool(_ENTRY_NAME.fullmatch(_words(name)))
        is_beyond_chance = np.log1p(-chances).sum() < np.log(_CHANCE)
        if is_called_entry:
            is_entry = is_beyond_chance or name not in named
        elif not is_beyond_chance or name in named or len(np.unique(entry)) < _FEWEST_SUBJECTS:
            is_entry = False
        else:
            is_fitted_start = name in covariates.names and bool((entry < times).all())
            is_entry = is_fitted_start or bool(_ENTRY_HINT.search(_words(name)))
        if is_entry:
            raise InputError(
                f"column {name!r} seems to hold entry times: it keeps below {time.names[0]!r}, row by row. The "
                "fit takes every row to be at risk from time 0, which would bias it. "
                f"Pass --entry {name!r}, or if the column means something else, --unchecked {name!r}"
            )


def _columns_below(values: np.ndarray, rows: np.ndarray, times: np.ndarray) -> np.ndarray:
    """The columns that exceed the earliest time, but seldom their own row's. A few early rows rule most out."""
    earliest = np.argsort(times)[:8]
    early = values[rows[earliest]]
    columns = np.flatnonzero(np.mean((early < 0) | (early > times[earliest, None]), axis=0) < 0.3)
    block = values[np.ix_(rows, columns)]
    above_first, above_own = (
        np.count_nonzero(block > limit, axis=0) for limit in (times.min(), times[:, None])
    )
    return columns[(above_first > 0) & (above_own <= _MISTYPED_SHARE * above_first)]


def check_gaps(
    time: Dataset, event: Dataset, others: Sequence[Dataset], event_value: Any
) -> tuple[np.ndarray, list[str]]:
    """Refuses gaps that follow the outcome, as those of a cause of death do: to leave their rows out would
    select on it. Returns which rows have no gap, and notes on a milder imbalance."""
    tables, (name,), status = (time, event, *others), event.names, event.values[:, 0]
    gaps = [np.isnan(table.values) for table in tables]
    kept = ~np.any([cells.any(axis=1) for cells in gaps], axis=0)
    if kept.all() or not kept.any():
        return kept, []
    is_known, values = ~np.isnan(status), np.unique(status[~np.isnan(status)])
    spelt = [event.spell(name, value) for value in values]
    blank = np.count_nonzero(~is_known & ~gaps[0][:, 0])
    has_no_survivor = CENSORED_WORDS.isdisjoint(map(str.casefold, spelt)) and (
        len(values) == 1 or event_value is not None
    )
    if has_no_survivor and blank > max(2, 0.05 * len(status)):
        raise InputError(
            f"column {name!r} is empty in {blank} of {len(status)} rows, and no value of it says censored. If "
            "those rows are the survivors, leaving them out would bias the fit: mark them as censored. If "
            "their outcome is unknown, remove them from the table"
        )

    notes = []
    for value, label in zip(values[:20], spelt, strict=False):
        group, rest = status == value, is_known & (status != value)
        if not rest.any() or kept[group].mean() >= kept[rest].mean():
            continue
        log_chance = _log_chance_of_so_few(kept[group], kept[rest])
        counts = (
            f"{np.count_nonzero(~kept[group])} of the {group.sum()} rows with {name} = {label}, but "
            f"{np.count_nonzero(~kept[rest])} of the {rest.sum()} others"
        )
        is_lopsided = log_chance < np.log(_CHANCE) and kept[group].mean() < kept[rest].mean() / 3
        if is_lopsided or (log_chance < np.log(0.01) and not kept[group].any() and group.sum() > 2):
            excess = np.hstack([cells[group].mean(axis=0) - cells[rest].mean(axis=0) for cells in gaps])
            culprit = [name for table in tables for name in table.names][np.argmax(excess)]
            remedy = (
                "Give a censored row the time of its last follow-up"
                if culprit in time.names
                else "A column that is known only with the outcome cannot be fitted: --exclude it"
            )
            raise InputError(
                f"the gaps in column {culprit!r} follow the outcome: leaving out incomplete rows would drop "
                f"{counts}, and bias the fit. {remedy}"
            )
        if log_chance < np.log(1e-3):
            notes.append(f"The gaps are in {counts}. If the outcome is their cause, the fit is biased.")
    return kept, notes


def _log_chance_of_so_few(group: np.ndarray, others: np.ndarray) -> float:
    """Fisher's exact test, one-sided: the chance that `group` has so few true entries, or fewer."""
    total = group.sum() + others.sum()
    fewer = np.arange(max(total - len(others), 0), group.sum() + 1)
    ways = _log_choose(len(group), fewer) + _log_choose(len(others), total - fewer)
    return float(special.logsumexp(ways) - _log_choose(len(group) + len(others), total))


def _log_choose(n: int, k: np.ndarray) -> np.ndarray:
    return -np.log1p(n) - special.betaln(n - k + 1, k + 1)


def _words(name: str) -> str:
    """PatientID, patient_id and Patient.Id are all "patient id"."""
    return re.sub(r"[\W_]+|(?<=[a-z])(?=[A-Z])", " ", name).strip().casefold()
