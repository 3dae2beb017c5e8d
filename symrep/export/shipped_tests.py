"""The pytest file that is shipped beside a solver, and where it may be written."""

import pprint
import textwrap
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from symrep.errors import InputError
from symrep.export.program import WIDTH, filled
from symrep.native import cache
from symrep.tables import output

FLOAT_DIGITS = 9
MARGIN = 6  # times the tolerance that is asked for
_SPARE_DIGITS = 5  # that the stored values have beyond what an mpmath solver is asked for
_RUN_PYTHON = "return [sys.executable, SOLVER]"
_COMPILE_C = '''\
"""The solver, built by the compiler that CC names."""
program = tmp_path_factory.mktemp("solver") / "solver"
compiler = shlex.split(os.environ.get("CC", "cc"))
subprocess.run([*compiler, "-O2", "-xc", SOLVER, "-o", program, "-lm"], check=True)
return [program]'''


class Case(NamedTuple):
    """A command's words, and for each point whether it has an answer, and its values as text, good to `digits`."""

    words: list[str]
    digits: int
    rows: list[tuple[bool, dict[str, str]]]


class Refusal(NamedTuple):
    words: list[str]
    exit_status: int
    message: str


def tests_source(
    solver: Path,
    target: str,
    cases: Sequence[Case],
    refusals: Sequence[Refusal],
    least_sizes: Mapping[str, float],
) -> str:
    def asked(case: Case) -> int:
        return max(case.digits - _SPARE_DIGITS, FLOAT_DIGITS) if target == "mpmath" else FLOAT_DIGITS

    modules = ("os", "shlex", "subprocess") if target == "c" else ("subprocess", "sys")
    body = filled(
        "test",
        imports="\n".join(f"import {module}" for module in modules),
        solver=ascii(solver.name),
        cases=_literal([(case.words, asked(case), case.rows) for case in cases]),
        least_sizes=_literal(dict(least_sizes)),
        refusals=_literal([tuple(refusal) for refusal in refusals]),
        margin=MARGIN,
        command=textwrap.indent(_COMPILE_C if target == "c" else _RUN_PYTHON, "    "),
    )
    return _heading(solver) + _checksum(body) + body


def tests_path(solver: Path) -> Path:
    """test_NAME.py, or with the extension in it if that is another solver's. Only unedited tests are replaced."""
    stem = solver.stem.replace(".", "_")  # pytest cannot import a name with a dot
    path = solver.with_name(f"test_{stem}.py")
    if _content(path).startswith(_MARK) and not _content(path).startswith(_heading(solver)):
        path = solver.with_name(f"test_{solver.name.replace('.', '_')}.py")
    output.destination(path)
    body = _content(path).split("\n", 2)[-1]
    if path.exists() and _content(path) != _heading(solver) + _checksum(body) + body:
        raise InputError(
            f"cannot write {path}: it is not as symrep wrote it for {solver.name}, and would be lost. "
            "Move it, or give the solver another name"
        )
    return path


_MARK = "# Written by `symrep generate --tests` for "


def _heading(solver: Path) -> str:
    return f"{_MARK}{solver.name!a}.\n"


def _checksum(body: str) -> str:
    return (
        f"# It is written again unless it has been edited, which this checksum tells: {cache.digest(body)}\n"
    )


def _content(path: Path) -> str:
    with output.writing(path):
        return path.read_text(encoding="utf-8", errors="replace") if path.is_file() else ""


def _literal(value: object) -> str:
    return "(\n" + textwrap.indent(pprint.pformat(value, width=WIDTH - 4, sort_dicts=False), "    ") + "\n)"
