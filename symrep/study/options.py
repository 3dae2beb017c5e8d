"""The options of a family of models: arguments in Python, and `--name` on the command line."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from symrep.compiler.formula import Formula
from symrep.errors import InputError
from symrep.parameters import unknown


class Option:
    """A choice that picks one model from a `Family`. Each model holds its value in the same attribute.

    Args:
        help: what `--help` says of it.
        default: its value if it is left out. False makes it a switch, and a number makes it take one.
        choices: the words that it may be.
        read: makes its value from what the user gave, which on the command line is text.
        name: what users call it, if not by the attribute's name.
    """

    def __init__(
        self,
        help: str,
        default: Any = None,
        *,
        choices: Sequence[str] = (),
        read: Callable[[Any], Any] | None = None,
        name: str = "",
    ) -> None:
        self.help, self.default, self.choices, self.name = help, default, tuple(choices), name
        self._read = read or (type(default) if isinstance(default, int | float) else None)

    def __set_name__(self, family: type, attribute: str) -> None:
        self.attribute, self.name = attribute, self.name or attribute

    def __get__(self, model: object, family: type | None = None) -> Any:
        return self  # only on the class, since a model's own attribute comes first

    @property
    def is_switch(self) -> bool:
        return self.default is False

    def value(self, given: Any) -> Any:
        if self.choices and given not in self.choices:
            raise InputError(f"{self.name} must be one of {', '.join(self.choices)}, not {given!r}")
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
        if isinstance(value, Formula):
            return value.text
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
        default: str,
        *,
        variable: str,
        given: str | None = None,
        names: Mapping[str, str] | None = None,
        name: str = "",
    ) -> None:
        super().__init__(help, default, name=name)
        self._variable, self._given, self._names = variable, given, dict(names or {})

    def value(self, given: Any) -> Formula:
        text = self._names.get(_word(given), 0 if given is None else given)
        formula = Formula(text, self._variable, self._given, name="l" if self.name == "loss" else self.name)
        if formula.parameters == (formula.text,) and self._names:
            variables = " and ".join(filter(None, [self._given, self._variable]))
            cause = unknown(f"{self.name} name", formula.text, self._names)
            raise InputError(f"{cause}; or give a formula in {variables}")
        if formula.parameters and not formula.depends_on(self._variable):
            raise InputError(
                f"the {self.name} {formula.text} does not depend on {self._variable}: "
                f"write it like {self._names.get(self.default, self.default)}"
            )
        return formula

    def recorded(self, given: Any, value: Any) -> str:
        return _word(given) if _word(given) in self._names else value.text


def _word(given: Any) -> str:
    return given.strip().lower() if isinstance(given, str) else ""
