"""A loss or penalty as the user typed it. The one formula serves the theory and the fitters alike."""

from __future__ import annotations

import functools
import inspect
import re
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

from numpy.typing import ArrayLike

from symrep.compiler.kernels import Kernel, RowKernel
from symrep.errors import InputError
from symrep.numeric.rows import Rows, apply
from symrep.numeric.shape import MOST_RESPONSES
from symrep.numeric.traits import UNBOUNDED, Bounds, Jet, Proximal, Traits

if TYPE_CHECKING:
    import sympy as sp

    from symrep.symbolic.named import Definition


class Formula:
    """A loss or penalty: a function of `variable`, and perhaps of a `given` second one. Other names are parameters.

    Calling it gives a SymPy expression for a free energy. `evaluate` and `proximal` give arrays for a simulator:

        loss = Formula("Max(0, 1 - y*u)**power", variable="u", given="y")
        loss(u, y)
        loss.evaluate({"power": 2}, fields, labels).slope

    Equations call it `name`: by default "penalty" if its variable is b, and otherwise "l".
    """

    def __init__(
        self,
        formula: str | sp.Expr | float,
        variable: str,
        given: str | None = None,
        name: str = "",
        bounds: Bounds = UNBOUNDED,
    ) -> None:
        self.text, self.variable, self.given, self.name = as_text(formula), variable, given, name
        self.bounds, self.is_bounded = bounds, bounds != UNBOUNDED
        self.row_kernels = {
            part: RowKernel.of(f"symrep.symbolic.formulas:{part}", self.text, variable, given)
            for part in ("jet", "prox", "features")
        }
        if self.is_bounded:
            self.row_kernels["prox"] = RowKernel.of(
                "symrep.symbolic.formulas:prox", self.text, variable, given, bounds
            )
        self._facts = self.row_kernels["jet"].kernel.spec
        self._traits = functools.lru_cache(maxsize=4096)(self._new_traits)

    def __reduce__(self) -> tuple[Any, ...]:
        return Formula, (self.text, self.variable, self.given, self.name, self.bounds)

    def __repr__(self) -> str:
        bounds = f", bounds={self.bounds}" * self.is_bounded
        return f"Formula({self.text!r}, {self.variable!r}, {self.given!r}{bounds})"

    def within(self, bounds: Bounds) -> Formula:
        """The formula that is this one between these two numbers, and infinite outside them."""
        return Formula(self.text, self.variable, self.given, self.name, bounds)

    @functools.cached_property
    def parameters(self) -> tuple[str, ...]:
        return tuple(self._facts["parameters"])

    @property
    def is_quadratic(self) -> bool:
        return self._facts["is_quadratic"] and not self.is_bounded

    @property
    def is_linear_in_parameters(self) -> bool:
        """If so, it is convex throughout any box of parameters at whose corners it is."""
        return self._facts["is_linear_in_parameters"]

    @property
    def is_kinked(self) -> bool:
        """Whether it has branches or bounds. `traits` says whether its slope jumps where they meet."""
        return self._facts["is_kinked"] or self.is_bounded

    @property
    def is_of_residual(self) -> bool:
        """Whether it depends on the difference of its two variables alone."""
        return self._facts["is_of_residual"]

    def depends_on(self, name: str) -> bool:
        return name in self._facts["names"]

    @functools.cached_property
    def definition(self) -> Definition:
        from symrep.symbolic.formulas import define

        return define(self.text, self.variable, self.given, self.name)

    @property
    def expression(self) -> sp.Expr:
        return self.definition.expression

    def __call__(self, *arguments: Any) -> sp.Expr:
        return self.definition(*self._columns(*arguments[:1], given=arguments[1:]))

    def at(self, *arguments: sp.Expr) -> sp.Expr:
        """Its text with these in place of its variables, where a call would stand for it by name."""
        from symrep.symbolic.nodes import substitute

        return substitute(self.expression, dict(zip(self.definition.variables, arguments, strict=True)))

    def evaluate(self, values: Mapping[str, float], x: ArrayLike, *given: ArrayLike) -> Jet:
        """The `value`, `slope` and `curvature` at each x, for these `values` of the parameters."""
        return Jet(*apply(self.jet(values), *self._columns(x, given=given)))

    def proximal(
        self, values: Mapping[str, float], centre: ArrayLike, step: ArrayLike, *given: ArrayLike
    ) -> Proximal:
        """The `minimiser` over x of (x - centre)**2/(2 step) + f(x), that minimum as `envelope`, and derivatives."""
        return Proximal(*apply(self.prox(values), *self._columns(centre, step, given=given)))

    def traits(self, values: Mapping[str, float], responses: Iterable[float] = (0.0,)) -> Traits:
        """Its corners, convexity and so on. `responses` are the values of the given variable to judge it at."""
        return self._traits(tuple(self._own(values).values()), tuple(responses))

    def jet(self, values: Mapping[str, float]) -> Rows:
        """`evaluate` for compiled code: (x, given) -> the fields of a `Jet`."""
        return self.row_kernels["jet"].bind(self._own(values))

    def prox(self, values: Mapping[str, float]) -> Rows:
        """`proximal` for compiled code: (centre, step, given) -> the fields of a `Proximal`."""
        return self.row_kernels["prox"].bind(self._own(values))

    @property
    def shape_kernels(self) -> tuple[RowKernel, RowKernel]:
        """The two from which its shape is found."""
        return self.row_kernels["jet"], self.row_kernels["features"]

    @property
    def kernels(self) -> dict[str, Kernel]:
        return {name: rows.kernel for name, rows in self.row_kernels.items()}

    def _own(self, values: Mapping[str, float]) -> dict[str, float]:
        try:
            return {name: float(values[name]) for name in self.parameters}
        except KeyError as error:
            raise InputError(f"the formula {self.text} needs a value for {error.args[0]}") from None

    def _columns(self, *columns: ArrayLike, given: tuple[ArrayLike, ...]) -> tuple[Any, ...]:
        if len(given) != bool(self.given):
            variables = f"{self.variable} and {self.given}" if self.given else f"{self.variable} alone"
            raise InputError(f"the formula {self.text} is a function of {variables}")
        return *columns, *given

    def _new_traits(self, values: tuple[float, ...], responses: tuple[float, ...]) -> Traits:
        if not 1 <= len(responses) <= MOST_RESPONSES:
            raise InputError(f"traits are found for 1 to {MOST_RESPONSES} responses at a time")
        point = dict(zip(self.parameters, values, strict=True))
        return Traits(
            lambda name: self.row_kernels[name].bind(point),
            responses,
            is_kinked=self.is_kinked,
            is_parabola=self._facts["is_quadratic"] and not self.given,
            bounds=self.bounds,
        )


def as_text(formula: Any) -> str:
    """SymPy prints Euler's number as E, which here would be a parameter."""
    if isinstance(formula, str):
        return formula.strip()
    if inspect.isroutine(formula) or inspect.isclass(formula):
        raise InputError("a formula is text or a SymPy expression, not a Python function")
    names = map(str, getattr(formula, "free_symbols", ()))
    return str(formula) if "E" in names else re.sub(r"\bE\b", "exp(1)", str(formula))
