"""A model's derivation, as text or as a LaTeX document."""

from collections.abc import Sequence
from typing import Any, NamedTuple


class Step(NamedTuple):
    """One stage: a heading, a sentence or two of plain text, and SymPy expressions or equations."""

    title: str
    note: str
    expressions: Sequence[Any]
