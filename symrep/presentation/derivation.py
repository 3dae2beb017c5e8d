"""The sections of a derivation, with each name defined where it is first used."""

import contextlib
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import sympy as sp

from symrep.errors import InputError
from symrep.parameters import Parameter
from symrep.presentation.abbreviating import Abbreviator
from symrep.presentation.algebra.elementary import elementary
from symrep.presentation.algebra.equations import General, Specific
from symrep.presentation.algebra.nests import flattened
from symrep.presentation.algebra.proximal import ANONYMOUS, Envelope, Proximal, Tilted, as_minimum
from symrep.presentation.algebra.signs import Signs
from symrep.presentation.algebra.specialising import closed_identity
from symrep.presentation.algebra.tidying import size
from symrep.presentation.glossary import Glossary
from symrep.presentation.reading import FREE_ENERGY
from symrep.presentation.writing.layout import positive
from symrep.presentation.writing.nodes import Call, Defined, Equal, Section
from symrep.presentation.writing.notation import Notation
from symrep.symbolic.laws import Finite, Table
from symrep.symbolic.named import Applied, Definition
from symrep.symbolic.nodes import Average
from symrep.symbolic.parse import parse
from symrep.symbolic.system import System

_LONGEST_RESULT = 70  # that a closed form may be, if there is a shorter way with averages


class Step(NamedTuple):
    """One stage: a heading, a sentence or two, and SymPy expressions or equations.

    The note is plain text, but for any formula between backticks.
    """

    title: str
    note: str
    expressions: Sequence[Any]


def named(name: str, expression: sp.Expr) -> sp.Equality:
    """A line of a step."""
    return sp.Eq(sp.Symbol(name), expression, evaluate=False)


class Derivation:
    """`formulas` are the model's options by role, such as its loss. `notation` gives names their LaTeX."""

    def __init__(
        self,
        system: System,
        formulas: Mapping[str, Definition],
        ranges: Mapping[str, Parameter],
        notation: Mapping[str, str],
    ) -> None:
        self._system = system
        used = {applied.args[0] for applied in system.free_energy.atoms(Applied)}
        self._formulas = {role: formula for role, formula in formulas.items() if formula in used}
        known = sp.Tuple(*(equation.rhs for equation in system.definitions)).free_symbols
        self._parameters = {*system.parameters, *(x for x in known if x.name in ranges)}
        self._signs = Signs(self._parameters, ranges)
        self._general = General(system, self._signs)
        self._specific = Specific(self._general)
        self._results = {name: sp.Symbol(name) for name in (*system.observables, "free_energy")}
        own = [*system.unknowns, *sorted(self._parameters, key=str), *self._results.values()]
        self.notation = Notation(notation, map(str, own))
        self._glossary = Glossary(own, self.notation, system.free_energy)

    def sections(self, steps: Sequence[Step] = ()) -> list[Section]:
        """All of it. `steps` lead to the free energy, and come first."""
        energy = sp.Eq(self._results["free_energy"], self._displayed_energy(), evaluate=False)
        general, specific = self._general.equations, self._specific_lines()
        results = [
            sp.Eq(self._results[name], self._result(observable), evaluate=False)
            for name, observable in self._system.observables.items()
        ]
        is_partial = not {*general}.isdisjoint(self._specific.equations)
        roles = " and ".join(self._formulas) or "model"
        main = [
            Section(FREE_ENERGY, self._description(), [energy]),
            Section("Equations of state", [f"For any {roles}:"] * bool(self._formulas), general),
            Section(
                f"For this {roles}",
                [_OTHERS] * (general != self._specific.equations and is_partial),
                specific,
            ),
            Section("Results", [], results),
        ]
        return self._completed(main, steps)

    def equations(self) -> list[Section]:
        """Only the equations of state for the formulas at hand."""
        return self._completed([Section("Equations of state", [], self._specific.equations)], ())

    def _completed(self, main: list[Section], steps: Sequence[Step]) -> list[Section]:
        glossary = self._glossary
        main = [section for section in main if section.lines]
        main[-1 - (main[-1].title == "Results")].note.extend(self._assumptions())
        stated = [line for step in steps for line in step.expressions]
        glossary.survey(sp.Tuple(*stated, *(line for section in main for line in section.lines)))
        lines = [Equal(*map(glossary.named, line.args)) for section in main for line in section.lines]
        for equation in self._system.definitions:
            name = equation.lhs if equation.lhs.is_Symbol else equation.lhs.func
            glossary.definitions[name] = Defined(*map(glossary.named, equation.args))
        # A step's own letter gives way to a parameter of that name, in its prose too.
        clashing = {x.name for x in self._parameters}
        theirs = sp.ordered(sp.Tuple(*stated).free_symbols - self._parameters)
        renamed = {x.name: glossary.named(x) for x in theirs if x.name in clashing}
        leading = [
            Section(
                step.title, self._prose(step.note, renamed), [self._stated(line) for line in step.expressions]
            )
            for step in steps
        ]
        shortened = iter(Abbreviator(glossary, self._parameters).shortened(lines))
        sections = [
            *leading,
            *(section._replace(lines=[next(shortened) for _ in section.lines]) for section in main),
        ]
        if primed := next((x for x in sections[len(leading) :] if _has_primes(x.lines)), None):
            primed.note.insert(0, _PRIMES)
        if glossary.laws:
            sections.append(Section("Averages", [_BRACKETS], glossary.drawn()))
        return list(self._with_definitions(sections))

    def _stated(self, line: Any) -> sp.Basic:
        if isinstance(line, sp.Equality):
            return Equal(*map(self._stated, line.args))
        plain = flattened(elementary(sp.sympify(line, strict=True)))
        # A step may use a result by its name. In a law it is written out, so that the law is listed once.
        results = {x: x.name for x in plain.free_symbols if x.name in self._system.observables}
        values = {x: self._system.observables[name] for x, name in results.items()}
        plain = plain.replace(Average, lambda body, x, law: Average(body, x, law.xreplace(values)))
        return self._glossary.named(plain.xreplace({x: self._results[name] for x, name in results.items()}))

    def _with_definitions(self, sections: list[Section]) -> Iterator[Section]:
        """The model's own formulas are defined where the equations turn to them."""
        own = [self._glossary.function(formula) for formula in self._formulas.values()]
        home = next((section for section in sections if section.title.startswith("For this")), None)
        given = [self._glossary.definitions[function] for function in own] * bool(home)
        waiting = {name: line for name, line in self._glossary.definitions.items() if line not in given}
        for section in sections:
            found: list[Defined] = []
            lines = [*given * (section is home), *section.lines]
            for line in (queue := list(lines)):
                for part in sp.preorder_traversal(line):
                    if definition := waiting.pop(part, None) or waiting.pop(part.func, None):
                        found.append(definition)
                        queue.append(definition)
            yield section._replace(lines=lines, definitions=found)

    def _displayed_energy(self) -> sp.Expr:
        """An envelope that the equations have no use for is written as the minimum that it is."""
        used = {node.cost for node in sp.Tuple(*self._general.equations).atoms(Proximal)}
        return self._general.free_energy.replace(
            lambda node: isinstance(node, Envelope) and node.cost not in used, as_minimum
        )

    def _specific_lines(self) -> list[sp.Equality]:
        """The closed forms of the proximal functions, and then the equations that differ from the general ones."""
        if not sp.Tuple(self._general.free_energy).has(Applied, Proximal, Tilted):
            return []
        equations = self._specific.equations
        nodes = [
            *self._specific.proximal_maps,
            *(node for node in sp.ordered(sp.Tuple(*equations).atoms(Proximal)) if node.order),
        ]
        named = [
            node
            for node in nodes
            if node.cost.formula.name != ANONYMOUS or sp.Tuple(*equations).has(node.cost)
        ]
        identities = dict.fromkeys(
            x for node in named if (x := closed_identity(node, self._signs)) is not None
        )
        return [*identities, *(equation for equation in equations if equation not in self._general.equations)]

    def _result(self, observable: sp.Expr) -> sp.Expr:
        general = self._general.result(observable)
        if not general.has(Average, Applied, Proximal):
            return general
        specific = self._specific.result(observable)
        is_better = (_integrals(specific), size(specific)) < (_integrals(general), size(general) - 3)
        return specific if is_better and size(specific) <= max(_LONGEST_RESULT, size(general)) else general

    def _description(self) -> list[str | sp.Basic]:
        matrices = self._system.matrices
        scalars = [x for x in self._system.unknowns if not any(x in matrix for matrix in matrices.values())]
        shown = [Equal(sp.Symbol(name), matrix) for name, matrix in matrices.items()]
        note = ["It is stationary in ", *_listed(shown + scalars), ". "]
        note += self._prose(self._system.description)
        return note

    def _assumptions(self) -> list[str | sp.Basic]:
        assumed = list(map(positive, self._signs.essential()))
        return ["The closed forms assume that ", *_listed(assumed), "."] * bool(assumed)

    def _prose(self, note: str, symbols: Mapping[str, sp.Expr] | None = None) -> list[str | sp.Basic]:
        """Between backticks is mathematics."""
        parts: list[Any] = re.split(r"`([^`]+)`", note)
        for index in range(1, len(parts), 2):
            with contextlib.suppress(InputError):  # what is no formula stays text
                parts[index] = parse(parts[index], symbols)
        return parts


_OTHERS = "The equations that are not repeated here stand as they are. "
_PRIMES = "A prime is a derivative in the first argument. "
_BRACKETS = "Angle brackets are means over the variables in their subscript, or else over all of these:"


def _listed(parts: list[sp.Basic]) -> list[str | sp.Basic]:
    joints = [*[", "] * (len(parts) - 2), *[" and "] * (len(parts) > 1), ""]
    return [item for pair in zip(parts, joints, strict=False) for item in pair]


def _has_primes(lines: Sequence[sp.Basic]) -> bool:
    return any(call.primes and call.arguments[1:] for call in sp.Tuple(*lines).atoms(Call))


def _integrals(expression: sp.Expr) -> int:
    """How many averages are left that are not short sums."""
    return sum(not isinstance(average.law, Finite | Table) for average in expression.atoms(Average))
