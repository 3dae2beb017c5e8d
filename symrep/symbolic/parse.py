"""Formula text to SymPy. Python's parser reads the text and a closed table gives it meaning: nothing is evaluated."""

import ast
import difflib
import operator
import re
import warnings
from collections.abc import Callable, Mapping
from fractions import Fraction
from typing import Any

import sympy as sp

from symrep.errors import InputError
from symrep.symbolic.functions import branched
from symrep.symbolic.laws import Law
from symrep.symbolic.nodes import Binder

MAX_LENGTH = 1000
MAX_DEPTH = 24
MAX_EXPONENT = 64
MAX_DEGREE = 256
MAX_DIGITS = 300
MAX_ARGUMENT = 1e150


class FormulaParameter(sp.Symbol):
    """A name from a formula. It never equals a model's own symbol, so no bound variable can capture it."""


def _unevaluated(function: type[sp.Function]) -> Callable[..., sp.Expr]:
    """SymPy's own evaluation tries to order symbolic arguments, which can take for ever."""
    return lambda *arguments: function(
        *arguments, evaluate=all(argument.is_Rational for argument in arguments)
    )


def _logarithm(x: sp.Expr, base: sp.Expr = sp.E) -> sp.Expr:
    return sp.log(x) / sp.log(base)


# name: (function, fewest arguments, most arguments)
FUNCTIONS: dict[str, tuple[Callable[..., sp.Expr], int, int]] = {
    **{
        name: (getattr(sp, name), 1, 1)
        for name in "exp sqrt sin cos tan atan sinh cosh tanh asinh acosh atanh erf erfc LambertW".split()  # noqa: SIM905
    },
    **dict.fromkeys(("log", "ln"), (_logarithm, 1, 2)),
    **dict.fromkeys(("Abs", "abs"), (_unevaluated(sp.Abs), 1, 1)),
    **dict.fromkeys(("Max", "max"), (_unevaluated(sp.Max), 2, 8)),
    **dict.fromkeys(("Min", "min"), (_unevaluated(sp.Min), 2, 8)),
    "sign": (_unevaluated(sp.sign), 1, 1),
    "Heaviside": (_unevaluated(sp.Heaviside), 1, 2),
    "log1p": (lambda x: sp.log(1 + x), 1, 1),
    "expm1": (lambda x: sp.exp(x) - 1, 1, 1),
    "softplus": (lambda x: sp.log(1 + sp.exp(x)), 1, 1),
    "sigmoid": (lambda x: 1 / (1 + sp.exp(-x)), 1, 1),
    "Rational": (operator.truediv, 2, 2),
}
_TAKE_LISTS = ("Finite", "Mixture", "Minimum", "Argmin", "Root")
# How to type a law, by the names that it may go by elsewhere.
_LAW_FORMS = {
    **dict.fromkeys(("normal", "gaussian", "gauss", "norm"), "Normal(mean, sd)"),
    **dict.fromkeys(("student", "t", "studentt"), "Student(nu, mean, scale)"),
    **dict.fromkeys(("categorical", "discrete", "choice"), "Finite([points], [weights])"),
    "laplace": "Laplace(mean, scale)",
    "uniform": "Uniform(low, high)",
    "bernoulli": "Label(chance) for +-1, or Binomial(1, chance) for 1 or 0",
    "rademacher": "Label(1/2)",
    "cauchy": "Student(1, centre, scale)",
    "exponential": "Density(exp(-rate*x), x, 0, inf)",
    "gamma": "Density(x**(k - 1)*exp(-x), x, 0, inf)",
    "beta": "Density(x**(j - 1)*(1 - x)**(k - 1), x, 0, 1)",
    "logistic": "Label(sigmoid(h)) for labels, or Density(sigmoid(x)*sigmoid(-x), x) for the noise",
    "lognormal": "exp(Normal(mean, sd))",
}
_ARITHMETIC = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
}
_COMPARISONS = {ast.Lt: sp.Lt, ast.LtE: sp.Le, ast.Gt: sp.Gt, ast.GtE: sp.Ge, ast.Eq: sp.Eq, ast.NotEq: sp.Ne}
_NAMED_COMPARISONS = {"Eq": sp.Eq, "Ne": sp.Ne, "Lt": sp.Lt, "Le": sp.Le, "Gt": sp.Gt, "Ge": sp.Ge}
_CONNECTIVES = {
    ast.And: sp.And,
    ast.BitAnd: sp.And,
    "And": sp.And,
    ast.Or: sp.Or,
    ast.BitOr: sp.Or,
    "Or": sp.Or,
}
_TYPOGRAPHY = str.maketrans({"^": "**", "\N{MINUS SIGN}": "-", "\N{MULTIPLICATION SIGN}": "*", "\n": " "})
# Every name gets this suffix before parsing, so that `lambda` is a name like any other.
_SUFFIX = "_"
_NAME = re.compile(r"(?<![\w.])(?!(?:and|or|not|True|False)\b)[^\W\d]\w*")
_JUXTAPOSITION = re.compile(
    r"(?<![\w.])[\d.]+(?:[eE][-+]?\d+)?(?![\d.]|[eE][-+]?\d)\s*(?!and\b|or\b)[^\W\d]|\)\s*(?!and\b|or\b)\w"
)


def parse(
    text: str,
    symbols: Mapping[str, sp.Expr] | None = None,
    functions: Mapping[str, tuple[Callable[..., sp.Expr], int, int]] | None = None,
) -> sp.Expr:
    """The formula in `text`. A name that is not in `symbols` becomes a real `FormulaParameter`."""
    if len(text) > MAX_LENGTH:
        raise InputError(f"a formula may have at most {MAX_LENGTH} characters, and this one has {len(text)}")
    source = _NAME.sub(lambda name: name[0] + _SUFFIX, text.translate(_TYPOGRAPHY)).strip()
    try:
        if found := _JUXTAPOSITION.search(text):
            raise InputError(f"write * for the product at {found[0]!r}")
        if "#" in text:
            raise SyntaxError
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(source, mode="eval").body
        expression = _Reader(symbols or {}, FUNCTIONS | dict(functions or {})).value(tree, 0)
    except InputError as error:
        raise InputError(f"cannot read the formula {text!r}: {error}") from None
    except OverflowError:
        raise InputError(f"cannot read the formula {text!r}: a number in it is too large") from None
    except (SyntaxError, ValueError, MemoryError, RecursionError):
        hint = "write Abs(x) for |x|" if "|" in text else "check its brackets and operators"
        raise InputError(f"cannot read the formula {text!r}: {hint}") from None
    return expression


class _Reader:
    def __init__(self, symbols: Mapping[str, sp.Expr], functions: Mapping[str, Any]) -> None:
        self.symbols, self.functions = symbols, functions

    def value(self, node: ast.expr, depth: int) -> sp.Expr:
        if depth > MAX_DEPTH:
            raise InputError(f"it is nested more than {MAX_DEPTH} deep")
        return _checked(self._value(node, depth + 1), allows_infinity="oo" in self.symbols)

    def _value(self, node: ast.expr, depth: int) -> sp.Expr:
        match node:
            case ast.Constant(value=int() | float() as number) if not isinstance(number, bool):
                if not abs(number) < 10**MAX_DIGITS:
                    raise InputError(f"a number is larger than 1e{MAX_DIGITS}")
                return sp.Rational(*Fraction(repr(number)).as_integer_ratio())
            case ast.Name(id=name):
                return self._symbol(name.removesuffix(_SUFFIX))
            case ast.UnaryOp(op=ast.USub() | ast.UAdd() as sign, operand=operand):
                return self.value(operand, depth) * (-1 if isinstance(sign, ast.USub) else 1)
            case ast.BinOp(op=ast.Pow(), left=left, right=right):
                return _power(self.value(left, depth), self.value(right, depth))
            case ast.BinOp(op=op, left=left, right=right) if type(op) in _ARITHMETIC:
                # A long sum or product is a chain to the left, not nesting.
                chained = isinstance(left, ast.BinOp) and type(left.op) in _ARITHMETIC
                return _ARITHMETIC[type(op)](self.value(left, depth - chained), self.value(right, depth))
            case ast.Call(func=ast.Name(id=name), args=arguments, keywords=[]):
                return self._call(name.removesuffix(_SUFFIX), arguments, depth)
            case ast.Call(func=ast.Name(id=name)):
                form = _LAW_FORMS.get(name.removesuffix(_SUFFIX).lower())
                raise InputError("arguments have no names and go in order" + f", as in {form}" * bool(form))
            case ast.Call(keywords=[]) if not isinstance(node.func, ast.Attribute):
                raise InputError("write * for the product before a bracket")
            case ast.Compare() | ast.BoolOp():
                raise InputError(
                    "a comparison belongs in a Piecewise((value, condition), ..., (value, True))"
                )
        raise InputError(f"{_shown(node)} is not arithmetic")

    def _symbol(self, name: str) -> sp.Expr:
        if name in self.symbols:
            return self.symbols[name]
        if name in self.functions or name == "Piecewise":
            raise InputError(f"{name} is a function: write {name}(...)")
        return sp.pi if name == "pi" else FormulaParameter(name, real=True)

    def _call(self, name: str, arguments: list[ast.expr], depth: int) -> sp.Expr:
        if name == "Piecewise":
            return self._piecewise(arguments, depth)
        if name == "Indicator" and len(arguments) == 1:
            condition = self._condition(arguments[0], depth)
            is_decided = condition in (sp.true, sp.false)
            return (
                sp.S(int(bool(condition)))
                if is_decided
                else sp.Piecewise((1, condition), (0, True), evaluate=False)
            )
        if name not in self.functions:
            close = difflib.get_close_matches(name, [*self.functions, "Piecewise"], n=1, cutoff=0.7)
            hint = f"did you mean {close[0]}?" if close else f"for a product write {name}*(...)"
            if "Normal" in self.functions and name.lower() in _LAW_FORMS:
                hint = f"write {_LAW_FORMS[name.lower()]}"
            raise InputError(f"{name} is not a known function; {hint}")
        function, fewest, most = self.functions[name]
        if not fewest <= len(arguments) <= most:
            raise InputError(f"{name} cannot take {len(arguments)} argument(s)")
        values = [
            sp.Tuple(*(self.value(item, depth) for item in argument.elts))
            if isinstance(argument, ast.List | ast.Tuple) and name in _TAKE_LISTS
            else self.value(argument, depth)
            for argument in arguments
        ]
        if any(value.is_number and value.is_finite and _magnitude(value) > MAX_ARGUMENT for value in values):
            raise InputError(f"the argument of {name} is larger than {MAX_ARGUMENT}")
        if name in ("exp", "expm1", "softplus", "sigmoid", "sinh", "cosh"):
            _check_exponential(values[0])
        return function(*values)

    def _piecewise(self, branches: list[ast.expr], depth: int) -> sp.Expr:
        pairs = []
        for branch in branches:
            if not (isinstance(branch, ast.Tuple) and len(branch.elts) == 2):
                raise InputError("each branch of a Piecewise is a pair, (value, condition)")
            pairs.append((self.value(branch.elts[0], depth), self._condition(branch.elts[1], depth)))
        if not pairs or pairs[-1][1] != sp.true:
            raise InputError("a Piecewise needs a last branch for all other cases, (value, True)")
        last = [condition for _, condition in pairs].index(sp.true)
        pairs = [pair for pair in pairs[: last + 1] if pair[1] != sp.false]
        return sp.Piecewise(*pairs, evaluate=False) if pairs[1:] else pairs[0][0]

    def _condition(self, node: ast.expr, depth: int) -> sp.Basic:
        if depth > MAX_DEPTH:
            raise InputError(f"it is nested more than {MAX_DEPTH} deep")
        match node:
            case ast.Constant(value=bool() as truth):
                return sp.true if truth else sp.false
            case ast.Compare(left=left, ops=ops, comparators=others) if all(
                type(o) in _COMPARISONS for o in ops
            ):
                sides = [self.value(side, depth) for side in (left, *others)]
                links = [_compared(_COMPARISONS[type(op)], *sides[i : i + 2]) for i, op in enumerate(ops)]
                return sp.And(*links)
            case ast.BoolOp(op=op, values=parts):
                return _CONNECTIVES[type(op)](*(self._condition(part, depth + 1) for part in parts))
            case ast.BinOp(op=ast.BitAnd() | ast.BitOr() as op, left=left, right=right):
                return _CONNECTIVES[type(op)](*(self._condition(part, depth + 1) for part in (left, right)))
            case ast.UnaryOp(op=ast.Not() | ast.Invert(), operand=operand):
                return sp.Not(self._condition(operand, depth + 1))
            case ast.Call(func=ast.Name(id=name), args=[left, right]) if name[:-1] in _NAMED_COMPARISONS:
                return _compared(
                    _NAMED_COMPARISONS[name[:-1]], self.value(left, depth), self.value(right, depth)
                )
            case ast.Call(func=ast.Name(id=name), args=parts) if name[:-1] in _CONNECTIVES:
                return _CONNECTIVES[name[:-1]](*(self._condition(part, depth + 1) for part in parts))
        raise InputError(f"{_shown(node)} is not a condition such as x <= 1")


def _compared(relation: type[sp.Rel], left: sp.Expr, right: sp.Expr) -> sp.Basic:
    """Decided now if it is between numbers. SymPy's Piecewise stumbles on those, and on cases in a condition."""
    gap = branched(left - right)
    left, right = (branched(side) if side.has(sp.Piecewise) else side for side in (left, right))
    return (
        relation(sp.Float(complex(gap).real), 0.0) if gap.is_number else relation(left, right, evaluate=False)
    )


def _shown(node: ast.expr) -> str:
    return _NAME.sub(lambda name: name[0].removesuffix(_SUFFIX), ast.unparse(node))


def _power(base: sp.Expr, exponent: sp.Expr) -> sp.Expr:
    _check_exponent(exponent)
    if base.is_Rational and not exponent.is_Integer and max(abs(base.p), base.q) > 10**12:
        raise InputError("a root of a number of more than 12 digits is too slow: give its value")
    return base**exponent


def _magnitude(number: sp.Expr) -> float:
    return abs(complex(branched(number)))


def _check_exponent(exponent: sp.Expr) -> None:
    for term in sp.Add.make_args(exponent):
        if _magnitude(term.as_coeff_Mul()[0] if term.free_symbols else term) > MAX_EXPONENT:
            raise InputError(f"an exponent is larger than {MAX_EXPONENT}")


def _check_exponential(argument: sp.Expr) -> None:
    """SymPy turns exp(n log 2) into 2**n at once."""
    _check_exponent(sp.Add(*(term for term in sp.Add.make_args(argument) if term.has(sp.log))))
    if argument.is_number and _magnitude(argument) > 2 * MAX_DIGITS:
        raise InputError(f"a number is larger than 1e{MAX_DIGITS}")


def _degree(expression: sp.Basic) -> float:
    is_power = expression.is_Pow and expression.exp.is_Rational
    return max(map(_degree, expression.args), default=1) * (max(1, abs(expression.exp)) if is_power else 1)


def _is_infinite(expression: sp.Basic) -> bool:
    """The ends of a node's or a law's interval may be."""
    if isinstance(expression, Binder | Law) or not expression.has(sp.zoo, sp.nan, sp.oo, -sp.oo):
        return False
    return expression.is_Atom or any(map(_is_infinite, expression.args))


def _checked(expression: sp.Expr, *, allows_infinity: bool) -> sp.Expr:
    """Applied at every step, so that no step can build on something huge."""
    if _is_infinite(expression) and (not allows_infinity or expression.has(sp.zoo, sp.nan)):
        raise InputError("it divides by zero or is infinite")
    if expression.has(sp.I) or (expression.is_number and expression.is_extended_real is False):
        raise InputError("it is not real")
    if any(max(abs(number.p), number.q) > 10**MAX_DIGITS for number in expression.atoms(sp.Rational)):
        raise InputError(f"a number has more than {MAX_DIGITS} digits")
    for power in expression.atoms(sp.Pow):
        _check_exponent(power.exp)
    if _degree(expression) > MAX_DEGREE:
        raise InputError(f"its powers of powers make an exponent larger than {MAX_DEGREE}")
    return expression
