"""From a law to the source of a NumPy function that draws from it, and that runs without SymPy.

Each law draws by NumPy's own generator for it, and only a general `Density` by numerical inversion.
"""

import functools
from collections.abc import Mapping
from typing import Any

import sympy as sp

from symrep.errors import InputError
from symrep.numeric import layout
from symrep.symbolic import functions, rules
from symrep.symbolic.derived_laws import (
    Label,
    Laplace,
    Mixture,
    Normal,
    Student,
    Transformed,
    Uniform,
    as_law,
)
from symrep.symbolic.features import features
from symrep.symbolic.functions import Abbreviation, Where, branched
from symrep.symbolic.kinks import kinks
from symrep.symbolic.laws import Binomial, Density, Finite, Gaussian, Law, Poisson, Table
from symrep.symbolic.named import inlined
from symrep.symbolic.nodes import substitute
from symrep.symbolic.stable import rescaled, scaled, stabilised

_IMPORTS = {
    "np": "import numpy as np\n",
    "scipy": "import scipy.special\n",
    "sampling": "from symrep.numeric import sampling\n",
}
_FUNCTIONS = {
    **{
        getattr(sp, name): f"np.{name}({{}})"
        for name in ("exp", "log", "sin", "cos", "tan", "sinh", "cosh", "tanh")
    },
    **{getattr(sp, f"a{name}"): f"np.arc{name}({{}})" for name in ("tan", "sinh", "cosh", "tanh")},
    **{getattr(sp, name): f"scipy.special.{name}({{}})" for name in ("erf", "erfc", "gamma", "loggamma")},
    sp.Pow: "np.power({}, {})",
    sp.LambertW: "scipy.special.lambertw({}).real",
    Where: "np.where({} > 0, {}, {})",
    functions.Expm1: "np.expm1({})",
    functions.Log1p: "np.log1p({})",
    functions.Softplus: "np.logaddexp(0, {})",
    functions.LogCosh: "(np.logaddexp({0}, -{0}) - np.log(2))",
    functions.LogErfc: "(scipy.special.log_ndtr(-np.sqrt(2) * {}) + np.log(2))",
}


def sampler_source(law: Law, facts: Mapping[str, Any] | None = None) -> str:
    """A module whose `SPEC` holds the function that draws, the names that it needs, and any `facts`."""
    writer = _Writer()
    value = writer.text(writer.draw(as_law(law)))
    body = "\n    ".join([*writer.lines, f"return {value}"])
    names = sorted({symbol.name for symbol in law.free_symbols})
    spec = {"parameters": names, "tables": sorted(table.name for table in law.atoms(Table)), **(facts or {})}
    return "\n".join(
        [
            '"""Derived by symrep. Do not edit."""\n',
            *(statement for name, statement in _IMPORTS.items() if f"{name}." in body),
            f"\ndef draw(rng, size, values):\n    {body}\n\n",
            f"SPEC = {{'draw': draw, **{spec!r}}}\n",
        ]
    )


@rules.sampler.register(Law)
@functools.lru_cache(maxsize=256)
def _sampler(law: Law) -> dict[str, Any]:
    module: dict[str, Any] = {}
    exec(sampler_source(law), module)
    return module["SPEC"]


class _Writer:
    """Collects the statements that draw. A user's names reach them only as quoted keys."""

    def __init__(self) -> None:
        self.lines: list[str] = []
        self._locals: dict[sp.Symbol, str] = {}

    def draw(self, law: Law) -> sp.Expr:
        """A draw from `law`, as a formula in the results of the statements."""
        match law:
            case Transformed(args=(value, x, inner)):
                return self.draw(as_law(substitute(value, {x: self.draw(inner)})))
            case Gaussian():
                return self._variate("standard_normal")
            case Normal(args=(centre, scale)):
                return centre if scale == 0 else centre + scale * self.draw(Gaussian())
            case Laplace(args=(centre, scale)):
                return centre + scale * self._variate("laplace")
            case Student(args=(nu, centre, scale)):
                return centre + scale * self._variate("standard_t", nu)
            case Uniform(args=(low, high)):
                return low + (high - low) * (
                    1 - self._variate("random")
                )  # never `low`, whose log may be taken
            case Poisson(args=(mean,)):
                return self._variate("poisson", mean)
            case Binomial(args=(n, p)):
                return self._assign(
                    f"rng.binomial(sampling.whole({self.text(n)}), {self.text(p)}, size) * 1.0"
                )
            case Table(name=name):
                return self._assign(f"sampling.from_table(rng, size, {name!r}, values[{name!r}])")
            case Finite(args=(points, weights)):
                return self._assign(f"sampling.choose(rng, size, {self.text(points)}, {self.text(weights)})")
            case Label(args=(Where(args=(gap, 1, 0)),)):  # a sure outcome needs no random number
                return Where(gap, 1, -1)
            case Label():
                return self.draw(Finite([1, -1], law.chances))
            case Mixture():
                return self.draw(law.scale_mixture() or law.choice([self.draw(part) for part in law.laws]))
            case Density() if law.exponential_rate:
                return law.lower + self._variate("standard_exponential") / law.exponential_rate
        return self._inverted(law)

    def _inverted(self, law: Density) -> sp.Expr:
        x = sp.Dummy("x", real=True)
        for shift in sorted(law.free_symbols, key=sp.default_sort_key):
            # A symbol that only moves the law is added afterwards, so that its values need no tables of their own.
            centred = Density(law.density(x + shift), x, law.lower - shift, law.upper - shift)
            if shift not in centred.free_symbols:
                return shift + self.draw(centred)
        pdf = rescaled(stabilised(branched(inlined(law.density(x)))))
        curve = sp.Tuple(*scaled(pdf), *(feature.size for feature in features(pdf, x)))
        cuts = sp.Tuple(law.lower, law.upper, *kinks(pdf, x))
        # The curve is tabulated for one value of its symbols at a time, so they are its arguments.
        symbols = [x, *sorted(curve.free_symbols - {x}, key=sp.default_sort_key)]
        inner = _Writer()
        inner._locals = {symbol: f"x{k}" for k, symbol in enumerate(symbols)}
        function = f"lambda {', '.join(inner._locals.values())}: {inner.text(curve)}"
        arguments = self.text(sp.Tuple(*symbols[1:]))
        return self._assign(f"sampling.from_density(rng, size, {function}, {arguments}, {self.text(cuts)})")

    def _variate(self, generator: str, *arguments: sp.Expr) -> sp.Symbol:
        listed = "".join(f"{self.text(argument)}, " for argument in arguments)
        return self._assign(f"np.asarray(rng.{generator}({listed}size=size), float)")

    def _assign(self, code: str) -> sp.Symbol:
        name = f"drawn{len(self.lines)}"
        self.lines.append(f"{name} = {code}")
        self._locals[symbol := sp.Dummy(name, real=True)] = name
        return symbol

    def text(self, expression: sp.Basic) -> str:
        """NumPy code for a formula, or for a tuple of them."""
        match expression := branched(inlined(expression)):
            case sp.Symbol():
                return self._locals.get(expression, f"values[{expression.name!r}]")
            case sp.Atom():
                number = layout.TINY if expression is functions.TINY else complex(expression)
                return repr(number.real).replace("inf", "np.inf") if number.imag == 0 else "np.nan"
            case sp.Tuple():
                return f"[{', '.join(map(self.text, expression))}]"
            case sp.Add() | sp.Mul():
                return f"({(' + ' if expression.is_Add else ' * ').join(map(self.text, expression.args))})"
            case _ if expression.func in _FUNCTIONS:
                return _FUNCTIONS[expression.func].format(*map(self.text, expression.args))
            case Abbreviation():
                return self.text(expression.spelled_out())
        raise InputError(f"a law cannot be sampled if its arguments hold {type(expression).__name__}")
