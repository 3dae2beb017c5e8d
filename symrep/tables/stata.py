"""A table in Stata's own format."""

import io
import struct
import warnings
from pathlib import Path

import pandas as pd

from symrep.errors import InputError
from symrep.tables.sheet import Sheet, marks_in_text, rows_to_read


def read_stata(content: bytes, path: Path) -> Sheet:
    """Stata's missing values are gaps, and its dates are dates. Rows are numbered from 1, as Stata does."""
    try:
        # pandas warns of text that it reads as Latin-1, and of dates far in the future.
        with (
            warnings.catch_warnings(action="ignore"),
            pd.read_stata(io.BytesIO(content), iterator=True, convert_categoricals=False) as reader,
        ):
            cells = reader.read(rows_to_read(len(reader.variable_labels())))
            # No public attribute says which set of labels belongs to which column.
            labels = list(map(reader.value_labels().get, reader._lbllist))
    except InputError:
        raise
    except StopIteration:
        raise InputError(f"{path} has no rows of data") from None
    except (ValueError, LookupError, OverflowError, struct.error):
        raise InputError(f"cannot read {path}: it is damaged, or not a Stata file") from None
    for k, meanings in enumerate(labels):
        # A measurement may have labels for a few special values, and stays a number.
        if meanings and cells.iloc[:, k].dropna().isin(meanings).all():
            in_order = dict.fromkeys(meanings[code] for code in sorted(meanings))
            cells.isetitem(k, pd.Categorical(cells.iloc[:, k].map(meanings), list(in_order)))
    return Sheet(list(cells), cells.set_axis(cells.index + 1), marks_in_text(cells))
