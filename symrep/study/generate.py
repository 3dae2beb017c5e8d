"""A model's stand-alone solver, headed by what it solves."""

import inspect
import reprlib
import textwrap

from symrep.export.solvers import export
from symrep.study.declaration import Declaration


def solver_source(model: Declaration, target: str, derivation: str) -> str:
    screen, lines = model.screen(), [f"Model: {model.name}"]
    if model.options:
        lines += [inspect.cleandoc(type(model).__doc__ or "").partition("\nArgs:")[0].strip(), ""]
    for name, value in model.options.items():
        lines.append(f"{name}: {value if isinstance(value, str) else reprlib.repr(value)}")
    if absent := [name for name in model.results if name not in model.theory.results]:
        note = f"This file solves the equations below. It leaves out what symrep adds to them: {', '.join(absent)}."
        lines += ["", *textwrap.wrap(note, 100)]
    description = "\n".join([*lines, "", derivation])
    return export(screen, target, description, model.parameters, model.tables, list(model.theory.columns))
