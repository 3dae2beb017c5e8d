"""A user's own free energy, checked and made into a theory."""

import dataclasses
import functools
from collections.abc import Iterable, Mapping
from typing import Any

import sympy as sp

from symrep.errors import InputError
from symrep.parameters import Parameter, refuse_collisions
from symrep.symbolic.system import System
from symrep.theory import Theory


def define(
    free_energy: Any,
    unknowns: Any,
    observables: Mapping[str, Any],
    easy: Mapping[str, float],
    stated: Iterable[Parameter],
) -> tuple[Theory, list[Parameter], list[str]]:
    """The theory, its parameters, and the names of its results."""
    if not isinstance(free_energy, sp.Expr):
        raise InputError(f"the free energy must be a SymPy expression, not {type(free_energy).__name__}")
    if not (isinstance(unknowns, Mapping) and unknowns and all(isinstance(x, sp.Symbol) for x in unknowns)):
        raise InputError("unknowns must map each SymPy symbol to its starting value, as in {q: 0.5}")
    for name, observable in observables.items():
        if not isinstance(observable, sp.Expr):
            raise InputError(f"the observable {name} must be a SymPy expression")
    if sp.Tuple(free_energy, *observables.values()).has(sp.I):
        raise InputError("the free energy and the observables must be real, with no imaginary unit")
    named = {str(name): observable for name, observable in observables.items()}
    build = functools.partial(System, free_energy, dict(unknowns), named, dict(easy), is_trusted=False)
    theory = Theory(None, build, is_adaptive=True)
    parameters = {parameter.name: parameter for parameter in stated}
    implied = {
        symbol.name: _within(symbol, parameters.get(symbol.name)) for symbol in theory.system.parameters
    }
    results = [*(symbol.name for symbol in unknowns), *named]
    refuse_collisions(parameters, results, "a parameter")
    return theory, [*implied.values(), *(p for name, p in parameters.items() if name not in implied)], results


def _within(symbol: sp.Symbol, stated: Parameter | None) -> Parameter:
    """The range is also held to the symbol's assumptions. A positive symbol may be 0, which is the limit."""
    parameter = stated or Parameter(symbol.name)
    if parameter.optional or parameter.simulation:
        raise InputError(f"the theory needs {symbol.name}, so it cannot be optional or for simulation only")
    return dataclasses.replace(
        parameter,
        at_least=max(parameter.at_least, 0) if symbol.is_nonnegative else parameter.at_least,
        at_most=min(parameter.at_most, 0) if symbol.is_nonpositive else parameter.at_most,
        whole=parameter.whole or bool(symbol.is_integer),
    )
