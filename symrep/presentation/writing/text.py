"""A derivation as plain text, in the syntax of formulas, so that `reading.py` can take it back."""

import re
import textwrap
from collections.abc import Sequence

import sympy as sp

from symrep.presentation.writing.nodes import Drawn, Mean, Section, Solved
from symrep.presentation.writing.writer import Writer, is_compound
from symrep.symbolic.derived_laws import Mixture, Normal
from symrep.symbolic.laws import Finite, Gaussian, Law, Table

WIDTH = 100
_SHORTEST_LINE = 35
_OPENS, _CLOSES = re.compile(r"[(\[]|<(?![ =])"), re.compile(r"[)\]]|(?<! )>")


class Text(Writer):
    def name(self, name: str) -> str:
        return name

    def number(self, digits: str) -> str:
        return "exp(1)" if digits == "E" else digits

    def relation(self, sign: str) -> str:
        return sign

    def bracketed(self, text: str) -> str:
        return f"({text})"

    def quotient(self, numerator: list[sp.Expr], denominator: list[sp.Expr]) -> str:
        top, bottom = ("*".join(map(self.factor, side)) for side in (numerator, denominator))
        return (top or "1") + (f"/({bottom})" if denominator[1:] else f"/{bottom}" * bool(bottom))

    def power(self, base: sp.Expr, exponent: sp.Expr) -> str:
        if exponent == sp.S.Half:
            return f"sqrt({self(base)})"
        return "**".join(f"({self(part)})" if is_compound(part) else self(part) for part in (base, exponent))

    def call(self, name: str, arguments: tuple[sp.Basic, ...], primes: int) -> str:
        return name + "'" * primes + f"({self.listed(arguments)})"

    def mean(self, mean: Mean) -> str:
        variables = ",".join(map(self, mean.variables))
        return f"<{self(mean.body)}>" + (
            f"_{{{variables}}}" if mean.variables[1:] else f"_{variables}" * bool(variables)
        )

    def solved(self, node: Solved) -> str:
        if node.several:
            given = (node.variable,) * (node.kind != "Minimum")
            return self.call(node.kind, (node.body, sp.Tuple(*node.several), *given), 0)
        ends = (node.lower, node.upper) if node.upper != sp.oo else (node.lower,) * (node.lower != -sp.oo)
        return self.call(node.kind, (node.body, node.variable, *ends), 0)

    def matrix(self, rows: list[list[sp.Expr]]) -> str:
        text = ", ".join(f"[{self.listed(row)}]" for row in rows)
        return f"[{text}]" if rows[1:] else text

    def transposed(self, text: str) -> str:
        return f"{text}.T"

    def indicator(self, condition: sp.Basic) -> str:
        return f"Indicator({self(condition)})"

    def cases(self, cases: list[tuple[sp.Expr, sp.Basic]]) -> str:
        return "Piecewise({})".format(", ".join(f"({self.listed(case)})" for case in cases))

    def calculus(self, node: sp.Derivative | sp.Integral | sp.Sum) -> str:
        if isinstance(node, sp.Derivative):
            return f"d/d{self(node.variables[0])}({self(node.expr)})"
        _, *ends = node.limits[0]
        arguments = (*node.variables, *ends * (ends != [-sp.oo, sp.oo]))
        return self.call(type(node).__name__, (node.function, *arguments), 0)

    def drawn(self, line: Drawn) -> tuple[str, str, str]:
        return self.listed(line.args[0]), "~", self._law(line.args[1])

    def _law(self, law: sp.Basic) -> str:
        match law:
            case Gaussian():
                return "Normal(0, 1)"
            case Normal(scale=0):
                return self(law.centre)
            case Table():
                return law.name
            case Finite() | Mixture():
                return "{}([{}], [{}])".format(
                    type(law).__name__, *(", ".join(map(self._law, x)) for x in law.args)
                )
            case Law():
                return f"{type(law).__name__}({', '.join(map(self._law, law.args))})"
        return self(law)


def page(sections: Sequence[Section]) -> str:
    """Prose starts at the margin, and mathematics is indented."""
    write, parts = Text(), []
    for section in sections:
        note = "".join(part if isinstance(part, str) else write(part) for part in section.note)
        lines = [section.title, "-" * len(section.title), *textwrap.wrap(note, WIDTH), *[""] * bool(note)]
        for heading, group in (([], section.lines), (["", "where"], section.definitions)):
            lines += heading * bool(group) + [_broken(" ".join(filter(None, write.sides(x)))) for x in group]
        parts.append("\n".join(lines).rstrip())
    return "\n\n".join(parts) + "\n"


def _broken(formula: str) -> str:
    """A long formula breaks at the shallowest comma, or failing that sign or product, that leaves a full line."""
    lines: list[str] = []
    indent = "  "
    while len(indent + formula) > WIDTH:
        places = {found.start(): 0.0 for found in re.finditer(r" [-+] ", formula)}
        places |= {found.end(): -0.1 for found in re.finditer(r",(?= )", formula)}
        places |= {found.start(): 0.9 for found in re.finditer(r"(?<!\*)[*/](?!\*)", formula)}
        late = sorted(at for at in places if at > max(_SHORTEST_LINE, formula.find("=") * (not lines)))
        if not (fitting := [at for at in late if at <= WIDTH - len(indent)] or late[:1]):
            break
        at = min(fitting, key=lambda at: (_depth(formula[:at]) + places[at], -at))
        lines.append(indent + formula[:at])
        formula, indent = formula[at:].lstrip(), "      "
    return "\n".join([*lines, indent + formula])


def _depth(start: str) -> int:
    return len(_OPENS.findall(start)) - len(_CLOSES.findall(start))
