"""Functions of the runtime's subset of Python in C99.

Types are inferred as numba infers them: a function's arrays from its first call, a variable's from its values.
"""

import ast
import textwrap
from collections.abc import Iterable, Iterator, Mapping, Sequence

from symrep.export.definitions import TopLevel, comment_above, names_in
from symrep.export.expressions import (
    ANNOTATED,
    ARITHMETIC,
    INT,
    REAL,
    SUM,
    Code,
    Expressions,
    c_name,
    declared,
    widest,
)


class Translator:
    """Translates each function when it is first called, so `functions` lists every one before its users."""

    def __init__(self, definitions: Iterable[TopLevel], structs: Mapping[str, dict[str, str]]) -> None:
        self.definitions = {name: definition for definition in definitions for name in definition.names}
        self.structs = dict(structs)
        self.allocating: set[str] = set()
        self.constants: dict[str, str] = {}
        self.functions: dict[str, str] = {}
        self._results: dict[str, str] = {}

    def function(self, name: str, kinds: Sequence[str]) -> str:
        """Translate a function that is called with arguments of these types. Gives the type that it returns."""
        if name in self.functions:
            return self._results[name]
        definition = self.definitions[name]
        node = definition.node
        assert isinstance(node, ast.FunctionDef)
        types = {a.arg: _annotated(a.annotation, kind) for a, kind in zip(node.args.args, kinds, strict=True)}
        body = _Body(self, definition, types)
        lines = [f"(void) {c_name(a)};" for a in types if a not in names_in(node)] + body.lines()
        result = self._results[name] = _annotated(node.returns, body.result)
        arguments = [declared(kind, a) for a, kind in types.items()]
        if name in self.allocating and result == "void" and not definition.allocates:
            # No array can outlive a function that returns nothing, so the outermost one frees them all.
            self.allocating.remove(name)
            if any(isinstance(part, ast.Return) for part in ast.walk(node)):
                raise body.refusal(ast.Return())
            lines = ["Pool pool[1] = {NULL};", *lines, "release(pool);"]
        arguments = ["Pool *pool"] * (name in self.allocating) + arguments
        text = ast.get_docstring(node)
        summary = [f"/* {textwrap.indent(text, '   ').strip()} */"] if text else []
        signature = f"static {result} {c_name(name)}({', '.join(arguments)})"
        self.functions[name] = "\n".join([*summary, signature, "{", *_indented(lines), "}"])
        return result

    def struct(self, name: str | None, kinds: Sequence[str]) -> str:
        """The type of a tuple whose items have these types. It is plain if it has no name."""
        if name is None:
            name = "_".join(["Tuple", *kinds])
            self.structs[name] = {f"item{index}": kind for index, kind in enumerate(kinds)}
        elif name not in self.structs:
            fields = [
                part for part in ast.walk(self.definitions[name].node) if isinstance(part, ast.AnnAssign)
            ]
            self.structs[name] = {
                ast.unparse(field.target): _annotated(field.annotation, kind)
                for field, kind in zip(fields, kinds, strict=True)
            }
        return name

    def constant(self, name: str) -> Code:
        value = self.definitions[name].value(name)
        if not isinstance(value, int | float):
            raise NotImplementedError(f"the constant {name} has no translation to C")
        self.constants[c_name(name)] = repr(value) if value >= 0 else f"({value!r})"
        return Code(c_name(name), INT if isinstance(value, int) else REAL)


class _Body(Expressions):
    def __init__(self, translator: Translator, definition: TopLevel, arguments: Mapping[str, str]) -> None:
        super().__init__(translator, definition.names[0], dict(arguments))
        self.definition, self.arguments = definition, arguments
        self.read, self.result = set(names_in(definition.node, ast.Load)), "void"
        self.text = definition.text.split("\n")

    def lines(self) -> list[str]:
        node = self.definition.node
        assert isinstance(node, ast.FunctionDef)
        statements = node.body[ast.get_docstring(node) is not None :]
        # The first pass finds the widest type of each variable.
        self.block(statements, set(self.arguments))
        return self.block(statements, set(self.arguments))

    def block(self, statements: Sequence[ast.stmt], known: set[str]) -> list[str]:
        """Each variable is declared in the innermost block that holds all its uses."""
        known, lines = {*known, "_"}, []
        uses = [_variables(statement) for statement in statements]
        last_use = {name: index for index, names in enumerate(uses) for name in names}
        for index, statement in enumerate(statements):
            lines += [f"/{line.replace('#', '/', 1)}" for line in comment_above(self.text, statement)]
            new = [
                name for name in names_in(statement, ast.Store) if name not in known and name in uses[index]
            ]
            if isinstance(statement, ast.Assign):
                lines += self.assignment(statement, new)
            else:
                new = [name for name in new if last_use[name] > index]
                inner = list(self.statement(statement, {*known, *new}))
                lines += [
                    f"{declared(self.types[name], name)} = {_zero(self.types[name])};" for name in new
                ] + inner
            known.update(new)
        return lines

    def statement(self, node: ast.stmt, known: set[str]) -> Iterator[str]:
        match node:
            case ast.AugAssign(target=target, op=op, value=value) if type(op) in ARITHMETIC:
                self.widen(target, self.code(ast.BinOp(target, op, value)).type)
                yield f"{self.code(target).text} {ARITHMETIC[type(op)][0]}= {self.code(value).text};"
            case ast.AugAssign(target=target, op=op, value=value):
                yield from self.assignment(ast.Assign([target], ast.BinOp(target, op, value)), [])
            case ast.If(test=test, body=body, orelse=otherwise):
                yield from [f"if ({self.test(test).text}) {{", *_indented(self.block(body, known))]
                if len(otherwise) == 1 and isinstance(otherwise[0], ast.If):
                    first, *rest = self.statement(otherwise[0], known)
                    yield from [f"}} else {first}", *rest]
                else:
                    yield from (
                        ["} else {", *_indented(self.block(otherwise, known)), "}"] if otherwise else ["}"]
                    )
            case ast.While(test=test, body=body, orelse=[]):
                yield from [f"while ({self.test(test).text}) {{", *_indented(self.block(body, known)), "}"]
            case ast.For(target=ast.Name(id=name), iter=values, body=body, orelse=[]):
                opening = self.loop(
                    name, values, {stored for line in body for stored in names_in(line, ast.Store)}
                )
                yield from [*opening, *_indented(self.block(body, {*known, name})), "}"]
            case ast.Return(value=None):
                yield "return;"
            case ast.Return(value=ast.expr() as value):
                text, self.result, _ = self.code(value)
                yield f"return {text};"
            case ast.Expr(value=ast.Call() as value):
                yield f"{self.code(value).text};"
            case ast.Break() | ast.Continue():
                yield f"{ast.unparse(node)};"
            case _:
                raise self.refusal(node)

    def loop(self, name: str, values: ast.expr, changed: set[str]) -> list[str]:
        index = c_name(name) if name != "_" else "repeat"
        match values:
            case ast.Call(func=ast.Name(id="range"), args=arguments) if not changed & {
                name,
                *names_in(values),
            }:
                self.types[name] = INT
                first, last, *steps = [Code("0", INT)] * (len(arguments) == 1) + list(
                    map(self.code, arguments)
                )
                relation = ">" if steps and steps[0].text.startswith("-") else "<"
                step = f" += {steps[0].text}" if steps else "++"
                begin, end = f"long {index} = {first.text}", last.within(SUM)
                if any(isinstance(part, ast.Subscript) for part in ast.walk(values)):
                    begin, end = f"{begin}, {index}_end = {end}", f"{index}_end"  # the body may store to it
                return [f"for ({begin}; {index} {relation} {end}; {index}{step}) {{"]
            case ast.Tuple(elts=cases):
                codes = list(map(self.code, cases))
                kind = self.types[name] = widest(code.type for code in codes)
                chosen = f"({kind}[]) {{{', '.join(code.text for code in codes)}}}[turn]"
                return [
                    f"for (int turn = 0; turn < {len(codes)}; turn++) {{",
                    f"    {declared(kind, name)} = {chosen};",
                ]
        raise self.refusal(values)

    def assignment(self, node: ast.Assign, new: list[str]) -> list[str]:
        lines = []
        match node:
            case ast.Assign(targets=[ast.Tuple(elts=targets)], value=ast.Tuple(elts=values)):
                codes = list(map(self.code, values))
            case ast.Assign(targets=[ast.Tuple(elts=targets)], value=value):
                whole, kept, values = self.code(value), f"kept{node.lineno}", []
                lines = [f"{declared(whole.type, kept)} = {whole.text};"]
                codes = [Code(f"{kept}.{x}", kind) for x, kind in self.translator.structs[whole.type].items()]
            case ast.Assign(targets=targets, value=value):
                values, codes = [value] * len(targets), [self.code(value)] * len(targets)
        # All the values are found before any is stored.
        if any(_overwrites(target, value) for i, target in enumerate(targets) for value in values[i + 1 :]):
            names = [f"kept{node.lineno}_{i}" for i in range(len(codes))]
            lines = [
                f"{declared(code.type, name)} = {code.text};" for name, code in zip(names, codes, strict=True)
            ]
            codes = [Code(name, code.type) for name, code in zip(names, codes, strict=True)]
        for target, code in zip(targets, codes, strict=True):
            if (name := ast.unparse(target)) == "_":
                continue
            self.widen(target, code.type)
            place = self.code(target)
            lines.append(f"{declared(place.type, name) if name in new else place.text} = {code.text};")
            lines += [f"(void) {place.text};"] * (name in new and name not in self.read)
        return lines

    def widen(self, target: ast.expr, kind: str) -> None:
        """A variable takes the widest type of all that is assigned to it."""
        if isinstance(target, ast.Name):
            self.types[target.id] = widest([kind, self.types.get(target.id, kind)])


def _annotated(annotation: ast.expr | None, inferred: str) -> str:
    return ANNOTATED.get(ast.unparse(annotation), inferred) if annotation else inferred


def _zero(kind: str) -> str:
    return "0" if kind in ANNOTATED.values() else "{0}"


def _variables(node: ast.AST) -> set[str]:
    """The names in a statement, apart from its loops' own."""
    if isinstance(node, ast.Name):
        return {node.id}
    names = set().union(*map(_variables, ast.iter_child_nodes(node)))
    return names - set(names_in(node.target)) if isinstance(node, ast.For) else names


def _overwrites(target: ast.expr, value: ast.expr) -> bool:
    """True if storing to `target` may change `value`."""
    place = ast.unparse(target.value if isinstance(target, ast.Subscript) else target)
    return any(ast.unparse(part) == place for part in ast.walk(value) if isinstance(part, ast.expr))


def _indented(lines: Iterable[str]) -> list[str]:
    return [f"    {line}" for line in lines]
