"""The numba and mpmath files. Both hold the runtime's own source; for mpmath its numbers take the precision."""

import ast
import textwrap

import numpy as np

from symrep.export.definitions import Source, TopLevel, library
from symrep.export.precise import precise, precise_constants
from symrep.export.program import Program, filled, listed
from symrep.native import cache, jit
from symrep.parameters import MOST_POINTS


def numba_file(program: Program) -> str:
    prelude = filled(
        "numba",
        linking=textwrap.indent(
            "\n\n".join(d.text for d in library(jit.__name__).reached("_Translator", ())), "    "
        ),
        digest=cache.digest(program.header, program.kernel.text, program.attempt.text)[:16],
        names="".join(f", {a.name}" for a in program.arguments),
        arguments="".join(f", Rows(*{a.name})" if a.rows else f", {a.name}" for a in program.arguments),
    )
    constants, code = _split(program.definitions(_defined_in(prelude), "python"))
    blocks = [_decorator(definition) + definition.text for definition in code]
    settings = f"SETTINGS = {listed(program.settings, '[', ']')}"
    blocks.insert(0, "\n".join([settings, *(d.text for d in constants)]))
    initial = {name: listed(literals, "[", "]") for name, literals in program.initial.items()}
    return _file(program, "numba and NumPy", prelude, blocks, initial, rows="")


def _decorator(definition: TopLevel) -> str:
    if not isinstance(definition.node, ast.FunctionDef):
        return ""
    return "@allocating\n" if definition.allocates else "@jit\n"


def mpmath_file(program: Program) -> str:
    s = program.state
    outputs = s.n * (s.n + 2) + s.results
    prelude = filled(
        "mpmath", digits=program.digits, head=s.parameters + s.axes, iterated=s.m, outputs=outputs
    )
    constants, code = _split(program.definitions(_defined_in(prelude), "python"))
    real = [d for d in constants if any(isinstance(d.value(name), float) for name in d.names)]
    names = ["SETTINGS", *(name for d in real for name in d.names)]
    lines = [f"global {line.rstrip(',')}" for line in textwrap.wrap(", ".join(names), 95)]
    lines += [f"SETTINGS = vector({_as_texts(program.settings)})", *map(precise_constants, real)]
    setter = "def set_constants():\n" + textwrap.indent("\n".join(lines), "    ")
    whole = "\n".join(d.text for d in constants if d not in real)
    initial = {name: _as_texts(literals) for name, literals in program.initial.items()}
    return _file(program, "mpmath", prelude, [whole, setter, *map(precise, code)], initial, rows="Rows")


def _as_texts(literals: list[str]) -> str:
    """A list of strings that can be read at any precision."""
    return listed([repr(text.replace(".0 / ", "/").removesuffix(".0")) for text in literals], "[", "]")


def _file(
    program: Program,
    needs: str,
    prelude: str,
    blocks: list[str],
    initial: dict[str, str],
    rows: str,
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
        whole=listed(list(map(ascii, program.whole)), "[", "]"),
        most_points=MOST_POINTS,
        starts=listed(list(map(ascii, program.starts)), "[", "]"),
        results=listed(list(map(ascii, program.results)), "[", "]"),
        messages="\n".join(f"    {message!a}," for message in program.messages),
        first_unsolved=program.first_unsolved,
        code="\n\n\n".join(blocks),
        fields=textwrap.indent("\n".join(fields), "    "),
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
