"""The penalty of a fit, as a user gives it.

It is a formula in b = sqrt(p) sd c, for a column's coefficient c and standard deviation sd. That is the scale
of the theories, so the same formula and values mean the same fit there.
"""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from symrep.errors import InputError
from symrep.numeric.traits import NumericFormula
from symrep.parameters import Parameter, unknown

NAMED = {"lasso": "lam*Abs(b)", "elastic-net": "eta*b**2+lam*Abs(b)"}


class ModelRidge(NamedTuple):
    """A model's own way to write the ridge, such as eta*b**2: the formula, its parameter and its curvature at 1."""

    text: str
    strength: str
    curvature: float


class Penalty(NamedTuple):
    text: str
    values: dict[str, float]  # those that are given
    unset: tuple[str, ...]  # the parameters that are left to choose
    ridge: ModelRidge
    formula: NumericFormula | None = None  # None for the model's ridge, which needs no kernel


def read_penalty(given: Any, values: Mapping[str, Any], ridge: ModelRidge) -> Penalty:
    """`given` is None, a name or a formula. A value of None leaves its parameter to be chosen."""
    values = {name: value for name, value in values.items() if value is not None}
    text = "".join(str("ridge" if given is None else given).split())
    name = text.casefold().replace("_", "-").replace("elasticnet", "elastic-net")
    if name in ("0", "none"):
        _read_values(values, ())
        return Penalty(ridge.text, {ridge.strength: 0.0}, (), ridge)
    if name == "ridge" or text == ridge.text:
        known = _read_values(values, (ridge.strength,))
        return Penalty(ridge.text, known, () if known else (ridge.strength,), ridge)

    from symrep.compiler.formula import Formula

    formula = Formula(NAMED.get(name, given), "b")
    if not formula.depends_on("b"):
        raise InputError(f"the penalty {formula.text} is not ridge, lasso or elastic-net, nor a formula in b")
    known = _read_values(values, formula.parameters)
    unset = tuple(name for name in formula.parameters if name not in known)
    if len(unset) > 1 and not formula.is_linear_in_parameters:
        raise InputError(
            f"only the strength of the penalty {formula.text} is chosen: give a value for all but one of "
            + ", ".join(unset)
        )
    return Penalty(formula.text, known, unset, ridge, formula)


def _read_values(values: Mapping[str, Any], names: tuple[str, ...]) -> dict[str, float]:
    found = {}
    for name, given in values.items():
        if name not in names:
            raise InputError(
                unknown("parameter", name, names) if names else f"the penalty has no parameter {name!r}"
            )
        least = 0 if name in ("eta", "lam") else -1e100
        found[name], *others = np.ravel(Parameter(name, at_least=least, at_most=1e100).read(given)).tolist()
        if others:
            raise InputError(f"a fit takes one value of {name}, not a list")
    return found
