"""Equations typed from elsewhere, held against the solution."""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

import mpmath as mp
import sympy as sp

from symrep.errors import InputError, UnsolvedError
from symrep.parameters import Columns, Parameter, Record, one_number, unknown
from symrep.study.declaration import Declaration
from symrep.study.solve import Settings, predictions
from symrep.symbolic.derived_laws import Label, Laplace, Normal, Student, Uniform
from symrep.symbolic.exact import to_mpmath
from symrep.symbolic.laws import Binomial, Density, Poisson, Table
from symrep.symbolic.named import Definition
from symrep.symbolic.nodes import Argmin, Average, Minimum, Root, substitute
from symrep.symbolic.parse import parse
from symrep.tables import records

_DIGITS = 40  # printed equations often cancel badly
_AVERAGED_DIGITS = 15  # mpmath's quadrature is slow
_MOST_NESTED = 2
_EQUALS = re.compile(r"(?<![<>=!])=(?!=)")
_PRIMES = re.compile(r"(?<=\w)('+)(?=\s*\()")
# What a line may call besides the usual functions, each with its least and greatest number of arguments.
_NODES: dict[str, tuple[Callable[..., Any], int, int]] = {
    "Average": (Average, 2, 3),
    "Minimum": (Minimum, 2, 4),
    "Argmin": (Argmin, 2, 4),
    "Root": (Root, 2, 4),
    "Binomial": (Binomial, 2, 2),
    "Poisson": (Poisson, 1, 1),
    "Density": (Density, 2, 4),
    "Normal": (Normal, 0, 2),
    "Laplace": (Laplace, 0, 2),
    "Student": (Student, 1, 3),
    "Uniform": (Uniform, 0, 2),
    "Label": (Label, 1, 1),
}


class Line(NamedTuple):
    number: int
    text: str
    names: list[str]
    sides: list[Callable[..., Any]]
    digits: int

    def at(self, values: Mapping[str, Any]) -> list[Any]:
        with mp.workdps(self.digits):
            return [side(*(values[name] for name in self.names)) for side in self.sides]


def checks(
    model: Declaration, equations: str | os.PathLike[str], points: Columns, settings: Settings, tolerance: Any
) -> list[Record]:
    """A record for each point and each line of a text or a file."""
    text = equations if isinstance(equations, str) else _read(Path(equations))
    tolerance = one_number(Parameter("tolerance", at_least=0), tolerance)
    lines = _lines(model, text, [*points, *model.results, "free_energy"])
    return [
        {name: solved[name] for name in points} | _checked(line, solved, model, tolerance)
        for solved in records.rows(predictions(model, points, settings))
        for line in lines
    ]


def _read(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise InputError(f"cannot read {path}: it is not UTF-8 text") from None


def _lines(model: Declaration, text: str, known: list[str]) -> list[Line]:
    symbols: dict[str, Any] = {name: Table(name) for name in model.tables}
    symbols |= {name: sp.Symbol(name, real=True) for name in known}
    functions = dict(_NODES)
    for role, formula in model.formulas.items():
        count = len(formula.definition.variables)
        for name in (role, formula.definition.name):
            for order in range(3):
                derivative = _derivative(formula.definition, order, symbols)
                functions[name + "_prime" * order] = (derivative, count, count)
    lines = []
    for number, whole in enumerate(text.splitlines(), start=1):
        if line := whole.partition("#")[0].strip():
            try:
                lines.append(_line(number, line, symbols, functions, model.tables))
            except InputError as cause:
                raise InputError(f"line {number}: {cause}") from None
    if not lines:
        raise InputError("there is no equation to check: write one `left = right` a line")
    return lines


def _derivative(definition: Definition, order: int, symbols: Mapping[str, Any]) -> Callable[..., sp.Expr]:
    def applied(*arguments: sp.Expr) -> sp.Expr:
        value = definition(*definition.variables)
        for _ in range(order):
            value = value.diff(definition.variables[0])
        parameters = {symbol: symbols[symbol.name] for symbol in definition.parameters}
        return substitute(value, parameters | dict(zip(definition.variables, arguments, strict=True)))

    return applied


def _line(number: int, text: str, symbols: dict[str, Any], functions: Any, tables: Mapping[str, Any]) -> Line:
    parts = _EQUALS.split(_PRIMES.sub(lambda primes: "_prime" * len(primes[0]), text))
    if len(parts) != 2 or not all(map(str.strip, parts)):
        raise InputError(f"expected `left = right`, not {text!r}")
    try:
        sides = sp.Tuple(*(parse(part.strip(), symbols, functions) for part in parts))
    except (TypeError, AttributeError):  # SymPy's own complaints about arithmetic with a law
        sides = None
    if sides is None or not all(isinstance(side, sp.Expr) for side in sides):
        raise InputError("a law can only be the third argument of an Average")
    used = sorted(sides.free_symbols, key=str)
    for symbol in used:
        if symbol.name not in symbols:
            raise InputError(unknown("name", symbol.name, symbols))
    if (depth := _nesting(sides)) > _MOST_NESTED:
        raise InputError(f"averages over continuous laws may be nested at most {_MOST_NESTED} deep")
    evaluators = [to_mpmath(side, used, tables, reduce=depth > 1) for side in sides]
    return Line(number, text, [x.name for x in used], evaluators, _AVERAGED_DIGITS if depth else _DIGITS)


def _nesting(expression: sp.Basic) -> int:
    is_integral = isinstance(expression, Average) and expression.law.is_continuous
    return int(is_integral) + max(map(_nesting, expression.args), default=0)


def _checked(line: Line, solved: Record, model: Declaration, tolerance: float) -> Record:
    record: Record = {"line": line.number, "equation": line.text, "left": None, "right": None}
    record |= {"difference": None, "mismatch": None, "holds": False, "status": solved["status"]}
    if solved["status"] != "ok":
        return record
    if undefined := [name for name in line.names if not isinstance(solved.get(name), int | float)]:
        return record | {"status": f"{undefined[0]} has no value at this point"}
    try:
        left, right = line.at(solved)
    except (UnsolvedError, OverflowError) as cause:
        return record | {"status": str(cause)}
    if not (mp.isfinite(left) and mp.isfinite(right)):
        return record | {"status": "a side is infinite, undefined or not real at this point"}
    gap, size = abs(left - right), max(abs(left), abs(right))
    holds = (
        gap <= tolerance * size
        or gap < sys.float_info.min
        or gap <= _uncertainty(line, solved, model, left - right)
    )
    return record | {
        "left": float(left),
        "right": float(right),
        "difference": float(left - right),
        "mismatch": float(gap / size if left and right else gap),
        "holds": bool(holds),
    }


def _uncertainty(line: Line, solved: Record, model: Declaration, difference: Any) -> Any:
    """How far the difference can move while each result stays within its own error."""
    error = 10 * max(solved["residual"] or 0, solved["error"] or 0, 1e-14)
    spread = mp.mpf(0)
    for name in line.names:
        if name not in model.parameters:
            shift = error * abs(solved[name]) + 3 * (solved.get(name + "_theory_se") or 0)
            left, right = line.at(solved | {name: solved[name] + shift})
            spread += abs(left - right - difference) if mp.isfinite(left - right) else 0
    return spread
