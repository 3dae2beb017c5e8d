"""The C99 file: the translated runtime and kernel, between the parts in `c.template`."""

import re
from collections.abc import Iterable, Iterator

import numpy as np

from symrep.export.expressions import (
    BOOL,
    INT,
    INTEGERS,
    MATRIX,
    PROVIDED,
    REAL,
    STATE,
    VECTOR,
    declared,
)
from symrep.export.program import Program, filled, listed
from symrep.export.translation import Translator
from symrep.numeric.rows import Rows
from symrep.parameters import MOST_POINTS

# Python's arithmetic, where C's differs: on NaN and on negative numbers. Then NumPy's views.
HELPERS = {
    "real_min": "static double real_min(double a, double b) { return b < a ? b : a; }",
    "real_max": "static double real_max(double a, double b) { return b > a ? b : a; }",
    "whole_min": "static long whole_min(long a, long b) { return b < a ? b : a; }",
    "whole_max": "static long whole_max(long a, long b) { return b > a ? b : a; }",
    "remainder_of": "static long remainder_of(long a, long b) { return (a % b + b) % b; }",
    "quotient_of": "static long quotient_of(long a, long b) { return (a - (a % b + b) % b) / b; }",
    "slice_of": "static Vector slice_of(Vector v, long from, long to) { return (Vector) {v.data + from, to - from}; }",
    "row_of": "static Vector row_of(Matrix m, long row) { return (Vector) {&AT(m, row, 0), m.columns}; }",
    "rows_of": "static Matrix rows_of(Matrix m, long a, long b) { return (Matrix) {&AT(m, a, 0), b - a, m.columns}; }",
}
# A longer string need not compile.
_LONGEST_STRING = 4000


def c_file(program: Program) -> str:
    fields = {name: _type(value) for name, value in program.state._asdict().items()}
    rows = dict(zip(Rows._fields, (INT, VECTOR, VECTOR, INT, INT), strict=True))
    translator = Translator(
        program.definitions(PROVIDED, "c", "arrays", "pool"), {"State": fields, "Rows": rows}
    )
    kinds = ["Rows" if argument.rows else VECTOR for argument in program.arguments]
    translator.function("attempt", [STATE, MATRIX, VECTOR, REAL, MATRIX, VECTOR, BOOL, *kinds])
    code = "\n\n".join(translator.functions.values())
    arrays = [value for name, value in program.state._asdict().items() if fields[name] in (VECTOR, MATRIX)]
    state_size = sum(array.size for array in arrays)
    defaults = ["nan" if value is None else repr(float(value)) for value in program.defaults.values()]
    return filled(
        "c",
        header="\n".join(f" * {_commented(line)}".rstrip() for line in program.header),
        parameter_count=len(program.defaults),
        start_count=len(program.starts),
        result_count=len(program.results),
        parameters=_strings(program.defaults),
        defaults=_numbers(defaults),
        is_whole=listed(
            [*(str(name in program.whole).lower() for name in program.defaults), "false"], "{", "}"
        ),
        most_points=MOST_POINTS,
        starts=_strings(program.starts),
        results=_strings(program.results),
        messages="\n".join(f"    {_quoted(message)}," for message in program.messages),
        first_unsolved=program.first_unsolved,
        settings=_numbers(program.settings),
        constants="\n".join(
            f"#define {name} {value}" for name, value in sorted(translator.constants.items())
        ),
        arrays=filled("arrays"),
        structs="\n\n".join(_struct(name, members) for name, members in translator.structs.items()),
        helpers="\n".join(
            [text for name, text in HELPERS.items() if name in code] + [filled("pool")] * ("Pool" in code)
        ),
        code=code,
        memory=state_size + sum(a.rows.work.size for a in program.arguments if a.rows) + 1,
        declarations="".join(f"\n    {line}" for line in _declarations(program, state_size)),
        arguments="".join(f", {a.name}" for a in program.arguments),
        state="\n".join(f"        {line}," for line in _initialisers(program, fields)),
        answer_columns=program.answer_columns,
    )


def _type(value: int | np.ndarray) -> str:
    if not isinstance(value, np.ndarray):
        return INT
    return MATRIX if value.ndim == 2 else VECTOR if value.dtype == float else INTEGERS


def _struct(name: str, members: dict[str, str]) -> str:
    lines = (f"    {declared(kind, member)};" for member, kind in members.items())
    return "\n".join(["typedef struct {", *lines, f"}} {name};"])


def _initialisers(program: Program, fields: dict[str, str]) -> Iterator[str]:
    offset = 0
    for name, value in program.state._asdict().items():
        if fields[name] == INT:
            yield f".{name} = {0 if name == 'address' else value}"
        elif fields[name] == INTEGERS:
            yield f".{name} = (const long[]) {{{', '.join(map(str, value.tolist() or [0]))}}}"
        else:
            yield f".{name} = {{memory + {offset}, {', '.join(map(str, value.shape))}}}"
            offset += value.size


def _declarations(program: Program, offset: int) -> Iterator[str]:
    """C variables for the arguments of the model's checks. Their kernels work in `memory`, from `offset` on."""
    for name, entries, rows, _ in program.arguments:
        values = _numbers(program.initial[name]).replace("\n", "\n    ")
        vector = f"{{(double[]) {values}, {len(entries)}}}"
        if rows:
            work = f"{{memory + {offset}, {rows.work.size}}}"
            yield f"const Rows {name} = {{{rows.address}, {vector}, {work}, {rows.inputs}, {rows.outputs}}};"
            offset += rows.work.size
        else:
            yield f"const Vector {name} = {vector};"


def _numbers(literals: Iterable[str]) -> str:
    """An initialiser, with one entry more since C has no empty ones."""
    return listed(
        [*(text.replace("inf", "INFINITY").replace("nan", "NAN") for text in literals), "0.0"], "{", "}"
    )


def _commented(line: str) -> str:
    """A line for a C comment: with nothing that opens or closes a comment, and no trigraph."""
    return re.sub(r"(?<=\*)(?=/)|(?<=/)(?=\*)|(?<=\?)(?=\?)", " ", line)


def _quoted(text: str) -> str:
    plain = text.encode(errors="replace")[:_LONGEST_STRING]
    return '"{}"'.format(
        "".join(chr(b) if 32 <= b < 127 and chr(b) not in '"\\?' else f"\\{b:03o}" for b in plain)
    )


def _strings(texts: Iterable[str]) -> str:
    return listed([*map(_quoted, texts), "NULL"], "{", "}")
