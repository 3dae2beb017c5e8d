"""The words that stand for a value that is missing."""

from collections.abc import Iterable
from string import ascii_letters

from symrep.errors import InputError

Words = str | float | Iterable[str | float]

USUAL_GAPS = frozenset(
    {"", "NA", "N/A", "n/a", "NaN", "nan", "NAN", "NaT", "<NA>", "NULL", "null", r"\N", ".", "?"}
    | {"#N/A", "#NULL!"}  # Excel, and SPSS's exports to it
    | {f".{letter}" for letter in ascii_letters + "_"}  # Stata and SAS
    | {"[Not Available]", "[Not Applicable]", "[Not Evaluated]", "[Unknown]", "[Discrepancy]", "'--"}  # TCGA
)


def gap_words(missing: Words | None) -> frozenset[str]:
    """The usual words, or else the user's: one text may hold several, with commas. An empty cell is always one."""
    if missing is None:
        return USUAL_GAPS
    given = [missing] if isinstance(missing, str) or not isinstance(missing, Iterable) else list(missing)
    if any(isinstance(word, bool) for word in given):
        raise InputError("missing takes the words that mark a gap, such as 'NA,-99', not True or False")
    return frozenset({"", *(part.strip() for word in given for part in str(word).split(","))})
