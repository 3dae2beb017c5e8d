"""Refuses a table whose rows are not what a Cox fit takes them for: unless it is told otherwise, each
followed from time 0, and not chosen by their outcome. The thresholds are empirical."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy import special

from symrep.errors import InputError
from symrep.inference.cox.reading import CENSORED_WORDS
from symrep.inference.repeats import CHANCE, FEWEST_SUBJECTS, as_words
from symrep.tables.table import Dataset

# These match a name as `as_words` spells it.
_ENTRY = r"(start|entry|enter|entered|begin|truncation|trunc)"
_UNIT = r"(t|time|age|days?|weeks?|months?|years?|fu|follow ?up|risk|obs|left|late|delayed)"
_ENTRY_NAME = re.compile(rf"({_UNIT} ?(at |of |to )?)?{_ENTRY}( ?{_UNIT})?|(t|time) ?0")
_ENTRY_HINT = re.compile(rf"{_ENTRY}|enrol|recruit|baseline|\b(from|left|in$)\b|time ?1")

_MISTYPED_SHARE = 0.05  # the share of entry times that may be mistyped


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
        is_called_entry = bool(_ENTRY_NAME.fullmatch(as_words(name)))
        is_beyond_chance = np.log1p(-chances).sum() < np.log(CHANCE)
        if is_called_entry:
            is_entry = is_beyond_chance or name not in named
        elif not is_beyond_chance or name in named or len(np.unique(entry)) < FEWEST_SUBJECTS:
            is_entry = False
        else:
            is_fitted_start = name in covariates.names and bool((entry < times).all())
            is_entry = is_fitted_start or bool(_ENTRY_HINT.search(as_words(name)))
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
        is_lopsided = log_chance < np.log(CHANCE) and kept[group].mean() < kept[rest].mean() / 3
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
