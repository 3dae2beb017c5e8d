"""A loss or penalty as the user typed it. The one formula serves the theory and the fitters alike."""

from __future__ import annotations

import functools
import inspect
import re
from collections.abc import Callable, Iterable, Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from symrep.errors import InputError
from symrep.kernels import Kernel
from symrep.numeric.rows import Rows, apply
from symrep.theory import RowKernel

if TYPE_CHECKING:
    import sympy as sp

    from symrep.symbolic.named import Definition

# Convexity is judged on this grid, about 0 and about each kink and each y.
_GRID = np.sinh(np.linspace(-16.0, 16.0, 2001)) / 100
_ROUNDING = 1e-9


class Formula:
    """A function of `variable`, and perhaps of a `given` second one. Its other names are parameters."""

    def __init__(self, formula: str | sp.Expr | float, variable: str, given: str | None = None) -> None:
        self.text = formula.strip() if isinstance(formula, str) else _as_text(formula)
        self.variable, self.given = variable, given
        self._least_curvatures: dict[tuple[float, ...], float] = {}
        self._kernels = {name: self._kernel(name) for name in ("jet", "slopes", "prox", "corners")}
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
        positions = self._corners(values, np.array([y]))[0].ravel()
        return np.unique(positions[np.isfinite(positions)])

    def least_curvature(self, values: Mapping[str, float], ys: Iterable[float] = (0.0,)) -> float:
        """The least second derivative: -inf at a concave corner, at a jump, or where the formula is undefined."""
        key = (*(float(values[name]) for name in self.parameters), *ys)
        if key not in self._least_curvatures:
            self._least_curvatures[key] = self._least_curvature(values, np.array(key[len(self.parameters) :]))
        return self._least_curvatures[key]

    @property
    def kernels(self) -> list[Kernel]:
        return [rows.kernel for name, rows in self._kernels.items() if name != "corners" or self.is_kinked]

    def _least_curvature(self, values: Mapping[str, float], ys: np.ndarray) -> float:
        positions, rises, turns, sizes = self._corners(values, ys)
        is_real = np.isfinite(positions)
        if np.any(is_real & ((np.abs(rises) > _ROUNDING * sizes) | (turns < -_ROUNDING * sizes))):
            return -np.inf
        centres = np.vstack([np.where(is_real, positions, 0.0), ys, 0 * ys])
        jet, x, least = self.jet(values), centres[..., None] + _GRID + _ROUNDING, np.inf
        given = [np.broadcast_to(ys[:, None], x.shape)] if self.given else []
        # The second pass looks closely between the neighbours of the first pass's least.
        for _ in range(2):
            value, slope, curvature = apply(jet, x, *given)
            if np.isnan(value[np.abs(x) < 100]).any():
                return -np.inf
            noise = 1e-14 * (1 + np.abs(slope))
            curvature = np.where(
                np.isfinite(curvature), np.where(np.abs(curvature) < noise, 0.0, curvature), np.inf
            )
            at = np.unravel_index(curvature.argmin(), x.shape)
            least, line, i = min(least, float(curvature[at])), x[at[:-1]], int(at[-1])
            x = np.linspace(line[max(i - 1, 0)], line[min(i + 1, len(line) - 1)], 200)
            given = [np.full(x.shape, y[at]) for y in given]
        return least if least > -1 / _ROUNDING else -np.inf  # a cusp, like that of sqrt(Abs(x))

    def _corners(self, values: Mapping[str, float], ys: np.ndarray) -> np.ndarray:
        """For each kink and y: its position, the jumps in value and in slope there, and their natural size."""
        if not self.is_kinked:
            return np.empty((4, 0, len(ys)))
        return apply(self._kernels["corners"].bind(values), ys).reshape(4, -1, len(ys))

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
