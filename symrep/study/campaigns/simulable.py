"""What a campaign needs of a model. `study.declaration` says what each member means."""

import traceback
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np

from symrep.errors import InputError, SymrepError
from symrep.parameters import Columns, Record, refuse_collisions
from symrep.study.campaigns.controls import as_numbers
from symrep.study.solve import RESERVED, Solvable

Simulator = Callable[[Record, np.random.Generator], Mapping[str, float]]


class Simulable(Solvable, Protocol):
    @property
    def origin(self) -> Mapping[str, Any]: ...
    @property
    def simulator(self) -> Simulator: ...
    @property
    def headline(self) -> Sequence[str]: ...
    @property
    def sizes(self) -> Sequence[str]: ...

    def points(self, values: Mapping[str, Any], simulating: bool) -> Columns: ...
    def memory(self, point: Record) -> float: ...
    def counts(self, point: Record) -> Sequence[float]: ...
    def allowance(self, record: Record) -> Mapping[str, float]: ...
    def scales(self, record: Record) -> Mapping[str, float]: ...
    def may_be_binary(self, result: str) -> bool: ...
    def outcomes(self, record: Record) -> Mapping[str, float]: ...


def is_built_in(definition: Any) -> bool:
    """Whether a class or function is one of symrep's own models, whose code the version number identifies."""
    return str(definition.__module__).startswith("symrep.models.")


@dataclass(frozen=True)
class Guarded:
    """A user's simulator, whose faults are reported as bad input."""

    function: Simulator

    def __call__(self, point: Record, rng: np.random.Generator) -> Mapping[str, float]:
        try:
            measured = self.function(point, rng)
            if not isinstance(measured, Mapping):
                raise InputError("the simulator must return a mapping from each result's name to its value")
            refuse_collisions(measured, {*point, *RESERVED} - {"free_energy"}, "the simulator")
            return as_numbers(measured)
        except (SymrepError, MemoryError):
            raise
        except Exception as error:
            line = traceback.extract_tb(error.__traceback__)[:2][-1].lineno
            raise InputError(
                f"the simulator failed: {type(error).__name__}: {error} (line {line})"
            ) from error
