"""A loss or penalty as the user typed it. The one formula serves the theory and the fitters alike."""

from __future__ import annotations

import functools
import inspect
import re
from collections.abc import Callable, Iterable, Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from symrep.compiler.kernels import Kernel, RowKernel
from symrep.errors import InputError
from symrep.numeric.rows import Rows, apply
from symrep.numeric.shape import LEAST_CURVATURE, SHAPE_SIZE, describe

if TYPE_CHECKING:
    import sympy as sp

    from symrep.symbolic.named import Definition


class Formula:
    """A function of `variable`, and perhaps of a `given` second one. Its other names are parameters."""

    def __init__(self, formula: str | sp.Expr | float, variable: str, given: str | None = None) -> None:
        self.text = formula.strip() if isinstance(formula, str) else _as_text(formula)
        self.variable, self.given = variable, given
        self._shape = functools.lru_cache(maxsize=4096)(self._scanned_shape)
        self._kernels = {name: self._kernel(name) for name in ("jet", "slopes", "prox", "features")}
        self._facts = self._kernels["jet"].kernel.spec

    def __reduce__(self) -> tuple[Any, ...]:
        return Formula, (self.text, self.variable, self.given)

    def __repr__(self) -> str:
        return f"Formula({self.text!r}, {self.variable!r}, {self.given!r})"

    @property
    def parameters(self) -> tuple[str, ...]:
        return tuple(self._facts["parameters"])

    @property
    def is_quadratic(self) -> bool:
        return self._facts["is_quadratic"]

    @property
    def is_linear_in_parameters(self) -> bool:
        """If so, it is convex throughout any box of parameters at whose corners it is."""
        return self._facts["is_linear_in_parameters"]

    @property
    def is_kinked(self) -> bool:
        return self._facts["is_kinked"]

    @property
    def is_of_residual(self) -> bool:
        """Whether it depends on the difference of its two variables alone."""
        return self._facts["is_of_residual"]

    def depends_on(self, name: str) -> bool:
        return name in self._facts["names"]

    @functools.cached_property
    def definition(self) -> Definition:
        from symrep.symbolic.formulas import define

        return define(self.text, self.variable, self.given)

    @property
    def expression(self) -> sp.Expr:
        return self.definition.expression

    def __call__(self, *arguments: Any) -> sp.Expr:
        return self.definition(*arguments)

    def jet(self, values: Mapping[str, float]) -> Rows:
        """(x, y) -> value, slope, curvature."""
        return self._kernels["jet"].bind(values)

    def slopes(self, values: Mapping[str, float]) -> Rows:
        """(x, y) -> slope, curvature."""
        return self._kernels["slopes"].bind(values)

    def prox(self, values: Mapping[str, float]) -> Rows:
        """(centre, step, y) -> the minimiser of (x - centre)**2/(2 step) + f(x, y), that minimum, and derivatives.

        The derivatives are in the centre: the minimum's first and second, and the minimiser's.
        """
        return self._kernels["prox"].bind(values)

    def kinks(self, values: Mapping[str, float], y: float = 0.0) -> np.ndarray:
        """The places where the formula may not be smooth, in order."""
        if not self.is_kinked:
            return np.empty(0)
        places, _, _, is_kink = apply(self._kernels["features"].bind(values), y).reshape(4, -1)
        return np.unique(places[np.isfinite(places) & (is_kink > 0)])

    def shape(self, values: Mapping[str, float], ys: Iterable[float] = (0.0,)) -> np.ndarray:
        """What `numeric.shape` describes, at a few values of the given variable."""
        return self._shape(tuple(float(values[name]) for name in self.parameters), tuple(ys))

    def least_curvature(self, values: Mapping[str, float], ys: Iterable[float] = (0.0,)) -> float:
        """The least second derivative: -inf at a concave corner, at a jump, or where the formula is undefined."""
        if self.is_quadratic and not self.given:  # which spares the commonest models a scan
            return float(apply(self.jet(values), 0.0)[2])
        return float(self.shape(values, ys)[LEAST_CURVATURE])

    @property
    def shape_kernels(self) -> tuple[RowKernel, RowKernel]:
        """The two from which its shape is found."""
        return self._kernels["jet"], self._kernels["features"]

    @property
    def kernels(self) -> list[Kernel]:
        return [rows.kernel for rows in self._kernels.values()]

    def _scanned_shape(self, values: tuple[float, ...], ys: tuple[float, ...]) -> np.ndarray:
        point, shape = dict(zip(self.parameters, values, strict=True)), np.zeros(SHAPE_SIZE)
        jet, features = (kernel.bind(point) for kernel in self.shape_kernels)
        describe(jet, features, np.array(ys, dtype=float), len(ys), shape)
        return shape

    def _kernel(self, name: str) -> RowKernel:
        return RowKernel(f"{name} {self.text} in {self.variable} {self.given or ''}", self._builder(name))

    def _builder(self, name: str) -> Callable[[], Any]:
        def build() -> Any:
            from symrep.symbolic import formulas

            return getattr(formulas, name)(self.definition)

        return build


def _as_text(formula: sp.Expr | float) -> str:
    """SymPy prints Euler's number as E, which here would be a parameter."""
    if inspect.isroutine(formula):
        raise InputError("a formula is text or a SymPy expression, not a Python function")
    names = map(str, getattr(formula, "free_symbols", ()))
    return str(formula) if "E" in names else re.sub(r"\bE\b", "exp(1)", str(formula))
