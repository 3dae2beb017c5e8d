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
from symrep.study.identity.fingerprint import fingerprint, pure_digest
from symrep.study.identity.purity import MATHEMATICS

if TYPE_CHECKING:
    from symrep.symbolic.system import System

_NEVER = b"never"  # in place of the outline of a function that has been seen to change its answer


class Outline(NamedTuple):
    key: str  # identifies the system, and so its kernel
    bounds: dict[str, dict[str, Any]]  # for each parameter, what its symbol assumes, as fields of a Parameter
    results: list[str]
    variables: list[str]  # the unknowns, and the variables of its averages, minima and roots
    matrices: dict[str, list[list[str]]]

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
    # Another version of SymPy derives the same equations, and hashing it would take longer than solving them.
    return Outline(
        key=f"system {fingerprint([type(system), *parts], ignoring=MATHEMATICS).digest}",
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
        matrices={name: [list(map(str, row)) for row in x.tolist()] for name, x in system.matrices.items()},
    )


class RememberedSystem:
    """The system that `build` makes from `ingredients`, a function and its arguments. Its `outline` is known at once.

    If the function only does mathematics, the outline comes from the cache, and it runs only when SymPy is needed.
    """

    def __init__(self, ingredients: Any, build: Callable[[], System]) -> None:
        self._build = build
        self._system: System | None = None
        digest = pure_digest(ingredients)
        self._entry = digest and entry_name("outline", digest)
        stored = cache.read(self._entry) if self._entry else None
        if stored and stored != _NEVER:
            self.outline = Outline(*json.loads(stored))
            return
        with inputs.watching(digest) as read:
            self._system = build()
        self.outline = outline_of(self._system)
        if self._entry and not stored and all(path.endswith(".py") for path in read):
            cache.write(self._entry, json.dumps(self.outline).encode())

    def system(self) -> System:
        if self._system is None:
            system = self._build()
            if outline_of(system).key != self.outline.key:
                cache.write(str(self._entry), _NEVER)
                raise InputError(
                    "`system` now gives another free energy than this model was made with, as when a value that it "
                    "uses has changed: make the model again"
                )
            self._system = system
        return self._system
