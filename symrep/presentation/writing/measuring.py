"""How wide a formula in LaTeX will be, roughly and in ems, and where to break it."""

import functools
import re
from collections.abc import Iterator

_TOKEN = re.compile(r"\\(?:begin|end)\{\w+\}|\\[A-Za-z]+\*?|\\.|\S")
_OPENS, _CLOSES = ("(", "[", r"\langle", r"\{"), (")", "]", r"\rangle", r"\}")
_BY_WIDTH = {
    0.0: r"\hat \tilde \bar \mathrm \mathcal \mathbf \text",
    0.1: r"\operatorname \operatorname* \bigl \bigr",
    0.2: r"\, \Bigl \Bigr",
    0.3: r"' | \biggl \biggr \Biggl \Biggr",
    0.42: " ".join([",", *_OPENS, *_CLOSES]),
    1.0: r"\quad \sqrt & m M",
    1.25: r"+ - \times",
    1.4: r"= < > \le \ge \ne \sim \propto \int \sum",
    1.9: r"\exp \log \min \max \sin \cos \tan",
    2.3: r"\sinh \cosh \tanh \arctan",
}
_WIDTHS = {token: ems for ems, tokens in _BY_WIDTH.items() for token in tokens.split()}
_SCRIPT = 0.75
_LONGEST_ROW = 1000  # characters, past which no row fits


@functools.lru_cache(maxsize=4096)
def width(formula: str) -> float:
    return _group(iter(_TOKEN.findall(formula)))


def _group(tokens: Iterator[str]) -> float:
    """Up to the end of the group. That of several rows is the widest."""
    rows, previous = [0.0], ""
    for token in tokens:
        if token == "}" or token.startswith(r"\end"):
            break
        if token == r"\\":
            rows.append(0.0)
        else:
            rows[-1] += 0.8 if token == "-" and previous in ("", *_OPENS) else _item(token, tokens)
        previous = token
    return max(rows)


def _item(token: str, tokens: Iterator[str]) -> float:
    if token == "{":
        return _group(tokens)
    if token.startswith(r"\begin"):
        return _group(tokens) + 2
    if token in ("^", "_"):
        return _SCRIPT * _item(next(tokens, ""), tokens)
    if token == r"\frac":
        return max([_item(next(tokens, ""), tokens) for _ in range(2)]) + 0.4
    return _WIDTHS.get(token, 0.8 if token.isupper() else 0.55)


def rows(formula: str, limit: float) -> list[str]:
    """A long formula breaks at the shallowest sign, or failing that product, that leaves a well-filled row."""
    found = []
    while width(formula[:_LONGEST_ROW]) > limit and (places := _places(formula)):
        fitting = [at for at in places if width(formula[:at]) <= limit] or [min(places)]
        at = min(
            fitting, key=lambda at: (places[at] + 6 * max(0, 0.6 - width(formula[:at]) / limit) ** 0.5, -at)
        )
        found.append(formula[:at].rstrip())
        formula = formula[at:].lstrip()
        formula = r"\times " + formula[2:].lstrip() if formula.startswith(r"\,") else formula
        limit -= not found[1:]  # later rows are indented
    return [*found, formula]


def _places(formula: str) -> dict[int, float]:
    """Where it may break, which is within no group, and how bad each place is."""
    places: dict[int, float] = {}
    groups = brackets = 0
    for token in _TOKEN.finditer(formula):
        text, at = token[0], token.start()
        if at > _LONGEST_ROW and places:
            break
        groups += text.startswith(("{", r"\begin")) - text.startswith(("}", r"\end"))
        brackets += (text in _OPENS) - (text in _CLOSES)
        if (
            not groups
            and at
            and (text == r"\," or (text in "+-" and formula[at - 1 : at + 2] == f" {text} "))
        ):
            places[at] = brackets + 0.9 * (text == r"\,")
    return places
