"""The ways in which one label or one number may be spelt."""

import re
import unicodedata
from collections.abc import Iterable

# Labels this short keep their case (AA, Aa and aa are three genotypes), except for these.
_SHORT_WORDS = frozenset({"y", "n", "no", "t", "f", "m", "on", "up"})


def _number_pattern(mark: str, groups: str) -> re.Pattern[str]:
    whole = rf"(\d+|[1-9]\d{{0,2}}([{groups} '\u2019]\d{{3}})+)"
    return re.compile(rf"[-+]?({whole}([{mark}]\d*)?|[{mark}]\d+)([eE][-+]?\d+)?", re.ASCII)


_NUMBER = {".": _number_pattern(".", ","), ",": _number_pattern(",", ".")}
EITHER_MARK = frozenset(_NUMBER)
# A terminal's colours, spaces of no width, and the NULs that pad a field of fixed width.
_INVISIBLE = re.compile("\x1b\\[[0-9;]*m|[\u200b\u2060\ufeff]|[\0\N{SYMBOL FOR NULL}]++$")


def tidy(cell: object) -> str:
    """The text of a cell in Unicode's compatibility form, with single spaces and no invisible characters."""
    text = _INVISIBLE.sub("", unicodedata.normalize("NFKC", str(cell)))
    return " ".join(text.replace("\N{MINUS SIGN}", "-").split())


def label_key(label: str) -> str:
    """What two spellings of one label have in common."""
    folded = label.casefold().rstrip(".")
    return folded if len(folded) > 2 or folded in _SHORT_WORDS else label


def readings(text: str) -> dict[str, float]:
    """The number that the text spells, under each decimal mark that makes it one."""
    return {
        mark: float(re.sub(f"[^-+0-9eE{mark}]", "", text).replace(",", "."))
        for mark, pattern in _NUMBER.items()
        if pattern.fullmatch(text)
    }


def decimal_marks(cells: Iterable[object]) -> frozenset[str]:
    """The marks that some text leaves no doubt about: 0,5 and 1.25 show theirs, and 1.250 does not."""
    texts = {cell for cell in cells if isinstance(cell, str) and ("." in cell or "," in cell)}
    return frozenset(next(iter(found)) for text in texts if len(found := readings(tidy(text))) == 1)
