"""Both hazards' theories for one penalty, compiled when first needed, and their predictions."""

from __future__ import annotations

import collections
import functools
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from symrep.compiler.formula import Formula
from symrep.compiler.kernels import RowKernel, Tables
from symrep.errors import InputError, UnsolvedError
from symrep.models.cox.overlaps import OverlapMap
from symrep.models.cox.penalty import traits
from symrep.models.cox.solver import Solution, Solver
from symrep.models.cox.timeline import FollowUp
from symrep.parameters import Columns, Record, size
from symrep.study import records

if TYPE_CHECKING:
    from symrep.models.regression.coefficients import CoefficientSide

_UNKNOWNS = ("w", "v", "u2", "m", "g", "f")


DATA_KERNEL = RowKernel.of("symrep.models.cox.integrands:data_kernel")


def _coefficient_kernel(penalty: Formula, correlated: bool, names: tuple[str, ...]) -> Any:
    from symrep.models.cox import energy, integrands

    return integrands.coefficient_kernel(energy.coefficient_side(penalty, correlated), names)


class Theories:
    """`correlated` is whether there is a spectrum."""

    def __init__(self, penalty: Formula, correlated: bool) -> None:
        self._penalty, self._correlated = penalty, correlated
        self._names = ("S_tilde", "kappa", "slope", "scatter", "mse", *("tpr", "fpr") * penalty.is_kinked)
        self.coefficient_kernel = RowKernel.of(_coefficient_kernel, penalty, correlated, self._names)

    @property
    def side(self) -> CoefficientSide:
        from symrep.models.cox import energy

        return energy.coefficient_side(self._penalty, self._correlated)

    def solver(self, point: Record, tables: Tables, resolve_hazard: bool, is_variational: bool) -> Solver:
        kernel = functools.partial(self.coefficient_kernel.bind, point, tables)
        return Solver(
            OverlapMap(kernel, self._names, is_closed_form=self._penalty.is_quadratic),
            lambda zeta, signal: DATA_KERNEL.bind({"zeta": zeta, "S_tilde": signal}),
            FollowUp.at(point),
            resolve_hazard=resolve_hazard,
            is_variational=is_variational,
            must_exist=traits(self._penalty, point).is_confining,
        )

    def solve_functional(
        self, points: Columns, tables: Tables, start: Mapping[str, float], is_variational: bool
    ) -> dict[str, Any]:
        """Columns of results, by `Solver`. Points that differ only in zeta or t share their work."""
        _check_start(start)
        resolve_hazard = "t" in points and not is_variational

        @functools.lru_cache(maxsize=256)
        def solver(others: tuple[tuple[str, float], ...]) -> Solver:
            return self.solver(dict(others), tables, resolve_hazard, is_variational)

        @functools.lru_cache(maxsize=256)
        def solution(others: tuple[tuple[str, float], ...], zeta: float) -> Solution | str:
            try:
                return solver(others).solve(zeta, start)
            except UnsolvedError as error:
                return str(error)

        columns: dict[str, Any] = collections.defaultdict(lambda: np.full(size(points), np.nan))
        status = []
        for row, point in enumerate(records.rows(points)):
            zeta, t = point.pop("zeta"), point.pop("t", None)
            found = solution(tuple(point.items()), zeta)
            status.append(found if isinstance(found, str) else "ok")
            if isinstance(found, Solution):
                for name, value in found.results.items():
                    columns[name][row] = value
                if resolve_hazard:
                    [columns["log_Lambda"][row]] = found.log_hazard(point["shape"] * np.log([t]))
        return {**columns, "status": status}


def _check_start(start: Mapping[str, float]) -> None:
    for name, value in start.items():
        if name not in _UNKNOWNS:
            raise InputError(f"{name} takes no starting value; those that do are {', '.join(_UNKNOWNS)}")
        if not (value < 0 if name == "f" else value > 0):
            sign = "negative" if name == "f" else "positive"
            raise InputError(f"the starting value of {name} must be {sign}, not {value}")
