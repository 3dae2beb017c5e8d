"""The numba and mpmath files. Both hold the runtime's own source; for mpmath its numbers take the precision."""

import ast
import math
import re
import textwrap
from collections.abc import Iterator

import numpy as np

from symrep.export.definitions import Source, TopLevel, names_in
from symrep.export.program import Program, filled, listed
from symrep.native import cache

# The runtime's literals up to this size are thresholds of rounding or underflow. Larger ones steer the iteration.
_THRESHOLD = 1e-9
# Constants that grow with `scale`, the working precision over that of a float.
_GROWTH = {
    "NEAREST": "*= scale",
    "REACH": "*= sqrt(scale)",
    "FARTHEST_KINK": "*= sqrt(scale)",
    "DEPTH": "+= log(scale)",
}


def numba_file(program: Program) -> str:
    prelude = filled(
        "numba",
        digest=cache.digest(program.header, program.kernel.text, program.attempt.text)[:16],
        names="".join(f", {a.name}" for a in program.arguments),
        arguments="".join(f", Rows(*{a.name})" if a.rows else f", {a.name}" for a in program.arguments),
    )
    constants, code = _split(program.definitions(_defined_in(prelude)))
    blocks = ["@jit\n" * isinstance(d.node, ast.FunctionDef) + d.text for d in code]
    settings = f"SETTINGS = {listed(program.settings, '[', ']')}"
    blocks.insert(0, "\n".join([settings, *(d.text for d in constants)]))
    initial = {name: listed(literals, "[", "]") for name, literals in program.initial.items()}
    return _file(program, "numba and NumPy", prelude, blocks, initial, rows="", is_refining="False")


def mpmath_file(program: Program) -> str:
    s = program.state
    prelude = filled("mpmath", head=s.parameters + s.axes, iterated=s.m, outputs=s.n * (s.n + 2) + s.results)
    constants, code = _split(program.definitions(_defined_in(prelude)))
    real = [d for d in constants if any(isinstance(d.value(name), float) for name in d.names)]
    names = ["SETTINGS", *(name for d in real for name in d.names)]
    lines = [f"global {line.rstrip(',')}" for line in textwrap.wrap(", ".join(names), 95)]
    lines.append(f"SETTINGS = [R(text) for text in {_as_texts(program.settings)}]")
    for definition in real:
        lines += [
            _precise(definition),
            *(f"{name} {_GROWTH[name]}" for name in definition.names if name in _GROWTH),
        ]
    setter = "def set_constants():\n" + textwrap.indent("\n".join(lines), "    ")
    whole = "\n".join(d.text for d in constants if d not in real)
    initial = {name: _as_texts(literals) for name, literals in program.initial.items()}
    blocks = [whole, setter, *map(_precise, code)]
    return _file(program, "mpmath", prelude, blocks, initial, rows="Rows", is_refining="scale > 1")


def _as_texts(literals: list[str]) -> str:
    """A list of strings that mpmath reads at any precision."""
    return listed([repr(text.replace(".0 / ", "/").removesuffix(".0")) for text in literals], "[", "]")


def _file(
    program: Program,
    needs: str,
    prelude: str,
    blocks: list[str],
    initial: dict[str, str],
    rows: str,
    is_refining: str,
) -> str:
    """`initial` holds each of the screen's arguments as a list, and `rows` is what makes a bound kernel of a tuple."""
    arguments = []
    for name, _, bound, _ in program.arguments:
        values = f"vector({initial[name]})"
        if bound:
            values = f"{rows}({bound.address}, {values}, zeros({bound.work.size}), {bound.inputs}, {bound.outputs})"
        arguments.append(textwrap.indent(f"\n{values},  # {name}", " " * 8))
    fields = [f"    {name}={_field(name, value)}," for name, value in program.state._asdict().items()]
    return filled(
        "python",
        needs=needs,
        header="\n".join(f"# {line}".rstrip() for line in program.header),
        prelude=prelude.rstrip(),
        defaults=listed([f"{name!a}: {value!r}" for name, value in program.defaults.items()], "{", "}"),
        starts=listed(list(map(ascii, program.starts)), "[", "]"),
        results=listed(list(map(ascii, program.results)), "[", "]"),
        messages="\n".join(f"    {message!a}," for message in program.messages),
        first_unsolved=program.first_unsolved,
        code="\n\n\n".join(blocks),
        fields=textwrap.indent("\n".join(fields), "    "),
        is_refining=is_refining,
        arguments="".join(arguments),
        answer_columns=program.answer_columns,
    )


def _field(name: str, value: int | np.ndarray) -> str:
    if not isinstance(value, np.ndarray):
        return "0" if name == "address" else str(value)
    if name == "settings":
        return "vector(SETTINGS)"
    return (
        f"zeros({', '.join(map(str, value.shape))})"
        if value.dtype == float
        else f"integers({value.tolist()})"
    )


def _defined_in(prelude: str) -> set[str]:
    imports = [node for node in ast.parse(prelude).body if isinstance(node, ast.ImportFrom)]
    return {*Source(prelude).definitions, *(alias.name for node in imports for alias in node.names)}


def _split(definitions: list[TopLevel]) -> tuple[list[TopLevel], list[TopLevel]]:
    constants = [definition for definition in definitions if isinstance(definition.node, ast.Assign)]
    return constants, [definition for definition in definitions if definition not in constants]


def _precise(definition: TopLevel) -> str:
    """A definition's text for mpmath: real literals are read at the working precision, and functions are mpmath's."""
    lines = [line.encode() for line in definition.text.split("\n")]
    literals = _reals(ast.parse(definition.text))
    for node in sorted(literals, key=lambda node: -node.col_offset):
        line = lines[node.lineno - 1]
        literal = line[node.col_offset : node.end_col_offset].decode().removesuffix(".0")
        is_threshold = definition.module and 0 < float(literal) <= _THRESHOLD
        new = f"small({round(-math.log10(float(literal)))})" if is_threshold else f'R("{literal}")'
        lines[node.lineno - 1] = line[: node.col_offset] + new.encode() + line[node.end_col_offset :]
    text = b"\n".join(lines).decode().replace("np.ndarray", "list")
    text = re.sub(r"\[np\.uint64\(([^][]*)\)\]", r"[\1]", text)
    if shadowed := set(re.findall(r"\b(?:math|np)\.(\w+)", text)) & set(names_in(definition.node, ast.Store)):
        raise NotImplementedError(
            f"{definition.names[0]} has a variable named like the function {shadowed.pop()}"
        )
    return re.sub(r"\b(?:math|np)\.", "", text)


def _reals(tree: ast.AST) -> Iterator[ast.Constant]:
    """The float literals, and the whole ones that are divided."""
    for node in ast.walk(tree):
        match node:
            case ast.Constant(value=float()):
                yield node
            case ast.BinOp(op=ast.Div(), left=ast.Constant(value=int()) as numerator):
                yield numerator
