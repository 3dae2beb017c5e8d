"""A name for each function and random variable of a derivation, with its definition or its law."""

import functools
import itertools
from collections.abc import Collection, Iterable

import sympy as sp
from sympy.core.function import AppliedUndef

from symrep.presentation.algebra.elementary import Erfc, Soft, elementary, written_out
from symrep.presentation.algebra.nests import Stated, unpacked
from symrep.presentation.algebra.proximal import (
    ANONYMOUS,
    CENTRE,
    STEP,
    Cost,
    Envelope,
    Prox,
    Proximal,
    Tilted,
    as_minimum,
)
from symrep.presentation.algebra.tidying import tidied
from symrep.presentation.writing.layout import unbranched
from symrep.presentation.writing.nodes import Call, Cases, Defined, Drawn, Mean, Solved
from symrep.presentation.writing.notation import Notation, natural, word
from symrep.symbolic.functions import Where, WrightOmega, rebuilt
from symrep.symbolic.joint import Joint
from symrep.symbolic.laws import Coordinate, Density, Finite, Gaussian, Law, Normaliser
from symrep.symbolic.named import Applied, Definition
from symrep.symbolic.nodes import Average, Solution, substitute


class Glossary:
    """`own` are the model's unknowns and parameters, which keep their names. Any other symbol gives way to them.

    A variable that ranges over the reals comes out as a `Dummy`, which a product writes after its constants.
    """

    def __init__(self, own: Collection[sp.Symbol], notation: Notation, free_energy: sp.Expr) -> None:
        self._own, self.notation = set(own), notation
        self._complements = {x for x in free_energy.atoms(sp.Add) if len(x.args) == 2 and x.args[0] == 1}
        self.definitions: dict[sp.Symbol, Defined] = {}
        self.laws: dict[sp.Dummy, Law] = {}
        self.minimisers: dict[sp.Symbol, str] = {}  # each proximal map, with the name of its variable
        self.fields: dict[sp.Expr, str] = {}  # likewise each centre of one
        self.wright: sp.Symbol | None = None  # Wright's omega
        self._taken = {symbol.name for symbol in own}
        self._random_names: set[str] = set()
        self._functions: dict[object, sp.Symbol] = {}
        self._variables: dict[object, sp.Dummy] = {}
        self.named = functools.cache(self._named)

    def survey(self, everything: sp.Basic) -> None:
        """Take note of the names in all that is about to be named."""
        self._taken |= {function.name for function in everything.atoms(AppliedUndef)}
        self._random_names |= {average.variable.name for average in everything.atoms(Average)}

    def fresh(self, *wanted: str) -> str:
        """The first of these names that is free, or else the first with a number."""
        numbered = (f"{wanted[0]}{count}" for count in itertools.count(1))
        name = next(
            name
            for name in itertools.chain(wanted, numbered)
            if name not in self._taken and (name in self.notation.chosen or self.notation.is_free(name))
        )
        self._taken.add(name)
        return name

    def variable(self, symbol: sp.Symbol) -> sp.Dummy:
        """Symbols with one name are one variable, but for the centre and the step of a definition."""
        key = symbol if symbol in (CENTRE, STEP) else symbol.name
        if key not in self._variables:
            kind = sp.Dummy if symbol.is_real and not symbol.is_positive else sp.Symbol
            self._variables[key] = kind(self.fresh(symbol.name, *_OTHER_LETTERS), real=True)
        return self._variables[key]

    def drawn(self) -> list[Drawn]:
        """Each variable's law. Those with the same one share a line."""
        alike: dict[Law, list[sp.Dummy]] = {}
        for variable, law in self.laws.items():
            alike.setdefault(law, []).append(variable)
        return [Drawn(sp.Tuple(*variables), law) for law, variables in alike.items()]

    def _named(self, node: sp.Basic) -> sp.Basic:
        """`node` in the nodes that are written."""
        match node:
            case sp.Symbol() if node not in self._own and not self.is_variable(node):
                return self.variable(node)
            case sp.Abs() | sp.Max() | sp.Min() | sp.sign() | sp.Heaviside():  # which SymPy would rearrange
                return Call(sp.Symbol(type(node).__name__), 0, *map(self.named, node.args))
            case sp.Piecewise():
                return Cases(*(sp.Tuple(*map(self.named, pair.args)) for pair in node.args))
            case Where():
                return unbranched(self._cases(node))
            case sp.Mul() | sp.Pow() if (turned := self._turned(node)) != node:
                return self.named(turned)
            case sp.Add() if (joined := _with_cosh(node)) != node:
                return self.named(joined)
            case Average():
                return self._mean(node)
            case Solution():
                return Solved(sp.Symbol(type(node).__name__), *map(self.named, node.args))
            case Joint():
                return self._joint(node)
            case Tilted():
                self._note_field(Prox(*node.args))
                return self.named(as_minimum(node))
            case Proximal():
                self._note_field(node)
                return Call(
                    self._proximal(node), node.order, *map(self.named, (node.centre, *node.given, node.step))
                )
            case Applied(args=(formula, orders, *arguments)):
                if any(orders[1:]) or arguments[len(formula.variables) :] != formula.parameters:
                    return self.named(written_out(node))
                return Call(
                    self.function(formula), orders[0], *map(self.named, arguments[: len(formula.variables)])
                )
            case Normaliser(args=(Density(args=(pdf, x, *ends)),)):
                return self.named(sp.Integral(pdf, (x, *ends)))
            case Erfc():
                return Call(sp.Symbol("erfc"), 0, self.named(node.args[0]))
            case Soft() | WrightOmega():
                return Call(self._special(node.func), 0, *map(self.named, node.args))
        return rebuilt(node, [self.named(argument) for argument in node.args])

    def _joint(self, node: Joint) -> sp.Basic:
        if len(node.indices) == 2:
            jacobian = sp.Matrix(node.problem.jacobian)
            entry = jacobian.cofactor(*node.indices[::-1], "berkowitz") / jacobian.det("berkowitz")
            return self.named(elementary(node.at_solution(entry)))
        bodies, variables = (self.named(elementary(part)) for part in node.stated())
        given, body = variables[sum(node.indices)], bodies[0] if node.problem.is_minimum else bodies
        return Solved(sp.Symbol(node.kind), body, given, -sp.oo, sp.oo, *variables)

    def _cases(self, switch: Where) -> sp.Expr:
        """A list of cases stays one, where its last two could be a max."""
        gap, above, below = switch.args
        is_listed = isinstance(below, Where) and below.args[1] != -below.args[2]
        return Where(self.named(gap), self.named(above), (self._cases if is_listed else self.named)(below))

    def _turned(self, product: sp.Expr) -> sp.Expr:
        """With a sum as the free energy has it, 1 - q for q - 1, or as another factor that is a multiple of it."""
        powers = dict(factor.as_base_exp() for factor in sp.Mul.make_args(product))
        for base, power in powers.items():
            if base.is_Add and power.is_Integer and base not in self._complements:
                content = base.primitive()[0]
                for scale in (sp.S.NegativeOne, content, -content):
                    if scale != 1 and (other := base / scale) in {*self._complements, *powers}:
                        return sp.Mul(scale**power, product / base**power, other**power)
        return product

    def is_variable(self, symbol: sp.Symbol) -> bool:
        return symbol in self._variables.values()

    def _mean(self, average: Average) -> Mean:
        body, draws = unpacked(average)
        renaming: dict[sp.Symbol, sp.Expr] = {}
        for draw in draws:
            renaming[draw.variable] = self._random(draw.variable, substitute(draw.stated_law, renaming))
        body = self.named(substitute(body, renaming))
        is_partial = any(x.name in self._random_names for x in average.free_symbols - self._own)
        is_listed = is_partial or any(inner.variables for inner in body.atoms(Mean))
        return Mean(body, *list(renaming.values()) * is_listed)

    def _random(self, variable: sp.Symbol, law: Law) -> sp.Dummy:
        name = variable.name
        if isinstance(law, Finite) and natural(name) == word(name):  # a word for a switch, such as "active"
            name = "s"
        if isinstance(law, Density):
            pdf, x, *ends = law.args
            law = Density(substitute(pdf, {x: _SELF}), _SELF, *ends)
        law = Gaussian() if isinstance(law, Coordinate) else _tidied_law(law)
        key = name, self.named(law.xreplace({_SELF: sp.Symbol(name, real=True)}))
        if key not in self._variables:
            # The same name may also stand free, as the time does in the equation for a hazard.
            is_first = all(other[0] != name for other in self._variables if isinstance(other, tuple))
            x = (
                self.variable(sp.Symbol(name, real=True))
                if is_first
                else sp.Dummy(self.fresh(name, *_OTHER_LETTERS), real=True)
            )
            self._variables[key] = x
            self._random_names.add(x.name)
            self.laws[x] = self.named(law.xreplace({_SELF: x}))
        return self._variables[key]

    def function(self, formula: Definition) -> sp.Symbol:
        if formula not in self._functions:
            name = (
                self.fresh(formula.name, f"{formula.name}_f")
                if formula.name != ANONYMOUS
                else self.fresh(*"fgh")
            )
            self._define(formula, name, formula.variables, formula.expression)
        return self._functions[formula]

    def _proximal(self, node: Proximal) -> sp.Symbol:
        cost: Cost = node.cost
        if (key := (node.func, cost)) not in self._functions:
            f = self.function(cost.formula).name
            u, *given = cost.formula.variables
            head, form = (
                ("M", r"\mathcal{M}") if isinstance(node, Envelope) else ("prox", r"\operatorname{prox}")
            )
            name = self.fresh(f"{head}_{f}")
            self.notation.claim(name, f"{form}_{{{self.notation.latex(name.partition('_')[2])}}}")
            x, t = CENTRE, STEP
            problem = as_minimum(node.func(cost, 0, x, t, *given), is_named=True)
            self._define(key, name, (x, *given, t), problem)
            if isinstance(node, Prox):
                self.minimisers[self._functions[key]] = u.name
        return self._functions[key]

    def _note_field(self, node: Proximal) -> None:
        for factor in sp.Mul.make_args(node.centre):
            if factor.is_Add:
                self.fields.setdefault(self.named(factor), node.cost.formula.variables[0].name)

    def _special(self, kind: type) -> sp.Symbol:
        if kind not in self._functions:
            x, t = CENTRE, STEP
            if kind is Soft:
                self.notation.claim(name := self.fresh("soft"), r"\operatorname{soft}")
                self._define(kind, name, (x, t), sp.sign(x) * sp.Max(0, sp.Abs(x) - t))
            else:
                self._define(kind, self.fresh("omega", "wright"), (x,), sp.LambertW(sp.exp(x)))
                self.wright = self._functions[kind]
        return self._functions[kind]

    def _define(self, key: object, name: str, variables: Iterable[sp.Symbol], value: sp.Expr) -> None:
        self._functions[key] = function = sp.Symbol(name)
        self.definitions[function] = Defined(
            Call(function, 0, *map(self.named, variables)), self.named(value)
        )


_OTHER_LETTERS = ("v", "w", "r", "s", "x", "c", "a")
_SELF = sp.Dummy("self", real=True)  # in a density, the variable that is drawn from it


def _with_cosh(total: sp.Expr) -> sp.Expr:
    for term in total.args:
        number, growth = term.as_coeff_Mul()
        if isinstance(growth, sp.exp) and number / growth in total.args:
            return total - term - number / growth + 2 * number * sp.cosh(growth.exp)
    return total


def _tidied_law(law: sp.Basic) -> sp.Basic:
    if isinstance(law, Stated):
        return _tidied_law(law.law)
    return tidied(law) if isinstance(law, sp.Expr) else rebuilt(law, [_tidied_law(part) for part in law.args])
