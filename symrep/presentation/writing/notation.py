"""How each name is typeset: as the model says, or else as its spelling suggests."""

import re
import unicodedata
from collections.abc import Iterable, Mapping

_GREEK = """alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau upsilon phi
chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega varepsilon vartheta varphi varrho ell"""
_LETTERS = {name: "\\" + name for name in _GREEK.split()}
_LETTERS |= {"lam": r"\lambda", "lamda": r"\lambda", "Lamda": r"\Lambda", "eps": r"\epsilon", "l": r"\ell"}
_ACCENTS = {
    "hat": r"\hat{%s}",
    "h": r"\hat{%s}",
    "tilde": r"\tilde{%s}",
    "bar": r"\bar{%s}",
    "star": "{%s^*}",
}
_LETTER = "|".join([*sorted(_LETTERS, key=len, reverse=True), "[A-Za-z]"])
# A letter, then perhaps a number, an accent and a subscript: mh, K0, J0hat2, S_tilde, sigma_out.
_NAME = re.compile(rf"({_LETTER})(\d*)(?:_?(hat|tilde|bar|star)|(h))?(\d*)(?:_([A-Za-z0-9]+))?")
_OPERATORS = {"logdet": r"\log\det", "log": r"\log"}
_OF_A_LETTER = re.compile(rf"({'|'.join(_OPERATORS)})_?([A-Za-z](?:_[a-z])?)")  # log_k, logZ_b
_ESCAPES = {mark: "\\" + mark for mark in "#$%&_{}"} | {"->": r"$\to$", "\\": r"$\backslash$"}
_ESCAPES |= {mark: f"${mark}$" for mark in "<>|"} | {mark: rf"\{mark}{{}}" for mark in "^~"}


class Notation:
    """No two names look alike: one whose natural form is taken is set as a word."""

    def __init__(self, chosen: Mapping[str, str], names: Iterable[str] = ()) -> None:
        chosen = {"free_energy": r"\mathcal{F}", **chosen}
        self.chosen = {name: _as_factor(form) for name, form in chosen.items()}
        self._forms = dict(self.chosen)
        self.written: set[str] = set()  # the names that have been used
        for name in names:
            self.latex(name)

    def is_free(self, name: str) -> bool:
        return name not in self._forms and not self._is_used(natural(name))

    def claim(self, name: str, form: str) -> None:
        self._forms.setdefault(name, form)

    def latex(self, name: str) -> str:
        if name not in self._forms:
            self._forms[name] = word(name) if self._is_used(natural(name)) else natural(name)
        return self._forms[name]

    def _is_used(self, form: str) -> bool:
        return _bare(form) in map(_bare, self._forms.values())


def _as_factor(form: str) -> str:
    """In brackets if it is like 1/T, which would take in the factors that follow it."""
    outside, count = form, 1
    while count:
        outside, count = re.subn(r"\{[^{}]*\}|\([^()]*\)|[_^][-+]", "", outside)
    return f"({form})" if re.search(r"[-+/]", outside) else form


def _bare(form: str) -> str:
    return re.sub(r"[{}\s]", "", form)


def natural(name: str) -> str:
    if name.endswith("'"):
        return natural(name[:-1]) + "'"
    if found := _OF_A_LETTER.fullmatch(name):
        return _OPERATORS[found[1]] + " " + natural(found[2])
    if not (found := _NAME.fullmatch("".join(map(_spelled, name)))) or name in ("hh", "th", "sh", "ch"):
        return word(name)
    letter, number, accent, short_accent, repeat, label = found.groups()
    letter = _LETTERS.get(letter, letter)
    subscript = ",".join(filter(None, [number, repeat, label and _subscript(label)]))
    return _ACCENTS.get(accent or short_accent, "%s") % letter + f"_{{{subscript}}}" * bool(subscript)


def _subscript(label: str) -> str:
    return label if label.isdigit() else {"plus": "+", "minus": "-"}.get(label) or natural(label)


def _spelled(character: str) -> str:
    """A Greek letter by its name."""
    if found := re.fullmatch(r"GREEK (SMALL|CAPITAL) LETTER (\w+)", unicodedata.name(character, "")):
        return found[2].lower() if found[1] == "SMALL" else found[2].title()
    return character


def word(name: str) -> str:
    """Upright, so that it is not read as a product. Any unusual character stays text."""
    if re.fullmatch(r"\w+", name, re.ASCII):
        return rf"\mathrm{{{escaped(name)}}}"
    return rf"\text{{{escaped(name)}}}"


def escaped(text: str) -> str:
    """Plain text for LaTeX. The basic fonts have no letters beyond ASCII, so those go by their numbers."""
    return re.sub(
        r"->|[^\w .,;:()]|_|[^\0-~]", lambda found: _ESCAPES.get(found[0]) or _ascii(found[0]), text
    )


def _ascii(character: str) -> str:
    if character.isspace():
        return " "
    return character if character.isascii() and character.isprintable() else f"U{ord(character):04X}"
