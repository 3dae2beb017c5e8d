"""What every target shares: the header, the names and messages, and the function `attempt` that checks and solves.

A user's names and formulas appear only in the header and in strings. The code refers to them by position.
"""

from __future__ import annotations

import ast
import math
import re
import string
import textwrap
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import Any

import numpy as np

from symrep.compiler.kernels import Tables
from symrep.errors import InputError
from symrep.export.definitions import Source, TopLevel, flattened, library, names_in
from symrep.export.screen_code import Argument, ScreenCode
from symrep.export.screening import Screen
from symrep.numeric import state as solver_state
from symrep.parameters import Parameter

WIDTH = 110
_SIGNS = {"real": "-inf < {} < inf", "positive": "0.0 < {} < inf", "negative": "-inf < {} < 0.0"}
_SIGNS["nonnegative"] = "0.0 <= {} < inf"
_ATTEMPT = '''\
from symrep.numeric.solver import solve_points
from symrep.numeric.state import EASY, GIVEN, {statuses}, State
{imports}


def attempt(
    s: State,
    points: np.ndarray,
    start: np.ndarray,
    tolerance: float,
    answers: np.ndarray,
    results: np.ndarray,
    is_refining: bool,{arguments}
) -> int:
    """Fill `results` for the one row of `points` and return 0, or return the index of a refusal in MESSAGES.

    With `is_refining`, `start` is a solution that has passed the model's own checks at a lower precision.
    """
    point, answer = points[0], answers[0]
{body}
    return 0
'''


@dataclass(frozen=True)
class Program:
    """A solver, ready to be written in any language. The messages before `first_unsolved` are about bad input."""

    header: list[str]
    defaults: dict[str, float | None]
    starts: list[str]
    results: list[str]
    messages: list[str]
    first_unsolved: int
    state: solver_state.State
    settings: list[str]
    kernel: Source
    attempt: Source
    screen_code: ScreenCode | None
    initial: dict[str, list[str]]  # as literals: each of the screen's vectors, or its kernel's settings

    @property
    def arguments(self) -> list[Argument]:
        """The further arguments that `attempt` takes, for the model's own checks."""
        return self.screen_code.arguments if self.screen_code else []

    @property
    def answer_columns(self) -> int:
        return self.state.n + self.state.results + solver_state.OUTCOME_COLUMNS

    def definitions(self, provided: Collection[str]) -> list[TopLevel]:
        """The code that a target lacks, each definition before its users."""
        reached = self.kernel.reached("kernel", provided)
        reached += self.screen_code.kernels(provided) if self.screen_code else []
        return list(flattened(reached + self.attempt.reached("attempt", {*provided, "run_rows"})))


def program(
    screen: Screen, description: str, known: Mapping[str, Parameter], tables: Tables, reported: Sequence[str]
) -> Program:
    theory, premises = screen.theory, screen.premises
    screen_code = ScreenCode(screen, tables) if screen.steps else None
    spec = theory.kernel.spec
    parameters = [known.get(name) or Parameter(name) for name in theory.parameters]
    # A parameter that does not enter these equations is still accepted, as the library accepts it.
    parameters += [p for p in known.values() if p.name not in theory.parameters and p.default is not None]
    state = theory.state(tables, {})
    starts = list(spec["unknowns"])[: state.m]
    places = {parameter.name: f"point[{index}]" for index, parameter in enumerate(parameters)}
    answers = {name: f"answer[{theory.columns[name]}]" for name in reported}
    messages, lines = ["ok"], []

    def refuse(condition: str, message: str) -> None:
        lines.extend([f"if {condition}:", f"    return {len(messages)}"])
        messages.append(message)

    for parameter in parameters:
        refuse(
            f"not ({_allows(parameter, places[parameter.name])})",
            f"{parameter.name} must be {parameter.domain}",
        )
    # A premise about a result can be checked only after solving.
    late = {message: text for message, text in premises.items() if answers.keys() & names_in(ast.parse(text))}
    for message, text in premises.items():
        if message not in late:
            refuse(f"not ({_by_position(text, places)})", message)
    for index, name in enumerate(starts):
        domain, given = spec["unknowns"][name], f"start[{index}]"
        is_refused = f"{given} == {given} and not ({_SIGNS[domain].format(given)})"
        refuse(is_refused, f"the starting value of {name} must be {domain}")
    refuse("not (0.0 < tolerance < 1.0)", "the tolerance must be between 0 and 1")
    own = {code: screen.refusals[code] for code in (*screen.bad_input, *screen.refusals)}
    first_own, first_unsolved = len(messages), len(messages) + len(screen.bad_input)
    messages += own.values()

    lines += ["for i in range(s.m):", "    s.scratch[GIVEN, i] = start[i]"]
    for index, name in enumerate(theory.parameters):
        lines.append(f"s.scratch[EASY, {index}] = {spec['easy'].get(name, math.nan)!r}")
    solve = "solve_points(s, points, tolerance, answers)"
    if screen_code:
        checks = list(screen_code.lines(places))
        for index, code in enumerate(own, first_own):
            checks += [f"if code == {code}:", f"    return {index}"]
        lines += ["if is_refining:", f"    {solve}", "else:", *(f"    {line}" for line in checks)]
    else:
        lines.append(solve)
    lines += [f"status, culprit = int(answer[{len(theory.columns)}]), {answers['residual']}"]
    statuses = library(solver_state.__name__).definitions["SOLVED"].names[1:]
    for status in statuses:
        causes = dict.fromkeys(
            theory.cause(getattr(solver_state, status), index) for index in range(state.n + state.results)
        )
        for index, cause in enumerate(causes):
            refuse(f"status == {status}" + f" and culprit == {index}.0" * (len(causes) > 1), cause)
    for message, text in late.items():
        refuse(f"not ({_by_position(text, places | answers)})", message)
    lines += [f"results[{index}] = {answer}" for index, answer in enumerate(answers.values())]

    arguments = screen_code.arguments if screen_code else []
    attempt = _ATTEMPT.format(
        statuses=", ".join(statuses),
        imports="\n".join(screen_code.imports if screen_code else []),
        arguments="".join(f"\n    {argument.name}," for argument in arguments),
        body=textwrap.indent("\n".join(lines), "    "),
    )
    return Program(
        header=list(_header(description, parameters, list(answers))),
        defaults={parameter.name: parameter.default for parameter in parameters},
        starts=starts,
        results=list(answers),
        messages=messages,
        first_unsolved=first_unsolved,
        state=state,
        settings=_settings(state.settings, [tables[name] for name in spec["tables"]]),
        kernel=Source(theory.kernel.source),
        attempt=Source(attempt),
        screen_code=screen_code,
        initial={a.name: _settings(a.constants, [tables[name] for name in a.tables]) for a in arguments},
    )


def filled(template: str, **fields: Any) -> str:
    return string.Template(Path(__file__).with_name(f"{template}.template").read_text()).substitute(fields)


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
        default = "" if p.default is None else f", by default {p.default:g}"
        lines.append(f"{p.name}: {p.meaning}{'; ' * bool(p.meaning)}{p.domain}{default}")
    lines += ["", *textwrap.wrap(f"It reports {', '.join(results)}.", WIDTH - 10)]
    for line in lines:
        yield "".join(c if c.isprintable() else ascii(c)[1:-1] for c in line).rstrip()
