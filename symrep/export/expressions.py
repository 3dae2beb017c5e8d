"""Expressions of the runtime's subset of Python in C99, with their types. What has no entry here is refused."""

from __future__ import annotations

import ast
import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple, Protocol

from symrep.export.definitions import TopLevel

BOOL, INT, REAL = _SCALARS = "bool", "long", "double"
VECTOR, INTEGERS, MATRIX, STATE = "Vector", "const long *", "Matrix", "const State *"
ANNOTATED = {"bool": BOOL, "int": INT, "float": REAL, "None": "void"}
_CONSTANTS = {"inf": "INFINITY", "nan": "NAN", "pi": repr(math.pi), "euler_gamma": "0.5772156649015329"}
_LIBRARY = "acosh asinh atan atanh cos cosh erf erfc exp expm1 floor lgamma log log1p sin sinh sqrt tan tanh"
_FUNCTIONS = {name: name for name in _LIBRARY.split()} | {
    "power": "pow",
    "pow": "pow",
    "copysign": "copysign",
    "hypot": "hypot",
}
PROVIDED = {*_CONSTANTS, *_FUNCTIONS, "where", "call", "as_array"}
# Keywords that are plain words in Python, and macros that some math.h define.
_RESERVED = "auto case char const default do double long short signed static switch union DOMAIN UNDERFLOW"

_CHOICE, _LOGIC, _COMPARISON, SUM, _PRODUCT, _UNARY, _ATOM = range(7)
ARITHMETIC = {
    ast.Add: ("+", SUM),
    ast.Sub: ("-", SUM),
    ast.Mult: ("*", _PRODUCT),
    ast.Div: ("/", _PRODUCT),
}
_RELATIONS = {ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">=", ast.Eq: "==", ast.NotEq: "!="}
_CONNECTIVES = {ast.And: "&&", ast.BitAnd: "&&", ast.Or: "||", ast.BitOr: "||"}


class Code(NamedTuple):
    """An expression in C. `binding` is the precedence of its outermost operator."""

    text: str
    type: str
    binding: int = _ATOM

    def within(self, binding: int) -> str:
        """Its text as an operand of an operator of this precedence."""
        return self.text if self.binding >= binding else f"({self.text})"


_POOL = Code("pool", "Pool *")


class Globals(Protocol):
    """What an expression can refer to beyond its own function's variables."""

    definitions: dict[str, TopLevel]
    structs: dict[str, dict[str, str]]  # the C type of each field of each named or plain tuple
    allocating: set[str]  # the functions that take a pool of memory

    def constant(self, name: str) -> Code: ...
    def function(self, name: str, kinds: Sequence[str]) -> str: ...
    def struct(self, name: str | None, kinds: Sequence[str]) -> str: ...


def c_name(name: str) -> str:
    """A name that C does not reserve."""
    return f"{name.lstrip('_')}_" if name.startswith("_") or name in _RESERVED.split() else name


def declared(kind: str, name: str) -> str:
    return f"{kind}{'' if kind.endswith('*') else ' '}{c_name(name)}"


class Expressions:
    """Translates the expressions in the function `name`, whose variables have the `types` found so far."""

    def __init__(self, translator: Globals, name: str, types: dict[str, str]) -> None:
        self.translator, self.name, self.types = translator, name, types

    def test(self, node: ast.expr) -> Code:
        code = self.code(node)
        return code if code.type == BOOL else Code(f"{code.within(SUM)} != 0", BOOL, _COMPARISON)

    def code(self, node: ast.expr) -> Code:
        match node:
            case ast.Constant(value=bool() as truth):
                return Code(str(truth).lower(), BOOL)
            case ast.Constant(value=int() | float() as number):
                return Code(repr(number), INT if isinstance(number, int) else REAL)
            case ast.Name(id=name) if name in self.types:
                return Code(c_name(name), self.types[name])
            case ast.Name(id=name) | ast.Attribute(value=ast.Name(id="math" | "np"), attr=name):
                return Code(_CONSTANTS[name], REAL) if name in _CONSTANTS else self.translator.constant(name)
            case ast.Attribute(value=owner, attr=field):
                whole = self.code(owner)
                if whole.type == STATE:
                    return Code(f"{whole.text}->{field}", self.translator.structs["State"][field])
                return Code(f"{whole.text}.{field}", self.translator.structs[whole.type][field])
            case ast.Subscript(
                value=ast.Attribute(value=array, attr="shape"), slice=ast.Constant(value=axis)
            ):
                return Code(f"{self.code(array).text}.{'columns' if axis else 'rows'}", INT)
            case ast.Subscript(value=array, slice=index) if found := self.entry(self.code(array), index):
                return found
            case ast.Tuple(elts=items):
                return self.packed(None, list(map(self.code, items)))
            case ast.Call(func=ast.Attribute(attr="empty" | "zeros"), args=[shape], keywords=[]):
                self.translator.allocating.add(self.name)
                sizes = list(map(self.code, shape.elts if isinstance(shape, ast.Tuple) else [shape]))
                kind = VECTOR if len(sizes) == 1 else MATRIX
                return _applied(f"new_{kind.lower()}", [_POOL, *sizes], kind)
            case ast.UnaryOp(op=ast.USub(), operand=operand):
                return Code(f"-{(code := self.code(operand)).within(_ATOM)}", code.type, _UNARY)
            case ast.UnaryOp(op=ast.Not(), operand=operand):
                return Code(f"!{self.test(operand).within(_ATOM)}", BOOL, _COMPARISON)
            case ast.BoolOp(op=connective, values=parts):
                return _joined(_CONNECTIVES[type(connective)], list(map(self.test, parts)))
            case ast.BinOp(left=left, op=op, right=right) if found := _binary(
                self.code(left), op, self.code(right)
            ):
                return found
            case ast.Compare(left=left, ops=ops, comparators=others):
                sides = [self.code(side).within(SUM) for side in (left, *others)]
                links = [f"{sides[i]} {_RELATIONS[type(op)]} {sides[i + 1]}" for i, op in enumerate(ops)]
                return _joined("&&", [Code(link, BOOL, _COMPARISON) for link in links])
            case (
                ast.IfExp(test=test, body=a, orelse=b)
                | ast.Call(func=ast.Name(id="where"), args=[test, a, b])
            ):
                then, otherwise = self.code(a), self.code(b)
                text = (
                    f"{self.test(test).within(_LOGIC)} ? {then.within(_LOGIC)} : {otherwise.within(_LOGIC)}"
                )
                return Code(text, widest([then.type, otherwise.type]), _CHOICE)
            case ast.Call(func=ast.Name(id=name) | ast.Attribute(attr=name), args=arguments, keywords=[]):
                if found := self.call(name, list(map(self.code, arguments))):
                    return found
        raise self.refusal(node)

    def entry(self, whole: Code, index: ast.expr) -> Code | None:
        """Of an array or a tuple. Only a literal index may count from the end."""

        def place(at: ast.expr, size: str) -> str:
            is_from_end = isinstance(at, ast.UnaryOp) and isinstance(at.operand, ast.Constant)
            return f"{size} - {ast.unparse(at)[1:]}" if is_from_end else self.code(at).text

        size = _length(whole)
        match index:
            case ast.Constant(value=int() as number) if whole.type in self.translator.structs:
                field, kind = list(self.translator.structs[whole.type].items())[number]
                return Code(f"{whole.text}.{field}", kind)
            case ast.Slice(lower=lower, upper=upper, step=None):
                ends = f"{place(lower, size) if lower else 0}, {place(upper, size) if upper else size}"
                return Code(
                    f"{'rows_of' if whole.type == MATRIX else 'slice_of'}({whole.text}, {ends})", whole.type
                )
            case ast.Tuple(elts=[row, column]):
                return Code(
                    f"AT({whole.text}, {place(row, size)}, {place(column, whole.text + '.columns')})", REAL
                )
            case _ if whole.type == MATRIX:
                return Code(f"row_of({whole.text}, {place(index, size)})", VECTOR)
            case _ if whole.type == VECTOR:
                return Code(f"{whole.text}.data[{place(index, size)}]", REAL)
        return Code(f"{whole.text}[{self.code(index).text}]", INT) if whole.type == INTEGERS else None

    def packed(self, name: str | None, items: Sequence[Code]) -> Code:
        """A tuple, which is plain if it has no name."""
        kind = self.translator.struct(name, [item.type for item in items])
        return Code(f"({kind}) {{{', '.join(item.text for item in items)}}}", kind)

    def call(self, name: str, arguments: list[Code]) -> Code | None:
        first, kinds = arguments[0], [argument.type for argument in arguments]
        match name:
            case "call":
                return self.call("kernel", arguments[1:])
            case "uint64" | "as_array":
                return first
            case "ceil":
                return Code(f"(long) ceil({first.text})", INT, _UNARY)
            case "divmod" if kinds == [INT, INT]:
                return self.packed(
                    None, [_applied(f, arguments, INT) for f in ("quotient_of", "remainder_of")]
                )
            case "int" | "float":
                return Code(f"({ANNOTATED[name]}) {first.within(_ATOM)}", ANNOTATED[name], _UNARY)
            case "len" if first.type in (VECTOR, MATRIX):
                return Code(_length(first), INT)
            case "abs":
                return _applied("fabs" if first.type == REAL else "labs", arguments, first.type)
            case "min" | "max":
                rest = arguments[0] if len(arguments) == 2 else self.call(name, arguments[:-1])
                prefix = "real" if REAL in kinds else "whole"
                return rest and _applied(f"{prefix}_{name}", [rest, arguments[-1]], widest(kinds))
            case _ if name in _FUNCTIONS:
                return _applied(_FUNCTIONS[name], arguments, REAL)
            case _ if name in self.translator.definitions:
                if isinstance(self.translator.definitions[name].node, ast.ClassDef):
                    return self.packed(name, arguments)
                result = self.translator.function(name, kinds)
                if name not in self.translator.allocating:
                    return _applied(c_name(name), arguments, result)
                self.translator.allocating.add(self.name)
                return _applied(c_name(name), [_POOL, *arguments], result)
        return None

    def refusal(self, node: ast.AST) -> NotImplementedError:
        return NotImplementedError(f"`{ast.unparse(node)}` in {self.name} has no translation to C")


def _binary(left: Code, op: ast.operator, right: Code) -> Code | None:
    kind = widest([left.type, right.type])
    if type(op) in ARITHMETIC:
        sign, binding = ARITHMETIC[type(op)]
        if sign == "/" and kind != REAL:
            left, kind = Code(f"(double) {left.within(_ATOM)}", REAL, _UNARY), REAL
        return Code(
            f"{left.within(binding)} {sign} {right.within(binding + 1)}", widest([kind, INT]), binding
        )
    if type(op) in _CONNECTIVES and kind == BOOL:
        return _joined(_CONNECTIVES[type(op)], [left, right])
    if isinstance(op, ast.FloorDiv | ast.Mod) and kind == INT:
        return _applied("remainder_of" if isinstance(op, ast.Mod) else "quotient_of", [left, right], INT)
    return _applied("pow", [left, right], REAL) if isinstance(op, ast.Pow) and kind == REAL else None


def _length(array: Code) -> str:
    return f"{array.text}.{'rows' if array.type == MATRIX else 'size'}"


def _applied(name: str, arguments: Sequence[Code], kind: str) -> Code:
    return Code(f"{name}({', '.join(argument.text for argument in arguments)})", kind)


def _joined(connective: str, parts: Sequence[Code]) -> Code:
    if len(parts) == 1:
        return parts[0]
    return Code(f" {connective} ".join(part.within(_COMPARISON) for part in parts), BOOL, _LOGIC)


def widest(kinds: Iterable[str]) -> str:
    return max(kinds, key=lambda kind: _SCALARS.index(kind) if kind in _SCALARS else 0)
