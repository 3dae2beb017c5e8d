"""What the cells of one column mean: numbers in any usual spelling, or labels."""

import re
import unicodedata
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import pandas as pd

# Of two labels, these come first: they are the baseline of an indicator and the -1 of a spin.
NEGATIVE = frozenset(
    {"no", "n", "false", "f", "-", "off", "down", "absent", "negative", "neg", "none", "never", "low"}
)
_TRUTH = {"false": 0.0, "true": 1.0}
# Labels this short keep their case (AA, Aa and aa are three genotypes), except for these.
_SHORT_WORDS = frozenset({"y", "n", "no", "t", "f", "m", "on", "up"})


def _number_pattern(mark: str, groups: str) -> re.Pattern[str]:
    whole = rf"(\d+|[1-9]\d{{0,2}}([{groups} ']\d{{3}})+)"
    return re.compile(rf"[-+]?({whole}([{mark}]\d*)?|[{mark}]\d+)([eE][-+]?\d+)?", re.ASCII)


_NUMBER = {".": _number_pattern(".", ","), ",": _number_pattern(",", ".")}
_QUANTITY = re.compile(r"[-+<>~$€£ ]*\d[\d.,]*\D{0,8}")  # a number, perhaps with a unit
_MOST_NUMERIC_LABELS = 10
_GRADE = re.compile(r"\d[a-dA-D+]?")  # 4a, 3+
_DATE = re.compile(r"(\d{4}([-/.])\d\d?\2\d\d?|\d\d?([-/.])(\d\d?|[A-Za-z]{3})\3(\d\d){1,2})([ T]\d.*)?")
DATES = "holds dates, not numbers"
# For a table whose separator suggests decimal commas, but whose cells show no mark. No number contains it.
UNKNOWN_MARK = "\x1f"


class Column(NamedTuple):
    """Numbers, or positions in `labels`; NaN where empty. `fault` says why it cannot be used, if so."""

    values: np.ndarray
    labels: tuple[str, ...] = ()
    fault: str = ""


def tidy(cell: object) -> str:
    return " ".join(unicodedata.normalize("NFKC", str(cell)).replace("\N{MINUS SIGN}", "-").split())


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


def decimal_mark(cells: Iterable[str]) -> str:
    """The mark that the cells leave no doubt about, or "" if they show neither or both."""
    marks = {next(iter(found)) for cell in cells if len(found := readings(tidy(cell))) == 1}
    return marks.pop() if len(marks) == 1 else ""


def interpret(cells: pd.Series, name: str, mark: str, gaps: frozenset[str]) -> Column:
    """Read a column that is not plainly numeric. `mark` is the decimal mark of the rest of the table."""
    if cells.dtype.kind == "m":
        return Column((cells / pd.Timedelta(days=1)).to_numpy(float))
    is_categorical = isinstance(cells.dtype, pd.CategoricalDtype)
    try:
        codes, distinct = (
            (cells.cat.codes.to_numpy(), cells.cat.categories) if is_categorical else cells.factorize()
        )
    except TypeError as error:
        return Column(np.zeros(len(cells)), fault=f"column {name!r} holds neither numbers nor text ({error})")
    texts = ["" if text in gaps else text for text in map(tidy, distinct)]
    if is_categorical:
        return _labelled(texts, codes, keep_order=True)
    filled = [text for text in texts if text]
    if filled and (pd.api.types.infer_dtype(distinct) == "time" or all(map(_DATE.fullmatch, filled))):
        return Column(_spread(range(len(distinct)), codes), fault=f"column {name!r} {DATES}")

    numbers = [
        {".": float(cell)} if isinstance(cell, float) and text else readings(text)
        for cell, text in zip(distinct, texts, strict=True)
    ]
    words = [k for k, text in enumerate(texts) if not numbers[k] and text]
    if words and all(texts[k].casefold() in _TRUTH for k in words) and not any(numbers):
        return Column(_spread([_TRUTH.get(text.casefold(), np.nan) for text in texts], codes))

    def faulty(k: int, cause: str) -> Column:
        row = cells.index[np.argmax(codes == k)]
        return _labelled(texts, codes)._replace(fault=f"row {row}, column {name!r}: {texts[k]!r} {cause}")

    if words:
        is_numeric = _spread([bool(found) for found in numbers], codes)
        quantities = sum(bool(_QUANTITY.fullmatch(text)) for text in texts)
        is_graded = all(map(_GRADE.fullmatch, filled))
        if not is_graded and (np.nanmean(is_numeric) >= 0.5 or quantities > _MOST_NUMERIC_LABELS):
            return faulty(words[0], "is not a number")
        return _labelled(texts, codes)

    mark = decimal_mark(cell for cell in distinct if isinstance(cell, str)) or mark
    values = []
    for k, found in enumerate(numbers):
        if len(set(found.values())) > 1 and (mark == UNKNOWN_MARK or (not mark and "," in texts[k])):
            small, large = sorted(found.values(), key=abs)
            return faulty(k, f"could be {small:g} or {large:g}; write {small:.4f} or {large:g}")
        values.append(found.get(mark, next(iter(found.values()), np.nan)))
    return Column(_spread(values, codes))


def _labelled(texts: list[str], codes: np.ndarray, keep_order: bool = False) -> Column:
    counts = np.bincount(codes[codes >= 0], minlength=len(texts))
    keys = texts if keep_order else [label_key(text) for text in texts]
    commonest = {keys[k]: texts[k] for k in np.argsort(counts, kind="stable") if texts[k]}
    if keep_order:
        order = [key for key in dict.fromkeys(keys) if key in commonest]
    else:
        order = sorted(commonest, key=lambda key: (key not in NEGATIVE, key))
    position = {key: k for k, key in enumerate(order)}
    values = _spread([position.get(key, np.nan) for key in keys], codes)
    return Column(values, tuple(commonest[key] for key in order))


def _spread(values: Iterable[float], codes: np.ndarray) -> np.ndarray:
    """One value for each distinct cell -> one for each row. An empty cell has the code -1."""
    return np.array([*values, np.nan], float)[codes]
