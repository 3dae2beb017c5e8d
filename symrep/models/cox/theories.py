"""Both hazards' theories for one penalty, compiled when first needed, and their predictions."""

from __future__ import annotations

import functools
import math
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from symrep.errors import InputError, UnsolvedError
from symrep.formula import Formula
from symrep.kernels import Tables
from symrep.models.cox.exact import Solution, Solver
from symrep.models.cox.timeline import FollowUp
from symrep.parameters import Record
from symrep.theory import RowKernel, Theory

if TYPE_CHECKING:
    from symrep.models.coefficients import CoefficientSide

_UNKNOWNS = ("w", "v", "u2", "m", "g", "f")


def _data_kernel() -> Any:
    from symrep.models.cox import integrands

    return integrands.data_kernel()


DATA_KERNEL = RowKernel("cox rows", _data_kernel)


class _Functional(Theory):
    """The exact hazard's system, which is shown but solved by `Solver`."""

    def _source(self) -> str:
        raise InputError(
            "the exact hazard is a whole function, so it has no stand-alone kernel: use --hazard variational"
        )


class Theories:
    """`correlated` is whether there is a spectrum."""

    def __init__(self, penalty: Formula, correlated: bool) -> None:
        self._penalty, self._correlated = penalty, correlated
        self._names = ("S_tilde", "kappa", "slope", "scatter", "mse", *("tpr", "fpr") * penalty.is_kinked)
        key = f"{penalty.text}{' with a spectrum' * correlated}"
        self.variational = Theory(f"cox variational {key}", functools.partial(self._system, "variational"))
        self.exact = _Functional(f"cox exact {key}", functools.partial(self._system, "exact"))
        self.coefficient_kernel = RowKernel(f"cox coefficients {key}", self._coefficient_kernel)

    @property
    def side(self) -> CoefficientSide:
        from symrep.models.cox import energy

        return energy.coefficient_side(self._penalty, self._correlated)

    def _system(self, hazard: str) -> Any:
        from symrep.models.cox import energy

        return getattr(energy, hazard)(self.side)

    def _coefficient_kernel(self) -> Any:
        from symrep.models.cox import integrands

        return integrands.coefficient_kernel(self.side, self._names)

    def solver(self, point: Record, tables: Tables, resolve_hazard: bool) -> Solver:
        return Solver(
            lambda level: self.coefficient_kernel.bind(point, tables, 2 * level),
            self._names,
            lambda zeta, signal: DATA_KERNEL.bind({"zeta": zeta, "S_tilde": signal}),
            FollowUp.at(point),
            resolve_hazard,
        )

    def solve_exactly(self, points: list[Record], tables: Tables, start: Mapping[str, float]) -> list[Record]:
        """Each point's results and status. Points that differ only in zeta or t share their work."""
        _check_start(start)

        @functools.lru_cache(maxsize=256)
        def solver(others: tuple[tuple[str, float], ...]) -> Solver:
            return self.solver(dict(others), tables, resolve_hazard="t" in points[0])

        @functools.lru_cache(maxsize=256)
        def solution(others: tuple[tuple[str, float], ...], zeta: float) -> Solution | str:
            try:
                return solver(others).solve(zeta, start)
            except UnsolvedError as error:
                return str(error)

        records: list[Record] = []
        for point in points:
            found = solution(
                tuple(item for item in point.items() if item[0] not in ("zeta", "t")), point["zeta"]
            )
            if isinstance(found, str):
                records.append({"status": found})
                continue
            records.append(found.results | {"status": "ok"})
            if "t" in point:
                x = np.array([point["shape"] * math.log(point["t"])])
                records[-1]["log_Lambda"] = found.log_hazard(x)[0]
        return records


def _check_start(start: Mapping[str, float]) -> None:
    for name, value in start.items():
        if name not in _UNKNOWNS:
            raise InputError(f"{name} takes no starting value; those that do are {', '.join(_UNKNOWNS)}")
        if not (value < 0 if name == "f" else value > 0):
            sign = "negative" if name == "f" else "positive"
            raise InputError(f"the starting value of {name} must be {sign}, not {value}")
