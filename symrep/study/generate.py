"""A model's stand-alone solver, headed by what it solves."""

from __future__ import annotations

import inspect
import reprlib
import textwrap
from typing import TYPE_CHECKING

from symrep.export.screening import ScreenedTheory
from symrep.export.solvers import export

if TYPE_CHECKING:
    from symrep.study.model import Model


def solver_source(model: Model, target: str) -> str:
    premises, computed = model.premises(), model.theory.results
    lines = [f"Model: {model.name}"]
    if model.options is not None:
        lines += [inspect.cleandoc(type(model).__doc__ or "").partition("\nArgs:")[0].strip(), ""]
    for name, value in (model.options or {}).items():
        lines.append(f"{name}: {value if isinstance(value, str) else reprlib.repr(value)}")
    if absent := [name for name in model.results if name not in computed]:
        note = f"This file solves the equations below. It leaves out what symrep adds to them: {', '.join(absent)}."
        lines += ["", *textwrap.wrap(note, 100)]
    description = "\n".join([*lines, "", model.derive()])
    screen = model.theory.screen(model.tables) if isinstance(model.theory, ScreenedTheory) else None
    return export(model.theory, target, description, model.parameters, model.tables, premises, screen)
