"""Recognises dates, in order to keep them out of a fit. They are never converted."""

import re
from collections.abc import Sequence

import numpy as np

_YEAR = r"(1[89]|20)\d\d"
_MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.?"
_ANY_MONTH = r"[^\W\d_]{3,10}\.?"  # in any language
_DAYS = (
    r"\d{4}([-/.])\d\d?\2\d\d?",  # 2020-01-15
    r"\d\d?(-\d\d?-|/\d\d?/|\. ?\d\d?\. ?)(\d\d){1,2}",  # 1/15/20, 15.01.2020
    rf"\d\d?[-/.]{_ANY_MONTH}[-/.](\d\d){{1,2}}",  # 15-Okt-20
    rf"\d\d?(\.|st|nd|rd|th)? ?{_ANY_MONTH},? ?{_YEAR}",  # Stata's 15jan2020, 15. März 2020
    rf"\d\d? ?{_MONTH} ?\d\d",  # SAS's 15JAN20
    rf"{_MONTH}[- ]\d\d?(st|nd|rd|th)?(, |[- ]){_YEAR}",  # January 15, 2020
    rf"{_YEAR}[- ]?{_MONTH}[- ]?\d\d?",
    r"\d{4}年\d\d?月\d\d?日",
    r"\d{8}(?=T)",
)
_DAY = re.compile(rf"(?:[a-z]{{3,9}},? )?({'|'.join(_DAYS)})((?:,? |[T:])\d.*)?", re.IGNORECASE)
_PERIODS = (
    rf"{_YEAR}([- ]?[mqwh]\d\d?|[-/](0[1-9]|1[012]))",  # Stata's 2020m1 and 2020q1, 2020-01
    rf"(\d\d?/|q[1-4][-/ ]?){_YEAR}",
    rf"{_MONTH}[-/ ]?(\d\d){{1,2}}|\d\d?-{_MONTH}",  # JAN2020, and Excel's Jan-20 and 15-Jan
    r"\d\d?:\d\d(:\d\d(\.\d+)?( ?[ap]m)?| ?[ap]m)|[012]\d:[0-5]\d",  # 1:40 is a titre
)
_PERIOD = re.compile("|".join(_PERIODS), re.IGNORECASE)

_DATE_NAME = re.compile(
    r"(?i:(.*[\W_])?(date(time)?|dob|timestamp)([\W_].*|\d*)|.*(birth|death|visit|start|end|entry|exit)date"
    r"|.+_dt|.*datum)|.*[a-z]Date|[A-Z]{2,6}DT"
)
_DURATION_NAME = re.compile(r"days|weeks|months|years|since|(^|[\W_])(age|to|from)([\W_]|$)", re.IGNORECASE)
_QUANTITY_NAME = re.compile(
    r"cost|price|\bcharge|salary|wage|income|earning|revenue|expen[sd]|amount|balance|total|value|score|level"
    r"|count|copies|cells|platelet|cytes?|phils?|weight|mass|volume|area|size|length|height|distance|mileage"
    r"|steps|dose|energy|intensity|population|zip|code|(^|[\W_])(pay|fee|rent|usd|eur|gbp|wbc|anc|plt)([\W_]|$)",
    re.IGNORECASE,
)
# Stata and SAS count days from 1960, R from 1970 and Excel from 1900.
_FEWEST_DAYS = 3000
# The years 2000 to 2035 in any of those counts, and ten years. Few measurements are so large and vary so little.
_RECENT_DAYS, _LONGEST_STUDY, _FEWEST_DATES = (10_957, 49_310), 3653, 12


def are_days(texts: Sequence[str]) -> bool:
    """Whether most of a column's distinct cells are dates. The others may be words, such as "unknown"."""
    return _mostly_match(_DAY, texts)


def are_periods(texts: Sequence[str]) -> bool:
    """Whether most are months, quarters or times of day, which a user may still want as labels."""
    return _mostly_match(_PERIOD, texts)


def _mostly_match(pattern: re.Pattern[str], texts: Sequence[str]) -> bool:
    with_digits = [text for text in texts[:1000] if any(map(str.isdigit, text))]
    matches = sum(bool(pattern.fullmatch(text)) for text in with_digits)
    return 2 * matches > len(with_digits) and 2 * matches >= len(texts[:1000])


def are_day_numbers(name: str, values: np.ndarray, *, among_counts: bool) -> bool:
    """Whether numbers are dates: 20200115, a count of days or seconds under a date's name, or of recent days.

    `among_counts` says that the table is one of large counts, of which some would pass for recent days by chance.
    """
    if _DATE_NAME.fullmatch(name) and not _DURATION_NAME.search(name):
        return bool(np.abs(values).max() > _FEWEST_DAYS)
    if not among_counts and _RECENT_DAYS[0] <= values.min() and values.max() <= _RECENT_DAYS[1]:
        is_narrow = np.ptp(values) <= _LONGEST_STUDY and len(np.unique(values)) >= _FEWEST_DATES
        is_measured = _DURATION_NAME.search(name) or _QUANTITY_NAME.search(name)
        return bool(is_narrow and (values == np.floor(values)).all() and not is_measured)
    if not 1900_00_00 < values.min() <= values.max() < 2100_00_00:
        return False
    month, day = np.divmod(values % 1_00_00, 100)
    return bool(np.isin(month, range(1, 13)).all() and np.isin(day, range(1, 32)).all())


def are_day_numbers_and_words(name: str, labels: Sequence[str]) -> bool:
    """`are_day_numbers` for the distinct cells of a column that also has words, such as "unknown"."""
    numbers = np.array([float(label) for label in labels if label.isdecimal()])
    return 2 * len(numbers) > len(labels) and are_day_numbers(name, numbers, among_counts=False)


def may_be_day_numbers(names: Sequence[str], first_row: np.ndarray) -> np.ndarray:
    """A quick test of all columns at once, which most of them fail."""
    is_named = np.array([bool(_DATE_NAME.fullmatch(name)) for name in names], bool)
    return is_named | ~(first_row < _RECENT_DAYS[0])
