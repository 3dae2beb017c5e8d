"""What the cells of one column mean: numbers in any usual spelling, or labels."""

import re
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import pandas as pd

from symrep.tables import dates
from symrep.tables.gaps import Gaps
from symrep.tables.spelling import decimal_marks, label_key, readings, tidy

# Of two labels, these come first: they are the baseline of an indicator and the -1 of a spin.
NEGATIVE = frozenset(
    {"no", "n", "false", "f", "-", "off", "down", "absent", "negative", "neg", "none", "never", "low"}
    | {"unchecked"}  # REDCap's
)
_TRUTH = {"false": 0.0, "true": 1.0}
_QUANTITY = re.compile(r"[-+<>~$€£ ]*\d[\d.,]*\D{0,8}")  # a number, perhaps with a unit
_MOST_NUMERIC_LABELS = 10  # a rule of thumb: with more, such as 70 kg, 72 kg, ..., they are a measurement
_GRADE = re.compile(r"\d[a-dA-D+]?")  # 4a, 3+
DATES = "holds dates, not numbers"
_HUNDREDS = re.compile(r"[-+]?[1-9]\d\d")


class Column(NamedTuple):
    """Numbers, or positions in `labels`; NaN where empty. `fault` says why it cannot be used, if so."""

    values: np.ndarray
    labels: tuple[str, ...] = ()
    fault: str = ""


def interpret(cells: pd.Series, name: str, table_marks: frozenset[str], gaps: Gaps) -> Column:
    """Read a column that is not plainly numeric. `table_marks` are the decimal marks of the whole table."""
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
    if filled and (pd.api.types.infer_dtype(distinct) == "time" or dates.are_days(filled)):
        return Column(_by_row(range(len(distinct)), codes), fault=f"column {name!r} {DATES}")

    numbers = [
        {".": float(cell)} if isinstance(cell, float) and text else readings(text)
        for cell, text in zip(distinct, texts, strict=True)
    ]
    words = [k for k, text in enumerate(texts) if not numbers[k] and text]
    if words and all(texts[k].casefold() in _TRUTH for k in words) and not any(numbers):
        return Column(_by_row([_TRUTH.get(text.casefold(), np.nan) for text in texts], codes))

    def faulty(k: int, cause: str) -> Column:
        row = cells.index[np.argmax(codes == k)]
        return _labelled(texts, codes)._replace(fault=f"row {row}, column {name!r}: {texts[k]!r} {cause}")

    if words:
        is_numeric = _by_row([bool(found) for found in numbers], codes)
        quantities = sum(bool(_QUANTITY.fullmatch(text)) for text in texts)
        is_graded = all(map(_GRADE.fullmatch, filled))
        if not is_graded and (np.nanmean(is_numeric) >= 0.5 or quantities > _MOST_NUMERIC_LABELS):
            return faulty(words[0], "is not a number")
        return _labelled(texts, codes)

    marks = decimal_marks(distinct) or table_marks
    # Where nothing shows a mark, a point is a decimal one, unless the column also has numbers such as 856,
    # beside which 1.250 may well mean 1250.
    mark = min(marks) if len(marks) == 1 else "."
    is_point_ambiguous = len(marks) > 1 or (not marks and any(map(_HUNDREDS.fullmatch, filled)))
    values = []
    for k, found in enumerate(numbers):
        if len(set(found.values())) > 1 and (is_point_ambiguous or (not marks and "," in texts[k])):
            small, large = sorted(found.values(), key=abs)
            return faulty(k, f"could be {small:g} or {large:g}; write {small:.4f} or {large:g}")
        values.append(found.get(mark, next(iter(found.values()), np.nan)))
    return Column(gaps.blank_codes(_by_row(values, codes)))


def _labelled(texts: list[str], codes: np.ndarray, *, keep_order: bool = False) -> Column:
    """A column of labels. Spellings of one label are merged, under the commonest."""
    counts = np.bincount(codes[codes >= 0], minlength=len(texts))
    keys = texts if keep_order else [label_key(text) for text in texts]
    commonest = {keys[k]: texts[k] for k in np.argsort(counts, kind="stable") if texts[k]}
    if keep_order:
        order = [key for key in dict.fromkeys(keys) if key in commonest]
    else:
        negative = NEGATIVE if "t" in commonest else NEGATIVE - {"f"}  # or F is a grade, or a sex
        order = sorted(commonest, key=lambda key: (key not in negative, key.casefold(), key))
    position = {key: k for k, key in enumerate(order)}
    values = _by_row([position.get(key, np.nan) for key in keys], codes)
    return Column(values, tuple(commonest[key] for key in order))


def _by_row(values: Iterable[float], codes: np.ndarray) -> np.ndarray:
    """One value for each distinct cell -> one for each row. An empty cell has the code -1."""
    return np.array([*values, np.nan], float)[codes]
