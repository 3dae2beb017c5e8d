"""A system's equations as a person would write them: closed forms where they exist, and names for the rest."""

import dataclasses
import functools
import itertools
import re
from collections.abc import Callable
from typing import NamedTuple

import sympy as sp
from sympy.printing.latex import LatexPrinter
from sympy.printing.str import StrPrinter

from symrep.symbolic.averages import without_deltas
from symrep.symbolic.closed import closed_form
from symrep.symbolic.functions import branched, rebuilt
from symrep.symbolic.kinks import kinks, polynomial_degree
from symrep.symbolic.laws import Density, Finite, Gaussian, Law, Table
from symrep.symbolic.named import Applied, Smooth, inlined
from symrep.symbolic.nodes import Argmin, Average, Binder, Pinned, Root
from symrep.symbolic.stable import stabilised
from symrep.symbolic.system import System

KINK_NOTE = (
    "At a corner of a formula, its slope is the subgradient at the minimiser and its curvature is infinite."
)


class Readable(NamedTuple):
    """The equations of state, what their abbreviations stand for, the laws of their variables, and any note."""

    equations: list[sp.Equality]
    definitions: list[sp.Equality]
    laws: dict[sp.Symbol, Law]
    note: str
    results: list[sp.Equality]


def readable(system: System) -> Readable:
    plain = without_deltas(stabilised(branched(system.free_energy)))
    formulas = {applied.args[0] for applied in plain.atoms(Applied)}
    # A system with an unknown function has an equation for it too.
    added = sp.Tuple(*system.equations[len(system.unknowns) :])
    observed = sp.Tuple(*(without_deltas(branched(value)) for value in system.observables.values()))
    shown = _Plain(
        **{f.name: getattr(system, f.name) for f in dataclasses.fields(System)}
        | {"free_energy": _smoothed(plain)}
    )
    order = list(system.unknowns)
    names: dict[sp.Expr, sp.Symbol] = {}
    conditions = sorted(shown.conditions, key=lambda condition: order.index(condition.unknown))
    values = [_abbreviated(closed_form(condition.value), names) for condition in conditions]
    repeated_averages = _repeated_averages(values)
    values = [_tidied(value.xreplace(repeated_averages)) for value in values]
    equations = [
        dataclasses.replace(c, value=value).equation for c, value in zip(conditions, values, strict=True)
    ]
    equations += [_abbreviated(equation, names) for equation in added]
    results = [
        sp.Eq(
            sp.Symbol(name),
            _tidied(_abbreviated(closed_form(value), names).xreplace(repeated_averages)),
            evaluate=False,
        )
        for name, value in zip(system.observables, _smoothed(observed), strict=True)
    ]
    definitions = [sp.Eq(name, node, evaluate=False) for node, name in (names | repeated_averages).items()]
    everything = sp.Tuple(*equations, *definitions)
    for formula in sorted(formulas, key=str):
        definitions.append(sp.Eq(formula(*formula.variables), formula.expression, evaluate=False))
    # Where a variable's law is also written in a tidied form, the free energy's own comes last and is shown.
    averages = [
        a for part in (everything, plain) for a in sp.preorder_traversal(part) if isinstance(a, Average)
    ]
    averages.sort(key=lambda average: str(average.variable))
    has_corners = any(kinks(formula(*formula.variables), formula.variables[0]) for formula in formulas)
    return Readable(
        equations, definitions, {a.variable: a.law for a in averages}, KINK_NOTE * has_corners, results
    )


class _Plain(System):
    """A system whose free energy is differentiated as it stands, without the rewrites that guard against overflow."""

    @property
    def _differentiable(self) -> sp.Expr:
        return self.free_energy


@functools.cache
def _smoothed(expression: sp.Basic) -> sp.Basic:
    """Quadratics written out, and any other formula as a smooth function, so that no case of it is split off."""
    if isinstance(expression, Pinned) and expression.minimiser.has(Applied):
        return _smoothed(expression.free)
    expression = rebuilt(expression, [_smoothed(argument) for argument in expression.args])
    if not isinstance(expression, Applied):
        return expression
    definition = expression.args[0]
    if polynomial_degree(inlined(definition(*definition.variables)), definition.variables[0]) <= 2:
        return inlined(expression)
    return Smooth(*expression.args)


def _abbreviated(expression: sp.Basic, names: dict[sp.Expr, sp.Symbol]) -> sp.Basic:
    @functools.cache
    def visit(node: sp.Basic) -> sp.Basic:
        if not isinstance(node, Argmin | Root):
            return rebuilt(node, [visit(argument) for argument in node.args])
        node = rebuilt(node, [visit(argument) for argument in node.args])
        repeats = sum(other.variable == node.variable for other in names)
        # A function of the variables around it, so that it stays inside their averages.
        return Hatted(
            names.setdefault(node, sp.Symbol(f"{node.variable}hat{repeats + 1 if repeats else ''}")),
            *sorted(node.free_symbols, key=str),
        )

    return visit(expression)


def _repeated_averages(values: list[sp.Expr]) -> dict[sp.Expr, sp.Symbol]:
    """Names for the outermost averages that would otherwise be written out several times."""
    found = []
    for value in values:
        for node in (traversal := sp.preorder_traversal(value)):
            if isinstance(node, Average):
                found.append(node)
                traversal.skip()
    repeated = [node for node in dict.fromkeys(found) if found.count(node) > 2]
    taken = {symbol.name for symbol in sp.Tuple(*values).free_symbols}
    names = (sp.Symbol(name) for index in itertools.count(1) if (name := f"A{index}") not in taken)
    return dict(zip(repeated, names, strict=False))


class Hatted(sp.Function):
    """The name of a solution, which depends on its other arguments."""

    def _sympystr(self, printer: StrPrinter) -> str:
        return printer._print(self.args[0])

    def _latex(self, printer: LatexPrinter, exp: str | None = None) -> str:
        return printer._print(self.args[0]) + (f"^{{{exp}}}" if exp else "")


def is_quick_to_factor(expression: sp.Expr) -> bool:
    """SymPy takes exp(1000000 x) for a polynomial in exp(x), of that degree."""
    exponents = sp.Tuple(*(power.as_base_exp()[1] for power in expression.atoms(sp.exp, sp.Pow)))
    return all(abs(number.p) <= 20 for number in exponents.atoms(sp.Rational))


def _tidied(expression: sp.Expr) -> sp.Expr:
    """The shortest of a few equal forms. Factoring is tried on small expressions only, where it is quick."""
    if expression.has(Binder):
        inner = expression.replace(Average, lambda body, *rest: Average(_tidied(body), *rest))
        return min(inner, sp.factor_terms(inner), key=sp.count_ops)
    forms = [expression, sp.factor_terms(expression)]
    if sp.count_ops(expression) < 150 and not expression.has(sp.erfc) and is_quick_to_factor(expression):
        forms.append(sp.factor(expression))
        numerator, denominator = sp.fraction(forms[-1])
        forms += [
            sp.Mul(*(sp.collect(factor, symbol, sp.factor) for factor in sp.Mul.make_args(numerator)))
            / denominator
            for symbol in sorted(numerator.free_symbols, key=str)
        ]
    return min(forms, key=lambda form: len(str(form)))


class _Text(StrPrinter):
    def _print_Average(self, average: Average) -> str:
        variables, body = [], average
        while isinstance(body, Average):
            variables.append(body.variable)
            body = body.body
        return f"<{self._print(body)}>_{','.join(map(self._print, variables))}"

    def _print_Derivative(self, derivative: sp.Derivative) -> str:
        return _primed(derivative, self) or f"d/d{derivative.variables[0]}({self._print(derivative.expr)})"

    def _print_Equality(self, equation: sp.Equality) -> str:
        return f"{self._print(equation.lhs)} = {self._print(equation.rhs)}"

    def _print(self, expression: sp.Basic, **settings: object) -> str:
        return (
            self._print_Average(expression)
            if isinstance(expression, Average)
            else super()._print(expression, **settings)
        )


class _Latex(LatexPrinter):
    def _print_Symbol(self, symbol: sp.Symbol, style: str = "plain") -> str:
        name = symbol.name.replace("_tilde", "tilde")
        if name.isascii() and name.replace("_", "", 1).isalnum() and name[0] != "_" != name[-1]:
            shown = super()._print_Symbol(sp.Symbol({"lam": "lambda"}.get(name, name)), style)
            return re.sub(r"^[A-Za-z]{3,}", r"\\mathrm{\g<0>}", shown)  # a word, not a product of letters
        spelled = "".join(
            c if c.isascii() and c.isalnum() else r"\_" if c == "_" else f"U{ord(c):04X}" for c in name
        )
        return rf"\mathit{{{spelled}}}"

    _print_Dummy = _print_Symbol

    def _print_Derivative(self, derivative: sp.Derivative) -> str:
        return _primed(derivative, self) or super()._print_Derivative(derivative)


def _primed(derivative: sp.Derivative, printer: StrPrinter | LatexPrinter) -> str:
    """G'(x), for the first derivative of an undefined function of one variable."""
    function = derivative.expr
    is_simple = isinstance(function, sp.core.function.AppliedUndef) and function.args == derivative.variables
    return (
        f"{printer._print(sp.Symbol(function.name))}'({printer._print(function.args[0])})"
        if is_simple
        else ""
    )


def text(expression: sp.Basic) -> str:
    return _Text().doprint(expression)


def latex(expression: sp.Basic) -> str:
    """LaTeX that needs only amsmath. A name with unusual characters stays text."""
    return _Latex().doprint(expression)


def describe(law: Law, show: Callable[[sp.Basic], str] = text) -> str:
    """A law in words, with its formulas put through `show`."""
    match law:
        case Gaussian():
            return "standard normal"
        case Table():
            return "over the given " + "".join(c if c.isascii() and c.isalnum() else " " for c in law.name)
        case Finite():
            return ", ".join(
                f"{show(x)} with probability {show(p)}"
                for x, p in zip(law.points, law.probabilities, strict=True)
            )
        case Density(args=(pdf, _, lower, upper)):
            return f"of density proportional to {show(pdf)} from {show(lower)} to {show(upper)}"
    return f"{type(law).__name__}({', '.join(map(show, law.args))})"


def latex_equations(system: System) -> str:
    shown = readable(system)
    rows = [
        f"{latex(equation.lhs)} &= {latex(equation.rhs)}"
        for equation in (*shown.equations, *shown.definitions)
    ]
    laws = [
        rf"${latex(x)}$ is {describe(law, lambda part: f'${latex(part)}$')}" for x, law in shown.laws.items()
    ]
    averages = f"Brackets are averages, in which {'; '.join(laws)}." if laws else ""
    return "\n".join([r"\begin{align*}", " \\\\\n".join(rows), r"\end{align*}", averages, shown.note]).strip()
