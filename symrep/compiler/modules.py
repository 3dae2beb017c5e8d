"""The pipeline, from SymPy to the source of a module that needs no SymPy.

    expression --reduced--> fewer averages and solves --Scope--> graph --Tangents--> its Jacobian --Emitter--> text

A module holds a function `kernel`, called as `numeric.layout` describes, and a `SPEC` of its names and sizes.
"""

import pprint
import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import sympy as sp

from symrep.compiler.adaptive import AdaptiveScope
from symrep.compiler.emission import Emitter
from symrep.compiler.graph import ZERO, Node, call, constant, greater, node, where
from symrep.compiler.lowering import Scope
from symrep.compiler.rounding import Rounding
from symrep.compiler.tangents import Tangents
from symrep.errors import InputError
from symrep.numeric.layout import CHECK, INVALID_LAWS, NOT_UNIQUE, START
from symrep.symbolic.laws import Binomial, Density
from symrep.symbolic.matrix_unknowns import is_definite, pivots
from symrep.symbolic.reduction import reduced
from symrep.symbolic.system import System, prepared

MAX_UNKNOWNS = 100
MAX_LINES = 5000


class Slopes(NamedTuple):
    """Further derivatives for a kernel to write. For each of the `parameters` come those of all the sides, and then
    that of the `result`, if one is named. Last come the result's derivatives in the unknowns."""

    parameters: tuple[str, ...] = ()
    result: str = ""


def system_source(system: System, is_adaptive: bool, slopes: Slopes | None = None) -> str:
    """A kernel for starting values, the equations of state with their partial derivatives, and the results."""
    conditions, size = system.conditions, len(system.unknowns)
    if size > MAX_UNKNOWNS:
        raise InputError(f"a model may have at most {MAX_UNKNOWNS} unknowns, and this one has {size}")
    values = _parameters(system.parameters)
    starts = dict(values)
    iterated = [x for x, start in system.unknowns.items() if start is not None]
    for index, x in enumerate(iterated):
        start = sp.sympify(system.unknowns[x], strict=True)
        if not start.free_symbols <= starts.keys():
            raise InputError(f"the starting value of {x} may use only parameters and earlier starting values")
        starts[x], values[x] = _lowered(start, Scope(dict(starts))), _load(f"work[{index}]", x)
    scope = (AdaptiveScope if is_adaptive else Scope)(values).value
    for condition in conditions[len(iterated) :]:
        values[condition.unknown] = node("stated", scope(reduced(condition.value)), detail=condition.unknown)

    unknowns = [values[condition.unknown] for condition in conditions]
    sides = [scope(reduced(condition.value)) for condition in conditions]
    tangents = [Tangents(x, frozenset(unknowns)) for x in unknowns]
    table = [*unknowns, *sides, *(tangent(side) for side in sides for tangent in tangents)]
    outcomes = system.results
    results = [scope(reduced(prepared(expression))) for expression in outcomes.values()]
    extras, extra_spec = _extras(
        system, scope, values, sides, dict(zip(outcomes, results, strict=True)), slopes
    )
    table[size] = _confined(sides[0], {values[x]: ends for x, ends in system.bounds.items()})
    for matrix in filter(is_definite, system.matrices.values()):
        for pivot in pivots(matrix)[1:]:
            table[size] = where(greater(scope(pivot), ZERO), table[size], call("nan"))
    positive = [value for symbol, value in values.items() if symbol.is_nonnegative]
    rounding = Rounding(positive)
    bounds = [*map(rounding, sides), *map(rounding.of_result, results)]
    if not system.is_trusted and [*outcomes.values()][-1:] == [system.free_energy]:
        bounds[-1] = Rounding(positive, exact=unknowns).of_result(results[-1])  # it is stationary in them
    results += bounds + extras
    checks = {
        NOT_UNIQUE: scope(reduced(system.other_solutions)),
        INVALID_LAWS: scope(reduced(system.invalid_laws)),
    }

    emitter = Emitter(
        [*(starts[x] for x in iterated), *checks.values(), *table, *results], len(system.parameters), rows=1
    )
    emitter.store(dict(enumerate(starts[x] for x in iterated)), only_if=f"count == {START}")
    emitter.store(checks, only_if=f"count == {CHECK}")
    # The solver clears the table once, and its zeros stay.
    emitter.store({i: entry for i, entry in enumerate(table) if i >= len(iterated) and entry is not ZERO})
    emitter.store(dict(enumerate(results, len(table))))
    spec = {
        "unknowns": {str(condition.unknown): _domain(condition.unknown) for condition in conditions},
        "explicit": [condition.is_explicit for condition in conditions[: len(iterated)]],
        "results": list(outcomes),
        "order": [*map(str, system.unknowns), *outcomes],
        "is_trusted": system.is_trusted,
        "easy": {name: float(value) for name, value in system.easy.items()},
        **extra_spec,
        **system.facts,
    }
    return _module(emitter, system.parameters, spec)


def _extras(
    system: System,
    lowered: Callable[[sp.Expr], Node],
    values: Mapping[sp.Symbol, Node],
    sides: list[Node],
    results: Mapping[str, Node],
    slopes: Slopes | None,
) -> tuple[list[Node], dict[str, Any]]:
    """What only some kernels write after their roundings, and the entries of the SPEC that say so."""
    order = [condition.unknown for condition in system.conditions]
    first = len(order) * (len(order) + 3) + 2 * len(results)
    extras: list[Node] = []
    spec: dict[str, Any] = {}
    if system.bounds:  # an infinite float has no literal
        spec["bounds"] = {str(x): tuple(map(str, ends)) for x, ends in system.bounds.items()}
    has_factors = all(condition.factor is not None for condition in system.conditions)
    if has_factors and None not in system.unknowns.values() and not system.is_trusted:
        spec |= {"factors_at": first, "origins": [order.index(c.origin) for c in system.conditions]}
        extras += [lowered(reduced(condition.factor)) for condition in system.conditions]
    varied = [
        x for name in (slopes.parameters if slopes else ()) for x in system.parameters if x.name == name
    ]
    if slopes and not _moves_a_range(system, varied):
        spec["slopes_at"] = first + len(extras)
        unknowns, named = [values[x] for x in order], {str(x): values[x] for x in order} | dict(results)
        result = [named[slopes.result]] if slopes.result else []
        for tangent in (Tangents(values[x], frozenset(unknowns)) for x in varied):
            extras += map(tangent, [*sides, *result])
        extras += [Tangents(x, frozenset(unknowns))(value) for value in result for x in unknowns]
    return extras, spec


def _moves_a_range(system: System, parameters: list[sp.Symbol]) -> bool:
    """The graph's derivatives follow a moving kink, but not the moving end of a law."""
    laws = sp.Tuple(*system.results.values()).atoms(Density, Binomial)
    return any(sp.Tuple(law.lower, law.upper).has(*parameters) for law in laws)


def _confined(side: Node, bounds: Mapping[Node, tuple[float, float]]) -> Node:
    """A side that is undefined where an unknown is out of bounds, which keeps every search within them."""
    for x, (low, high) in bounds.items():
        is_outside = node("or", greater(constant(low), x), greater(x, constant(high)))
        side = where(is_outside, call("nan"), side)
    return side


def rows_source(
    inputs: Sequence[sp.Symbol],
    outputs: Mapping[str, sp.Expr] | Sequence[sp.Expr],
    facts: Mapping[str, Any] | None = None,
    is_adaptive: bool = False,
) -> str:
    """A kernel that evaluates `outputs` for each row of `inputs`. Their other symbols are parameters.

    Outputs go by name, unless they form a vector. `facts` are added to the SPEC.
    """
    spec = {"inputs": len(inputs), "outputs": len(outputs), **(facts or {})}
    if isinstance(outputs, Mapping):
        spec["output_names"], outputs = list(outputs), list(outputs.values())
    parameters = sorted(sp.Tuple(*outputs).free_symbols - set(inputs), key=str)
    rule = node("rule", detail=("rows", 0, "", 0))
    values = _parameters(parameters) | {x: node("entry", rule, detail=row) for row, x in enumerate(inputs)}
    scope = (AdaptiveScope if is_adaptive else Scope)(values)
    nodes = [_output(output, scope) for output in outputs]
    emitter = Emitter(nodes, len(parameters), rows=len(inputs) + len(outputs))
    emitter.store_rows(rule, len(inputs), nodes)
    return _module(emitter, parameters, spec)


def _output(expression: sp.Expr, scope: Scope) -> Node:
    """An unevaluated first `Derivative` is taken on the graph, after the averages have been reduced."""
    if isinstance(expression, sp.Derivative):
        [variable] = expression.variables
        return Tangents(scope(variable), frozenset())(_lowered(expression.expr, scope))
    return _lowered(expression, scope)


def _lowered(expression: Any, scope: Scope) -> Node:
    return scope.value(reduced(prepared(expression)))


def _parameters(symbols: Sequence[sp.Symbol]) -> dict[sp.Symbol, Node]:
    return {symbol: _load(f"settings[{index}]", symbol) for index, symbol in enumerate(symbols)}


def _load(source: str, symbol: sp.Symbol) -> Node:
    """Only the letters of a user's name reach the code."""
    return node("load", detail=(source, (re.sub("[^A-Za-z]", "", symbol.name) or "x") + "_"))


def _domain(symbol: sp.Symbol) -> str:
    signs = ("positive", "negative", "nonnegative")
    return next((sign for sign in signs if getattr(symbol, f"is_{sign}")), "real")


def _module(emitter: Emitter, parameters: Sequence[sp.Symbol], spec: Mapping[str, Any]) -> str:
    if len(emitter.lines) > MAX_LINES:
        raise InputError(f"the derived equations take more than {MAX_LINES} lines: simplify the formula")
    spec = {
        "parameters": {str(symbol): _domain(symbol) for symbol in parameters},
        "axes": emitter.axes,
        "tables": emitter.tables,
        "rows": emitter.rows,
        "is_adaptive": emitter.is_adaptive,
        **spec,
    }
    imports = sorted(emitter.imports - {"abs"})
    return "\n".join(
        [
            '"""Derived by symrep. Do not edit."""\n',
            *([f"from symrep.numeric.runtime import {', '.join(imports)}\n"] if imports else []),
            f"SPEC = {pprint.pformat(spec, width=103, sort_dicts=False, compact=True)}\n\n",
            "def kernel(settings, work, count):",
            *(f"    {line}" for line in emitter.lines),
            "",
        ]
    )
