"""The words that stand for a value that is missing."""

import contextlib
from collections.abc import Iterable
from string import ascii_letters

import numpy as np

from symrep.errors import InputError
from symrep.tables.spelling import label_key, tidy

Words = str | float | Iterable[str | float]

_USUAL = (
    *("NA", "N/A", "n/a", "n.a.", "NaN", "nan", "NaT", "<NA>", "NULL", "null", r"\N", ".", "?"),
    *("#N/A", "#NULL!"),  # Excel, and SPSS's exports to it
    *(f".{letter}" for letter in ascii_letters + "_"),  # Stata and SAS
    *("[Not Available]", "[Not Applicable]", "[Not Evaluated]", "[Unknown]", "[Discrepancy]", "'--"),  # TCGA
)


class Gaps:
    """The words that mark a missing value: the usual ones, or else the user's, which commas may separate.

    An empty cell is always a gap. Words are compared as labels are: see `spelling.label_key`.
    """

    def __init__(self, missing: Words | None = None) -> None:
        given = _USUAL if missing is None else missing
        words = [given] if isinstance(given, str) or not isinstance(given, Iterable) else list(given)
        if any(isinstance(word, bool) for word in words):
            raise InputError("missing takes the words that mark a gap, such as 'NA,-99', not True or False")
        self.words = sorted({"", *(tidy(part) for word in words for part in str(word).split(","))})
        self._keys = set(map(label_key, self.words))
        self._codes = []
        for word in self.words:
            with contextlib.suppress(ValueError):
                if not np.isnan(code := float(word)):
                    self._codes.append(code)

    def __contains__(self, text: str) -> bool:
        return label_key(text) in self._keys

    def blank_codes(self, numbers: np.ndarray) -> np.ndarray:
        """`numbers`, with NaN for each numeric code of a gap, so that the word -99 also matches -99.0."""
        return np.where(np.isin(numbers, self._codes), np.nan, numbers) if self._codes else numbers


USUAL_GAPS = Gaps()


def gaps_for(missing: Words | None) -> Gaps:
    return USUAL_GAPS if missing is None else Gaps(missing)
