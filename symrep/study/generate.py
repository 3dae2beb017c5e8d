"""A model's stand-alone solver, headed by what it solves, and the tests that are shipped with it."""

import inspect
import os
import re
import reprlib
import textwrap
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from symrep.errors import InputError
from symrep.export.program import accepted_parameters
from symrep.export.screening import Screen
from symrep.export.shipped_tests import tests_path, tests_source
from symrep.export.solvers import export
from symrep.parameters import LIMIT, Parameter, holds_limit, unknown
from symrep.study.declaration import Declaration
from symrep.study.stored_values import StoredValues
from symrep.symbolic.laws import Coordinate
from symrep.tables import output

_MOST_PRECISE_DIMENSIONS = 3


def generate(
    model: Declaration,
    derivation: Callable[[], str],
    target: str,
    file: str | os.PathLike[str] | None,
    values: Mapping[str, Any],
    *,
    tests: bool,
) -> str:
    """The solver's source. Files are checked before the work, and written only once all of it is done."""
    refuse_limits(values)
    model.check_exportable(values)
    path = None if file is None else output.destination(file)
    if tests and (path is None or output.is_stream(path)):
        raise InputError("tests are written beside the solver, so it needs a file: give --output")
    if values and not tests:
        raise InputError(f"a solver holds for any {', '.join(values)}: values are points for its tests")
    beside = tests_path(path) if path and tests else None
    screen = model.screen()
    if screen.theory.kernel.is_sampled:
        raise InputError(
            "an average over more than four variables is sampled, so this theory stays in the library"
        )
    if tests and any(
        x.size > _MOST_PRECISE_DIMENSIONS for x in screen.theory.system.free_energy.atoms(Coordinate)
    ):
        raise InputError(
            f"tests store values from mpmath, which takes hours for an average over more than "
            f"{_MOST_PRECISE_DIMENSIONS} variables: leave out --tests"
        )
    screen = screen.precise if target == "mpmath" else screen
    description = _description(model, screen, derivation())
    source = export(screen, target, description, model.parameters, model.tables)
    if path and path.suffix == ".py" and re.search(rf"(?m)^(import|from) {re.escape(path.stem)}\b", source):
        raise InputError(
            f"{path.name} would hide the module {path.stem}, which it imports: give it another name"
        )
    if path and beside:
        given = _as_typed(values, accepted_parameters(screen, model.parameters))
        precise = (
            source
            if target == "mpmath"
            else export(screen.precise, "mpmath", description, model.parameters, model.tables)
        )
        stored = StoredValues(model, screen.precise, precise)
        output.write(
            beside, tests_source(path, target, *stored.cases_and_refusals(given), stored.least_sizes)
        )
    if path:
        output.write(path, source)
    return source


def refuse_limits(values: Mapping[str, Any]) -> None:
    for name in (name for name, given in values.items() if holds_limit(given)):
        raise InputError(f"an exported solver does not take the limit {name}={LIMIT}: use solve for that")


def _as_typed(values: Mapping[str, Any], parameters: list[Parameter]) -> dict[str, str]:
    known, words = {parameter.name: parameter for parameter in parameters}, {}
    for name, given in values.items():
        if name not in known:
            raise InputError(unknown("parameter", name, known))
        if given is not None:
            numbers = np.ravel(known[name].read(given)).tolist()
            words[name] = "".join(given.split()) if isinstance(given, str) else ",".join(map(repr, numbers))
    return words


def _description(model: Declaration, screen: Screen, derivation: str) -> str:
    lines, notes = [f"Model: {model.name}"], []
    if model.options:
        lines += [inspect.cleandoc(type(model).__doc__ or "").partition("\nArgs:")[0].strip(), ""]
    for name, value in model.options.items():
        lines.append(f"{name}: {value if isinstance(value, str) else reprlib.repr(value)}")
    absent = [name for name in model.results if name not in screen.reported]
    if others := [name for name in absent if name in screen.of_other_solutions]:
        notes.append(f"This file refines one solution, so it leaves out {', '.join(others)}.")
    elif absent:
        notes.append(
            "This file solves the equations below as they stand, with no correction for a finite size. "
            f"It leaves out what symrep adds to them: {', '.join(absent)}."
        )
    if not model.predicts_by_itself:
        notes.append(
            "Of several solutions it gives the one that its iteration reaches, which --start changes. "
            "That one may be unstable, where symrep would search on for a stable one."
        )
    for name, (low, high) in screen.theory.bounds.items():
        notes.append(f"The unknown {name} is confined between {low:g} and {high:g}.")
    if type(model).check_points is not Declaration.check_points and not (screen.steps or screen.premises):
        notes.append("It checks each parameter's range, but does not carry the model's `check_points`.")
    for note in notes:
        lines += ["", *textwrap.wrap(note, 100)]
    return "\n".join([*lines, "", derivation])
