"""The LaTeX of a derivation back to the syntax of its text, by the rules that a reader of mathematics would apply."""

import re

from symrep.presentation.writing.notation import natural

TOKEN = re.compile(r"\\(?:begin|end)\{\w+\}|\\[A-Za-z]+\*?|\\.|:=|[\d.]+|\S")
SPACING = re.compile(r"\\(?:[bB]igg?[lr]|quad|times|cdot)(?![a-z])|\\,")
PASSED = {"+": "+", "-": "-", "/": "/", ",": ",", "<": " < ", ">": " > ", r"\le": " <= ", r"\ge": " >= "}
FUNCTIONS = {"\\" + name: name for name in ("log", "exp", "sin", "cos", "sinh", "cosh", "tanh")}
FUNCTIONS |= {rf"\operatorname{{{name}}}": name for name in ("erf", "erfc", "sign", "soft", "LambertW")}
FUNCTIONS |= {r"\max": "Max", r"\min": "Min"}
SOLUTIONS = {r"\min_": "Minimum", r"\operatorname*{argmin}_": "Argmin", r"\operatorname*{root}_": "Root"}
OTHERS = {
    r"\pi": "pi",
    r"\infty": "oo",
    r"\mathrm{e}": "exp(1)",
    r"\mathcal{F}": "free_energy",
    r"\mathbf{1}": "Indicator",
}


def as_text(fragment, text, notation):
    """Its equations and definitions. `text` is the same derivation as text, for its names and its laws."""
    mathematics = "\n".join(line for line in text.splitlines() if line.startswith("  "))
    names = set(re.findall(r"[A-Za-z]\w*", mathematics))
    forms = {notation.get(name) or natural(name): name for name in names}
    for name in names:
        kind, _, formula = name.partition("_")
        head = {"M": r"\mathcal{M}", "prox": r"\operatorname{prox}"}.get(kind)
        forms |= {f"{head}_{{{notation.get(formula) or natural(formula)}}}": name} if head and formula else {}
    functions = {*re.findall(r"^  (\w+)\(.*:=", mathematics, re.MULTILINE), *FUNCTIONS.values()}
    body = SPACING.sub("", fragment.partition("% Averages")[0])
    lines = [line.strip() for line in re.sub(r"\n {6}", " ", mathematics).splitlines() if " ~ " in line]
    for block in re.findall(r"\\begin\{align\*\}\n(.*?)\n\\end\{align\*\}", body, re.DOTALL):
        for row in re.sub(r" \\\\\n&(?![:=])", " ", block).split(" \\\\\n"):
            left, sign, right = re.split(r"&(:?=)", row, maxsplit=1)
            sides = (
                Reader(side, forms | FUNCTIONS | SOLUTIONS | OTHERS, functions).until()
                for side in (left, right)
            )
            lines.append(f" {sign} ".join(sides))
    return "\n".join(lines)


class Reader:
    def __init__(self, source, forms, functions):
        self.tokens, self.functions = [*TOKEN.findall(source), None], functions
        self.forms = sorted(
            ((TOKEN.findall(form), name) for form, name in forms.items()), key=lambda x: -len(x[0])
        )

    def take(self, *wanted):
        if found := self.tokens[: len(wanted)] == list(wanted):
            del self.tokens[: len(wanted)]
        return found

    def until(self, *ends):
        """Factors side by side are multiplied."""
        text, follows_value = "", False
        while self.tokens[0] not in (ends or [None]) or (self.tokens[0] == "|" and not follows_value):
            if self.tokens[0] in PASSED:
                text, follows_value = text + PASSED[self.tokens.pop(0)], False
            else:
                text, follows_value = text + "*" * follows_value + self.factor(), True
        self.end = self.tokens.pop(0)
        return text

    def group(self):
        assert self.take("{")
        return self.until("}")

    def factor(self):
        value = self.value()
        return f"({value})**({self.group()})".replace("(exp(1))**", "exp") if self.take("^") else value

    def value(self):
        for form, name in self.forms:
            if self.take(*form):
                return self.named(name)
        match token := self.tokens.pop(0):
            case r"\frac":
                return f"(({self.group()})/({self.group()}))"
            case r"\sqrt":
                return f"sqrt({self.group()})"
            case "(" | "[":
                return f"({self.until(')', ']')})"
            case "|":
                return f"Abs({self.until('|')})"
            case r"\langle":
                body = self.until(r"\rangle")
                return f"<{body}>" + (f"_{{{self.group()}}}" if self.take("_") else "")
            case r"\begin{cases}":
                return self.cases()
        assert re.fullmatch(r"[\d.]+", token), token
        return token

    def named(self, name):
        if name in SOLUTIONS.values():
            interval = re.split(" [<>]= ", self.group())
            assert self.take(r"\{")
            body = self.until(r"\}")
            return f"{name}({body}, {', '.join(interval if len(interval) < 3 else [interval[i] for i in (1, 0, 2)])})"
        if name not in (*self.functions, "Indicator"):
            return name
        power = f"**({self.group()})" if self.take("^") else ""
        while self.take("'"):
            name += "'"
        return name + self.value() + power

    def cases(self):
        branches = []
        while not branches or self.end != r"\end{cases}":
            value = self.until("&")
            is_last = self.take(*TOKEN.findall(r"\text{otherwise}"))
            assert is_last or self.take(*TOKEN.findall(r"\text{if}"))
            condition = self.until(r"\\", r"\end{cases}")
            branches.append(f"({value}, {'True' if is_last else condition})")
        return f"Piecewise({', '.join(branches)})"
