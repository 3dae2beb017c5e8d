"""Average, Minimum, Root and LogIntegral: the nodes that free energies are written in, and substitution in them."""

import functools
import itertools
from collections.abc import Mapping
from typing import Any, NamedTuple

import sympy as sp

from symrep.errors import InputError
from symrep.symbolic import rules
from symrep.symbolic.functions import Evaluable, branched, rebuilt
from symrep.symbolic.laws import Binding, Gaussian, Law
from symrep.symbolic.named import differentiate


class Binder(Evaluable, sp.Expr):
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
        """Hides any Piecewise within. SymPy would move it out of a condition, and so free the bound variable."""
        return patterns != (sp.Piecewise,) and super().has(*patterns)

    def _eval_subs(self, old: sp.Basic, new: sp.Basic) -> sp.Expr | None:
        if self.variable in old.free_symbols:
            return self.func(self.body, self.variable, *(part._subs(old, new) for part in self.args[2:]))
        if self.variable in new.free_symbols and self.has(old):
            return renamed(self, new.free_symbols)._subs(old, new)
        return None

    def _eval_derivative(self, symbol: sp.Symbol) -> sp.Expr:
        return rules.derivative(self, symbol)

    def _sympystr(self, printer: Any) -> str:
        return f"{type(self).__name__}({printer.stringify(self._shown_arguments(), ', ')})"

    def _shown_arguments(self) -> tuple[sp.Basic, ...]:
        return self.args[:2] if self.args[2:] in ((Gaussian(),), (-sp.oo, sp.oo)) else self.args


_SEVERAL = (tuple, list, sp.Tuple, sp.MatrixBase)


def variables_of(kind: type[Binder], given: Any) -> tuple[sp.Symbol, ...]:
    variables = tuple(given)
    if not (all(isinstance(x, sp.Symbol) for x in variables) and 0 < len({*variables}) == len(variables)):
        raise InputError(f"the variables of {kind.__name__} must be different symbols, not {variables}")
    return variables


@functools.cache
def _free_in(node: Binder) -> frozenset[sp.Basic]:
    return frozenset(node.body.free_symbols - {node.variable}).union(*(a.free_symbols for a in node.args[2:]))


class Average(Binder):
    """The mean of `body` over `variable`, which is standard normal unless a `law` is given.

    Several variables, in a tuple or a column, are independent, or have the law `MultivariateNormal`.
    """

    law = property(lambda self: self.args[2])

    def __new__(cls, body: Any, variable: Any, law: Any = None) -> sp.Expr:
        if isinstance(variable, _SEVERAL):
            return rules.over_several(sp.Expr.__new__(cls), body, variable, law)
        if not isinstance(law, Law | None):
            raise InputError(f"the law of an Average is a Normal, Finite, Density or the like, not {law!r}")
        if law and not law.is_elementary and isinstance(variable, sp.Symbol):
            return law.average(sp.sympify(body, strict=True), variable)
        node = super().__new__(cls, body, variable, law or Gaussian())
        return node if node.variable in node.body.free_symbols else node.body

    def written_out(self) -> sp.Expr:
        """The sum over a `Finite` law."""
        return self.law.mean_of(lambda point: substitute(self.body, {self.variable: point}))

    def doit(self, **hints: Any) -> sp.Expr:
        return rules.closed_form(self)

    def _latex(self, printer: Any) -> str:
        variables, body = [self.variable], self.body
        while isinstance(body, Average):
            variables.append(body.variable)
            body = body.body
        return rf"\left\langle {printer._print(body)} \right\rangle_{{{', '.join(map(printer._print, variables))}}}"


rules.average.register(Law, lambda law, body, variable: Average(body, variable, law))


class Tilting(Binder):
    """A node about the law of its variable once that is weighted by exp(body), as a posterior is."""

    law = property(lambda self: self.args[2])

    def __new__(cls, body: Any, variable: sp.Symbol, law: Law | None = None) -> sp.Expr:
        if not isinstance(law, Law | None):
            raise InputError(
                f"the law of a LogIntegral is a Normal, Finite, Density or the like, not {law!r}"
            )
        return super().__new__(cls, body, variable, law or Gaussian())

    def weighted(self, quantity: sp.Expr) -> sp.Expr:
        """The mean of any formula in the variable, under the weighted law."""
        weight = sp.exp(self.body)
        return Average(weight * quantity, *self.args[1:]) / Average(weight, *self.args[1:])

    def as_averages(self) -> sp.Expr:
        """Its definition, with none of the closed forms of `log_integrals.py`."""
        raise NotImplementedError

    def _latex(self, printer: Any) -> str:
        return rf"\left({printer._print(self.as_averages())}\right)"


class LogIntegral(Tilting):
    """The logarithm of the mean of exp(body) over `variable`, which is standard normal unless a `law` is given.

    It is to a temperature what `Minimum` is to none, and its `mean` is the twin of a minimiser.
    """

    mean = property(lambda self: TiltedMean(*self.args))
    variance = property(lambda self: TiltedVariance(*self.args))

    def as_averages(self) -> sp.Expr:
        return sp.log(Average(sp.exp(self.body), *self.args[1:]))


class TiltedMean(Tilting):
    def as_averages(self) -> sp.Expr:
        return self.weighted(self.variable)


class TiltedVariance(Tilting):
    def as_averages(self) -> sp.Expr:
        return self.weighted((self.variable - self.weighted(self.variable)) ** 2)


@functools.cache
def tiltings_as_averages(expression: sp.Basic) -> sp.Basic:
    expression = rebuilt(expression, [tiltings_as_averages(argument) for argument in expression.args])
    return expression.as_averages() if isinstance(expression, Tilting) else expression


class Solution(Binder):
    """A node that solves for its variable within an interval. For several variables at once, see `joint.py`."""

    lower = property(lambda self: self.args[2])
    upper = property(lambda self: self.args[3])
    _operator = ""

    def __new__(cls, body: Any, variable: Any, lower: Any = None, upper: Any = sp.oo) -> sp.Expr:
        if isinstance(variable, _SEVERAL):
            return rules.over_several(sp.Expr.__new__(cls), body, variable, lower, upper)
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
        weight, offset, _ = proximal_form(self)
        return (
            -substitute(offset / offset.diff(self.variable), {self.variable: sp.S.Zero})
            if weight != 0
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
        """What vanishes at the solution."""
        return branched(self.body)


class Argmin(Solution):
    """Where a `Minimum` is attained."""

    _operator = r"\operatorname*{arg\,min}"

    @property
    def condition(self) -> sp.Expr:
        """A positive multiple of the body's slope. For a proximal map it stays finite as the step vanishes."""
        weight, offset, rest = proximal_form(self)
        slope = differentiate(rest, self.variable)
        return slope if weight == 0 else offset * offset.diff(self.variable) + slope / (2 * weight)


class Minimum(Solution):
    """The least value of `body`, which has one local minimum between `lower` and `upper`. It may have kinks."""

    _operator = r"\min"

    @property
    def minimiser(self) -> Argmin:
        return Argmin(*self.args)

    def attained(self) -> sp.Expr:
        """The same value, written in the minimiser."""
        return rules.attained(self)


class Pinned(Evaluable, sp.Expr):
    """`Pinned(minimiser, corners, a, b)` is a while the minimiser rests on one of the corners, else b."""

    is_commutative = True
    is_extended_real = True
    is_number = False

    minimiser = property(lambda self: self.args[0])
    corners = property(lambda self: self.args[1])
    resting = property(lambda self: self.args[2])
    free = property(lambda self: self.args[3])

    def __new__(cls, minimiser: sp.Expr, corners: sp.Tuple, resting: Any, free: Any) -> sp.Expr:
        resting, free = (
            _on_branch(resting, minimiser, corners, is_resting=True),
            _on_branch(free, minimiser, corners, is_resting=False),
        )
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
def _on_branch(expression: Any, minimiser: sp.Expr, corners: sp.Tuple, *, is_resting: bool) -> sp.Basic:
    """Within a branch of a `Pinned`, an inner one with the same minimiser and corners takes that branch too."""
    expression = sp.sympify(expression)
    if isinstance(expression, Pinned) and (expression.minimiser, expression.corners) == (minimiser, corners):
        return expression.resting if is_resting else expression.free
    if isinstance(expression, Binder):
        return expression
    return rebuilt(
        expression, [_on_branch(part, minimiser, corners, is_resting=is_resting) for part in expression.args]
    )


def substitute(expression: sp.Basic, values: Mapping[sp.Symbol, sp.Expr]) -> sp.Basic:
    """`expression` with free symbols replaced, all at once. Bound variables of the same name are left."""

    @functools.cache
    def visit(node: sp.Basic) -> sp.Basic:
        if node.is_Symbol:
            return values.get(node, node)
        if isinstance(node, Binder | Binding):
            incoming = sp.Tuple(
                *(values[x] for x in node.args[0].free_symbols & values.keys() - {node.args[1]})
            )
            if node.args[1] in incoming.free_symbols:
                node = renamed(node, incoming.free_symbols)
        if isinstance(node, Binder | Binding) and node.args[1] in values:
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


def renamed(node: Binder | Binding, avoided: set[sp.Symbol]) -> sp.Basic:
    """The same node with another bound variable, which then captures none of the `avoided` symbols."""
    old = node.args[1]
    new = unused_symbol(old.name, avoided | node.atoms(sp.Symbol), **old.assumptions0)
    return node.func(substitute(node.args[0], {old: new}), new, *node.args[2:])


def unused_symbol(name: str, taken: set[sp.Symbol], **assumptions: bool) -> sp.Symbol:
    """A symbol of this name, with a number added if one of the `taken` has it."""
    names = itertools.chain([name], (f"{name}{count}" for count in itertools.count(1)))
    used = {symbol.name for symbol in taken}
    return sp.Symbol(next(name for name in names if name not in used), **assumptions)


class ProximalForm(NamedTuple):
    """A body as weight * offset**2 + rest, where the offset is linear in the variable."""

    weight: sp.Expr
    offset: sp.Expr
    rest: sp.Expr


@functools.cache
def proximal_form(node: Solution) -> ProximalForm:
    """The quadratic term of a proximal problem, such as (u - h)**2/(2 V). If there is none, the weight is 0."""
    body = branched(node.body)
    for term in sp.Add.make_args(body):
        weight, square = term.as_independent(node.variable, as_Add=False)
        offset, power = square.as_base_exp()
        is_linear = power == 2 and not offset.diff(node.variable).has(node.variable, sp.Function)
        has_step = sp.denom(weight).free_symbols and not weight.could_extract_minus_sign()
        if is_linear and has_step and (body - term).has(node.variable):
            return ProximalForm(weight, offset, body - term)
    return ProximalForm(sp.S.Zero, sp.S.Zero, body)
