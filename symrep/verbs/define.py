"""A user's own free energy, checked and made into a theory."""

from collections.abc import Mapping
from typing import Any

import sympy as sp

from symrep.errors import InputError
from symrep.parameters import Parameter, refuse_collisions
from symrep.symbolic.system import System
from symrep.theory import Theory


def define(
    free_energy: Any, unknowns: Any, observables: Mapping[str, Any], easy: Mapping[str, float]
) -> tuple[Theory, list[Parameter], list[str]]:
    """The theory, its parameters, and the names of its results."""
    if not isinstance(free_energy, sp.Expr):
        raise InputError(f"the free energy must be a SymPy expression, not {type(free_energy).__name__}")
    if not (isinstance(unknowns, Mapping) and unknowns and all(isinstance(x, sp.Symbol) for x in unknowns)):
        raise InputError("unknowns must map each SymPy symbol to its starting value, as in {q: 0.5}")
    for name, observable in observables.items():
        if not isinstance(observable, sp.Expr):
            raise InputError(f"the observable {name} must be a SymPy expression")
    system = System(free_energy, unknowns=dict(unknowns), observables=dict(observables), easy=dict(easy))
    theory = Theory(None, lambda: system)
    # A positive symbol may be given 0, which stands for the limit.
    parameters = [
        Parameter(name) if domain == "real" else Parameter(name, at_least=0)
        for name, domain in theory.parameters.items()
    ]
    names = [symbol.name for symbol in unknowns]
    refuse_collisions(observables, [*names, *theory.parameters], "an observable")
    return theory, parameters, [*names, *observables]
