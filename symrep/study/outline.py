"""What a system takes and gives, remembered so that a user's model is found again without SymPy."""

from __future__ import annotations

import dataclasses
import json
import math
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple

from symrep.compiler.kernels import entry_name
from symrep.errors import InputError
from symrep.native import cache
from symrep.parameters import Parameter
from symrep.study.identity import inputs
from symrep.study.identity.fingerprint import fingerprint

if TYPE_CHECKING:
    from symrep.symbolic.system import System

# Another version of these derives the same equations, and hashing them would take longer than solving.
_MATHEMATICS = ("mpmath", "numpy", "scipy", "sympy")


class Outline(NamedTuple):
    key: str  # identifies the system, and so its kernel
    bounds: dict[str, dict[str, Any]]  # for each parameter, what its symbol assumes, as fields of a Parameter
    results: list[str]
    variables: list[str]  # the unknowns, and the variables of its averages, minima and roots

    def parameter(self, stated: Parameter) -> Parameter:
        """The stated range, held to the symbol's assumptions. A positive symbol may be 0, which is the limit."""
        if stated.optional or stated.simulation:
            raise InputError(
                f"the theory needs {stated.name}, so it cannot be optional or for simulation only"
            )
        assumed = Parameter(stated.name, **self.bounds[stated.name])
        return dataclasses.replace(
            stated,
            at_least=max(stated.at_least, assumed.at_least),
            at_most=min(stated.at_most, assumed.at_most),
            whole=stated.whole or assumed.whole,
        )


def outline_of(system: System) -> Outline:
    import sympy as sp

    from symrep.symbolic.nodes import Binder

    parts = [getattr(system, field.name) for field in dataclasses.fields(system)]
    binders = sp.Tuple(system.free_energy, *system.observables.values()).atoms(Binder)
    return Outline(
        key=f"system {fingerprint([type(system), *parts], ignoring=_MATHEMATICS).digest}",
        bounds={
            symbol.name: {
                "at_least": 0 if symbol.is_nonnegative else -math.inf,
                "at_most": 0 if symbol.is_nonpositive else math.inf,
                "whole": bool(symbol.is_integer),
            }
            for symbol in system.parameters
        },
        results=[*map(str, system.unknowns), *system.observables],
        variables=sorted(map(str, {*system.unknowns, *(node.variable for node in binders)})),
    )


def remembered_outline(ingredients: Any, build: Callable[[], System]) -> Outline:
    """That of the system which `build` makes from `ingredients`: a function and its arguments.

    It is built again only if the function's code, a value that it refers to or a file that it read has changed.
    """
    identity = fingerprint(ingredients, ignoring=_MATHEMATICS).digest
    entry = entry_name("outline", identity)
    if stored := cache.read(entry):
        files, fields = json.loads(stored)
        if inputs.are_unchanged(files):
            return Outline(*fields)
    with inputs.watching(identity) as read:
        system = build()
    outline = outline_of(system)
    cache.write(entry, json.dumps([inputs.as_text(read), outline]).encode())
    return outline
