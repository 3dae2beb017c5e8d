"""A `Minimum` or a `Root` over several variables at once, which must be smooth in them.

To every rewrite it is one opaque function of the parts that come from outside, such as the centre of a proximal map.
Its derivatives in those come from the envelope theorem and the implicit function theorem.
"""

import functools
from collections.abc import Sequence
from typing import Any

import sympy as sp

from symrep.errors import InputError
from symrep.symbolic import rules
from symrep.symbolic.functions import Evaluable, Where, branched, rebuilt
from symrep.symbolic.laws import Binding
from symrep.symbolic.named import differentiate, inlined
from symrep.symbolic.nodes import Argmin, Binder, Minimum, Root, substitute, unshadowed, variables_of


class Problem(sp.Atom):
    """To minimise one body, or to solve several, for the `variables`. All their other symbols are `inputs`."""

    is_minimum: bool
    bodies: sp.Tuple
    variables: sp.Tuple
    inputs: sp.Tuple

    def __new__(cls, is_minimum: bool, bodies: sp.Tuple, variables: sp.Tuple, inputs: sp.Tuple) -> "Problem":
        self = super().__new__(cls)
        self.is_minimum, self.bodies, self.variables, self.inputs = is_minimum, bodies, variables, inputs
        return self

    def __getnewargs__(self) -> tuple[Any, ...]:
        return self._hashable_content()

    def _hashable_content(self) -> tuple[Any, ...]:
        return self.is_minimum, self.bodies, self.variables, self.inputs

    def _sympystr(self, printer: Any) -> str:
        return printer._print(self.bodies)

    @property
    def conditions(self) -> tuple[sp.Expr, ...]:
        """What vanishes at the solution."""
        return _slopes(self.bodies[0], self.variables) if self.is_minimum else self.bodies.args

    @property
    def jacobian(self) -> list[tuple[sp.Expr, ...]]:
        return [_slopes(condition, self.variables) for condition in self.conditions]


@functools.cache
def _slopes(expression: sp.Expr, symbols: sp.Tuple) -> tuple[sp.Expr, ...]:
    return tuple(differentiate(expression, x) for x in symbols)


class Joint(Evaluable, sp.Expr):
    """`Joint(problem, indices, starts, *arguments)`, with an argument for each of the problem's inputs.

    With no index it is the least value, and with one a variable at the solution. With two it is an entry of the
    inverse of the conditions' Jacobian there. The search begins at `starts`.
    """

    is_commutative = True
    is_extended_real = True
    is_number = False

    problem = property(lambda self: self.args[0])
    indices = property(lambda self: tuple(map(int, self.args[1])))
    starts = property(lambda self: self.args[2])
    arguments = property(lambda self: self.args[3:])

    @property
    def kind(self) -> str:
        return ("Argmin" if self.indices else "Minimum") if self.problem.is_minimum else "Root"

    @property
    def minimiser(self) -> sp.ImmutableMatrix:
        """The solution, as a column."""
        return sp.ImmutableMatrix([self.part(i) for i in range(len(self.starts))])

    def part(self, *indices: int) -> "Joint":
        return Joint(self.problem, sp.Tuple(*indices), self.starts, *self.arguments)

    def at_solution(self, expression: sp.Expr) -> sp.Expr:
        """A formula in the problem's variables and inputs."""
        symbols, values = (*self.problem.variables, *self.problem.inputs), (*self.minimiser, *self.arguments)
        return substitute(expression, dict(zip(symbols, values, strict=True)))

    def stated(self) -> tuple[sp.Tuple, sp.Tuple]:
        """The bodies and the variables, as they were written."""
        bodies, variables = self.problem.bodies, self.problem.variables
        taken = {x.name for argument in self.arguments for x in argument.free_symbols}
        own = {x: sp.Symbol(x.name + "_" * (x.name in taken), **x.assumptions0) for x in variables}
        values = own | dict(zip(self.problem.inputs, self.arguments, strict=True))
        return substitute(bodies, values), sp.Tuple(*own.values())

    def _eval_derivative(self, symbol: sp.Symbol) -> sp.Expr:
        moving = [(k, x) for k, x in enumerate(self.arguments) if symbol in x.free_symbols]
        return sp.Add(*(_partial(self, k) * differentiate(x, symbol) for k, x in moving))

    def _sympystr(self, printer: Any) -> str:
        bodies, variables = (f"[{printer.stringify(part, ', ')}]" for part in self.stated())
        bodies = bodies[1:-1] if self.problem.is_minimum else bodies
        return f"{self.kind}({', '.join([bodies, variables, *(str(i + 1) for i in self.indices)])})"


@functools.cache
def _partial(node: Joint, k: int) -> sp.Expr:
    """The derivative in argument k."""
    problem, x, span = node.problem, node.problem.inputs[k], range(len(node.starts))
    match node.indices:
        case ():
            return node.at_solution(differentiate(problem.bodies[0], x))
        case (i,):
            forcing = [node.at_solution(differentiate(condition, x)) for condition in problem.conditions]
            return -sp.Add(*(node.part(i, a) * forcing[a] for a in span))
    (i, j), moves = node.indices, [_partial(node.part(c), k) for c in span]

    def change(entry: sp.Expr) -> sp.Expr:
        slopes = map(node.at_solution, _slopes(entry, problem.variables))
        return node.at_solution(differentiate(entry, x)) + sp.Add(*map(sp.Mul, slopes, moves))

    return -sp.Add(
        *(node.part(i, a) * change(problem.jacobian[a][b]) * node.part(b, j) for a in span for b in span)
    )


@rules.over_several.register
def _solution(node: Minimum | Argmin | Root, body: Any, given: Any, *ends: Any) -> Any:
    kind, variables = type(node).__name__, variables_of(type(node), given)
    if ends not in ((), (None, sp.oo)):
        raise InputError(f"a {kind} over several variables takes no interval")
    bodies = _bodies(kind, body, len(variables) if isinstance(node, Root) else 1)
    for x in variables:
        if x not in bodies.free_symbols:
            raise InputError(f"the body of a {kind} over {', '.join(map(str, variables))} does not hold {x}")
    inputs: dict[sp.Expr, sp.Symbol] = {}
    bodies = _with_inputs(unshadowed(branched(inlined(bodies))), frozenset(variables), inputs)
    if bodies.has(Where):
        raise InputError(
            f"a {kind} over several variables must be smooth, with no Abs, Max, Min or Piecewise around them. "
            f"Only a {kind} over one variable may have corners"
        )
    problem = Problem(not isinstance(node, Root), bodies, sp.Tuple(*variables), sp.Tuple(*inputs.values()))
    starts = sp.Tuple(*(1 if x.is_nonnegative else -1 if x.is_nonpositive else 0 for x in variables))
    joint = Joint(problem, sp.Tuple(), starts, *inputs)
    return joint if isinstance(node, Minimum) else joint.minimiser


def _bodies(kind: str, given: Any, count: int) -> sp.Tuple:
    listed = list(given) if isinstance(given, Sequence | sp.Tuple | sp.MatrixBase) else [given]
    if len(listed) != count:
        wanted = f"an equation for each of its {count} variables" if kind == "Root" else "one body"
        raise InputError(f"a {kind} needs {wanted}, not {len(listed)}")
    return sp.Tuple(
        *(x.lhs - x.rhs if isinstance(x, sp.Equality) else sp.sympify(x, strict=True) for x in listed)
    )


def _with_inputs(node: sp.Basic, bound: frozenset[sp.Symbol], inputs: dict[sp.Expr, sp.Symbol]) -> sp.Basic:
    """`node` with a symbol for each largest part that holds none of the `bound` variables."""
    if not node.free_symbols:
        return node
    if isinstance(node, sp.Expr) and bound.isdisjoint(node.free_symbols):
        if all(term.could_extract_minus_sign() for term in sp.Add.make_args(node)):
            return -_with_inputs(-node, bound, inputs)
        # No user's symbol has a space in its name.
        return inputs.setdefault(node, sp.Symbol(f"input {len(inputs)}", real=True))
    if node.is_Add or node.is_Mul:
        outer, inner = sp.sift(node.args, lambda part: bound.isdisjoint(part.free_symbols), binary=True)
        return node.func(*(_with_inputs(part, bound, inputs) for part in (node.func(*outer), *inner)))
    bound = bound | {node.args[1]} if isinstance(node, Binder | Binding) else bound
    return rebuilt(node, [_with_inputs(argument, bound, inputs) for argument in node.args])
