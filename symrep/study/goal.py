"""What a search is for: a result's target or its best value, and the parameters that may vary."""

from __future__ import annotations

import math
from collections.abc import Collection, Mapping, Sequence
from typing import Any, NamedTuple, Protocol

from symrep.errors import InputError
from symrep.parameters import Parameter, Record, one_number, unknown
from symrep.study.solutions import Branching


class Goal(NamedTuple):
    parameters: list[str]
    result: str
    target: float  # -inf to minimise, inf to maximise

    @classmethod
    def checked(
        cls, model: Branching, find: Any, where: Any, minimize: str | None, maximize: str | None
    ) -> Goal:
        if find is None or sum(goal is not None for goal in (where, minimize, maximize)) != 1:
            raise InputError("find needs a parameter and exactly one of where, minimize and maximize")
        names = found_names(find)
        for name in names:
            if name not in model.parameters:
                raise InputError(unknown("parameter", name, model.parameters))
            if names.count(name) > 1:
                raise InputError(f"find names {name} twice")
        if where is None:
            result, target = str(minimize or maximize), math.inf if minimize is None else -math.inf
        else:
            if len(names) > 1:
                raise InputError(
                    "one target fixes one parameter: several can be found only with minimize or maximize"
                )
            pairs = list(where.items()) if isinstance(where, Mapping) else [str(where).split("=")]
            if len(pairs) != 1 or len(pairs[0]) != 2:
                raise InputError(f"where takes one RESULT=VALUE, not {where}")
            result = str(pairs[0][0]).strip()
            target = one_number(Parameter(f"the target of {result}"), pairs[0][1])
        if result not in (known := [*model.results, "free_energy"]):
            raise InputError(unknown("result", result, known))
        return cls(names, result, target)

    @property
    def parameter(self) -> str:
        [name] = self.parameters
        return name

    @property
    def sign(self) -> int:
        """What makes an optimum a minimum."""
        return 1 if self.target < 0 else -1


def found_names(find: Any) -> list[str]:
    """The parameters to search for, given as "a,b" or as a list."""
    return [
        str(name).strip()
        for name in (find if isinstance(find, list | tuple) and find else str(find).split(","))
    ]


class Searchable(Branching, Protocol):
    floors: Collection[str]

    def check_search(self, sought: Sequence[str], result: str, given: Collection[str]) -> None: ...

    def nearness(self, point: Record, result: str, target: float) -> float | None: ...

    def for_search(self, result: str) -> Searchable: ...
