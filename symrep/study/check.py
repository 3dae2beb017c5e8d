"""Equations typed from elsewhere, or printed by `derive`, held against the solution."""

from __future__ import annotations

import functools
import itertools
import os
import sys
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

import mpmath as mp
import sympy as sp

from symrep.errors import InputError, UnsolvedError
from symrep.parameters import Columns, Parameter, Record, one_number
from symrep.presentation.reading import Equation, equations
from symrep.study.declaration import Declaration
from symrep.study.outline import outline_of
from symrep.study.solve import Settings, predictions
from symrep.symbolic.exact import to_mpmath
from symrep.symbolic.functions import WrightOmega
from symrep.symbolic.joint import Joint
from symrep.symbolic.laws import Coordinate, Poisson, Table
from symrep.symbolic.named import inlined
from symrep.symbolic.nodes import Average, Solution, substitute
from symrep.symbolic.reduction import reduced
from symrep.symbolic.system import System, prepared
from symrep.tables import records
from symrep.theory import Theory

_DIGITS = 40  # printed equations often cancel badly
_AVERAGED_DIGITS = 15  # mpmath's quadrature is slow
_MOST_ADAPTIVE = 2  # nested integrals. More take minutes on adaptive rules
_MOST_NESTED = 4
_COMPILED_TOLERANCE = 1e-8
_LEAST_SCALE = 0.01  # to which that tolerance is relative, beside a side that is 0
# The values at which a function's closed form is tried.
_TRIALS = (-31, -7.3, -2.9, -1.1, -0.45, -0.06, 0.02, 0.3, 0.85, 1.4, 3.7, 8.9, 27)

Side = Callable[[Mapping[str, Any]], Any]


class Line(NamedTuple):
    number: int
    text: str
    names: list[str]
    sides: list[Side]
    digits: int
    variable: str | None
    is_compiled: bool

    def at(self, values: Mapping[str, Any]) -> list[Any]:
        """Both sides. For the closed form of a function, where they differ most."""
        trials = [{**values, self.variable: x} for x in _TRIALS] if self.variable else [values]
        with mp.workdps(self.digits):
            pairs = [[side(trial) for side in self.sides] for trial in trials]
        return max(
            pairs, key=lambda pair: abs(pair[0] - pair[1]) if mp.isfinite(pair[0] - pair[1]) else mp.inf
        )


def checks(
    model: Declaration, source: str | os.PathLike[str], points: Columns, settings: Settings, tolerance: Any
) -> list[Record]:
    """A record for each point and each line of a text or a file."""
    text = source if isinstance(source, str) else _read(Path(source))
    tolerance = one_number(Parameter("tolerance", at_least=0), tolerance)
    lines = _lines(model, text, [*points, *model.results, "free_energy"])
    solutions = records.rows(predictions(model, points, settings))
    return [
        {name: solved[name] for name in points} | _judged(attempts, stated, model, tolerance)
        for solved, stated in zip(solutions, map(model.as_stated, solutions), strict=True)
        for attempts in lines
    ]


def _judged(attempts: list[Line], solved: Record, model: Declaration, tolerance: float) -> Record:
    for line in attempts:
        if (record := _checked(line, solved, model, tolerance))["holds"]:
            break
    return record


def _read(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise InputError(f"cannot read {path}: it is not UTF-8 text") from None


def _lines(model: Declaration, text: str, known: list[str]) -> list[list[Line]]:
    symbols: dict[str, Any] = {name: Table(name) for name in model.tables}
    symbols |= {name: sp.Symbol(name, real=True) for name in known}
    formulas = {
        name: x.definition for role, x in model.formulas.items() for name in (role, x.definition.name)
    }
    found = equations(text, symbols, formulas)
    for equation in found:
        if _nesting(equation.sides, Average) > _MOST_NESTED:
            raise InputError(
                f"line {equation.number}: averages over continuous laws may be nested at most {_MOST_NESTED} deep"
            )
    return [_attempts(equation, model.tables) for equation in found]


def _attempts(equation: Equation, tables: Mapping[str, Any]) -> list[Line]:
    """Fixed rules are far quicker, but may miss a narrow peak. A line that fails on them is tried on adaptive ones."""
    may_adapt = _is_deep(equation.sides) and _fewest_integrals(equation.sides) <= _MOST_ADAPTIVE
    return [_line(equation, tables, is_trusted) for is_trusted in ([True, False] if may_adapt else [True])]


def _fewest_integrals(sides: sp.Tuple) -> int:
    """Nested Gaussians may merge into one."""
    stated = _nesting(sides, Average)
    return (
        stated
        if stated != _MOST_ADAPTIVE + 1
        else max(_nesting(reduced(prepared(x)), Average) for x in sides)
    )


def _line(equation: Equation, tables: Mapping[str, Any], is_trusted: bool) -> Line:
    number, text, sides, variable = equation
    return Line(
        number,
        text,
        sorted(x.name for x in sides.free_symbols - {variable}),
        [_compiled(x, tables, is_trusted) if _is_deep(x) else _in_mpmath(x, tables) for x in sides],
        _AVERAGED_DIGITS if _nesting(sides, Average) else _DIGITS,
        variable and variable.name,
        _is_deep(sides),
    )


def _is_deep(side: sp.Basic) -> bool:
    """In mpmath, an integral or a solution within another takes from seconds to hours. Lambert's W is a solution."""
    return _nesting(side) + inlined(side).has(sp.LambertW, WrightOmega) > 1


def _in_mpmath(side: sp.Expr, tables: Mapping[str, Any]) -> Side:
    symbols = sorted(side.free_symbols, key=str)
    evaluate = to_mpmath(side, symbols, tables, reduce=_nesting(side, Average) > 1)
    return lambda values: evaluate(*(values[x.name] for x in symbols))


def _compiled(side: sp.Expr, tables: Mapping[str, Any], is_trusted: bool) -> Side:
    """The side as the observable of a system with nothing to solve."""
    idle, symbols = sp.Symbol("idle unknown", real=True), sorted(side.free_symbols, key=str)

    @functools.cache
    def theory(positive: tuple[sp.Symbol, ...]) -> Theory:
        """Known signs spare the kernel its branches."""
        signed = substitute(side, {x: sp.Symbol(x.name, positive=True) for x in positive})
        system = System(idle**2 - idle, {idle: 0.5}, {"the side": signed}, is_trusted=is_trusted)
        return Theory(outline_of(system).key, lambda: system)

    def evaluate(values: Mapping[str, Any]) -> Any:
        point = {x.name: values[x.name] for x in symbols}
        positive = tuple(x for x in symbols if point[x.name] > 0)
        columns = theory(positive).solve(point, tables=tables, tolerance=_COMPILED_TOLERANCE)
        if columns["status"][0] != "ok":
            raise UnsolvedError(f"a side cannot be evaluated ({columns['status'][0]})")
        return mp.mpf(float(columns["the side"][0]))

    return evaluate


@functools.cache
def _nesting(expression: sp.Basic, kinds: Any = Average | Solution | Joint) -> int:
    """How many integrals, endless sums or solutions lie within each other."""
    is_sum = isinstance(expression, Average) and not (
        expression.law.is_continuous or isinstance(expression.law, Poisson | Coordinate)
    )
    inner = max((_nesting(argument, kinds) for argument in expression.args), default=0)
    return inner + (isinstance(expression, kinds) and not is_sum)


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
        or (line.is_compiled and gap <= _COMPILED_TOLERANCE * (size if left and right else _LEAST_SCALE))
        or any(gap <= spread for spread in itertools.accumulate(_shifts(line, solved, model, left - right)))
    )
    return record | {
        "left": float(left),
        "right": float(right),
        "difference": float(left - right),
        "mismatch": float(gap / size if left and right else gap),
        "holds": bool(holds),
    }


def _shifts(line: Line, solved: Record, model: Declaration, difference: Any) -> Iterator[Any]:
    """How far the difference moves with each result, within that result's own error."""
    error = 10 * max(solved["residual"] or 0, solved["error"] or 0, 1e-14)
    for name in line.names:
        if name not in model.parameters:
            shift = error * abs(solved[name]) + 3 * (solved.get(name + "_theory_se") or 0)
            left, right = line.at(solved | {name: solved[name] + shift})
            yield abs(left - right - difference) if mp.isfinite(left - right) else 0
