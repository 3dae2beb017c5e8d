"""What every target shares: the header, the names and messages, and the function `attempt` that checks and solves.

A user's names and formulas appear only in the header and in strings. The code refers to them by position.
"""

from __future__ import annotations

import ast
import math
import re
import string
import textwrap
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import Any

import numpy as np

from symrep.compiler.joined import JoinedKernel
from symrep.compiler.kernels import Tables
from symrep.errors import InputError
from symrep.export.definitions import Source, TopLevel, flattened, library, names_in
from symrep.export.screen_code import Argument, ScreenCode, called
from symrep.export.screening import Screen
from symrep.numeric import state as solver_state
from symrep.parameters import Parameter

WIDTH = 110
_SIGNS = {"real": "-inf < {} < inf", "positive": "0.0 < {} < inf", "negative": "-inf < {} < 0.0"}
_SIGNS["nonnegative"] = "0.0 <= {} < inf"
# A function, macro or constant at the top level of a template, in C or in Python.
_DEFINED = re.compile(r"(?m)^(?:#define |\w[\w *]*?)?\b(\w+)(?:\(|(?:\[\])? =| \$)")
_ATTEMPT = '''\
from symrep.numeric.solver import solve_points
from symrep.numeric.state import EASY, GIVEN, LEAST_SIZE, PAST, {statuses}, State
{imports}


def lay_out(s: State) -> None:
    """What the driver and the kernel expect to find in their memory."""
{layout}


def attempt(
    s: State,
    points: np.ndarray,
    start: np.ndarray,
    tolerance: float,
    answers: np.ndarray,
    results: np.ndarray,
    is_refining: bool,{arguments}
) -> int:
    """Fill `results` for the last of `points` and return 0, or return the index of a refusal in MESSAGES.

    The other points are those that have just been solved in a row, and their solution is followed.
    With `is_refining` the point comes twice, and `start` is its solution at a lower precision, which has passed the
    model's own checks.
    """
    point, answer = points[len(points) - 1], answers[0]
{body}
    return 0
'''


@dataclass(frozen=True)
class Program:
    """A solver, ready to be written in any language. The messages before `first_unsolved` are about bad input."""

    header: list[str]
    defaults: dict[str, float | None]
    whole: list[str]  # the parameters that are whole numbers
    digits: int
    starts: list[str]
    results: list[str]
    messages: list[str]
    first_unsolved: int
    state: solver_state.State
    settings: list[str]
    kernel: Source
    attempt: Source
    screen_code: ScreenCode
    initial: dict[str, list[str]]  # as literals: each of the screen's vectors, or its kernel's settings

    @property
    def arguments(self) -> list[Argument]:
        """The further arguments that `attempt` takes, for the model's own checks."""
        return self.screen_code.arguments

    @property
    def answer_columns(self) -> int:
        return self.state.n + self.state.results + solver_state.OUTCOME_COLUMNS

    def definitions(self, provided: Collection[str], *templates: str) -> list[TopLevel]:
        """The code that a target lacks, each definition before its users, and none named like one in its templates."""
        reached = self.screen_code.kernels(provided)
        provided = {*provided, "run_rows"}
        reached += self.kernel.reached("kernel", provided) + self.attempt.reached("attempt", provided)
        return flattened(reached, _DEFINED.findall("".join(map(_text, templates))))


def program(screen: Screen, description: str, known: Mapping[str, Parameter], tables: Tables) -> Program:
    theory, premises, screen_code = screen.theory, screen.premises, ScreenCode(screen, tables)
    spec = theory.kernel.spec
    parameters = accepted_parameters(screen, known)
    state = theory.state(tables, {})
    starts = list(spec["unknowns"])[: state.m]
    places = {parameter.name: f"point[{index}]" for index, parameter in enumerate(parameters)}
    answers = {name: f"answer[{theory.columns[name]}]" for name in screen.reported if name in theory.columns}
    messages, lines = ["ok"], []

    def refuse(condition: str, message: str) -> None:
        lines.extend([f"if {condition}:", f"    return {len(messages)}"])
        messages.append(message)

    for parameter in parameters:
        place = places[parameter.name]
        is_given = (
            f"{place} != {screen.left_out[parameter.name]!r} and "
            if parameter.name in screen.left_out
            else ""
        )
        refuse(f"{is_given}not ({_allows(parameter, place)})", f"{parameter.name} must be {parameter.domain}")
    # A premise about a result can be checked only after solving.
    late = {message: text for message, text in premises.items() if answers.keys() & names_in(ast.parse(text))}
    for message, text in premises.items():
        if message not in late:
            refuse(f"not ({_by_position(text, places)})", message)
    for index, name in enumerate(starts):
        domain, given = spec["unknowns"][name], f"start[{index}]"
        conditions = {domain: _SIGNS[domain].format(given)}
        if name in theory.bounds:
            low, high = theory.bounds[name]
            conditions[f"between {low:g} and {high:g}"] = f"{low!r} < {given} < {high!r}"
        for words, condition in conditions.items():  # a solution that is being refined may lie at the edge
            is_refused = f"not is_refining and {given} == {given} and not ({condition})"
            refuse(is_refused, f"the starting value of {name} must be {words}")
    refuse("not (0.0 < tolerance < 1.0)", "the tolerance must be between 0 and 1")
    own = {code: screen.refusals[code] for code in (*screen.bad_input, *screen.refusals)}
    first_own, first_unsolved = len(messages), len(messages) + len(screen.bad_input)
    messages += own.values()

    lines += ["lay_out(s)", "for i in range(s.m):", "    s.scratch[GIVEN, i] = start[i]"]
    lines += ["    if is_refining:", "        s.scratch[PAST, i] = start[i]"]
    lines += ["for i in range(len(answer)):", "    answer[i] = nan", *screen_code.bindings(places)]
    lines += [called(screen.prepare)] if screen.prepare else []
    solve = "solve_points(s, points, tolerance, answers)"
    if screen.steps:
        checks = [f"code = {called(step)}" for step in screen.steps]
        for index, code in enumerate(own, first_own):
            checks += [f"if code == {code}:", f"    return {index}"]
        lines += ["if is_refining:", f"    {solve}", "else:", *(f"    {line}" for line in checks)]
    else:
        lines.append(solve)
    lines += [f"status, culprit = int(answer[len(answer) - 1]), {answers['residual']}"]
    statuses = library(solver_state.__name__).definitions["SOLVED"].names[1:]
    for status in statuses:
        causes = dict.fromkeys(
            theory.cause(getattr(solver_state, status), index) for index in range(state.n + state.results)
        )
        for index, cause in enumerate(causes):
            refuse(f"status == {status}" + f" and culprit == {index}.0" * (len(causes) > 1), cause)
    for message, text in late.items():
        refuse(f"not ({_by_position(text, places | answers)})", message)
    lines += [f"results[{screen.reported.index(name)}] = {answer}" for name, answer in answers.items()]
    lines += [called(screen.complete)] if screen.complete else []

    arguments = screen_code.arguments
    attempt = _ATTEMPT.format(
        statuses=", ".join(statuses),
        imports="\n".join(screen_code.imports),
        layout=textwrap.indent(
            "\n".join(_layout(screen, state, screen_code.part_numbers)) or "return", "    "
        ),
        arguments="".join(f"\n    {argument.name}," for argument in arguments),
        body=textwrap.indent("\n".join(lines), "    "),
    )
    return Program(
        header=list(_header(description, parameters, screen.reported)),
        defaults={p.name: screen.left_out.get(p.name, p.default) for p in parameters},
        whole=[p.name for p in parameters if p.whole],
        digits=screen.digits,
        starts=starts,
        results=screen.reported,
        messages=messages,
        first_unsolved=first_unsolved,
        state=state,
        settings=_settings(state.settings, [tables[name] for name in spec["tables"]]),
        kernel=Source(theory.kernel.source),
        attempt=Source(attempt),
        screen_code=screen_code,
        initial={a.name: _settings(a.constants, [tables[name] for name in a.tables]) for a in arguments},
    )


def accepted_parameters(screen: Screen, known: Mapping[str, Parameter]) -> list[Parameter]:
    """The theory's own, and then those that the library accepts although they do not enter these equations."""
    own = screen.theory.parameters
    others = [
        p
        for p in known.values()
        if p.name not in own and (p.default is not None or p.name in screen.left_out)
    ]
    return [known.get(name) or Parameter(name) for name in own] + others


def _layout(screen: Screen, state: solver_state.State, part_numbers: list[int]) -> Iterator[str]:
    kernel = screen.theory.kernel
    for index, name in enumerate(screen.theory.parameters):
        yield f"s.scratch[EASY, {index}] = {kernel.spec['easy'].get(name, math.nan)!r}"
    for index, size in enumerate(state.scratch[solver_state.LEAST_SIZE].tolist()):
        if size:
            yield f"s.scratch[LEAST_SIZE, {index}] = {size!r}"
    if isinstance(kernel, JoinedKernel):
        work = kernel.work_for(part_numbers)
        yield from (f"s.work[{index}] = {work[index]:.1f}" for index in np.flatnonzero(work))


def filled(template: str, **fields: Any) -> str:
    return string.Template(_text(template)).substitute(fields)


def _text(template: str) -> str:
    return Path(__file__).with_name(f"{template}.template").read_text()


def listed(items: Collection[str], opening: str, closing: str) -> str:
    """The items in brackets: on one line if they fit, else on as few as they need."""
    if len(line := ", ".join(items)) < WIDTH - 45:
        return opening + line + closing
    rows = [""]
    for item in items:
        if rows[-1] and len(rows[-1] + item) > WIDTH - 6:
            rows.append("")
        rows[-1] += f" {item},"
    return "\n".join([opening, *(f"   {row}" for row in rows), closing])


def _allows(parameter: Parameter, x: str) -> str:
    lower = (
        f"{float(parameter.at_least)!r} <="
        if parameter.at_least > parameter.above
        else f"{float(parameter.above)!r} <"
    )
    upper = (
        f"<= {float(parameter.at_most)!r}"
        if parameter.at_most < parameter.below
        else f"< {float(parameter.below)!r}"
    )
    return f"{lower} {x} {upper}" + f" and {x} == np.floor({x})" * parameter.whole


def _by_position(text: str, places: Mapping[str, str]) -> str:
    return re.sub(r"(?<![\w.])[^\W\d]\w*", lambda name: places.get(name[0], name[0]), text)


def _settings(settings: np.ndarray, tables: list[Any]) -> list[str]:
    """A kernel's settings as literals. The tables' weights are fractions, so that they sum to 1 at any precision."""
    data: list[str] = []
    for table in tables:
        points, weights = table if isinstance(table, tuple) else (table, np.ones(len(table)))
        if not (np.isfinite(points).all() and np.isfinite(weights).all()):
            raise InputError("a table to export must hold finite numbers")
        exact = [Fraction(repr(float(weight))) for weight in weights]
        total = sum(exact)
        data += [repr(float(point)) for point in points]
        data += ["{}.0 / {}.0".format(*(weight / total).as_integer_ratio()) for weight in exact]
    return [*map(repr, settings[: len(settings) - len(data)].tolist()), *data]


def _header(description: str, parameters: list[Parameter], results: list[str]) -> Iterator[str]:
    """Lines of printable text, so that none can end a comment that runs to the end of its line."""
    lines = [*description.strip().split("\n"), "", "Parameters", "----------"]
    for p in parameters:
        default = ", and may be left out" * p.optional if p.default is None else f", by default {p.default:g}"
        lines.append(f"{p.name}: {p.meaning}{'; ' * bool(p.meaning)}{p.domain}{default}")
    lines += ["", *textwrap.wrap(f"It reports {', '.join(results)}.", WIDTH - 10)]
    for line in lines:
        yield "".join(c if c.isprintable() else ascii(c)[1:-1] for c in line).rstrip()
