"""The means that a user asks for with `--observe`."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from symrep.compiler.formula import Formula
from symrep.errors import InputError


class Observed(NamedTuple):
    name: str
    formula: Formula  # in b and b0, or in u and y

    @property
    def is_of_rows(self) -> bool:
        return self.formula.variable == "u"

    def __str__(self) -> str:
        return f"{self.name}={self.formula.text}"


def read_observed(given: Any) -> tuple[Observed, ...]:
    """From a mapping of names to formulas, or from texts like "cross=b*b0", in a list or between semicolons."""
    if isinstance(given, Mapping):
        pairs = list(given.items())
    else:
        texts = [
            part for text in ([given] if isinstance(given, str) else given) for part in str(text).split(";")
        ]
        pairs = [text.partition("=")[::2] for text in texts if text.strip()]
    names = [str(name).strip() for name, _ in pairs]
    for name, (_, formula) in zip(names, pairs, strict=True):
        if not name.isidentifier() or formula == "":
            raise InputError(f"observe takes NAME=FORMULA, as in cross=b*b0, not {name!r}")
        if names.count(name) > 1:
            raise InputError(f"{name} is observed twice")
    return tuple(Observed(name, _formula(name, text)) for name, (_, text) in zip(names, pairs, strict=True))


def _formula(name: str, text: Any) -> Formula:
    formula = Formula(text, "b", "b0")
    of_coefficients, of_rows = (any(map(formula.depends_on, pair)) for pair in (("b", "b0"), ("u", "y")))
    if of_coefficients == of_rows:
        raise InputError(
            f"{name} must be a formula either in a coefficient's b and b0, or in a row's y and u"
        )
    return Formula(text, "u", "y") if of_rows else formula
