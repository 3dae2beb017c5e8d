"""A family of models, declared once as a class. The built-in models are declared so, and a user's may be."""

from __future__ import annotations

import copy
import functools
import inspect
import traceback
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, ClassVar, Self

from symrep.compiler.formula import Formula
from symrep.errors import InputError, SymrepError
from symrep.parameters import unknown
from symrep.study.campaigns.simulable import is_built_in
from symrep.study.declaration import Declaration
from symrep.study.model import Model
from symrep.study.options import Option
from symrep.theory import Theory

if TYPE_CHECKING:
    from symrep.export.screening import Screen
    from symrep.study.outline import RememberedSystem
    from symrep.symbolic.system import System

# For a declaration's mistakes: the names to use instead of Model's own, and what each attribute must be.
_INSTEAD = {"parameters": "takes", "results": "reports", "simulator": "measure", "free_energy": "system"}
_KINDS: dict[str, tuple[Any, str]] = {
    "takes": (Sequence, "a list of symrep.Parameter"),
    "reports": (Mapping, "a dict from each result to its meaning"),
    "tables": (Mapping, "a dict from each table's name to its points"),
}


class Family(Model):
    """Models that differ in their options. A subclass states each `Option` as an attribute, and `system`.

    `system` is a static method that returns a `System`. Its arguments name the options, or other attributes, that the
    free energy depends on. It need not run once its result is cached, so let it import SymPy itself.
    All else that a family may state is listed in `Declaration`.
    """

    system: ClassVar[Callable[..., System]]
    declared_options: ClassVar[dict[str, Option]] = {}

    def __init_subclass__(cls) -> None:
        own = {name: value for name, value in vars(cls).items() if isinstance(value, Option)}
        _check_attributes(cls, own)
        for option in cls.declared_options.values():
            if option.attribute in vars(cls).keys() - own.keys():  # a subclass's own default
                own[option.attribute] = changed = copy.copy(option)
                changed.default = vars(cls)[option.attribute]
                setattr(cls, option.attribute, changed)
        cls.declared_options = cls.declared_options | {option.name: option for option in own.values()}
        if "name" not in vars(cls):
            cls.name = cls.__name__.lower()

    def __init__(self, /, *in_order: Any, **by_name: Any) -> None:
        known = self.declared_options
        if len(in_order) > len(known) or by_name.keys() & list(known)[: len(in_order)]:
            raise InputError(
                f"{type(self).__name__} takes each of these once: {', '.join(known) or 'nothing'}"
            )
        self.options = {}
        defaults = {name: option.default for name, option in known.items()}
        self._choose(defaults | dict(zip(known, in_order, strict=False)) | by_name)

    def with_options(self, /, **changes: Any) -> Self:
        """The model of this family that differs from this one in the given options."""
        other = copy.copy(self)
        other._choose(changes)
        return other

    def check_options(self) -> None:
        """Raise InputError for options that do not go together. Each is already valid by itself."""

    @functools.cached_property
    def theory(self) -> Theory:
        function, arguments = self._recipe
        if is_built_in(function):
            return Theory.of(function, *arguments)
        return Theory(self._remembered.outline.key, self._remembered.system)

    @property
    def origin(self) -> dict[str, Any]:
        origin = {"model": self.name}
        origin |= {f"{name}_table": table for name, table in self.tables.items() if name not in self.options}
        origin |= {f"{name}_option" if name in self.results else name: x for name, x in self.options.items()}
        by_name = {role: x.text for role, x in self.formulas.items() if self.options[role] != x.text}
        return origin | {f"{role}_formula": text for role, text in by_name.items()}

    def screen(self) -> Screen:
        if not hasattr(type(self), "system") and type(self).theory is Family.theory:
            raise InputError(
                f"{type(self).__name__} has no `system`, so it has no equations to export: "
                "a theory that `predict` samples or computes by itself stays in the library"
            )
        return super().screen()

    def ingredients(self) -> list[Any]:
        return [type(self), self.__getstate__()]

    def _choose(self, given: dict[str, Any]) -> None:
        self.options = dict(self.options)
        for name, choice in given.items():
            if (option := self.declared_options.get(name)) is None:
                raise InputError(unknown("option", name, self.declared_options))
            vars(self)[option.attribute] = value = option.value(choice)
            self.options[name] = option.recorded(choice, value)
        values = {name: getattr(self, option.attribute) for name, option in self.declared_options.items()}
        self.formulas = {name: value for name, value in values.items() if isinstance(value, Formula)}
        self.check_options()
        states_all = self.predicts_by_itself and self.reports
        self._gather_names(None if states_all else self._remembered.outline)

    @property
    def _recipe(self) -> tuple[Callable[..., System], list[Any]]:
        """`system`, and the values of its arguments."""
        if not callable(function := getattr(type(self), "system", None)):
            raise InputError(f"{type(self).__name__} needs a method `system` that returns a symrep.System")
        names = inspect.signature(function).parameters
        for name in names:
            if name != "self" and not hasattr(self, name):
                raise InputError(
                    f"{function.__qualname__} takes {name}, which is neither an option nor an attribute"
                )
        return function, [self if name == "self" else getattr(self, name) for name in names]

    @functools.cached_property
    def _remembered(self) -> RememberedSystem:
        from symrep.study.outline import RememberedSystem

        return RememberedSystem(self._recipe, self._built_system)

    def _built_system(self) -> System:
        from symrep.symbolic.system import System

        function, arguments = self._recipe
        try:
            system = function(*arguments)
        except SymrepError:
            raise
        except Exception as error:  # this runs the user's code
            line = traceback.extract_tb(error.__traceback__)[:2][-1].lineno
            raise InputError(
                f"{function.__qualname__}, line {line}: {type(error).__name__}: {error}"
            ) from error
        if not isinstance(system, System):
            raise InputError(
                f"{function.__qualname__} must return a symrep.System, not {type(system).__name__}"
            )
        return system


def _check_attributes(family: type[Family], options: dict[str, Option]) -> None:
    """An attribute that Model has its own use for would be overwritten, or would break a command."""
    taken = {*dir(Family), *Declaration.__annotations__, "system"}
    for name, value in vars(family).items():
        if name in options and name in taken:
            raise InputError(
                f"a model has its own {name}: hold the option as `my_{name} = Option(name={name!r}, ...)`"
            )
        if name == "system" and is_built_in(family.predict) and not is_built_in(family):
            raise InputError("a built-in model solves more than its `system`, so that cannot be replaced")
        if name in _KINDS and not isinstance(value, (_KINDS[name][0], property, functools.cached_property)):
            raise InputError(f"`{name}` must be {_KINDS[name][1]}, or a cached_property that gives one")
        if name in _INSTEAD:
            raise InputError(f"a Family states `{_INSTEAD[name]}`, not `{name}`")
        if inspect.isfunction(vars(Declaration).get(name)) and not callable(getattr(family, name)):
            raise InputError(f"`{name}` must be a method, not a {type(value).__name__}")
