"""The columns that a fit leaves out unless it is asked for them: they describe the file, not the sample.

The patterns and thresholds are rules of thumb, so a fit names every column that it leaves out.
"""

import re
from collections.abc import Mapping, Sequence

import numpy as np

from symrep.tables import dates
from symrep.tables.cells import DATES
from symrep.tables.spelling import tidy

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
# With this many columns of large whole numbers, the table is one of counts, such as a sequencer's reads.
_FEWEST_COUNT_COLUMNS = 10


def unfit_columns(
    names: Sequence[str],
    values: np.ndarray,
    labels: Mapping[str, Sequence[str]],
    faults: Mapping[str, str],
    excluded: set[str],
) -> dict[str, list[str]]:
    """Each reason to leave a column out, with the columns to which it applies, from a table's fields."""
    is_empty = np.isnan(values).all(axis=0)
    # Only whole numbers identify, and the first rows of an identifier differ: this spares most columns.
    start = values[:_FEWEST_SERIAL_ROWS]
    is_varied = (np.diff(np.sort(start, axis=0), axis=0) != 0).sum(axis=0) >= min(2, len(start) - 1)
    may_identify = is_varied & ~(start > np.floor(start)).any(axis=0)
    may_be_date = dates.may_be_day_numbers(names, start[0])
    among_counts = int(np.count_nonzero(may_identify & (start[0] > 100))) >= _FEWEST_COUNT_COLUMNS

    def filled(k: int) -> np.ndarray:
        return values[~np.isnan(values[:, k]), k]

    # pandas and R write an index as unnamed columns at the left, whether or not its values repeat.
    unnamed = next((k for k, name in enumerate(names) if not UNNAMED.fullmatch(name)), 0)
    index_width = unnamed if any(len(np.unique(filled(k))) > 2 for k in range(unnamed)) else 0

    def is_redcap_status(k: int, name: str) -> bool:
        """REDCap ends each form with 0, 1 or 2, for Incomplete, Unverified or Complete."""
        if name in labels:
            return name.startswith("Complete?")
        is_coded = filled(k).max() == 2 and bool(np.isin(filled(k), (0, 1, 2)).all())
        return is_coded and any(tidy(other).casefold() == "record_id" for other in names)

    def reason(k: int, name: str) -> str:
        if is_empty[k]:
            return "no values"
        if faults.get(name, "").endswith(DATES):
            return "dates"
        if _PROGRAMS_OWN.fullmatch(name) or (_REDCAP_STATUS.fullmatch(name) and is_redcap_status(k, name)):
            return "a program's own record" + _SEEMS
        texts = labels.get(name)
        if texts and (dates.are_periods(texts) or dates.are_day_numbers_and_words(name, texts)):
            return "dates" + _SEEMS
        is_candidate = may_identify[k] or _ID_NAME.fullmatch(name)
        if is_candidate and _identifies(name, filled(k), is_text=name in labels, is_faulty=name in faults):
            return IDENTIFIER
        if texts:
            return IDENTIFIER if k < index_width else ""
        if may_be_date[k] and dates.are_day_numbers(name, filled(k), among_counts=among_counts):
            return "dates" + _SEEMS
        if k < index_width or (may_identify[k] and _counts_rows(name, filled(k))):
            return "row numbers" + _SEEMS
        return ""

    unfit: dict[str, list[str]] = {}
    for k, name in enumerate(names):
        if name not in excluded and (found := reason(k, name)):
            unfit.setdefault(found, []).append(name)
    return unfit


def _counts_rows(name: str, values: np.ndarray) -> bool:
    """Whether a column counts upwards and starts again, as the row numbers of stacked tables do."""
    steps, distinct = np.diff(values), len(np.unique(values))
    if distinct <= 2 or (values > np.floor(values)).any():
        return False
    if UNNAMED.fullmatch(name):
        return True
    if _ROW_NUMBER_NAME.fullmatch(name):
        return distinct >= _FEWEST_SERIAL_ROWS and bool(np.mean(steps > 0) >= 0.8)
    return distinct > _FEWEST_SERIAL_ROWS and values.min() in (0, 1) and bool(np.mean(steps == 1) >= 0.9)


def _identifies(name: str, values: np.ndarray, *, is_text: bool, is_faulty: bool) -> bool:
    distinct, count = np.unique(values), len(values)
    if len(distinct) <= 2 or (distinct > np.floor(distinct)).any():
        return False
    if name.casefold() == "pid" and len(distinct) <= min(12, count / 10):  # a party, or a diagnosis
        return False
    if _ID_NAME.fullmatch(name) or (len(distinct) == count and _SERIAL_NAME.fullmatch(name)):
        return True
    if is_faulty:
        return False
    if is_text:
        return len(distinct) == count or len(distinct) > max(count / 2, _FEWEST_SERIAL_ROWS)
    is_serial = distinct[-1] - distinct[0] < count or bool((np.diff(values) > 0).all())
    return len(distinct) == count >= _FEWEST_SERIAL_ROWS and is_serial
