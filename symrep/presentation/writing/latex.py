"""A derivation in LaTeX. A fragment needs only amsmath."""

import re
from collections.abc import Sequence

import sympy as sp

from symrep.presentation.writing import layout
from symrep.presentation.writing.measuring import rows, width
from symrep.presentation.writing.nodes import Call, Drawn, Mean, Section, Solved
from symrep.presentation.writing.notation import Notation, escaped, natural, word
from symrep.presentation.writing.writer import Writer, is_compound
from symrep.symbolic.derived_laws import Label, Mixture, Normal
from symrep.symbolic.laws import Density, Finite, Gaussian, Law, Table

# In ems: the text of the document below, and that of LaTeX's own article, into which a fragment may be pasted.
_PAGE, _COLUMN = 45, 33
_WIDEST_GROUP = 25  # that is set as a fraction or under a root, where it cannot be broken
_WIDEST_EXPONENT = 9
_TALL = r"\\frac|\\begin|\\int|\\sum"
# Each size of bracket, with what calls for it within.
_BRACKET_SIZES = {r"\Bigg": r"\\begin", r"\bigg": _TALL, r"\Big": r"\\bigl", r"\big": r"[(|]|\\sqrt"}
_BUILT_IN = {name: "\\" + name for name in "log sin cos tan sinh cosh tanh exp".split()}  # noqa: SIM905
_BUILT_IN |= {"Max": r"\max", "Min": r"\min", "atan": r"\arctan", "LambertW": r"\operatorname{LambertW}"}
_BUILT_IN |= {
    name: rf"\operatorname{{{name}}}" for name in ("erf", "erfc", "sign", "asinh", "acosh", "atanh")
}
_OPERATORS = {"Minimum": r"\min", "Argmin": r"\operatorname*{arg\,min}", "Root": r"\operatorname*{root}"}
_RELATIONS = {
    "<=": r"\le",
    ">=": r"\ge",
    "==": "=",
    "!=": r"\ne",
    "and": r"\text{ and }",
    "or": r"\text{ or }",
}
_NUMBERS = {"oo": r"\infty", "-oo": r"-\infty", "pi": r"\pi", "E": r"\mathrm{e}"}
_DOCUMENT = r"""\documentclass[fleqn]{article}
\usepackage{amsmath, graphicx}
\setlength{\textwidth}{6.7in} \setlength{\oddsidemargin}{-0.1in}
\setlength{\textheight}{9in} \setlength{\topmargin}{-0.5in}
\setlength{\parindent}{0pt} \setlength{\mathindent}{1em} \raggedright \allowdisplaybreaks
\begin{document}

%s

\end{document}
"""


class Latex(Writer):
    def __init__(self, notation: Notation) -> None:
        self._notation, self._is_small = notation, False

    def name(self, name: str) -> str:
        self._notation.written.add(name)
        return self._notation.latex(name)

    def number(self, digits: str) -> str:
        if found := re.fullmatch(r"(-?[\d.]+)e([-+]\d+)", digits):
            return rf"{found[1]} \cdot 10^{{{int(found[2])}}}"
        return _NUMBERS.get(digits) or (digits if re.fullmatch(r"-?[\d.]+", digits) else word(digits))

    def relation(self, sign: str) -> str:
        return _RELATIONS.get(sign, sign)

    def bracketed(self, text: str, left: str = "(", right: str = ")") -> str:
        """In brackets of a fixed size, between which a line can break, unlike between \\left and \\right."""
        sizes = (size for size, within in _BRACKET_SIZES.items() if re.search(within, text))
        size = "" if self._is_small and r"\begin" not in text else next(sizes, "")
        return f"{size and size + 'l'}{left}{' ' * left[-1].isalpha()}{text}{size and size + 'r'}{right}"

    def small(self, *factors: sp.Basic) -> str:
        """For an exponent, a denominator or a sentence, where a fraction is written with a slash."""
        was_small, self._is_small = self._is_small, True
        text = self(factors[0]) if len(factors) == 1 else self._product(factors)
        self._is_small = was_small
        return text

    def quotient(self, numerator: list[sp.Expr], denominator: list[sp.Expr]) -> str:
        if not denominator:
            return self._product(numerator) or "1"
        bottom = self.small(*denominator)
        if self._is_small:
            is_single = len(denominator) == 1 and not denominator[0].is_Add
            return f"{self._product(numerator) or 1}/{bottom if is_single else self.bracketed(bottom)}"
        if width(bottom) > _WIDEST_GROUP:
            return (
                self._product(numerator)
                + r" \, " * bool(numerator)
                + self.bracketed(bottom, "[", "]")
                + "^{-1}"
            )
        # Averages, and whatever is tall or long, follow the fraction. A ratio of averages is one fraction.
        is_ratio = any(factor.has(Mean) for factor in denominator)
        after = [x for x in numerator if not is_ratio and (x.has(Mean, Solved) or _is_tall(self(x)))]
        top = self.small(*(x for x in numerator if x not in after))
        if width(top) > _WIDEST_GROUP:
            top, after = "", numerator
        return rf"\frac{{{top or 1}}}{{{bottom}}}" + r" \, " * bool(after) + self._product(after)

    def _product(self, factors: Sequence[sp.Expr]) -> str:
        """A thin space, at which a line may break, sets off words, roots and long factors."""
        text, ends_in_a_word_or_root = "", False
        for index, factor in enumerate(map(self.factor, factors)):
            is_set_off = r"\mathrm{" in factor[:8] or ends_in_a_word_or_root or width(factor) > 5
            ends_in_a_word_or_root = factor.startswith((r"\mathrm", r"\sqrt", r"\text"))
            text += (r" \cdot " if factor[0].isdigit() else r" \, " if is_set_off else " ") * bool(
                index
            ) + factor
        return text

    def power(self, base: sp.Expr, exponent: sp.Expr) -> str:
        if exponent == sp.S.Half:
            inside = self.small(base) if base.is_number else self(base)
            if width(inside) <= _WIDEST_GROUP:
                return rf"\sqrt{{{inside}}}"
        raised, text = f"^{{{self.small(exponent)}}}", self(base)
        name = base.function.name if isinstance(base, Call) else base.func.__name__
        if name in _BUILT_IN and name not in ("exp", "Max", "Min") and exponent.is_Integer:
            return _BUILT_IN[name] + raised + text.removeprefix(_BUILT_IN[name])
        is_marked = base.is_Symbol and bool(re.match(r"[^{].*\^|\\log", text))
        is_open = isinstance(base, sp.exp | Solved | sp.Integral) or text.endswith(r"\end{cases}")
        return (self.bracketed(text) if is_compound(base) or is_open or is_marked else text) + raised

    def call(self, name: str, arguments: tuple[sp.Basic, ...], primes: int) -> str:
        if name == "Abs":
            return self.bracketed(self(arguments[0]), "|", "|")
        if name == "exp" and width(exponent := self.small(arguments[0])) <= _WIDEST_EXPONENT:
            return rf"\mathrm{{e}}^{{{exponent}}}"
        head = _BUILT_IN.get(name) or self.name(name)
        # A short argument keeps to one line: prox(h/V), not a fraction in tall brackets.
        parts = (
            self.small(x) if name not in _BUILT_IN and width(self.small(x)) < 4 else self(x)
            for x in arguments
        )
        return head + "'" * primes + self.bracketed(", ".join(parts))

    def mean(self, mean: Mean) -> str:
        subscript = f"_{{{self.listed(mean.variables)}}}" * bool(mean.variables)
        return self.bracketed(self(mean.body), r"\langle", r"\rangle") + subscript

    def solved(self, node: Solved) -> str:
        interval = self.listed(node.several) or self._interval(node.variable, node.lower, node.upper)
        body = self.listed(node.body) if isinstance(node.body, sp.Tuple) else self(node.body)
        which = f"_{{{self(node.variable)}}}" if node.several and node.kind != "Minimum" else ""
        return f"{_OPERATORS[node.kind]}_{{{interval}}}" + self.bracketed(body, r"\{", r"\}") + which

    def matrix(self, rows: list[list[sp.Expr]]) -> str:
        return (
            r"\begin{pmatrix} " + r" \\ ".join(" & ".join(map(self, row)) for row in rows) + r" \end{pmatrix}"
        )

    def _interval(self, x: sp.Symbol, lower: sp.Expr, upper: sp.Expr) -> str:
        if upper == sp.oo:
            return self(x) + rf" \ge {self.small(lower)}" * (lower != -sp.oo)
        return rf"{self.small(lower)} \le " * (lower != -sp.oo) + rf"{self(x)} \le {self.small(upper)}"

    def transposed(self, text: str) -> str:
        return rf"{text}^{{\top}}"

    def indicator(self, condition: sp.Basic) -> str:
        return r"\mathbf{1}" + self.bracketed(self(condition), "[", "]")

    def cases(self, cases: list[tuple[sp.Expr, sp.Basic]]) -> str:
        conditions = [rf"\text{{if }} {self.small(condition)}" for _, condition in cases[:-1]] + [
            r"\text{otherwise}"
        ]
        lines = (f"{self.small(value)} & {text}" for (value, _), text in zip(cases, conditions, strict=True))
        return r"\begin{cases} " + r" \\ ".join(lines) + r" \end{cases}"

    def calculus(self, node: sp.Derivative | sp.Integral | sp.Sum) -> str:
        if isinstance(node, sp.Derivative):
            operator = rf"\frac{{\mathrm{{d}}}}{{\mathrm{{d}}{self(node.variables[0])}}}"
            return operator + self.bracketed(self(node.expr), "[", "]")
        x, *ends = node.limits[0]
        if isinstance(node, sp.Sum):
            return rf"\sum_{{{self(x)}={self.small(ends[0])}}}^{{{self.small(ends[1])}}} {self.factor(node.function)}"
        limits = "_{{{}}}^{{{}}}".format(*map(self.small, ends)) if ends not in ([], [-sp.oo, sp.oo]) else ""
        measure = "".join(rf"\mathrm{{d}}{self(variable)} \, " for variable in node.variables)
        return rf"\int{limits} {measure}{self.factor(node.function)}"

    def drawn(self, line: Drawn) -> tuple[str, str, str]:
        variables, law = line.args
        if isinstance(law, Label):
            return (
                rf"\Pr({self(variables[0])} = 1)",
                "=",
                rf"1 - \Pr({self(variables[0])} = -1) = {self(law.args[0])}",
            )
        if isinstance(law, Density):
            interval = self._interval(law.variable, law.lower, law.upper)
            ends = rf", \quad {interval}" * (interval != self(law.variable))
            return f"p({self(law.variable)})", r"\propto", self(law.args[0]) + ends
        return self.listed(variables), r"\sim", self._law(law)

    def _law(self, law: sp.Basic) -> str:
        match law:
            case Gaussian():
                return r"\mathcal{N}(0, 1)"
            case Normal(scale=0):
                return rf"\delta_{{{self.small(law.centre)}}}"
            case Normal():
                return r"\mathcal{N}" + self.bracketed(
                    f"{self.small(law.centre)}, {self.small(law.variance)}"
                )
            case Table():
                return rf"\text{{the given {escaped(law.name)}}}"
            case Finite() | Mixture():
                parts = [part if isinstance(part, Law) else Normal(part, 0) for part in law.args[0]]
                weighted = zip(Finite(parts, law.args[1]).probabilities, parts, strict=True)
                return " + ".join(
                    rf"{self._weight(chance)} \, {self._law(part)}" for chance, part in weighted
                )
            case Law():
                return rf"\operatorname{{{type(law).__name__}}}" + self.bracketed(
                    ", ".join(map(self._law, law.args))
                )
        return self(law)

    def _weight(self, chance: sp.Expr) -> str:
        return self.bracketed(self(chance)) if layout.is_negative(chance) else self.factor(chance)


def _is_tall(text: str) -> bool:
    return bool(re.search(_TALL, text))


def document(sections: Sequence[Section], notation: Notation) -> str:
    parts = (
        rf"\subsection*{{{escaped(s.title)}}}" + "\n" + _body(s, notation, is_alone=True) for s in sections
    )
    return _DOCUMENT % "\n\n".join([*parts, *_legend(notation)])


def fragment(sections: Sequence[Section], notation: Notation) -> str:
    """With no preamble, and its headings as comments."""
    parts = [f"% {escaped(s.title)}\n{_body(s, notation, is_alone=False)}" for s in sections]
    return "\n\n".join([*parts, *_legend(notation)]) + "\n"


def _legend(notation: Notation) -> list[str]:
    """The words that the model sets as letters, so that a reader can find them on the command line."""
    words = [name for name in notation.chosen if name in notation.written and natural(name) == word(name)]
    pairs = [
        rf"${notation.latex(name)}$ for \texttt{{{escaped(name)}}}" for name in words if name != "free_energy"
    ]
    return [f"We write {', '.join(pairs)}."] * bool(pairs)


def aligned(lines: Sequence[sp.Basic], notation: Notation, *, is_alone: bool = False) -> str:
    """The rows of an alignment. In a document of its own, one that cannot be broken to fit is shrunk."""
    write, full = Latex(notation), _PAGE if is_alone else _COLUMN
    sides = [write.sides(line) for line in lines]
    # A long left side stands on rows of its own.
    margin = max((width(left) for left, _, _ in sides if width(left) < full / 3), default=0)
    limit, found = full - margin - 2.5, []
    for left, sign, right in sides:
        above = rows(left, limit) if width(left) > margin else []
        for index, row in enumerate([*above, *rows(right, limit)]):
            if is_alone and width(row) > limit:
                row = rf"\resizebox{{{limit - 1:.0f}em}}{{!}}{{$\displaystyle {row}$}}"
            start = f"{'' if above else left} &{sign}" if index == len(above) else r"&\quad" if index else "&"
            found.append(f"{start} {row}".strip())
    return " \\\\\n".join(found)


def _body(section: Section, notation: Notation, *, is_alone: bool) -> str:
    write = Latex(notation)
    parts = ["".join(escaped(x) if isinstance(x, str) else f"${write.small(x)}$" for x in section.note)]
    for heading, lines in (("", section.lines), ("where", section.definitions)):
        if lines:
            parts += [
                heading,
                r"\begin{align*}",
                aligned(lines, notation, is_alone=is_alone),
                r"\end{align*}",
            ]
    return "\n".join(filter(None, parts))
