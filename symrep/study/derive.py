"""A model's derivation, as text or in LaTeX."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import sympy as sp

from symrep.errors import InputError
from symrep.parameters import unknown
from symrep.presentation.derivation import Derivation
from symrep.presentation.writing import latex, text
from symrep.presentation.writing.notation import Notation
from symrep.study.declaration import Declaration
from symrep.symbolic.named import Definition


class Equations(sp.Tuple):
    """A model's equations, which a notebook shows as `derive` does."""

    model: Declaration

    @classmethod
    def of(cls, model: Declaration) -> Equations:
        equations = cls(*model.printed_system.equations)
        equations.model = model
        return equations

    @property
    def func(self) -> type[sp.Tuple]:
        return sp.Tuple  # what is made from these equations is no longer the model's

    def _repr_latex_(self) -> str:
        derivation = _derivation(self.model)
        lines = [
            line for section in derivation.equations() for line in (*section.lines, *section.definitions)
        ]
        return rf"$\displaystyle \begin{{aligned}}{latex.aligned(lines, derivation.notation)}\end{{aligned}}$"


def derived(model: Declaration, format: str | None, *, steps: bool, fragment: bool) -> str:
    if format not in ("text", "latex", None):
        raise InputError(unknown("format", str(format), ("text", "latex")))
    if fragment and format == "text":
        raise InputError("a fragment is LaTeX, so its format cannot be text")
    sections, notation = [*model.matrix_sections(steps=steps)], Notation({})
    if not model.is_stated_in_matrices:
        derivation = _derivation(model)
        sections += derivation.sections(model.steps() if steps else ())
        notation = derivation.notation
    if fragment or format == "latex":
        return (latex.fragment if fragment else latex.document)(sections, notation)
    return text.page(sections)


def _derivation(model: Declaration) -> Derivation:
    formulas = {role: formula.definition for role, formula in model.formulas.items()}
    system = model.stated_system
    everything = sp.Tuple(system.free_energy, *system.observables.values())
    names = {*map(str, everything.atoms(sp.Symbol, Definition)), *map(str, formulas.values())}
    names |= {*model.parameters, *model.results, "free_energy"}
    return Derivation(system, formulas, model.parameters, _checked_notation(model.notation, sorted(names)))


def _checked_notation(given: Any, names: list[str]) -> dict[str, str]:
    if not isinstance(given, Mapping) or not all(isinstance(form, str) for form in given.values()):
        raise InputError(r'notation must give each name its LaTeX, as in {"mse": r"\mathcal{E}"}')
    notation = {str(name): form.strip(" ") for name, form in given.items()}
    for name, form in notation.items():
        if name not in names:
            raise InputError(f"notation: {unknown('name', name, names)}")
        if not form or not form.isprintable() or "$" in form or form.count("{") != form.count("}"):
            raise InputError(
                f"the notation for {name} must be LaTeX mathematics with no $, in a raw string, not {form!r}"
            )
    return notation
