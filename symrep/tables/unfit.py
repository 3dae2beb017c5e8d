"""The columns that a fit leaves out unless it is asked for them: they describe the file, not the sample."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

import numpy as np

from symrep.tables import dates
from symrep.tables.cells import DATES

if TYPE_CHECKING:
    from symrep.tables.table import Table

_SEEMS = ", it seems (to fit it, name it in --columns)"
IDENTIFIER = "an identifier" + _SEEMS

_ID_NAME = re.compile(
    r"(?i:(.*[\W_])?(id|uid|uuid|identifier)|id[\W_].*|(pat(ient)?|subj(ect)?|usubj|sample|case|p|pt|e)id)|.*[a-z](ID|Id)"
)
_SERIAL_NAME = re.compile(
    r"(.*[\W_])?(patient|subject|participant|person|respondent|sample|case|record|row|obs|index|key|code|mrn"
    r"|serial|seqn|accession|name|no|nr|num|number)\.?|#|unnamed.*",
    re.IGNORECASE,
)
# What pandas and readr call a column that has no name, and what symrep does.
UNNAMED = re.compile(r"unnamed[:.]* ?[\d.]+|\.\.\.\d+", re.IGNORECASE)
# What R, pandas, Stata and SAS call row numbers. A measurement may have such a name too.
_ROW_NUMBER_NAME = re.compile(
    r"(x|v1|index|level_\d|row[._ ]?(names?|number)?|obs|_n_?)(\.\d+)?", re.IGNORECASE
)
# Stata's stset copies the outcome, SPSS marks the rows that a filter chose, and REDCap numbers its forms.
_PROGRAMS_OWN = re.compile(r"_st|_d|_t|_merge|filter_\$|redcap_(repeat_inst\w+|survey_identifier)")
_REDCAP_STATUS = re.compile(r"\w+_complete|Complete\?( \d+)?")
# With fewer rows, a measurement may well happen to count upwards.
_FEWEST_SERIAL_ROWS = 12
_FEWEST_COUNT_COLUMNS = 10


def unfit_columns(table: Table, excluded: set[str]) -> dict[str, list[str]]:
    """Each reason to leave a column out, with the columns to which it applies."""
    is_empty = np.isnan(table.values).all(axis=0)
    # Only whole numbers identify, and the first rows of an identifier differ: this spares most columns.
    start = table.values[:_FEWEST_SERIAL_ROWS]
    is_varied = (np.diff(np.sort(start, axis=0), axis=0) != 0).sum(axis=0) >= min(2, len(start) - 1)
    may_identify = is_varied & ~(start > np.floor(start)).any(axis=0)
    may_be_date = dates.may_be_day_numbers(table.names, start[0])
    among_counts = int(np.count_nonzero(may_identify & (start[0] > 100))) >= _FEWEST_COUNT_COLUMNS
    index = _index_columns(table)

    def reason(k: int, name: str) -> str:
        if is_empty[k]:
            return "no values"
        if table.faults.get(name, "").endswith(DATES):
            return "dates"
        if _PROGRAMS_OWN.fullmatch(name) or (_REDCAP_STATUS.fullmatch(name) and _is_status(table, name)):
            return "a program's own record" + _SEEMS
        labels = table.labels.get(name)
        if labels and (dates.are_periods(labels) or dates.are_day_numbers_and_words(name, labels)):
            return "dates" + _SEEMS
        if (may_identify[k] or _ID_NAME.fullmatch(name)) and _identifies(table, name):
            return IDENTIFIER
        if labels:
            return IDENTIFIER if name in index else ""
        if may_be_date[k] and dates.are_day_numbers(name, _filled(table, name), among_counts):
            return "dates" + _SEEMS
        if name in index or (may_identify[k] and _counts_rows(table, name)):
            return "row numbers" + _SEEMS
        return ""

    unfit: dict[str, list[str]] = {}
    for k, name in enumerate(table.names):
        if name not in excluded and (found := reason(k, name)):
            unfit.setdefault(found, []).append(name)
    return unfit


def _filled(table: Table, name: str) -> np.ndarray:
    values = table.column(name)
    return values[~np.isnan(values)]


def _index_columns(table: Table) -> list[str]:
    """The unnamed columns at the left, where pandas and R write an index, whether or not its values repeat."""
    named = next((k for k, name in enumerate(table.names) if not UNNAMED.fullmatch(name)), 0)
    leading = list(table.names[:named])
    return leading if any(len(np.unique(_filled(table, name))) > 2 for name in leading) else []


def _counts_rows(table: Table, name: str) -> bool:
    """Whether a column counts upwards and starts again, as the row numbers of stacked tables do."""
    values = _filled(table, name)
    steps, distinct = np.diff(values), len(np.unique(values))
    if distinct <= 2 or (values > np.floor(values)).any():
        return False
    if UNNAMED.fullmatch(name):
        return True
    if _ROW_NUMBER_NAME.fullmatch(name):
        return distinct >= _FEWEST_SERIAL_ROWS and bool(np.mean(steps > 0) >= 0.8)
    return distinct > _FEWEST_SERIAL_ROWS and values.min() in (0, 1) and bool(np.mean(steps == 1) >= 0.9)


def _is_status(table: Table, name: str) -> bool:
    """REDCap ends each form with 0, 1 or 2, for Incomplete, Unverified or Complete."""
    if name in table.labels:
        return name.startswith("Complete?")
    values = _filled(table, name)
    return values.max() == 2 and bool(np.isin(values, (0, 1, 2)).all()) and table.has("record_id")


def _identifies(table: Table, name: str) -> bool:
    values = _filled(table, name)
    distinct, count = np.unique(values), len(values)
    if len(distinct) <= 2 or (distinct > np.floor(distinct)).any():
        return False
    if _ID_NAME.fullmatch(name) or (len(distinct) == count and _SERIAL_NAME.fullmatch(name)):
        return True
    if name in table.faults:
        return False
    if name in table.labels:
        return len(distinct) == count or len(distinct) > max(count / 2, _FEWEST_SERIAL_ROWS)
    is_serial = distinct[-1] - distinct[0] < count or bool((np.diff(values) > 0).all())
    return len(distinct) == count >= _FEWEST_SERIAL_ROWS and is_serial
