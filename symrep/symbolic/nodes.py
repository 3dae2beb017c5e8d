"""Average, Minimum and Root: the nodes that free energies are written in, and their derivatives."""

import functools
import itertools
from collections.abc import Mapping
from typing import Any

import sympy as sp

from symrep.errors import InputError
from symrep.symbolic.functions import Lambdifiable, branched, rebuilt
from symrep.symbolic.laws import Density, Gaussian, Law
from symrep.symbolic.named import differentiate


class Binder(Lambdifiable, sp.Expr):
    """A node whose second argument is a variable bound in its first."""

    is_commutative = True
    is_extended_real = True
    is_number = False

    body = property(lambda self: self.args[0])
    variable = property(lambda self: self.args[1])

    def __new__(cls, body: Any, variable: sp.Symbol, *rest: Any) -> sp.Expr:
        if not isinstance(variable, sp.Symbol):
            raise InputError(f"the second argument of {cls.__name__} must be a symbol, not {variable!r}")
        node = super().__new__(cls, sp.sympify(body, strict=True), variable, *sp.sympify(rest, strict=False))
        # The law or the limits may hold an outer variable of the same name, which no rewrite should have to tell apart.
        is_shadowing = any(variable in part.free_symbols for part in node.args[2:])
        return renamed(node, set()) if is_shadowing and variable in node.body.free_symbols else node

    @property
    def free_symbols(self) -> set[sp.Basic]:
        return set(_free_in(self))

    def has(self, *patterns: Any) -> bool:
        """SymPy asks this before it moves a Piecewise out of a condition, which would free the bound variable."""
        return patterns != (sp.Piecewise,) and super().has(*patterns)

    def _eval_subs(self, old: sp.Basic, new: sp.Basic) -> sp.Expr | None:
        if self.variable in old.free_symbols:
            return self.func(self.body, self.variable, *(part._subs(old, new) for part in self.args[2:]))
        if self.variable in new.free_symbols and self.has(old):
            return renamed(self, new.free_symbols)._subs(old, new)
        return None

    def _sympystr(self, printer: Any) -> str:
        return f"{type(self).__name__}({printer.stringify(self._shown_arguments(), ', ')})"

    def _shown_arguments(self) -> tuple[sp.Basic, ...]:
        return self.args[:2] if self.args[2:] in ((Gaussian(),), (-sp.oo, sp.oo)) else self.args


@functools.cache
def _free_in(node: Binder) -> frozenset[sp.Basic]:
    return frozenset(node.body.free_symbols - {node.variable}).union(*(a.free_symbols for a in node.args[2:]))


class Average(Binder):
    """The mean of `body` over `variable`, which is standard normal unless a `law` is given."""

    law = property(lambda self: self.args[2])

    def __new__(cls, body: Any, variable: sp.Symbol, law: Law | None = None) -> sp.Expr:
        if not isinstance(law, Law | None):
            raise InputError(
                f"the law of an Average is a Finite, Density, Binomial, Poisson or Table, not {law!r}"
            )
        node = super().__new__(cls, body, variable, law or Gaussian())
        return node if node.variable in node.body.free_symbols else node.body

    def written_out(self) -> sp.Expr:
        """The sum over a `Finite` law."""
        pairs = zip(self.law.points, self.law.probabilities, strict=True)
        return sp.Add(*(chance * substitute(self.body, {self.variable: point}) for point, chance in pairs))

    def _eval_derivative(self, symbol: sp.Symbol) -> sp.Expr:
        from symrep.symbolic.averages import derivative

        return derivative(self, symbol)

    def doit(self, **hints: Any) -> sp.Expr:
        from symrep.symbolic.closed import closed_form

        return closed_form(self)

    def _latex(self, printer: Any) -> str:
        variables, body = [self.variable], self.body
        while isinstance(body, Average):
            variables.append(body.variable)
            body = body.body
        return rf"\left\langle {printer._print(body)} \right\rangle_{{{', '.join(map(printer._print, variables))}}}"


class Mass(Lambdifiable, sp.Expr):
    """The integral of a `Density`'s unnormalised density."""

    is_commutative = True
    is_positive = True
    is_number = False

    def _eval_derivative(self, symbol: sp.Symbol) -> sp.Expr:
        from symrep.symbolic.averages import mass_derivative

        return mass_derivative(self.args[0], symbol)


class Solution(Binder):
    """A node that solves for its variable within an interval."""

    lower = property(lambda self: self.args[2])
    upper = property(lambda self: self.args[3])
    _operator = ""

    def __new__(cls, body: Any, variable: sp.Symbol, lower: Any = None, upper: Any = sp.oo) -> sp.Expr:
        if isinstance(body, sp.Equality):
            body = body.lhs - body.rhs
        if lower is None:
            lower = 0 if getattr(variable, "is_nonnegative", False) else -sp.oo
        node = super().__new__(cls, body, variable, lower, upper)
        if node.variable not in node.body.free_symbols:
            raise InputError(f"the body of {cls.__name__}({node.body}, {variable}) does not hold {variable}")
        return node

    @property
    def guess(self) -> sp.Expr:
        """Where to start iterating: for a proximal map, its centre."""
        stiffness, offset, _ = _spring(self)
        return (
            -substitute(offset / offset.diff(self.variable), {self.variable: sp.S.Zero})
            if stiffness != 0
            else sp.S.Zero
        )

    def _latex(self, printer: Any) -> str:
        lower = "" if self.lower == -sp.oo else rf"{printer._print(self.lower)} \le "
        upper = "" if self.upper == sp.oo else rf" \le {printer._print(self.upper)}"
        interval = lower + printer._print(self.variable) + upper
        return rf"{self._operator}_{{{interval}}}\left\{{{printer._print(self.body)}\right\}}"


class Root(Solution):
    """The zero of `equation`, an expression or an `Eq`, which is monotone between `lower` and `upper`."""

    _operator = r"\operatorname*{root}"

    @property
    def condition(self) -> sp.Expr:
        return branched(self.body)

    def _eval_derivative(self, symbol: sp.Symbol) -> sp.Expr:
        return _implicit_derivative(self, symbol)


class Argmin(Solution):
    """Where a `Minimum` is attained."""

    _operator = r"\operatorname*{arg\,min}"

    @property
    def condition(self) -> sp.Expr:
        """A positive multiple of the body's slope. For a proximal map it stays finite as the step vanishes."""
        stiffness, offset, rest = _spring(self)
        slope = differentiate(rest, self.variable)
        return slope if stiffness == 0 else offset * offset.diff(self.variable) + slope / (2 * stiffness)

    def _eval_derivative(self, symbol: sp.Symbol) -> sp.Expr:
        result = _implicit_derivative(self, symbol)
        for velocity, corners in _corners_by_velocity(self, symbol).items():
            result = Pinned(self, corners, velocity, result)
        return result


class Minimum(Solution):
    """The least value of `body`, which has one local minimum between `lower` and `upper`. It may have kinks."""

    _operator = r"\min"

    @property
    def minimiser(self) -> Argmin:
        return Argmin(*self.args)

    def _eval_derivative(self, symbol: sp.Symbol) -> sp.Expr:
        """The envelope theorem."""
        stiffness, offset, rest = _spring(self)
        result = differentiate(rest, symbol)
        if stiffness != 0:
            stretch = self._stretch()
            result += stiffness.diff(symbol) * stretch**2 + 2 * stiffness * stretch * offset.diff(symbol)
        body = branched(self.body)
        return self._at_minimiser(
            result,
            {
                corners: differentiate(body, symbol) + velocity * differentiate(body, self.variable)
                for velocity, corners in _corners_by_velocity(self, symbol).items()
            },
        )

    def attained(self) -> sp.Expr:
        """The same value, written in the minimiser."""
        stiffness, _, rest = _spring(self)
        if stiffness == 0:
            return substitute(rest, {self.variable: self.minimiser})
        pinned = dict.fromkeys(_corners_by_velocity(self, sp.Dummy()).values(), branched(self.body))
        return self._at_minimiser(rest + stiffness * self._stretch() ** 2, pinned)

    def _stretch(self) -> sp.Expr:
        """The spring's offset at a smooth minimum. Subtracting its ends would lose it when the spring is stiff."""
        stiffness, offset, rest = _spring(self)
        return -differentiate(rest, self.variable) / (2 * stiffness * offset.diff(self.variable))

    def _at_minimiser(self, smooth: sp.Expr, pinned: Mapping[sp.Tuple, sp.Expr]) -> sp.Expr:
        there = {self.variable: self.minimiser}
        result = substitute(smooth, there)
        for corners, value in pinned.items():
            result = PinnedContinuously(self.minimiser, corners, substitute(value, there), result)
        return result


class Pinned(Lambdifiable, sp.Expr):
    """`Pinned(minimiser, corners, a, b)` is a while the minimiser rests on one of the corners, else b."""

    is_commutative = True
    is_extended_real = True
    is_number = False

    def __new__(cls, minimiser: sp.Expr, corners: sp.Tuple, resting: Any, free: Any) -> sp.Expr:
        resting, free = _resolve(resting, minimiser, corners, 2), _resolve(free, minimiser, corners, 3)
        if resting == free:
            return resting
        # Shared factors go outside, where an average can take them out of its loop.
        shared = sp.Mul(
            *(f for f in sp.Mul.make_args(free) if f in sp.Mul.make_args(resting) and not f.has(Binder))
        )
        return shared * super().__new__(cls, minimiser, corners, resting / shared, free / shared)

    def _eval_derivative(self, symbol: sp.Symbol) -> sp.Expr:
        minimiser, corners, resting, free = self.args
        return Pinned(minimiser, corners, resting.diff(symbol), free.diff(symbol))

    def _sympystr(self, printer: Any) -> str:
        return f"Pinned({printer.stringify(self.args, ', ')})"

    def _latex(self, printer: Any) -> str:
        minimiser, corners, resting, free = self.args
        condition = (
            rf"{printer._print(minimiser)} \in \left\{{{', '.join(map(printer._print, corners))}\right\}}"
        )
        cases = rf"{printer._print(resting)} & \text{{if }} {condition} \\ {printer._print(free)} & \text{{otherwise}}"
        return rf"\begin{{cases}} {cases} \end{{cases}}"


class PinnedContinuously(Pinned):
    """A `Pinned` whose branches are known to meet."""


@functools.cache
def _resolve(expression: Any, minimiser: sp.Expr, corners: sp.Tuple, branch: int) -> sp.Basic:
    """Inside a branch, the same question has the same answer."""
    expression = sp.sympify(expression)
    if isinstance(expression, Pinned) and expression.args[:2] == (minimiser, corners):
        return expression.args[branch]
    if isinstance(expression, Binder):
        return expression
    return rebuilt(
        expression, [_resolve(argument, minimiser, corners, branch) for argument in expression.args]
    )


def substitute(expression: sp.Basic, values: Mapping[sp.Symbol, sp.Expr]) -> sp.Basic:
    """`expression` with free symbols replaced, all at once. Bound variables of the same name are left."""

    @functools.cache
    def visit(node: sp.Basic) -> sp.Basic:
        if node.is_Symbol:
            return values.get(node, node)
        if isinstance(node, Binder | Density):
            incoming = sp.Tuple(
                *(values[x] for x in node.args[0].free_symbols & values.keys() - {node.args[1]})
            )
            if node.args[1] in incoming.free_symbols:
                node = renamed(node, incoming.free_symbols)
        if isinstance(node, Binder | Density) and node.args[1] in values:
            others = {symbol: value for symbol, value in values.items() if symbol != node.args[1]}
            return rebuilt(node, [substitute(node.args[0], others), node.args[1], *map(visit, node.args[2:])])
        return rebuilt(node, [visit(argument) for argument in node.args])

    return visit(expression)


def unshadowed(expression: sp.Basic) -> sp.Basic:
    """`expression` with no bound variable named like one outside it, so that no rewrite can capture that."""

    @functools.cache
    def visit(node: sp.Basic, outer: frozenset[sp.Symbol]) -> sp.Basic:
        if not isinstance(node, Binder):
            return rebuilt(node, [visit(argument, outer) for argument in node.args])
        node = renamed(node, set(outer)) if node.variable in outer else node
        rest = (visit(argument, outer) for argument in node.args[2:])
        return rebuilt(node, [visit(node.body, outer | {node.variable}), node.variable, *rest])

    return visit(expression, frozenset(expression.free_symbols))


def renamed(node: Binder | Density, avoided: set[sp.Symbol]) -> sp.Basic:
    """The same node with another bound variable, which then captures none of the `avoided` symbols."""
    old, taken = node.args[1], {symbol.name for symbol in avoided | node.atoms(sp.Symbol)}
    name = next(name for count in itertools.count(1) if (name := f"{old.name}{count}") not in taken)
    new = sp.Symbol(name, **old.assumptions0)
    return node.func(substitute(node.args[0], {old: new}), new, *node.args[2:])


def _implicit_derivative(node: Root | Argmin, symbol: sp.Symbol) -> sp.Expr:
    condition = node.condition
    rate = -differentiate(condition, symbol) / differentiate(condition, node.variable)
    return substitute(rate, {node.variable: node})


@functools.cache
def _spring(node: Solution) -> tuple[sp.Expr, sp.Expr, sp.Expr]:
    """(c, r, rest) with body = c r**2 + rest, for a term such as (u - h)**2/(2 V). Else c is 0."""
    body = branched(node.body)
    for term in sp.Add.make_args(body):
        stiffness, square = term.as_independent(node.variable, as_Add=False)
        offset, power = square.as_base_exp()
        is_linear = power == 2 and not offset.diff(node.variable).has(node.variable, sp.Function)
        has_step = sp.denom(stiffness).free_symbols and not stiffness.could_extract_minus_sign()
        if is_linear and has_step and (body - term).has(node.variable):
            return stiffness, offset, body - term
    return sp.S.Zero, sp.S.Zero, body


def _corners_by_velocity(node: Argmin | Minimum, symbol: sp.Symbol) -> dict[sp.Expr, sp.Tuple]:
    """The places where the minimiser can rest, grouped by how fast they move with `symbol`."""
    from symrep.symbolic.kinks import stops

    groups: dict[sp.Expr, sp.Tuple] = {}
    for stop in stops(Argmin(*node.args)):
        if stop.grip != 0:
            velocity = stop.position.diff(symbol)
            groups[velocity] = groups.get(velocity, sp.Tuple()) + sp.Tuple(stop.position)
    return groups
