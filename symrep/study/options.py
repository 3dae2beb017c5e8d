"""The options of a family of models: arguments in Python, and `--name` on the command line."""

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any

import numpy as np

from symrep.compiler.formula import Formula
from symrep.compiler.typed_law import TypedLaw
from symrep.errors import InputError
from symrep.parameters import did_you_mean, unknown


def _truth(given: Any) -> bool:
    if not isinstance(given, str):
        return bool(given)
    if given.lower() not in ("true", "yes", "false", "no"):
        raise ValueError("give true or false")
    return given.lower() in ("true", "yes")


def _whole(given: Any) -> int:
    if not float(given).is_integer():
        raise ValueError("it must be a whole number")
    return int(float(given))


_READERS: dict[type, Callable[[Any], Any]] = {bool: _truth, int: _whole, float: float}


class Option:
    """A choice that picks one model from a `Family`. Each model holds its value in the same attribute.

    Args:
        help: what `--help` says of it.
        default: its value if it is left out. False makes it a switch, and a number makes it take one.
        choices: the words that it may be.
        read: makes its value from what the user gave, which on the command line is text.
        name: what users call it, if not by the attribute's name.
        repeats: whether the command line may give it several times. `read` then gets a list.
    """

    def __init__(
        self,
        help: str,
        default: Any = None,
        *,
        choices: Sequence[Any] = (),
        read: Callable[[Any], Any] | None = None,
        name: str = "",
        repeats: bool = False,
    ) -> None:
        self.help, self.default, self.choices, self.name = help, default, tuple(choices), name
        self.repeats = repeats
        if not isinstance(help, str):
            raise InputError(f"an option's first argument is its help, not {help!r}")
        self._read = read or _READERS.get(type(default))

    def __set_name__(self, family: type, attribute: str) -> None:
        self.attribute, self.name = attribute, self.name or attribute

    def __get__(self, model: object, family: type | None = None) -> Any:
        return self if model is None else vars(model)[self.attribute]

    def __set__(self, model: object, value: Any) -> None:
        raise InputError(
            f"a model's {self.name} is fixed: `with_options({self.name}=...)` gives another model"
        )

    @property
    def is_switch(self) -> bool:
        return self.default is False

    def value(self, given: Any) -> Any:
        given = next((choice for choice in self.choices if str(choice) == str(given)), given)
        if self.choices and given not in (*self.choices, self.default):
            words = list(map(str, self.choices))
            hint = did_you_mean(str(given), words)
            raise InputError(f"{self.name} must be one of {', '.join(words)}, not {given!r}{hint}")
        if self._read is None or given is self.default is None:
            return given
        try:
            return self._read(given)
        except InputError:
            raise
        except (OSError, TypeError, ValueError) as error:
            raise InputError(f"{self.name} cannot be {given!r}: {error}") from None

    def recorded(self, given: Any, value: Any) -> Any:
        """The value as saved results and figures show it."""
        if isinstance(value, Formula | TypedLaw):
            return value.text
        if isinstance(value, tuple):
            return ("; " if self.repeats else ",").join(map(str, value))
        return value.tolist() if isinstance(value, np.ndarray) else value


class FormulaOption(Option):
    """An option whose value is a `Formula`. Its other names become parameters of the model.

    Args:
        variable: the name in which users write it.
        given: a second variable, such as the response, in which it is never differentiated.
        names: formulas that users may give by a name.
    """

    def __init__(
        self,
        help: str,
        default: str | None,
        *,
        variable: str,
        given: str | None = None,
        names: Mapping[str, str] | None = None,
        name: str = "",
    ) -> None:
        super().__init__(help, default, name=name)
        self._variable, self._given = variable, given
        self.names = {_word(word): text for word, text in (names or {}).items()}

    def value(self, given: Any) -> Formula | None:
        if given is self.default is None:
            return None
        text = self.names.get(_word(given), 0 if given is None else given)
        formula = Formula(text, self._variable, self._given, name="l" if self.name == "loss" else self.name)
        if formula.parameters == (formula.text,) and self.names:
            variables = " and ".join(filter(None, [self._given, self._variable]))
            cause = unknown(f"{self.name} name", formula.text, self.names)
            raise InputError(f"{cause}; or give a formula in {variables}")
        if formula.parameters and not formula.depends_on(self._variable):
            raise InputError(
                f"the {self.name} {formula.text} does not depend on {self._variable}"
                + f": write it like {self.names.get(_word(self.default), self.default)}" * bool(self.default)
            )
        return formula

    def recorded(self, given: Any, value: Any) -> str | None:
        return _word(given) if _word(given) in self.names else value and value.text


class LawOption(Option):
    """An option whose value is a `TypedLaw`, or one of the `words` that the family gives a meaning of its own."""

    def __init__(
        self,
        help: str,
        default: str | None,
        *,
        given: str | None = None,
        words: Collection[str] = (),
        name: str = "",
    ) -> None:
        super().__init__(help, default, name=name)
        self._given, self._words = given, words

    def value(self, given: Any) -> TypedLaw | str | None:
        if given is None or _word(given) in self._words:
            return _word(given) or self.default
        law = TypedLaw(given, self.name, self._given)
        if law.text.isidentifier() and law.text != self._given:
            cause = (
                unknown(f"{self.name} name", law.text, self._words) + "; or"
                if self._words
                else f"{self.name}:"
            )
            raise InputError(f"{cause} give a law, such as Laplace({self._given or 0}, 1)")
        if not law.depends_on(self._given or "") and self._given:
            raise InputError(f"the {self.name} {law.text} does not depend on {self._given}")
        return law


def _word(given: Any) -> str:
    return given.strip().lower() if isinstance(given, str) else ""
