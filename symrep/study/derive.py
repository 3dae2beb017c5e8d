"""A model's derivation, as text or as a LaTeX document."""

from __future__ import annotations

import re
import textwrap
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import sympy as sp

from symrep.errors import InputError
from symrep.parameters import unknown
from symrep.symbolic import printing
from symrep.symbolic.laws import Law
from symrep.symbolic.nodes import Average
from symrep.symbolic.system import System

_FREE_ENERGY = sp.Symbol("free_energy")
_WIDTH = 100  # of a line of text
_ROW = 170  # characters of LaTeX that fill about a line
_ESCAPES = {mark: "\\" + mark for mark in "#$%&_{}"} | {"->": r"$\to$", "\\": r"$\backslash$"}
_ESCAPES |= {mark: f"${mark}$" for mark in "<>|"} | {mark: rf"\{mark}{{}}" for mark in "^~"}
_DOCUMENT = r"""\documentclass[fleqn]{article}
\usepackage{amsmath, graphicx}
\setlength{\textwidth}{6.7in} \setlength{\oddsidemargin}{-0.1in}
\setlength{\textheight}{9in} \setlength{\topmargin}{-0.5in}
\setlength{\parindent}{0pt} \setlength{\mathindent}{0pt} \raggedright
%% One equation, shrunk if it is wider than the page.
\newcommand{\fitted}[1]{\sbox0{$\displaystyle #1$}%%
  \[\ifdim\wd0>\linewidth\resizebox{\linewidth}{!}{\usebox0}\else\usebox0\fi\]}
\begin{document}

%s

\end{document}
"""


class Step(NamedTuple):
    """One stage: a heading, a sentence or two of plain text, and SymPy expressions or equations."""

    title: str
    note: str
    expressions: Sequence[Any]


class Equations(sp.Tuple):
    """A system's equations, which a notebook shows as `derive` does."""

    system: System

    @classmethod
    def of(cls, system: System) -> Equations:
        equations = cls(*system.equations)
        equations.system = system
        return equations

    @property
    def func(self) -> type[sp.Tuple]:
        return sp.Tuple  # what is made from these equations is no longer the system's

    def _repr_latex_(self) -> str:
        shown = printing.readable(self.system)
        rows = (_aligned(equation) for equation in (*shown.equations, *shown.definitions))
        return "$\\displaystyle \\begin{aligned}" + " \\\\ ".join(rows) + "\\end{aligned}$"


def derivation(system: System, steps: Sequence[Step], format: str) -> str:
    """`steps` lead to the free energy, and come first."""
    if format not in ("text", "latex"):
        raise InputError(unknown("format", format, ("text", "latex")))
    shown = printing.readable(system)
    energy = sp.Eq(_FREE_ENERGY, system.free_energy, evaluate=False)
    derived = [
        Step("Free energy", system.description, [energy]),
        Step("Equations of state", "", shown.equations),
        Step("Results", "", shown.results),
        Step("Definitions", shown.note, shown.definitions),
    ]
    sections = [*steps, *(section for section in derived if section.expressions)]
    show, section = (printing.text, _text) if format == "text" else (_inline, _latex)
    laws = [
        f"{show(x)}: {printing.describe(law, lambda part: show(_short(part)))}" for x, law in _laws(sections)
    ]
    parts = list(map(section, sections))
    if laws:
        lines = map(_wrapped, laws) if format == "text" else (law + r"\par" for law in laws)
        parts.append(
            "\n".join([section(Step("Averages", "Brackets are means over these variables.", ())), "", *lines])
        )
    return "\n\n".join(parts) + "\n" if format == "text" else _DOCUMENT % "\n\n".join(parts)


def _laws(sections: Sequence[Step]) -> list[tuple[sp.Symbol, Law]]:
    """Each variable's law once, although the derivation may write it in several ways."""
    laws: dict[tuple[str, str], tuple[sp.Symbol, Law]] = {}
    for section in sections:
        for average in sorted(sp.Tuple(*section.expressions).atoms(Average), key=str):
            form = printing.describe(average.law, lambda part: str(sp.expand(part)))
            laws.setdefault((average.variable.name, form), (average.variable, average.law))
    return [laws[key] for key in sorted(laws)]


def _short(expression: sp.Expr) -> sp.Expr:
    if sp.count_ops(expression) > 60 or not printing.is_quick_to_factor(expression):
        return expression
    return min(expression, sp.signsimp(sp.powsimp(sp.factor(expression))), key=sp.count_ops)


def _text(step: Step) -> str:
    note = [textwrap.fill(step.note, _WIDTH), ""] if step.note else []
    lines = [_wrapped(printing.text(expression)) for expression in step.expressions]
    return "\n".join([step.title, "-" * len(step.title), *note, *lines]).rstrip()


def _wrapped(formula: str) -> str:
    """Long formulas break before a sign, at the shallowest place that leaves a well-filled line."""
    lines, indent = [], "  "
    while len(indent + formula) > _WIDTH:
        signs = [found.start() for found in re.finditer(r" [-+] ", formula)]
        fitting = [at for at in signs if 20 < at <= _WIDTH - len(indent)] or [at for at in signs if at > 20][
            :1
        ]
        if not fitting:
            break
        at = min(fitting, key=lambda at: (formula.count("(", 0, at) - formula.count(")", 0, at), -at))
        lines.append(indent + formula[:at])
        formula, indent = formula[at + 1 :], "      "
    return "\n".join([*lines, indent + formula])


def _latex(step: Step) -> str:
    lines = [f"\\section*{{{_escaped(step.title)}}}", _escaped(step.note)]
    for expression in step.expressions:
        lines.append(f"\\fitted{{\\begin{{aligned}}\n{_aligned(expression)}\n\\end{{aligned}}}}")
    return "\n".join(filter(None, lines))


def _aligned(expression: sp.Basic) -> str:
    if not isinstance(expression, sp.Equality):
        return "& " + " \\\\\n& ".join(_rows(expression))
    left = r"\mathcal{F}" if expression.lhs == _FREE_ENERGY else printing.latex(expression.lhs)
    if expression.rhs == 0 and len(left) > _ROW:
        return "0 &= " + " \\\\\n&\\quad ".join(_rows(expression.lhs))
    return f"{left} &= " + " \\\\\n&\\quad ".join(_rows(expression.rhs))


def _rows(expression: sp.Basic) -> Iterator[str]:
    """A long sum, split between its terms."""
    if not expression.is_Add or len(printing.latex(expression)) <= _ROW:
        yield printing.latex(expression)
        return
    row = ""
    for index, term in enumerate(expression.as_ordered_terms()):
        shown = printing.latex(term)
        shown = shown if index == 0 or shown.startswith("-") else "+ " + shown
        if row and len(row + shown) > _ROW:
            yield row.strip()
            row = ""
        row += " " + shown
    yield row.strip()


def _inline(expression: sp.Basic) -> str:
    return f"${printing.latex(expression)}$"


def _escaped(text: str) -> str:
    """Plain text for LaTeX. The basic fonts have no letters beyond ASCII, so those go by their numbers."""
    return re.sub(
        r"->|[^\w\s.,;:()]|_|[^\0-~]", lambda found: _ESCAPES.get(found[0]) or _ascii(found[0]), text
    )


def _ascii(character: str) -> str:
    return character if character.isascii() else f"U{ord(character):04X}"
