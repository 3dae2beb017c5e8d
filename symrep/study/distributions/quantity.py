"""What a model states about a quantity, and its distribution function as confirmed numbers."""

from __future__ import annotations

import functools
from collections.abc import Callable, Collection, Mapping, Sequence
from types import MappingProxyType
from typing import TYPE_CHECKING, NamedTuple, Protocol

import numpy as np

from symrep.compiler.kernels import RowKernel, Tables
from symrep.errors import InputError, UnsolvedError
from symrep.parameters import Record
from symrep.theory import TOLERANCE

if TYPE_CHECKING:
    from symrep.symbolic.laws import Law

LARGEST_ERROR = 1e-6
_LEVELS = range(0, 13, 2)
_ROUNDING = 1e-15
_BESIDE = 1e-10  # how far from a break a density is taken, if it has no value there


class Quantity(NamedTuple):
    """A value that has a law at each solved point.

    Attributes:
        law: a `Law` in the model's parameters and results. The built-in models give a kernel of
            `symbolic.distribution_functions` instead, or a function of the `Settings` that samples it.
        breaks: places where it may have an atom. Others are searched for, except in a sample.
        tail: the chance that its grid may leave out at each end.
        given: the values of any further symbols in the law.
        tables: for each level of quadrature, any tables that are the law's own.
        error: by how much its chances may be off, as it is stated.
    """

    law: Law | RowKernel | functools.partial[np.ndarray]
    meaning: str = ""
    breaks: Sequence[float] = ()
    tail: float = 1e-7
    given: Mapping[str, float] = MappingProxyType({})
    tables: Callable[[int], Tables] | None = None
    error: float = 0.0


class DistributionFunction(Protocol):
    name: str
    effort: float  # so far, in evaluations on the coarsest level

    def __call__(self, x: np.ndarray, nudge: np.ndarray | float = 0.0) -> np.ndarray:
        """The chance of at most x, and the density there. At a break, a tiny `nudge` says from which side."""

    def error(self, x: np.ndarray) -> float: ...


class CompiledFunction:
    """A quantity's, at one solved point. Each value is confirmed on a finer quadrature, or refused."""

    def __init__(
        self, name: str, quantity: Quantity, record: Record, results: Collection[str], tables: Tables
    ) -> None:
        record = {**record, **quantity.given}
        self.name, self._record, self._results = name, record, results
        self._tables = quantity.tables or (lambda level: tables)
        self._kernel = quantity.law if isinstance(quantity.law, RowKernel) else _compiled(name, quantity.law)
        self.effort, self._tolerance = 0.0, max(TOLERANCE, quantity.error / 10)
        self._names = list(self._kernel.kernel.spec["parameters"])
        for symbol in self._names:
            if symbol not in record:
                raise InputError(f"the law of {name} holds {symbol}, which is no parameter or result")
            if record[symbol] is None:
                raise UnsolvedError(f"the law of {name} needs {symbol}, which has no finite value here")

    def __call__(self, x: np.ndarray, nudge: np.ndarray | float = 0.0) -> np.ndarray:
        x, nudge = np.broadcast_arrays(x, nudge)
        found, waiting = np.empty((2, len(x))), np.arange(len(x))
        rough = self._at(self._record, x, nudge, _LEVELS[0])
        for level in _LEVELS[1:]:
            found[:, waiting] = fine = self._at(self._record, x[waiting], nudge[waiting], level)
            with np.errstate(invalid="ignore"):
                is_same = (fine == rough) | (abs(fine - rough) <= self._tolerance * np.maximum(1, abs(fine)))
            waiting, rough = waiting[~is_same.all(axis=0)], fine[:, ~is_same.all(axis=0)]
            if not len(waiting):
                return np.array([found[0].clip(0, 1), found[1].clip(0)]) + 0.0
        raise UnsolvedError(
            f"not resolved: the law of {self.name} cannot be computed to the tolerance at {x[waiting[0]]:.4g}"
        )

    def error(self, x: np.ndarray) -> float:
        """A bound on that of the chances at these places, from the quadrature and from the solution's own error."""
        record, relative = self._record, max(self._record["error"] or 0.0, _ROUNDING)
        usual, total = self._at(record, x, 0.0, _LEVELS[0])[0], np.zeros(len(x))
        for name in (name for name in self._names if name in self._results):
            moved = record[name] + record.get(name + "_theory_se", relative * record[name])
            total += abs(self._at(record | {name: moved}, x, 0.0, _LEVELS[0])[0] - usual)
        is_sampled = any(name + "_theory_se" in record for name in self._names)
        if not (error := self._tolerance + float(total.max(initial=0.0))) <= (
            1 if is_sampled else LARGEST_ERROR
        ):
            raise UnsolvedError(f"not resolved: the spread of {self.name} is lost in the solution's error")
        return error

    def _at(self, values: Record, x: np.ndarray, nudge: np.ndarray | float, level: int) -> np.ndarray:
        self.effort += len(x) * 2.0**level
        with np.errstate(all="ignore"):
            found = self._kernel(values, x, nudge, tables=self._tables(level), level=level)
        chance, density = found["chance"], found["density"]
        if np.any(nudge) and (is_odd := np.isnan(density) & (nudge != 0)).any():
            # Exactly at a break the density may have a pole, or the form 0/0.
            step = np.sign(nudge) * np.maximum(np.abs(nudge), _BESIDE)
            near, far = (self._at(values, (x + k * step)[is_odd], 0.0, level)[1] for k in (1, 1000))
            density[is_odd] = np.where(near > 1.001 * far, np.inf, near)
        # Far out in a tail, the density is a product of an overflow and an underflow.
        return np.array([chance, np.where(np.isnan(density) & (chance * (1 - chance) == 0), 0.0, density)])


def _compiled(name: str, law: object) -> RowKernel:
    from symrep.symbolic.distribution_functions import of_law
    from symrep.symbolic.laws import Law

    if not isinstance(law, Law):
        raise InputError(f"the quantity {name} needs a law, such as symrep.Normal(m, sd), not {law!r}")
    return RowKernel(None, functools.partial(of_law, law), is_adaptive=True)
